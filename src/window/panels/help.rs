//! The sheet of all controls.

use egui::{Modal, Ui};

use super::widgets::{heading, key_cap, note, row, sheet_frame};
use crate::window::theme;
use crate::window::ui_state::UiState;

type Section = (&'static str, &'static [(&'static str, &'static str)]);

const COLUMNS: [[Section; 2]; 3] = [
    [
        (
            "Play",
            &[
                ("WASD", "Move, or the arrows"),
                ("Space", "Jump, in a side view"),
                ("Right click", "Shoot"),
                ("N", "Make a noise"),
                ("H", "Hit the nearest enemy"),
                ("I", "Be invulnerable"),
                ("U", "Be unseen"),
            ],
        ),
        ("Scene", &[("R", "Restart"), ("M", "Next map"), ("K", "Save this run as a take"), ("Ctrl+Q", "Quit")]),
    ],
    [
        (
            "Time",
            &[
                ("P", "Pause or play"),
                (".", "One tick on"),
                (",", "One tick back"),
                ("-  =", "Slower, faster"),
                ("Enter", "Resume from the past"),
                ("End", "Back to the present"),
            ],
        ),
        (
            "Show",
            &[
                ("L", "Labels"),
                ("G", "Art, or the plain view"),
                ("V", "Vision cones"),
                ("T", "Paths"),
                ("F", "Fields and searches"),
                ("B", "The side panel"),
                ("`", "The Lua console"),
            ],
        ),
    ],
    [
        (
            "Tools",
            &[
                ("1", "Select and drag"),
                ("2  3", "Paint, erase tiles"),
                ("4", "Place enemies"),
                ("5  6", "Draw routes, areas"),
                ("Tab", "Select the next enemy"),
                ("Delete", "Remove what is selected"),
                ("Esc", "Select nothing"),
                ("Ctrl+Z  Y", "Undo, redo"),
                ("Ctrl+S", "Save map and sliders"),
            ],
        ),
        ("Camera", &[("Wheel", "Zoom, also the timeline"), ("Drag", "Pan"), ("C", "Fit or follow again")]),
    ],
];

pub(super) fn show(ui: &Ui, ui_state: &mut UiState) {
    let sheet = Modal::new("help".into()).frame(sheet_frame(ui)).show(ui.ctx(), |ui| {
        ui.set_width(720.0);
        row(
            ui,
            |ui| _ = ui.heading("Controls"),
            |ui| _ = ui.label(note("Save a script, setting or map, and it reloads.")),
        );
        ui.columns(COLUMNS.len(), |columns| {
            for (ui, sections) in columns.iter_mut().zip(COLUMNS) {
                ui.spacing_mut().item_spacing.y = 2.0;
                sections.into_iter().for_each(|it| section(ui, it));
            }
        });
    });
    ui_state.help &= !sheet.backdrop_response.clicked();
}

fn section(ui: &mut Ui, (title, keys): Section) {
    heading(ui, title);
    for (key, does) in keys {
        ui.horizontal(|ui| {
            let left = ui.cursor().left();
            key_cap(ui, key);
            ui.add_space((left + 76.0 - ui.cursor().left()).max(0.0));
            ui.label(note(*does).size(12.5).color(theme::TEXT));
        });
    }
}
