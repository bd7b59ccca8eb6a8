//! The box collider: an upright square against the tiles. A square, unlike a circle, does not roll off ledges.

use std::ops::Range;

use glam::Vec2;

use crate::nav::{Cell, Grid, Terrain};

/// Tiles. An overlap thinner than this is only touching, so rounding never wedges a body into a gap of its own size.
pub(super) const SKIN: f32 = 0.001;

/// The grid as a body of one size meets it.
#[derive(Clone, Copy)]
pub(crate) struct Collider<'a> {
    pub grid: &'a Grid,
    /// Half the body's side, in tiles.
    pub radius: f32,
}

/// Whether a small body can stand in a cell.
pub(crate) fn has_floor(grid: &Grid, cell: Cell) -> bool {
    Collider { grid, radius: 0.0 }.is_floor(cell.x, cell.y + 1)
}

impl Collider<'_> {
    /// The columns or rows that a body covers. Positions on the grid are positive, so truncating rounds down.
    #[inline]
    fn span(self, center: f32) -> Range<i32> {
        (center - self.radius + SKIN) as i32..(center + self.radius - SKIN) as i32 + 1
    }

    /// To a body, a pit is as solid as a wall.
    #[inline]
    pub(super) fn is_solid(self, x: i32, y: i32) -> bool {
        !self.grid.terrain(Cell::new(x, y)).is_walkable()
    }

    /// Whether a cell's top edge can be stood on. A ladder's can at its top, and where it passes through a floor.
    #[inline]
    pub(super) fn is_floor(self, x: i32, y: i32) -> bool {
        let at = |x, y| self.grid.terrain(Cell::new(x, y));
        let is_surface = |x| (self.is_solid(x, y) || at(x, y).platform) && !self.is_solid(x, y - 1);
        let here = at(x, y);
        !here.is_walkable()
            || here.platform
            || here.ladder && (!at(x, y - 1).ladder || is_surface(x - 1) || is_surface(x + 1))
    }

    /// Whether a body at `pos` overlaps no wall.
    pub fn fits(self, pos: Vec2) -> bool {
        pos.min_element() - self.radius + SKIN >= 0.0
            && self.span(pos.y).all(|y| self.span(pos.x).all(|x| !self.is_solid(x, y)))
    }

    /// Whether a body at `x` would rest on the top edge of `row`.
    #[inline]
    pub(super) fn has_floor(self, x: f32, row: i32) -> bool {
        self.span(x).any(|column| self.is_floor(column, row))
    }

    /// The row that holds a body's feet. When it stands, the floor is the next row down.
    #[inline]
    pub(super) fn feet_row(self, pos: Vec2) -> i32 {
        self.span(pos.y).end - 1
    }

    /// Whether a body at `pos` has a floor right under its feet.
    pub(super) fn is_standing(self, pos: Vec2) -> bool {
        let floor = self.feet_row(pos) + 1;
        pos.y + self.radius + SKIN >= floor as f32 && self.has_floor(pos.x, floor)
    }

    /// The column of a ladder that a body at `pos` can hold: one at its middle, or within a wide body's arms.
    pub(super) fn ladder_at(self, pos: Vec2) -> Option<i32> {
        let arms = (self.radius - 0.5).max(0.0);
        ((pos.x - arms) as i32..(pos.x + arms) as i32 + 1)
            .find(|&x| self.span(pos.y).any(|y| self.grid.terrain(Cell::new(x, y)).ladder))
    }

    /// The ground of a body on foot at `pos`: the cell that it wades in, or else the one it stands on.
    #[inline]
    pub(super) fn ground_at(self, pos: Vec2) -> Terrain {
        let cell = Cell::new(pos.x as i32, self.feet_row(pos));
        let (around, below) = (self.grid.terrain(cell), self.grid.terrain(cell + Cell::Y));
        let is_plain = around.cost == 1.0 && around.speed.is_none_or(|speed| speed == 1.0);
        if is_plain && (!below.is_walkable() || below.platform) { below } else { around }
    }

    /// Moves sideways by `dx`, or up to a wall. True if a wall stopped it.
    #[inline]
    pub fn slide(self, pos: &mut Vec2, dx: f32) -> bool {
        let height = pos.y;
        self.sweep(&mut pos.x, dx, |x| self.span(height).any(|y| self.is_solid(x, y)))
    }

    /// Moves up by `distance`, or up to a ceiling. True if a ceiling stopped it.
    #[inline]
    pub(super) fn rise(self, pos: &mut Vec2, distance: f32) -> bool {
        let middle = pos.x;
        self.sweep(&mut pos.y, -distance, |y| self.span(middle).any(|x| self.is_solid(x, y)))
    }

    /// Moves down by `distance`, or down to a floor; `through` passes all but solid ones. True if it landed.
    #[inline]
    pub(super) fn sink(self, pos: &mut Vec2, distance: f32, through: bool) -> bool {
        let middle = pos.x;
        self.sweep(&mut pos.y, distance.max(f32::MIN_POSITIVE), |y| {
            self.span(middle).any(|x| if through { self.is_solid(x, y) } else { self.is_floor(x, y) })
        })
    }

    /// Moves along one axis, testing each line of cells that the leading edge comes to. The map's edge ends any move.
    #[inline(always)]
    fn sweep(self, center: &mut f32, by: f32, blocks: impl Fn(i32) -> bool) -> bool {
        let from = *center;
        *center += by;
        if by > 0.0 {
            let mut line = self.span(from).end;
            while line as f32 <= *center + self.radius + SKIN / 2.0 {
                if blocks(line) {
                    *center = line as f32 - self.radius;
                    return true;
                }
                line += 1;
            }
        } else if by < 0.0 {
            let mut line = self.span(from).start;
            while line as f32 > *center - self.radius {
                if blocks(line - 1) {
                    *center = line as f32 + self.radius;
                    return true;
                }
                line -= 1;
            }
        }
        false
    }

    /// The nearest place to `pos` where the body fits, if there is one within its own size and a tile.
    pub fn nearest_fit(self, pos: Vec2) -> Option<Vec2> {
        let reach = (2.0 * self.radius) as i32 + 2;
        let choices = move |center: f32| {
            let lines = (center as i32 - reach..=center as i32 + reach).map(|line| line as f32);
            lines.flat_map(move |line| [line - self.radius, line + self.radius]).chain([center])
        };
        let mut nearest: Option<Vec2> = None;
        for place in choices(pos.y).flat_map(|y| choices(pos.x).map(move |x| Vec2::new(x, y))) {
            if nearest.is_none_or(|best| place.distance_squared(pos) < best.distance_squared(pos)) && self.fits(place) {
                nearest = Some(place);
            }
        }
        nearest
    }
}
