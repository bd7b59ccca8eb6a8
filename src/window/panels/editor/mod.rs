//! The side panel while a level tool is chosen: its palette, and the keys of what is selected.

mod controls;

use egui::{Button, ComboBox, Label, ScrollArea, TextEdit, Ui, vec2};

use self::controls::{Entry, hint, label, name_field, number, palette};
use super::prose::Prose;
use super::widgets::{card, heading, heading_text, note, row, row_with_button, strong, switch, tabs};
use crate::project::{Map, MapEdit, SpawnChange, SpawnKey};
use crate::sim::{Level, Waypoint};
use crate::studio::{Action, PaintMode, Selection, Template, Tool, Tools, View};
use crate::window::theme;
use crate::window::ui_state::{Dialog, UiState};
use crate::window::viewport::{terrain_name, tile_color};

const MODES: [(PaintMode, &str); 3] =
    [(PaintMode::Brush, "Brush"), (PaintMode::Rectangle, "Rectangle"), (PaintMode::Fill, "Fill")];
/// Offered for a new symbol, in this order.
const SYMBOLS: &str = "~=%+:*^&abcdefghijklmnopqrstuvwxyz";

const START: &str = "player's start";

#[derive(Default)]
pub(super) struct State {
    /// What the kinds are searched for.
    query: String,
    /// The save of a script that was last followed.
    followed: Option<(String, u64)>,
}

impl State {
    /// Drop starts on the script that was saved last, unless the user is placing another kind just now.
    pub fn follow_saves(&mut self, view: &View, tools: &mut Tools) {
        if self.followed != view.last_saved_kind && (tools.tool() != Tool::Drop || self.followed.is_none()) {
            tools.kind = view.last_saved_kind.as_ref().map(|(kind, _)| kind.clone());
            self.query.clear();
        }
        self.followed.clone_from(&view.last_saved_kind);
    }
}

pub(super) fn show(ui: &mut Ui, view: &View, state: &mut State, ui_state: &mut UiState) {
    header(ui, view, ui_state);
    ScrollArea::vertical().id_salt("editor").auto_shrink(false).show(ui, |ui| {
        if let Some(imported) = &view.editor.imported {
            card(ui, theme::INFO.gamma_multiply(0.1), |ui| ui.add(Prose::note(imported, theme::MUTED)));
        }
        // What is typed for one selection must not reach the next.
        let selection = format!("{:?}", ui_state.tools.selection);
        let edit = ui.push_id(selection, |ui| match ui_state.tools.tool() {
            Tool::Drop => spawns(ui, view, &mut state.query, ui_state),
            Tool::Route => routes(ui, &view.editor.map, &mut ui_state.tools),
            Tool::Area => areas(ui, &view.editor.map, &mut ui_state.tools),
            _ => {
                tiles(ui, &view.editor.map.level, ui_state);
                None
            }
        });
        ui_state.actions.extend(edit.inner.map(Action::EditMap));
    });
}

fn header(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
    let (editor, level) = (&view.editor, &view.editor.map.level);
    let title = |ui: &mut Ui| _ = ui.add(Label::new(strong(&view.map, theme::TEXT).size(16.0)).truncate());
    row(ui, title, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let buttons =
            [("Redo", "Ctrl+Y", editor.can_redo, Action::Redo), ("Undo", "Ctrl+Z", editor.can_undo, Action::Undo)];
        for (name, keys, is_possible, action) in buttons {
            if ui.add_enabled(is_possible, Button::new(name)).on_hover_text(keys).clicked() {
                ui_state.act(action);
            }
        }
        let resize =
            ui.add_enabled(editor.imported.is_none(), Button::new(format!("{} × {}", level.width, level.height)));
        if resize.on_hover_text("Resize the map").clicked() {
            let size = level.size();
            ui_state.dialog = Some(Dialog::Resize { size, at_left: false, at_top: level.gravity > 0.0 });
        }
    });
    ui.add_space(2.0);
}

fn tiles(ui: &mut Ui, level: &Level, ui_state: &mut UiState) {
    let tools = &mut ui_state.tools;
    tabs(ui, &MODES, &mut tools.mode);
    if tools.tool() == Tool::Erase {
        return hint(ui, "Turns tiles into floor. Enemies are removed under Drop.");
    }
    heading(ui, "Legend");
    let legend = || level.legend.iter().filter(|(symbol, _)| **symbol != ' ');
    let entries = legend().map(|(&symbol, &tile)| Entry {
        color: tile_color(tile),
        name: terrain_name(tile.terrain),
        detail: symbol.to_string(),
        is_chosen: symbol == tools.brush,
    });
    if let Some((&symbol, _)) = palette(ui, entries.collect()).and_then(|index| legend().nth(index)) {
        tools.brush = symbol;
    }
    if ui.button("New symbol…").on_hover_text("Water, glass, tall grass, a ladder").clicked() {
        let symbol = SYMBOLS.chars().find(|symbol| !level.legend.contains_key(symbol)).map(String::from);
        ui_state.dialog =
            Some(Dialog::NewSymbol { symbol: symbol.unwrap_or_default(), terrain: 0, cost: 3.0, color: None });
    }
}

