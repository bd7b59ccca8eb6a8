//! What observes a run without changing it: the inspector, the profiler and scenario tests.

use super::explanation::Explanation;
use super::scenario::Scenarios;
use super::stopwatch::Stopwatch;

#[derive(Default)]
pub(crate) struct Probes {
    pub explanation: Explanation,
    /// `None` unless profiling is on.
    pub stopwatch: Option<Stopwatch>,
    pub scenarios: Scenarios,
}

impl Probes {
    pub fn begin_tick(&mut self) {
        self.explanation.reasons.take_if(|_| !self.explanation.is_resting);
        self.stopwatch.iter_mut().for_each(|stopwatch| stopwatch.totals.clear());
    }
}
