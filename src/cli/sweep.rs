use std::io;
use std::path::PathBuf;

use clap::Args;

use super::experiment::{ExperimentArgs, describe_failure};
use super::failure::{CommandResult, Failure, cannot_write, passes_if};
use super::terminal::{Printer, progress_bar, warn};
use super::{output_files, signals};
use crate::project::{Folder, write_file, write_file_with};
use crate::report::{self, CsvFile, Detail, Seeds, Summary, Variation};

#[derive(Args)]
pub(super) struct Sweep {
    /// Values to try for a setting: golem.wisps=2,4,6 or golem.hp=1000..3000:500. Every combination is run
    #[arg(long = "vary", value_name = "KIND.KEY=VALUES")]
    variations: Vec<Variation>,
    /// Run each combination on the seeds 1..N, or A..B
    #[arg(long, value_name = "N", default_value = "20")]
    seeds: Seeds,
    #[command(flatten)]
    experiment: ExperimentArgs,
    /// Write a row for each run
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write charts, and the runs worth watching, as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl Sweep {
    pub fn run(self, mut folder: Folder) -> CommandResult {
        let workers = self.experiment.jobs.start()?;
        let experiment = self.experiment.read(&mut folder)?;
        let outputs = [("--csv", self.csv.as_deref()), ("--report", self.report.as_deref())];
        output_files::check(&outputs, &folder.files(&experiment.sources))?;
        let sweep = report::Sweep::new(experiment, &self.variations, self.seeds)?;
        let no_scratch =
            |error: io::Error| Failure::Message(format!("cannot keep the rows in a temporary file: {error}"));
        let mut csv =
            self.csv.as_ref().map(|_| tempfile::tempfile().map(CsvFile::new)).transpose().map_err(no_scratch)?;

        signals::catch();
        let (mut summary, progress) = (Summary::new(&sweep), progress_bar("run", sweep.runs()));
        progress.tick();
        let detail = if self.report.is_some() { Detail::Census } else { Detail::Results };
        let is_complete = sweep.run(&workers, detail, |trial, run| {
            csv.iter_mut().try_for_each(|csv| csv.add(&sweep, trial, &run))?;
            summary.add(trial, run);
            progress.inc(1);
            Ok(())
        });
        progress.finish_and_clear();

        // Each is written even if the other fails.
        let listed = csv.zip(self.csv.as_ref()).map_or(Ok(()), |(csv, path)| {
            write_file_with(path, |file| csv.write_to(file, &summary)).map_err(cannot_write(path))
        });
        let reported =
            self.report.iter().try_for_each(|path| write_file(path, summary.to_html()).map_err(cannot_write(path)));
        let mut printer = Printer::default();
        printer.say(&summary.to_text());
        summary.warnings.iter().for_each(|warning| warn(&warning.for_terminal()));
        summary.errors().iter().for_each(|(error, command)| warn(&describe_failure(error, command)));
        if !is_complete.map_err(no_scratch)? {
            warn("The sweep was interrupted. The runs so far are kept.");
        }
        listed.and(reported).and(printer.finish())?;
        passes_if(summary.total.failed == 0)
    }
}
