//! Where an agent must stand to have got to a target, or as near to it as it can.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::nav::body::depenetrate;
use crate::nav::move_class::MoveClass;
use crate::nav::{Cell, Grid};
use crate::sim::navigator::common::{MoveGoal, is_on_point};
use crate::sim::world::{Agent, GoalKey, TOUCHING, Target, World};

#[derive(Clone, Copy, Debug)]
pub(super) struct Destination {
    pub goal: MoveGoal,
    /// The agent's own cell.
    pub start: Cell,
    /// Connects to `start`.
    pub cell: Cell,
    /// A place in or beside `cell` where the body is clear of walls.
    pub point: Vec2,
    /// Otherwise `point` is only the nearest that it can get.
    pub is_reachable: bool,
    /// It is on a detour, and can go straight to `point` although its grid may say otherwise.
    pub goes_straight: bool,
    /// There is no detour, so it keeps to the way that takes no account of parked bodies.
    pub ignores_parked: bool,
}

impl Destination {
    /// The grid that its cells are on.
    #[inline]
    pub fn grid<'w>(&self, world: &'w World, agent: &Agent) -> &'w Arc<Grid> {
        world.path_grid(agent, self.ignores_parked)
    }

    #[inline]
    pub fn key(&self) -> GoalKey {
        self.goal.key(self.cell)
    }

    #[inline]
    pub fn is_reached_by(&self, agent: &Agent) -> bool {
        is_on_point(agent, self.point) || self.goal.is_touched_by(agent)
    }

    /// Whether it touches the target, allowing for having been jostled.
    pub fn is_nearly_touched_by(&self, agent: &Agent) -> bool {
        agent.pos.distance(self.goal.pos) <= self.goal.touch + TOUCHING + agent.stats.radius / 2.0
    }

    /// The most that the agent can go before it must have stopped.
    pub fn room(&self, agent: &Agent) -> f32 {
        if self.goal.touch > 0.0 {
            agent.pos.distance(self.goal.pos) - self.goal.touch - TOUCHING / 2.0
        } else {
            f32::INFINITY
        }
    }
}

/// Remembers the nearest cells to unreachable goals, since a crowd asks for the same one in every tick.
#[derive(Default)]
pub(super) struct Destinations {
    /// By the grid's revision, the goal, and the span and region of whoever wants to go there.
    nearest: FxHashMap<(u64, Cell, usize, u32), Cell>,
}

impl Destinations {
    /// Past this many answers, all are forgotten.
    const MAX_REMEMBERED: usize = 1 << 15;

    /// `None` when the target is gone, or the agent is too wide for where it stands.
    #[inline]
    pub fn resolve(&mut self, world: &World, agent: &Agent, asked: Target) -> Option<Destination> {
        let (grid, move_class) = (&**world.grid_of(agent), agent.move_class());
        let (goal, other) = MoveGoal::locate(world, agent, asked)?;
        let MoveGoal { pos: target, touch, .. } = goal;
        let start = move_class.cell_at(grid, agent.pos)?;
        let region = move_class.region(grid, start)?;

        // Another agent that is at least as wide, on the same terrain, is clear of the walls already.
        let is_clear = other.is_some_and(|other| other.stats.radius >= move_class.radius && other.grid == agent.grid);
        let place = if is_clear { Some(target) } else { depenetrate(grid, target, move_class.radius) };
        let connects = |&(cell, _): &(Cell, Vec2)| move_class.region(grid, cell) == Some(region);
        let reached =
            place.and_then(|place| Some((move_class.cell_at(grid, place)?, place))).filter(connects).or_else(|| {
                let cell = grid.stand_cell(target, move_class.radius);
                Some((cell, grid.stand_point(cell, move_class.radius))).filter(connects)
            });
        let (cell, point) = match reached {
            Some((cell, place)) if move_class.diagonal => (cell, place),
            Some((cell, _)) => (cell, grid.stand_point(cell, move_class.radius)),
            None => {
                let cell = self.nearest(grid, move_class, start, region, grid.stand_cell(target, move_class.radius));
                (cell, grid.stand_point(cell, move_class.radius))
            }
        };
        let is_reachable = reached.is_some()
            || (other.is_some() && point.distance(target).min(agent.pos.distance(target)) <= touch + TOUCHING);
        let destination =
            Destination { goal, start, cell, point, is_reachable, goes_straight: false, ignores_parked: false };
        Some(if agent.hindrance.wants_detour() { self.detour(world, agent, destination) } else { destination })
    }

    pub(super) fn nearest(&mut self, grid: &Grid, move_class: MoveClass, start: Cell, region: u32, goal: Cell) -> Cell {
        if self.nearest.len() > Self::MAX_REMEMBERED {
            self.nearest.clear();
        }
        let find = || grid.nearest_connected(start, goal, move_class.radius).unwrap_or(start);
        *self.nearest.entry((grid.revision(), goal, move_class.span(), region)).or_insert_with(find)
    }
}
