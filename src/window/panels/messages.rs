//! What floats over the map: errors, notices, the scripts' HUD, and fresh `print` output.

use std::time::Duration;

use egui::{
    Align, Align2, Area, CollapsingHeader, Frame, Label, Layout, Margin, Painter, Rect, ScrollArea, Stroke, Ui,
    UiBuilder, pos2, vec2,
};

use super::widgets::{chip, code, dot, note, row, strong};
use crate::session::studio::{Problem, Tone, View};
use crate::sim::TICKS_PER_SECOND;
use crate::window::desk::Desk;
use crate::window::theme;

/// Seconds that a notice stays, and that a bad one does.
const NOTICE_SECONDS: f64 = 3.0;
const BAD_NOTICE_SECONDS: f64 = 10.0;
/// Ticks that a printed line stays on the map.
const OUTPUT_TICKS: u32 = 4 * TICKS_PER_SECOND;
const MOST_OUTPUT_LINES: usize = 5;
/// Points from the map's edge.
const MARGIN: f32 = 12.0;

#[derive(Default)]
pub(super) struct State {
    /// Each notice's serial, and when it was first seen on egui's clock.
    seen: Vec<(u64, f64)>,
    all_problems: bool,
}

pub(super) fn show(ui: &mut Ui, stage: Rect, view: &View, desk: &mut Desk) {
    let within = stage.shrink(MARGIN);
    // Child uis and not areas, which would take a frame to find their size, and take the clicks meant for the map.
    let corner = |ui: &mut Ui, rect, layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    let below_hud = within.with_min_y(hud(&ui.painter_at(stage), within, &view.frame.drawing.hud));
    notices(&mut corner(ui, below_hud, Layout::top_down(Align::Max)), view, &mut desk.panels.messages);
    if !view.problems.is_empty() {
        return problems(ui, within, &view.problems, &mut desk.panels.messages.all_problems);
    }
    let bottom_left = &mut corner(ui, within, Layout::bottom_up(Align::Min));
    if desk.search {
        let text = format!("Cells in the last search: {}   Fields in use: {}", view.searched.len(), view.fields.len());
        pill().show(bottom_left, |ui| ui.label(note(text).color(theme::MUTED)));
    }
    if view.selected.is_some() || !desk.sidebar {
        output(bottom_left, view);
    }
}

/// The first problem, or on request all of them. The scene runs on behind, so they leave most of it in sight.
fn problems(ui: &Ui, within: Rect, problems: &[Problem], all: &mut bool) {
    let area = Area::new("problems".into()).fade_in(false).pivot(Align2::CENTER_BOTTOM);
    area.fixed_pos(within.center_bottom()).show(ui.ctx(), |ui| {
        ui.set_width(within.width().min(720.0));
        let height = within.height() * 0.6;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            let shown = if *all { problems.len() } else { 1 };
            let others = if *all { "Only this one".to_owned() } else { format!("{} more", problems.len() - 1) };
            for (index, problem) in problems.iter().enumerate().take(shown) {
                let button = (index == 0 && problems.len() > 1).then_some(&*others);
                *all ^= ui.push_id(index, |ui| card(ui, problem, button)).inner;
            }
        });
    });
}

fn pill() -> Frame {
    Frame::new().fill(theme::BACKDROP.gamma_multiply(0.88)).corner_radius(8).inner_margin(Margin::symmetric(10, 5))
}

/// Lines flow side by side along the top, to cover little of the map. Returns where they end.
fn hud(painter: &Painter, within: Rect, lines: &[String]) -> f32 {
    let (padding, gap) = (vec2(10.0, 5.0), 5.0);
    let (mut next, mut bottom) = (within.min, within.top());
    for line in lines {
        let galley = painter.layout(line.clone(), theme::regular(12.5), theme::TEXT, within.width() - 2.0 * padding.x);
        let size = galley.size() + 2.0 * padding;
        if next.x + size.x > within.right() {
            next = pos2(within.left(), bottom);
        }
        painter.rect_filled(Rect::from_min_size(next, size), 7, theme::CARD.gamma_multiply(0.92));
        painter.galley(next + padding, galley, theme::TEXT);
        bottom = bottom.max(next.y + size.y + gap);
        next.x += size.x + gap;
    }
    bottom.min(within.center().y)
}

fn notices(ui: &mut Ui, view: &View, state: &mut State) {
    let now = ui.input(|input| input.time);
    let first_seen = |serial| state.seen.iter().find(|(seen, _)| *seen == serial).map_or(now, |(_, at)| *at);
    state.seen = view.journal.notices.iter().map(|notice| (notice.serial, first_seen(notice.serial))).collect();
    for (notice, (_, since)) in view.journal.notices.iter().zip(&state.seen).rev() {
        let (color, lasts) = match notice.tone {
            Tone::Plain => (theme::ACCENT, NOTICE_SECONDS),
            Tone::Good => (theme::GOOD, NOTICE_SECONDS),
            Tone::Bad => (theme::BAD, BAD_NOTICE_SECONDS),
        };
        let Ok(left) = Duration::try_from_secs_f64(since + lasts - now) else { continue };
        ui.ctx().request_repaint_after(left);
        pill().stroke(Stroke::new(1.0, color.gamma_multiply(0.5))).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.add(Label::new(strong(&notice.text, theme::TEXT)).truncate());
                dot(ui, color);
            });
        });
    }
}

fn output(ui: &mut Ui, view: &View) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let fresh =
        view.journal.output.iter().rev().filter(|line| (line.tick..line.tick + OUTPUT_TICKS).contains(&view.cursor));
    for line in fresh.take(MOST_OUTPUT_LINES) {
        let speaker = line.speaker.as_ref().map_or_else(String::new, |speaker| format!("{speaker}: "));
        pill().show(ui, |ui| ui.add(Label::new(code(speaker + &line.text, theme::TEXT)).truncate()));
    }
}

/// Returns whether its button, if it has one, was clicked.
fn card(ui: &mut Ui, Problem { diagnostic, source }: &Problem, button: Option<&str>) -> bool {
    let mut clicked = false;
    let (severity, color) = if diagnostic.is_error() { ("error", theme::BAD) } else { ("warning", theme::ACCENT) };
    let frame =
        Frame::new().fill(theme::PANEL.lerp_to_gamma(color, 0.07)).stroke(Stroke::new(1.0, color.gamma_multiply(0.6)));
    frame.corner_radius(10).inner_margin(Margin::symmetric(12, 9)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 4.0;
        let place = |ui: &mut Ui| {
            chip(ui, severity, color);
            let line = diagnostic.line.map_or_else(String::new, |line| format!(":{line}"));
            ui.label(code(format!("{}{line}", diagnostic.file), theme::TEXT));
        };
        row(ui, place, |ui| clicked = button.is_some_and(|title| ui.button(title).clicked()));
        ui.label(diagnostic.text());
        if let (Some(source), Some(line)) = (source, diagnostic.line) {
            Frame::new().fill(theme::BACKDROP).corner_radius(6).inner_margin(Margin::symmetric(8, 2)).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.horizontal(|ui| {
                    ui.label(code(line.to_string(), theme::FAINT));
                    ui.add(Label::new(code(source, theme::legible(color))).truncate());
                });
            });
        }
        if let Some(traceback) = &diagnostic.traceback {
            let (first, rest) = traceback.split_once('\n').unwrap_or((traceback, ""));
            let header = CollapsingHeader::new(note(first).color(theme::MUTED)).id_salt("traceback").default_open(true);
            header.show(ui, |ui| ui.label(code(rest, theme::MUTED)));
        }
    });
    clicked
}
