//! The console: lines of Lua, run in order, and what came of each. A line that only reads is answered as a watch is.
//! Any other is an edit in the take.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Studio;
use crate::session::{Edit, Evaluation, Snippet};
use crate::sim::AgentId;

const MAX_ENTRIES: usize = 200;

/// Where a line came from, and so what to do with it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Typed,
    /// A control of the inspector wrote it. The console may be closed, so a failure is also a notice.
    Inspector,
}

#[derive(Clone)]
pub(crate) struct ConsoleEntry {
    pub code: String,
    /// `None` while it waits for the scene.
    pub evaluation: Option<Evaluation>,
    origin: Origin,
}

#[derive(Default)]
pub(super) struct Console {
    /// The latest, oldest first.
    pub entries: Arc<VecDeque<ConsoleEntry>>,
    /// For completion.
    pub api_names: Arc<[String]>,
    /// The lines of the entries that wait, each with its `self`.
    queue: VecDeque<(Option<AgentId>, Snippet)>,
    /// The first of those has become a part of the what-if, which has yet to get to it.
    is_in_what_if: bool,
}

impl Console {
    pub fn new(api_names: Vec<String>) -> Self {
        Self { api_names: api_names.into(), ..Self::default() }
    }

    /// Whether the next line has to be asked of the scene at the cursor first.
    pub fn needs_scene(&self) -> bool {
        !self.is_in_what_if && self.queue.front().is_some_and(|(_, line)| line.is_expression)
    }

    fn add(&mut self, code: String, origin: Origin, evaluation: Option<Evaluation>) {
        let entries = Arc::make_mut(&mut self.entries);
        while entries.len() >= MAX_ENTRIES && entries.pop_front_if(|entry| entry.evaluation.is_some()).is_some() {}
        entries.push_back(ConsoleEntry { code, evaluation, origin });
    }
}

fn failure(message: impl Into<String>) -> Evaluation {
    Evaluation { printed: Vec::new(), result: Err(message.into()) }
}

impl Studio {
    pub(super) fn enter_line(&mut self, code: String, origin: Origin) {
        match Snippet::parse(&code) {
            Ok(line) => {
                self.console.add(code, origin, None);
                self.console.queue.push_back((self.timeline.selected(), line));
                self.rewind_cancelled = false;
                self.work_on_console();
            }
            Err(message) => self.refuse_line(code, origin, message),
        }
    }

    pub(super) fn refuse_line(&mut self, code: String, origin: Origin, message: String) {
        if origin == Origin::Inspector {
            self.log.refuse(&message);
        }
        self.console.add(code, origin, Some(failure(message)));
    }

    /// Runs the lines that have what they need.
    pub(super) fn work_on_console(&mut self) {
        while let Some((id, line)) = self.console.queue.front().cloned() {
            if let Some(what_if) = &self.timeline.what_if {
                if !what_if.is_settled() {
                    return;
                } else if self.console.is_in_what_if {
                    self.finish_line(what_if.evaluation.clone());
                    continue;
                }
            }
            if line.is_expression {
                let Some(scene) = self.timeline.scene_at_cursor_mut() else { return };
                if let Ok(reading) = scene.evaluate_watch(id, &line) {
                    self.finish_line(Some(Evaluation { printed: Vec::new(), result: Ok(reading.text) }));
                    continue;
                }
            }
            self.edit(Edit::Console { id, code: line.code });
            match self.timeline.what_if {
                Some(_) => self.console.is_in_what_if = true,
                None => self.finish_line(self.timeline.present.scene.evaluation().cloned()),
            }
        }
    }

    /// Call when what the waiting lines were meant for is gone.
    pub(super) fn cancel_lines(&mut self) {
        while !self.console.queue.is_empty() {
            self.finish_line(None);
        }
    }

    fn finish_line(&mut self, evaluation: Option<Evaluation>) {
        self.console.queue.pop_front();
        (self.console.is_in_what_if, self.changed) = (false, true);
        let mut entries = Arc::make_mut(&mut self.console.entries).iter_mut();
        let Some(entry) = entries.find(|entry| entry.evaluation.is_none()) else { return };
        if let (Some(Evaluation { result: Err(message), .. }), Origin::Inspector) = (&evaluation, entry.origin) {
            self.log.refuse(message);
        }
        entry.evaluation = Some(evaluation.unwrap_or_else(|| failure("cancelled")));
    }
}
