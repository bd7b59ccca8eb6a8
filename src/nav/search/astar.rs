//! A*, a cell at a time: for ground of mixed costs, and for four-way movement.

use glam::IVec2;

use super::frontier::{DIAGONAL, Frontier, Node};
use crate::nav::Grid;
use crate::nav::bits::{Bits, set_bits};

/// The straight steps come first.
const STEPS: [IVec2; 8] = [
    IVec2::new(0, -1),
    IVec2::new(0, 1),
    IVec2::new(-1, 0),
    IVec2::new(1, 0),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
    IVec2::new(1, 1),
];

/// Reaches the neighbours of a node, by the first `WAYS` steps.
#[inline(always)]
pub(super) fn expand<const WAYS: usize>(frontier: &mut Frontier, grid: &Grid, open: &Bits, node: Node) {
    let cell = node.cell();
    let corner = open.index(cell - 1);
    let rows = [0, 1, 2].map(|row| open.window(corner + row * open.stride()));
    let is_open = |step: IVec2| rows[(step.y + 1) as usize] >> (step.x + 1) & 1 != 0;
    let (here, cells) = (grid.index(cell), grid.cells());

    // Which steps pay cannot be predicted, so all are weighed without branching before any is taken.
    let (mut costs, mut better) = ([0.0; WAYS], 0);
    for (way, step) in STEPS.into_iter().take(WAYS).enumerate() {
        let allowed = is_open(step) & (way < 4 || is_open(step.with_x(0)) & is_open(step.with_y(0)));
        // A barred step stays on the spot, which is never an improvement.
        let there = here.wrapping_add_signed((step.y * grid.width() + step.x) as isize * isize::from(allowed));
        let half_length = if way < 4 { 0.5 } else { DIAGONAL / 2.0 };
        costs[way] = node.cost + half_length * (f64::from(cells[here].cost) + f64::from(cells[there].cost));
        better |= u64::from(frontier.improves(there, costs[way])) << way;
    }
    let total = node.cost + frontier.estimate(cell);
    for way in set_bits(better) {
        frontier.reach_weighted(cell + STEPS[way as usize], costs[way as usize], total);
    }
}
