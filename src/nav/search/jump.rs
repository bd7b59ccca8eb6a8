//! The scans of jump point search (Harabor and Grastien, 2011 and 2014), for eight ways.
//!
//! Of all equally short paths it follows only those that take their diagonal steps first. Such a path runs
//! diagonally, then straight, and turns again only just past the end of a wall beside it: a jump point. Only jump
//! points become nodes, and the straight runs between them are scanned a word at a time.
//!
//! With `WEIGHTED`, a run also stops at a cost border, where A* takes over, so every run lies on ground of one cost.
//! The idea is that of Carlson and others, "Optimal Pathfinding on Weighted Grid Maps" (2023).

use glam::U16Vec2;

use super::frontier::DIAGONAL;
use crate::nav::Cell;
use crate::nav::bits::set_bits;
use crate::nav::borders::Borders;
use crate::nav::clearance::{Clearance, HEADINGS};

/// A diagonal run pauses as a node after this many cells. That bounds the work of one scan, and a run that leads
/// away from the goal is seldom taken up again.
const MAX_DIAGONAL_LENGTH: i32 = 32;

/// In a set of ways, the bit for running along a heading.
const fn straight(heading: usize) -> u8 {
    1 << (heading % 4)
}

/// In a set of ways, the bit for running between a heading and the next to its right.
const fn diagonal(heading: usize) -> u8 {
    16 << (heading % 4)
}

/// The ways on after running along a heading to a cell, where a wall may just have ended on either side.
#[inline(always)]
fn ways_after_run(heading: usize, opens_left: bool, opens_right: bool) -> u8 {
    straight(heading)
        | (u8::from(opens_left) * (straight(heading + 3) | diagonal(heading + 3)))
        | (u8::from(opens_right) * (straight(heading + 1) | diagonal(heading)))
}

/// The ways on after one step from a cell.
pub(super) fn ways_after_step(open: &Clearance, from: Cell, step: Cell) -> u8 {
    let heading = (0..4).find(|&it| step == HEADINGS[it] || step == HEADINGS[it] + HEADINGS[it].perp()).unwrap_or(0);
    if step != HEADINGS[heading] {
        return straight(heading) | straight(heading + 1) | diagonal(heading);
    }
    let opens = |side: Cell| !open.is_open(from + side) && open.is_open(from + step + side);
    ways_after_run(heading, opens(-step.perp()), opens(step.perp()))
}

/// What a scan reads.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a, const WEIGHTED: bool> {
    pub open: &'a Clearance,
    pub borders: &'a Borders,
}

/// A run from one node to the next.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    pub length: f64,
    pub to: U16Vec2,
    /// The ways on from there that are worth trying.
    pub ways: u8,
}

/// Adds the jumps from a cell along these ways. Returns a bound on how far it looked along either axis, in cells.
pub(super) fn scan<const WEIGHTED: bool>(ground: Ground<WEIGHTED>, cell: Cell, ways: u8, jumps: &mut Vec<Jump>) -> i32 {
    let mut range = 0;
    for heading in set_bits(u64::from(ways & 15)).map(|heading| heading as usize % 4) {
        range = range.max(run_straight(ground, heading, ground.open.views[heading].index(cell), cell, 0.0, jumps));
    }
    for heading in set_bits(u64::from(ways >> 4)).map(|heading| heading as usize % 4) {
        range = range.max(run_diagonally(ground, heading, cell, jumps));
    }
    range
}

