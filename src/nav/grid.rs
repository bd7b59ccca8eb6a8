use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use glam::{IVec2, Vec2};

use super::clearance::{Clearance, span_of};
use super::{Cell, Terrain, center_of};

/// The longest side of a grid, in cells.
pub(crate) const MAX_SIDE: i32 = 4096;
/// The widest body, in cells. It bounds the memory that the clearances of different sizes can take.
const MAX_SPAN: usize = 128;
/// Costs are kept between this and its inverse, so that every sum of them is finite and grows.
const MAX_COST: f32 = 1e6;

/// A rectangle of cells. Everything outside it is [`Terrain::WALL`].
///
/// ```
/// use foesmith::nav::{Cell, Grid, Terrain};
///
/// let mut grid = Grid::new(8, 4, |cell| if cell.x == 3 { Terrain::WALL } else { Terrain::FLOOR });
/// assert!(!grid.is_walkable(Cell::new(3, 1)));
///
/// grid.set(Cell::new(3, 1), Terrain::FLOOR);
/// assert!(grid.is_walkable(Cell::new(3, 1)));
/// assert_eq!(grid.terrain(Cell::new(-1, 0)), Terrain::WALL);
/// ```
#[derive(Clone)]
pub struct Grid {
    size: IVec2,
    cells: Vec<Terrain>,
    /// How many walkable cells have each cost, by the cost's bits, which sort as positive floats do.
    cost_counts: BTreeMap<u32, usize>,
    narrow: Clearance,
    /// By span. Each is made when first asked for, and all are dropped when a wall changes.
    wide: OnceLock<Vec<OnceLock<Clearance>>>,
    revision: u64,
}

impl Grid {
    /// Makes a grid by asking for each cell's terrain, in row order. Costs are clamped to 0.000001..=1,000,000.
    ///
    /// # Panics
    ///
    /// If a side is negative or over 4,096.
    pub fn new(width: i32, height: i32, mut terrain: impl FnMut(Cell) -> Terrain) -> Grid {
        let size = IVec2::new(width, height);
        assert!(size.min_element() >= 0 && size.max_element() <= MAX_SIDE, "a grid's sides are 0 to {MAX_SIDE} cells");
        let (mut cells, mut narrow) = (Vec::with_capacity((width * height) as usize), Clearance::new(size));
        let mut revision = scramble((width as u64) << 32 | height as u64);
        for y in 0..height {
            for cell in (0..width).map(|x| Cell::new(x, y)) {
                let terrain = with_sane_cost(terrain(cell));
                narrow.set(cell, !terrain.solid);
                revision ^= fingerprint(cells.len(), terrain);
                cells.push(terrain);
            }
        }
        let mut cost_counts = BTreeMap::new();
        for alike in cells.chunk_by(|a, b| a == b).filter(|alike| !alike[0].solid) {
            *cost_counts.entry(alike[0].cost.to_bits()).or_default() += alike.len();
        }
        Grid { size, cells, cost_counts, narrow, wide: OnceLock::new(), revision }
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.size.x
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.size.y
    }

    /// The numbers of columns and rows.
    pub(crate) fn size(&self) -> IVec2 {
        self.size
    }

    /// The nearest cell that is on the grid.
    pub(crate) fn clamp(&self, cell: Cell) -> Cell {
        cell.min(self.size - 1).max(Cell::ZERO)
    }

