//! Neighbour lists (the broad phase): the pairs of solid agents that touch, or may before the tick is over.

use crate::sim::world::{SpatialIndex, World};

/// The gap within which two bodies heed each other, in radii of the larger.
const NEIGHBOUR_GAP: f32 = 0.8;
/// How many agents of one bucket of the index an agent looks at. A bucket this full is a heap; looking at a different
/// few in each tick spreads it out, where looking at all would take time by the square.
const MAX_PER_BUCKET: usize = 12;
/// How many neighbours a giant among small agents finds.
const MAX_NEIGHBOURS: usize = 1024;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    other: u32,
    next: u32,
}

/// Numbers the agents that have neighbours from 0, and keeps a linked list of each one's.
#[derive(Default)]
pub(super) struct Neighbours {
    /// By slot.
    numbers: Vec<u32>,
    /// By number: the agent's slot, and its first link.
    heads: Vec<(u32, u32)>,
    /// The two links of a pair lie side by side.
    links: Vec<Link>,
}

impl Neighbours {
    pub fn find(&mut self, world: &World) {
        let (index, tick) = (&world.index, world.tick);
        self.numbers.clear();
        self.numbers.resize(world.agents.len(), NONE);
        self.heads.clear();
        self.links.clear();
        let mut found = [0; MAX_NEIGHBOURS];
        for place in (0..index.entries().len()).filter(|&place| index.entries()[place].solid_radius > 0.0) {
            for &other in lesser_neighbours(index, place, tick, &mut found) {
                let [a, b] = [place, other as usize].map(|place| self.number(index.entries()[place].slot));
                self.link(a, b);
                self.link(b, a);
            }
        }
    }

    /// How many agents have neighbours.
    pub fn count(&self) -> usize {
        self.heads.len()
    }

    #[inline]
    pub fn slot_of(&self, number: usize) -> usize {
        self.heads[number].0 as usize
    }

    /// `None` for an agent with no neighbours.
    #[inline]
    pub fn number_of(&self, slot: usize) -> Option<usize> {
        Some(self.numbers[slot]).filter(|&number| number != NONE).map(|number| number as usize)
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
    fn number(&mut self, slot: u32) -> u32 {
        let number = &mut self.numbers[slot as usize];
        if *number == NONE {
            *number = self.heads.len() as u32;
            self.heads.push((slot, NONE));
        }
        *number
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
    let reach = (2.0 + NEIGHBOUR_GAP) * radius;
    let mut count = 0;
    for (run, buckets) in index.runs(pos - reach, pos + reach) {
        let mut run = run.start..run.end.min(end).max(run.start);
        let most = (buckets * MAX_PER_BUCKET).min(found.len() - count);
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
