//! What all the runs of a sweep or a tuning share. The project is read once, and checked before any of them starts.

use std::path::Path;

use super::run::{self, Detail, Run};
use super::{Variation, play_command};
use crate::diagnostic::Diagnostic;
use crate::project::{Override, Sources};
use crate::session::{Options, Scene};

pub(crate) struct Experiment {
    pub sources: Sources,
    /// The map and `--set`.
    pub options: Options,
    pub max_ticks: u32,
    /// What `--root` must be to find the project from the current folder.
    pub root: Option<Box<Path>>,
}

impl Experiment {
    fn options(&self, varied: &[Override]) -> Options {
        Options { overrides: [&self.options.overrides[..], varied].concat(), ..self.options.clone() }
    }

    /// The scene at its start, or the problem that would make every run with these values fail.
    pub(super) fn check(&self, varied: &[Override]) -> Result<Scene, Diagnostic> {
        let start = |varied| {
            let scene = Scene::start(self.sources.clone(), self.options(varied).in_batch());
            scene.problems().into_iter().find(run::is_fatal).map_or(Ok(scene), Err)
        };
        start(varied).map_err(|problem| {
            let is_of_set = || start(&[]).is_err_and(|without| without == problem);
            if problem.file == Override::FLAG && !is_of_set() {
                Diagnostic { file: Variation::FLAG.into(), ..problem }
            } else {
                problem
            }
        })
    }

    pub(super) fn run(
        &self,
        varied: &[Override],
        seed: u64,
        detail: Detail,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Run> {
        run::run(&self.sources, &self.options(varied).seed(seed), self.max_ticks, detail, is_cancelled)
    }

    /// The command that opens one run in the window. Each of `varied` is written `KIND.KEY=VALUE`.
    pub(super) fn play_command(
        &self,
        map: &str,
        varied: impl Iterator<Item = String>,
        seed: u64,
        ticks: u32,
    ) -> String {
        let mut options = vec![("--seed", seed.to_string()), ("--ticks", ticks.to_string())];
        options
            .extend(self.options.overrides.iter().map(Override::to_string).chain(varied).map(|text| ("--set", text)));
        options.extend(self.root.iter().map(|root| ("--root", root.display().to_string())));
        play_command(map, &options)
    }
}
