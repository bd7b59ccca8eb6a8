//! The sheets that wait for an answer: new maps, symbols and enemies, resizing, and the studio's questions.

use egui::{Button, DragValue, Key, Label, Modal, TextEdit, Ui, vec2};

use super::prose::Prose;
use super::widgets::{code, dot, from_right, muted, note, primary, sheet_frame, switch, tabs, toggle};
use crate::nav::Cell;
use crate::project::{MapEdit, Value};
use crate::sim::Color;
use crate::studio::{Action, Answer, Leaving, Question, Template, Tool, View, check_file_name};
use crate::window::theme;
use crate::window::ui_state::{Dialog, UiState};

/// What a new symbol can be: its name, what it does, and the keys of the legend that make it so.
type TerrainChoice = (&'static str, &'static str, &'static [(&'static str, bool)]);

/// The first takes a `cost`.
const TERRAINS: [TerrainChoice; 7] = [
    ("Ground", "Slow, like water. With a cost below 1 it is fast, like a road.", &[]),
    ("Wall", "Stops bodies, shots and sight.", &[("solid", true)]),
    ("Glass", "Stops bodies and shots, but not sight.", &[("solid", true), ("opaque", false)]),
    ("Cover", "Stops sight alone, like tall grass.", &[("opaque", true)]),
    ("Pit", "Stops bodies that do not fly.", &[("pit", true)]),
    ("Platform", "In a side view, it is stood on and jumped through.", &[("platform", true)]),
    ("Ladder", "In a side view, it is climbed.", &[("ladder", true)]),
];
const TEMPLATES: [(Template, &str); 3] =
    [(Template::States, "States"), (Template::Tree, "Tree"), (Template::Utility, "Utility")];
/// Of what would be lost, this many are named.
const MAX_LISTED: usize = 6;

#[derive(Default)]
pub(super) struct State {
    /// Where to make a project, as typed so far.
    folder: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Reply {
    Accept,
    Discard,
    Cancel,
}

pub(super) fn show(ui: &Ui, view: &View, state: &mut State, ui_state: &mut UiState) {
    if let Some(question) = &view.editor.question {
        let answer = match question {
            Question::Unsaved { leaving, losses, can_save } => unsaved(ui, leaving, losses, *can_save),
            Question::Project { failure, .. } => project(ui, failure.as_deref(), state),
        };
        ui_state.actions.extend(answer.map(Action::Answer));
    } else if let Some(mut dialog) = ui_state.dialog.take() {
        match form(ui, view, &mut dialog) {
            None => ui_state.dialog = Some(dialog),
            Some(Reply::Accept) => accept(dialog, view, ui_state),
            Some(_) => (),
        }
    }
}

fn form(ui: &Ui, view: &View, dialog: &mut Dialog) -> Option<Reply> {
    let (level, max_side) = (&view.editor.map.level, view.editor.max_side);
    match dialog {
        Dialog::NewMap { name, size, side_view } => sheet(ui, "New map", |ui| {
            let is_valid = file_name(ui, name, "maps", "toml", &view.maps);
            field(ui, "Size", |ui| size_fields(ui, size, 3, max_side));
            field(ui, "View", |ui| tabs(ui, &[(false, "From above"), (true, "From the side")], side_view));
            buttons(ui, "Create", is_valid, None)
        }),
        Dialog::Resize { size, at_left, at_top } => sheet(ui, "Resize the map", |ui| {
            field(ui, "Size", |ui| size_fields(ui, size, 1, max_side));
            field(ui, "Columns", |ui| tabs(ui, &[(true, "At the left"), (false, "At the right")], at_left));
            field(ui, "Rows", |ui| tabs(ui, &[(true, "At the top"), (false, "At the bottom")], at_top));
            ui.label(note("An outer wall moves with its edge. What is then off the map is removed."));
            buttons(ui, "Resize", true, None)
        }),
        Dialog::NewSymbol { symbol, terrain, cost, color } => sheet(ui, "New symbol", |ui| {
            field(ui, "Symbol", |ui| text_field(ui, symbol, 30.0));
            // The character that was typed last.
            *symbol = symbol.chars().rfind(|symbol| !symbol.is_whitespace()).map(String::from).unwrap_or_default();
            let is_taken = symbol.chars().any(|symbol| symbol == '@' || level.legend.contains_key(&symbol));
            field(ui, "Terrain", |ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing = vec2(1.0, 2.0);
                    ui.spacing_mut().button_padding.x = 6.0;
                    for (index, (name, ..)) in TERRAINS.iter().enumerate() {
                        if toggle(ui, index == *terrain, name).clicked() {
                            *terrain = index;
                        }
                    }
                });
            });
            field(ui, "", |ui| _ = ui.label(note(TERRAINS[*terrain].1)));
            field(ui, "Cost", |ui| {
                _ = ui.add_enabled(*terrain == 0, DragValue::new(cost).range(0.01..=1_000.0).speed(0.05))
            });
            field(ui, "Colour", |ui| {
                let mut is_own = color.is_some();
                switch(ui, &mut is_own, "Its own");
                *color = is_own.then(|| color.unwrap_or([0x2f, 0x6f, 0x8f]));
                color.iter_mut().for_each(|color| _ = ui.color_edit_button_srgb(color));
            });
            if is_taken {
                ui.label(note("That symbol is taken.").color(theme::BAD));
            }
            buttons(ui, "Add", !symbol.is_empty() && !is_taken, None)
        }),
        Dialog::NewEnemy { name, template } => sheet(ui, "New enemy", |ui| {
            let is_valid = file_name(ui, name, "scripts", "lua", &view.kinds);
            field(ui, "Mind", |ui| tabs(ui, &TEMPLATES, template));
            let about = match template {
                Template::States => "A state machine. It patrols, and chases what it sees.",
                Template::Tree => "A behaviour tree. It flees, attacks or patrols, in that order.",
                Template::Utility => "Utility AI. It weighs attack against flight by its health.",
            };
            field(ui, "", |ui| _ = ui.label(note(about)));
            buttons(ui, "Create", is_valid, None)
        }),
        Dialog::TextEditor { command, installed, failure, .. } => sheet(ui, "Your text editor", |ui| {
            failure.iter().for_each(|failure| _ = ui.add(Prose::body(failure, theme::BAD)));
            ui.horizontal_wrapped(|ui| {
                if installed.is_empty() {
                    ui.label(muted("Which program should open this file?"));
                }
                for (name, its) in installed.iter() {
                    if ui.add(Button::new(*name).selected(command == its)).clicked() {
                        command.clone_from(its);
                    }
                }
            });
            field(ui, "Command", |ui| text_field(ui, command, f32::INFINITY));
            let about = "A program's name or whole path. For one that foesmith does not know, add its arguments, with \
                `{file}` and `{line}` in them. The choice is kept for all your projects.";
            ui.add(Prose::note(about, theme::MUTED));
            buttons(ui, "Open", !command.trim().is_empty(), None)
        }),
    }
}

