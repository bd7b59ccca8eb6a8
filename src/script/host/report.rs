//! What scripts have printed, which states they changed, and what went wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::project::Value;
use crate::script::vm::failure::Failure;
use crate::sim::AgentId;

/// Something that the session should pass on.
pub(crate) enum Note {
    Log(String),
    Transition { from: Arc<str>, to: Arc<str> },
    Emit { signal: Arc<str>, data: BTreeMap<String, Value> },
    Finish(BTreeMap<String, Value>),
    Problem(Diagnostic),
}

#[derive(Default)]
pub(crate) struct Report {
    pub notes: Vec<(Option<AgentId>, Note)>,
    /// The error that is on its way out of Lua.
    pub failure: Option<Failure>,
    /// The runtime errors and warnings since the last good save.
    pub problems: Vec<Diagnostic>,
    /// The script and the two states of each flicker among them.
    pub flickers: BTreeSet<(Arc<str>, Arc<str>, Arc<str>)>,
    /// The scripts that were stopped for the memory that they held.
    pub out_of_memory: BTreeSet<String>,
    /// The teams in filters whose spelling has been checked.
    pub checked_teams: BTreeSet<String>,
    /// Scripts have been warned that they hold nearly all the memory that they may.
    pub is_near_memory_limit: bool,
    /// The limit on shots has been passed.
    pub has_run_out_of_shots: bool,
}

impl Report {
    /// Forgets every problem, so that each is reported again if it returns.
    pub fn clear_problems(&mut self) {
        *self = Self { notes: std::mem::take(&mut self.notes), ..Self::default() };
    }

    /// Adds a problem, unless another agent has met it already.
    pub fn problem(&mut self, agent: Option<AgentId>, problem: Diagnostic) {
        let same_place = |known: &Diagnostic| known.file == problem.file && known.line == problem.line;
        if !self.problems.iter().any(|known| same_place(known) && (known.is_error() || !problem.is_error())) {
            self.problems.retain(|known| !same_place(known));
            self.problems.push(problem.clone());
            self.notes.push((agent, Note::Problem(problem)));
        }
    }
}
