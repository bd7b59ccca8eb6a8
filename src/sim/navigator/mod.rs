//! Turns what agents intend into the velocities that they wish for, searching for paths as the budget allows.

mod destination;
mod flee;
mod gathering;
mod patrol;
mod queue;
mod shared;
mod travel;
mod way;

use glam::{IVec2, Vec2};

use self::destination::Destinations;
use self::gathering::{Gatherings, Place};
use self::patrol::Beat;
use self::queue::Queue;
use self::shared::SharedFields;
use self::way::Way;
use super::commands::Request;
use super::id_map::make_room;
use super::side::SideNavigator;
use super::wish::Wish;
use super::{Agent, AgentId, Intent, Level, Life, Target, World};
use crate::nav::{Cell, NoPath, PathOptions, Pathfinder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Arrived,
    Moving,
    Unreachable,
}

/// A copy of a distance field, to draw.
#[derive(Clone, Debug)]
pub(crate) struct FieldView {
    pub origin: Cell,
    pub size: IVec2,
    /// Row by row; infinite where there is none. Agents walk towards the lower ones.
    pub distances: Vec<f32>,
    pub safety: bool,
}

/// What one agent's navigation remembers between ticks.
#[derive(Default)]
struct Plan {
    task: Task,
    way: Way,
    beat: Beat,
    place: Place,
    is_queued: bool,
    /// The agent's count of teleports when the plan was last used.
    teleports: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Task {
    #[default]
    None,
    Travel,
    Flee,
    Patrol,
}

#[derive(Default)]
pub(crate) struct Navigator {
    /// By slot.
    plans: Vec<Plan>,
    /// By slot: this tick's.
    wishes: Vec<Wish>,
    destinations: Destinations,
    gatherings: Gatherings,
    shared: SharedFields,
    queue: Queue,
    side: SideNavigator,
    /// For [`Self::path`], which must not disturb a queued search that is half done.
    pathfinder: Pathfinder,
    last_search_was_queued: bool,
    /// Room for a path's points while it is pulled straight.
    points: Vec<Vec2>,
}

impl Navigator {
    /// What moving to `target` comes to for now. It does not search.
    pub fn progress(&mut self, world: &World, agent: &Agent, target: Target) -> Progress {
        if world.is_grounded(agent) {
            return self.side.progress(world, agent, target);
        }
        let Some(destination) = self.destinations.resolve(world, agent, target) else { return Progress::Unreachable };
        if !destination.is_reachable {
            Progress::Unreachable
        } else if destination.is_reached_by(agent) || self.is_as_near_as_the_crowd_allows(world, agent, target) {
            Progress::Arrived
        } else {
            Progress::Moving
        }
    }

    /// Searches at once. Gives the place to stand in every cell of the way and its cost, and the nodes that it took.
    pub fn path(
        &mut self,
        world: &World,
        from: Vec2,
        to: Vec2,
        mut options: PathOptions,
        body: Option<&Agent>,
    ) -> (Result<(Vec<Vec2>, f64), NoPath>, usize) {
        if let Some(body) = body {
            if world.is_grounded(body) {
                return self.side.path(world, body, [from, to], options.max_nodes);
            }
            options.radius = options.radius.max(body.traits.radius);
            options.diagonal &= body.traits.diagonal;
        }
        let grid = world.grid();
        // A wide body starts from where `move_to` would, which by a wall's corner is not its nearest cell.
        let own_cell = body
            .filter(|body| body.pos == from && body.traits.radius == options.radius)
            .and_then(|body| body.walker().cell_at(grid, from));
        let [from, to] = [from, to].map(|pos| grid.stand_cell(pos, options.radius));
        let path = self
            .pathfinder
            .find(grid, own_cell.unwrap_or(from), to, options)
            .map(|path| (path.cells.iter().map(|&cell| grid.stand_point(cell, options.radius)).collect(), path.cost));
        self.last_search_was_queued = false;
        (path, self.pathfinder.expanded())
    }

    /// The line that an agent means to follow, from where it is. Empty when it has none.
    pub fn route_of(&self, world: &World, id: AgentId) -> Vec<Vec2> {
        let (Some(agent), Some(plan)) = (world.agent(id), self.plan_of(world, id)) else { return Vec::new() };
        if world.is_grounded(agent) {
            return self.side.route_of(world, agent);
        }
        let mut route = vec![agent.pos];
        route.extend(plan.way.points());
        if let Some(field) = plan.way.field.and_then(|serial| self.shared.get(serial))
            && let Some(&end) = route.last()
        {
            let (grid, radius) = (world.grid(), agent.traits.radius);
            route.extend(field.descent(grid, grid.stand_cell(end, radius)).map(|cell| grid.stand_point(cell, radius)));
        }
        if route.len() > 1 { route } else { Vec::new() }
    }

