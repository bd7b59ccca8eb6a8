//! The path corridor: the points that an agent is heading for, and steering along them.

use glam::Vec2;

use crate::nav::move_class::CORNER_TOLERANCE;
use crate::nav::smooth::{LANE_WIDTH, farthest_ahead};
use crate::nav::{Cell, Grid};
use crate::sim::world::{Agent, DT, MAX_SPEED, MoveMode, PreferredVelocity, World};

/// Tiles from a turning point within which an agent cuts the corner as soon as it can.
const CORNER: f32 = 0.4;
/// The share of its acceleration that an agent plans to brake with. The rest is for steering meanwhile.
const BRAKING: f32 = 0.8;
/// Cells of a field that an agent reads ahead.
const LOOK_AHEAD: usize = 8;
/// How far a goal may move, as a share of the distance to it, before the path is out of date.
pub(super) const DRIFT: f32 = 0.125;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Source {
    /// The corridor is empty, or out of date.
    #[default]
    None,
    /// Nothing lies between it and its goal.
    Straight,
    /// A search of its own.
    Search,
    /// The next stretch of a field or a safety map.
    DistanceField,
}

#[derive(Default)]
pub(super) struct PathCorridor {
    pub source: Source,
    pub next: Option<Vec2>,
    /// The points after `next`, the last one first. Most corridors have none, and so allocate nothing.
    later: Vec<Vec2>,
    /// Tiles from `next` to the goal.
    pub beyond: f32,
    /// The cell that it was planned to, and the grid's revision then.
    pub planned: (Cell, u64),
    /// The cell that the agent wanted when it last looked: its goal, or the threat's.
    pub wanted: Cell,
    /// Where its target was when it last looked.
    pub target: Vec2,
    /// The shared field that it follows or waits for.
    pub field: Option<u32>,
    /// It was planned round parked bodies.
    pub is_detour: bool,
}

impl PathCorridor {
    /// The grid to follow it on.
    #[inline]
    pub fn grid<'w>(&self, world: &'w World, agent: &Agent) -> &'w Grid {
        world.path_grid(agent, !self.is_detour)
    }

    pub fn clear(&mut self) {
        (self.source, self.next, self.field) = (Source::None, None, None);
        self.later = Vec::new();
    }

    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        self.next.into_iter().chain(self.later.iter().rev().copied())
    }

    /// Tiles to the goal.
    #[inline]
    pub fn remaining(&self, pos: Vec2) -> f32 {
        self.next.map_or(0.0, |next| pos.distance(next) + self.beyond)
    }

    #[inline]
    pub fn head_for(&mut self, source: Source, next: Option<Vec2>, beyond: f32) {
        (self.source, self.next, self.beyond) = (source, next, beyond);
        self.later.clear();
    }

    pub fn set_path(&mut self, points: &[Vec2]) {
        self.later = points.iter().rev().copied().collect();
        (self.source, self.next, self.field) = (Source::Search, self.later.pop(), None);
        self.beyond = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    }

    /// Its own points, if they still lead to where `new` ends and are clearly cheaper. Smoothing may have found a gap
    /// that a round body fits and its square does not, and every new path would lead back out of that.
    pub fn shortcut_to_keep(&self, grid: &Grid, agent: &Agent, new: &[Vec2]) -> Option<Vec<Vec2>> {
        let (move_class, &end) = (agent.move_class(), new.last()?);
        if move_class.span() == 1 || !move_class.diagonal || agent.stuck.is_pressing() {
            return None;
        }
        let mut old: Vec<Vec2> = self.points().collect();
        *old.last_mut()? = end;
        let legs =
            |points: &[Vec2]| Vec::from_iter([agent.pos].iter().chain(points).copied().zip(points.iter().copied()));
        let cost = |points| legs(points).into_iter().map(|(a, b)| move_class.line_cost(grid, a, b)).sum::<f32>();
        let is_clear = legs(&old).into_iter().all(|(a, b)| move_class.is_nearly_clear(grid, a, b));
        (is_clear && cost(&old) + grid.lowest_cost() < cost(new)).then_some(old)
    }

    /// Heads for the farthest of the first few `cells` that the agent can walk straight to, and returns it. The cells
    /// lead on from `start`; `None` when there are none.
    pub fn read_ahead(
        &mut self,
        grid: &Grid,
        agent: &Agent,
        start: Cell,
        cells: impl Iterator<Item = Cell>,
    ) -> Option<Cell> {
        let radius = agent.stats.radius;
        let mut points = [grid.stand_point(start, radius); LOOK_AHEAD + 1];
        let count =
            points[1..].iter_mut().zip(cells).map(|(point, cell)| *point = grid.stand_point(cell, radius)).count();
        let next = (count > 0).then(|| points[farthest_ahead(grid, agent.move_class(), agent.pos, &points[..=count])]);
        self.head_for(Source::DistanceField, next, 0.0);
        next.map(|next| grid.stand_cell(next, radius))
    }

    /// Whether it will be at its last point within a tick, and so needs more of them.
    #[inline]
    pub fn is_running_out(&self, agent: &Agent, speed: f32) -> bool {
        let reach = if agent.stats.diagonal { speed * DT } else { 0.0 };
        self.later.is_empty() && self.next.is_none_or(|next| next.distance(agent.pos) <= reach.max(LANE_WIDTH))
    }

    /// Passes the next point if the agent is on it, or can do as well without it.
    pub fn cut_corner(&mut self, grid: &Grid, agent: &Agent) {
        let (Some(next), Some(&after)) = (self.next, self.later.last()) else { return };
        let move_class = agent.move_class();
        let by_way_of_it = || move_class.line_cost(grid, agent.pos, next) + move_class.line_cost(grid, next, after);
        let is_carried_past = || {
            agent.pos.distance(next) <= CORNER_TOLERANCE
                && (agent.stats.acceleration.is_some() || agent.contacts.is_touching)
                && move_class.is_nearly_clear(grid, agent.pos, after)
        };
        if agent.pos.distance(next) <= LANE_WIDTH
            || (move_class.diagonal
                && (move_class.is_shortcut(grid, agent.pos, after, by_way_of_it) || is_carried_past()))
        {
            self.beyond = (self.beyond - next.distance(after)).max(0.0);
            self.next = self.later.pop();
        }
    }

    /// The velocity that takes the agent along the corridor at `speed`, and stops it within `room` tiles.
    #[inline]
    pub fn follow(&mut self, grid: &Grid, agent: &Agent, speed: f32, room: f32) -> PreferredVelocity {
        if !self.later.is_empty() && self.next.is_some_and(|next| next.distance(agent.pos) <= CORNER.max(speed * DT)) {
            self.cut_corner(grid, agent);
        }
        let Some(next) = self.next else { return PreferredVelocity::WAITING };
        let offset = if agent.stats.diagonal { next - agent.pos } else { along_one_axis(next - agent.pos) };
        let (direction, distance) = offset.normalize_and_length();
        // It may round a corner with some speed left, unless it moves only four ways.
        let run_off = if agent.stats.diagonal { self.beyond.min(CORNER) } else { 0.0 };
        let pace = speed.min(distance / DT).min(stopping_speed(agent, (distance + run_off).min(room)));
        PreferredVelocity {
            velocity: direction * pace,
            mode: MoveMode::Steered,
            remaining: self.remaining(agent.pos),
            is_bound_for_corner: self.beyond > CORNER,
            ..PreferredVelocity::STILL
        }
    }
}

