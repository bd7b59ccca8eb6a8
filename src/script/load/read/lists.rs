//! Reads the lists that behaviour trees are made of, and the keys that only their entries have.

use mlua::{Table, Value};

use super::{MAX_ENTRIES, Reader, entries};
use crate::script::api::schema::ENTRY;
use crate::script::host::List;
use crate::script::load::table::{field, kind};

const ENTRY_EXAMPLE: &str = "{ name = \"NAME\", run = function(self) … end }";

/// What to try for a key that a state may not have, if it is an entry's or comes from other tools' trees.
pub(super) fn hint_for_key(key: &str) -> Option<&'static str> {
    Some(match key {
        _ if ENTRY.keys.iter().any(|known| known.name == key) => {
            "only an entry of a `selector`, `sequence`, `utility` or `random` list has it"
        }
        "children" | "fallback" | "priority" => "list the entries under `selector`, `sequence`, `utility` or `random`",
        "parallel" => "a state's `update` and `run` go on beside its list, so put the other work there",
        "condition" => "an entry's condition is its `when`",
        "action" | "task" => "an entry does its work in `run` or `update`",
        _ => return None,
    })
}

impl Reader<'_, '_, '_> {
    /// Checks the keys that go with a state's list, and returns which list it has.
    pub(super) fn list_keys(&mut self, table: &Table, what: &str) -> Option<List> {
        self.amount(table, "margin", "a number from 0 up, or a setting's name");
        self.typed(table, "no_repeat", "true or false", "true", Value::as_boolean);
        let has = |key: &str| !field(table, key).is_nil();
        let list = List::ALL.into_iter().find(|list| has(list.key()))?;
        let mut others = List::ALL.map(List::key).into_iter().chain(["states", "initial"]);
        if let Some(other) = others.find(|&other| other != list.key() && has(other)) {
            let hint = match other {
                "initial" => "a list picks its own first entry, so remove `initial`",
                _ => "a state has `states` or one list, so move one of them into a state or entry of the other",
            };
            self.reject(table, other, format!("{what} has both `{}` and `{other}`", list.key()), hint);
        }
        Some(list)
    }

    /// Reads the entries of the state at `parent`.
    pub(super) fn list_entries(&mut self, table: &Table, list: List, parent: usize, depth: usize) {
        let (key, example) = (list.key(), format!("{{ {ENTRY_EXAMPLE} }}"));
        let Some(written) = self.table(table, key, &example) else { return };
        let (items, all) = (written.sequence_values::<Value>().take(MAX_ENTRIES + 1).flatten(), entries(&written));
        let (items, hint) = (items.collect::<Vec<_>>(), format!("write `{key} = {example}`"));
        if all.is_empty() {
            self.reject(table, key, format!("`{key}` has no entries"), &hint);
        } else if let Some(name) = all.iter().find_map(|(name, _)| name.as_string()).map(|name| name.to_string_lossy())
        {
            let hint = match &*name {
                "margin" | "no_repeat" => format!("put `{name}` beside `{key}`, not inside it"),
                _ => hint.clone(),
            };
            self.reject(
                &written,
                &name,
                format!("`{key}` must be a list of entries, but it has the key `{name}`"),
                hint,
            );
        } else if items.len() < all.len() {
            let message = format!("entry {} of `{key}` is nil", items.len() + 1);
            self.reject(table, key, message, "look for a misspelt name, or a local that is defined later");
        }
        for (position, item) in (1..).zip(items) {
            let Value::Table(entry) = item else {
                let message = format!("entry {position} of `{key}` must be a table, not {}", kind(&item));
                self.reject(table, key, message, format!("write `{ENTRY_EXAMPLE}`"));
                continue;
            };
            if field(&entry, "name").is_nil() {
                let message = format!("entry {position} of `{key}` has no `name`");
                self.report(self.places.of_table(&entry), message, "add `name = \"NAME\"`");
            } else if let Some(name) = self.name(&entry, "name") {
                self.child(&entry, &name, (&entry, "name"), parent, depth);
            }
        }
    }

    /// Checks the keys that a state has as an entry of `list`.
    pub(super) fn entry_keys(&mut self, entry: &Table, name: &str, list: List) {
        self.function(entry, "when");
        self.function(entry, "score");
        self.time(entry, "cooldown");
        self.time(entry, "timeout");
        if !field(entry, "weight").is_function() {
            self.amount(entry, "weight", "a number from 0 up, a setting's name or a function");
        }
        if list == List::Utility && field(entry, "score").is_nil() {
            let message = format!("`{name}` is an entry of a `utility` list, but has no `score`");
            self.report(self.places.of_table(entry), message, "add `score = function(self) return 1 end`");
        }
    }
}
