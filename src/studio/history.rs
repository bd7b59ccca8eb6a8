//! The latest frames of a run, within a cap on memory.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::session::{Frame, Scene};

/// Frames of consecutive ticks. It is never empty: the newest frame stays whatever the cap.
pub(super) struct History {
    /// Each with its size in bytes.
    frames: VecDeque<(Arc<Frame>, usize)>,
    bytes: usize,
    /// Bytes.
    cap: usize,
}

impl History {
    pub fn new(scene: &Scene, cap: usize) -> Self {
        let mut history = Self { frames: VecDeque::new(), bytes: 0, cap };
        history.push(Arc::new(Frame::capture(scene, None)));
        history
    }

    /// Adds the scene's tick, in place of that tick and any later ones that are already here.
    pub fn record(&mut self, scene: &Scene) {
        self.push(Arc::new(Frame::capture(scene, Some(self.newest()))));
    }

    /// Replaces everything from the tick `from` on with `later`, which began there.
    pub fn splice(&mut self, from: u32, later: History) {
        if *later.ticks().start() > from {
            // `later` has dropped its first frames, and our frames of those ticks show another run.
            self.frames.clear();
            self.bytes = 0;
        }
        for (frame, _) in later.frames {
            self.push(frame);
        }
    }

    fn push(&mut self, frame: Arc<Frame>) {
        while let Some((_, bytes)) = self.frames.pop_back_if(|(last, _)| last.tick + 1 != frame.tick) {
            self.bytes -= bytes;
        }
        let bytes = frame.bytes(self.frames.back().map(|(last, _)| &**last));
        self.bytes += bytes;
        self.frames.push_back((frame, bytes));
        self.limit(self.cap);
    }

    /// Forgets the oldest frames until the rest take at most `cap` bytes, now and from now on.
    pub fn limit(&mut self, cap: usize) {
        self.cap = cap;
        while self.bytes > cap && self.frames.len() > 1 {
            self.bytes -= self.frames.pop_front().map_or(0, |(_, bytes)| bytes);
        }
    }

    pub fn get(&self, tick: u32) -> Option<&Arc<Frame>> {
        let index = tick.checked_sub(*self.ticks().start())?;
        self.frames.get(index as usize).map(|(frame, _)| frame)
    }

    pub fn newest(&self) -> &Arc<Frame> {
        &self.frames[self.frames.len() - 1].0
    }

    pub fn ticks(&self) -> RangeInclusive<u32> {
        self.frames[0].0.tick..=self.newest().tick
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
