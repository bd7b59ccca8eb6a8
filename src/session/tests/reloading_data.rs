//! Saving settings and maps while they are played.

use glam::Vec2;

use super::rig::*;
use crate::nav::Cell;
use crate::session::{Edit, Options, Scene};

const TELLER: &str =
    "return {\n defaults = { lose = 9 },\n update = function(self) print(self.cfg.lose, self.cfg.speed) end }";

fn teller() -> Rig {
    let mut rig = Rig::with(&[(FOE, TELLER), (ENEMIES, "[foe]\nspeed = 4")]);
    rig.run(1).forget();
    rig
}

#[test]
fn live_agents_have_a_saved_setting_on_the_next_tick() {
    let mut rig = teller();
    rig.save(ENEMIES, "[foe]\nspeed = 5\nlose = 2").run(1).save(ENEMIES, "[foe]").run(1).replace(FOE, "9", "8").run(1);
    assert_eq!(rig.assert_sound().printed(), ["2 5", "9 3", "8 3"]);
}

#[test]
fn a_cfg_that_a_sequence_holds_sees_the_new_setting() {
    let mut rig =
        Rig::new("return { run = function(self) local cfg = self.cfg while true do print(cfg.speed) wait(0) end end }");
    assert_eq!(rig.run(1).save(ENEMIES, "[foe]\nspeed = 5").run(1).printed(), ["3", "5"]);
}

#[test]
fn a_saved_hp_keeps_the_fraction_of_health() {
    let mut rig = Rig::new("return { enter = function(self) self:damage(25) end }");
    assert_eq!(rig.run(2).save(ENEMIES, "[foe]\nhp = 400").foe().hp, 300.0);
}

#[test]
fn what_an_agent_set_for_itself_outlives_saves() {
    let mut rig = Rig::new(&TELLER.replace("update", "enter = function(self) self:set('lose', 1) end, update"));
    rig.run(1).forget().save(ENEMIES, "[foe]\nlose = 2\nspeed = 5").replace(FOE, "return", "-- Edited.\nreturn");
    assert_eq!(rig.run(1).printed(), ["1 5"]);
}

#[test]
fn a_changed_default_that_toml_overrides_is_pointed_out() {
    let mut rig = teller();
    rig.save(ENEMIES, "[foe]\nlose = 2").assert_sound().replace(FOE, "lose = 9 },", "lose = 7 }, --!");
    rig.warning(FOE, &["`lose`", ENEMIES]);
    assert_eq!(rig.run(1).printed(), ["2 3"]);
}

#[test]
fn the_last_good_settings_run_on() {
    each_row([Some("[foe]\nspeed = = 5 #!"), Some("[foe]\nlose = 1\nspeed = -5 #!"), Some(""), None], |text| {
        let mut rig = teller();
        match text {
            Some(text) => rig.save(ENEMIES, text),
            None => rig.delete(ENEMIES),
        };
        assert_eq!(rig.run(1).replace(FOE, "9", "8").run(1).printed(), ["9 4", "8 4"]);
        assert!(rig.problem(ENEMIES, &[]).is_error());
        assert_eq!(rig.reloads(), [FOE]);
        assert_eq!(rig.forget().save(ENEMIES, "[foe]\nspeed = 6").run(1).assert_sound().printed(), ["8 6"]);
    });
}

#[test]
fn a_setting_and_its_declaration_can_be_saved_in_either_order() {
    let mut rig = teller();
    rig.save(ENEMIES, "[foe]\nfear = 2").warning(ENEMIES, &["`fear`"]);
    assert_eq!(rig.replace(FOE, "lose", "fear").run(1).assert_sound().printed(), ["2 3"]);
}

#[test]
fn a_kind_can_be_given_another_script() {
    let mut rig = teller();
    rig.save_all(&[(OTHER, &updating("print('other')")), (ENEMIES, "[foe]\nscript = 'other'")]);
    assert_eq!(rig.run(1).assert_sound().printed(), ["other"]);
}

#[test]
fn a_slider_beats_the_files_until_it_is_undone_or_a_save_changes_that_setting() {
    let mut rig = teller();
    let tune = |rig: &mut Rig| rig.scene.edit(Edit::Tune("foe.speed=7".parse().unwrap()));
    tune(&mut rig);
    rig.run(1).save(ENEMIES, "[foe]\nspeed = 4\nlose = 1").run(1).save(ENEMIES, "[foe]\nspeed = 5").run(1);
    tune(&mut rig);
    rig.run(1).scene.edit(Edit::Untune { kind: "foe".into(), key: "speed".into() });
    assert_eq!(rig.run(1).printed(), ["9 7", "1 7", "9 5", "9 7", "9 5"]);
}

fn is_walkable(rig: &Rig, x: i32) -> bool {
    rig.scene.world().grid().is_walkable(Cell::new(x, 0))
}

fn positions(rig: &Rig) -> Vec<(u32, f32)> {
    rig.scene.agents().skip(1).map(|agent| (agent.id.0, agent.pos.x)).collect()
}

#[test]
fn only_the_tiles_that_changed_in_the_file_apply() {
    let foe = "return { enter = function(self) grid.set(vec(4.5, 0.5), '.') self:teleport(vec(1.5, 0.5)) end }";
    let mut rig = Rig::with(&[(MAP, &map("@.f.#...")), (FOE, foe)]);
    rig.run(2).save(MAP, &map("@.f.#.#.")).assert_sound();
    assert!(is_walkable(&rig, 4) && !is_walkable(&rig, 6));
    assert_eq!(positions(&rig), [(2, 1.5)]);
}

