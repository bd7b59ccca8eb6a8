//! The cell under the pointer, in words, in a corner of the map.

use egui::{Align2, LayerId, Order, Rect, Ui, vec2};

use super::caption::Caption;
use crate::nav::{Cell, Terrain};
use crate::sim::Level;
use crate::studio::{Held, Tools};
use crate::window::theme;

pub(super) fn show(ui: &Ui, viewport: Rect, cell: Cell, level: &Level, tools: &Tools) {
    let mut text = format!("{cell}  {}", terrain_name(level.tile(cell).terrain));
    if let Some(drag) = tools.drag.as_ref().filter(|drag| matches!(drag.held, Held::Rectangle | Held::Area(_))) {
        let size = drag.rectangle().size;
        text += &format!("  ·  {} × {}", size.x, size.y);
    }
    // Above the error cards.
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Foreground, "readout".into()));
    Caption::new(&painter, viewport.right_bottom() - vec2(6.0, 4.0), Align2::RIGHT_BOTTOM, text, theme::TEXT)
        .paint(&painter);
}

pub(in crate::window) fn terrain_name(terrain: Terrain) -> &'static str {
    match terrain {
        Terrain { solid: true, opaque: true, .. } => "wall",
        Terrain { solid: true, .. } => "glass",
        Terrain { pit: true, .. } => "pit",
        Terrain { ladder: true, .. } => "ladder",
        Terrain { platform: true, .. } => "platform",
        Terrain { opaque: true, .. } => "cover",
        _ if terrain.slowness() > 1.0 => "slow",
        _ if terrain.slowness() < 1.0 => "fast",
        Terrain { cost, .. } if cost > 1.0 => "avoided",
        _ => "floor",
    }
}
