//! Runs a take again from its start, in a fresh VM.

use super::{Edit, Input, Options, Scene, Take};
use crate::project::Sources;

impl Take {
    /// The run that `sim` or `sweep` would make.
    pub fn without_input(ticks: u32, sources: Sources, options: Options) -> Self {
        let mut take = Self::new(sources, options);
        (0..ticks).for_each(|_| take.add_tick(&Input::default()));
        take
    }

    /// What was held in a tick. After the last, no key is.
    pub fn input_at(&self, tick: u32) -> Input {
        let so_far = &self.inputs[..self.inputs.partition_point(|(from, _)| *from <= tick)];
        let input = so_far.last().map(|(_, input)| input.clone()).unwrap_or_default();
        if tick <= self.ticks() { input } else { Input { pointer: input.pointer, ..Input::default() } }
    }
}

impl Scene {
    /// The scene that a take starts with.
    pub fn at_start_of(take: &Take) -> Self {
        let mut scene = Self::start(take.sources.clone(), take.options.clone());
        scene.make_edits_of(take);
        scene
    }

    /// Whether a take with the same inputs has made all of this scene's edits, and so leads on from it.
    pub fn is_on_the_way_of(&self, take: &Take) -> bool {
        let later = take.edits.strip_prefix(&self.take.edits[..]);
        self.tick() <= take.ticks() && later.is_some_and(|later| later.first().is_none_or(|next| next.0 >= self.tick()))
    }

    /// The take's next edit, if that was made by this scene's tick. The scene must be on the take's way.
    pub fn due_edit<'t>(&self, take: &'t Take) -> Option<&'t Edit> {
        take.edits.get(self.take.edits.len()).filter(|(made, _)| *made <= self.tick()).map(|(_, edit)| edit)
    }

    pub fn make_edits_of(&mut self, take: &Take) {
        while let Some(edit) = self.due_edit(take) {
            self.edit(edit.clone());
        }
    }
}

/// Runs a take, and checks its hashes.
pub(crate) struct Replay {
    take: Take,
    scene: Scene,
    first_difference: Option<u32>,
}

impl Replay {
    pub fn new(take: Take) -> Self {
        Self { scene: Scene::at_start_of(&take), take, first_difference: None }
    }

    /// Runs one tick, or returns false if the take is over. The edits made after that tick are made too.
    pub fn step(&mut self) -> bool {
        let stepped = self.step_without_edits();
        self.scene.make_edits_of(&self.take);
        stepped
    }

    /// As [`Replay::step`], but stops where the recorded run was when its tick had just ended.
    pub fn step_without_edits(&mut self) -> bool {
        self.scene.make_edits_of(&self.take);
        let tick = self.scene.tick() + 1;
        if tick > self.take.ticks() {
            return false;
        }
        self.scene.step(&self.take.input_at(tick));
        if let Ok(index) = self.take.hashes.binary_search_by_key(&tick, |(hashed, _)| *hashed)
            && self.scene.take.hashes.last() != Some(&self.take.hashes[index])
        {
            self.first_difference.get_or_insert(tick);
        }
        true
    }

    /// How much of the take has been run, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.scene.tick() as f32 / self.take.ticks().max(1) as f32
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

    pub fn why_it_differs(&self) -> String {
        self.take.why_it_differs()
    }
}
