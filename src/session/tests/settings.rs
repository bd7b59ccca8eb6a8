//! Where a setting's value comes from, and the player's.

use glam::Vec2;

use super::rig::*;
use crate::session::Options;

#[test]
fn built_in_settings_have_their_documented_defaults() {
    passes(
        ROOM,
        "local defaults = { hp = 100, damage_scale = 1, radius = 0.375, speed = 3, acceleration = math.huge, sight = 8, fov = 360,
          team = 'enemy', solid = true, hittable = true, corpse = 0, diagonal = true, jump_height = 3, flying = false }
        for key, value in pairs(defaults) do assert(self.cfg[key] == value, key) end
        assert(player.kind == 'player' and player.team == 'player' and player.cfg.respawn == 2)
        assert(self.cfg.color ~= player.cfg.color)",
    );
}

#[test]
fn each_layer_beats_the_ones_before_it() {
    each_row(0..6, |&layers| {
        let from = |layer: i32, text: &'static str| if layers >= layer { text } else { "" };
        let foe = format!(
            "return {{ defaults = {{ {} }}, enter = function(self) {} end, update = function(self) print(self.cfg.speed) self:patrol() end }}",
            from(1, "speed = 4"),
            from(5, "self:set('speed', 8)")
        );
        let map =
            format!("tiles = '@.........'\n[[spawn]]\nkind = 'foe'\nat = [3, 0]\n{}", from(3, "set = { speed = 6 }"));
        let options = if layers >= 4 { Options::default().set("foe.speed=7").unwrap() } else { Options::default() };
        let mut rig = Rig::with_options(&[(FOE, &foe), (MAP, &map), (ENEMIES, from(2, "[foe]\nspeed = 5"))], options);
        assert_eq!(rig.run(2).forget().run(1).assert_sound().printed(), [(3 + layers).to_string()]);
        assert!((rig.foe().vel.length() - (3 + layers) as f32).abs() < 0.01);
    });
}

#[test]
fn set_is_for_one_agent_and_nil_undoes_it() {
    let foe = sequence(
        "if self.id == 3 then wait(9) end
        local twin = self:nearby(9, { kind = 'foe' })[1]
        self:set('sight', 2) self:set('team', 'blue')
        wait(0)
        assert(self.cfg.sight == 2 and self.team == 'blue' and not self:can_see(player) and twin.cfg.sight == 5)
        self:set('sight', nil)
        wait(0)
        assert(self.cfg.sight == 5 and self.team == 'blue' and self:can_see(player))",
    );
    Rig::with(&[(MAP, &map("@..f.f")), (FOE, &foe), (ENEMIES, "[foe]\nsight = 5")]).finish();
}

#[test]
fn a_second_kind_can_use_the_same_behaviour() {
    let mut rig = Rig::with(&[
        (MAP, &map(SHARED_ROOM)),
        (
            FOE,
            "return { defaults = { lose = 9 }, enter = function(self) print(self.kind, self.hp, self.cfg.lose) end }",
        ),
        (ENEMIES, "[foe]\nlose = 4\n[other]\nscript = 'foe'\nhp = 300"),
    ]);
    assert_eq!(rig.run(1).assert_sound().printed(), ["foe 100 4", "other 300 9"]);
}

