use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;

use super::failure::{CommandResult, Failure, cannot_write, find_map, passes_if};
use super::run_output::{RunOutput, TraceArgs};
use super::terminal::pluralize;
use super::{SceneArgs, output_files, signals};
use crate::diagnostic::Diagnostic;
use crate::project::{Folder, Watcher, write_file};
use crate::report::Picture;
use crate::session::{Input, Scene, Take, Timing};
use crate::sim::{DT, TICKS_PER_SECOND, seconds};

/// Ten seconds.
const DEFAULT_TICKS: u32 = 10 * TICKS_PER_SECOND;
/// The summary's timings are of the last this many ticks: an hour.
const MAX_TIMINGS: usize = 3600 * TICKS_PER_SECOND as usize;

#[derive(Args)]
pub(super) struct Sim {
    #[command(flatten)]
    scene: SceneArgs,
    /// How many ticks to run, at 60 a second [default: 600; with --watch, until Ctrl-C]
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    #[command(flatten)]
    trace: TraceArgs,
    /// Save the run as a take, for `replay` and `play --take`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Draw the map, the trails and the states as SVG
    #[arg(long, value_name = "FILE", value_parser = svg_file)]
    picture: Option<PathBuf>,
    /// Run in real time, and reload files as they are saved
    #[arg(long)]
    watch: bool,
}

fn svg_file(name: &str) -> Result<PathBuf, &'static str> {
    let is_bitmap = [".png", ".jpg", ".jpeg", ".gif"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    if is_bitmap { Err("the picture is SVG, so end its name in .svg") } else { Ok(name.into()) }
}

impl Sim {
    pub fn run(self, mut folder: Folder) -> CommandResult {
        let options = self.scene.into_options(&mut folder);
        let watcher = self.watch.then(|| folder.watch()).transpose()?;
        let sources = folder.read();
        if let Some(map) = &options.map {
            find_map(&folder, &sources, map)?;
        }
        let longest = if self.record.is_some() { Take::MAX_TICKS } else { u32::MAX };
        let ticks = self.ticks.unwrap_or(if self.watch { longest } else { DEFAULT_TICKS });
        if ticks > longest {
            return Err(Failure::Message(format!("a take can be at most a day long; give --ticks {longest} or fewer")));
        }
        output_files::check(
            &[self.trace.output(), ("--record", self.record.as_deref()), ("--picture", self.picture.as_deref())],
            &folder.files(&sources),
        )?;
        let mut output = RunOutput::new(self.trace, (!self.watch).then_some(ticks))?;
        signals::catch();
        let mut picture = self.picture.map(|path| (path, Picture::default()));
        let (mut scene, mut timings) = (Scene::start(sources, options), Vec::new());
        let played = play(&mut scene, ticks, watcher, &mut output, |scene| {
            match timings.get_mut((scene.tick() as usize - 1) % MAX_TIMINGS) {
                Some(oldest) => *oldest = scene.timing(),
                None => timings.push(scene.timing()),
            }
            picture.iter_mut().for_each(|(_, picture)| picture.observe(scene));
        });

        // Each is written even if another fails: Ctrl-C also ends whatever the output is piped to.
        let ended = output.end(&mut scene);
        let recorded = self.record.iter().try_for_each(|path| scene.take().save(path).map_err(cannot_write(path)));
        let drawn = picture
            .iter()
            .try_for_each(|(path, picture)| write_file(path, picture.to_svg(&scene)).map_err(cannot_write(path)));
        recorded.and(drawn).and(played).and(ended)?;
        let text = summary(&scene, &output, &timings);
        output.say(&text)?;
        if folder.root().is_none() {
            output.say("These are the built-in examples. `foesmith new DIR` writes a copy that you can edit.")?;
        }
        // While watching, a mistake that was mended is no failure.
        passes_if(if self.watch { !scene.problems().iter().any(Diagnostic::is_error) } else { output.errors == 0 })
    }
}

/// Runs up to the tick `last`, a signal or `world.finish`. With a watcher it is like the window: it keeps to real time,
/// applies saves, and plays on after a finish.
fn play(
    scene: &mut Scene,
    last: u32,
    mut watcher: Option<Watcher>,
    output: &mut RunOutput,
    mut after_tick: impl FnMut(&Scene),
) -> CommandResult {
    output.events(scene)?;
    let mut due = Instant::now();
    while scene.tick() < last && !signals::is_interrupted() && (watcher.is_some() || !output.has_finished) {
        if let Some(watcher) = &mut watcher {
            output.flush()?;
            due = (due + Duration::from_secs_f32(DT)).max(Instant::now());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            watcher.changed().inspect(|sources| scene.reload(sources));
        }
        scene.step(&Input::default());
        after_tick(scene);
        output.tick(scene)?;
    }
    Ok(())
}

fn summary(scene: &Scene, output: &RunOutput, timings: &[Timing]) -> String {
    let mut states = BTreeMap::<&str, BTreeMap<&str, usize>>::new();
    for agent in scene.agents() {
        let state = if !agent.alive {
            "dead"
        } else if agent.stopped {
            "stopped"
        } else {
            agent.state
        };
        *states.entry(agent.kind).or_default().entry(state).or_default() += 1;
    }
    let mut lines = vec![format!(
        "{}: {} ({:.1} s), {}, {}, {}, hash {:016x}",
        scene.map_name(),
        pluralize(scene.tick() as usize, "tick"),
        seconds(scene.tick()),
        pluralize(scene.agents().count(), "agent"),
        pluralize(output.transitions, "transition"),
        pluralize(output.errors, "error"),
        scene.hash()
    )];
    for (kind, counts) in states {
        let counts: Vec<String> = counts.iter().map(|(state, count)| format!("{count} {state}")).collect();
        lines.push(format!("  {kind:<14}{}", counts.join(", ")));
    }
    if !timings.is_empty() {
        lines.push(format!("{:<16}{:>8}{:>18}", "ms a tick", "median", "99th percentile"));
        let mut row = |name: &str, part: fn(&Timing) -> Duration| {
            let mut sorted: Vec<Duration> = timings.iter().map(part).collect();
            sorted.sort_unstable();
            let [median, p99] = [50, 99].map(|percent| sorted[(sorted.len() - 1) * percent / 100].as_secs_f64() * 1e3);
            lines.push(format!("  {name:<14}{median:>8.3}{p99:>18.3}"));
        };
        row("whole", |timing| timing.scripts + timing.navigation + timing.movement);
        row("scripts", |timing| timing.scripts);
        row("navigation", |timing| timing.navigation);
        row("movement", |timing| timing.movement);
    }
    lines.join("\n")
}
