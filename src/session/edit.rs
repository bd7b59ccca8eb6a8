//! What can be done to a scene between two ticks: saves, sliders and the sandbox tools.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::population::{self, Start};
use super::{EventKind, Scene};
use crate::diagnostic::Diagnostic;
use crate::nav::Cell;
use crate::project::{Catalog, Changes, Override, PLAYER_KIND, Sources, Value};
use crate::sim::AgentId;

/// Takes store these, so their serialised form must stay readable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edit {
    Reload(Changes),
    /// A slider. It beats the files until `Untune`, or until a save changes that setting.
    Tune(Override),
    Untune {
        kind: String,
        key: String,
    },
    Paint {
        cell: Cell,
        symbol: char,
    },
    Drop {
        kind: String,
        pos: Vec2,
    },
    Remove(AgentId),
    Drag {
        id: AgentId,
        pos: Vec2,
    },
    Invulnerable(bool),
    Unseen(bool),
}

impl Scene {
    /// Applies whatever differs in `sources`.
    pub fn reload(&mut self, sources: &Sources) {
        let changes = sources.changes_from(&self.sources);
        if !changes.is_empty() {
            self.edit(Edit::Reload(changes));
        }
    }

    pub fn edit(&mut self, edit: Edit) {
        let size = Vec2::new(self.world().level().width as f32, self.world().level().height as f32);
        let on_map = |pos: Vec2| pos.max(Vec2::ZERO).min(size);
        match &edit {
            Edit::Reload(changes) => self.apply_save(changes),
            Edit::Tune(tuning) => self.tune(&tuning.kind, &tuning.key, Some(tuning)),
            Edit::Untune { kind, key } => self.tune(kind, key, None),
            Edit::Paint { cell, symbol } => self.sim.set_tile(*cell, *symbol),
            Edit::Drop { kind, pos }
                if kind != PLAYER_KIND && self.world().agents().len() < self.config().limits.agents =>
            {
                population::spawn(&mut self.sim, &mut self.scripts, kind, &[], vec![Start::at(on_map(*pos))]);
            }
            Edit::Drop { .. } => (),
            Edit::Remove(id) => self.sim.despawn(*id),
            Edit::Drag { id, pos } => self.sim.teleport(*id, on_map(*pos)),
            Edit::Invulnerable(on) => self.sim.set_player_invulnerable(*on),
            Edit::Unseen(on) => self.sim.set_player_unseen(*on),
        }
        self.take.add_edit(edit);
        self.tell_news();
    }

    fn tune(&mut self, kind: &str, key: &str, tuning: Option<&Override>) {
        self.tunings.retain(|old| old.kind != kind || old.key != key);
        self.tunings.extend(tuning.cloned());
        self.resolve_settings();
        self.scripts.restart_stopped(self.sim.world());
    }

    /// Commits the newest scripts and config that agree, and gives them to the agents.
    fn resolve_settings(&mut self) {
        let catalog =
            self.setup.resolve(&self.scripts.declared(), &[&self.options.overrides[..], &self.tunings].concat());
        self.scripts.set_limits(self.setup.game().limits);
        for (id, traits) in self.scripts.configure(self.sim.world(), catalog) {
            self.sim.set_traits(id, traits);
        }
    }

    /// What the files alone say of each setting that has a slider.
    fn written_values(&self) -> Vec<Option<Value>> {
        if self.tunings.is_empty() {
            return Vec::new();
        }
        let catalog = self.setup.catalog(&self.scripts.declared(), &[]);
        self.tunings.iter().map(|tuning| catalog.resolve(&tuning.kind, &[], &[])?.get(&tuning.key).cloned()).collect()
    }

    fn apply_save(&mut self, changes: &Changes) {
        let (known, written_before) = (self.file_problems(), self.written_values());
        let catalog_before: Catalog = self.scripts.catalog().clone();
        self.sources.apply(changes);

        if changes.paths().any(|path| !path.ends_with(".lua")) {
            self.setup.read(&self.sources, &self.options);
        }
        self.scripts.set_limits(self.setup.newest_game().limits);
        let mut files = self.scripts.load(self.sim.world(), &self.sources);
        self.resolve_settings();
        self.drop_tunings_changed_since(&written_before);
        self.remarks = self.scripts.catalog().hidden_defaults(&catalog_before);
        if let Some(old) = self.setup.adopt_map(self.scripts.catalog()) {
            self.population.change_map(&mut self.sim, &old, &self.setup.map);
        }
        self.population.update(
            &mut self.sim,
            &mut self.scripts,
            &self.setup.map.spawns,
            self.setup.game().limits.agents,
        );

        let problems = self.file_problems();
        let has_error = |path: &str| self.setup.problems().any(|problem| problem.is_error() && problem.file == path);
        files.extend(
            changes.paths().filter(|path| !has_error(path) && !self.scripts.has_rejected(path)).map(str::to_owned),
        );
        files.sort();
        files.dedup();
        if !files.is_empty() {
            self.scripts.restart_stopped(self.sim.world());
            self.tell(None, EventKind::Reload { files });
        }
        let is_news =
            |problem: &Diagnostic| !known.contains(problem) || changes.paths().any(|path| path == problem.file);
        problems.into_iter().filter(is_news).for_each(|problem| self.tell(None, EventKind::Problem(problem)));
    }

    /// A value saved in a file is newer than the slider's, so the slider gives way.
    fn drop_tunings_changed_since(&mut self, before: &[Option<Value>]) {
        let now = self.written_values();
        if now != before {
            let mut is_unchanged = now.iter().zip(before).map(|(now, before)| now == before);
            self.tunings.retain(|_| is_unchanged.next().unwrap_or(true));
            self.resolve_settings();
        }
    }
}
