//! Driven (kinematic) bodies, which a host game places itself.
//!
//! A tick moves them like any other, notes how far they went, and puts them back. So a host that follows
//! them gets the sandbox's steering, acceleration, separation, knockback and jumps.

use std::collections::BTreeMap;

use glam::Vec2;

use super::world::{AgentId, DT, MAX_SPEED, World};
use crate::nav::body::free_place;
use crate::nav::side::Body;

/// Tiles. A body that is this near to where the tick had moved it has followed, and keeps its jump or its ladder.
const FOLLOWED: f32 = 0.01;
/// Tiles. A longer move between two ticks is a teleport, which has no velocity and drops the agent's path.
const MAX_STRIDE: f32 = 2.0;

#[derive(Default)]
pub(super) struct DrivenBodies(BTreeMap<AgentId, Driven>);

#[derive(Default)]
struct Driven {
    /// Where it was in the last tick, and how many ticks it had been there: velocities are measured from that.
    last_pos: Vec2,
    ticks_there: u32,
    has_been_placed: bool,
    facing: Option<Vec2>,
    desired_vel: Vec2,
    /// Its script moved it in the last tick, and so turned it.
    moves_itself: bool,
    /// During a tick: the position, previous position and velocity to put back.
    held: [Vec2; 3],
}

impl DrivenBodies {
    pub fn drive(&mut self, world: &mut World, id: AgentId, pos: Vec2, vel: Option<Vec2>, facing: Option<Vec2>) {
        let Some(agent) = world.agents.get_mut(id) else { return };
        let grid = &world.grids[agent.grid];
        let pos = free_place(grid, pos, agent.stats.radius);
        let driven = self.0.entry(id).or_insert_with(|| Driven { last_pos: pos, ..Driven::default() });
        if pos.distance(agent.pos) > MAX_STRIDE {
            agent.place(pos);
            driven.last_pos = pos;
        }
        let measured = (pos - driven.last_pos) / (driven.ticks_there.max(1) as f32 * DT);
        let vel = vel.unwrap_or(measured).clamp_length_max(MAX_SPEED);
        (agent.pos, agent.previous_pos, agent.vel) = (pos, pos - vel * DT, vel);
        (driven.has_been_placed, driven.facing) = (true, facing.and_then(Vec2::try_normalize));
        let heading = (vel * heading_axes(world.level.gravity)).try_normalize().filter(|_| !driven.moves_itself);
        agent.facing = driven.facing.or(heading).unwrap_or(agent.facing);
        if world.level.gravity > 0.0 {
            if agent.body.pos.distance(pos) > FOLLOWED {
                agent.body = Body::at(agent.collider(grid), pos);
                agent.body.vel.x = vel.x;
                agent.body.launch(vel.y);
            }
            agent.body.pos = pos;
        }
        world.index_is_stale = true;
    }

    pub fn release(&mut self, id: AgentId) {
        self.0.remove(&id);
    }

    pub fn ids(&self) -> impl Iterator<Item = AgentId> {
        self.0.keys().copied()
    }

    /// The velocity that a driven body asked for in the last tick.
    pub fn desired_vel(&self, id: AgentId) -> Option<Vec2> {
        self.0.get(&id).map(|driven| driven.desired_vel)
    }

    /// Lets `movement` move every body, and then puts the driven ones back.
    pub fn hold_during(&mut self, world: &mut World, movement: impl FnOnce(&mut World)) {
        self.0.retain(|&id, driven| {
            let Some(agent) = world.agent(id) else { return false };
            driven.held = [agent.pos, agent.previous_pos, agent.vel];
            driven.ticks_there = if std::mem::take(&mut driven.has_been_placed) { 1 } else { driven.ticks_there + 1 };
            driven.last_pos = agent.pos;
            true
        });
        movement(world);
        for (&id, driven) in &mut self.0 {
            let Some(agent) = world.agents.get_mut(id) else { continue };
            driven.desired_vel = (agent.pos - driven.last_pos) / DT;
            driven.moves_itself = agent.vel * heading_axes(world.level.gravity) != Vec2::ZERO;
            [agent.pos, agent.previous_pos, agent.vel] = driven.held;
            agent.facing = driven.facing.unwrap_or(agent.facing);
        }
    }
}

/// In a side view, agents face only left or right.
fn heading_axes(gravity: f32) -> Vec2 {
    if gravity > 0.0 { Vec2::X } else { Vec2::ONE }
}
