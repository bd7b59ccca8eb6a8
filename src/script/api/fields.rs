//! The fields that scripts read from agents and from the libraries.

use super::declare::{AgentField, Field, LibraryField};
use super::prelude::*;
use super::strict;
use crate::script::inspect::reads;
use crate::sim;

const fn field<Push>(name: &'static str, lua_type: &'static str, doc: &'static str, push: Push) -> Field<Push> {
    Field { name, lua_type, doc, push }
}

fn push(cx: &Cx<'_>, value: impl Give) {
    value.give(cx);
}

fn push_shared(cx: &Cx<'_>) {
    if let Some(mind) = cx.host.agents.current.and_then(|id| cx.host.agents.minds.get(id))
        && !cx.host.agents.is_in_watch()
    {
        mind.behaviour.uses_shared.set(true);
    }
    cx.stack.push_anchored(&cx.host.anchors.shared);
}

#[rustfmt::skip]
pub(crate) const AGENT_FIELDS: &[AgentField] = &[
    field("id", "integer", "Counted from 1, the player's, and never reused", |cx, agent, _| push(cx, agent.id.0)),
    field("name", "string", "From its spawn, else its kind and id, as in `guard#3`", |cx, agent, _| push(cx, &*agent.name)),
    field("kind", "string", "Its table in `enemies.toml`, or its script's name", |cx, agent, _| push(cx, &*agent.kind)),
    field("team", "string", "Its `team` setting", |cx, agent, _| push(cx, &*agent.stats.team)),
    field("pos", "Vec", "Its centre, in tiles", |cx, agent, _| push(cx, agent.pos)),
    field("vel", "Vec", "Tiles a second", |cx, agent, _| push(cx, agent.vel)),
    field("facing", "Vec", "A unit vector", |cx, agent, _| push(cx, agent.facing)),
    field("hp", "number", "Its health", |cx, agent, _| push(cx, agent.hp)),
    field("max_hp", "number", "Its `hp` setting", |cx, agent, _| push(cx, agent.stats.max_hp)),
    field("alive", "boolean", "False once it has died or been despawned", |cx, agent, _| push(cx, agent.alive())),
    field("state", "string", "Its innermost state; with no states, its script's name", |cx, _, mind| push(cx, &**mind.status().name())),
    field("time_in_state", "number", "Seconds since it entered that state", |cx, _, mind| push(cx, sim::seconds(cx.host.tick.now - mind.since()))),
    field("cfg", "Settings", "Its settings", |cx, _, mind| mind.settings.push_table(cx.stack, &cx.host.anchors.cfg_metatable)),
    field("home", "Vec", "Where it was spawned", |cx, agent, _| push(cx, agent.home)),
    field("route", "Vec[]?", "The waypoints of its route, if it has one", |cx, agent, _| {
        let route = agent.route.as_ref().and_then(|name| cx.world.level().routes.get(&**name));
        push(cx, route.map(|route| route.iter().map(|point| crate::nav::center_of(point.cell)).collect::<Vec<_>>()));
    }),
    field("on_ground", "boolean", "In a side view, whether it stands on something", |cx, agent, _| push(cx, agent.on_ground)),
];

#[rustfmt::skip]
pub(crate) const LIBRARY_FIELDS: &[LibraryField] = &[
    field("grid.width", "integer", "In cells", |cx| push(cx, cx.world.grid().width())),
    field("grid.height", "integer", "In cells", |cx| push(cx, cx.world.grid().height())),
    field("grid.gravity", "number", "Above 0 in a side view", |cx| push(cx, cx.world.level().gravity)),
    field("world.time", "number", "Seconds since the scene began", |cx| push(cx, sim::seconds(cx.host.tick.now))),
    field("world.tick", "integer", "The tick being run, counted from 1", |cx| push(cx, cx.host.tick.now)),
    field("world.shared", "table<any, any>", "One table for all scripts. It outlives reloads", push_shared),
    field("input.pointer", "Vec", "The position under the mouse", |cx| push(cx, cx.host.tick.input.pointer)),
];

/// `__index` of the libraries, whose metatables hold their `name`.
pub(crate) fn library_index(cx: &mut Cx<'_>) -> Result<usize, String> {
    let metatable = cx.stack.get(1).as_table().and_then(Slot::metatable);
    let library = metatable.and_then(|metatable| metatable.get(Val::text("name")).as_str()).unwrap_or_default();
    let short_name = |field: &LibraryField| field.name.strip_prefix(library)?.strip_prefix('.');
    let key = cx.stack.get(2).as_str();
    let Some(field) = LIBRARY_FIELDS.iter().find(|field| key.is_some() && short_name(field) == key) else {
        let functions = super::functions().filter(|function| function.owner() == Some(library));
        let members = functions.map(Function::short_name).chain(LIBRARY_FIELDS.iter().filter_map(short_name));
        return Err(strict::unknown_member(cx, if library == "vector" { "a vector" } else { library }, members));
    };
    (field.push)(cx);
    if cx.host.probes.explanation.is_recording() {
        reads::note_value(cx, field.name, cx.stack.get(cx.stack.len()));
    }
    Ok(1)
}
