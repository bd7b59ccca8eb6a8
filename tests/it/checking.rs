//! `foesmith check` and `foesmith test`.

use crate::project::*;

const TESTS: &str = "scripts/tests/foe.lua";
const SLEEPER: &str = "return { defaults = { nap = 1 }, initial = 'asleep', states = {
  asleep = { transitions = { { to = 'awake', after = 'nap' } } },
  awake = { transitions = { { to = 'angry', on = 'damaged' } } },
  angry = {},
} }";

fn with_tests(tests: &str) -> Project {
    Project::with(&[(MAP, CORRIDOR), (FOE, SLEEPER), (TESTS, tests)])
}

#[test]
fn the_shipped_files_pass_check() {
    finish(program(REPOSITORY.as_ref(), "check")).expect(0, &["0 errors, 0 warnings"]);
}

#[test]
fn the_shipped_scenario_tests_pass() {
    let output = finish(program(REPOSITORY.as_ref(), "test")).expect(0, &["ok     lab.lua", " 0 failed"]);
    assert!(!output.out.contains("warning"), "{}", output.out);
}

#[test]
fn check_reports_a_mistake_in_any_file_and_all_of_them_at_once() {
    let rows = [
        ("scripts/unused.lua", "return {\n  udpate = print\n}", "error: scripts/unused.lua:2: "),
        ("scripts/lib/unused.lua", "\nlocal = 1", "error: scripts/lib/unused.lua:2: "),
        ("scripts/tests/syntax.lua", "\n\nlocal = 1", "error: scripts/tests/syntax.lua:3: "),
        ("scripts/tests/map.lua", "\ntest('a', { map = 'lba' }, function() end)", "error: scripts/tests/map.lua:2: "),
        (
            "scripts/tests/tiles.lua",
            "\ntest('a', { tiles = '@.?' }, function() end)",
            "error: scripts/tests/tiles.lua:2: ",
        ),
        (
            "scripts/tests/set.lua",
            "\ntest('a', { set = { foe = { sped = 1 } } }, function() end)",
            "error: scripts/tests/set.lua:2: ",
        ),
        ("maps/other.toml", "tiles = '@.'\n[[spawn]]\nkind = 'fooe'", "error: maps/other.toml:"),
        ("maps/bare.map", "type octile\nheight 2\nwidth 2\nmap\n..\n", "error: maps/bare.map:"),
        ("config/enemies.toml", "[foe]\nsped = 1", "warning: config/enemies.toml:2: "),
        ("config/game.toml", "seed = 'one'", "error: config/game.toml:1: "),
    ];
    let all = Project::new(SLEEPER);
    all.run("check").expect(0, &["2 files"]);
    for (file, text, report) in rows {
        Project::with(&[(MAP, CORRIDOR), (FOE, SLEEPER), (file, text)]).run("check").expect(1, &[report]);
        all.write(file, text);
    }
    all.run("check").expect(1, &rows.map(|(.., report)| report)).expect(1, &["9 errors, 1 warning"]);
}

#[test]
fn a_failure_gives_the_line_the_tick_and_the_last_transitions() {
    let project = with_tests(
        "test('passes', function() end)
        test('fails', function()
          wait(2)
          assert(world.agents()[2].state == 'asleep', 'it woke')
        end)",
    );
    let words = [
        "ok     foe.lua: passes",
        "FAILED foe.lua: fails",
        "tests/foe.lua:4: it woke",
        "tick 121",
        "tick 61: foe#2 asleep -> awake",
    ];
    project.run("test").expect(1, &words).expect(1, &["1 passed, 1 failed"]);
    project.run("test PASS").expect(0, &["1 passed, 0 failed"]);
    project.run("test nothing").expect(1, &["`nothing`"]);
}

