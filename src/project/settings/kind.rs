//! One kind of agent: its script, and how its layers of settings stack.

use std::sync::Arc;

use super::conform::{conform, overlay};
use super::{Entry, Layer, PLAYER_KIND, PLAYER_SCRIPT, Settings, Value, built_in};
use crate::diagnostic::{Diagnostic, closest, suggest};
use crate::project::MAX_PROBLEMS;
use crate::project::document::MOVE_TO_TOP;
use crate::project::text::excerpt;
use crate::sim::Stats;

/// The key that picks a kind's behaviour. It is not a setting.
pub(super) const SCRIPT_KEY: &str = "script";

#[derive(Clone, Debug)]
pub(super) struct Kind {
    name: String,
    pub script: String,
    /// `None` if the script has never loaded.
    pub defaults: Option<Vec<Entry>>,
    /// The later built-in settings whose names the script uses for its own.
    shadowed: Vec<String>,
    /// The layers below a spawn's.
    base: Settings,
    overrides: Vec<Entry>,
}

impl Kind {
    /// `written` is the config's entries, then the overrides. Bad ones go into `problems`.
    pub fn new(
        name: &str,
        script: &str,
        defaults: Option<Vec<Entry>>,
        written: Vec<Entry>,
        problems: &mut Vec<Diagnostic>,
    ) -> Self {
        let own = defaults.iter().flatten().filter(|default| built_in::gives_way_to(default));
        let shadowed: Vec<String> = own.map(|default| default.key.clone()).collect();
        let (stats, mut entries) = built_in::defaults(name);
        entries.retain(|entry| !shadowed.contains(&entry.key));
        let mut base = Settings { stats: Arc::new(stats), entries };
        let mut kind = Self {
            name: name.to_owned(),
            script: script.to_owned(),
            defaults,
            shadowed,
            base: base.clone(),
            overrides: Vec::new(),
        };
        let mut overrides = Vec::new();
        for entry in kind.defaults.iter().flatten().chain(&written) {
            let outcome = match entry.layer {
                Layer::Override => kind.apply(&mut base.clone(), entry).map(|()| overrides.push(entry.clone())),
                _ => kind.apply(&mut base, entry),
            };
            problems.extend(outcome.err().filter(|problem| problem.is_error() || problems.len() < MAX_PROBLEMS));
        }
        (kind.base, kind.overrides) = (base, overrides);
        kind
    }

    pub fn check(&self, entry: &Entry) -> Result<(), Diagnostic> {
        self.accept(&mut Stats::clone(&self.base.stats), entry).map(drop)
    }

    pub fn resolve(&self, spawn: &[Entry], own: &[Entry]) -> Settings {
        let mut settings = self.base.clone();
        for entry in spawn.iter().chain(&self.overrides).chain(own) {
            self.apply(&mut settings, entry).ok();
        }
        settings
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.base.entries.iter().chain(self.defaults.iter().flatten()).map(|entry| entry.key.as_str())
    }

    /// The value that `entry` gives its setting. A built-in one also goes into `stats`.
    fn accept(&self, stats: &mut Stats, entry: &Entry) -> Result<Value, Diagnostic> {
        if !self.shadowed.contains(&entry.key)
            && let Some(outcome) = built_in::apply(stats, entry)
        {
            return outcome;
        }
        let Some(defaults) = self.defaults.as_ref().filter(|_| entry.layer != Layer::Defaults) else {
            return conform(entry, None);
        };
        if let Some(default) = defaults.iter().find(|default| default.key == entry.key) {
            return conform(entry, Some(&default.value));
        }
        let in_config = (entry.layer == Layer::Config).then_some(SCRIPT_KEY);
        let hint = match closest(&entry.key, self.keys().chain(in_config)) {
            _ if self.name == PLAYER_KIND && ["map", "seed"].contains(&entry.key.as_str()) => MOVE_TO_TOP.to_owned(),
            Some(meant) => format!("did you mean `{meant}`?"),
            None if self.script == PLAYER_SCRIPT => suggest(&entry.key, self.keys()),
            None => match defaults.first() {
                Some(default) => format!("declare it under `defaults` in {}", default.file),
                None => format!("declare it under `defaults` in the script `{}`", self.script),
            },
        };
        let message = format!("{} has no setting `{}`", self.name, excerpt(&entry.key));
        Err(Diagnostic::warning(&*entry.file, entry.line, message).with_hint(hint))
    }

    pub fn apply(&self, settings: &mut Settings, entry: &Entry) -> Result<(), Diagnostic> {
        let mut stats = Stats::clone(&settings.stats);
        let value = self.accept(&mut stats, entry)?;
        if stats != *settings.stats {
            settings.stats = Arc::new(stats);
        }
        match settings.entries.iter_mut().find(|winner| winner.key == entry.key) {
            Some(winner) => {
                overlay(&mut winner.value, value);
                (winner.layer, winner.file, winner.line) = (entry.layer, entry.file.clone(), entry.line);
            }
            None => settings.entries.push(Entry { value, ..entry.clone() }),
        }
        Ok(())
    }
}
