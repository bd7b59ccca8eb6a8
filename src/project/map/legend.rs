//! `[legend]`: what each symbol of a map stands for.

use std::collections::BTreeMap;

use super::builder::MapBuilder;
use super::keys::{TOP_KEYS, read_spawn_keys, spawn_kind};
use super::model::SpawnEntry;
use super::rows::Row;
use crate::Diagnostic;
use crate::nav::{Cell, Terrain};
use crate::project::Limits;
use crate::project::document::Node;
use crate::project::text::excerpt;
use crate::sim::{Color, Level, Tile};

/// The symbol of the player's start.
pub(in crate::project) const START: char = '@';
const TILE_KEYS: [&str; 8] = ["solid", "opaque", "pit", "cost", "speed", "color", "platform", "ladder"];
const SPAWN_KEYS: [&str; 3] = ["kind", "facing", "route"];

pub(super) struct Legend {
    pub tiles: BTreeMap<char, Tile>,
    /// A symbol that is not also among the tiles leaves plain floor.
    pub spawns: BTreeMap<char, SpawnEntry>,
}

impl Legend {
    pub fn read(table: Option<Node>) -> Self {
        let mut legend = Self { tiles: Level::built_in_legend(), spawns: BTreeMap::new() };
        for entry in table.into_iter().flat_map(Node::fields) {
            let Some(symbol) = symbol_of(entry) else { continue };
            if legend.define(symbol, entry).is_none() {
                // Defined somehow, so that its every use is not a second error.
                legend.tiles.entry(symbol).or_insert(Tile { terrain: Terrain::FLOOR, color: None });
            }
        }
        legend
    }

    fn define(&mut self, symbol: char, entry: Node) -> Option<()> {
        if !entry.is_text() && !entry.is_table() {
            return entry.expected("a kind in quotes, or a table such as { cost = 3 }");
        }
        let built_in = self.tiles.get(&symbol).map(|tile| tile.terrain);
        let kind = if entry.is_text() { Some(entry) } else { entry.get("kind") };
        if entry.is_table() {
            let known = [TILE_KEYS.as_slice(), if kind.is_some() { &SPAWN_KEYS } else { &["kind"] }].concat();
            entry.allow(&format!("the legend's {symbol:?}"), &known);
        }
        let tile = read_tile(entry, built_in.unwrap_or(Terrain::FLOOR));
        if built_in.is_some_and(|terrain| kind.is_some() || terrain.solid != tile.terrain.solid || tile.terrain.pit) {
            let meaning = if symbol == Level::WALL { "a wall" } else { "empty floor" };
            return entry.fail(format!("{symbol:?} is always {meaning}"), "use another symbol");
        }
        if kind.is_none() || TILE_KEYS.iter().any(|key| entry.get(key).is_some()) {
            self.tiles.insert(symbol, tile);
        }
        if let Some(kind) = kind {
            let mut spawn = SpawnEntry::new(spawn_kind(kind)?, entry.file().clone(), entry.line);
            read_spawn_keys(entry, &mut spawn);
            self.spawns.insert(symbol, spawn);
        }
        Some(())
    }

    /// The level that `rows` draw, with the player and the enemies on it.
    pub fn draw(&self, tiles: Node, rows: &[Row], limits: &Limits) -> Option<MapBuilder> {
        let mut builder = MapBuilder::new(rows.first()?.text.chars().count() as i32, rows.len() as i32, Vec::new());
        let mut unknown = Vec::new();
        for (y, row) in (0..).zip(rows) {
            let error = |message: String| Diagnostic::error(&**tiles.file(), Some(row.line), message);
            for (x, symbol) in (0..).zip(row.text.chars()) {
                let is_tile = self.tiles.contains_key(&symbol);
                builder.level.symbols.push(if is_tile { symbol } else { Level::FLOOR });
                if let Some(spawn) = self.spawns.get(&symbol) {
                    if builder.spawns.len() == limits.agents {
                        tiles.report(SpawnEntry::too_many(tiles.file(), Some(row.line), limits));
                        return None;
                    }
                    builder.spawns.push(SpawnEntry { at: Some(Cell::new(x, y)), ..spawn.clone() });
                } else if symbol == START && builder.player.is_none() {
                    builder.player = Some(Cell::new(x, y));
                } else if !is_tile && !tiles.has_many_problems() && !unknown.contains(&symbol) {
                    unknown.push(symbol);
                    tiles.report(match symbol {
                        START => error(format!("there is a second '@' at [{x}, {y}]")).with_hint("keep one"),
                        _ => {
                            error(format!("{symbol:?} at [{x}, {y}] is not in the legend")).with_hint(self.hint(symbol))
                        }
                    });
                }
            }
        }
        Some(builder)
    }

    fn hint(&self, symbol: char) -> String {
        let mut known = self.tiles.keys().chain(self.spawns.keys());
        if symbol.is_whitespace() {
            "a tab or special space is no cell: write . or a plain space".to_owned()
        } else if let Some(meant) = known.find(|known| known.to_lowercase().eq(symbol.to_lowercase())) {
            format!("did you mean {meant:?}?")
        } else {
            let key = toml_edit::Key::new(symbol);
            format!("under [legend], add {key} = \"KIND\" or {key} = {{ solid = true }}")
        }
    }
}

fn symbol_of(entry: Node) -> Option<char> {
    let key = excerpt(entry.key);
    match entry.key.parse() {
        Ok(START) => entry.fail("'@' is always the player's start", "use another symbol"),
        Ok(symbol) => Some(symbol),
        Err(_) if TOP_KEYS.contains(&entry.key) => entry.misplaced("[legend]"),
        Err(_) => entry.fail(format!("the legend's `{key}` is not one character"), "write it as in g = \"guard\""),
    }
}

fn read_tile(entry: Node, mut terrain: Terrain) -> Tile {
    let flag = |key| entry.get(key).and_then(Node::flag);
    terrain.solid = flag("solid").unwrap_or(terrain.solid);
    terrain.opaque = flag("opaque").unwrap_or(terrain.solid);
    terrain.platform = flag("platform").unwrap_or(false);
    terrain.ladder = flag("ladder").unwrap_or(false);
    terrain.cost = entry.get("cost").and_then(|cost| cost.number(Tile::RANGE)).unwrap_or(1.0) as f32;
    terrain.speed = entry.get("speed").and_then(|speed| speed.number(Tile::RANGE)).map(|speed| speed as f32);
    terrain.pit = flag("pit").unwrap_or(false);
    if terrain.pit && (terrain.solid || terrain.platform || terrain.ladder) {
        entry.reject("a pit cannot also be solid, a platform or a ladder", "keep one of them");
        terrain.pit = false;
    }
    if terrain.solid && (terrain.platform || terrain.ladder) {
        entry.reject("a solid tile cannot be a platform or a ladder", "remove `solid`");
        (terrain.platform, terrain.ladder) = (false, false);
    }
    let color = entry.get("color").and_then(|node| {
        let text = node.text()?;
        Color::parse(text).map_err(|hint| node.reject(format!("`{}` is not a colour", excerpt(text)), hint)).ok()
    });
    Tile { terrain, color }
}
