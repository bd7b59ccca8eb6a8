//! The level tools' own widgets: a palette, and fields whose every change is one step to undo.

use std::ops::RangeInclusive;

use egui::{Align2, Color32, DragValue, Sense, TextEdit, Ui, vec2};

use crate::window::panels::prose::Prose;
use crate::window::panels::widgets::{muted, note, row_with_button};
use crate::window::theme;

/// One choice of a palette.
pub(super) struct Entry<'a> {
    pub color: Color32,
    pub name: &'a str,
    pub detail: String,
    pub is_chosen: bool,
}

pub(super) fn hint(ui: &mut Ui, text: &str) {
    ui.add(Prose::new(text, theme::regular(12.0), theme::MUTED));
}

pub(super) fn label(ui: &mut Ui, text: &str) {
    let width = ui.label(muted(text)).rect.width();
    ui.add_space((40.0 - width).max(0.0));
}

/// Two entries to a row. Returns the index of the one that was clicked.
pub(super) fn palette(ui: &mut Ui, entries: Vec<Entry>) -> Option<usize> {
    let (gap, mut clicked) = (3.0, None);
    let size = vec2(((ui.available_width() - gap) / 2.0).floor(), 28.0);
    if entries.is_empty() {
        ui.label(note("None yet."));
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(gap, gap);
        for (index, Entry { color, name, detail, is_chosen }) in entries.into_iter().enumerate() {
            let (rect, response) = ui.allocate_exact_size(size, Sense::click());
            let (painter, middle) = (ui.painter(), rect.left_center());
            let fill = if response.hovered() { theme::RAISED } else { theme::CARD };
            painter.rect_filled(rect, 6, if is_chosen { ui.visuals().selection.bg_fill } else { fill });
            let swatch = egui::Rect::from_center_size(middle + vec2(15.0, 0.0), vec2(14.0, 14.0));
            painter.rect(swatch, 4, color, (1.0, Color32::from_white_alpha(24)), egui::StrokeKind::Inside);
            let end = rect.right_center() - vec2(9.0, 0.0);
            let detail = painter.text(end, Align2::RIGHT_CENTER, detail, theme::code(), theme::MUTED);
            let ink = if is_chosen { theme::ACCENT } else { theme::TEXT };
            let painter = painter.with_clip_rect(rect.with_max_x(detail.left() - 4.0));
            painter.text(middle + vec2(30.0, 0.0), Align2::LEFT_CENTER, name, theme::regular(12.5), ink);
            clicked = clicked.or(response.clicked().then_some(index));
        }
    });
    clicked
}

/// Gives its new value once the drag or the typing ends, so that each is one step to undo.
pub(super) fn number(
    ui: &mut Ui,
    name: &str,
    value: f32,
    range: RangeInclusive<f32>,
    step: f32,
    unit: &str,
) -> Option<f32> {
    if !name.is_empty() {
        label(ui, name);
    }
    let id = ui.id().with(name);
    let mut shown = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(value);
    let field = DragValue::new(&mut shown).range(range).clamp_existing_to_range(false).speed(step).suffix(unit);
    if ui.add_sized([62.0, 22.0], field.update_while_editing(false)).dragged() {
        ui.data_mut(|data| data.insert_temp(id, shown));
        return None;
    }
    (shown != value).then_some(shown)
}

/// Returns the new name once the typing ends, and whether the button was clicked.
pub(super) fn name_field(ui: &mut Ui, name: &str, button: &str) -> (Option<String>, bool) {
    let (id, mut typed) = (ui.id().with("name"), None);
    let field = |ui: &mut Ui| {
        let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| name.to_owned());
        let response =
            ui.add(TextEdit::singleline(&mut text).desired_width(ui.available_width()).margin(vec2(6.0, 4.0)));
        if response.lost_focus() {
            let is_given_up = ui.input(|input| input.key_pressed(egui::Key::Escape));
            typed = Some(text.trim().to_owned()).filter(|text| !is_given_up && !text.is_empty() && text != name);
        } else if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text));
        }
    };
    let is_clicked = row_with_button(ui, field, button);
    (typed, is_clicked)
}
