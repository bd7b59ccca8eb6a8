//! A fixed timestep with an accumulator: it turns real time into ticks, and notices when the scene cannot keep up.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::sim::TICKS_PER_SECOND;

/// Game seconds for each real second.
const SPEEDS: RangeInclusive<f32> = 0.1..=8.0;
/// Real seconds. Time accumulated beyond this is dropped, so a heavy scene slows down instead of falling ever further behind.
const MAX_BACKLOG: f32 = 0.1;
/// Real seconds over which the speed is measured.
const MEASURED_OVER: f32 = 1.0;
/// The share of the wanted speed below which a scene counts as too heavy.
const KEEPING_UP: f32 = 0.85;

pub(super) struct FixedTimestep {
    speed: f32,
    /// Ticks that are due.
    accumulator: f32,
    /// Real seconds and ticks since the last measurement.
    measuring: (f32, u32),
    reduced_speed: Option<f32>,
}

impl FixedTimestep {
    pub fn new(speed: f32) -> Self {
        // A paused scene is drawn at the end of its tick, so the next one is almost due.
        Self {
            speed: speed.clamp(*SPEEDS.start(), *SPEEDS.end()),
            accumulator: 0.999,
            measuring: (0.0, 0),
            reduced_speed: None,
        }
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// The speed really reached, when that is less than was asked for.
    pub fn reduced_speed(&self) -> Option<f32> {
        self.reduced_speed
    }

    fn ticks_per_second(&self) -> f32 {
        self.speed * TICKS_PER_SECOND as f32
    }

    pub fn accumulate(&mut self, elapsed: Duration) {
        let rate = self.ticks_per_second();
        self.accumulator = (self.accumulator + elapsed.as_secs_f32() * rate).min(1.0 + MAX_BACKLOG * rate);
        self.measuring.0 += elapsed.as_secs_f32();
        let (seconds, ticks) = self.measuring;
        if seconds >= MEASURED_OVER {
            // The tick that is still due is not a missed one, which matters at slow speeds.
            let behind = (ticks + 1) as f32 / seconds < rate * KEEPING_UP;
            self.reduced_speed = behind.then_some(ticks as f32 / seconds / TICKS_PER_SECOND as f32);
            self.measuring = (0.0, 0);
        }
    }

    /// Whether a tick is due, which is then counted as run.
    pub fn consume_tick(&mut self) -> bool {
        let due = self.accumulator >= 1.0;
        if due {
            self.accumulator -= 1.0;
            self.measuring.1 += 1;
        }
        due
    }

    pub fn until_next_tick(&self) -> Duration {
        Duration::from_secs_f32((1.0 - self.accumulator).max(0.0) / self.ticks_per_second())
    }

    /// How far the present is between the last tick and the next, from 0 to 1; 0 while ticks are overdue.
    pub fn phase(&self) -> f32 {
        if self.accumulator < 1.0 { self.accumulator } else { 0.0 }
    }
}
