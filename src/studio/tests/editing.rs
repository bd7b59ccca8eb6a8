//! The level editor: its tools, undo, saving, and what it asks before work would be lost.

use super::*;
use crate::nav::{Cell, center_of};
use crate::project::MapEdit;
use crate::session::Replay;
use crate::studio::{Answer, Leaving, NoticeKind, PaintMode, Question, Template, Tool, Tools};

const MAP: &str = "maps/hall.toml";

fn wall(x: i32, y: i32) -> Action {
    Action::EditMap(MapEdit::Paint { cells: vec![Cell::new(x, y)], symbol: '#' })
}

fn walls(view: &View) -> Vec<[i32; 2]> {
    let level = &view.frame.level;
    let is_inside = |cell: &Cell| cell.min_element() > 0 && cell.x < level.width - 1 && cell.y < level.height - 1;
    level.cells().filter(|cell| is_inside(cell) && level.symbol(*cell) == '#').map(Into::into).collect()
}

fn tools(tool: Tool) -> Tools {
    let mut tools = Tools::default();
    tools.choose(tool);
    tools.kind = Some("walker".to_owned());
    tools
}

fn last_notice(view: &View) -> (NoticeKind, &str) {
    view.log.notices.back().map(|notice| (notice.kind, &*notice.text)).unwrap()
}

impl Fixture {
    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.path().join(file)).unwrap()
    }

    /// Saves a file as a text editor would, and waits until the studio has read it.
    fn save_meanwhile(&mut self, text: &str) -> View {
        fs::write(self.root.path().join(MAP), text).unwrap();
        self.wait_for(|studio| studio.files.on_disk.get(MAP).is_some_and(|it| it.is_ok_and(|it| **it == *text)))
    }

    /// Presses at the first point, drags through the others, and lets go.
    fn drag(&mut self, tools: &mut Tools, points: &[[f32; 2]]) -> View {
        let view = self.studio.view();
        tools.press(&view.editor.map, &view.frame.level, points[0].into());
        points.iter().for_each(|&point| tools.drag_to(&view.editor.map, point.into()));
        tools.release(&view.editor.map).map_or(view, |edit| self.act(Action::EditMap(edit)))
    }

    /// What a save adds to the end of the usual map.
    fn saved_tail(&mut self) -> String {
        self.act(Action::Save);
        self.read(MAP).split_once("w = \"walker\"\n").unwrap().1.to_owned()
    }
}

#[test]
fn a_stroke_a_rectangle_and_a_fill_are_one_step_each() {
    let (mut fixture, mut tools) = (Fixture::new(), tools(Tool::Paint));
    let stroke = walls(&fixture.drag(&mut tools, &[[24.5, -3.0], [24.5, 9.0]]));
    assert_eq!(stroke, [[24, 1], [24, 2], [24, 3], [24, 4]]);
    tools.mode = PaintMode::Fill;
    assert_eq!(walls(&fixture.drag(&mut tools, &[[26.5, 2.5]])).len(), 4 * 4);
    tools.mode = PaintMode::Rectangle;
    assert_eq!(walls(&fixture.drag(&mut tools, &[[12.5, 3.5], [5.0, 1.0], [10.5, 2.5]])).len(), 16 + 3 * 2);

    fixture.act(Action::Undo);
    assert_eq!(walls(&fixture.act(Action::Undo)), stroke);
    assert_eq!(walls(&fixture.act(Action::Redo)).len(), 16);
    let view = fixture.act(wall(5, 1));
    assert!(view.editor.can_undo && !view.editor.can_redo && view.log.notices.is_empty());
    assert_eq!(fixture.read(MAP), HALL);
}

