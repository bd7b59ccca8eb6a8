//! The watches, each in a lane above the timeline: its expression, its value, and its numbers along the run.

use egui::{Align, Align2, Color32, Label, Layout, Painter, Rangef, Rect, Sense, Stroke, Ui, UiBuilder, pos2, vec2};

use super::prose::Prose;
use super::scores;
use super::timeline::Scale;
use super::widgets::{Icon, code, icon_button, note, row};
use crate::studio::{Action, Plot, View, WatchView};
use crate::window::theme;
use crate::window::ui_state::UiState;

/// Points.
const LANE: f32 = 32.0;
/// Points for all lanes together. Past this, each gets less.
const MAX_HEIGHT: f32 = 160.0;
/// The most ticks that are looked at for each point of a lane's width.
const MAX_SAMPLES: usize = 32;

pub(super) fn height(view: &View) -> f32 {
    (view.watches.len() as f32 * LANE).min(MAX_HEIGHT)
}

/// The plots line up with the timeline's `scale`.
pub(super) fn show(ui: &mut Ui, area: Rect, scale: Scale, view: &View, ui_state: &mut UiState) {
    let height = area.height() / view.watches.len().max(1) as f32;
    for (index, watch) in view.watches.iter().enumerate() {
        let rows = Rangef::point(area.top() + (index as f32 + 0.5) * height - 1.5).expand(height / 2.0 - 1.5);
        let child = |ui: &mut Ui, rect: Rect, name| {
            let builder = UiBuilder::new().id_salt((watch.watch.id, name)).max_rect(rect);
            let mut child = ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
            child.spacing_mut().item_spacing.x = 3.0;
            child.spacing_mut().interact_size.y = 16.0;
            child
        };
        let lane = Rect::from_x_y_ranges(scale.track.x_range(), rows);
        title(
            &mut child(
                ui,
                Rect::from_x_y_ranges(area.left()..=lane.left() - 10.0, Rangef::point(rows.center()).expand(8.0)),
                "title",
            ),
            watch,
            ui_state,
        );
        ui.painter().rect_filled(lane, 4, theme::BACKDROP);
        plot(&ui.painter_at(lane), lane, scale, watch, view);
        let words = &mut child(ui, lane.shrink2(vec2(8.0, 0.0)), "value");
        match &watch.value {
            Some(Ok(reading)) if reading.number.is_none() => {
                _ = words.add(Label::new(code(&reading.text, theme::INFO)).truncate())
            }
            Some(Err(error)) => {
                ui.painter().rect_filled(lane, 4, theme::BACKDROP.gamma_multiply(0.85));
                words.add(Prose::note(&error.message, theme::BAD).truncate());
            }
            _ => (),
        }
    }
}

fn title(ui: &mut Ui, WatchView { watch, value, .. }: &WatchView, ui_state: &mut UiState) {
    if icon_button(ui, Icon::Close, 16.0, theme::FAINT).on_hover_text("Remove this watch").clicked() {
        ui_state.act(Action::RemoveWatch(watch.id));
    }
    let (rect, response) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::click());
    let outline = if watch.pauses || response.hovered() { theme::BAD } else { theme::FAINT };
    let fill = if watch.pauses { theme::BAD } else { Color32::TRANSPARENT };
    ui.painter().circle(rect.center(), 4.5, fill, Stroke::new(1.2, outline));
    let hint =
        if watch.pauses { "It pauses when it becomes true. Click to stop that" } else { "Pause when it becomes true" };
    if response.on_hover_text(hint).clicked() {
        ui_state.act(Action::PauseOnWatch(watch.id, !watch.pauses));
    }
    let text = &watch.expression.code;
    let text = watch.agent.as_ref().map_or_else(|| text.clone(), |(_, name)| name_self(text, name));
    row(
        ui,
        |ui| _ = ui.add(Label::new(code(text, theme::TEXT)).truncate()),
        |ui| match value {
            Some(Ok(reading)) if reading.number.is_some() => {
                _ = ui.label(code(reading.text.split(',').next().unwrap_or_default(), theme::INFO))
            }
            None => _ = ui.label(note("…")),
            Some(_) => (),
        },
    );
}

