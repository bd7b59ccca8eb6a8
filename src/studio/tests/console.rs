use super::super::{Origin, WatchView, complete};
use super::*;

fn enter(fixture: &mut Fixture, code: &str) -> View {
    fixture.act(Action::Console(code.to_owned(), Origin::Typed))
}

fn answer(view: &View) -> Result<&str, &str> {
    view.console.back().unwrap().evaluation.as_ref().unwrap().result.as_deref().map_err(String::as_str)
}

fn value(watch: &WatchView) -> &str {
    &watch.value.as_ref().unwrap().as_ref().unwrap().text
}

/// Two seconds of walking, with the walker selected.
fn walked() -> Fixture {
    let mut fixture = Fixture::new();
    fixture.act(Action::Select(Some(WALKER)));
    fixture.steps(120);
    fixture
}

#[test]
fn a_question_about_the_past_is_answered_there_and_starts_no_what_if() {
    let mut fixture = walked();
    fixture.act(Action::Seek(60));
    let view = enter(&mut fixture, "self.pos.x");
    assert_eq!((answer(&view), view.what_if.is_some()), (Ok("3.5"), false));
}

#[test]
fn a_change_in_the_past_starts_a_what_if_and_later_lines_wait_for_it() {
    let mut fixture = walked();
    fixture.act(Action::Seek(60));
    for code in ["self:change_state('done')", "self.hits = 5 return self.hits + 1"] {
        fixture.studio.act(Action::Console(code.to_owned(), Origin::Typed));
    }
    let view = enter(&mut fixture, "self.state, self.hits");
    let answers: Vec<_> = view.console.iter().map(|entry| entry.evaluation.clone().unwrap().result.unwrap()).collect();
    assert_eq!(answers, ["", "6", "\"rest\", 5"]);
    assert_eq!(view.what_if.unwrap().difference.unwrap().tick, 60);
    assert_walker_at(&fixture.act(Action::KeepWhatIf), 3.5);
}

#[test]
fn a_failed_change_from_the_inspector_is_a_notice() {
    let view = walked().act(Action::Console("self.hits = many".to_owned(), Origin::Inspector));
    assert!(view.log.notices.back().unwrap().text.contains("`many` is not defined"));
}

#[test]
fn a_watch_is_plotted_over_the_ticks_before_it_and_in_both_futures() {
    let mut fixture = walked();
    assert_eq!(value(&fixture.act(Action::Watch("self.pos.x".to_owned())).watches[0]), "4.5");
    let plot = fixture.idle().watches.remove(0).plot;
    assert!((0..=120).all(|tick| (plot.get(tick).unwrap() - (2.5 + tick as f32 / 60.0)).abs() < 0.002));

    fixture.act(Action::Seek(60));
    fixture.tune("speed", 0.0);
    let watch = fixture.act(Action::Seek(120)).watches.remove(0);
    assert_eq!(value(&watch), "3.5");
    assert!((watch.plot.get(120).unwrap() - watch.new_plot.unwrap().get(120).unwrap() - 1.0).abs() < 0.002);
    let kept = fixture.act(Action::KeepWhatIf).watches.remove(0).plot;
    assert_eq!([30, 120].map(|tick| (kept.get(tick).unwrap() * 10.0).round()), [30.0, 35.0]);
}

#[test]
fn a_watch_pauses_each_time_that_it_becomes_true() {
    let mut fixture = walked();
    let id = fixture.act(Action::Watch("world.tick % 100 >= 90".to_owned())).watches[0].watch.id;
    fixture.act(Action::PauseOnWatch(id, true));
    for expected in [190, 290] {
        fixture.studio.act(Action::TogglePause);
        (0..300).for_each(|_| _ = fixture.studio.work(Duration::from_millis(20)));
        let view = fixture.wait_for(|_| true);
        assert_eq!((view.playing, view.last), (false, expected));
    }
}

#[test]
fn a_watch_keeps_its_agent_outlasts_a_restart_and_is_no_edit() {
    let (mut fixture, plain) = (walked(), walked());
    fixture.act(Action::Watch("self.kind".to_owned()));
    assert_eq!(
        fixture.studio.timeline.latest().take().fingerprint(),
        plain.studio.timeline.latest().take().fingerprint()
    );
    fixture.act(Action::Select(Some(AgentId::PLAYER)));
    assert_eq!(value(&fixture.act(Action::Leave(crate::studio::Leaving::Restart)).watches[0]), "\"walker\"");
    assert!(answer(&fixture.act(Action::Watch("x = 1".to_owned()))).unwrap_err().contains("is an expression"));
}

#[test]
fn names_complete_from_the_api_and_the_selected_agent() {
    let mut fixture = walked();
    let view = enter(&mut fixture, "self.plan = { goal = 1, gait = 2 }");
    let rows = [
        ("wai", "wait wait_until"),
        ("1 + self:move", "move move_to"),
        ("self.h", "hits home hp"),
        ("self.plan.g", "gait goal"),
        ("self.cfg.go", "goal"),
        ("player.h", "home hp"),
        ("'at '..self.pos:l", "length limited"),
        ("math.fl", "floor"),
        ("world.ti", "tick time"),
        ("self:change_state(\"", "done rest walk"),
        ("print('wai", ""),
        ("é ", ""),
    ];
    for (typed, expected) in rows {
        let (start, choices) = complete(typed, &view.api_names, view.inspected.as_deref());
        assert_eq!(choices.join(" "), expected, "{typed}");
        assert!(choices.iter().all(|choice| choice.starts_with(&typed[start..])), "{typed}");
    }
}

#[test]
fn a_state_that_is_forced_while_paused_has_its_band_from_that_tick() {
    let mut fixture = walked();
    let last_band = |view: View| view.bands.last().map(|band| (band.state.clone().unwrap(), band.first, band.last));
    assert_eq!(last_band(enter(&mut fixture, "self:change_state('done')")), Some(("rest".into(), 120, 120)));
    assert_eq!(last_band(fixture.steps(5)), Some(("rest".into(), 120, 125)));
}

#[test]
fn a_line_that_waits_for_a_past_tick_does_not_follow_the_user_to_the_present() {
    let mut fixture = walked();
    fixture.act(Action::Seek(60));
    fixture.studio.act(Action::Console("self:despawn()".to_owned(), Origin::Typed));
    let view = fixture.act(Action::Seek(u32::MAX));
    assert_eq!(answer(&view), Err("cancelled"));
    assert_walker_at(&view, 4.5);
}

#[test]
fn a_watch_takes_the_agent_that_was_selected_since_the_last_view() {
    let mut fixture = walked();
    fixture.studio.act(Action::Select(Some(AgentId::PLAYER)));
    assert_eq!(value(&fixture.act(Action::Watch("self.kind".to_owned())).watches[0]), "\"player\"");
}

#[test]
fn a_watch_that_never_says_self_still_asks_as_its_agent() {
    let code = "#world.agents({ hostile = true })";
    assert_eq!(value(&walked().act(Action::Watch(code.to_owned())).watches[0]), "1");
}
