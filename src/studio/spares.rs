//! Spare scenes: resimulations that trail the present in idle time, so that going back starts from one of them and not
//! from the first tick. They are checkpoints that can be used only once, since a scene cannot be copied.

use std::time::Instant;

use super::resimulation::Resimulation;
use crate::session::Take;

/// Enough to inspect an agent, try an edit and try another. Each costs as much as playing does.
const SPARES: usize = 3;

/// Where spares are wanted.
#[derive(Clone, Copy)]
pub(super) struct Target {
    /// They are brought up to this tick.
    pub goal: u32,
    /// One that is past the goal still counts, up to this tick.
    pub limit: u32,
    /// The goal once the user is back in the present.
    pub live_goal: u32,
}

/// Latest first. All are on the way of the present's take.
#[derive(Default)]
pub(super) struct Spares(Vec<Resimulation>);

impl Spares {
    /// Keeps a used scene, if `take` leads on from it.
    pub fn put(&mut self, spare: Resimulation, take: &Take) {
        if spare.scene.is_on_the_way_of(take) {
            self.insert(spare);
        }
    }

    fn insert(&mut self, spare: Resimulation) {
        self.0.insert(self.0.partition_point(|other| other.tick() > spare.tick()), spare);
    }

    /// Call when the present has become another run.
    pub fn retain_on_the_way_of(&mut self, take: &Take) {
        self.0.retain(|spare| spare.scene.is_on_the_way_of(take));
    }

    /// The tick of the spare that [`Self::take_latest`] would give.
    pub fn latest(&self, is_usable: impl Fn(&Resimulation) -> bool) -> Option<u32> {
        self.0.iter().find(|spare| is_usable(spare)).map(Resimulation::tick)
    }

    pub fn take_latest(&mut self, is_usable: impl Fn(&Resimulation) -> bool) -> Option<Resimulation> {
        self.0.iter().position(is_usable).map(|index| self.0.remove(index))
    }

    /// The ticks that the next spare to work on has left to go. `None` if all are ready.
    pub fn lag(&self, Target { goal, limit, .. }: Target) -> Option<u32> {
        let ticks = self.0.iter().map(Resimulation::tick).filter(|&tick| tick <= limit);
        // One that has yet to be made counts as being at the start.
        ticks.chain([0; SPARES]).take(SPARES).find(|&tick| tick < goal).map(|tick| goal - tick)
    }

    /// Works on the spare that is nearest to being ready, until the deadline.
    pub fn work(&mut self, take: &Take, target: Target, deadline: Instant) {
        let Some(tick) = self.lag(target).map(|lag| target.goal - lag) else { return };
        let mut spare = self.take_latest(|spare| spare.tick() == tick).unwrap_or_else(|| Resimulation::new(take));
        spare.run_to(take, target.goal, None, deadline, |_| {});
        self.insert(spare);
    }

    /// Keeps the latest full set up to the limit. Of those past it, keeps the set that will serve the present best.
    pub fn trim(&mut self, Target { limit, live_goal, .. }: Target) {
        let ahead = self.0.partition_point(|spare| spare.tick() > limit);
        self.0.truncate(ahead + SPARES);
        for ahead in (SPARES + 1..=ahead).rev() {
            let farthest = (0..ahead).max_by_key(|&index| self.0[index].tick().abs_diff(live_goal));
            self.0.remove(farthest.unwrap_or(0));
        }
    }
}
