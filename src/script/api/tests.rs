//! Every declared function: its documented example runs, and no argument can make it panic.

mod later_names;

use std::cell::Cell;

use fastrand::Rng;

use super::{Function, functions, reference};
use crate::report::TestSuite;
use crate::session::EventKind;
use crate::session::tests::rig::*;
use crate::sim::AgentId;

pub(super) const LATER_FUNCTIONS: &[Function] = later_names::LATER.functions;

/// What the examples take for granted: a map `lab` with an area `vault`, a kind `guard` with a state `chase`, and a module `lib.squad`.
fn example_project(path: &str, text: &str) -> Rig {
    let guard = "return { initial = 'patrol', states = { chase = {}, patrol = {
      transitions = { { to = 'chase', when = function(self) return self:can_see(player) end } } } } }";
    let map = format!(
        "{}g = 'guard'\n[areas]\nvault = [1, 1, 2, 2]",
        map("\n........\n.@...f..\n........\n.g......\n........\n........")
    );
    Rig::with(&[
        (MAP, &map),
        ("scripts/guard.lua", guard),
        ("scripts/lib/squad.lua", "return {}"),
        (FOE, "return {}"),
        (path, text),
    ])
}

#[test]
fn every_documented_example_runs() {
    each_row(
        functions().map(|function| (function.name, function.short_name(), reference::example(function))),
        |(_, short, example)| {
            assert!(example.contains(short), "the example does not call it");
            if example.starts_with("test(") {
                let rig = example_project("scripts/tests/example.lua", example);
                let suite = TestSuite::find(rig.scene.sources(), "");
                assert_eq!(suite.run_once(&suite.cases[0], None).0.error, None);
            } else {
                let states = "return { initial = 'idle', states = { idle = {}, chase = {} }, run =";
                example_project(FOE, &sequence(example).replacen("return { run =", states, 1))
                    .finish()
                    .run(2)
                    .assert_sound();
            }
        },
    );
}

/// Lua expressions, under the LuaLS type that they have.
const VALUES: [(&str, &[&str]); 7] = [
    (
        "number integer",
        &["1", "0", "2.5", "-1", "999", "1e6", "1e-40", "1e300", "2^53", "math.huge", "-math.huge", "0 / 0"],
    ),
    (
        "Vec",
        &[
            "self.pos",
            "vec(0, 0)",
            "vec(-3, 2)",
            "vec(1e6, -1e6)",
            "vec(1e-40, 0)",
            "vec(3e38, 3e38)",
            "vec(0 / 0, 1)",
            "vec(1, 1) / 0",
        ],
    ),
    ("Agent", &["self", "self", "player", "corpse", "gone", "leaving", "fresh"]),
    ("string Key", &["'other'", "'a'", "'speed'", "'radius'", "'red'", "'#'", "''", "'\\255\\0'", "('x'):rep(1e4)"]),
    ("function fun(", &["function() end", "function() return 1 end", "function() return true end"]),
    (
        "table Filter Options []",
        &[
            "{}",
            "ring",
            "trap",
            "self.cfg",
            "grid",
            "{ self.pos, gone, fresh }",
            "{ vec(0 / 0, 0), 1 }",
            "{ [{}] = 1 }",
        ],
    ),
    ("boolean", &["nil", "true", "false", "buffer.create(1)", "coroutine.create(print)"]),
];
const OPTION_KEYS: &str = "hostile arc size data gravity homing pierce splash event kind team alive visible limit speed damage range radius color diagonal max_nodes agent name route facing set memory";

fn any_value(rng: &mut Rng) -> String {
    let (_, values) = VALUES[rng.usize(..VALUES.len())];
    values[rng.usize(..values.len())].to_owned()
}

/// Mostly of the right type, so that calls get past their first argument.
fn argument(lua_type: &str, rng: &mut Rng) -> String {
    let fitting = VALUES.iter().filter(|(types, _)| types.split(' ').any(|name| lua_type.contains(name)));
    let fitting: Vec<&str> = fitting.flat_map(|(_, values)| values.iter().copied()).collect();
    match rng.u32(..8) {
        0 => any_value(rng),
        1 | 2 if lua_type.ends_with('?') => "nil".into(),
        3..=6 if lua_type.contains("Options") || lua_type.contains("Filter") => {
            let keys: Vec<&str> = OPTION_KEYS.split(' ').collect();
            format!("{{ {} = {} }}", keys[rng.usize(..keys.len())], any_value(rng))
        }
        _ => rng.choice(fitting).map_or_else(|| any_value(rng), str::to_owned),
    }
}

