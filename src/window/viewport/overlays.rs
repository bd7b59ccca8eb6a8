//! Lines on the map: paths, the selected agent's route and scores, and what scripts draw.

use egui::{Align2, Painter};
use glam::Vec2;

use super::agents::DrawnAgent;
use super::batch::{Pen, ShapeBatch};
use crate::session::{Drawing, Shape};
use crate::sim::AgentId;
use crate::studio::{InspectorView, View};
use crate::window::theme;

/// Text costs far more than other shapes, and more than this could not be read.
const MAX_TEXTS: usize = 300;

pub(super) fn paths(batch: &mut ShapeBatch, view: &View, blend: f32) {
    let strength = if view.paths.len() > 30 { 0.22 } else { 0.5 };
    for (id, points) in view.paths.iter().filter(|(id, _)| view.selected != Some(*id)) {
        path(batch, view, blend, *id, points, strength);
    }
}

fn path(batch: &mut ShapeBatch, view: &View, blend: f32, id: AgentId, points: &[Vec2], strength: f32) {
    let (Some(body), Some(&goal)) = (view.frame.body(id), points.last()) else { return };
    let DrawnAgent { appearance, pos, .. } = DrawnAgent::new(&view.frame, body, blend);
    let color = theme::legible(theme::color(appearance.color)).gamma_multiply(strength);
    // From the goal backwards, so that the dashes stay still as the agent walks over them.
    let ahead = points.iter().rev().copied().filter(|&point| point != body.pos);
    batch.path(ahead.chain([pos]), Pen::new(1.0 + strength, color).dashed(8.0));
    batch.ring(goal, batch.projection.tiles(3.5), Pen::new(1.5, color));
}

/// The selected agent's route, path and last `grid.best` scores.
pub(super) fn inspected(batch: &mut ShapeBatch, view: &View, blend: f32, inspected: &InspectorView) {
    let faint = theme::MUTED.gamma_multiply(0.35);
    batch.path(
        inspected.route.iter().chain(inspected.route.first().filter(|_| inspected.route.len() > 2)).copied(),
        Pen::new(1.0, faint),
    );
    for &waypoint in &inspected.route {
        batch.disc(waypoint, batch.projection.tiles(3.0), theme::FAINT);
    }

    let scores = || inspected.inspection.scores.iter().filter(|(_, score)| score.is_finite());
    let (low, high) = scores().fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it.1), high.max(it.1)));
    for &(pos, score) in scores() {
        let merit = if high > low { (score - low) / (high - low) } else { 1.0 };
        let color = theme::INFO.lerp_to_gamma(theme::ACCENT, merit).gamma_multiply(0.25 + 0.45 * merit);
        batch.disc(pos, 0.06 + 0.16 * merit * merit, color);
    }
    if let Some(&(best, _)) = scores().find(|(_, score)| *score == high) {
        batch.ring(best, 0.36, Pen::new(1.5, theme::ACCENT));
    }
    path(batch, view, blend, inspected.id, &inspected.path, 0.95);
}

pub(super) fn drawing(batch: &mut ShapeBatch, painter: &Painter, drawing: &Drawing) {
    let pen = |color| Pen::new(1.5, theme::color(color));
    let mut texts = 0;
    for shape in &drawing.shapes {
        match shape {
            Shape::Line { a, b, color } => batch.line(*a, *b, pen(*color)),
            Shape::Circle { pos, radius, color } => batch.ring(*pos, *radius, pen(*color)),
            Shape::Rect { pos, size, color } => batch.rect(*pos, *pos + *size, Pen::fill(theme::color(*color))),
            Shape::Path { points, color } => batch.path(points.iter().copied(), pen(*color)),
            Shape::Text { pos, text, color } if texts < MAX_TEXTS && batch.projection.shows(*pos, 2.0) => {
                texts += 1;
                let at = batch.projection.to_screen(*pos);
                painter.text(at, Align2::CENTER_CENTER, text, theme::strong(13.0), theme::color(*color));
            }
            Shape::Text { .. } => {}
        }
    }
}
