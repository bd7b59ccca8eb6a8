//! What the inspector is told about an agent.

use glam::Vec2;

use super::rig::*;
use crate::project::Layer;
use crate::session::{Cause, Ending, EntryStatus, Inspection, Outcome};
use crate::session::{Edit, Frame};
use crate::sim::AgentId;

const INSPECTED: AgentId = AgentId(2);

fn inspect_after(rig: &mut Rig, ticks: u32) -> Inspection {
    rig.scene.explain(Some(INSPECTED));
    rig.run(ticks).assert_sound().scene.inspect(INSPECTED).unwrap()
}

#[test]
fn each_transition_of_the_active_states_has_its_line_and_outcome() {
    let mut rig = Rig::new(
        "return { initial = 'a', transitions = {
          { to = 'b', when = function() return false end },
          { to = 'a' },
          { to = 'b' },
        }, states = { b = { transitions = { { to = 'a', after = 9 } } }, a = { min_time = 0.5, transitions = {
          { to = 'b' },
          { to = 'b', on = 'noise' },
        } } } }",
    );
    let outcomes = |seen: Inspection| -> Vec<(u32, Outcome)> {
        seen.reasons
            .unwrap()
            .iter()
            .map(|reason| (seen.chart.transitions[reason.transition].line.unwrap(), reason.outcome))
            .collect()
    };
    let outer = [(2, Outcome::False), (3, Outcome::AlreadyActive), (4, Outcome::Blocked)];
    let held = [(6, Outcome::Held { seconds_left: 0.25 }), (7, Outcome::False)];
    assert_eq!(outcomes(inspect_after(&mut rig, 16)), [&outer[..], &held].concat());
    assert_eq!(
        outcomes(inspect_after(&mut rig, 15)),
        [&outer[..], &[(6, Outcome::Taken), (7, Outcome::NotReached)]].concat()
    );
}

#[test]
fn a_transition_shows_the_values_that_it_read() {
    let rows: [(&str, &[&str]); 11] = [
        ("self:distance_to(player) > self.cfg.lose", &["distance_to(player) = 7.2", "cfg.lose = 9"]),
        ("self:can_see(player)", &["can_see(player) = false: wall at (4, 2)"]),
        ("self:can_see(vec(1.5, 30))", &["can_see((1.5, 30)) = false: 27.5 away, and sight is 8"]),
        ("self.hp < 30 or self.hp < 20 or not player.alive", &["hp = 100", "player.alive = true"]),
        ("self.mood == 'cross' or self.target", &["mood = \"calm\"", "target = nil"]),
        ("self.hp > 500 and self:can_see(player)", &["hp = 100"]),
        ("world.tick > 500", &["world.tick = 2"]),
        ("(function(cfg) return cfg.lose > 500 end)(self.cfg)", &["cfg.lose = 9"]),
        ("player.cfg.respawn > 500", &["player.cfg.respawn = 2"]),
        ("input.down('e')", &["input.down(\"e\") = false"]),
        ("#self:nearby(8) > 5", &["nearby(8) = { player }"]),
    ];
    each_row(rows, |(condition, reads)| {
        let foe = format!(
            "return {{ defaults = {{ lose = 9 }}, memory = {{ mood = 'calm' }}, initial = 'a', states = {{ a = {{}}, b = {{}} }},
              update = function(self) player:teleport(self.pos + vec(7.2, 0)) end,
              transitions = {{ {{ to = 'b', when = function(self) return {condition} end }} }} }}"
        );
        let mut rig = Rig::with(&[(MAP, &map("\n...........\n...........\n.f..#...@..")), (FOE, &foe)]);
        assert_eq!(
            inspect_after(&mut rig, 2).reasons.unwrap()[0].reads.iter().map(ToString::to_string).collect::<Vec<_>>(),
            *reads
        );
    });
}

#[test]
fn waits_and_events_are_explained() {
    let mut rig = Rig::new(
        "return { initial = 'a', update = function(self) self:send('ping', { n = 1 }) end, states = { b = {}, a = { transitions = {
          { to = 'b', after = 2 }, { to = 'b', on = 'noise' }, { to = 'b', on = 'ping', when = function() end } } } } }",
    );
    let reads: Vec<String> = inspect_after(&mut rig, 31)
        .reasons
        .unwrap()
        .iter()
        .flat_map(|reason| &reason.reads)
        .map(ToString::to_string)
        .collect();
    assert_eq!(reads, ["after: 0.5 of 2 s in a", "no `noise` event", "event ping from foe#2, n = 1"]);
}

