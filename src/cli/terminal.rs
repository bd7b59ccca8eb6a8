//! Writing to the terminal, or to a pipe that may close.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::failure::CommandResult;

/// Writes to standard error, which may be closed.
pub(super) fn warn(text: &str) {
    writeln!(io::stderr(), "{text}").ok();
}

/// Standard output for a command whose exit status is a verdict, and which so goes on when nobody reads to the end.
#[derive(Default)]
pub(super) struct Printer {
    failure: Option<io::Error>,
}

impl Printer {
    pub fn say(&mut self, line: &str) {
        if self.failure.is_none() {
            self.failure = writeln!(io::stdout(), "{line}").err();
        }
    }

    /// Fails if a line was lost, unless to a closed pipe.
    pub fn finish(self) -> CommandResult {
        self.failure.filter(|error| error.kind() != io::ErrorKind::BrokenPipe).map_or(Ok(()), |error| Err(error.into()))
    }
}

pub(super) fn pluralize(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Counts up to `count` of `unit`, on standard error if that is a terminal.
pub(super) fn progress_bar(unit: &str, count: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {unit} {{pos}} of {{len}}, {{eta}} left"));
    ProgressBar::with_draw_target(Some(count), ProgressDrawTarget::stderr())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
