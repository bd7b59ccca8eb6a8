//! Turns a plan into controls, a tick at a time. It never moves the body itself.

use std::sync::Arc;

use glam::Vec2;

use super::body::{Body, Controls, Footing, Physique, STEP};
use super::foothold::Foothold;
use super::leap::{Flight, Leap};
use super::plan::Plan;
use super::space::{SKIN, Space};
use crate::nav::{Cell, Grid};

/// Ticks between the points of a drawn arc.
const ARC_STRIDE: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Follower {
    plan: Arc<Plan>,
    /// Moves that are behind it.
    done: usize,
    /// Where the stretch of straight walking or climbing that it is on ends, in moves.
    stretch_end: usize,
    flight: Option<Flight>,
    /// A cell that is known to lead to the end of the stretch, and the grid's revision then.
    checked: Option<(Cell, u64)>,
}

impl Follower {
    pub fn new(plan: Arc<Plan>) -> Self {
        let mut follower = Self { plan, done: 0, stretch_end: 0, flight: None, checked: None };
        follower.advance_to(0);
        follower
    }

    /// Whether it is in the air in a leap.
    pub fn is_leaping(&self, body: &Body) -> bool {
        self.flight.is_some() && body.footing == Footing::Air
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
        if let Some(flight) = &mut self.flight {
            if let Some(controls) = flight.controls(grid, body) {
                return Some(controls);
            }
            self.flight = None;
            self.advance_to(self.stretch_end + 1);
        }
        let physique = Physique { speed, ..self.plan.physique };
        let space = physique.space(grid);
        loop {
            let (from, to) = (self.plan.after(self.done), self.plan.after(self.stretch_end));
            let next = self.plan.moves.get(self.stretch_end).copied();
            let leap = next.and_then(|next| next.leap);
            let x = leap.map_or(if next.is_none() { final_x } else { to.pos.x }, |leap| leap.start);
            let Some(here) = space.locate(body) else {
                // In the air by a jump of its own, or by a shove: keep heading the same way.
                let climbs = from.cell.y != to.cell.y && space.ladder_at(body.pos + Vec2::Y * 4.0 * SKIN).is_some();
                let climb = if climbs { body.steer_up(grid, physique, to.pos.y) } else { 0.0 };
                let velocity = Vec2::new(body.steer(grid, physique, x), climb);
                return (body.footing == Footing::Air).then_some(Controls::moving(velocity));
            };

            if from.cell.y != to.cell.y {
                if (body.pos.y - to.pos.y).abs() < SKIN {
                    self.advance_to(self.stretch_end);
                    continue;
                }
                return self.climb(grid, physique, body, here, to);
            }
            if !self.leads_to(space, here, to) {
                return None;
            }
            if body.footing == Footing::Ladder {
                let climb = body.steer_up(grid, physique, to.pos.y);
                if climb != 0.0 || !here.hanging {
                    return Some(Controls::moving(Vec2::new(body.steer(grid, physique, here.pos.x), climb)));
                }
            }

            let there = (body.pos.x - x).abs() < SKIN / 4.0;
            let walk = body.steer(grid, physique, x);
            let at_rest = there && body.vel.x.abs() < SKIN && walk.abs() < SKIN;
            match (next, leap) {
                (Some(next), Some(leap)) => {
                    if self.take_off(grid, body, leap, to, next.to, at_rest) {
                        return self.flight.as_mut()?.controls(grid, body);
                    }
                    if at_rest {
                        return None;
                    }
                }
                (Some(_), None) if there && body.vel.x.abs() <= physique.acceleration * STEP || at_rest => {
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
    fn leads_to(&mut self, space: Space, here: Foothold, to: Foothold) -> bool {
        let revision = space.grid.revision();
        let known = self.checked.filter(|checked| checked.1 == revision).map_or(to.cell, |checked| checked.0);
        self.checked = Some((here.cell, revision));
        space.in_line(here, known)
    }

    fn climb(
        &mut self,
        grid: &Grid,
        physique: Physique,
        body: &Body,
        here: Foothold,
        to: Foothold,
    ) -> Option<Controls> {
        let space = physique.space(grid);
        let from = self.plan.after(self.done);
        let rungs = (here.cell.y - from.cell.y) * (to.cell.y - from.cell.y).signum();
        let next = self.plan.after((self.done + (rungs + 1).max(0) as usize).min(self.stretch_end));
        let walk = body.steer(grid, physique, next.pos.x);
        let astray = (body.pos.x - next.pos.x).abs() - (from.pos.x - next.pos.x).abs();
        if body.footing == Footing::Ground && rungs == 0 && astray > 0.25 {
            return space.in_line(here, from.cell).then_some(Controls::moving(Vec2::X * walk));
        }
        let velocity = Vec2::new(walk, body.steer_up(grid, physique, to.pos.y));
        let mut after = *body;
        after.step(grid, physique, Controls::moving(velocity));
        let works = (body.pos.x - next.pos.x).abs() <= 1.0 && after.pos != body.pos;
        works.then_some(Controls::moving(velocity))
    }

    /// Commits to a leap if, from the body's true place and speed, it ends where the plan goes on.
    fn take_off(&mut self, grid: &Grid, body: &Body, leap: Leap, from: Foothold, to: Foothold, at_start: bool) -> bool {
        let physique = self.plan.physique;
        let near = (leap.start - from.pos.x).abs().max(physique.run_up()) + physique.speed * STEP;
        if (body.pos.x - from.pos.x).abs() > near + SKIN && !at_start {
            return false;
        }
        let flight = Flight::new(leap, physique, body);
        let lands = flight.rehearse(grid, *body, f32::INFINITY, |_| ()).is_some_and(|landing| {
            landing.at.cell == to.cell || !to.hanging && physique.space(grid).in_line(landing.at, to.cell)
        });
        self.flight = lands.then_some(flight);
        lands
    }

    /// The line that the body's centre is going to follow.
    pub fn route(&self, grid: &Grid, body: &Body) -> Vec<Vec2> {
        let mut points = vec![body.pos];
        let arc = |points: &mut Vec<Vec2>, flight: Flight, body: Body| {
            let mut ticks = Vec::new();
            flight.rehearse(grid, body, f32::INFINITY, |pos| ticks.push(pos));
            points.extend(ticks.rchunks(ARC_STRIDE).rev().filter_map(<[Vec2]>::last));
        };
        let mut rest = self.stretch_end;
        if let Some(flight) = self.flight {
            arc(&mut points, flight, *body);
            rest += 1;
        }
        for index in rest..self.plan.moves.len() {
            let from = self.plan.after(index);
            points.push(from.pos);
            if let Some(leap) = self.plan.moves[index].leap {
                let mut body = from.body();
                body.pos.x = leap.start;
                arc(&mut points, Flight::new(leap, self.plan.physique, &body), body);
            }
        }
        points.push(self.end().pos);
        points
    }
}
