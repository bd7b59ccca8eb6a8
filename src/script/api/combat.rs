//! Hurting, healing and reviving: direct damage, melee strikes and shots.

use super::actions::count_recipients;
use super::prelude::*;
use crate::script::host::hits::{copy_of, handle_of};
use crate::sim::{DataKey, Hit, HitShape, Hitbox, Life, Shot, ShotExtras};

/// Tiles.
const MAX_SHOT_RADIUS: f32 = 8.0;
/// Tiles that a shot flies, beyond the arc to its target if it has one.
const SHOT_RANGE: f32 = 30.0;
/// They are copied for each agent that is hit.
const MAX_DATA_FIELDS: usize = 64;

/// Fields to send along with a hit.
#[derive(Clone, Copy)]
pub(super) struct Data<'a>(Slot<'a>);

arg!(Data<'a>, "table", |cx, value| {
    let (table, mut fields) = (Slot::read(cx, value)?, 0);
    table.each(|_, _| {
        fields += 1;
        if fields <= MAX_DATA_FIELDS {
            return Ok(());
        }
        Err(format!("must have at most {MAX_DATA_FIELDS} fields; put the others in a table within it"))
    })?;
    Ok(Self(table))
});

/// An agent that may have left the world, with its handle and its last position.
pub(super) struct Source<'a> {
    id: AgentId,
    handle: Val<'a>,
    pos: Option<Vec2>,
}

arg!(Source<'a>, "Agent", |cx, value| {
    Ok(Self { id: AgentId::read(cx, value)?, handle: value, pos: Place::read(cx, value).ok().map(|place| place.0) })
});

/// Tiles a second squared; true is the map's own.
pub(super) struct Gravity(f32);

arg!(Gravity, "number|boolean", |cx, value| match value {
    Val::Bool(falls) => Ok(Self(if falls { cx.world.level().gravity } else { 0.0 })),
    _ => Speed::read(cx, value).map(|size| Self(size.0)),
});

pub(super) struct BoxSize(Vec2);

arg!(BoxSize, "Vec", |cx, value| match Vec2::read(cx, value)? {
    size if size.min_element() < 0.0 => Err(must_be("a length and a width of 0 or more", value)),
    size => Ok(Self(size)),
});

options!(StrikeOptions {
    /// Tiles that the cone reaches from the striker's centre; 1.5
    range: Size,
    /// The cone's width in degrees; 90
    arc: Size,
    /// A box in place of the cone: `vec(length, width)`, forwards from the striker's centre
    size: BoxSize,
    /// 10
    damage: Size,
    /// Fields for each hit
    data: Data<'a>,
});

options!(ShotOptions {
    /// Tiles a second; 12
    speed: Speed,
    /// 10
    damage: Size,
    /// Tiles that it flies; 30, and with `gravity` its arc besides
    range: Size,
    /// 0.12, and at most 8
    radius: Size,
    /// The shooter's colour unless given
    color: Color,
    /// Tiles a second squared, or true for the map's. It is lobbed so that its arc meets the target
    gravity: Gravity,
    /// Degrees a second that it can turn towards its target, if that is an agent
    homing: Size,
    /// How many it passes through
    pierce: Count,
    /// The radius of a burst at each impact. Nobody is hit twice by one shot
    splash: Size,
    /// Fields for each hit, and for `event`
    data: Data<'a>,
    /// An event for the shooter at each impact, with `pos`, and `target` if it met an agent
    event: &'a str,
});

fn or(size: Option<Size>, default: f32) -> f32 {
    size.map_or(default, |size| size.0)
}

/// Keeps a copy of `data`, with `source`, until the hits that carry it have been delivered.
fn keep<'a>(cx: &mut Cx<'a>, data: Option<Data<'a>>, source: Val<'a>) -> DataKey {
    let copy = copy_of(cx.stack, data.map(|data| data.0));
    copy.set(Val::text("source"), source);
    cx.host.budget.charge(20);
    cx.host.hits.keep(copy)
}

fn keep_from<'a>(cx: &mut Cx<'a>, data: Option<Data<'a>>, source: AgentId) -> Option<DataKey> {
    let data = data?;
    let source = handle_of(cx, Some(source));
    Some(keep(cx, Some(data), source))
}

