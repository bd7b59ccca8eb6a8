//! The panels round the map. They show the studio's view and turn clicks into actions; the logic is the studio's.

mod console;
mod diagram;
mod dialogs;
mod editor;
mod help;
mod highlight;
mod inspector;
mod links;
mod memory;
mod messages;
mod overview;
mod playback;
mod prose;
mod recovery;
mod scores;
mod settings;
mod timeline;
mod toolbar;
mod tree;
mod watches;
mod why;
mod widgets;

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::theme;
use super::ui_state::UiState;
use crate::studio::{Tool, View};

/// Points, until they are dragged.
const SIDEBAR_WIDTH: f32 = 356.0;
const LARGE_DIAGRAM_WIDTH: f32 = 540.0;
const CONSOLE_HEIGHT: f32 = 170.0;
/// Points of the map that no panel can be dragged over.
const MIN_VIEWPORT: f32 = 140.0;

/// What the panels remember between frames.
#[derive(Default)]
pub(super) struct Panels {
    console: console::State,
    dialogs: dialogs::State,
    editor: editor::State,
    inspector: inspector::State,
    playback: playback::State,
    messages: messages::State,
}

impl Panels {
    /// Lays out the whole window. `viewport` fills the middle.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        view: &View,
        ui_state: &mut UiState,
        viewport: impl FnOnce(&mut Ui, &mut UiState),
    ) {
        let frame = |x, y| Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(x, y));
        Panel::top("toolbar").exact_size(42.0).frame(frame(14, 0)).show(ui, |ui| toolbar::show(ui, view, ui_state));
        Panel::bottom("playback")
            .exact_size(84.0 + watches::height(view))
            .frame(frame(14, 5))
            .show(ui, |ui| playback::show(ui, view, &mut self.playback, ui_state));
        ui_state.profiling = false;
        self.editor.follow_saves(view, &mut ui_state.tools);
        self.inspector.begin_frame(ui);
        let resizable = |panel: Panel, usual: f32, least: f32, room: f32| {
            let most = (room - MIN_VIEWPORT).max(least);
            panel.resizable(true).default_size(usual.min(most)).size_range(least..=most)
        };
        if ui_state.sidebar {
            let sidebar = resizable(Panel::right("sidebar"), SIDEBAR_WIDTH, SIDEBAR_WIDTH, ui.available_width());
            sidebar.frame(frame(14, 12)).show(ui, |ui| match view.selected {
                _ if ui_state.tools.tool() != Tool::Select => editor::show(ui, view, &mut self.editor, ui_state),
                Some(id) => inspector::show(ui, id, view, &mut self.inspector, ui_state),
                None => overview::show(ui, view, ui_state),
            });
        }
        let large_diagram = self.inspector.large_diagram(view).filter(|_| ui_state.tools.tool() == Tool::Select);
        // Beside it, little of the map is in view.
        ui_state.camera.follows_selection = large_diagram.is_some();
        if let Some(inspected) = large_diagram {
            let panel = resizable(Panel::left("diagram"), LARGE_DIAGRAM_WIDTH, 260.0, ui.available_width());
            panel
                .frame(frame(14, 12))
                .show(ui, |ui| inspector::show_large_diagram(ui, inspected, view, &mut self.inspector, ui_state));
        }
        self.console.was_open &= ui_state.console;
        if ui_state.console {
            let panel = resizable(Panel::bottom("console"), CONSOLE_HEIGHT, 90.0, ui.available_height());
            panel.frame(frame(14, 8)).show(ui, |ui| console::show(ui, view, &mut self.console, ui_state));
        }
        let middle = ui.available_rect_before_wrap();
        CentralPanel::no_frame().show(ui, |ui| viewport(ui, ui_state));
        messages::show(ui, middle, view, &mut self.messages, ui_state);
        recovery::show(ui, middle, view, ui_state);
        if ui_state.help {
            help::show(ui, ui_state);
        }
        dialogs::show(ui, view, &mut self.dialogs, ui_state);
        links::follow(ui, view, ui_state);
    }
}
