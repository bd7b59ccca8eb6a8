//! Time-sliced search: serves the path request queue within each tick's budget of nodes, by A* or a flow field.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::TopDown;
use super::corridor::cell_to_plan_from;
use super::destination::Destination;
use super::field_cache::Growth;
use crate::nav::smooth::string_pull;
use crate::nav::{Cell, Grid, Path, Pathfinder};
use crate::sim::navigator::common::{KEPT_CAPACITY, PathQueue};
use crate::sim::world::{Agent, AgentId, PreferredVelocity, Target, World};

/// The fewest agents with one goal that get a field rather than a search each.
const MIN_AGENTS_PER_FIELD: u32 = 8;
/// A field's followers ask for a new one only a few at a time, so each request counts as this many.
const FOLLOWERS_EACH: u32 = 4;
/// Cells of a field that cost about as much as one search. A few agents far from their goal do better without one.
const CELLS_PER_SEARCH: f32 = 200.0;
/// What it costs, in nodes, to take up an agent's request, and to pull straight each cell of its path.
const NODES_PER_TURN: usize = 8;
const NODES_PER_PATH_CELL: usize = 1;

#[derive(Default)]
pub(super) struct Searches {
    pub pathfinder: Pathfinder,
    pub queue: PathQueue,
    /// What those who wait want in this tick, in slot order. An agent that wants nothing any more loses its turn.
    requests: Vec<PathRequest>,
    /// Belongs to the first who waits.
    unfinished: Option<Search>,
    /// How many agents want a path to each cell. Counted when first needed in a tick.
    demand: FxHashMap<Cell, u32>,
    /// The fields that agents wait for. A waiting agent keeps to its field however far the goal moves meanwhile.
    awaited: FxHashMap<AgentId, u32>,
}

#[derive(Clone, Copy)]
struct PathRequest {
    slot: u32,
    speed: f32,
    /// Without one, it needs a safety map.
    target: Option<Target>,
}

struct Search {
    /// The map as it was, since a search that started again at each change might never end.
    grid: Arc<Grid>,
    goal: Cell,
    point: Vec2,
    teleports: u8,
}

enum Turn {
    Served,
    ToTheBack,
    OutOfNodes,
}

impl TopDown {
    /// Asks for a search. The agent must ask again in each tick until it is served.
    pub(super) fn enqueue(&mut self, slot: usize, agent: &Agent, speed: f32, target: Option<Target>) {
        self.searches.queue.push(agent.id);
        self.searches.requests.push(PathRequest { slot: slot as u32, speed, target });
    }

    /// Returns the nodes that it spent.
    pub fn serve_queue(&mut self, world: &World, node_budget: usize, preferred: &mut [PreferredVelocity]) -> usize {
        let mut nodes = node_budget.max(1);
        self.searches.demand.clear();
        for _ in 0..self.searches.queue.len() {
            let Some(id) = self.searches.queue.front().filter(|_| nodes > 0) else { break };
            let slot = world.agents.slot(id);
            let request = slot.and_then(|slot| {
                self.searches.requests.binary_search_by_key(&(slot as u32), |request| request.slot).ok()
            });
            match request.map_or(Turn::Served, |index| {
                self.take_turn(world, self.searches.requests[index], &mut nodes, preferred)
            }) {
                Turn::OutOfNodes => break,
                Turn::ToTheBack => {
                    self.searches.queue.send_front_to_back();
                    nodes = nodes.saturating_sub(1);
                }
                Turn::Served => {
                    self.searches.queue.pop();
                    self.searches.queue.finish(id);
                    self.searches.unfinished = None;
                    self.searches.awaited.remove(&id);
                }
            }
        }
        self.searches.requests.clear();
        if self.searches.queue.is_empty() {
            self.searches.requests.shrink_to(KEPT_CAPACITY);
            self.searches.awaited.shrink_to(KEPT_CAPACITY);
        }
        node_budget.max(1) - nodes
    }

    fn take_turn(
        &mut self,
        world: &World,
        request: PathRequest,
        nodes: &mut usize,
        preferred: &mut [PreferredVelocity],
    ) -> Turn {
        let slot = request.slot as usize;
        let agent = &world.agents.values()[slot];
        let destination = request.target.and_then(|target| self.destinations.resolve(world, agent, target));
        let turn = match &destination {
            Some(destination) => self.find_path(world, slot, destination, nodes),
            None => {
                self.fields.make_safety_map(
                    world.grid_of(agent),
                    agent.move_class(),
                    self.states[slot].corridor.wanted,
                    nodes,
                );
                self.plan_escape(world, slot);
                Turn::Served
            }
        };
        if matches!(turn, Turn::Served) {
            // It sets off in the same tick.
            *nodes = nodes.saturating_sub(NODES_PER_TURN);
            let room = destination.map_or(f32::INFINITY, |destination| destination.room(agent));
            let corridor = &mut self.states[slot].corridor;
            let PreferredVelocity { velocity, mode, remaining, .. } =
                corridor.follow(corridor.grid(world, agent), agent, request.speed, room);
            preferred[slot] = PreferredVelocity { velocity, mode, remaining, ..preferred[slot] };
        }
        turn
    }

