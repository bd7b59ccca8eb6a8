//! Loads and reloads Lua files. A file and all that require it are replaced together or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Value};

use super::bytecode_cache;
use super::engine::Vm;
use crate::diagnostic::Diagnostic;
use crate::project::{PLAYER_SCRIPT, Sources};
use crate::script::host::{Modules, Scope};
use crate::script::load::{self, Compiled, Places, dialect, lint, unread_settings};
use crate::script::vm::failure::Failure;
use crate::script::vm::raw::{self, TableSites};

pub(super) const PLAYER_PATH: &str = "built-in/player.lua";
const PLAYER_SOURCE: &str = include_str!("lua/player.lua");
/// A file's top level may take this many times the steps of an agent's turn, to build its tables.
const LOADING_ALLOWANCE: u64 = 10;
/// Each is checked against every file.
const MAX_LINTS: usize = 50;
/// Past this many, the places of tables are forgotten before the next load.
const MAX_SITES: usize = 200_000;

#[derive(Clone)]
struct Version {
    text: Arc<str>,
    bytecode: Rc<[u8]>,
}

type Versions = BTreeMap<String, Version>;

#[derive(Default)]
pub(super) struct Library {
    /// The last version of each file that loaded, by path.
    good: Versions,
    /// Why the version of a file on disk is not the one that runs, by its path.
    pub problems: BTreeMap<String, Vec<Diagnostic>>,
    /// About the versions that run.
    pub warnings: Vec<Diagnostic>,
    sites: TableSites,
    /// The files that had been required when the last attempt began.
    required: BTreeSet<String>,
}

/// A file whose top level failed, or that returned a bad behaviour.
struct Rejection {
    path: String,
    problems: Vec<Diagnostic>,
}

/// The name of the script at `path`, unless it is a module.
fn script_name(path: &str) -> Option<&str> {
    match path {
        PLAYER_PATH => Some(PLAYER_SCRIPT),
        _ => Sources::lua_stem(path).filter(|name| !name.contains('/')),
    }
}

fn is_code(path: &str) -> bool {
    Sources::lua_stem(path).is_some_and(|stem| !stem.starts_with("tests/"))
}

/// For `a.luau`, the `a.lua` that is loaded in its place.
fn twin<'a>(path: &'a str, sources: &Sources) -> Option<&'a str> {
    path.strip_suffix('u').filter(|twin| sources.get(twin).is_some())
}

fn compiled(path: &str, text: &Arc<str>) -> Result<Version, Diagnostic> {
    if text.trim().is_empty() {
        return Err(Diagnostic::error(path, None, "this file is empty").with_hint("it must end in `return { … }`"));
    }
    let bytecode = bytecode_cache::compiled(path, text, || raw::on_deep_stack(|| dialect::compile(path, text)))?;
    Ok(Version { text: text.clone(), bytecode })
}

impl Library {
    /// Loads whatever differs from the versions that run, and returns the paths of those that did load.
    pub fn update(&mut self, vm: &Vm, scope: &mut Scope<'_>, sources: &Sources) -> Vec<String> {
        self.problems.clear();
        self.drop_missing(vm, scope, sources);
        let player: Arc<str> = PLAYER_SOURCE.into();
        let code = || sources.paths().filter(|path| is_code(path));
        let files =
            code().filter(|path| twin(path, sources).is_none()).filter_map(|path| Some((path, sources.get(path)?)));
        let mut pending = Versions::new();
        for (path, text) in files.chain([(PLAYER_PATH, Ok(&player))]) {
            if text.as_ref().is_ok_and(|&text| self.good.get(path).is_some_and(|good| good.text == *text)) {
                continue;
            }
            match text.and_then(|text| compiled(path, text)) {
                Ok(version) => drop(pending.insert(path.to_owned(), version)),
                Err(problem) => drop(self.problems.insert(path.to_owned(), vec![problem])),
            }
        }
        while let Err(rejection) = self.attempt(vm, scope, &pending) {
            let culprits = culprits(&rejection, &pending, &scope.host.program.modules);
            pending.retain(|path, _| !culprits.contains(path));
            self.problems.extend(culprits.into_iter().map(|path| (path, rejection.problems.clone())));
        }
        // A broken library that has never run is reported by the file that requires it, if any does.
        self.problems.retain(|path, _| {
            !Modules::is_vendored(path) || (self.good.contains_key(path) && self.required.contains(path))
        });
        self.add_stand_ins(vm, scope);
        let lints = scope.host.program.behaviours.values().flat_map(|known| &known.lints).take(MAX_LINTS);
        self.warnings = lints.filter_map(|lint| lint::warning(lint, sources)).cloned().collect();
        for behaviour in
            scope.host.program.behaviours.values().filter(|known| !self.problems.contains_key(&*known.chart.file))
        {
            let own_files = scope.host.program.modules.required_by([behaviour.chart.file.to_string()]);
            self.warnings.extend(unread_settings::warnings(behaviour, sources, |path| own_files.contains(path)));
        }
        self.warnings.extend(code().filter(|path| !Modules::is_vendored(path)).filter_map(|path| {
            let message = format!("this file is not read, since there is also {}", twin(path, sources)?);
            Some(Diagnostic::warning(path, None, message).with_hint("remove or rename one of them"))
        }));
        pending.into_keys().collect()
    }

