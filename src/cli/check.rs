use super::failure::{CommandResult, passes_if};
use super::terminal::{Printer, pluralize};
use crate::diagnostic::Diagnostic;
use crate::project::Folder;
use crate::report;

pub(super) fn run(folder: &Folder) -> CommandResult {
    let sources = folder.read();
    let problems = report::check(&sources, folder.root());
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let place = if folder.root().is_some() { "" } else { " of the built-in examples" };
    let total = format!(
        "{}{place}: {}, {}",
        pluralize(sources.paths().count(), "file"),
        pluralize(errors, "error"),
        pluralize(problems.len() - errors, "warning")
    );
    let mut printer = Printer::default();
    problems.iter().map(Diagnostic::for_terminal).chain([total]).for_each(|line| printer.say(&line));
    printer.finish()?;
    passes_if(problems.is_empty())
}
