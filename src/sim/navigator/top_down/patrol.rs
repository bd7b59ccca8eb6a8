//! Patrolling: round a route, or from wall to wall.

use glam::Vec2;

use super::TopDown;
use super::corridor::{ground_speed, stopping_speed};
use crate::nav::Grid;
use crate::nav::body::room_ahead;
use crate::sim::navigator::common::{AT_TURN, Pacing, PatrolState};
use crate::sim::world::{Agent, DT, MoveMode, PreferredVelocity, Target, Waypoint, World};

/// Tiles that a pacing agent may be jostled off its line and still go back to it.
const LANE_REACH: f32 = 1.5;
/// Tiles that a pacing agent looks ahead for a wall, beyond what it needs to stop.
const LOOK_AHEAD: f32 = 2.0;
/// Tiles either way that are long enough to pace, and tiles in all that are too short.
const LONG_RUN: f32 = 6.0;
const SHORT_RUN: f32 = 1.0;
/// Tiles, beyond its own width, from a waypoint at which an agent in a crowd has been there.
const CROWDED_WAYPOINT: f32 = 0.3;

impl TopDown {
    pub(super) fn patrol(
        &mut self,
        world: &World,
        slot: usize,
        patrol: &mut PatrolState,
        speed: f32,
    ) -> PreferredVelocity {
        let agent = &world.agents.values()[slot];
        if let PatrolState::Route { point, .. } = *patrol
            && let Some(preferred) = self.follow_unchecked(world, slot, Target::Point(point), speed)
        {
            return preferred;
        }
        match world.waypoints(agent) {
            Some(route) => self.walk_route(world, slot, patrol, route, speed),
            None => pace(world.grid_of(agent), agent, patrol, speed),
        }
    }

    fn walk_route(
        &mut self,
        world: &World,
        slot: usize,
        patrol: &mut PatrolState,
        route: &[Waypoint],
        speed: f32,
    ) -> PreferredVelocity {
        let agent = &world.agents.values()[slot];
        let mut preferred = PreferredVelocity::STILL;
        // It sets off for the next waypoint in the tick in which it finds itself at this one.
        for _ in 0..2 {
            let target = Target::Point(patrol.waypoint(agent, route));
            let Some(destination) = self.destinations.resolve(world, agent, target) else { break };
            let is_near_enough = agent.contacts.is_touching
                && agent.pos.distance(destination.point) <= 2.0 * agent.stats.radius + CROWDED_WAYPOINT;
            if !destination.is_reached_by(agent) && !is_near_enough {
                let towards_goal = destination.point - agent.pos;
                preferred = PreferredVelocity {
                    goal: Some(destination.key()),
                    towards_goal,
                    ..self.travel(world, slot, &destination, speed)
                };
                break;
            }
            self.states[slot].corridor.clear();
            if !patrol.advance(route, world.tick()) {
                break;
            }
        }
        preferred
    }
}

fn pace(grid: &Grid, agent: &Agent, patrol: &mut PatrolState, speed: f32) -> PreferredVelocity {
    let mut pacing = match *patrol {
        PatrolState::Pacing(pacing) => pacing,
        _ => Pacing::new(agent.pos, first_heading(grid, agent)),
    };
    let speed = ground_speed(grid, agent, speed);
    let needed = agent.stats.acceleration.map_or(0.0, |acceleration| (speed * speed / acceleration).min(64.0));
    let needed = needed + speed * DT + AT_TURN;

    let mut room = pacing.room(grid, agent, needed);
    // What cannot be passed, such as a turret in a corridor, is as good as a wall.
    if room <= AT_TURN || agent.stuck.has_given_up() {
        pacing = Pacing::new(pacing.nearest_on_lane(agent.pos), -pacing.heading);
        room = pacing.room(grid, agent, needed);
    }
    let mut aside = pacing.nearest_on_lane(agent.pos) - agent.pos;
    if aside.length_squared() > LANE_REACH * LANE_REACH || !agent.stats.diagonal {
        (pacing.lane, aside) = (pacing.lane - aside, Vec2::ZERO);
    }
    *patrol = PatrolState::Pacing(pacing);

    let direction = if aside.length_squared() < 1e-6 { pacing.heading } else { (pacing.heading + aside).normalize() };
    let pace = if room <= AT_TURN { 0.0 } else { speed.min(stopping_speed(agent, room)) };
    PreferredVelocity { velocity: direction * pace, mode: MoveMode::Steered, ..PreferredVelocity::STILL }
}

impl Pacing {
    fn nearest_on_lane(&self, pos: Vec2) -> Vec2 {
        self.lane + (pos - self.lane).project_onto_normalized(self.heading)
    }

    /// Tiles to the wall ahead, or at least `needed`.
    #[inline]
    fn room(&mut self, grid: &Grid, agent: &Agent, needed: f32) -> f32 {
        let along = (agent.pos - self.lane).dot(self.heading);
        let revision = grid.revision() as u32;
        match self.clear {
            Some((clear, seen)) if clear - along >= needed && seen == revision && agent.stuck.stalled <= 8 => {
                clear - along
            }
            _ => {
                let clear = along + room_ahead(grid, agent.pos, self.heading, needed + LOOK_AHEAD, agent.stats.radius);
                self.clear = Some((clear, revision));
                clear - along
            }
        }
    }
}

/// The agent's facing, unless that would have it shuttle between near walls, as after a chase that ended in a corridor.
fn first_heading(grid: &Grid, agent: &Agent) -> Vec2 {
    let facing = agent.facing;
    let axis = facing.signum() * if facing.x.abs() >= facing.y.abs() { Vec2::X } else { Vec2::Y };
    let run = |heading: Vec2| {
        [heading, -heading]
            .map(|direction| room_ahead(grid, agent.pos, direction, LONG_RUN, agent.stats.radius))
            .iter()
            .sum::<f32>()
    };
    let heading =
        if agent.stats.diagonal && (facing == axis || 2.0 * run(facing) >= run(axis)) { facing } else { axis };
    if run(heading) <= SHORT_RUN && run(axis.perp()) > SHORT_RUN { axis.perp() } else { heading }
}
