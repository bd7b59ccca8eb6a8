//! What native functions can reach: the scripts' own state, the world, and the commands for this tick.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use fastrand::Rng;

use super::behaviour::Behaviour;
use super::drawing::Drawing;
use super::explain::Watch;
use super::failure::Failure;
use super::guard::{Guard, Trip};
use super::input::Input;
use super::mind::Mind;
use super::modules::Modules;
use super::profile::{Profile, Profiles};
use super::raw::{Anchor, Frame, Native, Stack, Val};
use super::scenario::Scenarios;
use super::stopwatch::Stopwatch;
use crate::diagnostic::Diagnostic;
use crate::project::{Catalog, Entry, Limits};
use crate::sim::{Agent, AgentId, Commands, IdMap, Navigator, World};

pub(super) struct Host {
    pub guard: Guard,
    pub limits: Limits,
    pub catalog: Catalog,
    pub seed: u64,
    /// The tick being run, counted from 1; between ticks, the last one.
    pub now: u32,
    pub input: Input,
    pub minds: IdMap<Mind>,
    /// Whose turn it is. Nobody's while files load and while a test runs.
    pub current: Option<AgentId>,
    /// The random stream for those times.
    pub rng: Rng,
    pub behaviours: BTreeMap<String, Rc<Behaviour>>,
    pub modules: Modules,
    pub profiles: Profiles,
    pub drawing: Drawing,
    pub counts: Counts,
    pub report: Report,
    pub failure: Option<Failure>,
    pub watch: Watch,
    pub stopwatch: Option<Stopwatch>,
    pub scenarios: Scenarios,
    pub anchors: Anchors,
}

/// How much of what is limited per tick has been used.
#[derive(Default)]
pub(super) struct Counts {
    pub events: usize,
    pub shapes: usize,
    pub log_lines: usize,
    /// Each agent that a script has spawned, after whose turn it was.
    pub spawns: Vec<(Option<AgentId>, AgentId)>,
}

/// The Lua values that native functions use.
#[derive(Default)]
pub(super) struct Anchors {
    /// Agents' handles, by id.
    pub handles: Anchor,
    pub handle_metatable: Anchor,
    pub cfg_metatable: Anchor,
    pub spy_index: Anchor,
    pub shared: Anchor,
    pub methods: Vec<Anchor>,
    /// For each of an agent's members, its function if it is a method that is wholly native.
    pub native_members: Vec<Option<Native>>,
}

/// Something that the session should pass on.
pub(crate) enum Note {
    Log(String),
    Transition { from: Arc<str>, to: Arc<str> },
    Problem(Diagnostic),
}

#[derive(Default)]
pub(super) struct Report {
    pub notes: Vec<(Option<AgentId>, Note)>,
    /// The runtime errors and warnings since the last good save.
    pub problems: Vec<Diagnostic>,
    /// The script and the two states of each flicker among them.
    pub flickers: BTreeSet<(Arc<str>, Arc<str>, Arc<str>)>,
    /// The scripts that were stopped for the memory that they held.
    pub hoarders: BTreeSet<String>,
    /// A script has been stopped for passing the limit on shots.
    pub has_run_out_of_shots: bool,
}

impl Report {
    /// Adds a problem, unless another agent has met it already.
    pub fn problem(&mut self, agent: Option<AgentId>, problem: Diagnostic) {
        let same_place = |known: &Diagnostic| known.file == problem.file && known.line == problem.line;
        if !self.problems.iter().any(|known| same_place(known) && (known.is_error() || !problem.is_error())) {
            self.problems.retain(|known| !same_place(known));
            self.problems.push(problem.clone());
            self.notes.push((agent, Note::Problem(problem)));
        }
    }
}

impl Host {
    pub fn new(seed: u64, limits: Limits) -> Self {
        Self {
            guard: Guard::new(),
            limits,
            catalog: Catalog::default(),
            seed,
            now: 0,
            input: Input::default(),
            minds: IdMap::default(),
            current: None,
            rng: Rng::with_seed(seed),
            behaviours: BTreeMap::new(),
            modules: Modules::default(),
            profiles: Profiles::default(),
            drawing: Drawing::default(),
            counts: Counts::default(),
            report: Report::default(),
            failure: None,
            watch: Watch::default(),
            stopwatch: None,
            scenarios: Scenarios::default(),
            anchors: Anchors::default(),
        }
    }

    /// A scope in which the world can be read but not changed.
    pub fn between_ticks<'a>(&'a mut self, world: &'a World) -> Scope<'a> {
        Scope { host: self, world, acts: None }
    }

    /// What a new agent of `kind` with these settings runs and reads.
    pub fn blueprint(&mut self, kind: &str, set: &[Entry]) -> Option<(Rc<Behaviour>, Rc<Profile>)> {
        let behaviour = self.behaviours.get(self.catalog.script_of(kind)?)?.clone();
        Some((behaviour, self.profiles.shared(&self.catalog, kind, set)?))
    }

    /// The random stream of whoever is running.
    pub fn rng(&mut self) -> &mut Rng {
        match self.current.and_then(|id| self.minds.get_mut(id)) {
            Some(mind) => &mut mind.rng,
            None => &mut self.rng,
        }
    }
}

/// The means to change the world, which exist only during a tick.
pub(super) struct Acts<'a> {
    pub navigator: &'a mut Navigator,
    pub commands: &'a mut Commands,
}

pub(super) struct Scope<'a> {
    pub host: &'a mut Host,
    pub world: &'a World,
    pub acts: Option<Acts<'a>>,
}

impl Scope<'_> {
    #[inline]
    pub fn with<'a>(&'a mut self, stack: Stack<'a>) -> Cx<'a> {
        let acts = self.acts.as_mut().map(|acts| Acts { navigator: acts.navigator, commands: acts.commands });
        Cx { stack, host: self.host, world: self.world, acts }
    }
}

/// The context of one call of a native function.
pub(super) struct Cx<'a> {
    pub stack: Stack<'a>,
    pub host: &'a mut Host,
    pub world: &'a World,
    pub acts: Option<Acts<'a>>,
}

impl<'a> Cx<'a> {
    #[inline]
    pub fn acts(&mut self) -> Result<&mut Acts<'a>, String> {
        self.acts.as_mut().ok_or_else(|| "it cannot be used while a file loads; call it from a state's function".into())
    }

    #[inline]
    pub fn commands(&mut self) -> Result<&mut Commands, String> {
        Ok(self.acts()?.commands)
    }

    /// Stops the running script if `used` is past a limit, given by its key under `[limits]`.
    pub fn enforce(&mut self, used: usize, limit: usize, key: &'static str, what: &str) -> Result<(), String> {
        if used <= limit {
            return Ok(());
        }
        self.host.guard.trip(Trip::Count(format!("more than {limit} {what}"), key));
        super::failure::interrupted(self).map(drop)
    }

    /// An agent that is in the world, or will be on the next tick.
    #[inline]
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        self.world.agent(id).or_else(|| self.acts.as_ref()?.commands.spawning(id))
    }

    /// Pushes an agent's handle, or nil if that has been let go.
    pub fn push_handle(&self, id: AgentId) {
        if let Val::Table(handles) = self.stack.anchored(self.host.anchors.handles) {
            handles.get(Val::Number(id.0.into()));
        }
    }

    /// The innermost line of a user's file that is being run.
    pub fn caller(&self) -> Option<Frame> {
        self.stack.frames(Val::Nil).find(Frame::is_users)
    }
}
