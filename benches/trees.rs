//! What trees and `interval` cost: the same three-way choice as transitions, as a `selector` and as `utility`.
//!
//! `cargo bench --no-default-features --bench trees`

mod common;

use common::Project;
use cpu_time::ThreadTime;
use foesmith::Session;

const AGENTS: usize = 10_000;
/// The scenes take turns, and each keeps its best tick in processor time, so that a busy machine does not count.
const ROUNDS: usize = 40;
const TICKS_A_ROUND: usize = 4;

/// Cheap, and no agent moves, so that the engine's own work stands out. The third choice runs, after two tests.
const FUNCTIONS: &str = "
local function is_hurt(self) return self.hp < 30 end
local function is_near(self) return self:distance_to(player) < 0.1 end
local function work(self) self:move(vec(0, 0)) end
local function rate(test) return function(self) return test(self) and 1 or 0 end end";

const SELECTOR: &str = "selector = {
  { name = 'flee', when = is_hurt, update = work },
  { name = 'chase', when = is_near, update = work },
  { name = 'patrol', update = work } }";

const TRANSITIONS: &str = "initial = 'patrol', states = {
  flee = { update = work }, chase = { update = work },
  patrol = { update = work, transitions = { { to = 'flee', when = is_hurt }, { to = 'chase', when = is_near } } } }";

const UTILITY: &str = "utility = {
  { name = 'flee', score = rate(is_hurt), update = work },
  { name = 'chase', score = rate(is_near), update = work },
  { name = 'patrol', score = function() return 0.5 end, update = work } }";

fn scene(keys: &str) -> Session {
    let tiles = vec![".".repeat(200); 200].join("\n").replacen('.', "@", 1);
    let map = format!("tiles = '''\n{tiles}\n'''\n[[spawn]]\nkind = 'foe'\ncount = {AGENTS}");
    let script = format!("{FUNCTIONS}\nreturn {{ defaults = {{ solid = false }}, {keys} }}");
    Project::empty().with("maps/field.toml", &map).with("scripts/foe.lua", &script).open("field")
}

fn main() {
    let rows = [
        ("no turns", "interval = 100000".to_owned()),
        ("transitions", TRANSITIONS.to_owned()),
        ("selector", SELECTOR.to_owned()),
        ("utility", UTILITY.to_owned()),
        ("selector, interval = 0.25", format!("interval = 0.25, {SELECTOR}")),
    ];
    let mut scenes = rows.each_ref().map(|(_, keys)| (scene(keys), f64::INFINITY));
    for _ in 0..ROUNDS {
        for (session, best) in &mut scenes {
            for _ in 0..TICKS_A_ROUND {
                let started = ThreadTime::now();
                session.step();
                *best = best.min(started.elapsed().as_secs_f64() * 1e9 / AGENTS as f64);
            }
        }
    }
    for (session, _) in &scenes[1..] {
        assert_eq!(session.problems(), []);
        assert_eq!(session.agents().filter(|agent| agent.state == "patrol").count(), AGENTS);
    }

    // With no turns, what is left is the world's own work.
    let (world, transitions) = (scenes[0].1, scenes[1].1);
    println!("{:<28}{:>12}{:>10}{:>16}", "ns an agent a tick", "whole tick", "scripts", "/ transitions");
    for ((name, _), (_, best)) in rows.iter().zip(&scenes) {
        println!("{name:<28}{best:>12.0}{:>10.0}{:>16.2}", best - world, (best - world) / (transitions - world));
    }
}
