//! The recorded inputs played again from a past tick, with edits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::compare::{Comparison, Difference, Trails};
use super::history::History;
use super::rerun::{Rerun, Run, history_cap};
use crate::project::{Override, Sources};
use crate::session::{Edit, Scene, Take};
use crate::sim::AgentId;

/// An attempt younger than this may finish although it is out of date, so that trails follow a moving slider.
const PATIENCE: Duration = Duration::from_millis(400);

pub(super) struct WhatIf {
    /// The edits are made after this many ticks.
    pub from: u32,
    edits: Vec<Edit>,
    /// What the sliders hold, which is known before the simulation catches up.
    pub tunings: Vec<Override>,
    /// Whether there are edits that no attempt has been started with.
    edited: bool,
    attempt: Option<Attempt>,
    /// The latest finished attempt.
    pub future: Option<Future>,
}

struct Attempt {
    rerun: Rerun,
    started: Instant,
    /// None until the rerun is as far as the edits.
    history: Option<History>,
    comparison: Comparison,
}

pub(super) struct Future {
    pub run: Run,
    pub difference: Option<Difference>,
    pub trails: Arc<Vec<Trails>>,
}

impl WhatIf {
    pub fn new(from: u32, tunings: &[Override]) -> Self {
        Self { from, edits: Vec::new(), tunings: tunings.to_vec(), edited: false, attempt: None, future: None }
    }

    /// `old` is the run as it was played.
    pub fn add(&mut self, mut edit: Edit, old: &Scene) {
        if let Edit::Reload(changes) = &mut edit
            && !self.edits.iter().any(|edit| matches!(edit, Edit::Reload(_)))
        {
            // A save may depend on those made since `from`, so they all move there with it.
            let mut saved = old.sources().clone();
            saved.apply(changes);
            *changes = saved.changes_from(&sources_after(old.take(), self.from));
        }
        if let Edit::Tune(Override { kind, key, .. }) | Edit::Untune { kind, key } = &edit {
            self.tunings.retain(|tuning| (&tuning.kind, &tuning.key) != (kind, key));
        }
        if let Edit::Tune(tuning) = &edit {
            self.tunings.push(tuning.clone());
        }
        self.edits.pop_if(|last| supersedes(&edit, last));
        self.edits.push(edit);
        self.edited = true;
    }

    pub fn is_settled(&self) -> bool {
        !self.edited && self.attempt.is_none()
    }

    /// From 0 to 1, while there is simulating to do.
    pub fn progress(&self, last: u32) -> Option<f32> {
        (!self.is_settled()).then(|| self.attempt.as_ref().map_or(0.0, |attempt| attempt.rerun.progress(last)))
    }

    /// Simulates until the deadline. True when that brought a new future.
    pub fn work(&mut self, old: &Run, selected: Option<AgentId>, deadline: Instant) -> bool {
        if self.edited && self.attempt.as_ref().is_none_or(|attempt| attempt.started.elapsed() > PATIENCE) {
            let rerun = Rerun::new(old.scene.take().branch(self.from, self.edits.clone()), None);
            let history = (self.from == 0).then(|| start_history(rerun.scene()));
            self.attempt = Some(Attempt { rerun, started: Instant::now(), history, comparison: Comparison::default() });
            self.edited = false;
        }
        let Some(Attempt { rerun, history, comparison, .. }) = &mut self.attempt else { return false };
        let finished = rerun.run_to(old.scene.tick(), deadline, |scene| {
            match history {
                Some(history) => history.record(scene),
                None if scene.tick() == self.from => *history = Some(start_history(scene)),
                None => {}
            }
            if let (Some(old), Some(new)) = (old.history.get(scene.tick()), &history) {
                comparison.compare(old, new.newest(), selected);
            }
        });
        let Some(Attempt { rerun, history, comparison, .. }) = self.attempt.take_if(|_| finished) else { return false };
        let scene = rerun.into_scene();
        let history = history.unwrap_or_else(|| start_history(&scene));
        if !self.edited {
            self.tunings = scene.tunings().to_vec();
        }
        let trails = Arc::new(comparison.trails(&old.history, &history));
        self.future = Some(Future { run: Run { scene, history }, difference: comparison.first, trails });
        true
    }
}

fn sources_after(take: &Take, tick: u32) -> Sources {
    let mut sources = take.sources.clone();
    for (_, edit) in take.edits.iter().take_while(|(made, _)| *made <= tick) {
        if let Edit::Reload(changes) = edit {
            sources.apply(changes);
        }
    }
    sources
}

/// The old future keeps half of the cap. The future on show and the one in the making have a quarter each.
fn start_history(scene: &Scene) -> History {
    History::new(scene, history_cap(scene) / 4)
}

/// Dragging a slider or an agent makes a stream of edits, of which only the last counts.
fn supersedes(edit: &Edit, earlier: &Edit) -> bool {
    match (edit, earlier) {
        (Edit::Tune(new), Edit::Tune(old)) => (&new.kind, &new.key) == (&old.kind, &old.key),
        (Edit::Drag { id: new, .. }, Edit::Drag { id: old, .. }) => new == old,
        _ => false,
    }
}
