//! Optimal path search. The grid and the options decide the algorithm.

mod astar;
mod frontier;
mod jump;
mod jump_graph;
mod queue;

use std::f64::consts::SQRT_2;
use std::fmt;

use self::frontier::{Frontier, Node};
use self::jump_graph::JumpGraph;
use super::{Cell, Grid, NoPath, Path, PathOptions};

/// Finds cheapest paths. Keep one and use it again, on any grid: it holds the search's working memory.
///
/// ```
/// use foesmith::nav::{Cell, Grid, NoPath, PathOptions, Pathfinder, Terrain};
///
/// // A wall with a door, one cell wide, at the bottom.
/// let grid = Grid::new(7, 4, |cell| if cell.x == 3 && cell.y < 3 { Terrain::WALL } else { Terrain::FLOOR });
/// let (from, to) = (Cell::new(1, 0), Cell::new(5, 0));
/// let mut pathfinder = Pathfinder::default();
///
/// let mut options = PathOptions::default();
/// options.diagonal = false;
/// let path = pathfinder.find(&grid, from, to, options)?;
/// assert_eq!(path.cost, 10.0);
/// assert!(path.cells.contains(&Cell::new(3, 3)));
///
/// options.radius = 0.9;
/// assert_eq!(pathfinder.find(&grid, from, to, options), Err(NoPath::Unreachable));
/// # Ok::<(), NoPath>(())
/// ```
#[derive(Default)]
pub struct Pathfinder {
    from: Cell,
    to: Cell,
    options: PathOptions,
    /// Of the grid that the frontier and the jumps were made on.
    revision: u64,
    connected: bool,
    frontier: Frontier,
    jumps: JumpGraph,
    /// Taken from the frontier just as the budget ran out.
    waiting: Option<Node>,
    expanded: usize,
}

impl Pathfinder {
    /// The cheapest path from one cell to another. The same question on the same grid always gives the same path.
    ///
    /// # Errors
    ///
    /// A [`NoPath`] that says why there is none.
    pub fn find(&mut self, grid: &Grid, from: Cell, to: Cell, options: PathOptions) -> Result<Path, NoPath> {
        self.begin(grid, from, to, options);
        self.resume(grid, &mut { usize::MAX }).unwrap_or(Err(NoPath::NodeLimit))
    }

    /// How many nodes the last search has expanded.
    pub(crate) fn expanded(&self) -> usize {
        self.expanded
    }

    /// The cells that the last search has made nodes of.
    pub(crate) fn visited(&self) -> impl Iterator<Item = Cell> {
        self.frontier.reached()
    }

    /// Sets up a search for [`resume`](Self::resume) to carry out.
    pub(crate) fn begin(&mut self, grid: &Grid, from: Cell, to: Cell, options: PathOptions) {
        if std::mem::replace(&mut self.revision, grid.revision()) != grid.revision() {
            self.jumps.clear();
        }
        (self.from, self.to, self.options) = (from, to, options);
        (self.waiting, self.expanded) = (None, 0);
        self.frontier.clear();
        self.connected = grid.connected(from, to, options.radius);
        if self.connected {
            // Jump point search counts in lengths, and the one cost is applied at the end.
            let step = if self.can_jump(grid) { 1.0 } else { grid.lowest_cost().into() };
            self.frontier.start(grid, from, to, options.diagonal, step);
        }
    }

    /// Searches on, taking what it expands from `nodes`. `None`: they ran out first. After an answer, `begin` again.
    ///
    /// `grid` must be as it was at `begin`.
    pub(crate) fn resume(&mut self, grid: &Grid, nodes: &mut usize) -> Option<Result<Path, NoPath>> {
        debug_assert_eq!(grid.revision(), self.revision);
        let open = match grid.clearance(self.options.radius).filter(|open| open.is_open(self.from)) {
            None => return Some(Err(NoPath::StartBlocked)),
            Some(open) if !open.is_open(self.to) => return Some(Err(NoPath::GoalBlocked)),
            Some(_) if !self.connected => return Some(Err(NoPath::Unreachable)),
            Some(open) => open,
        };
        let before = self.expanded;
        let max_nodes = self.options.max_nodes.unwrap_or(usize::MAX);
        let limit = before.saturating_add(*nodes).min(max_nodes);
        if self.can_jump(grid) {
            self.expand_until(limit, |this, node| this.jumps.expand(&mut this.frontier, open, node));
        } else if self.options.diagonal {
            self.expand_until(limit, |this, node| astar::expand::<8>(&mut this.frontier, grid, open.rows(), node));
        } else {
            self.expand_until(limit, |this, node| astar::expand::<4>(&mut this.frontier, grid, open.rows(), node));
        }
        *nodes -= self.expanded - before;
        match self.waiting {
            None => Some(Ok(self.path(grid))),
            Some(_) => (self.expanded == max_nodes).then_some(Err(NoPath::NodeLimit)),
        }
    }

    fn can_jump(&self, grid: &Grid) -> bool {
        self.options.diagonal && grid.is_uniform()
    }

    /// Leaves a node `waiting` if it reaches the limit before the search is over.
    #[inline(never)]
    fn expand_until(&mut self, limit: usize, expand: impl Fn(&mut Self, Node)) {
        let mut next = self.waiting.or_else(|| self.frontier.next());
        while let Some(node) = next.filter(|_| self.expanded < limit) {
            self.expanded += 1;
            expand(self, node);
            next = self.frontier.next();
        }
        self.waiting = next;
    }

    fn path(&self, grid: &Grid) -> Path {
        let turns: Vec<Cell> = self.frontier.way_back().collect();
        let legs = || turns.windows(2).rev().map(|pair| (pair[1], pair[0]));
        let steps: i32 = legs().map(|(from, to)| (to - from).abs().max_element()).sum();
        let mut cells = Vec::with_capacity(steps as usize + 1);
        cells.push(self.from);
        let mut diagonal_steps = 0;
        for (from, to) in legs() {
            // Each axis moves until it is done, which puts the diagonal steps first, as the search took them.
            let (sign, length) = ((to - from).signum(), (to - from).abs());
            cells.extend((1..length.max_element() + 1).map(|step| from + sign * length.min(Cell::splat(step))));
            diagonal_steps += length.min_element();
        }
        let cost = if grid.is_uniform() {
            (f64::from(steps - diagonal_steps) + f64::from(diagonal_steps) * SQRT_2) * f64::from(grid.lowest_cost())
        } else {
            legs().fold(0.0, |cost, (from, to)| cost + grid.step_cost(from, to))
        };
        Path { cells, cost }
    }
}

impl fmt::Debug for Pathfinder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Pathfinder").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
