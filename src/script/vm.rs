//! Sets up the Luau VM: the API, the engine's own Lua, and the one guarded way to call into it.

use std::time::Instant;

use mlua::chunk::Compiler;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, MultiValue, StdLib, Table, Value, Vector};

use super::failure::{ENGINE_PREFIX, Failure};
use super::host::{Anchors, Cx, Scope};
use super::raw::{self, Anchor, Native};
use super::{api, handle, hooks, memory, spy, strict};
use crate::project::Limits;
use crate::sim::AgentId;

const MEGABYTE: usize = 1 << 20;

pub(super) struct Vm {
    pub lua: Lua,
    /// What `lua/minds.lua` and `lua/sandbox.lua` return.
    pub minds: Table,
    pub sandbox: Table,
    /// The global `test`, which only test files get.
    pub test: Function,
    xpcall: Function,
    caught: Function,
}

impl Vm {
    pub fn new(scope: &mut Scope<'_>) -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE
            | StdLib::TABLE
            | StdLib::STRING
            | StdLib::UTF8
            | StdLib::BIT
            | StdLib::MATH
            | StdLib::BUFFER
            | StdLib::DEBUG;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        raw::install_hooks(&lua);
        lua.globals().set_safeenv(true);
        let host = natives(&lua, &hooks::HOOKS)?;
        host.raw_set("begin", raw::begin_hook(&lua)?)?;
        let machine: Table = engine_module(&lua, "machine", include_str!("lua/machine.lua"), &host)?;
        let minds: Table = engine_module(&lua, "minds", include_str!("lua/minds.lua"), (&host, &machine))?;
        let finishers: Table =
            engine_module(&lua, "finishers", include_str!("lua/finishers.lua"), (&host, &machine, &minds))?;

        let (globals, methods) = bind_api(&lua, &finishers)?;
        scope.host.anchors = anchors(&lua, scope, methods)?;
        let player = raw::with_stack(&lua, scope, &globals, |cx| {
            let player = handle::obtain(cx, AgentId::PLAYER)?;
            cx.stack.get(1).as_table().map(|globals| globals.set(raw::Val::text("player"), player))
        });
        player?.ok_or_else(|| mlua::Error::runtime("no player"))?;
        set_vector_metatable(&lua, take(&globals, "vector")?)?;
        let test = take(&globals, "test")?;
        let sandbox = engine_module(&lua, "sandbox", include_str!("lua/sandbox.lua"), (&host, globals))?;

        // Users' files are interpreted: machine code is never freed, so it would pile up with every reload.
        lua.enable_jit(false);
        let (xpcall, caught) = (lua.globals().get("xpcall")?, host.get("caught")?);
        Ok(Self { lua, minds, sandbox, test, xpcall, caught })
    }

    /// Garbage counts towards the hard limit, and at that limit innocent scripts fail too, so it is set well above the
    /// one that is checked between ticks.
    pub fn limit_memory(&self, limits: Option<&Limits>) {
        let bytes = limits.map_or(0, |limits| (2 * limits.memory_mb + 32) * MEGABYTE);
        self.lua.set_memory_limit(bytes).ok();
    }

    pub fn allow_more_memory(&self, limits: &Limits) {
        self.lua.gc_collect().ok();
        self.lua.set_memory_limit(self.lua.used_memory() + limits.memory_mb * MEGABYTE).ok();
    }

    /// Whether scripts hold more than their limit, not counting garbage.
    pub fn is_over_memory(&self, limits: &Limits) -> bool {
        let is_over = || self.lua.used_memory() > limits.memory_mb * MEGABYTE;
        is_over() && self.lua.gc_collect().is_ok() && is_over()
    }

    /// Calls a function of the engine's Lua that runs no user's code, with no limits.
    pub fn call<R: FromLuaMulti + Default>(
        &self,
        scope: &mut Scope<'_>,
        module: &Table,
        name: &str,
        arguments: impl IntoLuaMulti,
    ) -> R {
        let result = self.unlimited(scope, |scope| raw::lend(scope, || module.get::<Function>(name)?.call(arguments)));
        debug_assert!(result.is_ok(), "{name}: {:?}", result.as_ref().err());
        result.unwrap_or_default()
    }

