//! The tick, reloading, and the bridge to the engine's own Lua.
//!
//! Once a tick Rust makes one call into Lua, where `lua/scheduler.lua` loops over the agents and `lua/machine.lua`
//! runs each one's states. Scripts call back through the native functions declared in `api/`.
//!
//! `bridge.rs` lists every call from Rust to the engine's Lua, and `hooks/` every call the other way.

mod bindings;
mod bridge;
mod bytecode_cache;
mod callbacks;
mod console;
mod engine;
pub(super) mod hooks;
mod library;
mod memory;
mod outside;
mod recovery;
mod scenario;
mod settings;
#[cfg(test)]
mod tests;
mod tick;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use self::console::{Evaluation, Reading, Snippet, SnippetError};
use self::engine::Vm;
use self::library::Library;
pub(crate) use self::scenario::Coverage;
use crate::diagnostic::Diagnostic;
use crate::project::{Catalog, Declared, Entry, Limits, Sources};
use crate::script::host::{Behaviour, Drawing, Host, Input, Mind, Note, Status};
use crate::script::inspect::inspection::{self, Inspection};
use crate::sim::{AgentId, Stats, World};

/// Every agent's behaviour: the [`Brain`](crate::sim::Brain) that runs Lua.
pub(crate) struct Scripts {
    host: Host,
    library: Library,
    vm: Vm,
    memory_monitor: memory::MemoryMonitor,
    /// Agents that have died or been despawned and are still in the world.
    dying: Vec<AgentId>,
    /// Agents that have left the world and whose handles are still kept.
    stale_handles: Vec<AgentId>,
    /// Scripts that ran out of memory in this tick.
    out_of_memory: Vec<String>,
}

impl Scripts {
    /// Without `machine_code` the engine's Lua is interpreted, which starts sooner and gives the same run.
    pub fn new(world: &World, seed: u64, limits: Limits, machine_code: bool) -> Self {
        let mut host = Host::new(seed, limits);
        let vm = Vm::new(&mut host.between_ticks(world), machine_code).expect("the engine's own Lua loads");
        vm.limit_memory(Some(&limits));
        Self {
            host,
            library: Library::default(),
            vm,
            memory_monitor: Default::default(),
            dying: Vec::new(),
            stale_handles: Vec::new(),
            out_of_memory: Vec::new(),
        }
    }

    /// Once `tick_seconds` have passed, lets scripts go on for this much processor time.
    pub fn allow_overtime(&mut self, overtime: Duration) {
        self.host.budget.guard.overtime = overtime;
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.host.budget.limits = limits;
        self.vm.limit_memory(Some(&limits));
    }

    /// Loads the Lua files that have changed, and returns the paths of those that did load. Agents get them, and the
    /// settings that they declare, in [`Scripts::configure`].
    pub fn load(&mut self, world: &World, sources: &Sources) -> Vec<String> {
        let mut loaded = self.library.update(&self.vm, &mut self.host.between_ticks(world), sources);
        loaded.retain(|path| path != library::PLAYER_PATH);
        // A file that was refused may have filled its modules or `world.shared` first.
        if !self.library.problems.is_empty() && self.vm.is_over_memory(&self.host.budget.limits) {
            self.reclaim(world, self.library.problems.keys().cloned().collect());
        }
        loaded
    }

