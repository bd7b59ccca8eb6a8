//! A copy of a grid for one size of body, with a margin all round, so that a step is an addition and needs no test.
//!
//! The searches over it take a wave of cells at a time through a few short loops. Whether a step lowers a cost cannot
//! be predicted. This way nothing branches on it, and many reads of memory are under way at once.

use super::astar::{STEPS, open_steps};
use crate::nav::bits::set_bits;
use crate::nav::clearance::Clearance;
use crate::nav::{Cell, Grid};

pub(super) struct PaddedGrid {
    /// How far apart a cell and the one below it are.
    pub stride: usize,
    pub costs: Vec<f32>,
    /// For each cell, a bit for each of the [`STEPS`] that can be taken from it.
    pub steps: Vec<u8>,
    /// Of the costs of walkable cells.
    pub lowest: f64,
    pub highest: f64,
    /// For each set of steps, what they add to an index, and how many they are.
    offsets: Vec<([i32; 8], usize)>,
}

impl PaddedGrid {
    pub fn new(grid: &Grid, open: &Clearance, diagonal: bool) -> Self {
        let (width, ways) = (grid.width() as usize, if diagonal { 0xff } else { 0x0f });
        let (stride, lowest, highest) = (width + 2, grid.lowest_cost().into(), grid.highest_cost().into());
        let offsets_of = |ways: u64| {
            let mut offsets = set_bits(ways).map(|way| STEPS[way as usize].dot(Cell::new(1, stride as i32)));
            (std::array::from_fn(|_| offsets.next().unwrap_or(0)), ways.count_ones() as usize)
        };
        // One more, since a flood reads four cells at a time.
        let (count, offsets) = (stride * (grid.height() as usize + 2) + 1, (0..256).map(offsets_of).collect());
        let mut padded = Self { stride, costs: vec![0.0; count], steps: vec![0; count], lowest, highest, offsets };
        for (row, y) in grid.costs().chunks(width).zip(0..) {
            let first = padded.index(Cell::new(0, y));
            padded.costs[first..first + width].copy_from_slice(row);
            for (steps, x) in padded.steps[first..first + width].iter_mut().zip(0..) {
                *steps = open_steps(open.rows(), Cell::new(x, y)) & ways;
            }
        }
        padded
    }

    pub fn index(&self, cell: Cell) -> usize {
        (cell.y + 1) as usize * self.stride + (cell.x + 1) as usize
    }

    /// The cells that each cell of a wave leads to by its set of steps. They are written into `buffer`.
    #[inline(always)]
    pub fn follow<'a>(&self, wave: &[u32], steps: &[u8], buffer: &'a mut Vec<u32>) -> &'a [u32] {
        buffer.resize(buffer.len().max(8 * wave.len()), 0);
        let mut count = 0;
        for (&here, &ways) in wave.iter().zip(steps) {
            let (offsets, more) = self.offsets[usize::from(ways)];
            buffer[count..count + 8].copy_from_slice(&offsets.map(|offset| here.wrapping_add_signed(offset)));
            count += more;
        }
        &buffer[..count]
    }
}

/// `Vec::retain`, with no branch on what is kept.
#[inline(always)]
pub(super) fn retain_branchless(cells: &mut Vec<u32>, mut is_kept: impl FnMut(usize) -> bool) {
    let mut count = 0;
    for index in 0..cells.len() {
        let cell = cells[index];
        cells[count] = cell;
        count += usize::from(is_kept(cell as usize));
    }
    cells.truncate(count);
}
