use clap::Args;

use super::failure::{CommandResult, not_found, passes_if};
use super::jobs::Jobs;
use super::terminal::Printer;
use crate::diagnostic::Diagnostic;
use crate::project::{Folder, Override, Sources};
use crate::report::{Seeds, TestResult, TestSuite};
use crate::session::{Event, EventKind};
use crate::sim::seconds;

/// Seeds that a failure lists.
const MAX_SEEDS_LISTED: usize = 10;

#[derive(Args)]
pub(super) struct Test {
    /// Run only the tests whose name or file contains this
    filter: Option<String>,
    /// Run each test on the seeds 1..N, or A..B, unless it has a `seed` or a `take` of its own
    #[arg(long, value_name = "N")]
    seeds: Option<Seeds>,
    /// Override a setting in every test, as in guard.speed=4
    #[arg(long = "set", value_name = "KIND.KEY=VALUE")]
    overrides: Vec<Override>,
    #[command(flatten)]
    jobs: Jobs,
}

impl Test {
    pub fn run(self, folder: &Folder) -> CommandResult {
        let mut printer = Printer::default();
        let mut say = |line: &str| printer.say(line);
        let sources = folder.read();
        let suite = TestSuite::find(&sources, self.filter.as_deref().unwrap_or_default());
        let mut suite = suite.with_takes(folder.root()).with_overrides(self.overrides)?;
        suite.problems.iter().for_each(|problem| say(&problem.for_terminal()));
        if let (Some(filter), []) = (&self.filter, &suite.cases[..]) {
            return Err(not_found(folder, format!("no test's name or file contains `{filter}`")));
        }

        let mut failed = 0;
        suite.run_all(&self.jobs.start()?, self.seeds, |case, result| {
            failed += usize::from(result.error.is_some());
            let (file, name) = (case.short_file(), &case.scenario.name);
            say(&format!("{} {file}: {name}", if result.error.is_some() { "FAILED" } else { "ok    " }));
            details(&result, &sources)
                .iter()
                .flat_map(|text| text.lines())
                .for_each(|line| say(&format!("       {line}")));
        });

        let unreached = suite.coverage.unreached(self.filter.is_none());
        match (&self.filter, unreached.is_empty()) {
            _ if suite.cases.is_empty() => say("There are no tests in scripts/tests/."),
            (Some(_), true) => (),
            (None, true) => say("\nEvery state and transition was reached."),
            (_, false) => say(&format!("\nNo test reached:\n  {}", unreached.join("\n  "))),
        }
        say(&format!("\n{} passed, {failed} failed", suite.cases.len() - failed));
        printer.finish()?;
        passes_if(failed == 0 && suite.problems.is_empty())
    }
}

fn details(result: &TestResult, sources: &Sources) -> Vec<String> {
    let on_seed = |seed| if result.runs > 1 { format!("seed {seed}, ") } else { String::new() };
    let mut lines: Vec<String> =
        result.printed.iter().map(|(seed, event)| on_seed(seed) + &event_line(event)).collect();
    lines.extend((result.lines_lost > 0).then(|| format!("{} more printed lines are left out", result.lines_lost)));
    if let Some(error) = &result.error {
        lines.push(error.for_terminal());
        let source = error.line.and_then(|line| sources.line(&error.file, line));
        lines.extend(source.map(|source| format!("  | {}", source.trim())));
        let ending = if result.last_events.is_empty() { "no agent had changed state" } else { "after:" };
        let seed = result.failed_seeds.first().map(|seed| format!(" with seed {seed}")).unwrap_or_default();
        lines.push(format!("at tick {} ({:.2} s){seed}, {ending}", result.tick, seconds(result.tick)));
        lines.extend(result.last_events.iter().map(|event| format!("  {}", event_line(event))));
    }
    if let (2.., [first, ..]) = (result.runs, &result.failed_seeds[..]) {
        let (count, listed) = (result.failed_seeds.len(), result.failed_seeds.iter().take(MAX_SEEDS_LISTED));
        let seeds: Vec<String> =
            listed.map(u64::to_string).chain((count > MAX_SEEDS_LISTED).then(|| "…".into())).collect();
        let again = format!("`--seeds {first}..{first}` runs the first alone");
        lines.push(format!("it failed on {count} of {} seeds: {}; {again}", result.runs, seeds.join(", ")));
    }
    lines.extend(result.warnings.iter().map(Diagnostic::for_terminal));
    lines
}

fn event_line(Event { tick, agent, kind }: &Event) -> String {
    let what = match kind {
        EventKind::Transition { from, to } => format!("{from} -> {to}"),
        EventKind::Log { text } => format!("printed: {text}"),
        _ => "died".to_owned(),
    };
    format!("tick {tick}: {} {what}", agent.as_ref().map_or("the test", |(_, name)| name))
}
