//! A sweep as CSV, with a row for each run.
//!
//! The columns are known only after the last run, since runs may give different results. So rows wait in a scratch
//! file, each with its results' names, and memory stays level.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, Write};

use super::{Summary, Sweep, Trial};
use crate::report::mean::number_of;
use crate::report::run::{Run, is_tally};

pub(crate) struct CsvFile<Scratch: Write>(csv::Writer<Scratch>);

impl<Scratch: Read + Write + Seek> CsvFile<Scratch> {
    pub fn new(scratch: Scratch) -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(scratch))
    }

    pub fn add(&mut self, sweep: &Sweep, trial: Trial, run: &Run) -> io::Result<()> {
        let varied = sweep.choices(trial.combination);
        let varied =
            varied.map(|choice| choice.number().map_or_else(|| as_text(&choice.text), |number| number.to_string()));
        let error = run.error.as_ref().map_or_else(String::new, |error| as_text(&error.to_string()));
        let ending = [run.ticks.to_string(), u8::from(run.finished).to_string(), error];
        let results = run.results.iter().flat_map(|(name, result)| [name.clone(), number_of(result).to_string()]);
        Ok(self.0.write_record([trial.seed.to_string()].into_iter().chain(varied).chain(ending).chain(results))?)
    }

    pub fn write_to(self, out: &mut dyn Write, summary: &Summary<'_>) -> io::Result<()> {
        let varied = summary.sweep.axes.iter().map(|axis| axis.name.as_str());
        let fixed: Vec<&str> = ["seed"].into_iter().chain(varied).chain(["ticks", "finished", "error"]).collect();
        let heading = |name: &str| if fixed.contains(&name) { format!("results.{name}") } else { as_text(name) };
        let mut out = csv::Writer::from_writer(out);
        out.write_record(fixed.iter().map(|name| as_text(name)).chain(summary.names().map(heading)))?;

        let mut scratch = self.0.into_inner().map_err(|error| error.into_error())?;
        scratch.rewind()?;
        for row in csv::ReaderBuilder::new().flexible(true).has_headers(false).from_reader(scratch).records() {
            let row = row?;
            let cells: Vec<&str> = row.iter().collect();
            let (start, pairs) = cells.split_at(fixed.len());
            let results: BTreeMap<&str, &str> = pairs.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
            let missing = |name| if is_tally(name) && !results.is_empty() { "0" } else { "" };
            let results = summary.names().map(|name| results.get(name).copied().unwrap_or(missing(name)));
            out.write_record(start.iter().copied().chain(results))?;
        }
        out.flush()
    }
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
fn as_text(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}
