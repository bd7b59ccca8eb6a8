//! A parameter sweep: every combination of some settings' values, on every seed.

mod charts;
mod csv_file;
mod html;
mod summary;
mod table;

use std::sync::Arc;

pub(crate) use self::csv_file::CsvFile;
pub(crate) use self::summary::Summary;
use super::run::{Detail, Run};
use super::seeds::MAX_RUNS;
use super::variation::{Steps, Values, refusal};
use super::{Experiment, Seeds, Variation, Workers};
use crate::diagnostic::Diagnostic;
use crate::project::Override;
use crate::sim::Level;

/// Each keeps its means in memory, and is a row of the report.
const MAX_COMBINATIONS: u64 = 10_000;
/// A range of whole numbers that is shorter than this needs no step.
const MAX_VALUES_WITHOUT_STEP: f64 = 20.0;

pub(crate) struct Sweep {
    experiment: Experiment,
    axes: Vec<Axis>,
    seeds: Seeds,
    map: String,
    level: Arc<Level>,
}

/// One varied setting.
struct Axis {
    name: String,
    choices: Vec<Choice>,
}

struct Choice {
    /// As `--set` would take it.
    text: String,
    setting: Override,
}

/// Which run of a sweep.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    /// The last axis changes fastest.
    combination: usize,
    seed: u64,
}

impl Choice {
    fn number(&self) -> Option<f64> {
        self.text.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

/// How many values there are, and a way to list them. There may be far too many to list.
fn values_of(variation: &Variation) -> Result<(u64, Box<dyn Iterator<Item = String> + '_>), Diagnostic> {
    match variation.values {
        Values::List(ref values) => Ok((values.len() as u64, Box::new(values.iter().cloned()))),
        Values::Range { low, high, step, is_whole } => {
            let step = step.or((is_whole && high - low < MAX_VALUES_WITHOUT_STEP).then_some(1.0)).ok_or_else(|| {
                let fifth = ((high - low) / 5.0).max(1e-9);
                let example = if is_whole { fifth.round() } else { Steps { low: 0.0, high, step: fifth }.value(1) };
                refusal(
                    format!("the range of {} needs a step", variation.name),
                    format!("write {low}..{high}:{example}"),
                )
            })?;
            let steps = Steps { low, high, step };
            Ok((
                steps.last().saturating_add(1),
                Box::new((0..=steps.last()).map(move |index| steps.value(index).to_string())),
            ))
        }
    }
}

impl Sweep {
    /// Refuses too many runs, a mistake in the files, and a setting or a value that the project would not take.
    pub fn new(experiment: Experiment, variations: &[Variation], seeds: Seeds) -> Result<Self, Diagnostic> {
        let values = variations.iter().map(values_of).collect::<Result<Vec<_>, _>>()?;
        let combinations: f64 = values.iter().map(|(count, _)| *count as f64).product();
        let runs = combinations * seeds.count as f64;
        if combinations > MAX_COMBINATIONS as f64 || runs > MAX_RUNS as f64 {
            let message = format!(
                "{combinations} combinations make {runs} runs, and the limits are {MAX_COMBINATIONS} and {MAX_RUNS}"
            );
            return Err(refusal(message, "take longer steps or fewer seeds"));
        }
        let mut axes: Vec<Axis> = Vec::new();
        for (variation, (_, values)) in variations.iter().zip(values) {
            if axes.iter().any(|axis| axis.name == variation.name) {
                return Err(refusal(
                    format!("{} is given twice", variation.name),
                    "list all its values once, as in A,B,C",
                ));
            }
            let choices = values.map(|text| Choice { setting: variation.setting(&text), text }).collect();
            axes.push(Axis { name: variation.name.clone(), choices });
        }

        let firsts: Vec<Override> = axes.iter().map(|axis| axis.choices[0].setting.clone()).collect();
        let scene = experiment.check(&firsts)?;
        for (index, (axis, variation)) in axes.iter().zip(variations).enumerate() {
            // What lies between two good numbers is good too.
            let from = if matches!(variation.values, Values::List(_)) { 1 } else { axis.choices.len() - 1 };
            for choice in &axis.choices[from..] {
                let mut settings = firsts.clone();
                settings[index] = choice.setting.clone();
                experiment.check(&settings)?;
            }
        }
        Ok(Self { map: scene.map_name().to_owned(), level: scene.world().level().clone(), experiment, axes, seeds })
    }

    fn combinations(&self) -> usize {
        self.axes.iter().map(|axis| axis.choices.len()).product()
    }

    pub fn runs(&self) -> u64 {
        self.combinations() as u64 * self.seeds.count
    }

    /// A combination's value on each axis.
    fn choices(&self, combination: usize) -> impl Iterator<Item = &Choice> {
        let mut stride = self.combinations();
        self.axes.iter().map(move |axis| {
            stride /= axis.choices.len();
            &axis.choices[combination / stride % axis.choices.len()]
        })
    }

    /// A combination's values, each written `KIND.KEY=VALUE`.
    fn assignments(&self, combination: usize) -> impl Iterator<Item = String> {
        self.axes.iter().zip(self.choices(combination)).map(|(axis, choice)| format!("{}={}", axis.name, choice.text))
    }

    /// Gives each run to `receive`, seed by seed, so that a sweep which is cut short has tried every combination alike.
    /// Returns false if it was cut short.
    pub fn run<E>(
        &self,
        workers: &Workers,
        detail: Detail,
        mut receive: impl FnMut(Trial, Run) -> Result<(), E>,
    ) -> Result<bool, E> {
        let on_seed = |seed| (0..self.combinations()).map(move |combination| Trial { combination, seed });
        let work = |trial: Trial, is_cancelled: &dyn Fn() -> bool| {
            let varied: Vec<Override> = self.choices(trial.combination).map(|choice| choice.setting.clone()).collect();
            Some((trial, self.experiment.run(&varied, trial.seed, detail, is_cancelled)?))
        };
        workers.in_order(self.seeds.iter().flat_map(on_seed), work, |(trial, run)| receive(trial, run))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suggested_step_is_whole_if_the_range_is() {
        for (range, step) in [("1..500", "100"), ("0..20", "4"), ("0.1..0.4", "0.06")] {
            let variation: Variation = format!("golem.wisps={range}").parse().unwrap();
            let hint = values_of(&variation).err().and_then(|problem| problem.hint);
            assert_eq!(hint, Some(format!("write {range}:{step}")));
        }
    }
}