    /// Whether the cell is on the grid.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32
    }

    /// What is in a cell.
    #[inline]
    pub fn terrain(&self, cell: Cell) -> Terrain {
        if self.contains(cell) { self.cells[self.index(cell)] } else { Terrain::WALL }
    }

    /// Whether the cell is on the grid and not solid.
    #[inline]
    pub fn is_walkable(&self, cell: Cell) -> bool {
        self.narrow.is_open(cell)
    }

    /// Changes a cell, in constant time. Outside the grid it does nothing.
    pub fn set(&mut self, cell: Cell, terrain: Terrain) {
        let terrain = with_sane_cost(terrain);
        if !self.contains(cell) || self.terrain(cell) == terrain {
            return;
        }
        let index = self.index(cell);
        let old = std::mem::replace(&mut self.cells[index], terrain);
        self.revision ^= fingerprint(index, old) ^ fingerprint(index, terrain);
        if !terrain.solid {
            *self.cost_counts.entry(terrain.cost.to_bits()).or_default() += 1;
        }
        if !old.solid {
            let count = self.cost_counts.entry(old.cost.to_bits()).or_default();
            *count -= 1;
            if *count == 0 {
                self.cost_counts.remove(&old.cost.to_bits());
            }
        }
        if old.solid != terrain.solid {
            self.narrow.set(cell, !terrain.solid);
            self.wide.take();
        }
    }

    /// A hash of the size and terrain: compare it for equality only. It also tells a grid from its replacement.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether a body of this radius touches no wall at the cell's [`stand_point`](Self::stand_point).
    #[inline]
    pub(crate) fn fits(&self, cell: Cell, radius: f32) -> bool {
        self.clearance(radius).is_some_and(|clearance| clearance.is_open(cell))
    }

    /// Where a body stands for this cell: the centre, or the bottom right corner if it spans an even number of cells.
    pub(crate) fn stand_point(&self, cell: Cell, radius: f32) -> Vec2 {
        center_of(cell) + corner_shift(radius)
    }

    /// The cell whose stand point is nearest to `pos`. A body that is clear of the walls at `pos` fits there, unless
    /// it is wide and close to a wall's corner: see [`Walker::cell_at`](super::walker::Walker::cell_at).
    pub(crate) fn stand_cell(&self, pos: Vec2, radius: f32) -> Cell {
        super::cell_of(pos - corner_shift(radius))
    }

    /// Whether a body fits both cells and can walk from one to the other. It does not search.
    pub(crate) fn connected(&self, a: Cell, b: Cell, radius: f32) -> bool {
        self.clearance(radius).is_some_and(|open| open.region(a).is_some_and(|region| open.region(b) == Some(region)))
    }

    /// The nearest cell that a body fits. Ties go to the first in row order.
    pub(crate) fn nearest_walkable(&self, cell: Cell, radius: f32) -> Option<Cell> {
        self.clearance(radius)?.nearest(cell, None)
    }

    /// The cell nearest to `goal` that a body can walk to from `from`. `None` if it does not fit `from`.
    pub(crate) fn nearest_connected(&self, from: Cell, goal: Cell, radius: f32) -> Option<Cell> {
        let clearance = self.clearance(radius)?;
        clearance.nearest(goal, Some(clearance.region(from)?))
    }

    /// What a step to a neighbouring cell costs: its length, half of it on each cell's ground.
    pub(crate) fn step_cost(&self, from: Cell, to: Cell) -> f64 {
        let length = if from.x != to.x && from.y != to.y { std::f64::consts::SQRT_2 } else { 1.0 };
        length * 0.5 * (f64::from(self.terrain(from).cost) + f64::from(self.terrain(to).cost))
    }

    /// The lowest cost of any walkable cell.
    pub(crate) fn lowest_cost(&self) -> f32 {
        self.cost_counts.keys().next().map_or(1.0, |&bits| f32::from_bits(bits))
    }

    /// Whether all walkable cells cost the same.
    pub(crate) fn is_uniform(&self) -> bool {
        self.cost_counts.len() <= 1
    }

    /// `None` for a body too wide to fit anywhere.
    #[inline]
    pub(super) fn clearance(&self, radius: f32) -> Option<&Clearance> {
        match span_of(radius) {
            1 => Some(&self.narrow),
            span => {
                let wide = self.wide.get_or_init(|| vec![OnceLock::new(); MAX_SPAN + 1]);
                Some(wide.get(span)?.get_or_init(|| self.narrow.widened(span)))
            }
        }
    }

    /// Every cell's terrain, in row order.
    pub(super) fn cells(&self) -> &[Terrain] {
        &self.cells
    }

    /// A cell's place in row order.
    #[inline]
    pub(super) fn index(&self, cell: Cell) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Grid").field("width", &self.size.x).field("height", &self.size.y).finish_non_exhaustive()
    }
}

fn with_sane_cost(terrain: Terrain) -> Terrain {
    Terrain { cost: if terrain.cost.is_nan() { 1.0 } else { terrain.cost.clamp(1.0 / MAX_COST, MAX_COST) }, ..terrain }
}

fn corner_shift(radius: f32) -> f32 {
    if span_of(radius).is_multiple_of(2) { 0.5 } else { 0.0 }
}

fn fingerprint(index: usize, terrain: Terrain) -> u64 {
    let Terrain { solid, opaque, cost, platform, ladder } = terrain;
    let flags =
        [solid, opaque, platform, ladder].into_iter().fold(index as u64, |bits, flag| bits << 1 | u64::from(flag));
    scramble(flags << 32 | u64::from(cost.to_bits()))
}

fn scramble(value: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&value.to_le_bytes())
}

#[cfg(test)]
mod tests;
