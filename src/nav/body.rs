//! Swept collision of circles with solid cells: sliding along walls, passing them, and depenetration.

use glam::Vec2;

use super::cell::floor;
use super::{Cell, Grid, cell_of, center_of};

/// Tiles by which a body may overlap a wall, so that one of radius 0.5 still passes a corridor one tile wide.
const WALL_TOLERANCE: f32 = 0.0005;
/// Tiles. A longer move is made in pieces, each of which looks at only a few cells.
const MAX_PIECE_LENGTH: f32 = 1.0;
/// A radius that fits any cell that is not solid.
pub(crate) const POINT_RADIUS: f32 = 0.01;

/// Where a body ends up when it tries to move by `delta`, sliding along whatever it meets. A move that meets nothing
/// ends at exactly `pos + delta`.
pub(crate) fn slide(grid: &Grid, pos: Vec2, delta: Vec2, radius: f32) -> Vec2 {
    if delta.length_squared() <= MAX_PIECE_LENGTH * MAX_PIECE_LENGTH {
        return slide_piece(grid, pos, delta, radius);
    }
    if is_clear(grid, pos, pos + delta, radius) {
        return pos + delta;
    }
    let pieces = (delta.length() / MAX_PIECE_LENGTH).ceil();
    let mut at = pos;
    for _ in 0..pieces as u32 {
        let next = slide_piece(grid, at, delta / pieces, radius);
        if next == at {
            break;
        }
        at = next;
    }
    at
}

fn slide_piece(grid: &Grid, mut pos: Vec2, wanted: Vec2, radius: f32) -> Vec2 {
    let mut delta = wanted;
    // Two walls make a corner that stops any move; the third round is for rolling off a cell's corner.
    for _ in 0..3 {
        let Some(contact) = first_contact(grid, pos, delta, radius) else { return pos + delta };
        // Stopping short by the tolerance leaves it exactly touching.
        let time = (contact.time - WALL_TOLERANCE / contact.normal.dot(delta).abs()).max(0.0);
        pos += delta * time;
        delta = (delta * (1.0 - time)).reject_from_normalized(contact.normal);
        if delta.dot(wanted) <= 0.0 {
            break;
        }
    }
    pos
}

/// Whether a body can go straight from `a` to `b` without meeting a wall.
pub(crate) fn is_clear(grid: &Grid, a: Vec2, b: Vec2, radius: f32) -> bool {
    if !grid.contains(cell_of(b)) {
        return false;
    }
    let (delta, reach) = (b - a, radius - WALL_TOLERANCE);
    let (low, high) = (a.min(b), a.max(b));
    let slope = if delta.y.abs() > 1e-4 { Some(delta.x / delta.y) } else { None };
    let (top, bottom) = (floor(low.y - reach), floor(high.y + reach));
    (0..=bottom - top).all(|row| {
        // Starting at `a` finds the usual obstacle, a near one, soonest.
        let y = if delta.y < 0.0 { bottom - row } else { top + row };
        let (left, right) = slope.map_or((low.x, high.x), |slope| {
            let x_at = |y: f32| a.x + (y.max(low.y).min(high.y) - a.y) * slope;
            let (above, below) = (x_at(y as f32 - reach), x_at(y as f32 + 1.0 + reach));
            (above.min(below), above.max(below))
        });
        (floor(left - reach)..floor(right + reach) + 1)
            .map(|x| Cell::new(x, y))
            .all(|cell| grid.is_walkable(cell) || contact_with(cell, a, delta, reach).is_none())
    })
}

/// How far a body can go along the unit vector `direction` before it touches a wall, up to `limit` tiles.
pub(crate) fn room_ahead(grid: &Grid, pos: Vec2, direction: Vec2, limit: f32, radius: f32) -> f32 {
    let mut gone = 0.0;
    while gone < limit {
        let piece = (limit - gone).min(MAX_PIECE_LENGTH);
        if let Some(contact) = first_contact(grid, pos + direction * gone, direction * piece, radius) {
            return (gone + piece * contact.time - WALL_TOLERANCE).max(0.0);
        }
        gone += MAX_PIECE_LENGTH;
    }
    limit
}

