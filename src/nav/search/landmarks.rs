//! Landmarks, or differential heuristics (Goldberg and Harrelson's ALT, 2005): with the cost from a landmark to every
//! cell, the difference between two cells bounds the cost between them far better than their distance does.
//!
//! A landmark takes a search of the whole map, and holds only until a tile changes. So landmarks are made a little at
//! a time, in proportion to the searching that the grid has had: a map that keeps changing gets none.

use super::flood::Flood;
use super::padded_grid::PaddedGrid;
use crate::nav::clearance::Clearance;
use crate::nav::{Cell, Grid};

const LANDMARKS: usize = 8;
/// Cells in all the tables of one pathfinder. A larger grid gets no landmarks.
const MAX_CELLS: usize = 1 << 21;
/// Grids and body sizes that are remembered.
const MAX_TABLES: usize = 8;
/// Cells of a landmark's search that are allowed for each node that a path search expands.
const CELLS_PER_NODE: usize = 6;
/// The most that the dearest ground may cost, in steps on the cheapest.
const MAX_COST_RATIO: f32 = 1024.0;

/// One cell's distances from the landmarks. They fill one vector register.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Distances([i16; LANDMARKS]);

/// The grid's revision, the body's span, and whether it steps diagonally.
type Key = (u64, usize, bool);

/// The tables of the latest grids, the one in use last.
#[derive(Default)]
pub(super) struct LandmarkCache(Vec<Landmarks>);

impl LandmarkCache {
    /// Makes these the landmarks in use.
    pub fn select(&mut self, grid: &Grid, open: &Clearance, diagonal: bool) {
        let key = (grid.revision(), open.span, diagonal);
        let known = self.0.iter().position(|it| it.key == key).map(|index| self.0.remove(index));
        let room = (MAX_CELLS / grid.costs().len()).clamp(1, MAX_TABLES);
        self.0.drain(..self.0.len().saturating_sub(room - 1));
        self.0.push(known.unwrap_or_else(|| Landmarks { key, ..Landmarks::default() }));
    }

    pub fn selected(&mut self) -> &mut Landmarks {
        self.0.last_mut().expect("a search selects its landmarks when it begins")
    }
}

#[derive(Default)]
pub(super) struct Landmarks {
    key: Key,
    /// The connected region that all lie in, once work has begun. They bound no way in any other.
    region: Option<u32>,
    /// Nodes that searches have expanded, and cells that have been prepared.
    searched: usize,
    prepared: usize,
    padded: Option<PaddedGrid>,
    /// By index of the padded grid. 0 for the landmarks that are not ready.
    table: Vec<Distances>,
    count: usize,
    /// The distance, in steps on the cheapest ground, that the table's highest number stands for.
    longest: f32,
    /// The next landmark's search, and each cell's distances to the nearest and the furthest landmark before it.
    next: Option<(Flood, Vec<[f32; 2]>)>,
}

impl Landmarks {
    /// Whether a grid can have any.
    pub fn are_possible_on(grid: &Grid) -> bool {
        grid.costs().len() <= MAX_CELLS && grid.highest_cost() <= MAX_COST_RATIO * grid.lowest_cost()
    }

    /// Whether they can be of use to a search from this cell.
    pub fn serve(&self, open: &Clearance, from: Cell) -> bool {
        self.region.is_none() || self.region == open.region(from)
    }

    /// Notes the work of a search that they [`serve`](Self::serve).
    pub fn record_search(&mut self, nodes: usize) {
        self.searched += nodes;
    }

    /// `None` until there is a landmark.
    pub fn padded(&self) -> Option<&PaddedGrid> {
        self.padded.as_ref().filter(|_| self.count > 0)
    }

    /// Works on the next landmark as far as earlier searches allow, taking that from `nodes`. They must
    /// [`serve`](Self::serve) `from`. True once there is no more to do for now.
    pub fn prepare(&mut self, grid: &Grid, open: &Clearance, from: Cell, nodes: &mut usize) -> bool {
        let allowance = self.searched.saturating_sub(grid.walkable_count() / 2).saturating_mul(CELLS_PER_NODE);
        while self.count < LANDMARKS && self.prepared < allowance {
            if *nodes == 0 {
                return false;
            }
            let padded = self.padded.get_or_insert_with(|| PaddedGrid::new(grid, open, self.key.2));
            let (flood, _) = self.next.get_or_insert_with(|| {
                let mut flood = Flood::new(padded);
                self.region = open.region(from);
                flood.start(padded.index(open.nearest(Cell::ZERO, self.region).unwrap_or(from)));
                (flood, vec![[f32::INFINITY, 0.0]; padded.costs.len()])
            });
            // A cell takes about half as long as a node.
            let done = flood.run(padded, (allowance - self.prepared).min(nodes.saturating_mul(2)));
            self.prepared += done;
            *nodes = nodes.saturating_sub(done.div_ceil(2));
            if flood.is_complete() {
                self.finish_landmark();
            }
        }
        true
    }

    /// Copies the flood into the table, and starts it again from a cell that is far from all landmarks. One at the
    /// map's edge is preferred, since a landmark bounds best the ways that lead towards it or away.
    #[inline(never)]
    fn finish_landmark(&mut self) {
        let Some((flood, extremes)) = &mut self.next else { return };
        if self.count == 0 {
            // No two cells are more than twice as far apart as the furthest is from this landmark.
            let furthest = flood.distances.iter().copied().filter(|it| it.is_finite()).fold(1.0, f32::max);
            self.longest = 2.01 * furthest;
            self.table = vec![Distances([0; LANDMARKS]); extremes.len()];
        }
        let (scale, mut best) = (f32::from(i16::MAX) / self.longest, (0.0, 0));
        for (index, (&distance, [nearest, furthest])) in flood.distances.iter().zip(extremes).enumerate() {
            if distance < f32::INFINITY {
                self.table[index].0[self.count % LANDMARKS] = (distance * scale) as i16;
                *nearest = if distance < *nearest { distance } else { *nearest };
                *furthest = if distance > *furthest { distance } else { *furthest };
                let score = *nearest * (*furthest * *furthest) * (*furthest * *furthest);
                if score >= best.0 {
                    best = (score, index);
                }
            }
        }
        self.count += 1;
        flood.start(best.1);
        self.next.take_if(|_| self.count == LANDMARKS);
    }

    /// The least that the way from an index of the padded grid to `goal` can cost, in steps on the cheapest ground.
    #[inline(always)]
    pub fn bound_to(&self, goal: usize) -> impl Fn(usize) -> f64 {
        let (table, at_goal) = (&self.table[..], self.table[goal].0);
        // Each step of a flood may have been rounded up by its last bit.
        let discount = (1.0 - f64::from(f32::EPSILON * (self.longest + 256.0))).max(0.0);
        let unit = f64::from(self.longest) / f64::from(i16::MAX) * discount;
        move |index| {
            let (here, mut widest) = (&table[index].0, 0);
            for landmark in 0..LANDMARKS {
                let gap = here[landmark].wrapping_sub(at_goal[landmark]);
                widest = gap.max(gap.wrapping_neg()).max(widest);
            }
            // Rounding to whole numbers can widen a gap by one, and the scaling before it by a hair.
            (f64::from(widest) - 1.01) * unit
        }
    }
}
