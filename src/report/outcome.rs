//! One whole run for another program, such as an optimiser.

use std::collections::BTreeMap;
use std::path::Path;

use super::run::Detail;
use crate::diagnostic::Diagnostic;
use crate::project::{Folder, Value};
use crate::script::on_deep_stack;
use crate::session::Options;

/// What came of a [`run`]: a row of `foesmith sweep`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunOutcome {
    /// How many were run.
    pub ticks: u32,
    /// Whether a script called `world.finish`.
    pub finished: bool,
    /// The error that ended it, in which case it has no results.
    pub error: Option<Diagnostic>,
    /// Numbers and booleans: the script's own, `seconds`, and `deaths.KIND` and `damage.KIND`.
    pub results: BTreeMap<String, Value>,
}

/// Runs the project in `folder` with no input, until `world.finish`, an error or `max_ticks`, which by default is that
/// of `foesmith sweep`. It fails only if the folder cannot be read.
pub fn run(folder: impl AsRef<Path>, mut options: Options, max_ticks: Option<u32>) -> Result<RunOutcome, Diagnostic> {
    let mut folder = Folder::open(Some(folder.as_ref()))?;
    options.map = options.map.map(|map| folder.include_map(&map));
    let (sources, max_ticks) = (folder.read(), max_ticks.unwrap_or(super::DEFAULT_MAX_TICKS));
    let run = on_deep_stack(|| super::run::run(&sources, &options, max_ticks, Detail::Results, &|| false));
    let run = run.expect("nothing cancels it");
    Ok(RunOutcome { ticks: run.ticks, finished: run.finished, error: run.error, results: run.results })
}
