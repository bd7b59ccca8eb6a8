//! The limits that a project may set under `[limits]`.

use super::document::Node;
use super::text::MEGABYTE;
use crate::nav::MAX_SIDE;

/// The most that `file_mb` can be.
pub(super) const MAX_FILE_MB: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    /// Agents at one time.
    pub agents: usize,
    /// Shots in flight.
    pub shots: usize,
    /// Events delivered in a tick.
    pub events: usize,
    /// Shapes drawn in a tick.
    pub shapes: usize,
    /// Lines printed in a tick.
    pub log_lines: usize,
    /// Loop turns and calls in one agent's turn.
    pub steps: usize,
    /// Megabytes, for all scripts together.
    pub memory_mb: usize,
    /// Seconds that scripts may take in a tick: the last resort against a stuck one.
    pub tick_seconds: f64,
    /// Megabytes that the timeline keeps.
    pub history_mb: usize,
    /// Cells along either side of a map.
    pub map_side: usize,
    /// Megabytes in one file.
    pub file_mb: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            agents: 100_000,
            shots: 20_000,
            events: 200_000,
            shapes: 50_000,
            log_lines: 1_000,
            steps: 1_000_000,
            memory_mb: 256,
            tick_seconds: 2.0,
            history_mb: 256,
            map_side: 1_024,
            file_mb: 8,
        }
    }
}

impl Limits {
    pub fn file_bytes(&self) -> usize {
        self.file_mb * MEGABYTE
    }

    pub(super) fn read(table: Node) -> Self {
        let mut limits = Self::default();
        let counts = [
            ("agents", &mut limits.agents, 1..=1_000_000),
            ("shots", &mut limits.shots, 1..=1_000_000),
            ("events", &mut limits.events, 1..=10_000_000),
            ("shapes", &mut limits.shapes, 1..=10_000_000),
            ("log_lines", &mut limits.log_lines, 1..=1_000_000),
            ("steps", &mut limits.steps, 100..=1_000_000_000),
            ("memory_mb", &mut limits.memory_mb, 1..=16_384),
            ("history_mb", &mut limits.history_mb, 1..=16_384),
            ("map_side", &mut limits.map_side, 1..=MAX_SIDE as usize),
            ("file_mb", &mut limits.file_mb, 1..=MAX_FILE_MB),
        ];
        let known: Vec<_> = counts.iter().map(|(key, ..)| *key).chain(["tick_seconds"]).collect();
        table.allow("[limits]", &known);
        for (key, count, range) in counts {
            *count = table.get(key).and_then(|node| node.whole(range)).unwrap_or(*count);
        }
        if let Some(seconds) = table.get("tick_seconds").and_then(|node| node.number(0.01..=3_600.0)) {
            limits.tick_seconds = seconds;
        }
        limits
    }
}
