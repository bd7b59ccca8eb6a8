//! Hits, strikes, special shots, reviving, timed settings, filters and signals, as Lua and a host see them.

use std::collections::BTreeMap;

use glam::Vec2;

use super::rig::*;
use crate::Value;
use crate::session::{EffectKind, EventKind, Frame};
use crate::sim::AgentId;

/// Keeps its `damaged` events in `hits`.
const VICTIM: &str = "return { defaults = { team = 'blue', solid = false, corpse = 9 }, memory = { hits = {} },
  on = { damaged = function(self, event) table.insert(self.hits, event) end } }";

/// Runs `body` as the foe's sequence, with the others in `o`, row by row. Its `assert`s are the test.
#[track_caller]
fn fight(rows: &str, other: &str, body: &str) -> Rig {
    let foe = sequence(&format!("local o = world.agents({{ kind = 'other' }}) {body}"));
    let mut rig = Rig::with(&[(MAP, &map(rows)), (FOE, &foe), (OTHER, other)]);
    rig.finish();
    rig
}

/// How many hits each other has had after `action` and two seconds.
#[track_caller]
fn hit_counts(rows: &str, action: &str) -> String {
    let body = format!("{action} wait(2) for i, it in o do o[i] = #it.hits end print(table.concat(o))");
    fight(rows, VICTIM, &body).printed()[0].to_owned()
}

#[test]
fn damaged_has_the_whole_hit_and_its_data_as_it_was() {
    fight(
        "@f..o",
        VICTIM,
        "local data = { element = 'fire', friend = player, amount = 99, source = 'lie' }
        o[1]:damage(7, nil, data) data.element = 'ice' wait(0.1)
        local hit = o[1].hits[1]
        assert(hit.amount == 7 and hit.source == self and hit.pos == o[1].pos and hit.direction == vec(1, 0))
        assert(hit.element == 'fire' and hit.friend == player and hit.name == 'damaged')
        self:shoot(o[1], { radius = 0.125, data = data }) wait(1)
        hit = o[1].hits[2]
        assert(hit.element == 'ice' and hit.source == self and near(hit.pos, vec(4, 0.5)) and hit.direction == vec(1, 0))",
    );
}

