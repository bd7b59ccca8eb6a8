//! One run of a map: the world, its scripts, and the record of all that was done to it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::population::Population;
use super::setup::Setup;
use super::{Drawing, Event, EventKind, Input, Inspection, Options, Status, Take};
use crate::diagnostic::Diagnostic;
use crate::project::{GameConfig, Override, Sources};
use crate::script::{Note, Scripts};
use crate::sim::{AgentId, Happening, Navigator, Sim, TICKS_PER_SECOND, World};

/// Up to this many agents a take has the hash of every tick; past it, of one a second.
const MOST_AGENTS_HASHED_ALWAYS: usize = 1000;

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
    pub(super) population: Population,
    /// Sliders' values, which beat the files' and `--set`.
    pub(super) tunings: Vec<Override>,
    /// Warnings about the last save, which the next one clears.
    pub(super) remarks: Vec<Diagnostic>,
    pub(super) take: Take,
    events: Vec<Event>,
    /// How many of the world's happenings are among the events already.
    happenings_told: usize,
    timing: Timing,
}

impl Scene {
    /// Never fails: what is broken is left out, and listed in [`Scene::problems`].
    pub fn start(sources: Sources, mut options: Options) -> Self {
        let mut setup = Setup::new(&sources, &options);
        let (seed, limits) = (*options.seed.get_or_insert(setup.game().seed), setup.game().limits);
        let mut sim = Sim::new(setup.map.level.clone());
        let mut scripts = Scripts::new(sim.world(), seed, limits);
        scripts.load(sim.world(), &sources);
        let catalog = setup.resolve(&scripts.declared(), &options.overrides);
        setup.adopt_map(&catalog);
        scripts.configure(sim.world(), catalog);
        let mut population = Population::new(&mut sim, &mut scripts, seed);
        population.update(&mut sim, &mut scripts, &setup.map.spawns, limits.agents);

        let mut scene = Self {
            take: Take::new(sources.clone(), options.clone()),
            sim,
            scripts,
            sources,
            options,
            setup,
            population,
            tunings: Vec::new(),
            remarks: Vec::new(),
            events: Vec::new(),
            happenings_told: 0,
            timing: Timing::default(),
        };
        scene.file_problems().into_iter().for_each(|problem| scene.tell(None, EventKind::Problem(problem)));
        scene.tell_news();
        scene
    }

    pub fn step(&mut self, input: &Input) {
        let started = Instant::now();
        self.take.add_tick(input);
        self.scripts.set_input(input);
        self.sim.think(&mut self.scripts);
        self.happenings_told = 0;
        self.tell_news();
        let thought = Instant::now();
        self.sim.navigate(self.setup.game().nav.nodes_per_tick);
        let navigated = Instant::now();
        self.sim.advance();
        self.scripts.check_memory(self.sim.world());
        self.tell_news();
        if self.world().agents().len() <= MOST_AGENTS_HASHED_ALWAYS || self.tick().is_multiple_of(TICKS_PER_SECOND) {
            self.take.add_hash(self.hash());
        }
        self.timing =
            Timing { scripts: thought - started, navigation: navigated - thought, movement: navigated.elapsed() };
    }

    pub(super) fn tell(&mut self, about: Option<AgentId>, kind: EventKind) {
        let agent = about.and_then(|id| Some((id, self.sim.world().agent(id)?.name.clone())));
        self.events.push(Event { tick: self.take.ticks(), agent, kind });
    }

    /// Turns what scripts have noted and what has happened in the world into events.
    pub(super) fn tell_news(&mut self) {
        for (about, note) in self.scripts.take_notes() {
            let kind = match note {
                Note::Log(text) => EventKind::Log { text },
                Note::Transition { from, to } => EventKind::Transition { from, to },
                Note::Problem(problem) => EventKind::Problem(problem),
            };
            self.tell(about, kind);
        }
        while let Some(&happening) = self.world().happenings().get(self.happenings_told) {
            self.happenings_told += 1;
            let place = |id| self.world().agent(id).map(|agent| (agent.kind.clone(), agent.pos));
            let told = match happening {
                Happening::Spawned(id) => place(id).map(|(kind, pos)| (id, EventKind::Spawn { kind, pos })),
                Happening::Died { id, .. } => place(id).map(|(kind, pos)| (id, EventKind::Death { kind, pos })),
                Happening::Damaged { target, amount, .. } => Some((target, EventKind::Damage { amount })),
                _ => None,
            };
            told.into_iter().for_each(|(id, kind)| self.tell(Some(id), kind));
        }
    }

    /// All that has happened since the last call.
    pub fn drain_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// What is wrong with the files as they are now.
    pub(super) fn file_problems(&self) -> Vec<Diagnostic> {
        let mut problems: Vec<Diagnostic> =
            self.scripts.load_problems().chain(self.setup.problems()).chain(&self.remarks).cloned().collect();
        problems.dedup();
        problems
    }

    /// The errors and warnings that stand: those in the files, then those of running scripts.
    pub fn problems(&self) -> Vec<Diagnostic> {
        [&self.file_problems(), self.scripts.runtime_problems()].concat()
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

    /// Sums up the world, and every agent's state and random stream.
    pub fn hash(&self) -> u64 {
        self.world().hash() ^ self.scripts.hash()
    }

    pub fn take(&self) -> &Take {
        &self.take
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn config(&self) -> &GameConfig {
        self.setup.game()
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
        self.scripts.catalog().kinds().filter(|&kind| kind != crate::project::PLAYER_KIND).map(str::to_owned).collect()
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
    pub fn profile(&mut self, on: bool) {
        self.scripts.profile(on);
    }

    /// The last tick's script time by kind.
    pub fn script_times(&self) -> Vec<(Arc<str>, Duration)> {
        self.scripts.times()
    }

    /// Records this agent's reasons from the next tick on. It never changes the run.
    pub fn watch(&mut self, agent: Option<AgentId>) {
        self.scripts.watch(agent);
    }

    pub fn inspect(&mut self, id: AgentId) -> Option<Inspection> {
        self.scripts.inspect(self.sim.world(), id)
    }
}
