use super::super::Task;
use super::*;
use crate::session::{Frame, Replay, Take};

#[test]
fn scrubbing_shows_a_stored_tick_with_no_work() {
    let mut fixture = Fixture::new();
    fixture.steps(120);
    fixture.studio.act(Action::Seek(60));
    let view = fixture.studio.view();
    assert_eq!((view.frame.tick, view.live, view.task), (60, false, None));
    assert_walker_at(&view, 3.5);
}

#[test]
fn playing_in_the_past_shows_the_recording_and_stops_at_the_present() {
    let mut fixture = Fixture::new();
    fixture.steps(30);
    fixture.act(Action::Seek(10));
    fixture.act(Action::TogglePause);
    for _ in 0..100 {
        fixture.studio.work(Duration::from_millis(10));
    }
    let view = fixture.studio.view();
    assert_eq!((view.cursor, view.last, view.playing, view.live), (30, 30, false, true));
}

#[test]
fn resuming_gives_the_run_that_stopping_there_would_have() {
    let play = |ticks| {
        let mut fixture = Fixture::new();
        fixture.studio.act(Action::Key { name: "d", down: true });
        fixture.steps(20);
        fixture.studio.act(Action::Key { name: "d", down: false });
        fixture.tune("speed", 2.0);
        fixture.steps(ticks);
        fixture
    };
    let mut fixture = play(100);
    fixture.act(Action::Seek(50));
    let view = fixture.act(Action::Resume);
    assert_eq!((view.last, view.live, view.playing), (50, true, true));
    fixture.steps(10);
    assert_eq!(fixture.studio.timeline.latest().hash(), play(40).studio.timeline.latest().hash());
}

#[test]
fn resuming_from_before_a_save_goes_on_with_the_saved_file() {
    let mut fixture = Fixture::new();
    fixture.steps(60);
    fixture.save("config/enemies.toml", "[walker]\nspeed = 3\n");
    fixture.steps(10);
    fixture.act(Action::Seek(30));
    fixture.act(Action::Resume);
    assert_walker_at(&fixture.steps(20), 2.5 + 0.5 + 1.0);
}

#[test]
fn history_stays_within_its_cap_and_forgotten_ticks_are_simulated_again() {
    let crowd = format!("{HALL}[[spawn]]\nkind = \"walker\"\ncount = 90\nset = {{ solid = false }}\n");
    let game = format!("{GAME}[limits]\nhistory_mb = 1\n");
    let mut fixture = Fixture::with(&[("config/game.toml", &game), ("maps/hall.toml", &crowd)]);
    let early = fixture.steps(20).frame;
    let view = fixture.steps(500);
    assert!(view.first_stored > 20 && (900_000..=1 << 20).contains(&view.memory.0), "{:?}", view.memory);

    fixture.studio.act(Action::Seek(20));
    assert_eq!(fixture.studio.view().task, Some((Task::Rewinding, 0.0)));
    assert_eq!(fixture.wait_for(|_| true).frame.bodies, early.bodies);
}

#[test]
fn cancelling_a_rewind_leaves_the_run_as_it_was() {
    let mut fixture = Fixture::new();
    fixture.steps(100);
    for action in [Action::Seek(50), Action::Resume, Action::Cancel] {
        fixture.studio.act(action);
    }
    let view = fixture.wait_for(|_| true);
    assert_eq!((view.cursor, view.last, view.playing), (50, 100, false));
}

#[test]
fn a_saved_take_opens_on_the_timeline_without_its_files() {
    let mut fixture = Fixture::new();
    fixture.steps(30);
    fixture.tune("speed", 2.0);
    let played = fixture.steps(30);
    fixture.act(Action::SaveTake);
    let view = fixture.act(Action::SaveTake);
    assert_eq!(view.log.notices.back().unwrap().text, "Saved takes/hall-2.take");

    let take = Take::load(&fixture.root.path().join("takes/hall-1.take")).unwrap();
    let mut other = Fixture::with(&[("scripts/walker.lua", "return {}")]);
    other.studio = Studio::new(Folder::open(Some(other.root.path())).unwrap(), Options::default(), Some(take));
    assert_eq!(other.studio.view().task, Some((Task::OpeningTake, 0.0)));
    let view = other.wait_for(|_| true);
    assert_eq!((view.cursor, view.last, view.playing), (0, 60, false));
    assert_eq!(other.act(Action::Seek(60)).frame.bodies, played.frame.bodies);
}

#[test]
fn after_any_mix_of_actions_the_stored_frames_are_those_of_the_take() {
    for seed in 0..6 {
        let (mut fixture, mut random) = (Fixture::new(), fastrand::Rng::with_seed(seed));
        for _ in 0..60 {
            let pos = Vec2::new(random.f32() * 29.0, random.f32() * 6.0);
            let speed = Value::Number(random.f64() * 4.0);
            let action = match random.u8(..16) {
                0 => Action::Edit(Edit::Tune(Override { kind: "walker".into(), key: "speed".into(), value: speed })),
                1 => Action::Edit(Edit::Drag { id: AgentId(random.u32(1..5)), pos }),
                2 => Action::Edit(Edit::Drop { kind: "walker".into(), pos }),
                3 => Action::Edit(Edit::Remove(AgentId(random.u32(2..5)))),
                4 => Action::Edit(Edit::Paint { cell: pos.as_ivec2(), symbol: '#' }),
                5 => Action::Select(Some(AgentId(random.u32(1..5)))),
                6 | 7 => Action::Seek(random.u32(..=fixture.studio.timeline.last())),
                8 => Action::Key { name: "d", down: random.bool() },
                9 => Action::KeepWhatIf,
                10 => Action::DiscardWhatIf,
                11 => Action::Cancel,
                12 => Action::SaveSettings { kind: "walker".into() },
                _ => Action::Resume,
            };
            fixture.studio.act(action);
            // Often the next action comes before this one has been simulated.
            if random.bool() {
                let view = fixture.wait_for(|_| true);
                assert_eq!(view.frame.tick, view.cursor, "seed {seed}");
                fixture.steps(random.u32(..8));
            }
        }
        fixture.act(Action::KeepWhatIf);
        let mut replay = Replay::new(fixture.studio.timeline.latest().take().clone());
        while replay.step() {
            let stored = fixture.studio.timeline.frame(replay.scene().tick()).unwrap();
            assert_eq!(stored.bodies, Frame::capture(replay.scene(), None).bodies, "seed {seed}, tick {}", stored.tick);
        }
        assert_eq!(replay.first_difference(), None, "seed {seed}");
    }
}
