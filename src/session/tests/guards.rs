//! No script can freeze or crash the game: a limit stops it, with file and line, and the others run on.

use super::rig::*;
use crate::report::TestSuite;

const LOW: &str =
    "[limits]\nsteps = 20000\nagents = 50\nshots = 100\nevents = 100\nshapes = 100\nlog_lines = 100\ntick_seconds = 60";
/// Bytes. Musl gives a new thread half of this.
const SMALL_STACK: usize = 256 << 10;

/// Two foes, and then an other that moves right for as long as it runs.
fn beside_an_innocent(limits: &str, foe: &str) -> Rig {
    let innocent = updating("self:move(vec(0.1, 0)) draw.circle(self.pos, 1)");
    Rig::with(&[(GAME, limits), (MAP, &map("@.f.f.o..")), (FOE, foe), (OTHER, &innocent)])
}

/// Both foes are stopped, the other runs, and a good save starts the foes again.
#[track_caller]
fn assert_contained(rig: &mut Rig) {
    assert_eq!([2, 3, 4].map(|id| rig.agent(id).stopped), [true, true, false]);
    assert!(rig.agent(4).vel.x > 0.0);
    rig.save(FOE, &updating("self:move(vec(-0.1, 0))")).run(1).assert_sound();
    assert!(rig.foe().vel.x < 0.0);
}

const ENDLESS_LOOPS: [&str; 15] = [
    "while true do end",
    "repeat until false",
    "for _ = 1, math.huge do end",
    "for _ in function() return 1 end do end",
    "while true do pcall(function() while true do end end) end",
    "pcall(function() while true do end end)",
    "while true do xpcall(error, function() while true do end end) end",
    "while true do xpcall(function() while true do end end, function() while true do end end) end",
    "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    "coroutine.wrap(function() while true do end end)()",
    "local _ = setmetatable({}, { __index = function() while true do end end }).x",
    "print(setmetatable({}, { __tostring = function() while true do end end }))",
    "table.sort({ 3, 2, 1 }, function() while true do end end)",
    "string.gsub('a', '.', function() while true do end end)",
    "local function spin(n) if n > 0 then spin(n - 1) spin(n - 1) end end spin(99)",
];

#[test]
fn an_endless_loop_stops_all_of_its_scripts_agents() {
    let places = [updating, sequence, |code: &str| {
        format!(
            "return {{ initial = 'a', states = {{ a = {{}} }}, transitions = {{ {{ to = 'a', when = function() {code}\nend }} }} }}"
        )
    }];
    each_row(ENDLESS_LOOPS.into_iter().flat_map(|code| [0, 1, 2].map(|place| (code, place))), |&(code, place)| {
        let mut rig = beside_an_innocent(LOW, &places[place](&format!("\n{code} --!")));
        rig.run(2).error(FOE, &["20000 steps", "endless loop"]);
        assert_contained(&mut rig);
    });
}

#[test]
fn an_endless_loop_at_a_files_top_level_is_refused_and_the_old_version_runs_on() {
    each_row(ENDLESS_LOOPS, |code| {
        let mut rig = beside_an_innocent(LOW, &updating("print('old')"));
        rig.run(1).save(FOE, &format!("\n{code} --!\nreturn {{}}")).error(FOE, &["steps"]);
        assert_eq!(rig.forget().run(1).printed(), ["old", "old"]);
    });
}

#[test]
fn an_endless_loop_in_a_test_fails_that_test() {
    const TESTS: &str = "scripts/tests/loops.lua";
    each_row(ENDLESS_LOOPS, |code| {
        let tests = format!("test('spins', function()\n{code}\nend)\ntest('passes', function() wait(0.1) end)");
        let rig = Rig::with(&[(GAME, LOW), (FOE, "return {}"), (TESTS, &tests)]);
        let suite = TestSuite::find(rig.scene.sources(), "");
        let error = |case: usize| suite.run_once(&suite.cases[case], None).0.error;
        let problem = error(0).unwrap();
        assert!(
            problem.to_string().starts_with("scripts/tests/loops.lua:2: ") && problem.message.contains("steps"),
            "{problem}"
        );
        assert_eq!(error(1), None);
    });
}

#[test]
fn the_step_limit_is_for_each_agents_turn() {
    beside_an_innocent(LOW, &updating("for _ = 1, 15000 do end")).run(10).assert_sound();
}

const RECURSIONS: [&str; 8] = [
    "local function f() return 1 + f() end f()",
    "local t = setmetatable({}, { __index = function(t, key) return t[key] end }) print(t.x)",
    "local t = setmetatable({}, { __tostring = function(t) return tostring(t) end }) print(t)",
    "local function f() coroutine.wrap(f)() end f()",
    "local function f() string.gsub('a', '.', f) end f()",
    "local function f() table.sort({ 1, 2 }, f) end f()",
    "local function f() error(select(2, pcall(f))) end f()",
    "local function f() assert(pcall(f)) end f()",
];

