//! `--jobs`, for the commands that run on every core.

use std::num::NonZeroUsize;

use clap::Args;

use super::failure::Failure;
use super::signals;
use crate::report::Workers;

#[derive(Args, Clone, Copy)]
pub(super) struct Jobs {
    /// Use at most this many cores [default: all]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Jobs {
    pub fn start(self) -> Result<Workers, Failure> {
        Workers::new(self.jobs, signals::is_interrupted)
            .map_err(|error| Failure::Message(format!("cannot start threads: {error}")))
    }
}
