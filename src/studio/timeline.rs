//! A run, a cursor at its shown tick, and the resimulations that rewinding and what-ifs need.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec2;

use super::band_cache::BandCache;
use super::details::{Details, RECENT_TICKS, Wanted};
use super::inspector_view::InspectorView;
use super::resimulation::{Resimulation, progress};
use super::run::{Run, history_cap};
use super::spares::{Spares, Target};
use super::watch::Watch;
use super::what_if::{NewFuture, WhatIf};
use crate::project::Override;
use crate::session::{Edit, Frame, Input, Scene, StateBand};
use crate::sim::AgentId;

pub(super) struct Timeline {
    /// The run as it was played, at its last tick.
    pub present: Run,
    pub what_if: Option<WhatIf>,
    cursor: u32,
    wanted: Wanted,
    /// Whether the present recorded the selected agent's reasons in its last tick.
    is_explained: bool,
    /// A second scene that is brought to the cursor, for what frames do not hold, and the tick that it set out from.
    rewind: Option<(Resimulation, u32)>,
    spares: Spares,
    /// A scene that plots new watches over the ticks before they were added, and the last of those ticks.
    backfill: Option<(Resimulation, u32)>,
    /// The selected agent's state bands, in the shown run and in the old one.
    bands: [BandCache; 2],
}

impl Timeline {
    pub fn new(scene: Scene, wanted: Wanted) -> Self {
        let mut timeline = Self {
            cursor: scene.tick(),
            present: Run::new(scene),
            what_if: None,
            wanted,
            is_explained: false,
            rewind: None,
            spares: Spares::default(),
            backfill: None,
            bands: Default::default(),
        };
        timeline.select(timeline.selected());
        timeline
    }

    pub fn cursor(&self) -> u32 {
        self.cursor
    }

    pub fn last(&self) -> u32 {
        self.present.scene.tick()
    }

    /// Whether the next tick would be a new one.
    pub fn is_live(&self) -> bool {
        self.cursor == self.last() && self.what_if.is_none()
    }

    pub fn seek(&mut self, tick: u32) {
        self.cursor = tick.min(self.last());
    }

    pub fn wanted(&self) -> &Wanted {
        &self.wanted
    }

    pub fn selected(&self) -> Option<AgentId> {
        self.wanted.selected
    }

    pub fn select(&mut self, id: Option<AgentId>) {
        (self.wanted.selected, self.is_explained) = (id, self.last() == 0);
        self.present.scene.explain(id);
        self.bands = Default::default();
        self.record_details();
    }

    pub fn show_paths(&mut self, area: Option<(Vec2, Vec2)>) {
        if std::mem::replace(&mut self.wanted.paths, area) != area {
            self.record_details();
        }
    }

    pub fn set_watches(&mut self, watches: Vec<Watch>) {
        let has_new = watches.iter().any(|watch| self.wanted.watches.iter().all(|old| old.id != watch.id));
        self.wanted.watches = watches;
        self.record_details();
        if has_new {
            self.start_backfill(self.last());
            self.what_if.iter_mut().for_each(WhatIf::try_again);
        }
    }

    fn start_backfill(&mut self, last: u32) {
        self.backfill = Some((Resimulation::new(self.present.scene.take()), last));
    }

    pub fn future(&self) -> Option<&NewFuture> {
        self.what_if.as_ref()?.future.as_ref()
    }

    /// The last tick of the shown run: the what-if, if there is one.
    pub fn latest(&self) -> &Scene {
        &self.future().map_or(&self.present, |future| &future.run).scene
    }

    pub fn tunings(&self) -> &[Override] {
        self.what_if.as_ref().map_or(self.present.scene.tunings(), |what_if| &what_if.tunings)
    }

    /// The stored frame of a tick of the shown run.
    pub fn frame(&self, tick: u32) -> Option<&Arc<Frame>> {
        run_at(&self.present, self.what_if.as_ref(), tick).history.get(tick)
    }

    /// Those that hold this tick of the shown run.
    pub fn details(&self, tick: u32) -> &Details {
        &run_at(&self.present, self.what_if.as_ref(), tick).details
    }

    /// Whether all that is wanted of the cursor's tick is stored.
    pub fn has_details(&self) -> bool {
        let (tick, details) = (self.cursor, self.details(self.cursor));
        // A what-if shows trails in place of paths.
        let needs_paths = self.wanted.paths.is_some() && self.what_if.is_none();
        self.frame(tick).is_some()
            && (!needs_paths || details.paths(tick).is_some())
            && self.selected().is_none_or(|id| details.inspection(tick, id).is_some())
            && self.wanted.watches.iter().all(|watch| details.series(watch).is_some_and(|it| it.get(tick).is_some()))
    }

