//! The scores of a `utility` list's entries, over the last seconds.

use egui::{Align2, Sense, Stroke, Ui, pos2, vec2};

use super::tree::color;
use super::widgets::{code, dot, note};
use crate::session::SCORE_TICKS;
use crate::sim::seconds;
use crate::studio::InspectorView;
use crate::window::theme;

/// Points.
const HEIGHT: f32 = 84.0;

fn siblings(inspected: &InspectorView, entry: usize) -> impl Iterator<Item = usize> {
    let chart = &inspected.inspection.chart;
    chart.states[entry].parent.into_iter().flat_map(|list| chart.children(list))
}

/// An entry's scores by tick, oldest first.
fn history(inspected: &InspectorView, entry: usize) -> impl DoubleEndedIterator<Item = (u32, f32)> {
    let scores = inspected.inspection.entries[entry].iter().flat_map(|reason| &reason.scores).copied();
    scores.filter(|(tick, _)| tick + SCORE_TICKS >= inspected.tick)
}

/// The top of the scale for these entries: 1 if that will do, so that bars keep their meaning as scores move.
fn scale(inspected: &InspectorView, entries: impl Iterator<Item = usize>) -> f32 {
    let scores = entries.flat_map(|entry| history(inspected, entry)).map(|(_, score)| score);
    scores.filter(|score| score.is_finite()).fold(1.0, f32::max)
}

/// An entry's last score, if its list asked for that, and the share of a bar that it fills.
pub(super) fn latest(inspected: &InspectorView, entry: usize) -> Option<(f32, f32)> {
    let score = inspected.inspection.entries[entry].as_ref()?.rating?;
    Some((score, (score / scale(inspected, siblings(inspected, entry))).clamp(0.0, 1.0)))
}

/// In about four characters.
pub(super) fn text(score: f32) -> String {
    match score.abs() {
        ..10.0 => format!("{score:.2}"),
        ..100.0 => format!("{score:.1}"),
        ..10_000.0 => format!("{score:.0}"),
        _ => format!("{score:.0e}"),
    }
}

/// One line for each entry of `list`. Hovering shows the scores of that moment.
pub(super) fn graph(ui: &mut Ui, inspected: &InspectorView, list: usize) {
    let inspection = &inspected.inspection;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let (painter, plot) = (ui.painter_at(rect), rect.shrink2(vec2(8.0, 7.0)).with_min_y(rect.top() + 20.0));
    let (entries, span) = (|| inspection.chart.children(list), SCORE_TICKS as f32);
    let top = scale(inspected, entries());
    painter.rect_filled(rect, 8, theme::CARD);
    for y in [plot.top(), plot.bottom()] {
        painter.hline(plot.x_range(), y, Stroke::new(1.0, theme::RAISED));
    }
    let caption = format!("scores in {}, last {} s", inspection.chart.states[list].name, seconds(SCORE_TICKS));
    painter.text(plot.left_top() - vec2(0.0, 3.0), Align2::LEFT_BOTTOM, caption, theme::regular(10.5), theme::FAINT);
    painter.text(
        plot.right_top() - vec2(0.0, 3.0),
        Align2::RIGHT_BOTTOM,
        text(top),
        theme::regular(10.5),
        theme::FAINT,
    );

    let point = |(tick, score): (u32, f32)| {
        let age = inspected.tick.saturating_sub(tick) as f32;
        pos2(plot.right() - age / span * plot.width(), plot.bottom() - (score / top).clamp(0.0, 1.0) * plot.height())
    };
    for entry in entries() {
        let width = if inspection.active.contains(&entry) { 2.0 } else { 1.2 };
        painter.line(history(inspected, entry).map(point).collect(), Stroke::new(width, color(inspected, entry)));
        if let Some(last) = history(inspected, entry).next_back() {
            painter.circle_filled(point(last), 2.5, color(inspected, entry));
        }
    }

    let Some(pointer) = response.hover_pos() else { return };
    let age = ((plot.right() - pointer.x) / plot.width()).clamp(0.0, 1.0) * span;
    let tick = inspected.tick.saturating_sub(age as u32);
    painter.vline(plot.x_range().clamp(pointer.x), plot.y_range(), Stroke::new(1.0, theme::MUTED));
    response.on_hover_ui_at_pointer(|ui| {
        ui.label(note(format!("{:.1} s ago", seconds(inspected.tick - tick))));
        for entry in entries() {
            let Some((_, score)) = history(inspected, entry).rfind(|&(at, _)| at <= tick) else { continue };
            ui.horizontal(|ui| {
                dot(ui, color(inspected, entry));
                ui.label(code(format!("{} {}", text(score), inspection.chart.states[entry].name), theme::TEXT));
            });
        }
    });
}
