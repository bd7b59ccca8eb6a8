use std::io::{self, Write};

use clap::Args;

use super::{Outcome, describe, not_found, passes_if};
use crate::project::{Folder, Sources};
use crate::session::testing::{Suite, Verdict};
use crate::session::{Event, EventKind};
use crate::sim::seconds;

#[derive(Args)]
pub(super) struct Test {
    /// Run only the tests whose name or file contains this
    filter: Option<String>,
}

impl Test {
    pub fn run(self, folder: &Folder) -> Outcome {
        // The exit status must tell the result even if nobody reads to the end.
        let say = |line: &str| drop(writeln!(io::stdout(), "{line}"));
        let sources = folder.read();
        let mut suite = Suite::find(&sources, self.filter.as_deref().unwrap_or_default());
        suite.problems.iter().for_each(|problem| say(&describe(problem)));
        if let (Some(filter), []) = (&self.filter, &suite.cases[..]) {
            return Err(not_found(folder, format!("no test's name or file contains `{filter}`")));
        }

        let mut failed = 0;
        for case in 0..suite.cases.len() {
            let verdict = suite.run(case);
            failed += usize::from(verdict.error.is_some());
            let (file, name) =
                (suite.cases[case].file.trim_start_matches("scripts/tests/"), &suite.cases[case].scenario.name);
            say(&format!("{} {file}: {name}", if verdict.error.is_some() { "FAILED" } else { "ok    " }));
            details(&verdict, &sources)
                .iter()
                .flat_map(|text| text.lines())
                .for_each(|line| say(&format!("       {line}")));
        }

        let unreached = suite.unreached(self.filter.is_none());
        match (&self.filter, unreached.is_empty()) {
            _ if suite.cases.is_empty() => say("There are no tests in scripts/tests/."),
            (Some(_), true) => (),
            (None, true) => say("\nEvery state and transition was reached."),
            (_, false) => say(&format!("\nNo test reached:\n  {}", unreached.join("\n  "))),
        }
        say(&format!("\n{} passed, {failed} failed", suite.cases.len() - failed));
        passes_if(failed == 0 && suite.problems.is_empty())
    }
}

fn details(verdict: &Verdict, sources: &Sources) -> Vec<String> {
    let mut lines: Vec<String> = verdict.error.iter().chain(&verdict.warnings).map(describe).collect();
    if let Some(error) = &verdict.error {
        let source = error.line.and_then(|line| sources.line(&error.file, line));
        lines.splice(1..1, source.map(|source| format!("  | {}", source.trim())));
        let ending = if verdict.last_events.is_empty() { "no agent had changed state" } else { "after:" };
        lines.push(format!("at tick {} ({:.2} s), {ending}", verdict.tick, seconds(verdict.tick)));
        lines.extend(verdict.last_events.iter().map(|Event { tick, agent, kind }| {
            let what = match kind {
                EventKind::Transition { from, to } => format!("{from} -> {to}"),
                EventKind::Log { text } => format!("printed: {text}"),
                _ => "died".to_owned(),
            };
            format!("  tick {tick}: {} {what}", agent.as_ref().map_or("the test", |(_, name)| name))
        }));
    }
    lines
}