fn accept(dialog: Dialog, view: &View, ui_state: &mut UiState) {
    match dialog {
        Dialog::NewMap { name, size, side_view } => {
            ui_state.act(Action::Leave(Leaving::NewMap { name: name.trim().to_owned(), size, side_view }));
            ui_state.choose(Tool::Paint);
        }
        Dialog::Resize { size, at_left, at_top } => {
            let level = &view.editor.map.level;
            let offset = (size - level.size()) * Cell::new(at_left.into(), at_top.into());
            ui_state.act(Action::EditMap(MapEdit::Resize { size, offset }));
        }
        Dialog::NewSymbol { symbol, terrain, cost, color } => {
            let Some(symbol) = symbol.chars().next() else { return };
            let flags = TERRAINS[terrain].2.iter().map(|&(key, on)| (key, Value::Bool(on)));
            let cost = (terrain == 0).then_some(("cost", Value::Number(cost)));
            let color =
                color.map(|[red, green, blue]| ("color", Value::Text(Color([red, green, blue, 255]).to_string())));
            ui_state
                .act(Action::EditMap(MapEdit::AddSymbol { symbol, keys: flags.chain(cost).chain(color).collect() }));
            ui_state.tools.brush = symbol;
        }
        Dialog::NewEnemy { name, template } => {
            ui_state.act(Action::NewEnemy { name: name.trim().to_owned(), template });
            ui_state.tools.kind = Some(name.trim().to_owned());
        }
        Dialog::TextEditor { command, installed, place, .. } => {
            if let Err(failure) = ui_state.text_editor.open(command.trim(), &place) {
                ui_state.dialog = Some(Dialog::TextEditor { command, installed, place, failure: Some(failure) });
            } else if let Err(error) = ui_state.text_editor.choose(command.trim()) {
                ui_state.act(Action::Report(format!("Cannot keep the choice of editor: {error}")));
            }
        }
    }
}

