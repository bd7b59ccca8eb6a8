//! An input buffer: it feeds key events to ticks, so that none is lost when several arrive between two ticks.

use std::collections::VecDeque;

use glam::Vec2;

use crate::session::Input;

#[derive(Default)]
pub(super) struct InputQueue {
    input: Input,
    /// Each key's name, and whether it went down.
    waiting: VecDeque<(&'static str, bool)>,
}

impl InputQueue {
    pub fn queue(&mut self, name: &'static str, down: bool) {
        // Every click on a panel sends a release alone, and each event that waits takes a tick.
        if self.waiting.iter().rfind(|(waiting, _)| *waiting == name) != Some(&(name, down)) {
            self.waiting.push_back((name, down));
        }
    }

    /// Drops a key's waiting events, so that taps made during a pause do not pile up.
    pub fn forget(&mut self, name: &str) {
        if self.waiting.iter().any(|(waiting, _)| *waiting == name) {
            self.waiting.retain(|(waiting, _)| *waiting != name);
            self.input.release(name);
        }
    }

    pub fn release_all(&mut self) {
        self.waiting.clear();
        self.input.release_all();
    }

    pub fn point_at(&mut self, pos: Vec2) {
        self.input.point_at(pos);
    }

    /// The input for the next tick. Each key changes at most once, so a tap is down for a whole tick.
    pub fn next_tick(&mut self) -> &Input {
        self.input.end_tick();
        let mut changed = Vec::new();
        self.waiting.retain(|&(name, down)| {
            if changed.contains(&name) {
                return true;
            }
            changed.push(name);
            match down {
                true => self.input.press(name),
                false => self.input.release(name),
            }
            false
        });
        &self.input
    }
}
