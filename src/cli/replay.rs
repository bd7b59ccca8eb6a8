use std::path::PathBuf;

use clap::Args;

use super::recorder::{Recorder, TraceArgs};
use super::{Outcome, counted};
use crate::diagnostic::Diagnostic;
use crate::session::{self, Take};

#[derive(Args)]
pub(super) struct Replay {
    /// A take, from `sim --record` or from the window
    file: PathBuf,
    #[command(flatten)]
    trace: TraceArgs,
}

impl Replay {
    pub fn run(self) -> Outcome {
        let take = Take::load(&self.file)?;
        let mut recorder = Recorder::new(self.trace, Some(take.ticks()))?;
        let mut replay = session::Replay::new(take);
        while replay.step_without_edits() {
            recorder.tick(replay.scene_mut())?;
        }
        recorder.end(replay.scene_mut())?;
        if let Some(tick) = replay.first_difference() {
            let problem = Diagnostic::error(
                self.file.display().to_string(),
                None,
                format!("the replay first differs at tick {tick}"),
            );
            return Err(problem.with_hint("a run repeats on the release and platform that recorded it, if its scripts do; `foesmith test` finds those that do not").into());
        }
        let scene = replay.scene();
        recorder.say(&format!(
            "{}: {} as recorded, hash {:016x}",
            scene.map_name(),
            counted(scene.tick() as usize, "tick"),
            scene.hash()
        ))
    }
}
