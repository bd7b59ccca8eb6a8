//! The link cache, shared by all bodies with the same movement parameters. A foothold's links are found when a search
//! first needs them, and again only if a tile nearby has changed. So huge maps and flickering tiles cost little.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::body::MovementParams;
use super::foothold::Foothold;
use super::links::{Link, find_links};
use crate::nav::{Cell, Grid, GridId, cells_between};

/// The side, in cells, of the squares in which changes are noticed.
const BLOCK: i32 = 16;
/// Footholds kept, over all movement parameters, at about 300 bytes each. Past this the cache starts again.
const CAPACITY: usize = 250_000;
/// Simulated ticks, or cells read, that take as long as one node of a search.
const WORK_PER_NODE: usize = 8;

#[derive(Default)]
pub(crate) struct LinkCache {
    entries: FxHashMap<([u32; 6], Cell), CachedLinks>,
    blocks: FxHashMap<GridId, Blocks>,
}

struct CachedLinks {
    links: Box<[Link]>,
    read: [Cell; 2],
    /// Of the blocks under `read`, when the links were found.
    fingerprint: u64,
    /// The grid's revision when that last matched.
    checked: u64,
}

impl LinkCache {
    /// The links from a foothold. Adds what it took to `nodes`.
    pub(super) fn links(&mut self, grid: &Grid, params: MovementParams, from: Foothold, nodes: &mut usize) -> &[Link] {
        if self.entries.len() >= CAPACITY {
            self.entries.clear();
        }
        let key = (params.bits(), from.cell);
        let blocks = self.blocks.entry(params.grid).or_default();
        let cached = match self.entries.entry(key) {
            Entry::Occupied(entry) => {
                let cached = entry.into_mut();
                if cached.checked != grid.revision()
                    && blocks.fingerprint(grid, cached.read, nodes) != cached.fingerprint
                {
                    *cached = CachedLinks::new(grid, params, from, blocks, nodes);
                }
                cached.checked = grid.revision();
                cached
            }
            Entry::Vacant(entry) => entry.insert(CachedLinks::new(grid, params, from, blocks, nodes)),
        };
        &cached.links
    }
}

impl CachedLinks {
    fn new(grid: &Grid, params: MovementParams, from: Foothold, blocks: &mut Blocks, nodes: &mut usize) -> Self {
        let found = find_links(grid, params, from);
        *nodes += found.work / WORK_PER_NODE;
        let fingerprint = blocks.fingerprint(grid, found.read, nodes);
        Self { links: found.links.into(), read: found.read, fingerprint, checked: grid.revision() }
    }
}

/// A hash of each block's terrain, worked out when first needed after a change.
#[derive(Default)]
struct Blocks {
    revision: u64,
    hashes: FxHashMap<Cell, u64>,
}

impl Blocks {
    fn fingerprint(&mut self, grid: &Grid, [low, high]: [Cell; 2], nodes: &mut usize) -> u64 {
        if std::mem::replace(&mut self.revision, grid.revision()) != grid.revision() {
            self.hashes.clear();
        }
        let [low, high] = [low, high].map(|corner| corner.clamp(Cell::ZERO, grid.size()) / BLOCK);
        let mut hasher = FxBuildHasher.build_hasher();
        for block in cells_between(low, high) {
            hasher.write_u64(*self.hashes.entry(block).or_insert_with(|| {
                *nodes += (BLOCK * BLOCK) as usize / WORK_PER_NODE;
                hash_block(grid, block * BLOCK)
            }));
        }
        hasher.finish()
    }
}

fn hash_block(grid: &Grid, corner: Cell) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    for index in 0..BLOCK * BLOCK {
        let terrain = grid.terrain(corner + Cell::new(index % BLOCK, index / BLOCK));
        hasher.write_u64(u64::from(terrain.slowness().to_bits()) << 8 | u64::from(terrain.flags()));
    }
    hasher.finish()
}
