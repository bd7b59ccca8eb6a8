//! Behaviour trees and utility, by example. `tree_properties.rs` checks the rules on random trees.

use super::rig::*;

/// `entry(name, keys)` prints `+name` on entering and `-name` on leaving, each with the tick.
const HELPERS: &str = "local function entry(name, keys) keys.name = name \
    keys.enter = function() print(world.tick .. '+' .. name) end \
    keys.exit = function() print(world.tick .. '-' .. name) end return keys end \
    local function idle() end \
    local function during(first, last) return function() return world.tick >= first and world.tick <= last end end \
    local function takes(ticks, result) return function() wait(ticks / 60) return result end end";

fn tree(keys: &str) -> String {
    format!("{HELPERS} return {{ {keys} }}")
}

fn course(keys: &str, ticks: u32) -> String {
    Rig::new(&tree(keys)).run(ticks).assert_sound().printed().join(" ")
}

#[test]
fn an_interrupted_entry_exits_once_however_deep_and_starts_from_its_beginning() {
    let keys = "selector = { entry('flee', { when = during(5, 6), update = idle }),
      entry('attack', { sequence = { entry('close', { run = takes(2) }),
        entry('hit', { random = { entry('jab', { run = takes(9) }) } }) } }) }";
    assert_eq!(
        course(keys, 8),
        "1+attack 1+close 3-close 3+hit 3+jab 5-jab 5-hit 5-attack 5+flee 7-flee 7+attack 7+close"
    );
    assert_eq!(
        Rig::new(&tree(keys)).run(8).transitions(),
        ["1: foe -> close", "3: close -> jab", "5: jab -> flee", "7: flee -> close"]
    );
}

#[test]
fn an_earlier_entry_that_has_failed_interrupts_only_once_it_is_ready_anew() {
    each_row(
        [
            ("", "1+try 1-try 1+rest"),
            ("when = function() return world.tick ~= 9 end", "1+try 1-try 1+rest 10-rest 10+try 10-try 10+rest"),
            ("cooldown = 0.25", "1+try 1-try 1+rest 16-rest 16+try 16-try 16+rest"),
        ],
        |(key, expected)| {
            let keys = format!(
                "selector = {{ entry('try', {{ run = function() return false end, {key} }}), entry('rest', {{ update = idle }}) }}"
            );
            assert_eq!(course(&keys, 20), *expected);
        },
    );
}

#[test]
fn an_entry_that_would_finish_as_it_is_interrupted_exits_once() {
    let keys = "selector = { entry('flee', { when = during(4, 9), update = idle }), entry('jab', { run = takes(3) }) }";
    assert_eq!(course(keys, 6), "1+jab 4-jab 4+flee");
}

#[test]
fn scores_that_hover_round_each_other_do_not_flicker() {
    let keys = |margin: &str| {
        format!(
            "{margin} utility = {{ entry('a', {{ update = idle, score = function() return 1 + 0.04 * (-1) ^ world.tick end }}),
              entry('b', {{ update = idle, score = function() return 1 end }}) }}"
        )
    };
    assert_eq!(course(&keys(""), 120), "1+b");
    assert_eq!(course(&keys("margin = 0,"), 3), "1+b 2-b 2+a 3-a 3+b");
    Rig::new(&tree(&keys("margin = 0,"))).run(30).warning(FOE, &["`a` and `b`", "every tick"]);
}

#[test]
fn a_running_entry_that_survives_a_reload_goes_on() {
    let [a, b, c] =
        ["entry('a', { run = takes(1) })", "entry('b', { update = idle, timeout = 0.5 })", "entry('c', {})"];
    let never = "entry('never', { when = idle })";
    each_row(
        [
            format!("selector = {{ {never}, {b}, {a} }}"),
            format!("selector = {{ {b}, {c}, {never} }}"),
            format!("sequence = {{ {a}, {c}, {b} }}"),
            format!("random = {{ entry('new', {{ selector = {{ {b} }} }}) }}"),
        ],
        |keys| {
            let mut rig = Rig::new(&tree(&format!("sequence = {{ {a}, {b} }}")));
            rig.run(5).forget().save(FOE, &tree(keys)).run(27).assert_sound();
            assert_eq!(rig.printed().first(), Some(&"32-b"), "it was entered on tick 2");
        },
    );
}

#[test]
fn a_reload_that_removes_the_running_entry_starts_its_list_over_and_keeps_cooldowns() {
    let keys = "selector = { entry('slam', { cooldown = 1, run = takes(1) }), entry('old', { update = idle }) }";
    let mut rig = Rig::new(&tree(keys));
    rig.run(5).forget().replace(FOE, "'old'", "'new'").run(57).assert_sound();
    assert_eq!(rig.printed(), ["6+new", "62-new", "62+slam"]);
}

