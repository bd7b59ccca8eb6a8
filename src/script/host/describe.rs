//! Lua values as short text for messages and the inspector. Agents appear by name.

use super::context::Cx;
use super::handles::name_of;
use crate::diagnostic::closest;
use crate::script::vm::raw::{Slot, Val};
use crate::script::vm::value::{SHOWN_CHARACTERS, shortened, string_keys, vector_text};
use crate::sim::AgentId;

/// Entries of a table that a description shows.
const SHOWN_ENTRIES: usize = 6;

/// A short text for the inspector. Tables show their first few entries.
pub(crate) fn describe(cx: &Cx<'_>, value: Val<'_>) -> String {
    let Val::Table(table) = value else { return describe_flat(cx, value) };
    let (mut entries, mut index) = (Vec::new(), 0.0);
    let complete = table.each_with(cx, |cx, key, item| {
        index += 1.0;
        if entries.len() == SHOWN_ENTRIES {
            return Err(());
        }
        let item = describe_flat(cx, item);
        entries.push(if key.as_number() == Some(index) { item } else { format!("{} = {item}", describe_key(cx, key)) });
        Ok(())
    });
    entries.extend(complete.is_err().then(|| "…".to_owned()));
    if entries.is_empty() { "{}".into() } else { format!("{{ {} }}", entries.join(", ")) }
}

pub(crate) fn describe_key(cx: &Cx<'_>, key: Val<'_>) -> String {
    key.as_str().map_or_else(|| format!("[{}]", describe_flat(cx, key)), |name| shortened(name, SHOWN_CHARACTERS))
}

pub(crate) fn describe_flat(cx: &Cx<'_>, value: Val<'_>) -> String {
    match value {
        Val::Vector(vector) => vector_text(vector),
        Val::Handle(id, slot) => name_of(cx, AgentId(id), slot),
        Val::Table(_) => "{…}".into(),
        Val::Other(slot) => slot.type_name().into(),
        _ => value.kind(),
    }
}

/// The error for reading a key that a `cfg` table lacks.
pub(crate) fn unknown_setting(cx: &Cx<'_>, cfg: Slot<'_>, key: Val<'_>) -> String {
    let name = describe_key(cx, key);
    let hint = closest(&name, string_keys(Val::Table(cfg)))
        .map_or_else(|| "declare it under `defaults`".into(), |near| format!("did you mean `{near}`?"));
    format!("there is no setting `{name}`; {hint}")
}
