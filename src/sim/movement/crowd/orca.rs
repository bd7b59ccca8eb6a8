//! Turning aside in time, by optimal reciprocal collision avoidance (ORCA; van den Berg and others, 2011).
//!
//! Each body ahead rules out a half-plane of velocities, and the agent takes the nearest one that is left. Of two that
//! both do so, each makes half of the change. An agent looks ahead only every few ticks, and keeps its deflection
//! meanwhile. Queues, doors and whatever else ends in contact are left to [`super::avoidance`].

use glam::Vec2;

use super::constraints::{MAX_CONSTRAINTS, VelocityConstraints};
use crate::nav::body::is_clear;
use crate::sim::world::{Agent, AgentId, GoalKey, MoveMode, PreferredVelocity, World};

/// The deflection that changes nothing. Any other turns and shortens a velocity, by [`Vec2::rotate`].
const STRAIGHT_ON: Vec2 = Vec2::X;
/// Ticks between an agent's looks ahead. Agents take turns, so that all ticks cost the same.
const LOOK_TICKS: u32 = 8;
/// The radius of the circle that it looks at is its own width plus this many seconds of travel, up to `MAX_RANGE` tiles.
const RANGE_SECONDS: f32 = 0.5;
const MAX_RANGE: f32 = 3.0;
/// How far ahead of it that circle's middle is, as a share of the radius.
const AHEAD: f32 = 0.75;
/// In a crowd the circle shrinks until about this many are looked at.
const MAX_CANDIDATES: usize = 24;
/// Seconds within which a meeting with one that moves counts.
const HORIZON: f32 = 5.0;
/// The distance at which two pass, as a multiple of that at which they touch.
const BERTH: f32 = 1.1;
/// How far off head on, as a share of that distance, two still pass by the right.
const KEEP_RIGHT: f32 = 0.3;
/// How hard traffic that hinders an agent sends it to the right. This makes a roundabout of what would be a jam.
const VEER: f32 = 3.0;
/// The share of its preferred velocity that an agent always keeps, so that no crowd can hold it off for ever.
const MIN_HEADWAY: f32 = 0.4;
/// In its own radii: how near its goal it goes straight on, and the room that it needs from walls to turn aside.
const NEAR_GOAL: f32 = 3.0;
const ROOM: f32 = 5.0;

/// The slots and new deflections of the agents whose turn it is. `all` has every preferred velocity, by slot.
pub(super) fn deflections(world: &World, all: &[PreferredVelocity]) -> impl Iterator<Item = (usize, Vec2)> {
    let is_due = |(_, (id, _)): &(usize, (AgentId, &Agent))| world.tick.wrapping_add(id.0).is_multiple_of(LOOK_TICKS);
    world.agents.iter().enumerate().filter(is_due).filter_map(|(slot, (_, agent))| {
        let deflection = look_ahead(world, slot, all).unwrap_or(STRAIGHT_ON);
        (deflection != agent.deflection).then_some((slot, deflection))
    })
}

/// The agent's preferred velocity, turned aside for those ahead.
#[inline]
pub(super) fn deflected(agent: &Agent, preferred: &PreferredVelocity) -> Vec2 {
    let applies = agent.deflection != STRAIGHT_ON && is_under_way(preferred) && !agent.stuck.is_pressing();
    if applies { agent.deflection.rotate(preferred.velocity) } else { preferred.velocity }
}

#[inline]
fn is_under_way(preferred: &PreferredVelocity) -> bool {
    preferred.mode == MoveMode::Steered && !preferred.has_settled && preferred.velocity != Vec2::ZERO
}

fn can_turn_aside(world: &World, agent: &Agent) -> bool {
    agent.stats.solid && agent.stats.diagonal && !world.has_gravity(agent)
}

