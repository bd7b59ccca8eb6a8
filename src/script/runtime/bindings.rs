//! Puts what `api/` declares into a VM: the globals, the libraries, and the metatables of agents and vectors.

use mlua::{Function, Lua, Table, Value, Vector};

use crate::script::api::{self, handle, strict};
use crate::script::host::{Anchors, Cx, ENGINE_CATEGORY, Host, Native, SHARED_CATEGORY, Scope, handles};
use crate::script::inspect::read_tracer;
use crate::script::vm::raw::{self, Anchor};
use crate::sim::AgentId;

pub(super) struct Bound {
    /// Those that every script gets.
    pub globals: Table,
    /// Those of agents, by name.
    pub methods: Table,
    pub test: Function,
}

/// `wrappers` is what `lua/wrappers.lua` returns.
pub(super) fn bind(lua: &Lua, scope: &mut Scope<'_>, wrappers: &Table) -> mlua::Result<Bound> {
    let (globals, methods) = bind_functions(lua, wrappers)?;
    let by_name = lua.create_table_from(api::methods().map(api::Function::short_name).zip(&methods))?;
    scope.host.anchors = anchors(lua, scope, methods)?;
    let player = scope.with_stack(lua, &globals, |cx| {
        let player = handles::obtain(cx, AgentId::PLAYER)?;
        cx.stack.get(1).as_table().map(|globals| globals.set(raw::Val::text("player"), player))
    });
    player?.ok_or_else(|| mlua::Error::runtime("no player"))?;
    set_vector_metatable(lua, take(&globals, "vector")?)?;
    let test = take(&globals, "test")?;
    Ok(Bound { globals, methods: by_name, test })
}

pub(super) fn natives(lua: &Lua, functions: &[(&str, Native)]) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    functions.iter().try_for_each(|&(name, native)| table.raw_set(name, raw::function::<Host>(lua, native)?))?;
    Ok(table)
}

fn take<T: mlua::FromLua>(table: &Table, key: &str) -> mlua::Result<T> {
    let value = table.raw_get(key)?;
    table.raw_set(key, Value::Nil)?;
    Ok(value)
}

/// Returns the API's globals and libraries, and agents' methods in the order of their declarations.
fn bind_functions(lua: &Lua, wrappers: &Table) -> mlua::Result<(Table, Vec<Function>)> {
    let (globals, mut methods) = (lua.create_table()?, Vec::new());
    for declared in api::functions() {
        let native = raw::function::<Host>(lua, declared.native)?;
        let function = match wrappers.get::<Option<Function>>(declared.name)? {
            Some(wrap) => wrap.call(native)?,
            None => native,
        };
        match declared.owner() {
            _ if declared.is_method() => methods.push(function),
            Some(owner) => library(lua, &globals, owner)?.raw_set(declared.short_name(), function)?,
            None => globals.raw_set(declared.name, function)?,
        }
    }
    Ok((globals, methods))
}

/// The table for a library such as `grid`, whose fields and misspellings go to [`api::library_index`].
fn library(lua: &Lua, globals: &Table, name: &str) -> mlua::Result<Table> {
    if let Some(known) = globals.raw_get(name)? {
        return Ok(known);
    }
    let (library, metatable) = (lua.create_table()?, natives(lua, &[("__index", api::library_index)])?);
    metatable.raw_set("name", name)?;
    metatable.set_readonly(true);
    library.set_metatable(Some(metatable))?;
    globals.raw_set(name, &library)?;
    Ok(library)
}

fn set_vector_metatable(lua: &Lua, methods: Table) -> mlua::Result<()> {
    let metatable = natives(
        lua,
        &[("__newindex", strict::vector_assign), ("__tostring", handle::to_text), ("__concat", handle::to_text)],
    )?;
    methods.set_readonly(true);
    metatable.raw_set("__index", methods)?;
    metatable.set_readonly(true);
    lua.set_type_metatable::<Vector>(Some(metatable));
    Ok(())
}

fn anchors(lua: &Lua, scope: &mut Scope<'_>, methods: Vec<Function>) -> mlua::Result<Anchors> {
    let shared = scope.with_stack(lua, (), new_shared)?;
    let mut anchor = |value: Value| -> mlua::Result<Anchor> {
        scope.with_stack(lua, value, |cx| match cx.stack.get(1) {
            raw::Val::Table(slot) | raw::Val::Other(slot) => slot.anchor(),
            _ => Anchor::default(),
        })
    };
    let locked = |functions: &[(&str, Native)]| {
        let metatable = natives(lua, functions)?;
        metatable.raw_set("__metatable", false)?;
        mlua::Result::Ok(metatable)
    };
    let agents = locked(&[
        ("__index", handle::index),
        ("__newindex", handle::assign),
        ("__tostring", handle::to_text),
        ("__concat", handle::to_text),
    ])?;
    agents.raw_set("__type", "agent")?;
    agents.raw_set("__namecall", raw::method_caller::<Host>(lua)?)?;
    raw::install_direct_access::<Host>(lua, &agents)?;
    let native_methods = api::methods().map(|method| (!method.has_lua_wrapper).then_some(method.native));
    Ok(Anchors {
        native_members: api::AGENT_FIELDS.iter().map(|_| None).chain(native_methods).collect(),
        handles: anchor(Value::Table(lua.create_table()?))?,
        handle_metatable: anchor(Value::Table(agents))?,
        cfg_metatable: anchor(Value::Table(locked(&[("__index", strict::cfg_index)])?))?,
        read_tracer_index: anchor(Value::Function(raw::function::<Host>(lua, read_tracer::index)?))?,
        shared,
        methods: methods.into_iter().map(|method| anchor(Value::Function(method))).collect::<Result<_, _>>()?,
    })
}

/// An empty `world.shared`.
pub(super) fn new_shared(cx: &mut Cx<'_>) -> Anchor {
    cx.stack.bill_memory_to(SHARED_CATEGORY);
    let shared = cx.stack.new_table(0).anchor();
    cx.stack.bill_memory_to(ENGINE_CATEGORY);
    shared
}