#[test]
fn a_spawn_is_placed_moved_turned_and_removed_while_the_others_play_on() {
    let (mut fixture, mut tools) = (Fixture::new(), tools(Tool::Drop));
    fixture.steps(30);
    let newest = |view: View| view.frame.bodies.last().map(|body| (body.pos, body.facing.round())).unwrap();
    assert_eq!(newest(fixture.drag(&mut tools, &[[9.2, 2.9], [9.5, 4.5]])), (Vec2::new(9.5, 2.5), Vec2::Y));
    assert_eq!(newest(fixture.drag(&mut tools, &[[9.5, 2.5], [12.5, 1.5]])), (Vec2::new(12.5, 1.5), Vec2::Y));
    assert_eq!(newest(fixture.drag(&mut tools, &[[12.5, 2.4], [3.0, 1.4]])).1, Vec2::NEG_X);
    assert_eq!(fixture.saved_tail(), "\n[[spawn]]\nkind = \"walker\"\nat = [12, 1]\nfacing = 180\n");

    let edit = tools.delete(&fixture.studio.view().editor.map).unwrap();
    let view = fixture.act(Action::EditMap(edit));
    assert_eq!(view.frame.bodies.len(), 2);
    assert_walker_at(&view, 3.0);

    tools.kind = Some("deleted".to_owned());
    assert!(fixture.drag(&mut tools, &[[9.5, 2.5]]).problems.is_empty(), "a kind that is gone breaks no map");
}

#[test]
fn the_player_goes_with_the_start() {
    let (mut fixture, mut tools) = (Fixture::new(), tools(Tool::Drop));
    assert_eq!(pos(&fixture.drag(&mut tools, &[[1.5, 1.5], [7.5, 4.5]]), AgentId::PLAYER), Vec2::new(7.5, 4.5));
    assert_eq!(pos(&fixture.act(Action::Undo), AgentId::PLAYER), Vec2::splat(1.5));
}

#[test]
fn a_route_that_begins_on_a_spawn_is_walked_at_once() {
    let mut fixture = Fixture::with(&[("scripts/walker.lua", "return { update = function(self) self:patrol(6) end }")]);
    let mut tools = tools(Tool::Route);
    for points in [&[[2.5, 3.5]][..], &[[5.5, 1.5]], &[[2.5, 3.5]], &[[4.5, 4.5]], &[[4.5, 4.5], [2.5, 1.5]]] {
        fixture.drag(&mut tools, points);
    }
    let route = "\n[routes]\nroute1 = [[2, 3], [2, 1], [5, 1]]\n";
    assert_eq!(
        fixture.saved_tail(),
        format!("{route}\n[[spawn]]\nkind = \"walker\"\nat = [2, 3]\nroute = \"route1\"\n")
    );
    let corner = center_of(Cell::new(2, 1));
    assert!((0..30).any(|_| pos(&fixture.steps(1), WALKER).distance(corner) < 0.3));
}

#[test]
fn an_area_is_drawn_moved_and_resized() {
    let (mut fixture, mut tools) = (Fixture::new(), tools(Tool::Area));
    assert!(!fixture.drag(&mut tools, &[[4.5, 2.5]]).editor.can_undo, "a click draws none");
    let drags = [
        ([[6.5, 3.5], [4.5, 2.5]], "[4, 2, 3, 2]"),
        ([[5.5, 2.5], [7.5, -9.0]], "[6, 0, 3, 2]"),
        ([[9.1, 1.9], [11.9, 4.1]], "[6, 0, 6, 4]"),
        ([[6.1, 0.1], [8.1, 0.9]], "[8, 1, 4, 3]"),
    ];
    for (points, area) in drags {
        fixture.drag(&mut tools, &points);
        assert_eq!(fixture.saved_tail(), format!("\n[areas]\narea1 = {area}\n"));
    }
}

