//! The bar along the top: the map, the mouse's tools, and what is drawn.

use egui::{ComboBox, RichText, Ui};

use super::widgets::{code, dot, from_right, toggle};
use crate::nav::Terrain;
use crate::session::studio::{Action, View};
use crate::sim::Level;
use crate::window::desk::{Desk, Tool};
use crate::window::stage::tile_color;
use crate::window::theme;

const TOOLS: [(Tool, &str, &str); 4] = [
    (Tool::Select, "Select", "Click an agent to inspect it, or drag it (1)"),
    (Tool::Paint, "Paint", "Paint tiles (2)"),
    (Tool::Erase, "Erase", "Turn tiles into floor (3)"),
    (Tool::Drop, "Drop", "Click to add an enemy (4)"),
];

pub(super) fn show(ui: &mut Ui, view: &View, desk: &mut Desk) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.label(RichText::new("foe").font(theme::strong(15.0)).color(theme::TEXT));
        ui.label(RichText::new("smith").font(theme::strong(15.0)).color(theme::ACCENT));
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.add_space(16.0);
        maps(ui, view, desk);
        ui.add_space(16.0);
        tools(ui, view, desk);
        from_right(ui, |ui| switches(ui, desk));
    });
}

fn maps(ui: &mut Ui, view: &View, desk: &mut Desk) {
    let menu = ComboBox::from_id_salt("map").selected_text(&view.map).width(104.0).height(420.0).truncate();
    let menu = menu.show_ui(ui, |ui| {
        for map in &view.maps {
            if ui.selectable_label(*map == view.map, map).clicked() {
                desk.act(Action::OpenMap(map.clone()));
            }
        }
    });
    menu.response.on_hover_text("The map (M for the next one)");
}

fn tools(ui: &mut Ui, view: &View, desk: &mut Desk) {
    for (tool, name, hint) in TOOLS {
        if toggle(ui, desk.tool == tool, name).on_hover_text(hint).clicked() {
            desk.tool = tool;
        }
    }
    ui.add_space(6.0);
    match desk.tool {
        Tool::Paint => brushes(ui, &view.frame.level, &mut desk.brush),
        Tool::Drop => kinds(ui, view, &mut desk.kind),
        Tool::Select | Tool::Erase => {}
    }
}

fn brushes(ui: &mut Ui, level: &Level, brush: &mut char) {
    if !level.legend.contains_key(brush) {
        *brush = Level::WALL;
    }
    let title = |symbol| format!("{symbol}  {}", describe(level.legend[&symbol].terrain));
    ComboBox::from_id_salt("brush").selected_text(code(title(*brush), theme::TEXT)).show_ui(ui, |ui| {
        for (&symbol, &tile) in level.legend.iter().filter(|(symbol, _)| **symbol != ' ') {
            ui.horizontal(|ui| {
                dot(ui, tile_color(tile));
                ui.selectable_value(brush, symbol, code(title(symbol), theme::TEXT));
            });
        }
    });
}

fn describe(terrain: Terrain) -> &'static str {
    match terrain {
        Terrain { solid: true, opaque: true, .. } => "wall",
        Terrain { solid: true, .. } => "glass",
        Terrain { ladder: true, .. } => "ladder",
        Terrain { platform: true, .. } => "platform",
        Terrain { opaque: true, .. } => "cover",
        Terrain { cost, .. } if cost > 1.0 => "slow",
        Terrain { cost, .. } if cost < 1.0 => "fast",
        _ => "floor",
    }
}

fn kinds(ui: &mut Ui, view: &View, chosen: &mut String) {
    if !view.kinds.contains(chosen) {
        *chosen = view.kinds.first().cloned().unwrap_or_default();
    }
    ComboBox::from_id_salt("kind").selected_text(chosen.as_str()).height(420.0).truncate().show_ui(ui, |ui| {
        for kind in &view.kinds {
            ui.selectable_value(chosen, kind.clone(), kind);
        }
    });
}

fn switches(ui: &mut Ui, desk: &mut Desk) {
    let switch = |ui: &mut Ui, on: &mut bool, name, hint| *on ^= toggle(ui, *on, name).on_hover_text(hint).clicked();
    switch(ui, &mut desk.help, "Help", "All the controls (F1)");
    ui.add_space(16.0);
    ui.visuals_mut().selection.bg_fill = theme::RAISED;
    ui.visuals_mut().selection.stroke.color = theme::TEXT;
    ui.visuals_mut().widgets.inactive.fg_stroke.color = theme::FAINT;
    switch(ui, &mut desk.search, "Search", "Distance fields, and the cells that the last search visited (F)");
    switch(ui, &mut desk.paths, "Paths", "Where agents mean to go (T)");
    switch(ui, &mut desk.vision, "Vision", "What agents can see (V)");
    switch(ui, &mut desk.labels, "Labels", "Each agent's state (L)");
}
