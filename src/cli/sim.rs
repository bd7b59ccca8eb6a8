use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::Args;

use super::recorder::{Recorder, TraceArgs};
use super::{Outcome, SceneArgs, cannot_write, counted, not_found, passes_if};
use crate::diagnostic::Diagnostic;
use crate::project::{Folder, Watcher};
use crate::session::{Input, Picture, Scene, Take, Timing};
use crate::sim::{DT, TICKS_PER_SECOND, seconds};

/// Ten seconds.
const DEFAULT_TICKS: u32 = 10 * TICKS_PER_SECOND;
/// The summary's timings are of the last this many ticks: an hour.
const MOST_TIMINGS: usize = 3600 * TICKS_PER_SECOND as usize;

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
    pub fn run(self, mut folder: Folder) -> Outcome {
        let options = self.scene.into_options(&mut folder);
        let watcher = self.watch.then(|| folder.watch()).transpose()?;
        let sources = folder.read();
        options
            .map
            .as_ref()
            .map(|map| sources.find_map(map))
            .transpose()
            .map_err(|problem| not_found(&folder, problem))?;
        if let Some(path) = &self.record {
            Take::check_destination(path).map_err(cannot_write(path))?;
        }
        let ticks = self.ticks.unwrap_or(if self.watch { u32::MAX } else { DEFAULT_TICKS });
        let mut recorder = Recorder::new(self.trace, (!self.watch).then_some(ticks))?;
        let mut picture = self.picture.map(|path| (path, Picture::default()));
        let (mut scene, mut timings) = (Scene::start(sources, options), Vec::new());
        let played = play(&mut scene, ticks, watcher, &mut recorder, |scene| {
            match timings.get_mut((scene.tick() as usize - 1) % MOST_TIMINGS) {
                Some(oldest) => *oldest = scene.timing(),
                None => timings.push(scene.timing()),
            }
            picture.iter_mut().for_each(|(_, picture)| picture.observe(scene));
        });

        // These are written even if the output failed: Ctrl-C also ends whatever it is piped to.
        if let Some(path) = &self.record {
            scene.take().save(path).map_err(cannot_write(path))?;
        }
        if let Some((path, picture)) = &picture {
            std::fs::write(path, picture.to_svg(&scene)).map_err(cannot_write(path))?;
        }
        played?;
        let text = summary(&scene, &recorder, &timings);
        recorder.say(&text)?;
        if folder.root().is_none() {
            recorder.say("These are the built-in examples. `foesmith new DIR` writes a copy that you can edit.")?;
        }
        // While watching, a mistake that was mended is no failure.
        passes_if(if self.watch { !scene.problems().iter().any(Diagnostic::is_error) } else { recorder.errors == 0 })
    }
}

/// Runs up to the tick `last`, or until Ctrl-C. With a watcher, it keeps to real time and applies saves.
fn play(
    scene: &mut Scene,
    last: u32,
    mut watcher: Option<Watcher>,
    recorder: &mut Recorder,
    mut after_tick: impl FnMut(&Scene),
) -> Outcome {
    recorder.events(scene)?;
    // Ctrl-C ends the run properly, so that the trace, the take and the picture are whole.
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = interrupted.clone();
    ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed)).ok();
    let mut due = Instant::now();
    while scene.tick() < last && !interrupted.load(Ordering::Relaxed) {
        if let Some(watcher) = &mut watcher {
            recorder.flush()?;
            due = (due + Duration::from_secs_f32(DT)).max(Instant::now());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            watcher.changed().inspect(|sources| scene.reload(sources));
        }
        scene.step(&Input::default());
        after_tick(scene);
        recorder.tick(scene)?;
    }
    recorder.end(scene)
}

fn summary(scene: &Scene, recorder: &Recorder, timings: &[Timing]) -> String {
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
        counted(scene.tick() as usize, "tick"),
        seconds(scene.tick()),
        counted(scene.agents().count(), "agent"),
        counted(recorder.transitions, "transition"),
        counted(recorder.errors, "error"),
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
            let [median, worst] =
                [50, 99].map(|percent| sorted[(sorted.len() - 1) * percent / 100].as_secs_f64() * 1e3);
            lines.push(format!("  {name:<14}{median:>8.3}{worst:>18.3}"));
        };
        row("whole", |timing| timing.scripts + timing.navigation + timing.movement);
        row("scripts", |timing| timing.scripts);
        row("navigation", |timing| timing.navigation);
        row("movement", |timing| timing.movement);
    }
    lines.join("\n")
}
