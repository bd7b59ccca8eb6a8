//! The links found so far, shared by all bodies of one physique. A foothold is surveyed when a search first comes to
//! it, and again only if a tile near it has changed, so neither a huge map nor a flickering tile costs much.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::body::Physique;
use super::foothold::Foothold;
use super::links::{Link, survey};
use crate::nav::{Cell, Grid};

/// The side, in cells, of the squares in which changes are noticed.
const BLOCK: i32 = 16;
/// Footholds kept, over all physiques, at about 300 bytes each. Past this the atlas starts again.
const CAPACITY: usize = 250_000;
/// Simulated ticks, or cells read, that take as long as one node of a search.
const WORK_PER_NODE: usize = 8;

#[derive(Default)]
pub(crate) struct Atlas {
    pages: FxHashMap<([u32; 5], Cell), Page>,
    blocks: Blocks,
}

struct Page {
    links: Box<[Link]>,
    read: [Cell; 2],
    /// Of the blocks under `read`, when the links were found.
    fingerprint: u64,
    /// The grid's revision when that last matched.
    checked: u64,
}

impl Atlas {
    /// The links from a foothold. Adds what it took to `nodes`.
    pub(super) fn links(&mut self, grid: &Grid, physique: Physique, from: Foothold, nodes: &mut usize) -> &[Link] {
        if self.pages.len() >= CAPACITY {
            self.pages.clear();
        }
        let key = (physique.bits(), from.cell);
        let blocks = &mut self.blocks;
        let page = match self.pages.entry(key) {
            Entry::Occupied(entry) => {
                let page = entry.into_mut();
                if page.checked != grid.revision() && blocks.fingerprint(grid, page.read, nodes) != page.fingerprint {
                    *page = Page::new(grid, physique, from, blocks, nodes);
                }
                page.checked = grid.revision();
                page
            }
            Entry::Vacant(entry) => entry.insert(Page::new(grid, physique, from, blocks, nodes)),
        };
        &page.links
    }
}

impl Page {
    fn new(grid: &Grid, physique: Physique, from: Foothold, blocks: &mut Blocks, nodes: &mut usize) -> Self {
        let found = survey(grid, physique, from);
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
        for block in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Cell::new(x, y))) {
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
        let flags = u64::from(terrain.solid) | u64::from(terrain.platform) << 1 | u64::from(terrain.ladder) << 2;
        hasher.write_u64(u64::from(terrain.cost.to_bits()) << 3 | flags);
    }
    hasher.finish()
}
