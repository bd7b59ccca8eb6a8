//! Scenes that run side by side with nobody watching, as in sweeps and tests.

use std::time::Duration;

use super::Options;
use crate::project::{Limits, Map};

/// Seconds. The count of steps already stops an endless loop, so the clock can afford to wait this long.
const MIN_OVERTIME: f64 = 10.0;
/// With fewer agents, making machine code of the engine's Lua takes longer than it saves in a usual run.
const MIN_AGENTS_FOR_MACHINE_CODE: usize = 50;

impl Options {
    pub(crate) fn in_batch(self) -> Self {
        Self { is_in_batch: true, ..self }
    }

    /// The processor time that scripts get after `tick_seconds`. A batch's outcome must not depend on the machine's
    /// load, and the guard's clock is the only thing that could make it.
    pub(super) fn overtime(&self, limits: &Limits) -> Duration {
        if self.is_in_batch { Duration::from_secs_f64(limits.tick_seconds.max(MIN_OVERTIME)) } else { Duration::ZERO }
    }

    pub(super) fn wants_machine_code(&self, map: &Map) -> bool {
        let agents = map.spawns.iter().fold(0_usize, |agents, spawn| agents.saturating_add(spawn.count));
        !self.is_in_batch || agents >= MIN_AGENTS_FOR_MACHINE_CODE
    }
}
