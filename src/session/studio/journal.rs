//! What the studio has to tell: short notices, and the scripts' `print` output.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::session::{Event, EventKind};

const MOST_NOTICES: usize = 4;
const MOST_LINES: usize = 200;
/// Characters kept of one printed line.
const LONGEST_LINE: usize = 400;

#[derive(Clone, Default)]
pub(crate) struct Journal {
    /// The latest, oldest first.
    pub notices: VecDeque<Notice>,
    /// The latest, oldest first.
    pub output: Arc<VecDeque<Line>>,
    told: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Notice {
    /// Rises with each notice, so that a reader can tell the new ones.
    pub serial: u64,
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Good,
    Bad,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub tick: u32,
    pub speaker: Option<Arc<str>>,
    pub text: String,
    pub is_warning: bool,
}

impl Journal {
    pub(super) fn tell(&mut self, tone: Tone, text: impl Into<String>) {
        let text = text.into();
        self.notices.retain(|notice| notice.text != text);
        if self.notices.len() == MOST_NOTICES {
            self.notices.pop_front();
        }
        self.told += 1;
        self.notices.push_back(Notice { serial: self.told, tone, text });
    }

    pub(super) fn note(&mut self, event: &Event) {
        match &event.kind {
            EventKind::Reload { files } => self.tell(Tone::Good, format!("Reloaded {}", list(files))),
            EventKind::Log { text } => self.print(event, text, false),
            EventKind::Problem(problem) if !problem.is_error() => self.print(event, &problem.to_string(), true),
            _ => {}
        }
    }

    pub(super) fn forget_output_after(&mut self, tick: u32) {
        Arc::make_mut(&mut self.output).retain(|line| line.tick <= tick);
    }

    fn print(&mut self, event: &Event, text: &str, is_warning: bool) {
        let output = Arc::make_mut(&mut self.output);
        if output.len() == MOST_LINES {
            output.pop_front();
        }
        let speaker = event.agent.as_ref().map(|(_, name)| name.clone());
        let text = text.chars().take(LONGEST_LINE).collect();
        output.push_back(Line { tick: event.tick, speaker, text, is_warning });
    }
}

/// File names, short enough for a notice.
pub(super) fn list(files: &[impl AsRef<str>]) -> String {
    match files {
        [] => "nothing".to_owned(),
        [only] => only.as_ref().to_owned(),
        [first, second] => format!("{} and {}", first.as_ref(), second.as_ref()),
        [first, rest @ ..] => format!("{} and {} more files", first.as_ref(), rest.len()),
    }
}
