//! The arguments and the output that `sweep` and `tune` share.

use clap::{Args, value_parser};

use super::failure::{Failure, find_map};
use super::jobs::Jobs;
use super::root_if_elsewhere;
use crate::diagnostic::Diagnostic;
use crate::project::{Folder, Override};
use crate::report::{DEFAULT_MAX_TICKS, Experiment};
use crate::session::{Options, Take};

#[derive(Args)]
pub(super) struct ExperimentArgs {
    /// A map's name, or the path of its file [default: `map` in game.toml]
    map: Option<String>,
    /// Override a setting in every run, as in player.script=bot
    #[arg(long = "set", value_name = "KIND.KEY=VALUE")]
    overrides: Vec<Override>,
    /// End a run that has not finished after this many ticks, at 60 a second
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TICKS)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(Take::MAX_TICKS)))]
    ticks: u32,
    #[command(flatten)]
    pub jobs: Jobs,
}

impl ExperimentArgs {
    /// Reads the project, once for all runs.
    pub fn read(self, folder: &mut Folder) -> Result<Experiment, Failure> {
        let map = self.map.map(|map| folder.include_map(&map));
        let sources = folder.read();
        if let Some(map) = &map {
            find_map(folder, &sources, map)?;
        }
        Ok(Experiment {
            sources,
            options: Options { map, overrides: self.overrides, ..Options::default() },
            max_ticks: self.ticks,
            root: root_if_elsewhere(folder).map(Into::into),
        })
    }
}

/// The error of one run, and the command that shows that run.
pub(super) fn describe_failure(error: &Diagnostic, command: &str) -> String {
    format!("{}\n  to see it: {command}", error.for_terminal())
}
