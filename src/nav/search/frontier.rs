//! What A* and jump point search share: the nodes reached, and which to expand next.

use glam::U16Vec2;

use super::bucket_queue::BucketQueue;
use crate::nav::{Cell, Grid};

/// √2 to 32 binary places. Sums of it are exact, so equally long paths tie, whatever the order of their steps.
pub(super) const DIAGONAL: f64 = 6_074_001_000.0 / (1u64 << 32) as f64;

/// One way of reaching a cell. A cheaper way found later is another node.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// From the start.
    pub cost: f64,
    cell: U16Vec2,
    parent: u32,
    /// The ways on from here that are worth trying. Only jump point search uses it.
    pub ways: u8,
}

impl Node {
    pub fn cell(&self) -> Cell {
        self.cell.as_ivec2()
    }
}

#[derive(Default)]
pub(super) struct Frontier {
    /// Numbered as the queue numbers them. The start is the first.
    nodes: Vec<Node>,
    queue: BucketQueue,
    /// For each cell, the bits of its lowest cost so far, inverted: a higher mark is cheaper and 0 is unreached. So
    /// the memory of a large map is not touched until a search goes there.
    marks: Vec<u64>,
    width: i32,
    goal: Cell,
    /// The least that a step along the longer axis can cost, and what one along the shorter axis adds to that.
    step_bounds: (f64, f64),
    /// The node being expanded, which is the parent of those reached now.
    expanding: u32,
    /// The cheapest node at the goal so far.
    arrival: Option<u32>,
    /// Whether to go on until every cheapest path is known, and not just one.
    pub finds_all: bool,
}

impl Frontier {
    /// Forgets the last search, in time that depends on its size and not on the grid's.
    pub fn clear(&mut self) {
        for node in self.nodes.drain(..) {
            self.marks[(node.cell().y * self.width + node.cell().x) as usize] = 0;
        }
        (self.expanding, self.arrival) = (0, None);
    }

    /// Starts a search on a cleared frontier. No straight step costs less than `step`.
    pub fn start(&mut self, grid: &Grid, from: Cell, goal: Cell, diagonal: bool, step: f64) {
        if self.marks.len() < grid.costs().len() {
            self.marks = vec![0; grid.costs().len()];
        }
        (self.width, self.goal) = (grid.width(), goal);
        self.step_bounds = (step, if diagonal { step * (DIAGONAL - 1.0) } else { step });
        self.queue.reset(self.estimate(from), step);
        self.reach(from, 0.0, u8::MAX);
    }

    pub fn goal(&self) -> Cell {
        self.goal
    }

    pub fn cheapest_step(&self) -> f64 {
        self.step_bounds.0
    }

    /// The lowest cost so far for a cell. NaN if it has not been reached.
    #[inline(always)]
    pub fn cost(&self, cell: Cell) -> f64 {
        f64::from_bits(!self.marks[self.index(cell)])
    }

    /// The least that is left to pay from a cell: the octile distance, or for four ways the Manhattan distance.
    #[inline(always)]
    pub fn estimate(&self, cell: Cell) -> f64 {
        let left = (self.goal - cell).abs();
        f64::from(left.max_element()) * self.step_bounds.0 + f64::from(left.min_element()) * self.step_bounds.1
    }

    /// Whether this cost is the lowest yet for the cell at this place in row order.
    #[inline(always)]
    pub fn improves(&self, index: usize, cost: f64) -> bool {
        !cost.to_bits() > self.marks[index]
    }

    /// Queues a cell, unless it has been reached as cheaply before.
    #[inline(always)]
    pub fn reach(&mut self, cell: Cell, cost: f64, ways: u8) {
        if self.improves(self.index(cell), cost) {
            self.record(cell, cost, ways);
            self.queue.push(cost + self.estimate(cell));
        }
    }

    /// Queues a cell that [`improves`](Self::improves), from a node whose cost and estimate came to `parent_total`.
    #[inline(always)]
    pub fn reach_weighted(&mut self, cell: Cell, cost: f64, ways: u8, parent_total: f64) {
        self.record(cell, cost, ways);
        let total = cost + self.estimate(cell);
        // Where costs differ by a hair, a whole plain can fall in one bucket, and out of order its cells would be
        // improved over and over.
        if self.queue.is_at(total) & (total > parent_total) {
            self.queue.push_sorted(total);
        } else {
            self.queue.push(total);
        }
    }

    #[inline(always)]
    fn record(&mut self, cell: Cell, cost: f64, ways: u8) {
        let index = self.index(cell);
        self.marks[index] = !cost.to_bits();
        if cell == self.goal {
            self.arrival = Some(self.nodes.len() as u32);
        }
        self.nodes.push(Node { cost, cell: cell.as_u16vec2(), parent: self.expanding, ways });
    }

    /// The next node to expand. `None` once no cheaper way to the goal can be left.
    #[inline(always)]
    pub fn next(&mut self) -> Option<Node> {
        loop {
            self.expanding = self.queue.pop()?;
            let node = self.nodes[self.expanding as usize];
            if let Some(arrival) = self.arrival {
                // The margin is for rounding.
                let best = self.nodes[arrival as usize].cost * if self.finds_all { 1.0 + 1e-9 } else { 1.0 };
                if self.queue.is_past(best) {
                    return None;
                } else if node.cost + self.estimate(node.cell()) >= best {
                    continue;
                }
            }
            if self.marks[self.index(node.cell())] == !node.cost.to_bits() {
                return Some(node);
            }
        }
    }

    /// The cells of the nodes on the best way found, from the goal back to the start.
    pub fn way_back(&self) -> impl Iterator<Item = Cell> {
        let parent = |&node: &u32| (node != 0).then(|| self.nodes[node as usize].parent);
        std::iter::successors(self.arrival, parent).map(|node| self.nodes[node as usize].cell())
    }

    /// Each cell reached, once.
    pub fn reached(&self) -> impl Iterator<Item = Cell> {
        self.nodes.iter().filter(|node| self.marks[self.index(node.cell())] == !node.cost.to_bits()).map(Node::cell)
    }

    #[inline(always)]
    fn index(&self, cell: Cell) -> usize {
        (cell.y * self.width + cell.x) as usize
    }
}
