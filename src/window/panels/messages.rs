//! What floats over the map: errors, notices, the scripts' HUD, and fresh `print` output.

use std::time::Duration;

use egui::{
    Align, Align2, Area, CollapsingHeader, Frame, Label, Layout, Margin, Rect, ScrollArea, Stroke, Ui, UiBuilder, pos2,
    vec2,
};

use super::links::link;
use super::prose::Prose;
use super::widgets::{Icon, chip, code, dot, icon_button, note, row, strong};
use crate::diagnostic::{Diagnostic, place};
use crate::sim::TICKS_PER_SECOND;
use crate::studio::{NoticeKind, Problem, View};
use crate::window::theme;
use crate::window::ui_state::UiState;

/// Seconds that a notice stays, and that a bad one does.
const NOTICE_SECONDS: f64 = 3.0;
const BAD_NOTICE_SECONDS: f64 = 10.0;
/// Points of a notice that are not its text.
const NOTICE_PADDING: f32 = 42.0;
/// Ticks that a printed line stays on the map.
const OUTPUT_TICKS: u32 = 4 * TICKS_PER_SECOND;
const MAX_OUTPUT_LINES: usize = 5;
/// Points from the map's edge.
const MARGIN: f32 = 12.0;

#[derive(Default)]
pub(super) struct State {
    /// Each notice's serial, and when it was first seen on egui's clock.
    seen: Vec<(u64, f64)>,
    all_problems: bool,
    /// The problem that was on top when the cards were folded away. Another one opens them again.
    folded_problem: Option<Diagnostic>,
    is_hud_folded: bool,
}

pub(super) fn show(ui: &mut Ui, viewport: Rect, view: &View, state: &mut State, ui_state: &UiState) {
    let within = viewport.shrink(MARGIN);
    // Child uis and not areas, which would take a frame to find their size, and take the clicks meant for the map.
    let corner = |ui: &mut Ui, rect, layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    let top_left = &mut corner(ui, within, Layout::top_down(Align::Min));
    top_left.set_clip_rect(viewport);
    let below_hud = within.with_min_y(hud(top_left, &view.frame.drawing.hud, &mut state.is_hud_folded));
    notices(&mut corner(ui, below_hud, Layout::top_down(Align::Max)), view, state);
    let first = view.problems.first().map(|problem| &problem.diagnostic);
    state.folded_problem.take_if(|folded| Some(&*folded) != first);
    if first.is_some() && state.folded_problem.is_none() {
        return problems(ui, within, &view.problems, state);
    }
    let bottom_left = &mut corner(ui, within, Layout::bottom_up(Align::Min));
    if let Some(first) = first {
        let color = if first.is_error() { theme::BAD } else { theme::ACCENT };
        let title = match view.problems.len() {
            1 => "1 problem".to_owned(),
            count => format!("{count} problems"),
        };
        let button = egui::Button::new(strong(title, color)).fill(theme::PANEL).stroke(Stroke::new(1.0, color));
        if bottom_left.add(button).clicked() {
            state.folded_problem = None;
        }
    }
    if ui_state.search {
        let text = format!("Cells in the last search: {}   Fields in use: {}", view.searched.len(), view.fields.len());
        pill().show(bottom_left, |ui| ui.label(note(text).color(theme::MUTED)));
    }
    if view.selected.is_some() || !ui_state.sidebar {
        output(bottom_left, view);
    }
}

/// The first problem, or on request all of them. The scene runs on behind, so they leave most of it in sight.
fn problems(ui: &Ui, within: Rect, problems: &[Problem], state: &mut State) {
    let all = &mut state.all_problems;
    let area = Area::new("problems".into()).fade_in(false).pivot(Align2::CENTER_BOTTOM);
    area.fixed_pos(within.center_bottom()).show(ui.ctx(), |ui| {
        ui.set_width(within.width().min(720.0));
        let height = within.height() * 0.6;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            let shown = if *all { problems.len() } else { 1 };
            let others = if *all { "Only this one".to_owned() } else { format!("{} more", problems.len() - 1) };
            for (index, problem) in problems.iter().enumerate().take(shown) {
                let buttons = |ui: &mut Ui| {
                    if index == 0 && ui.button("Hide").on_hover_text("Fold it into the corner").clicked() {
                        state.folded_problem = Some(problem.diagnostic.clone());
                    }
                    *all ^= index == 0 && problems.len() > 1 && ui.button(&others).clicked();
                };
                ui.push_id(index, |ui| card(ui, problem, buttons));
            }
        });
    });
}

fn pill() -> Frame {
    Frame::new().fill(theme::BACKDROP.gamma_multiply(0.88)).corner_radius(8).inner_margin(Margin::symmetric(10, 5))
}

