//! A level as its editor saved it: what the Tiled and LDtk readers fill in. Places and sizes are in its pixels.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec2, Vec4};

use crate::Diagnostic;
use crate::nav::{Cell, cell_of};
use crate::project::Value;
use crate::sim::Color;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct ImportedLevel {
    pub file: Arc<str>,
    /// In cells. An infinite map has none.
    pub size: Option<Cell>,
    pub cell_size: Vec2,
    /// The editor's cell that is (0, 0) once it is converted.
    pub origin: Cell,
    pub background: Option<Color>,
    /// From the bottom up, with groups flattened.
    pub layers: Vec<Layer>,
    pub tilesets: Vec<Tileset>,
    /// Each tileset's first global id and its index, in order of id.
    pub first_ids: Vec<(u32, usize)>,
    /// For an LDtk project, the names of all its levels.
    pub level_names: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    pub name: String,
    /// The names of the groups that it is in.
    pub groups: Vec<Arc<str>>,
    pub line: Option<u32>,
    pub properties: Properties,
    /// With that of its groups. Its objects' places already include it.
    pub offset: Vec2,
    /// Multiplies its colours. The last part is its opacity, and 0 if it is hidden.
    pub tint: Vec4,
    pub has_parallax: bool,
    /// The size of its own cells.
    pub cell_size: Vec2,
    /// A Tiled tile layer's global ids.
    pub ids: Option<Vec<Block>>,
    /// An LDtk layer's tiles, which may be stacked or off the grid.
    pub loose_tiles: Vec<PlacedTile>,
    pub int_grid: Option<IntGrid>,
    pub objects: Vec<Object>,
    /// Whether objects are drawn from the top of the map down, and not as listed.
    pub sorts_objects: bool,
    pub picture: Option<Picture>,
}

