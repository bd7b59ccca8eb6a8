//! `run`, the functions that wait, and `done`.

use super::rig::*;

#[test]
fn waits_are_rounded_to_ticks() {
    each_row([("0", 1), ("1 / 60", 1), ("0.1", 6), ("0.105", 6), ("0.11", 7), ("2", 120)], |(seconds, ticks)| {
        passes(
            ROOM,
            &format!("wait({seconds}) assert(world.tick == 1 + {ticks} and near(world.time, world.tick / 60))"),
        );
    });
}

#[test]
fn wait_until_is_true_when_its_condition_holds_and_false_on_timeout() {
    passes(
        ROOM,
        "assert(wait_until(function() return true end) == true and world.tick == 1)
        assert(wait_until(function() return world.tick == 10 end, 1) == true and world.tick == 10)
        assert(wait_until(function() return false end, 0.5) == false and world.tick == 40)
        assert(wait_until(function() return world.tick == 500 end))",
    );
}

#[test]
fn a_sequence_can_wait_inside_pcall_and_helpers() {
    passes(
        ROOM,
        "local function pause() wait(0.5) return 7 end assert(select(2, pcall(pause)) == 7 and world.tick == 31)",
    );
}

#[test]
fn waiting_outside_run_is_an_error_that_says_where_to_wait() {
    let rows = [
        "wait(1)",
        "wait_until(function() return true end)",
        "self:walk_to(player)",
        "coroutine.wrap(function() wait(1) end)()",
    ];
    each_row(rows, |call| {
        Rig::new(&updating(&format!("\n{call} --!"))).run(1).error(FOE, &["`run`"]);
    });
}

#[test]
fn leaving_a_state_cancels_its_run_and_entering_starts_it_over() {
    let mut rig = Rig::new(
        "return { initial = 'a', states = {
          a = { run = function() print('start') wait(0.5) print('never') end, transitions = { { to = 'b', after = 0.25 } } },
          b = { transitions = { { to = 'a', after = 1 } } } } }",
    );
    assert_eq!(rig.run(120).printed(), ["start", "start"]);
}

#[test]
fn a_parents_run_goes_on_while_its_children_change() {
    let mut rig = Rig::new(
        "return { initial = 'a', states = { a = {}, b = {} },
          run = function(self) self:change_state('b') print(self.state) wait(0.5) self:change_state('a') print(self.state) end }",
    );
    assert_eq!(rig.run(60).printed(), ["b", "a"]);
}

#[test]
fn change_state_in_run_takes_effect_at_once() {
    let mut rig = Rig::new(
        "return { initial = 'a', states = { b = {}, a = { run = function(self) self:change_state('b') print('never') end } } }",
    );
    assert_eq!(rig.run(5).transitions(), ["1: a -> b"]);
    assert!(rig.assert_sound().printed().is_empty());
}

#[test]
fn a_run_that_has_returned_sends_done_once_and_does_not_repeat() {
    let mut rig = Rig::new(
        "return { run = function() print('ran') end, on = { done = function() print('done', world.tick) end } }",
    );
    assert_eq!(rig.run(10).printed(), ["ran", "done 2"]);
}

#[test]
fn done_reaches_only_the_state_whose_run_returned() {
    each_row([(1.0, 0.25, "17: foe -> second"), (0.25, 1.0, "17: foe -> outside")], |(parent, child, expected)| {
        let mut rig = Rig::new(&format!(
            "return {{ initial = 'parent', on = {{ done = function() print('the behaviour has no run') end }}, states = {{ outside = {{}}, parent = {{
              run = function() wait({parent}) end,
              transitions = {{ {{ to = 'outside', on = 'done' }} }},
              initial = 'foe',
              states = {{
                foe = {{ run = function() wait({child}) end, transitions = {{ {{ to = 'second', on = 'done' }} }} }},
                second = {{ transitions = {{ {{ to = 'foe', on = 'done' }} }} }},
              }},
            }} }} }}"
        ));
        assert_eq!(rig.run(40).transitions(), [*expected]);
        assert!(rig.printed().is_empty(), "{:?}", rig.printed());
        let warned: Vec<_> = rig.told().iter().map(|problem| (problem.is_error(), problem.line)).collect();
        assert_eq!(warned, [(false, Some(1)), (false, Some(7))], "the two that wait with no run");
    });
}

#[test]
fn an_error_in_a_sequence_has_its_own_line() {
    let mut rig = Rig::new(&sequence("wait(0.1)\nlocal target\nprint(target.pos) --!"));
    rig.run(10).error(FOE, &["nil"]);
    assert!(rig.foe().stopped);
}