    fn find_path(&mut self, world: &World, slot: usize, destination: &Destination, nodes: &mut usize) -> Turn {
        let agent = &world.agents.values()[slot];
        let grid = destination.grid(world, agent);
        let start = cell_to_plan_from(grid, agent, destination.start);
        let search = match self.searches.unfinished.take() {
            Some(search) if search.teleports == agent.teleports => search,
            // Starting again at the front, one that keeps teleporting would hold up the others for good.
            Some(_) => return Turn::ToTheBack,
            None => {
                if let Some(turn) = self.follow_field(world, slot, start, destination, nodes) {
                    return turn;
                }
                let (goal, point) = (destination.cell, destination.point);
                self.searches.pathfinder.begin(grid, start, goal, agent.move_class().options());
                Search { grid: Arc::clone(grid), goal, point, teleports: agent.teleports }
            }
        };

        self.last_search_was_queued = true;
        match self.searches.pathfinder.resume(&search.grid, nodes) {
            None => {
                self.searches.unfinished = Some(search);
                return Turn::OutOfNodes;
            }
            Some(Ok(path)) => {
                *nodes = nodes.saturating_sub(path.cells.len() * NODES_PER_PATH_CELL);
                self.set_corridor(slot, agent, start, &search, &path);
            }
            Some(Err(_)) => self.states[slot].corridor.clear(),
        }
        Turn::Served
    }

    /// Puts the agent on a shared field, or has it wait for one. `None`: it needs a search of its own.
    fn follow_field(
        &mut self,
        world: &World,
        slot: usize,
        start: Cell,
        destination: &Destination,
        nodes: &mut usize,
    ) -> Option<Turn> {
        let agent = &world.agents.values()[slot];
        let grid = destination.grid(world, agent);
        let serial = self.field_for(grid, agent, start, destination.cell)?;
        match self.fields.grow(grid, serial, start, nodes) {
            Growth::NotYet => {
                self.searches.awaited.insert(agent.id, serial);
                Some(Turn::ToTheBack)
            }
            Growth::Covered => {
                let corridor = &mut self.states[slot].corridor;
                corridor.field = Some(serial);
                self.fields.extend_corridor(grid, agent, start, corridor).then_some(Turn::Served)
            }
            Growth::Never => None,
        }
    }

    /// The field that the agent should wait for, if its goal is a crowd's.
    fn field_for(&mut self, grid: &Grid, agent: &Agent, start: Cell, goal: Cell) -> Option<u32> {
        let awaited = self.searches.awaited.get(&agent.id).copied();
        awaited.or_else(|| self.fields.growing_from(grid, agent.move_class(), start, goal)).or_else(|| {
            if self.searches.demand.is_empty() {
                for request in self.searches.requests.iter().filter(|request| request.target.is_some()) {
                    let corridor = &self.states[request.slot as usize].corridor;
                    *self.searches.demand.entry(corridor.wanted).or_default() +=
                        if corridor.field.is_some() { FOLLOWERS_EACH } else { 1 };
                }
            }
            let demand = self.searches.demand.get(&goal).copied().unwrap_or(0);
            let is_worth_it = demand >= MIN_AGENTS_PER_FIELD
                && demand as f32 * CELLS_PER_SEARCH >= start.distance_squared(goal) as f32;
            is_worth_it.then(|| self.fields.begin(grid, agent.move_class(), goal))?
        })
    }

    fn set_corridor(&mut self, slot: usize, agent: &Agent, start: Cell, search: &Search, path: &Path) {
        // The agent may have walked on while the search ran, and joins the path where it is nearest.
        let joins_at = (0..path.cells.len()).min_by_key(|&index| path.cells[index].distance_squared(start));
        let cells = &path.cells[joins_at.unwrap_or(0)..];
        self.points.clear();
        self.points.extend(cells.iter().map(|&cell| search.grid.stand_point(cell, agent.stats.radius)));
        self.points.push(search.point);
        string_pull(&search.grid, agent.move_class(), agent.pos, &mut self.points);
        let corridor = &mut self.states[slot].corridor;
        let old = corridor.shortcut_to_keep(&search.grid, agent, &self.points);
        corridor.set_path(old.as_ref().unwrap_or(&self.points));
        corridor.planned = (search.goal, search.grid.revision());
    }
}
