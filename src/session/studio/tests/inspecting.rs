use super::super::{Breakpoint, Who};
use super::*;
use crate::session::Outcome;

fn reason(view: &View) -> (Outcome, Vec<String>) {
    let reason = &view.focus.as_ref().unwrap().inspection.reasons.as_ref().unwrap()[0];
    (reason.outcome, reason.reads.clone())
}

#[test]
fn selecting_while_paused_gives_the_reasons_that_watching_would_have() {
    let mut watching = Bench::new();
    watching.act(Action::Select(Some(WALKER)));
    let watched = watching.steps(40);

    let mut bench = Bench::new();
    bench.steps(40);
    let view = bench.act(Action::Select(Some(WALKER)));
    assert_eq!(reason(&view), reason(&watched));
    assert_eq!(reason(&view).0, Outcome::False);
    assert!(reason(&view).1.contains(&"cfg.goal = 5".to_owned()));
    assert_eq!(bench.studio.timeline.latest().hash(), watching.studio.timeline.latest().hash());
}

#[test]
fn a_change_in_the_history_leads_to_the_tick_at_which_it_was_taken() {
    let mut bench = Bench::new();
    bench.steps(300);
    let view = bench.act(Action::Select(Some(WALKER)));
    let tick = view.focus.as_ref().unwrap().inspection.history.last().unwrap().tick;
    let bands: Vec<_> = view.bands.iter().map(|band| (band.state.as_deref().unwrap(), band.last)).collect();
    assert!(bands.ends_with(&[("walk", tick - 1), ("rest", 300)]), "{bands:?}");
    // 2.5 tiles at 1 a second.
    assert!(tick.abs_diff(151) <= 1);
    assert_eq!(reason(&bench.act(Action::Seek(tick))).0, Outcome::Taken);
    assert_eq!(reason(&bench.act(Action::StepBack)).0, Outcome::False);
}

#[test]
fn a_breakpoint_pauses_on_the_tick_that_enters_the_state_or_a_child_of_it() {
    let for_walkers = Who::Kind("walker".into());
    for (who, entered) in [(Who::Agent(WALKER), "rest"), (for_walkers, "done")] {
        let mut bench = Bench::new();
        bench.studio.act(Action::SetBreakpoints(vec![Breakpoint { who, state: entered.into() }]));
        bench.studio.act(Action::Speed(8.0));
        for _ in 0..400 {
            bench.studio.work(Duration::from_millis(10));
        }
        let view = bench.wait_for(|_| true);
        assert_eq!((view.playing, view.selected, state(&view)), (false, Some(WALKER), "rest"));
        assert_eq!(reason(&view).0, Outcome::Taken);
    }
}

#[test]
fn a_breakpoint_on_another_agent_does_not_pause() {
    let mut bench = Bench::new();
    let breakpoint = Breakpoint { who: Who::Agent(AgentId::PLAYER), state: "rest".into() };
    bench.studio.act(Action::SetBreakpoints(vec![breakpoint]));
    let view = bench.steps(200);
    assert_eq!((state(&view), view.selected), ("rest", None));
}

#[test]
fn a_slider_applies_at_once_and_saving_keeps_the_rest_of_the_file() {
    let mut bench = Bench::new();
    bench.steps(30);
    assert_eq!(bench.tune("speed", 2.5).tunings.len(), 1);
    assert_walker_at(&bench.steps(24), 4.0);

    let file = bench.root.path().join("config/enemies.toml");
    fs::write(&file, format!("{ENEMIES}hp = 7\n")).unwrap();
    let view = bench.act(Action::SaveSettings { kind: "walker".to_owned() });
    assert_eq!(
        fs::read_to_string(file).unwrap(),
        "# The only enemy.\n[walker]\nspeed = 2.5 # tiles a second\nhp = 7\n"
    );
    assert!(view.tunings.is_empty());
    assert_walker_at(&bench.steps(12), 4.5);
}
