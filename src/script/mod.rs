//! The Lua VM, its guards, the state machine and the API. It is the only user of mlua, and it knows no files.
//!
//! Once a tick Rust makes one call into Lua, where `lua/minds.lua` loops over the agents and `lua/machine.lua` runs
//! each one's states. Scripts call back through the native functions declared in `api/`.

mod api;
mod behaviour;
mod chart;
mod dialect;
mod drawing;
mod explain;
mod failure;
mod guard;
mod handle;
mod hooks;
mod host;
mod input;
mod inspect;
mod library;
mod memory;
mod mind;
mod modules;
mod profile;
mod raw;
mod scenario;
mod spy;
mod stopwatch;
mod strict;
mod tick;
mod value;
mod vm;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use self::chart::{Chart, Status};
pub(crate) use self::drawing::{Drawing, Shape};
pub(crate) use self::explain::{Outcome, Reason};
pub(crate) use self::host::Note;
use self::host::{Host, Report};
pub use self::input::Input;
pub(crate) use self::input::StoredInput;
pub(crate) use self::inspect::{Inspection, Node};
use self::library::Library;
use self::mind::Mind;
pub(crate) use self::scenario::{Coverage, Scenario};
use self::tick::numbers;
use self::vm::Vm;
use crate::diagnostic::Diagnostic;
use crate::project::{Catalog, Declared, Entry, Limits, Sources};
use crate::sim::{AgentId, Traits, World};

/// Every agent's behaviour: the [`Brain`](crate::sim::Brain) that runs Lua.
pub(crate) struct Scripts {
    host: Host,
    library: Library,
    vm: Vm,
    /// Agents that have died or been despawned and are still in the world.
    dying: Vec<AgentId>,
    /// Agents that have left the world and whose handles are still kept.
    graves: Vec<AgentId>,
    /// Scripts that ran out of memory in this tick.
    hoarders: Vec<String>,
}

impl Scripts {
    pub fn new(world: &World, seed: u64, limits: Limits) -> Self {
        let mut host = Host::new(seed, limits);
        let vm = Vm::new(&mut host.between_ticks(world)).expect("the engine's own Lua loads");
        vm.limit_memory(Some(&limits));
        Self { host, library: Library::default(), vm, dying: Vec::new(), graves: Vec::new(), hoarders: Vec::new() }
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.host.limits = limits;
        self.vm.limit_memory(Some(&limits));
    }

    /// Loads the Lua files that have changed, and returns the paths of those that did load. Agents get them, and the
    /// settings that they declare, in [`Scripts::configure`].
    pub fn load(&mut self, world: &World, sources: &Sources) -> Vec<String> {
        let mut loaded = self.library.update(&self.vm, &mut self.host.between_ticks(world), sources);
        loaded.retain(|path| path != library::PLAYER_PATH);
        // A file that was refused may have filled its modules or `world.shared` first.
        if !self.library.problems.is_empty() && self.vm.is_over_memory(&self.host.limits) {
            self.win_back(world, self.library.problems.keys().cloned().collect());
        }
        loaded
    }

    /// Whether an older version of this file runs, or none.
    pub fn has_rejected(&self, path: &str) -> bool {
        self.library.problems.contains_key(path)
    }

