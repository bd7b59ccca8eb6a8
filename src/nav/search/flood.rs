//! Dijkstra's algorithm over a whole grid, with Dial's buckets, for the distances from a landmark. They are counted
//! in steps on the cheapest ground, and dear ground is undercounted.

use glam::Vec4;

use super::astar::STEPS;
use super::padded_grid::{PaddedGrid, retain_branchless};
use crate::nav::bits::set_bits;

/// Each is a step deep. Ground counts as costing at most half this many steps.
const BUCKETS: usize = 128;

pub(super) struct Flood {
    /// By index of the padded grid. Infinite where it has not been.
    pub distances: Vec<f32>,
    is_settled: Vec<bool>,
    /// Half of a straight step on each cell.
    halves: Vec<f32>,
    /// For each set of open steps, their lengths as three rows of cells. The others are infinite.
    lengths: Vec<[Vec4; 3]>,
    /// For each set of cells in those rows, the steps that lead to them.
    steps_to: Vec<u8>,
    /// A ring. No step ends in the bucket that it starts from, so a bucket needs no sorting.
    buckets: [Vec<u32>; BUCKETS],
    current: usize,
    waiting: usize,
}

impl Flood {
    pub fn new(padded: &PaddedGrid) -> Self {
        let half_of = |&cost: &f32| (cost / padded.lowest as f32).clamp(1.0, (BUCKETS / 2) as f32) / 2.0;
        let places = STEPS.map(|step| ((step.y + 1) as usize, (step.x + 1) as usize));
        let lengths_of = |ways| {
            let mut rows = [Vec4::INFINITY; 3];
            for way in set_bits(ways).map(|way| way as usize) {
                rows[places[way].0][places[way].1] = STEPS[way].as_vec2().length();
            }
            rows
        };
        let steps_to = |cells: usize| {
            places.iter().rfold(0, |ways, (row, column)| ways << 1 | (cells >> (4 * row + column) & 1) as u8)
        };
        Self {
            distances: vec![f32::INFINITY; padded.costs.len()],
            is_settled: vec![false; padded.costs.len()],
            halves: padded.costs.iter().map(half_of).collect(),
            lengths: (0..256).map(lengths_of).collect(),
            steps_to: (0..1 << 11).map(steps_to).collect(),
            buckets: std::array::from_fn(|_| Vec::new()),
            current: 0,
            waiting: 0,
        }
    }

    pub fn start(&mut self, source: usize) {
        self.distances.fill(f32::INFINITY);
        self.is_settled.fill(false);
        self.distances[source] = 0.0;
        self.buckets[0].push(source as u32);
        (self.current, self.waiting) = (0, 1);
    }

    pub fn is_complete(&self) -> bool {
        self.waiting == 0
    }

    /// Settles whole buckets until it has settled `enough` cells, or is complete. Returns how many.
    #[inline(never)]
    pub fn run(&mut self, padded: &PaddedGrid, enough: usize) -> usize {
        let (distances, halves, is_settled) = (&mut self.distances[..], &self.halves[..], &mut self.is_settled[..]);
        let (mut wave, mut improving, mut buffer, mut done) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let stride = usize::from(padded.stride as u16);
        while done < enough && self.waiting > 0 {
            wave.clear();
            std::mem::swap(&mut wave, &mut self.buckets[self.current % BUCKETS]);
            self.current += 1;
            self.waiting -= wave.len();
            retain_branchless(&mut wave, |cell| !std::mem::replace(&mut is_settled[cell], true));
            done += wave.len();

            improving.resize(wave.len(), 0);
            for (&here, improving) in wave.iter().zip(&mut improving) {
                let (lengths, first) =
                    (&self.lengths[usize::from(padded.steps[here as usize])], here as usize - stride - 1);
                let (known, halves) = (&mut distances[first..][..2 * stride + 4], &halves[first..][..2 * stride + 4]);
                let (distance, half, mut better) = (known[stride + 1], halves[stride + 1], 0);
                for (row, &lengths) in lengths.iter().enumerate() {
                    let totals = distance + (half + Vec4::from_slice(&halves[row * stride..][..4])) * lengths;
                    let known = &mut known[row * stride..][..4];
                    let old = Vec4::from_slice(known);
                    totals.min(old).write_to_slice(known);
                    better |= totals.cmplt(old).bitmask() << (4 * row);
                }
                *improving = self.steps_to[better as usize];
            }
            let improved = padded.follow(&wave, &improving, &mut buffer);
            self.waiting += improved.len();
            for &there in improved {
                self.buckets[distances[there as usize] as i32 as usize % BUCKETS].push(there);
            }
        }
        done
    }
}
