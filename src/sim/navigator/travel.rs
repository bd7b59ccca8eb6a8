//! Moving to a target: choosing a way, keeping it good, and stopping.

use super::Navigator;
use super::destination::Destination;
use super::gathering::Verdict;
use super::way::{Source, cell_to_plan_from, ground_speed};
use crate::nav::body::is_clear;
use crate::sim::wish::{Goal, Manner, Wish};
use crate::sim::{Agent, Target, World};

/// Ticks between an agent's checks of its way. Agents take turns, so that all ticks cost the same.
const REVIEW_TICKS: u32 = 8;
/// Tiles from its goal beyond which an agent checks only a quarter as often.
const FAR: f32 = 24.0;
/// Tiles from its goal within which an agent answers the goal's every move to another cell at once.
const NEAR: f32 = 6.0;
/// Tiles from its target beyond which an agent cruises. No two bodies touch from so far.
const CRUISING_FROM: f32 = 17.0;
/// Tiles that the target may move before a cruising agent looks at it again.
const CRUISING_DRIFT: f32 = 4.0;
/// How far a goal may move, as a share of the way to it, before that way is out of date.
pub(super) const DRIFT: f32 = 0.125;

/// Whether it is this agent's turn to check a way that has `remaining` tiles to go.
#[inline]
pub(super) fn is_review_due(world: &World, agent: &Agent, remaining: f32) -> bool {
    let period = if remaining > FAR { 4 * REVIEW_TICKS } else { REVIEW_TICKS };
    world.tick().wrapping_add(agent.id.0) & (period - 1) == 0
}

impl Navigator {
    pub(super) fn move_to(&mut self, world: &World, slot: usize, target: Target, speed: f32) -> Wish {
        let agent = &world.agents.values()[slot];
        if let Some(wish) = self.cruise(world, slot, target, speed) {
            return wish;
        }
        let Some(destination) = self.destinations.resolve(world, agent, target) else {
            self.plans[slot].way.clear();
            return Wish::STILL;
        };
        let plan = &mut self.plans[slot];
        let verdict = self.gatherings.judge(agent, &plan.way, &destination, &mut plan.place);
        let wish = if verdict == Verdict::Rest {
            plan.way.clear();
            plan.way.wanted = destination.cell;
            Wish { manner: Manner::Resting, remaining: agent.pos.distance(destination.point), ..Wish::STILL }
        } else {
            self.travel(world, slot, &destination, speed)
        };
        let has_settled = self.plans[slot].place.settled_at.is_some();
        Wish {
            goal: Some(destination.goal),
            towards_goal: destination.point - agent.pos,
            has_settled,
            circles: verdict == Verdict::Circle,
            ..wish
        }
    }

    /// Others have the point itself. An agent, though, is reached only by touching it.
    pub(super) fn is_as_near_as_the_crowd_allows(&self, world: &World, agent: &Agent, target: Target) -> bool {
        let Target::Point(point) = target else { return false };
        (agent.company.is_behind_settled || agent.company.is_goal_taken)
            && self.plan_of(world, agent.id).is_some_and(|plan| {
                plan.place.settled_at.is_some_and(|at| at.distance(point) <= agent.traits.radius.max(0.75))
            })
    }

    /// The short way through most ticks of a long journey: far from a target that is about where it was, an agent need
    /// only keep on until its next review.
    #[inline]
    pub(super) fn cruise(&mut self, world: &World, slot: usize, target: Target, speed: f32) -> Option<Wish> {
        let (grid, agent, plan) = (&**world.grid(), &world.agents.values()[slot], &mut self.plans[slot]);
        let way = &mut plan.way;
        let (place, goal) = match target {
            Target::Point(point) => (point, Goal::cell(way.wanted)),
            Target::Agent(id) => (world.agent(id).filter(|other| other.alive())?.pos, Goal::Agent(id)),
        };
        let leeway = match way.source {
            Source::None => return None,
            Source::Straight => 0.0,
            Source::Search | Source::Field => CRUISING_DRIFT,
        };
        let (speed, remaining) = (ground_speed(grid, agent, speed), way.remaining(agent.pos));
        let can_cruise = remaining > CRUISING_FROM
            && plan.place.settled_at.is_none()
            && place.distance_squared(way.target) <= leeway * leeway
            && place.distance_squared(agent.pos) > CRUISING_FROM * CRUISING_FROM
            && !is_review_due(world, agent, remaining)
            && !way.is_running_out(agent, speed);
        can_cruise.then(|| Wish { goal: Some(goal), ..way.follow(grid, agent, speed, f32::INFINITY) })
    }

    /// One tick's progress to a destination that the agent has not reached.
    pub(super) fn travel(&mut self, world: &World, slot: usize, destination: &Destination, speed: f32) -> Wish {
        let (grid, agent) = (&**world.grid(), &world.agents.values()[slot]);
        let speed = ground_speed(grid, agent, speed);
        let way = &mut self.plans[slot].way;
        let remaining = way.remaining(agent.pos);
        way.target = destination.target;
        let goal_step = (destination.cell - std::mem::replace(&mut way.wanted, destination.cell)).abs().max_element();
        let is_running_out = way.source != Source::Straight && way.is_running_out(agent, speed);
        if is_running_out || goal_step > i32::from(remaining > NEAR) || is_review_due(world, agent, remaining) {
            self.review(world, slot, destination, speed);
        }

        let way = &mut self.plans[slot].way;
        if way.source == Source::Straight {
            way.next = Some(destination.point);
        }
        let wish = way.follow(grid, agent, speed, destination.room(agent));
        if way.source == Source::None {
            self.enqueue(slot, agent, speed, Some(destination.asked));
        }
        wish
    }

    /// Finds the agent a good way without searching, or else marks the one that it has as out of date.
    fn review(&mut self, world: &World, slot: usize, destination: &Destination, speed: f32) {
        let (grid, agent) = (&**world.grid(), &world.agents.values()[slot]);
        let (walker, pos, plan) = (agent.walker(), agent.pos, &mut self.plans[slot]);
        let way = &mut plan.way;
        if plan.is_queued && way.next.is_none() && !is_review_due(world, agent, 0.0) {
            return;
        }

        let cheapest_conceivable = || pos.distance(destination.point) * grid.lowest_cost();
        if walker.diagonal && walker.is_shortcut(grid, pos, destination.point, cheapest_conceivable)
            || destination.start == destination.cell
                && (!walker.diagonal || is_clear(grid, pos, destination.point, walker.radius))
        {
            way.field = None;
            return way.head_for(Source::Straight, Some(destination.point), 0.0);
        }

        if way.source == Source::Search && way.planned.1 == grid.revision() && !way.is_running_out(agent, speed) {
            way.cut_corner(grid, agent);
            let drift = (destination.cell - way.planned.0).as_vec2().length();
            let is_on_course = way.next.is_some_and(|next| {
                if agent.headway.is_pressing() {
                    is_clear(grid, pos, next, walker.radius)
                } else {
                    walker.scrapes_by(grid, pos, next)
                }
            });
            if is_on_course && drift <= DRIFT * way.remaining(pos) {
                return;
            }
        }

        let start = cell_to_plan_from(grid, agent, destination.start);
        let fresh = self.shared.leading_to(grid, walker, start, destination.cell);
        // While it waits for better, a field to where the goal was is a fair guess.
        way.field = fresh.or(way.field);
        let is_led = self.shared.lead(grid, agent, start, way);
        if !is_led || fresh.is_none() {
            way.source = Source::None;
        }
    }
}