    /// Runs Rust code that has a native function's view, with no limits.
    pub fn with_stack<R>(&self, scope: &mut Scope<'_>, work: impl FnOnce(&mut Cx<'_>) -> R) -> Option<R> {
        self.unlimited(scope, |scope| raw::with_stack(&self.lua, scope, (), work)).ok()
    }

    /// The engine's bookkeeping must not fail halfway because a script has filled the memory.
    fn unlimited<R>(&self, scope: &mut Scope<'_>, work: impl FnOnce(&mut Scope<'_>) -> R) -> R {
        let limit = self.lua.set_memory_limit(0).unwrap_or(0);
        let result = work(scope);
        self.lua.set_memory_limit(limit).ok();
        result
    }

    /// Calls a function of the engine's Lua that runs users' code, under the guards. Returns its first result.
    pub fn run(
        &self,
        scope: &mut Scope<'_>,
        deadline: Instant,
        module: &Table,
        name: &str,
        arguments: impl IntoLuaMulti,
    ) -> Result<Value, Failure> {
        scope.host.guard.start_clock(deadline);
        let outcome = raw::lend(scope, || {
            let mut all = arguments.into_lua_multi(&self.lua)?;
            all.push_front(Value::Function(self.caught.clone()));
            all.push_front(module.get(name)?);
            self.xpcall.call::<(bool, MultiValue)>(all)
        });
        scope.host.watch.stop_recording();
        let (trip, caught) = (scope.host.guard.rest(), scope.host.failure.take());
        let uncaught = match outcome {
            Ok((true, mut results)) => return Ok(results.pop_front().unwrap_or(Value::Nil)),
            Ok((false, mut results)) => {
                results.pop_front().and_then(|error| Some(error.as_string()?.to_string_lossy())).unwrap_or_default()
            }
            Err(error) => error.to_string(),
        };
        Err(caught.unwrap_or_else(|| Failure::from_message(uncaught)).because(trip))
    }
}

fn engine_module(lua: &Lua, name: &str, source: &str, arguments: impl IntoLuaMulti) -> mlua::Result<Table> {
    let compiler = Compiler::new().set_optimization_level(2);
    lua.load(source).set_name(format!("={ENGINE_PREFIX}{name}.lua")).set_compiler(compiler).call(arguments)
}

fn natives(lua: &Lua, functions: &[(&str, Native)]) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    functions.iter().try_for_each(|&(name, native)| table.raw_set(name, raw::function(lua, native)?))?;
    Ok(table)
}

fn take<T: mlua::FromLua>(table: &Table, key: &str) -> mlua::Result<T> {
    let value = table.raw_get(key)?;
    table.raw_set(key, Value::Nil)?;
    Ok(value)
}

/// Returns the API's globals and libraries, and agents' methods in the order of their declarations.
fn bind_api(lua: &Lua, finishers: &Table) -> mlua::Result<(Table, Vec<Function>)> {
    let (globals, mut methods) = (lua.create_table()?, Vec::new());
    for declared in api::functions() {
        let native = raw::function(lua, declared.native)?;
        let function = match finishers.get::<Option<Function>>(declared.name)? {
            Some(finish) => finish.call(native)?,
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
    let shared = raw::with_stack(lua, scope, (), memory::new_shared)?;
    let mut anchor = |value: Value| -> mlua::Result<Anchor> {
        raw::with_stack(lua, scope, value, |cx| match cx.stack.get(1) {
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
    agents.raw_set("__namecall", raw::method_caller(lua)?)?;
    let native_methods = api::methods().map(|method| (!method.finished_in_lua).then_some(method.native));
    Ok(Anchors {
        native_members: api::AGENT_FIELDS.iter().map(|_| None).chain(native_methods).collect(),
        handles: anchor(Value::Table(lua.create_table()?))?,
        handle_metatable: anchor(Value::Table(agents))?,
        cfg_metatable: anchor(Value::Table(locked(&[("__index", strict::cfg_index)])?))?,
        spy_index: anchor(Value::Function(raw::function(lua, spy::index)?))?,
        shared,
        methods: methods.into_iter().map(|method| anchor(Value::Function(method))).collect::<Result<_, _>>()?,
    })
}
