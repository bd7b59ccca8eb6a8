//! Optimal path search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Cell, Grid, NoPath, Path, PathOptions};

/// Finds cheapest paths. Keep one and use it again: it holds the search's working memory.
#[derive(Default)]
pub struct Pathfinder {
    query: (Cell, Cell, PathOptions),
    revision: u64,
    nodes: Vec<(f64, Cell)>,
    open: BinaryHeap<Reverse<(u64, Reverse<u64>, i32, i32)>>,
    visited: Vec<Cell>,
}

impl Pathfinder {
    /// The cheapest path from one cell to another.
    pub fn find(&mut self, grid: &Grid, from: Cell, to: Cell, options: PathOptions) -> Result<Path, NoPath> {
        self.begin(grid, from, to, options);
        self.resume(grid, &mut { usize::MAX }).unwrap_or(Err(NoPath::NodeLimit))
    }

    /// How many nodes the last search has expanded.
    pub(crate) fn expanded(&self) -> usize {
        self.visited.len()
    }

    /// The cells that the last search has reached.
    pub(crate) fn visited(&self) -> impl Iterator<Item = Cell> {
        self.visited.iter().copied()
    }

    /// Sets up a search for [`resume`](Self::resume) to carry out.
    pub(crate) fn begin(&mut self, grid: &Grid, from: Cell, to: Cell, options: PathOptions) {
        (self.query, self.revision) = ((from, to, options), grid.revision());
        self.open.clear();
        self.visited.clear();
        if grid.connected(from, to, options.radius) {
            self.nodes.clear();
            self.nodes.resize(grid.cells().len(), (f64::INFINITY, from));
            self.nodes[grid.index(from)].0 = 0.0;
            self.open.push(Reverse((0, Reverse(0), from.x, from.y)));
        }
    }

    /// Searches on, taking what it expands from `nodes`. `None`: they ran out first.
    pub(crate) fn resume(&mut self, grid: &Grid, nodes: &mut usize) -> Option<Result<Path, NoPath>> {
        let (from, to, options) = self.query;
        if grid.revision() != self.revision {
            self.begin(grid, from, to, options);
        }
        let fits = |cell| grid.fits(cell, options.radius);
        if !fits(from) || !fits(to) {
            return Some(Err(if fits(from) { NoPath::GoalBlocked } else { NoPath::StartBlocked }));
        }
        while let Some(&Reverse((_, Reverse(cost), x, y))) = self.open.peek() {
            let (cell, cost) = (Cell::new(x, y), f64::from_bits(cost));
            if cell == to {
                let parent = |&cell: &Cell| (cell != from).then(|| self.nodes[grid.index(cell)].1);
                let mut cells: Vec<_> = std::iter::successors(Some(to), parent).collect();
                cells.reverse();
                return Some(Ok(Path { cells, cost }));
            }
            if options.max_nodes.is_some_and(|max| self.expanded() >= max) {
                return Some(Err(NoPath::NodeLimit));
            }
            *nodes = nodes.checked_sub(1)?;
            self.open.pop();
            if cost > self.nodes[grid.index(cell)].0 {
                continue;
            }
            self.visited.push(cell);
            let steps = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
            for &step in &steps[..if options.diagonal { 8 } else { 4 }] {
                let next = cell + Cell::from(step);
                let cost = cost + grid.step_cost(cell, next);
                if fits(next) && fits(next.with_x(x)) && fits(next.with_y(y)) && cost < self.nodes[grid.index(next)].0 {
                    self.nodes[grid.index(next)] = (cost, cell);
                    let left = (to - next).abs().as_dvec2();
                    let extra = if options.diagonal { std::f64::consts::SQRT_2 - 1.0 } else { 1.0 };
                    let total =
                        cost + (left.max_element() + extra * left.min_element()) * f64::from(grid.lowest_cost());
                    self.open.push(Reverse((total.to_bits(), Reverse(cost.to_bits()), next.x, next.y)));
                }
            }
        }
        Some(Err(NoPath::Unreachable))
    }
}