/// What an agent that asks for `speed` makes on the ground that it is on.
#[inline]
pub(super) fn ground_speed(grid: &Grid, agent: &Agent, speed: f32) -> f32 {
    (speed / agent.move_class().slowness_at(grid, agent.pos)).clamp(0.0, MAX_SPEED)
}

/// The highest speed for this tick from which the agent can still stop within `room` tiles.
#[inline]
pub(super) fn stopping_speed(agent: &Agent, room: f32) -> f32 {
    let in_one_tick = room.max(0.0) / DT;
    agent.stats.acceleration.map_or(in_one_tick, |acceleration| {
        // Speeds that fall by `loss` in each of `ticks` more ticks must add up to `in_one_tick`.
        let loss = (acceleration * BRAKING * DT).max(1e-9);
        let ticks = (((1.0 + 8.0 * in_one_tick / loss).sqrt() - 1.0) / 2.0).floor();
        in_one_tick / (ticks + 1.0) + loss * ticks / 2.0
    })
}

/// The part of `offset` to go first: back onto the lane, if the agent is off it, and then along it.
pub(super) fn along_one_axis(offset: Vec2) -> Vec2 {
    let (shorter, longer) = if offset.x.abs() < offset.y.abs() { (Vec2::X, Vec2::Y) } else { (Vec2::Y, Vec2::X) };
    offset * if offset.abs().min_element() >= LANE_WIDTH / 2.0 { shorter } else { longer }
}

/// The cell to plan from. An agent that goes four ways and is between two cells cannot turn before the one ahead.
pub(super) fn cell_to_plan_from(grid: &Grid, agent: &Agent, own: Cell) -> Cell {
    let offset = agent.pos - grid.stand_point(own, agent.stats.radius);
    if agent.stats.diagonal || offset.dot(agent.vel) <= 0.0 || offset.abs().max_element() < LANE_WIDTH {
        return own;
    }
    let step = if offset.x.abs() > offset.y.abs() { Cell::X } else { Cell::Y } * offset.signum().as_ivec2();
    if grid.fits(own + step, agent.stats.radius) { own + step } else { own }
}
