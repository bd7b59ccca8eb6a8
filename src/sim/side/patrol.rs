//! Patrolling under gravity: round a route, or to and fro between ledges and walls.

use glam::Vec2;

use super::errand::Errand;
use super::pilot::Pilot;
use crate::nav::center_of;
use crate::sim::wish::{Manner, Wish};
use crate::sim::{Agent, DT, Target, World};

/// Tiles from its turning point within which a pacing agent turns.
const AT_END: f32 = 0.002;
/// Tiles. An agent with less floor than this stands still rather than trembles.
const SHORTEST_BEAT: f32 = 0.3;
/// The furthest that a pacing agent looks ahead to brake, in tiles.
const SCOUTING: f32 = 64.0;
/// Ticks of walking into somebody after which a pacing agent turns.
const PATIENCE: u16 = 14;

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Beat {
    #[default]
    None,
    Route {
        waypoint: usize,
    },
    Pacing {
        /// -1 or 1.
        side: f32,
        /// An x up to which the floor is known to go on, for when it is in the air.
        limit: Option<f32>,
    },
}

impl Pilot {
    /// Where a patrolling agent is bound, if it has a route.
    pub(super) fn waypoint(&mut self, world: &World, agent: &Agent) -> Option<Errand> {
        let Some(route) = world.waypoints(agent) else {
            if !matches!(self.beat, Beat::Pacing { .. }) {
                self.beat = Beat::Pacing { side: if agent.facing.x < 0.0 { -1.0 } else { 1.0 }, limit: None };
            }
            return None;
        };
        let waypoint = match self.beat {
            Beat::Route { waypoint } => (waypoint + usize::from(self.is_resting)) % route.len(),
            _ => agent.nearest_waypoint(route),
        };
        self.beat = Beat::Route { waypoint };
        self.is_resting = false;
        Errand::of(world, agent, Target::Point(center_of(route[waypoint])))
    }
}

impl Beat {
    /// One tick of pacing, if that is what this is.
    pub fn pace(&mut self, world: &World, agent: &Agent, speed: f32) -> Wish {
        let Self::Pacing { side, limit } = self else { return Wish::STILL };
        let (grid, x) = (&**world.grid(), agent.pos.x);
        let (space, physique) = (agent.space(grid), agent.physique(world.level().gravity, speed));
        match space.locate(&agent.body) {
            Some(here) if here.hanging => return Wish::driven(Vec2::Y * speed),
            Some(here) => {
                let range = (physique.run_up() + 2.0 * speed * DT + 1.0).min(SCOUTING);
                let end = |side: f32| space.turning_point(here, side, range);
                let stalled = agent.headway.stalled;
                let is_blocked = agent.company.is_touching && stalled > 0 && stalled.is_multiple_of(PATIENCE);
                let mut ahead = end(*side);
                if is_blocked || (ahead - x) * *side < AT_END {
                    let behind = end(-*side);
                    if (ahead - behind).abs() < SHORTEST_BEAT {
                        return Wish::STILL;
                    }
                    (*side, ahead) = (-*side, behind);
                }
                *limit = Some(ahead);
            }
            // It does not try to get back to a floor that it has been knocked off.
            None if limit.is_some_and(|limit| (limit - x) * *side < 0.0) => *limit = None,
            None => {}
        }
        let walk = limit.map_or(0.0, |limit| agent.body.steer(grid, physique, limit));
        Wish { velocity: Vec2::X * walk, manner: Manner::Steered, ..Wish::STILL }
    }
}