#[test]
fn it_shows_states_history_memory_events_settings_and_scores() {
    let foe = "return { defaults = { lose = 9, calm = 1 }, memory = { bag = { 'key' } }, initial = 'a', states = {
      a = { enter = function(self) self:damage(5) self:set('sight', 2) end, transitions = { { to = 'b', on = 'damaged' } } },
      b = { initial = 'b1', states = { b1 = { enter = function(self) grid.best(self.pos, 1, function(pos) return pos.x end) end } } } } }";
    let seen = inspect_after(&mut Rig::with(&[(FOE, foe), (ENEMIES, "[foe]\nlose = 4")]), 5);
    let active: Vec<&str> = seen.active.iter().map(|&state| &*seen.chart.states[state].name).collect();
    assert_eq!(active, ["foe", "b", "b1"]);
    let history: Vec<_> =
        seen.history.iter().map(|change| (change.tick, &*change.from, &*change.to, change.transition())).collect();
    assert_eq!(history, [(2, "a", "b1", Some(0))]);
    assert_eq!((&*seen.memory[0].key, &*seen.memory[0].children[0].value), ("bag", "\"key\""));
    assert_eq!(seen.events, [(2, "damaged from foe#2, amount = 5, direction = (1, 0), pos = (5.5, 2.5)".to_owned())]);
    let layer = |key: &str| seen.settings.iter().find(|entry| entry.key == key).unwrap().layer;
    assert_eq!(
        ["speed", "calm", "lose", "sight"].map(layer),
        [Layer::BuiltIn, Layer::Defaults, Layer::Config, Layer::Own]
    );
    assert!(seen.scores.len() == 5 && seen.scores.contains(&(Vec2::new(6.5, 2.5), 6.5)));
}

#[test]
fn a_change_keeps_its_transition_through_a_reload_while_the_script_has_it() {
    let mut rig = Rig::new("return { initial = 'a', states = { b = {}, a = { transitions = { { to = 'b' } } } } }");
    inspect_after(&mut rig, 2);
    let seen = inspect_after(rig.replace(FOE, "{ to = 'b' }", "{ to = 'b', on = 'noise' },\n{ to = 'b' }"), 1);
    assert_eq!(seen.chart.transitions[seen.history[0].transition().unwrap()].line, Some(2));
    let seen = inspect_after(rig.replace(FOE, "{ to = 'b' }", ""), 1);
    assert_eq!(seen.history[0].cause, Some(Cause::ChangedTransition));
}

#[test]
fn reasons_are_kept_only_for_the_inspected_agent_and_never_point_into_an_older_chart() {
    let mut rig = Rig::new("return { initial = 'a', states = { a = {} }, transitions = { { to = 'a' } } }");
    assert!(rig.run(1).scene.inspect(INSPECTED).unwrap().reasons.is_none());
    assert!(inspect_after(&mut rig, 1).reasons.is_some());
    assert!(rig.save(FOE, "return {}").scene.inspect(INSPECTED).unwrap().reasons.is_none());
}

#[test]
fn inspecting_never_changes_the_run_even_at_the_step_limit() {
    let readings = [
        "self.cfg.speed",
        "next(self.cfg) and math.random()",
        "rawget(self.cfg, 'speed') and math.random()",
        "self.cfg == self.cfg and math.random()",
        "self:can_see(player) and self.hp + world.time",
        "grid.best(self.pos, 1, function(pos) return self.cfg.speed * pos.x end)",
        "(function() for key in pairs(self.cfg) do math.random() end end)()",
        "(function() for key in self.cfg do math.random() end end)()",
        "pcall(function() return table.clone(self.cfg).speed end) and math.random()",
        "pcall(function() return self.cfg.nothing end) or math.random()",
    ];
    each_row(
        readings.into_iter().flat_map(|reading| (500..503).map(move |steps| (reading, steps))),
        |(reading, steps)| {
            let foe = format!(
            "return {{ initial = 'a', update = function(self) self:send('ping') end, states = {{ b = {{}}, a = {{ min_time = 9, transitions = {{
              {{ to = 'b', after = 0.01 }},
              {{ to = 'b', on = 'ping', when = function(self) local _ = {reading} end }},
              {{ to = 'b', when = function(self) while world.tick == 5 do local _ = math.random(), {reading} end end }},
              {{ to = 'b', when = function(self) while world.tick == 6 do math.random() end end }},
            }} }} }} }}"
        );
            for foe in [foe.clone(), foe.replace("== 5", "== 7")] {
                let runs = [None, Some(INSPECTED)].map(|inspected| {
                    let mut rig = Rig::with(&[(FOE, &foe), (GAME, &format!("[limits]\nsteps = {steps}"))]);
                    rig.scene.explain(inspected);
                    let hashes: Vec<u64> = (0..8).map(|_| rig.run(1).scene.hash()).collect();
                    rig.error(FOE, &["steps"]);
                    hashes
                });
                assert_eq!(runs[0], runs[1]);
            }
        },
    );
}

