use std::io::{self, Write};

use super::{Outcome, counted, describe, passes_if};
use crate::project::Folder;
use crate::session;

pub(super) fn run(folder: &Folder) -> Outcome {
    let sources = folder.read();
    let problems = session::check(&sources);
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let place = if folder.root().is_some() { "" } else { " of the built-in examples" };
    let total = format!(
        "{}{place}: {}, {}",
        counted(sources.paths().count(), "file"),
        counted(errors, "error"),
        counted(problems.len() - errors, "warning")
    );
    let written = problems.iter().map(describe).chain([total]).try_for_each(|line| writeln!(io::stdout(), "{line}"));
    passes_if(problems.is_empty())?;
    Ok(written?)
}
