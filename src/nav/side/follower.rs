//! The path follower: turns a plan into controls, a tick at a time. It never moves the body itself.

use std::sync::Arc;

use glam::Vec2;

use super::body::{Body, Controls, Footing, MovementParams, STEP};
use super::collider::{Collider, SKIN};
use super::foothold::Foothold;
use super::leap::{ActiveLeap, Leap};
use super::plan::Plan;
use crate::nav::{Cell, Grid};

/// Tiles between the ends of two plans within which a leap of the one is still worth making for the other.
const SAME_GOAL: f32 = 8.0;
/// Ticks between the points of a drawn arc.
const ARC_STRIDE: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct PathFollower {
    plan: Arc<Plan>,
    /// Moves that are behind it.
    done: usize,
    /// Where the stretch of straight walking or climbing that it is on ends, in moves.
    stretch_end: usize,
    active_leap: Option<ActiveLeap>,
    /// A cell that is known to lead to the end of the stretch, and the grid's revision then.
    checked: Option<(Cell, u64)>,
}

impl PathFollower {
    pub fn new(plan: Arc<Plan>) -> Self {
        let mut follower = Self { plan, done: 0, stretch_end: 0, active_leap: None, checked: None };
        follower.advance_to(0);
        follower
    }

    /// Whether it is in the air in a leap.
    pub fn is_leaping(&self, body: &Body) -> bool {
        self.active_leap.is_some() && body.footing == Footing::Air
    }

    /// Whether it is lining up for a leap, and `next` is no reason to break that off: it ends near where
    /// this plan does, and not just along the floor.
    pub fn should_leap_before(&self, next: &Plan, body: &Body) -> bool {
        let (from, end) = (self.end_of_stretch(), next.after(next.moves.len()));
        let lining_up =
            self.plan.moves.get(self.stretch_end).and_then(|step| step.leap).map(|leap| leap.start - from.pos.x);
        let is_near = lining_up.is_some_and(|run_up| (body.pos - from.pos).abs().max_element() <= run_up.abs() + 1.5);
        (is_near || self.active_leap.is_some())
            && next.params == self.plan.params
            && next.complete == self.plan.complete
            && end.pos.distance(self.end().pos) <= SAME_GOAL
            && next.moves.iter().any(|step| step.leap.is_some() || step.to.cell.y != end.cell.y)
    }

    /// Whether nothing is left but to go straight to the last foothold.
    pub fn is_on_last_stretch(&self) -> bool {
        self.stretch_end == self.plan.moves.len()
    }

    pub fn end(&self) -> Foothold {
        self.plan.after(self.plan.moves.len())
    }

    /// Where it next stops going straight.
    pub fn end_of_stretch(&self) -> Foothold {
        self.plan.after(self.stretch_end)
    }

    /// About how many tiles of walking are left.
    pub fn remaining(&self, body: &Body, final_x: f32) -> f32 {
        let behind = self.stretch_end.checked_sub(1).map_or(0.0, |last| self.plan.moves[last].cost);
        let turn = if self.is_on_last_stretch() { self.end().pos.with_x(final_x) } else { self.end_of_stretch().pos };
        body.pos.distance(turn) + self.plan.cost - behind
    }

    /// This tick's controls, walking at `speed` and leaping at the plan's. The last stretch ends at `final_x`.
    /// `None` if the body is off the plan, or the plan no longer works.
    pub fn controls(&mut self, grid: &Grid, body: &Body, speed: f32, final_x: f32) -> Option<Controls> {
        if let Some(active_leap) = &mut self.active_leap {
            if let Some(controls) = active_leap.controls(grid, body) {
                return Some(controls);
            }
            self.active_leap = None;
            self.advance_to(self.stretch_end + 1);
        }
        let params = MovementParams { speed, ..self.plan.params };
        let collider = params.collider(grid);
        loop {
            let (from, to) = (self.plan.after(self.done), self.plan.after(self.stretch_end));
            let next = self.plan.moves.get(self.stretch_end).copied();
            let leap = next.and_then(|next| next.leap);
            let x = leap.map_or(if next.is_none() { final_x } else { to.pos.x }, |leap| leap.start);
            let Some(here) = collider.locate(body) else {
                // In the air by a jump of its own, or by a shove: keep heading the same way.
                let climbs = from.cell.y != to.cell.y && collider.ladder_at(body.pos + Vec2::Y * 4.0 * SKIN).is_some();
                let climb = if climbs { body.steer_up(grid, params, to.pos.y) } else { 0.0 };
                let velocity = Vec2::new(body.steer(grid, params, x), climb);
                return (body.footing == Footing::Air).then_some(Controls::moving(velocity));
            };

            if from.cell.y != to.cell.y {
                if (body.pos.y - to.pos.y).abs() < SKIN {
                    self.advance_to(self.stretch_end);
                    continue;
                }
                return self.climb(grid, params, body, here, to);
            }
            if !self.leads_to(collider, here, to) {
                return None;
            }
            if body.footing == Footing::Ladder {
                let climb = body.steer_up(grid, params, to.pos.y);
                if climb != 0.0 || !here.hanging {
                    return Some(Controls::moving(Vec2::new(body.steer(grid, params, here.pos.x), climb)));
                }
            }

            let there = (body.pos.x - x).abs() < SKIN / 4.0;
            let walk = body.steer(grid, params, x);
            let at_rest = there && body.vel.x.abs() < SKIN && walk.abs() < SKIN;
            match (next, leap) {
                (Some(next), Some(leap)) => {
                    if self.take_off(grid, body, leap, to, next.to, at_rest) {
                        return self.active_leap.as_mut()?.controls(grid, body);
                    }
                    if at_rest {
                        return None;
                    }
                }
                (Some(_), None) if there && body.vel.x.abs() <= params.acceleration * STEP || at_rest => {
                    self.advance_to(self.stretch_end);
                    continue;
                }
                _ => {}
            }
            return Some(Controls::moving(Vec2::X * walk));
        }
    }

