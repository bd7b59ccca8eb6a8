//! The message log: short notices, and the scripts' `print` output.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::session::{Event, EventKind};

const MAX_NOTICES: usize = 4;
const MAX_LINES: usize = 200;
/// Characters kept of one printed line.
const MAX_LINE_LENGTH: usize = 400;

#[derive(Clone, Default)]
pub(crate) struct MessageLog {
    /// The latest, oldest first.
    pub notices: VecDeque<Notice>,
    /// The latest, oldest first.
    pub output: Arc<VecDeque<OutputLine>>,
    last_serial: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Notice {
    /// Rises with each notice, so that the window can spot new ones.
    pub serial: u64,
    pub kind: NoticeKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoticeKind {
    Info,
    Success,
    Failure,
}

#[derive(Clone, Debug)]
pub(crate) struct OutputLine {
    pub tick: u32,
    pub agent_name: Option<Arc<str>>,
    pub text: String,
    pub is_warning: bool,
}

impl MessageLog {
    pub(super) fn notify(&mut self, kind: NoticeKind, text: impl Into<String>) {
        let text = text.into();
        self.notices.retain(|notice| notice.text != text);
        if self.notices.len() == MAX_NOTICES {
            self.notices.pop_front();
        }
        self.last_serial += 1;
        self.notices.push_back(Notice { serial: self.last_serial, kind, text });
    }

    /// Says why an edit was not made.
    pub(super) fn refuse(&mut self, reason: &str) {
        self.notify(NoticeKind::Failure, format!("Not changed: {reason}"));
    }

    pub(super) fn record(&mut self, event: &Event) {
        match &event.kind {
            EventKind::Reload { files } => self.notify(NoticeKind::Success, format!("Reloaded {}", list_files(files))),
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
        if output.len() == MAX_LINES {
            output.pop_front();
        }
        let agent_name = event.agent.as_ref().map(|(_, name)| name.clone());
        let text = text.chars().take(MAX_LINE_LENGTH).collect();
        output.push_back(OutputLine { tick: event.tick, agent_name, text, is_warning });
    }
}

/// File names, short enough for a notice.
pub(super) fn list_files(files: &[impl AsRef<str>]) -> String {
    match files {
        [] => "nothing".to_owned(),
        [only] => only.as_ref().to_owned(),
        [first, second] => format!("{} and {}", first.as_ref(), second.as_ref()),
        [first, rest @ ..] => format!("{} and {} more files", first.as_ref(), rest.len()),
    }
}
