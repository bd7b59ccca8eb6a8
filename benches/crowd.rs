//! Crowds: the horde against the same logic in Rust, queries at ten times the agents, and the hard scenes against
//! another foesmith program, such as an earlier release.
//!
//! `cargo bench --no-default-features --features bench --bench crowd -- [PROGRAM]`

mod common;
#[path = "crowd/scenes.rs"]
mod scenes;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use common::{Project, median};
use foesmith::benchmarking::RustHorde;
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

/// What is compared takes turns, and each side's best round counts. A shared machine can change speed between any two
/// turns, so the ratio within one round, and the median of a few, can be out by half.
const ROUNDS: usize = 9;
const QUERIES: [&str; 8] = [
    "self:nearby(1000, { limit = 1 })",
    "self:nearest({ hostile = true })",
    "self:nearest({ kind = 'boss' })",
    "world.agents({ kind = 'boss' })",
    "world.agents({ team = 'gold' })",
    "self:broadcast('hello', 3)",
    "world.noise(self.pos, 3, self)",
    "self:set('speed', world.tick % 5)",
];

fn best(rounds: impl Iterator<Item = f64>) -> f64 {
    rounds.fold(f64::INFINITY, f64::min)
}

/// Prints a figure, and the range of the rounds.
fn print(name: &str, figure: f64, rounds: impl Iterator<Item = f64> + Clone) {
    println!("  {name:<52}{figure:>8.2}  ({:.2} to {:.2})", best(rounds.clone()), rounds.fold(0.0, f64::max));
}

fn print_time(name: &str, rounds: impl Iterator<Item = f64> + Clone) {
    print(name, best(rounds.clone()), rounds);
}

fn print_ratio(name: &str, rounds: impl Iterator<Item = (f64, f64)> + Clone) {
    let ratio = best(rounds.clone().map(|(above, _)| above)) / best(rounds.clone().map(|(_, below)| below));
    print(name, ratio, rounds.map(|(above, below)| above / below));
}

/// The median, in milliseconds.
fn time(repeats: usize, mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let started = Instant::now();
        work();
        started.elapsed().as_secs_f64() * 1e3
    };
    median((0..repeats).map(once).collect())
}

/// Milliseconds for a whole tick.
#[derive(Clone, Copy)]
struct Tick {
    median: f64,
    p99: f64,
}

/// Runs `sim` in a process of its own, which is the same for this program and for another.
fn sim(program: &str, root: &Path, map: &str, ticks: u32) -> Tick {
    let output = Command::new(program).args(["sim", map, "--ticks", &ticks.to_string(), "--root"]).arg(root).output();
    let output = output.unwrap_or_else(|error| panic!("{program}: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let summary = String::from_utf8(output.stdout).unwrap();
    let times = summary.lines().find_map(|line| line.trim().strip_prefix("whole")).expect("a line of times");
    let times: Vec<f64> = times.split_whitespace().map(|time| time.parse().unwrap()).collect();
    Tick { median: times[0], p99: times[1] }
}

fn hard_scenes(other: Option<&str>) {
    let (horde, resting) = (Project::horde(), Project::resting_horde());
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.1");
    let compare = |title: &str, ours: (&Path, &str, u32), theirs: (&Path, &str, u32)| {
        let run = |program, (root, map, ticks)| sim(program, root, map, ticks);
        let round = |_| (run(env!("CARGO_BIN_EXE_foesmith"), ours), other.map(|other| run(other, theirs)));
        let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
        println!("{title}");
        print_time("ms a tick", rounds.iter().map(|(ours, _)| ours.median));
        let tails = rounds.iter().map(|(ours, _)| ours.p99 / ours.median);
        print("99th percentile / median, in the middle round", median(tails.clone().collect()), tails);
        if other.is_some() {
            let medians = || rounds.iter().filter_map(|(ours, theirs)| Some((ours.median, (*theirs)?.median)));
            print_time(
                &format!("ms a tick of `{}` in the other program", theirs.1),
                medians().map(|(_, theirs)| theirs),
            );
            print_ratio("this / the other", medians());
        }
    };
    let (fight, flock) = ((horde.path(), "fight", 600), (&*released, "flock", 600));
    compare("10,000 agents, 4,000 chasing, 1% dying and spawning each second", fight, fight);
    compare(
        "50,000 agents with `interval = 0.25` on patrol, against the other's 10,000 without",
        (resting.path(), "horde", 200),
        (horde.path(), "horde", 200),
    );
    compare("500 boids", flock, flock);
}

fn queries() {
    println!("Every agent asks in every tick: 10,000 / 1,000");
    for query in QUERIES {
        let projects = [1000, 10_000].map(|count| Project::querying(query, count));
        let [mut few, mut many] = projects.each_ref().map(|project| project.open("field"));
        let round = |_| (time(5, || drop(many.step())), time(15, || drop(few.step())));
        let rounds: Vec<_> = (0..=ROUNDS).map(round).skip(1).collect();
        assert_eq!([few.problems(), many.problems()].concat(), []);
        let each = best(rounds.iter().map(|(many, _)| many / 10.0));
        print_ratio(&format!("{query}, {each:.1} µs"), rounds.into_iter());
    }
}

/// Bytes that a scene holds after a second.
fn bytes_held(project: &Project, map: &str) -> f64 {
    let before = MEMORY.current_usage();
    let mut session = project.open(map);
    (0..60).for_each(|_| drop(session.step()));
    (MEMORY.current_usage() - before) as f64
}

fn horde() {
    let project = Project::horde();
    let (mut lua, mut small) = (project.open("horde"), project.open("small"));
    let mut rust = RustHorde::of(&lua, project.path());
    let round = |_| [time(40, || drop(lua.step())), time(40, || rust.step()), time(40, || drop(small.step()))];
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
    assert!(lua.agents().map(|agent| agent.pos).eq(rust.positions()), "the Rust horde has left the Lua scene's course");
    assert_eq!(lua.problems(), []);

    println!("10,000 agents, {} chasing", lua.agents().filter(|agent| agent.state == "chase").count());
    print_time("ms a tick", rounds.iter().map(|[lua, _, _]| *lua));
    print_ratio("Lua / Rust", rounds.iter().map(|&[lua, rust, _]| (lua, rust)));
    print_ratio("10,000 / 1,000", rounds.iter().map(|&[lua, _, small]| (lua, small)));
    let script = project.path().join("scripts/zombie.lua");
    let reload = |_| {
        fs::write(&script, fs::read_to_string(&script).unwrap() + "\n").unwrap();
        let taken = time(1, || lua.reload());
        assert!(lua.step().iter().any(|event| matches!(event.kind, foesmith::EventKind::Reload { .. })));
        taken
    };
    print_time("ms to reload their script", Vec::from_iter((0..ROUNDS).map(reload)).into_iter());
    let bytes = (bytes_held(&project, "horde") - bytes_held(&project, "empty")) / 10_000.0;
    println!("  {:<52}{bytes:>8.0}", "bytes an agent");
}

fn main() {
    // Cargo adds `--bench`.
    let other = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    println!("The best of {ROUNDS} rounds, or the ratio of two bests, and the range of the rounds\n");
    hard_scenes(other.as_deref());
    queries();
    horde();
}
