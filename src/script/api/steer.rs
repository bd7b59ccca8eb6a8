//! `steer`: the steering functions, for agents.

use super::filter::{Filter, neighbours};
use super::prelude::*;
use crate::sim::DT;
use crate::steering;
use crate::trig;

/// Tiles from its target at which `arrive` begins to slow down, unless it is told.
const SLOW_RADIUS: f32 = 2.0;

/// Where a target is, and how it moves.
fn motion_of(cx: &Cx<'_>, target: Target) -> (Vec2, Vec2) {
    match target {
        Target::Agent(id) => cx.world.agent(id).map(|agent| (agent.pos, agent.vel)).unwrap_or_default(),
        Target::Point(pos) => (pos, Vec2::ZERO),
    }
}

/// A tiny offset for a neighbour on the very same point. Each of the two finds the other on the opposite side.
fn tie_break_offset(me: AgentId, other: AgentId) -> Vec2 {
    trig::direction((me.0 ^ other.0) as f32) * if me < other { 0.01 } else { -0.01 }
}

api! {
    /// Each returns a velocity and moves nothing. Blend them by adding: `self:move((a + 2 * b):limited(4))`. They know
    /// nothing of paths; `move_to` does.
    STEERING = "Steering";

    /// Straight at the target.
    /// ```lua
    /// self:move(steer.seek(self, player))
    /// ```
    "steer.seek" => fn seek(cx, me: Me<'a>, target: Place, speed: Option<Speed>) -> Vec2 {
        Ok(steering::seek(me.0.pos, target.0, me.speed_or_own(speed)))
    }

    /// Straight away from the target.
    /// ```lua
    /// self:move(steer.flee(self, player))
    /// ```
    "steer.flee" => fn flee(cx, me: Me<'a>, target: Place, speed: Option<Speed>) -> Vec2 {
        Ok(steering::flee(me.0.pos, target.0, me.speed_or_own(speed)))
    }

    /// At where the target is going to be.
    /// ```lua
    /// self:move(steer.pursue(self, player))
    /// ```
    "steer.pursue" => fn pursue(cx, me: Me<'a>, target: Target, speed: Option<Speed>) -> Vec2 {
        let (pos, vel) = motion_of(cx, target);
        Ok(steering::pursue(me.0.pos, pos, vel, me.speed_or_own(speed)))
    }

    /// Away from where the target is going to be.
    /// ```lua
    /// self:move(steer.evade(self, player))
    /// ```
    "steer.evade" => fn evade(cx, me: Me<'a>, target: Target, speed: Option<Speed>) -> Vec2 {
        let (pos, vel) = motion_of(cx, target);
        Ok(steering::evade(me.0.pos, pos, vel, me.speed_or_own(speed)))
    }

    /// At the target, slowing to a stop within `slow_radius` (2).
    /// ```lua
    /// self:move(steer.arrive(self, self.home, 3, 1.5))
    /// ```
    "steer.arrive" => fn arrive(cx, me: Me<'a>, target: Place, speed: Option<Speed>, slow_radius: Option<Size>) -> Vec2 {
        let velocity = steering::arrive(me.0.pos, target.0, me.speed_or_own(speed), slow_radius.map_or(SLOW_RADIUS, |size| size.0));
        Ok(velocity.clamp_length_max(me.0.pos.distance(target.0) / DT))
    }

    /// A course that drifts at random from the way the agent faces.
    /// ```lua
    /// self:move(steer.wander(self))
    /// ```
    "steer.wander" => fn wander(cx, me: Me<'a>, speed: Option<Speed>) -> Vec2 {
        let Some(mind) = cx.host.agents.minds.get_mut(me.0.id) else { return Ok(Vec2::ZERO) };
        let heading = mind.wander_heading.get_or_insert_with(|| trig::angle(me.0.facing));
        Ok(steering::wander(heading, 2.0 * mind.rng.f32() - 1.0, DT, me.speed_or_own(speed)))
    }

    /// Away from the walls ahead, more strongly the nearer they are. Zero in the open.
    /// ```lua
    /// self:move(steer.wander(self) + 2 * steer.avoid_walls(self))
    /// ```
    "steer.avoid_walls" => fn avoid_walls(cx, me: Me<'a>, speed: Option<Speed>) -> Vec2 {
        Ok(steering::avoid_walls(cx.world.grid_of(me.0), me.0.pos, me.0.vel, me.0.stats.radius, me.speed_or_own(speed)))
    }

    /// Away from the others within `radius`, more strongly the nearer they are.
    /// ```lua
    /// self:move(steer.separate(self, 1.5))
    /// ```
    "steer.separate" => fn separate(cx, me: Me<'a>, radius: Size, filter: Filter<'a>) -> Vec2 {
        let others = neighbours(cx, me.0, radius.0, &filter, false);
        let places = others.map(|other| if other.pos == me.0.pos { other.pos + tie_break_offset(me.0.id, other.id) } else { other.pos });
        Ok(steering::separate(me.0.pos, radius.0, places, me.0.stats.speed))
    }

    /// The way that the others within `radius` are going.
    /// ```lua
    /// self:move(steer.align(self, 3, { kind = self.kind }))
    /// ```
    "steer.align" => fn align(cx, me: Me<'a>, radius: Size, filter: Filter<'a>) -> Vec2 {
        let others = neighbours(cx, me.0, radius.0, &filter, false);
        Ok(steering::align(others.map(|other| other.vel), me.0.stats.speed))
    }

    /// Towards the middle of the others within `radius`.
    /// ```lua
    /// self:move(steer.cohere(self, 3, { kind = self.kind }))
    /// ```
    "steer.cohere" => fn cohere(cx, me: Me<'a>, radius: Size, filter: Filter<'a>) -> Vec2 {
        let others = neighbours(cx, me.0, radius.0, &filter, false);
        Ok(steering::cohere(me.0.pos, others.map(|other| other.pos), me.0.stats.speed))
    }
}
