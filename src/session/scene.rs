//! One run of a map: the world, its scripts, and the record of all that was done to it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::setup::Setup;
use super::spawner::Spawner;
use super::{
    Drawing, Evaluation, Event, EventKind, Input, Inspection, Options, Reading, Snippet, SnippetError, Status, Take,
};
use crate::diagnostic::Diagnostic;
use crate::project::{Catalog, GameConfig, Map, Override, Sources};
use crate::script::{Note, Scripts};
use crate::sim::{AgentId, Hit, Navigator, Sim, TICKS_PER_SECOND, World, WorldEvent};

/// Up to this many agents a take has the hash of every tick; past it, of one a second.
const MAX_AGENTS_HASHED_EVERY_TICK: usize = 1000;

/// How long the parts of one tick took.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    pub scripts: Duration,
    pub navigation: Duration,
    pub movement: Duration,
}

pub(crate) struct Scene {
    pub(super) sim: Sim,
    pub(super) scripts: Scripts,
    pub(super) sources: Sources,
    pub(super) options: Options,
    pub(super) setup: Setup,
    pub(super) spawner: Spawner,
    /// Sliders' values, which beat the files' and `--set`.
    pub(super) tunings: Vec<Override>,
    /// Warnings about the last save, which the next one clears.
    pub(super) save_warnings: Vec<Diagnostic>,
    /// The files that had loaded at some time before the last save.
    pub(super) once_loaded: BTreeSet<String>,
    /// The ticks after which a save was refused, whole or in part.
    pub(super) failed_saves: Vec<u32>,
    pub(super) take: Take,
    pub(super) evaluation: Option<Evaluation>,
    events: Vec<Event>,
    /// How many of the world's events have been copied to `events`.
    world_events_read: usize,
    timing: Timing,
}

impl Scene {
    /// Never fails: what is broken is left out, and listed in [`Scene::problems`].
    pub fn start(mut sources: Sources, mut options: Options) -> Self {
        options.move_inline_map(&mut sources);
        let mut setup = Setup::new(&sources, &options);
        let (seed, limits) = (*options.seed.get_or_insert(setup.game().seed), setup.game().limits);
        let mut sim = Sim::new(setup.map.level.clone());
        let mut scripts = Scripts::new(sim.world(), seed, limits, options.wants_machine_code(&setup.map));
        scripts.allow_overtime(options.overtime(&limits));
        scripts.load(sim.world(), &sources);
        let catalog = setup.resolve(&scripts.declared(), &options.overrides);
        setup.adopt_map(&catalog);
        scripts.configure(sim.world(), catalog);
        let mut spawner = Spawner::new(&mut sim, &mut scripts, seed);
        spawner.update(&mut sim, &mut scripts, &setup.map.spawns, limits.agents);

        let mut scene = Self {
            take: Take::new(sources.clone(), options.clone()),
            sim,
            scripts,
            sources,
            options,
            setup,
            spawner,
            tunings: Vec::new(),
            save_warnings: Vec::new(),
            once_loaded: BTreeSet::new(),
            failed_saves: Vec::new(),
            evaluation: None,
            events: Vec::new(),
            world_events_read: 0,
            timing: Timing::default(),
        };
        scene.file_problems().into_iter().for_each(|problem| scene.emit(None, EventKind::Problem(problem)));
        scene.collect_events();
        scene
    }

    pub fn step(&mut self, input: &Input) {
        let started = Instant::now();
        self.take.add_tick(input);
        self.scripts.set_input(input);
        self.sim.think(&mut self.scripts);
        self.world_events_read = 0;
        self.collect_events();
        let thought = Instant::now();
        self.sim.navigate(self.setup.game().nav.nodes_per_tick);
        let navigated = Instant::now();
        self.sim.advance_with(Some(&mut self.scripts));
        self.scripts.check_memory(self.sim.world());
        self.collect_events();
        let is_hash_due =
            self.world().agents().len() <= MAX_AGENTS_HASHED_EVERY_TICK || self.tick().is_multiple_of(TICKS_PER_SECOND);
        if is_hash_due && !self.options().is_unrecorded {
            self.take.add_hash(self.hash());
        }
        self.timing =
            Timing { scripts: thought - started, navigation: navigated - thought, movement: navigated.elapsed() };
    }

    pub(super) fn emit(&mut self, about: Option<AgentId>, kind: EventKind) {
        let agent = about.and_then(|id| Some((id, self.sim.world().agent(id)?.name.clone())));
        self.events.push(Event { tick: self.take.ticks(), agent, kind });
    }

