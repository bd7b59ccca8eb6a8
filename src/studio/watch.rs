//! Watches: expressions that are evaluated on every tick, plotted, and can pause the scene. They never change the run.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{NoticeKind, Studio};
use crate::session::{Reading, Scene, Snippet, SnippetError};
use crate::sim::{AgentId, TICKS_PER_SECOND};

const MAX_WATCHES: usize = 8;
/// Ticks for which a watch's value is kept as text. Its number is kept for all.
const MAX_READINGS: usize = 10 * 60 * TICKS_PER_SECOND as usize;
const CHUNK: usize = 1024;

#[derive(Clone)]
pub(crate) struct Watch {
    pub id: u32,
    pub expression: Snippet,
    /// Its `self`, with that agent's name. The filter `hostile` needs it too.
    pub agent: Option<(AgentId, Arc<str>)>,
    /// It pauses the scene on each tick that it becomes true.
    pub pauses: bool,
}

pub(crate) struct WatchView {
    pub watch: Watch,
    /// At the shown tick, once that is known.
    pub value: Option<Result<Reading, SnippetError>>,
    pub plot: Plot,
    /// From the start of a what-if on.
    pub new_plot: Option<Plot>,
}

/// Numbers by tick. Clones share their chunks, so a view costs little however long the run is.
#[derive(Clone, Default)]
pub(crate) struct Plot(Vec<Arc<[f32; CHUNK]>>);

impl Plot {
    pub fn get(&self, tick: u32) -> Option<f32> {
        Some(self.0.get(tick as usize / CHUNK)?[tick as usize % CHUNK]).filter(|number| number.is_finite())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn end(&self) -> u32 {
        (self.0.len() * CHUNK) as u32
    }

    fn set(&mut self, tick: u32, number: Option<f32>) {
        if number != self.get(tick) {
            let (chunk, index) = (tick as usize / CHUNK, tick as usize % CHUNK);
            self.0.resize_with(self.0.len().max(chunk + 1), || Arc::new([f32::NAN; CHUNK]));
            Arc::make_mut(&mut self.0[chunk])[index] = number.unwrap_or(f32::NAN);
        }
    }
}

/// One watch's values in one run.
#[derive(Default)]
pub(super) struct Series {
    pub plot: Plot,
    readings: BTreeMap<u32, Result<Reading, SnippetError>>,
    /// It has passed a limit, and is not tried again.
    stopped: Option<Result<Reading, SnippetError>>,
}

impl Series {
    pub fn record(&mut self, scene: &mut Scene, watch: &Watch) {
        if self.stopped.is_some() {
            return;
        }
        let (tick, id) = (scene.tick(), watch.agent.as_ref().map(|(id, _)| *id));
        let value = scene.evaluate_watch(id, &watch.expression);
        self.plot.set(tick, value.as_ref().ok().and_then(|reading| reading.number).map(|number| number as f32));
        self.stopped = value.as_ref().is_err_and(|error| error.is_costly).then(|| value.clone());
        self.keep(tick, value);
    }

    /// When it is full, the end that is farther from `tick` gives way.
    fn keep(&mut self, tick: u32, value: Result<Reading, SnippetError>) {
        self.readings.insert(tick, value);
        if self.readings.len() > MAX_READINGS {
            let ends = [self.readings.first_key_value(), self.readings.last_key_value()];
            let farthest = ends.into_iter().flatten().map(|(end, _)| *end).max_by_key(|end| end.abs_diff(tick));
            self.readings.remove(&farthest.unwrap_or(0));
        }
    }

    pub fn get(&self, tick: u32) -> Option<&Result<Reading, SnippetError>> {
        self.readings.get(&tick).or(self.stopped.as_ref())
    }

    /// `None` if that tick's value is not known.
    fn is_true(&self, tick: u32) -> Option<bool> {
        self.get(tick).map(|value| matches!(value, Ok(Reading { is_true: true, .. })))
    }

    /// Forgets this tick and all later ones.
    pub fn truncate(&mut self, tick: u32) {
        self.readings.split_off(&tick);
        (tick..self.plot.end()).for_each(|later| self.plot.set(later, None));
    }

    /// Takes the values of `later` from the tick `from` on.
    pub fn append(&mut self, from: u32, later: Self) {
        (from..later.plot.end()).for_each(|tick| self.plot.set(tick, later.plot.get(tick)));
        later.readings.into_iter().for_each(|(tick, value)| self.keep(tick, value));
    }
}

impl Studio {
    /// The error is a message for the user.
    pub(super) fn add_watch(&mut self, code: &str) -> Result<(), String> {
        let (expression, mut watches) = (Snippet::parse(code)?, self.timeline.wanted().watches.clone());
        let agent = self.selected_agent();
        if !expression.is_expression {
            return Err("a watch is an expression, such as `self.hp` or `self.state == \"chase\"`".into());
        } else if expression.uses_self() && agent.is_none() {
            return Err("there is no `self`; select an agent".into());
        } else if watches.len() == MAX_WATCHES {
            return Err(format!("there can be {MAX_WATCHES} watches; remove one first"));
        }
        self.last_watch_id += 1;
        watches.push(Watch { id: self.last_watch_id, expression, agent, pauses: false });
        self.timeline.set_watches(watches);
        Ok(())
    }

    pub(super) fn change_watches(&mut self, change: impl FnOnce(&mut Vec<Watch>)) {
        let mut watches = self.timeline.wanted().watches.clone();
        change(&mut watches);
        self.timeline.set_watches(watches);
    }

    /// Call after each tick that is played, new or recorded.
    pub(super) fn pause_for_watches(&mut self) {
        let tick = self.timeline.cursor();
        let has_become_true = |watch: &&Watch| {
            let at = |tick| self.timeline.details(tick).series(watch)?.is_true(tick);
            watch.pauses && at(tick) == Some(true) && at(tick.saturating_sub(1)) == Some(false)
        };
        if let Some(watch) = self.timeline.wanted().watches.iter().find(has_become_true) {
            self.log.notify(NoticeKind::Info, format!("Paused: `{}` is true", watch.expression.code));
            self.set_playing(false);
        }
    }

    pub(super) fn watch_views(&self) -> Vec<WatchView> {
        let (timeline, cursor) = (&self.timeline, self.timeline.cursor());
        let view = |watch: &Watch| WatchView {
            value: timeline.details(cursor).series(watch).and_then(|series| series.get(cursor)).cloned(),
            plot: timeline.present.details.series(watch).map(|series| series.plot.clone()).unwrap_or_default(),
            new_plot: timeline.future().and_then(|future| Some(future.run.details.series(watch)?.plot.clone())),
            watch: watch.clone(),
        };
        timeline.wanted().watches.iter().map(view).collect()
    }
}
