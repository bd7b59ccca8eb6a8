//! From source texts to checked behaviours: compiles a file, checks the table that it returns, and turns that into a
//! chart and the tables that the state machine runs.

pub(super) mod dialect;
mod excerpt;
mod link;
pub(super) mod lint;
mod place;
mod read;
mod table;
pub(super) mod unread_settings;

use std::cell::Cell;
use std::sync::Arc;

use mlua::{Lua, Table, Value};

pub(crate) use self::place::Places;
use crate::diagnostic::Diagnostic;
use crate::script::host::{Behaviour, Scope};

/// A behaviour, and its outermost state as `lua/machine.lua` runs it.
pub(crate) type Compiled = (Behaviour, Table);

/// `returned` is what the file returned, or `None` for a stand-in.
pub(crate) fn compile(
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
    let memory_category = scope.host.program.modules.memory_category(places.file);
    let root = link::link(lua, &draft, memory_category).map_err(internal)?;

    let behaviour = Behaviour {
        defaults: draft.defaults,
        lints: draft.lints,
        missing,
        has_before_damage: draft.states.iter().any(|state| !table::field(state, "before_damage").is_nil()),
        memory_category,
        uses_shared: Cell::new(false),
        reached_states: vec![Cell::new(false); draft.chart.states.len()],
        taken_transitions: vec![Cell::new(false); draft.chart.transitions.len()],
        chart: Arc::new(draft.chart),
    };
    Ok((behaviour, root))
}
