//! Footholds, the nodes of the navigation graph: where a body can rest, and the walks and climbs between them.

use glam::Vec2;

use super::body::{Body, Footing};
use super::collider::{Collider, SKIN};
use crate::nav::{Cell, cell_of};

/// A place to stand or hang, with the feet at the bottom edge of `cell`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Foothold {
    pub cell: Cell,
    /// The body's centre: over the middle of the cell, or as near as a wall lets it be.
    pub pos: Vec2,
    /// On a ladder, with no floor.
    pub hanging: bool,
}

impl Foothold {
    pub(super) fn body(self) -> Body {
        Body::resting(self.pos, if self.hanging { Footing::Ladder } else { Footing::Ground })
    }

    /// A body at rest at the same height, but at `x`.
    pub(super) fn body_at(self, x: f32) -> Body {
        Self { pos: self.pos.with_x(x), ..self }.body()
    }
}

impl Collider<'_> {
    #[inline]
    pub fn foothold(self, cell: Cell) -> Option<Foothold> {
        if self.is_solid(cell.x, cell.y) {
            return None;
        }
        let (left, y) = (cell.x as f32, (cell.y + 1) as f32 - self.radius);
        let mut pos = Vec2::new(left + 0.5, y);
        if self.radius <= 0.5 {
            // Only this cell and the one below can matter.
            let hanging = !self.is_floor(cell.x, cell.y + 1);
            return (!hanging || self.grid.terrain(cell).ladder).then_some(Foothold { cell, pos, hanging });
        }
        if !self.fits(pos) {
            let flush = self.radius.fract();
            let places = [flush, (1.0 - flush).fract()].map(|offset| Vec2::new(left + offset, y));
            pos = places.into_iter().find(|&at| self.fits(at))?;
        }
        let hanging = !self.has_floor(pos.x, cell.y + 1);
        (!hanging || self.ladder_at(pos).is_some()).then_some(Foothold { cell, pos, hanging })
    }

    /// The foothold that a body is at, unless it is in the air.
    pub fn locate(self, body: &Body) -> Option<Foothold> {
        let cell = Cell::new(body.pos.x as i32, self.feet_row(body.pos));
        let toward = if body.pos.x.fract() < 0.5 { -Cell::X } else { Cell::X };
        match body.footing {
            Footing::Air => None,
            // On the very edge of a floor, the middle of the body is past the last foothold.
            Footing::Ground => [cell, cell + toward, cell - toward].into_iter().find_map(|cell| {
                self.foothold(cell).filter(|hold| !hold.hanging && self.can_walk(body.pos, hold.pos.x))
            }),
            Footing::Ladder => {
                let above = cell - Cell::Y;
                let rows = if body.pos.y + self.radius > cell.y as f32 + 0.5 { [cell, above] } else { [above, cell] };
                (rows.into_iter().chain(rows.map(|cell| cell + toward)))
                    .find_map(|cell| self.foothold(cell).filter(|hold| self.can_climb(body.pos, hold.pos)))
            }
        }
    }

    /// The foothold one step to the left (-1) or right (1), along a floor or across ladders.
    pub(super) fn beside(self, from: Foothold, side: i32) -> Option<Foothold> {
        let to = self.foothold(from.cell + Cell::X * side)?;
        let passable = match (from.hanging, to.hanging) {
            (false, false) => self.can_walk(from.pos, to.pos.x),
            (true, true) => self.ladder_at(from.pos.midpoint(to.pos)).is_some(),
            _ => false,
        };
        passable.then_some(to)
    }

    /// The foothold one rung up (-1) or down (1).
    pub(super) fn rung(self, from: Foothold, side: i32) -> Option<Foothold> {
        self.ladder_at(from.pos + Vec2::Y * (side.max(0) as f32 * 4.0 * SKIN))?;
        self.foothold(from.cell + Cell::Y * side).filter(|to| self.can_climb(from.pos, to.pos))
    }

    /// The footholds that one step of a walk or a climb leads to.
    pub(super) fn steps(self, from: Foothold) -> impl Iterator<Item = Foothold> + use<> {
        [self.beside(from, -1), self.beside(from, 1), self.rung(from, -1), self.rung(from, 1)].into_iter().flatten()
    }

    /// Whether the floor is unbroken from `from` to `x`, which is at most a tile and a half away.
    fn can_walk(self, from: Vec2, x: f32) -> bool {
        // Any gap that a body falls into has its middle on a multiple of half a tile.
        let floor = self.feet_row(from) + 1;
        let mut halves = (2.0 * from.x.min(x)) as i32 + 1..=(2.0 * from.x.max(x)) as i32;
        let mut end = from;
        self.slide(&mut end, x - from.x);
        (end.x - x).abs() < SKIN && halves.all(|half| self.has_floor(half as f32 / 2.0, floor))
    }

    /// Whether a body can climb from one place to another nearby, moving both ways at once until it is there.
    fn can_climb(self, from: Vec2, to: Vec2) -> bool {
        let clear = self.fits(Vec2::new(to.x, from.y)) || self.fits(Vec2::new(from.x, to.y));
        let holds = |x, y| self.ladder_at(Vec2::new(x, y)).is_some();
        // Just inside both ends, since a body that stands on a ladder's top is not holding it.
        let (top, bottom) = (from.y.min(to.y) + 4.0 * SKIN, from.y.max(to.y) - 4.0 * SKIN);
        let held = || [top, top.midpoint(bottom), bottom].into_iter().all(|y| holds(from.x, y) && holds(to.x, y));
        clear && (self.is_standing(to) || holds(to.x, to.y)) && (top > bottom || held())
    }

    /// The footholds that follow `from` on one side, in order.
    pub(super) fn along(self, from: Foothold, side: i32) -> impl Iterator<Item = Foothold> {
        std::iter::successors(self.beside(from, side), move |&hold| self.beside(hold, side))
    }

    /// Whether a body gets from one foothold to another by going sideways alone.
    pub(super) fn in_line(self, from: Foothold, to: Cell) -> bool {
        let gap = to.x - from.cell.x;
        from.cell == to
            || from.cell.y == to.y && self.along(from, gap.signum()).nth(gap.unsigned_abs() as usize - 1).is_some()
    }

    /// How far to one side of a foothold, up to a tile, a body can stand. True if the floor ends there.
    pub(super) fn drop_off(self, from: Foothold, side: f32) -> (f32, bool) {
        let mut end = from.pos;
        self.slide(&mut end, side * (1.0 + self.radius.min(0.5)));
        // The first place where the trailing edge has left a column, and nothing else holds the body up.
        let heel = from.pos.x - side * (self.radius - SKIN);
        let line = (heel as i32 + i32::from(side > 0.0)) as f32;
        let clear = [line, line + side].map(|line| line + side * self.radius).into_iter();
        clear
            .filter(|x| (end.x - x) * side > -SKIN)
            .find(|&x| !self.has_floor(x, from.cell.y + 1))
            .map_or((end.x, false), |x| (x, true))
    }

    /// Where a pacing body turns, against a wall, or over the last cell of floor. It looks only `range` tiles on.
    pub fn turning_point(self, from: Foothold, side: f32, range: f32) -> f32 {
        let mut last = from;
        for hold in self.along(from, side as i32) {
            let firm = |ahead| self.is_floor(hold.cell.x + ahead * side as i32, hold.cell.y + 1);
            if !(0..=self.radius.ceil() as i32).any(firm) {
                return last.pos.x;
            }
            if (hold.pos.x - from.pos.x).abs() > range {
                return hold.pos.x;
            }
            last = hold;
        }
        let (end, drops) = self.drop_off(last, side);
        if drops { last.pos.x } else { end }
    }

    /// The foothold that a point stands for: the first one at or below it, with the body as near to the point's x as
    /// walls allow. There is none in a wall, or in a pit too narrow for the body.
    pub fn foothold_below(self, point: Vec2) -> Option<Foothold> {
        let top = cell_of(point);
        let reach = self.radius as i32;
        let open = (top.y..self.grid.height()).map(|y| Cell::new(top.x, y)).take_while(|c| !self.is_solid(c.x, c.y));
        let mut overhang = None;
        for cell in open {
            let on_floor = self.is_floor(cell.x, cell.y + 1);
            if !on_floor && !self.grid.terrain(cell).ladder {
                overhang = self.foothold(cell).or(overhang);
                continue;
            }
            // A wide body cannot have its middle next to a wall, but it covers the point from further out.
            let mut columns = (0..=reach).flat_map(|away| [cell.x - away, cell.x + away]);
            let near = columns.find_map(|x| self.foothold(Cell::new(x, cell.y)));
            if near.is_some() || on_floor {
                return near.or(overhang).map(|hold| self.shifted(hold, point.x));
            }
        }
        None
    }

    /// The same foothold, with the body moved toward `x` for as far as it stays in the cell and on its feet.
    pub fn shifted(self, hold: Foothold, x: f32) -> Foothold {
        let (mut pos, left) = (hold.pos, hold.cell.x as f32);
        self.slide(&mut pos, x.clamp(left, left + 1.0 - SKIN) - hold.pos.x);
        let stands = !hold.hanging && self.has_floor(pos.x, hold.cell.y + 1) && self.can_walk(hold.pos, pos.x);
        if stands { Foothold { pos, ..hold } } else { hold }
    }
}