/// `None` if nobody is in the way, or there is no way round.
fn look_ahead(world: &World, slot: usize, all: &[PreferredVelocity]) -> Option<Vec2> {
    let (agent, preferred) = (&world.agents.values()[slot], &all[slot]);
    let (radius, to_goal) = (agent.stats.radius, preferred.goal.map_or(f32::INFINITY, |_| preferred.remaining));
    if !is_under_way(preferred) || !can_turn_aside(world, agent) || to_goal < NEAR_GOAL * radius {
        return None;
    }
    let (grid, (heading, speed)) = (world.grid_of(agent), preferred.velocity.normalize_and_length());
    let mut constraints = VelocityConstraints::default();
    let (mut is_blocked, mut meets_traffic) = (false, false);

    for other in nearest_ahead(world, agent, preferred, all) {
        let (other, theirs) = (&world.agents.values()[other], &all[other]);
        let (offset, reach) = (other.pos - agent.pos, (radius + other.stats.radius) * BERTH);
        let stands = other.vel == Vec2::ZERO && !is_under_way(theirs);
        let is_on_goal = preferred.goal.is_some() && preferred.towards_goal.distance_squared(offset) < reach * reach;
        let is_chase =
            preferred.goal == Some(GoalKey::Agent(other.id)) || theirs.goal == Some(GoalKey::Agent(agent.id));
        if is_on_goal || is_chase || stands && offset.dot(heading) > to_goal {
            continue;
        }
        let (edge, outwards) = if stands {
            // Slowing down would not help, so it has no horizon.
            let (change, outwards) = out_of_cone(offset, preferred.velocity, reach, 0.0);
            (preferred.velocity + change, outwards)
        } else {
            let (change, outwards) =
                out_of_obstacle(offset, agent.vel - other.vel, reach, HORIZON.min(to_goal / speed));
            let share = if is_under_way(theirs) && can_turn_aside(world, other) { 0.5 } else { 1.0 };
            (agent.vel + change * share, outwards)
        };
        let blocks = (preferred.velocity - edge).dot(outwards) < 0.0;
        if !blocks || is_clear(grid, agent.pos, other.pos, radius / 2.0) {
            (is_blocked, meets_traffic) = (is_blocked | blocks, meets_traffic | blocks & !stands);
            constraints.add(-outwards, -edge.dot(outwards));
        }
    }
    if !is_blocked {
        return None;
    }

    let mut velocity = constraints.nearest_to(preferred.velocity);
    let hindrance = (1.0 - velocity.dot(heading) / speed).min(1.0);
    if meets_traffic {
        velocity = constraints.nearest_to((heading + heading.perp() * hindrance * VEER).normalize() * speed);
    } else if hindrance > 1.0 - MIN_HEADWAY {
        return None;
    }
    let deflection = Vec2::new(heading.dot(velocity), heading.perp_dot(velocity)) / speed;
    let deflection = deflection.with_x(deflection.x.max(MIN_HEADWAY)).clamp_length_max(1.0);
    let way = deflection.rotate(heading).try_normalize()?;
    is_clear(grid, agent.pos, agent.pos + way * ROOM * radius, radius).then_some(deflection)
}

/// The slots of the nearest solid bodies ahead, nearest first. It leaves out those that the agent will queue with, and
/// those that have settled, which give way to it.
fn nearest_ahead(
    world: &World,
    agent: &Agent,
    preferred: &PreferredVelocity,
    all: &[PreferredVelocity],
) -> impl Iterator<Item = usize> {
    let (heading, speed) = preferred.velocity.normalize_and_length();
    let middle = |range: f32| agent.pos + heading * range * AHEAD;
    let runs = |range: f32| world.index.runs(middle(range) - range, middle(range) + range).map(|(run, _)| run);
    let mut range = 2.0 * agent.stats.radius + (speed * RANGE_SECONDS).min(MAX_RANGE);
    let candidates: usize = runs(range).map(|run| run.len()).sum();
    if candidates > MAX_CANDIDATES {
        range *= (MAX_CANDIDATES as f32 / candidates as f32).sqrt();
    }

    let mut nearest = [(f32::INFINITY, 0); MAX_CONSTRAINTS];
    // A heap on one point fills any circle.
    for entry in runs(range).flat_map(|run| &world.index.entries()[run]).take(4 * MAX_CANDIDATES) {
        let mut found = (entry.pos.distance_squared(agent.pos), entry.slot as usize);
        if entry.pos.distance_squared(middle(range)) > range * range || entry.solid_radius == 0.0 || found.0 < 1e-6 {
            continue;
        }
        let theirs = &all[found.1];
        let queues = preferred.goal.is_some() && preferred.goal == theirs.goal
            || preferred.is_bound_for_corner && theirs.mode == MoveMode::Steered && theirs.velocity.dot(heading) > 0.0;
        if !queues && !theirs.has_settled {
            for kept in &mut nearest {
                if found.0 < kept.0 {
                    std::mem::swap(kept, &mut found);
                }
            }
        }
    }
    nearest.into_iter().take_while(|(distance, _)| distance.is_finite()).map(|(_, slot)| slot)
}

/// The least change to the relative velocity `closing` that puts it on the edge of the velocity obstacle, and the
/// direction out of the obstacle there. The other body is at `offset`, and the two meet at a distance of `reach`.
fn out_of_obstacle(offset: Vec2, closing: Vec2, reach: f32, horizon: f32) -> (Vec2, Vec2) {
    let reach = reach.min(offset.length());
    // The obstacle is a cone, whose tip is cut off by the circle of velocities that meet just at the horizon.
    let from_tip = closing - offset / horizon;
    let along = from_tip.dot(offset);
    if along < 0.0 && along * along > reach * reach * from_tip.length_squared() {
        let (outwards, distance) = from_tip.normalize_and_length();
        return (outwards * (reach / horizon - distance), outwards);
    }
    out_of_cone(offset, closing, reach, KEEP_RIGHT)
}

/// The same for the whole cone, which holds every velocity at which the two would ever meet.
fn out_of_cone(offset: Vec2, closing: Vec2, reach: f32, keep_right: f32) -> (Vec2, Vec2) {
    let reach = reach.min(offset.length());
    let side = if offset.perp_dot(closing) >= -keep_right * reach * closing.length() { 1.0 } else { -1.0 };
    let leg = (offset.length_squared() - reach * reach).max(0.0).sqrt();
    let edge = (offset * leg + offset.perp() * (side * reach)) / offset.length_squared();
    (edge * closing.dot(edge) - closing, edge.perp() * side)
}
