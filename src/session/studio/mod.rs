//! The logic behind the window: playing, inspecting, editing, rewinding and trying edits on the past.
//!
//! A [`Studio`] takes [`Action`]s, works in short slices, and gives a [`View`]. It knows no window.

mod action;
mod bands;
mod breakpoint;
mod compare;
mod costs;
mod files;
mod frame;
mod history;
mod journal;
mod keys;
mod pace;
mod past;
mod rerun;
#[cfg(test)]
mod tests;
mod timeline;
mod view;
mod what_if;

use std::time::{Duration, Instant};

pub(crate) use action::{Action, Overlays};
pub(crate) use bands::Band;
pub(crate) use breakpoint::{Breakpoint, Who};
pub(crate) use compare::TrailPoint;
pub(crate) use frame::{Body, Condition, EffectKind, Frame, Look};
pub(crate) use journal::Tone;
pub(crate) use past::Task;
pub(crate) use view::{Focus, Problem, View, WhatIfView};

use super::{Edit, Options, Scene, Take};
use crate::project::Folder;
use costs::Costs;
use files::Files;
use journal::Journal;
use keys::Keys;
use pace::Pace;
use past::Awaited;
use rerun::{Rerun, Run};
use timeline::Timeline;

/// How long one call of [`Studio::work`] goes on starting ticks.
const SLICE: Duration = Duration::from_millis(12);
/// How often the watcher is asked for saves when there is nothing else to do.
const IDLE: Duration = Duration::from_millis(8);

pub(crate) struct Studio {
    files: Files,
    options: Options,
    timeline: Timeline,
    /// A take that is being played into the timeline, and its length in ticks.
    opening: Option<(Rerun, u32)>,
    playing: bool,
    awaited: Option<Awaited>,
    /// The user cancelled simulating the tick on show, and has asked for nothing since.
    probe_cancelled: bool,
    pace: Pace,
    keys: Keys,
    breakpoints: Vec<Breakpoint>,
    overlays: Overlays,
    journal: Journal,
    costs: Costs,
    /// What the last view showed, to fall back on while the tick on show is simulated.
    shown: view::Shown,
    changed: bool,
}

impl Studio {
    /// Starts a scene from the folder, or opens a take, paused at its start.
    pub fn new(folder: Folder, mut options: Options, take: Option<Take>) -> Self {
        let mut journal = Journal::default();
        let mut files = Files::open(folder, &mut journal);
        let opening = take.as_ref().map(|take| (Rerun::new(take.clone(), None), take.ticks()));
        let scene = match take {
            Some(take) => {
                options = take.options.clone();
                Rerun::new(take, None).into_scene()
            }
            None => Scene::start(files.sources.clone(), options.clone()),
        };
        files.sources = scene.sources().clone();
        let timeline = Timeline::new(Run::new(scene));
        let mut studio = Self {
            shown: view::Shown::new(timeline.present.history.newest().clone()),
            playing: opening.is_none(),
            files,
            options,
            timeline,
            opening,
            awaited: None,
            probe_cancelled: false,
            pace: Pace::new(1.0),
            keys: Keys::default(),
            breakpoints: Vec::new(),
            overlays: Overlays::default(),
            journal,
            costs: Costs::default(),
            changed: true,
        };
        studio.read_events();
        studio
    }

    pub fn act(&mut self, action: Action) {
        self.changed |= !matches!(action, Action::Key { .. } | Action::Point(_) | Action::ReleaseKeys);
        match action {
            Action::Key { name, down } => {
                if down && !(self.playing && self.timeline.is_live()) {
                    self.keys.forget(name);
                }
                self.keys.queue(name, down);
            }
            Action::ReleaseKeys => self.keys.release_all(),
            Action::Point(pos) => self.keys.point_at(pos),
            Action::Speed(speed) => self.pace = Pace::new(speed),
            Action::SetBreakpoints(breakpoints) => self.breakpoints = breakpoints,
            Action::Show(overlays) => self.overlays = overlays,
            Action::Cancel => self.cancel(),
            _ if self.opening.is_some() => {}
            Action::TogglePause => self.set_playing(!self.playing),
            Action::Step => {
                self.set_playing(false);
                self.advance();
            }
            Action::StepBack => self.act(Action::Seek(self.timeline.cursor().saturating_sub(1))),
            Action::Seek(tick) => {
                self.set_playing(false);
                self.timeline.seek(tick);
            }
            Action::Restart => self.restart(),
            Action::OpenMap(name) => {
                self.options.map = Some(name);
                self.timeline.select(None);
                self.breakpoints.retain(|breakpoint| matches!(breakpoint.who, Who::Kind(_)));
                self.restart();
            }
            Action::Select(id) => {
                if id != self.timeline.selected() {
                    self.timeline.select(id);
                }
                self.probe_cancelled = false;
            }
            Action::Edit(edit) => self.edit(edit),
            Action::SaveSettings { kind } => self.save_settings(&kind),
            Action::Resume if self.timeline.is_live() => self.set_playing(true),
            Action::Resume => {
                self.set_playing(false);
                self.awaited = Some(Awaited::Resume);
            }
            Action::KeepWhatIf => self.awaited = self.timeline.what_if.is_some().then_some(Awaited::KeepWhatIf),
            Action::DiscardWhatIf => self.discard_what_if(),
            Action::SaveTake => self.files.save_take(self.timeline.latest(), &mut self.journal),
        }
    }

