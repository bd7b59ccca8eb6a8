//! Where a body of one size can stand.

use std::sync::OnceLock;

use glam::{IVec2, Vec2Swizzles};

use super::Cell;
use super::bits::Bits;
use super::regions::Regions;

/// How many cells wide a gap must be for a body of this radius.
pub(super) fn span_of(radius: f32) -> usize {
    // Hot, and most bodies are small. NaN counts as small.
    if radius > 0.5 { (2.0 * radius).ceil() as usize } else { 1 }
}

/// The map as a body of one span meets it. Searches treat every body as one cell on its own `Clearance`.
#[derive(Clone)]
pub(super) struct Clearance {
    /// Set where the body fits.
    pub rows: Bits,
    /// The same with x and y swapped, so that a column is as quick to scan as a row.
    pub columns: Bits,
    size: IVec2,
    regions: OnceLock<Regions>,
}

impl Clearance {
    /// With every cell closed.
    pub fn new(size: IVec2) -> Self {
        Self { rows: Bits::new(size.x, size.y), columns: Bits::new(size.y, size.x), size, regions: OnceLock::new() }
    }

    pub fn set(&mut self, cell: Cell, open: bool) {
        self.rows.set(cell, open);
        self.columns.set(cell.yx(), open);
        self.regions.take();
    }

    /// From the clearance of a one-cell body, that of a wider one. An even span reaches further right and down.
    pub fn widened(&self, span: usize) -> Self {
        let offsets = -((span as i32 - 1) / 2)..=span as i32 / 2;
        let (rows, columns) = (self.rows.eroded(offsets.clone()), self.columns.eroded(offsets));
        Self { rows, columns, size: self.size, regions: OnceLock::new() }
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32 && self.rows.get(cell)
    }

    /// `None` where the body does not fit.
    pub fn region(&self, cell: Cell) -> Option<u32> {
        self.is_open(cell).then(|| self.regions().of(&self.rows, cell))
    }

    /// The open cell nearest to `goal`, in one region or in any.
    pub fn nearest(&self, goal: Cell, region: Option<u32>) -> Option<Cell> {
        if self.is_open(goal) && (region.is_none() || region == self.region(goal)) {
            return Some(goal);
        }
        self.regions().nearest(&self.rows, goal, region)
    }

    fn regions(&self) -> &Regions {
        self.regions.get_or_init(|| Regions::new(&self.rows, self.size))
    }
}
