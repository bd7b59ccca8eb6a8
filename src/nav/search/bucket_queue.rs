//! The open list, as a bucket queue: a priority queue that takes constant time for nearly every entry.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::nav::bits::set_bits;

/// Buckets in the ring: as many as one word of words can mark as filled.
const BUCKETS: usize = 64 * 64;
/// How many buckets share a rise in priority of one step on the cheapest ground.
const BUCKETS_PER_STEP: f64 = 16.0;
const END: u32 = u32::MAX;

/// Numbers its entries from 0 as they come, and hands the numbers back, lowest bucket of priorities first.
///
/// Within a bucket the last in is the first out, which follows one of many equal paths to its end. That order is
/// not exact, so a search must let a cell be improved later, and must go on until [`BucketQueue::is_past`] its goal.
pub(super) struct BucketQueue {
    /// The newest entry of each bucket, or `END`. `older` links each entry to the next of its bucket.
    newest: Box<[u32; BUCKETS]>,
    older: Vec<u32>,
    /// A bit for each bucket that may hold entries, and a bit for each word of those that is not zero.
    filled: [u64; 64],
    filled_words: u64,
    /// The bucket being emptied, counted from priority 0. The ring holds it and those that follow.
    current: i64,
    /// The entries that are not in the ring, by their priority's bits, which sort as positive floats do.
    heap: BinaryHeap<Reverse<(u64, u32)>>,
    buckets_per_unit: f64,
}

impl Default for BucketQueue {
    fn default() -> Self {
        Self {
            newest: Box::new([END; BUCKETS]),
            older: Vec::new(),
            filled: [0; 64],
            filled_words: 0,
            current: 0,
            heap: BinaryHeap::new(),
            buckets_per_unit: BUCKETS_PER_STEP,
        }
    }
}

impl BucketQueue {
    /// Empties it for priorities from `lowest` up, on ground where the cheapest step costs `step`.
    pub fn reset(&mut self, lowest: f64, step: f64) {
        for word in set_bits(std::mem::take(&mut self.filled_words)) {
            self.filled[word as usize] = 0;
            self.newest[word as usize * 64..][..64].fill(END);
        }
        self.older.clear();
        self.heap.clear();
        self.buckets_per_unit = BUCKETS_PER_STEP / step;
        self.current = self.bucket(lowest);
    }

    #[inline(always)]
    pub fn push(&mut self, priority: f64) {
        let bucket = self.bucket(priority).max(self.current);
        if bucket - self.current >= BUCKETS as i64 {
            return self.push_sorted(priority);
        }
        let slot = bucket as usize % BUCKETS;
        let entry = self.older.len() as u32;
        self.older.push(std::mem::replace(&mut self.newest[slot], entry));
        self.filled[slot / 64] |= 1 << (slot % 64);
        self.filled_words |= 1 << (slot / 64);
    }

    /// Adds an entry that comes out after the rest of its bucket, in exact order with others added this way.
    #[cold]
    pub fn push_sorted(&mut self, priority: f64) {
        self.heap.push(Reverse((priority.to_bits(), self.older.len() as u32)));
        self.older.push(END);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        let mut slot = self.current as usize % BUCKETS;
        if self.newest[slot] == END {
            let next = self.next_filled(slot).map(|next| self.current + (next.wrapping_sub(slot) % BUCKETS) as i64);
            if let Some(&Reverse((priority, entry))) = self.heap.peek() {
                let bucket = self.bucket(f64::from_bits(priority));
                if next.is_none_or(|next| bucket < next) {
                    self.heap.pop();
                    self.current = self.current.max(bucket);
                    return Some(entry);
                }
            }
            self.current = next?;
            slot = self.current as usize % BUCKETS;
        }
        let entry = self.newest[slot];
        self.newest[slot] = self.older[entry as usize];
        Some(entry)
    }

    /// Whether an entry of this priority would join the bucket being emptied.
    pub fn is_at(&self, priority: f64) -> bool {
        self.bucket(priority) <= self.current
    }

    /// Whether the last entry out, and all that are left, have higher priorities than this.
    pub fn is_past(&self, priority: f64) -> bool {
        self.bucket(priority) < self.current
    }

    /// Marks a slot as empty, and finds the next round the ring that is not.
    #[inline(always)]
    fn next_filled(&mut self, slot: usize) -> Option<usize> {
        let word = slot / 64;
        self.filled[word] &= !(1 << (slot % 64));
        let later = self.filled[word] >> (slot % 64);
        if later != 0 {
            return Some(slot + later.trailing_zeros() as usize);
        }
        self.filled_words &= !(u64::from(self.filled[word] == 0) << word);
        let skipped = set_bits(self.filled_words.rotate_right(word as u32 + 1)).next()?;
        let word = (word + 1 + skipped as usize) % 64;
        Some(word * 64 + self.filled[word].trailing_zeros() as usize)
    }

    #[inline(always)]
    fn bucket(&self, priority: f64) -> i64 {
        (priority * self.buckets_per_unit) as i64
    }
}
