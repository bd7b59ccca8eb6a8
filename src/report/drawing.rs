//! What a run's picture and a sweep's report are both drawn with: colours, the map's tiles and printable text.

use svg::node::element::{Group, Rectangle};

use crate::nav::{Cell, Terrain};
use crate::sim::{Color, Level, Tile};

pub(super) const BACKGROUND: &str = "#14161c";
pub(super) const FLOOR: &str = "#1f232d";
pub(super) const MUTED: &str = "#8c94a6";
pub(super) const TEXT: &str = "#c5cad6";
pub(super) const HEADING: &str = "#e6e9f0";
pub(super) const DEATH: &str = "#f07068";

/// Grey in place of a transparent colour: such an agent is not on the map, but its states are still worth reading.
pub(super) fn visible(color: Color) -> String {
    if color.0[3] == 0 { MUTED.to_owned() } else { color.to_string() }
}

/// The floor, and one rectangle for each run of like tiles in a row.
pub(super) fn tiles(level: &Level) -> Group {
    let color_of = |symbol: &char| match level.legend[symbol] {
        Tile { color: Some(color), .. } => Some(color.to_string()),
        Tile { terrain, .. } if terrain.solid => Some("#4a5266".to_owned()),
        Tile { terrain, .. } if terrain.pit => Some("#05060a".to_owned()),
        Tile { terrain, .. } => (terrain != Terrain::FLOOR).then(|| "#333b4a".to_owned()),
    };
    let floor = rectangle(0.0, 0.0, level.width as f32, level.height as f32, FLOOR);
    let mut group = Group::new().set("shape-rendering", "crispEdges").add(floor);
    for (y, row) in level.symbols.chunks(level.width as usize).enumerate() {
        let mut cell = Cell::new(0, y as i32);
        for run in row.chunk_by(|a, b| a == b) {
            if let Some(color) = color_of(&run[0]) {
                group = group.add(rectangle(cell.x as f32, cell.y as f32, run.len() as f32, 1.0, &color));
            }
            cell.x += run.len() as i32;
        }
    }
    Group::new().add(group)
}

pub(super) fn rectangle(x: f32, y: f32, width: f32, height: f32, fill: &str) -> Rectangle {
    Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", height).set("fill", fill)
}

/// Replaces the characters that XML has no way to write, even escaped, and that a terminal would act on.
pub(super) fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