    /// The selected agent's states in the shown run, and during a what-if in the old one.
    pub fn bands(&mut self) -> [Arc<Vec<StateBand>>; 2] {
        let (Some(id), last, [shown, old]) = (self.wanted.selected, self.last(), &mut self.bands) else {
            return Default::default();
        };
        let what_if = self.what_if.as_ref();
        let old = what_if.map(|_| old.update(id, last, |tick| self.present.history.get(tick)));
        [shown.update(id, last, |tick| run_at(&self.present, what_if, tick).history.get(tick)), old.unwrap_or_default()]
    }

    /// Runs a new tick.
    pub fn step(&mut self, input: &Input) {
        self.release_rewind();
        let Run { scene, history, details } = &mut self.present;
        scene.release_bodies();
        scene.step(input);
        history.limit(history_cap(scene));
        history.record(scene);
        details.record(scene, &self.wanted);
        (self.cursor, self.is_explained) = (scene.tick(), true);
    }

    /// Changes the present, or in the past the what-if.
    pub fn edit(&mut self, edit: Edit) {
        if self.is_live() {
            return self.edit_present(edit);
        }
        self.release_rewind();
        let Run { scene, history, .. } = &mut self.present;
        history.limit(history_cap(scene) / 2);
        let what_if = self.what_if.get_or_insert_with(|| WhatIf::new(self.cursor, scene.tunings()));
        if matches!(
            edit,
            Edit::Paint { .. } | Edit::Drop { .. } | Edit::Remove(_) | Edit::Drag { .. } | Edit::Console { .. }
        ) {
            // That is where the change will appear.
            self.cursor = what_if.from;
        }
        what_if.add(edit, scene);
    }

    pub fn edit_present(&mut self, edit: Edit) {
        self.present.scene.edit(edit);
        self.record_present();
    }

    /// Stores the present's tick again, and forgets any later ones.
    fn record_present(&mut self) {
        let tick = self.last();
        self.present.history.record(&self.present.scene);
        self.present.details.truncate(tick);
        self.bands.iter_mut().for_each(|bands| bands.truncate(tick));
        self.record_details();
    }

    /// Takes what is wanted from the scenes that are there already.
    fn record_details(&mut self) {
        let selected = self.wanted.selected.filter(|_| self.is_explained);
        self.present.details.record(&mut self.present.scene, &Wanted { selected, ..self.wanted.clone() });
        if self.rewound().is_some() {
            self.work_on_rewind(Instant::now());
        }
    }

    /// Simulates the what-if until the deadline. False if there was nothing to do.
    pub fn work_on_what_if(&mut self, deadline: Instant) -> bool {
        let Some(what_if) = self.what_if.as_mut().filter(|what_if| !what_if.is_settled()) else { return false };
        if what_if.work(&self.present, &mut self.spares, &self.wanted, deadline) {
            self.clear_caches();
        }
        true
    }

    /// Makes the what-if the present. It must have settled.
    pub fn keep_what_if(&mut self) {
        if let Some(WhatIf { from, future: Some(future), .. }) = self.what_if.take() {
            self.present.history.splice(from, future.run.history);
            self.present.details.splice(from, future.run.details);
            self.replace_present(future.run.scene);
        }
    }

    /// The present's frames must lead to `scene`.
    pub fn replace_present(&mut self, scene: Scene) {
        self.present.scene = scene;
        self.spares.retain_on_the_way_of(self.present.scene.take());
        if let Some((backfill, last)) = self.backfill.take() {
            match backfill.scene.is_on_the_way_of(self.present.scene.take()) {
                true => self.backfill = Some((backfill, last.min(self.last()))),
                false => self.start_backfill(last.min(self.last())),
            }
        }
        self.select(self.selected());
    }

    pub fn discard_what_if(&mut self) {
        self.what_if = None;
        self.clear_caches();
    }

    /// Call when the shown run has become a different one.
    fn clear_caches(&mut self) {
        self.release_rewind();
        self.bands = Default::default();
    }

    fn release_rewind(&mut self) {
        if let Some((rewind, _)) = self.rewind.take() {
            self.spares.put(rewind, self.present.scene.take());
            self.spares.trim(self.spare_target());
        }
    }

    /// The rewound scene, once it has reached the cursor.
    pub fn rewound(&self) -> Option<&Scene> {
        let (rewind, _) = self.rewind.as_ref()?;
        (rewind.can_reach(self.cursor, self.selected()) && rewind.is_at(self.latest().take(), self.cursor))
            .then_some(&rewind.scene)
    }

    /// The scene at the cursor, if there is one there.
    pub fn scene_at_cursor(&self) -> Option<&Scene> {
        if self.is_live() { Some(&self.present.scene) } else { self.rewound() }
    }

    /// As [`Self::scene_at_cursor`], to ask it questions. An edit goes through [`Self::edit`].
    pub fn scene_at_cursor_mut(&mut self) -> Option<&mut Scene> {
        if self.is_live() {
            return Some(&mut self.present.scene);
        }
        self.rewound()?;
        self.rewind.as_mut().map(|(rewind, _)| &mut rewind.scene)
    }

