//! Optimal path search. The grid and the options decide the algorithm.

mod alt;
mod astar;
mod bucket_queue;
mod flood;
mod frontier;
mod jump;
mod jump_graph;
mod landmarks;
mod padded_grid;

use std::f64::consts::SQRT_2;
use std::fmt;

use self::alt::AltSearch;
use self::frontier::{Frontier, Node};
use self::jump::{Ground, ways_after_step};
use self::jump_graph::JumpGraph;
use self::landmarks::{LandmarkCache, Landmarks};
use super::clearance::Clearance;
use super::{Cell, Grid, NoPath, Path, PathOptions};

/// With more than one walkable cell in this many on a cost border, jumps are too short to pay.
const CELLS_PER_BORDER: usize = 8;

#[derive(Clone, Copy, Default, PartialEq)]
enum Algorithm {
    #[default]
    JumpPoint,
    /// Jump point search between cost borders, and A* on them.
    WeightedJumpPoint,
    AStar,
    /// A* that finds every cheapest path, so that it picks the same one as `Alt` will once there are landmarks.
    BeforeAlt,
    /// A* with landmarks.
    Alt,
}

impl Algorithm {
    fn choose(grid: &Grid, options: PathOptions) -> Self {
        if grid.borders().count * CELLS_PER_BORDER > grid.walkable_count() {
            // Whether a search keeps within its limit must not depend on the searches before it.
            if options.max_nodes.is_none() && Landmarks::are_possible_on(grid) { Self::BeforeAlt } else { Self::AStar }
        } else if !options.diagonal {
            Self::AStar
        } else if grid.is_uniform() {
            Self::JumpPoint
        } else {
            Self::WeightedJumpPoint
        }
    }
}

/// Finds cheapest paths. Keep one and use it again, on any grid: it holds the search's working memory,
/// and what it has learnt about a grid makes later searches faster.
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
    algorithm: Algorithm,
    jumps: JumpGraph,
    landmarks: LandmarkCache,
    alt: AltSearch,
    /// Taken from the frontier just as the budget ran out.
    waiting: Option<Node>,
    expanded: usize,
}

impl Pathfinder {
    /// The cheapest path from one cell to another. The same query on the same grid always gives the same path.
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
        self.frontier.reached().chain(self.alt.reached())
    }

    /// Sets up a search for [`resume`](Self::resume) to carry out.
    pub(crate) fn begin(&mut self, grid: &Grid, from: Cell, to: Cell, options: PathOptions) {
        if std::mem::replace(&mut self.revision, grid.revision()) != grid.revision() {
            self.jumps.clear();
        }
        (self.from, self.to, self.options) = (from, to, options);
        (self.waiting, self.expanded) = (None, 0);
        self.frontier.clear();
        self.alt.clear();
        self.connected = grid.connected(from, to, options.radius);
        self.algorithm = Algorithm::choose(grid, options);
        self.frontier.finds_all = self.algorithm == Algorithm::BeforeAlt;
        if let Some(open) = grid.clearance(options.radius).filter(|_| self.connected) {
            if self.algorithm == Algorithm::BeforeAlt {
                self.landmarks.select(grid, open, options.diagonal);
            }
            // Jump point search counts in lengths, and the one cost is applied at the end.
            let step = if self.algorithm == Algorithm::JumpPoint { 1.0 } else { grid.lowest_cost().into() };
            self.frontier.start(grid, from, to, options.diagonal, step);
        }
    }

    /// Searches on, taking its work from `nodes`. `None`: they ran out first. After an answer, `begin` again.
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
        let uses_landmarks = self.frontier.finds_all && self.landmarks.selected().serve(open, self.from);
        if uses_landmarks && self.algorithm == Algorithm::BeforeAlt && self.expanded == 0 {
            let landmarks = self.landmarks.selected();
            if !landmarks.prepare(grid, open, self.from, nodes) {
                return None;
            }
            if let Some(padded) = landmarks.padded() {
                self.frontier.clear();
                self.alt.start(padded, landmarks, self.from, self.to);
                self.algorithm = Algorithm::Alt;
            }
        }
        let before = self.expanded;
        let max_nodes = self.options.max_nodes.unwrap_or(usize::MAX);
        let limit = before.saturating_add(*nodes).min(max_nodes);
        let is_over = match self.algorithm {
            Algorithm::JumpPoint => self.jump(grid, open, limit),
            Algorithm::WeightedJumpPoint => self.jump_weighted(grid, open, limit),
            Algorithm::Alt => self.step_with_landmarks(limit),
            _ if self.options.diagonal => self.step::<8>(grid, open, limit),
            _ => self.step::<4>(grid, open, limit),
        };
        *nodes = nodes.saturating_sub(self.expanded - before);
        if uses_landmarks {
            self.landmarks.selected().record_search(self.expanded - before);
        }
        if is_over {
            Some(Ok(self.path(grid, open)))
        } else {
            (self.expanded == max_nodes).then_some(Err(NoPath::NodeLimit))
        }
    }

    fn jump(&mut self, grid: &Grid, open: &Clearance, limit: usize) -> bool {
        let ground = Ground::<false> { open, borders: grid.borders() };
        self.expand_until(limit, |this, node| this.jumps.expand(&mut this.frontier, ground, node, 1.0))
    }

    fn jump_weighted(&mut self, grid: &Grid, open: &Clearance, limit: usize) -> bool {
        let ground = Ground::<true> { open, borders: grid.borders() };
        self.expand_until(limit, |this, node| {
            let cell = node.cell();
            if ground.borders.contains(cell) {
                let ways_after =
                    |step| if ground.borders.contains(cell + step) { 0 } else { ways_after_step(open, cell, step) };
                astar::expand::<8>(&mut this.frontier, grid, open.rows(), node, ways_after);
            } else {
                this.jumps.expand(&mut this.frontier, ground, node, grid.costs()[grid.index(cell)].into());
            }
        })
    }

    fn step<const WAYS: usize>(&mut self, grid: &Grid, open: &Clearance, limit: usize) -> bool {
        self.expand_until(limit, |this, node| astar::expand::<WAYS>(&mut this.frontier, grid, open.rows(), node, |_| 0))
    }

    fn step_with_landmarks(&mut self, limit: usize) -> bool {
        let landmarks = self.landmarks.selected();
        landmarks.padded().is_none_or(|padded| {
            self.expanded += self.alt.run(padded, landmarks, limit - self.expanded);
            self.alt.is_over(padded)
        })
    }

    /// True if the search is over. If it reaches the limit first, it leaves a node `waiting`.
    #[inline(never)]
    fn expand_until(&mut self, limit: usize, expand: impl Fn(&mut Self, Node)) -> bool {
        let mut next = self.waiting.or_else(|| self.frontier.next());
        while let Some(node) = next.filter(|_| self.expanded < limit) {
            self.expanded += 1;
            expand(self, node);
            next = self.frontier.next();
        }
        self.waiting = next;
        next.is_none()
    }

    fn path(&self, grid: &Grid, open: &Clearance) -> Path {
        let diagonal = self.options.diagonal;
        let turns: Vec<Cell> = match self.algorithm {
            Algorithm::BeforeAlt => {
                astar::way_back(grid, open.rows(), diagonal, self.to, |cell| self.frontier.cost(cell))
            }
            Algorithm::Alt => astar::way_back(grid, open.rows(), diagonal, self.to, |cell| self.alt.cost(cell)),
            _ => self.frontier.way_back().collect(),
        };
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
            legs().fold(0.0, |cost, (from, to)| cost + grid.leg_cost(from, to))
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
