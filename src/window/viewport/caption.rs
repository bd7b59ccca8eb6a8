//! A few words on a dark pill, to be legible over anything on the map.

use std::sync::Arc;

use egui::{Align2, Color32, Galley, Painter, Pos2, Rect, Vec2, vec2};

use crate::window::theme;

/// Points.
const PADDING: Vec2 = vec2(5.0, 1.5);

pub(super) struct Caption {
    pub rect: Rect,
    galley: Arc<Galley>,
}

impl Caption {
    pub fn new(painter: &Painter, at: Pos2, align: Align2, text: String, color: Color32) -> Self {
        let galley = painter.layout_no_wrap(text, theme::strong(10.5), color);
        Self { rect: align.anchor_size(at, galley.size() + 2.0 * PADDING), galley }
    }

    pub fn paint(self, painter: &Painter) {
        painter.rect_filled(self.rect, 8, theme::BACKDROP.gamma_multiply(0.72));
        painter.galley(self.rect.min + PADDING, self.galley, theme::TEXT);
    }
}
