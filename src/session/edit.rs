//! What can be done to a scene between two ticks: saves, sliders, the sandbox tools and the console.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::host_edit::{Error, HostEdit};
use super::spawner::{self, SpawnPoint};
use super::{Evaluation, EventKind, Scene, Snippet};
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
    Host(HostEdit),
    /// A line of Lua, with this agent as `self`.
    Console {
        id: Option<AgentId>,
        code: String,
    },
}

impl Scene {
    /// Applies whatever differs in `sources`.
    pub fn reload(&mut self, sources: &Sources) {
        let changes = sources.changes_from(&self.sources);
        if !changes.is_empty() {
            self.edit(Edit::Reload(changes));
        }
    }

    /// Each save so far, with the number of ticks before it.
    pub fn reloads(&self) -> impl Iterator<Item = (u32, &Changes)> {
        self.take.edits.iter().filter_map(|(tick, edit)| match edit {
            Edit::Reload(changes) => Some((*tick, changes)),
            _ => None,
        })
    }

    /// Those of [`Scene::reloads`] that were refused, whole or in part.
    pub fn failed_saves(&self) -> &[u32] {
        &self.failed_saves
    }

    /// Whether this problem keeps a file from loading, while an older version of it runs on.
    pub fn runs_old_version(&self, problem: &Diagnostic) -> bool {
        problem.is_error()
            && self.once_loaded.contains(&problem.file)
            && !self.scripts.runtime_problems().contains(problem)
    }

    /// The files as they were after this many ticks.
    pub fn sources_after(&self, tick: u32) -> Sources {
        let mut sources = self.take.sources.clone();
        self.reloads().take_while(|(made, _)| *made <= tick).for_each(|(_, changes)| sources.apply(changes));
        sources
    }

    pub(super) fn on_map(&self, pos: Vec2) -> Vec2 {
        pos.max(Vec2::ZERO).min(self.world().level().size().as_vec2())
    }

    /// As [`Scene::edit`], but one that is refused is not recorded.
    pub(super) fn host_edit(&mut self, edit: HostEdit) -> Result<(), Error> {
        self.apply_host_edit(&edit).map(|()| self.take.add_edit(Edit::Host(edit)))
    }

    /// Gives back the bodies that a take's host drove, so that play can go on without it.
    pub fn release_bodies(&mut self) {
        let driven: Vec<AgentId> = self.sim.driven().collect();
        driven.into_iter().for_each(|id| self.edit(Edit::Host(HostEdit::Release(id))));
    }

    pub fn edit(&mut self, edit: Edit) {
        match &edit {
            Edit::Reload(changes) => self.apply_save(changes),
            Edit::Tune(tuning) => self.tune(&tuning.kind, &tuning.key, Some(tuning)),
            Edit::Untune { kind, key } => self.tune(kind, key, None),
            Edit::Paint { cell, symbol } => self.sim.set_tile(*cell, *symbol),
            Edit::Drop { kind, pos }
                if kind != PLAYER_KIND && self.world().agents().len() < self.config().limits.agents =>
            {
                let start = SpawnPoint::at(self.on_map(*pos));
                spawner::spawn(&mut self.sim, &mut self.scripts, kind, &[], vec![start]);
            }
            Edit::Drop { .. } => (),
            Edit::Remove(id) => self.sim.despawn(*id),
            Edit::Drag { id, pos } => self.sim.teleport(*id, self.on_map(*pos)),
            Edit::Invulnerable(on) => self.sim.set_player_invulnerable(*on),
            Edit::Unseen(on) => self.sim.set_player_unseen(*on),
            // In a what-if, its agent may be gone.
            Edit::Host(edit) => _ = self.apply_host_edit(edit),
            Edit::Console { id, code } => self.evaluation = Some(self.run_line(*id, code)),
        }
        self.take.add_edit(edit);
        self.collect_events();
    }

    fn run_line(&mut self, id: Option<AgentId>, code: &str) -> Evaluation {
        match Snippet::parse(code) {
            Ok(line) => self.sim.think_between_ticks(|parts| self.scripts.run_line(parts, id, &line)),
            Err(message) => Evaluation { printed: Vec::new(), result: Err(message) },
        }
    }

    /// What came of the last [`Edit::Console`].
    pub fn evaluation(&self) -> Option<&Evaluation> {
        self.evaluation.as_ref()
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
        for (id, stats) in self.scripts.configure(self.sim.world(), catalog) {
            self.sim.set_stats(id, stats);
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
        let loaded: Vec<String> =
            self.sources.paths().filter(|path| !self.has_refused(path)).map(str::to_owned).collect();
        self.once_loaded.extend(loaded);
        self.sources.apply(changes);

        if changes.paths().any(|path| Sources::lua_stem(path).is_none()) {
            self.setup.read(&self.sources, &self.options);
        }
        self.scripts.set_limits(self.setup.newest_game().limits);
        let mut files = self.scripts.load(self.sim.world(), &self.sources);
        self.resolve_settings();
        self.drop_tunings_changed_since(&written_before);
        self.save_warnings = self.scripts.catalog().hidden_defaults(&catalog_before);
        if let Some(old) = self.setup.adopt_map(self.scripts.catalog()) {
            self.spawner.change_map(&mut self.sim, &old, &self.setup.map);
        }
        self.spawner.update(&mut self.sim, &mut self.scripts, &self.setup.map.spawns, self.setup.game().limits.agents);

        let problems = self.file_problems();
        files.extend(changes.paths().filter(|path| !self.has_refused(path)).map(str::to_owned));
        if changes.paths().any(|path| self.has_refused(path)) {
            self.failed_saves.push(self.tick());
        }
        files.sort();
        files.dedup();
        if !files.is_empty() {
            self.scripts.restart_stopped(self.sim.world());
            self.emit(None, EventKind::Reload { files });
        }
        let is_new =
            |problem: &Diagnostic| !known.contains(problem) || changes.paths().any(|path| path == problem.file);
        problems.into_iter().filter(is_new).for_each(|problem| self.emit(None, EventKind::Problem(problem)));
    }

    /// Whether the file as it is now is not the one that runs.
    fn has_refused(&self, path: &str) -> bool {
        self.scripts.has_rejected(path)
            || self.setup.problems().any(|problem| problem.is_error() && problem.file == path)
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
