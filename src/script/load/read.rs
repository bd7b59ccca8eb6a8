//! Reads a behaviour's table, and reports every unknown key, missing state and wrong type in it.

mod lists;

use mlua::{Lua, Table, Value};

use super::place::{Place, Places};
use super::table::{field, has_any, kind, number, text};
use super::{excerpt, lint};
use crate::diagnostic::{Diagnostic, closest, suggest};
use crate::project::{self, Entry, Layer, check_default};
use crate::script::api::schema::{BEHAVIOUR, ENTRY, STATE, TRANSITION};
use crate::script::api::{Class, handle};
use crate::script::host::{Chart, Excerpt, LARGEST, Lint, List, Scope, StateInfo, TransitionInfo};
use crate::script::vm::value;
use crate::sim::Color;

/// States within states.
const MAX_DEPTH: usize = 32;
/// States, transitions and defaults: of each, in one behaviour.
const MAX_ENTRIES: usize = 1000;
const MAX_PROBLEMS: usize = 50;

/// A checked behaviour. Its states' and transitions' tables are in the chart's order.
pub(super) struct Draft {
    pub chart: Chart,
    pub states: Vec<Table>,
    pub transitions: Vec<Table>,
    pub defaults: Vec<Entry>,
    pub lints: Vec<Lint>,
}

impl Draft {
    /// Whether a state is an entry with nothing to do, which succeeds at once.
    pub fn is_instant(&self, state: usize) -> bool {
        self.chart.listed_in(state).is_some()
            && !has_any(&self.states[state], &["run", "update"])
            && self.chart.children(state).next().is_none()
    }
}

/// Whether a state has a `run` or a list, whose end sends it `done`.
pub(super) fn can_be_done(state: &Table) -> bool {
    has_any(state, &["run"]) || has_any(state, &List::ALL.map(List::key))
}

struct Reader<'a, 'p, 'w> {
    lua: &'a Lua,
    scope: &'a mut Scope<'w>,
    places: &'a Places<'p>,
    draft: Draft,
    problems: Vec<Diagnostic>,
}

pub(super) fn read(
    lua: &Lua,
    scope: &mut Scope<'_>,
    places: &Places<'_>,
    script: &str,
    returned: &Value,
) -> Result<Draft, Vec<Diagnostic>> {
    let Value::Table(root) = returned else {
        let last_line = (places.text_of)(places.file).map(|text| text.trim_end().lines().count().max(1) as u32);
        let problem = Diagnostic::error(places.file, last_line, "this file does not return a behaviour");
        return Err(vec![
            problem
                .with_hint("end it with `return { update = function(self) … end }`; a module belongs in scripts/lib/"),
        ]);
    };
    let chart =
        Chart { script: script.to_owned(), file: places.file.into(), states: Vec::new(), transitions: Vec::new() };
    let draft = Draft { chart, states: Vec::new(), transitions: Vec::new(), defaults: Vec::new(), lints: Vec::new() };
    let mut reader = Reader { lua, scope, places, draft, problems: Vec::new() };
    reader.defaults(root);
    reader.memory(root);
    reader.state(root, script.trim_matches(['(', ')']), None, 0);
    for state in 0..reader.draft.states.len() {
        reader.transitions(state);
    }
    let unused = lint::check_lists(&reader.draft, places);
    reader.draft.lints.extend(unused);
    reader.problems.sort_by_key(|problem| problem.line);
    if reader.problems.is_empty() { Ok(reader.draft) } else { Err(reader.problems) }
}

/// Enough of a table's entries to tell that it has too many.
fn entries(table: &Table) -> Vec<(Value, Value)> {
    table.pairs().flatten().take(MAX_ENTRIES + 1).collect()
}

