//! Counts a script's steps and watches the clock, so that no script can freeze the game.

use std::time::Instant;

/// Steps between two looks at the clock. A look costs about as much as ten steps.
const CLOCK_PERIOD: u32 = 64;

/// A step is a call, a return or a turn of a loop; native functions charge for their work in the same unit.
#[derive(Debug)]
pub(super) struct Guard {
    steps_left: i64,
    until_clock: u32,
    deadline: Instant,
    /// The limit that was passed. Every later step fails too, so `pcall` cannot swallow it.
    tripped: Option<Trip>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Trip {
    Steps,
    Time,
    /// The message, and the limit's name under `[limits]`.
    Count(String, &'static str),
}

impl Guard {
    pub fn new() -> Self {
        Self { steps_left: i64::MAX, until_clock: u32::MAX, deadline: Instant::now(), tripped: None }
    }

    pub fn start_clock(&mut self, deadline: Instant) {
        self.deadline = deadline;
        self.until_clock = CLOCK_PERIOD;
    }

    #[inline]
    pub fn allow(&mut self, steps: u64) {
        if self.tripped.is_none() {
            self.steps_left = steps as i64;
        }
    }

    /// Lifts every limit, for the engine's own Lua, and tells which one was passed.
    pub fn rest(&mut self) -> Option<Trip> {
        self.steps_left = i64::MAX;
        self.until_clock = u32::MAX;
        self.tripped.take()
    }

    /// Whether the script may go on.
    #[inline]
    pub fn step(&mut self) -> bool {
        self.steps_left -= 1;
        self.until_clock -= 1;
        (self.steps_left >= 0 && self.until_clock > 0) || self.check()
    }

    #[cold]
    fn check(&mut self) -> bool {
        self.until_clock = CLOCK_PERIOD;
        if self.steps_left < 0 {
            self.trip(Trip::Steps);
        } else if Instant::now() > self.deadline {
            self.trip(Trip::Time);
        }
        self.tripped.is_none()
    }

    /// Pays for native work. The script's next step fails if that was too much.
    #[inline]
    pub fn charge(&mut self, steps: usize) {
        self.steps_left = self.steps_left.saturating_sub_unsigned(steps as u64).max(-1);
        if steps > CLOCK_PERIOD as usize {
            self.until_clock = self.until_clock.min(1);
        }
    }

    /// Gives back the step of a call made only for the inspector, so that watching an agent changes nothing.
    pub fn refund(&mut self) {
        self.steps_left = self.steps_left.saturating_add(1);
    }

    pub fn trip(&mut self, why: Trip) {
        self.tripped.get_or_insert(why);
        self.steps_left = -1;
    }
}