/// Lines flow side by side along the top, to cover little of the map. Returns where they end.
fn hud(ui: &mut Ui, lines: &[String], is_folded: &mut bool) -> f32 {
    let (within, painter) = (ui.max_rect(), ui.painter().clone());
    if lines.is_empty() {
        return within.top();
    }
    let (padding, gap, side, fill) = (vec2(10.0, 5.0), 5.0, 25.0, theme::CARD.gamma_multiply(0.92));
    painter.rect_filled(Rect::from_min_size(within.min, vec2(side, side)), 7, fill);
    let (icon, hint) = if *is_folded { (Icon::Down, "Show the HUD") } else { (Icon::Up, "Hide the HUD") };
    *is_folded ^= icon_button(ui, icon, side, theme::MUTED).on_hover_text(hint).clicked();
    let within = within.with_min_x(within.left() + side + gap);
    let (mut next, mut bottom) = (within.min, within.top());
    for line in lines.iter().filter(|_| !*is_folded) {
        let galley = painter.layout(line.clone(), theme::regular(12.5), theme::TEXT, within.width() - 2.0 * padding.x);
        let size = galley.size() + 2.0 * padding;
        if next.x + size.x > within.right() {
            next = pos2(within.left(), bottom);
        }
        painter.rect_filled(Rect::from_min_size(next, size), 7, fill);
        painter.galley(next + padding, galley, theme::TEXT);
        bottom = bottom.max(next.y + size.y + gap);
        next.x += size.x + gap;
    }
    bottom.min(within.center().y)
}

fn notices(ui: &mut Ui, view: &View, state: &mut State) {
    let now = ui.input(|input| input.time);
    let first_seen = |serial| state.seen.iter().find(|(seen, _)| *seen == serial).map_or(now, |(_, at)| *at);
    state.seen = view.log.notices.iter().map(|notice| (notice.serial, first_seen(notice.serial))).collect();
    for (notice, (_, since)) in view.log.notices.iter().zip(&state.seen).rev() {
        let (color, lasts) = match notice.kind {
            NoticeKind::Info => (theme::ACCENT, NOTICE_SECONDS),
            NoticeKind::Success => (theme::GOOD, NOTICE_SECONDS),
            NoticeKind::Failure => (theme::BAD, BAD_NOTICE_SECONDS),
        };
        let Ok(left) = Duration::try_from_secs_f64(since + lasts - now) else { continue };
        ui.ctx().request_repaint_after(left);
        let room = ui.max_rect().width() - NOTICE_PADDING;
        let text = || Prose::new(&notice.text, theme::strong(12.5), theme::TEXT);
        let mut job = text().into_job();
        job.wrap.max_width = room;
        let size = ui.painter().layout_job(job).size() + vec2(1.0, 0.0);
        pill().stroke(Stroke::new(1.0, color.gamma_multiply(0.5))).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| ui.add(text()));
                dot(ui, color);
            });
        });
    }
}

fn output(ui: &mut Ui, view: &View) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let fresh =
        view.log.output.iter().rev().filter(|line| (line.tick..line.tick + OUTPUT_TICKS).contains(&view.cursor));
    for line in fresh.take(MAX_OUTPUT_LINES) {
        let agent_name = line.agent_name.as_ref().map_or_else(String::new, |agent_name| format!("{agent_name}: "));
        pill().show(ui, |ui| ui.add(Prose::new(&(agent_name + &line.text), theme::code(), theme::TEXT).truncate()));
    }
}

fn card(ui: &mut Ui, Problem { diagnostic, source, old_version_runs }: &Problem, buttons: impl FnOnce(&mut Ui)) {
    let (severity, color) = if diagnostic.is_error() { ("error", theme::BAD) } else { ("warning", theme::ACCENT) };
    let frame =
        Frame::new().fill(theme::PANEL.lerp_to_gamma(color, 0.07)).stroke(Stroke::new(1.0, color.gamma_multiply(0.6)));
    frame.corner_radius(10).inner_margin(Margin::symmetric(12, 9)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 4.0;
        let title = |ui: &mut Ui| {
            chip(ui, severity, color);
            link(ui, code(place(&diagnostic.file, diagnostic.line), theme::TEXT), &diagnostic.file, diagnostic.line);
        };
        row(ui, title, buttons);
        ui.add(Prose::new(&diagnostic.text(), theme::regular(13.0), theme::TEXT));
        if let (Some(source), Some(line)) = (source, diagnostic.line) {
            Frame::new().fill(theme::BACKDROP).corner_radius(6).inner_margin(Margin::symmetric(8, 2)).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.horizontal(|ui| {
                    ui.label(code(line.to_string(), theme::FAINT));
                    ui.add(Label::new(code(source, theme::legible(color))).truncate());
                });
            });
        }
        if *old_version_runs {
            ui.label(note("The old version runs on until this is mended.").color(theme::MUTED));
        }
        if let Some(traceback) = &diagnostic.traceback {
            let (first, rest) = traceback.split_once('\n').unwrap_or((traceback, ""));
            let header = CollapsingHeader::new(Prose::note(first, theme::MUTED).into_job())
                .id_salt("traceback")
                .default_open(true);
            header.show(ui, |ui| ui.add(Prose::new(rest, theme::code(), theme::MUTED)));
        }
    });
}
