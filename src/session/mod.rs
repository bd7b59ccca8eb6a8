//! A running scene: load, step, reload, record and replay it, and capture its frames. It knows neither ggez nor mlua.

mod bands;
mod batch;
mod edit;
mod embed;
mod event;
mod frame;
mod host_edit;
mod replay;
mod scenario;
mod scene;
mod setup;
mod spawner;
mod take;
#[cfg(test)]
pub(crate) mod tests;
mod trace;

pub(crate) use self::bands::StateBand;
pub(crate) use self::edit::Edit;
pub use self::embed::{AgentView, Session, ShapeView, ShotView};
pub use self::event::{Event, EventKind};
pub(crate) use self::frame::{Appearance, Body, BodyStatus, Effect, EffectKind, Frame, state_color};
pub use self::host_edit::Error;
pub(crate) use self::replay::Replay;
pub(crate) use self::scene::{Scene, Timing};
pub use self::setup::Options;
pub(crate) use self::take::Take;
pub(crate) use self::trace::Trace;
pub use crate::script::Input;
pub(crate) use crate::script::{Cause, Chart, Drawing, Excerpt, Inspection, List, Node, Shape, Status};
pub(crate) use crate::script::{Ending, EntryStatus, Outcome, Read, Reason, SCORE_TICKS, Verdict};
pub(crate) use crate::script::{Evaluation, Reading, Snippet, SnippetError, is_built_in, is_in_name, lua_string};

/// The stack for a thread that runs scenes. With under 6 MB left, every call into Lua has to map a stack of its own.
pub(crate) const STACK_BYTES: usize = 16 << 20;
