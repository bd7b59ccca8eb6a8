use std::path::PathBuf;

use clap::{Args, CommandFactory, value_parser};

use super::failure::{CommandResult, Failure, not_found};
use super::{CommandLine, SceneArgs};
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
    /// First run this many ticks with no input, as `sim` and `sweep` do, and open them on the timeline
    #[arg(long, value_name = "N", conflicts_with = "take", value_parser = value_parser!(u32).range(..=i64::from(Take::MAX_TICKS)))]
    ticks: Option<u32>,
}

impl Play {
    pub fn map(&self) -> Option<&str> {
        self.scene.map.as_deref()
    }

    /// Whether it has an option that `play` lacked in release 0.1.
    pub fn has_later_option(&self) -> bool {
        self.ticks.is_some()
    }

    pub fn run(self, mut folder: Folder) -> CommandResult {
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
        let take = take.or_else(|| Some(Take::without_input(self.ticks?, folder.read(), options.clone())));
        open_window(folder, options, take).map_err(Failure::Message)
    }
}

#[cfg(feature = "window")]
fn open_window(folder: Folder, options: crate::session::Options, take: Option<Take>) -> Result<(), String> {
    crate::window::run(folder, options, take)
}

#[cfg(not(feature = "window"))]
fn open_window(_: Folder, _: crate::session::Options, _: Option<Take>) -> Result<(), String> {
    Err("this foesmith was built without its window; `foesmith sim` runs without one".into())
}
