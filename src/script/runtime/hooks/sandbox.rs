//! The hooks that bill scripts for their memory and work, and that loading and reloading need.

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table, Value};

use crate::script::host::{Cx, ENGINE_CATEGORY};
use crate::script::load::dialect;
use crate::script::vm::failure::ENGINE_PREFIX;
use crate::script::vm::raw::{self, Val};

/// The top level of `file` is about to run, or with no file the engine's own code.
pub(super) fn bill_memory_to(cx: &mut Cx<'_>, file: Option<&str>) {
    let category = file.map_or(ENGINE_CATEGORY, |file| cx.host.program.modules.memory_category(file));
    cx.stack.bill_memory_to(category);
}

pub(super) fn charge(cx: &mut Cx<'_>, steps: usize) {
    cx.host.budget.charge(steps);
}

pub(super) fn note_requirement(cx: &mut Cx<'_>, file: &str, module: &str) {
    cx.host.program.modules.needs.entry(file.to_owned()).or_default().insert(module.to_owned());
}

/// The local variables that a function of a user's file refers to, by name.
pub(super) fn upvalues<'a>(cx: &mut Cx<'a>, function: Val<'a>) -> Val<'a> {
    Val::Table(cx.stack.named_upvalues(function))
}

/// For `loadstring`: a function, or nil and why not. It is named as the engine's, so its errors point at its caller.
pub(super) fn compile(
    lua: &Lua,
    (text, environment): (Value, Table),
) -> mlua::Result<(Option<Function>, Option<String>)> {
    let text = text.as_string().map(|text| text.to_string_lossy()).unwrap_or_default();
    let bytecode = raw::on_deep_stack(|| dialect::compile("loadstring", &text)).map_err(|problem| problem.to_string());
    let function = bytecode.and_then(|bytecode| {
        let chunk =
            lua.load(&*bytecode).set_name(format!("={ENGINE_PREFIX}loadstring.lua")).set_mode(ChunkMode::Binary);
        chunk.set_environment(environment).into_function().map_err(|error| error.to_string())
    });
    Ok(function.map_or_else(|why| (None, Some(why)), |function| (Some(function), None)))
}
