//! Resimulation: running a take again from its start, one time slice at a time. Coroutines cannot be copied, so this
//! is the only way to get a past scene back.

use std::time::Instant;

use crate::session::{Scene, Take};
use crate::sim::AgentId;

#[cfg(test)]
thread_local! {
    pub(super) static TICKS_RUN: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
}

/// A scene that follows a take. It holds no copy of that, so the take may grow or branch ahead of it.
pub(super) struct Resimulation {
    pub scene: Scene,
    /// Whose reasons it recorded in its last tick.
    explained: Option<AgentId>,
}

impl Resimulation {
    pub fn new(take: &Take) -> Self {
        Self { scene: Scene::at_start_of(take), explained: None }
    }

    pub fn tick(&self) -> u32 {
        self.scene.tick()
    }

    /// Whether going on to `tick` would give the reasons of `agent` there. Before the first tick there are none to give.
    pub fn can_reach(&self, tick: u32, agent: Option<AgentId>) -> bool {
        self.tick() < tick || self.tick() == tick && (tick == 0 || agent.is_none() || agent == self.explained)
    }

    /// Whether it has come to `tick`, and made the edits there.
    pub fn is_at(&self, take: &Take, tick: u32) -> bool {
        self.tick() == tick && self.scene.due_edit(take).is_none()
    }

    /// Steps towards `tick` until the deadline, and at least once, with the reasons of `agent`. `visit` sees each tick
    /// after its edits, the take's start, and the last tick again if only edits were left. True on arrival.
    pub fn run_to(
        &mut self,
        take: &Take,
        tick: u32,
        agent: Option<AgentId>,
        deadline: Instant,
        mut visit: impl FnMut(&mut Scene),
    ) -> bool {
        self.scene.make_edits_of(take);
        if self.tick() >= tick || self.tick() == 0 {
            visit(&mut self.scene);
        }
        while self.tick() < tick {
            #[cfg(test)]
            TICKS_RUN.set(TICKS_RUN.get() + 1);
            self.explained = agent;
            self.scene.explain(agent);
            self.scene.step(&take.input_at(self.tick() + 1));
            self.scene.make_edits_of(take);
            self.scene.drain_events();
            visit(&mut self.scene);
            if Instant::now() >= deadline {
                break;
            }
        }
        self.scene.drain_events();
        self.tick() >= tick
    }
}

/// How much of the way between two ticks is done, from 0 to 1.
pub(super) fn progress(start: u32, now: u32, end: u32) -> f32 {
    now.saturating_sub(start) as f32 / end.saturating_sub(start).max(1) as f32
}
