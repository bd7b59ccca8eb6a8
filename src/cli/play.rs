use std::path::PathBuf;

use clap::{Args, CommandFactory};

use super::{CommandLine, Failure, Outcome, SceneArgs, not_found};
use crate::diagnostic::closest;
use crate::project::Folder;
use crate::session::Take;

#[derive(Args, Default, PartialEq)]
pub(super) struct Play {
    #[command(flatten)]
    scene: SceneArgs,
    /// Open a saved take on the timeline
    #[arg(long, value_name = "FILE", conflicts_with_all = ["map", "seed", "overrides"])]
    take: Option<PathBuf>,
}

impl Play {
    pub fn run(self, mut folder: Folder) -> Outcome {
        let take = self.take.as_deref().map(Take::load).transpose()?;
        let options = self.scene.into_options(&mut folder);
        if let Some(map) = &options.map {
            folder.read().find_map(map).map_err(|problem| {
                let commands = CommandLine::command();
                let problem = match closest(map, commands.get_subcommands().map(|command| command.get_name())) {
                    Some(command) => problem.with_hint(format!("did you mean `foesmith {command}`?")),
                    None if map.ends_with(".take") => problem.with_hint(format!("open a take with `--take {map}`")),
                    None => problem,
                };
                not_found(&folder, problem)
            })?;
        }
        open_window(folder, options, take).map_err(Failure::Message)
    }
}

#[cfg(feature = "window")]
fn open_window(folder: Folder, options: crate::session::Options, take: Option<Take>) -> Result<(), String> {
    crate::window::run(crate::window::Launch { folder, options, take })
}

#[cfg(not(feature = "window"))]
fn open_window(_: Folder, _: crate::session::Options, _: Option<Take>) -> Result<(), String> {
    Err("this foesmith was built without its window; `foesmith sim` runs without one".into())
}