#[test]
fn entries_that_all_end_at_once_make_one_round_a_tick() {
    let many = |keys: &str| (1..=40).map(|n| format!("entry('e{n}', {{ {keys} }}),")).collect::<String>();
    let toggles = "entry('a', { score = function(self) return self.on and 1 end, run = function(self) self.on = false return false end }),
      entry('b', { score = function(self) return not self.on and 1 end, run = function(self) self.on = true return false end })";
    each_row(
        [
            (format!("sequence = {{ {} }}", many("")), 40),
            (format!("sequence = {{ {} }}", many("run = idle")), 40),
            (format!("selector = {{ {} }}", many("run = function() return false end")), 40),
            (
                format!(
                    "utility = {{ {} }}",
                    many("score = function() return 1 end, run = function() return false end")
                ),
                40,
            ),
            (format!("utility = {{ {toggles} }}"), 2),
            (format!("random = {{ {} }}", many("")), 1),
            ("selector = { entry('only', {}) }".to_owned(), 1),
        ],
        |(keys, entries)| assert_eq!(course(keys, 20).matches('+').count(), 20 * entries),
    );
}

#[test]
fn a_state_whose_list_ends_gets_done_with_ok() {
    let keys = "initial = 'fight', states = { rest = { run = takes(1, false), transitions = {
          { to = 'fight', on = 'done', when = function(_, event) return event.ok == false end } } },
        fight = { on = { done = function(_, event) print(world.tick, event.ok) end },
          transitions = { { to = 'rest', on = 'done', when = function(_, event) return event.ok end } },
          sequence = { entry('jab', { run = function() wait(0) return world.tick > 2 end }) } } }";
    assert_eq!(course(keys, 7), "1+jab 2-jab 3 false 3+jab 4-jab 5 true 7+jab");
}

#[test]
fn an_entry_hears_its_done_before_it_is_left_and_a_transition_beats_its_list() {
    let keys = "sequence = {
      entry('a', { run = takes(1), on = { done = function(_, event) print(event.ok) end } }),
      entry('b', { run = takes(1, false), transitions = { { to = 'd', on = 'done' } } }),
      entry('c', {}), entry('d', { run = takes(9) }) }";
    assert_eq!(course(keys, 4), "1+a true 2-a 2+b 3-b 3+d");
}

#[test]
fn any_entry_can_be_a_target_and_its_list_goes_on_from_there() {
    let tree_of = |jump: &str| {
        format!(
            "{jump}, sequence = {{ entry('a', {{ run = takes(9) }}),
              entry('b', {{ sequence = {{ entry('b1', {{}}), entry('b2', {{ run = takes(1) }}) }} }}),
              entry('c', {{ initial = 'c1', states = {{ c1 = {{ transitions = {{ {{ to = 'c2', after = 0 }} }} }}, c2 = {{}} }} }}) }}"
        )
    };
    let by_transition = tree_of("transitions = { { to = 'b2', when = during(2, 2) } }");
    assert_eq!(course(&by_transition, 9), "1+a 2-a 2+b 2+b2 3-b2 3-b 3+c");
    assert_eq!(Rig::new(&tree(&by_transition)).run(9).foe().state, "c2");
    let by_call = tree_of("update = function(self) if world.tick == 2 then self:change_state('b') end end");
    assert_eq!(course(&by_call, 9), "1+a 2-a 2+b 2+b1 2-b1 2+b2 4-b2 4-b 4+c");
}

#[test]
fn entries_get_their_lists_event_and_their_scores_target() {
    let mut rig = Rig::new(
        "return { initial = 'a', states = {
          a = { enter = function(self) self:send('go', { n = 7 }) end, transitions = { { to = 'b', on = 'go' } } },
          b = { utility = { { name = 'heal', score = function() return 1, player end, sequence = {
            { name = 'walk', run = function(_, event) print(event.name, event.n, event.target) wait(9) end } } } } } } }",
    );
    assert_eq!(rig.run(3).assert_sound().printed(), ["go 7 player"]);
    assert_eq!(rig.transitions(), ["2: a -> walk"]);
}

#[test]
fn random_draws_by_weight() {
    let mut rig = Rig::new(
        "return { defaults = { heavy = 6 }, random = { { name = 'one' }, { name = 'none', weight = 0 },
          { name = 'six', weight = 'heavy' }, { name = 'three', weight = function() return 3 end } } }",
    );
    let changes = rig.run(1000).assert_sound().transitions();
    each_row([("one", 100), ("none", 0), ("six", 600), ("three", 300)], |&(name, expected)| {
        let drawn = changes.iter().filter(|change| change.ends_with(&format!("> {name}"))).count();
        assert!(drawn.abs_diff(expected) <= expected.min(50), "{drawn}");
    });
}

