//! Side views, through a project's files and the player's keys.

use std::fs;

use foesmith::{Options, Session, Vec2};
use tempfile::TempDir;

/// The ledge is four tiles above the floor.
const MAP: &str = "gravity = 40
tiles = '''
..............
.........@....
........####..
..............
..............
.s............
'''
legend = { s = 'sentry' }
";

fn project(enemies: &str) -> (TempDir, Session) {
    let folder = TempDir::new().unwrap();
    let sentry = include_str!("../../scripts/sentry.lua");
    for (path, text) in [("maps/ledge.toml", MAP), ("scripts/sentry.lua", sentry), ("config/enemies.toml", enemies)] {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let session = Session::open(folder.path(), Options::default().map("ledge")).unwrap();
    assert!(session.problems().is_empty(), "{:?}", session.problems());
    (folder, session)
}

/// Where the first agent of a kind is after each of the next ticks.
fn trail(session: &mut Session, kind: &str, ticks: u32) -> Vec<Vec2> {
    let step = |_| {
        session.step();
        session.agents().find(|agent| agent.kind == kind).unwrap().pos
    };
    (0..ticks).map(step).collect()
}

#[test]
fn raising_jump_height_while_playing_brings_a_waiting_sentry_up_the_ledge() {
    let (folder, mut session) = project("[sentry]\njump_height = 3\n");
    let waiting = trail(&mut session, "sentry", 600);
    assert!(waiting[10..].iter().all(|pos| pos.y == 5.625), "it never hops");
    assert!((waiting[599].x - 9.5).abs() < 0.01, "it waits beneath the player: {}", waiting[599]);

    fs::write(folder.path().join("config/enemies.toml"), "[sentry]\njump_height = 4\n").unwrap();
    session.reload();
    let end = trail(&mut session, "sentry", 180)[179];
    assert!(end.distance(Vec2::new(9.5, 1.625)) < 0.8 && end.y == 1.625, "{end}");
}

#[test]
fn the_player_jumps_higher_the_longer_space_is_held() {
    let heights = [1, 8, 60].map(|held| {
        let mut session = Session::open(env!("CARGO_MANIFEST_DIR"), Options::default().map("platforms")).unwrap();
        let floor = trail(&mut session, "player", 20)[19].y;
        session.input().press("space");
        let mut flight = trail(&mut session, "player", held);
        session.input().release("space");
        flight.extend(trail(&mut session, "player", 60));
        assert_eq!(flight[flight.len() - 1].y, floor);
        flight.iter().map(|pos| floor - pos.y).fold(0.0, f32::max)
    });
    assert!(heights[0] < 1.0 && (1.5..2.5).contains(&heights[1]) && (heights[2] - 3.0).abs() < 0.01, "{heights:?}");
}
