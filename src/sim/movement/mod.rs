//! Moves every body for one tick: local avoidance, integration against the walls, and then separation.

mod crowd;
mod gravity;
mod parallel;

use glam::Vec2;

pub(super) use self::crowd::Crowd;
pub(super) use self::parallel::Cores;
use super::world::{Agent, DT, MoveMode, PreferredVelocity, Request, World};
use crate::nav::Grid;
use crate::nav::body::slide;

/// Agents give way to each other, move as far as walls let them, are pushed apart, and turn. The crowd must have been
/// prepared in this tick.
pub(super) fn move_agents(world: &mut World, crowd: &mut Crowd, requests: &[Request], preferred: &[PreferredVelocity]) {
    let cores = Cores::for_agents(requests.len());
    cores.enter(|| {
        crowd.avoid(world, preferred, cores);
        let (grids, gravity) = (&world.grids, world.level.gravity);
        let falls = |agent: &Agent| gravity > 0.0 && !(agent.stats.flying && agent.alive());
        cores.for_each(world.agents.values_mut(), |slot, agent| {
            let (allowed, contacts) = crowd.outcome(slot, agent, &preferred[slot]);
            (agent.previous_pos, agent.contacts) = (agent.pos, contacts);
            let grid = &*grids[agent.grid];
            if falls(agent) {
                agent.fall(grid, gravity, &requests[slot], &preferred[slot], allowed);
            } else if agent.alive() {
                agent.on_ground = false;
                walk(grid, agent, &preferred[slot], allowed);
            }
        });

        crowd.push_apart(world.agents.values(), cores);
        cores.for_each(world.agents.values_mut(), |slot, agent| {
            match crowd.shove(slot, agent) {
                Some(shove) if falls(agent) => agent.shove_aside(&grids[agent.grid], shove.x),
                Some(shove) => agent.pos = slide(&grids[agent.grid], agent.pos, shove, agent.stats.radius),
                None => {}
            }
            let wanted = if agent.contacts.is_standing_aside { Vec2::ZERO } else { preferred[slot].velocity };
            agent.stuck.record(agent.pos, wanted, agent.contacts.is_mid_squeeze);
            agent.push.ticks_left = agent.push.ticks_left.saturating_sub(1);
        });
    });
    for (slot, request) in requests.iter().enumerate() {
        if let Some(point) = request.face.and_then(|target| world.position(target)) {
            world.agents.values_mut()[slot].look_at(point);
        }
    }
    world.index_is_stale = true;
}

/// One agent's own movement, or the push that replaces it. `allowed` is its velocity after local avoidance.
#[inline]
fn walk(grid: &Grid, agent: &mut Agent, preferred: &PreferredVelocity, allowed: Vec2) {
    let velocity = match agent.stats.acceleration {
        _ if agent.is_pushed() => agent.push.velocity,
        Some(acceleration) if preferred.mode == MoveMode::Steered && !agent.stats.diagonal => {
            // Going four ways, it loses its speed at each turn. In a crowd it turns in every tick to get back onto its
            // lane and would never gather speed, so there its acceleration is unlimited.
            let along = preferred.velocity.normalize_or_zero();
            let most = if agent.contacts.is_touching { f32::INFINITY } else { acceleration * DT };
            (along * agent.vel.dot(along)).move_towards(allowed, most)
        }
        Some(acceleration) => agent.vel.move_towards(allowed, acceleration * DT),
        None => allowed,
    };
    if preferred.velocity != Vec2::ZERO {
        // Facing the preferred velocity keeps the cone of sight steady while the agent steps round someone.
        let heading = if agent.stats.acceleration.is_some() { velocity } else { preferred.velocity };
        agent.facing = heading.normalize_or(agent.facing);
    }
    agent.vel = velocity;
    if velocity != Vec2::ZERO {
        let (from, step) = (agent.pos, velocity * DT);
        agent.pos = slide(grid, from, step, agent.stats.radius);
        if agent.pos != from + step {
            agent.vel = (agent.pos - from) / DT;
        }
    }
}
