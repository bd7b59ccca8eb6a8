//! Tuning: the value of one setting at which a result's mean meets a target.

mod search;

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::str::FromStr;

use self::search::Sampler;
pub(crate) use self::search::{Probe, Verdict};
use super::run::{Counts, Detail, Run, is_tally};
use super::variation::{Steps, Values, refusal};
use super::{Experiment, Mean, Seeds, Variation, Workers};
use crate::diagnostic::{Diagnostic, suggest};
use crate::project::{Override, Sources, Value, is_whole};
use crate::session::Scene;
use crate::sim::seconds;

/// A range of fractions is searched in at least this many steps, each a power of ten.
const FRACTION_STEPS: f64 = 500.0;
const MAX_STEPS: u64 = 1_000_000_000_000;
/// Names kept for the hint when the target's is not among them.
const MAX_NAMES: usize = 200;

/// `RESULT=VALUE`.
#[derive(Clone)]
pub(crate) struct Target {
    pub result: String,
    pub value: f64,
}

impl FromStr for Target {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (result, value) = text.rsplit_once('=').filter(|(result, _)| !result.trim().is_empty())?;
            let value = value.trim().parse().ok().filter(|value: &f64| value.is_finite())?;
            Some(Self { result: result.trim().to_owned(), value })
        };
        read().ok_or("write RESULT=NUMBER, as in won=0.5 or seconds=60")
    }
}

pub(crate) struct Tuning {
    experiment: Experiment,
    variation: Variation,
    steps: Steps,
    target: Target,
    seeds: Seeds,
    map: String,
}

