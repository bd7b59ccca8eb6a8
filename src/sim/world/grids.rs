//! The navigation grids: the map's own, and one for each different way in which agents' settings change its terrain.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::sync::Arc;

use super::{Agent, Level, Stats};
use crate::nav::{Cell, Grid, GridId, Terrain};

/// Grids at once, and the cells in all of them, which allows fewer on a very large map.
const MAX_GRIDS: usize = 64;
const MAX_CELLS: usize = 1 << 27;

/// What the setting `terrain` says about one symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TerrainOverride {
    pub solid: Option<bool>,
    pub cost: Option<f32>,
    pub speed: Option<f32>,
}

impl Stats {
    /// What a tile is to an agent with these stats.
    pub fn terrain_of(&self, symbol: char, tile: Terrain) -> Terrain {
        let own = self.terrain.get(&symbol).copied().unwrap_or_default();
        Terrain {
            solid: own.solid.unwrap_or(tile.solid),
            pit: tile.pit && !self.flying && own.solid.is_none(),
            cost: own.cost.unwrap_or(tile.cost),
            speed: own.speed.or(tile.speed),
            ..tile
        }
    }
}

/// The symbols whose terrain is not the legend's.
type Differences = BTreeMap<char, Terrain>;

fn differences(level: &Level, stats: &Stats) -> Differences {
    let met = level.legend.iter().map(|(&symbol, tile)| (symbol, tile.terrain, stats.terrain_of(symbol, tile.terrain)));
    met.filter(|(_, tile, met)| tile != met).map(|(symbol, _, met)| (symbol, met)).collect()
}

struct SharedGrid {
    differences: Differences,
    grid: Arc<Grid>,
    /// The same with parked bodies as walls, while somebody plans a detour.
    detour: Option<Arc<Grid>>,
}

impl SharedGrid {
    fn new(level: &Level, differences: Differences) -> Self {
        let grid = Grid::new(level.width, level.height, |cell| terrain_at(level, &differences, cell));
        Self { differences, grid: Arc::new(grid), detour: None }
    }
}

fn terrain_at(level: &Level, differences: &Differences, cell: Cell) -> Terrain {
    differences.get(&level.symbol(cell)).copied().unwrap_or_else(|| level.tile(cell).terrain)
}

/// A grid that others hold is copied only if the cell really changes.
fn set(grid: &mut Arc<Grid>, cell: Cell, terrain: Terrain) {
    if grid.terrain(cell) != terrain {
        Arc::make_mut(grid).set(cell, terrain);
    }
}

pub(in crate::sim) struct Grids {
    /// By id. A grid that nobody uses any more leaves a gap.
    shared: Vec<Option<SharedGrid>>,
    /// That of a flying agent, which only solid tiles stop. Sound uses it too.
    pub air: GridId,
    /// The cells that parked bodies close in the grids for detours.
    parked: BTreeSet<[i32; 2]>,
    /// The tick in which unused grids were last dropped.
    swept: Option<u32>,
    /// An agent has been given the map's grid because there was no room for its own.
    pub has_overflowed: bool,
}

impl Index<GridId> for Grids {
    type Output = Arc<Grid>;

    #[inline]
    fn index(&self, id: GridId) -> &Arc<Grid> {
        &self.shared[usize::from(id.0)].as_ref().expect("a grid is kept while an agent has its id").grid
    }
}

impl Grids {
    pub fn new(level: &Level) -> Self {
        let shared = vec![Some(SharedGrid::new(level, Differences::new()))];
        let mut grids = Self { shared, air: GridId::MAP, parked: BTreeSet::new(), swept: None, has_overflowed: false };
        grids.air = grids.id_for(level, &Stats { flying: true, ..Stats::default() }, &[], 0);
        grids
    }

    /// The grid for these stats, made if nobody has it yet. That drops those that none of `agents` uses.
    pub fn id_for(&mut self, level: &Level, stats: &Stats, agents: &[Agent], tick: u32) -> GridId {
        if stats.terrain.is_empty() && !stats.flying {
            return GridId::MAP;
        }
        let differences = differences(level, stats);
        let is_equal = |shared: &Option<SharedGrid>| shared.as_ref().is_some_and(|it| it.differences == differences);
        if let Some(index) = self.shared.iter().position(is_equal) {
            return GridId(index as u8);
        }
        if self.swept.replace(tick) != Some(tick) {
            self.drop_unused(agents);
        }
        let index = self.shared.iter().position(Option::is_none).unwrap_or(self.shared.len());
        if index >= Self::limit(level) {
            self.has_overflowed = true;
            return GridId::MAP;
        }
        self.shared.resize_with(self.shared.len().max(index + 1), || None);
        self.shared[index] = Some(SharedGrid::new(level, differences));
        GridId(index as u8)
    }

    /// How many grids this level may have.
    pub fn limit(level: &Level) -> usize {
        (MAX_CELLS / level.symbols.len().max(1)).min(MAX_GRIDS)
    }

    /// Takes in a tile that has changed. True if it has become a wall to anybody.
    pub fn update(&mut self, level: &Level, cell: Cell) -> bool {
        let mut is_walled = false;
        for SharedGrid { differences, grid, detour } in self.shared.iter_mut().flatten() {
            let terrain = terrain_at(level, differences, cell);
            set(grid, cell, terrain);
            if let Some(detour) = detour {
                set(
                    detour,
                    cell,
                    Terrain { solid: terrain.solid || self.parked.contains(&cell.to_array()), ..terrain },
                );
            }
            is_walled |= !terrain.is_walkable();
        }
        is_walled
    }

    /// A grid with parked bodies as walls, or without them until the next [`set_parked`](Self::set_parked).
    #[inline]
    pub fn detour(&self, id: GridId) -> &Arc<Grid> {
        self.shared[usize::from(id.0)].as_ref().and_then(|shared| shared.detour.as_ref()).unwrap_or(&self[id])
    }

    /// Gives the `wanted` grids, and no others, a copy in which the `parked` cells are walls.
    pub fn set_parked(&mut self, level: &Level, parked: BTreeSet<[i32; 2]>, wanted: &BTreeSet<GridId>) {
        let mut stale: Vec<_> = self.parked.symmetric_difference(&parked).copied().collect();
        for (id, shared) in (0..).map(GridId).zip(&mut self.shared) {
            let Some(shared) = shared else { continue };
            if !wanted.contains(&id) {
                shared.detour = None;
            } else if shared.detour.is_none() {
                shared.detour = Some(Arc::clone(&shared.grid));
                stale.extend(&parked);
            }
        }
        self.parked = parked;
        for cell in stale.into_iter().map(Cell::from).filter(|&cell| level.index(cell).is_some()) {
            self.update(level, cell);
        }
    }

    fn drop_unused(&mut self, agents: &[Agent]) {
        let mut is_used = [false; MAX_GRIDS];
        for id in agents.iter().map(|agent| agent.grid).chain([GridId::MAP, self.air]) {
            is_used[usize::from(id.0)] = true;
        }
        self.shared.iter_mut().zip(is_used).filter(|(_, is_used)| !is_used).for_each(|(shared, _)| *shared = None);
    }
}
