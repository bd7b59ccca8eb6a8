//! Search and path following for agents with gravity: plans of walks, climbs and leaps.

mod destination;
mod follow;
mod obstacles;
mod patrol;
mod query;
mod search;

use glam::Vec2;
use rustc_hash::FxHashMap;

use self::destination::Destination;
use self::follow::PathState;
use self::search::Searches;
use super::common::{Changes, GoalStatus, MoveGoal, NavAgent, PathResult, PatrolState};
use crate::nav::side::{Foothold, flood_fill};
use crate::nav::{Cell, Grid, NoPath, center_of};
use crate::sim::world::{Agent, AgentId, GoalKey, Intent, PreferredVelocity, Request, Target, World};

/// Tiles by which the way to a place within some radius may stray outside that.
const DETOUR: f32 = 16.0;
/// Ticks of walking into somebody who is going nowhere, after which an agent jumps over them.
const VAULT_AFTER: u16 = 13;
/// How far off that somebody may be, in distances at which the two touch.
const VAULT_REACH: f32 = 1.3;

#[derive(Default)]
pub(super) struct SideView {
    /// Of those who move to a target, flee or patrol. Nothing depends on its order.
    states: FxHashMap<AgentId, PathState>,
    searches: Searches,
}

impl SideView {
    /// Forgets the agents that no longer navigate with gravity.
    pub fn start_tick(&mut self, world: &World, requests: &[Request]) {
        self.states.retain(|&id, _| {
            world.agents.slot(id).is_some_and(|slot| {
                needs_navigation(requests[slot].intent).is_some() && world.has_gravity(&world.agents.values()[slot])
            })
        });
        self.searches.cancel_withdrawn(&self.states);
        if world.level().gravity == 0.0 {
            self.searches.last_search = None;
        }
    }

    /// Takes in an agent's intent, and queues a search if its plan is out of date.
    pub fn update(
        &mut self,
        world: &World,
        agent: &Agent,
        intent: Option<Intent>,
        changes: Changes,
        patrol: &mut PatrolState,
    ) {
        let Some(intent) = needs_navigation(intent) else { return };
        let state = self.states.entry(agent.id).or_default();
        // A new task keeps the old plan until the new one comes, so that a leap is finished.
        if changes.is_displaced {
            state.drop_plan();
        }
        if state.update(world, agent, intent, patrol) {
            self.searches.queue.push(agent.id);
        }
    }

    pub fn serve_queue(&mut self, world: &World, node_budget: usize) {
        self.searches.serve(world, &mut self.states, node_budget.max(1));
    }

    pub fn steer(
        &mut self,
        world: &World,
        slot: usize,
        intent: Intent,
        nav_agents: &mut [NavAgent],
    ) -> PreferredVelocity {
        if let Intent::Velocity(velocity) = intent {
            return PreferredVelocity::direct(velocity);
        }
        let agent = &world.agents.values()[slot];
        let Some(state) = self.states.get_mut(&agent.id) else { return PreferredVelocity::STILL };
        let mut preferred = state.steer(world, agent, &mut nav_agents[slot].patrol);
        state.note_obstacles(world, agent, &preferred);
        let is_held_up = agent.on_ground && agent.stuck.stalled >= VAULT_AFTER && agent.contacts.is_touching;
        preferred.jump |= is_held_up && should_vault(world, nav_agents, agent, &preferred, state.walk_ahead(agent));
        preferred
    }

    /// `None` when the target is gone. Only a search can tell that a ledge is out of reach, usually a tick later.
    pub fn status(&self, world: &World, agent: &Agent, target: Target) -> Option<(MoveGoal, GoalStatus)> {
        let destination = Destination::of(world, agent, target)?;
        let state = self.states.get(&agent.id).filter(|state| state.is_for(&destination.goal));
        let is_crowded_out = state.is_some_and(|state| state.is_crowded_out(agent));
        // A target inside a parked body cannot be touched.
        let covers_target = |parked: &Agent| parked.pos.distance(destination.goal.pos) < parked.stats.radius;
        let is_shielded = is_crowded_out
            && !destination.goal.is_point()
            && world.any_parked(agent.pos, 1.3 * agent.stats.radius, covers_target);
        let status = GoalStatus {
            is_reached: destination.is_reached_by(agent),
            is_unreachable: is_shielded
                || destination.is_out_of_reach_of(agent)
                || state.is_some_and(PathState::has_no_path),
            is_crowded_out,
        };
        Some((destination.goal, status))
    }

