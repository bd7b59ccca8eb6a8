//! Velocity constraints: half-planes, and the nearest velocity inside them all, by ORCA's linear program.

use glam::Vec2;

/// How many others and walls an agent gives way to at once. Six of its own size fit round it.
pub(super) const MAX_CONSTRAINTS: usize = 8;
/// Tiles a second by which rounding may leave a velocity outside a half-plane.
const ROUNDING: f32 = 1e-3;

/// The most speed that an agent may have in each of some directions, the most urgent first.
#[derive(Default)]
pub(super) struct VelocityConstraints {
    /// A unit vector, and the most speed along it. Below 0, the agent must move the other way.
    constraints: [(Vec2, f32); MAX_CONSTRAINTS],
    count: usize,
}

impl VelocityConstraints {
    #[inline]
    pub fn add(&mut self, towards: Vec2, speed: f32) {
        if let Some(constraint) = self.constraints.get_mut(self.count) {
            *constraint = (towards, speed);
            self.count += 1;
        }
    }

    /// Whether any limit matters to an agent of this speed.
    #[inline]
    pub fn is_any_within(&self, speed: f32) -> bool {
        self.constraints[..self.count].iter().any(|&(_, most)| most < speed)
    }

    /// The allowed velocity that is nearest to `preferred`, and no faster. It is exact, since a near miss would tremble
    /// between two others. If no velocity is allowed, it meets as many of the first constraints as it can.
    #[inline]
    pub fn nearest_to(&self, preferred: Vec2) -> Vec2 {
        let mut velocity = preferred;
        for (index, &(towards, most)) in self.constraints[..self.count].iter().enumerate() {
            if velocity.dot(towards) <= most {
                continue;
            }
            // The answer is now on this limit's edge, within the stretch that its speed and the earlier limits leave.
            let most = most.max(-preferred.length());
            let (foot, along) = (towards * most, towards.perp());
            let mut high = (preferred.length_squared() - most * most).max(0.0).sqrt();
            let mut low = -high;
            for &(earlier, its_most) in &self.constraints[..index] {
                let (rate, spare) = (along.dot(earlier), its_most - foot.dot(earlier));
                if rate > 1e-4 {
                    high = high.min(spare / rate);
                } else if rate < -1e-4 {
                    low = low.max(spare / rate);
                } else if spare < -ROUNDING {
                    return velocity;
                }
            }
            if low > high + ROUNDING {
                return velocity;
            }
            velocity = foot + along * preferred.dot(along).min(high).max(low);
        }
        velocity
    }

    /// As much of `preferred` as is allowed without turning. Standing still must be allowed.
    pub fn shortened(&self, preferred: Vec2) -> Vec2 {
        let allowed = |&(towards, most): &(Vec2, f32)| {
            if preferred.dot(towards) > most { most / preferred.dot(towards) } else { 1.0 }
        };
        preferred * self.constraints[..self.count].iter().map(allowed).fold(1.0, f32::min)
    }
}