/// What a tuning reports as it goes.
pub(crate) enum Progress<'a> {
    Ran,
    /// The first run that failed, and the command that shows it.
    Failed(&'a Diagnostic, String),
    Measured(&'a Probe, Counts),
}

impl Tuning {
    /// Refuses a mistake in the files, and a setting or a range that the project would not take.
    pub fn new(experiment: Experiment, variation: Variation, target: Target, seeds: Seeds) -> Result<Self, Diagnostic> {
        let Values::Range { low, high, step, is_whole } = variation.values else {
            return Err(refusal(
                "`tune` searches a range",
                format!("write {}=A..B, or use `sweep` for a list", variation.name),
            ));
        };
        experiment.check(&[variation.setting(&high.to_string())])?;
        let scene = experiment.check(&[variation.setting(&low.to_string())])?;
        let kind = target.result.split_once('.').map(|(_, kind)| kind).filter(|_| is_tally(&target.result));
        if let Some(kind) = kind.filter(|kind| scene.catalog().script_of(kind).is_none()) {
            let problem = Diagnostic::error("--target", None, format!("there is no kind `{kind}`"));
            return Err(problem.with_hint(suggest(kind, scene.catalog().kinds())));
        }
        let step = match step {
            Some(step) => step,
            None if low == high || (is_whole && is_whole_setting(&experiment.check(&[])?, &variation.name)) => 1.0,
            None => libm::pow(10.0, libm::log10((high - low) / FRACTION_STEPS).floor()),
        };
        let steps = Steps { low, high, step };
        if steps.last() > MAX_STEPS {
            return Err(refusal("the range has too many steps", "make it shorter, or the step longer"));
        } else if seeds.first > u64::MAX / 2 {
            return Err(Diagnostic::error("--seeds", None, "no fresh seeds follow these").with_hint("start lower"));
        }
        Ok(Self { experiment, variation, steps, target, seeds, map: scene.map_name().to_owned() })
    }

    pub fn setting(&self, value: f64) -> Override {
        self.variation.setting(&value.to_string())
    }

    pub fn run(&self, workers: &Workers, on_progress: impl FnMut(Progress<'_>)) -> Result<Verdict, Diagnostic> {
        let mut runner = Runner {
            tuning: self,
            workers,
            on_progress,
            counts: Counts::default(),
            names: BTreeSet::new(),
            has_failed: false,
        };
        search::search(&mut runner, self.steps, self.target.value, self.seeds)
    }

    /// Whether the project in `saved` plays the same without the override for `value` as with it.
    pub fn is_in_effect(&self, value: f64, saved: Sources) -> bool {
        let saved =
            Experiment { sources: saved, options: self.experiment.options.clone(), root: None, ..self.experiment };
        let outcome = |varied: &[Override]| {
            saved.run(varied, self.seeds.first, Detail::Results, &|| false).map(|run| (run.hash, run.results))
        };
        outcome(&[]) == outcome(&[self.setting(value)])
    }
}

fn is_whole_setting(scene: &Scene, name: &str) -> bool {
    let [kind, key, fields @ ..] = &name.split('.').collect::<Vec<_>>()[..] else { return false };
    let Some(settings) = scene.catalog().resolve(kind, &[], &[]) else { return false };
    let value = fields.iter().fold(settings.get(key), |value, field| match value {
        Some(Value::Table(table)) => table.get(*field),
        _ => None,
    });
    value.is_some_and(|value| is_whole(key, value))
}

/// Samples by running the scene.
struct Runner<'a, F> {
    tuning: &'a Tuning,
    workers: &'a Workers,
    on_progress: F,
    /// Of the value that is being measured.
    counts: Counts,
    /// The results that runs have given.
    names: BTreeSet<String>,
    has_failed: bool,
}

impl<F: FnMut(Progress<'_>)> Sampler for Runner<'_, F> {
    type Error = Diagnostic;

    fn sample(&mut self, value: f64, seeds: Seeds, mean: &mut Mean) -> Result<(), Diagnostic> {
        let Tuning { experiment, variation, target, map, .. } = self.tuning;
        let (varied, mut counted) = ([self.tuning.setting(value)], mean.count);
        let work = |seed, is_cancelled: &dyn Fn() -> bool| {
            Some((seed, experiment.run(&varied, seed, Detail::Results, is_cancelled)?))
        };
        let Ok(is_complete) = self.workers.in_order(seeds.iter(), work, |(seed, run): (u64, Run)| {
            self.counts.add(&run);
            counted += u64::from(run.error.is_none());
            (self.on_progress)(Progress::Ran);
            match (&run.error, run.results.get(&target.result)) {
                (Some(error), _) if !self.has_failed => {
                    self.has_failed = true;
                    let varied = [format!("{}={value}", variation.name)].into_iter();
                    (self.on_progress)(Progress::Failed(error, experiment.play_command(map, varied, seed, run.ticks)));
                }
                (None, Some(result)) => mean.add(result),
                _ => (),
            }
            self.names.extend(run.results.into_keys().take(MAX_NAMES.saturating_sub(self.names.len())));
            Ok::<(), Infallible>(())
        });
        if is_tally(&target.result) {
            *mean = mean.padded_with_zeros(counted);
        }
        if is_complete { Ok(()) } else { Err(Diagnostic::error("tune", None, "interrupted before it had an answer")) }
    }

    fn finish(&mut self, probe: &Probe) -> Result<(), Diagnostic> {
        let (Tuning { experiment, variation, target, .. }, counts) = (self.tuning, std::mem::take(&mut self.counts));
        if probe.mean.count > 0 {
            (self.on_progress)(Progress::Measured(probe, counts));
            return Ok(());
        }
        let hint = match counts {
            Counts { runs, failed, .. } if failed == runs => "they all failed".to_owned(),
            Counts { runs, unfinished, failed } if unfinished + failed == runs => format!(
                "none called `world.finish` within {:.1} s, so put a referee on the map, narrow the range, raise --ticks, or {}",
                seconds(experiment.max_ticks),
                suggest(&target.result, &self.names)
            ),
            _ => suggest(&target.result, &self.names),
        };
        let message = format!("no run with {}={} gave the result `{}`", variation.name, probe.value, target.result);
        Err(Diagnostic::error("--target", None, message).with_hint(hint))
    }
}
