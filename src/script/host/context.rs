//! What a native function can reach: the scripts' own state, the world, and the commands for this tick.

use super::agents::Agents;
use super::budget::Budget;
use super::hits::Hits;
use super::native::Native;
use super::probes::Probes;
use super::program::Program;
use super::report::Report;
use super::tick::Tick;
use crate::project::Limits;
use crate::script::vm::raw::{Anchor, Frame, Stack, Val};
use crate::sim::{Agent, AgentId, Commands, Navigator, World};

/// All that Rust keeps for scripts, with one owner for each concern.
pub(crate) struct Host {
    pub program: Program,
    pub agents: Agents,
    pub hits: Hits,
    pub tick: Tick,
    pub budget: Budget,
    pub report: Report,
    pub probes: Probes,
    pub anchors: Anchors,
}

impl Host {
    pub fn new(seed: u64, limits: Limits) -> Self {
        Self {
            program: Program::default(),
            agents: Agents::new(seed),
            hits: Hits::default(),
            tick: Tick::default(),
            budget: Budget::new(limits),
            report: Report::default(),
            probes: Probes::default(),
            anchors: Anchors::default(),
        }
    }

    /// Forgets what lasts for one tick. `now` is the new tick's number.
    pub fn begin_tick(&mut self, now: u32) {
        self.tick.begin(now);
        self.budget.reset_counts();
        self.probes.begin_tick();
    }

    /// A scope in which the world can be read but not changed.
    pub fn between_ticks<'a>(&'a mut self, world: &'a World) -> Scope<'a> {
        Scope { host: self, world, acts: None }
    }
}

/// The Lua values that native functions use.
#[derive(Default)]
pub(crate) struct Anchors {
    /// Agents' handles, by id.
    pub handles: Anchor,
    pub handle_metatable: Anchor,
    pub cfg_metatable: Anchor,
    pub read_tracer_index: Anchor,
    pub shared: Anchor,
    pub methods: Vec<Anchor>,
    /// For each of an agent's members, its function if it is a method that is wholly native.
    pub native_members: Vec<Option<Native>>,
}

/// The means to change the world, which exist only during a tick.
pub(crate) struct Acts<'a> {
    pub navigator: &'a mut Navigator,
    pub commands: &'a mut Commands,
}

pub(crate) struct Scope<'a> {
    pub host: &'a mut Host,
    pub world: &'a World,
    pub acts: Option<Acts<'a>>,
}

/// The context of one call of a native function.
pub(crate) struct Cx<'a> {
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

    /// An agent that is in the world, or will be on the next tick.
    #[inline]
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        self.world.agent(id).or_else(|| self.acts.as_ref()?.commands.spawning(id))
    }

    /// Pushes an agent's handle, or nil if that has been let go.
    pub fn push_handle(&self, id: AgentId) {
        if let Val::Table(handles) = self.stack.anchored(&self.host.anchors.handles) {
            handles.get(Val::Number(id.0.into()));
        }
    }

    /// The innermost line of a user's file that is being run.
    pub fn caller(&self) -> Option<Frame> {
        self.stack.frames(Val::Nil).find(Frame::is_users)
    }
}
