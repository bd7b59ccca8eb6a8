//! The map's tiles as a texture, from which `tilemap.wgsl` draws walls, floors, platforms and ladders.

use std::sync::Arc;

use egui::Color32;
use ggez::graphics::{GraphicsContext, Image, ImageFormat};

use crate::nav::{Cell, Terrain};
use crate::sim::{Level, Tile};
use crate::window::theme;

/// As `tilemap.wgsl` numbers them.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Floor,
    Wall,
    Glass,
    Cover,
    Slow,
    Tinted,
    Pit,
    Platform,
    Ladder,
    LadderAndPlatform,
}

/// In the order of their bits in a texel.
const NEIGHBOURS: [(i32, i32); 8] = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];

/// Keeps the texture until the level changes.
#[derive(Default)]
pub(super) struct TilemapTexture(Option<(Arc<Level>, Image)>);

impl TilemapTexture {
    pub fn image(&mut self, gfx: &GraphicsContext, level: &Arc<Level>) -> &Image {
        self.0.take_if(|(drawn, _)| !Arc::ptr_eq(drawn, level));
        let (width, height) = (level.width as u32 * 2, level.height as u32);
        let make = || (level.clone(), Image::from_pixels(gfx, &texels(level), ImageFormat::Rgba8Unorm, width, height));
        &self.0.get_or_insert_with(make).1
    }
}

/// The colour that stands for a tile in a palette.
pub(in crate::window) fn tile_color(tile: Tile) -> Color32 {
    appearance(tile).1
}

fn appearance(tile: Tile) -> (Style, Color32) {
    let (style, [red, green, blue]) = match tile.terrain {
        Terrain { solid: true, opaque: true, .. } => (Style::Wall, [0x31, 0x3b, 0x53]),
        Terrain { solid: true, .. } => (Style::Glass, [0x5f, 0xa8, 0xd3]),
        Terrain { pit: true, .. } => (Style::Pit, [0x04, 0x05, 0x09]),
        Terrain { ladder: true, platform: true, .. } => (Style::LadderAndPlatform, [0xb8, 0x92, 0x5e]),
        Terrain { ladder: true, .. } => (Style::Ladder, [0xb8, 0x92, 0x5e]),
        Terrain { platform: true, .. } => (Style::Platform, [0x7d, 0x8b, 0xad]),
        Terrain { opaque: true, .. } => (Style::Cover, [0x37, 0x75, 0x4a]),
        terrain if terrain.slowness() > 1.0 => (Style::Slow, [0x2e, 0x5c, 0x8a]),
        Terrain { cost, .. } if cost > 1.0 => (Style::Tinted, [0x8a, 0x45, 0x2e]),
        terrain if terrain.cost < 1.0 || terrain.slowness() < 1.0 || tile.color.is_some() => {
            (Style::Tinted, [0x3a, 0x40, 0x4c])
        }
        _ => (Style::Floor, [0x15, 0x19, 0x23]),
    };
    let Some(chosen) = tile.color else { return (style, Color32::from_rgb(red, green, blue)) };
    (style, theme::PANEL.blend(theme::color(chosen)))
}

fn texels(level: &Level) -> Vec<u8> {
    let palette: Vec<_> = level.legend.iter().map(|(&symbol, &tile)| (symbol, appearance(tile))).collect();
    let look_of = |symbol| palette[palette.partition_point(|(known, _)| *known < symbol)].1;
    let looks: Vec<_> = level.symbols.iter().map(|&symbol| look_of(symbol)).collect();
    let mut texels = Vec::with_capacity(looks.len() * 8);
    for (cell, &(style, color)) in level.cells().zip(&looks) {
        let (mut walls, mut alike) = (0, 0);
        for (bit, offset) in NEIGHBOURS.into_iter().enumerate() {
            if let Some(index) = level.index(cell + Cell::from(offset)) {
                walls |= u8::from(looks[index].0 == Style::Wall) << bit;
                alike |= u8::from(looks[index] == (style, color)) << bit;
            }
        }
        texels.extend([color.r(), color.g(), color.b(), style as u8, walls, alike, u8::from(level.gravity > 0.0), 0]);
    }
    texels
}
