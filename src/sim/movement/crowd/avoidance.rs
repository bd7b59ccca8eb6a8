//! Local avoidance at contact: who gives way to whom.
//!
//! Agents going the same way queue: the one behind never walks into the one ahead, so no pressure builds up and the
//! front of a queue is always free to go. Anyone else is stepped round, by the right when it is head on. An agent that
//! gets nowhere like that presses on, and in the end squeezes past.

use glam::Vec2;

use super::agent::CrowdAgent;
use super::constraints::VelocityConstraints;
use crate::nav::body::{is_clear, room_ahead};
use crate::nav::{Grid, cell_of, center_of};
use crate::sim::world::{ContactFlags, DT, GoalKey, MoveMode};

/// The gap that an agent keeps to one that it gives way to, in its own radii.
const CUSHION: f32 = 0.12;
/// The gap within which it counts as touching another, in its own radii.
const TOUCH: f32 = 0.3;
/// How much of its own heading an agent keeps while it steps round another.
const LEAN: f32 = 0.8;
/// How far to its right an oncoming agent must be, in their two radii, for it to be passed on the left.
const KEEP_RIGHT: f32 = 0.6;

/// The velocity that an agent's neighbours allow it, and its contacts with them.
#[inline]
pub(super) fn avoid<'a>(
    grid: &Grid,
    me: &CrowdAgent,
    neighbours: impl Iterator<Item = &'a CrowdAgent>,
) -> (Vec2, ContactFlags) {
    let mut contacts = ContactFlags::default();
    if !me.navigates() {
        return (me.preferred.velocity, contacts);
    }
    let mut constraints = VelocityConstraints::default();
    let mut obstacles = Obstacles::default();

    for other in neighbours {
        let (towards, distance) = (other.pos - me.pos).normalize_and_length();
        let gap = distance - me.radius - other.radius;
        let touches = gap < TOUCH * me.radius;
        contacts.is_touching |= touches;

        let gives_way = if me.chases(other) {
            false
        } else if me.shares_goal_with(other) {
            let is_behind = me.is_behind(other);
            contacts.is_behind_settled |= touches & is_behind & other.preferred.has_settled;
            if !is_behind || me.preferred.has_settled || !other.preferred.has_settled {
                is_behind
            } else if me.preferred.circles {
                obstacles.note_to_circle(me, other);
                true
            } else {
                !can_be_passed(grid, me, other)
            }
        } else if me.squeezes_past(other) {
            contacts.is_mid_squeeze |= gap < 0.0 && me.heading.dot(towards) > -0.7;
            false
        } else if me.queues_with(other) {
            me.is_behind(other)
        } else if is_on_goal(me, other) {
            let is_only_passing =
                other.navigates() && !other.is_fixed && other.preferred.remaining > CUSHION * me.radius;
            contacts.is_goal_taken |= touches && !is_only_passing;
            false
        } else if me.preferred.has_settled && other.is_travelling() {
            // Shouldered off its place, it lets the other by before it goes back.
            contacts.is_standing_aside |= touches && other.heading.dot(towards) < 0.0;
            true
        } else {
            obstacles.note(me, other, gap);
            let shoulders_past = me.is_pressing || (other.preferred.has_settled && !me.preferred.has_settled);
            other.is_fixed || !shoulders_past
        };
        if gives_way {
            // It expects the other to move on, but by no more than the cushion absorbs if the other stops.
            let leaving = other.moved.dot(towards).clamp(0.0, 1.2 * CUSHION * me.radius);
            constraints.add(towards, (gap - CUSHION * me.radius + leaving).max(0.0) / DT);
        }
    }

    if me.can_sidestep && constraints.is_any_within(me.preferred.velocity.length()) {
        add_wall_constraints(grid, me, &mut constraints);
    }
    let velocity = match obstacles.to_step_round() {
        _ if contacts.is_standing_aside => Vec2::ZERO,
        _ if !me.can_sidestep => constraints.shortened(me.preferred.velocity),
        _ if let Some(direction) = obstacles.way_round => {
            constraints.nearest_to(direction * me.preferred.velocity.length())
        }
        Some(other) => constraints.nearest_to(sidestep(grid, me, other) * me.preferred.velocity.length()),
        None => constraints.nearest_to(me.preferred.velocity),
    };
    (velocity, contacts)
}

/// Without these, a wall could deflect a sidestep into the agent that it avoids.
#[inline]
fn add_wall_constraints(grid: &Grid, me: &CrowdAgent, constraints: &mut VelocityConstraints) {
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let cell = cell_of(me.pos + side * me.radius * (1.0 + TOUCH));
        if !grid.is_walkable(cell) {
            constraints.add(side, ((center_of(cell) - me.pos).dot(side) - 0.5 - me.radius).max(0.0) / DT);
        }
    }
}

