//! What the mouse does on the map.

use egui::{CursorIcon, Event, PointerButton, Response, Ui};
use glam::Vec2;

use super::agents::{self, DrawnAgent};
use crate::session::Edit;
use crate::sim::AgentId;
use crate::studio::{Action, Tool, View};
use crate::window::camera::Projection;
use crate::window::ui_state::UiState;

/// Points of scrolling that zoom by a factor of e.
const SCROLL_PER_ZOOM: f32 = 250.0;

#[derive(Default)]
pub(super) struct Pointer {
    /// Where the studio last heard that it is.
    reported: Vec2,
    /// The agent that was under it when the left button went down.
    held: Option<AgentId>,
}

impl Pointer {
    /// Acts on this frame's input, and returns the agent that a click would select.
    pub fn update(
        &mut self,
        (ui, response): (&Ui, &Response),
        projection: Projection,
        view: &View,
        drawn: &[DrawnAgent],
        ui_state: &mut UiState,
    ) -> Option<AgentId> {
        let pressed = follow_events(ui, response, projection, view, ui_state);
        let point = response.interact_pointer_pos().or(response.hover_pos())?;
        let pos = projection.to_map(point);
        let moved = std::mem::replace(&mut self.reported, pos) != pos;
        if moved {
            ui_state.act(Action::Point(pos));
        }
        if let Some(pressed) = pressed {
            self.held = agents::at(drawn, pressed, projection).map(|it| it.body.id);
        }

        let level = &view.frame.level;
        let map = level.size().as_vec2();
        let factor = ui.input(|input| (input.smooth_scroll_delta.y / SCROLL_PER_ZOOM).exp() * input.zoom_delta());
        if factor != 1.0 {
            ui_state.camera.zoom(projection, map, factor, point);
        }
        let dragged = response.dragged_by(PointerButton::Primary);
        let is_selecting = ui_state.tools.tool() == Tool::Select;
        if response.dragged_by(PointerButton::Middle) || dragged && is_selecting && self.held.is_none() {
            ui_state.camera.pan(projection, map, response.drag_delta());
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }

        if !is_selecting {
            // The camera may have moved under a still pointer.
            ui_state.tools.drag_to(&view.editor.map, pos);
            return None;
        }
        match self.held {
            Some(id) if dragged && (moved || view.live && view.playing) => ui_state.edit(Edit::Drag { id, pos }),
            held if response.clicked() => ui_state.act(Action::Select(held)),
            _ => {}
        }
        if dragged { self.held } else { agents::at(drawn, pos, projection).map(|it| it.body.id) }
    }
}

/// Tells the scripts and the level tools of each event in turn, since a slow frame may hold a whole gesture.
/// Returns where on the map the left button last went down.
fn follow_events(
    ui: &Ui,
    response: &Response,
    projection: Projection,
    view: &View,
    ui_state: &mut UiState,
) -> Option<Vec2> {
    let (map, mut pressed) = (&view.editor.map, None);
    for event in ui.input(|input| input.events.clone()) {
        if let Event::PointerMoved(point) = event {
            ui_state.tools.drag_to(map, projection.to_map(point));
        }
        let Event::PointerButton { pos, button, pressed: down, .. } = event else { continue };
        let on_map = response.rect.contains(pos) && ui.ctx().layer_id_at(pos).is_none_or(|top| top == ui.layer_id());
        let name = match button {
            PointerButton::Primary => "mouse_left",
            PointerButton::Secondary => "mouse_right",
            PointerButton::Middle => "mouse_middle",
            _ => continue,
        };
        if on_map || !down {
            ui_state.act(Action::Key { name, down });
        }
        if button == PointerButton::Primary && !down {
            ui_state.actions.extend(ui_state.tools.release(map).map(Action::EditMap));
        } else if button == PointerButton::Primary && on_map {
            ui_state.tools.press(map, &view.frame.level, *pressed.insert(projection.to_map(pos)));
        }
    }
    pressed
}