api! {
    /// All of these take effect at the tick's end. [Combat](combat.md) explains hits and their order.
    COMBAT = "Combat";

    /// Hits an agent: it loses `amount` times its `damage_scale`, and gets `damaged` with the fields of `data`.
    /// `source` defaults to the caller.
    /// ```lua
    /// player:damage(10, self, { element = "fire" })
    /// ```
    "agent:damage" => fn damage(cx, me: AgentId, amount: Size, source: Option<Source<'a>>, data: Option<Data<'a>>) -> () {
        count_recipients(cx, [me])?;
        let source = source.or_else(|| Source::read(cx, handle_of(cx, cx.host.agents.current)).ok());
        let Some(target) = cx.agent(me) else { return Ok(()) };
        let (id, origin) = source.as_ref().map_or((None, None), |source| (Some(source.id), source.pos));
        let mut hit = Hit::new(target, amount.0, id, origin.unwrap_or(target.pos));
        // The engine lets go of the handles of those that have left the world.
        let may_leave = id.is_some_and(|id| cx.agent(id).is_none_or(|agent| !agent.alive()));
        if data.is_some() || may_leave {
            hit.data = Some(keep(cx, data, source.map_or(Val::Nil, |source| source.handle)));
        }
        cx.commands()?.hit(hit);
        Ok(())
    }

    /// A melee attack along `facing`, or towards what `face` was given in this tick. It hits each agent whose body it
    /// touches, spares the striker's team and stops at solid tiles. It returns those that it hit, nearest first.
    /// ```lua
    /// for _, victim in ipairs(self:strike({ range = 2, arc = 120, damage = 15 })) do
    ///   victim:push(self.facing * 8, 0.2)
    /// end
    /// ```
    "self:strike" => fn strike(cx, me: Me<'a>, options: StrikeOptions<'a>) -> Vec<AgentId> {
        let (Me(me), world) = (me, cx.world);
        let shape = match options.size {
            None => HitShape::Cone { range: or(options.range, 1.5), arc: or(options.arc, 90.0).min(360.0) },
            Some(BoxSize(size)) if options.range.is_none() && options.arc.is_none() => HitShape::Box { size },
            Some(_) => return Err("argument `options` has `size`, for a box, and `range` or `arc`, for a cone; keep one".into()),
        };
        let faced = cx.commands()?.faced_by(me.id).and_then(|target| world.position(target));
        let facing = faced.map_or(me.facing, |point| (point - me.pos).normalize_or(me.facing));
        let hitbox = Hitbox { origin: me.pos, facing, shape };
        let (victims, looked_at) = world.victims(&hitbox, me.id, &me.stats.team);
        cx.host.budget.charge(20 + 4 * looked_at);
        // The strike is an event too, so that no loop can pile up misses.
        count_recipients(cx, victims.iter().map(|victim| victim.id).chain([me.id]))?;
        let (amount, data) = (or(options.damage, 10.0), keep_from(cx, options.data, me.id));
        let commands = cx.commands()?;
        commands.strike(hitbox, me.id);
        for victim in &victims {
            commands.hit(Hit { data: data.clone(), ..Hit::new(victim, amount, Some(me.id), me.pos) });
        }
        Ok(victims.iter().map(|victim| victim.id).collect())
    }

    /// Fires a shot at where the target is now. It stops at solid tiles and spares the shooter's team.
    /// ```lua
    /// self:shoot(player, { speed = 9, damage = 15, color = "orange" })
    /// ```
    "self:shoot" => fn shoot(cx, me: Me<'a>, target: Aim, options: ShotOptions<'a>) -> () {
        let Me(me) = me;
        let speed = options.speed.map_or(12.0, |speed| speed.0);
        if speed == 0.0 {
            return Err("argument `options` has a `speed` of 0, so the shot would never end".into());
        }
        if !cx.count_shot()? {
            return Ok(());
        }
        let gravity = options.gravity.map_or(0.0, |gravity| gravity.0);
        let (vel, arc) = Shot::aim(target.pos - me.pos, me.facing, speed, gravity);
        let extras = ShotExtras {
            gravity,
            homing: target.agent.zip(options.homing.map(|degrees| degrees.0)),
            pierce: options.pierce.map_or(0, |count| count.0),
            splash: or(options.splash, 0.0),
            data: keep_from(cx, options.data, me.id),
            event: options.event.map(Into::into),
            ..ShotExtras::default()
        };
        cx.commands()?.shoot(Shot {
            owner: me.id,
            team: me.stats.team.clone(),
            pos: me.pos,
            previous_pos: me.pos,
            vel,
            damage: or(options.damage, 10.0),
            range: or(options.range, SHOT_RANGE + arc),
            radius: or(options.radius, 0.12).min(MAX_SHOT_RADIUS),
            color: options.color.unwrap_or(me.stats.color),
            extras,
        });
        Ok(())
    }

    /// Gives a living agent health, up to its `max_hp`.
    /// ```lua
    /// self:heal(5)
    /// ```
    "agent:heal" => fn heal(cx, me: AgentId, amount: Size) -> () {
        cx.commands()?.heal(me, amount.0);
        Ok(())
    }

    /// A corpse lives again with `hp`, or full health. It keeps its id and memory, and enters its first state. The
    /// result is false if the agent is alive or has left no corpse; see the setting `corpse`.
    /// ```lua
    /// local fallen = self:nearest({ team = self.team, alive = false })
    /// if fallen then fallen:revive(30) end
    /// ```
    "agent:revive" => fn revive(cx, me: AgentId, hp: Option<Size>) -> bool {
        let hp = or(hp, f32::INFINITY);
        if hp == 0.0 {
            return Err("argument `hp` must be above 0; leave it out for full health".into());
        }
        let is_corpse = cx.world.agent(me).is_some_and(|agent| matches!(agent.life, Life::Corpse { .. }));
        let commands = cx.commands()?;
        if is_corpse {
            commands.revive(me, hp);
        }
        Ok(is_corpse)
    }
}

/// What a shot is fired at.
struct Aim {
    pos: Vec2,
    agent: Option<AgentId>,
}

arg!(Aim, "Agent|Vec", |cx, value| {
    let agent = if let Val::Handle(id, _) = value { Some(AgentId(id)) } else { None };
    Ok(Self { pos: Place::read(cx, value)?.0, agent })
});
