//! Which transition is taken, and when.

use super::rig::*;

/// Starts in `a`, beside the empty states `b` and `c`. It has the setting `delay`, and gets `ping` on tick 5.
fn machine(root: &str, a: &str) -> Rig {
    Rig::new(&format!(
        "local function yes() return true end
        local function no() return false end
        return {{
          defaults = {{ delay = 0.25 }},
          update = function(self) if world.tick == 4 then self:send('ping', {{ level = 1 }}) self:send('ping', {{ level = 2 }}) end end,
          initial = 'a',
          transitions = {{ {root} }},
          states = {{ a = {{ {a} }}, b = {{}}, c = {{}} }},
        }}"
    ))
}

#[test]
fn all_of_on_after_and_when_must_hold() {
    let rows: [(&str, &[&str]); 13] = [
        ("", &["1: a -> b"]),
        ("when = yes", &["1: a -> b"]),
        ("when = no", &[]),
        ("after = 0.5", &["31: a -> b"]),
        ("after = 0.1", &["7: a -> b"]),
        ("after = 'delay'", &["16: a -> b"]),
        ("after = 0.5, when = no", &[]),
        ("on = 'ping'", &["5: a -> b"]),
        ("on = 'pong'", &[]),
        ("on = 'ping', after = 0.05", &["5: a -> b"]),
        ("on = 'ping', after = 0.5", &[]),
        ("on = 'ping', when = function(self, event) return event.level == 2 end", &["5: a -> b"]),
        ("on = 'ping', when = function(self, event) return event.level == 3 end", &[]),
    ];
    each_row(rows, |(conditions, expected)| {
        let mut rig = machine("", &format!("transitions = {{ {{ to = 'b', {conditions} }} }}"));
        assert_eq!(rig.run(40).assert_sound().transitions(), *expected);
    });
}

#[test]
fn when_is_tested_only_if_on_and_after_hold() {
    each_row([("on = 'ping'", "5"), ("after = 0.1", "7")], |(condition, first)| {
        let rule = format!("{{ to = 'b', {condition}, when = function() print(world.tick) end }}");
        assert_eq!(machine(&rule, "").run(10).printed()[0], *first);
    });
}

#[test]
fn after_counts_from_entering_the_state_that_declares_it() {
    let mut rig = machine(
        "",
        "transitions = { { to = 'b', after = 1 } }, initial = 'a1',
        states = { a1 = { transitions = { { to = 'a2', after = 0.5 } } }, a2 = { transitions = { { to = 'c', after = 0.75 } } } }",
    );
    assert_eq!(rig.run(90).transitions(), ["31: a1 -> a2", "61: a2 -> b"]);
}

#[test]
fn min_time_delays_every_transition_without_on_that_leaves_its_state() {
    let rows = [
        ("", "min_time = 0.5, transitions = { { to = 'b' } }", "31: a -> b"),
        ("", "min_time = 'delay', transitions = { { to = 'b' } }", "16: a -> b"),
        ("{ to = 'b' }", "min_time = 0.5", "31: a -> b"),
        ("", "min_time = 0.5, transitions = { { to = 'b', on = 'ping' } }", "5: a -> b"),
        ("{ to = 'c' }", "min_time = 0.5, transitions = { { to = 'b', on = 'ping' } }", "5: a -> b"),
        ("", "min_time = 0.5, initial = 'x', states = { x = { transitions = { { to = 'y' } } }, y = {} }", "1: x -> y"),
        ("", "min_time = 0.5, initial = 'x', states = { x = { transitions = { { to = 'b' } } } }", "31: x -> b"),
        ("{ to = 'b' }", "min_time = 0.25, initial = 'x', states = { x = { min_time = 0.5 } }", "31: x -> b"),
        ("{ to = 'a', reenter = true }", "min_time = 0.5", "31: a -> a"),
    ];
    each_row(rows, |(root, a, expected)| {
        assert_eq!(machine(root, a).run(40).assert_sound().transitions()[0], *expected)
    });
}

#[test]
fn lists_are_scanned_outermost_first_in_written_order() {
    assert_eq!(machine("{ to = 'c' }", "transitions = { { to = 'b' } }").run(1).transitions(), ["1: a -> c"]);
    assert_eq!(machine("", "transitions = { { to = 'c' }, { to = 'b' } }").run(1).transitions(), ["1: a -> c"]);
}

#[test]
fn at_most_one_is_taken_in_a_tick() {
    let mut rig = Rig::new(
        "return { initial = 'a', states = {
          a = { transitions = { { to = 'b' } } }, b = { transitions = { { to = 'c' } } }, c = {} } }",
    );
    assert_eq!(rig.run(5).transitions(), ["1: a -> b", "2: b -> c"]);
}

#[test]
fn a_rule_for_every_state_does_not_enter_its_active_target_again() {
    let mut rig = machine("{ to = 'a', when = yes }", "enter = function() print('entered') end");
    assert_eq!(rig.run(10).printed(), ["entered"]);
    assert!(rig.transitions().is_empty());
}

#[test]
fn a_list_is_an_order_of_priority() {
    let mut rig = Rig::new(
        "return { initial = 'one', enter = function(self) self:damage(80) end, states = { one = {}, two = {}, three = {} },
          transitions = {
            { to = 'three', when = function(self) return self.hp < 33 end },
            { to = 'two', when = function(self) return self.hp < 66 end },
          } }",
    );
    assert_eq!(rig.run(20).assert_sound().transitions(), ["2: one -> three"]);
}

#[test]
fn an_active_target_blocks_neither_transitions_with_on_nor_other_lists() {
    assert_eq!(machine("{ to = 'a' }, { to = 'b', on = 'ping' }", "").run(5).transitions(), ["5: a -> b"]);
    assert_eq!(machine("{ to = 'a' }", "transitions = { { to = 'b' } }").run(1).transitions(), ["1: a -> b"]);
}

#[test]
fn reentering_starts_the_states_time_again() {
    let mut rig = machine("", "transitions = { { to = 'a', after = 0.25, reenter = true } }");
    assert_eq!(rig.run(50).assert_sound().transitions(), ["16: a -> a", "31: a -> a", "46: a -> a"]);
}

#[test]
fn enter_and_run_are_given_the_event_that_set_off_the_transition() {
    let mut rig = machine(
        "{ to = 'y', on = 'ping', when = function(self, event) return event.level == 2 end }",
        "initial = 'x', states = { x = { enter = function(self, event) print(event) end }, y = {
          enter = function(self, event) print(event.name, event.level) end,
          run = function(self, event) wait(0.1) print(event.name, event.level) end } }",
    );
    assert_eq!(rig.run(20).printed(), ["nil", "ping 2", "ping 2"]);
}

#[test]
fn two_states_that_flicker_get_one_warning_that_names_both() {
    let foe = "return { initial = 'hide', states = {
      hide = { transitions = { { to = 'seek' } } },
      seek = { transitions = { { to = 'hide' } } } } }";
    let mut rig = Rig::with(&[(MAP, &map("@.f.f.f")), (FOE, foe)]);
    assert!(rig.run(200).warning(FOE, &["`hide`", "`seek`", "min_time"]).line.is_some());
    assert_eq!(rig.told().len(), 1);
    assert!(!rig.foe().stopped);
}

#[test]
fn states_that_alternate_slowly_get_no_warning() {
    let mut rig = Rig::new(
        "return { initial = 'a', states = {
          a = { transitions = { { to = 'b', after = 0.1 } } }, b = { transitions = { { to = 'a' } } } } }",
    );
    assert!(rig.run(200).assert_sound().transitions().len() > 40);
}
