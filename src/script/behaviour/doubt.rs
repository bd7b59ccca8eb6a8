//! Events that a state waits for and that the engine will never send.

use mlua::Table;

use super::place::Place;
use super::read::field;
use crate::diagnostic::{Diagnostic, closest};
use crate::project::Sources;

const BUILT_IN: [&str; 4] = ["damaged", "noise", "died", "done"];

/// A warning that stands unless some script sends that event itself.
pub(in crate::script) struct Doubt {
    event: String,
    warning: Diagnostic,
}

impl Doubt {
    pub(super) fn about(event: &str, state: &Table, place: impl FnOnce() -> Place) -> Option<Self> {
        let hint: String = match event {
            "done" if field(state, "run").is_nil() => {
                "`done` reaches only the state whose own `run` has returned".into()
            }
            _ if BUILT_IN.contains(&event) => return None,
            "death" | "dead" | "killed" => "did you mean `died`?".into(),
            _ => format!("did you mean `{}`?", closest(event, BUILT_IN)?),
        };
        let Place { file, line } = place();
        let warning = Diagnostic::warning(file, line, format!("nothing sends `{event}` to this state")).with_hint(hint);
        Some(Self { event: event.to_owned(), warning })
    }

    /// A script may send whatever it has in quotes, other than after `on =`.
    pub fn warning(&self, sources: &Sources) -> Option<&Diagnostic> {
        let mentions = |text: &str, quote: char| {
            let name = format!("{quote}{}{quote}", self.event);
            text.match_indices(&name).any(|(at, _)| {
                let key = text[..at]
                    .trim_end()
                    .strip_suffix('=')
                    .map(str::trim_end)
                    .and_then(|before| before.strip_suffix("on"));
                key.is_none_or(|before| before.ends_with(|last: char| last.is_alphanumeric() || last == '_'))
            })
        };
        let mut texts = sources.paths().filter_map(|path| sources.get(path)?.ok());
        (!texts.any(|text| mentions(text, '"') || mentions(text, '\''))).then_some(&self.warning)
    }
}
