//! `world`, and `test`.

use std::collections::BTreeMap;

use super::actions::{checked_entry, count_recipients};
use super::filter::{Filter, Kind};
use super::handle;
use super::prelude::*;
use crate::project::{Layer, Value};
use crate::script::host::{Note, Scenario};
use crate::script::vm::value;
use crate::sim::{self, Spawn};
use crate::trig;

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
    _ => Ok(Self(trig::direction(f32::read(cx, value)?.to_radians()))),
});

/// A table of plain values by name.
pub(super) struct Values(Vec<(String, Value)>);

arg!(Values, "table<string, any>", |_, value| match value::from_lua(value).map_err(|why| format!("must {why}"))? {
    Value::Table(fields) => Ok(Self(fields.into_iter().collect())),
    Value::List(items) if items.is_empty() => Ok(Self(Vec::new())),
    _ => Err(must_be("a table with names as keys", value)),
});

/// In one call of `world.finish`.
const MAX_RESULTS: usize = 100;
/// Means and intervals of larger results could overflow.
const LARGEST_RESULT: f64 = 1e15;

/// Numbers and booleans by name.
struct Results(BTreeMap<String, Value>);

arg!(Results, "table<string, number|boolean>", |cx, value| {
    let mut results = BTreeMap::new();
    Slot::read(cx, value)?.each(|key, result| {
        let name = key.as_str().filter(|name| (1..=100).contains(&name.len()));
        let name = name.ok_or("must have short names as keys, as in `{ won = true }`")?;
        let result = match result {
            _ if results.len() == MAX_RESULTS => return Err(format!("can hold {MAX_RESULTS} results")),
            Val::Bool(flag) => Value::Bool(flag),
            Val::Number(number) if number.abs() <= LARGEST_RESULT => Value::Number(number),
            _ => return Err(format!("has a `{name}` that {}", must_be("true, false or a number up to 1e15", result))),
        };
        results.insert(name.to_owned(), result);
        Ok(())
    })?;
    Ok(Self(results))
});

/// First values for an agent's memory.
pub(super) struct Memory;

