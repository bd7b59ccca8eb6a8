//! Finds out which settings a watched transition reads. `cfg` is a plain table, so those reads call no native function.
//!
//! Where a line only looks into it, as in `self.cfg.lose`, the script gets a stand-in that reports the key. Anywhere
//! else the script could tell a stand-in from the table, and watching would change the run. There it gets the table, and
//! the settings that its block names are noted instead.

use super::explain::note_value;
use super::host::Cx;
use super::raw::{Slot, Val};
use super::strict;
use super::value::describe_key;

/// In a stand-in's metatable: the table, and what the script called it.
const REAL: Val<'static> = Val::Text(b"real");
const NAME: Val<'static> = Val::Text(b"name");

/// Leaves `cfg` or its stand-in on top of the stack.
pub(super) fn intercept(cx: &mut Cx<'_>, name: &str, cfg: Slot<'_>) {
    let stack = cx.stack;
    let reader = stack.frames(Val::Nil).next().filter(|frame| frame.is_users());
    let text = reader.as_ref().and_then(|frame| cx.host.modules.texts.get(&frame.file).cloned()).unwrap_or_default();
    let mut lines = text.lines().skip(reader.as_ref().map_or(0, |frame| frame.line as usize - 1));
    let line = lines.next().unwrap_or_default();

    if reader.is_none() || only_looks_into_cfg(line) {
        let (metatable, stand_in) = (stack.new_table(0), stack.new_table(0));
        metatable.set(Val::text("__index"), stack.anchored(cx.host.anchors.spy_index));
        metatable.set(REAL, Val::Table(cfg));
        metatable.set(NAME, Val::text(name));
        stand_in.set_metatable(metatable);
        stand_in.set_frozen(true);
        return stack.push(Val::Table(stand_in));
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let block = lines.take_while(|later| later.trim().is_empty() || indent(later) >= indent(line).max(1));
    for after in [line].into_iter().chain(block).flat_map(|line| line.split("cfg.").skip(1)) {
        let key = after.split(|next: char| !next.is_alphanumeric() && next != '_').next().unwrap_or_default();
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
pub(super) fn index(cx: &mut Cx<'_>) -> Result<usize, String> {
    let (metatable, key) = (cx.stack.get(1).as_table().and_then(Slot::metatable), cx.stack.get(2));
    let Some((Val::Table(cfg), name)) = metatable.map(|metatable| (metatable.get(REAL), metatable.get(NAME))) else {
        return Ok(0);
    };
    match cfg.get(key) {
        Val::Nil => return Err(strict::unknown_setting(cx, cfg, key)),
        value => note_value(cx, &format!("{}.{}", name.as_str().unwrap_or_default(), describe_key(cx, key)), value),
    }
    Ok(1)
}
