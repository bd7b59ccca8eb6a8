//! Path following: choosing a corridor to the target, checking that it still holds, and stopping.

use super::TopDown;
use super::arrival::Approach;
use super::corridor::{DRIFT, Source, cell_to_plan_from, ground_speed};
use super::destination::Destination;
use crate::nav::body::is_clear;
use crate::sim::world::{Agent, GoalKey, MoveMode, PreferredVelocity, Target, World};

/// Ticks between an agent's checks of its corridor. Agents take turns, so that all ticks cost the same.
const CHECK_TICKS: u32 = 8;
/// Tiles from its goal beyond which an agent checks only a quarter as often.
const FAR: f32 = 24.0;
/// Tiles from its goal within which an agent answers the goal's every move to another cell at once.
const NEAR: f32 = 6.0;
/// Tiles from its target beyond which an agent may skip checks. No two bodies touch from so far.
const UNCHECKED_FROM: f32 = 17.0;
/// Tiles that the target may move before such an agent checks again.
const UNCHECKED_DRIFT: f32 = 4.0;

/// Whether it is this agent's turn to check a corridor that has `remaining` tiles to go.
#[inline]
pub(super) fn is_check_due(world: &World, agent: &Agent, remaining: f32) -> bool {
    let period = if remaining > FAR { 4 * CHECK_TICKS } else { CHECK_TICKS };
    world.tick().wrapping_add(agent.id.0) & (period - 1) == 0
}

impl TopDown {
    pub(super) fn move_to(&mut self, world: &World, slot: usize, target: Target, speed: f32) -> PreferredVelocity {
        let agent = &world.agents.values()[slot];
        if let Some(preferred) = self.follow_unchecked(world, slot, target, speed) {
            return preferred;
        }
        let Some(destination) = self.destinations.resolve(world, agent, target) else {
            self.states[slot].corridor.clear();
            return PreferredVelocity::STILL;
        };
        let state = &mut self.states[slot];
        let approach = self.arrivals.approach(agent, &state.corridor, &destination, &mut state.arrival);
        let preferred = if approach == Approach::Rest {
            state.corridor.clear();
            state.corridor.wanted = destination.cell;
            PreferredVelocity {
                mode: MoveMode::Resting,
                remaining: agent.pos.distance(destination.point),
                ..PreferredVelocity::STILL
            }
        } else {
            self.travel(world, slot, &destination, speed)
        };
        let has_settled = self.states[slot].arrival.settled_at.is_some();
        PreferredVelocity {
            goal: Some(destination.key()),
            towards_goal: destination.point - agent.pos,
            has_settled,
            circles: approach == Approach::Circle,
            ..preferred
        }
    }

    /// The fast path, for most ticks of a long journey. Far from a target that has barely moved, an agent follows its
    /// corridor until the next check is due.
    #[inline]
    pub(super) fn follow_unchecked(
        &mut self,
        world: &World,
        slot: usize,
        target: Target,
        speed: f32,
    ) -> Option<PreferredVelocity> {
        let (agent, state) = (&world.agents.values()[slot], &mut self.states[slot]);
        let (grid, corridor) = (state.corridor.grid(world, agent), &mut state.corridor);
        let (place, goal) = match target {
            Target::Point(point) => (point, GoalKey::cell(corridor.wanted)),
            Target::Agent(id) => (world.agent(id).filter(|other| other.alive())?.pos, GoalKey::Agent(id)),
        };
        let leeway = match corridor.source {
            Source::None => return None,
            Source::Straight => 0.0,
            Source::Search | Source::DistanceField => UNCHECKED_DRIFT,
        };
        let (speed, remaining) = (ground_speed(grid, agent, speed), corridor.remaining(agent.pos));
        let can_skip_checks = remaining > UNCHECKED_FROM
            && state.arrival.settled_at.is_none()
            && place.distance_squared(corridor.target) <= leeway * leeway
            && place.distance_squared(agent.pos) > UNCHECKED_FROM * UNCHECKED_FROM
            && !is_check_due(world, agent, remaining)
            && !corridor.is_running_out(agent, speed);
        can_skip_checks
            .then(|| PreferredVelocity { goal: Some(goal), ..corridor.follow(grid, agent, speed, f32::INFINITY) })
    }

    /// One tick's progress to a destination that the agent has not reached.
    pub(super) fn travel(
        &mut self,
        world: &World,
        slot: usize,
        destination: &Destination,
        speed: f32,
    ) -> PreferredVelocity {
        let agent = &world.agents.values()[slot];
        let grid = &**destination.grid(world, agent);
        let speed = ground_speed(grid, agent, speed);
        let corridor = &mut self.states[slot].corridor;
        let remaining = corridor.remaining(agent.pos);
        corridor.target = destination.goal.pos;
        corridor.is_detour = agent.hindrance.wants_detour() && !destination.ignores_parked;
        let goal_step =
            (destination.cell - std::mem::replace(&mut corridor.wanted, destination.cell)).abs().max_element();
        let is_running_out = corridor.source != Source::Straight && corridor.is_running_out(agent, speed);
        if is_running_out || goal_step > i32::from(remaining > NEAR) || is_check_due(world, agent, remaining) {
            self.revalidate(world, slot, destination, speed);
        }

        let corridor = &mut self.states[slot].corridor;
        if corridor.source == Source::Straight {
            corridor.next = Some(destination.point);
        }
        let preferred = corridor.follow(grid, agent, speed, destination.room(agent));
        if corridor.source == Source::None {
            self.enqueue(slot, agent, speed, Some(destination.goal.target));
        }
        preferred
    }

    /// Finds the agent a good corridor without searching, or else marks the one that it has as out of date.
    fn revalidate(&mut self, world: &World, slot: usize, destination: &Destination, speed: f32) {
        let agent = &world.agents.values()[slot];
        let grid = &**destination.grid(world, agent);
        let (move_class, pos, state) = (agent.move_class(), agent.pos, &mut self.states[slot]);
        let corridor = &mut state.corridor;
        if corridor.next.is_none() && !is_check_due(world, agent, 0.0) && self.searches.queue.is_pending(agent.id) {
            return;
        }

        let cheapest_conceivable = || pos.distance(destination.point) * grid.lowest_cost();
        if destination.goes_straight
            || move_class.diagonal && move_class.is_shortcut(grid, pos, destination.point, cheapest_conceivable)
            || destination.start == destination.cell
                && (!move_class.diagonal || is_clear(grid, pos, destination.point, move_class.radius))
        {
            corridor.field = None;
            return corridor.head_for(Source::Straight, Some(destination.point), 0.0);
        }

        if corridor.source == Source::Search
            && corridor.planned.1 == grid.revision()
            && !corridor.is_running_out(agent, speed)
        {
            corridor.cut_corner(grid, agent);
            let drift = (destination.cell - corridor.planned.0).as_vec2().length();
            let is_on_course = corridor.next.is_some_and(|next| {
                if agent.stuck.is_pressing() {
                    is_clear(grid, pos, next, move_class.radius)
                } else {
                    move_class.is_nearly_clear(grid, pos, next)
                }
            });
            if is_on_course && drift <= DRIFT * corridor.remaining(pos) {
                return;
            }
        }

        let start = cell_to_plan_from(grid, agent, destination.start);
        let fresh = self.fields.leading_to(grid, move_class, start, destination.cell);
        // While it waits for better, a field to where the goal was is a fair guess.
        corridor.field = fresh.or(corridor.field);
        let is_led = self.fields.extend_corridor(grid, agent, start, corridor);
        if !is_led || fresh.is_none() {
            corridor.source = Source::None;
        }
    }
}
