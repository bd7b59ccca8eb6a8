//! What the inspector is told about an agent.

use glam::Vec2;

use super::rig::*;
use crate::project::Layer;
use crate::session::{Inspection, Outcome};
use crate::sim::AgentId;

const WATCHED: AgentId = AgentId(2);

fn inspect_after(rig: &mut Rig, ticks: u32) -> Inspection {
    rig.scene.watch(Some(WATCHED));
    rig.run(ticks).assert_sound().scene.inspect(WATCHED).unwrap()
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
            .map(|reason| (seen.chart.rules[reason.rule].line.unwrap(), reason.outcome))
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
        assert_eq!(inspect_after(&mut rig, 2).reasons.unwrap()[0].reads, *reads);
    });
}

#[test]
fn waits_and_events_are_explained() {
    let mut rig = Rig::new(
        "return { initial = 'a', update = function(self) self:send('ping', { n = 1 }) end, states = { b = {}, a = { transitions = {
          { to = 'b', after = 2 }, { to = 'b', on = 'noise' }, { to = 'b', on = 'ping', when = function() end } } } } }",
    );
    let reads: Vec<String> =
        inspect_after(&mut rig, 31).reasons.unwrap().iter().map(|reason| reason.reads.join("; ")).collect();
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
        seen.history.iter().map(|change| (change.tick, &*change.from, &*change.to, change.rule)).collect();
    assert_eq!(history, [(2, "a", "b1", Some(0))]);
    assert_eq!((&*seen.memory[0].key, &*seen.memory[0].children[0].value), ("bag", "\"key\""));
    assert_eq!(seen.events, [(2, "damaged from foe#2, amount = 5".to_owned())]);
    let layer = |key: &str| seen.settings.iter().find(|entry| entry.key == key).unwrap().layer;
    assert_eq!(
        ["speed", "calm", "lose", "sight"].map(layer),
        [Layer::BuiltIn, Layer::Defaults, Layer::Config, Layer::Own]
    );
    assert!(seen.scores.len() == 5 && seen.scores.contains(&(Vec2::new(6.5, 2.5), 6.5)));
}

#[test]
fn reasons_are_kept_only_for_the_watched_agent_and_never_point_into_an_older_chart() {
    let mut rig = Rig::new("return { initial = 'a', states = { a = {} }, transitions = { { to = 'a' } } }");
    assert!(rig.run(1).scene.inspect(WATCHED).unwrap().reasons.is_none());
    assert!(inspect_after(&mut rig, 1).reasons.is_some());
    assert!(rig.save(FOE, "return {}").scene.inspect(WATCHED).unwrap().reasons.is_none());
}

#[test]
fn watching_never_changes_the_run_even_at_the_step_limit() {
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
                let runs = [None, Some(WATCHED)].map(|watched| {
                    let mut rig = Rig::with(&[(FOE, &foe), (GAME, &format!("[limits]\nsteps = {steps}"))]);
                    rig.scene.watch(watched);
                    let hashes: Vec<u64> = (0..8).map(|_| rig.run(1).scene.hash()).collect();
                    rig.error(FOE, &["steps"]);
                    hashes
                });
                assert_eq!(runs[0], runs[1]);
            }
        },
    );
}
