//! Steering behaviours, after Craig Reynolds. Each is a pure function that gives the velocity wanted now, in tiles a
//! second, and it is finite whatever the arguments. Blend them by adding.
//!
//! ```
//! use foesmith::{Vec2, steering};
//!
//! let (pos, prey, friend) = (Vec2::new(1.0, 1.0), Vec2::new(9.0, 1.0), Vec2::new(1.0, 1.5));
//! let blend = steering::seek(pos, prey, 3.0) + 2.0 * steering::separate(pos, 1.0, [friend], 3.0);
//! let velocity = blend.clamp_length_max(3.0);
//! assert!(velocity.x > 0.0 && velocity.y < 0.0);
//! ```

use glam::{DVec2, Vec2};

use crate::nav::{Grid, body_blocker};
use crate::trig;

/// The furthest ahead that another's movement is predicted, in seconds.
const MAX_PREDICTION: f32 = 2.0;
/// How far a wanderer's heading drifts in a second, as a standard deviation in radians.
const WANDER_DRIFT: f32 = 1.0;
/// How far ahead walls are felt for, in seconds of travel.
const LOOK_AHEAD: f32 = 0.5;
/// How far beyond the body walls are felt for at any speed, in tiles.
const WALL_MARGIN: f32 = 0.5;
/// The angle of the side feelers from the direction of travel, in radians.
const FEELER_ANGLE: f32 = 0.6;

/// Straight at the target; zero when on it.
///
/// ```
/// # use foesmith::{Vec2, steering::seek};
/// assert_eq!(seek(Vec2::ZERO, Vec2::new(10.0, 0.0), 3.0), Vec2::new(3.0, 0.0));
/// ```
pub fn seek(pos: Vec2, target: Vec2, speed: f32) -> Vec2 {
    scaled(offset(pos, target).normalize_or_zero(), speed)
}

/// Straight away from the threat; to the right when on top of it.
///
/// ```
/// # use foesmith::{Vec2, steering::flee};
/// assert_eq!(flee(Vec2::ZERO, Vec2::new(0.0, 2.0), 3.0), Vec2::new(0.0, -3.0));
/// ```
pub fn flee(pos: Vec2, threat: Vec2, speed: f32) -> Vec2 {
    scaled(offset(threat, pos).normalize_or(DVec2::X), speed)
}

/// Like [`seek`], but slowing evenly to a stop within `slow_radius` tiles of the target.
///
/// ```
/// # use foesmith::{Vec2, steering::arrive};
/// assert_eq!(arrive(Vec2::ZERO, Vec2::new(1.0, 0.0), 4.0, 2.0), Vec2::new(2.0, 0.0));
/// ```
pub fn arrive(pos: Vec2, target: Vec2, speed: f32, slow_radius: f32) -> Vec2 {
    let distance = pos.distance(target);
    seek(pos, target, if distance < slow_radius { speed * (distance / slow_radius) } else { speed })
}

/// Towards where a moving target can be met, looking at most two seconds ahead.
///
/// ```
/// # use foesmith::{Vec2, steering::pursue};
/// // The two meet at (4, 3) after one second.
/// let velocity = pursue(Vec2::ZERO, Vec2::new(4.0, 0.0), Vec2::new(0.0, 3.0), 5.0);
/// assert!(velocity.abs_diff_eq(Vec2::new(4.0, 3.0), 1e-4));
/// ```
pub fn pursue(pos: Vec2, target: Vec2, target_vel: Vec2, speed: f32) -> Vec2 {
    // The earliest t with |gap + target_vel t| = speed t, in a form that holds when the two speeds are equal.
    let gap = target - pos;
    let receding = gap.dot(target_vel);
    let root = (receding * receding + (speed * speed - target_vel.length_squared()) * gap.length_squared()).sqrt();
    let seconds = if root > receding { gap.length_squared() / (root - receding) } else { gap.length() / speed.abs() };
    seek(pos, target + target_vel * seconds.min(MAX_PREDICTION), speed)
}

/// Away from where a moving threat is about to be.
///
/// ```
/// # use foesmith::{Vec2, steering::evade};
/// // The threat is to the right and moving down, so the way out is left and up.
/// let velocity = evade(Vec2::ZERO, Vec2::new(4.0, 0.0), Vec2::new(0.0, 3.0), 5.0);
/// assert!(velocity.x < 0.0 && velocity.y < 0.0);
/// ```
pub fn evade(pos: Vec2, threat: Vec2, threat_vel: Vec2, speed: f32) -> Vec2 {
    // Counting both speeds keeps the prediction short of `pos`: fleeing a point beyond it would run at the threat.
    let seconds = pos.distance(threat) / (speed.abs() + threat_vel.length());
    flee(pos, threat + threat_vel * seconds.min(MAX_PREDICTION), speed)
}

/// A drifting course. Keep `heading` (in radians) between calls, and give a fresh `random` from -1 to 1 each time.
/// The course is as winding whatever the time step `dt`, in seconds.
///
/// ```
/// # use foesmith::steering::wander;
/// let mut heading = 0.0;
/// let velocity = wander(&mut heading, 0.5, 1.0 / 60.0, 2.0);
/// assert!(heading > 0.0 && (velocity.length() - 2.0).abs() < 1e-5);
/// ```
pub fn wander(heading: &mut f32, random: f32, dt: f32, speed: f32) -> Vec2 {
    // A random walk spreads with the root of time, and `random` has a variance of a third.
    let turned = *heading + random * WANDER_DRIFT * (3.0 * dt).sqrt();
    *heading = if turned.is_finite() { turned % std::f32::consts::TAU } else { 0.0 };
    scaled(trig::direction(*heading).as_dvec2(), speed)
}

