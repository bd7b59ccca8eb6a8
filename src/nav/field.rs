//! Distance fields (flow fields, Dijkstra maps): a search outwards from one cell, grown only as far as it is needed.

use glam::{IVec2, Vec2};

use super::move_class::MoveClass;
use super::wavefront::Wavefront;
use super::{Cell, Grid, cells_between};

/// Rows and columns round its source that a new field has memory for.
const FIRST_REACH: i32 = 24;

/// The cost of the cheapest way to a source from each cell of a window onto the grid.
pub(crate) struct DistanceField {
    move_class: MoveClass,
    source: Cell,
    bounds: Window,
    /// The part of `bounds` that has memory. It widens as the field grows.
    window: Window,
    /// Row by row. Those that the frontier has passed are final.
    distances: Vec<f32>,
    frontier: Wavefront,
}

impl DistanceField {
    /// Covers the cells up to `reach` rows and columns from `source`, which is on the grid.
    pub fn around(grid: &Grid, move_class: MoveClass, source: Cell, reach: i32) -> Self {
        let bounds = Window::around(source, reach).within(Window { origin: Cell::ZERO, size: grid.size() });
        let window = Window::around(source, FIRST_REACH).within(bounds);
        let distances = vec![f32::INFINITY; window.size.element_product() as usize];
        let frontier = Wavefront::new(move_class.cheapest_step(grid));
        let mut field = Self { move_class, source, bounds, window, distances, frontier };
        field.relax(source, 0.0);
        field
    }

    pub fn move_class(&self) -> MoveClass {
        self.move_class
    }

    pub fn source(&self) -> Cell {
        self.source
    }

    pub fn origin(&self) -> Cell {
        self.window.origin
    }

    pub fn size(&self) -> IVec2 {
        self.window.size
    }

    /// The window's cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let Window { origin, size } = self.window;
        cells_between(origin, origin + size - 1)
    }

    /// `None` until the field has grown over the cell.
    #[inline]
    pub fn distance(&self, cell: Cell) -> Option<f32> {
        Some(self.distances[self.window.index(cell)?]).filter(|&distance| distance <= self.frontier.settled())
    }

    /// Whether it has reached every cell that it can.
    pub fn is_complete(&self) -> bool {
        self.frontier.is_empty()
    }

    /// Grows until it covers `cell`, it has covered all within `limit`, or `nodes` run out. Returns the distance.
    pub fn grow_to(&mut self, grid: &Grid, cell: Cell, limit: f32, nodes: &mut usize) -> Option<f32> {
        while self.distance(cell).is_none()
            && self.frontier.settled() <= limit
            && *nodes > 0
            && self.expand(grid, |_| 0.0)
        {
            *nodes -= 1;
        }
        self.distance(cell).filter(|&distance| distance <= limit)
    }

    /// Grows over the whole window, paying `extra_cost` to cross each cell. Returns how many nodes that took.
    pub(super) fn complete(&mut self, grid: &Grid, extra_cost: impl Fn(Cell) -> f32) -> usize {
        std::iter::from_fn(|| self.expand(grid, &extra_cost).then_some(())).count()
    }

    /// Starts again with every cell that `seed` gives a distance, of 0 or more, as a source.
    pub(super) fn reseed(&mut self, grid: &Grid, move_class: MoveClass, seed: impl Fn(&Self, Cell) -> Option<f32>) {
        let seeds: Vec<_> = self.cells().filter_map(|cell| Some((cell, seed(self, cell)?))).collect();
        self.distances.fill(f32::INFINITY);
        (self.move_class, self.frontier) = (move_class, Wavefront::new(move_class.cheapest_step(grid)));
        seeds.into_iter().for_each(|(cell, distance)| self.relax(cell, distance));
    }

    /// The cells from `start` downhill, without it, for as long as there is a lower one.
    pub fn descent<'a>(&'a self, grid: &'a Grid, start: Cell) -> impl Iterator<Item = Cell> + 'a {
        // Open ground has many ways that cost the same. The one nearest the line through the source looks straight.
        let line =
            if self.move_class.diagonal { (self.source - start).as_vec2().normalize_or_zero() } else { Vec2::ZERO };
        let mut cell = start;
        std::iter::from_fn(move || {
            let here = self.distance(cell)?;
            let mut best = (f32::INFINITY, None);
            self.move_class.each_step(grid, cell, |next, step| {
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
    fn expand(&mut self, grid: &Grid, extra_cost: impl Fn(Cell) -> f32) -> bool {
        while let Some((distance, packed)) = self.frontier.pop() {
            let cell = Cell::new(i32::from(packed as u16), (packed >> 16) as i32);
            if self.window.index(cell).is_some_and(|index| self.distances[index] == distance) {
                let (move_class, least) = (self.move_class, distance.next_up());
                // Where rounding would swallow a step, the field must still slope.
                move_class.each_step(grid, cell, |next, step| {
                    self.relax(next, (distance + step + extra_cost(next)).max(least))
                });
                return true;
            }
        }
        false
    }

    #[inline]
    fn relax(&mut self, cell: Cell, distance: f32) {
        let Some(index) = self.window.index(cell).or_else(|| self.widen_to(cell)) else { return };
        if distance < self.distances[index] {
            self.distances[index] = distance;
            self.frontier.push(distance, (cell.y << 16 | cell.x) as u32);
        }
    }

    /// Takes in a cell beside the window, if it is within bounds, and returns its index.
    #[cold]
    fn widen_to(&mut self, cell: Cell) -> Option<usize> {
        self.bounds.index(cell)?;
        let wider = Window::around(self.source, 2 * (cell - self.source).abs().max_element()).within(self.bounds);
        let mut distances = vec![f32::INFINITY; wider.size.element_product() as usize];
        for (row, y) in self.distances.chunks(self.window.size.x as usize).zip(0..) {
            let start = wider.index(self.window.origin + Cell::new(0, y))?;
            distances[start..][..row.len()].copy_from_slice(row);
        }
        (self.window, self.distances) = (wider, distances);
        wider.index(cell)
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy)]
struct Window {
    origin: Cell,
    size: IVec2,
}

impl Window {
    fn around(middle: Cell, reach: i32) -> Self {
        let reach = reach.clamp(0, i32::from(u16::MAX));
        Self { origin: middle - reach, size: IVec2::splat(2 * reach + 1) }
    }

    fn within(self, other: Self) -> Self {
        let origin = self.origin.max(other.origin);
        Self { origin, size: (self.origin + self.size).min(other.origin + other.size) - origin }
    }

    /// The cell's place in row order.
    #[inline]
    fn index(self, cell: Cell) -> Option<usize> {
        let local = cell.wrapping_sub(self.origin);
        local.as_uvec2().cmplt(self.size.as_uvec2()).all().then(|| (local.y * self.size.x + local.x) as usize)
    }
}
