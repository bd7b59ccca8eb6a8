//! Jump point search over remembered scans.
//!
//! What a scan finds does not depend on the goal, so it is kept for later searches until the grid changes. That
//! changes how long a search takes, and never its nodes or its path.

use rustc_hash::FxHashMap;

use super::frontier::{Frontier, Node};
use super::jump::{self, Ground, Jump};

/// At this many scans, all are forgotten. More would outgrow the processor's cache, and be slower to fetch than to redo.
const MAX_SCANS: usize = 14_000;

#[derive(Clone, Copy)]
struct Scan {
    /// Its place in `jumps`.
    first: u32,
    count: u16,
    /// How far it looked along either axis, in cells. A goal further off than this was not on its way.
    range: u16,
}

#[derive(Default)]
pub(super) struct JumpGraph {
    /// By the body's span, the cell and the ways scanned.
    scans: FxHashMap<u64, Scan>,
    jumps: Vec<Jump>,
}

impl JumpGraph {
    pub fn clear(&mut self) {
        self.scans.clear();
        self.jumps.clear();
    }

    /// Reaches the jump points that follow a node, and the goal if it lies on the way. The node is on no border, and
    /// its ground costs `cost`.
    #[inline(always)]
    pub fn expand<const WEIGHTED: bool>(
        &mut self,
        frontier: &mut Frontier,
        ground: Ground<WEIGHTED>,
        node: Node,
        cost: f64,
    ) {
        let (cell, goal) = (node.cell(), frontier.goal());
        // The start is often in plain view of the goal, and then its scans along all eight ways are saved.
        if node.cost == 0.0 && go_direct(frontier, ground, node, cost) {
            return;
        }
        let key = (ground.open.span as u64) << 40 | u64::from(node.ways) << 32 | (cell.y << 16 | cell.x) as u64;
        let scan = self.scans.get(&key).copied().unwrap_or_else(|| self.scan(ground, node, key));
        if (goal - cell).abs().max_element() <= scan.range.into() && go_direct(frontier, ground, node, cost) {
            return;
        }
        for jump in &self.jumps[scan.first as usize..][..scan.count.into()] {
            frontier.reach(jump.to.as_ivec2(), node.cost + jump.length * cost, jump.ways);
        }
    }

    #[inline(never)]
    fn scan<const WEIGHTED: bool>(&mut self, ground: Ground<WEIGHTED>, node: Node, key: u64) -> Scan {
        if self.scans.len() == MAX_SCANS {
            self.clear();
        }
        let first = self.jumps.len();
        let range = jump::scan(ground, node.cell(), node.ways, &mut self.jumps) as u16;
        let scan = Scan { first: first as u32, count: (self.jumps.len() - first) as u16, range };
        self.scans.insert(key, scan);
        scan
    }
}

/// Reaches the goal from a node if a direct path is clear. True if no other way on from that node can be cheaper.
fn go_direct<const WEIGHTED: bool>(frontier: &mut Frontier, ground: Ground<WEIGHTED>, node: Node, cost: f64) -> bool {
    let Some(length) = jump::direct_length(ground, node.cell(), frontier.goal()) else { return false };
    frontier.reach(frontier.goal(), node.cost + length * cost, 0);
    cost <= frontier.cheapest_step()
}