/// A push off the walls that lie ahead of a body moving at `vel`: zero in the open, and up to `speed` on touching.
///
/// ```
/// # use foesmith::{Vec2, steering::avoid_walls, nav::{Grid, Terrain}};
/// let room = Grid::new(10, 10, |_| Terrain::FLOOR);
/// let rightwards = Vec2::new(3.0, 0.0);
/// assert_eq!(avoid_walls(&room, Vec2::new(2.0, 5.0), rightwards, 0.4, 3.0), Vec2::ZERO);
/// assert!(avoid_walls(&room, Vec2::new(9.0, 5.0), rightwards, 0.4, 3.0).x < 0.0);
/// ```
pub fn avoid_walls(grid: &Grid, pos: Vec2, vel: Vec2, radius: f32, speed: f32) -> Vec2 {
    let Some(ahead) = vel.try_normalize() else { return Vec2::ZERO };
    let reach = WALL_MARGIN + vel.length() * LOOK_AHEAD;
    let feel = |direction: Vec2, reach: f32| {
        let Some(hit) = body_blocker(grid, pos, pos + direction * (radius + reach)) else { return Vec2::ZERO };
        let from_center = hit.point - crate::nav::center_of(hit.cell);
        let sideways = from_center.x.abs() > from_center.y.abs();
        let normal = from_center.signum() * if sideways { Vec2::X } else { Vec2::Y };
        normal * (1.0 - (pos.distance(hit.point) - radius) / reach).clamp(0.0, 1.0)
    };
    let front = feel(ahead, reach);
    let [left, right] =
        [-FEELER_ANGLE, FEELER_ANGLE].map(|angle| feel(trig::direction(angle).rotate(ahead), reach * 0.7));
    let mut push = front + left + right;
    if front != Vec2::ZERO {
        // Met squarely, a wall or a corner would only brake the body, so it is also turned to the side with more room.
        let room = |side: Vec2| {
            body_blocker(grid, pos, pos + side * (radius + reach) * 2.0)
                .map_or(f32::INFINITY, |hit| pos.distance(hit.point))
        };
        let leaning = if push.dot(ahead.perp()) < 0.0 { -ahead.perp() } else { ahead.perp() };
        let side = if room(-leaning) > room(leaning) { -leaning } else { leaning };
        push += side * 2.0 * (-front.dot(ahead)).max(0.0);
    }
    scaled(push.as_dvec2().clamp_length_max(1.0), speed)
}

/// Away from the others within `radius`, harder the nearer they are, up to `speed`. One on the very same point gives
/// no direction to go by and is left out.
///
/// ```
/// # use foesmith::{Vec2, steering::separate};
/// let others = [Vec2::new(1.0, 0.0), Vec2::new(0.0, 9.0)];
/// assert_eq!(separate(Vec2::ZERO, 2.0, others, 4.0), Vec2::new(-2.0, 0.0));
/// ```
pub fn separate(pos: Vec2, radius: f32, others: impl IntoIterator<Item = Vec2>, speed: f32) -> Vec2 {
    let push = |other| {
        let (away, distance) = offset(other, pos).normalize_and_length();
        if distance > 0.0 && distance < radius.into() {
            away * (1.0 - distance / f64::from(radius))
        } else {
            DVec2::ZERO
        }
    };
    scaled(others.into_iter().map(push).sum::<DVec2>().clamp_length_max(1.0), speed)
}

/// Towards the middle of the others; zero if there are none.
///
/// ```
/// # use foesmith::{Vec2, steering::cohere};
/// let others = [Vec2::new(4.0, 1.0), Vec2::new(4.0, -1.0)];
/// assert_eq!(cohere(Vec2::ZERO, others, 2.0), Vec2::new(2.0, 0.0));
/// ```
pub fn cohere(pos: Vec2, others: impl IntoIterator<Item = Vec2>, speed: f32) -> Vec2 {
    scaled(others.into_iter().map(|other| offset(pos, other)).sum::<DVec2>().normalize_or_zero(), speed)
}

/// The way that the others are going, on average; zero if there are none or they stand still.
///
/// ```
/// # use foesmith::{Vec2, steering::align};
/// assert_eq!(align([Vec2::new(1.0, 1.0), Vec2::new(-1.0, 1.0)], 2.0), Vec2::new(0.0, 2.0));
/// ```
pub fn align(velocities: impl IntoIterator<Item = Vec2>, speed: f32) -> Vec2 {
    scaled(velocities.into_iter().map(|vel| vel.as_dvec2()).sum::<DVec2>().normalize_or_zero(), speed)
}

/// In `f64`, where the length of no difference of `f32`s overflows or vanishes.
fn offset(from: Vec2, to: Vec2) -> DVec2 {
    to.as_dvec2() - from.as_dvec2()
}

fn scaled(direction: DVec2, speed: f32) -> Vec2 {
    let velocity = direction.as_vec2() * speed;
    if velocity.is_finite() { velocity } else { Vec2::ZERO }
}

#[cfg(test)]
mod tests;