#[test]
fn edits_survive_a_restart_and_undo_goes_back_past_a_save() {
    let mut fixture = Fixture::new();
    assert_eq!(fixture.act(wall(2, 1)).editor.unsaved, [MAP]);
    assert_eq!(walls(&fixture.act(Action::Leave(Leaving::Restart))), [[2, 1]]);
    assert!(fixture.act(Action::Save).editor.unsaved.is_empty());
    assert_eq!(fixture.read(MAP), HALL.replace("@.", "@#"));

    assert_eq!(fixture.act(Action::Undo).editor.unsaved, [MAP]);
    let noted = |text: &str| text.replace("[legend]", "# A note.\n[legend]");
    assert!(walls(&fixture.save_meanwhile(&noted(&HALL.replace("@.", "@#")))).is_empty());
    fixture.act(Action::Save);
    assert_eq!(fixture.read(MAP), noted(HALL));
}

#[test]
fn a_save_keeps_what_was_typed_meanwhile_in_the_same_row() {
    let mut fixture = Fixture::new();
    fixture.act(wall(2, 1));
    assert_eq!(walls(&fixture.save_meanwhile(&HALL.replace("@...", "@..#"))), [[2, 1], [4, 1]]);

    // This one the studio has had no time to notice.
    let as_on_windows = |text: String| format!("\u{feff}# Mine.{text}").replace('\n', "\r\n");
    fs::write(fixture.root.path().join(MAP), as_on_windows(HALL.replace("@....", "@...#"))).unwrap();
    assert_eq!(walls(&fixture.act(Action::Save)), [[2, 1], [5, 1]]);
    assert_eq!(fixture.read(MAP), as_on_windows(HALL.replace("@....", "@#..#")));
}

#[test]
fn edits_wait_while_the_file_has_an_error() {
    let mut fixture = Fixture::new();
    fixture.act(wall(2, 1));
    assert!(fixture.save_meanwhile("tiles = ").problems[0].diagnostic.is_error());
    fixture.act(Action::Leave(Leaving::Quit));
    let view = fixture.act(Action::Answer(Answer::Save));
    assert_eq!((view.editor.has_quit, last_notice(&view).0), (false, NoticeKind::Failure));
    assert_eq!(fixture.read(MAP), "tiles = ");
    assert_eq!(walls(&fixture.save_meanwhile(HALL)), [[2, 1]]);

    fs::remove_file(fixture.root.path().join(MAP)).unwrap();
    fixture.act(Action::Save);
    assert_eq!(fixture.read(MAP), HALL.replace("@.", "@#"));
}

#[test]
fn an_edit_that_no_longer_fits_is_named_and_the_others_stay() {
    let mut fixture = Fixture::new();
    fixture.drag(&mut tools(Tool::Drop), &[[2.5, 3.5], [6.5, 3.5]]);
    fixture.act(wall(2, 1));
    let view = fixture.save_meanwhile(&HALL.replace(".w", ".."));
    assert_eq!(walls(&view), [[2, 1]]);
    assert!(view.log.notices.iter().any(|notice| notice.text.ends_with("the map has no walker at [2, 3]")));
}

#[test]
fn leaving_asks_only_about_what_it_would_lose() {
    let mut fixture = Fixture::with(&[("maps/other.toml", HALL)]);
    let losses = |view: View| match view.editor.question {
        Some(Question::Unsaved { losses, .. }) => losses,
        _ => Vec::new(),
    };
    let open = |name: &str| Action::Leave(Leaving::OpenMap(name.to_owned()));
    fixture.tune("speed", 2.0);
    assert_eq!(fixture.act(open("other")).map, "other");
    fixture.act(wall(2, 1));
    assert_eq!(losses(fixture.act(open("hall"))), ["maps/other.toml"]);
    assert_eq!(walls(&fixture.act(Action::Answer(Answer::Cancel))), [[2, 1]]);
    fixture.act(open("hall"));
    assert_eq!(fixture.act(Action::Answer(Answer::Discard)).map, "hall");
    assert!(walls(&fixture.act(open("other"))).is_empty());

    fixture.act(wall(3, 1));
    assert_eq!(losses(fixture.act(Action::Leave(Leaving::Quit))), ["maps/other.toml", "walker's settings"]);
    assert!(fixture.act(Action::Answer(Answer::Save)).editor.has_quit);
    assert_eq!(fixture.read("maps/other.toml"), HALL.replace("@..", "@.#"));
    assert_eq!(fixture.read("config/enemies.toml"), ENEMIES.replace('1', "2"));
}

