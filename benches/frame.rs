//! A game's frame of 1,000 agents, stepped and read in bulk, from Rust against Python and LÖVE.
//!
//! `bindings/bench/run` builds what this needs and starts it. Each argument is `NAME=PROGRAM ARGUMENT…`: a program that
//! opens the map `crowd` of the project in `$PROJECT`, and for each line of input plays so many frames and prints the
//! median seconds of one.

mod common;

use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use common::{Project, median, shipped};
use foesmith::{AgentId, AgentView, Session, Vec2};

/// The hosts take turns, so that a busy moment of the machine hits them all alike.
const ROUNDS: usize = 15;
const FRAMES_A_ROUND: usize = 100;
const SIDE: usize = 80;

fn frame(game: &mut Session) -> f64 {
    let started = Instant::now();
    game.drive(AgentId::PLAYER, Vec2::new(10.0 + (game.tick() % 960) as f32 / 16.0, 40.0), None, None).unwrap();
    black_box(game.step());
    let read = |agent: AgentView| agent.pos.x + if agent.state == "chase" { agent.pos.y + agent.hp } else { 0.0 };
    black_box(game.agents().map(read).sum::<f32>());
    started.elapsed().as_secs_f64()
}

fn main() {
    let script = "scripts/zombie.lua";
    let rows = (".".repeat(SIDE) + "\n").repeat(SIDE);
    let map = format!("tiles = '''\n{rows}'''\n[[spawn]]\nkind = 'zombie'\ncount = 1000\nset = {{ damage = 0 }}");
    let project = Project::empty().with(script, &shipped(script)).with("maps/crowd.toml", &map);

    let mut game = project.open("crowd");
    let start = |argument: String| {
        let (name, command) = argument.split_once('=')?;
        let mut words = command.split(' ');
        let mut command = Command::new(words.next()?);
        command.args(words).env("PROJECT", project.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        #[allow(clippy::zombie_processes, reason = "it is waited for after the last round")]
        let mut child = command.spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap()).lines();
        Some((name.to_owned(), child, answers, Vec::new()))
    };
    let (mut hosts, mut own): (Vec<_>, _) = (std::env::args().skip(1).filter_map(start).collect(), Vec::new());
    for _ in 0..ROUNDS {
        let seconds = median((0..FRAMES_A_ROUND).map(|_| frame(&mut game)).collect());
        own.push(seconds);
        for (_, child, answers, ratios) in &mut hosts {
            writeln!(child.stdin.as_ref().unwrap(), "{FRAMES_A_ROUND}").unwrap();
            ratios.push(answers.next().unwrap().unwrap().parse::<f64>().unwrap() / seconds);
        }
    }
    println!("Rust    {:.2} ms a frame", median(own) * 1e3);
    for (name, mut child, mut answers, mut ratios) in hosts {
        drop(child.stdin.take());
        assert_eq!(answers.next().unwrap().unwrap(), format!("{:016x}", game.hash()), "{name} played another game");
        child.wait().unwrap();
        ratios.sort_by(f64::total_cmp);
        let [low, middle, high] = [1, 2, 3].map(|quarter| ratios[ROUNDS * quarter / 4]);
        println!("{name:<8}{middle:.2} times that; half of the rounds from {low:.2} to {high:.2}");
    }
}