fn spawns(ui: &mut Ui, view: &View, query: &mut String, ui_state: &mut UiState) -> Option<MapEdit> {
    let (tools, map) = (&mut ui_state.tools, &view.editor.map);
    let edit = match tools.selection.clone() {
        Some(Selection::Spawn(key)) if key.find(map).is_some() => {
            card(ui, theme::CARD, |ui| spawn(ui, &key, map, tools))
        }
        Some(Selection::Start) if map.level.has_player => card(ui, theme::CARD, |ui| {
            let title = format!("The player starts at {}", map.level.player_start);
            row_with_button(ui, |ui| _ = ui.label(strong(title, theme::TEXT)), "No player")
                .then(|| tools.delete(map))
                .flatten()
        }),
        _ => {
            hint(ui, "Click a cell to place one, or drag to aim it. Drag a spawn to move it, and click it for more.");
            None
        }
    };
    ui.add_space(4.0);
    let title = heading_text(&format!("Place: {}", tools.kind.as_deref().unwrap_or(START)));
    if row_with_button(ui, |ui| _ = ui.label(title), "New enemy…") {
        ui_state.dialog = Some(Dialog::NewEnemy { name: String::new(), template: Template::States });
    }
    let search = TextEdit::singleline(query).id("kind search".into()).hint_text("Search the kinds");
    let search = ui.add(search.desired_width(f32::INFINITY).margin(vec2(8.0, 4.0)));
    let start = Entry { color: theme::TEXT, name: START, detail: String::new(), is_chosen: tools.kind.is_none() };
    let kinds = view.kinds.iter().zip(&view.editor.kind_colors).map(|(kind, &color)| {
        let count: usize = map.spawns.iter().filter(|spawn| spawn.kind == *kind).map(|spawn| spawn.count).sum();
        let detail = if count > 0 { format!("×{count}") } else { String::new() };
        Entry { color: theme::color(color), name: kind, detail, is_chosen: tools.kind.as_ref() == Some(kind) }
    });
    let wanted = query.trim().to_lowercase();
    let (indices, entries): (Vec<usize>, Vec<Entry>) = [start]
        .into_iter()
        .chain(kinds)
        .enumerate()
        .filter(|(_, entry)| entry.name.to_lowercase().contains(&wanted))
        .unzip();
    // Typing chooses the first that is found, so Enter or a click on the map is all that is left to do.
    let typed = (search.changed() && !wanted.is_empty()).then_some(0);
    if let Some(index) = palette(ui, entries).or(typed).and_then(|found| indices.get(found)) {
        tools.kind = index.checked_sub(1).map(|index| view.kinds[index].clone());
    }
    edit
}

fn spawn(ui: &mut Ui, key: &SpawnKey, map: &Map, tools: &mut Tools) -> Option<MapEdit> {
    let spawn = key.find(map)?;
    let title = format!("{} at {}", spawn.name.as_ref().unwrap_or(&spawn.kind), key.at);
    if *spawn.file != map.path {
        ui.label(strong(title, theme::TEXT));
        ui.label(note("It comes from the imported file."));
        return None;
    }
    let is_removed = row_with_button(ui, |ui| _ = ui.label(strong(title, theme::TEXT)), "Remove");
    let (mut change, mut route) = (None, spawn.route.clone());
    ui.horizontal(|ui| {
        let facing = number(ui, "Facing", spawn.facing.unwrap_or(0.0), -360.0..=360.0, 1.0, "°");
        let count = number(ui, "Count", spawn.count as f32, 1.0..=1_000_000.0, 1.0, "");
        change = facing.map(SpawnChange::Turn).or(count.map(|count| SpawnChange::Count(count as usize)));
    });
    ui.horizontal(|ui| {
        label(ui, "Route");
        ComboBox::from_id_salt("route").selected_text(route.as_deref().unwrap_or("none")).truncate().show_ui(
            ui,
            |ui| {
                ui.selectable_value(&mut route, None, "none");
                for name in map.level.routes.keys() {
                    ui.selectable_value(&mut route, Some(name.clone()), name);
                }
            },
        );
    });
    let change = change.or((route != spawn.route).then_some(SpawnChange::Route(route)));
    if is_removed { tools.delete(map) } else { change.map(|change| MapEdit::ChangeSpawn(key.clone(), change)) }
}

