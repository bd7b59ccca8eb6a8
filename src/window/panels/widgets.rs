//! Small pieces that several panels use.

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align, Button, Color32, CursorIcon, Frame, Key, Label, Layout, Rect, Response, RichText, Sense, Shape, Stroke,
    TextEdit, Ui, pos2, vec2,
};

use crate::sim::seconds;
use crate::window::theme;

/// A tick as minutes and seconds, such as `1:02.50`.
pub(super) fn clock(tick: u32) -> String {
    let seconds = seconds(tick);
    format!("{}:{:05.2}", (seconds / 60.0).floor(), seconds % 60.0)
}

/// A place in a file, without its folder: `guard.lua:12`.
pub(super) fn short_place(file: &str, line: Option<u32>) -> String {
    crate::diagnostic::place(file.rsplit('/').next().unwrap_or(file), line)
}

pub(super) fn strong(text: impl Into<String>, color: Color32) -> RichText {
    RichText::new(text).font(theme::strong(12.5)).color(color)
}

pub(super) fn code(text: impl Into<String>, color: Color32) -> RichText {
    RichText::new(text).font(theme::code()).color(color)
}

pub(super) fn note(text: impl Into<String>) -> RichText {
    RichText::new(text).size(11.5).color(theme::FAINT)
}

/// The words that name a field, or lead up to a value.
pub(super) fn muted(text: impl Into<String>) -> RichText {
    note(text).size(12.5).color(theme::MUTED)
}

pub(super) fn heading_text(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).font(theme::strong(10.5)).extra_letter_spacing(0.8).color(theme::FAINT)
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(heading_text(text));
}

/// A row with some things on its right, and the rest from its left.
pub(super) fn row(ui: &mut Ui, left: impl FnOnce(&mut Ui), right: impl FnOnce(&mut Ui)) {
    egui::Sides::new().shrink_left().truncate().show(ui, left, right);
}

/// A row with a button on its right. True if that was clicked.
pub(super) fn row_with_button(ui: &mut Ui, left: impl FnOnce(&mut Ui), button: &str) -> bool {
    let mut is_clicked = false;
    row(ui, left, |ui| is_clicked = ui.button(button).clicked());
    is_clicked
}

/// A rounded box across the width that is left.
pub(super) fn card<T>(ui: &mut Ui, fill: Color32, add: impl FnOnce(&mut Ui) -> T) -> T {
    let card = Frame::new().fill(fill).corner_radius(8).inner_margin(10).show(ui, |ui| {
        ui.set_width(ui.available_width());
        add(ui)
    });
    card.inner
}

/// Of a sheet that lies over the whole window.
pub(super) fn sheet_frame(ui: &Ui) -> Frame {
    Frame::popup(ui.style()).inner_margin(20).corner_radius(12)
}

/// The rest of a row, filled from its right.
pub(super) fn from_right(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), add);
}

/// A button that is lit while `on`.
pub(super) fn toggle(ui: &mut Ui, on: bool, text: &str) -> Response {
    ui.add(Button::selectable(on, text).stroke(Stroke::NONE))
}

/// Choices side by side, across the width that is left.
pub(super) fn tabs<T: Copy + PartialEq>(ui: &mut Ui, choices: &[(T, &str)], chosen: &mut T) {
    ui.columns(choices.len(), |columns| {
        for (ui, &(choice, name)) in columns.iter_mut().zip(choices) {
            if ui.vertical_centered_justified(|ui| toggle(ui, *chosen == choice, name)).inner.clicked() {
                *chosen = choice;
            }
        }
    });
}

/// The button for what the user most likely wants next.
pub(super) fn primary(text: impl Into<String>, color: Color32) -> Button<'static> {
    Button::new(strong(text, theme::BACKDROP)).fill(color)
}

/// Flips `on` when it is clicked.
pub(super) fn switch(ui: &mut Ui, on: &mut bool, text: &str) -> Response {
    let galley = ui.painter().layout_no_wrap(text.to_owned(), theme::regular(12.5), theme::TEXT);
    let width = if text.is_empty() { 28.0 } else { 35.0 + galley.size().x };
    let (rect, response) = ui.allocate_exact_size(vec2(width, 20.0), Sense::click());
    *on ^= response.clicked();
    let track = Rect::from_min_size(rect.left_center() - vec2(0.0, 8.0), vec2(28.0, 16.0));
    let (fill, knob, offset) =
        if *on { (theme::ACCENT, theme::BACKDROP, 6.0) } else { (theme::LINE, theme::MUTED, -6.0) };
    ui.painter().rect_filled(track, 8, fill);
    ui.painter().circle_filled(track.center() + vec2(offset, 0.0), 5.5, knob);
    ui.painter().galley(track.right_center() + vec2(7.0, -galley.size().y / 2.0), galley, theme::TEXT);
    response
}

