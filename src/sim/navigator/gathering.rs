//! Crowds round a goal. Only a few fit on it, so the rest must know when they are as near as they will get.

use std::f32::consts::PI;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::destination::Destination;
use super::way::Way;
use crate::sim::Agent;
use crate::sim::crowd::Company;
use crate::sim::wish::Goal;

/// Ticks of getting no further into those who have its goal, after which an agent settles for where it is.
const PATIENCE_TICKS: u16 = 30;
/// Ticks for which a chaser looks for a gap round its target.
const CIRCLING_TICKS: u8 = 150;
/// Tiles that a goal may move before the crowd round it sets off again.
const DRIFT: f32 = 1.0;
/// How far out from the middle of a crowd a newcomer stops, where the crowd's edge is at about 1.1. Pressing in
/// spreads the crowd all round the goal, where stopping at the edge would pile it up towards the door.
const DEPTH: f32 = 0.6;

/// An agent's part in the crowd round its goal.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// Where the goal was when the agent got there, or as near as the crowd allowed.
    pub settled_at: Option<Vec2>,
    /// When fewer than this many touch the agent that it chases, a place has come free.
    first_row: u8,
    /// Ticks for which it has been going round the others in search of a gap.
    circled: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// It has arrived, or is as near as it will get.
    Rest,
    /// It goes on, through those who have settled.
    PressIn,
    /// It goes on, round those who have settled: a small pack surrounds its target and does not crush it.
    Circle,
}

#[derive(Clone, Copy, Default)]
struct Gathering {
    settled: u32,
    /// How many of them are at the goal itself.
    first_row: u8,
}

#[derive(Default)]
pub(super) struct Gatherings {
    last_tick: FxHashMap<Goal, Gathering>,
    this_tick: FxHashMap<Goal, Gathering>,
}

impl Gatherings {
    pub fn start_tick(&mut self) {
        std::mem::swap(&mut self.last_tick, &mut self.this_tick);
        self.this_tick.clear();
    }

    /// What the agent should do in this tick. Keeps its `place` up to date.
    #[inline]
    pub fn judge(&mut self, agent: &Agent, way: &Way, destination: &Destination, place: &mut Place) -> Verdict {
        let has_arrived = destination.is_reached_by(agent);
        let Company { is_behind_settled, is_goal_taken, is_touching, .. } = agent.company;
        if !agent.traits.solid || !(has_arrived || is_touching || place.settled_at.is_some()) {
            let on_its_way = if destination.touch > 0.0 { Verdict::Circle } else { Verdict::PressIn };
            return if has_arrived { Verdict::Rest } else { on_its_way };
        }

        let crowd = self.last_tick.get(&destination.goal).copied().unwrap_or_default();
        let radius = agent.traits.radius;
        // About one fewer than would just fit round the target, and none round a point.
        let full_row = if destination.is_reachable { (PI * destination.touch / radius - 1.0) as u8 } else { 0 };
        let is_pack = crowd.settled < 3 * u32::from(full_row);
        let has_goal_moved = place.settled_at.is_some_and(|at| at.distance_squared(destination.point) > DRIFT * DRIFT);
        if has_goal_moved || (is_pack && crowd.first_row < place.first_row) {
            *place = Place::default();
        }

        let is_held_up = is_goal_taken || (is_behind_settled && way.wanted == destination.cell);
        place.circled = place.circled.saturating_add(u8::from(is_held_up && is_pack));
        let is_far_enough_in = || {
            let reach = destination.touch + radius * (2.5 + DEPTH * (crowd.settled.saturating_sub(1) as f32).sqrt());
            if is_pack {
                crowd.first_row >= full_row || place.circled >= CIRCLING_TICKS
            } else {
                is_behind_settled && way.next.is_some() && way.remaining(agent.pos) <= reach
            }
        };
        let rests = has_arrived
            || is_held_up
                && (place.settled_at.is_some() || agent.headway.stalled >= PATIENCE_TICKS || is_far_enough_in());
        if rests && place.settled_at.is_none() {
            *place =
                Place { settled_at: Some(destination.point), first_row: crowd.first_row.min(full_row), circled: 0 };
        }
        if place.settled_at.is_some() {
            let crowd = self.this_tick.entry(destination.goal).or_default();
            crowd.settled += 1;
            crowd.first_row = crowd.first_row.saturating_add(u8::from(destination.is_nearly_touched_by(agent)));
        }
        match (rests, is_pack) {
            (true, _) => Verdict::Rest,
            (false, true) => Verdict::Circle,
            (false, false) => Verdict::PressIn,
        }
    }
}
