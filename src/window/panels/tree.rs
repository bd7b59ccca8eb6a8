//! A behaviour tree in the diagram: one row for each entry, joined to its list, with its status and its score.

use egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, pos2, vec2};

use super::scores;
use crate::session::{Ending, EntryStatus, List, Verdict};
use crate::studio::InspectorView;
use crate::window::theme;

/// Points.
pub(super) const INDENT: f32 = 15.0;
/// Ticks over which what a list last made of an entry fades.
const FADE_TICKS: f32 = 90.0;

/// A few words for how an entry ended, their colour, and what they mean.
pub(super) fn describe_ending(ending: Ending) -> (&'static str, Color32, &'static str) {
    match ending {
        Ending::Succeeded => ("succeeded", theme::GOOD, "Its `run` returned, or its list succeeded"),
        Ending::Failed => ("failed", theme::BAD, "Its `run` returned false, or its list failed"),
        Ending::TimedOut => ("timed out", theme::BAD, "Its `timeout` passed, so it failed"),
        Ending::Lapsed => ("no longer holds", theme::BAD, "Its `when` stopped holding, so it failed"),
        Ending::Interrupted => ("interrupted", theme::ACCENT, "It was left before it could end"),
    }
}

/// The same for an entry's status.
pub(super) fn describe(inspected: &InspectorView, entry: usize) -> Option<(String, Color32, &'static str)> {
    let inspection = &inspected.inspection;
    let (status, age) = inspection.entry_status(entry)?;
    let timed = |word: &str, seconds: f32| if age == 0 { format!("{word} {seconds:.1} s") } else { word.to_owned() };
    let (word, tint, meaning) = match status {
        EntryStatus::Running => ("running", theme::INFO, "It is active, and goes on"),
        EntryStatus::Ended(ending) => describe_ending(ending),
        EntryStatus::Judged(verdict) => match verdict {
            Verdict::Cooling { seconds_left } => {
                return Some((timed("cooldown", seconds_left), theme::MUTED, "Its cooldown is not over"));
            }
            Verdict::Held { seconds_left } => {
                return Some((timed("held", seconds_left), theme::ACCENT, "A `min_time` delays the change"));
            }
            Verdict::False => ("false", theme::MUTED, "Its `when` does not hold"),
            Verdict::Failed => ("has failed", theme::BAD, "It waits to be ready anew, or for its list to start over"),
            Verdict::Zero => ("ruled out", theme::MUTED, "Its score or weight is not above 0"),
            Verdict::WithinMargin => ("within margin", theme::ACCENT, "It scores more, but not by its list's `margin`"),
            Verdict::Repeat => ("no repeat", theme::MUTED, "It was picked last time, and another was ready"),
            _ if inspection.chart.listed_in(entry) == Some(List::Random) => {
                ("not drawn", theme::MUTED, "It was ready, but the draw fell on another")
            }
            _ => ("outscored", theme::MUTED, "It is ready, but another scores more"),
        },
    };
    Some((word.to_owned(), tint, meaning))
}

/// A state's colour, or for one that holds others that of the one that it starts in.
pub(super) fn color(inspected: &InspectorView, state: usize) -> Color32 {
    let states = &inspected.inspection.chart.states;
    let starts = std::iter::successors(Some(state), |&it| states[it].initial.filter(|_| states[it].color.is_none()));
    theme::color(inspected.state_color(starts.last().unwrap_or(state))).to_opaque()
}

/// The line from an entry up to the row of its list.
pub(super) fn branch(painter: &Painter, list: Rect, row: Rect, is_active: bool) {
    let stroke = if is_active { Stroke::new(1.5, theme::MUTED) } else { Stroke::new(1.0, theme::LINE) };
    let (x, y) = (row.left() - 5.5, row.center().y.round() - 0.5);
    painter.line(vec![pos2(x, list.bottom()), pos2(x, y), pos2(row.left(), y)], stroke);
}

/// A state's name, and after it the kind of its list. Returns where they end.
pub(super) fn title(painter: &Painter, row: Rect, inspected: &InspectorView, state: usize, ink: Color32) -> f32 {
    let (info, is_active) = (&inspected.inspection.chart.states[state], inspected.inspection.active.contains(&state));
    let (painter, font) =
        (painter.with_clip_rect(row), if is_active { theme::strong(12.5) } else { theme::regular(12.5) });
    let name = painter.text(row.left_center(), Align2::LEFT_CENTER, &info.name, font, ink);
    let kind = painter.layout_no_wrap(info.list.map_or("", List::key).to_owned(), theme::regular(10.5), theme::FAINT);
    let place = Align2::LEFT_CENTER.anchor_size(name.right_center() + vec2(6.0, 0.5), kind.size());
    if place.right() > row.right() {
        return name.right();
    }
    painter.galley(place.min, kind, theme::FAINT);
    place.right()
}

/// Draws an entry, or a behaviour that is a list. Its right end stays free from `right` on.
pub(super) fn row(painter: &Painter, row: Rect, right: f32, inspected: &InspectorView, state: usize, is_hovered: bool) {
    let inspection = &inspected.inspection;
    let (is_active, is_innermost) = (inspection.active.contains(&state), inspection.active.last() == Some(&state));
    let is_scored = inspection.chart.listed_in(state) == Some(List::Utility);
    let color = color(inspected, state);
    let fill = match (is_active, is_hovered) {
        (true, _) => theme::PANEL.lerp_to_gamma(color, if is_innermost { 0.3 } else { 0.12 }),
        (false, true) => theme::RAISED,
        (false, false) => theme::CARD,
    };
    let outline = if is_innermost { color } else { Color32::TRANSPARENT };
    painter.rect(row, 5, fill, Stroke::new(1.0, outline), StrokeKind::Inside);
    painter.circle_filled(row.left_center() + vec2(9.5, 0.0), 3.5, color);

    let mut right = pos2(right, row.center().y);
    let age = inspection.entry_status(state).map_or(0, |(_, age)| age);
    let strength = 1.0 - 0.5 * (age as f32 / FADE_TICKS).min(1.0);
    if is_scored && let Some((score, share)) = scores::latest(inspected, state) {
        let track = Rect::from_min_max(right - vec2(78.0, 2.5), right + vec2(-34.0, 2.5));
        painter.rect_filled(track, 3, theme::BACKDROP);
        painter.rect_filled(track.with_max_x(track.left() + track.width() * share), 3, color.gamma_multiply(strength));
        painter.text(
            right,
            Align2::RIGHT_CENTER,
            scores::text(score),
            theme::code(),
            theme::TEXT.gamma_multiply(strength),
        );
        right.x = track.left() - 7.0;
    }
    let ink = if is_active { theme::legible(color) } else { theme::MUTED };
    let title_end = title(painter, row.with_min_x(row.left() + 19.0).with_max_x(right.x), inspected, state, ink);
    if let Some((word, tint, _)) = describe(inspected, state) {
        let galley = painter.layout_no_wrap(word, theme::regular(11.0), tint.gamma_multiply(strength));
        if right.x - galley.size().x > title_end {
            painter.galley(right - vec2(galley.size().x, galley.size().y / 2.0), galley, tint);
        }
    }
}
