//! The world and its rules: agents, movement, combat and what happened. It knows no Lua, files or clocks.

mod agent;
mod color;
mod commands;
mod crowd;
mod health;
mod id_map;
mod level;
mod movement;
mod navigator;
mod senses;
mod shots;
mod side;
mod spatial;
#[cfg(test)]
mod tests;
mod tick;
mod traits;
mod wish;
mod world;

pub(crate) use agent::{Agent, Life, Spawn};
pub(crate) use color::Color;
pub(crate) use commands::{Commands, Intent, Target};
pub use id_map::AgentId;
pub(crate) use id_map::IdMap;
pub(crate) use level::{Level, Tile};
pub(crate) use navigator::{FieldView, Navigator, Progress};
pub(crate) use senses::Sight;
pub(crate) use shots::Shot;
pub(crate) use tick::{Brain, Sim};
pub(crate) use traits::Traits;
pub(crate) use world::{Happening, World};

pub(crate) const TICKS_PER_SECOND: u32 = 60;
/// The length of a tick in seconds.
pub(crate) const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Tiles a second. No body moves faster, whatever asks it to.
const MAX_SPEED: f32 = 1000.0;
/// Tiles from a point within which an agent is on it.
const ON_POINT: f32 = 0.005;
/// Tiles between two bodies within which they touch. A chaser stops halfway into this.
const TOUCHING: f32 = 0.04;

/// Seconds, rounded to whole ticks.
pub(crate) fn ticks(seconds: f64) -> u32 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u32
}

pub(crate) fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(TICKS_PER_SECOND)
}
