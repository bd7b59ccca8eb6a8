//! Finds out which settings an inspected transition reads. `cfg` is a plain table, so those reads call no native function.
//!
//! Where a line only looks into it, as in `self.cfg.lose`, the script gets a stand-in that reports the key. Anywhere
//! else the script could tell a stand-in from the table, and inspecting would change the run. There it gets the table, and
//! the settings that its block names are noted instead.

use super::reads::{note_value, prefix};
use crate::script::host::Cx;
use crate::script::host::describe::{describe_key, unknown_setting};
use crate::script::vm::raw::{Slot, Val};
use crate::script::vm::value::is_in_name;

/// In a stand-in's metatable: the table, and what the script called it.
const REAL: Val<'static> = Val::Text(b"real");
const NAME: Val<'static> = Val::Text(b"name");

/// Notes the field of an agent that is on top of the stack, and leaves on top what the script should get.
#[cold]
pub(crate) fn note_field(cx: &mut Cx<'_>) {
    let (stack, value) = (cx.stack, cx.stack.get(cx.stack.len()));
    let name = prefix(cx, stack.get(1), '.') + &describe_key(cx, stack.get(2));
    match value {
        Val::Table(cfg) if stack.get(2).as_str() == Some("cfg") => intercept(cx, &name, cfg),
        _ => note_value(cx, &name, value),
    }
}

/// Leaves `cfg` or its stand-in on top of the stack.
fn intercept(cx: &mut Cx<'_>, name: &str, cfg: Slot<'_>) {
    let stack = cx.stack;
    let reader = stack.frames(Val::Nil).next().filter(|frame| frame.is_users());
    let text =
        reader.as_ref().and_then(|frame| cx.host.program.modules.texts.get(&frame.file).cloned()).unwrap_or_default();
    let mut lines = text.lines().skip(reader.as_ref().map_or(0, |frame| frame.line as usize - 1));
    let line = lines.next().unwrap_or_default();

    if reader.is_none() || only_looks_into_cfg(line) {
        let (metatable, stand_in) = (stack.new_table(0), stack.new_table(0));
        metatable.set(Val::text("__index"), stack.anchored(&cx.host.anchors.read_tracer_index));
        metatable.set(REAL, Val::Table(cfg));
        metatable.set(NAME, Val::text(name));
        stand_in.set_metatable(metatable);
        stand_in.set_frozen(true);
        return stack.push(Val::Table(stand_in));
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let block = lines.take_while(|later| later.trim().is_empty() || indent(later) >= indent(line).max(1));
    for after in [line].into_iter().chain(block).flat_map(|line| line.split("cfg.").skip(1)) {
        let key = after.split(|next| !is_in_name(next)).next().unwrap_or_default();
        match cfg.get(Val::text(key)) {
            Val::Nil => (),
            value => note_value(cx, &format!("{name}.{key}"), value),
        }
    }
    stack.push(Val::Table(cfg));
}

fn only_looks_into_cfg(line: &str) -> bool {
    line.contains("cfg")
        && line.split("cfg").skip(1).all(|after| after.starts_with(['.', '[']) && !after.starts_with(".."))
}

/// `__index` of a stand-in.
pub(crate) fn index(cx: &mut Cx<'_>) -> Result<usize, String> {
    let (metatable, key) = (cx.stack.get(1).as_table().and_then(Slot::metatable), cx.stack.get(2));
    let Some((Val::Table(cfg), name)) = metatable.map(|metatable| (metatable.get(REAL), metatable.get(NAME))) else {
        return Ok(0);
    };
    match cfg.get(key) {
        Val::Nil => return Err(unknown_setting(cx, cfg, key)),
        value => note_value(cx, &format!("{}.{}", name.as_str().unwrap_or_default(), describe_key(cx, key)), value),
    }
    Ok(1)
}