    /// Does one slice of work, given the real time since the last call. Returns how long it can now be left alone.
    pub fn work(&mut self, elapsed: Duration) -> Duration {
        let deadline = Instant::now() + SLICE;
        if self.opening.is_some() {
            self.work_on_take(deadline);
            return Duration::ZERO;
        }
        if let Some(changes) = self.files.saved() {
            self.edit(Edit::Reload(changes));
        }
        if self.playing {
            self.pace.pass(elapsed);
            while self.playing && self.pace.take_tick() {
                self.advance();
                if Instant::now() >= deadline {
                    break;
                }
            }
        }
        if self.timeline.work_on_what_if(deadline) {
            self.changed = true;
        } else if self.needs_probe() {
            self.timeline.work_on_probe(deadline);
            self.changed = true;
        }
        if self.task().is_some() {
            return Duration::ZERO;
        }
        self.do_what_was_awaited();
        if self.playing { self.pace.until_next_tick().min(IDLE) } else { IDLE }
    }

    /// Whether a view made now would differ from the last.
    pub fn has_changed(&self) -> bool {
        self.changed
    }

    fn set_playing(&mut self, playing: bool) {
        if let Some(what_if) = &self.timeline.what_if
            && playing
            && self.timeline.cursor() == self.timeline.last()
        {
            self.timeline.seek(what_if.from);
        }
        self.playing = playing;
        self.pace = Pace::new(self.pace.speed());
        self.awaited = None;
        self.probe_cancelled = false;
    }

    /// Moves on by one tick: a new one, or in the past a recorded one.
    fn advance(&mut self) {
        self.changed = true;
        if self.timeline.is_live() {
            self.timeline.present.scene.profile(self.overlays.profile);
            self.timeline.step(self.keys.next_tick());
            self.costs.add_tick(&self.timeline.present.scene);
            self.read_events();
        } else {
            self.timeline.seek(self.timeline.cursor() + 1);
            self.playing &= self.timeline.cursor() < self.timeline.last();
        }
    }

    fn read_events(&mut self) {
        let mut stop = None;
        for event in self.timeline.present.scene.drain_events() {
            self.journal.note(&event);
            for breakpoint in &self.breakpoints {
                let hit = breakpoint.hit_by(&event, &self.timeline.present.scene);
                if let (Some(id), Some((_, name))) = (hit, &event.agent)
                    && (stop.is_none() || hit == self.timeline.selected())
                {
                    stop = Some((id, format!("Paused: {name} entered {}", breakpoint.state)));
                }
            }
        }
        if let Some((id, notice)) = stop {
            self.set_playing(false);
            self.act(Action::Select(Some(id)));
            self.journal.tell(Tone::Plain, notice);
        }
    }

    fn edit(&mut self, edit: Edit) {
        if let Edit::Reload(changes) = &edit
            && !self.timeline.is_live()
        {
            let files: Vec<_> = changes.paths().collect();
            self.journal.tell(Tone::Good, format!("Trying {} on the past", journal::list(&files)));
        }
        self.timeline.edit(edit);
        self.read_events();
        self.probe_cancelled = false;
        self.changed = true;
    }

    fn save_settings(&mut self, kind: &str) {
        let tunings = self.timeline.tunings().iter().filter(|tuning| tuning.kind == kind);
        let values: Vec<_> = tunings.map(|tuning| (tuning.key.clone(), tuning.value.clone())).collect();
        if let Some(changes) = self.files.save_settings(kind, &values, &mut self.journal) {
            if !changes.is_empty() {
                self.edit(Edit::Reload(changes));
            }
            for (key, _) in values {
                self.edit(Edit::Untune { kind: kind.to_owned(), key });
            }
        }
    }

    /// Starts again. The sliders and the sandbox's switches stay as they are.
    fn restart(&mut self) {
        let mut scene = Scene::start(self.files.sources.clone(), self.options.clone());
        let world = self.timeline.latest().world();
        let switches = [
            world.player_invulnerable().then_some(Edit::Invulnerable(true)),
            world.player_unseen().then_some(Edit::Unseen(true)),
        ];
        for edit in self.timeline.tunings().iter().cloned().map(Edit::Tune).chain(switches.into_iter().flatten()) {
            scene.edit(edit);
        }
        let selected = self.timeline.selected();
        self.timeline = Timeline::new(Run::new(scene));
        self.timeline.select(selected);
        self.costs = Costs::default();
        self.journal.output = Default::default();
        self.set_playing(true);
        self.read_events();
    }
}