/// Whether `other` covers the point that the agent is about to arrive at.
#[inline]
fn is_on_goal(me: &CrowdAgent, other: &CrowdAgent) -> bool {
    let reach = me.radius + other.radius;
    matches!(me.preferred.goal, Some(GoalKey::Cell(..)))
        && me.preferred.remaining < 3.0 * reach
        && (me.pos + me.preferred.towards_goal).distance_squared(other.pos) < reach * reach
}

/// Whether the walls leave room for the two side by side.
fn can_be_passed(grid: &Grid, me: &CrowdAgent, other: &CrowdAgent) -> bool {
    let room = |side: f32| room_ahead(grid, other.pos, me.heading.perp() * side, 2.0 * me.radius, other.radius);
    room(1.0) + room(-1.0) >= 2.0 * me.radius
}

/// Those who are on an agent's line.
#[derive(Default)]
struct Obstacles<'a> {
    nearest: Option<(f32, &'a CrowdAgent)>,
    /// Whether one of them stands on its left, and one on its right.
    is_standing: [bool; 2],
    /// The direction that clears all those that it circles.
    way_round: Option<Vec2>,
}

impl<'a> Obstacles<'a> {
    #[inline]
    fn note(&mut self, me: &CrowdAgent, other: &'a CrowdAgent, gap: f32) {
        if is_on_line(me, other) {
            self.nearest = self.nearest.filter(|&(nearest, _)| nearest <= gap).or(Some((gap, other)));
            self.is_standing[usize::from(me.heading.perp_dot(other.pos - me.pos) > 0.0)] |= !other.is_travelling();
        }
    }

    /// It keeps one way round, so that it climbs out of the nook between two, and tries the other if that is blocked.
    fn note_to_circle(&mut self, me: &CrowdAgent, other: &CrowdAgent) {
        let side = if me.id.0.is_multiple_of(2) == me.is_pressing { -1.0 } else { 1.0 };
        // One that it would meet only beyond the target is not in its way.
        if is_on_line(me, other) && me.heading.dot(other.pos - me.pos) < me.preferred.remaining - other.radius {
            let direction = tangent(me, other, side);
            if self.way_round.is_none_or(|wider| direction.dot(me.heading) < wider.dot(me.heading)) {
                self.way_round = Some(direction);
            }
        }
    }

    /// Between two that stand either side of its line, stepping round one would only lead to the other.
    fn to_step_round(&self) -> Option<&'a CrowdAgent> {
        self.nearest.filter(|_| self.is_standing != [true; 2]).map(|(_, other)| other)
    }
}

/// The direction in which to get past the other agent.
fn sidestep(grid: &Grid, me: &CrowdAgent, other: &CrowdAgent) -> Vec2 {
    let reach = me.radius * (1.0 + CUSHION) + other.radius;
    let to_the_right = me.heading.perp_dot(other.pos - me.pos);
    let side = if other.preferred.mode == MoveMode::Steered {
        // Both lean right, which sorts two streams into lanes.
        if to_the_right > KEEP_RIGHT * reach { -1.0 } else { 1.0 }
    } else {
        let nearer = if to_the_right > 0.0 { -1.0 } else { 1.0 };
        let has_room = |side: f32| is_clear(grid, me.pos, other.pos + me.heading.perp() * side * reach, me.radius);
        if has_room(nearer) || !has_room(-nearer) { nearer } else { -nearer }
    };
    // Leaning onwards keeps a change of side from being a turn on its heel.
    (tangent(me, other, side) + me.heading * LEAN).normalize_or(me.heading)
}

/// The direction that just clears the other agent: on the right for a `side` of 1, and on the left for -1.
fn tangent(me: &CrowdAgent, other: &CrowdAgent, side: f32) -> Vec2 {
    let (towards, distance) = (other.pos - me.pos).normalize_and_length();
    let sine = ((me.radius * (1.0 + CUSHION) + other.radius) / distance).min(1.0);
    towards * (1.0 - sine * sine).sqrt() + towards.perp() * (sine * side)
}

/// Whether the agent would walk into the other.
#[inline]
fn is_on_line(me: &CrowdAgent, other: &CrowdAgent) -> bool {
    let offset = other.pos - me.pos;
    me.heading.dot(offset) > 0.0 && me.heading.perp_dot(offset).abs() < me.radius + other.radius
}
