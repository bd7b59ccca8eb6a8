//! What is kept of a sweep's runs. Its size does not grow with their number.

use std::collections::{BTreeMap, BTreeSet};

use super::{Sweep, Trial};
use crate::diagnostic::Diagnostic;
use crate::report::run::{Counts, Run, is_tally, rank};
use crate::report::{Census, Mean};

/// Names that scripts may give their results, over all runs.
const MAX_RESULTS: usize = 200;
const MAX_FAILURES_NAMED: usize = 50;
const MAX_WARNINGS: usize = 20;

pub(crate) struct Summary<'a> {
    pub(super) sweep: &'a Sweep,
    pub total: Counts,
    /// By combination.
    pub(super) counts: Vec<Counts>,
    means: Vec<BTreeMap<String, Mean>>,
    /// Each result's rank and name.
    names: BTreeSet<(usize, String)>,
    /// Of the runs that did not fail.
    pub(super) shortest: Option<Example>,
    pub(super) longest: Option<Example>,
    /// The first ones.
    pub(super) failures: Vec<(Example, Diagnostic)>,
    /// Each once.
    pub warnings: Vec<Diagnostic>,
    /// Of the runs that did not fail.
    pub(super) census: Census,
}

/// A run that is worth watching.
#[derive(Clone, Copy)]
pub(super) struct Example {
    pub trial: Trial,
    pub ticks: u32,
    pub finished: bool,
}

impl<'a> Summary<'a> {
    pub fn new(sweep: &'a Sweep) -> Self {
        Self {
            sweep,
            total: Counts::default(),
            counts: vec![Counts::default(); sweep.combinations()],
            means: vec![BTreeMap::new(); sweep.combinations()],
            names: BTreeSet::new(),
            shortest: None,
            longest: None,
            failures: Vec::new(),
            warnings: Vec::new(),
            census: Census::default(),
        }
    }

    pub fn add(&mut self, trial: Trial, run: Run) {
        self.total.add(&run);
        self.counts[trial.combination].add(&run);
        run.warnings.into_iter().for_each(|warning| self.warn(warning));
        let example = Example { trial, ticks: run.ticks, finished: run.finished };
        if let Some(error) = run.error {
            return self.failures.extend((self.failures.len() < MAX_FAILURES_NAMED).then_some((example, error)));
        }
        self.shortest = self.shortest.filter(|shortest| shortest.ticks <= run.ticks).or(Some(example));
        self.longest = self.longest.filter(|longest| longest.ticks >= run.ticks).or(Some(example));
        self.census.add(&run.census);
        for (name, result) in run.results {
            let key = (rank(&name), name.clone());
            if key.0 > 0 || self.names.contains(&key) || self.names.range(..(1, String::new())).count() < MAX_RESULTS {
                self.names.insert(key);
                self.means[trial.combination].entry(name).or_default().add(&result);
            } else {
                let message = format!("the results have over {MAX_RESULTS} names, and later ones are left out");
                self.warn(
                    Diagnostic::warning("world.finish", None, message).with_hint("use the same names in every run"),
                );
            }
        }
    }

    fn warn(&mut self, warning: Diagnostic) {
        let is_known = self.warnings.iter().any(|known| (&known.file, known.line) == (&warning.file, warning.line));
        self.warnings.extend((!is_known && self.warnings.len() < MAX_WARNINGS).then_some(warning));
    }

    /// The names of all results: the scripts' own, then the built-in ones.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|(_, name)| name.as_str())
    }

    /// As [`Summary::names`], without the tallies of kinds to which nothing happened.
    pub(super) fn shown_names(&self) -> Vec<&str> {
        let is_ever_above_zero =
            |name: &str| self.means.iter().any(|means| means.get(name).is_some_and(|mean| mean.value != 0.0));
        self.names().filter(|name| !is_tally(name) || is_ever_above_zero(name)).collect()
    }

    /// Over a combination's runs that gave this result, if any did.
    pub(super) fn mean(&self, combination: usize, name: &str) -> Option<Mean> {
        let (mean, counts) = (self.means[combination].get(name).copied(), self.counts[combination]);
        match counts.runs - counts.failed {
            counted @ 1.. if is_tally(name) => Some(mean.unwrap_or_default().padded_with_zeros(counted)),
            _ => mean,
        }
    }

    pub(super) fn play_command(&self, Example { trial, ticks, .. }: Example) -> String {
        let sweep = self.sweep;
        sweep.experiment.play_command(&sweep.map, sweep.assignments(trial.combination), trial.seed, ticks)
    }

    /// Each different error among the first failures, with the command that shows it.
    pub fn errors(&self) -> Vec<(&Diagnostic, String)> {
        let mut places = BTreeSet::new();
        let firsts = self.failures.iter().filter(|(_, error)| places.insert((&error.file, error.line)));
        firsts.map(|(example, error)| (error, self.play_command(*example))).collect()
    }
}
