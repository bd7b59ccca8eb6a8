//! What an agent can do to itself and to others.

use std::collections::BTreeMap;

use super::filter::{Filter, neighbours};
use super::prelude::*;
use super::senses::find_state;
use crate::project::{Entry, Layer, Value};
use crate::script::host::{Note, PerTick};
use crate::script::vm::value;

/// A table of plain values by name, and its size.
struct SignalData(BTreeMap<String, Value>, usize);

arg!(SignalData, "table<string, any>", |_, value| {
    match value::from_lua_with_ids(value).map_err(|why| format!("must {why}"))? {
        (Value::Table(fields), size) => Ok(Self(fields, size)),
        (Value::List(items), _) if items.is_empty() => Ok(Self(BTreeMap::new(), 0)),
        _ => Err(must_be("a table with names as keys", value)),
    }
});

/// Counts events against the tick's limit, and gives the ids as the numbers that the Lua wrapper posts to.
pub(super) fn count_recipients(cx: &mut Cx<'_>, ids: impl IntoIterator<Item = AgentId>) -> Result<Vec<u32>, String> {
    cx.acts()?;
    let ids: Vec<u32> = ids.into_iter().map(|id| id.0).collect();
    cx.count(PerTick::Events, ids.len())?;
    Ok(ids)
}

/// A setting that the running script gives to an agent of `kind`.
pub(super) fn checked_entry(cx: &Cx<'_>, kind: &str, key: &str, value: Value, layer: Layer) -> Result<Entry, String> {
    let (file, line) = cx.caller().map(|frame| (frame.file, Some(frame.line))).unwrap_or_default();
    let entry = Entry { key: key.to_owned(), value, layer, file: file.into(), line };
    cx.host.program.catalog.check(kind, &entry).map_err(|problem| problem.text())?;
    Ok(entry)
}

api! {
    /// Changed settings take effect at the tick's end, and events arrive on the next tick.
    ACTIONS = "Actions";

    /// Goes to another state, whatever `min_time` says, when the calling function returns; in `run`, at once. It does
    /// nothing if that state is active, and is an error in `when` and `exit`.
    /// ```lua
    /// self:change_state("chase")
    /// ```
    "self:change_state" => fn change_state(cx, me: AgentId, name: &'a str) -> (u32, bool) as "" {
        cx.acts()?;
        find_state(cx, me, name)?;
        Ok((me.0, cx.host.agents.current == Some(me)))
    }

    /// True at most once in `seconds`, for each `name`.
    /// ```lua
    /// if self:cooldown("bite", 1) then player:damage(10) end
    /// ```
    "self:cooldown" => fn cooldown(cx, me: AgentId, name: &'a str, seconds: Ticks) -> bool {
        cx.host.agents.minds.get_mut(me).map_or(Ok(false), |mind| mind.cool_down(name, seconds.0, cx.host.tick.now))
    }

    /// Changes a setting for this agent alone; nil undoes the change. With `seconds` it is undone after that long. A
    /// later call for the same key replaces it, with its time.
    /// ```lua
    /// self:set("speed", 6)
    /// self:set("color", nil)
    /// player:set("speed", 2, 1.5)
    /// ```
    "self:set" => fn set(cx, me: AgentId, key: &'a str, value: Val<'a>, seconds: Option<Ticks>) -> () {
        cx.acts()?;
        let Some(settings) = cx.host.agents.minds.get(me).map(|mind| mind.settings.clone()) else { return Ok(()) };
        let entry = match value {
            Val::Nil => settings.check_key(key).map(|()| None)?,
            _ => {
                let value = value::from_lua(value).map_err(|why| format!("argument `value` must {why}"))?;
                Some(checked_entry(cx, &settings.kind, key, value, Layer::Own)?)
            }
        };
        cx.host.budget.charge(100);
        let until = seconds.map(|ticks| cx.host.tick.now.saturating_add(ticks.0.max(1)));
        cx.host.program.settings.request(me, &settings, key, entry, until);
        Ok(())
    }

    /// Sends an event, which has `data`'s fields, `name`, and the caller as its `source`.
    /// ```lua
    /// self:send("order", { pos = player.pos })
    /// ```
    "agent:send" => fn send(cx, me: AgentId, name: &'a str, data: Option<Slot<'a>>) -> (Vec<u32>, Option<AgentId>) as "" {
        Ok((count_recipients(cx, [me])?, cx.host.agents.current))
    }

    /// Sends an event to every other living agent within `radius`, through walls.
    /// ```lua
    /// self:broadcast("alarm", 12, { pos = player.pos })
    /// ```
    "self:broadcast" => fn broadcast(cx, me: Me<'a>, name: &'a str, radius: Size, data: Option<Slot<'a>>) -> Vec<u32> as "" {
        let others = neighbours(cx, me.0, radius.0, &Filter::default(), false);
        count_recipients(cx, others.map(|other| other.id))
    }

    /// Tells the outside, to play a sound or an animation: it is an `emit` line in the trace, and an event for a host.
    /// No script gets it. `data` holds plain values, and an agent in it becomes its id.
    /// ```lua
    /// self:emit("roar", { volume = 0.8, at = player })
    /// ```
    "self:emit" => fn emit(cx, me: AgentId, name: &'a str, data: Option<SignalData>) -> () {
        count_recipients(cx, [me])?;
        let SignalData(data, size) = data.unwrap_or(SignalData(BTreeMap::new(), 0));
        cx.host.budget.charge(20 + 4 * size);
        cx.host.report.notes.push((Some(me), Note::Emit { signal: name.into(), data }));
        Ok(())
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
