//! Agents that need a search take turns, first come first served, within each tick's budget of nodes.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::Navigator;
use super::destination::Destination;
use super::shared::Growth;
use super::way::cell_to_plan_from;
use crate::nav::smooth::pull_straight;
use crate::nav::{Cell, Grid, Path, Pathfinder};
use crate::sim::wish::Wish;
use crate::sim::{Agent, AgentId, Target, World};

/// The fewest agents with one goal that get a field rather than a search each.
const CROWD: u32 = 8;
/// Those who follow a field find it out of date a few at a time, so each of them stands for this many.
const FOLLOWERS_EACH: u32 = 4;
/// Cells of a field that cost about as much as one search. A few agents far from their goal do better without one.
const CELLS_PER_SEARCH: f32 = 200.0;
/// What it costs, in nodes, to take up an agent's request, and to pull straight each cell of its path.
const NODES_PER_TURN: usize = 8;
const NODES_PER_PATH_CELL: usize = 1;
/// Agents for whom an empty queue keeps its memory.
const KEPT_ROOM: usize = 1024;

#[derive(Default)]
pub(super) struct Queue {
    pub pathfinder: Pathfinder,
    waiting: VecDeque<AgentId>,
    /// What those who wait want in this tick, in slot order. An agent that wants nothing any more loses its turn.
    needs: Vec<Need>,
    /// Belongs to the first who waits.
    unfinished: Option<Search>,
    /// How many agents want a way to each cell. Counted when first needed in a tick.
    demand: FxHashMap<Cell, u32>,
    /// The fields that agents wait for. A waiting agent keeps to its field however far the goal moves meanwhile.
    awaited: FxHashMap<AgentId, u32>,
}

#[derive(Clone, Copy)]
struct Need {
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

impl Navigator {
    /// Asks for a search. The agent must ask again in each tick until it is served.
    pub(super) fn enqueue(&mut self, slot: usize, agent: &Agent, speed: f32, target: Option<Target>) {
        if !std::mem::replace(&mut self.plans[slot].is_queued, true) {
            self.queue.waiting.push_back(agent.id);
        }
        self.queue.needs.push(Need { slot: slot as u32, speed, target });
    }

    /// Returns the nodes that it spent.
    pub(super) fn serve_queue(&mut self, world: &World, node_budget: usize) -> usize {
        let mut nodes = node_budget.max(1);
        self.queue.demand.clear();
        for _ in 0..self.queue.waiting.len() {
            let Some(&id) = self.queue.waiting.front().filter(|_| nodes > 0) else { break };
            let slot = world.agents.slot(id);
            let need =
                slot.and_then(|slot| self.queue.needs.binary_search_by_key(&(slot as u32), |need| need.slot).ok());
            match need.map_or(Turn::Served, |index| self.take_turn(world, self.queue.needs[index], &mut nodes)) {
                Turn::OutOfNodes => break,
                Turn::ToTheBack => {
                    self.queue.waiting.rotate_left(1);
                    nodes = nodes.saturating_sub(1);
                }
                Turn::Served => {
                    self.queue.waiting.pop_front();
                    self.queue.unfinished = None;
                    self.queue.awaited.remove(&id);
                    if let Some(slot) = slot {
                        self.plans[slot].is_queued = false;
                    }
                }
            }
        }
        // A whole crowd may wait at once, but seldom does.
        self.queue.needs.clear();
        if self.queue.waiting.is_empty() {
            self.queue.needs.shrink_to(KEPT_ROOM);
            self.queue.waiting.shrink_to(KEPT_ROOM);
            self.queue.awaited.shrink_to(KEPT_ROOM);
        }
        node_budget.max(1) - nodes
    }

    fn take_turn(&mut self, world: &World, need: Need, nodes: &mut usize) -> Turn {
        let slot = need.slot as usize;
        let agent = &world.agents.values()[slot];
        let destination = need.target.and_then(|target| self.destinations.resolve(world, agent, target));
        let turn = match &destination {
            Some(destination) => self.find_way(world, slot, destination, nodes),
            None => {
                self.shared.make_safety_map(world.grid(), agent.walker(), self.plans[slot].way.wanted, nodes);
                self.plan_escape(world, slot);
                Turn::Served
            }
        };
        if matches!(turn, Turn::Served) {
            // It sets off in the same tick.
            *nodes = nodes.saturating_sub(NODES_PER_TURN);
            let room = destination.map_or(f32::INFINITY, |destination| destination.room(agent));
            let Wish { velocity, manner, remaining, .. } =
                self.plans[slot].way.follow(world.grid(), agent, need.speed, room);
            self.wishes[slot] = Wish { velocity, manner, remaining, ..self.wishes[slot] };
        }
        turn
    }

