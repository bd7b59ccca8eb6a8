//! The logic behind the window: playing, inspecting, editing, rewinding and trying edits on the past.
//!
//! A [`Studio`] takes [`Action`]s, works in short slices, and gives a [`View`]. It knows no window.

mod action;
mod art;
mod band_cache;
mod breakpoint;
mod compare;
mod completion;
mod console;
mod details;
mod editor;
mod files;
mod history;
mod input_queue;
mod inspector_view;
mod log;
mod profiler;
mod recovery;
mod resimulation;
mod run;
mod spares;
mod tasks;
mod test_writer;
#[cfg(test)]
mod tests;
mod timeline;
mod timestep;
mod view;
mod watch;
mod what_if;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub(crate) use action::{Action, Overlays};
pub(crate) use breakpoint::{Breakpoint, BreakpointScope};
pub(crate) use compare::TrailPoint;
pub(crate) use completion::complete;
pub(crate) use console::{ConsoleEntry, Origin};
pub(crate) use editor::{
    Answer, Drag, Held, Leaving, PaintMode, Question, Selection, Template, Tool, Tools, check_file_name, facing_handle,
};
pub(crate) use inspector_view::InspectorView;
pub(crate) use log::NoticeKind;
pub(crate) use recovery::{RecoveryFiles, RecoveryWriter};
pub(crate) use tasks::Task;
pub(crate) use view::{Problem, View, WhatIfView};
pub(crate) use watch::{Plot, WatchView};

use crate::project::{Changes, Folder, Sources};
use crate::session::{Edit, Options, Replay, Scene, Take};
use console::Console;
use details::Wanted;
use editor::Editor;
use files::ProjectFiles;
use input_queue::InputQueue;
use log::MessageLog;
use profiler::Profiler;
use tasks::PendingAction;
use timeline::Timeline;
use timestep::FixedTimestep;

/// After this long, a call of [`Studio::work`] starts no more ticks.
const TIME_SLICE: Duration = Duration::from_millis(12);
/// The same for work that nobody is waiting for, which delays the next action by this much.
const IDLE_SLICE: Duration = Duration::from_millis(4);
/// How often the watcher is asked for saves when there is nothing else to do.
const POLL_INTERVAL: Duration = Duration::from_millis(8);

pub(crate) struct Studio {
    files: ProjectFiles,
    options: Options,
    editor: Editor,
    timeline: Timeline,
    /// A take that is being played into the timeline.
    opening: Option<Replay>,
    opened_take: Option<PathBuf>,
    console: Console,
    last_watch_id: u32,
    playing: bool,
    pending: Option<PendingAction>,
    /// The user cancelled the rewind, so it must not start again until they ask for something new.
    rewind_cancelled: bool,
    timestep: FixedTimestep,
    input: InputQueue,
    breakpoints: Vec<Breakpoint>,
    overlays: Overlays,
    log: MessageLog,
    test_writer: Option<test_writer::TestWriter>,
    profiler: Profiler,
    /// What the last view showed, to fall back on while the shown tick is simulated.
    last_view: view::LastView,
    changed: bool,
}

