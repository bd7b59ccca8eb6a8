//! The open list of a distance field, for wavefront expansion as in Dial's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Waves, each a cheapest step deep, within which cells wait unsorted. Those further off wait in a heap.
const WAVES_AHEAD: f32 = 4.0;

/// Hands out cells a wave at a time. No step costs less than a wave is deep, so no cell can improve another of its
/// own wave, and a wave needs no sorting.
pub(super) struct Wavefront {
    depth: f32,
    /// Where the present wave ends. Distances up to this are final.
    settled: f32,
    /// Each entry holds a distance's bits above the number of a cell, and so sorts by distance.
    wave: Vec<u64>,
    soon: Vec<u64>,
    later: BinaryHeap<Reverse<u64>>,
}

impl Wavefront {
    pub fn new(cheapest_step: f32) -> Self {
        Self { depth: cheapest_step * 0.99, settled: 0.0, wave: Vec::new(), soon: Vec::new(), later: BinaryHeap::new() }
    }

    #[inline]
    pub fn settled(&self) -> f32 {
        self.settled
    }

    pub fn is_empty(&self) -> bool {
        self.wave.is_empty() && self.soon.is_empty() && self.later.is_empty()
    }

    #[inline]
    pub fn push(&mut self, distance: f32, cell: u32) {
        let entry = u64::from(distance.to_bits()) << 32 | u64::from(cell);
        if distance <= self.settled + self.depth * WAVES_AHEAD {
            self.soon.push(entry);
        } else {
            self.later.push(Reverse(entry));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f32, u32)> {
        if self.wave.is_empty() {
            self.next_wave();
        }
        self.wave.pop().map(|entry| (distance_of(entry), entry as u32))
    }

    fn next_wave(&mut self) {
        let Some(&nearest) = self.soon.iter().chain(self.later.peek().map(|entry| &entry.0)).min() else { return };
        let end = (distance_of(nearest) + self.depth).max(self.settled);
        self.settled = end;
        self.wave.extend(self.soon.extract_if(.., |entry| distance_of(*entry) <= end));
        while self.later.peek().is_some_and(|entry| distance_of(entry.0) <= end) {
            self.wave.extend(self.later.pop().map(|entry| entry.0));
        }
    }
}

fn distance_of(entry: u64) -> f32 {
    f32::from_bits((entry >> 32) as u32)
}
