//! Clearance maps: where a body of one size can stand.

use std::sync::OnceLock;

use glam::IVec2;

use super::Cell;
use super::bits::BitGrid;
use super::regions::Regions;

/// The four straight steps. Each is a quarter turn to the right of the one before.
pub(super) const HEADINGS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// How many cells wide a gap must be for a body of this radius.
pub(super) fn span_of(radius: f32) -> usize {
    // Hot, and most bodies are small. NaN counts as small.
    if radius > 0.5 { (2.0 * radius).ceil() as usize } else { 1 }
}

/// The map turned so that one heading runs along the rows: the next bit is ahead, and the next row is to the right.
#[derive(Clone)]
pub(super) struct View {
    pub bits: BitGrid,
    /// The bit of cell (0, 0), and how far a step in x and in y moves from it.
    origin: i32,
    steps: IVec2,
}

impl View {
    /// One for each of the [`HEADINGS`]. The first holds `rows` as they are.
    pub fn all(rows: BitGrid, size: IVec2) -> [Self; 4] {
        let down = rows.rotated(size);
        let left = down.rotated(IVec2::new(size.y, size.x));
        let up = left.rotated(size);
        [(rows, 0), (down, 1), (left, 2), (up, 3)].map(|(bits, heading)| {
            let heading = HEADINGS[heading];
            let origin = bits.index((-turned(size - 1, heading)).max(IVec2::ZERO)) as i32;
            Self { origin, steps: heading + heading.perp() * bits.stride() as i32, bits }
        })
    }

    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        (self.origin + cell.dot(self.steps)) as usize
    }
}

/// An offset as so many cells ahead and so many to the right.
fn turned(offset: IVec2, heading: IVec2) -> IVec2 {
    IVec2::new(offset.dot(heading), offset.dot(heading.perp()))
}

/// The map as a body of one span meets it. Searches treat every body as one cell on its own `Clearance`.
#[derive(Clone)]
pub(super) struct Clearance {
    /// Set where the body fits. One for each of the [`HEADINGS`], so that the same code scans every way.
    pub views: [View; 4],
    pub span: usize,
    size: IVec2,
    regions: OnceLock<Regions>,
}

impl Clearance {
    /// That of a one-cell body.
    pub fn new(open: BitGrid, size: IVec2) -> Self {
        Self { views: View::all(open, size), span: 1, size, regions: OnceLock::new() }
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, open: bool) {
        for view in &mut self.views {
            view.bits.set(view.index(cell), open);
        }
        self.regions = OnceLock::new();
    }

    /// From the clearance of a one-cell body, that of a wider one. An even span reaches further right and down.
    pub fn widened(&self, span: usize) -> Self {
        let corners = [-((span as i32 - 1) / 2), span as i32 / 2].map(IVec2::splat);
        let views = std::array::from_fn(|heading| {
            let ([a, b], view) = (corners.map(|corner| turned(corner, HEADINGS[heading])), &self.views[heading]);
            View { bits: view.bits.eroded(a.min(b), a.max(b)), ..*view }
        });
        Self { views, span, size: self.size, regions: OnceLock::new() }
    }

    /// The view that is not turned.
    pub fn rows(&self) -> &BitGrid {
        &self.views[0].bits
    }

    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        let inside = (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32;
        inside && self.rows().get(self.rows().index(cell))
    }

    /// `None` where the body does not fit.
    pub fn region(&self, cell: Cell) -> Option<u32> {
        self.is_open(cell).then(|| self.regions().of(self.rows(), cell))
    }

    /// The open cell nearest to `goal`, in one region or in any.
    pub fn nearest(&self, goal: Cell, region: Option<u32>) -> Option<Cell> {
        if self.is_open(goal) && (region.is_none() || region == self.region(goal)) {
            return Some(goal);
        }
        self.regions().nearest(self.rows(), goal, region)
    }

    fn regions(&self) -> &Regions {
        self.regions.get_or_init(|| Regions::new(self.rows(), self.size))
    }
}