/// Each entry that explains the last turn, as `name: status, reads`.
fn entry_reasons(seen: &Inspection) -> Vec<String> {
    let line = |entry: usize| {
        let reads = seen.entries[entry].iter().flat_map(|reason| &reason.reads).map(|read| format!(", {read}"));
        let status = seen.entry_status(entry).unwrap().0;
        format!("{}: {status:?}{}", seen.chart.states[entry].name, reads.collect::<String>())
    };
    seen.explained_entries().into_iter().map(line).collect()
}

#[test]
fn each_entry_has_its_status_and_the_values_that_it_read() {
    let mut rig = Rig::new(
        "local function idle() end return { selector = {
          { name = 'flee', when = function(self) return self.hp < 30 end, update = idle },
          { name = 'slam', cooldown = 2, run = function() return false end },
          { name = 'try', run = function() return false end },
          { name = 'late', when = function() return world.tick > 30 end, update = idle },
          { name = 'attack', min_time = 1, timeout = 4, random = { { name = 'never', weight = 0 }, { name = 'jab', update = idle } } },
          { name = 'unreached' } } }",
    );
    assert_eq!(
        entry_reasons(&inspect_after(&mut rig, 31)),
        [
            "flee: Judged(False), hp = 100",
            "slam: Judged(Cooling { seconds_left: 1.5 }), cooldown: 0.5 of 2 s since slam",
            "try: Judged(Failed)",
            "late: Judged(Held { seconds_left: 0.5 }), world.tick = 31, min_time: 0.5 of 1 s in attack",
            "attack: Running, timeout: 0.5 of 4 s in attack",
            "never: Judged(Zero)",
            "jab: Running",
        ]
    );
    let seen = inspect_after(&mut rig, 30);
    let status = |name: &str| seen.entry_status(seen.chart.find(name).unwrap());
    let interrupted = Some((EntryStatus::Ended(Ending::Interrupted), 0));
    assert_eq!([status("attack"), status("jab"), status("unreached")], [interrupted, interrupted, None]);
    assert_eq!(seen.history.last().unwrap().cause, Some(Cause::Ended(Ending::Interrupted)));
}

#[test]
fn scores_are_kept_for_ten_seconds_and_through_a_reload() {
    let mut rig = Rig::new(
        "local function idle() end return { utility = {
          { name = 'steady', score = function() return 700 end, update = idle },
          { name = 'rising', score = function() return world.tick end, update = idle } } }",
    );
    let seen = inspect_after(&mut rig, 720);
    assert_eq!(entry_reasons(&seen), ["steady: Running", "rising: Judged(WithinMargin), world.tick = 720"]);
    let seen = inspect_after(rig.replace(FOE, "utility = {", "utility = { { name = 'new', score = idle },"), 1);
    let scores = &seen.entries[seen.chart.find("rising").unwrap()].as_ref().unwrap().scores;
    assert!(scores.iter().copied().eq((121..=721).map(|tick| (tick, tick as f32))));
}

#[test]
fn a_resting_agent_keeps_the_reasons_of_its_last_turn() {
    let mut rig = Rig::new(
        "return { interval = 0.25, selector = { { name = 'a', when = function() return world.tick < 0 end } } }",
    );
    let seen = inspect_after(&mut rig, 20);
    assert!(seen.is_resting && seen.reasons.is_some());
    assert_eq!((seen.turn, entry_reasons(&seen)), (13, vec!["a: Judged(False), world.tick = 13".to_owned()]));
}

