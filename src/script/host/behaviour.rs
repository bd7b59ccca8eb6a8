//! A behaviour that has been checked and loaded.

use std::cell::Cell;
use std::sync::Arc;

use super::chart::Chart;
use crate::diagnostic::Diagnostic;
use crate::project::Entry;

pub(crate) struct Behaviour {
    pub chart: Arc<Chart>,
    pub defaults: Vec<Entry>,
    pub lints: Vec<Lint>,
    /// It stands in for a script that has never loaded.
    pub missing: bool,
    /// One of its states has that function. The hits on other agents are not shown to Lua.
    pub has_before_damage: bool,
    /// What its agents allocate is counted under this.
    pub memory_category: u8,
    /// One of its agents has read `world.shared`, and so may be what fills it.
    pub uses_shared: Cell<bool>,
    /// For the summary of what no test reached.
    pub reached_states: Vec<Cell<bool>>,
    pub taken_transitions: Vec<Cell<bool>>,
}

/// A warning about a behaviour that loads.
pub(crate) struct Lint {
    pub warning: Diagnostic,
    /// A key and a name: the warning is dropped if some script has that name in quotes, other than after that key.
    pub unless_mentioned: Option<(&'static str, String)>,
}
