//! Search and path following for agents without gravity: path corridors from A*, or from flow fields for crowds.

mod arrival;
mod corridor;
mod destination;
mod detour;
mod field_cache;
mod flee;
mod follow;
mod patrol;
mod search;

use glam::Vec2;

use self::arrival::{ArrivalState, Arrivals};
use self::corridor::PathCorridor;
use self::destination::Destinations;
use self::field_cache::FieldCache;
pub(crate) use self::field_cache::FieldView;
use self::search::Searches;
use super::common::{Changes, GoalStatus, MoveGoal, PathResult, PatrolState};
use crate::nav::{Cell, Grid, PathOptions, Pathfinder};
use crate::sim::world::{Agent, Intent, PreferredVelocity, Target, World, make_room, remove_slots};

/// One agent's path, and its place in the crowd at the end.
#[derive(Default)]
struct PathState {
    corridor: PathCorridor,
    arrival: ArrivalState,
}

#[derive(Default)]
pub(super) struct TopDown {
    /// By slot.
    states: Vec<PathState>,
    destinations: Destinations,
    arrivals: Arrivals,
    fields: FieldCache,
    searches: Searches,
    /// For [`Self::path`], which must not disturb a queued search that is half done.
    pathfinder: Pathfinder,
    last_search_was_queued: bool,
    /// Scratch space for string pulling.
    points: Vec<Vec2>,
}

impl TopDown {
    pub fn start_tick(&mut self, world: &World, node_budget: usize) {
        make_room(&mut self.states, world.agents.len());
        self.states.resize_with(world.agents.len(), PathState::default);
        self.fields.start_tick(world.tick(), node_budget);
        self.arrivals.start_tick();
    }

    /// Drops the agent's path if it no longer holds.
    #[inline]
    pub fn apply(&mut self, slot: usize, changes: Changes) {
        if changes.has_new_task || changes.is_displaced || changes.has_new_terrain {
            self.states[slot].corridor.clear();
            self.states[slot].arrival = ArrivalState::default();
        }
    }

    #[inline]
    pub fn steer(&mut self, world: &World, slot: usize, intent: Intent, patrol: &mut PatrolState) -> PreferredVelocity {
        let agent = &world.agents.values()[slot];
        match intent {
            Intent::Velocity(velocity) => {
                PreferredVelocity::direct(velocity / agent.move_class().slowness_at(world.grid_of(agent), agent.pos))
            }
            Intent::MoveTo { target, speed } => self.move_to(world, slot, target, speed),
            Intent::FleeFrom { target, speed } => self.flee_from(world, slot, target, speed),
            Intent::Patrol { speed } => self.patrol(world, slot, patrol, speed),
        }
    }

    /// `None` when the target is gone, or the agent is too wide for where it stands.
    #[inline]
    pub fn status(&mut self, world: &World, agent: &Agent, target: Target) -> Option<(MoveGoal, GoalStatus)> {
        let destination = self.destinations.resolve(world, agent, target)?;
        let goal = destination.goal;
        let is_crowded_out = goal.is_point()
            && (agent.contacts.is_behind_settled || agent.contacts.is_goal_taken)
            && self.state_of(world, agent).is_some_and(|state| {
                state.arrival.settled_at.is_some_and(|at| at.distance(goal.pos) <= agent.stats.radius.max(0.75))
            });
        let is_reached = destination.is_reachable && destination.is_reached_by(agent);
        let is_unreachable = !destination.is_reachable || !is_crowded_out && world.is_wedged(agent);
        Some((goal, GoalStatus { is_reached, is_unreachable, is_crowded_out }))
    }

    pub fn path(
        &mut self,
        grid: &Grid,
        body: Option<&Agent>,
        [from, to]: [Vec2; 2],
        mut options: PathOptions,
    ) -> PathResult {
        if let Some(body) = body {
            options.radius = options.radius.max(body.stats.radius);
            options.diagonal &= body.stats.diagonal;
        }
        // A wide body starts from where `move_to` would, which by a wall's corner is not its nearest cell.
        let own_cell = body
            .filter(|body| body.pos == from && body.stats.radius == options.radius)
            .and_then(|body| body.move_class().cell_at(grid, from));
        let [from, to] = [from, to].map(|pos| grid.stand_cell(pos, options.radius));
        let path = self
            .pathfinder
            .find(grid, own_cell.unwrap_or(from), to, options)
            .map(|path| (path.cells.iter().map(|&cell| grid.stand_point(cell, options.radius)).collect(), path.cost));
        self.last_search_was_queued = false;
        (path, self.pathfinder.expanded())
    }

    pub fn route_of(&self, world: &World, agent: &Agent) -> Vec<Vec2> {
        let Some(PathState { corridor, .. }) = self.state_of(world, agent) else { return Vec::new() };
        let mut route = vec![agent.pos];
        route.extend(corridor.points());
        if let Some(field) = corridor.field.and_then(|serial| self.fields.get(serial))
            && let Some(&end) = route.last()
        {
            let (grid, radius) = (corridor.grid(world, agent), agent.stats.radius);
            route.extend(field.descent(grid, grid.stand_cell(end, radius)).map(|cell| grid.stand_point(cell, radius)));
        }
        if route.len() > 1 { route } else { Vec::new() }
    }

    pub fn last_search(&self) -> Vec<Cell> {
        let pathfinder = if self.last_search_was_queued { &self.searches.pathfinder } else { &self.pathfinder };
        pathfinder.visited().collect()
    }

    pub fn fields(&self) -> Vec<FieldView> {
        self.fields.views()
    }

    pub fn clear_fields(&mut self) {
        self.fields.clear();
    }

    pub fn forget(&mut self, leaving: &[usize]) {
        remove_slots(&mut self.states, leaving);
    }

    fn state_of(&self, world: &World, agent: &Agent) -> Option<&PathState> {
        self.states.get(world.agents.slot(agent.id)?)
    }
}
