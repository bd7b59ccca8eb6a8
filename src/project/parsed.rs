//! What a file's reader returns.

use crate::Diagnostic;

/// Reporting stops here, for one file: more would bury the first, and each suggestion takes time.
pub(super) const MAX_PROBLEMS: usize = 100;

/// What came of reading one file.
#[derive(Clone, Debug)]
pub(crate) struct Parsed<T> {
    /// The best that could be made of it.
    pub value: Option<T>,
    pub problems: Vec<Diagnostic>,
}

impl<T> Parsed<T> {
    pub(super) fn failed(problem: Diagnostic) -> Self {
        Self { value: None, problems: vec![problem] }
    }

    /// Whether there is a value and no error. There may be warnings.
    pub fn is_good(&self) -> bool {
        self.value.is_some() && !self.problems.iter().any(Diagnostic::is_error)
    }
}
