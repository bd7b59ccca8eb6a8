//! Everything that a window needs to draw the studio, as plain data that can cross to another thread.

use std::sync::Arc;

use glam::Vec2;

use super::compare::{Difference, Trails};
use super::costs::Costs;
use super::frame::Effect;
use super::journal::Journal;
use super::rerun::history_cap;
use super::{Band, Breakpoint, Frame, Studio, Task};
use crate::diagnostic::Diagnostic;
use crate::nav::{Cell, center_of};
use crate::project::Override;
use crate::session::{Edit, Inspection, Scene};
use crate::sim::{AgentId, Color, FieldView, TICKS_PER_SECOND};

/// Ticks for which a hit, death or noise stays in the view.
const EFFECT_TICKS: u32 = 45;
const MOST_EFFECTS: usize = 600;
const MOST_PATHS: usize = 200;
const MOST_PROBLEMS: usize = 50;
/// Characters kept of a source line.
const LONGEST_SOURCE: usize = 200;

pub(crate) struct View {
    /// The tick on show. While one that is no longer stored is simulated again, the one shown before.
    pub frame: Arc<Frame>,
    /// Those of the last moments.
    pub effects: Vec<Effect>,
    pub cursor: u32,
    pub last: u32,
    /// Earlier ticks have to be simulated again before they can be shown.
    pub first_stored: u32,
    pub reloads: Vec<u32>,
    /// Whether the next tick would be a new one, and edits change the present.
    pub live: bool,
    pub playing: bool,
    pub speed: f32,
    /// The speed really reached, when the scene is too heavy for `speed`.
    pub shortfall: Option<f32>,
    /// How far past the frame's tick the present was when this view was made, from 0 to 1.
    pub phase: f32,
    /// What is being simulated again, and how far that has got, from 0 to 1.
    pub task: Option<(Task, f32)>,
    pub what_if: Option<WhatIfView>,

    pub selected: Option<AgentId>,
    pub focus: Option<Arc<Focus>>,
    pub bands: Arc<Vec<Band>>,
    pub breakpoints: Vec<Breakpoint>,
    pub tunings: Vec<Override>,
    pub paths: Vec<(AgentId, Vec<Vec2>)>,
    /// The cells that the last search visited.
    pub searched: Vec<Cell>,
    pub fields: Vec<FieldView>,

    pub map: String,
    pub maps: Vec<String>,
    pub kinds: Vec<String>,
    pub built_in: bool,
    pub invulnerable: bool,
    pub unseen: bool,
    /// Errors first.
    pub problems: Vec<Problem>,
    pub journal: Journal,
    pub costs: Costs,
    /// Bytes of stored frames: used, and allowed.
    pub memory: (usize, usize),
    /// The width and height that the configuration asks for.
    pub window_size: Vec2,
}

pub(crate) struct WhatIfView {
    pub from: u32,
    /// Whether the rest is up to date with the edits.
    pub settled: bool,
    pub difference: Option<Difference>,
    pub trails: Arc<Vec<Trails>>,
    /// The tick on show, as it was in the old future.
    pub old_frame: Option<Arc<Frame>>,
    pub old_bands: Arc<Vec<Band>>,
}

/// What the inspector shows of the selected agent.
pub(crate) struct Focus {
    /// The tick that this describes, which lags behind the cursor while that is simulated again.
    pub tick: u32,
    pub id: AgentId,
    pub name: Arc<str>,
    pub kind: Arc<str>,
    /// Of the states that have none of their own.
    pub color: Color,
    pub inspection: Inspection,
    /// The source line of each of the chart's rules.
    pub rule_sources: Vec<Option<String>>,
    pub path: Vec<Vec2>,
    /// The waypoints of its patrol route.
    pub route: Vec<Vec2>,
}

pub(crate) struct Problem {
    pub diagnostic: Diagnostic,
    pub source: Option<String>,
}

/// What the last view showed.
pub(super) struct Shown {
    frame: Arc<Frame>,
    focus: Option<Arc<Focus>>,
}

impl Shown {
    pub fn new(frame: Arc<Frame>) -> Self {
        Self { frame, focus: None }
    }
}

impl View {
    /// How far to draw things between their previous place and their present one, `age` seconds after the view was made.
    pub fn blend(&self, age: f32) -> f32 {
        let rate = self.shortfall.unwrap_or(self.speed) * TICKS_PER_SECOND as f32;
        if self.playing { (self.phase + age * rate).min(1.0) } else { 1.0 }
    }
}

