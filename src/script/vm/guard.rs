//! Counts a script's steps and watches the clock, so that no script can freeze the game.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Steps between two looks at the clock. A look costs about as much as ten steps.
const CLOCK_PERIOD: u32 = 64;
/// One step can go through a whole string or table. With large ones about, looks come after this many bytes at most.
const BYTES_BETWEEN_LOOKS: usize = 64 << 20;

/// A step is a call, a return or a turn of a loop; native functions charge for their work in the same unit.
#[derive(Debug)]
pub(crate) struct Guard {
    steps_left: i64,
    until_clock: u32,
    deadline: Instant,
    /// Bytes. No string, table or buffer is much larger.
    largest_block: usize,
    /// The processor time that may be used after the deadline. Unlike the clock's, it does not pass while the machine
    /// is busy with something else.
    pub overtime: Duration,
    /// When the deadline was seen to have passed, and the earliest that the overtime can be used up.
    overdue: Option<(ThreadTime, Instant)>,
    /// The limit that was passed. Every later step fails too, so `pcall` cannot swallow it.
    tripped: Option<Trip>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Trip {
    Steps,
    Time,
    /// The message, and the limit's name under `[limits]`.
    Count(String, &'static str),
}

impl Guard {
    pub fn new() -> Self {
        let (deadline, overtime) = (Instant::now(), Duration::ZERO);
        Self {
            steps_left: i64::MAX,
            until_clock: u32::MAX,
            deadline,
            largest_block: 0,
            overtime,
            overdue: None,
            tripped: None,
        }
    }

    /// `heap` is the bytes that the VM holds now.
    pub fn start_clock(&mut self, deadline: Instant, heap: usize) {
        self.overdue.take_if(|_| deadline != self.deadline);
        self.deadline = deadline;
        self.largest_block = self.largest_block.min(heap);
        self.until_clock = self.clock_period();
    }

    pub fn note_large_block(&mut self, bytes: usize) {
        self.largest_block = self.largest_block.max(bytes);
        // At rest there is no deadline.
        if self.until_clock <= CLOCK_PERIOD {
            self.until_clock = 1;
        }
    }

    fn clock_period(&self) -> u32 {
        (BYTES_BETWEEN_LOOKS / self.largest_block.max(1)).clamp(1, CLOCK_PERIOD as usize) as u32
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
        self.until_clock = self.clock_period();
        if self.steps_left < 0 {
            self.trip(Trip::Steps);
        } else if Instant::now() > self.deadline && self.has_used_overtime() {
            self.trip(Trip::Time);
        }
        self.tripped.is_none()
    }

    fn has_used_overtime(&mut self) -> bool {
        let now = Instant::now();
        let (started, next_look) = self.overdue.get_or_insert_with(|| (ThreadTime::now(), now));
        // Asking for the processor time is a system call.
        if now < *next_look {
            return false;
        }
        *next_look = now + self.overtime.saturating_sub(started.elapsed());
        *next_look == now
    }

    /// Pays for native work. The script's next step fails if that was too much.
    #[inline]
    pub fn charge(&mut self, steps: usize) {
        self.steps_left = self.steps_left.saturating_sub_unsigned(steps as u64).max(-1);
        if steps > CLOCK_PERIOD as usize {
            self.until_clock = self.until_clock.min(1);
        }
    }

    /// Gives back the step of a call made only for the inspector, so that inspecting an agent changes nothing.
    pub fn refund(&mut self) {
        self.steps_left = self.steps_left.saturating_add(1);
    }

    pub fn tripped(&self) -> Option<&Trip> {
        self.tripped.as_ref()
    }

    pub fn trip(&mut self, why: Trip) {
        self.tripped.get_or_insert(why);
        self.steps_left = -1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overtime_is_used_up_by_work_and_not_by_waiting() {
        let (mut guard, started) = (Guard::new(), ThreadTime::now());
        guard.overtime = Duration::from_millis(100);
        guard.start_clock(Instant::now(), 0);
        for _ in 0..3 {
            assert!((0..2 * CLOCK_PERIOD).all(|_| guard.step()));
            std::thread::sleep(guard.overtime);
        }
        while guard.step() {}
        assert!(guard.rest() == Some(Trip::Time) && started.elapsed() >= guard.overtime);
    }
}
