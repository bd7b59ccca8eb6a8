//! A flood fill over walks, climbs and leaps: where a body can get to.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Foothold, LinkCache, MovementParams};
use crate::nav::{Cell, Grid};

/// The fill stops once it has this many.
const MAX_FOOTHOLDS: usize = 10_000;

/// The cells of the footholds that a body gets to without going over `reach` rows or columns from `from`. Adds its
/// work to `nodes`.
pub(crate) fn flood_fill(
    grid: &Grid,
    params: MovementParams,
    link_cache: &mut LinkCache,
    from: Foothold,
    reach: f32,
    nodes: &mut usize,
) -> FxHashSet<Cell> {
    let (mut reached, mut pending) = (FxHashSet::from_iter([from.cell]), VecDeque::from([from]));
    while let Some(here) = pending.pop_front().filter(|_| reached.len() < MAX_FOOTHOLDS) {
        *nodes += 2;
        let leaps = link_cache.links(grid, params, here, nodes).iter().map(|link| link.to);
        let is_near = |to: &Foothold| (to.cell - from.cell).abs().max_element() as f32 <= reach;
        pending
            .extend(params.collider(grid).steps(here).chain(leaps).filter(|to| is_near(to) && reached.insert(to.cell)));
    }
    reached
}
