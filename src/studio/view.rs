//! Everything that a window needs to draw the studio, as plain data that can cross to another thread.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec2;

use super::art::Art;
use super::compare::{Difference, Trails};
use super::details::Paths;
use super::editor::EditorView;
use super::log::MessageLog;
use super::profiler::Profiler;
use super::run::history_cap;
use super::{Breakpoint, ConsoleEntry, InspectorView, Studio, Task, WatchView};
use crate::diagnostic::Diagnostic;
use crate::nav::Cell;
use crate::project::Override;
use crate::session::{Effect, Frame, Scene, StateBand};
use crate::sim::{AgentId, FieldView, TICKS_PER_SECOND};

/// Ticks for which a hit, death or noise stays in the view.
const EFFECT_TICKS: u32 = 45;
const MAX_EFFECTS: usize = 600;
const MAX_PROBLEMS: usize = 50;
/// Characters kept of a source line.
const MAX_SOURCE_LENGTH: usize = 200;

pub(crate) struct View {
    /// The shown tick. If its frame is no longer stored, the previous view's stands in until the rewind ends.
    pub frame: Arc<Frame>,
    /// The hits, deaths and noises that are still fading.
    pub effects: Vec<Effect>,
    pub cursor: u32,
    pub last: u32,
    /// Earlier ticks have to be simulated again before they can be shown.
    pub first_stored: u32,
    pub reloads: Vec<u32>,
    /// Those of `reloads` that were refused.
    pub failed_saves: Vec<u32>,
    /// Whether the next tick would be a new one, and edits change the present.
    pub live: bool,
    pub playing: bool,
    pub speed: f32,
    /// The speed really reached, when the scene is too heavy for `speed`.
    pub reduced_speed: Option<f32>,
    /// How far past the frame's tick the present was when this view was made, from 0 to 1.
    pub phase: f32,
    /// What is being simulated again, and how far that has got, from 0 to 1.
    pub task: Option<(Task, f32)>,
    pub what_if: Option<WhatIfView>,

    pub selected: Option<AgentId>,
    pub inspected: Option<Arc<InspectorView>>,
    pub bands: Arc<Vec<StateBand>>,
    pub breakpoints: Vec<Breakpoint>,
    pub tunings: Vec<Override>,
    pub paths: Paths,
    /// The cells that the last search visited.
    pub searched: Vec<Cell>,
    pub fields: Vec<FieldView>,

    /// The latest, oldest first.
    pub console: Arc<VecDeque<ConsoleEntry>>,
    /// For completion.
    pub api_names: Arc<[String]>,
    pub watches: Vec<WatchView>,

    /// The project's folder. `None` for the built-in examples.
    pub root: Option<PathBuf>,
    /// Newest first.
    pub takes: Arc<[PathBuf]>,
    /// The last take that an action has opened.
    pub opened_take: Option<PathBuf>,
    /// The kind whose script was saved last, and a number that changes with each such save.
    pub last_saved_kind: Option<(String, u64)>,
    pub map: String,
    pub maps: Vec<String>,
    pub kinds: Vec<String>,
    pub editor: EditorView,
    pub art: Arc<Art>,
    pub invulnerable: bool,
    pub unseen: bool,
    /// Errors first.
    pub problems: Vec<Problem>,
    pub log: MessageLog,
    pub profiler: Profiler,
    /// Bytes of stored frames: used, and allowed.
    pub memory: (usize, usize),
    /// The width and height that the configuration asks for.
    pub window_size: Vec2,
}

pub(crate) struct WhatIfView {
    pub from: u32,
    /// Whether the other fields are up to date with the edits.
    pub settled: bool,
    pub difference: Option<Difference>,
    pub trails: Arc<Vec<Trails>>,
    /// The shown tick, as it was in the old future.
    pub old_frame: Option<Arc<Frame>>,
    pub old_bands: Arc<Vec<StateBand>>,
}

pub(crate) struct Problem {
    pub diagnostic: Diagnostic,
    pub source: Option<String>,
    /// Whether it keeps a file from loading, while an older version runs on.
    pub old_version_runs: bool,
}

/// What the last view showed.
pub(super) struct LastView {
    frame: Arc<Frame>,
    inspected: Option<Arc<InspectorView>>,
}

impl LastView {
    pub fn new(frame: Arc<Frame>) -> Self {
        Self { frame, inspected: None }
    }
}

impl View {
    /// How far to draw things between their previous place and their present one, `age` seconds after the view was made.
    pub fn blend(&self, age: f32) -> f32 {
        let rate = self.reduced_speed.unwrap_or(self.speed) * TICKS_PER_SECOND as f32;
        if self.playing { (self.phase + age * rate).min(1.0) } else { 1.0 }
    }
}