/// A rectangle of numbers, row by row. 0 is an empty cell.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Block {
    pub corner: Cell,
    /// Above 0.
    pub width: usize,
    pub numbers: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct IntGrid {
    pub values: Block,
    pub names: BTreeMap<u32, String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tile {
    /// An index of the level's `tilesets`.
    pub tileset: usize,
    pub index: u32,
    pub flips: Flips,
}

/// `diagonal` swaps x and y, and comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Flips {
    pub horizontal: bool,
    pub vertical: bool,
    pub diagonal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedTile {
    pub tile: Tile,
    /// The top left corner of its cell.
    pub pos: Vec2,
    pub opacity: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tileset {
    /// What a rule's `tile` calls its first tile.
    pub first_id: u32,
    /// Without one, each tile has its own.
    pub image: Option<ImageFile>,
    pub tile_size: Vec2,
    pub margin: f32,
    pub spacing: f32,
    /// Without a number, as many as fit the image.
    pub columns: Option<u32>,
    /// Shifts its tiles where they are drawn.
    pub offset: Vec2,
    /// The point of a tile object that its position gives, from (0, 0) at its top left to (1, 1).
    pub anchor: Vec2,
    /// By index, for those of which anything is said.
    pub tiles: BTreeMap<u32, TileInfo>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TileInfo {
    pub class: String,
    pub properties: Properties,
    pub has_collision: bool,
    pub picture: Option<Picture>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageFile {
    /// As [`Sources`](crate::project::Sources) would call it.
    pub path: String,
    /// The colour that stands for no colour.
    pub transparent: Option<Color>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Picture {
    pub image: ImageFile,
    /// The top left corner and size of the part to show, if not all.
    pub crop: Option<(Vec2, Vec2)>,
    pub scale: Vec2,
}

pub(crate) type Properties = BTreeMap<String, Property>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Property {
    Value(Value),
    /// Another object's id.
    Object(u32),
}

/// A Tiled object or an LDtk entity.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Object {
    pub id: u32,
    pub line: Option<u32>,
    pub name: String,
    pub class: String,
    /// With those that it inherits.
    pub properties: Properties,
    /// The point that it turns about.
    pub pos: Vec2,
    /// A unit vector.
    pub rotation: Vec2,
    /// Its top left corner from `pos`, before it turns.
    pub corner: Vec2,
    /// Zero for a point.
    pub size: Vec2,
    pub shape: Shape,
    pub tile: Option<Tile>,
    pub is_hidden: bool,
    /// An entity's list of points.
    pub waypoints: Vec<Vec2>,
}

/// Points count from the object's `pos`, and there is at least one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Shape {
    #[default]
    Rectangle,
    Ellipse,
    Polygon(Vec<Vec2>),
    Polyline(Vec<Vec2>),
}

impl ImportedLevel {
    pub fn is_ldtk(&self) -> bool {
        !self.level_names.is_empty()
    }

    /// The editor's own cell. The nudge keeps a point that is on a cell's edge there after turning.
    pub fn cell_at(&self, pos: Vec2) -> Cell {
        cell_of(pos / self.cell_size + 1e-4)
    }

    pub fn tiles(&self, layer: &Layer) -> impl Iterator<Item = PlacedTile> {
        let on_grid = layer.ids.iter().flatten().flat_map(Block::filled).filter_map(|(cell, id)| {
            let tile = Tile::from_global_id(&self.first_ids, id)?;
            Some(PlacedTile { tile, pos: layer.corner_of(cell), opacity: 1.0 })
        });
        on_grid.chain(layer.loose_tiles.iter().copied())
    }

    pub fn has_tiles(&self, layer: &Layer) -> bool {
        self.tiles(layer).next().is_some()
    }

    /// Those of all layers.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }

    /// Those of all tilesets.
    pub fn tile_infos(&self) -> impl Iterator<Item = &TileInfo> {
        self.tilesets.iter().flat_map(|tileset| tileset.tiles.values())
    }

    /// Of its tiles, objects and layers.
    pub fn property_names(&self) -> BTreeSet<&str> {
        let tables = self.tile_infos().map(|it| &it.properties).chain(self.objects().map(|it| &it.properties));
        let tables = tables.chain(self.layers.iter().map(|it| &it.properties));
        tables.flat_map(Properties::keys).map(String::as_str).collect()
    }

    pub fn info(&self, tile: Tile) -> Option<&TileInfo> {
        self.tilesets[tile.tileset].tiles.get(&tile.index)
    }
}

impl Tile {
    /// The tile for one of Tiled's global ids, whose top bits are its flips. `None` for an empty cell.
    pub fn from_global_id(first_ids: &[(u32, usize)], global_id: u32) -> Option<Self> {
        let (id, bit) = (global_id & 0x0fff_ffff, |place: u32| global_id >> place & 1 == 1);
        let (first, tileset) = first_ids[first_ids.partition_point(|&(first, _)| first <= id).checked_sub(1)?];
        let flips = Flips { horizontal: bit(31), vertical: bit(30), diagonal: bit(29) };
        (id > 0).then_some(Self { tileset, index: id - first, flips })
    }
}

impl Layer {
    pub fn new(name: &str, cell_size: Vec2) -> Self {
        Self {
            name: name.to_owned(),
            groups: Vec::new(),
            line: None,
            properties: Properties::new(),
            offset: Vec2::ZERO,
            tint: Vec4::ONE,
            has_parallax: false,
            cell_size,
            ids: None,
            loose_tiles: Vec::new(),
            int_grid: None,
            objects: Vec::new(),
            sorts_objects: false,
            picture: None,
        }
    }

    pub fn corner_of(&self, cell: Cell) -> Vec2 {
        self.offset + cell.as_vec2() * self.cell_size
    }

    /// How many cells, tiles and objects a walk over it visits.
    pub fn item_count(&self) -> usize {
        let blocks = self.ids.iter().flatten().chain(self.int_grid.iter().map(|grid| &grid.values));
        blocks.map(|block| block.numbers.len()).sum::<usize>() + self.loose_tiles.len() + self.objects.len()
    }
}

impl Block {
    /// The cells that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = (Cell, u32)> {
        let filled = self.numbers.iter().enumerate().filter(|(_, number)| **number != 0);
        filled
            .map(|(at, &number)| (self.corner + Cell::new((at % self.width) as i32, (at / self.width) as i32), number))
    }
}

impl Object {
    /// From its own frame to the level's.
    pub fn to_level(&self, local: Vec2) -> Vec2 {
        self.pos + self.rotation.rotate(local)
    }

    /// The points of a polygon or polyline.
    pub fn points(&self) -> Option<impl Iterator<Item = Vec2>> {
        let (Shape::Polygon(points) | Shape::Polyline(points)) = &self.shape else { return None };
        Some(points.iter().map(|&point| self.to_level(point)))
    }

    /// Where an agent made of it stands: at its middle, or the start of a polyline.
    pub fn agent_pos(&self) -> Vec2 {
        self.to_level(match &self.shape {
            Shape::Polyline(points) => points[0],
            Shape::Polygon(points) => {
                let (low, high) = points.iter().fold((points[0], points[0]), |(a, b), &it| (a.min(it), b.max(it)));
                low.midpoint(high)
            }
            Shape::Rectangle | Shape::Ellipse => self.corner + self.size / 2.0,
        })
    }
}
