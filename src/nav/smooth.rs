//! Path smoothing by string pulling: turns a chain of cells into the few points that a body heads for.

use glam::Vec2;

use super::Grid;
use super::move_class::{CORNER_TOLERANCE, MoveClass};

/// Tiles. Two points this close on one axis are on the same lane.
pub(crate) const LANE_WIDTH: f32 = 1e-3;

/// Keeps only the `points` at which a body that starts at `from` must turn, and the last one.
pub(crate) fn string_pull(grid: &Grid, move_class: MoveClass, mut from: Vec2, points: &mut Vec<Vec2>) {
    let (mut passed, mut kept) = (0, 0);
    while passed < points.len() {
        passed += farthest_ahead(grid, move_class, from, &points[passed..]) + 1;
        from = points[passed - 1];
        points[kept] = from;
        kept += 1;
    }
    points.truncate(kept);
}

/// The index of a far point that the body can head straight for, at no more cost than by way of those before it.
/// Failing all, the first.
pub(crate) fn farthest_ahead(grid: &Grid, move_class: MoveClass, from: Vec2, points: &[Vec2]) -> usize {
    if !move_class.diagonal {
        return end_of_lane(from, points);
    }
    let is_in_reach = |index: usize| {
        move_class.is_shortcut(grid, from, points[index], || {
            let rest: f32 = points[..=index].windows(2).map(|leg| move_class.line_cost(grid, leg[0], leg[1])).sum();
            move_class.line_cost(grid, from, points[0]) + rest
        })
    };
    // Striding out and then halving tests a few lines, where trying each point in turn would test them all.
    let last = points.len() - 1;
    let (mut reached, mut missed) = (0, last.min(8));
    while is_in_reach(missed) {
        if missed == last {
            return last;
        }
        (reached, missed) = (missed, last.min(missed * 2));
    }
    while missed - reached > 1 {
        let middle = reached.midpoint(missed);
        if is_in_reach(middle) {
            reached = middle;
        } else {
            missed = middle;
        }
    }
    // A body with momentum never stands exactly on the first point, and must not keep turning back to it.
    let is_as_good_as_there =
        || from.distance(points[0]) <= CORNER_TOLERANCE && move_class.is_nearly_clear(grid, from, points[1]);
    if reached == 0 && last > 0 && is_as_good_as_there() { 1 } else { reached }
}

/// The last of the leading points that share a row or a column with `from`.
fn end_of_lane(from: Vec2, points: &[Vec2]) -> usize {
    let run = |axis: usize| points.iter().take_while(|point| (point[axis] - from[axis]).abs() < LANE_WIDTH).count();
    run(0).max(run(1)).saturating_sub(1)
}
