//! The console's lines, which are edits in the take, and watches, which never change a run.

use super::rig::*;
use crate::session::{Edit, Evaluation, Replay, Snippet, Take};
use crate::sim::AgentId;

const SELF: Option<AgentId> = Some(AgentId(2));
const GUARD: &str = "
local tools = require('lib.tools')
local Counter = { step = 2 }
Counter.__index = Counter
function Counter:bump() self.count = self.count + self.step return self.count end
return {
  defaults = { reach = 1.5 },
  memory = { list = { 3, 1, 2 }, counter = setmetatable({ count = 0 }, Counter), bytes = buffer.create(1) },
  initial = 'calm',
  enter = function(self)
    self.trap = setmetatable({}, { __index = tools.count, __len = tools.count, __call = tools.count, __tostring = tools.count })
    self.thread, self.act, self.foe, world.shared.score = coroutine.create(tools.count), tools.count, player, 7
  end,
  before_damage = function() return 0 end,
  update = function(self)
    self:move(steer.wander(self))
    if world.tick % 10 == 0 then
      print(math.random(), table.concat(self.list), self.counter.count, tools.count(), buffer.readu8(self.bytes, 0),
        self:last_seen(player), self:cooldown('x', 9), world.shared.score, self.extra, coroutine.status(self.thread))
    end
  end,
  states = {
    calm = { exit = function() print('left') end },
    angry = { enter = function() print('entered') end },
    broken = { enter = function() error('no good') end }, --!
  },
}";
const TOOLS: &str = "local calls = 0 return { count = function() calls = calls + 1 return calls end }";

fn guard() -> Rig {
    let mut rig = Rig::with(&[(FOE, GUARD), (MODULE, TOOLS), (ENEMIES, "[foe]\nfov = 360\n")]);
    rig.run(1).assert_sound().forget();
    rig
}

fn enter(rig: &mut Rig, code: &str) -> Evaluation {
    rig.scene.edit(Edit::Console { id: SELF, code: code.to_owned() });
    rig.run(0).scene.evaluation().unwrap().clone()
}

fn watch(rig: &mut Rig, code: &str) -> Result<String, String> {
    let expression = Snippet::parse(code)?;
    rig.scene.evaluate_watch(SELF, &expression).map(|reading| reading.text).map_err(|error| error.message)
}

#[test]
fn a_line_is_an_expression_or_statements_and_its_globals_last() {
    let mut rig = guard();
    let rows = [
        ("1 + 2, self.kind", "3, \"foe\""),
        ("near = self:nearby(99)", ""),
        ("#near, near[1]", "1, player"),
        ("near, corpse, type = nil, self:nearest({ alive = false }), nil", ""),
        ("near, corpse, type(1)", "nil, nil, \"number\""),
        ("for i = 1, 3 do self.list[i] = i end return self.list", "{ 1, 2, 3 }"),
        ("self.counter:bump() + require('lib.tools').count()", "3"),
    ];
    for (code, expected) in rows {
        assert_eq!(enter(&mut rig, code).result.as_deref(), Ok(expected), "{code}");
    }
    assert_eq!(enter(&mut rig, "print('a', 1) print(2)").printed, ["a 1", "2"]);
}

