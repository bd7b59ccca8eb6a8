//! Passes a run's events on to the trace and the terminal, for `sim` and `replay`.

use std::fs::File;
use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::ProgressBar;

use super::failure::{CommandResult, Failure, cannot_write};
use super::terminal::{progress_bar, warn};
use crate::project::Value;
use crate::session::{EventKind, Scene, Trace};

/// Seconds that a run takes before a progress bar is worth showing.
const QUIET_START: f32 = 0.5;

#[derive(Args)]
pub(super) struct TraceArgs {
    /// Write every event as a line of JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Add all agents' states and positions to the trace every N ticks
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroU32>,
}

impl TraceArgs {
    /// The flag and its file, to be checked.
    pub fn output(&self) -> (&'static str, Option<&Path>) {
        ("--trace", self.trace.as_deref().filter(|path| path.as_os_str() != "-"))
    }
}

pub(super) struct RunOutput {
    trace: Option<Trace>,
    sample: Option<NonZeroU32>,
    /// Standard output, unless the trace has that.
    terminal: Box<dyn Write>,
    progress: Option<ProgressBar>,
    pub errors: usize,
    pub transitions: usize,
    /// Whether a script has called `world.finish`.
    pub has_finished: bool,
}

impl RunOutput {
    /// With the number of `ticks` to come, a long run shows its progress in a terminal.
    pub fn new(TraceArgs { trace, sample }: TraceArgs, ticks: Option<u32>) -> Result<Self, Failure> {
        let (trace, terminal): (Option<Box<dyn Write>>, Box<dyn Write>) = match trace {
            Some(path) if path.as_os_str() == "-" => (Some(Box::new(io::stdout())), Box::new(io::stderr())),
            Some(path) => (Some(Box::new(File::create(&path).map_err(cannot_write(&path))?)), Box::new(io::stdout())),
            None => (None, Box::new(io::stdout())),
        };
        let progress = ticks.map(|ticks| progress_bar("tick", ticks.into()));
        Ok(Self {
            trace: trace.map(Trace::new),
            sample,
            terminal,
            progress,
            errors: 0,
            transitions: 0,
            has_finished: false,
        })
    }

    /// Passes on what has happened since the last call.
    pub fn events(&mut self, scene: &mut Scene) -> CommandResult {
        let events = scene.drain_events();
        // The trace comes first, so that it is whole even if the terminal has gone.
        if let Some(trace) = &mut self.trace {
            events.iter().try_for_each(|event| trace.event(event))?;
        }
        for event in events {
            match &event.kind {
                EventKind::Transition { .. } => self.transitions += 1,
                EventKind::Problem(problem) => {
                    self.errors += usize::from(problem.is_error());
                    above_bar(self.progress.as_ref(), || warn(&problem.for_terminal()));
                }
                EventKind::Log { text } => {
                    let speaker = event.agent.map(|(_, name)| format!(" {name}")).unwrap_or_default();
                    self.say(&format!("[{}{speaker}] {text}", event.tick))?;
                }
                EventKind::Finish { results } => {
                    self.has_finished = true;
                    self.say(&format!("[{}] finished with {}", event.tick, Value::Table(results.clone())))?;
                }
                EventKind::Reload { files } => self.say(&format!("[{}] reloaded {}", event.tick, files.join(", ")))?,
                _ => (),
            }
        }
        Ok(())
    }

    /// Call after every tick.
    pub fn tick(&mut self, scene: &mut Scene) -> CommandResult {
        self.events(scene)?;
        if let Some(trace) = self.trace.as_mut().filter(|_| self.sample.is_some_and(|every| scene.tick() % every == 0))
        {
            trace.sample(scene)?;
        }
        if let Some(bar) =
            self.progress.as_ref().filter(|bar| !bar.is_hidden() && bar.elapsed().as_secs_f32() > QUIET_START)
        {
            bar.set_position(scene.tick().into());
        }
        Ok(())
    }

    pub fn flush(&mut self) -> CommandResult {
        Ok(self.trace.iter_mut().try_for_each(Trace::flush)?)
    }

    pub fn end(&mut self, scene: &mut Scene) -> CommandResult {
        let passed_on = self.events(scene);
        self.progress.take().inspect(|bar| bar.finish_and_clear());
        self.trace.iter_mut().try_for_each(|trace| trace.end(scene))?;
        passed_on
    }

    pub fn say(&mut self, line: &str) -> CommandResult {
        Ok(above_bar(self.progress.as_ref(), || writeln!(self.terminal, "{line}"))?)
    }
}

/// Keeps the progress bar, once it shows, below what `write` prints.
fn above_bar<R>(bar: Option<&ProgressBar>, write: impl FnOnce() -> R) -> R {
    match bar.filter(|bar| bar.position() > 0) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}
