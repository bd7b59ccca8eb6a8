//! The bar along the top: the map, the mouse's tools, and what is drawn.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, ComboBox, Layout, PopupCloseBehavior, RichText, TextWrapMode, Ui, vec2};

use super::widgets::{from_right, heading, primary, toggle};
use crate::nav::Cell;
use crate::studio::{Action, Leaving, Tool, View};
use crate::window::theme;
use crate::window::ui_state::{Dialog, UiState};

const TOOLS: [(Tool, &str, &str); 6] = [
    (Tool::Select, "Select", "Click an agent to inspect it, or drag it (1)"),
    (Tool::Paint, "Paint", "Paint tiles (2)"),
    (Tool::Erase, "Erase", "Turn tiles into floor (3)"),
    (Tool::Drop, "Drop", "Place, move and turn enemies and the player's start (4)"),
    (Tool::Route, "Route", "Draw patrol routes (5)"),
    (Tool::Area, "Area", "Mark areas for scripts (6)"),
];
/// Points. In a narrower bar the switches fold into a menu.
const WIDE: f32 = 1_120.0;
const NEW_MAP_SIZE: Cell = Cell::new(24, 16);

pub(super) fn show(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
    let is_wide = ui.available_width() >= WIDE;
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.label(RichText::new("foe").font(theme::strong(15.0)).color(theme::TEXT));
        ui.label(RichText::new("smith").font(theme::strong(15.0)).color(theme::ACCENT));
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.add_space(16.0);
        ui.scope(|ui| maps(ui, view, ui_state));
        ui.add_space(16.0);
        tools(ui, view, ui_state);
        from_right(ui, |ui| {
            flip(ui, &mut ui_state.help, "Help", "All the controls (F1)");
            if is_wide {
                console(ui, ui_state);
                ui.add_space(16.0);
                return switches(ui, view, ui_state);
            }
            let menu = MenuButton::from_button(Button::selectable(false, "Show"));
            let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            menu.config(config).ui(ui, |ui| {
                console(ui, ui_state);
                switches(ui, view, ui_state);
            });
        });
    });
}

fn maps(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
    // A long name is cut, or it would push the tools off a small window.
    ui.set_max_width(128.0);
    let height = ui.ctx().content_rect().height() - 80.0;
    let menu = ComboBox::from_id_salt("map").selected_text(&view.map).width(104.0).height(height).truncate();
    let menu = menu.show_ui(ui, |ui| {
        ui.horizontal_top(|ui| {
            column(ui, "Maps", |ui| map_list(ui, view, ui_state));
            column(ui, "Takes", |ui| take_list(ui, view, ui_state));
        });
    });
    if menu.response.on_hover_text("Maps (M for the next one), and takes").clicked() {
        ui_state.act(Action::ListTakes);
    }
}

fn column(ui: &mut Ui, title: &str, add: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(150.0, 0.0), Layout::top_down_justified(Align::Min), |ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        ui.spacing_mut().item_spacing.y = 2.0;
        heading(ui, title);
        add(ui);
    });
}

fn map_list(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
    if ui.selectable_label(false, "New map…").clicked() {
        ui_state.dialog = Some(Dialog::NewMap { name: String::new(), size: NEW_MAP_SIZE, side_view: false });
    }
    ui.separator();
    for map in &view.maps {
        if ui.selectable_label(*map == view.map, map).clicked() {
            ui_state.act(Action::Leave(Leaving::OpenMap(map.clone())));
        }
    }
}

fn take_list(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
    if ui.selectable_label(false, "Save this run").on_hover_text("As a take, which replays it (K)").clicked() {
        ui_state.act(Action::SaveTake);
    }
    ui.separator();
    for take in view.takes.iter() {
        if ui.selectable_label(false, take.file_stem().unwrap_or_default().to_string_lossy()).clicked() {
            ui_state.act(Action::Leave(Leaving::OpenTake(take.clone())));
        }
    }
}

/// A toggle button that flips `on`.
fn flip(ui: &mut Ui, on: &mut bool, name: &str, hint: &str) {
    *on ^= toggle(ui, *on, name).on_hover_text(hint).clicked();
}

fn console(ui: &mut Ui, ui_state: &mut UiState) {
    flip(ui, &mut ui_state.console, "Console", "Run Lua, and watch expressions (`)");
}

fn tools(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
    for (tool, name, hint) in TOOLS {
        if toggle(ui, ui_state.tools.tool() == tool, name).on_hover_text(hint).clicked() {
            ui_state.choose(tool);
        }
    }
    if !view.editor.unsaved.is_empty() {
        ui.add_space(10.0);
        let hint = format!("Not saved: {} (Ctrl+S)", view.editor.unsaved.join(", "));
        if ui.add(primary("Save edits", theme::ACCENT)).on_hover_text(hint).clicked() {
            ui_state.act(Action::Save);
        }
    }
}

fn switches(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
    ui.visuals_mut().selection.bg_fill = theme::RAISED;
    ui.visuals_mut().selection.stroke.color = theme::TEXT;
    ui.visuals_mut().widgets.inactive.fg_stroke.color = theme::MUTED;
    flip(ui, &mut ui_state.search, "Fields", "Flow fields, and the cells that the last search visited (F)");
    flip(ui, &mut ui_state.paths, "Paths", "Where agents mean to go (T)");
    flip(ui, &mut ui_state.vision, "Vision", "What agents can see (V)");
    flip(ui, &mut ui_state.labels, "Labels", "Each agent's state (L)");
    if view.art.level.is_some() || view.frame.sprites().next().is_some() {
        flip(ui, &mut ui_state.art, "Art", "Tile images and sprites, or the plain view (G)");
    }
}
