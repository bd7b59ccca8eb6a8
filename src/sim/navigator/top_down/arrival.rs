//! Arrival in a crowd. Only a few fit on a goal, so the rest must know when they are as near as they will get.

use std::f32::consts::PI;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::corridor::PathCorridor;
use super::destination::Destination;
use crate::sim::world::{Agent, ContactFlags, GoalKey};

/// Ticks of getting no further into those who have its goal, after which an agent settles for where it is.
const SETTLE_AFTER: u16 = 30;
/// Ticks for which a chaser looks for a gap round its target.
const CIRCLING_TICKS: u8 = 150;
/// Tiles that a goal may move before the crowd round it sets off again.
const DRIFT: f32 = 1.0;
/// How far out from the middle of a crowd a newcomer stops, where the crowd's edge is at about 1.1. Pressing in
/// spreads the crowd all round the goal, where stopping at the edge would pile it up towards the door.
const DEPTH: f32 = 0.6;

/// An agent's part in the crowd round its goal.
#[derive(Clone, Copy, Default)]
pub(super) struct ArrivalState {
    /// Where the goal was when the agent got there, or as near as the crowd allowed.
    pub settled_at: Option<Vec2>,
    /// When fewer than this many touch the agent that it chases, a place has come free.
    first_row: u8,
    /// Ticks for which it has been going round the others in search of a gap.
    circled: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Approach {
    /// It has arrived, or is as near as it will get.
    Rest,
    /// It goes on, through those who have settled.
    PressIn,
    /// It goes on, round those who have settled: a small pack surrounds its target and does not crush it.
    Circle,
}

#[derive(Clone, Copy, Default)]
struct GoalCrowd {
    settled: u32,
    /// How many of them are at the goal itself.
    first_row: u8,
}

#[derive(Default)]
pub(super) struct Arrivals {
    last_tick: FxHashMap<GoalKey, GoalCrowd>,
    this_tick: FxHashMap<GoalKey, GoalCrowd>,
}

impl Arrivals {
    pub fn start_tick(&mut self) {
        std::mem::swap(&mut self.last_tick, &mut self.this_tick);
        self.this_tick.clear();
    }

    /// What the agent should do in this tick. Keeps its `state` up to date.
    #[inline]
    pub fn approach(
        &mut self,
        agent: &Agent,
        corridor: &PathCorridor,
        destination: &Destination,
        state: &mut ArrivalState,
    ) -> Approach {
        let has_arrived = destination.is_reached_by(agent);
        let ContactFlags { is_behind_settled, is_goal_taken, is_touching, .. } = agent.contacts;
        if !agent.stats.solid || !(has_arrived || is_touching || state.settled_at.is_some()) {
            let on_its_way = if destination.goal.touch > 0.0 { Approach::Circle } else { Approach::PressIn };
            return if has_arrived { Approach::Rest } else { on_its_way };
        }

        let crowd = self.last_tick.get(&destination.key()).copied().unwrap_or_default();
        let radius = agent.stats.radius;
        // About one fewer than would just fit round the target, and none round a point.
        let full_row = if destination.is_reachable { (PI * destination.goal.touch / radius - 1.0) as u8 } else { 0 };
        let is_pack = crowd.settled < 3 * u32::from(full_row);
        let has_goal_moved = state.settled_at.is_some_and(|at| at.distance_squared(destination.point) > DRIFT * DRIFT);
        if has_goal_moved || (is_pack && crowd.first_row < state.first_row) {
            *state = ArrivalState::default();
        }

        let is_held_up = is_goal_taken || (is_behind_settled && corridor.wanted == destination.cell);
        state.circled = state.circled.saturating_add(u8::from(is_held_up && is_pack));
        let is_far_enough_in = || {
            let reach =
                destination.goal.touch + radius * (2.5 + DEPTH * (crowd.settled.saturating_sub(1) as f32).sqrt());
            if is_pack {
                crowd.first_row >= full_row || state.circled >= CIRCLING_TICKS
            } else {
                is_behind_settled && corridor.next.is_some() && corridor.remaining(agent.pos) <= reach
            }
        };
        let rests = has_arrived
            || is_held_up && (state.settled_at.is_some() || agent.stuck.stalled >= SETTLE_AFTER || is_far_enough_in());
        if rests && state.settled_at.is_none() {
            *state = ArrivalState {
                settled_at: Some(destination.point),
                first_row: crowd.first_row.min(full_row),
                circled: 0,
            };
        }
        if state.settled_at.is_some() {
            let crowd = self.this_tick.entry(destination.key()).or_default();
            crowd.settled += 1;
            crowd.first_row = crowd.first_row.saturating_add(u8::from(destination.is_nearly_touched_by(agent)));
        }
        match (rests, is_pack) {
            (true, _) => Approach::Rest,
            (false, true) => Approach::Circle,
            (false, false) => Approach::PressIn,
        }
    }
}
