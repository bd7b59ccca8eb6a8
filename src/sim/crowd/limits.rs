use glam::Vec2;

/// How many others and walls an agent gives way to at once. Six of its own size fit round it.
const MOST_LIMITS: usize = 8;

/// How fast an agent may close on each of some others. Standing still is always within them all.
#[derive(Default)]
pub(super) struct Limits {
    /// A unit vector to the other, and the most speed along it.
    limits: [(Vec2, f32); MOST_LIMITS],
    count: usize,
}

impl Limits {
    #[inline]
    pub fn add(&mut self, towards: Vec2, speed: f32) {
        if let Some(limit) = self.limits.get_mut(self.count) {
            *limit = (towards, speed);
            self.count += 1;
        }
    }

    /// Whether any limit matters to an agent of this speed.
    #[inline]
    pub fn is_any_within(&self, speed: f32) -> bool {
        self.limits[..self.count].iter().any(|&(_, most)| most < speed)
    }

    /// The allowed velocity nearest to `wish`. It is exact, since a near miss would tremble between two others.
    #[inline]
    pub fn nearest_to(&self, wish: Vec2) -> Vec2 {
        let mut velocity = wish;
        for (index, &(towards, most)) in self.limits[..self.count].iter().enumerate() {
            if velocity.dot(towards) <= most {
                continue;
            }
            // The answer is now on this limit's edge, within the stretch that the earlier limits leave of it.
            let (foot, along) = (towards * most, towards.perp());
            let mut slide = wish.dot(along);
            for &(earlier, its_most) in &self.limits[..index] {
                let (rate, spare) = (along.dot(earlier), its_most - foot.dot(earlier));
                if rate.abs() > 1e-4 && slide * rate > spare {
                    slide = spare / rate;
                }
            }
            velocity = foot + along * slide;
        }
        velocity
    }

    /// As much of `wish` as is allowed without turning.
    pub fn shortened(&self, wish: Vec2) -> Vec2 {
        let allowed =
            |&(towards, most): &(Vec2, f32)| if wish.dot(towards) > most { most / wish.dot(towards) } else { 1.0 };
        wish * self.limits[..self.count].iter().map(allowed).fold(1.0, f32::min)
    }
}
