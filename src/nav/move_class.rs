//! The move class: the size, steps and terrain that decide how a body crosses the grid.

use std::f32::consts::SQRT_2;

use glam::Vec2;

use super::body::{POINT_RADIUS, is_clear};
use super::clearance::{HEADINGS, span_of};
use super::{Cell, Grid, GridId, PathOptions, cell_of, cells_between};

/// Tiles by which a line may pass too close to a wall for a body that is already following it.
pub(crate) const CORNER_TOLERANCE: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MoveClass {
    pub radius: f32,
    pub diagonal: bool,
    /// Whether slow ground slows it.
    pub pays_costs: bool,
    pub grid: GridId,
}

impl MoveClass {
    /// Passes any gap, and any ground at the same pace.
    pub const SOUND: Self = Self { radius: POINT_RADIUS, diagonal: true, pays_costs: false, grid: GridId::MAP };

    pub fn options(self) -> PathOptions {
        PathOptions { diagonal: self.diagonal, radius: self.radius, max_nodes: None }
    }

    /// How many cells wide a gap it needs.
    pub fn span(self) -> usize {
        span_of(self.radius)
    }

    /// Whether the two take the same steps, and so can share a field.
    pub fn is_like(self, other: Self) -> bool {
        self.diagonal == other.diagonal && self.span() == other.span() && self.grid == other.grid
    }

    /// The same number for all the cells that it can walk between; `None` where it does not fit.
    #[inline]
    pub fn region(self, grid: &Grid, cell: Cell) -> Option<u32> {
        grid.clearance(self.radius)?.region(cell)
    }

    /// The cell from which a body at `pos` starts a path.
    #[inline]
    pub fn cell_at(self, grid: &Grid, pos: Vec2) -> Option<Cell> {
        let cell = grid.stand_cell(pos, self.radius);
        if grid.fits(cell, self.radius) {
            return Some(cell);
        }
        // A wide round body can stand closer to a corner than the square that paths are planned for.
        self.nearest_cell(grid, pos, cell, self.radius.ceil() as i32, &|_| true)
    }

    /// Of the cells within `reach` of `middle` that it fits and that `accepts` takes, the one nearest to `pos`.
    #[cold]
    pub fn nearest_cell(
        self,
        grid: &Grid,
        pos: Vec2,
        middle: Cell,
        reach: i32,
        accepts: &dyn Fn(Cell) -> bool,
    ) -> Option<Cell> {
        let distance = |cell| grid.stand_point(cell, self.radius).distance_squared(pos);
        cells_between(middle.saturating_sub(Cell::splat(reach)), middle.saturating_add(Cell::splat(reach)))
            .filter(|&cell| grid.fits(cell, self.radius) && accepts(cell))
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// Visits the cells that it can step to from `cell`, each with what the step costs.
    #[inline]
    pub fn each_step(self, grid: &Grid, cell: Cell, mut visit: impl FnMut(Cell, f32)) {
        let Some(clearance) = grid.clearance(self.radius) else { return };
        let flat_cost = if self.pays_costs { grid.is_uniform().then(|| grid.lowest_cost()) } else { Some(1.0) };
        let mut step_to = |next: Cell, length: f32| {
            visit(next, flat_cost.map_or_else(|| grid.leg_cost(cell, next) as f32, |cost| cost * length));
        };
        let open: [bool; 4] = std::array::from_fn(|side| clearance.is_open(cell + HEADINGS[side]));
        for side in 0..4 {
            if open[side] {
                step_to(cell + HEADINGS[side], 1.0);
            }
        }
        for side in 0..if self.diagonal { 4 } else { 0 } {
            let next = cell + HEADINGS[side] + HEADINGS[(side + 1) % 4];
            if open[side] && open[(side + 1) % 4] && clearance.is_open(next) {
                step_to(next, SQRT_2);
            }
        }
    }

    pub fn cheapest_step(self, grid: &Grid) -> f32 {
        if self.pays_costs { grid.lowest_cost() } else { 1.0 }
    }

    /// How many times slower than on plain floor a body at `pos` is.
    #[inline]
    pub fn slowness_at(self, grid: &Grid, pos: Vec2) -> f32 {
        if grid.has_one_pace() {
            grid.lowest_cost()
        } else {
            grid.terrain(grid.stand_cell(pos, self.radius)).slowness()
        }
    }

    /// What the straight line from `a` to `b` costs, walls aside. Both are on the grid.
    pub fn line_cost(self, grid: &Grid, a: Vec2, b: Vec2) -> f32 {
        if grid.is_uniform() {
            return a.distance(b) * grid.lowest_cost();
        }
        let start = a - (grid.stand_point(Cell::ZERO, self.radius) - 0.5);
        let delta = b - a;
        let mut cell = cell_of(start);
        let step = delta.signum().as_ivec2();
        // The share of the line at which it next crosses into another column, and into another row.
        let edge = (cell + step.max(Cell::ZERO)).as_vec2();
        let mut crossing = Vec2::select(delta.cmpeq(Vec2::ZERO), Vec2::INFINITY, (edge - start) / delta);
        let (mut share, mut cost) = (0.0, 0.0);
        while share < 1.0 {
            let axis = usize::from(crossing.y < crossing.x);
            let until = crossing[axis].min(1.0);
            cost += (until - share) * grid.terrain(cell).cost;
            share = until;
            cell[axis] += step[axis];
            crossing[axis] += 1.0 / delta[axis].abs();
        }
        cost * delta.length()
    }

    /// Whether the body gets from `a` to `b` by heading straight there, at worst sliding off a corner on the way.
    pub fn is_nearly_clear(self, grid: &Grid, a: Vec2, b: Vec2) -> bool {
        is_clear(grid, a, b, self.radius - CORNER_TOLERANCE.min(self.radius / 2.0))
    }

    /// Whether the body fits along the line from `a` to `b`, and that costs no more than `other_way`.
    pub fn is_shortcut(self, grid: &Grid, a: Vec2, b: Vec2, other_way: impl FnOnce() -> f32) -> bool {
        is_clear(grid, a, b, self.radius) && (grid.is_uniform() || self.line_cost(grid, a, b) <= other_way() * 1.001)
    }
}
