//! A behaviour as a diagram. States stand in a column, nested ones inside their parent. Transitions that lead down
//! run on the right and those that lead up on the left, each in a lane of its own, so that none crosses a state.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use egui::{Align2, Color32, Painter, Pos2, Rangef, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use crate::session::Chart;
use crate::session::studio::{Action, Breakpoint, Focus, View, Who};
use crate::sim::seconds;
use crate::window::desk::Desk;
use crate::window::theme;

/// Points, as are the three below.
const ROW: f32 = 26.0;
const GAP: f32 = 7.0;
/// Between a parent's edge and its children.
const INSET: f32 = 7.0;
const LANE: f32 = 11.0;
/// The share of the panel's width that the states take.
const COLUMN: f32 = 0.54;

/// All the transitions from one state to another.
#[derive(PartialEq)]
struct Arrow {
    from: usize,
    to: usize,
    /// Counted outwards from the column.
    lane: usize,
}

pub(super) fn show(ui: &mut Ui, focus: &Focus, view: &View, desk: &mut Desk) {
    let (chart, area) = (&*focus.inspection.chart, ui.available_rect_before_wrap());
    let column = Rangef::point(area.center().x).expand((area.width() * COLUMN / 2.0).round());
    let mut boxes = vec![Rect::NOTHING; chart.states.len()];
    let has_global_rules = chart.rules.iter().any(|rule| rule.from == 0);
    if has_global_rules {
        boxes[0] = Rect::from_x_y_ranges(column, area.top() + 2.0..=area.top() + ROW - 2.0);
    }
    let bottom = stack(chart, 0, column, boxes[0].bottom().max(area.top() - GAP + 2.0), &mut boxes);
    ui.allocate_rect(area.with_max_y(bottom + 2.0), Sense::hover());

    if let Some(&innermost) = focus.inspection.active.last().filter(|&&state| state != 0)
        && desk.panels.scrolled_to.replace((focus.id, innermost)) != Some((focus.id, innermost))
    {
        ui.scroll_to_rect(boxes[innermost].expand(ROW), None);
    }

    if has_global_rules {
        ui.painter().rect_stroke(boxes[0], 11, Stroke::new(1.0, theme::RAISED), StrokeKind::Inside);
        ui.painter().text(boxes[0].center(), Align2::CENTER_CENTER, "any state", theme::regular(11.5), theme::FAINT);
    }
    for (index, &rect) in boxes.iter().enumerate().skip(1) {
        state(ui, index, rect, focus, view, desk);
    }

    let latest = focus.inspection.history.last().and_then(|change| chart.rules.get(change.rule?));
    let arrows = arrows(chart, &boxes);
    let lanes = arrows.iter().map(|arrow| arrow.lane + 1).max().unwrap_or(1);
    let lane_width = LANE.min((area.right() - column.max - 16.0) / lanes as f32);
    let emphasis = |arrow: &Arrow| match latest {
        Some(rule) if (rule.from, rule.to) == (arrow.from, arrow.to) => 2,
        _ => usize::from(arrow.from == 0 || focus.inspection.active.contains(&arrow.from)),
    };
    let strokes = [
        Stroke::new(1.2, theme::LINE.lerp_to_gamma(theme::FAINT, 0.35)),
        Stroke::new(1.2, theme::MUTED),
        Stroke::new(2.0, theme::ACCENT),
    ];
    let mut ordered: Vec<_> = arrows.iter().collect();
    ordered.sort_by_key(|arrow| emphasis(arrow));
    for arrow in ordered {
        let reach = column.span() / 2.0 + 18.0 + arrow.lane as f32 * lane_width;
        let lane = column.center() + reach * side(arrow, &boxes);
        let ends = [true, false].map(|leaving| port(arrow, leaving, &arrows, &boxes));
        draw_arrow(ui.painter(), ends, lane, strokes[emphasis(arrow)]);
    }
}

