//! Builds the tables that `lua/machine.lua` runs. They are copies, so a script cannot change its own structure.

use mlua::{IntoLua, Lua, Table, Value};

use super::read::{Draft, can_be_done};
use super::table::{field, has_any, text};
use crate::script::host::List;

/// Returns the outermost state.
pub(super) fn link(lua: &Lua, draft: &Draft, memory_category: u8) -> mlua::Result<Table> {
    let chart = &draft.chart;
    let states: Vec<Table> = draft.states.iter().map(|_| lua.create_table()).collect::<Result<_, _>>()?;
    let named = lua.create_table()?;
    for (index, (state, written)) in states.iter().zip(&draft.states).enumerate() {
        let path = chart.path(index);
        let having = |keys: &[&str]| {
            let found = path.iter().filter(|&&outer| has_any(&draft.states[outer], keys));
            lua.create_sequence_from(found.map(|&outer| &states[outer]))
        };
        let mut intervals = chart.ancestry(index).map(|outer| field(&draft.states[outer], "interval"));
        let leaf = std::iter::successors(Some(index), |&outer| chart.states[outer].initial).last().unwrap_or(index);
        copy(written, state, &["enter", "update", "exit", "run", "before_damage", "min_time"])?;
        state.raw_set("index", index)?;
        state.raw_set("memory_category", memory_category)?;
        state.raw_set("name", &*chart.states[index].name)?;
        state.raw_set("depth", path.len())?;
        state.raw_set("path", lua.create_sequence_from(path.iter().map(|&outer| &states[outer]))?)?;
        state.raw_set("busy", having(&["update", "run"])?)?;
        state.raw_set("with_min_time", having(&["min_time"])?)?;
        set_or_false(state, "key", (index > 0).then_some(&*chart.states[index].name))?;
        set_or_false(state, "interval", intervals.find(|interval| !interval.is_nil()))?;
        link_lists(lua, draft, &states, index)?;
        state.raw_set("leaf", &states[leaf])?;
        state.raw_set("transitions", lua.create_table()?)?;
        state.raw_set("active_transitions", false)?;
        state.raw_set("plain", false)?;
        if let Value::Table(handlers) = field(written, "on") {
            state.raw_set("on", lua.create_table_from(handlers.pairs::<Value, Value>().flatten())?)?;
        }
        if index > 0 {
            named.raw_set(&*chart.states[index].name, state)?;
        }
    }
    for (index, (info, written)) in chart.transitions.iter().zip(&draft.transitions).enumerate() {
        let transition = lua.create_table()?;
        copy(written, &transition, &["on", "after", "when", "reenter"])?;
        transition.raw_set("index", index)?;
        transition.raw_set("to", &states[info.to])?;
        states[info.from].raw_get::<Table>("transitions")?.raw_push(transition)?;
    }
    let root = states[0].clone();
    root.raw_set("named", named)?;
    root.raw_set("memory", field(&draft.states[0], "memory"))?;
    Ok(root)
}

/// Gives a state the fields that it has as the owner of a list, and as an entry.
fn link_lists(lua: &Lua, draft: &Draft, states: &[Table], index: usize) -> mlua::Result<()> {
    let (chart, state, written) = (&draft.chart, &states[index], &draft.states[index]);
    let tables = |indices: &[usize]| lua.create_sequence_from(indices.iter().map(|&index| &states[index]));
    let (list, listed_in) = (chart.states[index].list, chart.listed_in(index));
    let running: Vec<usize> = chart.path(index).into_iter().filter(|&outer| chart.listed_in(outer).is_some()).collect();
    let owner = listed_in.and(chart.states[index].parent);
    set_or_false(state, "running", (list.is_some() || !running.is_empty()).then(|| tables(&running)).transpose()?)?;
    set_or_false(state, "entries", list.map(|_| tables(&chart.children(index).collect::<Vec<_>>())).transpose()?)?;
    set_or_false(state, "list", owner.map(|owner| &states[owner]))?;
    state.raw_set("is_instant", draft.is_instant(index))?;
    state.raw_set("awaits_done", awaits_done(draft, index))?;
    copy(written, state, &["cooldown"])?;
    if let Some(list) = list {
        state.raw_set("kind", list.key())?;
        copy(written, state, &["margin", "no_repeat"])?;
    }
    if let Some(owner) = owner {
        let earlier: Vec<usize> = chart.children(owner).take_while(|&sibling| sibling != index).collect();
        state.raw_set("position", earlier.len() + 1)?;
        state.raw_set("earlier", tables(if listed_in == Some(List::Selector) { &earlier } else { &[] })?)?;
        state.raw_set("may_end", draft.is_instant(index) || has_any(written, &["when", "timeout", "run"]))?;
        set_or_false(state, "score", (listed_in == Some(List::Utility)).then(|| field(written, "score")))?;
        copy(written, state, &["when", "timeout", "weight"])?;
    }
    Ok(())
}

fn awaits_done(draft: &Draft, state: usize) -> bool {
    let written = &draft.states[state];
    let mut own = draft.chart.transitions.iter().zip(&draft.transitions).filter(|(info, _)| info.from == state);
    let has_handler = field(written, "on").as_table().is_some_and(|handlers| has_any(handlers, &["done"]));
    can_be_done(written)
        && (has_handler || own.any(|(_, transition)| text(&field(transition, "on")).is_some_and(|on| on == "done")))
}

fn copy(from: &Table, to: &Table, keys: &[&str]) -> mlua::Result<()> {
    keys.iter().try_for_each(|&key| set_or_false(to, key, Some(field(from, key)).filter(|value| !value.is_nil())))
}

/// What is left out becomes false, which Luau looks up faster than a missing key.
fn set_or_false(table: &Table, key: &str, value: Option<impl IntoLua>) -> mlua::Result<()> {
    match value {
        Some(value) => table.raw_set(key, value),
        None => table.raw_set(key, false),
    }
}
