//! `world`, and `test`.

use super::actions::{address, checked_entry};
use super::filter::{Filter, Kind};
use super::prelude::*;
use crate::project::{Layer, Value};
use crate::script::mind::Mind;
use crate::script::scenario::Scenario;
use crate::script::value;
use crate::sim::{self, Spawn};

/// The name of one of the map's routes.
pub(super) struct Route<'a>(&'a str);

arg!(Route<'a>, "string", |cx, value| {
    let (name, routes) = (<&str>::read(cx, value)?, &cx.world.level().routes);
    if routes.contains_key(name) {
        Ok(Self(name))
    } else {
        Err(format!("is not a route: `{name}`; {}", suggest(name, routes.keys())))
    }
});

/// A unit vector, given in degrees or as a vector.
pub(super) struct Direction(Vec2);

arg!(Direction, "number|Vec", |cx, value| match value {
    Val::Vector(_) => Ok(Self(Vec2::read(cx, value)?.normalize_or(Vec2::X))),
    _ => Ok(Self(Vec2::from_angle(f32::read(cx, value)?.to_radians()))),
});

/// A table of plain values by name.
pub(super) struct Values(Vec<(String, Value)>);

arg!(Values, "table<string, any>", |_, value| match value::from_lua(value).map_err(|why| format!("must {why}"))? {
    Value::Table(fields) => Ok(Self(fields.into_iter().collect())),
    Value::List(items) if items.is_empty() => Ok(Self(Vec::new())),
    _ => Err(must_be("a table with names as keys", value)),
});

/// First values for an agent's memory.
pub(super) struct Memory;

arg!(Memory, "table", |cx, value| {
    Slot::read(cx, value)?.each(|key, _| {
        match key.as_str().and_then(|name| crate::script::handle::member_named(name.as_bytes())) {
            Some(member) => Err(format!("uses a taken name: {}", crate::script::handle::refusal(member))),
            None => Ok(()),
        }
    })?;
    Ok(Self)
});