#[test]
fn added_spawns_come_removed_ones_go_and_the_dead_stay_dead() {
    let foe = "return { enter = function(self) if self.id == 4 then self:damage(100) end end }";
    let mut rig = Rig::with(&[(MAP, &map("@.f.f.f..")), (FOE, foe)]);
    rig.run(5).save(MAP, &map("@...f.f.f")).run(2).assert_sound();
    assert_eq!(positions(&rig), [(3, 4.5), (5, 8.5)]);
}

#[test]
fn a_spawn_with_no_cell_takes_free_ones_by_the_seed_and_its_count_can_change() {
    let start = |seed| {
        let map = "tiles = '@....#.#.#.#.#.#.#.#.#.#.'\n[[spawn]]\nkind = 'foe'\ncount = 3";
        Rig::with_options(&[(MAP, map), (FOE, "return {}")], Options::default().seed(seed))
    };
    let (mut rig, first) = (start(1), positions(&start(1)));
    assert!(first == positions(&rig) && first != positions(&start(2)));
    assert!(first.iter().all(|&(_, x)| is_walkable(&rig, x as i32)));
    let more = positions(rig.replace(MAP, "count = 3", "count = 5").run(1));
    assert!(more.len() == 5 && more[..3] == first, "{more:?}");
    assert_eq!(positions(rig.replace(MAP, "count = 5", "count = 2").run(1)), first[..2]);
}

#[test]
fn saving_an_imported_file_changes_the_map() {
    const IMPORTED: &str = "maps/arena.map";
    let mut rig = Rig::with(&[
        (MAP, "import = 'arena.map'\nplayer = [0, 0]"),
        (IMPORTED, "type octile\nheight 1\nwidth 4\nmap\n....\n"),
    ]);
    assert!(is_walkable(rig.run(1), 2) && !is_walkable(rig.replace(IMPORTED, "....", "..@.").assert_sound(), 2));
}

#[test]
fn naming_another_map_in_the_config_starts_that_one() {
    let mut rig = Rig::with(&[(FOE, "return {}"), ("maps/arena.toml", &map("f..@"))]);
    rig.run(1).save(GAME, "map = 'arena'").run(1).assert_sound();
    assert_eq!((rig.scene.map_name(), rig.agent(1).pos.x, positions(&rig)), ("arena", 3.5, vec![(3, 0.5)]));
}

#[test]
fn an_agent_inside_a_new_wall_moves_to_the_nearest_free_cell() {
    let foe = "return { enter = function(self) self:teleport(vec(6.5, 0.5)) end }";
    each_row(["@f...###.#", "@f..."], |rows| {
        let mut rig = Rig::with(&[(MAP, &map("@f........")), (FOE, foe)]);
        let x = rig.run(2).save(MAP, &map(&rows.replace("#.#", "##."))).run(1).assert_sound().foe().pos.x;
        assert!((4.0..5.0).contains(&x), "{x}");
    });
}

#[test]
fn a_changed_route_and_a_spawns_changed_settings_apply_to_its_agent() {
    let map = "tiles = '@.........'\n[routes]\nbeat = [[3, 0]]\n[[spawn]]\nkind = 'foe'\nat = [3, 0]\nroute = 'beat'\nset = { hp = 10 }";
    let mut rig = Rig::with(&[(MAP, map), (FOE, &updating("self:patrol()"))]);
    rig.run(5).replace(MAP, "[[3, 0]]", "[[8, 0]]").replace(MAP, "hp = 10", "hp = 20").run(150).assert_sound();
    assert!(rig.foe().pos.abs_diff_eq(Vec2::new(8.5, 0.5), 0.3) && rig.foe().hp == 20.0, "{:?}", rig.foe());
}

#[test]
fn the_last_good_map_runs_on() {
    let unknown_kind = "tiles = '@....'\n[[spawn]]\nkind = 'fooe' #!";
    each_row(["tiles = '''@..", "tiles = '@.?.' #!", unknown_kind, ""], |text| {
        let mut rig = Rig::new("return {}");
        assert!(rig.run(1).save(MAP, text).run(1).problem(MAP, &[]).is_error());
        assert_eq!((rig.scene.world().grid().width(), positions(&rig)), (12, vec![(2, 5.5)]));
        assert_eq!(positions(rig.save(MAP, &map(ROOM)).run(1).assert_sound()), [(2, 5.5)]);
    });
}

#[test]
fn a_deleted_map_runs_on_and_no_other_takes_its_place() {
    let mut rig = Rig::with(&[(FOE, "return {}"), ("maps/arena.toml", "tiles = '@..'")]);
    rig.run(1).delete(MAP).run(1);
    assert_eq!((rig.scene.map_name(), positions(&rig)), ("lab", vec![(2, 5.5)]));
    assert!(rig.scene.problems()[0].is_error());
    assert_eq!(positions(rig.save(MAP, &map(ROOM)).run(1).assert_sound()), [(2, 5.5)]);
}

#[test]
fn adding_a_map_does_not_change_the_one_being_played() {
    let mut rig = Rig::with(&[(FOE, "return {}"), ("maps/maze.toml", "tiles = '@..'")]);
    let mut sources = rig.delete(MAP).scene.sources().clone();
    rig.scene = Scene::start(sources.clone(), Options::default());
    sources.insert("maps/arena.toml", "tiles = '@....'");
    rig.scene.reload(&sources);
    assert_eq!(rig.assert_sound().scene.map_name(), "maze");
}

#[test]
fn a_map_that_is_broken_at_the_start_recovers_on_a_save() {
    let mut rig = Rig::with(&[(MAP, "tiles = "), (FOE, "return {}")]);
    rig.run(2).save(MAP, &map(ROOM)).run(1).assert_sound();
    assert_eq!((rig.agent(1).pos, positions(&rig)), (Vec2::new(1.5, 2.5), vec![(2, 5.5)]));
}
