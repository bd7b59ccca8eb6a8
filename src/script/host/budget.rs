//! The limits on scripts, and how much of each they have used.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::shared_limits::Tally;
use crate::project::Limits;
use crate::script::vm::guard::{Guard, Trip};
use crate::sim::AgentId;

/// No number given to the engine may be larger than this.
pub(crate) const LARGEST: f64 = 1e6;

pub(crate) struct Budget {
    pub limits: Limits,
    pub guard: Guard,
    pub counts: Counts,
    /// The scripts to stop when the turns are over, for having used the most of a limit that another then passed.
    pub heavy_users: BTreeMap<String, Trip>,
}

/// How much of what is limited per tick has been used.
#[derive(Default)]
pub(crate) struct Counts {
    /// By [`PerTick`](super::PerTick).
    pub per_tick: [Tally; 3],
    pub shots: Tally,
    /// Agents that were despawned to make room for others.
    pub evictions: usize,
    /// Whose turn it was, and the agent that was spawned in it.
    pub spawns: Vec<(Option<AgentId>, AgentId)>,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, guard: Guard::new(), counts: Counts::default(), heavy_users: BTreeMap::new() }
    }

    /// When Lua that starts now must have ended.
    pub fn deadline(&self) -> Instant {
        Instant::now() + Duration::from_secs_f64(self.limits.tick_seconds)
    }

    /// Gives an agent's turn its full number of steps.
    #[inline]
    pub fn begin_turn(&mut self) {
        self.guard.allow(self.limits.steps as u64);
    }

    /// Pays for native work, in steps.
    #[inline]
    pub fn charge(&mut self, steps: usize) {
        self.guard.charge(steps);
    }

    pub fn reset_counts(&mut self) {
        self.counts = Counts::default();
    }
}
