//! The navigation grid: the terrain of each cell, and what is derived from it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use glam::{IVec2, Vec2};

use super::bits::BitGrid;
use super::borders::{Borders, is_border};
use super::clearance::{Clearance, span_of};
use super::{Cell, Terrain, cells_between, center_of};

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
    /// The cells' terrain, in row order. Its parts are kept apart, since sight reads one and searches another.
    flags: Vec<u8>,
    costs: Vec<f32>,
    /// 0 for none. Empty until a cell has one.
    speeds: Vec<f32>,
    /// How many walkable cells have each cost, by the cost's bits, which sort as positive floats do.
    cost_counts: BTreeMap<u32, usize>,
    /// The first of those costs, which every moving agent asks for in every tick.
    lowest_cost: f32,
    walkable_count: usize,
    borders: Borders,
    narrow: Clearance,
    /// By span. Each is made when first asked for, and all are dropped when a wall changes.
    wide: OnceLock<Vec<OnceLock<Clearance>>>,
    revision: u64,
}

impl Grid {
    /// Makes a grid by asking for each cell's terrain, in row order. Costs and speeds are clamped to
    /// 0.000001..=1,000,000.
    ///
    /// # Panics
    ///
    /// If a side is negative or over 4,096.
    pub fn new(width: i32, height: i32, mut terrain: impl FnMut(Cell) -> Terrain) -> Grid {
        let size = IVec2::new(width, height);
        assert!(size.min_element() >= 0 && size.max_element() <= MAX_SIDE, "a grid's sides are 0 to {MAX_SIDE} cells");
        let count = (width * height) as usize;
        let (mut flags, mut costs, mut speeds) = (vec![0; count], vec![0.0; count], Vec::new());
        let (mut open, mut revision) = (BitGrid::new(width, height), scramble((width as u64) << 32 | height as u64));
        let (mut cost_counts, mut walkable_costs) = (BTreeMap::new(), Vec::with_capacity(width as usize));
        for y in 0..height {
            for cell in (0..width).map(|x| Cell::new(x, y)) {
                let (index, terrain) = ((y * width + cell.x) as usize, with_sane_numbers(terrain(cell)));
                (flags[index], costs[index]) = (terrain.flags(), terrain.cost);
                if let Some(speed) = terrain.speed {
                    speeds.resize(count, 0.0);
                    speeds[index] = speed;
                }
                revision ^= fingerprint(index, terrain);
                if terrain.is_walkable() {
                    open.set(open.index(cell), true);
                    walkable_costs.push(terrain.cost.to_bits());
                }
            }
            for alike in walkable_costs.chunk_by(|a, b| a == b) {
                *cost_counts.entry(alike[0]).or_default() += alike.len();
            }
            walkable_costs.clear();
        }
        Grid {
            lowest_cost: lowest_of(&cost_counts),
            walkable_count: cost_counts.values().sum(),
            borders: Borders::new(&open, if cost_counts.len() > 1 { &costs } else { &[] }, size),
            narrow: Clearance::new(open, size),
            wide: OnceLock::new(),
            size,
            flags,
            costs,
            speeds,
            cost_counts,
            revision,
        }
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
        if !self.contains(cell) {
            return Terrain::WALL;
        }
        // Reads that cannot panic are compiled away for a caller that wants only a flag.
        let index = self.index(cell);
        let cost = if index < self.costs.len() { self.costs[index] } else { 1.0 };
        let speed = if index < self.speeds.len() { self.speeds[index] } else { 0.0 };
        Terrain::from_flags(self.flags[index], cost, if speed > 0.0 { Some(speed) } else { None })
    }

    /// Whether the cell is on the grid, and is neither solid nor a pit.
    #[inline]
    pub fn is_walkable(&self, cell: Cell) -> bool {
        self.narrow.is_open(cell)
    }