    pub fn load_problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.library.problems.values().flatten().chain(&self.library.warnings)
    }

    /// The errors and warnings of running scripts, since [`Scripts::restart_stopped`].
    pub fn runtime_problems(&self) -> &[Diagnostic] {
        &self.host.report.problems
    }

    pub fn declared(&self) -> Declared {
        let defaults = |known: &behaviour::Behaviour| (!known.missing).then(|| known.defaults.clone());
        self.host.behaviours.iter().map(|(script, known)| (script.clone(), defaults(known))).collect()
    }

    pub fn catalog(&self) -> &Catalog {
        &self.host.catalog
    }

    /// Gives every agent its kind's newest behaviour and settings. Returns those whose traits the world must change.
    pub fn configure(&mut self, world: &World, catalog: Catalog) -> Vec<(AgentId, Arc<Traits>)> {
        self.host.catalog = catalog;
        self.vm.with_stack(&mut self.host.between_ticks(world), profile::refresh_all);
        self.rebind(world);
        let traits = self.host.minds.iter().map(|(id, mind)| (id, mind.profile.traits()));
        traits.filter(|(id, traits)| world.agent(*id).is_some_and(|agent| agent.traits != *traits)).collect()
    }

    /// Carries agents over to the newest version of the script that their kind uses.
    fn rebind(&mut self, world: &World) {
        let (host, mut moved) = (&mut self.host, BTreeMap::<String, Vec<AgentId>>::new());
        for (id, mind) in host.minds.iter_mut() {
            let script = host.catalog.script_of(&mind.profile.kind).unwrap_or(&mind.behaviour.chart.script);
            if let Some(newest) = host.behaviours.get(script).filter(|newest| !Rc::ptr_eq(newest, &mind.behaviour)) {
                moved.entry(script.to_owned()).or_default().push(id);
                (mind.behaviour, mind.state) = (newest.clone(), 0);
                mind.history.iter_mut().for_each(|change| change.rule = None);
                host.watch.reasons.take_if(|_| host.watch.agent == Some(id));
            }
        }
        let scope = &mut host.between_ticks(world);
        for (script, ids) in moved {
            self.vm.call::<()>(scope, &self.vm.minds, "convert", (numbers(&ids), script));
        }
        self.fill_memories(world);
    }

    fn fill_memories(&mut self, world: &World) {
        let scope = &mut self.host.between_ticks(world);
        self.hoarders.extend(tick::run_to_the_end(&self.vm, scope, "fill_memories"));
    }

    /// Has the agents that errors stopped enter their states again, and forgets those errors.
    pub fn restart_stopped(&mut self, world: &World) {
        self.host.report = Report { notes: self.take_notes(), ..Report::default() };
        let mut ids = Vec::new();
        for (id, mind) in self.host.minds.iter_mut().filter(|(_, mind)| mind.stopped && !mind.behaviour.missing) {
            mind.stopped = false;
            ids.push(id);
        }
        self.vm.call::<()>(&mut self.host.between_ticks(world), &self.vm.minds, "restart", numbers(&ids));
        self.fill_memories(world);
    }

    /// The traits of a new agent of `kind` with these settings, if there is such a kind.
    pub fn traits_for(&mut self, kind: &str, set: &[Entry]) -> Option<Arc<Traits>> {
        self.host.blueprint(kind, set).map(|(_, profile)| profile.traits())
    }

    /// Gives minds to agents of one kind that were spawned between ticks.
    pub fn adopt(&mut self, world: &World, ids: &[AgentId], kind: &str, set: &[Entry]) {
        let Some((behaviour, profile)) = self.host.blueprint(kind, set) else { return };
        for &id in ids {
            self.host.minds.push(id, Mind::new(id, self.host.seed, behaviour.clone(), profile.clone()));
        }
        let scope = &mut self.host.between_ticks(world);
        self.vm.with_stack(scope, |cx| cx.stack.bill_memory_to(behaviour.memory_category));
        self.vm.call::<()>(scope, &self.vm.minds, "adopt", (numbers(ids), &*behaviour.chart.script));
        self.fill_memories(world);
    }

    /// Replaces the settings that an agent has from its spawn, and returns its new traits.
    pub fn set_spawn_settings(&mut self, world: &World, id: AgentId, set: &[Entry]) -> Option<Arc<Traits>> {
        self.vm.with_stack(&mut self.host.between_ticks(world), |cx| profile::respawn_with(cx, id, set))?
    }

    pub fn set_input(&mut self, input: &Input) {
        self.host.input.clone_from(input);
    }

    pub fn status(&self, id: AgentId) -> Option<Status<'_>> {
        self.host.minds.get(id).map(Mind::status)
    }

    /// Sums up every agent's state and random stream.
    pub fn hash(&self) -> u64 {
        let mix = |hash: u64, part: u64| (hash.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let parts = |mind: &Mind| {
            [xxhash_rust::xxh3::xxh3_64(mind.status().name().as_bytes()), mind.since.into(), mind.rng.get_seed()]
        };
        self.host.minds.iter().flat_map(|(_, mind)| parts(mind)).fold(0, mix)
    }

    pub fn drawing(&self) -> &Drawing {
        &self.host.drawing
    }

    /// What has been printed, has changed state or has gone wrong since the last call, and to whom.
    pub fn take_notes(&mut self) -> Vec<(Option<AgentId>, Note)> {
        std::mem::take(&mut self.host.report.notes)
    }

    pub fn profile(&mut self, on: bool) {
        self.host.stopwatch = on.then(|| self.host.stopwatch.take().unwrap_or_default());
    }

    /// The last tick's script time by kind, while profiling.
    pub fn times(&self) -> Vec<(Arc<str>, Duration)> {
        self.host.stopwatch.iter().flat_map(|stopwatch| stopwatch.totals.clone()).collect()
    }
}
