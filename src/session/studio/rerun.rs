//! Simulating a take again from its start, a slice at a time. Coroutines cannot be copied, so this is the only way
//! to have a scene as it was.

use std::time::Instant;

use super::history::History;
use crate::session::{Replay, Scene, Take};
use crate::sim::AgentId;

pub(super) struct Rerun {
    replay: Replay,
    watched: Option<AgentId>,
}

impl Rerun {
    pub fn new(take: Take, watched: Option<AgentId>) -> Self {
        let mut replay = Replay::new(take);
        replay.scene_mut().watch(watched);
        Self { replay, watched }
    }

    /// Whether going on to `tick` would give the reasons of `watched` there.
    pub fn can_reach(&self, tick: u32, watched: Option<AgentId>) -> bool {
        let now = self.scene().tick();
        now < tick || now == tick && (watched.is_none() || watched == self.watched)
    }

    pub fn watch(&mut self, watched: Option<AgentId>) {
        if watched.is_some() && watched != self.watched {
            self.watched = watched;
            self.replay.scene_mut().watch(watched);
        }
    }

    /// Steps towards `tick` until the deadline, and at least once. True on arrival.
    pub fn run_to(&mut self, tick: u32, deadline: Instant, mut after_step: impl FnMut(&Scene)) -> bool {
        while self.scene().tick() < tick && self.replay.step() {
            self.replay.scene_mut().drain_events();
            after_step(self.replay.scene());
            if Instant::now() >= deadline {
                return self.scene().tick() >= tick;
            }
        }
        true
    }

    pub fn scene(&self) -> &Scene {
        self.replay.scene()
    }

    pub fn scene_mut(&mut self) -> &mut Scene {
        self.replay.scene_mut()
    }

    /// The first tick whose hash is not the recorded one.
    pub fn first_difference(&self) -> Option<u32> {
        self.replay.first_difference()
    }

    /// How much of the way to `tick` is done, from 0 to 1.
    pub fn progress(&self, tick: u32) -> f32 {
        self.scene().tick() as f32 / tick.max(1) as f32
    }

    pub fn into_scene(self) -> Scene {
        self.replay.into_scene()
    }
}

/// A scene and the frames that led to it.
pub(super) struct Run {
    pub scene: Scene,
    pub history: History,
}

impl Run {
    pub fn new(scene: Scene) -> Self {
        Self { history: History::new(&scene, history_cap(&scene)), scene }
    }
}

/// The bytes that all stored frames may take together.
pub(super) fn history_cap(scene: &Scene) -> usize {
    scene.config().limits.history_mb.saturating_mul(1 << 20)
}