fn check_recursions() {
    each_row(RECURSIONS, |code| {
        let mut rig = beside_an_innocent("[limits]\ntick_seconds = 60", &updating(&format!("\n{code} --!")));
        let problem = rig.run(2).error(FOE, &["calls itself"]);
        assert!(problem.message.len() < 100, "{problem}");
        assert_contained(&mut rig);
    });
}

fn check_deep_nesting() {
    const DEPTH: usize = 20_000;
    let shapes = [
        ("(", "1", ")"),
        ("{", "", "}"),
        ("function() return ", "1", " end"),
        ("not ", "1", ""),
        ("'a' .. ", "'a'", ""),
        ("", "1", " + 1"),
        ("", "math", ".x"),
        ("", "print", "()"),
        ("`{", "1", "}`"),
    ];
    each_row(shapes, |(open, core, close)| {
        let foe = format!("local x = {}{core}{}\nreturn {{}}", open.repeat(DEPTH), close.repeat(DEPTH));
        let rig = beside_an_innocent(LOW, &foe);
        assert_eq!(rig.problem(FOE, &[]).line, Some(1));
    });
}

fn check_deep_data() {
    let deep = "local deep = {} for _ = 1, 50000 do deep = { deep } end local ring = {} ring.ring = ring";
    let rows = [
        "return { memory = { deep = deep } }",
        "return { defaults = { deep = deep } }",
        "return { defaults = { ring = ring } }",
        "local state = { initial = 'a' } state.states = { a = state } return state",
        "local state = {} for i = 1, 9999 do state = { initial = 's' .. i, states = { ['s' .. i] = state } } end return state",
        "return { enter = function(self) self:set('speed', deep) end }",
        "return { enter = function(self) error(ring) end }",
    ];
    each_row(rows, |ending| {
        let mut rig = beside_an_innocent("[limits]\ntick_seconds = 60", &format!("{deep}\n{ending}"));
        let problems = rig.run(2).scene.problems();
        assert!(!problems.is_empty() && problems.iter().all(|problem| problem.file == FOE), "{problems:?}");
        assert_contained(&mut rig);
    });
    let mut rig = Rig::new(&format!(
        "{deep} return {{ memory = {{ ring = ring }}, enter = function(self) self.deep = deep end }}"
    ));
    let id = rig.run(1).assert_sound().foe().id;
    assert_eq!(rig.scene.inspect(id).unwrap().memory.len(), 2);
}

fn on_a_small_stack(check: fn()) {
    std::thread::Builder::new().stack_size(SMALL_STACK).spawn(check).unwrap().join().unwrap();
}

#[test]
fn endless_recursion_is_stopped_even_on_a_small_stack() {
    on_a_small_stack(check_recursions);
}

#[test]
fn very_deep_nesting_in_source_is_refused_even_on_a_small_stack() {
    on_a_small_stack(check_deep_nesting);
}

#[test]
fn very_deep_and_circular_tables_crash_nothing_even_on_a_small_stack() {
    on_a_small_stack(check_deep_data);
}

#[test]
fn runaway_patterns_and_built_ins_are_stopped() {
    let rows = [
        "string.match(('a'):rep(40), ('a*'):rep(40) .. 'b')",
        "string.find(('a'):rep(9999), '.-.-.-.-b')",
        "string.gsub(('a'):rep(9999), '.-.-.-b', '')",
        "for _ in string.gmatch(('a'):rep(9999), '.-.-.-b') do end",
        "local s = ('a'):rep(2e6) s:find(('a'):rep(1e6) .. 'b', 1, true)",
        "local s = ('a'):rep(2e6) s:split(('a'):rep(1e6) .. 'b')",
        "table.move({}, 1, 2e9, 2)",
        "table.move({}, '1', '2e9', 2)",
        "string.rep('', 2e9)",
        "table.concat(table.create(1e6, 0.1))",
        "while true do grid.path(self.pos, player.pos) end",
        "while true do self:set('speed', math.random()) end",
        "while true do self:teleport(self.pos) self:heal(1) grid.set(self.pos, '.') end",
    ];
    each_row(rows, |code| {
        let mut rig = beside_an_innocent(LOW, &updating(&format!("\n{code} --!")));
        rig.run(2).error(FOE, &["[limits]"]);
        assert_contained(&mut rig);
    });
}

