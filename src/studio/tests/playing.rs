use super::super::timestep::FixedTimestep;
use super::*;
use crate::nav::Cell;
use crate::session::{BodyStatus, EffectKind};
use crate::studio::Leaving;

fn tap(studio: &mut Studio, name: &'static str) {
    studio.act(Action::Key { name, down: true });
    studio.act(Action::Key { name, down: false });
}

#[test]
fn real_time_becomes_ticks_at_the_chosen_speed() {
    for (speed, ticks) in [(0.1, 6), (1.0, 60), (8.0, 480), (100.0, 480)] {
        let mut fixture = Fixture::new();
        fixture.studio.act(Action::Speed(speed));
        for _ in 0..999 {
            fixture.studio.work(Duration::from_millis(1));
        }
        let view = fixture.act(Action::TogglePause);
        assert_eq!((view.last, view.reduced_speed), (ticks, None), "at {speed}");
        fixture.studio.work(Duration::from_secs(1));
        assert_eq!(fixture.studio.view().last, ticks);
    }
}

#[test]
fn a_heavy_scene_slows_down_and_says_so_and_does_not_rush_afterwards() {
    let mut timestep = FixedTimestep::new(1.0);
    for _ in 0..50 {
        timestep.accumulate(Duration::from_millis(50));
        assert!(timestep.consume_tick());
    }
    assert!((timestep.reduced_speed().unwrap() - 1.0 / 3.0).abs() < 0.03);
    assert!(std::iter::from_fn(|| timestep.consume_tick().then_some(())).count() <= 7);
}

#[test]
fn taps_between_two_ticks_all_count() {
    let mut fixture = Fixture::new();
    let start = pos(&fixture.studio.view(), AgentId::PLAYER);
    (0..3).for_each(|_| tap(&mut fixture.studio, "j"));
    tap(&mut fixture.studio, "d");
    let view = fixture.steps(10);
    assert_eq!(printed(&view), ["tap 1", "tap 2", "tap 3"]);
    let speed = fixture.studio.timeline.latest().world().agent(AgentId::PLAYER).unwrap().stats.speed;
    assert!((pos(&view, AgentId::PLAYER).x - start.x - speed / 60.0).abs() < 1e-4, "it walks for one tick");
}

#[test]
fn taps_during_a_pause_do_not_pile_up() {
    let mut fixture = Fixture::new();
    fixture.act(Action::TogglePause);
    (0..5).for_each(|_| tap(&mut fixture.studio, "j"));
    assert_eq!(printed(&fixture.steps(20)), ["tap 1"]);
}

#[test]
fn a_save_shows_while_paused_and_a_broken_one_shows_its_line() {
    let mut fixture = Fixture::new();
    fixture.steps(5);
    let view = fixture.save("config/enemies.toml", "[walker]\nspeed = 1\nradius = 0.25\n");
    assert_eq!((view.last, view.frame.appearance(view.frame.body(WALKER).unwrap()).radius), (5, 0.25));
    assert_eq!(view.log.notices.back().unwrap().text, "Reloaded config/enemies.toml");

    let view = fixture.save("scripts/walker.lua", "return {\n  oops oops\n}\n");
    assert_eq!(view.problems[0].source.as_deref(), Some("oops oops"));
    assert!(fixture.save("scripts/walker.lua", SCRIPT).problems.is_empty());
}

#[test]
fn sandbox_edits_show_at_once() {
    let mut fixture = Fixture::new();
    fixture.steps(1);
    let cell = Cell::new(4, 3);
    assert_eq!(fixture.act(Action::Edit(Edit::Paint { cell, symbol: '#' })).frame.level.symbol(cell), '#');
    let place = Vec2::new(9.5, 2.5);
    assert_eq!(
        pos(&fixture.act(Action::Edit(Edit::Drop { kind: "walker".to_owned(), pos: place })), AgentId(3)),
        place
    );
    let place = Vec2::new(20.5, 1.5);
    assert_eq!(pos(&fixture.act(Action::Edit(Edit::Drag { id: AgentId(3), pos: place })), AgentId(3)), place);

    // The first walker now walks into the wall.
    assert_eq!(fixture.steps(100).frame.body(WALKER).unwrap().status, BodyStatus::Normal);
    assert_eq!(fixture.steps(200).frame.body(WALKER).unwrap().status, BodyStatus::Stuck);
}

#[test]
fn a_hit_stays_in_the_view_for_a_moment_and_again_after_rewinding() {
    let mut fixture = Fixture::new();
    let is_hit = |view: &View| view.effects.iter().any(|it| matches!(it.kind, EffectKind::Hit { amount: 25.0, .. }));
    tap(&mut fixture.studio, "h");
    assert!(is_hit(&fixture.steps(10)));
    assert!(!is_hit(&fixture.steps(100)));
    assert!(is_hit(&fixture.act(Action::Seek(10))));
}

#[test]
fn restarting_keeps_sliders_and_switches() {
    let mut fixture = Fixture::with(&[("maps/other.toml", &HALL.replace("#.w..", "#..w."))]);
    fixture.steps(30);
    fixture.tune("speed", 2.0);
    fixture.act(Action::Edit(Edit::Invulnerable(true)));
    let view = fixture.act(Action::Leave(Leaving::Restart));
    assert_eq!((view.last, view.invulnerable), (0, true));
    assert_walker_at(&fixture.steps(30), 3.5);
    let view = fixture.act(Action::Leave(Leaving::OpenMap("other".to_owned())));
    assert_eq!((&*view.map, pos(&view, WALKER).x), ("other", 3.5));
}

#[test]
fn releases_with_no_press_do_not_delay_the_next_press() {
    let mut fixture = Fixture::new();
    // A click on a panel reaches the scripts as a release alone.
    (0..50).for_each(|_| fixture.studio.act(Action::Key { name: "j", down: false }));
    tap(&mut fixture.studio, "j");
    assert_eq!(printed(&fixture.steps(3)), ["tap 1"]);
}

#[test]
fn takes_are_listed_newest_first_and_open_from_the_list() {
    let mut fixture = Fixture::new();
    for ticks in [10, 20] {
        fixture.steps(ticks);
        fixture.act(Action::SaveTake);
    }
    fs::write(fixture.root.path().join("takes/notes.txt"), "").unwrap();
    let takes = fixture.act(Action::ListTakes).takes;
    assert_eq!(takes.iter().map(|take| take.file_name().unwrap()).collect::<Vec<_>>(), ["hall-2.take", "hall-1.take"]);
    assert_eq!(fixture.act(Action::Leave(crate::studio::Leaving::OpenTake(takes[1].clone()))).last, 10);
}

#[test]
fn the_kind_whose_script_was_saved_last_is_known() {
    let enemies = format!("{ENEMIES}[alpha]\nscript = \"wolf\"\n");
    let mut fixture = Fixture::with(&[("scripts/wolf.lua", "return {}"), ("config/enemies.toml", &enemies)]);
    let mut after = |file: &str| fixture.save(file, "return { memory = {} }").last_saved_kind.unwrap().0;
    assert_eq!(
        ["scripts/wolf.lua", "scripts/bat.lua", "scripts/walker.lua"].map(&mut after),
        ["wolf", "bat", "walker"]
    );
}
