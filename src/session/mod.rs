//! A running scene: load, step, reload, record, replay and test. It knows neither ggez nor mlua.

mod check;
mod edit;
mod embed;
mod event;
mod picture;
mod population;
mod replay;
mod scene;
mod setup;
pub(crate) mod studio;
mod take;
pub(crate) mod testing;
#[cfg(test)]
pub(crate) mod tests;
mod trace;

pub(crate) use self::check::check;
pub(crate) use self::edit::Edit;
pub use self::embed::{AgentView, Session};
pub use self::event::{Event, EventKind};
pub(crate) use self::picture::Picture;
pub(crate) use self::replay::Replay;
pub(crate) use self::scene::{Scene, Timing};
pub use self::setup::Options;
pub(crate) use self::take::Take;
pub(crate) use self::trace::Trace;
pub use crate::script::Input;
pub(crate) use crate::script::{Chart, Drawing, Inspection, Node, Outcome, Reason, Shape, Status};
