//! Reads a behaviour's table, and reports every unknown key, missing state and wrong type in it.

use mlua::{Lua, Table, Value};

use super::doubt::Doubt;
use super::place::{Place, Places};
use super::schema::{BEHAVIOUR, STATE, TRANSITION};
use crate::diagnostic::{Diagnostic, closest, suggest};
use crate::project::{self, Entry, Layer, check_default};
use crate::script::api::{Class, LARGEST};
use crate::script::chart::{Chart, RuleInfo, StateInfo};
use crate::script::host::Scope;
use crate::script::value::{self, lossy};
use crate::script::{handle, raw};
use crate::sim::Color;

/// States within states.
const DEEPEST: usize = 32;
/// States, transitions and defaults: of each, in one behaviour.
const MOST: usize = 1000;
const MOST_PROBLEMS: usize = 50;
const LONGEST_NAME: usize = 200;

/// A checked behaviour. Its states' and rules' tables are in the chart's order.
pub(super) struct Draft {
    pub chart: Chart,
    pub states: Vec<Table>,
    pub rules: Vec<Table>,
    pub defaults: Vec<Entry>,
    pub doubts: Vec<Doubt>,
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
    let chart = Chart { script: script.to_owned(), file: places.file.into(), states: Vec::new(), rules: Vec::new() };
    let draft = Draft { chart, states: Vec::new(), rules: Vec::new(), defaults: Vec::new(), doubts: Vec::new() };
    let mut reader = Reader { lua, scope, places, draft, problems: Vec::new() };
    reader.defaults(root);
    reader.memory(root);
    reader.state(root, script.trim_matches(['(', ')']), None, 0);
    for state in 0..reader.draft.states.len() {
        reader.transitions(state);
    }
    reader.problems.sort_by_key(|problem| problem.line);
    if reader.problems.is_empty() { Ok(reader.draft) } else { Err(reader.problems) }
}

pub(super) fn field(table: &Table, key: &str) -> Value {
    table.raw_get(key).unwrap_or(Value::Nil)
}

fn text(value: &Value) -> Option<String> {
    value.as_string().map(|text| lossy(&text.as_bytes(), LONGEST_NAME))
}

fn number(value: &Value) -> Option<f64> {
    value.as_number().or(value.as_integer().map(|whole| whole as f64))
}

fn kind(value: &Value) -> String {
    match (text(value), number(value)) {
        (Some(text), _) => format!("\"{text}\""),
        (_, Some(number)) => value::number_text(number),
        _ if value.is_nil() => "nil".into(),
        _ => format!("a {}", value.type_name()),
    }
}

/// Enough of a table's entries to tell that it has too many.
fn entries(table: &Table) -> Vec<(Value, Value)> {
    table.pairs().flatten().take(MOST + 1).collect()
}

