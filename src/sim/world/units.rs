//! The fixed time step, and the limits and tolerances of movement.

pub(crate) const TICKS_PER_SECOND: u32 = 60;
/// The length of a tick in seconds.
pub(crate) const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Tiles a second. No body moves faster, whatever asks it to.
pub(in crate::sim) const MAX_SPEED: f32 = 1000.0;
/// Tiles from a point within which an agent is on it.
pub(in crate::sim) const ON_POINT: f32 = 0.005;
/// Tiles between two bodies within which they touch. A chaser stops halfway into this.
pub(in crate::sim) const TOUCHING: f32 = 0.04;

/// Seconds, rounded to whole ticks.
pub(crate) fn ticks(seconds: f64) -> u32 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u32
}

pub(crate) fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(TICKS_PER_SECOND)
}
