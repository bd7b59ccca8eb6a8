//! Damage, shots, cooldowns, spawning and drawing, as Lua sees them.

use glam::Vec2;

use super::rig::*;
use crate::session::Shape;
use crate::sim::Color;

#[test]
fn healing_stops_at_full_health_and_does_not_raise_the_dead() {
    passes(
        SHARED_ROOM,
        "local other = self:nearby(9, { kind = 'other' })[1]
        other:set('corpse', 5)
        other:damage(30) wait(0)
        other:heal(10) wait(0)
        assert(other.hp == 80)
        other:heal(500) wait(0)
        assert(other.hp == 100)
        other:damage(500) wait(0)
        other:heal(50) wait(0)
        assert(other.hp == 0 and not other.alive)",
    );
}

#[test]
fn a_shot_hits_the_first_hittable_agent_of_another_team() {
    let rows = [
        ("f..o..@", "", "{ damage = 7 }", "93 100"),
        ("f..o..@", "team = 'blue'", "{ damage = 7 }", "100 93"),
        ("f..o..@", "team = 'blue'\nhittable = false", "{ damage = 7, speed = 900 }", "93 100"),
        ("f..o..@", "", "{ range = 4 }", "100 100"),
        ("f..o#.@", "", "{ speed = 900 }", "100 100"),
    ];
    each_row(rows, |(tiles, settings, options, expected)| {
        let foe = sequence(&format!("self:shoot(player, {options}) wait(1) print(player.hp, self:nearby(9)[1].hp)"));
        let enemies = format!("[other]\n{settings}");
        let mut rig = Rig::with(&[(MAP, &map(tiles)), (FOE, &foe), (OTHER, "return {}"), (ENEMIES, &enemies)]);
        assert_eq!(rig.finish().printed()[0], *expected);
    });
}

#[test]
fn a_cooldown_is_true_at_most_once_in_its_time_for_each_name() {
    let mut rig = Rig::new(&updating(
        "for _ = 1, 2 do
          if self:cooldown('bite', 0.5) then print('bite', world.tick) end
          if self:cooldown('bark', 1) then print('bark', world.tick) end
        end",
    ));
    assert_eq!(rig.run(61).printed(), ["bite 1", "bark 1", "bite 31", "bite 61", "bark 61"]);
}

#[test]
fn a_corpse_stays_for_its_time() {
    passes(
        SHARED_ROOM,
        "local other = self:nearby(9, { kind = 'other' })[1]
        other:set('corpse', 1) wait(0)
        other:damage(100) wait(0.9)
        assert(#self:nearby(9, { kind = 'other' }) == 0 and self:nearby(9, { alive = false })[1] == other)
        wait(0.2)
        assert(#self:nearby(9, { alive = false }) == 0)",
    );
}

#[test]
fn a_dead_agents_handle_stays_readable_and_its_id_is_never_reused() {
    each_row(["other:damage(100)", "other:despawn()"], |ending| {
        passes(
            SHARED_ROOM,
            &format!(
                "local other = self:nearby(9, {{ kind = 'other' }})[1]
                other.note = 'kept'
                {ending}
                for _ = 1, 200 do
                  wait(0)
                  assert(other.alive == false and other.id == 3 and other.kind == 'other' and other.pos == vec(8.5, 2.5))
                  assert(other.note == 'kept' and other.cfg.speed == 3 and self:distance_to(other) == 3 and not self:can_see(other))
                  other:damage(1) other:heal(1) other:send('late') other:despawn()
                end
                assert(world.spawn('other', self.pos).id == 4)"
            ),
        );
    });
}

#[test]
fn a_spawned_agent_starts_on_the_next_tick_with_its_options() {
    let map = format!("{}[routes]\nbeat = [[2, 1], [8, 1]]", map(ROOM));
    let foe = sequence(
        "local child = world.spawn('other', vec(8.5, 1.5),
          { name = 'kid', route = 'beat', facing = 90, set = { hp = 7 }, memory = { parent = self, a = 2 } })
        assert(child.name == 'kid' and child.hp == 7 and child.pos == vec(8.5, 1.5) and #world.agents() == 2)
        child.c = 3
        wait(0)
        assert(world.agents()[3] == child)",
    );
    let other = "return { memory = { a = 1, b = 1 }, enter = function(self)
      print(world.tick, self.parent.kind, self.a, self.b, self.c, self.facing, #self.route, self.time_in_state) end }";
    let mut rig = Rig::with(&[(MAP, &map), (FOE, &foe), (OTHER, other)]);
    assert_eq!(rig.finish().printed(), ["finished", "2 foe 2 1 3 (0, 1) 2 0"]);
}

#[test]
fn what_is_done_to_a_just_spawned_agent_is_not_lost() {
    let rows = [
        ("child:set('speed', 7)", "child.cfg.speed == 7"),
        ("child:despawn()", "not child.alive and #world.agents() == 2"),
        ("child:damage(10)", "child.hp == 90"),
        ("child:push(vec(6, 0), 0.1)", "child.pos.x > 8.9"),
        ("child:teleport(vec(3.5, 1.5))", "child.pos == vec(3.5, 1.5)"),
    ];
    each_row(rows, |(action, fact)| {
        passes(ROOM, &format!("local child = world.spawn('other', vec(8.5, 1.5)) {action} wait(0.2) assert({fact})"));
    });
}

#[test]
fn drawings_last_one_tick() {
    let mut rig = Rig::new(&sequence(
        "local a, b = vec(1, 2), vec(3, 4)
        draw.line(a, b, 'red') draw.circle(a, 2, 'red') draw.rect(a, b, 'red') draw.path({ a, b }, 'red') draw.text(a, 'hi', 'red')
        draw.hud('score')",
    ));
    let (a, b, color) = (Vec2::new(1.0, 2.0), Vec2::new(3.0, 4.0), Color::parse("red").unwrap());
    let expected = [
        Shape::Line { a, b, color },
        Shape::Circle { pos: a, radius: 2.0, color },
        Shape::Rect { pos: a, size: b, color },
        Shape::Path { points: vec![a, b], color },
        Shape::Text { pos: a, text: "hi".into(), color },
    ];
    assert_eq!(rig.run(1).scene.drawing().shapes, expected);
    assert_eq!(rig.scene.drawing().hud, ["score"]);
    assert!(rig.run(1).scene.drawing().shapes.is_empty() && rig.scene.drawing().hud.is_empty());
}