fn call(function: &Function, rng: &mut Rng) -> String {
    let arguments: Vec<String> = function.params.iter().map(|param| argument(&(param.lua_type)(), rng)).collect();
    let callee = match function.name.split_once(':') {
        // A later method reads as nil, so only a colon reaches it.
        Some((_, method)) if function.is_method() && !crate::reserved::METHODS.contains(&method) => {
            let agent = rng.choice(["self", "self", "player", "corpse", "gone", "leaving", "fresh"]).unwrap();
            return format!("{agent}:{method}({})", arguments[1..].join(", "));
        }
        Some(("vector", method)) => format!("getmetatable(vec(0, 0)).__index.{method}"),
        Some((_, method)) => format!("self.{method}"),
        None => function.name.to_owned(),
    };
    format!("{callee}({})", arguments.join(", "))
}

/// Agent `n` makes the call in line `n` on tick 5, by when `corpse`, `gone` and `leaving` are what they are called.
fn callers(calls: &[String]) -> String {
    let calls: String = calls.iter().map(|call| format!("function(self) {call} end,\n")).collect();
    format!(
        "local corpse, gone, leaving, fresh, ring, trap local calls = {{ false,\n{calls}}}
        ring, trap = {{}}, setmetatable({{}}, {{ __index = error, __len = error, __iter = error }})
        ring.ring = ring
        local function prepare(self)
          local function spawn() return world.spawn('other', self.pos, {{ set = {{ corpse = 9 }} }}) end
          corpse, gone, leaving = spawn(), spawn(), spawn()
          wait(0) gone:despawn() corpse:damage(100)
          wait(2 / 60) leaving:despawn()
          wait(0) fresh = spawn()
        end
        return {{ initial = 'a', states = {{ a = {{}} }}, run = function(self)
          if self.id == 2 then prepare(self) else wait(4 / 60) end
          calls[self.id](self)
        end }}"
    )
}

fn assert_finite(rig: &Rig) {
    let world = rig.scene.world();
    for agent in rig.scene.agents() {
        let is_sound =
            agent.vel.is_finite() && agent.facing.is_normalized() && (0.0..=agent.max_hp).contains(&agent.hp);
        assert!(
            is_sound && agent.pos.is_finite() && world.grid().contains(crate::nav::cell_of(agent.pos)),
            "{agent:?}"
        );
    }
    assert!(world.shots().iter().all(|shot| shot.pos.is_finite() && shot.vel.is_finite()));
}

/// Refusals of a name quote the name, where the others quote the parameter.
const NAMING_THE_VALUE: [&str; 5] = ["set: `", "no state `", "no setting `", "no module `", "the player cannot"];

#[test]
fn no_argument_makes_a_function_panic_and_each_refusal_names_function_argument_and_line() {
    const CALLS: usize = 100;
    let refusals = Cell::new(0);
    let names = functions().map(|function| function.name).filter(|name| *name != "test");
    let rows: Vec<_> = (0..).zip(names).flat_map(|(seed, name)| [(name, seed, 0), (name, 1000 + seed, 30)]).collect();
    each_row(&rows, |&&(name, seed, gravity)| {
        let (function, mut rng) = (functions().find(|function| function.name == name).unwrap(), Rng::with_seed(seed));
        let calls: Vec<String> = (0..CALLS).map(|_| call(function, &mut rng)).collect();
        let tiles = ["............\n".repeat(9), "@...###..#..\n".repeat(3)].concat().replacen('@', ".", 2);
        let map = format!("gravity = {gravity}\ntiles = '''\n{tiles}'''\n[[spawn]]\nkind = 'foe'\ncount = {CALLS}");
        let other = "return { initial = 'a', states = { a = {} } }";
        let mut rig = Rig::with(&[(MAP, &map), (FOE, &callers(&calls)), (OTHER, other)]);
        rig.run(4).assert_sound();
        (0..4).for_each(|_| assert_finite(rig.run(1)));

        let parameters = function.params.iter().map(|param| if param.name == "me" { "self" } else { param.name });
        let signs: Vec<String> =
            parameters.map(|name| format!("`{name}`")).chain(NAMING_THE_VALUE.map(String::from)).collect();
        for event in &rig.events {
            let (EventKind::Problem(problem), Some((AgentId(id), _))) = (&event.kind, &event.agent) else { continue };
            let call = &calls[*id as usize - 2];
            assert!(
                problem.to_string().starts_with(&format!("{FOE}:{id}: {}: ", function.title())),
                "{call}: {problem}"
            );
            assert!(
                signs.iter().any(|sign| problem.message.contains(sign)) && problem.text().len() < 1000,
                "{call}: {problem}"
            );
            refusals.set(refusals.get() + 1);
        }
    });
    let (refusals, all) = (refusals.get(), rows.len() * CALLS);
    assert!((all / 5..all * 4 / 5).contains(&refusals), "{refusals} of {all} calls were refused");
}
