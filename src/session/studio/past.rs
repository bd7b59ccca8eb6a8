//! The studio's long tasks, which all simulate the past again: which is under way, and what follows it.

use std::time::Instant;

use super::{Studio, Tone};
use crate::session::Edit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    OpeningTake,
    WhatIf,
    Rewinding,
}

/// What the user asked for, to be done when the simulating that it needs is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Awaited {
    Resume,
    KeepWhatIf,
}

impl Studio {
    pub(super) fn discard_what_if(&mut self) {
        if self.timeline.what_if.is_some() {
            self.timeline.discard_what_if();
            self.awaited = None;
            self.catch_up_with_files();
        }
    }

    /// Whatever happened to the past, the files as they are saved are what runs from the present on.
    fn catch_up_with_files(&mut self) {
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
            Some((Task::Rewinding, _)) => (self.probe_cancelled, self.awaited) = (true, None),
            None => {}
        }
    }

    pub(super) fn do_what_was_awaited(&mut self) {
        let Some(awaited) = self.awaited.take() else { return };
        if let Some(what_if) = &self.timeline.what_if {
            self.journal.forget_output_after(what_if.from);
        }
        match awaited {
            Awaited::Resume => {
                self.journal.forget_output_after(self.timeline.cursor());
                self.timeline.resume();
                self.set_playing(true);
            }
            Awaited::KeepWhatIf => {
                self.timeline.keep_what_if();
                self.timeline.seek(u32::MAX);
                self.set_playing(false);
                self.journal.tell(Tone::Good, "Kept the new future");
            }
        }
        self.catch_up_with_files();
        self.changed = true;
    }

    /// Whether something is wanted of the tick on show that only simulating it again can give.
    pub(super) fn needs_probe(&self) -> bool {
        let timeline = &self.timeline;
        if self.probe_cancelled || timeline.probed().is_some() {
            return false;
        }
        if timeline.is_live() {
            return !self.playing && timeline.lacks_reasons();
        }
        self.awaited == Some(Awaited::Resume)
            || timeline.selected().is_some()
            || self.overlays.paths.is_some()
            || self.overlays.search
            || timeline.frame(timeline.cursor()).is_none()
    }

    /// What is being simulated again, and how far that has got, from 0 to 1.
    pub(super) fn task(&self) -> Option<(Task, f32)> {
        if let Some((rerun, last)) = &self.opening {
            return Some((Task::OpeningTake, rerun.progress(*last)));
        }
        let what_if = self.timeline.what_if.as_ref().and_then(|what_if| what_if.progress(self.timeline.last()));
        what_if
            .map(|done| (Task::WhatIf, done))
            .or_else(|| self.needs_probe().then(|| (Task::Rewinding, self.timeline.probe_progress())))
    }

    pub(super) fn work_on_take(&mut self, deadline: Instant) {
        let history = &mut self.timeline.present.history;
        if let Some((rerun, last)) = &mut self.opening
            && rerun.run_to(*last, deadline, |scene| history.record(scene))
        {
            self.finish_opening();
        }
        self.changed = true;
    }

    /// Puts as much of the take as has been played on the timeline.
    fn finish_opening(&mut self) {
        let Some((rerun, _)) = self.opening.take() else { return };
        if let Some(tick) = rerun.first_difference() {
            self.journal.tell(Tone::Bad, format!("This take plays differently here, from tick {tick} at the latest"));
        }
        self.journal.tell(Tone::Plain, "This take plays with its own files. Any that you save replace them".to_owned());
        self.timeline.present.scene = rerun.into_scene();
        self.files.sources = self.timeline.present.scene.sources().clone();
    }
}