    /// The cells that the latest search visited.
    pub fn last_search(&self) -> Vec<Cell> {
        let pathfinder = if self.last_search_was_queued { &self.queue.pathfinder } else { &self.pathfinder };
        self.side.last_search().unwrap_or_else(|| pathfinder.visited().collect())
    }

    /// The distance fields and safety maps that are in use, the latest last.
    pub fn fields(&self) -> Vec<FieldView> {
        self.shared.views()
    }

    /// By slot.
    pub(super) fn wishes(&self) -> &[Wish] {
        &self.wishes
    }

    pub(super) fn navigate(&mut self, world: &World, requests: &[Request], node_budget: usize) -> usize {
        make_room(&mut self.plans, requests.len());
        self.plans.resize_with(requests.len(), Plan::default);
        self.shared.start_tick(world.tick(), node_budget);
        self.gatherings.start_tick();
        self.side.plan(world, requests, node_budget);
        self.wishes.clear();
        make_room(&mut self.wishes, requests.len());
        for (slot, request) in requests.iter().enumerate() {
            let wish = self.wish_of(world, slot, request.intent);
            self.wishes.push(wish);
        }
        self.serve_queue(world, node_budget)
    }

    fn wish_of(&mut self, world: &World, slot: usize, intent: Option<Intent>) -> Wish {
        let agent = &world.agents.values()[slot];
        self.plans[slot].take_up(agent, intent);
        if agent.is_pushed() {
            return Wish::STILL;
        }
        if world.is_grounded(agent) {
            return self.side.wish(world, agent, intent);
        }
        match intent {
            None => Wish::STILL,
            Some(Intent::Velocity(velocity)) => {
                Wish::driven(velocity / agent.walker().cost_at(world.grid(), agent.pos))
            }
            Some(Intent::MoveTo { target, speed }) => self.move_to(world, slot, target, speed),
            Some(Intent::FleeFrom { target, speed }) => self.flee_from(world, slot, target, speed),
            Some(Intent::Patrol { speed }) => self.patrol(world, slot, speed),
        }
    }

    fn plan_of(&self, world: &World, id: AgentId) -> Option<&Plan> {
        self.plans.get(world.agents.slot(id)?)
    }

    /// Drops the plans of the agents that are about to leave their slots.
    pub(super) fn forget_gone(&mut self, world: &World) {
        let mut agents = world.agents();
        self.plans.retain(|_| agents.next().is_some_and(|agent| agent.life != Life::Gone));
    }

    /// Makes an agent's patrol start afresh.
    pub(super) fn forget_beat(&mut self, world: &World, id: AgentId) {
        self.side.forget_beat(id);
        if let Some(plan) = world.agents.slot(id).and_then(|slot| self.plans.get_mut(slot)) {
            plan.beat = Beat::None;
        }
    }

    pub(super) fn level_replaced(&mut self, world: &World, old: &Level) {
        self.shared.clear();
        for agent in world.agents() {
            if agent.route.as_deref().is_some_and(|name| old.routes.get(name) != world.level.routes.get(name)) {
                self.forget_beat(world, agent.id);
            }
        }
    }
}

impl Plan {
    /// Drops what no longer holds, now that the agent has this intent.
    #[inline]
    fn take_up(&mut self, agent: &Agent, intent: Option<Intent>) {
        let task = match intent {
            None | Some(Intent::Velocity(_)) => Task::None,
            Some(Intent::MoveTo { .. }) => Task::Travel,
            Some(Intent::FleeFrom { .. }) => Task::Flee,
            Some(Intent::Patrol { .. }) => Task::Patrol,
        };
        let is_teleported = std::mem::replace(&mut self.teleports, agent.teleports) != agent.teleports;
        if std::mem::replace(&mut self.task, task) != task || is_teleported || agent.is_pushed() {
            self.way.clear();
            self.place = Place::default();
        }
        // A guard that only stops to look round goes on with its route, and does not turn back to the nearest point.
        let is_paused = intent.is_none() && matches!(self.beat, Beat::Route { .. });
        if is_teleported || (task != Task::Patrol && !is_paused) {
            self.beat = Beat::None;
        }
    }
}
