//! Scenario tests with seeds, settings, takes, keys and `print`.

use serde_json::{Value, json};

use crate::project::*;

const TESTS: &str = "scripts/tests/foe.lua";

fn with_tests(tests: &str) -> Project {
    Project::with(&[(MAP, CORRIDOR), (FOE, "return { defaults = { nap = 1 } }"), (TESTS, tests)])
}

#[test]
fn each_test_runs_on_each_seed_and_a_failure_names_its_seeds() {
    let project = with_tests(
        "test('shows', function() print(math.random(3)) end)
        test('is unlucky', function() assert(math.random(3) ~= 1) end)
        test('is pinned', { seed = 99 }, function() print('once') end)",
    );
    let out = project.run("test --seeds 12 --jobs 1").expect(1, &["2 passed, 1 failed"]).out;
    assert_eq!(project.run("test --seeds 12").out, out);
    assert_eq!((out.matches("printed").count(), out.matches("once").count()), (13, 1));
    let unlucky: Vec<String> = (1..=12)
        .filter(|seed| out.contains(&format!("seed {seed}, tick 1: the test printed: 1")))
        .map(|seed| seed.to_string())
        .collect();
    assert!(out.contains(&format!("failed on {} of 12 seeds: {};", unlucky.len(), unlucky.join(", "))), "{out}");
    project
        .run(&format!("test unlucky --seeds {0}..{0}", unlucky[1]))
        .expect(1, &[&format!("with seed {},", unlucky[1])]);
}

#[test]
fn set_beats_a_tests_own_settings_and_a_misspelt_one_is_refused() {
    let project =
        with_tests("test('a', { set = { ['foe.nap'] = 2 } }, function() print('nap', world.agents()[2].cfg.nap) end)");
    project.run("test --set foe.nap=5").expect(0, &["nap 5"]);
    assert_eq!(project.run("test --set foe.npa=5").expect(1, &["--set", "did you mean `nap`?"]).out, "");
}

#[test]
fn print_is_shown_once_and_in_full_whether_a_test_passes_or_fails() {
    for (ending, status) in [("", 0), ("error('no')", 1)] {
        let project = with_tests(&format!(
            "print('top') test('a', function() for n = 1, 40 do print('line ' .. n .. '.') wait(0) end {ending} end)"
        ));
        let out = project.run("test").expect(status, &["printed: top"]).out;
        assert!((1..=40).all(|line| out.matches(&format!("line {line}.")).count() == 1), "{out}");
    }
}

#[test]
fn a_test_holds_and_releases_keys_and_a_script_cannot() {
    let project = with_tests(
        "test('walks', { set = { ['player.speed'] = 2 } }, function()
          input.press('right') assert(not input.down('right'))
          wait(0) assert(input.pressed('right'))
          wait(0) assert(input.down('right') and not input.pressed('right'))
          wait(58 / 60) input.release('right')
          wait(1) assert(math.abs(player.pos.x - 2.5) < 0.01, player.pos.x)
        end)",
    );
    project.run("test").expect(0, &["1 passed"]);
    project.write(FOE, "return { enter = function() input.press('a') end }");
    project.run("sim --ticks 1").expect(1, &["foe.lua:1: input.press: only a scenario test"]);
}

#[test]
fn a_take_plays_its_inputs_map_seed_and_settings_against_todays_files() {
    let project = with_tests(
        "test('repeats', { take = 'takes/walk.take', timeout = 1.5 }, function()
          wait(2) print(grid.width, world.agents()[2].cfg.nap, world.shared.luck, math.round(player.pos.x * 10))
        end)",
    );
    let foe = |nap| {
        format!(
            "return {{ defaults = {{ nap = {nap} }}, enter = function() world.shared.luck = math.random(1e9) print(world.shared.luck) end }}"
        )
    };
    project.write(FOE, foe(1));
    project.write("maps/wide.toml", "tiles = '@..........f'\nlegend = { f = 'foe' }");
    project.write("config/game.toml", "map = 'wide'\nseed = 8");
    project.write("takes/walk.take", "");
    let trace =
        project.run("sim --ticks 60 --set player.speed=2 --record takes/walk.take --trace -").expect(0, &[]).trace();
    let luck = trace.iter().find_map(|line| line["text"].as_str()).unwrap();
    let mut take: Value = serde_json::from_str(&project.read("takes/walk.take")).unwrap();
    take["inputs"] = json!([[31, { "down": ["right"], "pointer": [0, 0] }]]);
    project.write("takes/walk.take", take.to_string());

    project.write("config/game.toml", "");
    project.write(FOE, foe(7));
    project.run("test --seeds 3").expect(0, &[&format!("the test printed: 12 7 {luck} 15")]);

    for (options, words) in [
        ("take = 'takes/none.take'", "takes/none.take: there is no such file"),
        ("take = '../walk.take'", "not in the project's folder"),
        ("take = 'maps/wide.toml'", "not a foesmith take"),
        ("take = 'takes/walk.take', map = 'lab'", "its own map"),
    ] {
        project.write(TESTS, format!("\ntest('a', {{ {options} }}, function() end)"));
        for command in ["test", "check"] {
            project.run(command).expect(1, &["tests/foe.lua:2: ", words]);
        }
    }
}

#[test]
fn a_name_in_a_tests_set_means_what_it_does_after_the_flag() {
    let project = with_tests(
        "test('a', { set = { ['foe.shot.damage'] = 5 } }, function()
          local shot = world.agents()[2].cfg.shot
          assert(shot.damage == 5 and shot.range == 2)
        end)
        test('a kind may have a dot', { set = { ['foe.v2.speed'] = 5 } }, function() end)",
    );
    project.write(FOE, "return { defaults = { shot = { damage = 1, range = 2 } } }");
    project.write("scripts/foe.v2.lua", "return {}");
    project.run("test").expect(0, &["2 passed"]);
}
