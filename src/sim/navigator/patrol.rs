//! Patrolling: round a route, or from wall to wall.

use glam::Vec2;

use super::Navigator;
use super::way::{ground_speed, stopping_speed};
use crate::nav::body::room_ahead;
use crate::nav::{Cell, Grid, center_of};
use crate::sim::wish::{Manner, Wish};
use crate::sim::{Agent, DT, Target, World};

/// Tiles from a wall within which a pacing agent turns.
const AT_WALL: f32 = 0.002;
/// Tiles that a pacing agent may be jostled off its line and still go back to it.
const LANE_REACH: f32 = 1.5;
/// Tiles that a pacing agent looks ahead for a wall, beyond what it needs to stop.
const SCOUTING: f32 = 2.0;
/// Tiles either way that are long enough to pace, and tiles in all that are too short.
const LONG_RUN: f32 = 6.0;
const SHORT_RUN: f32 = 1.0;
/// Tiles, beyond its own width, from a waypoint at which an agent in a crowd has been there.
const CROWDED_WAYPOINT: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Beat {
    #[default]
    None,
    Route {
        waypoint: u32,
        place: Vec2,
    },
    Pacing(Pacing),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pacing {
    /// A unit vector.
    heading: Vec2,
    /// A point on the line that it walks.
    lane: Vec2,
    /// Tiles from `lane` along `heading` that are known to be free of walls, while the grid has this revision.
    scouted: (f32, u32),
}

impl Navigator {
    pub(super) fn patrol(&mut self, world: &World, slot: usize, speed: f32) -> Wish {
        let agent = &world.agents.values()[slot];
        if let Beat::Route { place, .. } = self.plans[slot].beat
            && let Some(wish) = self.cruise(world, slot, Target::Point(place), speed)
        {
            return wish;
        }
        match world.waypoints(agent) {
            Some(route) => self.walk_route(world, slot, route, speed),
            None => pace(world.grid(), agent, &mut self.plans[slot].beat, speed),
        }
    }

    fn walk_route(&mut self, world: &World, slot: usize, route: &[Cell], speed: f32) -> Wish {
        let agent = &world.agents.values()[slot];
        let mut waypoint = match self.plans[slot].beat {
            Beat::Route { waypoint, .. } => waypoint as usize % route.len(),
            _ => agent.nearest_waypoint(route),
        };
        let mut wish = Wish::STILL;
        // It sets off for the next waypoint in the tick in which it finds itself at this one.
        for _ in 0..2 {
            let target = Target::Point(center_of(route[waypoint]));
            let Some(destination) = self.destinations.resolve(world, agent, target) else { break };
            let is_near_enough = agent.company.is_touching
                && agent.pos.distance(destination.point) <= 2.0 * agent.traits.radius + CROWDED_WAYPOINT;
            if !destination.is_reached_by(agent) && !is_near_enough {
                let towards_goal = destination.point - agent.pos;
                wish = Wish {
                    goal: Some(destination.goal),
                    towards_goal,
                    ..self.travel(world, slot, &destination, speed)
                };
                break;
            }
            waypoint = (waypoint + 1) % route.len();
            self.plans[slot].way.clear();
        }
        self.plans[slot].beat = Beat::Route { waypoint: waypoint as u32, place: center_of(route[waypoint]) };
        wish
    }
}

fn pace(grid: &Grid, agent: &Agent, beat: &mut Beat, speed: f32) -> Wish {
    let mut pacing = match *beat {
        Beat::Pacing(pacing) => pacing,
        _ => Pacing::new(agent.pos, first_heading(grid, agent)),
    };
    let speed = ground_speed(grid, agent, speed);
    let needed = agent.traits.acceleration.map_or(0.0, |acceleration| (speed * speed / acceleration).min(64.0));
    let needed = needed + speed * DT + AT_WALL;

    let mut room = pacing.room(grid, agent, needed);
    // What cannot be passed, such as a turret in a corridor, is as good as a wall.
    if room <= AT_WALL || agent.headway.has_given_up() {
        pacing = Pacing::new(pacing.nearest_on_lane(agent.pos), -pacing.heading);
        room = pacing.room(grid, agent, needed);
    }
    let mut aside = pacing.nearest_on_lane(agent.pos) - agent.pos;
    if aside.length_squared() > LANE_REACH * LANE_REACH || !agent.traits.diagonal {
        (pacing.lane, aside) = (pacing.lane - aside, Vec2::ZERO);
    }
    *beat = Beat::Pacing(pacing);

    let direction = if aside.length_squared() < 1e-6 { pacing.heading } else { (pacing.heading + aside).normalize() };
    let pace = if room <= AT_WALL { 0.0 } else { speed.min(stopping_speed(agent, room)) };
    Wish { velocity: direction * pace, manner: Manner::Steered, ..Wish::STILL }
}

impl Pacing {
    fn new(lane: Vec2, heading: Vec2) -> Self {
        Self { heading, lane, scouted: (f32::NEG_INFINITY, 0) }
    }

    fn nearest_on_lane(&self, pos: Vec2) -> Vec2 {
        self.lane + (pos - self.lane).project_onto_normalized(self.heading)
    }

    /// Tiles to the wall ahead, or at least `needed`.
    #[inline]
    fn room(&mut self, grid: &Grid, agent: &Agent, needed: f32) -> f32 {
        let along = (agent.pos - self.lane).dot(self.heading);
        let revision = grid.revision() as u32;
        if self.scouted.0 - along < needed || self.scouted.1 != revision || agent.headway.stalled > 8 {
            let room = room_ahead(grid, agent.pos, self.heading, needed + SCOUTING, agent.traits.radius);
            self.scouted = (along + room, revision);
        }
        self.scouted.0 - along
    }
}

/// The agent's facing, unless that would have it shuttle between near walls, as after a chase that ended in a corridor.
fn first_heading(grid: &Grid, agent: &Agent) -> Vec2 {
    let facing = agent.facing;
    let axis = facing.signum() * if facing.x.abs() >= facing.y.abs() { Vec2::X } else { Vec2::Y };
    let run = |heading: Vec2| {
        [heading, -heading]
            .map(|way| room_ahead(grid, agent.pos, way, LONG_RUN, agent.traits.radius))
            .iter()
            .sum::<f32>()
    };
    let heading =
        if agent.traits.diagonal && (facing == axis || 2.0 * run(facing) >= run(axis)) { facing } else { axis };
    if run(heading) <= SHORT_RUN && run(axis.perp()) > SHORT_RUN { axis.perp() } else { heading }
}
