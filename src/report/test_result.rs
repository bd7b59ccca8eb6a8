//! How one scenario test went, on one seed or on several.

use std::collections::VecDeque;

use crate::diagnostic::Diagnostic;
use crate::session::{Event, EventKind};

/// Transitions and deaths that a failure shows.
const LAST_EVENTS: usize = 12;
/// Of what one test prints, on all its seeds.
const MAX_PRINTED_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(crate) struct TestResult {
    /// How many seeds it ran on.
    pub runs: u64,
    pub failed_seeds: Vec<u64>,
    /// On the first seed that failed. So are `tick` and `last_events`.
    pub error: Option<Diagnostic>,
    pub tick: u32,
    /// Oldest first.
    pub last_events: VecDeque<Event>,
    pub warnings: Vec<Diagnostic>,
    /// Each line with its seed.
    pub printed: Vec<(u64, Event)>,
    printed_bytes: usize,
    /// Those past the limit.
    pub lines_lost: usize,
}

impl TestResult {
    pub(super) fn record(&mut self, seed: u64, event: Event) {
        match event.kind {
            EventKind::Problem(problem) if problem.is_error() => drop(self.error.get_or_insert(problem)),
            EventKind::Problem(problem) => self.warnings.push(problem),
            EventKind::Log { ref text } if self.printed_bytes < MAX_PRINTED_BYTES => {
                self.printed_bytes += size_of::<Event>() + text.len();
                self.printed.push((seed, event));
            }
            EventKind::Log { .. } => self.lines_lost += 1,
            EventKind::Transition { .. } | EventKind::Death { .. } => {
                self.last_events.push_back(event);
                self.last_events.drain(..self.last_events.len().saturating_sub(LAST_EVENTS));
            }
            _ => (),
        }
    }

    /// Adds the result of a later seed.
    pub(super) fn add(&mut self, later: Self) {
        if self.error.is_none() {
            (self.error, self.tick, self.last_events) = (later.error, later.tick, later.last_events);
        }
        self.runs += later.runs;
        self.failed_seeds.extend(later.failed_seeds);
        for warning in later.warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        later.printed.into_iter().for_each(|(seed, line)| self.record(seed, line));
        self.lines_lost += later.lines_lost;
    }
}
