//! Each mistake in a script is reported with its file and line, and what to try. `--!` marks the line.

use super::rig::*;

#[test]
fn a_badly_formed_behaviour_is_an_error_at_load() {
    let rows: [(&str, &[&str]); 23] = [
        ("udpate = function() end, --!", &["`udpate`", "did you mean `update`?"]),
        ("update = 3, --!", &["`update`", "function"]),
        ("initial = 'ptrol', --!\nstates = { patrol = {} },", &["`ptrol`", "did you mean `patrol`?"]),
        ("states = { --!\na = {}, b = {} },", &["initial"]),
        ("initial = 'a', states = { a = {\nentre = print, --!\n} },", &["`entre`", "`enter`"]),
        ("initial = 'a', states = { a = {\ndefaults = {}, --!\n} },", &["`defaults`", "outermost"]),
        ("initial = 'a', states = { a = {},\nb = print, --!\n},", &["`b`", "table"]),
        ("initial = 'a', states = { a = {\ncolor = 'gren', --!\n} },", &["`gren`", "green"]),
        ("initial = 'a', states = { a = {\nmin_time = -1, --!\n} },", &["`min_time`"]),
        ("initial = 'a', states = { a = {\nmin_time = 0 / 0, --!\n} },", &["`min_time`"]),
        (
            "initial = 'a', states = { a = { initial = 'b',\nstates = { b = {},\na = {}, --!\n} } },",
            &["two states", "`a`"],
        ),
        (
            "initial = 'chase', states = { chase = {} }, transitions = {\n{ to = 'chace' }, --!\n},",
            &["`chace`", "`chase`"],
        ),
        ("initial = 'a', states = { a = {} }, transitions = {\n{ to = 'a' },\n{ when = print }, --!\n},", &["`to`"]),
        (
            "initial = 'a', states = { a = {} }, transitions = {\n{ to = 'a', wen = print }, --!\n},",
            &["`wen`", "`when`"],
        ),
        (
            "initial = 'a', states = { a = {} }, transitions = {\n{ to = 'a', when = true }, --!\n},",
            &["`when`", "function"],
        ),
        ("initial = 'a', states = { a = {} },\ntransitions = { to = 'a' }, --!", &["list"]),
        (
            "defaults = { patience = 1 }, initial = 'a', states = { a = {} }, transitions = {\n{ to = 'a', after = 'patiense' }, --!\n},",
            &["did you mean `patience`?"],
        ),
        ("on = {\nnoise = 'search', --!\n},", &["`noise`", "function"]),
        ("defaults = {\nspeed = 'fast', --!\n},", &["speed"]),
        ("defaults = {\nradius = -1, --!\n},", &["radius"]),
        ("defaults = {\nlose = 1 / 0, --!\n},", &["`lose`", "finite"]),
        ("defaults = {\nlose = print, --!\n},", &["`lose`"]),
        ("memory = {\nhp = 3, --!\n},", &["`hp`", "engine field"]),
    ];
    each_row(rows, |(keys, words)| {
        let mut rig = Rig::new(&format!("-- A foe.\nreturn {{\n{keys}\n}}"));
        rig.error(FOE, words);
        assert!(rig.run(2).foe().stopped);
    });
}

#[test]
fn a_file_that_does_not_load_says_what_to_write() {
    let rows: [(&str, &[&str]); 25] = [
        ("local function is_hurt() end\nlocal state = { when = is_hrut } --!", &["did you mean `is_hurt`?"]),
        ("local near, is_far = 1, 2\nprint(is_fra) --!", &["did you mean `is_far`?"]),
        ("local state = { when = type(self) } --!", &["without calling it", "in quotes"]),
        ("local function flee() print(player end --!", &["`)` is missing"]),
        ("local function is_hurt(self) self.hp < 30 end --!", &["`return`"]),
        ("do return setmetatable({}, { __index = { update = print } }) end --!", &["metatable", "table.clone"]),
        ("for i = 1, 3 do\ngoto next --!\nend", &["goto", "continue"]),
        ("local mask = 6 & 3 --!", &["bit32"]),
        ("local mask = 1 << 3 --!", &["bit32"]),
        ("local speed <const> = 3 --!", &["<const>", "local"]),
        ("if 1 != 2 then end --!", &["~="]),
        ("if true && false then end --!", &["`and`"]),
        ("// a comment --!", &["`--`"]),
        ("print(“hello”) --!", &["quotes"]),
        ("if true then print('a|b') end end --!", &["`end`"]),
        ("local state = { a = 1\nb = 2 } --!", &["comma"]),
        ("local x = 1\nif x = 1 then end --!", &["=="]),
        ("print(undeclared) --!", &["`undeclared`"]),
        ("local tools = require('lib.tols') --!", &["did you mean `lib.tools`?"]),
        ("local tools = require('tools') --!", &["did you mean `lib.tools`?"]),
        ("local tools = require('lib/tools.lua') --!", &["did you mean `lib.tools`?"]),
        ("local start = player.pos --!", &["function"]),
        ("world.spawn('foe', vec(1, 1)) --!", &["world.spawn", "function"]),
        ("test('a', function() end) --!", &["scripts/tests/"]),
        ("do return 3 end", &["return"]),
    ];
    each_row(rows, |(code, words)| {
        let problem =
            Rig::with(&[(FOE, &format!("-- A foe.\n{code}\nreturn {{}}")), (MODULE, "return {}")]).error(FOE, words);
        assert!(code.contains('&') || code.contains("<<") || !problem.text().contains("bitwise"), "{problem}");
    });
}

