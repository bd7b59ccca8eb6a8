use super::super::{Breakpoint, BreakpointScope};
use super::*;
use crate::session::{Ending, EntryStatus, Outcome, Verdict};

fn reason(view: &View) -> (Outcome, Vec<String>) {
    let reason = &view.inspected.as_ref().unwrap().inspection.reasons.as_ref().unwrap()[0];
    (reason.outcome, reason.reads.iter().map(ToString::to_string).collect())
}

#[test]
fn selecting_while_paused_gives_the_reasons_that_inspecting_would_have() {
    let mut inspecting = Fixture::new();
    inspecting.act(Action::Select(Some(WALKER)));
    let inspected = inspecting.steps(40);

    let mut fixture = Fixture::new();
    fixture.steps(40);
    let view = fixture.act(Action::Select(Some(WALKER)));
    assert_eq!(reason(&view), reason(&inspected));
    assert_eq!(reason(&view).0, Outcome::False);
    assert!(reason(&view).1.contains(&"cfg.goal = 5".to_owned()));
    assert_eq!(fixture.studio.timeline.latest().hash(), inspecting.studio.timeline.latest().hash());
}

#[test]
fn a_change_in_the_history_leads_to_the_tick_at_which_it_was_taken() {
    let mut fixture = Fixture::new();
    fixture.steps(300);
    let view = fixture.act(Action::Select(Some(WALKER)));
    let tick = view.inspected.as_ref().unwrap().inspection.history.last().unwrap().tick;
    let bands: Vec<_> = view.bands.iter().map(|band| (band.state.as_deref().unwrap(), band.last)).collect();
    assert!(bands.ends_with(&[("walk", tick - 1), ("rest", 300)]), "{bands:?}");
    // 2.5 tiles at 1 a second.
    assert!(tick.abs_diff(151) <= 1);
    assert_eq!(reason(&fixture.act(Action::Seek(tick))).0, Outcome::Taken);
    assert_eq!(reason(&fixture.act(Action::StepBack)).0, Outcome::False);
}

#[test]
fn a_breakpoint_pauses_on_the_tick_that_enters_the_state_or_a_child_of_it() {
    let for_walkers = BreakpointScope::Kind("walker".into());
    for (scope, entered) in [(BreakpointScope::Agent(WALKER), "rest"), (for_walkers, "done")] {
        let mut fixture = Fixture::new();
        fixture.studio.act(Action::SetBreakpoints(vec![Breakpoint { scope, state: entered.into() }]));
        fixture.studio.act(Action::Speed(8.0));
        for _ in 0..400 {
            fixture.studio.work(Duration::from_millis(10));
        }
        let view = fixture.wait_for(|_| true);
        assert_eq!((view.playing, view.selected, state(&view)), (false, Some(WALKER), "rest"));
        assert_eq!(reason(&view).0, Outcome::Taken);
    }
}

const TREE: &str = "return { defaults = { goal = 1 }, initial = 'fight', states = { fight = { selector = {
  { name = 'check', when = function(self) return world.time > self.cfg.goal end },
  { name = 'attack', sequence = { { name = 'swing', run = function() wait(0.25) end } } } } } } }";

#[test]
fn a_breakpoint_on_an_entry_pauses_each_time_that_it_is_entered() {
    // Each round of `attack` takes 16 ticks, and `fight` is entered only at the start.
    for (name, expected) in [("attack", vec![1, 17, 33, 49]), ("check", vec![61, 62]), ("fight", vec![])] {
        let mut fixture = Fixture::with(&[("scripts/walker.lua", TREE)]);
        let breakpoint = Breakpoint { scope: BreakpointScope::Agent(WALKER), state: name.into() };
        fixture.studio.act(Action::SetBreakpoints(vec![breakpoint]));
        let is_hit = |_: &u32| {
            fixture.studio.act(Action::Select(None));
            fixture.steps(1).selected.is_some()
        };
        assert_eq!((1..=62).filter(is_hit).collect::<Vec<_>>(), expected, "{name}");
    }
}

#[test]
fn entries_are_explained_in_the_past_and_in_a_what_if() {
    let mut fixture = Fixture::with(&[("scripts/walker.lua", TREE)]);
    let check = |view: View| {
        let inspection = &view.inspected.as_ref().unwrap().inspection;
        inspection.entry_status(inspection.chart.find("check").unwrap()).unwrap()
    };
    let (passed, failed) = ((EntryStatus::Ended(Ending::Succeeded), 0), (EntryStatus::Judged(Verdict::False), 0));
    fixture.steps(70);
    assert_eq!(check(fixture.act(Action::Select(Some(WALKER)))), passed);
    assert_eq!(check(fixture.act(Action::Seek(40))), failed);
    fixture.tune("goal", 0.5);
    assert_eq!(check(fixture.act(Action::Seek(45))), passed);
}

#[test]
fn a_breakpoint_on_another_agent_does_not_pause() {
    let mut fixture = Fixture::new();
    let breakpoint = Breakpoint { scope: BreakpointScope::Agent(AgentId::PLAYER), state: "rest".into() };
    fixture.studio.act(Action::SetBreakpoints(vec![breakpoint]));
    let view = fixture.steps(200);
    assert_eq!((state(&view), view.selected), ("rest", None));
}

#[test]
fn a_slider_applies_at_once_and_saving_keeps_the_rest_of_the_file() {
    let mut fixture = Fixture::new();
    fixture.steps(30);
    assert_eq!(fixture.tune("speed", 2.5).tunings.len(), 1);
    assert_walker_at(&fixture.steps(24), 4.0);

    let file = fixture.root.path().join("config/enemies.toml");
    fs::write(&file, format!("{ENEMIES}hp = 7\n")).unwrap();
    let view = fixture.act(Action::SaveSettings { kind: "walker".to_owned() });
    assert_eq!(
        fs::read_to_string(file).unwrap(),
        "# The only enemy.\n[walker]\nspeed = 2.5 # tiles a second\nhp = 7\n"
    );
    assert!(view.tunings.is_empty());
    assert_walker_at(&fixture.steps(12), 4.5);
}

#[test]
fn breakpoints_and_watches_also_pause_a_recording() {
    let mut fixture = Fixture::with(&[("scripts/walker.lua", TREE)]);
    fixture.steps(60);
    let id = fixture.act(Action::Watch("world.tick >= 40".to_owned())).watches[0].watch.id;
    fixture.act(Action::PauseOnWatch(id, true));
    let scope = BreakpointScope::Kind("walker".into());
    fixture.act(Action::SetBreakpoints(vec![Breakpoint { scope, state: "attack".into() }]));
    fixture.act(Action::Seek(5));
    let play_on = |_| {
        fixture.idle();
        fixture.studio.set_playing(true);
        while fixture.studio.playing {
            fixture.studio.work(Duration::from_millis(50));
        }
        (fixture.studio.timeline.cursor(), fixture.studio.timeline.selected())
    };
    assert_eq!([0, 1, 2, 3].map(play_on), [17, 33, 40, 49].map(|tick| (tick, Some(WALKER))));
}
