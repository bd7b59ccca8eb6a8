use super::*;

/// Two seconds of walking, scrubbed back to the first.
fn in_the_past() -> Fixture {
    let mut fixture = Fixture::new();
    fixture.steps(120);
    fixture.act(Action::Seek(60));
    fixture
}

/// Where the walker's old and new trails end.
fn trail_ends(view: &View) -> [Vec2; 2] {
    let [trails] = &view.what_if.as_ref().unwrap().trails[..] else { panic!("only the walker should differ") };
    assert_eq!(trails.agent, WALKER);
    [&trails.old, &trails.new].map(|trail| trail.last().unwrap().pos)
}

#[test]
fn a_slider_in_the_past_gives_two_trails_and_the_first_tick_that_differs() {
    let mut fixture = in_the_past();
    let view = fixture.tune("speed", 0.25);
    let difference = view.what_if.as_ref().unwrap().difference.unwrap();
    assert_eq!((difference.tick, difference.agent), (61, WALKER));
    let [old, new] = trail_ends(&view);
    assert!((old.x - 4.5).abs() < 0.002 && (new.x - 3.75).abs() < 0.002, "{old} {new}");

    let view = fixture.act(Action::Seek(120));
    assert_walker_at(&view, 3.75);
    assert_eq!(view.what_if.unwrap().old_frame.unwrap().body(WALKER).unwrap().pos, old);
}

#[test]
fn a_difference_that_comes_later_is_marked_when_it_comes() {
    let mut fixture = in_the_past();
    assert!(fixture.tune("goal", 20.0).what_if.unwrap().difference.is_none());
    // It passes 4.01 in its 91st tick, and notices in the next.
    assert_eq!(fixture.tune("goal", 4.01).what_if.unwrap().difference.unwrap().tick, 92);
}

#[test]
fn every_save_redraws_the_trails_from_the_same_tick() {
    let mut fixture = in_the_past();
    let going = |way: &str| SCRIPT.replace("vec(self.cfg.speed, 0)", way);
    let view = fixture.save("scripts/walker.lua", &going("vec(0, -1)"));
    assert!(trail_ends(&view)[1].distance(Vec2::new(3.5, 2.5)) < 0.002);
    fixture.act(Action::Seek(100));
    let view = fixture.save("scripts/walker.lua", &going("vec(-1, 0)"));
    assert!(trail_ends(&view)[1].distance(Vec2::new(2.5, 3.5)) < 0.002);
}

#[test]
fn the_recorded_inputs_play_again() {
    let mut fixture = Fixture::new();
    fixture.steps(20);
    fixture.studio.act(Action::Key { name: "d", down: true });
    let played = pos(&fixture.steps(20), AgentId::PLAYER);
    fixture.studio.act(Action::ReleaseKeys);
    fixture.act(Action::Seek(0));
    fixture.tune("speed", 3.0);
    let view = fixture.act(Action::Seek(40));
    assert_eq!(pos(&view, AgentId::PLAYER), played);
    assert_walker_at(&view, 4.5);
}

#[test]
fn keeping_the_new_future_makes_it_the_run() {
    let mut fixture = in_the_past();
    fixture.tune("speed", 0.5);
    let view = fixture.act(Action::KeepWhatIf);
    assert_eq!((view.live, view.cursor, view.tunings.len()), (true, 120, 1));
    assert_walker_at(&fixture.steps(60), 4.5);
    assert_walker_at(&fixture.act(Action::Seek(90)), 3.75);
    assert_walker_at(&fixture.act(Action::Seek(30)), 3.0);
}

#[test]
fn resuming_inside_a_what_if_goes_on_from_the_new_future() {
    let mut fixture = in_the_past();
    fixture.tune("speed", 0.5);
    fixture.act(Action::Seek(90));
    assert_eq!(fixture.act(Action::Resume).last, 90);
    assert_walker_at(&fixture.steps(30), 4.0);
}

#[test]
fn returning_to_the_old_future_keeps_its_past_and_applies_saved_files_from_the_present() {
    let mut fixture = in_the_past();
    fixture.tune("goal", 3.0);
    fixture.save("config/enemies.toml", "[walker]\nspeed = 0.5\n");
    let view = fixture.act(Action::DiscardWhatIf);
    assert!(view.what_if.is_none() && view.tunings.is_empty());
    assert_walker_at(&fixture.act(Action::Seek(120)), 4.5);
    assert_walker_at(&fixture.steps(30), 4.75);
}

#[test]
fn the_inspector_explains_the_new_future() {
    let mut fixture = in_the_past();
    fixture.act(Action::Select(Some(WALKER)));
    fixture.tune("goal", 9.0);
    let view = fixture.act(Action::Seek(70));
    let inspected = view.inspected.unwrap();
    assert_eq!(inspected.tick, 70);
    assert!(
        inspected.inspection.reasons.as_ref().unwrap()[0].reads.iter().any(|read| read.to_string() == "cfg.goal = 9")
    );
}

#[test]
fn a_save_in_the_past_brings_later_saves_of_other_files_with_it() {
    let mut fixture = Fixture::new();
    fixture.steps(90);
    fixture.save("config/enemies.toml", "[walker]\nspeed = 0.5\n");
    fixture.steps(30);
    fixture.act(Action::Seek(60));
    let view = fixture.save("scripts/walker.lua", &SCRIPT.replace("vec(self.cfg.speed, 0)", "vec(0, -self.cfg.speed)"));
    assert!(trail_ends(&view)[1].distance(Vec2::new(3.5, 3.0)) < 0.002);
}

#[test]
fn a_kept_future_too_long_to_store_shows_none_of_the_old_ones_pictures() {
    let crowd = format!("{HALL}[[spawn]]\nkind = \"walker\"\ncount = 90\nset = {{ solid = false }}\n");
    let game = format!("{GAME}[limits]\nhistory_mb = 1\n");
    let mut fixture = Fixture::with(&[("config/game.toml", &game), ("maps/hall.toml", &crowd)]);
    fixture.steps(120);
    fixture.act(Action::Seek(10));
    fixture.tune("speed", 0.0);
    fixture.act(Action::KeepWhatIf);
    assert_walker_at(&fixture.act(Action::Seek(40)), 2.5 + 10.0 / 60.0);
}

#[test]
fn what_a_forgotten_future_printed_is_forgotten_too() {
    for (is_what_if, ending) in [(false, Action::Resume), (true, Action::Resume), (true, Action::KeepWhatIf)] {
        let script = "return { update = function() if world.tick % 10 == 0 then print(world.tick) end end }";
        let mut fixture = Fixture::with(&[("scripts/walker.lua", script)]);
        fixture.steps(40);
        fixture.act(Action::Seek(20));
        if is_what_if {
            fixture.save("scripts/walker.lua", "return {}");
            fixture.act(Action::Seek(35));
        }
        assert_eq!(printed(&fixture.act(ending)), ["10", "20"]);
    }
}