/// Lays out the children of `parent` below `top`, and returns where they end.
fn stack(chart: &Chart, parent: usize, column: Rangef, top: f32, boxes: &mut [Rect]) -> f32 {
    let children = (0..chart.states.len()).filter(|&state| chart.states[state].parent == Some(parent));
    children.fold(top, |above, child| {
        let top = above + if parent != 0 && above == top { 0.0 } else { GAP };
        let inner = stack(chart, child, column.shrink(INSET.min(column.span() / 8.0)), top + ROW, boxes);
        boxes[child] = Rect::from_x_y_ranges(column, top..=if inner > top + ROW { inner + INSET } else { inner });
        boxes[child].bottom()
    })
}

fn state(ui: &Ui, index: usize, rect: Rect, focus: &Focus, view: &View, desk: &mut Desk) {
    let (chart, painter) = (&focus.inspection.chart, ui.painter());
    let name = &chart.states[index].name;
    let (title, is_active) = (rect.with_max_y(rect.top() + ROW), focus.inspection.active.contains(&index));
    let response = ui.interact(title, ui.id().with(index), Sense::click());
    let is_parent = rect.height() > title.height() + 1.0;
    let plain = if is_parent { theme::MUTED } else { theme::color(focus.color) };
    let color = chart.color(index).map_or(plain, theme::color).to_opaque();
    let resting = if response.hovered() { theme::RAISED } else { theme::CARD };
    let (fill, outline, ink) = match (is_active, is_parent) {
        (true, false) => (color, color, theme::ink_on(color)),
        (true, true) => (theme::PANEL.lerp_to_gamma(color, 0.12), color, theme::legible(color)),
        (false, false) => (resting, theme::RAISED, theme::MUTED),
        (false, true) => (theme::PANEL, theme::LINE, theme::MUTED),
    };
    painter.rect(rect, 7, fill, Stroke::new(1.0, outline), StrokeKind::Inside);
    painter.circle_filled(title.left_center() + vec2(13.0, 0.0), 3.5, if is_active { ink } else { color });
    let font = if is_active { theme::strong(12.5) } else { theme::regular(12.5) };
    painter.with_clip_rect(title).text(title.left_center() + vec2(24.0, 0.0), Align2::LEFT_CENTER, name, font, ink);

    let is_here = |it: &&Breakpoint| it.state == *name && it.covers(focus.id, &focus.kind);
    let breakpoint = view.breakpoints.iter().find(is_here);
    let mut right = title.right_center() - vec2(8.0, 0.0);
    if let Some(Breakpoint { who, .. }) = breakpoint {
        for _ in 0..if matches!(who, Who::Kind(_)) { 2 } else { 1 } {
            painter.circle(right - vec2(4.0, 0.0), 4.5, theme::BAD, Stroke::new(1.5, theme::BACKDROP));
            right.x -= 7.0;
        }
        right.x -= 6.0;
    }
    if is_active && !is_parent {
        let since = focus.inspection.history.last().map(|change| change.tick);
        let since = since.or(view.bands.first().map(|band| band.first)).unwrap_or(0);
        let time = format!("{:.1} s", seconds(focus.tick.saturating_sub(since)));
        painter.text(right, Align2::RIGHT_CENTER, time, theme::code(), ink.gamma_multiply(0.8));
    }

    let (next, hint) = match breakpoint.map(|breakpoint| &breakpoint.who) {
        None => (Some(Who::Agent(focus.id)), format!("Click to pause when {} enters it", focus.name)),
        Some(Who::Agent(_)) => (Some(Who::Kind(focus.kind.clone())), format!("Click to pause for any {}", focus.kind)),
        Some(Who::Kind(_)) => (None, "Click to remove the breakpoint".to_owned()),
    };
    if response.on_hover_text(hint).clicked() {
        let others = view.breakpoints.iter().filter(|other| !is_here(other)).cloned();
        let new = next.map(|who| Breakpoint { who, state: Arc::clone(name) });
        desk.act(Action::SetBreakpoints(others.chain(new).collect()));
    }
}