impl Studio {
    pub fn view(&mut self) -> View {
        self.changed = false;
        self.update_shown();
        let [bands, old_bands] = self.timeline.bands();
        let timeline = &self.timeline;
        let (cursor, latest, future) = (timeline.cursor(), timeline.latest(), timeline.future());
        let scene = timeline.scene_on_show();
        let navigator = scene.filter(|_| self.overlays.search).map(Scene::navigator);
        let recent = (cursor.saturating_sub(EFFECT_TICKS)..=cursor).rev().filter_map(|tick| timeline.frame(tick));
        let reloads = latest.take().edits.iter().filter(|(_, edit)| matches!(edit, Edit::Reload(_)));
        let window = &latest.config().window;
        View {
            frame: self.shown.frame.clone(),
            effects: recent.flat_map(|frame| &frame.effects).take(MOST_EFFECTS).copied().collect(),
            cursor,
            last: timeline.last(),
            first_stored: *timeline.present.history.ticks().start(),
            reloads: reloads.map(|(tick, _)| *tick).collect(),
            live: timeline.is_live(),
            playing: self.playing,
            speed: self.pace.speed(),
            shortfall: self.pace.shortfall(),
            phase: self.pace.phase(),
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
            focus: self.shown.focus.clone(),
            bands,
            breakpoints: self.breakpoints.clone(),
            tunings: timeline.tunings().to_vec(),
            paths: scene.zip(self.overlays.paths).map(|(scene, area)| paths_in(scene, area)).unwrap_or_default(),
            searched: navigator.map(|navigator| navigator.last_search()).unwrap_or_default(),
            fields: navigator.map(|navigator| navigator.fields()).unwrap_or_default(),
            map: latest.map_name().to_owned(),
            maps: self.files.sources.maps().into_iter().map(str::to_owned).collect(),
            kinds: latest.kinds(),
            built_in: self.files.are_built_in(),
            invulnerable: latest.world().player_invulnerable(),
            unseen: latest.world().player_unseen(),
            problems: problems_of(latest),
            journal: self.journal.clone(),
            costs: self.costs.clone(),
            memory: (
                timeline.present.history.bytes() + future.map_or(0, |future| future.run.history.bytes()),
                history_cap(latest),
            ),
            window_size: Vec2::new(window.width as f32, window.height as f32),
        }
    }

    fn update_shown(&mut self) {
        let inspection = self.timeline.inspect();
        let timeline = &self.timeline;
        match (timeline.frame(timeline.cursor()), timeline.probed()) {
            (Some(stored), _) => self.shown.frame = stored.clone(),
            (None, Some(scene)) => self.shown.frame = Arc::new(Frame::of(scene, None)),
            (None, None) => {}
        }
        self.shown.focus = match (timeline.selected(), timeline.scene_on_show()) {
            (Some(id), Some(scene)) => inspection.and_then(|it| focus_on(id, scene, it)).map(Arc::new),
            (selected, _) => self.shown.focus.take().filter(|focus| Some(focus.id) == selected),
        };
    }
}

fn focus_on(id: AgentId, scene: &Scene, inspection: Inspection) -> Option<Focus> {
    let world = scene.world();
    let agent = world.agent(id)?;
    let route = agent.route.as_ref().and_then(|name| world.level().routes.get(&**name));
    Some(Focus {
        tick: scene.tick(),
        id,
        name: agent.name.clone(),
        kind: agent.kind.clone(),
        color: agent.traits.color,
        rule_sources: inspection.chart.rules.iter().map(|rule| source_line(scene, &rule.file, rule.line)).collect(),
        inspection,
        path: scene.navigator().route_of(world, id),
        route: route.into_iter().flatten().map(|&cell| center_of(cell)).collect(),
    })
}

fn paths_in(scene: &Scene, (min, max): (Vec2, Vec2)) -> Vec<(AgentId, Vec<Vec2>)> {
    let world = scene.world();
    let within = world.agents().filter(|agent| agent.pos.cmpge(min).all() && agent.pos.cmple(max).all());
    let paths = within.take(MOST_PATHS).map(|agent| (agent.id, scene.navigator().route_of(world, agent.id)));
    paths.filter(|(_, path)| !path.is_empty()).collect()
}

fn problems_of(scene: &Scene) -> Vec<Problem> {
    let mut problems = scene.problems();
    problems.sort_by_key(|problem| !problem.is_error());
    let with_source = |it: Diagnostic| Problem { source: source_line(scene, &it.file, it.line), diagnostic: it };
    problems.into_iter().take(MOST_PROBLEMS).map(with_source).collect()
}

fn source_line(scene: &Scene, file: &str, line: Option<u32>) -> Option<String> {
    Some(scene.sources().line(file, line?)?.trim().chars().take(LONGEST_SOURCE).collect())
}