#[test]
fn the_source_of_damage_may_have_left_the_world_long_ago() {
    fight(
        "@f.o.o",
        VICTIM,
        "o[2]:despawn() wait(2.5)
        for _ = 1, 61 do o[1]:damage(1, o[2]) wait(0) end
        wait(0.1)
        for _, hit in o[1].hits do assert(hit.source == o[2] and hit.direction == vec(-1, 0)) end
        assert(#o[1].hits == 61)",
    );
}

#[test]
fn data_is_let_go_once_it_is_delivered() {
    let mut rig = Rig::new(&updating(
        "player:damage(0, self, { big = table.create(5000, 1) })
        self:shoot(vec(5.5, 0), { speed = 99, data = { big = table.create(5000, 1) } })",
    ));
    let before = rig.run(20).memory_held();
    assert!(rig.run(100).assert_sound().memory_held() < before + 400_000);
}

#[test]
fn before_damage_runs_outermost_first_and_ahead_of_damage_scale() {
    let other = VICTIM.replace(
        "memory =",
        "before_damage = function(self, hit) assert(self.hp == 100) hit.seen = true return hit.amount - 4 end,
        states = { a = { before_damage = function(_, hit) if not hit.plain then return hit.amount / 2 end end } }, memory =",
    );
    fight(
        "@f.o",
        &other,
        "o[1]:set('damage_scale', 3) wait(0)
        o[1]:damage(10) o[1]:damage(3) o[1]:damage(5, self, { plain = true }) wait(0.1)
        local hits = o[1].hits
        assert(o[1].hp == 88 and #hits == 2 and hits[1].amount == 9 and hits[1].seen and hits[2].amount == 3)",
    );
}

#[test]
fn a_shield_stops_a_fatal_shot_or_strike_from_the_front_only() {
    let knight = VICTIM.replace(
        "memory =",
        "before_damage = function(self, hit) if hit.direction:dot(self.facing) < 0 then return 0 end end, memory =",
    );
    each_row(["self:shoot(o[1], { damage = 500 })", "self:strike({ damage = 500, range = 3 })"], |attack| {
        let body = format!(
            "o[1]:face(self) wait(0) {attack} wait(0.5)
            assert(o[1].hp == 100 and #o[1].hits == 0)
            o[1]:face(vec(9, 0.5)) wait(0) {attack} wait(0.5)
            assert(not o[1].alive)"
        );
        fight("@f.o.", &knight, &body);
    });
}

#[test]
fn before_damage_may_hit_back_and_change_state_and_two_that_do_take_turns() {
    let thorns = "return { defaults = { solid = false }, initial = 'calm', states = { calm = {}, hurt = {} },
      before_damage = function(self, hit) hit.source:damage(1) self:change_state('hurt') end }";
    fight(
        "@foo",
        thorns,
        "o[1]:damage(1, o[2]) wait(10 / 60)
        assert(o[1].hp == 95 and o[2].hp == 95 and o[1].state == 'hurt')",
    );
}

#[test]
fn a_mistake_in_before_damage_stops_that_agent_and_the_hits_still_land() {
    let rows = [("return 'x'", "must return a number"), ("return 0 / 0", "not nan"), ("wait(1)", "`run`")];
    each_row(rows, |(body, words)| {
        let other = format!("return {{ before_damage = function() {body} end }}");
        let mut rig = Rig::pair(&sequence("for _, it in world.agents() do it:damage(5) it:damage(5) end"), &other);
        rig.run(2).error(OTHER, &[words]);
        assert!(rig.agent(3).stopped && !rig.foe().stopped && rig.scene.agents().all(|agent| agent.hp == 90.0));
    });
}

#[test]
fn a_strike_hits_the_bodies_that_its_shape_touches_and_no_wall_hides() {
    const RING: &str = "..o...\n.ofoo.\n...o.@";
    let rows = [
        (RING, "self:strike({ range = 1, arc = 20 })", "00100"),
        (RING, "self:strike({ range = 1.7, arc = 20 })", "00110"),
        (RING, "self:strike({ range = 1.5, arc = 90 })", "00101"),
        (RING, "self:strike({ range = 1, arc = 270 })", "10100"),
        (RING, "self:strike({ range = 1.1, arc = 360 })", "11101"),
        (RING, "self:strike({ size = vec(2, 1) })", "00110"),
        (RING, "self:strike({ size = vec(1, 2) })", "10101"),
        (RING, "self:face(o[2]) self:strike()", "01000"),
        (RING, "o[3]:set('team', 'enemy') o[4]:set('hittable', false) wait(0) self:strike({ range = 2 })", "00001"),
        ("@f=o", "self:strike({ range = 5 })", "0"),
        ("f#@\n#o.", "self:strike({ range = 5, arc = 360 })", "0"),
        ("f#@\n.o.", "self:strike({ range = 5, arc = 360 })", "1"),
    ];
    each_row(rows, |(rows, action, expected)| assert_eq!(hit_counts(rows, action), *expected));
    fight(
        "@foo",
        VICTIM,
        "local hit = self:strike({ range = 3 }) assert(#hit == 2 and hit[1] == o[1] and hit[2] == o[2])",
    );
}

#[test]
fn a_shot_pierces_and_splashes_and_hits_nobody_twice() {
    const CROWD: &str = "@...o.#o\nf...oo..\n....o..o";
    let rows = [
        ("@f.o.o.o.o", "self:shoot(o[1], { pierce = 2, speed = 5 })", "1110"),
        ("@f.o.o.o.o", "self:shoot(o[1], { pierce = 2, speed = 900 })", "1110"),
        ("@f.o.o#o.o", "self:shoot(o[1], { pierce = 9 })", "1100"),
        ("@f.oo..oo.", "self:shoot(o[1], { pierce = 9, splash = 2 })", "1111"),
        (CROWD, "self:shoot(o[3], { splash = 1 })", "101010"),
        (CROWD, "self:shoot(o[3], { splash = 9 })", "101111"),
        ("o.#o\nf.#@", "self:shoot(vec(9, 1.5), { splash = 4 })", "10"),
        ("@..o.\nf....", "self:shoot(vec(9, 1.5), { splash = 1, range = 3 })", "1"),
    ];
    each_row(rows, |(rows, action, expected)| assert_eq!(hit_counts(rows, action), *expected));
}

#[test]
fn a_lob_clears_a_wall_and_a_homing_shot_follows_a_dodge() {
    const WALLED: &str = "@..........\n...........\n...........\n...........\nf....#....o";
    const OPEN: &str = "@.........\n..........\n..........\nf.......o.";
    let dodge = |options: &str| format!("self:shoot(o[1], {options}) o[1]:teleport(vec(8.5, 0.5))");
    let rows = [
        (WALLED, "self:shoot(o[1])".to_owned(), "0"),
        (WALLED, "self:shoot(o[1], { gravity = 30 })".to_owned(), "1"),
        (OPEN, dodge("{}"), "0"),
        (OPEN, dodge("{ homing = 10 }"), "0"),
        (OPEN, dodge("{ homing = 120 }"), "1"),
    ];
    each_row(rows, |(rows, action, expected)| assert_eq!(hit_counts(rows, action), *expected));
}

#[test]
fn the_shooter_is_told_of_each_impact_by_the_name_that_it_chose() {
    let foe =
        "return { on = { boom = function(self, e) print(e.pos, e.target and e.target.id, e.n, e.source == self) end },
      enter = function(self)
        self:shoot(vec(9, 0.5), { event = 'boom', pierce = 1, radius = 0.125, data = { n = 4 } })
        self:shoot(vec(9, 0.5))
      end }";
    let mut rig = Rig::with(&[(MAP, &map("@f.o..#")), (FOE, foe), (OTHER, VICTIM)]);
    assert_eq!(rig.run(60).assert_sound().printed(), ["(3, 0.5) 3 4 true", "(6, 0.5) nil 4 true"]);
}

#[test]
fn a_corpse_is_revived_with_its_memory_in_its_first_state() {
    let other = "return { defaults = { corpse = 0.5 }, memory = { lives = 0, note = 1 }, initial = 'a',
      on = { hello = function(self) self.greeted = true end },
      states = { a = { enter = function(self) self.lives += 1 end }, b = {} } }";
    let rig = fight(
        "@f.o",
        other,
        "local it = o[1]
        assert(not it:revive()) it:change_state('b') it.note = nil wait(0.1)
        it:damage(500) wait(0.2)
        assert(it.state == 'b' and it:revive(30)) it:send('hello') wait(1)
        assert(it.alive and it.hp == 30 and it.state == 'a' and it.lives == 2 and it.note == nil and it.greeted)
        it:damage(500) wait(0) it:revive(1000) wait(0.1)
        assert(it.hp == 100 and it.lives == 3)
        it:damage(500) wait(1)
        assert(not it:revive()) wait(0) assert(not it.alive)",
    );
    let is_its_spawn = |event: &&crate::Event| {
        matches!(event.kind, EventKind::Spawn { .. }) && event.agent.as_ref().is_some_and(|(id, _)| id.0 == 3)
    };
    assert_eq!(rig.events.iter().filter(is_its_spawn).count(), 3);
}