#[test]
fn inspecting_a_tree_costs_it_no_steps() {
    // The loop in `update` counts the steps that the tree has left it, in draws from the agent's random stream.
    let foe = "local function idle() end local function never(self) return self.cfg.speed < 0 end
      return { defaults = { pause = 9 }, update = function() while world.tick == LAST do math.random() end end, selector = {
        { name = 'no', when = never }, { name = 'cool', cooldown = 'pause', run = function() return false end },
        { name = 'fails', run = function() return false end },
        { name = 'held', when = function() return world.tick > 1 end },
        { name = 'best', min_time = 'pause', timeout = 9, utility = {
          { name = 'close', score = function() return world.tick > 1 and 1.05 end },
          { name = 'dice', score = function() return 1 end, timeout = 0.03, no_repeat = true, random = {
            { name = 'x', update = idle, weight = function(self) return self.hp end }, { name = 'y', update = idle } } } } } } }";
    each_row((1..=4).flat_map(|last| (500..503).map(move |steps| (last, steps))), |(last, steps)| {
        let files = [(FOE, &*foe.replace("LAST", &last.to_string())), (GAME, &format!("[limits]\nsteps = {steps}"))];
        let [plain, inspected] = [None, Some(INSPECTED)].map(|inspected| {
            let mut rig = Rig::with(&files);
            rig.scene.explain(inspected);
            rig.run(4).error(FOE, &["steps"]);
            rig.scene.hash()
        });
        assert_eq!(plain, inspected);
    });
}

#[test]
fn a_plain_selector_asks_each_when_once_a_tick_and_is_explained() {
    let mut rig = Rig::new(
        "local function idle() end return { selector = {
          { name = 'flee', when = function() print('asked') return world.tick == 6 end, update = idle },
          { name = 'hunt', when = function(self) return self.hp > 0 end, update = idle } } }",
    );
    assert_eq!(
        entry_reasons(&inspect_after(&mut rig, 5)),
        ["flee: Judged(False), world.tick = 5", "hunt: Running, hp = 100"]
    );
    assert_eq!(entry_reasons(&inspect_after(&mut rig, 1))[0], "flee: Running, world.tick = 6");
    assert_eq!(rig.run(3).printed().len(), 9);
}

#[test]
fn a_condition_has_its_source_wherever_it_is_written() {
    let tools = "local tools = {}\n\nfunction tools.is_far(self)\n  return self.pos.x > 9\nend\nreturn tools";
    let foe = "return { transitions = {
        { to = 'a', when = require('lib.tools').is_far }, { to = 'a', when = print },
      }, utility = { { name = 'a', when = function() return true end, score = function(self) return self.hp end } } }";
    let chart = Rig::with(&[(FOE, foe), (MODULE, tools)]).scene.inspect(INSPECTED).unwrap().chart;
    let excerpts = chart.transitions.iter().flat_map(|transition| &transition.when).chain(&chart.states[1].excerpts);
    let found: Vec<_> = excerpts.map(|it| (it.key, it.name.as_deref(), &*it.source, &*it.file, it.line)).collect();
    let expected = [
        ("when", Some("is_far"), "self.pos.x > 9", MODULE, 3),
        ("when", None, "true", FOE, 3),
        ("score", None, "self.hp", FOE, 3),
    ];
    assert_eq!(found, expected);
}

#[test]
fn states_with_no_color_differ_and_a_body_keeps_the_one_that_was_chosen() {
    let states = "initial = 'a', states = { a = {}, b = {}, c = { initial = 'd', states = { d = {}, e = {} } },
      f = { color = 'red', initial = 'g', states = { g = {}, h = {}, i = {} } } }";
    for chosen in ["", "color = '#123456'"] {
        let mut rig = Rig::new(&format!("return {{ defaults = {{ {chosen} }}, {states} }}"));
        let colors = ["a", "b", "d", "e", "g", "h", "i"].map(|state| {
            rig.run(1).scene.edit(Edit::Console { id: Some(INSPECTED), code: format!("self:change_state('{state}')") });
            let frame = Frame::capture(&rig.scene, None);
            let appearance = frame.appearance(frame.body(INSPECTED).unwrap());
            (appearance.color.to_string(), appearance.state_color)
        });
        for (index, (body, state)) in colors.iter().enumerate() {
            let gap = |other: [u8; 4]| (0..3).map(|part| u32::from(other[part].abs_diff(state.0[part]))).sum::<u32>();
            assert!(colors[..index].iter().all(|(_, other)| gap(other.0) > 60), "{colors:?}");
            let usual = if chosen.is_empty() { state.to_string() } else { "#123456".to_owned() };
            assert_eq!(*body, if index < 4 { usual } else { "#ff0000".to_owned() });
        }
    }
}