#[test]
fn a_bad_line_says_why_and_stops_nothing() {
    let rows = [
        ("self.hp != 3", "write `~=`"),
        ("self.list = ", "Expected identifier"),
        ("plyer.hp", "did you mean `player`?"),
        ("self:move_too(player)", "did you mean `move_to`?"),
        ("self.pos = vec(1, 1)", "teleport"),
        ("self.hp = 0", "above 0"),
        ("self.hp = 0 / 0", "above 0"),
        ("wait(1)", "only in a state's `run`"),
        ("while true do end", "steps"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        ("hoard = {} for i = 1, 1e4 do hoard[i] = buffer.create(1e6) end", "memory"),
        ("for i = 1, 1e4 do print(i) end", "lines were printed"),
        (&"1 + ".repeat(5_000), "10000 bytes"),
        (&"(".repeat(9_000), "recursion"),
    ];
    each_row(rows, |(code, words)| {
        let mut rig = guard();
        let message = enter(&mut rig, code).result.unwrap_err();
        assert!(message.contains(words) && !message.contains("foesmith/"), "{message}");
        assert_eq!(rig.forget().run(10).assert_sound().printed().len(), 1);
    });
    let mut rig = guard();
    rig.scene.edit(Edit::Console { id: None, code: "self.hp".into() });
    assert!(rig.scene.evaluation().unwrap().result.as_ref().unwrap_err().contains("select an agent"));
}

/// The world has room for 20. The `other` spawns 3 agents in the first tick, and one more when it gets `spawn`.
fn beside_a_spawner() -> Rig {
    let other = "local function spawn(self) world.spawn('foe', self.pos) end
      return { enter = function(self) for _ = 1, 3 do spawn(self) end end, on = { spawn = spawn } }";
    let mut rig =
        Rig::with(&[(MAP, &map(SHARED_ROOM)), (FOE, "return {}"), (OTHER, other), (GAME, "limits.agents = 20")]);
    rig.run(2);
    rig
}

#[test]
fn a_line_that_spawns_past_the_limit_stops_no_script_and_evicts_nobody() {
    each_row([None, SELF], |&id| {
        let mut rig = beside_a_spawner();
        rig.scene.edit(Edit::Console { id, code: "while true do world.spawn('foe', player.pos) end".into() });
        assert!(rig.scene.evaluation().unwrap().result.as_ref().unwrap_err().contains("`agents`"));
        let ids: Vec<u32> = rig.run(2).assert_sound().scene.agents().map(|agent| agent.id.0).collect();
        assert_eq!(ids, [1, 2, 3, 4, 5, 6]);
    });
}

#[test]
fn the_selected_agents_script_is_not_blamed_for_what_a_line_spawned() {
    let mut rig = beside_a_spawner();
    enter(
        &mut rig,
        "for _ = 1, 14 do world.spawn('foe', self.pos) end world.agents({ kind = 'other' })[1]:send('spawn')",
    );
    rig.run(1).error(OTHER, &["`agents`"]);
    assert!(!rig.foe().stopped);
}

#[test]
fn health_place_settings_tiles_and_spawns_change_with_no_tick() {
    let mut rig = guard();
    let code = "self.hp = 30 self:teleport(vec(9.5, 1.5)) self:set('reach', 4) grid.set(vec(3, 3), '#')
        world.spawn('foe', vec(2.5, 1.5))";
    assert_eq!(enter(&mut rig, code).result, Ok(String::new()));
    assert_eq!((rig.foe().hp, rig.foe().pos.to_array(), rig.agent(3).pos.to_array()), (30.0, [9.5, 1.5], [2.5, 1.5]));
    assert_eq!(watch(&mut rig, "self.cfg.reach, grid.get(vec(3, 3))").unwrap(), "4, \"#\"");
    enter(&mut rig, "self.hp = 1e9");
    assert_eq!(rig.run(10).assert_sound().foe().hp, 100.0);
}

#[test]
fn only_the_console_can_assign_health() {
    Rig::new(&updating("self.hp = 5 --!")).run(1).error(FOE, &["engine field"]);
}

#[test]
fn a_forced_state_is_entered_at_once_and_an_error_there_stops_the_agent_as_usual() {
    let mut rig = guard();
    enter(&mut rig, "self:change_state('angry')");
    assert_eq!((rig.printed(), rig.transitions()), (vec!["left", "entered"], vec!["1: calm -> angry".to_owned()]));
    assert!(rig.forget().run(2).assert_sound().events.is_empty());
    enter(&mut rig, "self:change_state('broken')");
    rig.problem(FOE, &["no good"]);
}

#[test]
fn an_agent_that_has_just_died_stays_in_its_state() {
    let mut rig = Rig::new(
        "return { defaults = { corpse = 1 }, initial = 'calm', states = {
          calm = { update = function(self) self:damage(100) end, on = { died = function() print('died calm') end } },
          angry = { enter = function() print('entered') end } } }",
    );
    enter(rig.run(1), "self:change_state('angry')");
    assert_eq!(rig.run(2).assert_sound().printed(), ["died calm"]);
    assert!(rig.transitions().is_empty());
}

#[test]
fn a_take_repeats_the_consoles_lines() {
    let mut rig = guard();
    for code in ["push = vec(math.random(), 1)", "self:push(push, 1)", "world.spawn('foe', self.pos)", "oops("] {
        enter(rig.run(5), code);
    }
    let mut replay = Replay::new(Take::parse("", &rig.run(20).scene.take().to_json()).unwrap());
    while replay.step() {}
    assert_eq!((replay.first_difference(), replay.scene().hash()), (None, rig.scene.hash()));
    assert_ne!(rig.scene.hash(), guard().run(40).scene.hash());
}