    /// The places where `body` would stand on its way.
    pub fn path(
        &mut self,
        world: &World,
        grid: &Grid,
        body: &Agent,
        [from, to]: [Vec2; 2],
        max_nodes: Option<usize>,
    ) -> PathResult {
        let Some(from) = foothold_at(grid, body, from) else { return (Err(NoPath::StartBlocked), 0) };
        let Some(to) = body.collider(grid).foothold_below(to) else { return (Err(NoPath::GoalBlocked), 0) };
        let params = body.params(world.level().gravity, body.stats.speed);
        let (plan, nodes) = self.searches.find(grid, params, [from, to], max_nodes);
        let path = match plan {
            Some(plan) if plan.complete => Ok((plan.footholds().map(|hold| hold.pos).collect(), plan.cost.into())),
            Some(_) => Err(NoPath::Unreachable),
            None => Err(NoPath::NodeLimit),
        };
        (path, nodes)
    }

    pub fn keep_reachable(
        &mut self,
        world: &World,
        body: &Agent,
        pos: Vec2,
        radius: f32,
        cells: &mut Vec<Cell>,
    ) -> usize {
        let (grid, mut nodes) = (&**world.grid_of(body), 0);
        let Some(from) = foothold_at(grid, body, pos).or_else(|| foothold_at(grid, body, body.pos)) else {
            cells.clear();
            return 0;
        };
        let params = body.params(world.level().gravity, body.stats.speed);
        let reached = flood_fill(grid, params, &mut self.searches.link_cache, from, radius + DETOUR, &mut nodes);
        let collider = body.collider(grid);
        cells.retain(|&cell| collider.foothold_below(center_of(cell)).is_some_and(|to| reached.contains(&to.cell)));
        nodes
    }

    pub fn route_of(&self, world: &World, agent: &Agent) -> Vec<Vec2> {
        self.states.get(&agent.id).map_or(Vec::new(), |state| state.route(world, agent))
    }

    pub fn last_search(&self) -> Option<Vec<Cell>> {
        self.searches.last_search.as_ref().map(|search| search.visited().collect())
    }
}

/// Where `body` would stand for `pos`, which may be its own place.
fn foothold_at(grid: &Grid, body: &Agent, pos: Vec2) -> Option<Foothold> {
    let collider = body.collider(grid);
    let standing = if pos == body.body.pos { collider.locate(&body.body) } else { None };
    standing.or_else(|| collider.foothold_below(pos))
}

fn needs_navigation(intent: Option<Intent>) -> Option<Intent> {
    intent.filter(|intent| !matches!(intent, Intent::Velocity(_)))
}

/// There is no stepping round anyone in a side view. Agents that navigate squeeze past; others are jumped over.
fn should_vault(
    world: &World,
    nav_agents: &[NavAgent],
    agent: &Agent,
    preferred: &PreferredVelocity,
    room: f32,
) -> bool {
    let is_navigating = |other: &Agent| {
        world.has_gravity(other) && world.agents.slot(other.id).is_some_and(|slot| nav_agents[slot].is_navigating())
    };
    let mut is_blocked = false;
    world.each_within(agent.pos, VAULT_REACH * (agent.stats.radius + world.index.largest_radius()), |other| {
        let (ahead, reach) = (other.pos - agent.pos, agent.stats.radius + other.stats.radius);
        is_blocked |= other.stats.solid
            && other.alive()
            && ahead.x * preferred.velocity.x > 0.0
            && ahead.length() < VAULT_REACH * reach
            && room > ahead.x.abs() + reach / 2.0
            && agent.stats.jump_height > reach - ahead.y
            && preferred.goal != Some(GoalKey::Agent(other.id))
            && (other.stats.speed == 0.0 || !is_navigating(other));
    });
    is_blocked
}
