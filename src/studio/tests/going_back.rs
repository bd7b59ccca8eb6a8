//! Going back costs the last ten seconds and not the whole run. Cost is counted in ticks that are simulated again.

use super::super::details::RECENT_TICKS;
use super::super::resimulation::TICKS_RUN;
use super::super::{InspectorView, Origin, Overlays};
use super::*;
use crate::session::{Replay, Snippet};

const LENGTH: u32 = 3 * RECENT_TICKS;
const RANDOM_WALKER: &str = "return { memory = { sum = 0 }, initial = 'a', update = function(self)
    self.sum = self.sum + math.random(9) + (input.down('d') and 100 or 0) + self.cfg.speed
  end, states = {
    a = { transitions = { { to = 'b', when = function(self) return self.sum % 50 < 1 end } } },
    b = { transitions = { { to = 'a', after = 0.5 } } } } }";

/// Half a minute, played with paths on screen, and then a pause in which the spares get ready.
fn played(selected: Option<AgentId>) -> Fixture {
    let mut fixture = Fixture::with(&[("scripts/walker.lua", RANDOM_WALKER)]);
    fixture.act(Action::Show(Overlays { paths: Some((Vec2::ZERO, Vec2::splat(40.0))), ..Overlays::default() }));
    fixture.act(Action::Select(selected));
    fixture.steps(LENGTH);
    fixture.idle();
    fixture
}

fn cost<T>(work: impl FnOnce() -> T) -> u32 {
    let before = TICKS_RUN.get();
    work();
    TICKS_RUN.get() - before
}

#[test]
fn scrubbing_over_what_was_just_played_with_an_agent_selected_simulates_nothing() {
    let mut fixture = played(Some(WALKER));
    for tick in (LENGTH - RECENT_TICKS..LENGTH).rev().step_by(50) {
        assert_eq!(cost(|| assert_eq!(fixture.act(Action::Seek(tick)).inspected.unwrap().tick, tick)), 0);
    }
}

#[test]
fn inspecting_another_agent_and_then_two_edits_each_cost_at_most_ten_seconds() {
    let mut fixture = played(None);
    let mut inspect = || {
        fixture.act(Action::Select(Some(WALKER)));
        for tick in (LENGTH - RECENT_TICKS..LENGTH).rev().step_by(59) {
            assert!(fixture.act(Action::Seek(tick)).inspected.unwrap().inspection.reasons.is_some());
        }
    };
    assert_eq!(cost(&mut inspect), RECENT_TICKS + 1);
    for speed in [2.0, 3.0] {
        assert_eq!(cost(|| fixture.tune("speed", speed)), RECENT_TICKS + 1);
    }
}

#[test]
fn the_next_try_is_prepared_while_the_user_edits_however_far_back() {
    let mut fixture = played(None);
    fixture.act(Action::Seek(RECENT_TICKS));
    fixture.tune("speed", 2.0);
    for speed in [3.0, 4.0, 5.0, 6.0] {
        fixture.idle();
        assert_eq!(cost(|| fixture.tune("speed", speed)), LENGTH - RECENT_TICKS + 1);
    }
}

#[test]
fn spares_keep_up_with_play_and_outlast_a_resume() {
    let mut fixture = played(None);
    fixture.steps(100);
    assert_eq!(cost(|| fixture.idle()), 3 * 100);
    fixture.act(Action::Seek(LENGTH));
    assert!(cost(|| fixture.act(Action::Resume)) <= RECENT_TICKS);
    fixture.steps(200);
    assert!(cost(|| fixture.act(Action::Select(Some(WALKER)))) <= RECENT_TICKS + 200);
}

#[test]
fn after_any_mix_of_actions_the_inspector_and_the_watches_show_what_a_replay_gives() {
    let watch = Snippet::parse("self.sum").unwrap();
    for seed in 0..4 {
        let (mut fixture, mut random) =
            (Fixture::with(&[("scripts/walker.lua", RANDOM_WALKER)]), fastrand::Rng::with_seed(seed));
        fixture.act(Action::Select(Some(WALKER)));
        fixture.act(Action::Watch(watch.code.clone()));
        fixture.steps(RECENT_TICKS + 200);
        for round in 0..40 {
            let last = fixture.studio.timeline.last();
            let speed = Value::Number(random.u8(..4).into());
            fixture.studio.act(match random.u8(..12) {
                0 => Action::Edit(Edit::Tune(Override { kind: "walker".into(), key: "speed".into(), value: speed })),
                1 => Action::Console(format!("self.sum = {round}"), Origin::Typed),
                2 => Action::Select(random.choice([WALKER, WALKER, AgentId::PLAYER])),
                3..=5 => Action::Seek(last.saturating_sub(random.u32(..120))),
                6 => Action::Seek(random.u32(last / 2..=last)),
                7 => Action::Key { name: "d", down: random.bool() },
                8 => Action::KeepWhatIf,
                9 => Action::DiscardWhatIf,
                _ => Action::Resume,
            });
            match random.u8(..4) {
                0 => continue,
                1 => _ = fixture.idle(),
                _ => _ = fixture.wait_for(|_| true),
            }
            let view = fixture.steps(random.u32(..3) * 60);
            let (id, mut replay) =
                (view.selected.unwrap(), Replay::new(fixture.studio.timeline.latest().take().clone()));
            replay.scene_mut().explain(Some(id));
            while replay.scene().tick() < view.cursor && replay.step() {}
            let facts = |it: &InspectorView| format!("{:?}", (it.tick, &it.inspection.memory, &it.inspection.reasons));
            let expected = InspectorView::new(replay.scene_mut(), id).unwrap();
            assert_eq!(facts(&view.inspected.unwrap()), facts(&expected), "seed {seed}, round {round}");
            let expected = replay.scene_mut().evaluate_watch(Some(WALKER), &watch);
            assert_eq!(view.watches[0].value, Some(expected), "seed {seed}, round {round}");
        }
    }
}
