//! The navigator: turns what agents intend into preferred velocities, searching for paths as the budget allows.
//!
//! `common` holds what is the same for every agent. Only the search and the path following differ: `side` has those
//! for agents with gravity, and `top_down` for all others, which includes flying agents in a side view.

mod common;
mod side;
mod top_down;

use std::borrow::Cow;

use glam::Vec2;

pub(crate) use self::common::Progress;
use self::common::{NavAgent, PathResult, PatrolState};
use self::side::SideView;
pub(crate) use self::top_down::FieldView;
use self::top_down::TopDown;
use super::world::{Agent, AgentId, Intent, Level, PreferredVelocity, Request, Target, World, make_room, remove_slots};
use crate::nav::{Cell, PathOptions, Terrain};

#[derive(Default)]
pub(crate) struct Navigator {
    /// By slot.
    agents: Vec<NavAgent>,
    /// By slot: this tick's.
    preferred_velocities: Vec<PreferredVelocity>,
    /// The slots of those who wait at a waypoint with `face` in this tick, and the way that each turns.
    facings: Vec<(usize, Vec2)>,
    top_down: TopDown,
    side: SideView,
}

impl Navigator {
    /// What `move_to` answers for `target` in this tick. It does not search.
    pub fn progress(&mut self, world: &World, agent: &Agent, target: Target) -> Progress {
        let status = if world.has_gravity(agent) {
            self.side.status(world, agent, target)
        } else {
            self.top_down.status(world, agent, target)
        };
        status.map_or(Progress::Unreachable, |(goal, status)| goal.progress(status))
    }

    /// Searches at once, for `body` if there is one, as if the `blocked` cells were walls. The path has a point for
    /// every cell on the way.
    pub fn path(
        &mut self,
        world: &World,
        from: Vec2,
        to: Vec2,
        options: PathOptions,
        body: Option<&Agent>,
        blocked: &[Cell],
    ) -> PathResult {
        let mut grid = Cow::Borrowed(&**body.map_or(world.grid(), |body| world.grid_of(body)));
        blocked.iter().for_each(|&cell| grid.to_mut().set(cell, Terrain::WALL));
        match body {
            Some(body) if world.has_gravity(body) => self.side.path(world, &grid, body, [from, to], options.max_nodes),
            _ => self.top_down.path(&grid, body, [from, to], options),
        }
    }

    /// Keeps those of `cells`, which are within `radius` of `pos`, that a body with gravity can get to from there.
    /// Returns the nodes that it took.
    pub fn keep_reachable(
        &mut self,
        world: &World,
        body: &Agent,
        pos: Vec2,
        radius: f32,
        cells: &mut Vec<Cell>,
    ) -> usize {
        self.side.keep_reachable(world, body, pos, radius, cells)
    }

    /// Tiles left on the way to the target of its last `move_to`. `None` if it has no path there, or none yet.
    pub fn path_length(&mut self, world: &World, agent: &Agent) -> Option<f32> {
        let target = self.agents.get(world.agents.slot(agent.id)?)?.target.filter(|_| agent.alive())?;
        match self.progress(world, agent, target) {
            Progress::Arrived => Some(0.0),
            Progress::Unreachable => None,
            Progress::Moving => {
                let route = self.route_of(world, agent.id);
                route.array_windows().map(|[a, b]| a.distance(*b)).reduce(|sum, leg| sum + leg)
            }
        }
    }

    /// The line that an agent means to follow, from where it is. Empty when it has none.
    pub fn route_of(&self, world: &World, id: AgentId) -> Vec<Vec2> {
        match world.agent(id) {
            Some(agent) if world.has_gravity(agent) => self.side.route_of(world, agent),
            Some(agent) => self.top_down.route_of(world, agent),
            None => Vec::new(),
        }
    }

    /// The cells that the latest search visited.
    pub fn last_search(&self) -> Vec<Cell> {
        self.side.last_search().unwrap_or_else(|| self.top_down.last_search())
    }

    /// The distance fields and safety maps that are in use, the latest last.
    pub fn fields(&self) -> Vec<FieldView> {
        self.top_down.fields()
    }

    /// By slot.
    pub(super) fn preferred_velocities(&self) -> &[PreferredVelocity] {
        &self.preferred_velocities
    }

    pub(super) fn facings(&self) -> &[(usize, Vec2)] {
        &self.facings
    }

    /// Each view may spend `node_budget` nodes. Returns how many the top-down searches spent.
    pub(super) fn navigate(&mut self, world: &World, requests: &[Request], node_budget: usize) -> usize {
        make_room(&mut self.agents, requests.len());
        self.agents.resize_with(requests.len(), NavAgent::default);
        self.top_down.start_tick(world, node_budget);

        // An agent with gravity searches before it steers. Any other finds out while steering that it needs a search.
        self.side.start_tick(world, requests);
        if world.level().gravity > 0.0 {
            for (slot, agent) in world.agents().enumerate().filter(|(_, agent)| world.has_gravity(agent)) {
                let (nav_agent, intent) = (&mut self.agents[slot], requests[slot].intent);
                let changes = nav_agent.update(agent, intent, true);
                self.top_down.apply(slot, changes);
                self.side.update(world, agent, intent, changes, &mut nav_agent.patrol);
            }
            self.side.serve_queue(world, node_budget);
        }

        self.facings.clear();
        self.preferred_velocities.clear();
        make_room(&mut self.preferred_velocities, requests.len());
        for (slot, request) in requests.iter().enumerate() {
            let preferred = self.steer(world, slot, request.intent);
            self.preferred_velocities.push(preferred);
            if matches!(request.intent, Some(Intent::Patrol { .. })) && preferred.velocity == Vec2::ZERO {
                let facing = self.agents[slot].patrol.facing(world, &world.agents.values()[slot]);
                self.facings.extend(facing.map(|facing| (slot, facing)));
            }
        }
        self.top_down.serve_queue(world, node_budget, &mut self.preferred_velocities)
    }

    #[inline]
    fn steer(&mut self, world: &World, slot: usize, intent: Option<Intent>) -> PreferredVelocity {
        let agent = &world.agents.values()[slot];
        let has_gravity = world.has_gravity(agent);
        if !has_gravity {
            self.top_down.apply(slot, self.agents[slot].update(agent, intent, false));
        }
        match intent.filter(|_| !agent.is_pushed()) {
            None => PreferredVelocity::STILL,
            Some(intent) if has_gravity => self.side.steer(world, slot, intent, &mut self.agents),
            Some(intent) => self.top_down.steer(world, slot, intent, &mut self.agents[slot].patrol),
        }
    }

    /// Drops the state of the agents that are about to leave their slots.
    pub(super) fn forget(&mut self, leaving: &[usize]) {
        remove_slots(&mut self.agents, leaving);
        self.top_down.forget(leaving);
    }

    pub(super) fn restart_patrol(&mut self, world: &World, id: AgentId) {
        if let Some(nav_agent) = world.agents.slot(id).and_then(|slot| self.agents.get_mut(slot)) {
            nav_agent.patrol = PatrolState::None;
        }
    }

    pub(super) fn level_replaced(&mut self, world: &World, old: &Level) {
        self.top_down.clear_fields();
        for agent in world.agents() {
            if agent.route.as_deref().is_some_and(|name| old.routes.get(name) != world.level.routes.get(name)) {
                self.restart_patrol(world, agent.id);
            }
        }
    }
}
