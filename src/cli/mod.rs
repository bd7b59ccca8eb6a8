//! The command line: one file for each command.

mod check;
mod completions;
mod new;
mod path;
mod play;
mod recorder;
mod replay;
mod sim;
mod test;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::diagnostic::Diagnostic;
use crate::project::{Folder, Override};
use crate::session::Options;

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
    /// Run a saved take again
    Replay(replay::Replay),
    /// Find a path, or check a Moving AI scenario file
    Path(path::FindPath),
    /// Write an editable copy of the examples
    New(new::New),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

/// What `play` and `sim` start with.
#[derive(Args, Default, PartialEq)]
struct SceneArgs {
    /// A map's name, or the path of a .toml, .map or .tmx file [default: `map` in game.toml]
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
        Options { map: self.map.map(|map| folder.include_map(&map)), seed: self.seed, overrides: self.overrides }
    }
}

/// Why a command ends with status 1.
enum Failure {
    /// It has said why.
    Reported,
    Message(String),
    /// Whoever was reading the output has gone.
    ClosedPipe,
}

type Outcome = Result<(), Failure>;

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Self::Message(problem.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            Self::Message(format!("cannot write: {error}"))
        }
    }
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Message(format!("cannot write {}: {error}", path.display()))
}

/// For a map or test that is not there, which in a subfolder is because the project is not the one in use.
fn not_found(folder: &Folder, message: impl std::fmt::Display) -> Failure {
    let note = "\nnote: this folder is not a project, so the built-in examples were searched; --root DIR names one";
    Failure::Message(format!("{message}{}", if folder.root().is_none() { note } else { "" }))
}

fn passes_if(condition: bool) -> Outcome {
    if condition { Ok(()) } else { Err(Failure::Reported) }
}

/// A problem as the terminal shows it: its severity, its place and text, and any traceback.
fn describe(problem: &Diagnostic) -> String {
    let traceback: String =
        problem.traceback.iter().flat_map(|text| text.lines()).map(|line| format!("\n    {line}")).collect();
    format!("{}: {problem}{traceback}", if problem.is_error() { "error" } else { "warning" })
}

/// Writes to standard error, which may be closed.
fn warn(text: &str) {
    writeln!(io::stderr(), "{text}").ok();
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn main() -> ExitCode {
    let CommandLine { root, command, play } = CommandLine::parse();
    if command.is_some() && play != play::Play::default() {
        let message = "a map, --seed, --set and --take go after the command";
        <CommandLine as clap::CommandFactory>::command()
            .error(clap::error::ErrorKind::ArgumentConflict, message)
            .exit();
    }
    let folder = || Folder::open(root.as_deref()).map_err(Failure::from);
    let outcome = match command.unwrap_or(Command::Play(play)) {
        Command::Play(play) => folder().and_then(|folder| play.run(folder)),
        Command::Sim(sim) => folder().and_then(|folder| sim.run(folder)),
        Command::Check => folder().and_then(|folder| check::run(&folder)),
        Command::Test(test) => folder().and_then(|folder| test.run(&folder)),
        Command::Path(path) => folder().and_then(|folder| path.run(folder)),
        Command::Replay(replay) => replay.run(),
        Command::New(new) => new.run(),
        Command::Completions(completions) => completions.run(),
    };
    match outcome {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::Message(message)) => warn(&format!("error: {message}")),
        Err(Failure::Reported) => (),
    }
    ExitCode::FAILURE
}
