//! A*, a cell at a time: for where costs change, and for four-way movement.

use glam::IVec2;

use super::frontier::{DIAGONAL, Frontier, Node};
use crate::nav::bits::{BitGrid, set_bits};
use crate::nav::{Cell, Grid};

/// The straight steps come first.
pub(super) const STEPS: [IVec2; 8] = [
    IVec2::new(0, -1),
    IVec2::new(0, 1),
    IVec2::new(-1, 0),
    IVec2::new(1, 0),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
    IVec2::new(1, 1),
];

/// Reaches the neighbours of a node, by the first `WAYS` steps. `ways_after` gives the ways on after a step.
#[inline(always)]
pub(super) fn expand<const WAYS: usize>(
    frontier: &mut Frontier,
    grid: &Grid,
    open: &BitGrid,
    node: Node,
    ways_after: impl Fn(IVec2) -> u8,
) {
    let (cell, steps) = (node.cell(), steps_from::<WAYS>(grid, open, node.cell()));
    // Which steps lower a cost cannot be predicted, so all are tested without branching before any is taken.
    let mut better = 0;
    for (way, &(there, cost)) in steps.iter().enumerate() {
        better |= u64::from(frontier.improves(there, node.cost + cost)) << way;
    }
    let total = node.cost + frontier.estimate(cell);
    for way in set_bits(better) {
        let (step, cost) = (STEPS[way as usize], node.cost + steps[way as usize].1);
        frontier.reach_weighted(cell + step, cost, ways_after(step), total);
    }
}

/// The cells from `goal` back to the start, given the cost of each cell on every cheapest path. Ties go by the order of
/// the steps, so the answer does not depend on how the costs were found.
pub(super) fn way_back(
    grid: &Grid,
    open: &BitGrid,
    diagonal: bool,
    goal: Cell,
    cost: impl Fn(Cell) -> f64,
) -> Vec<Cell> {
    let before = |&cell: &Cell| {
        let (here, ways) = (cost(cell), open_steps(open, cell) & if diagonal { 0xff } else { 0x0f });
        set_bits(ways.into()).map(|way| way as usize).find_map(|way| {
            let there = cell + STEPS[way];
            let step = step_cost(way, grid.costs()[grid.index(there)], grid.costs()[grid.index(cell)]);
            (cost(there) < here && cost(there) + step == here).then_some(there)
        })
    };
    std::iter::successors(Some(goal), before).collect()
}

/// What one of the [`STEPS`] costs between ground of these two costs.
#[inline(always)]
fn step_cost(way: usize, from: f32, to: f32) -> f64 {
    half_length(way) * (f64::from(from) + f64::from(to))
}

pub(super) const fn half_length(way: usize) -> f64 {
    if way < 4 { 0.5 } else { DIAGONAL / 2.0 }
}

/// For each step from a cell, where it ends in row order, and its cost. A barred step stays on the spot.
#[inline(always)]
fn steps_from<const WAYS: usize>(grid: &Grid, open: &BitGrid, cell: Cell) -> [(usize, f64); WAYS] {
    let (here, costs, allowed) = (grid.index(cell), grid.costs(), open_steps(open, cell));
    let mut steps = [(0, 0.0); WAYS];
    for (way, step) in STEPS.into_iter().take(WAYS).enumerate() {
        let there =
            here.wrapping_add_signed((step.y * grid.width() + step.x) as isize * isize::from(allowed >> way & 1));
        steps[way] = (there, step_cost(way, costs[here], costs[there]));
    }
    steps
}

/// A bit for each of the [`STEPS`] that can be taken from a cell.
#[inline(always)]
pub(super) fn open_steps(open: &BitGrid, cell: Cell) -> u8 {
    /// By the bits of the three rows of three cells round it.
    const TABLE: [u8; 512] = {
        const fn is_open(block: usize, x: i32, y: i32) -> bool {
            block >> (y * 3 + x + 4) & 1 != 0
        }
        let (mut table, mut index) = ([0; 512], 0);
        while index < 512 * 8 {
            let (block, IVec2 { x, y }) = (index / 8, STEPS[index % 8]);
            table[block] |=
                ((is_open(block, x, y) && is_open(block, x, 0) && is_open(block, 0, y)) as u8) << (index % 8);
            index += 1;
        }
        table
    };
    let corner = open.index(cell - 1);
    let row = |row: usize| (open.window(corner + row * open.stride()) as usize & 7) << (3 * row);
    TABLE[row(0) | row(1) | row(2)]
}
