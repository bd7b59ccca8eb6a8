//! The panels round the map. They show the studio's view and turn clicks into actions; the logic is the studio's.

mod diagram;
mod help;
mod inspector;
mod messages;
mod overview;
mod settings;
mod timeline;
mod toolbar;
mod transport;
mod why;
mod widgets;

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::desk::Desk;
use super::theme;
use crate::session::studio::View;
use crate::sim::AgentId;

/// Points.
const SIDEBAR_WIDTH: f32 = 356.0;

/// What the panels remember between frames.
#[derive(Default)]
pub(super) struct State {
    /// Whether script time by kind is on screen, and so worth measuring.
    pub shows_costs: bool,
    tab: inspector::Tab,
    /// The agent and the state that the diagram last scrolled to.
    scrolled_to: Option<(AgentId, usize)>,
    settings: settings::State,
    timeline: timeline::State,
    messages: messages::State,
    /// When the studio began its present task, on egui's clock.
    busy_since: Option<f64>,
}

/// Lays out the whole window. `stage` fills the middle.
pub(super) fn show(ui: &mut Ui, view: &View, desk: &mut Desk, stage: impl FnOnce(&mut Ui, &mut Desk)) {
    let frame = |x, y| Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(x, y));
    Panel::top("toolbar").exact_size(42.0).frame(frame(14, 0)).show(ui, |ui| toolbar::show(ui, view, desk));
    Panel::bottom("transport").exact_size(84.0).frame(frame(14, 8)).show(ui, |ui| transport::show(ui, view, desk));
    desk.panels.shows_costs = false;
    if desk.sidebar {
        let sidebar = Panel::right("sidebar").resizable(false).exact_size(SIDEBAR_WIDTH).frame(frame(14, 12));
        sidebar.show(ui, |ui| match view.selected {
            Some(id) => inspector::show(ui, id, view, desk),
            None => overview::show(ui, view, desk),
        });
    }
    let middle = ui.available_rect_before_wrap();
    CentralPanel::no_frame().show(ui, |ui| stage(ui, desk));
    messages::show(ui, middle, view, desk);
    if desk.help {
        help::show(ui, desk);
    }
}
