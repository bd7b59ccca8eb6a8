//! Distance fields: Dijkstra's search outwards from one cell, grown only as far as it is needed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::walker::Walker;
use super::{Cell, Grid};

/// The cost of the cheapest way to a source from each cell of a window onto the grid.
pub(crate) struct Field {
    walker: Walker,
    source: Cell,
    origin: Cell,
    size: IVec2,
    /// Row by row. Those up to `settled` are final.
    distances: Vec<f32>,
    settled: f32,
    /// Each holds a distance's bits above a cell's row and column in the window, and so sorts by distance.
    frontier: BinaryHeap<Reverse<u64>>,
}

impl Field {
    /// Covers the cells up to `reach` rows and columns from `source`, which is on the grid.
    pub fn around(grid: &Grid, walker: Walker, source: Cell, reach: i32) -> Self {
        let origin = source.saturating_sub(Cell::splat(reach)).max(Cell::ZERO);
        let end = source.saturating_add(Cell::splat(reach)).min(Cell::new(grid.width(), grid.height()) - 1);
        let size = end - origin + 1;
        let distances = vec![f32::INFINITY; size.element_product() as usize];
        let mut field = Self { walker, source, origin, size, distances, settled: 0.0, frontier: BinaryHeap::new() };
        field.offer(source, 0.0);
        field
    }

    pub fn walker(&self) -> Walker {
        self.walker
    }

    pub fn source(&self) -> Cell {
        self.source
    }

    pub fn origin(&self) -> Cell {
        self.origin
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The window's cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (origin, size) = (self.origin, self.size);
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| origin + Cell::new(x, y)))
    }

    /// `None` until the field has grown over the cell.
    #[inline]
    pub fn distance(&self, cell: Cell) -> Option<f32> {
        Some(self.distances[self.index(cell)?]).filter(|&distance| distance <= self.settled)
    }

    /// Whether it has reached every cell that it can.
    pub fn is_complete(&self) -> bool {
        self.frontier.is_empty()
    }

    /// Grows until it covers `cell`, it has covered all within `limit`, or `nodes` run out. Returns the distance.
    pub fn grow_to(&mut self, grid: &Grid, cell: Cell, limit: f32, nodes: &mut usize) -> Option<f32> {
        while self.distance(cell).is_none() && self.settled <= limit && *nodes > 0 && self.expand(grid, |_| 0.0) {
            *nodes -= 1;
        }
        self.distance(cell).filter(|&distance| distance <= limit)
    }

    /// Grows over the whole window, paying `toll` to cross each cell. Returns how many nodes that took.
    pub(super) fn complete(&mut self, grid: &Grid, toll: impl Fn(Cell) -> f32) -> usize {
        std::iter::from_fn(|| self.expand(grid, &toll).then_some(())).count()
    }

    /// Starts again with every cell that `head_start` gives a distance, of 0 or more, as a source.
    pub(super) fn reseed(&mut self, walker: Walker, head_start: impl Fn(&Self, Cell) -> Option<f32>) {
        let seeds: Vec<_> = self.cells().filter_map(|cell| Some((cell, head_start(self, cell)?))).collect();
        self.distances.fill(f32::INFINITY);
        self.frontier.clear();
        (self.walker, self.settled) = (walker, 0.0);
        seeds.into_iter().for_each(|(cell, distance)| self.offer(cell, distance));
    }

    /// The cells from `start` downhill, without it, for as long as there is a lower one.
    pub fn descent<'a>(&'a self, grid: &'a Grid, start: Cell) -> impl Iterator<Item = Cell> + 'a {
        // Open ground has many ways that cost the same. The one nearest the line through the source looks straight.
        let line =
            if self.walker.diagonal { (self.source - start).as_vec2().normalize_or_zero() } else { [0.0; 2].into() };
        let mut cell = start;
        std::iter::from_fn(move || {
            let here = self.distance(cell)?;
            let mut best = (f32::INFINITY, None);
            self.walker.each_step(grid, cell, |next, step| {
                if let Some(there) = self.distance(next).filter(|&there| there < here) {
                    let straying = line.perp_dot((next - start).as_vec2()).abs();
                    let score = there + step * (1.0 + 0.005 * straying);
                    if score < best.0 {
                        best = (score, Some(next));
                    }
                }
            });
            cell = best.1?;
            Some(cell)
        })
    }

    /// Settles the nearest cell of the frontier, if there is one.
    #[inline]
    fn expand(&mut self, grid: &Grid, toll: impl Fn(Cell) -> f32) -> bool {
        while let Some(Reverse(key)) = self.frontier.pop() {
            let distance = f32::from_bits((key >> 32) as u32);
            let cell = self.origin + Cell::new(i32::from(key as u16), i32::from((key >> 16) as u16));
            if self.index(cell).is_some_and(|index| self.distances[index] == distance) {
                self.settled = distance;
                let (walker, leaving) = (self.walker, distance + toll(cell));
                // Where rounding would swallow a step, the field must still slope.
                walker.each_step(grid, cell, |next, step| self.offer(next, (leaving + step).max(distance.next_up())));
                return true;
            }
        }
        false
    }

    #[inline]
    fn offer(&mut self, cell: Cell, distance: f32) {
        if let Some(index) = self.index(cell).filter(|&index| distance < self.distances[index]) {
            self.distances[index] = distance;
            let local = (cell - self.origin).as_u64vec2();
            self.frontier.push(Reverse(u64::from(distance.to_bits()) << 32 | local.y << 16 | local.x));
        }
    }

    #[inline]
    fn index(&self, cell: Cell) -> Option<usize> {
        let local = cell.wrapping_sub(self.origin);
        local.as_uvec2().cmplt(self.size.as_uvec2()).all().then(|| (local.y * self.size.x + local.x) as usize)
    }
}
