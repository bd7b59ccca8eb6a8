//! The world and its rules: agents, movement, combat and what happened. It knows no Lua, files or clocks.

mod color;
mod level;
mod traits;

pub(crate) use color::Color;
pub(crate) use level::{Level, Tile};
pub(crate) use traits::Traits;

pub(crate) const TICKS_PER_SECOND: u32 = 60;
/// The length of a tick in seconds.
pub(crate) const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// Seconds, rounded to whole ticks.
pub(crate) fn ticks(seconds: f64) -> u32 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u32
}

pub(crate) fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(TICKS_PER_SECOND)
}
