//! Patrolling under gravity: round a route, or to and fro between ledges and walls.

use glam::Vec2;

use crate::sim::navigator::common::{AT_TURN, Pacing, PatrolState};
use crate::sim::world::{Agent, DT, MoveMode, PreferredVelocity, World};

/// Tiles. An agent with less floor than this stands still rather than trembles.
const MIN_FLOOR: f32 = 0.3;
/// The furthest that a pacing agent looks ahead to brake, in tiles.
const MAX_LOOK_AHEAD: f32 = 64.0;
/// Ticks of walking into somebody after which a pacing agent turns.
const TURN_AFTER: u16 = 14;

/// Where a patrolling agent is bound. Without a route it starts pacing, and the answer is `None`.
pub(super) fn waypoint(world: &World, agent: &Agent, patrol: &mut PatrolState, has_arrived: bool) -> Option<Vec2> {
    let Some(route) = world.waypoints(agent) else {
        if !matches!(patrol, PatrolState::Pacing(_)) {
            let heading = if agent.facing.x < 0.0 { Vec2::NEG_X } else { Vec2::X };
            *patrol = PatrolState::Pacing(Pacing::new(Vec2::ZERO, heading));
        }
        return None;
    };
    if has_arrived {
        patrol.advance(route, world.tick());
    }
    Some(patrol.waypoint(agent, route))
}

/// One tick of pacing, if the agent paces. Its lane is the x axis, so a distance along it is an x times `heading.x`.
pub(super) fn pace(world: &World, agent: &Agent, patrol: &mut PatrolState, speed: f32) -> PreferredVelocity {
    let PatrolState::Pacing(Pacing { heading: Vec2 { x: side, .. }, clear, .. }) = patrol else {
        return PreferredVelocity::STILL;
    };
    let (grid, x) = (&**world.grid_of(agent), agent.pos.x);
    let (collider, params) = (agent.collider(grid), agent.params(world.level().gravity, speed));
    match collider.locate(&agent.body) {
        Some(here) if here.hanging => return PreferredVelocity::direct(Vec2::Y * speed),
        Some(here) => {
            let range = (params.run_up() + 2.0 * speed * DT + 1.0).min(MAX_LOOK_AHEAD);
            let end = |side: f32| collider.turning_point(here, side, range);
            let stalled = agent.stuck.stalled;
            let is_blocked = agent.contacts.is_touching && stalled > 0 && stalled.is_multiple_of(TURN_AFTER);
            let mut ahead = end(*side);
            if is_blocked || (ahead - x) * *side < AT_TURN {
                let behind = end(-*side);
                if (ahead - behind).abs() < MIN_FLOOR {
                    return PreferredVelocity::STILL;
                }
                (*side, ahead) = (-*side, behind);
            }
            *clear = Some((ahead * *side, grid.revision() as u32));
        }
        // In the air it goes by the floor that it last saw, unless it has been knocked past the end of that.
        None => *clear = clear.filter(|&(clear, _)| clear >= x * *side),
    }
    let walk = clear.map_or(0.0, |(clear, _)| agent.body.steer(grid, params, clear * *side));
    PreferredVelocity { velocity: Vec2::X * walk, mode: MoveMode::Steered, ..PreferredVelocity::STILL }
}