#[test]
fn slow_work_within_the_step_limit_is_stopped_by_the_clock() {
    let foe = updating("local s = ('a'):rep(1e6)\nwhile true do s = s:upper() end --!");
    let mut rig = beside_an_innocent("[limits]\nsteps = 1000000000\ntick_seconds = 0.5", &foe);
    rig.run(2).error(FOE, &["tick_seconds"]);
    assert_contained(&mut rig);
}

#[test]
fn endless_spawning_printing_drawing_sending_and_shooting_are_stopped() {
    let rows = [
        ("world.spawn('other', vec(8.5, 0.5), { set = { solid = false } })", "`agents`"),
        ("print('again')", "`log_lines`"),
        ("draw.line(self.pos, player.pos)", "`shapes`"),
        ("draw.path({ self.pos, player.pos })", "`shapes`"),
        ("draw.hud('again')", "`shapes`"),
        ("self:send('again')", "`events`"),
        ("self:broadcast('again', 9)", "`events`"),
        ("world.noise(self.pos, 9)", "`events`"),
        ("player:damage(0)", "`events`"),
        ("self:shoot(self.pos + vec(1, 0))", "`shots`"),
    ];
    each_row(rows.into_iter().flat_map(|row| [(row, false), (row, true)]), |((call, limit), in_pcall)| {
        let call = if *in_pcall { format!("pcall(function() {call} end)") } else { call.to_string() };
        let place = if *in_pcall { updating } else { sequence };
        let mut rig = beside_an_innocent(LOW, &place(&format!("\nwhile true do {call} end --!")));
        rig.run(2).error(FOE, &[limit]);
        assert!(rig.scene.agents().count() <= 50 && rig.printed().len() <= 100);
        assert_contained(&mut rig);
    });
}

#[test]
fn what_doubles_on_every_tick_is_stopped() {
    let rows = [
        (updating("\nworld.spawn('foe', self.pos, { set = { solid = false } }) --!"), "`agents`"),
        ("local function echo(self) self:send('echo') self:send('echo') end --!\nreturn { enter = echo, on = { echo = echo } }".into(), "`events`"),
    ];
    each_row(rows, |(foe, limit)| {
        let mut rig = beside_an_innocent(LOW, foe);
        rig.run(20).error(FOE, &[limit]);
        assert_contained(&mut rig);
    });
}

#[test]
fn the_player_is_not_stopped_for_shooting_while_a_runaways_shots_are_in_flight() {
    let mut rig =
        beside_an_innocent(LOW, &updating("while true do self:shoot(self.pos + vec(1, 0), { speed = 0.1 }) end"));
    rig.run(2).input.press("mouse_right");
    rig.run(2).error(FOE, &["`shots`"]);
    assert!(!rig.agent(1).stopped && rig.scene.world().shots().len() == 100);
}

#[test]
fn what_a_runaway_loop_spawned_does_not_fill_the_world() {
    let foe = updating("while true do world.spawn('foe', self.pos) end");
    let mut rig = Rig::with(&[
        (GAME, LOW),
        (MAP, &map("@.o.f")),
        (FOE, &foe),
        (OTHER, &updating("if self.id == 2 and world.tick % 2 == 1 then world.spawn('other', self.pos) end")),
    ]);
    rig.run(5).error(FOE, &["`agents`"]);
    let kinds: Vec<&str> = rig.scene.agents().map(|agent| agent.kind).collect();
    assert_eq!(kinds, ["player", "other", "foe", "other", "other", "other"]);
}

#[test]
fn raising_a_limit_starts_the_stopped_script_again() {
    let mut rig = beside_an_innocent(LOW, &updating("for _ = 1, 30000 do end"));
    assert!(rig.run(1).foe().stopped);
    assert!(!rig.replace(GAME, "20000", "40000").run(2).assert_sound().foe().stopped);
}

#[test]
fn an_agent_is_whole_wherever_in_its_spawning_the_step_limit_strikes() {
    each_row(100..140, |steps| {
        let foe = updating("while true do world.spawn('other', self.pos) end");
        let other = "return { enter = function() print('began') end }";
        let mut rig = Rig::with(&[(FOE, &foe), (OTHER, other), (GAME, &format!("limits.steps = {steps}"))]);
        rig.run(3).error(FOE, &["steps"]);
        assert_eq!(rig.printed().len(), rig.scene.agents().count() - 2);
    });
}

#[test]
fn a_setting_cannot_hold_megabytes_of_text() {
    let foe = "return { defaults = { words = { 'a' } }, update = function(self)
      self:set('words', table.create(1000, string.rep('x', 1000))) --!
    end }";
    Rig::new(foe).run(1).problem(FOE, &["set", "`value`", "10000"]);
}