    fn find_way(&mut self, world: &World, slot: usize, destination: &Destination, nodes: &mut usize) -> Turn {
        let (grid, agent) = (world.grid(), &world.agents.values()[slot]);
        let start = cell_to_plan_from(grid, agent, destination.start);
        let search = match self.queue.unfinished.take() {
            Some(search) if search.teleports == agent.teleports => search,
            // Starting again at the front, one that keeps teleporting would hold up the others for good.
            Some(_) => return Turn::ToTheBack,
            None => {
                if let Some(turn) = self.follow_field(world, slot, start, destination.cell, nodes) {
                    return turn;
                }
                let (goal, point) = (destination.cell, destination.point);
                self.queue.pathfinder.begin(grid, start, goal, agent.walker().options());
                Search { grid: Arc::clone(grid), goal, point, teleports: agent.teleports }
            }
        };

        self.last_search_was_queued = true;
        match self.queue.pathfinder.resume(&search.grid, nodes) {
            None => {
                self.queue.unfinished = Some(search);
                return Turn::OutOfNodes;
            }
            Some(Ok(path)) => {
                *nodes = nodes.saturating_sub(path.cells.len() * NODES_PER_PATH_CELL);
                self.adopt(slot, agent, start, &search, &path);
            }
            Some(Err(_)) => self.plans[slot].way.clear(),
        }
        Turn::Served
    }

    /// Puts the agent on a shared field, or has it wait for one. `None`: it needs a search of its own.
    fn follow_field(&mut self, world: &World, slot: usize, start: Cell, goal: Cell, nodes: &mut usize) -> Option<Turn> {
        let (grid, agent) = (world.grid(), &world.agents.values()[slot]);
        let serial = self.field_for(grid, agent, start, goal)?;
        match self.shared.grow(grid, serial, start, nodes) {
            Growth::NotYet => {
                self.queue.awaited.insert(agent.id, serial);
                Some(Turn::ToTheBack)
            }
            Growth::Covered => {
                let way = &mut self.plans[slot].way;
                way.field = Some(serial);
                self.shared.lead(grid, agent, start, way).then_some(Turn::Served)
            }
            Growth::Never => None,
        }
    }

    /// The field that the agent should wait for, if its goal is a crowd's.
    fn field_for(&mut self, grid: &Grid, agent: &Agent, start: Cell, goal: Cell) -> Option<u32> {
        let awaited = self.queue.awaited.get(&agent.id).copied();
        awaited.or_else(|| self.shared.growing_from(grid, agent.walker(), start, goal)).or_else(|| {
            if self.queue.demand.is_empty() {
                for need in self.queue.needs.iter().filter(|need| need.target.is_some()) {
                    let way = &self.plans[need.slot as usize].way;
                    *self.queue.demand.entry(way.wanted).or_default() +=
                        if way.field.is_some() { FOLLOWERS_EACH } else { 1 };
                }
            }
            let demand = self.queue.demand.get(&goal).copied().unwrap_or(0);
            let is_worth_it =
                demand >= CROWD && demand as f32 * CELLS_PER_SEARCH >= start.distance_squared(goal) as f32;
            is_worth_it.then(|| self.shared.begin(grid, agent.walker(), goal))?
        })
    }

    fn adopt(&mut self, slot: usize, agent: &Agent, start: Cell, search: &Search, path: &Path) {
        // The agent may have walked on while the search ran, and joins the path where it is nearest.
        let joins_at = (0..path.cells.len()).min_by_key(|&index| path.cells[index].distance_squared(start));
        let cells = &path.cells[joins_at.unwrap_or(0)..];
        self.points.clear();
        self.points.extend(cells.iter().map(|&cell| search.grid.stand_point(cell, agent.traits.radius)));
        self.points.push(search.point);
        pull_straight(&search.grid, agent.walker(), agent.pos, &mut self.points);
        let way = &mut self.plans[slot].way;
        way.set_path(&self.points);
        way.planned = (search.goal, search.grid.revision());
    }
}
