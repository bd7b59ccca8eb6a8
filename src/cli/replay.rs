use std::path::PathBuf;

use clap::Args;

use super::failure::CommandResult;
use super::output_files;
use super::run_output::{RunOutput, TraceArgs};
use super::terminal::pluralize;
use crate::diagnostic::Diagnostic;
use crate::project::Folder;
use crate::session::{self, Take};

#[derive(Args)]
pub(super) struct Replay {
    /// A take, from `sim --record` or from the window
    file: PathBuf,
    #[command(flatten)]
    trace: TraceArgs,
}

impl Replay {
    /// It reads nothing of a `project`, whose files are only kept from being overwritten.
    pub fn run(self, project: Option<Folder>) -> CommandResult {
        let take = Take::load(&self.file)?;
        let mut inputs = project.map(|folder| folder.files(&folder.read())).unwrap_or_default();
        inputs.push(self.file.clone());
        output_files::check(&[self.trace.output()], &inputs)?;
        let mut output = RunOutput::new(self.trace, Some(take.ticks()))?;
        let mut replay = session::Replay::new(take);
        while replay.step_without_edits() {
            output.tick(replay.scene_mut())?;
        }
        output.end(replay.scene_mut())?;
        if let Some(tick) = replay.first_difference() {
            let played = pluralize(replay.scene().tick() as usize, "tick");
            let message = format!("all {played} were played, but the replay first differs at tick {tick}");
            let problem = Diagnostic::error(self.file.display().to_string(), None, message);
            return Err(problem.with_hint(replay.why_it_differs()).into());
        }
        let scene = replay.scene();
        output.say(&format!(
            "{}: {} as recorded, hash {:016x}",
            scene.map_name(),
            pluralize(scene.tick() as usize, "tick"),
            scene.hash()
        ))
    }
}