#[test]
fn whole_and_decimal_numbers_give_the_same_run() {
    let hashes = ["9", "9.0"].map(|number| {
        let enemies = format!("[foe]\nspeed = {number}\nhp = {number}");
        let mut rig = Rig::with(&[(FOE, &updating("self:patrol() print(self.cfg.speed)")), (ENEMIES, &enemies)]);
        assert_eq!(rig.run(30).assert_sound().printed()[0], "9");
        rig.scene.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn settings_can_hold_text_lists_and_tables() {
    let foe = "return { defaults = { mood = 'calm', waves = { 1 }, gun = { rate = 1 } },
      enter = function(self) print(self.cfg.mood, #self.cfg.waves, self.cfg.waves[2], self.cfg.gun.rate) end }";
    let enemies = "[foe]\nmood = 'cross'\nwaves = [3, 5]\ngun = { rate = 2 }";
    assert_eq!(Rig::with(&[(FOE, foe), (ENEMIES, enemies)]).run(1).assert_sound().printed(), ["cross 2 5 2"]);
}

#[test]
fn an_undeclared_key_is_a_warning_and_a_bad_value_an_error_that_never_reaches_the_world() {
    let start =
        |line: &str| Rig::with(&[(FOE, "return { defaults = { lose = 9 } }"), (ENEMIES, &format!("[foe]\n{line} #!"))]);
    start("sped = 4").warning(ENEMIES, &["`sped`", "did you mean `speed`?"]);
    start("loose = 4").warning(ENEMIES, &["did you mean `lose`?"]);
    each_row(["radius = 'big'", "radius = -1", "radius = nan", "radius = inf", "lose = true", "lose = nan"], |line| {
        let mut rig = start(line);
        assert!(rig.run(1).problem(ENEMIES, &[&line[..4]]).is_error());
        assert_eq!(rig.foe().radius, 0.375);
    });
}

#[test]
fn a_changed_hp_keeps_the_fraction_of_health() {
    passes(ROOM, "self:damage(75) wait(0) self:set('hp', 40) wait(0) assert(self.hp == 10 and self.max_hp == 40)");
}

#[test]
fn arrows_and_wasd_move_the_player_at_its_speed() {
    let rows: [(&[&str], Vec2); 7] = [
        (&["right"], Vec2::X),
        (&["d"], Vec2::X),
        (&["a"], Vec2::NEG_X),
        (&["up"], Vec2::NEG_Y),
        (&["s"], Vec2::Y),
        (&["down", "right"], Vec2::ONE.normalize()),
        (&["left", "right"], Vec2::ZERO),
    ];
    each_row(rows, |(keys, direction)| {
        let mut rig = Rig::with(&[(FOE, "return {}"), (GAME, "[player]\nspeed = 5")]);
        keys.iter().for_each(|key| rig.input.press(key));
        assert!(rig.run(1).agent(1).vel.abs_diff_eq(*direction * 5.0, 0.01));
    });
}

#[test]
fn the_player_shoots_makes_noises_and_hits() {
    let rows = [("h", "damaged 25 player"), ("n", "noise nil player"), ("mouse_right", "damaged 20 player")];
    each_row(rows, |(key, expected)| {
        let mut rig = Rig::new(
            "local function tell(self, event) print(event.name, event.amount, event.source.kind) end
            return { on = { damaged = tell, noise = tell } }",
        );
        rig.input.point_at(Vec2::new(9.0, 2.5));
        rig.input.press(key);
        rig.input.release(key);
        assert_eq!(rig.run(60).assert_sound().printed(), [*expected]);
    });
}

#[test]
fn space_jumps_in_a_side_view() {
    let side_view = format!("gravity = 30\n{}", map("\n.....\n.....\n.....\n.....\n@...f\n#####"));
    let mut rig = Rig::with(&[(FOE, "return {}"), (MAP, &side_view)]);
    let standing = rig.run(30).agent(1).pos.y;
    rig.input.press("space");
    assert!(rig.run(20).agent(1).pos.y < standing - 2.0);
}

#[test]
fn a_script_can_replace_the_players_behaviour() {
    let hero = updating("print(self == player, input.down('e'), input.pressed('e'), input.pointer)");
    let mut rig = Rig::with(&[(FOE, "return {}"), ("scripts/hero.lua", &hero), (GAME, "[player]\nscript = 'hero'")]);
    rig.input.press("e");
    rig.input.press("right");
    rig.input.point_at(Vec2::new(3.0, 4.0));
    assert_eq!(rig.run(2).assert_sound().printed(), ["true true true (3, 4)", "true true false (3, 4)"]);
    assert_eq!(rig.agent(1).vel, Vec2::ZERO);
}

#[test]
fn the_player_is_never_nil_and_comes_back_at_its_start() {
    let mut rig = Rig::new(&sequence(
        "local before = player
        player:teleport(vec(9.5, 1.5))
        player:damage(1000)
        wait(1.9)
        assert(player == before and not player.alive and #world.agents({ kind = 'player' }) == 0)
        wait(0.2)
        assert(player == before and player.alive and player.hp == 100 and player.pos == vec(1.5, 2.5))",
    ));
    rig.finish().input.press("right");
    assert!(rig.run(5).agent(1).vel.x > 1.0);
}
