//! Splits a tick's script time by kind.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Default)]
pub(crate) struct Stopwatch {
    running: Option<(Arc<str>, Instant)>,
    pub totals: BTreeMap<Arc<str>, Duration>,
}

impl Stopwatch {
    /// Bills the time from now on to `kind`. A row of like agents costs one look at the clock.
    pub fn switch_to(&mut self, kind: Option<&Arc<str>>) {
        if self.running.as_ref().map(|(running, _)| running) != kind {
            let now = Instant::now();
            if let Some((earlier, since)) = self.running.take() {
                *self.totals.entry(earlier).or_default() += now - since;
            }
            self.running = kind.map(|kind| (kind.clone(), now));
        }
    }
}