    /// Turns the scripts' notes and the world's new events into the session's events.
    pub(super) fn collect_events(&mut self) {
        for (about, note) in self.scripts.take_notes() {
            let kind = match note {
                Note::Log(text) => EventKind::Log { text },
                Note::Transition { from, to } => EventKind::Transition { from, to },
                Note::Emit { signal, data } => EventKind::Emit { signal, data },
                Note::Finish(results) => EventKind::Finish { results },
                Note::Problem(problem) => EventKind::Problem(problem),
            };
            self.emit(about, kind);
        }
        while let Some(world_event) = self.sim.world().events().get(self.world_events_read) {
            self.world_events_read += 1;
            let place = |id| self.world().agent(id).map(|agent| (agent.kind.clone(), agent.pos));
            let event = match *world_event {
                WorldEvent::Spawned(id) | WorldEvent::Revived(id) => {
                    place(id).map(|(kind, pos)| (id, EventKind::Spawn { kind, pos }))
                }
                WorldEvent::Died(Hit { target, source, .. }) => {
                    place(target).map(|(kind, pos)| (target, EventKind::Death { kind, pos, source }))
                }
                WorldEvent::Damaged(Hit { target, amount, source, .. }) => {
                    Some((target, EventKind::Damage { amount, source }))
                }
                _ => None,
            };
            event.into_iter().for_each(|(id, kind)| self.emit(Some(id), kind));
        }
    }

    /// All that has happened since the last call.
    pub fn drain_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// What is wrong with the files as they are now.
    pub(super) fn file_problems(&self) -> Vec<Diagnostic> {
        let mut problems: Vec<Diagnostic> =
            self.scripts.load_problems().chain(self.setup.problems()).chain(&self.save_warnings).cloned().collect();
        problems.dedup();
        problems
    }

    /// The current errors and warnings: those in the files, then those of running scripts.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let terrain = self.world().exceeded_terrain_limit().map(|limit| {
            let message = format!("agents have over {limit} different `terrain` settings at once, so some go without");
            Diagnostic::warning(crate::project::ENEMIES_FILE, None, message).with_hint("let more of them share one")
        });
        [&self.file_problems(), self.scripts.runtime_problems(), terrain.as_slice()].concat()
    }

    pub fn world(&self) -> &World {
        self.sim.world()
    }

    pub fn navigator(&self) -> &Navigator {
        self.sim.navigator()
    }

    /// How many ticks have finished.
    pub fn tick(&self) -> u32 {
        self.world().tick()
    }

    /// A hash of the world, and every agent's state and random stream.
    pub fn hash(&self) -> u64 {
        self.world().hash() ^ self.scripts.hash()
    }

    pub fn take(&self) -> &Take {
        &self.take
    }

    /// The recorded hashes, each with its tick.
    pub fn hashes(&self) -> &[(u32, u32)] {
        &self.take.hashes
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn config(&self) -> &GameConfig {
        self.setup.game()
    }

    /// Every kind, with its script and settings.
    pub fn catalog(&self) -> &Catalog {
        self.scripts.catalog()
    }

    /// False while `enemies.toml` has never been readable, so that the catalog lacks the kinds that it defines.
    pub fn knows_its_kinds(&self) -> bool {
        self.setup.knows_its_kinds()
    }

    /// The map as its file has it, without what scripts have changed.
    pub fn map(&self) -> &Arc<Map> {
        &self.setup.map
    }

    /// What [`Options::map`] would take to play this map again.
    pub fn map_name(&self) -> &str {
        let path = &self.setup.map.path;
        let name = path.strip_prefix("maps/").and_then(|file| file.strip_suffix(".toml")).unwrap_or(path);
        if name.is_empty() {
            self.options.map.as_deref().or(self.config().map.as_deref()).unwrap_or_default()
        } else {
            name
        }
    }

    /// The kinds that can be spawned.
    pub fn kinds(&self) -> Vec<String> {
        self.catalog().kinds().filter(|&kind| kind != crate::project::PLAYER_KIND).map(str::to_owned).collect()
    }

    pub fn tunings(&self) -> &[Override] {
        &self.tunings
    }

    pub fn status(&self, id: AgentId) -> Option<Status<'_>> {
        self.scripts.status(id)
    }

    /// What scripts drew in the last tick.
    pub fn drawing(&self) -> &Drawing {
        self.scripts.drawing()
    }

    pub fn timing(&self) -> Timing {
        self.timing
    }

    /// Starts or stops measuring [`Scene::script_times`].
    pub fn set_profiling(&mut self, on: bool) {
        self.scripts.profile(on);
    }

    /// The last tick's script time by kind.
    pub fn script_times(&self) -> Vec<(Arc<str>, Duration)> {
        self.scripts.times()
    }

    /// Records this agent's reasons from the next tick on. It never changes the run.
    pub fn explain(&mut self, agent: Option<AgentId>) {
        self.scripts.explain(agent);
    }

    pub fn inspect(&mut self, id: AgentId) -> Option<Inspection> {
        self.scripts.inspect(self.sim.world(), id)
    }

    /// Evaluates an expression with `id` as `self`. It never changes the run: one that tries to fails.
    pub fn evaluate_watch(&mut self, id: Option<AgentId>, expression: &Snippet) -> Result<Reading, SnippetError> {
        self.scripts.evaluate_watch(self.sim.for_queries(), id, expression)
    }

    /// Every name that a script can use.
    pub fn api_names(&self) -> Vec<String> {
        self.scripts.names()
    }
}
