//! An error or warning about a user's file, with where it is and what to try.

use std::fmt;

/// Whether a [`Diagnostic`] kept something from working.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// Something was refused or stopped.
    Error,
    /// Everything runs, but probably not as its author meant.
    Warning,
}

/// A problem in a user's file. It prints as `file:line: message; hint`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// The file, relative to the project's folder, or the flag that it is about.
    pub file: String,
    /// The line, counted from 1.
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
    /// What to try.
    pub hint: Option<String>,
    /// For an error in a running script: the agent, its state and the calls that led there, one to a line.
    pub traceback: Option<String>,
}

impl Diagnostic {
    pub(crate) fn error(file: impl Into<String>, line: Option<u32>, message: impl Into<String>) -> Self {
        let (file, message) = (file.into(), message.into());
        Self { severity: Severity::Error, file, line, message, hint: None, traceback: None }
    }

    pub(crate) fn warning(file: impl Into<String>, line: Option<u32>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(file, line, message) }
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Whether its severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Its severity, its place and text, and any traceback.
    pub(crate) fn for_terminal(&self) -> String {
        let traceback: String =
            self.traceback.iter().flat_map(|text| text.lines()).map(|line| format!("\n    {line}")).collect();
        format!("{}: {self}{traceback}", if self.is_error() { "error" } else { "warning" })
    }

    /// The message and the hint, without the place.
    pub(crate) fn text(&self) -> String {
        match &self.hint {
            Some(hint) => format!("{}; {hint}", self.message),
            None => self.message.clone(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", place(&self.file, self.line), self.text())
    }
}

impl std::error::Error for Diagnostic {}

/// `file:line`, or the file alone.
pub(crate) fn place(file: &str, line: Option<u32>) -> String {
    line.map_or_else(|| file.to_owned(), |line| format!("{file}:{line}"))
}

/// No real name is this long, and comparing costs the product of the lengths.
const MAX_NAME_LENGTH: usize = 80;
const MAX_CHOICES_LISTED: usize = 16;

/// The known name that `typed` is most likely a misspelling of, or short for.
pub(crate) fn closest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    if typed.len() > MAX_NAME_LENGTH {
        return None;
    }
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() + 1) / 3;
    known
        .into_iter()
        .filter(|name| name.as_ref().len() <= MAX_NAME_LENGTH)
        .map(|name| (name.as_ref().to_lowercase(), name.as_ref().to_owned()))
        .map(|(lower, name)| (strsim::osa_distance(&typed, &lower), lower, name))
        .filter(|(distance, lower, _)| {
            *distance <= allowed || (typed.len() >= 5 && lower.starts_with(&typed) && !lower.contains('_'))
        })
        .min()
        .map(|(.., name)| name)
}

/// The hint for an unknown name: the closest known one, or else a list of them.
pub(crate) fn suggest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    let mut known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    if let Some(name) = closest(typed, &known) {
        return format!("did you mean `{name}`?");
    }
    known.sort();
    known.dedup();
    let listed: Vec<String> = known.iter().take(MAX_CHOICES_LISTED).map(|name| format!("`{name}`")).collect();
    match known.len() {
        0 => "none is defined yet".to_owned(),
        1..=MAX_CHOICES_LISTED => format!("try {}", listed.join(", ")),
        all => format!("try {} or one of {} more", listed.join(", "), all - MAX_CHOICES_LISTED),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_place_message_and_hint() {
        let problem = Diagnostic::warning("config/enemies.toml", Some(4), "guard has no setting `sped`")
            .with_hint(suggest("sped", ["hp", "speed", "sight"]));
        assert_eq!(problem.to_string(), "config/enemies.toml:4: guard has no setting `sped`; did you mean `speed`?");
    }

    #[test]
    fn completes_a_shortened_name() {
        assert_eq!(suggest("necro", ["guard", "necromancer"]), "did you mean `necromancer`?");
    }

    #[test]
    fn lists_the_choices_when_none_is_close() {
        assert_eq!(suggest("banana", ["patrol", "chase"]), "try `chase`, `patrol`");
    }
}
