//! Stuck detection. An agent that makes no progress first presses on, then squeezes past, and at last counts as stuck.

use glam::Vec2;

use super::TICKS_PER_SECOND;

/// Tiles. Less than this is jostling on the spot, unless the agent is too slow to go so far in a fifth of a second.
const ENOUGH: f32 = 0.15;
/// Ticks of getting nowhere after which an agent presses on against those in its way, and for how long it then does.
const PRESS_AFTER: u16 = 16;
const PRESS_TICKS: u8 = 45;
/// The same for squeezing past them, which is the last resort where there is no room for two.
const SQUEEZE_AFTER: u16 = 60;
const SQUEEZE_TICKS: u8 = 20;
const STUCK_AFTER: u16 = 2 * TICKS_PER_SECOND as u16;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct StuckDetector {
    /// Where it last made progress.
    mark: Vec2,
    /// Ticks for which it has asked to move since then.
    pub stalled: u16,
    pressing: u8,
    squeezing: u8,
}

impl StuckDetector {
    /// Notes one tick, in which the agent preferred `velocity` and ended at `pos`.
    #[inline]
    pub fn record(&mut self, pos: Vec2, velocity: Vec2, is_mid_squeeze: bool) {
        if velocity == Vec2::ZERO {
            *self = Self { mark: pos, ..Self::default() };
            return;
        }
        self.stalled = self.stalled.saturating_add(1);
        let gone = pos - self.mark;
        if gone.length_squared() >= (ENOUGH * ENOUGH).min(velocity.length_squared() / 25.0) {
            self.mark = pos;
            // Being driven backwards is no progress.
            if gone.dot(velocity) > 0.0 {
                self.stalled = 0;
            }
        }
        self.pressing = if self.stalled >= PRESS_AFTER { PRESS_TICKS } else { self.pressing.saturating_sub(1) };
        self.squeezing = if self.stalled >= SQUEEZE_AFTER {
            SQUEEZE_TICKS
        } else {
            self.squeezing.saturating_sub(1).max(u8::from(is_mid_squeeze && self.is_squeezing()))
        };
    }

    pub fn is_pressing(&self) -> bool {
        self.pressing > 0
    }

    pub fn is_squeezing(&self) -> bool {
        self.squeezing > 0
    }

    /// True for one tick every second and a half, for as long as even squeezing does not help.
    pub fn has_given_up(&self) -> bool {
        self.stalled > 0 && self.stalled.is_multiple_of(SQUEEZE_AFTER + 30)
    }

    pub fn is_stuck(&self) -> bool {
        self.stalled >= STUCK_AFTER
    }
}