    /// The selected agent at the cursor, with `None` inside if it is not in the scene there.
    pub fn inspect(&mut self) -> Option<Option<Arc<InspectorView>>> {
        let (id, is_live) = (self.selected()?, self.is_live());
        let stored = self.details(self.cursor).inspection(self.cursor, id).cloned();
        // The present has all but the reasons.
        stored.or_else(|| is_live.then(|| InspectorView::new(&mut self.present.scene, id).map(Arc::new)))
    }

    /// From 0 to 1.
    pub fn rewind_progress(&self) -> f32 {
        let rewind = self.rewind.as_ref().filter(|(rewind, _)| rewind.can_reach(self.cursor, self.selected()));
        rewind.map_or(0.0, |(rewind, start)| progress(*start, rewind.tick(), self.cursor))
    }

    /// Brings the rewind towards the cursor until the deadline, and stores the details of the last ticks on its way.
    pub fn work_on_rewind(&mut self, deadline: Instant) {
        let (cursor, selected) = (self.cursor, self.selected());
        let (mut rewind, start) = self.best_rewind();
        let (take, mut future) = match &mut self.what_if {
            Some(WhatIf { from, future: Some(NewFuture { run, .. }), .. }) => {
                (run.scene.take(), Some((*from, &mut run.details)))
            }
            _ => (self.present.scene.take(), None),
        };
        rewind.run_to(take, cursor, selected, deadline, |scene| {
            let details = match &mut future {
                Some((from, details)) if scene.tick() >= *from => details,
                _ => &mut self.present.details,
            };
            if scene.tick() + RECENT_TICKS >= cursor {
                details.record(scene, &self.wanted);
            }
        });
        self.rewind = Some((rewind, start));
    }

    /// Of the rewind, the spares and a new scene, the one that has least far to go.
    fn best_rewind(&mut self) -> (Resimulation, u32) {
        let (cursor, selected) = (self.cursor, self.selected());
        let reached = self.rewind.as_ref().filter(|(it, _)| it.can_reach(cursor, selected)).map(|(it, _)| it.tick());
        let take = run_at(&self.present, self.what_if.as_ref(), u32::MAX).scene.take();
        let spare = self.spares.take_latest(|spare| {
            Some(spare.tick()) > reached && spare.can_reach(cursor, selected) && spare.scene.is_on_the_way_of(take)
        });
        if let Some(rewind) = self.rewind.take_if(|_| reached.is_some() && spare.is_none()) {
            return rewind;
        }
        let rewind = spare.unwrap_or_else(|| Resimulation::new(take));
        self.release_rewind();
        let start = rewind.tick();
        (rewind, start)
    }

    /// Makes the cursor's tick the present. The rewind must have reached it.
    pub fn resume(&mut self) {
        let Some((rewind, _)) = self.rewind.take() else { return };
        self.keep_what_if();
        self.replace_present(rewind.scene);
        self.record_present();
    }

    fn spare_target(&self) -> Target {
        let before = |tick: u32| tick.saturating_sub(RECENT_TICKS + 1);
        let live_goal = before(self.last());
        let (goal, limit) = match self.what_if.as_ref().map(|what_if| what_if.from.saturating_sub(1)) {
            Some(limit) => (limit.min(live_goal), limit),
            None if self.cursor > live_goal => (live_goal, live_goal),
            None => (before(self.cursor), self.cursor.saturating_sub(1)),
        };
        Target { goal, limit, live_goal }
    }

    /// Whether there are spares to prepare or watches to plot.
    pub fn has_idle_work(&self) -> bool {
        self.backfill.is_some() || self.spares.lag(self.spare_target()).is_some()
    }

    /// Does that until the deadline. True if it changed what a view would show.
    pub fn work_in_idle_time(&mut self, deadline: Instant) -> bool {
        let (target, Run { scene, details, .. }) = (self.spare_target(), &mut self.present);
        // Spares that have only to keep up come first, and those that start from nothing last.
        let is_keeping_up = self.spares.lag(target).is_some_and(|lag| lag <= RECENT_TICKS);
        let Some((mut backfill, last)) = self.backfill.take_if(|_| !is_keeping_up) else {
            self.spares.work(scene.take(), target, deadline);
            self.spares.trim(target);
            return false;
        };
        let plot = |scene: &mut Scene| details.record_watches(scene, &self.wanted.watches);
        if !self.wanted.watches.is_empty() && !backfill.run_to(scene.take(), last, None, deadline, plot) {
            self.backfill = Some((backfill, last));
        }
        true
    }
}

/// The run that holds this tick of the shown one.
fn run_at<'a>(present: &'a Run, what_if: Option<&'a WhatIf>, tick: u32) -> &'a Run {
    match what_if {
        Some(WhatIf { from, future: Some(future), .. }) if tick >= *from => &future.run,
        _ => present,
    }
}