#[test]
fn a_timed_setting_lasts_its_time_and_then_what_was_there_comes_back() {
    let rows = [
        ("self:set('speed', 1, 3 / 60)", "", "111333"),
        ("self:set('speed', 1, 0)", "", "133333"),
        ("self:set('speed', 5) self:set('speed', 1, 2 / 60)", "", "115555"),
        ("self:set('speed', 5) wait(0) self:set('speed', nil, 2 / 60)", "", "335555"),
        ("self:set('speed', 1, 2 / 60)", "self:set('speed', 2, 3 / 60)", "122233"),
        ("self:set('speed', 1, 1 / 60)", "self:set('speed', 2, 3 / 60)", "122233"),
        ("self:set('speed', 1, 2 / 60)", "self:set('speed', 4)", "144444"),
    ];
    each_row(rows, |(first, second, expected)| {
        let body = format!(
            "local seen = '' {first}
            for tick = 1, 6 do wait(0) seen ..= self.cfg.speed if tick == 1 then {second} end end
            assert(seen == '{expected}', seen)"
        );
        passes(ROOM, &body);
    });
}

#[test]
fn nearest_and_the_filters_choose_by_lists_hostility_and_area() {
    let foe = sequence(
        "local o = world.agents({ kind = 'other' })
        o[1]:set('team', 'enemy') o[2]:set('team', 'none') wait(0)
        assert(self:nearest() == o[1] and self:nearest({ hostile = true }) == o[3])
        assert(self:nearest({ team = { 'player', 'none' } }) == o[2] and self:nearest({ kind = {} }) == nil)
        assert(self:nearest({ kind = { 'foe', 'player' } }) == player and self:nearest({ alive = false }) == nil)
        assert(#world.agents({ hostile = true }) == 2 and #self:nearby(99, { hostile = false }) == 2)
        assert(self:nearest({ area = 'east' }) == o[3] and #world.agents({ area = 'east' }) == 2)",
    );
    let map = format!("{}[areas]\neast = [5, 0, 9, 1]", map("fo.o.o.......@"));
    Rig::with(&[(MAP, &map), (FOE, &foe), (OTHER, VICTIM)]).finish();
}

#[test]
fn a_misspelt_team_is_a_warning_and_one_that_is_only_absent_is_not() {
    let mut rig = Rig::new(&updating("self:nearby(9, { team = 'plyer' }) --!"));
    rig.run(3).warning(FOE, &["`plyer`", "did you mean `player`?"]);
    assert_eq!(rig.told().len(), 1);
    let absent = updating("world.agents({ team = { 'charmed', 'blue', 'none' } })");
    Rig::with(&[(FOE, &absent), (OTHER, VICTIM)]).run(3).assert_sound();
    Rig::new(&updating("self:nearest({ kind = { 'foe', 'fo' } }) --!")).run(1).error(FOE, &["did you mean `foe`?"]);
}

#[test]
fn a_host_reads_signals_and_who_hurt_whom() {
    let rig = fight(
        "@f.o",
        VICTIM,
        "self:emit('roar', { at = vec(1, 2), by = o[1], tags = { 'a' } }) o[1]:damage(500) wait(0)",
    );
    let data = BTreeMap::from([
        ("at".to_owned(), Value::Vector(Vec2::new(1.0, 2.0))),
        ("by".to_owned(), Value::Number(3.0)),
        ("tags".to_owned(), Value::List(vec![Value::Text("a".into())])),
    ]);
    let source = Some(AgentId(2));
    let expected = [
        EventKind::Emit { signal: "roar".into(), data },
        EventKind::Damage { amount: 500.0, source },
        EventKind::Death { kind: "other".into(), pos: Vec2::new(3.5, 0.5), source },
    ];
    assert_eq!(Vec::from_iter(rig.events.iter().filter(|it| it.tick == 1).map(|it| it.kind.clone())), expected);
    Rig::new(&updating("self:emit('x', { f = print }) --!")).run(1).error(FOE, &["`data`", "not a function"]);
}

#[test]
fn a_frame_holds_strikes_splashes_and_blocked_hits() {
    let foe = sequence("self:strike({ range = 5 }) self:shoot(player, { splash = 1, speed = 900 })");
    let mut rig = Rig::pair(&foe, "return { defaults = { team = 'blue' }, before_damage = function() return 0 end }");
    let kinds: Vec<_> = Frame::capture(&rig.run(1).scene, None).effects.iter().map(|effect| effect.kind).collect();
    assert!(kinds.iter().any(|kind| matches!(kind, EffectKind::Strike { .. })));
    assert!(kinds.iter().any(|kind| matches!(kind, EffectKind::Splash { radius: 1.0, .. })));
    assert!(kinds.iter().any(|kind| matches!(kind, EffectKind::Blocked { direction: Vec2::X, .. })));
}
