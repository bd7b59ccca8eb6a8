//! What is made from runs with no window: checks, scenario tests, sweeps and pictures.

mod census;
mod check;
mod coverage;
mod drawing;
mod experiment;
mod mean;
mod outcome;
mod picture;
mod recorded_test;
mod run;
mod seeds;
mod shell;
mod sweep;
mod test_result;
mod test_runner;
mod tune;
mod variation;
mod workers;

use self::census::Census;
pub(crate) use self::check::check;
pub(crate) use self::experiment::Experiment;
use self::mean::Mean;
pub use self::outcome::{RunOutcome, run};
pub(crate) use self::picture::Picture;
pub(crate) use self::recorded_test::record_test;
pub(crate) use self::run::{Counts, DEFAULT_MAX_TICKS, Detail};
pub(crate) use self::seeds::Seeds;
pub(crate) use self::shell::play_command;
pub(crate) use self::sweep::{CsvFile, Summary, Sweep};
pub(crate) use self::test_result::TestResult;
pub(crate) use self::test_runner::TestSuite;
pub(crate) use self::tune::{Probe, Progress, Target, Tuning, Verdict};
pub(crate) use self::variation::Variation;
pub(crate) use self::workers::Workers;
