//! The pairs of solid agents that touch, or may before the tick is over.

use crate::sim::spatial::SpatialIndex;

/// The gap within which two bodies heed each other, in radii of the larger.
const NOTICE: f32 = 0.8;
/// How many agents of one bucket of the index an agent looks at. A bucket this full is a heap; looking at a different
/// few in each tick spreads it out, where looking at all would take time by the square.
const MOST_PER_BUCKET: usize = 12;
/// How many neighbours a giant among small agents finds.
const MOST_NEIGHBOURS: usize = 1024;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    other: u32,
    next: u32,
}

/// Numbers the agents that have neighbours from 0, and keeps a linked list of each one's.
#[derive(Default)]
pub(super) struct Contacts {
    /// By place in the index.
    numbers: Vec<u32>,
    /// By number: the agent's slot, and its first link.
    heads: Vec<(u32, u32)>,
    /// The two links of a pair lie side by side.
    links: Vec<Link>,
}

impl Contacts {
    pub fn find(&mut self, index: &SpatialIndex, tick: u32) {
        self.numbers.clear();
        self.numbers.resize(index.entries().len(), NONE);
        self.heads.clear();
        self.links.clear();
        let mut found = [0; MOST_NEIGHBOURS];
        for place in (0..index.entries().len()).filter(|&place| index.entries()[place].solid_radius > 0.0) {
            for &other in lesser_neighbours(index, place, tick, &mut found) {
                let (a, b) = (self.number(index, place), self.number(index, other as usize));
                self.link(a, b);
                self.link(b, a);
            }
        }
    }

    /// By number.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = usize> {
        self.heads.iter().map(|&(slot, _)| slot as usize)
    }

    /// The numbers of those near this one.
    #[inline]
    pub fn of(&self, number: usize) -> impl Iterator<Item = usize> {
        let link = |index: u32| self.links.get(index as usize);
        std::iter::successors(link(self.heads[number].1), move |last| link(last.next)).map(|link| link.other as usize)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.links.chunks_exact(2).map(|pair| (pair[0].other as usize, pair[1].other as usize))
    }

    #[inline]
    fn number(&mut self, index: &SpatialIndex, place: usize) -> u32 {
        if self.numbers[place] == NONE {
            self.numbers[place] = self.heads.len() as u32;
            self.heads.push((index.entries()[place].slot, NONE));
        }
        self.numbers[place]
    }

    #[inline]
    fn link(&mut self, number: u32, other: u32) {
        let next = std::mem::replace(&mut self.heads[number as usize].1, self.links.len() as u32);
        self.links.push(Link { other, next });
    }
}

/// The places of the neighbours that are smaller, or as large and earlier in the index. The larger of two finds the
/// pair, so that one giant does not widen everyone's search.
#[inline]
fn lesser_neighbours<'a>(index: &SpatialIndex, place: usize, tick: u32, found: &'a mut [u32]) -> &'a [u32] {
    let (pos, radius) = (index.entries()[place].pos, index.entries()[place].solid_radius);
    let end = if radius == index.least_solid_radius() { place } else { usize::MAX };
    let reach = (2.0 + NOTICE) * radius;
    let mut count = 0;
    for (run, buckets) in index.runs(pos - reach, pos + reach) {
        let mut run = run.start..run.end.min(end).max(run.start);
        let most = (buckets * MOST_PER_BUCKET).min(found.len() - count);
        if run.len() > most {
            run.start += (place + tick as usize * 7919) % (run.len() - most + 1);
            run.end = run.start + most;
        }
        // No branch depends on the distance, which a processor could not predict.
        for (other, its_place) in index.entries()[run.clone()].iter().zip(run) {
            let within = reach - radius + other.solid_radius;
            let is_near = pos.distance_squared(other.pos) < within * within;
            let is_lesser = (other.solid_radius < radius) | ((other.solid_radius == radius) & (its_place < place));
            found[count] = its_place as u32;
            count += usize::from(is_near & is_lesser & (other.solid_radius > 0.0));
        }
    }
    &found[..count]
}
