//! Builds the tables that `lua/machine.lua` runs. They are copies, so a script cannot change its own structure.

use mlua::{Lua, Table, Value};

use super::read::{Draft, field};

/// Returns the outermost state.
pub(super) fn link(lua: &Lua, draft: &Draft, memory_category: u8) -> mlua::Result<Table> {
    let chart = &draft.chart;
    let states: Vec<Table> = draft.states.iter().map(|_| lua.create_table()).collect::<Result<_, _>>()?;
    let named = lua.create_table()?;
    for (index, (state, written)) in states.iter().zip(&draft.states).enumerate() {
        let path = chart.path(index);
        let is_busy = |&&outer: &&usize| ["update", "run"].iter().any(|key| !field(&draft.states[outer], key).is_nil());
        let leaf = std::iter::successors(Some(index), |&outer| chart.states[outer].initial).last().unwrap_or(index);
        copy(written, state, &["enter", "update", "exit", "run", "min_time"])?;
        state.raw_set("index", index)?;
        state.raw_set("memory_category", memory_category)?;
        state.raw_set("name", &*chart.states[index].name)?;
        state.raw_set("depth", path.len())?;
        state.raw_set("path", lua.create_sequence_from(path.iter().map(|&outer| &states[outer]))?)?;
        state.raw_set("busy", lua.create_sequence_from(path.iter().filter(is_busy).map(|&outer| &states[outer]))?)?;
        state.raw_set("leaf", &states[leaf])?;
        state.raw_set("rules", lua.create_table()?)?;
        state.raw_set("choices", false)?;
        if let Value::Table(handlers) = field(written, "on") {
            state.raw_set("on", lua.create_table_from(handlers.pairs::<Value, Value>().flatten())?)?;
        }
        if index > 0 {
            named.raw_set(&*chart.states[index].name, state)?;
        }
    }
    for (index, (info, written)) in chart.rules.iter().zip(&draft.rules).enumerate() {
        let rule = lua.create_table()?;
        copy(written, &rule, &["on", "after", "when", "reenter"])?;
        rule.raw_set("index", index)?;
        rule.raw_set("to", &states[info.to])?;
        states[info.from].raw_get::<Table>("rules")?.raw_push(rule)?;
    }
    let root = states[0].clone();
    root.raw_set("named", named)?;
    root.raw_set("memory", field(&draft.states[0], "memory"))?;
    Ok(root)
}

/// A key that was left out becomes false, which Luau looks up faster than a missing one.
fn copy(from: &Table, to: &Table, keys: &[&str]) -> mlua::Result<()> {
    keys.iter().try_for_each(|&key| match field(from, key) {
        Value::Nil => to.raw_set(key, false),
        value => to.raw_set(key, value),
    })
}
