//! A body's way of crossing the grid.

use std::f32::consts::SQRT_2;

use glam::Vec2;

use super::body::{POINT_RADIUS, is_clear};
use super::clearance::span_of;
use super::{Cell, Grid, PathOptions, cell_of};

/// Tiles by which a line may pass too close to a wall for a body that is already following it.
pub(crate) const SCRAPE: f32 = 0.15;

/// The straight steps, then the diagonal ones. Diagonal `i` lies between straight `i` and the next.
const STEPS: [Cell; 8] = [
    Cell::new(1, 0),
    Cell::new(0, 1),
    Cell::new(-1, 0),
    Cell::new(0, -1),
    Cell::new(1, 1),
    Cell::new(-1, 1),
    Cell::new(-1, -1),
    Cell::new(1, -1),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Walker {
    pub radius: f32,
    pub diagonal: bool,
    /// Whether slow ground slows it.
    pub pays_costs: bool,
}

impl Walker {
    /// Passes any gap, and any ground at the same pace.
    pub const SOUND: Self = Self { radius: POINT_RADIUS, diagonal: true, pays_costs: false };

    pub fn options(self) -> PathOptions {
        PathOptions { diagonal: self.diagonal, radius: self.radius, max_nodes: None }
    }

    /// How many cells wide a gap it needs.
    pub fn span(self) -> usize {
        span_of(self.radius)
    }

    /// Whether the two take the same steps, and so can share a field.
    pub fn is_like(self, other: Self) -> bool {
        self.diagonal == other.diagonal && self.span() == other.span()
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
        if grid.fits(cell, self.radius) { Some(cell) } else { self.cell_beside(grid, pos, cell) }
    }

    /// A wide round body can stand closer to a corner than the square that paths are planned for.
    #[cold]
    fn cell_beside(self, grid: &Grid, pos: Vec2, cell: Cell) -> Option<Cell> {
        let point = |cell| grid.stand_point(cell, self.radius);
        let reach = self.radius.ceil() as i32;
        (-reach..=reach)
            .flat_map(|y| (-reach..=reach).map(move |x| cell.saturating_add(Cell::new(x, y))))
            .filter(|&cell| grid.fits(cell, self.radius))
            .min_by(|&a, &b| point(a).distance_squared(pos).total_cmp(&point(b).distance_squared(pos)))
    }

    /// Visits the cells that it can step to from `cell`, each with what the step costs.
    #[inline]
    pub fn each_step(self, grid: &Grid, cell: Cell, mut visit: impl FnMut(Cell, f32)) {
        let Some(clearance) = grid.clearance(self.radius) else { return };
        let flat_cost = if self.pays_costs { grid.is_uniform().then(|| grid.lowest_cost()) } else { Some(1.0) };
        let mut step_to = |next: Cell, length: f32| {
            visit(next, flat_cost.map_or_else(|| grid.step_cost(cell, next) as f32, |cost| cost * length));
        };
        let open: [bool; 4] = std::array::from_fn(|side| clearance.is_open(cell + STEPS[side]));
        for side in 0..4 {
            if open[side] {
                step_to(cell + STEPS[side], 1.0);
            }
        }
        for side in 0..if self.diagonal { 4 } else { 0 } {
            if open[side] && open[(side + 1) % 4] && clearance.is_open(cell + STEPS[side + 4]) {
                step_to(cell + STEPS[side + 4], SQRT_2);
            }
        }
    }

    pub fn cheapest_step(self, grid: &Grid) -> f32 {
        if self.pays_costs { grid.lowest_cost() } else { 1.0 }
    }

    /// How many times slower than on plain floor a body at `pos` is.
    #[inline]
    pub fn cost_at(self, grid: &Grid, pos: Vec2) -> f32 {
        if grid.is_uniform() { grid.lowest_cost() } else { grid.terrain(grid.stand_cell(pos, self.radius)).cost }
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
    pub fn scrapes_by(self, grid: &Grid, a: Vec2, b: Vec2) -> bool {
        is_clear(grid, a, b, self.radius - SCRAPE.min(self.radius / 2.0))
    }

    /// Whether the body fits along the line from `a` to `b`, and that costs no more than `other_way`.
    pub fn is_shortcut(self, grid: &Grid, a: Vec2, b: Vec2, other_way: impl FnOnce() -> f32) -> bool {
        is_clear(grid, a, b, self.radius) && (grid.is_uniform() || self.line_cost(grid, a, b) <= other_way() * 1.001)
    }
}
