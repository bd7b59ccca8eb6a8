//! What has been loaded from the project: behaviours, modules, and the settings of each kind.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::behaviour::Behaviour;
use super::modules::Modules;
use super::settings::{ResolvedSettings, SettingsCache};
use crate::project::{Catalog, Entry};

#[derive(Default)]
pub(crate) struct Program {
    /// The newest good version of each, by the name of its script.
    pub behaviours: BTreeMap<String, Rc<Behaviour>>,
    pub modules: Modules,
    pub catalog: Catalog,
    pub settings: SettingsCache,
}

impl Program {
    /// What a new agent of `kind` with these settings runs and reads.
    pub fn blueprint(&mut self, kind: &str, set: &[Entry]) -> Option<(Rc<Behaviour>, Rc<ResolvedSettings>)> {
        let behaviour = self.behaviours.get(self.catalog.script_of(kind)?)?.clone();
        Some((behaviour, self.settings.shared(&self.catalog, kind, set)?))
    }
}
