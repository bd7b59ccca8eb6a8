//! The path query of an agent with gravity.

use crate::nav::Cell;
use crate::nav::side::{MovementParams, SearchGoal};

/// While an agent's query stays the same, so does its plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PathQuery {
    pub params: MovementParams,
    pub goal: SearchGoal,
    pub revision: u64,
}

impl PathQuery {
    /// What its plan is cached by. Plans for fleeing are not cached.
    pub fn key(&self, from: Cell) -> Option<Key> {
        let SearchGoal::Reach(to) = self.goal else { return None };
        Some((self.params.bits(), self.revision, [from, to]))
    }
}

pub(super) type Key = ([u32; 6], u64, [Cell; 2]);
