//! Who gives way to whom.
//!
//! Agents going the same way queue: the one behind never walks into the one ahead, so no pressure builds up and the
//! front of a queue is always free to go. Anyone else is stepped round, by the right when it is head on. An agent that
//! gets nowhere like that presses on, and in the end squeezes past.

use glam::Vec2;

use super::limits::Limits;
use super::member::Member;
use crate::nav::Grid;
use crate::nav::body::is_clear;
use crate::sim::DT;
use crate::sim::wish::{Goal, Manner};

/// The gap that an agent keeps to one that it gives way to, in its own radii.
const CUSHION: f32 = 0.12;
/// The gap within which it counts as touching another, in its own radii.
const TOUCH: f32 = 0.3;
/// How much of its own heading an agent keeps while it steps round another.
const LEAN: f32 = 0.8;
/// How far to its right an oncoming agent must be, in their two radii, for it to be passed on the left.
const KEEP_RIGHT: f32 = 0.6;

/// Whom an agent was up against in the last tick.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Company {
    pub is_touching: bool,
    /// It touches one that has settled nearer to their common goal.
    pub is_behind_settled: bool,
    /// It touches one that stands on its goal for reasons of its own.
    pub is_goal_taken: bool,
    /// It is part way through squeezing past another.
    pub is_amid_a_squeeze: bool,
}

/// What is left of an agent's wish once it has heeded its neighbours.
#[inline]
pub(super) fn give_way<'a>(grid: &Grid, me: &Member, neighbours: impl Iterator<Item = &'a Member>) -> (Vec2, Company) {
    let mut company = Company::default();
    if !me.navigates() {
        return (me.wish.velocity, company);
    }
    let mut limits = Limits::default();
    let mut obstacles = Obstacles::default();
    let mut is_standing_aside = false;

    for other in neighbours {
        let (towards, distance) = (other.pos - me.pos).normalize_and_length();
        let gap = distance - me.radius - other.radius;
        let touches = gap < TOUCH * me.radius;
        company.is_touching |= touches;

        let gives_way = if me.chases(other) {
            false
        } else if me.shares_goal_with(other) {
            let is_behind = me.is_behind(other);
            company.is_behind_settled |= touches & is_behind & other.wish.has_settled;
            is_behind & (me.wish.has_settled | !other.wish.has_settled)
        } else if me.squeezes_past(other) {
            company.is_amid_a_squeeze |= gap < 0.0 && me.heading.dot(towards) > -0.7;
            false
        } else if me.queues_with(other) {
            me.is_behind(other)
        } else if is_on_goal(me, other) {
            let is_only_passing = other.navigates() && other.wish.remaining > CUSHION * me.radius;
            company.is_goal_taken |= touches && !is_only_passing;
            false
        } else if me.wish.has_settled && other.is_travelling() {
            // Shouldered off its place, it lets the other by before it goes back.
            is_standing_aside |= touches && other.heading.dot(towards) < 0.0;
            true
        } else {
            obstacles.note(me, other, gap);
            let shoulders_past = me.is_pressing || (other.wish.has_settled && !me.wish.has_settled);
            other.is_fixed || !shoulders_past
        };
        if gives_way {
            let leaving = other.moved.dot(towards).max(0.0);
            limits.add(towards, (gap - CUSHION * me.radius + leaving).max(0.0) / DT);
        }
    }

    let velocity = match obstacles.to_step_round() {
        _ if is_standing_aside => Vec2::ZERO,
        _ if !me.can_sidestep => limits.shortened(me.wish.velocity),
        Some(other) => limits.nearest_to(sidestep(grid, me, other) * me.wish.velocity.length()),
        None => limits.nearest_to(me.wish.velocity),
    };
    (velocity, company)
}

/// Whether `other` covers the point that the agent is about to arrive at.
#[inline]
fn is_on_goal(me: &Member, other: &Member) -> bool {
    let reach = me.radius + other.radius;
    matches!(me.wish.goal, Some(Goal::Cell(..)))
        && me.wish.remaining < 3.0 * reach
        && (me.pos + me.wish.towards_goal).distance_squared(other.pos) < reach * reach
}

/// Those who are on an agent's line.
#[derive(Default)]
struct Obstacles<'a> {
    nearest: Option<(f32, &'a Member)>,
    /// Whether one of them stands on its left, and one on its right.
    is_standing: [bool; 2],
}

impl<'a> Obstacles<'a> {
    #[inline]
    fn note(&mut self, me: &Member, other: &'a Member, gap: f32) {
        let offset = other.pos - me.pos;
        let to_the_right = me.heading.perp_dot(offset);
        if me.heading.dot(offset) > 0.0 && to_the_right.abs() < me.radius + other.radius {
            self.nearest = self.nearest.filter(|&(nearest, _)| nearest <= gap).or(Some((gap, other)));
            self.is_standing[usize::from(to_the_right > 0.0)] |= !other.is_travelling();
        }
    }

    /// Between two that stand either side of its line, stepping round one would only lead to the other.
    fn to_step_round(&self) -> Option<&'a Member> {
        self.nearest.filter(|_| self.is_standing != [true; 2]).map(|(_, other)| other)
    }
}

/// The direction in which to get past the other agent.
fn sidestep(grid: &Grid, me: &Member, other: &Member) -> Vec2 {
    let (towards, distance) = (other.pos - me.pos).normalize_and_length();
    let reach = me.radius * (1.0 + CUSHION) + other.radius;
    // With y down, a positive turn is to the right.
    let to_the_right = me.heading.perp_dot(towards) * distance;
    let side = if other.wish.manner == Manner::Steered {
        // Both lean right, which sorts two streams into lanes.
        if to_the_right > KEEP_RIGHT * reach { -1.0 } else { 1.0 }
    } else {
        let nearer = if to_the_right > 0.0 { -1.0 } else { 1.0 };
        let has_room = |side: f32| is_clear(grid, me.pos, other.pos + me.heading.perp() * side * reach, me.radius);
        if has_room(nearer) || !has_room(-nearer) { nearer } else { -nearer }
    };
    let sine = (reach / distance).min(1.0);
    let tangent = towards * (1.0 - sine * sine).sqrt() + towards.perp() * (sine * side);
    // Leaning onwards keeps a change of side from being a turn on its heel.
    (tangent + me.heading * LEAN).normalize_or(me.heading)
}