#[test]
fn a_missing_end_is_named_as_the_cause() {
    Rig::new("return {\n  update = function(self)\n    if self.hp < 3 then\n      print(1)\n  end,\n}")
        .error(FOE, &["missing `end`"]);
}

#[test]
fn a_mistake_in_a_function_is_an_error_with_a_suggestion() {
    let rows: [(&str, &[&str]); 38] = [
        ("print(self.sight > 3)", &["self.cfg"]),
        ("print('alive: ' .. self.alive)", &["tostring"]),
        ("print(self.vel > 3)", &["length()"]),
        ("self:move_to(3, 4)", &["`target`", "vec(x, y)"]),
        ("print(plyer.pos)", &["`plyer`", "did you mean `player`?"]),
        ("print(dt)", &["`dt`", "parameters"]),
        ("count = 1", &["`count`", "local"]),
        ("player = nil", &["`player`", "built in"]),
        ("print(self.cfg.sped)", &["`sped`", "did you mean `speed`?"]),
        ("self.cfg.speed = 9", &["self:set"]),
        ("self.cfg.fresh = 9", &["self:set"]),
        ("self.hp = 5", &["`hp`", "damage"]),
        ("self.pos = vec(1, 1)", &["`pos`", "teleport"]),
        ("self.state = 'chase'", &["change_state"]),
        ("self.move_to = 1", &["`move_to`", "method"]),
        ("self.pos.x = 1", &["vector", "vec("]),
        ("world.time = 1", &["world.shared"]),
        ("self:moveto(player)", &["did you mean `move_to`?"]),
        ("self.move_to(player)", &["move_to", "colon"]),
        ("self.distance_to(player)", &["distance_to", "colon"]),
        ("self.patrol()", &["colon"]),
        ("grid:walkable(self.pos)", &["dot"]),
        ("grid.walkabel(self.pos)", &["did you mean `walkable`?"]),
        ("print(self.pos:lenght())", &["did you mean `length`?"]),
        ("print(math.flor(1.5))", &["function's spelling"]),
        ("self.count = self.count + 1", &["memory"]),
        ("print(player - self)", &["pos"]),
        ("print(self.pos + 1)", &["vector"]),
        ("self:move({ x = 1, y = 0 })", &["`velocity`", "vec(x, y)"]),
        ("self:change_state('chace')", &["`chace`", "did you mean `chase`?"]),
        ("print(self:in_state('chace'))", &["did you mean `chase`?"]),
        ("world.spawn('fooe', self.pos)", &["did you mean `foe`?"]),
        ("world.spawn('foe', self.pos, { route = 'nrth' })", &["did you mean `north`?"]),
        ("self:nearby(3, { knd = 'foe' })", &["did you mean `kind`?"]),
        ("self:set('sped', 3)", &["did you mean `speed`?"]),
        ("draw.circle(self.pos, 1, 'gren')", &["green"]),
        ("print(input.down('spcae'))", &["did you mean `space`?"]),
        ("grid.set(self.pos, '?')", &["legend"]),
    ];
    let map = format!("{}[routes]\nnorth = [[1, 1], [8, 1]]", map(ROOM));
    each_row(rows, |(code, words)| {
        let foe = format!(
            "return {{ initial = 'chase', states = {{ chase = {{ update = function(self)\n{code} --!\nend }} }} }}"
        );
        Rig::with(&[(FOE, &foe), (MAP, &map)]).assert_sound().run(1).error(FOE, words);
    });
}

#[test]
fn nan_infinity_and_negative_sizes_are_refused_where_they_are_passed() {
    let rows = [
        ("self:move(vec(0 / 0, 0))", "`velocity`"),
        ("self:move(vec(1, 0) / 0)", "`velocity`"),
        ("self:teleport(vec(math.huge, 0))", "`pos`"),
        ("self:move_to(player, -1)", "`speed`"),
        ("self:damage(0 / 0)", "`amount`"),
        ("self:heal(-5)", "`amount`"),
        ("self:set('radius', -1)", "radius"),
        ("self:set('speed', math.huge)", "finite"),
        ("self:shoot(player, { radius = -1 })", "`radius`"),
        ("world.spawn('foe', self.pos, { set = { hp = 0 / 0 } })", "finite"),
    ];
    each_row(rows, |(code, word)| {
        let mut rig = Rig::new(&updating(&format!("\n{code} --!")));
        assert!(rig.run(2).problem(FOE, &[word]).is_error());
        assert_eq!((rig.foe().pos.to_array(), rig.foe().hp, rig.foe().radius), ([5.5, 2.5], 100.0, 0.375));
    });
}