#[test]
fn death_exits_every_entry_once() {
    let keys = "run = function(self) self:damage(self.hp) end,
      selector = { entry('a', { sequence = { entry('b', { run = takes(9) }) } }) }";
    assert_eq!(course(keys, 20), "1+a 1+b 2-b 2-a");
}

#[test]
fn a_badly_formed_tree_is_an_error_at_load() {
    let rows: [(&str, &[&str]); 18] = [
        ("selector = {}, --!", &["no entries"]),
        ("selector = print, --!", &["table"]),
        ("selector = {\nflee = { update = print }, --!\n},", &["list", "`flee`", "name ="]),
        ("random = { { name = 'a' },\nno_repeat = true, --!\n},", &["beside `random`"]),
        ("sequence = { print }, --!", &["entry 1", "function", "run ="]),
        ("sequence = { { name = 'a' }, nil, { name = 'b' } }, --!", &["entry 2", "nil"]),
        ("sequence = { { name = 'a' },\n{ run = print }, --!\n},", &["entry 2", "`name`"]),
        ("sequence = { { name = 'a' },\n{ name = 'a' }, --!\n},", &["two states", "`a`"]),
        ("selector = { { name = 'a' } },\nsequence = { { name = 'b' } }, --!", &["both"]),
        ("selector = { { name = 'a' } },\ninitial = 'a', --!", &["remove `initial`"]),
        ("selecter = { { name = 'a' } }, --!", &["did you mean `selector`?"]),
        ("states = { a = {\nwhen = print, --!\n} },", &["`when`", "only an entry"]),
        ("selector = { { name = 'a',\nwhen = true, --!\n} },", &["`when`", "function"]),
        ("selector = { { name = 'a',\ncondition = print, --!\n} },", &["`when`"]),
        ("defaults = { pause = 1 }, selector = { { name = 'a',\ncooldown = 'pauze', --!\n} },", &["`pause`"]),
        ("random = { { name = 'a',\nweight = -1, --!\n} },", &["`weight`"]),
        ("utility = {\n{ name = 'a' }, --!\n},", &["`score`"]),
        ("interval = -1, --!", &["`interval`"]),
    ];
    each_row(rows, |(keys, words)| drop(Rig::new(&format!("-- A foe.\nreturn {{\n{keys}\n}}")).error(FOE, words)));
    Rig::new("local loop = { name = 'a' } loop.sequence = { loop } return { sequence = { loop } }")
        .error(FOE, &["two states"]);
}

#[test]
fn what_can_never_happen_in_a_tree_is_a_warning() {
    let rows: [(&str, &[&str]); 5] = [
        ("selector = { { name = 'a', update = type },\n{ name = 'b' }, --!\n},", &["`b` is never reached", "`when`"]),
        ("sequence = { { name = 'a', update = type, timeout = 1 },\n{ name = 'b' }, --!\n},", &["never succeeds"]),
        ("selector = { { name = 'a',\nweight = 2, --!\n} },", &["`weight` has no effect", "`random`"]),
        ("selector = { { name = 'a' } },\nmargin = 0.2, --!", &["`margin` has no effect"]),
        ("selector = { { name = 'a',\nmin_time = 1, --!\n} },", &["succeeds at once"]),
    ];
    each_row(rows, |(keys, words)| drop(Rig::new(&format!("return {{\n{keys}\n}}")).warning(FOE, words)));
    Rig::new("return { selector = { { name = 'a', update = type }, { name = 'b' } }, transitions = { { to = 'b', on = 'noise' } } }")
        .assert_sound();
}

#[test]
fn a_mistake_in_picking_is_an_error_at_its_entry() {
    let rows: [(&str, &str, &[&str]); 5] = [
        ("utility", "score = function() return true end", &["`score` of `a`", "true", "number"]),
        ("utility", "score = function() return 0 / 0 end", &["`score` of `a`"]),
        ("random", "weight = function() return 'heavy' end", &["`weight` of `a`", "heavy"]),
        ("selector", "when = function(self) self:change_state('a') end", &["change_state", "`when`"]),
        ("selector", "when = function() wait(1) end", &["`run`"]),
    ];
    each_row(rows, |(list, key, words)| {
        Rig::new(&format!("return {{ {list} = {{\n{{ name = 'a', {key} }}, --!\n}} }}")).run(2).error(FOE, words);
    });
}
