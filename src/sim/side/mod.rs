//! Agents in a side view. The navigator and movement hand over here whoever gravity holds.

mod errand;
mod falling;
mod patrol;
mod pilot;
mod planner;
#[cfg(test)]
mod tests;

use glam::Vec2;
use rustc_hash::FxHashMap;

use self::errand::Errand;
use self::patrol::Beat;
use self::pilot::Pilot;
use self::planner::Planner;
use super::commands::Request;
use super::wish::{Goal, Wish};
use super::{Agent, AgentId, Intent, Progress, Target, World};
use crate::nav::{Cell, NoPath};

/// The most nodes that a search made at once may take, which is about a fifth of a second.
const MOST_NODES_AT_ONCE: usize = 1_000_000;
/// Ticks of walking into somebody who is going nowhere, after which an agent jumps over them.
const VAULT_AFTER: u16 = 13;

#[derive(Default)]
pub(super) struct SideNavigator {
    /// Of those who are finding their own way. Nothing depends on its order.
    pilots: FxHashMap<AgentId, Pilot>,
    planner: Planner,
}

impl SideNavigator {
    /// Hears what everybody intends, and searches as far as the budget goes.
    pub fn plan(&mut self, world: &World, requests: &[Request], node_budget: usize) {
        self.pilots.retain(|&id, pilot| {
            let Some(slot) = world.agents.slot(id) else { return false };
            let keeps = match requests[slot].intent {
                // A guard that only stops to look round goes on with its route.
                None if matches!(pilot.beat, Beat::Route { .. }) => {
                    *pilot = Pilot::resuming(pilot);
                    true
                }
                None | Some(Intent::Velocity(_)) => false,
                Some(_) => true,
            };
            keeps && world.is_grounded(&world.agents.values()[slot])
        });
        self.planner.forget_withdrawn(&self.pilots);
        if world.level().gravity == 0.0 {
            self.planner.last_search = None;
            return;
        }
        for (agent, request) in world.agents().zip(requests).filter(|(agent, _)| world.is_grounded(agent)) {
            if let Some(intent) = request.intent.filter(|intent| !matches!(intent, Intent::Velocity(_)))
                && self.pilots.entry(agent.id).or_default().brief(world, agent, intent)
            {
                self.planner.enqueue(agent.id);
            }
        }
        self.planner.serve(world, &mut self.pilots, node_budget.max(1));
    }

    pub fn wish(&mut self, world: &World, agent: &Agent, intent: Option<Intent>) -> Wish {
        match (intent, self.pilots.get_mut(&agent.id)) {
            (Some(Intent::Velocity(velocity)), _) => Wish::driven(velocity),
            (Some(_), Some(pilot)) => {
                let wish = pilot.wish(world, agent);
                let is_held_up = agent.on_ground && agent.headway.stalled >= VAULT_AFTER && agent.company.is_touching;
                let room = pilot.walk_ahead(agent);
                Wish { jump: wish.jump || is_held_up && self.should_vault(world, agent, &wish, room), ..wish }
            }
            _ => Wish::STILL,
        }
    }

    /// There is no stepping round anyone in a side view. Those on their own way squeeze past; others are jumped.
    fn should_vault(&self, world: &World, agent: &Agent, wish: &Wish, room: f32) -> bool {
        let mut is_blocked = false;
        world.each_within(agent.pos, agent.traits.radius + 2.0, |other| {
            let (ahead, reach) = (other.pos - agent.pos, agent.traits.radius + other.traits.radius);
            is_blocked |= other.traits.solid
                && other.alive()
                && ahead.x * wish.velocity.x > 0.0
                && ahead.length() < 1.3 * reach
                && room > ahead.x.abs() + reach / 2.0
                && agent.traits.jump_height > reach - ahead.y
                && wish.goal != Some(Goal::Agent(other.id))
                && (other.traits.speed == 0.0 || !self.pilots.contains_key(&other.id));
        });
        is_blocked
    }

    /// That a ledge is out of reach is known only once a search has ended, usually a tick after it was first asked.
    pub fn progress(&self, world: &World, agent: &Agent, target: Target) -> Progress {
        match Errand::of(world, agent, target) {
            Some(errand) if errand.is_done_by(agent) => Progress::Arrived,
            Some(errand) if !errand.is_hopeless_for(agent) => {
                self.pilots.get(&agent.id).map_or(Progress::Moving, |pilot| pilot.progress(agent, &errand))
            }
            _ => Progress::Unreachable,
        }
    }

    /// The places where `body` would stand on its way, and the cost; and the nodes that it took.
    pub fn path(
        &mut self,
        world: &World,
        body: &Agent,
        [from, to]: [Vec2; 2],
        max_nodes: Option<usize>,
    ) -> (Result<(Vec<Vec2>, f64), NoPath>, usize) {
        let space = body.space(world.grid());
        let standing = if from == body.body.pos { space.locate(&body.body) } else { None };
        let Some(from) = standing.or_else(|| space.foothold_below(from)) else { return (Err(NoPath::StartBlocked), 0) };
        let Some(to) = space.foothold_below(to) else { return (Err(NoPath::GoalBlocked), 0) };
        let physique = body.physique(world.level().gravity, body.traits.speed);
        let most = max_nodes.unwrap_or(usize::MAX);
        let (plan, nodes) = self.planner.find(world.grid(), physique, [from, to], most, MOST_NODES_AT_ONCE);
        let path = match plan {
            Some(plan) if plan.complete => Ok((plan.footholds().map(|hold| hold.pos).collect(), plan.cost.into())),
            Some(_) => Err(NoPath::Unreachable),
            None => Err(NoPath::NodeLimit),
        };
        (path, nodes)
    }

    pub fn route_of(&self, world: &World, agent: &Agent) -> Vec<Vec2> {
        self.pilots.get(&agent.id).map_or(Vec::new(), |pilot| pilot.route(world, agent))
    }

    pub fn last_search(&self) -> Option<Vec<Cell>> {
        self.planner.last_search.as_ref().map(|search| search.visited().collect())
    }

    /// Makes an agent's patrol start afresh.
    pub fn forget_beat(&mut self, id: AgentId) {
        if let Some(pilot) = self.pilots.get_mut(&id) {
            pilot.beat = Beat::None;
        }
    }
}
