//! The map `horde` with its Lua, against the same logic in Rust and against a tenth of the crowd.
//!
//! `cargo bench --no-default-features --bench crowd`

// A `Brain` is not part of the library's interface, so the simulation's source is compiled in.
#[allow(dead_code, unused_imports)]
#[path = "../../src/diagnostic.rs"]
mod diagnostic;
#[allow(dead_code, unused_imports)]
#[path = "../../src/nav/mod.rs"]
mod nav;
#[allow(dead_code, unused_imports)]
#[path = "../../src/sim/mod.rs"]
mod sim;
mod twin;

use std::fs;
use std::path::Path;
use std::time::Instant;

use foesmith::{Options, Session};
use peak_alloc::PeakAlloc;
use tempfile::TempDir;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

/// The scenes take turns, so that a busy moment of the machine hits them all alike.
const ROUNDS: usize = 12;
const TICKS_A_ROUND: usize = 100;
const RELOADS: usize = 9;
/// A square with a tenth of the horde's area.
const SMALL_SIDE: usize = 81;

/// Milliseconds.
#[derive(Default)]
struct Times(Vec<f64>);

impl Times {
    fn measure(&mut self, repeats: usize, mut work: impl FnMut()) {
        for _ in 0..repeats {
            let started = Instant::now();
            work();
            self.0.push(started.elapsed().as_secs_f64() * 1e3);
        }
    }

    fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() - 1) * percent / 100]
    }

    fn print(&self, name: &str) {
        println!("{name:<34}{:>9.2}{:>18.2}", self.percentile(50), self.percentile(99));
    }
}

/// A copy of the horde's files, with more maps: `small` is its middle at the same density, and `empty` has no zombies.
fn copy_project() -> TempDir {
    let (from, copy) = (Path::new(env!("CARGO_MANIFEST_DIR")), TempDir::new().unwrap());
    let write = |path: &str, text: String| {
        let file = copy.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, text)).unwrap();
    };
    let read = |path: &str| fs::read_to_string(from.join(path)).unwrap();
    for path in ["config/game.toml", "scripts/zombie.lua", "scripts/autopilot.lua", "maps/horde.toml"] {
        write(path, read(path));
    }
    let mut kinds: toml::Table = read("config/enemies.toml").parse().unwrap();
    kinds.retain(|kind, _| ["zombie", "autopilot"].contains(&kind));
    write("config/enemies.toml", kinds.to_string());

    let horde = read("maps/horde.toml");
    write("maps/empty.toml", horde[..horde.find("[[spawn]]\nkind = \"zombie\"").unwrap()].to_owned());
    let mut small: toml::Table = horde.replace("count = 2500", "count = 250").parse().unwrap();
    let first = (256 - SMALL_SIDE) / 2;
    let rows: Vec<&str> = small["tiles"].as_str().unwrap().lines().skip(first).take(SMALL_SIDE).collect();
    small["tiles"] = rows.iter().map(|row| &row[first..][..SMALL_SIDE]).collect::<Vec<_>>().join("\n").into();
    small["routes"] = toml::toml! { tour = [[25, 25], [57, 9], [73, 57], [41, 73], [9, 57]] }.into();
    small["spawn"][0]["at"] = vec![41, 41].into();
    write("maps/small.toml", small.to_string());
    copy
}

fn open(project: &TempDir, options: Options) -> Session {
    let session = Session::open(project.path(), options).unwrap();
    assert_eq!(session.problems(), []);
    session
}

/// Bytes that a scene holds after a few seconds.
fn bytes_held(project: &TempDir, map: &str) -> f64 {
    let before = MEMORY.current_usage();
    let mut session = open(project, Options::default().map(map));
    (0..300).for_each(|_| drop(session.step()));
    (MEMORY.current_usage() - before) as f64
}

fn main() {
    let project = copy_project();
    let horde = || Options::default().map("horde");
    let (mut lua, mut small) = (open(&project, horde()), open(&project, Options::default().map("small")));
    // Here nobody gives up and all look far, so that thousands chase at once.
    let mut frenzy =
        open(&project, horde().set("zombie.sight=400").and_then(|options| options.set("zombie.lose=400")).unwrap());
    let mut rust = twin::Twin::of(&lua, project.path());
    let mut times = <[Times; 4]>::default();
    for _ in 0..ROUNDS {
        times[0].measure(TICKS_A_ROUND, || drop(lua.step()));
        times[1].measure(TICKS_A_ROUND, || rust.step());
        times[2].measure(TICKS_A_ROUND, || drop(small.step()));
        times[3].measure(TICKS_A_ROUND, || drop(frenzy.step()));
    }
    assert!(lua.agents().map(|agent| agent.pos).eq(rust.positions()), "the Rust twin has left the Lua scene's course");
    assert_eq!([lua.problems(), frenzy.problems()].concat(), []);

    let (script, mut reloads) = (project.path().join("scripts/zombie.lua"), Times::default());
    for _ in 0..RELOADS {
        fs::write(&script, fs::read_to_string(&script).unwrap() + "\n").unwrap();
        reloads.measure(1, || lua.reload());
        assert!(lua.step().iter().any(|event| matches!(event.kind, foesmith::EventKind::Reload { .. })));
    }

    let chasing = |session: &Session| session.agents().filter(|agent| agent.state == "chase").count();
    println!("{:<34}{:>9}{:>18}", format!("ms, over {} ticks", ROUNDS * TICKS_A_ROUND), "median", "99th percentile");
    times[0].print(&format!("10,000 in Lua, {} chasing", chasing(&lua)));
    times[1].print("the same in Rust");
    times[2].print("1,000 in Lua");
    times[3].print(&format!("10,000 in Lua, {} chasing", chasing(&frenzy)));
    reloads.print("reloading their script");
    let median = times[0].percentile(50);
    println!("\n99th percentile / median  {:.2}", times[0].percentile(99) / median);
    println!("Lua / Rust                {:.2}", median / times[1].percentile(50));
    println!("10,000 / 1,000            {:.2}", median / times[2].percentile(50));
    println!(
        "bytes an agent            {:.0}",
        (bytes_held(&project, "horde") - bytes_held(&project, "empty")) / 10_000.0
    );
}
