//! The tile map, with its legend, gravity, patrol routes and areas.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::Vec2;

use super::Color;
use crate::nav::{Cell, Terrain, cell_of, cells_between};

/// What a map symbol stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tile {
    pub terrain: Terrain,
    /// Without one, the terrain decides how it looks.
    pub color: Option<Color>,
}

impl Tile {
    /// What a file may give for `cost` and for `speed`.
    pub const RANGE: RangeInclusive<f64> = 0.01..=1_000.0;
}

/// A point of a patrol route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Waypoint {
    pub cell: Cell,
    /// Seconds for which a patrol stands here.
    pub wait: f32,
    /// Degrees that it faces meanwhile.
    pub face: Option<f32>,
}

impl From<Cell> for Waypoint {
    fn from(cell: Cell) -> Self {
        Self { cell, wait: 0.0, face: None }
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    /// Its top left cell.
    pub corner: Cell,
    pub size: Cell,
}

impl Area {
    #[inline]
    pub fn contains(&self, pos: Vec2) -> bool {
        let cell = cell_of(pos);
        cell.cmpge(self.corner).all() && cell.cmplt(self.corner + self.size).all()
    }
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
    pub routes: BTreeMap<String, Vec<Waypoint>>,
    pub areas: BTreeMap<String, Area>,
    pub player_start: Cell,
    /// Without one, the player's agent is [`Life::Gone`](super::Life::Gone) and never returns.
    pub has_player: bool,
}

impl Level {
    pub const WALL: char = '#';
    pub const FLOOR: char = '.';

    /// A top-down level with the built-in legend, and a player who starts in the top left cell.
    pub fn new(width: i32, height: i32, symbols: Vec<char>) -> Self {
        Self {
            width,
            height,
            symbols,
            legend: Self::built_in_legend(),
            gravity: 0.0,
            routes: BTreeMap::new(),
            areas: BTreeMap::new(),
            player_start: Cell::ZERO,
            has_player: true,
        }
    }

    pub fn built_in_legend() -> BTreeMap<char, Tile> {
        [(Self::WALL, Terrain::WALL), (Self::FLOOR, Terrain::FLOOR), (' ', Terrain::FLOOR)]
            .map(|(symbol, terrain)| (symbol, Tile { terrain, color: None }))
            .into()
    }

    pub fn size(&self) -> Cell {
        Cell::new(self.width, self.height)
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
        cells_between(Cell::ZERO, self.size() - 1)
    }

    /// The cells that are joined to `seed` by their sides, among those that `unvisited` marks. It clears their marks.
    pub fn flood_fill(&self, seed: Cell, unvisited: &mut [bool]) -> Vec<Cell> {
        let mut visit = |cell: &Cell| self.index(*cell).is_some_and(|index| std::mem::take(&mut unvisited[index]));
        let (mut cells, mut next) = (Vec::from_iter(Some(seed).filter(&mut visit)), 0);
        while let Some(&cell) = cells.get(next) {
            let neighbours = [Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y].map(|step| cell + step);
            cells.extend(neighbours.into_iter().filter(&mut visit));
            next += 1;
        }
        cells
    }
}