    /// Changes a cell, in constant time. Outside the grid it does nothing.
    pub fn set(&mut self, cell: Cell, terrain: Terrain) {
        let terrain = with_sane_numbers(terrain);
        if !self.contains(cell) || self.terrain(cell) == terrain {
            return;
        }
        let (index, old) = (self.index(cell), self.terrain(cell));
        (self.flags[index], self.costs[index]) = (terrain.flags(), terrain.cost);
        if terrain.speed.is_some() || !self.speeds.is_empty() {
            self.speeds.resize(self.flags.len(), 0.0);
            self.speeds[index] = terrain.speed.unwrap_or(0.0);
        }
        self.revision ^= fingerprint(index, old) ^ fingerprint(index, terrain);
        if terrain.is_walkable() {
            *self.cost_counts.entry(terrain.cost.to_bits()).or_default() += 1;
        }
        if old.is_walkable() {
            let count = self.cost_counts.entry(old.cost.to_bits()).or_default();
            *count -= 1;
            if *count == 0 {
                self.cost_counts.remove(&old.cost.to_bits());
            }
        }
        self.lowest_cost = lowest_of(&self.cost_counts);
        if old.is_walkable() != terrain.is_walkable() {
            self.walkable_count =
                self.walkable_count + usize::from(terrain.is_walkable()) - usize::from(old.is_walkable());
            self.narrow.set(cell, terrain.is_walkable());
            self.wide.take();
        }
        if !self.is_uniform() || self.borders.count > 0 {
            for near in cells_between(self.clamp(cell - 1), self.clamp(cell + 1)) {
                self.borders.set(near, is_border(self, near));
            }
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
    /// it is wide and close to a wall's corner: see [`MoveClass::cell_at`](super::move_class::MoveClass::cell_at).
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

    /// What a step costs, or a run of diagonal and then straight steps over ground of one cost: its length, half of it
    /// on the ground at each end. Both are on the grid.
    #[inline]
    pub(super) fn leg_cost(&self, from: Cell, to: Cell) -> f64 {
        let size = (to - from).abs();
        let length = f64::from(size.max_element() - size.min_element())
            + f64::from(size.min_element()) * std::f64::consts::SQRT_2;
        length * 0.5 * (f64::from(self.costs[self.index(from)]) + f64::from(self.costs[self.index(to)]))
    }

    /// The lowest cost of any walkable cell.
    pub(crate) fn lowest_cost(&self) -> f32 {
        self.lowest_cost
    }

    /// The highest cost of any walkable cell.
    pub(super) fn highest_cost(&self) -> f32 {
        self.cost_counts.keys().next_back().map_or(1.0, |&bits| f32::from_bits(bits))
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

    /// Whether all walkable cells are crossed at the pace that their one cost gives.
    pub(super) fn has_one_pace(&self) -> bool {
        self.is_uniform() && self.speeds.is_empty()
    }

    pub(super) fn borders(&self) -> &Borders {
        &self.borders
    }

    /// How many cells are walkable.
    pub(super) fn walkable_count(&self) -> usize {
        self.walkable_count
    }

    /// Every cell's cost, in row order.
    pub(super) fn costs(&self) -> &[f32] {
        &self.costs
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

#[inline]
fn with_sane_numbers(terrain: Terrain) -> Terrain {
    let sane = |number: f32| if number.is_nan() { 1.0 } else { number.clamp(1.0 / MAX_COST, MAX_COST) };
    Terrain { cost: sane(terrain.cost), speed: terrain.speed.map(sane), ..terrain }
}

fn lowest_of(cost_counts: &BTreeMap<u32, usize>) -> f32 {
    cost_counts.keys().next().map_or(1.0, |&bits| f32::from_bits(bits))
}

fn corner_shift(radius: f32) -> f32 {
    if span_of(radius).is_multiple_of(2) { 0.5 } else { 0.0 }
}

#[inline]
fn fingerprint(index: usize, terrain: Terrain) -> u64 {
    let hash = scramble((index as u64) << 40 | u64::from(terrain.flags()) << 32 | u64::from(terrain.cost.to_bits()));
    terrain.speed.map_or(hash, |speed| scramble(hash ^ u64::from(speed.to_bits())))
}

#[inline]
fn scramble(value: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&value.to_le_bytes())
}

#[cfg(test)]
mod tests;