#[test]
fn any_value_can_be_raised_as_an_error() {
    let rows = [
        ("error('boom')", "boom"),
        ("error('boom', 0)", "boom"),
        ("error({ code = 7 })", "code = 7"),
        ("error()", ""),
        ("error('\\255\\0' .. ('x'):rep(1e6))", "xxx"),
        ("assert(false)", "assertion failed"),
        ("assert(nil, 'no target')", "no target"),
        ("assert(false, { code = 7 })", "code = 7"),
        ("error(select(3, assert(1, 2, 'passed on')))", "passed on"),
        ("local function f(n) assert(n > 0, 'too deep') assert(pcall(f, n - 1)) end f(40)", "too deep"),
        ("error('see notes.lua:3: why', 0)", "see notes"),
        ("table.sort({ 1, 'a', 2 })", "compare"),
        ("string.rep()", "rep"),
        ("for _ in pairs(nil) do end", "pairs"),
    ];
    each_row(rows, |(code, word)| {
        let problem = Rig::new(&updating(&format!("\n{code} --!"))).run(1).problem(FOE, &[word]);
        assert!(
            problem.is_error() && problem.message.len() < 2000 && !problem.message.contains("foesmith/"),
            "{problem}"
        );
    });
}

#[test]
fn a_runtime_error_stops_that_agent_alone_and_shows_once() {
    let foe = "local tools = require('lib.tools')
      return { initial = 'hunt', states = { hunt = { update = function(self)
        self:move(vec(0.1, 0))
        if self.id ~= 3 and world.tick >= self.id then tools.aim(nil) end
      end } } }";
    let module = "return { aim = function(target)\nreturn target.pos --!\nend }";
    let mut rig = Rig::with(&[(MAP, &map("@.f.f.f.f..")), (FOE, foe), (MODULE, module)]);
    let traceback = rig.run(20).error(MODULE, &["nil"]).traceback.unwrap();
    assert!(["`hunt`", "tools.lua:2", "foe.lua:4"].iter().all(|part| traceback.contains(part)), "{traceback}");
    assert_eq!(rig.told().len(), 1);
    let moving: Vec<_> = rig.scene.agents().skip(1).map(|agent| (agent.stopped, agent.vel.x > 0.0)).collect();
    assert_eq!(moving, [(true, false), (false, true), (true, false), (true, false)]);
}

#[test]
fn an_error_in_any_of_a_states_functions_leaves_the_others_running() {
    let rows = [
        "enter = fail",
        "run = fail",
        "exit = fail, transitions = { { to = 'b' } }",
        "exit = fail, update = function(self) self:damage(100) end",
        "on = { died = fail }, update = function(self) self:damage(100) end",
        "on = { ping = fail }, update = function(self) self:send('ping') end",
        "transitions = { { to = 'b', when = fail } }",
    ];
    let other = "return { initial = 'a', states = { a = {}, b = {} }, update = function(self) self:change_state('b') print(1) end }";
    each_row(rows, |state| {
        let foe = format!(
            "local function fail() error('boom') end --!\nreturn {{ initial = 'a', states = {{ b = {{}}, a = {{ {state} }} }} }}"
        );
        let mut rig = Rig::pair(&foe, other);
        rig.run(5).problem(FOE, &["boom"]);
        assert_eq!(rig.printed().len(), 5);
    });
}

#[test]
fn an_event_that_will_never_come_is_a_warning_unless_a_script_sends_it() {
    let rows = [
        ("transitions = { { to = 'a', on = 'damage' } }", "damage", "`damaged`"),
        ("on = { death = function() end }", "death", "`died`"),
        ("transitions = { { to = 'a', on = 'done' } }", "done", "`run`"),
    ];
    each_row(rows, |(state, event, hint)| {
        let mut rig = Rig::new(&format!("return {{ states = {{ a = {{\n{state} --!\n}} }} }}"));
        rig.warning(FOE, &[event, hint]);
        rig.save(OTHER, &updating(&format!("self:broadcast('{event}', 5)"))).assert_sound();
    });
}

#[test]
fn an_unreadable_enemies_file_is_one_error_and_not_one_for_each_kind_that_it_makes() {
    let files = [(OTHER, "return {}"), (ENEMIES, "[foe]\nscript = 'other'\ncolor = ivory #!")];
    Rig::with(&files).error(ENEMIES, &["in quotes"]);
}
