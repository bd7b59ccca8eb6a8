//! A spatial hash, to find the agents near a point.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{IVec2, Vec2};

use super::groups;
use super::id_map::make_room;
use super::kd_tree::KdTree;
use super::{Agent, Life};

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Entry {
    pub pos: Vec2,
    /// 0 for a corpse, or an agent that is not solid.
    pub solid_radius: f32,
    pub slot: u32,
    pub group_bit: u8,
}

/// Agents sorted into square buckets. The table of buckets repeats across the map like a tiled floor, so its size
/// follows the number of agents and not that of cells.
#[derive(Default)]
pub(in crate::sim) struct SpatialIndex {
    /// Buckets along each side of the table: a power of two.
    side: i32,
    buckets_per_tile: f32,
    /// Where each bucket starts in `entries`, and then where the last one ends.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    /// The same in slot order.
    unsorted: Vec<Entry>,
    /// The bucket of each of those.
    buckets: Vec<u32>,
    /// By group bit. They are made when a query first needs one.
    trees: OnceLock<Vec<KdTree>>,
    largest_radius: f32,
    least_solid_radius: f32,
}

impl SpatialIndex {
    /// A bucket's side in mean radii: about twice the distance at which two agents meet.
    const BUCKET_RADII: f32 = 5.0;

    /// Indexes every agent that is not gone.
    pub fn rebuild(&mut self, agents: &[Agent]) {
        self.trees.take();
        self.unsorted.clear();
        make_room(&mut self.unsorted, agents.len());
        (self.largest_radius, self.least_solid_radius) = (0.0, f32::INFINITY);
        let mut radii = 0.0;
        for (slot, agent) in agents.iter().enumerate().filter(|(_, agent)| agent.life != Life::Gone) {
            let radius = agent.stats.radius;
            let solid_radius = if agent.alive() && agent.stats.solid { radius } else { 0.0 };
            self.unsorted.push(Entry { pos: agent.pos, solid_radius, slot: slot as u32, group_bit: agent.group_bit() });
            radii += radius;
            if radius > self.largest_radius {
                self.largest_radius = radius;
            }
            if solid_radius > 0.0 && radius < self.least_solid_radius {
                self.least_solid_radius = radius;
            }
        }
        let count = self.unsorted.len();
        self.side = (count.isqrt() + 1).next_power_of_two().max(8) as i32;
        self.buckets_per_tile = 1.0 / (Self::BUCKET_RADII * radii / count.max(1) as f32).max(0.25);

        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 1, 0);
        let mut buckets = std::mem::take(&mut self.buckets);
        buckets.clear();
        buckets.extend(self.unsorted.iter().map(|entry| self.bucket(entry.pos)));
        buckets.iter().for_each(|&bucket| self.starts[bucket as usize] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        // Filling each bucket from its end leaves `starts` at the starts, and the buckets in slot order.
        self.entries.resize(count, Entry::default());
        for (entry, &bucket) in self.unsorted.iter().zip(&buckets).rev() {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            self.entries[*start as usize] = *entry;
        }
        self.buckets = buckets;
    }

    /// The agents with this group bit, in slot order.
    pub(super) fn tree(&self, bit: usize) -> &KdTree {
        let make = || {
            let mut points = vec![Vec::new(); groups::BITS];
            self.unsorted.iter().for_each(|entry| points[usize::from(entry.group_bit)].push((entry.pos, entry.slot)));
            points.into_iter().map(KdTree::new).collect()
        };
        &self.trees.get_or_init(make)[bit]
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn largest_radius(&self) -> f32 {
        self.largest_radius
    }

    pub fn least_solid_radius(&self) -> f32 {
        self.least_solid_radius
    }

    /// Every entry in the box from `low` to `high`, and some others, once each. They come as runs of `entries`, each
    /// with the number of buckets that it spans.
    #[inline]
    pub fn runs(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = (Range<usize>, usize)> {
        let (first, last) = (self.coordinates(low), self.coordinates(high));
        let size = (last - first).min(IVec2::splat(self.side - 1)) + 1;
        let left = first.x & (self.side - 1);
        // A box that crosses the table's right edge has a second run in each row.
        let wrapped = (left + size.x - self.side).max(0);
        (0..if wrapped > 0 { 2 * size.y } else { size.y }).map(move |run| {
            let (row, column, buckets) =
                if run < size.y { (run, left, size.x - wrapped) } else { (run - size.y, 0, wrapped) };
            let from = (((first.y + row) & (self.side - 1)) * self.side + column) as usize;
            (self.starts[from] as usize..self.starts[from + buckets as usize] as usize, buckets as usize)
        })
    }

    /// No agent is left of the map or above it, so clamping there loses none.
    #[inline]
    fn coordinates(&self, pos: Vec2) -> IVec2 {
        (pos * self.buckets_per_tile).clamp(Vec2::ZERO, Vec2::splat(1e6)).as_ivec2()
    }

    #[inline]
    fn bucket(&self, pos: Vec2) -> u32 {
        let wrapped = self.coordinates(pos) & (self.side - 1);
        (wrapped.y * self.side + wrapped.x) as u32
    }
}
