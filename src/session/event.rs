use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

use crate::diagnostic::Diagnostic;
use crate::project::Value;
use crate::sim::AgentId;

/// Something that happened in a session: one line of the trace.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The tick that it happened in, counted from 1. Between two ticks, it is the earlier one.
    pub tick: u32,
    /// The id and name of the agent that it is about, if any.
    pub agent: Option<(AgentId, Arc<str>)>,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] reports.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// An agent came into the world, was revived, or is the player and came back.
    #[non_exhaustive]
    Spawn {
        /// The agent's kind.
        kind: Arc<str>,
        /// Where.
        pos: Vec2,
    },
    /// An agent died.
    #[non_exhaustive]
    Death {
        /// The agent's kind.
        kind: Arc<str>,
        /// Where.
        pos: Vec2,
        /// Who dealt the killing blow, if anybody did.
        source: Option<AgentId>,
    },
    /// An agent was hurt.
    #[non_exhaustive]
    Damage {
        /// How much, after its `damage_scale`.
        amount: f32,
        /// Who hurt it, if anybody did. That agent may have left the world.
        source: Option<AgentId>,
    },
    /// A script called `self:emit`, to tell the host of a sound, an animation or the like.
    #[non_exhaustive]
    Emit {
        /// The name that it gave.
        signal: Arc<str>,
        /// Its data. An agent is given as its id.
        data: BTreeMap<String, Value>,
    },
    /// An agent changed state.
    #[non_exhaustive]
    Transition {
        /// The innermost state that it left.
        from: Arc<str>,
        /// The innermost state that it went to.
        to: Arc<str>,
    },
    /// A script called `print`.
    #[non_exhaustive]
    Log {
        /// What it printed.
        text: String,
    },
    /// A script called `world.finish`. It comes at most once, and the session can go on.
    #[non_exhaustive]
    Finish {
        /// What it gave: numbers and booleans, by name.
        results: BTreeMap<String, Value>,
    },
    /// An error or warning came up.
    Problem(Diagnostic),
    /// Saved files took effect.
    #[non_exhaustive]
    Reload {
        /// Their paths within the project.
        files: Vec<String>,
    },
}
