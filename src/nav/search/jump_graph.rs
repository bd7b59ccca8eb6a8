//! Jump point search over remembered scans.
//!
//! What a scan finds does not depend on the goal, so it is kept for later searches until the grid changes. That
//! changes how long a search takes, and never its nodes or its path.

use rustc_hash::FxHashMap;

use super::frontier::{Frontier, Node};
use super::jump::{self, Jump};
use crate::nav::clearance::Clearance;

/// At this many scans, all are forgotten. More would outgrow the processor's cache, and be slower to fetch than to redo.
const MOST_SCANS: usize = 14_000;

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

    /// Reaches the jump points that follow a node, and the goal if it lies on the way.
    #[inline(always)]
    pub fn expand(&mut self, frontier: &mut Frontier, open: &Clearance, node: Node) {
        let (cell, goal) = (node.cell(), frontier.goal());
        // The start is often in plain view of the goal, and then its scans along all eight ways are saved.
        if node.cost == 0.0 && go_direct(frontier, open, node) {
            return;
        }
        let key = (open.span as u64) << 40 | u64::from(node.ways) << 32 | (cell.y << 16 | cell.x) as u64;
        let scan = self.scans.get(&key).copied().unwrap_or_else(|| self.scan(open, node, key));
        if (goal - cell).abs().max_element() <= scan.range.into() && go_direct(frontier, open, node) {
            return;
        }
        for jump in &self.jumps[scan.first as usize..][..scan.count.into()] {
            frontier.reach(jump.to.as_ivec2(), node.cost + jump.length, jump.ways);
        }
    }

    #[inline(never)]
    fn scan(&mut self, open: &Clearance, node: Node, key: u64) -> Scan {
        if self.scans.len() == MOST_SCANS {
            self.clear();
        }
        let first = self.jumps.len();
        let range = jump::scan(open, node.cell(), node.ways, &mut self.jumps) as u16;
        let scan = Scan { first: first as u32, count: (self.jumps.len() - first) as u16, range };
        self.scans.insert(key, scan);
        scan
    }
}

/// Reaches the goal from a node if a direct path is clear. No other way on from that node can be shorter.
fn go_direct(frontier: &mut Frontier, open: &Clearance, node: Node) -> bool {
    let Some(length) = jump::direct_length(open, node.cell(), frontier.goal()) else { return false };
    frontier.reach(frontier.goal(), node.cost + length, 0);
    true
}
