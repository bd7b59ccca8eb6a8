//! A* on a grid that has landmarks, laid out for speed.
//!
//! With so good a heuristic, most nodes lie within a few steps' cost of the best path, and sorting them exactly is
//! wasted work. So, as in delta-stepping, buckets are wide and unsorted, and a cell that is improved after
//! its expansion is expanded again. The search ends when it knows every cheapest path.

use super::astar::{STEPS, half_length};
use super::landmarks::Landmarks;
use super::padded_grid::{PaddedGrid, retain_branchless};
use crate::nav::Cell;

#[derive(Default)]
pub(super) struct AltSearch {
    /// By index of the padded grid: the lowest cost so far, and whether the cell is still to be expanded at that cost.
    costs: Vec<f64>,
    is_open: Vec<bool>,
    reached: Vec<u32>,
    /// A ring, whose length is a power of two. Each is a step on the cheapest ground deep.
    buckets: Vec<Vec<u32>>,
    /// The bucket being emptied, and the last bucket that has been used.
    current: u32,
    last: u32,
    goal: usize,
    stride: usize,
    /// Scratch space.
    wave: Vec<u32>,
    improving: Vec<u8>,
    improved: Vec<u32>,
    due: Vec<u32>,
}

impl AltSearch {
    /// Forgets the last search, in time that depends on its size and not on the grid's.
    pub fn clear(&mut self) {
        if self.reached.is_empty() {
            return;
        }
        self.reached.drain(..).for_each(|index| self.costs[index as usize] = f64::INFINITY);
        for bucket in &mut self.buckets {
            bucket.drain(..).for_each(|index| self.is_open[index as usize] = false);
        }
    }

    /// Starts a search after [`clear`](Self::clear).
    pub fn start(&mut self, padded: &PaddedGrid, landmarks: &Landmarks, from: Cell, goal: Cell) {
        let count = self.costs.len().max(padded.costs.len());
        self.costs.resize(count, f64::INFINITY);
        self.is_open.resize(count, false);
        // A step can add its own cost, and as much again to the estimate.
        let ring = ((3.0 * padded.highest / padded.lowest) as usize + 3).next_power_of_two();
        self.buckets.resize_with(ring, Vec::new);
        let start = padded.index(from);
        (self.goal, self.stride) = (padded.index(goal), padded.stride);
        self.current = landmarks.bound_to(self.goal)(start) as u32;
        (self.costs[start], self.is_open[start], self.last) = (0.0, true, self.current);
        self.reached.push(start as u32);
        self.buckets[self.current as usize % ring].push(start as u32);
    }

    pub fn is_over(&self, padded: &PaddedGrid) -> bool {
        // The margin is for rounding.
        let bucket_of_goal = self.costs[self.goal] / padded.lowest + 1e-3;
        self.current > self.last || f64::from(self.current) > bucket_of_goal
    }

    /// Expands whole waves until it has expanded `enough` nodes, or is over. Returns how many.
    #[inline(never)]
    pub fn run(&mut self, padded: &PaddedGrid, landmarks: &Landmarks, enough: usize) -> usize {
        let (bound, ring) = (landmarks.bound_to(self.goal), self.buckets.len() - 1);
        let (per_cost, mut done) = (1.0 / padded.lowest, 0);
        while done < enough && !self.is_over(padded) {
            let Self { wave, improving, due, is_open, buckets, .. } = self;
            let (costs, is_open) = (&mut self.costs[..], &mut is_open[..]);
            wave.clear();
            std::mem::swap(wave, &mut buckets[self.current as usize & ring]);
            retain_branchless(wave, |cell| std::mem::take(&mut is_open[cell]));
            done += wave.len();

            improving.resize(wave.len(), 0);
            relax(padded, costs, wave, improving);
            let improved = padded.follow(wave, improving, &mut self.improved);
            due.resize(improved.len(), 0);
            let current = self.current;
            for (&cell, due) in improved.iter().zip(&mut *due) {
                is_open[cell as usize] = true;
                *due = ((costs[cell as usize] * per_cost + bound(cell as usize)) as u32).max(current);
            }
            for (&cell, &bucket) in improved.iter().zip(&*due) {
                buckets[bucket as usize & ring].push(cell);
                self.last = self.last.max(bucket);
            }
            self.reached.extend_from_slice(improved);
            while self.current <= self.last && buckets[self.current as usize & ring].is_empty() {
                self.current += 1;
            }
        }
        done
    }

    /// The lowest cost found for a cell.
    #[inline(always)]
    pub fn cost(&self, cell: Cell) -> f64 {
        self.costs[(cell.y + 1) as usize * self.stride + (cell.x + 1) as usize]
    }

    /// Each cell reached, once.
    pub fn reached(&self) -> impl Iterator<Item = Cell> {
        let (mut reached, stride) = (self.reached.clone(), self.stride as i32);
        reached.sort_unstable();
        reached.dedup();
        reached.into_iter().map(move |index| Cell::new(index as i32 % stride, index as i32 / stride) - 1)
    }
}

/// For each set of open steps, half the length of each step. The others are infinite.
static HALF_LENGTHS: [[f64; 8]; 256] = {
    let (mut table, mut index) = ([[f64::INFINITY; 8]; 256], 0);
    while index < 256 * 8 {
        let (ways, way) = (index / 8, index % 8);
        if ways >> way & 1 != 0 {
            table[ways][way] = half_length(way);
        }
        index += 1;
    }
    table
};

/// Lowers the costs round each cell of a wave, and notes the steps that did so.
#[inline(never)]
fn relax(padded: &PaddedGrid, costs: &mut [f64], wave: &[u32], improving: &mut [u8]) {
    // The narrow type shows the compiler that nothing overflows, which spares most bounds checks.
    let stride = usize::from(padded.stride as u16);
    for (&here, improving) in wave.iter().zip(improving) {
        let (half_lengths, first) =
            (&HALF_LENGTHS[usize::from(padded.steps[here as usize])], here as usize - stride - 1);
        let (known, ground) = (&mut costs[first..][..2 * stride + 3], &padded.costs[first..][..2 * stride + 3]);
        let (cost, own, mut better) = (known[stride + 1], f64::from(ground[stride + 1]), 0);
        for way in (0..8).rev() {
            let there = (STEPS[way].y + 1) as usize * stride + (STEPS[way].x + 1) as usize;
            let (total, old) = (cost + half_lengths[way] * (own + f64::from(ground[there])), known[there]);
            known[there] = if total < old { total } else { old };
            better = 2 * better + u8::from(total < old);
        }
        *improving = better;
    }
}
