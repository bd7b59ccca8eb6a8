//! Patrol state: the next waypoint of a route, or the line that an agent without a route paces along.

use glam::Vec2;

use crate::nav::center_of;
use crate::sim::world::{Agent, Waypoint, World, ticks};
use crate::trig;

/// Tiles from a wall or a ledge within which a pacing agent turns.
pub(in crate::sim::navigator) const AT_TURN: f32 = 0.002;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim::navigator) enum PatrolState {
    #[default]
    None,
    Route {
        waypoint: u32,
        /// The waypoint's centre, which spares most ticks a look-up of the route by its name.
        point: Vec2,
        /// Once it has reached a waypoint that holds it, the tick in which it may go on.
        waits_until: Option<u32>,
    },
    Pacing(Pacing),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::sim::navigator) struct Pacing {
    /// A unit vector.
    pub heading: Vec2,
    /// A point on the line that it walks.
    pub lane: Vec2,
    /// Tiles from `lane` along `heading` that are known to be walkable, and the grid's revision then.
    pub clear: Option<(f32, u32)>,
}

impl PatrolState {
    #[inline]
    pub fn is_on_route(&self) -> bool {
        matches!(self, Self::Route { .. })
    }

    /// The point to head for. A new patrol starts at the nearest waypoint. `route` is not empty.
    pub fn waypoint(&mut self, agent: &Agent, route: &[Waypoint]) -> Vec2 {
        let distance_to = |index: usize| center_of(route[index].cell).distance(agent.pos);
        if let Self::Route { point, .. } = *self {
            return point;
        }
        let nearest = (0..route.len()).min_by(|&a, &b| distance_to(a).total_cmp(&distance_to(b)));
        self.head_for(route, nearest.unwrap_or(0))
    }

    /// Call it in each tick that the agent is at its waypoint. True if it goes on to the next, and false if it waits.
    pub fn advance(&mut self, route: &[Waypoint], tick: u32) -> bool {
        let Self::Route { waypoint, waits_until, .. } = self else { return false };
        let index = *waypoint as usize;
        let Waypoint { wait, face, .. } = route[index];
        // Turning takes a tick, even with no `wait`.
        let pause = ticks(wait.into()).max(face.is_some().into());
        if tick < *waits_until.get_or_insert(tick.saturating_add(pause)) {
            return false;
        }
        self.head_for(route, index + 1);
        true
    }

    /// The way to face, while it waits at a waypoint that says.
    #[inline]
    pub fn facing(&self, world: &World, agent: &Agent) -> Option<Vec2> {
        let Self::Route { waypoint, waits_until: Some(_), .. } = *self else { return None };
        Some(trig::direction(world.waypoints(agent)?[waypoint as usize].face?.to_radians()))
    }

    fn head_for(&mut self, route: &[Waypoint], index: usize) -> Vec2 {
        let index = index % route.len();
        let point = center_of(route[index].cell);
        *self = Self::Route { waypoint: index as u32, point, waits_until: None };
        point
    }
}

impl Pacing {
    pub fn new(lane: Vec2, heading: Vec2) -> Self {
        Self { heading, lane, clear: None }
    }
}