impl Reader<'_, '_, '_> {
    fn report(&mut self, Place { file, line }: Place, message: String, hint: impl Into<String>) {
        let problem = Diagnostic::error(file, line, message).with_hint(hint);
        if self.problems.len() < MAX_PROBLEMS && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    fn reject(&mut self, table: &Table, key: &str, message: String, hint: impl Into<String>) {
        if self.problems.len() < MAX_PROBLEMS {
            self.report(self.places.of_key(table, key), message, hint);
        }
    }

    /// The value under `key` if it is there and `convert` accepts it.
    fn typed<T>(
        &mut self,
        table: &Table,
        key: &str,
        wanted: &str,
        example: &str,
        convert: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        let value = Some(field(table, key)).filter(|value| !value.is_nil())?;
        let converted = convert(&value);
        if converted.is_none() {
            self.reject(
                table,
                key,
                format!("`{key}` must be {wanted}, not {}", kind(&value)),
                format!("write `{key} = {example}`"),
            );
        }
        converted
    }

    fn table(&mut self, table: &Table, key: &str, example: &str) -> Option<Table> {
        self.typed(table, key, "a table", example, |value| value.as_table().cloned())
    }

    fn name(&mut self, table: &Table, key: &str) -> Option<String> {
        self.typed(table, key, "a name in quotes", "\"NAME\"", text)
    }

    fn function(&mut self, table: &Table, key: &str) -> Option<()> {
        self.typed(table, key, "a function", "function(self) … end", |value| value.is_function().then_some(()))
    }

    fn excerpt(&self, table: &Table, key: &'static str) -> Option<Excerpt> {
        excerpt::of(field(table, key).as_function()?, key, self.places)
    }

    /// A table's entries by name, in the order of their names.
    fn named(&mut self, table: &Table, what: &str, example: &str) -> Vec<(String, Value)> {
        let all = entries(table);
        if all.len() > MAX_ENTRIES {
            self.report(self.places.of_table(table), format!("{what} has over {MAX_ENTRIES} entries"), "split it up");
            return Vec::new();
        }
        let mut named: Vec<_> = all.iter().filter_map(|(key, value)| Some((text(key)?, value.clone()))).collect();
        if named.len() < all.len() {
            self.report(
                self.places.of_table(table),
                format!("{what} has an entry with no name"),
                format!("write `{example}`"),
            );
        }
        named.sort_by(|a, b| a.0.cmp(&b.0));
        named
    }

    fn allow(&mut self, table: &Table, what: &str, classes: &[&Class]) {
        if table.metatable().is_some_and(|metatable| !field(&metatable, "__index").is_nil()) {
            let message = format!("{what} cannot inherit keys through a metatable");
            self.report(self.places.of_table(table), message, "start from a copy instead, with `table.clone(base)`");
        }
        let known = || classes.iter().flat_map(|class| class.keys).map(|key| key.name);
        for (key, value) in self.named(table, what, &format!("{} = …", classes[0].keys[0].name)) {
            if known().all(|known| known != key) {
                let is_state = classes[0].name == STATE.name;
                let hint = match closest(&key, known()) {
                    _ if is_state && let Some(hint) = lists::hint_for_key(&key) => hint.into(),
                    None if BEHAVIOUR.keys.iter().any(|outer| outer.name == key) => {
                        "move it to the behaviour's outermost table".into()
                    }
                    None if value.is_function() && is_state => {
                        format!("make it a local function, or {}", suggest(&key, ["enter", "update", "exit", "run"]))
                    }
                    _ => suggest(&key, known()),
                };
                self.reject(table, &key, format!("{what} has an unknown key `{key}`"), hint);
            }
        }
    }

    fn defaults(&mut self, root: &Table) {
        let Some(defaults) = self.table(root, "defaults", "{ NAME = 1 }") else { return };
        for (key, given) in self.named(&defaults, "`defaults`", "NAME = value") {
            let Place { file, line } = self.places.of_key(&defaults, &key);
            let converted = self.scope.with_stack(self.lua, given, |cx| value::from_lua(cx.stack.get(1)));
            match converted.unwrap_or_else(|error| Err(error.to_string())) {
                Ok(value) => {
                    let entry = Entry { key, value, layer: Layer::Defaults, file: file.into(), line };
                    self.problems.extend(check_default(&entry).err());
                    self.draft.defaults.push(entry);
                }
                Err(why) => self.report(
                    Place { file, line },
                    format!("the default of `{key}` must {why}"),
                    "anything else belongs in `memory`",
                ),
            }
        }
        self.draft.defaults.sort_by_key(|entry| entry.line);
    }

    fn memory(&mut self, root: &Table) {
        let Some(memory) = self.table(root, "memory", "{ NAME = 0 }") else { return };
        for (member, name) in handle::reserved_members().filter(|(_, name)| !field(&memory, name).is_nil()) {
            let refusal = handle::refusal(member);
            let message = refusal.split_once("; ").map_or(&*refusal, |(message, _)| message);
            self.reject(&memory, name, message.to_owned(), "give this field of `memory` another name");
        }
    }

    /// Checks a key such as `after`, and gives it as text.
    fn time(&mut self, table: &Table, key: &str) -> Option<String> {
        self.amount(table, key, "seconds, from 0 up, or a setting's name")
    }

    /// Checks a number from 0 up or a setting's name, and gives it as text.
    fn amount(&mut self, table: &Table, key: &str, wanted: &str) -> Option<String> {
        let Some(setting) = text(&field(table, key)) else {
            let in_range = |value: &Value| number(value).filter(|amount| (0.0..=LARGEST).contains(amount));
            return self.typed(table, key, wanted, "0.5", in_range).map(|amount| amount.to_string());
        };
        let numbers = || {
            self.draft
                .defaults
                .iter()
                .filter(|entry| matches!(entry.value, project::Value::Number(_)))
                .map(|entry| &entry.key)
        };
        if numbers().all(|known| *known != setting) && project::range_of(&setting).is_none() {
            let hint = closest(&setting, numbers())
                .map_or("declare it under `defaults`, as a number".into(), |near| format!("did you mean `{near}`?"));
            self.reject(
                table,
                key,
                format!("`{key}` names `{setting}`, which is not a setting that holds a number"),
                hint,
            );
        }
        Some(setting)
    }

    fn state(&mut self, table: &Table, name: &str, parent: Option<usize>, depth: usize) {
        let what = if parent.is_some() { format!("state `{name}`") } else { "the behaviour".to_owned() };
        match parent.map(|parent| self.draft.chart.states[parent].list) {
            None => self.allow(table, &what, &[&STATE, &BEHAVIOUR]),
            Some(None) => self.allow(table, &what, &[&STATE]),
            Some(Some(list)) => {
                self.allow(table, &what, &[&STATE, &ENTRY]);
                self.entry_keys(table, name, list);
            }
        }
        for key in ["enter", "update", "exit", "run", "before_damage"] {
            self.function(table, key);
        }
        if let Some(handlers) = self.table(table, "on", "{ NAME = function(self, event) … end }") {
            for (event, _) in self.named(&handlers, "`on`", "NAME = function(self, event) … end") {
                self.function(&handlers, &event);
                self.draft.lints.extend(lint::check_event(&event, table, || self.places.of_key(&handlers, &event)));
            }
        }
        self.time(table, "min_time");
        self.time(table, "interval");
        let color = self.name(table, "color").and_then(|color| {
            Color::parse(&color)
                .map_err(|hint| self.reject(table, "color", format!("`{color}` is not a colour"), hint))
                .ok()
        });

        let (index, list) = (self.draft.states.len(), self.list_keys(table, &what));
        let Place { file, line } = self.places.of_table(table);
        let excerpts = ["when", "score", "weight"].into_iter().filter_map(|key| self.excerpt(table, key)).collect();
        let info =
            StateInfo { name: name.into(), parent, initial: None, color, file: file.into(), line, list, excerpts };
        self.draft.chart.states.push(info);
        self.draft.states.push(table.clone());
        if let Some(list) = list {
            return self.list_entries(table, list, index, depth);
        }
        let children = self.children(table, index, depth);
        self.draft.chart.states[index].initial = self.initial(table, &what, &children);
    }

    /// Reads a state within `parent`, and returns its index. `named_at` is the table and key that give its name.
    fn child(
        &mut self,
        child: &Table,
        name: &str,
        named_at: (&Table, &str),
        parent: usize,
        depth: usize,
    ) -> Option<usize> {
        let index = self.draft.states.len();
        if self.draft.chart.find(name).is_some() {
            let hint = "names are unique within a behaviour, so rename one";
            self.reject(named_at.0, named_at.1, format!("two states are named `{name}`"), hint);
            None
        } else if depth >= MAX_DEPTH || index > MAX_ENTRIES {
            let (table, key) =
                (self.draft.states[parent].clone(), self.draft.chart.states[parent].list.map_or("states", List::key));
            self.reject(
                &table,
                key,
                format!("a behaviour can have {MAX_ENTRIES} states, nested {MAX_DEPTH} deep"),
                "split it up",
            );
            None
        } else {
            self.state(child, name, Some(parent), depth + 1);
            Some(index)
        }
    }

    /// Reads the states within one, in written order, and returns their names and indices.
    fn children(&mut self, table: &Table, parent: usize, depth: usize) -> Vec<(String, usize)> {
        let Some(states) = self.table(table, "states", "{ NAME = { … } }") else { return Vec::new() };
        let names = self.named(&states, "`states`", "NAME = { … }");
        let mut tables: Vec<_> =
            names.into_iter().filter_map(|(name, _)| Some((self.table(&states, &name, "{ … }")?, name))).collect();
        tables.sort_by_cached_key(|(table, _)| self.places.of_table(table).line);
        let read = |(child, name): (Table, String)| {
            Some((name.clone(), self.child(&child, &name, (&states, &name), parent, depth)?))
        };
        tables.into_iter().filter_map(read).collect()
    }

    fn initial(&mut self, table: &Table, what: &str, children: &[(String, usize)]) -> Option<usize> {
        let names = || children.iter().map(|(name, _)| name);
        match (self.name(table, "initial"), children) {
            (Some(initial), _) => {
                let found = children.iter().find(|(name, _)| *name == initial).map(|(_, index)| *index);
                if found.is_none() {
                    self.reject(
                        table,
                        "initial",
                        format!("{what} has no state `{initial}` directly within it"),
                        suggest(&initial, names()),
                    );
                }
                found
            }
            (None, [(first, _), _, ..]) if field(table, "initial").is_nil() => {
                self.reject(
                    table,
                    "states",
                    format!("{what} has states but no `initial`"),
                    format!("add `initial = \"{first}\"`"),
                );
                None
            }
            (None, _) => children.first().map(|(_, index)| *index),
        }
    }

    fn transitions(&mut self, from: usize) {
        const EXAMPLE: &str = "{ { to = \"NAME\", when = function(self) … end } }";
        let state = self.draft.states[from].clone();
        let Some(list) = self.table(&state, "transitions", EXAMPLE) else { return };
        let transitions: Vec<Table> = list.sequence_values().take(MAX_ENTRIES + 1).map_while(Result::ok).collect();
        if self.draft.transitions.len() + transitions.len() > MAX_ENTRIES {
            return self.reject(
                &state,
                "transitions",
                format!("a behaviour can have {MAX_ENTRIES} transitions"),
                "split it up",
            );
        } else if transitions.len() != entries(&list).len() {
            self.reject(
                &state,
                "transitions",
                "`transitions` must be a list of tables".into(),
                format!("write `transitions = {EXAMPLE}`"),
            );
        }
        transitions.into_iter().for_each(|transition| self.transition(transition, from));
    }

    fn transition(&mut self, transition: Table, from: usize) {
        self.allow(&transition, "a transition", &[&TRANSITION]);
        self.typed(&transition, "reenter", "true or false", "true", Value::as_boolean);
        let on = self.name(&transition, "on").map(|event| {
            self.draft
                .lints
                .extend(lint::check_event(&event, &self.draft.states[from], || self.places.of_key(&transition, "on")));
            format!("on {event}")
        });
        let after = self.time(&transition, "after").map(|time| format!("after {time}"));
        let when = self.function(&transition, "when").map(|()| "when".to_owned());
        let label = [on, after, when].into_iter().flatten().reduce(|all, part| format!("{all}, {part}"));

        let place = self.places.of_table(&transition);
        if field(&transition, "to").is_nil() {
            return self.report(place, "a transition has no `to`".into(), "add `to = \"NAME\"`");
        }
        let Some(target) = self.name(&transition, "to") else { return };
        let Some(to) = self.draft.chart.find(&target) else {
            let hint = suggest(&target, self.draft.chart.state_names());
            return self.reject(&transition, "to", format!("there is no state `{target}`"), hint);
        };
        let label = label.unwrap_or_else(|| "always".into());
        let when = self.excerpt(&transition, "when");
        self.draft.chart.transitions.push(TransitionInfo {
            from,
            to,
            label,
            when,
            file: place.file.into(),
            line: place.line,
        });
        self.draft.transitions.push(transition);
    }
}
