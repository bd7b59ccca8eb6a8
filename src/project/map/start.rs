//! Where the player starts when the map does not say.

use super::model::SpawnEntry;
use crate::nav::Cell;
use crate::sim::Level;

/// The cell nearest the map's middle, in its largest open area, and clear of enemies if it can be.
pub(super) fn free_cell(level: &Level, spawns: &[SpawnEntry]) -> Option<Cell> {
    let mut taken = vec![false; level.symbols.len()];
    for index in spawns.iter().filter_map(|spawn| level.index(spawn.at?)) {
        taken[index] = true;
    }
    let twice_the_middle = level.size() - 1;
    let rank = |cell: &Cell| {
        let is_taken = level.index(*cell).is_some_and(|index| taken[index]);
        (is_taken, (*cell * 2 - twice_the_middle).length_squared(), cell.y, cell.x)
    };
    largest_area(level).into_iter().min_by_key(rank)
}

fn largest_area(level: &Level) -> Vec<Cell> {
    let mut unvisited: Vec<bool> =
        level.symbols.iter().map(|symbol| level.legend[symbol].terrain.is_walkable()).collect();
    let mut largest = Vec::new();
    for seed in level.cells() {
        let area = level.flood_fill(seed, &mut unvisited);
        if area.len() > largest.len() {
            largest = area;
        }
    }
    largest
}
