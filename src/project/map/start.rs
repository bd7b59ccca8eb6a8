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
    let twice_the_middle = Cell::new(level.width - 1, level.height - 1);
    let rank = |cell: &Cell| {
        let is_taken = level.index(*cell).is_some_and(|index| taken[index]);
        (is_taken, (*cell * 2 - twice_the_middle).length_squared(), cell.y, cell.x)
    };
    largest_area(level).into_iter().min_by_key(rank)
}

fn largest_area(level: &Level) -> Vec<Cell> {
    let mut unvisited: Vec<bool> =
        level.symbols.iter().map(|symbol| level.legend[symbol].terrain.is_walkable()).collect();
    let mut visit = |cell: Cell| level.index(cell).is_some_and(|index| std::mem::take(&mut unvisited[index]));
    let mut largest = Vec::new();
    for seed in level.cells() {
        if !visit(seed) {
            continue;
        }
        let (mut area, mut next) = (vec![seed], 0);
        while let Some(&cell) = area.get(next) {
            let neighbours = [Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y].map(|step| cell + step);
            area.extend(neighbours.into_iter().filter(|&neighbour| visit(neighbour)));
            next += 1;
        }
        if area.len() > largest.len() {
            largest = area;
        }
    }
    largest
}
