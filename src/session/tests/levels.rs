//! What a map holds beside tiles and spawns: areas, waypoints that hold a patrol, and the lack of a player.

use glam::Vec2;

use super::rig::*;
use crate::session::EventKind;
use crate::sim::AgentId;

#[test]
fn an_area_holds_its_cells_and_no_others() {
    let map = format!("{}[areas]\nvault = [4, 1, 3, 2]", map(ROOM));
    let body = "local corner, size = grid.area('vault')
      assert(corner == vec(4, 1) and size == vec(3, 2) and not player:in_area('vault'))
      for x = 1, 10 do for y = 1, 3 do
        self:teleport(grid.center(x, y))
        wait(0.02)
        assert(self:in_area('vault') == (x >= 4 and x <= 6 and y <= 2))
      end end
      local _, why = pcall(grid.area, 'valt')
      assert(why:find('did you mean `vault`'))";
    Rig::with(&[(MAP, &map), (FOE, &sequence(body))]).finish();
}

#[test]
fn a_patrol_waits_and_turns_at_a_waypoint_in_both_views() {
    each_row(["", "gravity = 30"], |gravity| {
        let map = format!(
            "{gravity}\ntiles = '@.........'\n[routes]\nbeat = [[3, 0], {{ at = [6, 0], wait = 1.5, face = -90 }}]
            [[spawn]]\nkind = 'foe'\nat = [3, 0]\nroute = 'beat'"
        );
        let mut rig = Rig::with(&[(MAP, &map), (FOE, &updating("self:patrol(3)"))]);
        // A second there, the wait, and a second back.
        let ticks: Vec<_> = (0..230).map(|_| (rig.run(1).foe().pos.x, rig.foe().facing)).collect();
        let there: Vec<_> = ticks.iter().filter(|(x, _)| (x - 6.5).abs() < 0.01).collect();
        assert!((90..=93).contains(&there.len()), "it stood for {} ticks", there.len());
        assert!(there[3..].iter().all(|(_, facing)| facing.abs_diff_eq(Vec2::NEG_Y, 1e-5)));
        assert!(ticks[170..].iter().any(|&(x, facing)| x < 3.6 && facing == Vec2::NEG_X));
        rig.assert_sound();
    });
}

#[test]
fn a_guard_returns_to_its_post() {
    let map = "tiles = '@.........'\n[routes]\npost = [{ at = [5, 0], face = 180 }]
        [[spawn]]\nkind = 'foe'\nat = [5, 0]\nroute = 'post'";
    let guard = updating("self:patrol(3) if world.tick == 5 then self:push(vec(-10, 0)) end");
    let mut rig = Rig::with(&[(MAP, map), (FOE, &guard)]);
    assert!(rig.run(18).foe().pos.x < 4.0);
    assert!(rig.run(90).foe().pos.abs_diff_eq(Vec2::new(5.5, 0.5), 0.01));
    assert!(rig.foe().facing.abs_diff_eq(Vec2::NEG_X, 1e-5));
}

#[test]
fn with_no_player_nothing_finds_one_until_the_map_has_one_again() {
    let map = "player = false\ntiles = '...f...'\n[legend]\nf = 'foe'";
    let report =
        updating("print(player.alive, self:can_see(player), #self:nearby(99), #world.agents({ alive = false }))");
    let mut rig = Rig::with(&[(MAP, map), (FOE, &report)]);
    let last_line = |rig: &mut Rig, ticks| rig.run(ticks).assert_sound().printed().pop().unwrap().replace('\t', " ");
    // Longer than a dead player takes to return.
    assert_eq!(last_line(&mut rig, 150), "false false 0 0");
    assert_eq!(rig.scene.agents().count(), 1);
    assert_eq!(rig.events.iter().filter(|event| matches!(event.kind, EventKind::Spawn { .. })).count(), 1);

    rig.replace(MAP, "false", "[5, 0]").input.press("d");
    assert_eq!(last_line(&mut rig, 10), "true true 1 0");
    assert!(rig.agent(AgentId::PLAYER.0).pos.x > 5.6);
    assert_eq!(last_line(rig.replace(MAP, "[5, 0]", "false"), 2), "false false 0 0");
}

#[test]
fn nobody_flees_from_an_absent_player_or_turns_to_one() {
    let calls = ["self:move_to(player)", "self:flee_from(player)", "self:face(player)"];
    each_row(calls.into_iter().flat_map(|call| [(call, 0), (call, 30)]), |(call, gravity)| {
        let map = format!("player = false\ngravity = {gravity}\ntiles = '...f.......'\n[legend]\nf = 'foe'");
        let body = format!(
            "self:face(self.pos + vec(0, 1)) wait(0)
            for _ = 1, 30 do {call} wait(0) end
            assert(near(self.pos.x, 3.5) and near(self.facing, vec(0, 1)))"
        );
        Rig::with(&[(MAP, &map), (FOE, &sequence(&body))]).finish();
    });
}