/// A word on a tinted pill.
pub(super) fn chip(ui: &mut Ui, text: impl Into<String>, color: Color32) -> Response {
    let galley = ui.painter().layout_no_wrap(text.into(), theme::strong(11.0), color);
    let padding = vec2(7.0, 2.0);
    let (rect, response) = ui.allocate_exact_size(galley.size() + 2.0 * padding, Sense::hover());
    ui.painter().rect_filled(rect, 9, color.gamma_multiply(0.15));
    ui.painter().galley(rect.min + padding, galley, color);
    response
}

pub(super) fn dot(ui: &mut Ui, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 5.0, color);
}

/// A bar filled to `share`. Returns where it is.
pub(super) fn meter(ui: &mut Ui, width: f32, share: f32, color: Color32) -> Rect {
    let (rect, _) = ui.allocate_exact_size(vec2(width, 5.0), Sense::hover());
    ui.painter().rect_filled(rect, 3, theme::RAISED);
    ui.painter().rect_filled(rect.with_max_x(rect.left() + width * share.clamp(0.0, 1.0)), 3, color);
    rect
}

/// A value that a click turns into a field with `source` in it. Returns what was typed, on Enter.
pub(super) fn editable(ui: &mut Ui, salt: impl egui::AsIdSalt, shown: RichText, source: &str) -> Option<String> {
    let id = ui.id().with(salt);
    let Some(mut text) = ui.data_mut(|data| data.remove_temp::<String>(id)) else {
        let label = ui.add(Label::new(shown).truncate().sense(Sense::click()));
        if label.on_hover_cursor(CursorIcon::Text).clicked() {
            let mut state = egui::text_edit::TextEditState::default();
            state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(source.chars().count()))));
            state.store(ui.ctx(), id);
            ui.data_mut(|data| data.insert_temp(id, source.to_owned()));
            ui.memory_mut(|memory| memory.request_focus(id));
            ui.ctx().request_repaint();
        }
        return None;
    };
    let width = (source.len() as f32 * 7.0 + 50.0).min(ui.available_width());
    let field = ui.add(TextEdit::singleline(&mut text).id(id).font(theme::code()).desired_width(width));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    Some(text).filter(|text| ui.input(|input| input.key_pressed(Key::Enter)) && !text.trim().is_empty())
}

/// A key's name, drawn like a key.
pub(super) fn key_cap(ui: &mut Ui, name: &str) {
    let galley = ui.painter().layout_no_wrap(name.to_owned(), theme::strong(10.5), theme::MUTED);
    let (rect, _) = ui.allocate_exact_size(vec2((galley.size().x + 10.0).max(18.0), 18.0), Sense::hover());
    ui.painter().rect_filled(rect, 4, theme::RAISED);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, theme::MUTED);
}

#[derive(Clone, Copy)]
pub(super) enum Icon {
    Play,
    Pause,
    Step,
    StepBack,
    Close,
    Up,
    Down,
}

/// True if it was clicked.
pub(super) fn close_button(ui: &mut Ui, hint: &str) -> bool {
    icon_button(ui, Icon::Close, 22.0, theme::MUTED).on_hover_text(hint).clicked()
}

pub(super) fn icon_button(ui: &mut Ui, icon: Icon, size: f32, color: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(size, size), Sense::click());
    let (painter, center) = (ui.painter(), rect.center());
    if response.hovered() || matches!(icon, Icon::Play | Icon::Pause) {
        painter.rect_filled(rect, 7, if response.hovered() { theme::LINE } else { theme::RAISED });
    }
    let bar = |x: f32, size| Shape::rect_filled(Rect::from_center_size(center + vec2(x, 0.0), size), 1, color);
    let triangle = |back: f32, tip: f32, half: f32| {
        let half = half * (tip - back).signum();
        let points = [pos2(back, -half), pos2(tip, 0.0), pos2(back, half)].map(|point| point + center.to_vec2());
        Shape::convex_polygon(points.to_vec(), color, Stroke::NONE)
    };
    let stroke = |arm| Shape::line_segment([center - arm, center + arm], Stroke::new(1.5, color));
    let chevron = |way: f32| {
        let points = [vec2(-4.5, -2.0 * way), vec2(0.0, 2.5 * way), vec2(4.5, -2.0 * way)];
        Shape::line(points.map(|point| center + point).to_vec(), Stroke::new(1.5, color))
    };
    let shapes = match icon {
        Icon::Play => vec![triangle(-4.0, 7.0, 6.5)],
        Icon::Pause => vec![bar(-3.5, vec2(3.0, 12.0)), bar(3.5, vec2(3.0, 12.0))],
        Icon::Step => vec![triangle(-5.0, 3.0, 5.0), bar(4.0, vec2(2.0, 10.0))],
        Icon::StepBack => vec![triangle(5.0, -3.0, 5.0), bar(-4.0, vec2(2.0, 10.0))],
        Icon::Up => vec![chevron(-1.0)],
        Icon::Down => vec![chevron(1.0)],
        Icon::Close => vec![stroke(vec2(4.0, 4.0)), stroke(vec2(4.0, -4.0))],
    };
    painter.extend(shapes);
    response
}
