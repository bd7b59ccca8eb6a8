//! Between positions and cells.

use glam::Vec2;

/// A cell of the grid: x runs right and y down from (0, 0) at the top left.
pub type Cell = glam::IVec2;

/// The cell that holds a position. A cell holds its top and left edges.
///
/// ```
/// # use foesmith::{Vec2, nav::{Cell, cell_of}};
/// assert_eq!(cell_of(Vec2::new(2.0, -0.25)), Cell::new(2, -1));
/// ```
#[inline]
pub fn cell_of(pos: Vec2) -> Cell {
    Cell::new(floor(pos.x), floor(pos.y))
}

/// `f32::floor` is a library call on plain x86-64, and this runs several times for every agent in every tick.
#[inline]
pub(super) fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(value < whole as f32))
}

/// The rectangle of cells from `low` to `high`, with both, row by row.
#[inline]
pub(crate) fn cells_between(low: Cell, high: Cell) -> impl Iterator<Item = Cell> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| Cell::new(x, y)))
}

/// The middle of a cell.
///
/// ```
/// # use foesmith::{Vec2, nav::{Cell, center_of}};
/// assert_eq!(center_of(Cell::new(2, 0)), Vec2::new(2.5, 0.5));
/// ```
#[inline]
pub fn center_of(cell: Cell) -> Vec2 {
    cell.as_vec2() + 0.5
}
