//! Where an agent must stand to have got to a target, or as near to it as it can.

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::nav::body::eased_out;
use crate::nav::walker::Walker;
use crate::nav::{Cell, Grid};
use crate::sim::wish::Goal;
use crate::sim::{Agent, ON_POINT, TOUCHING, Target, World};

#[derive(Clone, Copy, Debug)]
pub(super) struct Destination {
    pub asked: Target,
    /// The agent's own cell.
    pub start: Cell,
    /// Connects to `start`.
    pub cell: Cell,
    /// A place in or beside `cell` where the body is clear of walls.
    pub point: Vec2,
    /// Where the target itself is.
    pub target: Vec2,
    /// The distance to `target` at which the agent touches it; 0 for a point.
    pub touch: f32,
    /// Otherwise `point` is only the nearest that it can get.
    pub is_reachable: bool,
    pub goal: Goal,
}

impl Destination {
    #[inline]
    pub fn is_reached_by(&self, agent: &Agent) -> bool {
        agent.pos.distance_squared(self.point) <= ON_POINT * ON_POINT
            || (self.touch > 0.0 && agent.pos.distance_squared(self.target) <= (self.touch + TOUCHING).powi(2))
    }

    /// As near as that, but for a jostle.
    pub fn is_nearly_touched_by(&self, agent: &Agent) -> bool {
        agent.pos.distance(self.target) <= self.touch + TOUCHING + agent.traits.radius / 2.0
    }

    /// The most that the agent can go before it must have stopped.
    pub fn room(&self, agent: &Agent) -> f32 {
        if self.touch > 0.0 { agent.pos.distance(self.target) - self.touch - TOUCHING / 2.0 } else { f32::INFINITY }
    }
}

/// Remembers the nearest cells to unreachable goals, since a crowd asks for the same one in every tick.
#[derive(Default)]
pub(super) struct Destinations {
    /// By the goal, and the span and region of whoever wants to go there.
    nearest: FxHashMap<(Cell, usize, u32), Cell>,
    revision: u64,
}

impl Destinations {
    /// Past this many answers, all are forgotten.
    const MOST_REMEMBERED: usize = 1 << 15;

    /// `None` when the target is gone, or the agent is too wide for where it stands.
    #[inline]
    pub fn resolve(&mut self, world: &World, agent: &Agent, asked: Target) -> Option<Destination> {
        let (grid, walker) = (&**world.grid(), agent.walker());
        let (target, other) = world.locate(asked)?;
        let touch = other.map_or(0.0, |other| other.traits.radius + walker.radius);
        let start = walker.cell_at(grid, agent.pos)?;
        let region = walker.region(grid, start)?;

        // Another agent that is at least as wide is clear of the walls already.
        let is_clear = other.is_some_and(|other| other.traits.radius >= walker.radius);
        let place = if is_clear { Some(target) } else { eased_out(grid, target, walker.radius) };
        let connects = |&(cell, _): &(Cell, Vec2)| walker.region(grid, cell) == Some(region);
        let reached =
            place.and_then(|place| Some((walker.cell_at(grid, place)?, place))).filter(connects).or_else(|| {
                let cell = grid.stand_cell(target, walker.radius);
                Some((cell, grid.stand_point(cell, walker.radius))).filter(connects)
            });
        let (cell, point) = match reached {
            Some((cell, place)) if walker.diagonal => (cell, place),
            Some((cell, _)) => (cell, grid.stand_point(cell, walker.radius)),
            None => {
                let cell = self.nearest(grid, walker, start, region, grid.stand_cell(target, walker.radius));
                (cell, grid.stand_point(cell, walker.radius))
            }
        };
        let is_reachable = reached.is_some()
            || (other.is_some() && point.distance(target).min(agent.pos.distance(target)) <= touch + TOUCHING);
        let goal = other.map_or(Goal::cell(cell), |other| Goal::Agent(other.id));
        Some(Destination { asked, start, cell, point, target, touch, is_reachable, goal })
    }

    fn nearest(&mut self, grid: &Grid, walker: Walker, start: Cell, region: u32, goal: Cell) -> Cell {
        if self.revision != grid.revision() || self.nearest.len() > Self::MOST_REMEMBERED {
            self.revision = grid.revision();
            self.nearest.clear();
        }
        let find = || grid.nearest_connected(start, goal, walker.radius).unwrap_or(start);
        *self.nearest.entry((goal, walker.span(), region)).or_insert_with(find)
    }
}
