//! What has been recorded of the inspected agent: why each transition was or was not taken, and each entry picked.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::Arc;

use glam::Vec2;

use crate::script::vm::value::number_text;
use crate::sim::{AgentId, TICKS_PER_SECOND};

/// Values shown for one transition or entry.
const MAX_READS: usize = 24;
/// Ticks for which an entry's scores are kept.
pub(crate) const SCORE_TICKS: u32 = 10 * TICKS_PER_SECOND;

#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub transition: usize,
    pub outcome: Outcome,
    /// In the order of reading.
    pub reads: Vec<Read>,
}

/// Something that a transition or an entry depended on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Read {
    /// A field, a setting or a call's result, and what the function had to say about that.
    Value { name: String, value: String, remark: Option<String> },
    /// The seconds that `key`, such as `after`, asks of a state.
    Wait { key: String, state: String, passed: f64, needed: f64 },
    /// The awaited event, with its source and fields.
    Event(String),
    /// The name of an awaited event that did not come.
    NoEvent(String),
}

impl fmt::Display for Read {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value { name, value, remark: None } => write!(f, "{name} = {value}"),
            Self::Value { name, value, remark: Some(remark) } => write!(f, "{name} = {value}: {remark}"),
            Self::Wait { key, state, passed, needed } if key == "cooldown" && passed >= needed => {
                write!(f, "cooldown: over, {} s since {state}", number_text(*passed))
            }
            Self::Wait { key, state, passed, needed } => {
                let word = if key == "cooldown" { "since" } else { "in" };
                write!(f, "{key}: {} of {} s {word} {state}", number_text(*passed), number_text(*needed))
            }
            Self::Event(event) => write!(f, "event {event}"),
            Self::NoEvent(name) => write!(f, "no `{name}` event"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Taken,
    False,
    /// It holds, but a `min_time` delays it.
    Held {
        seconds_left: f32,
    },
    /// An earlier transition of its list holds and is already active.
    Blocked,
    /// It holds, and its target is active.
    AlreadyActive,
    NotReached,
}

/// What is known of one entry of a list.
#[derive(Clone, Debug, Default)]
pub(crate) struct EntryReason {
    /// When its list last looked at it. The next three fields are of that tick.
    pub tick: u32,
    pub verdict: Option<Verdict>,
    /// Its score or weight, if that was asked for.
    pub rating: Option<f32>,
    pub reads: Vec<Read>,
    /// How and when it ended, unless it has been picked since.
    pub ending: Option<(Ending, u32)>,
    /// Its scores by tick, oldest first; 0 while it was not ready.
    pub scores: VecDeque<(u32, f32)>,
}

/// What a list made of an entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Picked,
    /// It was active, and went on.
    Running,
    /// It was ready, but another scored more or was drawn.
    Ready,
    /// Its `when` did not hold.
    False,
    Cooling {
        seconds_left: f32,
    },
    /// It has failed, and has been ready ever since.
    Failed,
    /// Its score or weight was not above 0.
    Zero,
    /// It outscored the running entry, but not by the `margin`.
    WithinMargin,
    /// It was picked last time, and its list has `no_repeat`.
    Repeat,
    /// It would interrupt, or its `when` has stopped holding, but a `min_time` delays that.
    Held {
        seconds_left: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    Succeeded,
    /// Its `run` returned false, or its list failed.
    Failed,
    TimedOut,
    /// Its `when` stopped holding.
    Lapsed,
    Interrupted,
}

impl Ending {
    /// From the word that the engine's Lua uses.
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "succeeded" => Self::Succeeded,
            "failed" => Self::Failed,
            "timed out" => Self::TimedOut,
            "lapsed" => Self::Lapsed,
            "interrupted" => Self::Interrupted,
            _ => return None,
        })
    }
}

/// The reason being filled in.
pub(crate) enum Open {
    /// By its place in [`Explanation::reasons`].
    Transition(usize),
    Entry(Arc<str>),
}

#[derive(Default)]
pub(crate) struct Explanation {
    pub agent: Option<AgentId>,
    /// Of its last turn, if that was in the last tick or it has rested since.
    pub reasons: Option<Vec<Reason>>,
    /// The tick of that turn.
    pub turn: u32,
    /// It rests for an `interval`.
    pub is_resting: bool,
    /// By name, so that they outlast a reload.
    pub entries: BTreeMap<Arc<str>, EntryReason>,
    /// Of its last `grid.best`.
    pub scores: Vec<(Vec2, f32)>,
    pub open: Option<Open>,
    pub seconds_left: f32,
    /// A function's note on the result that it is about to return.
    pub remark: Option<String>,
}

impl Explanation {
    /// Forgets what was recorded, unless `agent` is the one that is inspected already.
    pub fn select(&mut self, agent: Option<AgentId>) {
        if self.agent != agent {
            *self = Self { agent, ..Self::default() };
        }
    }

    #[inline]
    pub fn is_recording(&self) -> bool {
        self.open.is_some()
    }

    pub fn stop_recording(&mut self) {
        self.open = None;
    }

    /// The reason being filled in, if it is a transition's.
    pub fn reason(&mut self) -> Option<&mut Reason> {
        let Open::Transition(index) = self.open.as_ref()? else { return None };
        self.reasons.as_mut()?.get_mut(*index)
    }

    pub fn note(&mut self, read: Read) {
        let reads = match &self.open {
            Some(Open::Entry(name)) => self.entries.get_mut(name).map(|reason| &mut reason.reads),
            _ => self.reason().map(|reason| &mut reason.reads),
        };
        if let Some(reads) = reads.filter(|reads| reads.len() < MAX_READS && !reads.contains(&read)) {
            reads.push(read);
        }
    }
}