    /// Runs files and the modules that they require again, so that their locals are let go.
    pub fn start_over(&mut self, vm: &Vm, scope: &mut Scope<'_>, files: Vec<String>) {
        let files = scope.host.program.modules.required_by(files);
        let same = self
            .good
            .iter()
            .filter(|(path, _)| files.contains(*path))
            .map(|(path, version)| (path.clone(), version.clone()));
        // If that fails too, the instances that exist stay.
        self.attempt(vm, scope, &same.collect()).ok();
    }

    /// A deleted file runs on, with an error, for as long as an agent or another file uses it.
    fn drop_missing(&mut self, vm: &Vm, scope: &mut Scope<'_>, sources: &Sources) {
        let host = &mut *scope.host;
        let missing: Vec<String> =
            self.good.keys().filter(|&path| path != PLAYER_PATH && sources.get(path).is_none()).cloned().collect();
        let run_by_agents: BTreeSet<&str> =
            host.agents.minds.iter().map(|(_, mind)| &*mind.behaviour.chart.file).collect();
        let roots = self
            .good
            .keys()
            .filter(|&path| !missing.contains(path))
            .cloned()
            .chain(run_by_agents.into_iter().map(str::to_owned));
        let in_use = host.program.modules.required_by(roots);
        host.program
            .behaviours
            .retain(|_, known| in_use.contains(&*known.chart.file) || sources.get(&known.chart.file).is_some());
        for path in missing {
            if in_use.contains(&path) {
                let problem =
                    Diagnostic::error(&path, None, "this file is missing but in use, so its last version runs on");
                self.problems.insert(path, vec![problem.with_hint("put it back, or restart")]);
            } else {
                self.good.remove(&path);
                scope.host.program.modules.needs.remove(&path);
                vm.unload_file(scope, &path);
            }
        }
    }

    /// Runs the `pending` files and all that require them, and keeps the results only if every one succeeds.
    fn attempt(&mut self, vm: &Vm, scope: &mut Scope<'_>, pending: &Versions) -> Result<(), Rejection> {
        let modules = &mut scope.host.program.modules;
        let broken = self
            .problems
            .iter()
            .map(|(path, problems)| (path.clone(), problems.first().map_or(Ok(()), |first| Err(first.to_string()))));
        let loadable = self.good.keys().chain(pending.keys()).map(|path| (path.clone(), Ok(())));
        modules.usable = broken.chain(loadable).filter(|(path, _)| is_code(path)).collect();
        let newest = |path: String| pending.get(&path).or(self.good.get(&path)).map(|version| (path, version.clone()));
        let versions: Versions = modules.users_of(pending.keys().cloned()).into_iter().filter_map(newest).collect();

        let (needs_before, notes_before) = (modules.needs.clone(), scope.host.report.notes.len());
        self.required = needs_before.values().flatten().cloned().collect();
        modules.needs.retain(|path, _| !versions.contains_key(path));
        let texts_before = modules.texts.clone();
        modules.texts.extend(versions.iter().map(|(path, version)| (path.clone(), version.text.clone())));
        match self.run_all(vm, scope, &versions, None) {
            Ok(behaviours) => {
                // Finding the objects takes a look at all that scripts hold.
                let may_have_classes = self.good.values().any(|good| good.text.contains("setmetatable"));
                vm.commit_files(scope, may_have_classes);
                behaviours.into_iter().for_each(|compiled| install(vm, scope, compiled));
                self.good.extend(versions);
                scope.host.program.modules.texts.retain(|path, _| self.good.contains_key(path));
                Ok(())
            }
            Err(rejection) => {
                vm.abandon_files(scope);
                scope.host.program.modules.texts = texts_before;
                // What the abandoned versions required is kept too: it tells which change to blame.
                for (path, needs) in needs_before {
                    scope.host.program.modules.needs.entry(path).or_default().extend(needs);
                }
                scope.host.report.notes.truncate(notes_before);
                Err(rejection)
            }
        }
    }

    /// Runs a test file, whose calls of `test` declare its scenarios.
    pub fn run_tests_file(
        &mut self,
        vm: &Vm,
        scope: &mut Scope<'_>,
        path: &str,
        text: &Arc<str>,
    ) -> Result<(), Vec<Diagnostic>> {
        let version = compiled(path, text).map_err(|problem| vec![problem])?;
        let outcome = self.run_all(vm, scope, &[(path.to_owned(), version)].into(), Some(&vm.test));
        vm.abandon_files(scope);
        outcome.map(drop).map_err(|rejection| rejection.problems)
    }

