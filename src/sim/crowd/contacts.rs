//! The pairs of solid agents that touch, or may before the tick is over.

use crate::sim::spatial::SpatialIndex;

/// The gap within which two bodies heed each other, in radii of the larger.
const NOTICE: f32 = 0.8;
/// How many agents of one bucket of the index an agent looks at. A bucket this full is a heap; looking at a different
/// few in each tick spreads it out, where looking at all would take time by the square.
const MOST_PER_BUCKET: usize = 14;
const MOST_NEIGHBOURS: usize = 4096;
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    other: u32,
    next: u32,
}

/// A linked list of neighbours for each slot. The two links of a pair lie side by side.
#[derive(Default)]
pub(super) struct Contacts {
    first: Vec<u32>,
    links: Vec<Link>,
    /// Room for the neighbours of one agent.
    found: Vec<u32>,
}

impl Contacts {
    pub fn find(&mut self, index: &SpatialIndex, slots: usize, tick: u32) {
        self.first.clear();
        self.first.resize(slots, END);
        self.links.clear();
        self.found.resize(MOST_NEIGHBOURS, 0);
        let entries = index.entries();
        for (place, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.solid_radius > 0.0) {
            // The larger of two finds the pair, so that one giant does not widen everyone's search.
            let reach = (2.0 + NOTICE) * entry.solid_radius;
            let is_least = entry.solid_radius == index.least_solid_radius();
            let mut found = 0;
            index.each_run(entry.pos - reach, entry.pos + reach, |mut run, buckets| {
                if is_least {
                    run.end = run.end.min(place).max(run.start);
                }
                let most = (buckets * MOST_PER_BUCKET).min(self.found.len() - found);
                if run.len() > most {
                    run.start += (place + tick as usize * 7919) % (run.len() - most + 1);
                    run.end = run.start + most;
                }
                // No branch depends on the distance, which a processor could not predict.
                for (other, other_place) in entries[run.clone()].iter().zip(run) {
                    let within = reach - entry.solid_radius + other.solid_radius;
                    let is_near = entry.pos.distance_squared(other.pos) < within * within;
                    let is_lesser = (other.solid_radius < entry.solid_radius)
                        | ((other.solid_radius == entry.solid_radius) & (other_place < place));
                    self.found[found] = other.slot;
                    found += usize::from(is_near & is_lesser & (other.solid_radius > 0.0));
                }
            });
            for index in 0..found {
                self.link(entry.slot, self.found[index]);
                self.link(self.found[index], entry.slot);
            }
        }
    }

    #[inline]
    fn link(&mut self, slot: u32, other: u32) {
        let next = std::mem::replace(&mut self.first[slot as usize], self.links.len() as u32);
        self.links.push(Link { other, next });
    }

    /// The slots near this one.
    #[inline]
    pub fn of(&self, slot: usize) -> impl Iterator<Item = usize> {
        let link = |index: u32| self.links.get(index as usize);
        std::iter::successors(link(self.first[slot]), move |last| link(last.next)).map(|link| link.other as usize)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.links.chunks_exact(2).map(|pair| (pair[0].other, pair[1].other))
    }
}
