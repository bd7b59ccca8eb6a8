//! A run, the tick of it that is on show, and the simulating again that the past needs.

use std::sync::Arc;
use std::time::Instant;

use super::Frame;
use super::bands::{Band, Bands};
use super::rerun::{Rerun, Run, history_cap};
use super::what_if::{Future, WhatIf};
use crate::project::Override;
use crate::session::{Edit, Input, Inspection, Scene};
use crate::sim::AgentId;

pub(super) struct Timeline {
    /// The run as it was played, at its last tick.
    pub present: Run,
    pub what_if: Option<WhatIf>,
    cursor: u32,
    selected: Option<AgentId>,
    /// The last tick that the present ran without recording the selected agent's reasons.
    unwatched: u32,
    /// A second scene that is brought to the cursor, for what frames do not hold.
    probe: Option<Rerun>,
    /// The selected agent's, in the run on show and in the old one.
    bands: [Bands; 2],
}

impl Timeline {
    pub fn new(present: Run) -> Self {
        let (cursor, bands) = (present.scene.tick(), Default::default());
        Self { present, what_if: None, cursor, selected: None, unwatched: 0, probe: None, bands }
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

    pub fn selected(&self) -> Option<AgentId> {
        self.selected
    }

    pub fn select(&mut self, id: Option<AgentId>) {
        self.selected = id;
        self.unwatched = self.last();
        self.present.scene.watch(id);
        self.bands = Default::default();
    }

    /// Whether an agent has been selected since the last tick, so that its reasons there were not recorded.
    pub fn lacks_reasons(&self) -> bool {
        self.selected.is_some() && self.unwatched == self.last()
    }

    pub fn future(&self) -> Option<&Future> {
        self.what_if.as_ref()?.future.as_ref()
    }

    /// The last tick of the run on show: the what-if, if there is one.
    pub fn latest(&self) -> &Scene {
        &self.future().map_or(&self.present, |future| &future.run).scene
    }

    pub fn tunings(&self) -> &[Override] {
        self.what_if.as_ref().map_or(self.present.scene.tunings(), |what_if| &what_if.tunings)
    }

    /// The stored frame of a tick of the run on show.
    pub fn frame(&self, tick: u32) -> Option<&Arc<Frame>> {
        frame_in(&self.present, self.what_if.as_ref(), tick)
    }

    /// The selected agent's states in the run on show, and during a what-if in the old one.
    pub fn bands(&mut self) -> [Arc<Vec<Band>>; 2] {
        let (Some(id), last, [shown, old]) = (self.selected, self.last(), &mut self.bands) else {
            return Default::default();
        };
        let what_if = self.what_if.as_ref();
        let old = what_if.map(|_| old.update(id, last, |tick| self.present.history.get(tick)));
        [shown.update(id, last, |tick| frame_in(&self.present, what_if, tick)), old.unwrap_or_default()]
    }

    /// Runs a new tick.
    pub fn step(&mut self, input: &Input) {
        let Run { scene, history } = &mut self.present;
        scene.step(input);
        history.limit(history_cap(scene));
        history.record(scene);
        self.cursor = scene.tick();
        self.probe = None;
    }

    /// Changes the present, or in the past the what-if.
    pub fn edit(&mut self, edit: Edit) {
        if self.is_live() {
            return self.edit_present(edit);
        }
        let Run { scene, history } = &mut self.present;
        history.limit(history_cap(scene) / 2);
        let what_if = self.what_if.get_or_insert_with(|| WhatIf::new(self.cursor, scene.tunings()));
        if matches!(edit, Edit::Paint { .. } | Edit::Drop { .. } | Edit::Remove(_) | Edit::Drag { .. }) {
            // That is where the change will appear.
            self.cursor = what_if.from;
        }
        what_if.add(edit, scene);
    }

    pub fn edit_present(&mut self, edit: Edit) {
        self.present.scene.edit(edit);
        self.present.history.record(&self.present.scene);
    }

    /// Simulates the what-if until the deadline. False if there was nothing to do.
    pub fn work_on_what_if(&mut self, deadline: Instant) -> bool {
        let Some(what_if) = self.what_if.as_mut().filter(|what_if| !what_if.is_settled()) else { return false };
        if what_if.work(&self.present, self.selected, deadline) {
            self.change_course();
        }
        true
    }

    /// Makes the what-if the present. It must have settled.
    pub fn keep_what_if(&mut self) {
        if let Some(WhatIf { from, future: Some(future), .. }) = self.what_if.take() {
            self.present.history.splice(from, future.run.history);
            self.present.scene = future.run.scene;
            self.select(self.selected);
        }
    }

    pub fn discard_what_if(&mut self) {
        self.what_if = None;
        self.change_course();
    }

    /// Forgets what was worked out for the run on show, which is now another.
    fn change_course(&mut self) {
        self.probe = None;
        self.bands = Default::default();
    }

    /// The probe's scene, once it is at the cursor.
    pub fn probed(&self) -> Option<&Scene> {
        let probe = self.probe.as_ref().filter(|probe| probe.can_reach(self.cursor, self.selected))?;
        (probe.scene().tick() == self.cursor).then(|| probe.scene())
    }

    /// The scene at the cursor, if there is one there.
    pub fn scene_on_show(&self) -> Option<&Scene> {
        if self.is_live() { Some(&self.present.scene) } else { self.probed() }
    }

    /// The selected agent in [`Self::scene_on_show`].
    pub fn inspect(&mut self) -> Option<Inspection> {
        let (id, is_probed) = (self.selected?, self.probed().is_some());
        let probed = self.probe.as_mut().filter(|_| is_probed).and_then(|probe| probe.scene_mut().inspect(id));
        if !self.is_live() {
            return probed;
        }
        // The present may have been edited since the probe came to it, but only the probe has the reasons.
        let mut inspection = self.present.scene.inspect(id)?;
        if let Some(probed) = probed.filter(|probed| inspection.reasons.is_none() && probed.chart == inspection.chart) {
            (inspection.reasons, inspection.scores) = (probed.reasons, probed.scores);
        }
        Some(inspection)
    }

    /// From 0 to 1.
    pub fn probe_progress(&self) -> f32 {
        let probe = self.probe.as_ref().filter(|probe| probe.can_reach(self.cursor, self.selected));
        probe.map_or(0.0, |probe| probe.progress(self.cursor))
    }

    /// Brings the probe towards the cursor until the deadline.
    pub fn work_on_probe(&mut self, deadline: Instant) {
        let usable = self.probe.take().filter(|probe| probe.can_reach(self.cursor, self.selected));
        let mut probe = usable.unwrap_or_else(|| Rerun::new(self.latest().take().clone(), self.selected));
        probe.watch(self.selected);
        probe.run_to(self.cursor, deadline, |_| {});
        self.probe = Some(probe);
    }

    /// Makes the cursor's tick the present. The probe must be there.
    pub fn resume(&mut self) {
        let Some(probe) = self.probe.take() else { return };
        self.keep_what_if();
        self.present.scene = probe.into_scene();
        self.present.history.record(&self.present.scene);
        self.select(self.selected);
    }
}

fn frame_in<'a>(present: &'a Run, what_if: Option<&'a WhatIf>, tick: u32) -> Option<&'a Arc<Frame>> {
    match what_if {
        Some(WhatIf { from, future: Some(future), .. }) if tick >= *from => future.run.history.get(tick),
        _ => present.history.get(tick),
    }
}
