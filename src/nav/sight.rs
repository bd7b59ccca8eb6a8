//! Sight lines and rays, by stepping through every cell that a segment crosses (DDA).
//!
//! The stepping is in whole numbers, with no rounding, so a segment crosses the same cells from either end.

use glam::{DVec2, I64Vec2, Vec2};

use super::{Cell, Grid, Terrain, cell_of};

/// Positions are whole multiples of 2^-24 tiles, which every `f32` from 0.5 up is already.
const FRACTION_BITS: u32 = 24;
const TILE: i64 = 1 << FRACTION_BITS;
/// Rays are cut to this many tiles along each axis: past the edge of any grid, and short of overflow.
const MAX_RAY_LENGTH: f64 = 8192.0;

/// Where a ray was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Where the ray meets the cell, or the ray's start if that is inside it.
    pub point: Vec2,
    /// The cell that stopped it, which may be outside the grid.
    pub cell: Cell,
}

/// The first solid cell on the way from `a` to `b`.
///
/// ```
/// use foesmith::Vec2;
/// use foesmith::nav::{Cell, Grid, Terrain, raycast};
///
/// let grid = Grid::new(8, 3, |cell| if cell.x == 5 { Terrain::WALL } else { Terrain::FLOOR });
/// let hit = raycast(&grid, Vec2::new(0.5, 1.5), Vec2::new(100.0, 1.5)).unwrap();
/// assert_eq!((hit.point, hit.cell), (Vec2::new(5.0, 1.5), Cell::new(5, 1)));
/// ```
pub fn raycast(grid: &Grid, a: Vec2, b: Vec2) -> Option<Hit> {
    first_hit(grid, a, b, |terrain| terrain.solid)
}

/// The first cell on the way from `a` to `b` that a body cannot enter.
pub(crate) fn body_blocker(grid: &Grid, a: Vec2, b: Vec2) -> Option<Hit> {
    first_hit(grid, a, b, |terrain| !terrain.is_walkable())
}

/// The first opaque cell on the way from `a` to `b`. It is `None` just when [`line_of_sight`] is true.
///
/// ```
/// use foesmith::Vec2;
/// use foesmith::nav::{Cell, Grid, Terrain, sight_blocker};
///
/// let mut grass = Terrain::FLOOR;
/// grass.opaque = true;
/// let grid = Grid::new(8, 1, |cell| if cell.x == 2 { grass } else { Terrain::FLOOR });
/// let hit = sight_blocker(&grid, Vec2::new(0.5, 0.5), Vec2::new(7.5, 0.5)).unwrap();
/// assert_eq!(hit.cell, Cell::new(2, 0));
/// ```
pub fn sight_blocker(grid: &Grid, a: Vec2, b: Vec2) -> Option<Hit> {
    if is_inside(grid, a) && is_inside(grid, b) && cell_of(a) == cell_of(b) && !grid.terrain(cell_of(a)).solid {
        return None;
    }
    first_hit(grid, a, b, |terrain| terrain.opaque)
}

/// Whether no opaque cell lies between two points. The answer is the same both ways round.
///
/// The cells of both points count, so whoever stands in tall grass is hidden, and blind, except to others in the
/// same cell. A line may touch the corner of one wall, but never passes between two that meet at a corner.
///
/// ```
/// use foesmith::nav::{Cell, Grid, Terrain, center_of, line_of_sight};
///
/// let mut grid = Grid::new(2, 2, |_| Terrain::FLOOR);
/// let (a, b) = (center_of(Cell::new(0, 0)), center_of(Cell::new(1, 1)));
/// grid.set(Cell::new(1, 0), Terrain::WALL);
/// assert!(line_of_sight(&grid, a, b));
/// grid.set(Cell::new(0, 1), Terrain::WALL);
/// assert!(!line_of_sight(&grid, a, b));
/// ```
pub fn line_of_sight(grid: &Grid, a: Vec2, b: Vec2) -> bool {
    if !is_inside(grid, a) || !is_inside(grid, b) {
        return false;
    }
    let (a, b) = (inside_to_fixed(a), inside_to_fixed(b));
    let start = grid.terrain(fixed_cell(a));
    if fixed_cell(a) == fixed_cell(b) {
        return !(start.opaque && start.solid);
    }
    !start.opaque && traverse(grid, a, b, |terrain| terrain.opaque).is_none()
}

fn first_hit(grid: &Grid, a: Vec2, b: Vec2, stops: impl Fn(Terrain) -> bool) -> Option<Hit> {
    if !is_inside(grid, a) || b.is_nan() || stops(grid.terrain(cell_of(a))) {
        return Some(Hit { point: a, cell: cell_of(a) });
    }
    let (origin, mut end) = (a.as_dvec2(), b.clamp(Vec2::MIN, Vec2::MAX).as_dvec2());
    let reach = (end - origin).abs().max_element();
    if reach > MAX_RAY_LENGTH {
        end = origin + (end - origin) * (MAX_RAY_LENGTH / reach);
    }
    let cell = traverse(grid, inside_to_fixed(a), (end * TILE as f64).floor().as_i64vec2(), stops)?;

    // The ray enters the cell when it has come within its bounds along both axes.
    let (low, high) = (cell.as_dvec2(), cell.as_dvec2() + 1.0);
    let (gap, ray) = (origin.clamp(low, high) - origin, end - origin);
    let fraction = DVec2::select(ray.cmpeq(DVec2::ZERO), DVec2::ZERO, gap / ray).max_element().clamp(0.0, 1.0);
    Some(Hit { point: (origin + ray * fraction).clamp(low, high).as_vec2(), cell })
}

/// The first cell after that of `a` which stops the segment.
#[inline]
fn traverse(grid: &Grid, a: I64Vec2, b: I64Vec2, stops: impl Fn(Terrain) -> bool) -> Option<Cell> {
    let (mut cell, end) = (fixed_cell(a), fixed_cell(b));
    let (step, length) = ((end - cell).signum(), (b - a).abs());
    let to_edge = |a: i64, step: i32| if step > 0 { TILE - (a & (TILE - 1)) } else { a & (TILE - 1) };
    // Below zero, the segment meets the next column before the next row; at zero it passes through their corner.
    let mut lead = to_edge(a.x, step.x) * length.y - to_edge(a.y, step.y) * length.x;
    let stops = |cell| stops(grid.terrain(cell));
    while cell.x != end.x && cell.y != end.y {
        if lead == 0 && stops(cell.with_x(cell.x + step.x)) && stops(cell.with_y(cell.y + step.y)) {
            return Some(cell.with_x(cell.x + step.x));
        }
        let (across, down) = (lead <= 0, lead >= 0);
        cell += step * Cell::new(across.into(), down.into());
        lead += (i64::from(across) * length.y - i64::from(down) * length.x) * TILE;
        if stops(cell) {
            return Some(cell);
        }
    }
    let step = (end - cell).signum();
    while cell != end {
        cell += step;
        if stops(cell) {
            return Some(cell);
        }
    }
    None
}

fn is_inside(grid: &Grid, pos: Vec2) -> bool {
    pos.x >= 0.0 && pos.y >= 0.0 && pos.x < grid.width() as f32 && pos.y < grid.height() as f32
}

/// Inside the grid nothing is negative, so the cast rounds down.
fn inside_to_fixed(pos: Vec2) -> I64Vec2 {
    (pos * TILE as f32).as_i64vec2()
}

fn fixed_cell(pos: I64Vec2) -> Cell {
    (pos >> FRACTION_BITS).as_ivec2()
}

#[cfg(test)]
mod tests;
