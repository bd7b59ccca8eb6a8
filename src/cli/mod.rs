//! The command line: one file for each command.

mod check;
mod completions;
mod experiment;
mod failure;
mod import;
mod jobs;
mod map_or_command;
mod new;
mod output_files;
mod path;
mod play;
mod replay;
mod run_output;
mod signals;
mod sim;
mod sweep;
mod terminal;
mod test;
mod tune;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{panic, thread};

use clap::{Args, CommandFactory, Parser, Subcommand};

use self::failure::{CommandResult, Failure};
use self::terminal::warn;
use crate::project::{Folder, Override};
use crate::session::{Options, STACK_BYTES};

/// A sandbox for enemy AI in 2D games. With no command, it plays.
#[derive(Parser)]
#[command(name = "foesmith", version)]
struct CommandLine {
    /// The project's folder [default: the current folder, else the built-in examples]
    #[arg(long, global = true, value_name = "DIR")]
    root: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Play,
}

#[derive(Subcommand)]
enum Command {
    /// Open the window, and reload files as they are saved
    Play(play::Play),
    /// Run with no window, and print a summary
    Sim(sim::Sim),
    /// Load every file, and report every error and warning
    Check,
    /// Run the scenario tests in scripts/tests/
    Test(test::Test),
    /// Run every combination of some settings on many seeds, and print the mean results
    Sweep(sweep::Sweep),
    /// Find the value of a setting at which a mean result meets a target
    Tune(tune::Tune),
    /// Run a saved take again
    Replay(replay::Replay),
    /// Find a path, or check a Moving AI scenario file
    Path(path::FindPath),
    /// Make a map from a Tiled or LDtk level, with rules for its walls and enemies
    Import(import::Import),
    /// Write an editable copy of the examples
    New(new::New),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

/// What `play` and `sim` start with.
#[derive(Args, Default, PartialEq)]
struct SceneArgs {
    /// A map's name, or the path of a .toml, Tiled, LDtk or Moving AI file [default: `map` in game.toml]
    map: Option<String>,
    /// Start all chance from this number [default: `seed` in game.toml]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Override a setting, as in guard.speed=4
    #[arg(long = "set", value_name = "KIND.KEY=VALUE")]
    overrides: Vec<Override>,
}

impl SceneArgs {
    fn into_options(self, folder: &mut Folder) -> Options {
        Options {
            map: self.map.map(|map| folder.include_map(&map)),
            seed: self.seed,
            overrides: self.overrides,
            ..Options::default()
        }
    }
}

/// The `--root` that a command printed for the user needs, if the project is not in the current folder.
fn root_if_elsewhere(folder: &Folder) -> Option<&Path> {
    folder.root().filter(|root| !same_file::is_same_file(root, ".").unwrap_or(false))
}

fn run(CommandLine { root, command, play }: CommandLine) -> CommandResult {
    if command.is_some() && play != play::Play::default() {
        let message = "a map, --seed, --set, --ticks and --take go after the command";
        CommandLine::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit();
    }
    let folder = || Folder::open(root.as_deref());
    let command = command.unwrap_or(Command::Play(play));
    // A window must be on the main thread. Its scenes have a thread of their own.
    let needs_main_thread = matches!(command, Command::Play(_));
    let work = || match command {
        Command::Play(play) => play.run(folder()?),
        Command::Sim(sim) => sim.run(folder()?),
        Command::Check => check::run(&folder()?),
        Command::Test(test) => test.run(&folder()?),
        Command::Sweep(sweep) => sweep.run(folder()?),
        Command::Tune(tune) => tune.run(folder()?),
        Command::Path(path) => path.run(folder()?),
        Command::Import(import) => import.run(folder()?),
        Command::Replay(replay) => replay.run(folder().ok()),
        Command::New(new) => new.run(),
        Command::Completions(completions) => completions.run(),
    };
    if needs_main_thread { work() } else { with_large_stack(work) }
}

fn with_large_stack(work: impl FnOnce() -> CommandResult + Send) -> CommandResult {
    thread::scope(|scope| {
        let thread =
            thread::Builder::new().name("command".to_owned()).stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Failure::Message(format!("cannot start a thread: {error}")))?;
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

pub(crate) fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    let outcome = match map_or_command::map_to_play(&CommandLine::command(), &arguments) {
        Some((play, folder)) => play.run(folder),
        None => match CommandLine::try_parse_from(arguments) {
            Ok(command_line) => run(command_line),
            Err(mistake) if mistake.use_stderr() => mistake.exit(),
            Err(help) => help.print().map_err(Failure::from),
        },
    };
    match outcome {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::Message(message)) => warn(&format!("error: {message}")),
        Err(Failure::Reported) => (),
    }
    ExitCode::FAILURE
}
