//! Moves every body for one tick.

use glam::Vec2;

use super::commands::Request;
use super::crowd::Crowd;
use super::wish::{Manner, Wish};
use super::{Agent, DT, World};
use crate::nav::Grid;
use crate::nav::body::slide;

/// Agents give way to each other, move as far as walls let them, are pushed apart, and turn.
pub(super) fn move_agents(world: &mut World, crowd: &mut Crowd, requests: &[Request], wishes: &[Wish]) {
    world.refresh_index();
    let outcomes = crowd.give_way(world, wishes);

    let (grid, gravity) = (&*world.grid, world.level.gravity);
    let falls = |agent: &Agent| gravity > 0.0 && !(agent.traits.flying && agent.alive());
    for (slot, agent) in world.agents.values_mut().iter_mut().enumerate() {
        let (allowed, company) = outcomes[slot];
        (agent.previous_pos, agent.company) = (agent.pos, company);
        if falls(agent) {
            agent.fall(grid, gravity, &requests[slot], &wishes[slot], allowed);
        } else if agent.alive() {
            agent.on_ground = false;
            walk(grid, agent, &wishes[slot], allowed);
        }
    }

    crowd.push_apart(world.agents.values_mut(), |agent, shove| {
        if falls(agent) {
            agent.shove_aside(grid, shove.x);
        } else {
            agent.pos = slide(grid, agent.pos, shove, agent.traits.radius);
        }
    });

    for (slot, (request, wish)) in requests.iter().zip(wishes).enumerate() {
        let faced = request.face.and_then(|target| world.position(target));
        let agent = &mut world.agents.values_mut()[slot];
        agent.headway.record(agent.pos, wish.velocity, agent.company.is_amid_a_squeeze);
        agent.push.ticks_left = agent.push.ticks_left.saturating_sub(1);
        if let Some(point) = faced {
            agent.look_at(point);
        }
    }
    world.index_is_stale = true;
}

/// One agent's own movement, or the push that replaces it. `allowed` is what the crowd leaves of its wish.
#[inline]
fn walk(grid: &Grid, agent: &mut Agent, wish: &Wish, allowed: Vec2) {
    let velocity = match agent.traits.acceleration {
        _ if agent.is_pushed() => agent.push.velocity,
        Some(acceleration) if wish.manner == Manner::Steered && !agent.traits.diagonal => {
            // It keeps to its lane, so what speed it had across the lane is lost.
            // Jostled off it in every tick, it would never gather any.
            let along = wish.velocity.normalize_or_zero();
            let most = if agent.company.is_touching { f32::INFINITY } else { acceleration * DT };
            (along * agent.vel.dot(along)).move_towards(allowed, most)
        }
        Some(acceleration) => agent.vel.move_towards(allowed, acceleration * DT),
        None => allowed,
    };
    if wish.velocity != Vec2::ZERO {
        // Facing the wish keeps a cone of sight steady while its owner steps round someone.
        let heading = if agent.traits.acceleration.is_some() { velocity } else { wish.velocity };
        agent.facing = heading.normalize_or(agent.facing);
    }
    agent.vel = velocity;
    if velocity != Vec2::ZERO {
        let (from, step) = (agent.pos, velocity * DT);
        agent.pos = slide(grid, from, step, agent.traits.radius);
        if agent.pos != from + step {
            agent.vel = (agent.pos - from) / DT;
        }
    }
}
