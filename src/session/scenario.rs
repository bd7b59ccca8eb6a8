//! Runs a scenario test's script inside a scene, and plays a take there with other files than its own.

use super::setup::Setup;
use super::{Edit, Options, Scene, Take};
use crate::diagnostic::Diagnostic;
use crate::project::Sources;
use crate::script::{Coverage, Scenario};

impl Take {
    /// Its options, with the map that it was played on even if nothing named that.
    pub fn options_on_its_map(&self) -> Options {
        self.options.clone().map(&Setup::new(&self.sources, &self.options).map.path)
    }

    /// Today's files, with its level if that was a host's own and so is in no file.
    pub fn add_level_to(&self, mut sources: Sources) -> Sources {
        self.sources.text(Options::INLINE_MAP).into_iter().for_each(|text| sources.insert(Options::INLINE_MAP, text));
        sources
    }

    /// Whether a scene has come to the end that was recorded.
    pub fn ends_as(&self, scene: &Scene) -> bool {
        self.hashes.last() == scene.hashes().last()
    }
}

impl Scene {
    /// Makes the edits that `take` has before the next tick, but for its saves.
    pub fn repeat_edits(&mut self, take: &Take) {
        let tick = self.tick();
        let due = take.edits[take.edits.partition_point(|(made, _)| *made < tick)..]
            .iter()
            .take_while(|(made, _)| *made == tick);
        due.filter(|(_, edit)| !matches!(edit, Edit::Reload(_))).for_each(|(_, edit)| self.edit(edit.clone()));
    }

    /// Loads a test file, and lists its tests.
    pub fn read_tests(&mut self, path: &str) -> Result<Vec<Scenario>, Vec<Diagnostic>> {
        let Some(text) = self.sources.get(path) else { return Ok(Vec::new()) };
        self.scripts.read_tests(self.sim.world(), path, text.map_err(|problem| vec![problem])?)
    }

    /// Starts one of the tests that [`Scene::read_tests`] listed.
    pub fn start_test(&mut self, path: &str, index: usize) {
        self.scripts.start_test(self.sim.world(), path, index);
    }

    pub fn test_has_passed(&self) -> bool {
        self.scripts.test_has_passed()
    }

    /// The line at which the test is waiting.
    pub fn test_line(&mut self) -> Option<u32> {
        self.scripts.test_line(self.sim.world())
    }

    /// The states and transitions that each behaviour has reached.
    pub fn coverage(&self) -> impl Iterator<Item = Coverage> {
        self.scripts.coverage()
    }
}
