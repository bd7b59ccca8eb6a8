//! Warns of `self.speed = 10`, which writes to the agent's memory and leaves the setting of that name as it was.

use super::place::code_lines;
use crate::diagnostic::Diagnostic;
use crate::project::Sources;
use crate::reserved;
use crate::script::host::Behaviour;
use crate::script::vm::value::is_in_name;

/// One `owner.name` in a line of code.
struct FieldUse<'a> {
    line: u32,
    owner: &'a str,
    is_assigned: bool,
}

/// Every field's name in a text, with how it is used.
fn field_uses(text: &str) -> impl Iterator<Item = (&str, FieldUse<'_>)> {
    code_lines(text).flat_map(|(line, code)| {
        code.match_indices('.').map(move |(dot, _)| {
            let (before, after) = (&code[..dot], &code[dot + 1..]);
            let rest = after.trim_start_matches(is_in_name);
            let is_assigned = rest.trim_start().strip_prefix('=').is_some_and(|rest| !rest.starts_with('='));
            let owner = &before[before.trim_end_matches(is_in_name).len()..];
            (&after[..after.len() - rest.len()], FieldUse { line, owner, is_assigned })
        })
    })
}

/// A warning for each setting that a behaviour's file assigns on `self`, unless some code may read that from memory:
/// in the `own_files`, which are that file and its modules, or on another agent anywhere.
pub(crate) fn warnings(behaviour: &Behaviour, sources: &Sources, own_files: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
    let file = &*behaviour.chart.file;
    let is_setting =
        |name: &str| reserved::SETTINGS.contains(&name) || behaviour.defaults.iter().any(|entry| entry.key == name);
    let is_read = |name: &str| {
        sources.paths().filter(|path| Sources::lua_stem(path).is_some()).any(|path| {
            let reads = |(found, it): (&str, FieldUse<'_>)| {
                found == name && !it.is_assigned && it.owner != "cfg" && (it.owner != "self" || own_files(path))
            };
            sources.text(path).is_some_and(|text| field_uses(text).any(reads))
        })
    };
    let mut checked = Vec::new();
    let assignments = sources.text(file).into_iter().flat_map(field_uses);
    let mut warnings = Vec::new();
    for (name, it) in assignments.filter(|(name, it)| it.owner == "self" && it.is_assigned && is_setting(name)) {
        // Assigning an engine field such as `hp` is an error of its own.
        if !checked.contains(&name) && !["hp", "team"].contains(&name) && !is_read(name) {
            let message = format!("`self.{name}` is only remembered, and does not change the setting `{name}`");
            warnings.push(
                Diagnostic::warning(file, Some(it.line), message).with_hint(format!("write `self:set(\"{name}\", …)`")),
            );
        }
        checked.push(name);
    }
    warnings
}