/// Text of any length.
pub(super) struct Rows<'a>(&'a str);
arg!(Rows<'a>, "string", |_, value| value.as_str().map(Self).ok_or_else(|| must_be("a string", value)));

options!(SpawnOptions {
    /// Its kind and id unless given
    name: &'a str,
    /// The route that `patrol` follows
    route: Route<'a>,
    /// Degrees, or a direction
    facing: Direction,
    /// Settings for this agent alone
    set: Values,
    /// Fields for its memory. Tables are shared, not copied
    memory: Memory,
});

options!(TestOptions {
    /// A map's name; the project's own unless this or `tiles` is given
    map: &'a str,
    /// The rows of a map written in place
    tiles: Rows<'a>,
    /// With `tiles`: its legend, as in `{ g = "guard" }`
    legend: Values,
    /// With `tiles`: its gravity
    gravity: Size,
    /// The project's own unless given
    seed: Count,
    /// Settings, as in `{ guard = { speed = 4 } }` or `{ ["guard.speed"] = 4 }`
    set: Values,
    /// Seconds of game time that the test may take; 60
    timeout: Ticks,
});

/// What a runaway loop has spawned would leave the world full, and slow, until a restart.
fn undo_spawns_of_this_turn(cx: &mut Cx<'_>) {
    let (host, Some(acts)) = (&*cx.host, &mut cx.acts) else { return };
    let own = host.counts.spawns.iter().filter(|(spawner, _)| *spawner == host.current);
    own.for_each(|(_, id)| acts.commands.despawn(*id));
}

api! {
    WORLD = "world";

    /// The agents that pass the filter, the player too, in id order.
    /// ```lua
    /// local guards = world.agents({ kind = "guard" })
    /// ```
    "world.agents" => fn agents(cx, filter: Filter<'a>) -> Vec<AgentId> {
        let world = cx.world;
        let viewer = cx.host.current.and_then(|id| world.agent(id));
        if filter.visible.is_some() && viewer.is_none() {
            return Err("argument `filter` has `visible`, but no agent is calling; use `agent:nearby`".into());
        }
        cx.host.guard.charge(world.agents().len() / 2);
        Ok(world.agents().filter(|agent| filter.accepts(world, viewer, agent)).take(filter.most()).map(|agent| agent.id).collect())
    }

    /// Sends `noise`, with `pos`, to every living agent but `source` that is within `radius` going round walls.
    /// ```lua
    /// world.noise(self.pos, 8, self)
    /// ```
    "world.noise" => fn noise(cx, pos: Place, radius: Size, source: Option<AgentId>) -> (Vec<u32>, Vec2) as "" {
        let cells = cx.world.level().symbols.len();
        cx.host.guard.charge(100 + cells.min((radius.0 * radius.0) as usize) / 2);
        cx.commands()?.noise(pos.0, radius.0);
        let hearers = cx.world.hearers(pos.0, radius.0).into_iter().filter(|&id| Some(id) != source);
        Ok((address(cx, hearers)?, pos.0))
    }

    /// Makes an agent, which starts on the next tick. Its fields can be read, and its memory set, at once.
    /// ```lua
    /// local helper = world.spawn("guard", self.pos, { set = { speed = 5 }, memory = { leader = self } })
    /// ```
    "world.spawn" => fn spawn(cx, kind: Kind<'a>, pos: Place, options: SpawnOptions<'a>) -> (u32, String) as "Agent" {
        if kind.0 == "player" {
            return Err("argument `kind` cannot be `player`: there is only one".into());
        }
        let agents = cx.world.agents().len() + cx.commands()?.spawn_count() + 1;
        if agents > cx.host.limits.agents {
            undo_spawns_of_this_turn(cx);
        }
        cx.enforce(agents, cx.host.limits.agents, "agents", "agents would be in the world")?;
        let settings = options.set.into_iter().flat_map(|values| values.0);
        let entries: Vec<_> = settings.map(|(key, value)| checked_entry(cx, kind.0, &key, value, Layer::Spawn)).collect::<Result<_, _>>()?;
        let (behaviour, profile) = cx.host.blueprint(kind.0, &entries).ok_or("that kind has no script")?;
        let id = cx.commands()?.spawn(Spawn {
            kind: profile.kind.clone(),
            name: options.name.map(Into::into),
            pos: pos.0,
            facing: options.facing.map_or(Vec2::X, |facing| facing.0),
            route: options.route.map(|route| route.0.into()),
            traits: profile.traits(),
        });
        cx.host.counts.spawns.push((cx.host.current, id));
        let script = behaviour.chart.script.clone();
        cx.host.minds.push(id, Mind::new(id, cx.host.seed, behaviour, profile));
        Ok((id.0, script))
    }
}

api! {
    /// Only files in `scripts/tests/` have this function. `foesmith test` runs them.
    TESTS = "Tests";

    /// Declares a scenario test. `body` is a `run` in a fresh scene, and has its turn after the agents on each tick.
    /// It passes if it returns with no error, its own or an agent's. `options` may be left out.
    /// ```lua
    /// test("a guard that sees the player gives chase", { map = "lab" }, function()
    ///   local guard = world.agents({ kind = "guard" })[1]
    ///   player:teleport(guard.pos + guard.facing * 2)
    ///   assert(wait_until(function() return guard.state == "chase" end, 2))
    /// end)
    /// ```
    "test" => fn test(cx, name: &'a str, options: OptionsOrBody<'a>, body: Option<Callback<'a>>) -> () {
        let (options, body) = match (options, body) {
            (OptionsOrBody::Options(options), Some(body)) => (options, body),
            (OptionsOrBody::Body(body), None) => (TestOptions::default(), body),
            _ => return Err("argument `body` must be a function, after the options".into()),
        };
        if cx.acts.is_some() {
            return Err("it must be called at the top level of its file".into());
        } else if options.map.is_some() && options.tiles.is_some() {
            return Err("argument `options` has both `map` and `tiles`; keep one".into());
        }
        let scenario = Scenario {
            name: name.to_owned(),
            line: cx.caller().map(|frame| frame.line),
            map: options.map.map(str::to_owned),
            tiles: options.tiles.map(|rows| rows.0.to_owned()),
            legend: options.legend.map(|values| values.0).unwrap_or_default(),
            gravity: options.gravity.map_or(0.0, |size| size.0),
            seed: options.seed.map(|count| count.0 as u64),
            set: options.set.map(|values| values.0).unwrap_or_default(),
            timeout: options.timeout.map_or(sim::ticks(60.0), |Ticks(ticks)| ticks),
        };
        cx.host.scenarios.declare(scenario, body.0.anchor())
    }
}

enum OptionsOrBody<'a> {
    Options(TestOptions<'a>),
    Body(Callback<'a>),
}

arg!(OptionsOrBody<'a>, "TestOptions|function", |cx, value| {
    Callback::read(cx, value).map(Self::Body).or_else(|_| TestOptions::read(cx, value).map(Self::Options))
});