#[test]
fn takes_scrubbing_and_what_ifs_cover_level_edits() {
    let mut fixture = Fixture::new();
    fixture.steps(20);
    fixture.act(wall(9, 1));
    fixture.steps(70);
    assert!(walls(&fixture.act(Action::Seek(10))).is_empty());
    assert!(fixture.act(wall(3, 3)).what_if.unwrap().difference.is_some());
    fixture.act(Action::DiscardWhatIf);
    assert_eq!(walls(&fixture.act(Action::Seek(90))), [[9, 1]]);

    fixture.act(Action::Seek(10));
    fixture.act(Action::Redo);
    let view = fixture.act(Action::KeepWhatIf);
    assert!(walls(&view) == [[9, 1], [3, 3]] && pos(&view, WALKER).x < 3.0);
    let scene = fixture.studio.timeline.latest();
    let mut replay = Replay::new(scene.take().clone());
    while replay.step() {}
    assert_eq!((replay.first_difference(), replay.scene().hash()), (None, scene.hash()));
}

#[test]
fn an_imported_map_saves_what_lies_over_it_and_its_tiles_last_for_the_run() {
    let arena = "type octile\nheight 3\nwidth 5\nmap\n.....\n.....\n.....\n";
    let mut fixture = Fixture::with(&[(MAP, "import = 'arena.map'\n"), ("maps/arena.map", arena)]);
    let view = fixture.act(wall(1, 1));
    assert!(walls(&view) == [[1, 1]] && view.editor.unsaved.is_empty());
    assert!(last_notice(&view).1.contains("belongs to arena.map") && view.editor.imported.is_some());
    fixture.drag(&mut tools(Tool::Drop), &[[4.5, 0.5]]);
    let question = fixture.act(Action::Leave(Leaving::Restart)).editor.question;
    assert!(matches!(question, Some(Question::Unsaved { can_save: false, .. })));
    let view = fixture.act(Action::Answer(Answer::Discard));
    assert!(walls(&view).is_empty() && view.frame.bodies.len() == 2);
    fixture.act(Action::Save);
    assert_eq!(fixture.read(MAP), "import = 'arena.map'\n\n[[spawn]]\nkind = \"walker\"\nat = [4, 0]\n");
    assert_eq!(fixture.read("maps/arena.map"), arena);
}

#[test]
fn with_the_built_in_examples_saving_makes_a_project() {
    let mut fixture = Fixture::new();
    fixture.studio = Studio::new(Folder::default(), Options::default(), None);
    fixture.act(Action::NewEnemy { name: "hound".to_owned(), template: Template::States });
    fixture.act(Action::Leave(Leaving::NewMap { name: "cave".to_owned(), size: Cell::new(5, 3), side_view: false }));
    assert_eq!(fixture.act(Action::Save).editor.unsaved, ["maps/cave.toml", "scripts/hound.lua"]);

    let folder = |path: std::path::PathBuf| Action::Answer(Answer::Folder(path.display().to_string()));
    let question = fixture.act(folder(fixture.root.path().to_owned())).editor.question;
    assert!(matches!(question, Some(Question::Project { failure: Some(_), .. })), "that folder is in use");
    let view = fixture.act(folder(fixture.root.path().join("mine")));
    assert!(view.editor.unsaved.is_empty() && view.root.is_some() && view.map == "cave");
    assert_eq!(fixture.read("mine/maps/cave.toml"), "tiles = '''\n#####\n#.@.#\n#####\n'''\n");
    assert!(
        fixture.read("mine/scripts/hound.lua").contains("chase") && fixture.read("mine/.luarc.json").contains("Lua")
    );

    fs::write(fixture.root.path().join("mine/maps/cave.toml"), "tiles = '@......'").unwrap();
    fixture.wait_for(|studio| studio.timeline.latest().world().level().width == 7);
}

