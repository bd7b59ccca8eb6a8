//! Trigonometry that gives the same bits on every platform. The standard library's, and so glam's, does not.

use glam::Vec2;

/// The unit vector at an angle in radians.
pub(crate) fn direction(radians: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(radians);
    Vec2::new(cos, sin)
}

/// A vector's angle in radians, from -π to π.
pub(crate) fn angle(vector: Vec2) -> f32 {
    libm::atan2f(vector.y, vector.x)
}
