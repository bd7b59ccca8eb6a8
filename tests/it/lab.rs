//! The lab, played with the player's keys through the public `Session`.

use foesmith::{AgentView, EventKind, Options, Session, Vec2};

use crate::project::*;

fn lab() -> Session {
    let session = Session::open(REPOSITORY, Options::default()).unwrap();
    assert_eq!(session.problems(), []);
    session
}

fn first<'a>(session: &'a Session, kind: &str) -> AgentView<'a> {
    session.agents().find(|agent| agent.kind == kind).unwrap()
}

fn distance_to_player(session: &Session, kind: &str) -> f32 {
    first(session, kind).pos.distance(first(session, "player").pos)
}

#[track_caller]
fn run_until(session: &mut Session, holds: impl Fn(&Session) -> bool) {
    let deadline = session.tick() + 30 * Session::TICKS_PER_SECOND;
    while !holds(session) {
        assert!(session.tick() < deadline, "it never happened");
        session.step();
    }
}

#[test]
fn the_default_map_is_walled_and_has_the_four_kinds() {
    let session = lab();
    let grid = session.grid();
    assert_eq!((grid.width(), grid.height()), (20, 15));
    let mut border = (0..20).flat_map(|x| [(x, 0), (x, 14)]).chain((0..15).flat_map(|y| [(0, y), (19, y)]));
    assert!(border.all(|cell| !grid.is_walkable(cell.into())));
    let mut kinds: Vec<&str> = session.agents().map(|agent| agent.kind).collect();
    kinds.sort_unstable();
    assert_eq!(kinds, ["brute", "guard", "guard", "player", "sentry", "wanderer"]);
}

#[test]
fn the_player_moves_at_its_speed_and_slides_along_walls() {
    let mut session = lab();
    let start = first(&session, "player").pos;
    session.input().press("left");
    session.step();
    assert!(first(&session, "player").vel.abs_diff_eq(Vec2::new(-5.625, 0.0), 0.01));
    session.input().press("up");
    run_until(&mut session, |session| session.tick() == 45);
    let player = first(&session, "player");
    assert!((player.pos.x - 1.0 - player.radius).abs() < 0.01 && player.pos.y < start.y - 2.8, "{player:?}");
}

#[test]
fn the_sentry_patrols_chases_within_six_tiles_and_flees_after_three_presses_of_h() {
    let mut session = lab();
    let has_speed = |session: &Session, speed: f32| (first(session, "sentry").vel.length() - speed).abs() < 0.01;
    session.step();
    assert!(first(&session, "sentry").state == "patrol" && has_speed(&session, 1.875));
    run_until(&mut session, |session| first(session, "sentry").state == "chase");
    assert!((5.8..=6.0).contains(&distance_to_player(&session, "sentry")));
    run_until(&mut session, |session| distance_to_player(session, "sentry") < 2.0);
    assert!(has_speed(&session, 3.125));

    for hp in [75.0, 50.0, 25.0] {
        assert_eq!(first(&session, "sentry").state, "chase");
        session.input().press("h");
        (0..5).for_each(|_| drop(session.step()));
        session.input().release("h");
        assert_eq!(first(&session, "sentry").hp, hp);
    }
    assert!(first(&session, "sentry").state == "flee" && has_speed(&session, 4.0625));
    run_until(&mut session, |session| distance_to_player(session, "sentry") > 8.0);
}

#[test]
fn the_brute_attacks_a_player_who_comes_near_once_a_second() {
    let mut session = lab();
    session.input().press("right");
    run_until(&mut session, |session| first(session, "brute").state == "chase");
    assert!((6.0..=6.25).contains(&distance_to_player(&session, "brute")));
    session.input().release_all();
    let events = (0..600).flat_map(|_| session.step());
    let hits: Vec<u32> =
        events.filter(|event| matches!(event.kind, EventKind::Damage { .. })).map(|event| event.tick).collect();
    assert_eq!([hits[1] - hits[0], hits[2] - hits[1]], [60, 60]);
}

#[test]
fn a_session_reloads_when_asked_and_lists_what_is_wrong() {
    let project = Project::new("return {");
    let mut session = Session::open(project.path(""), Options::default().set("foe.hp=7").unwrap()).unwrap();
    project.write(FOE, "return { initial = 'mended', states = { mended = {} } }");
    session.step();
    assert!(session.problems()[0].file == FOE && first(&session, "foe").stopped);
    session.reload();
    assert!(matches!(&session.step()[0].kind, EventKind::Reload { files, .. } if *files == [FOE]));
    assert_eq!((first(&session, "foe").state, first(&session, "foe").hp, session.problems()), ("mended", 7.0, vec![]));
    assert!(Session::open(project.path("nowhere"), Options::default()).is_err());
}