    fn run_all(
        &mut self,
        vm: &Vm,
        scope: &mut Scope<'_>,
        versions: &Versions,
        test: Option<&Function>,
    ) -> Result<Vec<Compiled>, Rejection> {
        let mut chunks = BTreeMap::new();
        for (path, version) in versions {
            let extra = test.map(|test| BTreeMap::from([("test", test)]));
            let chunk = vm
                .new_environment(scope, path, extra, Modules::is_vendored(path))
                .ok_or_else(|| mlua::Error::runtime("no environment"));
            let chunk = chunk.and_then(|environment| {
                environment.set_safeenv(true);
                let chunk = vm.lua.load(&*version.bytecode).set_name(format!("={path}")).set_mode(ChunkMode::Binary);
                scope.lend(|| chunk.set_environment(environment).into_function())
            });
            let unloadable = |error: mlua::Error| Rejection {
                path: path.clone(),
                problems: vec![Diagnostic::error(path, None, error.to_string())],
            };
            chunks.insert(&**path, chunk.map_err(unloadable)?);
        }
        vm.stage_files(scope, chunks);
        if self.sites.len() > MAX_SITES {
            self.sites = TableSites::default();
        }

        let mut behaviours = Vec::new();
        // Libraries that are in use run last, if nothing has required them by then.
        let (mut libraries, own): (Vec<_>, Vec<_>) = versions.keys().partition(|path| Modules::is_vendored(path));
        libraries.retain(|path| self.required.contains(*path));
        for path in own.into_iter().chain(libraries) {
            let reject = |problems| Rejection { path: path.clone(), problems };
            let returned = self.run_top_level(vm, scope, path).map_err(|problem| reject(vec![problem]))?;
            if let Some(script) = script_name(path) {
                let text_of = |file: &str| versions.get(file).or(self.good.get(file)).map(|version| &*version.text);
                let places = Places { file: path, sites: &self.sites, text_of: &text_of };
                behaviours.push(load::compile(&vm.lua, scope, &places, script, Some(returned)).map_err(reject)?);
            }
        }
        Ok(behaviours)
    }

    fn run_top_level(&mut self, vm: &Vm, scope: &mut Scope<'_>, path: &str) -> Result<Value, Diagnostic> {
        let mut limits = scope.host.budget.limits;
        limits.steps *= LOADING_ALLOWANCE as usize;
        let was_over = vm.is_over_memory(&limits);
        (scope.host.agents.current, scope.host.budget.counts) = Default::default();
        scope.host.budget.guard.allow(limits.steps as u64);
        let deadline = scope.host.budget.deadline();
        let outcome = raw::note_table_sites(&vm.lua, &mut self.sites, || vm.instantiate(scope, deadline, path));
        let outcome = outcome.and_then(|value| {
            if !was_over && vm.is_over_memory(&limits) { Err(Failure::out_of_memory()) } else { Ok(value) }
        });
        outcome.map_err(|failure| failure.diagnostic(&limits, path, None, None))
    }

    /// A script that has never loaded gets a behaviour that does nothing, so that its agents can still be spawned.
    fn add_stand_ins(&self, vm: &Vm, scope: &mut Scope<'_>) {
        for path in self.problems.keys().filter(|&path| !self.good.contains_key(path)) {
            let Some(script) = script_name(path).filter(|&script| !scope.host.program.behaviours.contains_key(script))
            else {
                continue;
            };
            let places = Places { file: path, sites: &TableSites::default(), text_of: &|_| None };
            if let Ok(stand_in) = load::compile(&vm.lua, scope, &places, script, None) {
                install(vm, scope, stand_in);
            }
        }
    }
}

fn install(vm: &Vm, scope: &mut Scope<'_>, (behaviour, root): Compiled) {
    vm.define_behaviour(scope, &behaviour.chart.script, root);
    scope.host.program.behaviours.insert(behaviour.chart.script.clone(), Rc::new(behaviour));
}

/// The changed files to blame for a failure: the one it happened in, else the one being run, else those it requires.
fn culprits(rejection: &Rejection, pending: &Versions, modules: &Modules) -> BTreeSet<String> {
    let required = modules.required_by([rejection.path.clone()]);
    let suspects = [
        rejection.problems.iter().take(1).map(|problem| problem.file.clone()).collect(),
        [rejection.path.clone()].into(),
        required,
    ];
    let changed = suspects
        .into_iter()
        .map(|files| files.into_iter().filter(|file| pending.contains_key(file)).collect::<BTreeSet<_>>());
    changed.into_iter().find(|files| !files.is_empty()).unwrap_or_else(|| pending.keys().cloned().collect())
}