/// 1 for the right, -1 for the left.
fn side(arrow: &Arrow, boxes: &[Rect]) -> f32 {
    if boxes[arrow.to].top() >= boxes[arrow.from].top() { 1.0 } else { -1.0 }
}

/// Short arrows get the inner lanes, and two share one only if they pass no state in common.
fn arrows(chart: &Chart, boxes: &[Rect]) -> Vec<Arrow> {
    let rows = |arrow: &Arrow| Rangef::new(boxes[arrow.from].top(), boxes[arrow.to].top()).as_positive();
    let mut arrows: Vec<_> = chart.rules.iter().map(|rule| Arrow { from: rule.from, to: rule.to, lane: 0 }).collect();
    arrows.sort_by_key(|arrow| (rows(arrow).span() as u32, arrow.from, arrow.to));
    arrows.dedup();
    for index in 0..arrows.len() {
        let (placed, arrow) = (&arrows[..index], &arrows[index]);
        let is_rival = |other: &&Arrow| {
            let shared = rows(other).intersection(rows(arrow));
            side(other, boxes) == side(arrow, boxes)
                && (shared.span() > 0.0 || shared.span() == 0.0 && other.from == other.to)
        };
        let taken: Vec<_> = placed.iter().filter(is_rival).map(|other| other.lane).collect();
        arrows[index].lane = (0..).find(|lane| !taken.contains(lane)).unwrap_or(0);
    }
    arrows
}

/// Where an arrow meets a state. The ends on one edge are spread out, in an order in which they do not cross.
fn port(arrow: &Arrow, leaving: bool, arrows: &[Arrow], boxes: &[Rect]) -> Pos2 {
    let (state, way) = (if leaving { arrow.from } else { arrow.to }, side(arrow, boxes));
    let rank = |arrow: &Arrow, leaving: bool| {
        let goes_down = leaving == (way > 0.0);
        if goes_down { (1, -(arrow.lane as i32)) } else { (0, arrow.lane as i32) }
    };
    let ends = arrows.iter().filter(|other| side(other, boxes) == way).flat_map(|other| {
        [(other.from, rank(other, true)), (other.to, rank(other, false))].into_iter().filter(|end| end.0 == state)
    });
    let (before, all) = (ends.clone().filter(|end| end.1 < rank(arrow, leaving)).count() as f32, ends.count() as f32);
    let rect = boxes[state];
    let spacing = ((ROW - 10.0) / (all - 1.0).max(1.0)).min(9.0);
    let y = rect.top() + rect.height().min(ROW) / 2.0 + (before - (all - 1.0) / 2.0) * spacing;
    pos2(rect.center().x + way * (rect.width() / 2.0 + 1.0), y.round())
}

fn draw_arrow(painter: &Painter, [from, to]: [Pos2; 2], lane: f32, stroke: Stroke) {
    let (out, down) = ((lane - from.x).signum(), (to.y - from.y).signum());
    let radius = ((to.y - from.y).abs() / 2.0).min(8.0);
    let bend = |center: Pos2, start: Vec2, end: Vec2| {
        (0..=5_u8).map(move |step| {
            let (sin, cos) = (f32::from(step) / 5.0 * FRAC_PI_2).sin_cos();
            center + (start * cos + end * sin) * radius
        })
    };
    let inner = lane - out * radius;
    let mut points = vec![from];
    points.extend(bend(pos2(inner, from.y + down * radius), vec2(0.0, -down), vec2(out, 0.0)));
    points.extend(bend(pos2(inner, to.y - down * radius), vec2(out, 0.0), vec2(0.0, down)));
    points.push(to + vec2(out * 5.0, 0.0));
    points.dedup_by(|a, b| a.distance(*b) < 0.1);
    painter.line(points, stroke);
    let head = vec![to, to + vec2(7.0, -3.5) * out, to + vec2(7.0, 3.5) * out];
    painter.add(Shape::convex_polygon(head, stroke.color, Stroke::new(0.0, Color32::TRANSPARENT)));
}
