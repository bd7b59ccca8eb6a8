//! How an agent asks to move.

use super::prelude::*;
use crate::sim::{Intent, Progress};

#[inline]
fn request_move(
    cx: &mut Cx<'_>,
    me: &Me<'_>,
    target: Target,
    speed: Option<Speed>,
) -> Result<(bool, Option<&'static str>), String> {
    let world = cx.world;
    let acts = cx.acts()?;
    acts.commands.intend(me.0.id, Intent::MoveTo { target, speed: me.speed_or_own(speed) });
    Ok(match acts.navigator.progress(world, me.0, target) {
        Progress::Arrived => (true, None),
        Progress::Moving => (false, Some("moving")),
        Progress::Unreachable => (false, Some("unreachable")),
    })
}

api! {
    /// A request lasts one tick. An agent's last one wins, and an agent that makes none stops. `speed` defaults to the
    /// agent's setting.
    MOVEMENT = "Movement";

    /// Goes round walls to the target: it finds, smooths and renews its own path, and in a side view jumps where it
    /// must. Returns true on arrival (touching, for an agent, give or take a few hundredths), else false and
    /// `"moving"` or `"unreachable"`. It gets as near as it can to a target that it cannot reach.
    /// ```lua
    /// local arrived, why = self:move_to(player)
    /// ```
    "self:move_to" => fn move_to(cx, me: Me<'a>, target: Target, speed: Option<Speed>) -> (bool, Option<&'static str>) {
        request_move(cx, &me, target, speed)
    }

    /// In `run`: as `move_to`, but waits until it has arrived. Returns false and `"unreachable"` at once if it cannot.
    /// ```lua
    /// self:walk_to(self.home)
    /// ```
    "self:walk_to" => fn walk_to(cx, me: Me<'a>, target: Target, speed: Option<Speed>) -> (bool, Option<&'static str>) as "boolean, string?" {
        request_move(cx, &me, target, speed)
    }

    /// Tiles left on the way to the target of its `move_to`: 0 once there, and nil while it has no path.
    /// ```lua
    /// local is_nearly_there = (self:path_length() or math.huge) < 3
    /// ```
    "self:path_length" => fn path_length(cx, me: Me<'a>) -> Option<f32> {
        let length = cx.acts.as_mut().and_then(|acts| acts.navigator.path_length(cx.world, me.0));
        cx.host.budget.charge(length.unwrap_or(0.0) as usize / 4);
        Ok(length)
    }

    /// Runs for open ground away from the target, even past it if the other way is a dead end.
    /// ```lua
    /// self:flee_from(player, 4)
    /// ```
    "self:flee_from" => fn flee_from(cx, me: Me<'a>, target: Target, speed: Option<Speed>) -> () {
        cx.commands()?.intend(me.0.id, Intent::FleeFrom { target, speed: me.speed_or_own(speed) });
        Ok(())
    }

    /// Walks round its route, from the nearest waypoint. With no route, paces between walls or ledges.
    /// ```lua
    /// self:patrol(1.5)
    /// ```
    "self:patrol" => fn patrol(cx, me: Me<'a>, speed: Option<Speed>) -> () {
        cx.commands()?.intend(me.0.id, Intent::Patrol { speed: me.speed_or_own(speed) });
        Ok(())
    }

    /// Moves at this velocity, sliding along walls. In a side view, y climbs ladders and drops through platforms.
    /// ```lua
    /// self:move(self.facing * 2)
    /// ```
    "self:move" => fn move_at(cx, me: AgentId, velocity: Vec2) -> () {
        cx.commands()?.intend(me, Intent::Velocity(velocity.clamp_length_max(FASTEST)));
        Ok(())
    }

    /// Turns to the target. On a tick without this, an agent faces the way it moves.
    /// ```lua
    /// self:face(self.pos + self.facing:rotated(2))
    /// ```
    "self:face" => fn face(cx, me: AgentId, target: Target) -> () {
        cx.commands()?.face(me, target);
        Ok(())
    }

    /// In a side view, jumps `jump_height` tiles high. A call just after leaving a ledge or just before landing counts.
    /// ```lua
    /// if self.on_ground then self:jump() end
    /// ```
    "self:jump" => fn jump(cx, me: AgentId) -> () {
        cx.commands()?.jump(me);
        Ok(())
    }

    /// Cuts a rising jump short.
    /// ```lua
    /// if not input.down("space") then self:stop_jump() end
    /// ```
    "self:stop_jump" => fn stop_jump(cx, me: AgentId) -> () {
        cx.commands()?.stop_jump(me);
        Ok(())
    }

    /// Knocks an agent back: it moves at this velocity, whatever it asks for, for `seconds` (0.2).
    /// ```lua
    /// player:push(self.facing * 10, 0.25)
    /// ```
    "agent:push" => fn push(cx, me: AgentId, velocity: Vec2, seconds: Option<Ticks>) -> () {
        let ticks = seconds.map_or(crate::sim::ticks(0.2), |Ticks(ticks)| ticks);
        cx.commands()?.push(me, velocity.clamp_length_max(FASTEST), ticks);
        Ok(())
    }

    /// Puts an agent somewhere at the tick's end; in a wall, at the nearest free place.
    /// ```lua
    /// self:teleport(self.home)
    /// ```
    "agent:teleport" => fn teleport(cx, me: AgentId, pos: Place) -> () {
        cx.commands()?.teleport(me, pos.0);
        Ok(())
    }
}
