use super::super::pace::Pace;
use super::super::{Condition, EffectKind};
use super::*;
use crate::nav::Cell;

fn tap(studio: &mut Studio, name: &'static str) {
    studio.act(Action::Key { name, down: true });
    studio.act(Action::Key { name, down: false });
}

#[test]
fn real_time_becomes_ticks_at_the_chosen_speed() {
    for (speed, ticks) in [(0.1, 6), (1.0, 60), (8.0, 480), (100.0, 480)] {
        let mut bench = Bench::new();
        bench.studio.act(Action::Speed(speed));
        for _ in 0..999 {
            bench.studio.work(Duration::from_millis(1));
        }
        let view = bench.act(Action::TogglePause);
        assert_eq!((view.last, view.shortfall), (ticks, None), "at {speed}");
        bench.studio.work(Duration::from_secs(1));
        assert_eq!(bench.studio.view().last, ticks);
    }
}

#[test]
fn a_heavy_scene_slows_down_and_says_so_and_does_not_rush_afterwards() {
    let mut pace = Pace::new(1.0);
    for _ in 0..50 {
        pace.pass(Duration::from_millis(50));
        assert!(pace.take_tick());
    }
    assert!((pace.shortfall().unwrap() - 1.0 / 3.0).abs() < 0.03);
    assert!(std::iter::from_fn(|| pace.take_tick().then_some(())).count() <= 7);
}

#[test]
fn taps_between_two_ticks_all_count() {
    let mut bench = Bench::new();
    let start = pos(&bench.studio.view(), AgentId::PLAYER);
    (0..3).for_each(|_| tap(&mut bench.studio, "j"));
    tap(&mut bench.studio, "d");
    let view = bench.steps(10);
    assert_eq!(printed(&view), ["tap 1", "tap 2", "tap 3"]);
    let speed = bench.studio.timeline.latest().world().agent(AgentId::PLAYER).unwrap().traits.speed;
    assert!((pos(&view, AgentId::PLAYER).x - start.x - speed / 60.0).abs() < 1e-4, "it walks for one tick");
}

#[test]
fn taps_during_a_pause_do_not_pile_up() {
    let mut bench = Bench::new();
    bench.act(Action::TogglePause);
    (0..5).for_each(|_| tap(&mut bench.studio, "j"));
    assert_eq!(printed(&bench.steps(20)), ["tap 1"]);
}

#[test]
fn a_save_shows_while_paused_and_a_broken_one_shows_its_line() {
    let mut bench = Bench::new();
    bench.steps(5);
    let view = bench.save("config/enemies.toml", "[walker]\nspeed = 1\nradius = 0.25\n");
    assert_eq!((view.last, view.frame.look(view.frame.body(WALKER).unwrap()).radius), (5, 0.25));
    assert_eq!(view.journal.notices.back().unwrap().text, "Reloaded config/enemies.toml");

    let view = bench.save("scripts/walker.lua", "return {\n  oops oops\n}\n");
    assert_eq!(view.problems[0].source.as_deref(), Some("oops oops"));
    assert!(bench.save("scripts/walker.lua", SCRIPT).problems.is_empty());
}

#[test]
fn sandbox_edits_show_at_once() {
    let mut bench = Bench::new();
    bench.steps(1);
    let cell = Cell::new(4, 3);
    assert_eq!(bench.act(Action::Edit(Edit::Paint { cell, symbol: '#' })).frame.level.symbol(cell), '#');
    let place = Vec2::new(9.5, 2.5);
    assert_eq!(pos(&bench.act(Action::Edit(Edit::Drop { kind: "walker".to_owned(), pos: place })), AgentId(3)), place);
    let place = Vec2::new(20.5, 1.5);
    assert_eq!(pos(&bench.act(Action::Edit(Edit::Drag { id: AgentId(3), pos: place })), AgentId(3)), place);

    // The first walker now walks into the wall.
    assert_eq!(bench.steps(100).frame.body(WALKER).unwrap().condition, Condition::Well);
    assert_eq!(bench.steps(200).frame.body(WALKER).unwrap().condition, Condition::Stuck);
}

#[test]
fn a_hit_stays_in_the_view_for_a_moment_and_again_after_rewinding() {
    let mut bench = Bench::new();
    let is_hit = |view: &View| view.effects.iter().any(|it| matches!(it.kind, EffectKind::Hit { amount: 25.0, .. }));
    tap(&mut bench.studio, "h");
    assert!(is_hit(&bench.steps(10)));
    assert!(!is_hit(&bench.steps(100)));
    assert!(is_hit(&bench.act(Action::Seek(10))));
}

#[test]
fn restarting_keeps_sliders_and_switches() {
    let mut bench = Bench::with(&[("maps/other.toml", &HALL.replace("#.w..", "#..w."))]);
    bench.steps(30);
    bench.tune("speed", 2.0);
    bench.act(Action::Edit(Edit::Invulnerable(true)));
    let view = bench.act(Action::Restart);
    assert_eq!((view.last, view.invulnerable), (0, true));
    assert_walker_at(&bench.steps(30), 3.5);
    let view = bench.act(Action::OpenMap("other".to_owned()));
    assert_eq!((&*view.map, pos(&view, WALKER).x), ("other", 3.5));
}

#[test]
fn releases_with_no_press_do_not_delay_the_next_press() {
    let mut bench = Bench::new();
    // A click on a panel reaches the scripts as a release alone.
    (0..50).for_each(|_| bench.studio.act(Action::Key { name: "j", down: false }));
    tap(&mut bench.studio, "j");
    assert_eq!(printed(&bench.steps(3)), ["tap 1"]);
}