fn unsaved(ui: &Ui, leaving: &Leaving, losses: &[String], can_save: bool) -> Option<Answer> {
    let (doing, anyway) = match leaving {
        Leaving::Quit => ("quitting", "Quit anyway"),
        Leaving::OpenTake(_) => ("opening the take", "Open anyway"),
        Leaving::Restart => ("restarting", "Restart anyway"),
        Leaving::OpenMap(_) | Leaving::NewMap { .. } => ("leaving this map", "Leave anyway"),
    };
    let title = if can_save { format!("Save before {doing}?") } else { format!("Lose these by {doing}?") };
    let reply = sheet(ui, &title, |ui| {
        for loss in losses.iter().take(MAX_LISTED) {
            ui.horizontal(|ui| {
                dot(ui, theme::ACCENT);
                ui.add(Label::new(code(loss, theme::TEXT)).truncate());
            });
        }
        if losses.len() > MAX_LISTED {
            ui.label(note(format!("and {} more", losses.len() - MAX_LISTED)));
        }
        if can_save { buttons(ui, "Save all", true, Some("Discard")) } else { buttons(ui, anyway, true, None) }
    });
    reply.map(|reply| match reply {
        Reply::Accept if can_save => Answer::Save,
        Reply::Accept | Reply::Discard => Answer::Discard,
        Reply::Cancel => Answer::Cancel,
    })
}

fn project(ui: &Ui, failure: Option<&str>, state: &mut State) -> Option<Answer> {
    let here = || std::env::current_dir().unwrap_or_default().join("my-game").display().to_string();
    let folder = state.folder.get_or_insert_with(here);
    let reply = sheet(ui, "Make a project", |ui| {
        let why = "The built-in examples cannot be changed. A project is a copy of them in a new folder, with your \
            edits. To open it again, run `foesmith` in that folder.";
        ui.add(Prose::body(why, theme::MUTED));
        field(ui, "Folder", |ui| text_field(ui, folder, f32::INFINITY));
        failure.into_iter().for_each(|failure| _ = ui.label(note(failure).color(theme::BAD)));
        buttons(ui, "Create and save", !folder.trim().is_empty(), None)
    });
    reply.map(|reply| if reply == Reply::Accept { Answer::Folder(folder.clone()) } else { Answer::Cancel })
}

fn sheet(ui: &Ui, title: &str, add: impl FnOnce(&mut Ui) -> Option<Reply>) -> Option<Reply> {
    let sheet = Modal::new(egui::Id::new(title)).frame(sheet_frame(ui)).show(ui.ctx(), |ui| {
        ui.set_width(420.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(title);
        ui.add_space(2.0);
        add(ui)
    });
    sheet.inner.or_else(|| sheet.should_close().then_some(Reply::Cancel))
}

/// Enter is the first button.
fn buttons(ui: &mut Ui, accept: &str, is_valid: bool, discard: Option<&str>) -> Option<Reply> {
    let mut reply = ui.input(|input| input.key_pressed(Key::Enter) && is_valid).then_some(Reply::Accept);
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        if discard.is_some_and(|discard| ui.button(discard).clicked()) {
            reply = Some(Reply::Discard);
        }
        from_right(ui, |ui| {
            if ui.add_enabled(is_valid, primary(accept, theme::ACCENT)).clicked() {
                reply = Some(Reply::Accept);
            }
            if ui.button("Cancel").clicked() {
                reply = Some(Reply::Cancel);
            }
        });
    });
    reply
}

fn field(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let left = ui.cursor().left();
        ui.label(muted(name));
        ui.add_space((left + 70.0 - ui.cursor().left()).max(0.0));
        add(ui);
    });
}

/// It has the keyboard unless something else does.
fn text_field(ui: &mut Ui, text: &mut String, width: f32) {
    let response = ui.add(TextEdit::singleline(text).desired_width(width).margin(vec2(6.0, 4.0)));
    if ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
}

/// Shows the file that the name gives, or what is wrong with it. True if it will do.
fn file_name(ui: &mut Ui, name: &mut String, folder: &str, extension: &str, taken: &[String]) -> bool {
    field(ui, "Name", |ui| text_field(ui, name, f32::INFINITY));
    let checked = check_file_name(name.trim(), taken);
    field(ui, "", |ui| match &checked {
        _ if name.is_empty() => _ = ui.label(code(format!("{folder}/NAME.{extension}"), theme::FAINT)),
        Ok(()) => _ = ui.label(code(format!("{folder}/{}.{extension}", name.trim()), theme::FAINT)),
        Err(reason) => _ = ui.add(Prose::note(reason, theme::BAD)),
    });
    checked.is_ok()
}

fn size_fields(ui: &mut Ui, size: &mut Cell, min: i32, max: i32) {
    ui.add_sized([58.0, 22.0], DragValue::new(&mut size.x).range(min..=max.max(min)).speed(0.2));
    ui.label(note("×").size(13.0));
    ui.add_sized([58.0, 22.0], DragValue::new(&mut size.y).range(min..=max.max(min)).speed(0.2));
    ui.label(note("cells"));
}
