//! A k-d tree, for the nearest few of many points at any distance. A node is split when a search first enters it, so
//! that one search costs little more than a look at every point, and each later one far less.

use std::sync::OnceLock;

use glam::Vec2;

/// The most points that are looked through without splitting.
const LEAF_SIZE: usize = 16;

/// An agent's position and slot.
pub(super) type Point = (Vec2, u32);

pub(super) struct KdTree {
    points: Vec<Point>,
    /// The box round them.
    low: Vec2,
    high: Vec2,
    halves: OnceLock<Option<Box<[KdTree; 2]>>>,
}

impl KdTree {
    pub fn new(points: Vec<Point>) -> Self {
        let empty = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let (low, high) = points.iter().fold(empty, |(low, high), &(pos, _)| (low.min(pos), high.max(pos)));
        Self { points, low, high, halves: OnceLock::new() }
    }

    /// In the order that they were given.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// Shows `visit` each slot whose squared distance from `pos` is at most `bound`, which `visit` may lower. Returns
    /// how many points it looked at.
    pub fn search(&self, pos: Vec2, bound: &mut f32, visit: &mut impl FnMut(f32, u32, &mut f32)) -> usize {
        if self.distance_squared(pos) > *bound {
            return 0;
        }
        if let Some([a, b]) = self.halves.get_or_init(|| self.split()).as_deref() {
            let [near, far] = if a.distance_squared(pos) <= b.distance_squared(pos) { [a, b] } else { [b, a] };
            return near.search(pos, bound, visit) + far.search(pos, bound, visit);
        }
        for &(point, slot) in &self.points {
            if point.distance_squared(pos) <= *bound {
                visit(point.distance_squared(pos), slot, bound);
            }
        }
        self.points.len()
    }

    #[inline]
    fn distance_squared(&self, pos: Vec2) -> f32 {
        (self.low - pos).max(pos - self.high).max(Vec2::ZERO).length_squared()
    }

    /// At the median of the box's longer side.
    fn split(&self) -> Option<Box<[Self; 2]>> {
        (self.points.len() > LEAF_SIZE).then(|| {
            let (mut points, axis) = (self.points.clone(), (self.high - self.low).max_position());
            let middle = points.len() / 2;
            points.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            let upper = points.split_off(middle);
            Box::new([Self::new(points), Self::new(upper)])
        })
    }
}