    fn advance_to(&mut self, done: usize) {
        let plan = &self.plan;
        let heading = |index: usize| (plan.after(index + 1).cell - plan.after(index).cell, plan.moves[index].leap);
        let straight = (done..plan.moves.len()).take_while(|&index| heading(index) == (heading(done).0, None));
        self.stretch_end = done + straight.count();
        (self.done, self.checked) = (done, None);
    }

    /// Whether the body can go sideways from `here` to `to`, which is worked out again only when something changes.
    fn leads_to(&mut self, collider: Collider, here: Foothold, to: Foothold) -> bool {
        let revision = collider.grid.revision();
        let known = self.checked.filter(|checked| checked.1 == revision).map_or(to.cell, |checked| checked.0);
        self.checked = Some((here.cell, revision));
        collider.in_line(here, known)
    }

    fn climb(
        &mut self,
        grid: &Grid,
        params: MovementParams,
        body: &Body,
        here: Foothold,
        to: Foothold,
    ) -> Option<Controls> {
        let collider = params.collider(grid);
        let from = self.plan.after(self.done);
        let rungs = (here.cell.y - from.cell.y) * (to.cell.y - from.cell.y).signum();
        let next = self.plan.after((self.done + (rungs + 1).max(0) as usize).min(self.stretch_end));
        let walk = body.steer(grid, params, next.pos.x);
        let astray = (body.pos.x - next.pos.x).abs() - (from.pos.x - next.pos.x).abs();
        if body.footing == Footing::Ground && rungs == 0 && astray > 0.25 {
            return collider.in_line(here, from.cell).then_some(Controls::moving(Vec2::X * walk));
        }
        let velocity = Vec2::new(walk, body.steer_up(grid, params, to.pos.y));
        let mut after = *body;
        after.step(grid, params, Controls::moving(velocity));
        let works = (body.pos.x - next.pos.x).abs() <= 1.0 && after.pos != body.pos;
        works.then_some(Controls::moving(velocity))
    }

    /// Commits to a leap if, from the body's true place and speed, it ends where the plan goes on.
    fn take_off(&mut self, grid: &Grid, body: &Body, leap: Leap, from: Foothold, to: Foothold, at_start: bool) -> bool {
        let params = self.plan.params;
        let near = (leap.start - from.pos.x).abs().max(params.run_up()) + params.speed * STEP;
        if (body.pos.x - from.pos.x).abs() > near + SKIN && !at_start {
            return false;
        }
        let active_leap = ActiveLeap::new(leap, params, body);
        let lands = active_leap.simulate(grid, *body, f32::INFINITY, |_| ()).is_some_and(|landing| {
            landing.at.cell == to.cell || !to.hanging && params.collider(grid).in_line(landing.at, to.cell)
        });
        self.active_leap = lands.then_some(active_leap);
        lands
    }

    /// The line that the body's centre is going to follow.
    pub fn route(&self, grid: &Grid, body: &Body) -> Vec<Vec2> {
        let mut points = vec![body.pos];
        let arc = |points: &mut Vec<Vec2>, active_leap: ActiveLeap, body: Body| {
            let mut ticks = Vec::new();
            active_leap.simulate(grid, body, f32::INFINITY, |pos| ticks.push(pos));
            points.extend(ticks.rchunks(ARC_STRIDE).rev().filter_map(<[Vec2]>::last));
        };
        let mut rest = self.stretch_end;
        if let Some(active_leap) = self.active_leap {
            arc(&mut points, active_leap, *body);
            rest += 1;
        }
        for index in rest..self.plan.moves.len() {
            let from = self.plan.after(index);
            points.push(from.pos);
            if let Some(leap) = self.plan.moves[index].leap {
                let body = from.body_at(leap.start);
                arc(&mut points, ActiveLeap::new(leap, self.plan.params, &body), body);
            }
        }
        points.push(self.end().pos);
        points
    }
}