/// The expression with its agent's name in place of the word `self`.
fn name_self(expression: &str, name: &str) -> String {
    let is_outside_word = |character: char| !character.is_alphanumeric() && character != '_';
    let rename = |piece: &str| match piece.trim_end_matches(is_outside_word) {
        "self" => piece.replace("self", name),
        _ => piece.to_owned(),
    };
    expression.split_inclusive(is_outside_word).map(rename).collect()
}

/// For each point across the lane, the least and the greatest number of its ticks.
fn columns(plot: &Plot, scale: Scale, ticks: std::ops::RangeInclusive<u32>) -> Vec<(f32, Option<Rangef>)> {
    let xs = (scale.track.left() as i32..=scale.track.right() as i32).map(|x| x as f32);
    let column = |x: f32| {
        let (first, last) = (scale.tick(x).round() as u32, scale.tick(x + 1.0).round() as u32);
        let within = (first..last.max(first + 1)).step_by((last - first) as usize / MAX_SAMPLES + 1);
        let numbers = within.filter(|tick| ticks.contains(tick)).filter_map(|tick| plot.get(tick)).map(Rangef::point);
        (x, numbers.reduce(|a, b| Rangef::new(a.min.min(b.min), a.max.max(b.max))))
    };
    if plot.is_empty() { Vec::new() } else { xs.map(column).collect() }
}

fn plot(painter: &Painter, lane: Rect, scale: Scale, watch: &WatchView, view: &View) {
    let mut lines = vec![(columns(&watch.plot, scale, 0..=view.last), theme::INFO)];
    if let (Some(plot), Some(what_if)) = (&watch.new_plot, &view.what_if) {
        lines.push((columns(plot, scale, what_if.from..=view.last), theme::WHAT_IF));
    }
    let all = lines.iter().flat_map(|(columns, _)| columns).filter_map(|(_, numbers)| *numbers);
    let Some(range) = all.reduce(|a, b| Rangef::new(a.min.min(b.min), a.max.max(b.max))) else { return };
    let rows = lane.y_range().shrink(3.0);
    let y = |number: f32| {
        let share = (f64::from(number) - f64::from(range.min)) / (f64::from(range.max) - f64::from(range.min));
        rows.max - rows.span() * if share.is_finite() { share as f32 } else { 0.5 }
    };
    for (columns, color) in &lines {
        for stretch in columns.split(|(_, numbers)| numbers.is_none()) {
            let mut points: Vec<egui::Pos2> = Vec::new();
            for (x, numbers) in stretch.iter().filter_map(|&(x, numbers)| Some((x, numbers?))) {
                let mut ends = [y(numbers.min), y(numbers.max)];
                // The nearer end comes first, so that a steady slope is one line and no zigzag.
                let before = points.last().map_or(0.0, |last| last.y);
                ends.sort_by(|a, b| (a - before).abs().total_cmp(&(b - before).abs()));
                points.extend(ends.map(|y| pos2(x, y)));
            }
            points.dedup_by(|a, b| a.distance(*b) < 0.5);
            painter.line(points, Stroke::new(1.3, *color));
        }
    }
    painter.vline(scale.x(view.cursor).round(), lane.y_range(), Stroke::new(1.0, theme::MUTED));
    for (at, align, number) in
        [(lane.left_top(), Align2::LEFT_TOP, range.max), (lane.left_bottom(), Align2::LEFT_BOTTOM, range.min)]
    {
        if lane.height() > 24.0 && range.span() > 0.0 {
            let galley = painter.layout_no_wrap(scores::text(number), theme::regular(9.5), theme::MUTED);
            let rect = align.anchor_size(at + vec2(3.0, 0.0), galley.size());
            painter.rect_filled(rect.expand2(vec2(2.0, 0.0)), 3, theme::BACKDROP.gamma_multiply(0.85));
            painter.galley(rect.min, galley, theme::MUTED);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_word_self_becomes_the_name_of_the_agent() {
        assert_eq!(name_self("self.self_heal + f(itself, self)", "orc"), "orc.self_heal + f(itself, orc)");
    }
}