fn routes(ui: &mut Ui, map: &Map, tools: &mut Tools) -> Option<MapEdit> {
    let routes = &map.level.routes;
    let selected = match tools.selection.clone() {
        Some(Selection::Waypoint(name, index)) if routes.contains_key(&name) => Some((name, index)),
        _ => None,
    };
    let edit = match &selected {
        Some((name, index)) => card(ui, theme::CARD, |ui| route(ui, name, *index, map, tools)),
        None => {
            hint(
                ui,
                "Click where an enemy starts to give it a route, then click each waypoint. `self:patrol()` walks it.",
            );
            None
        }
    };
    ui.add_space(4.0);
    if selected.is_none() {
        heading(ui, "Routes");
    } else if row_with_button(ui, |ui| _ = ui.label(heading_text("Routes")), "New route") {
        tools.selection = None;
    }
    let entries = routes.iter().map(|(name, route)| Entry {
        color: theme::INFO,
        name,
        detail: route.len().to_string(),
        is_chosen: selected.as_ref().is_some_and(|(selected, _)| selected == name),
    });
    if let Some((name, route)) = palette(ui, entries.collect()).and_then(|index| routes.iter().nth(index)) {
        tools.selection = Some(Selection::Waypoint(name.clone(), route.len().saturating_sub(1)));
    }
    edit
}

fn route(ui: &mut Ui, name: &str, index: usize, map: &Map, tools: &mut Tools) -> Option<MapEdit> {
    let route = &map.level.routes[name];
    let index = index.min(route.len().checked_sub(1)?);
    let (typed, is_removed) = name_field(ui, name, "Remove route");
    let title = format!("Waypoint {} of {}, at {}", index + 1, route.len(), route[index].cell);
    let is_waypoint_removed = row_with_button(ui, |ui| _ = ui.label(strong(title, theme::TEXT)), "Remove");
    let Waypoint { cell, mut wait, mut face } = route[index];
    ui.horizontal(|ui| {
        wait = number(ui, "Wait", wait, 0.0..=3_600.0, 0.05, " s").unwrap_or(wait);
        let mut turns = face.is_some();
        switch(ui, &mut turns, "Face");
        let degrees = face.unwrap_or(0.0);
        face = turns.then(|| number(ui, "", degrees, -360.0..=360.0, 1.0, "°").unwrap_or(degrees));
    });
    ui.label(note("A click on the map adds the next waypoint. Esc ends the route."));

    let waypoint = Waypoint { cell, wait, face };
    if is_removed {
        tools.selection = None;
        Some(MapEdit::RemoveRoute(name.to_owned()))
    } else if is_waypoint_removed {
        tools.delete(map)
    } else if let Some(to) = typed {
        if !map.level.routes.contains_key(&to) {
            tools.selection = Some(Selection::Waypoint(to.clone(), index));
        }
        Some(MapEdit::RenameRoute { from: name.to_owned(), to })
    } else {
        (waypoint != route[index]).then(|| MapEdit::SetWaypoint { route: name.to_owned(), index, waypoint })
    }
}

fn areas(ui: &mut Ui, map: &Map, tools: &mut Tools) -> Option<MapEdit> {
    let areas = &map.level.areas;
    let edit = match tools.selection.clone() {
        Some(Selection::Area(name)) if areas.contains_key(&name) => card(ui, theme::CARD, |ui| {
            let (typed, is_removed) = name_field(ui, &name, "Remove");
            hint(ui, &format!("Drag it to move it, or a corner to resize it. Scripts ask `player:in_area({name:?})`."));
            if let Some(to) = typed.as_ref().filter(|&to| !areas.contains_key(to)) {
                tools.selection = Some(Selection::Area(to.clone()));
            }
            if is_removed { tools.delete(map) } else { typed.map(|to| MapEdit::RenameArea { from: name, to }) }
        }),
        _ => {
            hint(ui, "Drag a rectangle to mark an area for scripts: a vault, an alarm zone, a goal.");
            None
        }
    };
    heading(ui, "Areas");
    let entries = areas.iter().map(|(name, area)| Entry {
        color: theme::GOOD,
        name,
        detail: format!("{}×{}", area.size.x, area.size.y),
        is_chosen: matches!(&tools.selection, Some(Selection::Area(selected)) if selected == name),
    });
    if let Some(name) = palette(ui, entries.collect()).and_then(|index| areas.keys().nth(index)) {
        tools.selection = Some(Selection::Area(name.clone()));
    }
    edit
}