#[test]
fn each_test_has_a_fresh_scene_made_by_its_options() {
    let project = with_tests(
        "local runs = 0
        local function is_fresh() runs = runs + 1 world.shared.runs = (world.shared.runs or 0) + 1 return runs == 1 and world.shared.runs == 1 end
        test('map', { map = 'wide' }, function() assert(is_fresh() and grid.width == 12) end)
        test('tiles', { tiles = '@\"f', legend = { f = 'foe', ['\"'] = { cost = 2 } } }, function() assert(is_fresh() and #world.agents() == 2) end)
        test('set', { set = { foe = { nap = 3 }, ['player.hp'] = 5 } }, function() assert(world.agents()[2].cfg.nap == 3 and player.hp == 5) end)
        test('timeout', { timeout = 100 }, function() wait(100) end)
        for _, seed in ipairs({ 1, 1, 2 }) do test('seed', { seed = seed }, function() error('drew ' .. math.random(1e9)) end) end",
    );
    project.write("maps/wide.toml", "tiles = '@...........'");
    let output = project.run("test").expect(1, &["4 passed, 3 failed"]);
    let draws: Vec<&str> = output.out.lines().filter(|line| line.contains(": drew")).collect();
    assert!(draws[0] == draws[1] && draws[1] != draws[2], "{draws:?}");
}

#[test]
fn a_test_fails_on_a_timeout_a_bad_option_or_an_agents_error() {
    let rows: [(&str, &[&str]); 5] = [
        ("test('a', { timeout = 1 }, function()\nwait(5)\nend)", &["tests/foe.lua:2: ", "timeout"]),
        ("\ntest('a', { mpa = 'lab' }, function() end)", &["tests/foe.lua:2: ", "did you mean `map`?"]),
        ("\ntest('a', { set = { foe = { npa = 1 } } }, function() end)", &["tests/foe.lua:2: ", "did you mean `nap`?"]),
        (
            "\ntest('a', { tiles = '@.f', legend = { f = 'fooe' } }, function() end)",
            &["tests/foe.lua:2: ", "did you mean `foe`?"],
        ),
        ("test('a', function() world.spawn('bomb', player.pos) wait(1) end)", &["scripts/bomb.lua:1: boom"]),
    ];
    for (tests, words) in rows {
        let project = with_tests(tests);
        project.write("scripts/bomb.lua", "return { enter = function() error('boom') end }");
        project.run("test").expect(1, words);
    }
}

#[test]
fn the_summary_lists_what_no_test_reached() {
    let project = with_tests("test('wakes', function() wait(2) end)");
    let output = project.run("test").expect(0, &["foe.lua:4: state angry", "foe.lua:3: transition awake -> angry"]);
    assert!(!output.out.contains("asleep"), "{}", output.out);
    project.write(
        "scripts/tests/more.lua",
        "test('is angered', function() wait(2) world.agents()[2]:damage(1) wait(0.1) end)",
    );
    project.run("test").expect(0, &["Every state and transition was reached"]);
}

#[test]
fn a_test_whose_two_runs_differ_gets_a_warning_that_names_the_usual_cause() {
    let project = with_tests(
        "test('depends on addresses', function()
          wait(0.1)
          local by_table = {}
          for n = 1, 200 do by_table[{}] = n end
          for _, n in next, by_table do player:teleport(vec(1 + n / 100, 0.5)) wait(0) end
        end)",
    );
    project.run("test").expect(0, &["warning: scripts/tests/foe.lua:1: ", "differ", "`pairs`"]);
}

#[test]
fn a_hint_names_no_lua_file_for_a_luau_script() {
    let project = Project::with(&[
        (MAP, CORRIDOR),
        ("scripts/foe.luau", "return { defaults = { nap = 1 } }"),
        ("scripts/bare.luau", "return {}"),
        ("config/enemies.toml", "foe.banana = 1\nbare.banana = 1\nimp.script = 'none.luau'"),
    ]);
    project.run("check").expect(1, &["in scripts/foe.luau", "in the script `bare`", "no script scripts/none.luau"]);
}
