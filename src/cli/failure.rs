//! How a command fails.

use std::io;
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::project::{Folder, Sources};

/// Why a command ends with status 1.
pub(super) enum Failure {
    /// It has said why.
    Reported,
    Message(String),
    /// Whoever was reading the output has gone.
    ClosedPipe,
}

pub(super) type CommandResult = Result<(), Failure>;

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Self::Message(problem.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            Self::Message(format!("cannot write: {error}"))
        }
    }
}

pub(super) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Message(format!("cannot write {}: {error}", path.display()))
}

/// For a map or test that is not there, which in a subfolder is because the project is not the one in use.
pub(super) fn not_found(folder: &Folder, message: impl std::fmt::Display) -> Failure {
    let note = "\nnote: this folder is not a project, so the built-in examples were searched; --root DIR names one";
    Failure::Message(format!("{message}{}", if folder.root().is_none() { note } else { "" }))
}

/// The path of the map that an argument names.
pub(super) fn find_map(folder: &Folder, sources: &Sources, map: &str) -> Result<String, Failure> {
    sources.find_map(map).map_err(|problem| not_found(folder, problem))
}

pub(super) fn passes_if(condition: bool) -> CommandResult {
    if condition { Ok(()) } else { Err(Failure::Reported) }
}
