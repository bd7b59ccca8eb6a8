//! Offers the take of a session that crashed or was killed.

use egui::{Align2, Area, Frame, Margin, Rect, Stroke, Ui, vec2};

use super::widgets::strong;
use crate::studio::{Action, Leaving, View};
use crate::window::theme;
use crate::window::ui_state::UiState;

pub(super) fn show(ui: &Ui, viewport: Rect, view: &View, ui_state: &mut UiState) {
    // An answered offer's take is deleted at the end, so asking to open it is not enough: that can be cancelled.
    ui_state.recovery_offer.take_if(|offer| view.opened_take.as_ref() == Some(&*offer));
    let Some(offer) = ui_state.recovery_offer.clone() else { return };
    let area = Area::new("recovery".into()).fade_in(false).pivot(Align2::CENTER_TOP);
    area.fixed_pos(viewport.center_top() + vec2(0.0, 48.0)).show(ui.ctx(), |ui| {
        let frame = Frame::new().fill(theme::PANEL).stroke(Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.6)));
        frame.corner_radius(10).inner_margin(Margin::symmetric(12, 9)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(strong("The last session was cut short.", theme::TEXT));
                if ui.button("Open its take").clicked() {
                    ui_state.act(Action::Leave(Leaving::OpenTake(offer)));
                }
                if ui.button("Discard").clicked() {
                    ui_state.recovery_offer = None;
                }
            });
        });
    });
}