impl Studio {
    pub fn view(&mut self) -> View {
        self.changed = false;
        self.update_last_view();
        self.files.art.want(self.timeline.latest(), &self.last_view.frame);
        let [bands, old_bands] = self.timeline.bands();
        let editor = self.editor_view();
        let timeline = &self.timeline;
        let (cursor, latest, future) = (timeline.cursor(), timeline.latest(), timeline.future());
        let scene = timeline.scene_at_cursor();
        let navigator = scene.filter(|_| self.overlays.search).map(Scene::navigator);
        let recent = (cursor.saturating_sub(EFFECT_TICKS)..=cursor).rev().filter_map(|tick| timeline.frame(tick));
        let window = &latest.config().window;
        View {
            frame: self.last_view.frame.clone(),
            effects: recent.flat_map(|frame| &frame.effects).take(MAX_EFFECTS).copied().collect(),
            cursor,
            last: timeline.last(),
            first_stored: *timeline.present.history.ticks().start(),
            reloads: latest.reloads().map(|(tick, _)| tick).collect(),
            failed_saves: latest.failed_saves().to_vec(),
            live: timeline.is_live(),
            playing: self.playing,
            speed: self.timestep.speed(),
            reduced_speed: self.timestep.reduced_speed(),
            phase: self.timestep.phase(),
            task: self.task(),
            what_if: timeline.what_if.as_ref().map(|what_if| WhatIfView {
                from: what_if.from,
                settled: what_if.is_settled(),
                difference: future.and_then(|future| future.difference),
                trails: future.map(|future| future.trails.clone()).unwrap_or_default(),
                old_frame: timeline.present.history.get(cursor).cloned(),
                old_bands,
            }),
            selected: timeline.selected(),
            inspected: self.last_view.inspected.clone(),
            bands,
            breakpoints: self.breakpoints.clone(),
            tunings: timeline.tunings().to_vec(),
            paths: self.overlays.paths.and(timeline.details(cursor).paths(cursor)).cloned().unwrap_or_default(),
            searched: navigator.map(|navigator| navigator.last_search()).unwrap_or_default(),
            fields: navigator.map(|navigator| navigator.fields()).unwrap_or_default(),
            console: self.console.entries.clone(),
            api_names: self.console.api_names.clone(),
            watches: self.watch_views(),
            root: self.files.root().map(Into::into),
            takes: self.files.takes.clone(),
            opened_take: self.opened_take.clone(),
            last_saved_kind: self.files.last_saved_kind(latest),
            map: latest.map_name().to_owned(),
            maps: self.files.sources.maps().into_iter().map(str::to_owned).collect(),
            kinds: latest.kinds(),
            editor,
            art: self.files.art.art.clone(),
            invulnerable: latest.world().player_invulnerable(),
            unseen: latest.world().player_unseen(),
            problems: problems_of(latest, &self.files.art.art),
            log: self.log.clone(),
            profiler: self.profiler.clone(),
            memory: (
                timeline.present.history.bytes() + future.map_or(0, |future| future.run.history.bytes()),
                history_cap(latest),
            ),
            window_size: Vec2::new(window.width as f32, window.height as f32),
        }
    }

    /// The selected agent and its name, if it is in the scene at the shown tick or at the last.
    pub(super) fn selected_agent(&self) -> Option<(AgentId, Arc<str>)> {
        let id = self.timeline.selected()?;
        let name = match &self.last_view.inspected {
            Some(inspected) if inspected.id == id => &inspected.name,
            _ => &self.timeline.latest().world().agent(id)?.name,
        };
        Some((id, name.clone()))
    }

    fn update_last_view(&mut self) {
        let inspected = self.timeline.inspect();
        let timeline = &self.timeline;
        match (timeline.frame(timeline.cursor()), timeline.rewound()) {
            (Some(stored), _) => self.last_view.frame = stored.clone(),
            (None, Some(scene)) => self.last_view.frame = Arc::new(Frame::capture(scene, None)),
            (None, None) => {}
        }
        let older = self.last_view.inspected.take().filter(|inspected| Some(inspected.id) == timeline.selected());
        self.last_view.inspected = inspected.unwrap_or(older);
    }
}

fn problems_of(scene: &Scene, art: &Art) -> Vec<Problem> {
    let mut problems = scene.problems();
    problems.extend_from_slice(&art.warnings);
    problems.sort_by_key(|problem| !problem.is_error());
    let with_source = |it: Diagnostic| Problem {
        old_version_runs: scene.runs_old_version(&it),
        source: source_line(scene, &it.file, it.line),
        diagnostic: it,
    };
    problems.into_iter().take(MAX_PROBLEMS).map(with_source).collect()
}

fn source_line(scene: &Scene, file: &str, line: Option<u32>) -> Option<String> {
    Some(scene.sources().line(file, line?)?.trim().chars().take(MAX_SOURCE_LENGTH).collect())
}
