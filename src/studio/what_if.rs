//! The recorded inputs played again from a past tick, with edits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::compare::{Comparison, Difference, Trails};
use super::details::{Details, RECENT_TICKS, Wanted};
use super::history::History;
use super::resimulation::{Resimulation, progress};
use super::run::{Run, history_cap};
use super::spares::Spares;
use crate::project::Override;
use crate::session::{Edit, Evaluation, Scene, Take};

/// An attempt younger than this may finish although it is out of date, so that trails follow a moving slider.
const RESTART_AFTER: Duration = Duration::from_millis(400);

pub(super) struct WhatIf {
    /// The edits are made after this many ticks.
    pub from: u32,
    edits: Vec<Edit>,
    /// What the sliders hold, which is known before the simulation catches up.
    pub tunings: Vec<Override>,
    /// How many steps of the map's undo history were made in this what-if.
    pub map_edits: usize,
    /// Whether there are edits that no attempt has been started with.
    edited: bool,
    attempt: Option<Attempt>,
    /// The latest finished attempt.
    pub future: Option<NewFuture>,
    /// What came of the last line of the console among the edits.
    pub evaluation: Option<Evaluation>,
}

struct Attempt {
    take: Take,
    resimulation: Resimulation,
    started: Instant,
    first_tick: u32,
    /// None until the resimulation reaches the edits.
    history: Option<History>,
    details: Details,
    comparison: Comparison,
}

pub(super) struct NewFuture {
    pub run: Run,
    pub difference: Option<Difference>,
    pub trails: Arc<Vec<Trails>>,
}

impl WhatIf {
    pub fn new(from: u32, tunings: &[Override]) -> Self {
        Self {
            from,
            edits: Vec::new(),
            tunings: tunings.to_vec(),
            map_edits: 0,
            edited: false,
            attempt: None,
            future: None,
            evaluation: None,
        }
    }

    /// `old` is the run as it was played.
    pub fn add(&mut self, mut edit: Edit, old: &Scene) {
        if let Edit::Reload(changes) = &mut edit
            && !self.edits.iter().any(|edit| matches!(edit, Edit::Reload(_)))
        {
            // A save may depend on those made since `from`, so they all move there with it.
            let mut saved = old.sources().clone();
            saved.apply(changes);
            *changes = saved.changes_from(&old.sources_after(self.from));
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

    /// Simulates the same edits once more, to record something new of them.
    pub fn try_again(&mut self) {
        self.edited = true;
    }

    pub fn is_settled(&self) -> bool {
        !self.edited && self.attempt.is_none()
    }

    /// From 0 to 1, while there is simulating to do.
    pub fn progress(&self, last: u32) -> Option<f32> {
        let of = |attempt: &Attempt| progress(attempt.first_tick, attempt.resimulation.tick(), last);
        (!self.is_settled()).then(|| self.attempt.as_ref().map_or(0.0, of))
    }

    /// Simulates until the deadline. True when that brought a new future.
    pub fn work(&mut self, old: &Run, spares: &mut Spares, wanted: &Wanted, deadline: Instant) -> bool {
        if self.edited {
            self.restart(&old.scene, spares, wanted);
        }
        let Some(Attempt { take, resimulation, history, details, comparison, .. }) = &mut self.attempt else {
            return false;
        };
        let (from, last, selected) = (self.from, old.scene.tick(), wanted.selected);
        let goal = if history.is_some() { last } else { from };
        let is_finished = resimulation.run_to(take, goal, selected, deadline, |scene| {
            let history = match history {
                Some(history) => {
                    history.record(scene);
                    history
                }
                None if scene.tick() < from => return,
                None => {
                    self.evaluation = scene.evaluation().cloned();
                    history.insert(start_history(scene))
                }
            };
            if let Some(old_frame) = old.history.get(scene.tick()) {
                comparison.compare(old_frame, history.newest(), selected);
            }
            if let Some(id) = selected.filter(|_| scene.tick() <= from + RECENT_TICKS) {
                details.record_inspection(scene, id);
            }
            details.record_watches(scene, &wanted.watches);
        });
        let Some(Attempt {
            resimulation: Resimulation { scene, .. }, history: Some(history), details, comparison, ..
        }) = self.attempt.take_if(|_| is_finished && goal == last)
        else {
            return false;
        };
        if !self.edited {
            self.tunings = scene.tunings().to_vec();
        }
        let trails = Arc::new(comparison.trails(&old.history, &history));
        self.future = Some(NewFuture { run: Run { scene, history, details }, difference: comparison.first, trails });
        true
    }

    /// Starts an attempt with the newest edits, unless the one under way should finish first.
    fn restart(&mut self, old: &Scene, spares: &mut Spares, wanted: &Wanted) {
        let is_usable = |spare: &Resimulation| spare.can_reach(self.from, wanted.selected);
        if let Some(Attempt { resimulation, started, history: Some(_), .. }) = &self.attempt {
            let (to_finish, to_return) =
                (old.tick() - resimulation.tick(), self.from - spares.latest(is_usable).unwrap_or(0));
            if started.elapsed() < RESTART_AFTER || to_finish <= to_return {
                return;
            }
        }
        let take = old.take().branch(self.from, self.edits.clone());
        // One that has not come to the edits yet is as good as a spare.
        if let Some(attempt) = self.attempt.take() {
            spares.put(attempt.resimulation, old.take());
        }
        let resimulation = spares.take_latest(is_usable).unwrap_or_else(|| Resimulation::new(&take));
        let (started, first_tick) = (Instant::now(), resimulation.tick());
        let (details, comparison) = Default::default();
        self.attempt = Some(Attempt { take, resimulation, started, first_tick, history: None, details, comparison });
        self.edited = false;
    }
}

/// The old future keeps half of the cap. The shown future and the one being simulated have a quarter each.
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
