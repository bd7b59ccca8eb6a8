//! What the mouse does on the map.

use egui::{CursorIcon, Event, PointerButton, Response, Ui};
use glam::Vec2;

use super::agents::{self, Placed};
use super::batch::{Batch, Pen};
use super::ground::tile_color;
use crate::nav::{Cell, cell_of};
use crate::session::Edit;
use crate::session::studio::{Action, View};
use crate::sim::{AgentId, Level};
use crate::window::desk::{Desk, Tool};
use crate::window::theme;

/// Points of scrolling that zoom by a factor of e.
const SCROLL_PER_ZOOM: f32 = 250.0;

#[derive(Default)]
pub(super) struct Pointer {
    /// Where the studio last heard that it is.
    reported: Vec2,
    /// The agent that was under it when the left button went down.
    held: Option<AgentId>,
    /// The last cell of the stroke that is being painted.
    stroke: Option<Cell>,
}

impl Pointer {
    /// Acts on this frame's input, and returns the agent that a click would select.
    pub fn update(
        &mut self,
        (ui, response): (&Ui, &Response),
        batch: &mut Batch,
        view: &View,
        placed: &[Placed],
        desk: &mut Desk,
    ) -> Option<AgentId> {
        let lens = batch.lens;
        let presses = forward_buttons(ui, response, desk);
        let point = response.interact_pointer_pos().or(response.hover_pos())?;
        let pos = lens.to_map(point);
        let moved = std::mem::replace(&mut self.reported, pos) != pos;
        if moved {
            desk.act(Action::Point(pos));
        }
        if let Some(&pressed) = presses.last() {
            self.held = agents::at(placed, lens.to_map(pressed), lens).map(|it| it.body.id);
            self.stroke = None;
        }

        let level = &view.frame.level;
        let map = Vec2::new(level.width as f32, level.height as f32);
        let factor = ui.input(|input| (input.smooth_scroll_delta.y / SCROLL_PER_ZOOM).exp() * input.zoom_delta());
        if factor != 1.0 {
            desk.camera.zoom(lens, map, factor, point);
        }
        let dragged = response.dragged_by(PointerButton::Primary);
        if response.dragged_by(PointerButton::Middle) || dragged && desk.tool == Tool::Select && self.held.is_none() {
            desk.camera.pan(lens, map, response.drag_delta());
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }

        match desk.tool {
            Tool::Select => {
                match self.held {
                    Some(id) if dragged && (moved || view.live && view.playing) => desk.edit(Edit::Drag { id, pos }),
                    held if response.clicked() => desk.act(Action::Select(held)),
                    _ => {}
                }
                return if dragged { self.held } else { agents::at(placed, pos, lens).map(|it| it.body.id) };
            }
            Tool::Paint | Tool::Erase => {
                let symbol = if desk.tool == Tool::Paint { desk.brush } else { Level::FLOOR };
                let pressed = presses.iter().map(|&point| lens.to_map(point));
                for pos in pressed.chain(dragged.then_some(pos)) {
                    self.paint_to(cell_of(pos), symbol, level, desk);
                }
                let corner = cell_of(pos).as_vec2();
                let fill = level.legend.get(&symbol).map_or(theme::LINE, |&tile| tile_color(tile));
                batch.rect(corner, corner + 1.0, Pen::new(0.0, fill.gamma_multiply(0.6)));
                batch.rect(corner, corner + 1.0, Pen::new(1.5, theme::ACCENT));
            }
            Tool::Drop => {
                batch.ring(pos, 0.375, Pen::new(1.5, theme::ACCENT).dashed(6.0));
                if response.clicked() && !desk.kind.is_empty() {
                    desk.edit(Edit::Drop { kind: desk.kind.clone(), pos });
                }
            }
        }
        None
    }

    /// Paints every cell on the way from the last one, so that a quick stroke has no gaps.
    fn paint_to(&mut self, to: Cell, symbol: char, level: &Level, desk: &mut Desk) {
        let from = self.stroke.replace(to);
        if from == Some(to) {
            return;
        }
        let from = from.unwrap_or(to);
        let steps = (to - from).abs().max_element().max(1);
        for step in 1..=steps {
            let cell = from.as_vec2().lerp(to.as_vec2(), step as f32 / steps as f32).round().as_ivec2();
            if level.index(cell).is_some() && level.symbol(cell) != symbol {
                desk.edit(Edit::Paint { cell, symbol });
            }
        }
    }
}

/// Tells the scripts of the buttons, and returns where on the map the left one went down.
fn forward_buttons(ui: &Ui, response: &Response, desk: &mut Desk) -> Vec<egui::Pos2> {
    let mut presses = Vec::new();
    for event in ui.input(|input| input.events.clone()) {
        let Event::PointerButton { pos, button, pressed: down, .. } = event else { continue };
        let on_map = response.rect.contains(pos) && ui.ctx().layer_id_at(pos).is_none_or(|top| top == ui.layer_id());
        let name = match button {
            PointerButton::Primary => "mouse_left",
            PointerButton::Secondary => "mouse_right",
            PointerButton::Middle => "mouse_middle",
            _ => continue,
        };
        if on_map || !down {
            desk.act(Action::Key { name, down });
        }
        if on_map && down && button == PointerButton::Primary {
            presses.push(pos);
        }
    }
    presses
}