/// `pos`, or the nearest place to it where the body overlaps no wall. A body that fits nowhere gets its centre on
/// the nearest floor, and on a map with no floor it is only kept on the map.
pub(crate) fn free_place(grid: &Grid, pos: Vec2, radius: f32) -> Vec2 {
    let pos = pos.clamp(Vec2::ZERO, grid.size().as_vec2() - WALL_TOLERANCE);
    let cell = cell_of(pos);
    depenetrate(grid, pos, radius)
        .or_else(|| grid.nearest_walkable(cell, radius).map(|cell| grid.stand_point(cell, radius)))
        .or_else(|| grid.nearest_walkable(cell, POINT_RADIUS).map(center_of))
        .unwrap_or(pos)
}

/// Moves a body whose centre is on the floor out of the walls that it overlaps, if there is room where it is.
pub(crate) fn depenetrate(grid: &Grid, mut pos: Vec2, radius: f32) -> Option<Vec2> {
    for _ in 0..4 {
        if !grid.is_walkable(cell_of(pos)) {
            return None;
        }
        let mut nearest = None::<(f32, Vec2)>;
        each_wall(grid, pos - radius, pos + radius, |cell| {
            let away = offset_from(cell, pos);
            let distance = away.length();
            if distance < nearest.map_or(radius - 2.0 * WALL_TOLERANCE, |(nearest, _)| nearest) {
                nearest = Some((distance, away.normalize_or((pos - center_of(cell)).normalize_or_zero())));
            }
        });
        let Some((distance, outwards)) = nearest else { return Some(pos) };
        pos += outwards * (radius - distance);
    }
    None
}

#[derive(Clone, Copy)]
struct Contact {
    /// The share of the move made by then.
    time: f32,
    /// Out of the wall.
    normal: Vec2,
}

#[inline]
fn first_contact(grid: &Grid, pos: Vec2, delta: Vec2, radius: f32) -> Option<Contact> {
    let (end, reach) = (pos + delta, radius - WALL_TOLERANCE);
    let mut first = None::<Contact>;
    each_wall(grid, pos.min(end) - reach, pos.max(end) + reach, |cell| {
        if let Some(contact) = contact_with(cell, pos, delta, reach)
            && first.is_none_or(|first| contact.time < first.time)
        {
            first = Some(contact);
        }
    });
    first
}

#[inline]
fn each_wall(grid: &Grid, low: Vec2, high: Vec2, mut visit: impl FnMut(Cell)) {
    let columns = floor(low.x)..floor(high.x) + 1;
    for y in floor(low.y)..floor(high.y) + 1 {
        for x in columns.clone() {
            if !grid.is_walkable(Cell::new(x, y)) {
                visit(Cell::new(x, y));
            }
        }
    }
}

/// When a centre that moves from `pos` by `delta` comes within `reach` of a cell. One that is there already may
/// still move along the cell or away from it.
fn contact_with(cell: Cell, pos: Vec2, delta: Vec2, reach: f32) -> Option<Contact> {
    let away = offset_from(cell, pos);
    if away.length_squared() <= reach * reach {
        let normal = away.try_normalize().unwrap_or(-delta.normalize_or_zero());
        return (normal.dot(delta) < -1e-5 * delta.length()).then_some(Contact { time: 0.0, normal });
    }

    // The centre meets the cell grown by `reach`: a box, but for its rounded corners.
    let start = pos - cell.as_vec2();
    let (mut enter, mut leave) = (0.0_f32, 1.0_f32);
    for axis in 0..2 {
        if delta[axis] != 0.0 {
            let (a, b) = ((-reach - start[axis]) / delta[axis], (1.0 + reach - start[axis]) / delta[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if start[axis] <= -reach || start[axis] >= 1.0 + reach {
            return None;
        }
    }
    if enter >= leave {
        return None;
    }
    let point = start + delta * enter;
    let nearest = point.clamp(Vec2::ZERO, Vec2::ONE);
    if nearest.x == point.x || nearest.y == point.y {
        let normal = (point - nearest).normalize_or_zero();
        return (normal.dot(delta) < 0.0).then_some(Contact { time: enter, normal });
    }

    let (direction, length) = delta.normalize_and_length();
    let (along, aside) = (direction.dot(nearest - start), direction.perp_dot(nearest - start));
    if along <= 0.0 || aside.abs() >= reach || length == 0.0 {
        return None;
    }
    let time = ((along - (reach * reach - aside * aside).sqrt()) / length).max(0.0);
    (time <= 1.0).then(|| Contact { time, normal: (start + delta * time - nearest).normalize_or(-direction) })
}

/// From the nearest point of `cell` to `pos`.
fn offset_from(cell: Cell, pos: Vec2) -> Vec2 {
    let local = pos - cell.as_vec2();
    local - local.clamp(Vec2::ZERO, Vec2::ONE)
}
