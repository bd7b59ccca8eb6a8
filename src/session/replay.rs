//! Runs a take again from its start, in a fresh VM.

use super::{Input, Scene, Take};

pub(crate) struct Replay {
    take: Take,
    scene: Scene,
    edits_made: usize,
    first_difference: Option<u32>,
}

impl Replay {
    pub fn new(take: Take) -> Self {
        let scene = Scene::start(take.sources.clone(), take.options.clone());
        let mut replay = Self { take, scene, edits_made: 0, first_difference: None };
        replay.make_edits();
        replay
    }

    /// Runs one tick, or returns false if the take is over. The edits made after that tick are made too.
    pub fn step(&mut self) -> bool {
        let stepped = self.step_without_edits();
        self.make_edits();
        stepped
    }

    /// As [`Replay::step`], but stops where the recorded run was when its tick had just ended.
    pub fn step_without_edits(&mut self) -> bool {
        self.make_edits();
        let tick = self.scene.tick() + 1;
        if tick > self.take.ticks() {
            return false;
        }
        let so_far = &self.take.inputs[..self.take.inputs.partition_point(|(from, _)| *from <= tick)];
        self.scene.step(so_far.last().map_or(&Input::default(), |(_, input)| input));
        if let Ok(index) = self.take.hashes.binary_search_by_key(&tick, |(hashed, _)| *hashed)
            && self.scene.take.hashes.last() != Some(&self.take.hashes[index])
        {
            self.first_difference.get_or_insert(tick);
        }
        true
    }

    fn make_edits(&mut self) {
        while let Some((_, edit)) = self.take.edits.get(self.edits_made).filter(|(made, _)| *made <= self.scene.tick())
        {
            self.scene.edit(edit.clone());
            self.edits_made += 1;
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The scene as far as it has come, to play on from.
    pub fn into_scene(self) -> Scene {
        self.scene
    }

    /// The first tick so far whose hash is not the recorded one.
    pub fn first_difference(&self) -> Option<u32> {
        self.first_difference
    }
}
