//! Connected components: which open cells connect to which.
//!
//! Whole runs of a row are labelled, not cells, so labelling takes time by the map's detail and not by its area.
//! No step cuts a corner, so four-way and eight-way movement share the same regions.

use glam::IVec2;

use super::Cell;
use super::bits::{BitGrid, set_bits};

/// Open cells side by side in one row, `first..=last`.
#[derive(Clone, Copy)]
struct Run {
    first: u16,
    last: u16,
    region: u32,
}

#[derive(Clone)]
pub(super) struct Regions {
    /// In row order.
    runs: Vec<Run>,
    /// For each word of the bits, how many runs start before it.
    runs_before: Vec<u32>,
    /// The top left and bottom right cells of each region's bounding box.
    bounds: Vec<(Cell, Cell)>,
    size: IVec2,
}

impl Regions {
    pub fn new(open: &BitGrid, size: IVec2) -> Self {
        let mut regions = Self { runs: Vec::new(), runs_before: vec![0; open.word_count()], bounds: Vec::new(), size };
        let mut above = 0;
        for y in 0..size.y {
            let row = regions.runs.len();
            regions.add_row(open, y);
            regions.join_rows(above, row);
            above = row;
        }
        let after_last = open.index(Cell::new(0, size.y)) / 64;
        regions.runs_before[after_last..].fill(regions.runs.len() as u32);
        regions.number_regions(open);
        regions
    }

    /// Until `number_regions`, a run's `region` is the index of an earlier run that it connects to, or its own.
    fn add_row(&mut self, open: &BitGrid, y: i32) {
        let first_word = open.index(Cell::new(0, y)) / 64;
        let mut unfinished = self.runs.len();
        for word in first_word..first_word + open.stride() / 64 {
            self.runs_before[word] = self.runs.len() as u32;
            let x = (word - first_word) as u32 * 64;
            for bit in set_bits(run_starts(open, word)) {
                self.runs.push(Run { first: (x + bit) as u16, last: 0, region: self.runs.len() as u32 });
            }
            for bit in set_bits(!open.word(word) & left_neighbours(open, word)) {
                self.runs[unfinished].last = (x + bit - 1) as u16;
                unfinished += 1;
            }
        }
    }

    /// Unites the overlapping runs of the last two rows, which begin at these indices.
    fn join_rows(&mut self, mut above: usize, row: usize) {
        let mut below = row;
        while above < row && below < self.runs.len() {
            let (upper, lower) = (self.runs[above], self.runs[below]);
            if upper.first.max(lower.first) <= upper.last.min(lower.last) {
                let (a, b) = (self.root(above), self.root(below));
                self.runs[a.max(b)].region = a.min(b) as u32;
            }
            above += usize::from(upper.last <= lower.last);
            below += usize::from(lower.last <= upper.last);
        }
    }

    fn root(&mut self, mut run: usize) -> usize {
        while self.runs[run].region as usize != run {
            let grandparent = self.runs[self.runs[run].region as usize].region;
            self.runs[run].region = grandparent;
            run = grandparent as usize;
        }
        run
    }

    fn number_regions(&mut self, open: &BitGrid) {
        for y in 0..self.size.y {
            for index in self.row(open, y) {
                let run = self.runs[index];
                let (first, last) = (Cell::new(run.first.into(), y), Cell::new(run.last.into(), y));
                self.runs[index].region = if run.region as usize == index {
                    self.bounds.push((first, last));
                    self.bounds.len() as u32 - 1
                } else {
                    let region = self.runs[run.region as usize].region;
                    let (min, max) = &mut self.bounds[region as usize];
                    (*min, *max) = (min.min(first), max.max(last));
                    region
                };
            }
        }
    }

    fn row(&self, open: &BitGrid, y: i32) -> std::ops::Range<usize> {
        let start = |y| self.runs_before[open.index(Cell::new(0, y)) / 64] as usize;
        start(y)..start(y + 1)
    }

    /// How many runs start at this cell or before it, in row order.
    fn runs_up_to(&self, open: &BitGrid, cell: Cell) -> usize {
        let index = open.index(cell);
        let in_word = run_starts(open, index / 64) << (63 - index % 64);
        (self.runs_before[index / 64] + in_word.count_ones()) as usize
    }

    /// The region of an open cell.
    pub fn of(&self, open: &BitGrid, cell: Cell) -> u32 {
        self.runs[self.runs_up_to(open, cell) - 1].region
    }

    /// The open cell nearest to `goal`, in one region or in any. Ties go to the first in row order.
    pub fn nearest(&self, open: &BitGrid, goal: Cell, region: Option<u32>) -> Option<Cell> {
        self.runs.first()?;
        let (min, max) = region.map_or((Cell::ZERO, self.size - 1), |region| self.bounds[region as usize]);
        let start = goal.clamp(min, max);
        let distance = |x: i32, y: i32| u64::from(x.abs_diff(goal.x)).pow(2) + u64::from(y.abs_diff(goal.y)).pow(2);
        let mut best = (u64::MAX, 0, 0);
        let (mut up, mut down) = ((min.y..=start.y).rev().peekable(), (start.y + 1..=max.y).peekable());
        loop {
            let near = |y: &i32| distance(start.x, *y) <= best.0;
            let rows = [up.next_if(near), down.next_if(near)];
            if rows == [None, None] {
                return Some(Cell::new(best.2, best.1));
            }
            for y in rows.into_iter().flatten() {
                let (row, split) = (self.row(open, y), self.runs_up_to(open, Cell::new(start.x, y)));
                // Going outwards, the first run that is wanted or too far ends the scan.
                let mut ends_scan = |run: &Run| {
                    let x = start.x.clamp(run.first.into(), run.last.into());
                    let wanted = region.is_none_or(|region| region == run.region);
                    if wanted {
                        best = best.min((distance(x, y), y, x));
                    }
                    wanted || distance(x, y) > best.0
                };
                self.runs[row.start..split].iter().rev().any(&mut ends_scan);
                self.runs[split..row.end].iter().any(&mut ends_scan);
            }
        }
    }
}

fn left_neighbours(open: &BitGrid, word: usize) -> u64 {
    open.word(word) << 1 | open.word(word - 1) >> 63
}

fn run_starts(open: &BitGrid, word: usize) -> u64 {
    open.word(word) & !left_neighbours(open, word)
}