#[test]
fn each_template_is_ready_to_drop_and_attacks() {
    for template in [Template::States, Template::Tree, Template::Utility] {
        let (mut fixture, mut tools) = (Fixture::new(), tools(Tool::Drop));
        fixture.act(Action::NewEnemy { name: "hound".to_owned(), template });
        tools.kind = Some("hound".to_owned());
        fixture.drag(&mut tools, &[[5.5, 1.5], [0.5, 1.5]]);
        let view = fixture.steps(90);
        assert!(view.problems.is_empty() && view.frame.body(AgentId::PLAYER).unwrap().hp < 100.0, "{template:?}");
        assert!(fixture.read("scripts/hound.lua").starts_with("--"));
    }
}

#[test]
fn a_new_file_never_replaces_one_or_leaves_its_folder() {
    let mut fixture = Fixture::new();
    for name in ["walker", "Walker", "player", "../walker", "a b", ""] {
        let view = fixture.act(Action::NewEnemy { name: name.to_owned(), template: Template::States });
        assert_eq!((last_notice(&view).0, view.kinds.len()), (NoticeKind::Failure, 1), "{name}");
    }
    let view =
        fixture.act(Action::Leave(Leaving::NewMap { name: "hall".to_owned(), size: Cell::ONE, side_view: true }));
    assert!(view.editor.unsaved.is_empty());

    // The studio has not yet noticed this one.
    fs::write(fixture.root.path().join("scripts/hound.lua"), "return {}").unwrap();
    fixture.studio.act(Action::NewEnemy { name: "hound".to_owned(), template: Template::States });
    assert_eq!(fixture.read("scripts/hound.lua"), "return {}");
}

#[test]
fn whatever_the_mouse_does_the_scene_has_the_map_that_is_saved_and_undo_restores_the_first() {
    for seed in 0..2 {
        let (mut fixture, mut tools, mut rng) = (Fixture::new(), tools(Tool::Drop), fastrand::Rng::with_seed(seed));
        for _ in 0..120 {
            let view = fixture.studio.view();
            let action = match rng.u8(..20) {
                0 => Action::Undo,
                1 => Action::Redo,
                2 => Action::Step,
                3 => Action::Seek(rng.u32(..4)),
                4 => rng.choice([Action::KeepWhatIf, Action::DiscardWhatIf, Action::Resume]).unwrap(),
                5 => Action::Save,
                6 => {
                    let (size, offset) = (Cell::new(rng.i32(1..9), rng.i32(1..7)), Cell::splat(rng.i32(-1..2)));
                    Action::EditMap(MapEdit::Resize { size, offset })
                }
                7 => tools.delete(&view.editor.map).map_or(Action::Step, Action::EditMap),
                choice => {
                    if choice < 12 {
                        tools.choose(
                            rng.choice([Tool::Paint, Tool::Erase, Tool::Drop, Tool::Route, Tool::Area]).unwrap(),
                        );
                        tools.mode = rng.choice([PaintMode::Brush, PaintMode::Rectangle, PaintMode::Fill]).unwrap();
                    }
                    let points = [(); 2].map(|()| [rng.f32() * 8.0 - 1.0, rng.f32() * 7.0 - 1.0]);
                    fixture.drag(&mut tools, &points[..rng.usize(1..=2)]);
                    continue;
                }
            };
            assert!(fixture.act(action).problems.iter().all(|problem| !problem.diagnostic.is_error()), "seed {seed}");
        }
        fixture.act(Action::KeepWhatIf);
        fixture.act(Action::Seek(u32::MAX));
        let view = fixture.act(Action::Save);
        let mut fresh = Fixture::with(&[(MAP, &fixture.read(MAP))]);
        assert_eq!(*view.frame.level, *fresh.studio.view().frame.level, "seed {seed}");

        while fixture.act(Action::Undo).editor.can_undo {}
        fixture.act(Action::Save);
        assert_eq!(fixture.read(MAP), HALL, "seed {seed}");
    }
}
