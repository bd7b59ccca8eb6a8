use std::collections::BTreeMap;

use super::Color;
use crate::nav::{Cell, Terrain};

/// What a map symbol stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tile {
    pub terrain: Terrain,
    /// Without one, the terrain decides how it looks.
    pub color: Option<Color>,
}

/// The ground that a scene plays on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Level {
    pub width: i32,
    pub height: i32,
    /// Row by row. Each is a key of `legend`; a symbol that only places an agent leaves `.`.
    pub symbols: Vec<char>,
    /// Always holds `#`, `.` and the space.
    pub legend: BTreeMap<char, Tile>,
    /// Tiles a second squared. Above 0, the level is seen from the side.
    pub gravity: f32,
    pub routes: BTreeMap<String, Vec<Cell>>,
    pub player_start: Cell,
}

impl Level {
    pub const WALL: char = '#';
    pub const FLOOR: char = '.';

    pub fn built_in_legend() -> BTreeMap<char, Tile> {
        [(Self::WALL, Terrain::WALL), (Self::FLOOR, Terrain::FLOOR), (' ', Terrain::FLOOR)]
            .map(|(symbol, terrain)| (symbol, Tile { terrain, color: None }))
            .into()
    }

    /// Where `cell` is in `symbols`, if it is on the map.
    pub fn index(&self, cell: Cell) -> Option<usize> {
        ((0..self.width).contains(&cell.x) && (0..self.height).contains(&cell.y))
            .then(|| (cell.y * self.width + cell.x) as usize)
    }

    pub fn symbol(&self, cell: Cell) -> char {
        self.index(cell).map_or(Self::WALL, |index| self.symbols[index])
    }

    pub fn tile(&self, cell: Cell) -> Tile {
        self.legend[&self.symbol(cell)]
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }
}
