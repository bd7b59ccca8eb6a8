//! Cost borders: the open cells that have an open neighbour of another cost. Between them the ground is uniform, so
//! weighted jump point search can jump from one to the next.

use glam::IVec2;

use super::bits::BitGrid;
use super::clearance::View;
use super::{Cell, Grid, cells_between};

#[derive(Clone)]
pub(super) struct Borders {
    /// Laid out as those of a [`Clearance`](super::clearance::Clearance).
    pub views: [View; 4],
    pub count: usize,
}

impl Borders {
    /// `costs` are in row order. They may be left out if all open cells cost the same.
    pub fn new(open: &BitGrid, costs: &[f32], size: IVec2) -> Self {
        let (mut borders, width) = (BitGrid::new(size.x, size.y), size.x as usize);
        for (row, y) in costs.chunks(width.max(1)).zip(0..) {
            // Each pair of neighbours once. A step off the side of the map ends on a clear bit.
            for step in [Cell::X, Cell::Y, Cell::ONE, Cell::new(-1, 1)] {
                let [here, there] = [Cell::ZERO, step].map(|offset| open.index(Cell::new(0, y) + offset));
                let ahead = costs.get(((y + step.y) * size.x + step.x) as usize..).unwrap_or_default();
                for (x, _) in row.iter().zip(ahead).enumerate().filter(|(_, (a, b))| a != b) {
                    if open.get(here + x) && open.get(there + x) {
                        borders.set(here + x, true);
                        borders.set(there + x, true);
                    }
                }
            }
        }
        Self { count: borders.count_ones(), views: View::all(borders, size) }
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.views[0].bits.get(self.views[0].index(cell))
    }

    /// The cell is on the grid.
    #[inline]
    pub fn set(&mut self, cell: Cell, is_border: bool) {
        if self.contains(cell) != is_border {
            self.count = if is_border { self.count + 1 } else { self.count - 1 };
            self.views.iter_mut().for_each(|view| view.bits.set(view.index(cell), is_border));
        }
    }
}

pub(super) fn is_border(grid: &Grid, cell: Cell) -> bool {
    let differs = |other| grid.is_walkable(other) && grid.terrain(other).cost != grid.terrain(cell).cost;
    grid.is_walkable(cell) && cells_between(cell - 1, cell + 1).any(differs)
}
