//! The diagram's transitions: an arrow in the colour of its target, and a label that leads to its reasons and its line.

use std::f32::consts::FRAC_PI_2;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, CursorIcon, Painter, Pos2, Rangef, Rect, Sense, Shape, Stroke, TextFormat, Ui, Vec2, pos2, vec2};

use super::layout::Layout;
use crate::studio::InspectorView;
use crate::window::panels::highlight::{Highlight, Hovered};
use crate::window::panels::{links, tree, why};
use crate::window::theme;

/// Points from the column to the first lane.
const CLEARANCE: f32 = 16.0;
/// The most of the room beside the column that lanes take.
const LANES_SHARE: f32 = 0.4;

/// Later ones are drawn on top.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Emphasis {
    Inactive,
    /// Its state is active, so it is being tested.
    Active,
    LastTaken,
    Hovered,
}

/// `room` is what lies to the right of the column.
pub(super) fn show(ui: &Ui, layout: &Layout, room: Rangef, inspected: &InspectorView, highlight: &mut Highlight) {
    let (inspection, chart) = (&inspected.inspection, &inspected.inspection.chart);
    let lane_width =
        layout.spacing.lane.min((room.span() * LANES_SHARE - CLEARANCE).max(0.0) / layout.lanes.max(1) as f32);
    let lane_x = |lane: usize| (room.min + CLEARANCE + lane as f32 * lane_width).round();
    let labels = Rangef::new(lane_x(layout.lanes) + 2.0, room.max);
    let last_taken = inspection.history.last().and_then(|change| change.transition());
    let emphasis = |index: usize| match index {
        _ if highlight.is(index) => Emphasis::Hovered,
        _ if last_taken == Some(index) => Emphasis::LastTaken,
        _ if inspection.active.contains(&chart.transitions[index].from) => Emphasis::Active,
        _ => Emphasis::Inactive,
    };
    let mut order: Vec<_> = (0..chart.transitions.len()).map(|index| (emphasis(index), index)).collect();
    order.sort();

    for (emphasis, index) in order {
        let (transition, arrow) = (&chart.transitions[index], layout.arrows[index]);
        let color = theme::legible(tree::color(inspected, transition.to));
        let stroke = match emphasis {
            Emphasis::Inactive => Stroke::new(1.2, theme::PANEL.lerp_to_gamma(color, 0.45)),
            Emphasis::Active => Stroke::new(1.4, color),
            Emphasis::LastTaken => Stroke::new(2.2, theme::ACCENT),
            Emphasis::Hovered => Stroke::new(2.2, Color32::WHITE),
        };
        let end = |state: usize, y: f32| pos2(layout.titles[state].right() + 1.0, y);
        let (from, lane) = (end(transition.from, arrow.from), lane_x(arrow.lane));
        draw_arrow(ui.painter(), [from, end(transition.to, arrow.to)], lane, stroke);

        let row = Rect::from_x_y_ranges(from.x..=room.max, Rangef::point(arrow.from).expand(layout.spacing.line / 2.0));
        if !ui.is_rect_visible(row) {
            continue;
        } else if emphasis == Emphasis::Hovered {
            ui.painter().rect_filled(row.with_min_x(labels.min - 3.0), 4, theme::RAISED);
        }
        let leader = [pos2(lane + 1.0, arrow.from), pos2(labels.min - 3.0, arrow.from)];
        ui.painter().extend(Shape::dotted_line(&leader, theme::LINE.lerp_to_gamma(theme::FAINT, 0.4), 3.0, 0.6));
        let strength = if emphasis == Emphasis::Inactive { 0.62 } else { 1.0 };
        let mut label = LayoutJob { wrap: TextWrapping::truncate_at_width(labels.span()), ..LayoutJob::default() };
        let format = |font, color: Color32| TextFormat::simple(font, color.gamma_multiply(strength));
        label.append(&chart.states[transition.to].name, 0.0, format(theme::strong(11.0), color));
        label.append(&caption(inspected, index), 5.0, format(theme::regular(11.0), theme::TEXT));
        let galley = ui.painter().layout_job(label);
        ui.painter().galley(pos2(labels.min, arrow.from - galley.size().y / 2.0), galley, theme::TEXT);

        let response = ui.interact(row, ui.id().with(("arrow", index)), Sense::click());
        if response.hovered() {
            highlight.hover(Hovered::Arrow(index));
        }
        links::make_link(&response, &transition.file, transition.line);
        response
            .on_hover_cursor(CursorIcon::PointingHand)
            .on_hover_ui_at_pointer(|ui| why::transition_tooltip(ui, inspected, index));
    }
}

/// Such as `on noise`, `after 2` or `when distance_to(player) < 3`.
fn caption(inspected: &InspectorView, index: usize) -> String {
    let transition = &inspected.inspection.chart.transitions[index];
    let Some(when) = &transition.when else { return transition.label.clone() };
    let condensed = || {
        let words = when.source.split_whitespace().collect::<Vec<_>>().join(" ");
        ["self.cfg.", "self:", "self.", "self, "]
            .iter()
            .fold(words, |words, noise| words.replace(noise, ""))
            .replace("(self)", "()")
    };
    format!("{} {}", transition.label, when.name.clone().unwrap_or_else(condensed))
}

fn draw_arrow(painter: &Painter, [from, to]: [Pos2; 2], lane: f32, stroke: Stroke) {
    let (down, radius) = ((to.y - from.y).signum(), ((to.y - from.y).abs() / 2.0).min(6.0));
    let bend = |center: Pos2, start: Vec2, end: Vec2| {
        (0..=5_u8).map(move |step| {
            let (sin, cos) = (f32::from(step) / 5.0 * FRAC_PI_2).sin_cos();
            center + (start * cos + end * sin) * radius
        })
    };
    let mut points = vec![from];
    points.extend(bend(pos2(lane - radius, from.y + down * radius), vec2(0.0, -down), Vec2::X));
    points.extend(bend(pos2(lane - radius, to.y - down * radius), Vec2::X, vec2(0.0, down)));
    points.push(to + vec2(5.0, 0.0));
    points.dedup_by(|a, b| a.distance(*b) < 0.1);
    painter.line(points, stroke);
    painter.circle_filled(from, 2.0, stroke.color);
    painter.add(Shape::convex_polygon(vec![to, to + vec2(7.0, -3.5), to + vec2(7.0, 3.5)], stroke.color, Stroke::NONE));
}
