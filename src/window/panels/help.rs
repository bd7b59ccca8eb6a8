//! The sheet of all controls.

use egui::{Frame, Modal, Ui};

use super::widgets::{heading, key_cap, note, row};
use crate::window::desk::Desk;
use crate::window::theme;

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
        ("Scene", &[("R", "Restart"), ("M", "Next map"), ("K", "Keep this run as a take")]),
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
            "Tools",
            &[
                ("1", "Select and drag"),
                ("2  3", "Paint, erase tiles"),
                ("4", "Drop an enemy"),
                ("Tab", "Select the next enemy"),
                ("Delete", "Remove it"),
                ("Esc", "Select nothing"),
            ],
        ),
    ],
    [
        (
            "Show",
            &[
                ("L", "Labels"),
                ("V", "Vision cones"),
                ("T", "Paths"),
                ("F", "Fields and searches"),
                ("B", "The side panel"),
            ],
        ),
        ("Camera", &[("Wheel", "Zoom, also the timeline"), ("Drag", "Pan"), ("C", "Fit or follow again")]),
    ],
];

pub(super) fn show(ui: &Ui, desk: &mut Desk) {
    let frame = Frame::popup(ui.style()).inner_margin(20).corner_radius(12);
    let sheet = Modal::new("help".into()).frame(frame).show(ui.ctx(), |ui| {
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
    desk.help &= !sheet.backdrop_response.clicked();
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
