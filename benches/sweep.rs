//! What `foesmith sweep` gains from a second core and over a process for each run, and its memory over many runs.
//!
//! `cargo bench --no-default-features --bench sweep -- [RUNS]`, where `RUNS` is for the last part.

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use common::Project;

const BOSS: &str = "boss --set player.script=bot";
/// What is compared takes turns this often, and the best time of each counts.
const ROUNDS: usize = 5;
const FIGHTS: usize = 16;
const SHORT_RUNS: usize = 100;
const SHORT_TICKS: usize = 60;

fn foesmith(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_foesmith"));
    command.current_dir(folder).args(arguments.split(' ')).stdout(Stdio::null());
    command
}

/// The seconds that each list of commands takes.
fn compare<const N: usize>(lists: [Vec<String>; N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..ROUNDS {
        for (commands, best) in lists.iter().zip(&mut best) {
            let start = Instant::now();
            for arguments in commands {
                let output = foesmith(env!("CARGO_MANIFEST_DIR").as_ref(), arguments).output().unwrap();
                assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
            }
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

/// The most megabytes that a sweep of one-tick runs held, with its CSV and report, and its seconds. Only Linux tells.
fn peak_memory(runs: usize) -> (Option<f64>, f64) {
    let foe =
        "return { enter = function(self) self:damage(200 * math.random()) world.finish({ luck = math.random() }) end }";
    let project =
        Project::empty().with("maps/lab.toml", "tiles = '@.f'\nlegend = { f = 'foe' }").with("scripts/foe.lua", foe);
    let (start, arguments) = (Instant::now(), format!("sweep --seeds {runs} --csv runs.csv --report report.html"));
    let (mut sweep, mut peak) = (foesmith(project.path(), &arguments).spawn().unwrap(), None);
    while sweep.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", sweep.id())).unwrap_or_default();
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<f64>().ok());
        peak = kilobytes.map(|kilobytes| kilobytes / 1024.0).or(peak);
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(sweep.wait().unwrap().success());
    assert_eq!(fs::read_to_string(project.path().join("runs.csv")).unwrap().lines().count(), runs + 1);
    (peak, start.elapsed().as_secs_f64())
}

fn main() {
    let [one, two] = compare([1, 2].map(|jobs| vec![format!("sweep {BOSS} --seeds {FIGHTS} --jobs {jobs}")]));
    println!("{FIGHTS} whole fights: {one:.2} s on one core, {two:.2} s on two, {:.2} times as fast", one / two);

    let processes = (1..=SHORT_RUNS).map(|seed| format!("sim {BOSS} --ticks {SHORT_TICKS} --seed {seed}"));
    let sweep = |jobs| vec![format!("sweep {BOSS} --ticks {SHORT_TICKS} --seeds {SHORT_RUNS} --jobs {jobs}")];
    let [apart, one, two] = compare([processes.collect(), sweep(1), sweep(2)]);
    println!("{SHORT_RUNS} runs of {SHORT_TICKS} ticks: {apart:.2} s as one process after another");
    for (cores, seconds) in [("one core", one), ("two", two)] {
        println!("  {seconds:.2} s as a sweep on {cores}, {:.2} times as fast", apart / seconds);
    }

    for runs in [1_000, std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(100_000)] {
        let (megabytes, seconds) = peak_memory(runs);
        let megabytes = megabytes.map_or("unknown".to_owned(), |megabytes| format!("{megabytes:.1} MB"));
        println!("{runs} runs of one tick: {seconds:.1} s, peak memory {megabytes}");
    }
}
