//! Checks the table that a script returns, and turns it into a chart and the tables that the state machine runs.

mod doubt;
mod link;
mod place;
mod read;
pub(super) mod schema;

use std::cell::Cell;
use std::sync::Arc;

use mlua::{Lua, Table, Value};

use self::doubt::Doubt;
pub(super) use self::place::Places;
use super::chart::Chart;
use super::host::Scope;
use crate::diagnostic::Diagnostic;
use crate::project::Entry;

pub(super) struct Behaviour {
    pub chart: Arc<Chart>,
    pub defaults: Vec<Entry>,
    pub doubts: Vec<Doubt>,
    /// It stands in for a script that has never loaded.
    pub missing: bool,
    /// What its agents allocate is counted under this.
    pub memory_category: u8,
    /// One of its agents has read `world.shared`, and so may be what fills it.
    pub uses_shared: Cell<bool>,
    /// For the summary of what no test reached.
    pub reached_states: Vec<Cell<bool>>,
    pub taken_rules: Vec<Cell<bool>>,
}

/// A behaviour, and its outermost state as `lua/machine.lua` runs it.
pub(super) type Compiled = (Behaviour, Table);

/// `returned` is what the file returned, or `None` for a stand-in.
pub(super) fn compile(
    lua: &Lua,
    scope: &mut Scope<'_>,
    places: &Places<'_>,
    script: &str,
    returned: Option<Value>,
) -> Result<Compiled, Vec<Diagnostic>> {
    let internal = |error: mlua::Error| vec![Diagnostic::error(places.file, None, error.to_string())];
    let missing = returned.is_none();
    let returned = returned.map_or_else(|| lua.create_table().map(Value::Table), Ok).map_err(internal)?;
    let draft = read::read(lua, scope, places, script, &returned)?;
    let memory_category = scope.host.modules.memory_category(places.file);
    let root = link::link(lua, &draft, memory_category).map_err(internal)?;
    root.raw_set("missing", missing).map_err(internal)?;

    let behaviour = Behaviour {
        defaults: draft.defaults,
        doubts: draft.doubts,
        missing,
        memory_category,
        uses_shared: Cell::new(false),
        reached_states: vec![Cell::new(false); draft.chart.states.len()],
        taken_rules: vec![Cell::new(false); draft.chart.rules.len()],
        chart: Arc::new(draft.chart),
    };
    Ok((behaviour, root))
}