    /// Whether the saved version of this file was refused, so that an older one runs, or none.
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
        let defaults = |known: &Behaviour| (!known.missing).then(|| known.defaults.clone());
        self.host.program.behaviours.iter().map(|(script, known)| (script.clone(), defaults(known))).collect()
    }

    pub fn catalog(&self) -> &Catalog {
        &self.host.program.catalog
    }

    /// Gives every agent its kind's newest behaviour and settings. Returns those whose stats the world must change.
    pub fn configure(&mut self, world: &World, catalog: Catalog) -> Vec<(AgentId, Arc<Stats>)> {
        self.host.program.catalog = catalog;
        self.vm.with_stack(&mut self.host.between_ticks(world), settings::refresh_all);
        self.migrate(world);
        let stats = self.host.agents.minds.iter().map(|(id, mind)| (id, mind.settings.stats()));
        stats.filter(|(id, stats)| world.agent(*id).is_some_and(|agent| agent.stats != *stats)).collect()
    }

    /// Moves agents to the newest version of the script that their kind uses.
    fn migrate(&mut self, world: &World) {
        let (host, mut moved) = (&mut self.host, BTreeMap::<String, Vec<AgentId>>::new());
        for (id, mind) in host.agents.minds.iter_mut() {
            let script = host.program.catalog.script_of(&mind.settings.kind).unwrap_or(&mind.behaviour.chart.script);
            if let Some(newest) =
                host.program.behaviours.get(script).filter(|newest| !Rc::ptr_eq(newest, &mind.behaviour))
            {
                moved.entry(script.to_owned()).or_default().push(id);
                mind.set_behaviour(newest.clone());
                host.probes.explanation.reasons.take_if(|_| host.probes.explanation.agent == Some(id));
            }
        }
        let scope = &mut host.between_ticks(world);
        for (script, ids) in moved {
            self.vm.migrate_minds(scope, &ids, &script);
        }
        self.fill_memories(world);
    }

    fn fill_memories(&mut self, world: &World) {
        let scope = &mut self.host.between_ticks(world);
        self.out_of_memory.extend(recovery::run_to_the_end(&self.vm, scope, Vm::fill_memories));
    }

    /// The stats of a new agent of `kind` with these settings, if there is such a kind.
    pub fn stats_for(&mut self, kind: &str, set: &[Entry]) -> Option<Arc<Stats>> {
        self.host.program.blueprint(kind, set).map(|(_, settings)| settings.stats())
    }

    /// Gives minds to agents of one kind that were spawned between ticks.
    pub fn adopt(&mut self, world: &World, ids: &[AgentId], kind: &str, set: &[Entry]) {
        let Some((behaviour, settings)) = self.host.program.blueprint(kind, set) else { return };
        for &id in ids {
            self.host.agents.add(id, behaviour.clone(), settings.clone());
        }
        let scope = &mut self.host.between_ticks(world);
        self.vm.with_stack(scope, |cx| cx.stack.bill_memory_to(behaviour.memory_category));
        self.vm.add_minds(scope, ids, &behaviour.chart.script);
        self.fill_memories(world);
    }

    /// Replaces the settings that an agent has from its spawn, and returns its new stats.
    pub fn set_spawn_settings(&mut self, world: &World, id: AgentId, set: &[Entry]) -> Option<Arc<Stats>> {
        self.vm.with_stack(&mut self.host.between_ticks(world), |cx| settings::set_spawn_settings(cx, id, set))?
    }

    pub fn set_input(&mut self, input: &Input) {
        self.host.tick.input.clone_from(input);
        self.host.probes.scenarios.add_input_to(&mut self.host.tick.input);
    }

    pub fn status(&self, id: AgentId) -> Option<Status<'_>> {
        self.host.agents.minds.get(id).map(Mind::status)
    }

    /// Records this agent's reasons from the next tick on.
    pub fn explain(&mut self, agent: Option<AgentId>) {
        self.host.probes.explanation.select(agent);
    }

    pub fn inspect(&mut self, world: &World, id: AgentId) -> Option<Inspection> {
        self.vm.with_stack(&mut self.host.between_ticks(world), |cx| inspection::inspect(cx, id))?
    }

    /// Sums up every agent's state and random stream.
    pub fn hash(&self) -> u64 {
        let mix = |hash: u64, part: u64| (hash.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let parts = |mind: &Mind| {
            [xxhash_rust::xxh3::xxh3_64(mind.status().name().as_bytes()), mind.since().into(), mind.rng.get_seed()]
        };
        self.host.agents.minds.iter().flat_map(|(_, mind)| parts(mind)).fold(0, mix)
    }

    /// The globals that every script has, but for `require`.
    #[cfg(test)]
    pub fn global_names(&self) -> Vec<String> {
        self.vm.lua.globals().pairs::<String, mlua::Value>().map(|pair| pair.unwrap().0).collect()
    }

    pub fn drawing(&self) -> &Drawing {
        &self.host.tick.drawing
    }

    /// What has been printed, has changed state or has gone wrong since the last call, and to whom.
    pub fn take_notes(&mut self) -> Vec<(Option<AgentId>, Note)> {
        std::mem::take(&mut self.host.report.notes)
    }

    pub fn profile(&mut self, on: bool) {
        self.host.probes.stopwatch = on.then(|| self.host.probes.stopwatch.take().unwrap_or_default());
    }

    /// The last tick's script time by kind, while profiling.
    pub fn times(&self) -> Vec<(Arc<str>, Duration)> {
        self.host.probes.stopwatch.iter().flat_map(|stopwatch| stopwatch.totals.clone()).collect()
    }
}
