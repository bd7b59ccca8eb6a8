//! What an agent can do to itself and to others.

use super::filter::{Filter, neighbours};
use super::prelude::*;
use super::senses::find_state;
use crate::project::{Entry, Layer};
use crate::script::value;
use crate::sim::Shot;

/// Tiles.
const WIDEST_SHOT: f32 = 8.0;

options!(ShotOptions {
    /// Tiles a second; 12
    speed: Speed,
    /// 10
    damage: Size,
    /// Tiles that it flies; 30
    range: Size,
    /// 0.12, and at most 8
    radius: Size,
    /// The shooter's colour unless given
    color: Color,
});

/// Counts events against the tick's limit, and gives the ids in the form that the Lua half posts to.
pub(super) fn address(cx: &mut Cx<'_>, ids: impl IntoIterator<Item = AgentId>) -> Result<Vec<u32>, String> {
    cx.acts()?;
    let ids: Vec<u32> = ids.into_iter().map(|id| id.0).collect();
    cx.host.counts.events += ids.len();
    cx.enforce(cx.host.counts.events, cx.host.limits.events, "events", "events were sent in one tick")?;
    Ok(ids)
}

/// A setting that the running script gives to an agent of `kind`.
pub(super) fn checked_entry(
    cx: &Cx<'_>,
    kind: &str,
    key: &str,
    value: crate::project::Value,
    layer: Layer,
) -> Result<Entry, String> {
    let (file, line) = cx.caller().map(|frame| (frame.file, Some(frame.line))).unwrap_or_default();
    let entry = Entry { key: key.to_owned(), value, layer, file: file.into(), line };
    cx.host.catalog.check(kind, &entry).map_err(|problem| problem.text())?;
    Ok(entry)
}

api! {
    /// Damage, healing, shots and changed settings take effect at the tick's end, and events arrive on the next tick.
    ACTIONS = "Actions";

    /// Goes to another state, whatever `min_time` says, when the calling function returns; in `run`, at once. It does
    /// nothing if that state is active, and is an error in `when` and `exit`.
    /// ```lua
    /// self:change_state("chase")
    /// ```
    "self:change_state" => fn change_state(cx, me: AgentId, name: &'a str) -> (u32, bool) as "" {
        cx.acts()?;
        find_state(cx, me, name)?;
        Ok((me.0, cx.host.current == Some(me)))
    }

    /// Takes `amount` times its `damage_scale` from an agent's health, and sends it `damaged`. `source` defaults to
    /// the caller.
    /// ```lua
    /// player:damage(10, self)
    /// ```
    "agent:damage" => fn damage(cx, me: AgentId, amount: Size, source: Option<AgentId>) -> () {
        let source = source.or(cx.host.current);
        address(cx, [me])?;
        cx.commands()?.damage(me, amount.0, source);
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

    /// Fires a shot at where the target is now. It stops at solid tiles and spares the shooter's team.
    /// ```lua
    /// self:shoot(player, { speed = 9, damage = 15, color = "orange" })
    /// ```
    "self:shoot" => fn shoot(cx, me: Me<'a>, target: Place, options: ShotOptions<'a>) -> () {
        let (Me(me), size) = (me, |size: Option<Size>, default| size.map_or(default, |size| size.0));
        let speed = options.speed.map_or(12.0, |speed| speed.0);
        if speed == 0.0 {
            return Err("argument `options` has a `speed` of 0, so the shot would never end".into());
        }
        let shots = cx.world.shots().len() + cx.commands()?.shot_count() + 1;
        // The script that filled the air has been stopped. While its shots fly on, the others only lose theirs.
        if shots > cx.host.limits.shots && std::mem::replace(&mut cx.host.report.has_run_out_of_shots, true) {
            return Ok(());
        }
        cx.enforce(shots, cx.host.limits.shots, "shots", "shots are in flight")?;
        cx.commands()?.shoot(Shot {
            owner: me.id,
            team: me.traits.team.clone(),
            pos: me.pos,
            previous_pos: me.pos,
            vel: (target.0 - me.pos).normalize_or(me.facing) * speed,
            damage: size(options.damage, 10.0),
            range: size(options.range, 30.0),
            radius: size(options.radius, 0.12).min(WIDEST_SHOT),
            color: options.color.unwrap_or(me.traits.color),
        });
        Ok(())
    }

    /// True at most once in `seconds`, for each `name`.
    /// ```lua
    /// if self:cooldown("bite", 1) then player:damage(10) end
    /// ```
    "self:cooldown" => fn cooldown(cx, me: AgentId, name: &'a str, seconds: Ticks) -> bool {
        cx.host.minds.get_mut(me).map_or(Ok(false), |mind| mind.cool_down(name, seconds.0, cx.host.now))
    }

    /// Changes a setting for this agent alone; nil undoes the change.
    /// ```lua
    /// self:set("speed", 6)
    /// self:set("color", nil)
    /// ```
    "self:set" => fn set(cx, me: AgentId, key: &'a str, value: Val<'a>) -> () {
        cx.acts()?;
        let Some(profile) = cx.host.minds.get(me).map(|mind| mind.profile.clone()) else { return Ok(()) };
        let entry = match value {
            Val::Nil if profile.settings.borrow().get(key).is_some() => None,
            Val::Nil => {
                let settings = profile.settings.borrow();
                return Err(format!("there is no setting `{key}`; {}", suggest(key, settings.entries.iter().map(|entry| &entry.key))));
            }
            _ => {
                let value = value::from_lua(value).map_err(|why| format!("argument `value` must {why}"))?;
                Some(checked_entry(cx, &profile.kind, key, value, Layer::Own)?)
            }
        };
        cx.host.guard.charge(100);
        cx.host.profiles.request(me, key, entry);
        Ok(())
    }

    /// Sends an event, which has `data`'s fields, `name`, and the caller as its `source`.
    /// ```lua
    /// self:send("order", { pos = player.pos })
    /// ```
    "agent:send" => fn send(cx, me: AgentId, name: &'a str, data: Option<Slot<'a>>) -> (Vec<u32>, Option<AgentId>) as "" {
        Ok((address(cx, [me])?, cx.host.current))
    }

    /// Sends an event to every other living agent within `radius`, through walls.
    /// ```lua
    /// self:broadcast("alarm", 12, { pos = player.pos })
    /// ```
    "self:broadcast" => fn broadcast(cx, me: Me<'a>, name: &'a str, radius: Size, data: Option<Slot<'a>>) -> Vec<u32> as "" {
        let others = neighbours(cx, me.0, radius.0, &Filter::default(), false);
        address(cx, others.iter().map(|other| other.id))
    }

    /// Takes an agent out of the world, with no death and no corpse. Its exits run.
    /// ```lua
    /// self:despawn()
    /// ```
    "agent:despawn" => fn despawn(cx, me: AgentId) -> () {
        if me == AgentId::PLAYER {
            return Err("the player cannot be despawned; use `player:damage(player.hp)`".into());
        }
        cx.commands()?.despawn(me);
        Ok(())
    }
}