arg!(Memory, "table", |cx, value| {
    Slot::read(cx, value)?.each(|key, _| {
        match key.as_str().and_then(|name| handle::member_named(name.as_bytes())) {
            Some(member) => Err(format!("uses a taken name: {}", handle::refusal(member))),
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
    /// With `tiles`: its areas, as in `{ vault = { 1, 1, 3, 2 } }`
    areas: Values,
    /// With `tiles`: its routes, as in `{ rounds = { { 1, 1 }, { 8, 1 } } }`
    routes: Values,
    /// With `tiles`: its gravity
    gravity: Size,
    /// A take's path in the project, as in `"takes/lab-1.take"`. Its map, seed, `--set` and inputs play with today's files
    take: &'a str,
    /// The project's own unless given
    seed: Count,
    /// Settings, as in `{ guard = { speed = 4 } }` or `{ ["guard.speed"] = 4 }`
    set: Values,
    /// Seconds of game time that the test may last, beyond its `take` if it has one; 60
    timeout: Ticks,
});

api! {
    WORLD = "world";

    /// The agents that pass the filter, the player too, in id order.
    /// ```lua
    /// local guards = world.agents({ kind = "guard" })
    /// ```
    "world.agents" => fn agents(cx, filter: Filter<'a>) -> Vec<AgentId> {
        let world = cx.world;
        let viewer = cx.host.agents.current.and_then(|id| world.agent(id));
        if viewer.is_none() && let Some(key) = filter.visible.map(|_| "visible").or(filter.hostile.map(|_| "hostile")) {
            return Err(format!("argument `filter` has `{key}`, but no agent is calling; use `agent:nearby`"));
        }
        filter.check_teams(cx);
        let (groups, accepts) = filter.split(world, viewer);
        let (members, looked_at) = world.members(groups, filter.most(), accepts);
        cx.host.budget.charge(looked_at / 2);
        Ok(members.iter().map(|agent| agent.id).collect())
    }

    /// Sends `noise`, with `pos`, to every living agent but `source` that is within `radius` going round walls.
    /// ```lua
    /// world.noise(self.pos, 8, self)
    /// ```
    "world.noise" => fn noise(cx, pos: Place, radius: Size, source: Option<AgentId>) -> (Vec<u32>, Vec2) as "" {
        let cells = cx.world.level().symbols.len();
        cx.host.budget.charge(100 + cells.min((radius.0 * radius.0) as usize) / 2);
        cx.commands()?.noise(pos.0, radius.0);
        let hearers = cx.world.hearers(pos.0, radius.0).into_iter().filter(|&id| Some(id) != source);
        Ok((count_recipients(cx, hearers)?, pos.0))
    }

    /// Gives the run's results, which `sweep` and `tune` average. It ends their run, and that of `sim`, after this tick.
    /// The window shows them and plays on, and so does a test. Only the first call counts.
    /// ```lua
    /// world.finish({ won = true, health_left = player.hp })
    /// ```
    "world.finish" => fn finish(cx, results: Option<Results>) -> () {
        cx.acts()?;
        cx.host.budget.charge(results.as_ref().map_or(0, |results| results.0.len()));
        if cx.host.tick.finish_line.is_none() {
            let results = results.map(|results| results.0).unwrap_or_default();
            let shown = results.iter().map(|(name, result)| match result {
                Value::Number(number) => format!(", {name} = {}", value::number_text(*number)),
                flag => format!(", {name} = {flag}"),
            });
            let line = format!("Finished{}", shown.collect::<String>().replacen(',', ":", 1));
            cx.host.tick.drawing.hud.insert(0, value::shortened(&line, 400));
            cx.host.tick.finish_line = cx.host.tick.drawing.hud.first().cloned();
            cx.host.report.notes.push((cx.host.agents.current, Note::Finish(results)));
        }
        Ok(())
    }

    /// Makes an agent, which starts on the next tick. Its fields can be read, and its memory set, at once.
    /// ```lua
    /// local helper = world.spawn("guard", self.pos, { set = { speed = 5 }, memory = { leader = self } })
    /// ```
    "world.spawn" => fn spawn(cx, kind: Kind<'a>, pos: Place, options: SpawnOptions<'a>) -> (u32, String) as "Agent" {
        if kind.0 == "player" {
            return Err("argument `kind` cannot be `player`: there is only one".into());
        }
        cx.count_spawn()?;
        let settings = options.set.into_iter().flat_map(|values| values.0);
        let entries: Vec<_> = settings.map(|(key, value)| checked_entry(cx, kind.0, &key, value, Layer::Spawn)).collect::<Result<_, _>>()?;
        let (behaviour, settings) = cx.host.program.blueprint(kind.0, &entries).ok_or("that kind has no script")?;
        let id = cx.commands()?.spawn(Spawn {
            kind: settings.kind.clone(),
            name: options.name.map(Into::into),
            pos: pos.0,
            facing: options.facing.map_or(Vec2::X, |facing| facing.0),
            route: options.route.map(|route| route.0.into()),
            stats: settings.stats(),
        });
        let script = behaviour.chart.script.clone();
        cx.host.agents.add(id, behaviour, settings);
        cx.note_spawn(id);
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
        } else if options.tiles.is_none() && (options.areas.is_some() || options.routes.is_some()) {
            return Err("argument `options` has `areas` or `routes`, which go with `tiles`; a map has its own".into());
        } else if options.take.is_some() && (options.map.is_some() || options.tiles.is_some()) {
            return Err("argument `options` has a `take`, which brings its own map; leave out `map` and `tiles`".into());
        }
        let scenario = Scenario {
            name: name.to_owned(),
            line: cx.caller().map(|frame| frame.line),
            map: options.map.map(str::to_owned),
            tiles: options.tiles.map(|rows| rows.0.to_owned()),
            take: options.take.map(str::to_owned),
            legend: options.legend.map(|values| values.0).unwrap_or_default(),
            areas: options.areas.map(|values| values.0).unwrap_or_default(),
            routes: options.routes.map(|values| values.0).unwrap_or_default(),
            gravity: options.gravity.map_or(0.0, |size| size.0),
            seed: options.seed.map(|count| count.0 as u64),
            set: options.set.map(|values| values.0).unwrap_or_default(),
            timeout: options.timeout.map_or(sim::ticks(60.0), |Ticks(ticks)| ticks),
        };
        cx.host.probes.scenarios.declare(scenario, body.0.anchor())
    }
}

enum OptionsOrBody<'a> {
    Options(TestOptions<'a>),
    Body(Callback<'a>),
}

arg!(OptionsOrBody<'a>, "TestOptions|function", |cx, value| {
    Callback::read(cx, value).map(Self::Body).or_else(|_| TestOptions::read(cx, value).map(Self::Options))
});
