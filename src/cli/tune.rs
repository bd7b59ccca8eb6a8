use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::experiment::{ExperimentArgs, describe_failure};
use super::failure::{CommandResult, Failure};
use super::signals;
use super::terminal::{Printer, warn};
use crate::project::Folder;
use crate::report::{Counts, Probe, Progress, Seeds, Target, Tuning, Variation, Verdict};

#[derive(Args)]
pub(super) struct Tune {
    /// The setting and the range to search, as in golem.hp=500..5000
    #[arg(long = "vary", value_name = "KIND.KEY=A..B")]
    variation: Variation,
    /// The mean that a result should have, as in won=0.5 or seconds=60
    #[arg(long, value_name = "RESULT=VALUE")]
    target: Target,
    /// Run each value on this many seeds, and on four times as many near the answer
    #[arg(long, value_name = "N", default_value = "50")]
    seeds: Seeds,
    #[command(flatten)]
    experiment: ExperimentArgs,
    /// Write the answer into the project's config file
    #[arg(long)]
    save: bool,
}

impl Tune {
    pub fn run(self, mut folder: Folder) -> CommandResult {
        if self.save && folder.root().is_none() {
            let message = "--save cannot change the built-in examples; get a copy to edit with `foesmith new DIR`";
            return Err(Failure::Message(message.into()));
        }
        let workers = self.experiment.jobs.start()?;
        let (name, Target { result, value: target }) = (self.variation.name.clone(), self.target.clone());
        let tuning = Tuning::new(self.experiment.read(&mut folder)?, self.variation, self.target, self.seeds)?;

        signals::catch();
        let style = ProgressStyle::with_template("{spinner} {pos} runs, {elapsed}");
        let progress =
            ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        let mut printer = Printer::default();
        let verdict = tuning.run(&workers, |event| match event {
            Progress::Ran => progress.inc(1),
            Progress::Failed(error, command) => progress.suspend(|| warn(&describe_failure(error, &command))),
            Progress::Measured(probe, counts) => {
                progress.suspend(|| printer.say(&measurement(&name, &result, probe, counts)))
            }
        });
        progress.finish_and_clear();

        let answer = match verdict? {
            Verdict::Confirmed(probe) => {
                printer.say(&format!("Confirmed on {} fresh seeds: {result} is {}.", probe.seeds.count, probe.mean));
                probe.value
            }
            Verdict::Between { neighbours: [left, right], nearer } => {
                let (left, right) = (left.value, right.value);
                printer.say(&format!("No value was confirmed: {result} passes {target} between {left} and {right}."));
                printer.say(&format!("At the nearer one it is {} on fresh seeds.", nearer.mean));
                nearer.value
            }
            Verdict::OutOfReach(Probe { value, mean, .. }) => {
                let hint = match mean.is_of_booleans() && !(0.0..=1.0).contains(&target) {
                    true => "a boolean's mean is a share from 0 to 1",
                    false => "widen it, or vary another setting",
                };
                return Err(Failure::Message(format!(
                    "this range cannot reach {result}={target}: the closest is {mean}, at {name}={value}; {hint}"
                )));
            }
        };
        let saved = if self.save { save(&folder, &tuning, answer, &mut printer) } else { Ok(()) };
        printer.say(&format!("{name}={answer}"));
        saved.and(printer.finish())
    }
}

fn measurement(name: &str, result: &str, probe: &Probe, Counts { unfinished, failed, .. }: Counts) -> String {
    let others = [(unfinished, "did not finish"), (failed, "failed")].into_iter().filter(|(count, _)| *count > 0);
    let others: String = others.map(|(count, what)| format!(", {count} {what}")).collect();
    let fresh = if probe.is_fresh { "fresh " } else { "" };
    format!("  {name} = {:<8} {result} {}  on {fresh}{}{others}", probe.value, probe.mean, probe.seeds)
}

fn save(folder: &Folder, tuning: &Tuning, answer: f64, printer: &mut Printer) -> CommandResult {
    let setting = tuning.setting(answer);
    let file = folder.save_settings(&setting.kind, &[(setting.key, setting.value)])?;
    printer.say(&format!("Saved to {file}."));
    if !tuning.is_in_effect(answer, folder.read()) {
        warn("warning: a spawn's `set` in the map, or --set, still wins over the saved value");
    }
    Ok(())
}