/// The length of the path that takes its diagonal steps first and never turns again, if nothing is in its way.
pub(super) fn direct_length<const WEIGHTED: bool>(ground: Ground<WEIGHTED>, from: Cell, to: Cell) -> Option<f64> {
    let Ground { open, borders } = ground;
    let (sign, size) = ((to - from).signum(), (to - from).abs());
    let (diagonal_steps, straight_steps) = (size.min_element(), size.max_element() - size.min_element());
    let rows = open.rows();
    let (across, down) = (sign.x as isize, sign.y as isize * rows.stride() as isize);
    let mut index = rows.index(from);
    for _ in 0..diagonal_steps {
        if [across, down, across + down].iter().any(|&step| !rows.get(index.wrapping_add_signed(step)))
            || WEIGHTED && borders.views[0].bits.get(index)
        {
            return None;
        }
        index = index.wrapping_add_signed(across + down);
    }
    let heading = if size.x > size.y { 1 - sign.x } else { 2 - sign.y } as usize;
    let (turn, steps) = (open.views[heading].index(from + sign * diagonal_steps), straight_steps as usize);
    let is_clear =
        open.views[heading].bits.all(turn, steps + 1) && (!WEIGHTED || borders.views[heading].bits.none(turn, steps));
    is_clear.then(|| f64::from(straight_steps) + f64::from(diagonal_steps) * DIAGONAL)
}

#[inline(always)]
fn run_diagonally<const WEIGHTED: bool>(
    ground: Ground<WEIGHTED>,
    left: usize,
    mut cell: Cell,
    jumps: &mut Vec<Jump>,
) -> i32 {
    let right = (left + 1) % 4;
    let (left_view, right_view) = (&ground.open.views[left], &ground.open.views[right]);
    let (mut left_index, mut right_index) = (left_view.index(cell), right_view.index(cell));
    let (mut length, mut range) = (0.0, 0);
    for steps in 1..MAX_DIAGONAL_LENGTH + 1 {
        let beside = left_index + left_view.bits.stride();
        let [_, ahead, to_right] = left_view.bits.three_rows(left_index / 8);
        if (ahead & to_right) >> (left_index % 8) & 3 != 3 {
            return range;
        }
        (left_index, right_index) = (beside + 1, right_index + 1 - right_view.bits.stride());
        (cell, length) = (cell + HEADINGS[left] + HEADINGS[right], length + DIAGONAL);
        if WEIGHTED && ground.borders.views[left].bits.get(left_index) {
            jumps.push(Jump { length, to: cell.as_u16vec2(), ways: 0 });
            return range.max(steps);
        }
        range = range.max(steps + run_straight(ground, left, left_index, cell, length, jumps));
        range = range.max(steps + run_straight(ground, right, right_index, cell, length, jumps));
    }
    jumps.push(Jump { length, to: cell.as_u16vec2(), ways: diagonal(left) });
    range
}

/// Runs from a cell, which is at `index` in the heading's view, to a jump point or a wall. Returns how far that is.
#[inline(always)]
fn run_straight<const WEIGHTED: bool>(
    ground: Ground<WEIGHTED>,
    heading: usize,
    index: usize,
    cell: Cell,
    so_far: f64,
    jumps: &mut Vec<Jump>,
) -> i32 {
    let (mut byte, mut unseen) = (index / 8, !1 << (index % 8));
    loop {
        let [left, ahead, right] = ground.open.views[heading].bits.three_rows(byte);
        let border = if WEIGHTED { ground.borders.views[heading].bits.load(byte) } else { 0 };
        let [opens_left, opens_right] = [left, right].map(|side| side & !(side << 1));
        let stops = (!ahead | opens_left | opens_right | border) & unseen;
        if stops == 0 {
            // The next words overlap these by a byte, as an opening shows only beside the cell before it.
            (byte, unseen) = (byte + 7, !0 << 8);
            continue;
        }
        let steps = (byte * 8 + stops.trailing_zeros() as usize - index) as i32;
        let stop = stops & stops.wrapping_neg();
        if ahead & stop != 0 {
            let ways = ways_after_run(heading, opens_left & stop != 0, opens_right & stop != 0);
            let to = (cell + HEADINGS[heading] * steps).as_u16vec2();
            jumps.push(Jump { length: so_far + f64::from(steps), to, ways });
        }
        return steps;
    }
}