impl Reader<'_, '_, '_> {
    fn report(&mut self, Place { file, line }: Place, message: String, hint: impl Into<String>) {
        let problem = Diagnostic::error(file, line, message).with_hint(hint);
        if self.problems.len() < MOST_PROBLEMS && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    fn reject(&mut self, table: &Table, key: &str, message: String, hint: impl Into<String>) {
        if self.problems.len() < MOST_PROBLEMS {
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

    /// A table's entries by name, in the order of their names.
    fn named(&mut self, table: &Table, what: &str, example: &str) -> Vec<(String, Value)> {
        let all = entries(table);
        if all.len() > MOST {
            self.report(self.places.of_table(table), format!("{what} has over {MOST} entries"), "split it up");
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
                let hint = match closest(&key, known()) {
                    None if BEHAVIOUR.keys.iter().any(|outer| outer.name == key) => {
                        "move it to the behaviour's outermost table".into()
                    }
                    None if value.is_function() && classes[0].name == STATE.name => {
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
            let converted = raw::with_stack(self.lua, self.scope, given, |cx| value::from_lua(cx.stack.get(1)));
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
        for (member, name) in handle::member_names().enumerate().filter(|(_, name)| !field(&memory, name).is_nil()) {
            let refusal = handle::refusal(member);
            let message = refusal.split_once("; ").map_or(&*refusal, |(message, _)| message);
            self.reject(&memory, name, message.to_owned(), "give this field of `memory` another name");
        }
    }

    /// Checks `after` or `min_time`, and gives it as text.
    fn time(&mut self, table: &Table, key: &str) -> Option<String> {
        let Some(setting) = text(&field(table, key)) else {
            let seconds = |value: &Value| number(value).filter(|seconds| (0.0..=LARGEST).contains(seconds));
            return self
                .typed(table, key, "seconds, from 0 up, or a setting's name", "0.5", seconds)
                .map(|seconds| seconds.to_string());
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
        self.allow(table, &what, if parent.is_some() { &[&STATE] } else { &[&STATE, &BEHAVIOUR] });
        for key in ["enter", "update", "exit", "run"] {
            self.function(table, key);
        }
        if let Some(handlers) = self.table(table, "on", "{ NAME = function(self, event) … end }") {
            for (event, _) in self.named(&handlers, "`on`", "NAME = function(self, event) … end") {
                self.function(&handlers, &event);
                self.draft.doubts.extend(Doubt::about(&event, table, || self.places.of_key(&handlers, &event)));
            }
        }
        self.time(table, "min_time");
        let color = self.name(table, "color").and_then(|color| {
            Color::parse(&color)
                .map_err(|hint| self.reject(table, "color", format!("`{color}` is not a colour"), hint))
                .ok()
        });

        let (index, line) = (self.draft.states.len(), self.places.of_table(table).line);
        self.draft.chart.states.push(StateInfo { name: name.into(), parent, initial: None, color, line });
        self.draft.states.push(table.clone());
        let children = self.children(table, index, depth);
        self.draft.chart.states[index].initial = self.initial(table, &what, &children);
    }

    /// Reads the states within one, in written order, and returns their names and indices.
    fn children(&mut self, table: &Table, parent: usize, depth: usize) -> Vec<(String, usize)> {
        let Some(states) = self.table(table, "states", "{ NAME = { … } }") else { return Vec::new() };
        let names = self.named(&states, "`states`", "NAME = { … }");
        let mut tables: Vec<_> =
            names.into_iter().filter_map(|(name, _)| Some((self.table(&states, &name, "{ … }")?, name))).collect();
        tables.sort_by_cached_key(|(table, _)| self.places.of_table(table).line);
        let mut children = Vec::new();
        for (child, name) in tables {
            let index = self.draft.states.len();
            if self.draft.chart.find(&name).is_some() {
                self.reject(
                    &states,
                    &name,
                    format!("two states are named `{name}`"),
                    "names are unique within a behaviour, so rename one",
                );
            } else if depth >= DEEPEST || index > MOST {
                self.reject(
                    table,
                    "states",
                    format!("a behaviour can have {MOST} states, nested {DEEPEST} deep"),
                    "split it up",
                );
            } else {
                self.state(&child, &name, Some(parent), depth + 1);
                children.push((name, index));
            }
        }
        children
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
        let rules: Vec<Table> = list.sequence_values().take(MOST + 1).map_while(Result::ok).collect();
        if self.draft.rules.len() + rules.len() > MOST {
            return self.reject(
                &state,
                "transitions",
                format!("a behaviour can have {MOST} transitions"),
                "split it up",
            );
        } else if rules.len() != entries(&list).len() {
            self.reject(
                &state,
                "transitions",
                "`transitions` must be a list of tables".into(),
                format!("write `transitions = {EXAMPLE}`"),
            );
        }
        rules.into_iter().for_each(|rule| self.transition(rule, from));
    }

    fn transition(&mut self, rule: Table, from: usize) {
        self.allow(&rule, "a transition", &[&TRANSITION]);
        self.typed(&rule, "reenter", "true or false", "true", Value::as_boolean);
        let on = self.name(&rule, "on").map(|event| {
            self.draft
                .doubts
                .extend(Doubt::about(&event, &self.draft.states[from], || self.places.of_key(&rule, "on")));
            format!("on {event}")
        });
        let after = self.time(&rule, "after").map(|time| format!("after {time}"));
        let when = self.function(&rule, "when").map(|()| "when".to_owned());
        let label = [on, after, when].into_iter().flatten().reduce(|all, part| format!("{all}, {part}"));

        let place = self.places.of_table(&rule);
        if field(&rule, "to").is_nil() {
            return self.report(place, "a transition has no `to`".into(), "add `to = \"NAME\"`");
        }
        let Some(target) = self.name(&rule, "to") else { return };
        let Some(to) = self.draft.chart.find(&target) else {
            let hint = suggest(&target, self.draft.chart.state_names());
            return self.reject(&rule, "to", format!("there is no state `{target}`"), hint);
        };
        let label = label.unwrap_or_else(|| "always".into());
        self.draft.chart.rules.push(RuleInfo { from, to, label, file: place.file.into(), line: place.line });
        self.draft.rules.push(rule);
    }
}
