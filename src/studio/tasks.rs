//! The studio's background tasks: opening a take, trying a what-if, and rewinding. Each is a resimulation.

use std::path::PathBuf;
use std::time::Instant;

use super::{Action, NoticeKind, Studio};
use crate::session::{Edit, Take};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    OpeningTake,
    WhatIf,
    Rewinding,
}

/// An action that waits for the current task to finish.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PendingAction {
    Resume,
    KeepWhatIf,
}

impl Studio {
    pub(super) fn discard_what_if(&mut self) {
        if self.timeline.what_if.is_some() {
            self.cancel_lines();
            self.undo_what_if();
            self.timeline.discard_what_if();
            self.pending = None;
            self.apply_saved_files();
        }
    }

    /// Brings the present up to date with the saved files, after a rewind or a what-if has left it with older ones.
    fn apply_saved_files(&mut self) {
        let changes = self.files.sources.changes_from(self.timeline.present.scene.sources());
        if !changes.is_empty() {
            self.timeline.edit_present(Edit::Reload(changes));
            self.read_events();
        }
    }

    pub(super) fn cancel(&mut self) {
        match self.task() {
            Some((Task::OpeningTake, _)) => self.finish_opening(),
            Some((Task::WhatIf, _)) => self.discard_what_if(),
            Some((Task::Rewinding, _)) => {
                (self.rewind_cancelled, self.pending) = (true, None);
                self.cancel_lines();
            }
            None => {}
        }
    }

    pub(super) fn run_pending_action(&mut self) {
        let Some(pending) = self.pending.take() else { return };
        if let Some(what_if) = &self.timeline.what_if {
            self.log.forget_output_after(what_if.from);
        }
        match pending {
            PendingAction::Resume => {
                self.log.forget_output_after(self.timeline.cursor());
                self.timeline.resume();
                self.set_playing(true);
            }
            PendingAction::KeepWhatIf => {
                self.timeline.keep_what_if();
                self.timeline.seek(u32::MAX);
                self.set_playing(false);
                self.log.notify(NoticeKind::Success, "Kept the new future");
            }
        }
        self.apply_saved_files();
        self.changed = true;
    }

    /// Whether the view needs more of the shown tick than is stored.
    pub(super) fn needs_rewind(&self) -> bool {
        let timeline = &self.timeline;
        if self.rewind_cancelled || timeline.rewound().is_some() {
            return false;
        }
        if timeline.is_live() {
            return !self.playing && !timeline.has_details();
        }
        self.pending == Some(PendingAction::Resume)
            || self.console.needs_scene()
            || self.overlays.search
            || !timeline.has_details()
    }

    /// What is being simulated again, and how far that has got, from 0 to 1.
    pub(super) fn task(&self) -> Option<(Task, f32)> {
        if let Some(replay) = &self.opening {
            return Some((Task::OpeningTake, replay.progress()));
        }
        let what_if = self.timeline.what_if.as_ref().and_then(|what_if| what_if.progress(self.timeline.last()));
        what_if
            .map(|done| (Task::WhatIf, done))
            .or_else(|| self.needs_rewind().then(|| (Task::Rewinding, self.timeline.rewind_progress())))
    }

    /// Leaves the run for a take, as `play --take` would open it.
    pub(super) fn open_take(&mut self, path: PathBuf) {
        match Take::load(&path) {
            Ok(take) => {
                let opened = Self::new(self.files.folder().clone(), self.options.clone(), Some(take));
                let old = std::mem::replace(self, opened);
                (self.log, self.timestep, self.test_writer) = (old.log, old.timestep, old.test_writer);
                self.opened_take = Some(path);
                self.act(Action::Show(old.overlays));
                self.log.output = Default::default();
            }
            Err(problem) => self.log.notify(NoticeKind::Failure, problem.to_string()),
        }
    }

    pub(super) fn work_on_take(&mut self, deadline: Instant) {
        while let Some(replay) = self.opening.as_mut().filter(|_| Instant::now() < deadline) {
            if replay.step() {
                replay.scene_mut().drain_events();
                self.timeline.present.history.record(replay.scene());
            } else {
                self.finish_opening();
            }
        }
        self.changed = true;
    }

    /// Puts as much of the take as has been played on the timeline.
    fn finish_opening(&mut self) {
        let Some(replay) = self.opening.take() else { return };
        if let Some(tick) = replay.first_difference() {
            let why = replay.why_it_differs();
            self.log.notify(
                NoticeKind::Failure,
                format!("This take plays differently from tick {tick} at the latest: {why}"),
            );
        }
        let saves = match self.files.are_built_in() {
            true => "No project is open, so no save is seen; name its folder with `--root DIR`",
            false => "Any that you save replace them",
        };
        self.log.notify(NoticeKind::Info, format!("This take plays with its own files. {saves}"));
        self.timeline.replace_present(replay.into_scene());
        self.files.sources = self.timeline.present.scene.sources().clone();
    }
}
