//! What scripts cannot reach or alter, and modules.

use super::rig::*;

#[test]
fn scripts_reach_no_file_process_or_clock() {
    let names = "os io debug package load loadstring loadfile dofile getfenv setfenv _G collectgarbage gcinfo newproxy";
    each_row(names.split(' '), |name| {
        Rig::new(&updating(&format!("\nprint({name}) --!"))).run(1).error(FOE, &[name]);
    });
}

#[test]
fn require_finds_nothing_outside_the_scripts() {
    let names = ["../x", "..x", "./x", "/scripts/../x", "lib/../../x", "@self/x", "config.game", "tests.x", ""];
    each_row(names, |name| {
        let foe = format!("require('{name}') --!\nreturn {{}}");
        let outside = "print('reached') return {}";
        let rig = Rig::with(&[(FOE, &foe), ("x.lua", outside), ("scripts/tests/x.lua", outside)]);
        rig.error(FOE, &["no module"]);
        assert!(rig.printed().is_empty());
    });
}

#[test]
fn a_script_cannot_alter_what_another_sees() {
    let attempts = [
        "math.floor = nil",
        "rawset(math, 'floor', nil)",
        "rawset(world, 'tick', 0)",
        "table.clear(grid)",
        "setmetatable(world, nil)",
        "getmetatable(world).__index = nil",
        "getmetatable('').__index = nil",
        "getmetatable('').__index.upper = nil",
        "getmetatable(vec(0, 0)).__index = nil",
        "getmetatable(vec(0, 0)).__index.length = nil",
        "getmetatable(getmetatable(vec(0, 0)).__index).__index = nil",
        "getmetatable(self).__index = nil",
        "rawset(player.cfg, 'speed', 0)",
        "table.clear(player.cfg)",
        "setmetatable(player.cfg, nil)",
        "world.shared = nil",
        "table.freeze(world.shared)",
        "setmetatable(world.shared, { __newindex = error, __metatable = false })",
    ];
    let witness = sequence(
        "wait(0.1)
        assert(math.floor(1.5) == 1 and world.tick == 7 and grid.walkable(self.pos) and ('a'):upper() == 'A')
        assert(vec(3, 4):length() == 5 and player.cfg.speed > 0 and not pcall(function() return player.cfg.nothing end))
        assert(type(world.shared) == 'table')",
    );
    each_row(attempts, |attempt| {
        Rig::pair(&updating(&format!("pcall(function() {attempt} end)")), &witness).finish();
    });
}

#[test]
fn globals_that_a_file_defines_at_its_top_level_are_its_own() {
    let script = |start: u32| {
        format!(
            "count = {start}\ntarget = nil\nfunction bump() count = count + 1 target = count end\n{}",
            updating("bump() print(target) target = nil")
        )
    };
    assert_eq!(Rig::pair(&script(0), &script(10)).run(2).assert_sound().printed(), ["1", "11", "2", "12"]);
    Rig::pair(&script(0), &updating("\nprint(count) --!")).run(1).error(OTHER, &["`count`"]);
}

#[test]
fn a_files_own_global_can_have_a_built_in_name() {
    let foe = format!(
        "function vec(x) return x end\nfunction wait() return 'mine' end\ngrid = 3\n{}",
        updating("print(vec(1, 2), wait(), grid)")
    );
    let mut rig = Rig::pair(&foe, &updating("print(vec(1, 2), grid.width)"));
    assert_eq!(rig.run(1).assert_sound().printed(), ["1 mine 3", "(1, 2) 12"]);
}

#[test]
fn there_is_one_instance_of_each_module() {
    let module = "print('loaded') local count = 0 return function() count = count + 1 return count end";
    let foe = format!("local bump = require('lib.tools') {}", updating("print(bump())"));
    let other = updating("print(require('lib.tools')())");
    let mut rig = Rig::with(&[(MAP, &map(SHARED_ROOM)), (FOE, &foe), (OTHER, &other), (MODULE, module)]);
    assert_eq!(rig.run(2).assert_sound().printed(), ["loaded", "1", "2", "3", "4"]);
}

#[test]
fn a_cycle_of_requires_is_an_error_that_names_it() {
    let mut rig = Rig::with(&[
        (FOE, "return {}"),
        ("scripts/lib/a.lua", "return require('lib.b')"),
        ("scripts/lib/b.lua", "return {}"),
    ]);
    rig.save("scripts/lib/b.lua", "return require('lib.a')");
    let problem = rig.scene.problems().remove(0);
    assert!(problem.line == Some(1) && problem.message.contains("lib/a.lua -> scripts/lib/b.lua"), "{problem}");
    rig.save("scripts/lib/b.lua", "return { 1 }").assert_sound();
}

#[test]
fn a_vectors_concat_copies_no_more_than_its_two_operands() {
    passes(ROOM, "assert(getmetatable(vec(0, 0)).__concat('a', 'b', 'c') == 'ab')");
}