impl Studio {
    /// Starts a scene from the folder, or opens a take, paused at its start.
    pub fn new(folder: Folder, mut options: Options, take: Option<Take>) -> Self {
        let mut log = MessageLog::default();
        let mut files = ProjectFiles::open(folder, &mut log);
        let scene = match &take {
            Some(take) => Scene::at_start_of(take),
            None => Scene::start(files.sources.clone(), options.clone()),
        };
        if take.is_some() {
            options = scene.options().clone();
        }
        files.sources = scene.sources().clone();
        let (opening, console) = (take.map(Replay::new), Console::new(scene.api_names()));
        let timeline = Timeline::new(scene, Wanted::default());
        let mut studio = Self {
            last_view: view::LastView::new(timeline.present.history.newest().clone()),
            playing: opening.is_none(),
            files,
            options,
            editor: Editor::default(),
            timeline,
            opening,
            opened_take: None,
            console,
            last_watch_id: 0,
            pending: None,
            rewind_cancelled: false,
            timestep: FixedTimestep::new(1.0),
            input: InputQueue::default(),
            breakpoints: Vec::new(),
            overlays: Overlays::default(),
            log,
            test_writer: None,
            profiler: Profiler::default(),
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
                    self.input.forget(name);
                }
                self.input.queue(name, down);
            }
            Action::ReleaseKeys => self.input.release_all(),
            Action::Point(pos) => self.input.point_at(pos),
            Action::Speed(speed) => self.timestep = FixedTimestep::new(speed),
            Action::SetBreakpoints(breakpoints) => self.breakpoints = breakpoints,
            Action::Show(overlays) => {
                self.overlays = overlays;
                self.timeline.show_paths(overlays.paths);
            }
            Action::ListTakes => self.files.list_takes(),
            Action::Report(failure) => self.log.notify(NoticeKind::Failure, failure),
            Action::Cancel => self.cancel(),
            Action::Leave(Leaving::Quit) => self.leave(Leaving::Quit),
            _ if self.opening.is_some() => {}
            Action::TogglePause => self.set_playing(!self.playing),
            Action::Step => {
                self.set_playing(false);
                self.advance();
            }
            Action::StepBack => self.act(Action::Seek(self.timeline.cursor().saturating_sub(1))),
            Action::Seek(tick) => {
                // A line that waits for the shown tick must not change another. A what-if's all apply at its start.
                if self.timeline.what_if.is_none() && tick != self.timeline.cursor() {
                    self.cancel_lines();
                }
                self.set_playing(false);
                self.timeline.seek(tick);
            }
            Action::Leave(leaving) => self.leave(leaving),
            Action::Answer(answer) => self.answer(answer),
            Action::Select(id) => {
                if id != self.timeline.selected() {
                    self.timeline.select(id);
                }
                self.rewind_cancelled = false;
            }
            Action::Edit(edit) => self.edit(edit),
            Action::SaveSettings { .. } if self.files.are_built_in() => self.save_all(None),
            Action::SaveSettings { kind } => self.save_settings(&kind),
            Action::Console(code, origin) => self.enter_line(code, origin),
            Action::Watch(code) => {
                self.add_watch(&code).unwrap_or_else(|message| self.refuse_line(code, Origin::Typed, message));
            }
            Action::RemoveWatch(id) => self.change_watches(|watches| watches.retain(|watch| watch.id != id)),
            Action::PauseOnWatch(id, pauses) => self.change_watches(|watches| {
                watches.iter_mut().filter(|watch| watch.id == id).for_each(|watch| watch.pauses = pauses);
            }),
            Action::EditMap(edit) => self.edit_map(edit),
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::NewEnemy { name, template } => self.new_enemy(&name, template),
            Action::Save => self.save_all(None),
            Action::OfferProject => self.offer_project(None),
            Action::Resume if self.timeline.is_live() => self.set_playing(true),
            Action::Resume => {
                self.set_playing(false);
                self.pending = Some(PendingAction::Resume);
            }
            Action::KeepWhatIf => self.pending = self.timeline.what_if.is_some().then_some(PendingAction::KeepWhatIf),
            Action::DiscardWhatIf => self.discard_what_if(),
            Action::WriteTest => self.write_test(),
            Action::SaveTake => self.files.save_take(self.timeline.latest(), &mut self.log),
        }
    }

    /// Does one slice of work, given the real time since the last call. Returns how long the caller may sleep.
    pub fn work(&mut self, elapsed: Duration) -> Duration {
        let started = Instant::now();
        let deadline = started + TIME_SLICE;
        self.check_test_writer();
        if self.opening.is_some() {
            self.work_on_take(deadline);
            return Duration::ZERO;
        }
        // A scenario test is no part of the run, so there is nothing in it to try on the past.
        let is_live = self.timeline.is_live();
        let matters = |changes: &Changes| is_live || !changes.paths().all(Sources::is_test);
        if let Some(changes) = self.files.saved(&mut self.log).filter(matters) {
            self.edit(Edit::Reload(changes));
        }
        self.changed |= self.files.art.receive();
        if self.playing {
            self.timestep.accumulate(elapsed);
            while self.playing && self.timestep.consume_tick() {
                self.advance();
                if Instant::now() >= deadline {
                    break;
                }
            }
        }
        if self.timeline.work_on_what_if(deadline) {
            self.changed = true;
        } else if self.needs_rewind() {
            self.timeline.work_on_rewind(deadline);
            self.changed = true;
        }
        self.work_on_console();
        if self.task().is_some() {
            return Duration::ZERO;
        }
        self.run_pending_action();
        let rest = if self.playing { self.timestep.until_next_tick() } else { Duration::MAX };
        // A spare's tick takes as long as the present's, and must not hold that up.
        let idle = rest.saturating_sub(started.elapsed() + self.profiler.tick_time());
        if idle.is_zero() || !self.timeline.has_idle_work() {
            return rest.min(POLL_INTERVAL);
        }
        // The view of a new tick goes out first.
        if !self.changed {
            self.changed = self.timeline.work_in_idle_time(Instant::now() + idle.min(IDLE_SLICE));
        }
        Duration::ZERO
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
        self.timestep = FixedTimestep::new(self.timestep.speed());
        self.pending = None;
        self.rewind_cancelled = false;
    }

    /// Moves on by one tick: a new one, or in the past a recorded one.
    fn advance(&mut self) {
        self.changed = true;
        if self.timeline.is_live() {
            self.timeline.present.scene.set_profiling(self.overlays.profile);
            self.timeline.step(self.input.next_tick());
            self.profiler.add_tick(&self.timeline.present.scene);
            self.read_events();
        } else {
            self.timeline.seek(self.timeline.cursor() + 1);
            self.playing &= self.timeline.cursor() < self.timeline.last();
            self.pause_for_recorded_breakpoints();
        }
        self.pause_for_watches();
    }

    fn read_events(&mut self) {
        let events = self.timeline.present.scene.drain_events();
        events.iter().for_each(|event| self.log.record(event));
        self.pause_for_breakpoints(&events);
    }

    fn edit(&mut self, edit: Edit) {
        if let Edit::Reload(changes) = &edit
            && !self.timeline.is_live()
        {
            let files: Vec<_> = changes.paths().collect();
            self.log.notify(NoticeKind::Success, format!("Trying {} on the past", log::list_files(&files)));
        }
        self.timeline.edit(edit);
        self.read_events();
        self.rewind_cancelled = false;
        self.changed = true;
    }

    fn save_settings(&mut self, kind: &str) {
        let tunings = self.timeline.tunings().iter().filter(|tuning| tuning.kind == kind);
        let values: Vec<_> = tunings.map(|tuning| (tuning.key.clone(), tuning.value.clone())).collect();
        if let Some(changes) = self.files.save_settings(kind, &values, &mut self.log) {
            if !changes.is_empty() {
                self.edit(Edit::Reload(changes));
            }
            for (key, _) in values {
                self.edit(Edit::Untune { kind: kind.to_owned(), key });
            }
        }
    }

    fn open_map(&mut self, name: String) {
        self.options.map = Some(name);
        self.timeline.select(None);
        self.change_watches(|watches| {
            watches.retain(|watch| !watch.expression.uses_self());
            watches.iter_mut().for_each(|watch| watch.agent = None);
        });
        self.breakpoints.retain(|breakpoint| matches!(breakpoint.scope, BreakpointScope::Kind(_)));
        self.restart();
    }

    /// Starts again. The level edits, the sliders and the sandbox's switches stay as they are.
    fn restart(&mut self) {
        self.files.read_again(&mut self.log);
        let mut scene = Scene::start(self.files.sources.clone(), self.options.clone());
        let world = self.timeline.latest().world();
        let switches = [
            world.player_invulnerable().then_some(Edit::Invulnerable(true)),
            world.player_unseen().then_some(Edit::Unseen(true)),
        ];
        for edit in self.timeline.tunings().iter().cloned().map(Edit::Tune).chain(switches.into_iter().flatten()) {
            scene.edit(edit);
        }
        self.cancel_lines();
        self.timeline = Timeline::new(scene, self.timeline.wanted().clone());
        self.profiler = Profiler::default();
        self.log.output = Default::default();
        self.set_playing(true);
        self.read_events();
    }
}
