//! The profiler: where a tick's time goes, as an exponential moving average.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::session::Scene;

/// How much of each new tick goes into the average.
const SMOOTHING: f32 = 0.05;

/// Milliseconds a tick.
#[derive(Clone, Default)]
pub(crate) struct Profiler {
    pub scripts: f32,
    pub navigation: f32,
    pub movement: f32,
    /// Script time by kind, while that is asked for.
    pub kinds: BTreeMap<Arc<str>, f32>,
}

impl Profiler {
    pub fn tick_time(&self) -> Duration {
        Duration::from_secs_f32((self.scripts + self.navigation + self.movement).max(0.0) / 1e3)
    }

    pub(super) fn add_tick(&mut self, scene: &Scene) {
        let timing = scene.timing();
        self.scripts = blend(self.scripts, timing.scripts);
        self.navigation = blend(self.navigation, timing.navigation);
        self.movement = blend(self.movement, timing.movement);
        let kinds = scene.script_times().into_iter().map(|(kind, time)| {
            let average = self.kinds.get(&kind).copied().unwrap_or(0.0);
            (kind, blend(average, time))
        });
        self.kinds = kinds.collect();
    }
}

fn blend(average: f32, sample: Duration) -> f32 {
    let sample = sample.as_secs_f32() * 1e3;
    if average == 0.0 { sample } else { average + (sample - average) * SMOOTHING }
}