#[test]
fn a_watch_reads_what_the_console_would() {
    let reads = [
        "self.hp, self.state, self.cfg.reach, self.pos:length()",
        "self.list, #self.list, table.concat(self.list, '-'), table.find(self.list, 2)",
        "self.counter.step, self.foe == player, self.foe.name, self.missing",
        "self.nearest, self.strike == nil, type(self.nearby)",
        "self:distance_to(player), self:can_see(player), self:in_state('calm'), self:nearest({ hostile = true })",
        "#world.agents({ kind = 'foe' }), world.shared.score, world.tick, grid.los(self, player), grid.width",
        "type(self), typeof(self), tostring(self), 'is ' .. self, { self, player }",
        "math.floor(steer.seek(self, player).x), ('x'):rep(2), input.down('a'), mine.n",
        "(function() local sum = 0 for _, n in pairs(self.list) do sum = sum + n end return sum end)()",
    ];
    each_row(reads, |code| {
        let mut rig = guard();
        enter(&mut rig, "mine = { n = 4 }");
        assert_eq!(Ok(watch(&mut rig, code).unwrap()), enter(&mut rig, code).result);
    });
}

#[test]
fn unset_memory_with_the_name_of_a_later_method_is_nil_in_a_watch() {
    assert_eq!(watch(&mut guard(), "self.nearest, self:path_length()").unwrap(), "nil, nil");
}

#[test]
fn no_watch_changes_the_run() {
    let refused = [
        "self:damage(5)",
        "self:change_state('angry')",
        "self:cooldown('x', 9)",
        "self.foe:teleport(self.pos)",
        "self:nearest():despawn()",
        "self.counter:bump()",
        "self.act()",
        "self.trap.anything",
        "#self.trap",
        "self.trap()",
        "tostring(self.trap)",
        "table.insert(self.list, 4)",
        "table.sort(self.list)",
        "table.clear(world.shared)",
        "buffer.writeu8(self.bytes, 0, 1)",
        "coroutine.resume(self.thread)",
        "require('lib.tools').count()",
        "math.random()",
        "steer.wander(self)",
        "grid.random_point(self, 3)",
        "world.spawn('foe', self.pos)",
        "print(1)",
        "draw.hud('x')",
        "rawset(self.list, 1, 9)",
        "getmetatable(self.counter)",
        "pcall(self.act)",
        "(function() self.extra = 1 end)()",
        "(function() self.hp = 1 end)()",
        "(function() self.counter.count = 1 end)()",
        "(function() world.shared.score = 1 end)()",
        "(function() mine = 1 end)()",
        "(function() math.floor = nil end)()",
        "(function() while true do end end)()",
        "table.create(1e7, 0)",
    ];
    let harmless = ["self:can_see(player)", "self:path_length()", "table.insert(table.clone(self.list), 1)"];
    let rows = refused.map(|code| (code, true)).into_iter().chain(harmless.map(|code| (code, false)));
    let mut plain = guard();
    plain.run(30);
    each_row(rows, |&(code, is_refused)| {
        let mut rig = guard();
        for tick in 0..30 {
            if tick % 7 == 0 {
                assert_eq!(watch(&mut rig, code).is_err(), is_refused);
            }
            rig.run(1);
        }
        assert_eq!((rig.assert_sound().scene.hash(), &rig.events), (plain.scene.hash(), &plain.events));
    });
}

#[test]
fn the_garbage_of_watches_takes_no_memory_from_scripts() {
    let mut rig = Rig::with(&[(FOE, &updating("self.list = table.create(1000, 0)")), (GAME, "limits.memory_mb = 8")]);
    for _ in 0..3 {
        (0..8).for_each(|_| assert_eq!(watch(&mut rig, "#table.create(9e5, 0)").unwrap(), "900000"));
        rig.run(1).assert_sound();
    }
}

#[test]
fn the_profiler_leaves_watches_out() {
    let mut rig = guard();
    rig.scene.set_profiling(true);
    let times = rig.run(1).scene.script_times();
    watch(&mut rig, "self.hp").unwrap();
    assert_eq!(rig.scene.script_times(), times);
}

#[test]
fn memory_gives_the_lua_that_names_and_keeps_each_plain_value() {
    let memory =
        r#"{ n = 0.1, ["end"] = true, ["a b"] = 'say "\\"\n', far = -math.huge, t = { vec(0.1, -2), [0.5] = 1 } }"#;
    let mut rig = Rig::new(&format!("return {{ memory = {memory} }}"));
    let before = rig.run(1).scene.inspect(AgentId(2)).unwrap().memory;
    let (mut nodes, mut assignments) = (before.iter().map(|node| ("self".to_owned(), node)).collect::<Vec<_>>(), 0);
    while let Some((table, node)) = nodes.pop() {
        let path = table + node.accessor.as_ref().unwrap();
        nodes.extend(node.children.iter().map(|child| (path.clone(), child)));
        if let Some(literal) = &node.literal {
            assert_eq!(watch(&mut rig, &format!("{path} == {literal}")).unwrap(), "true", "{path}");
            assignments += 1;
        }
    }
    assert_eq!(assignments, 6);
}
