//! A what-if on the map: the old trails dashed, the new ones solid, and where they first diverge.

use egui::{Align2, Painter, vec2};

use super::agents::DrawnAgent;
use super::batch::{Pen, ShapeBatch};
use super::caption::Caption;
use crate::sim::TICKS_PER_SECOND;
use crate::studio::{TrailPoint, View, WhatIfView};
use crate::window::theme;

/// Ticks from the shown one within which a trail is at full strength. It fades over as many again.
const NEAR: f32 = 4.0 * TICKS_PER_SECOND as f32;
/// Tiles. A longer step is a teleport or a respawn, not a walk.
const MAX_STEP: f32 = 3.0;

pub(super) fn draw(batch: &mut ShapeBatch, painter: &Painter, view: &View, what_if: &WhatIfView, blend: f32) {
    let now = view.cursor.max(what_if.difference.map_or(0, |difference| difference.tick));
    for trails in what_if.trails.iter() {
        let emphasis = if view.selected.is_none_or(|id| id == trails.agent) { 1.0 } else { 0.3 };
        let strength = |point: &TrailPoint| emphasis * (2.0 - point.tick.abs_diff(now) as f32 / NEAR).clamp(0.22, 1.0);
        let color = |point: &TrailPoint| theme::legible(theme::color(point.color)).gamma_multiply(strength(point));
        trail(batch, &trails.new, |point| Pen::new(3.5, color(point)));
        // On top and outlined, or it would be hidden wherever the two futures take the same way.
        trail(batch, &trails.old, |point| Pen::new(6.5, theme::BACKDROP.gamma_multiply(strength(point))).dashed(11.0));
        trail(batch, &trails.old, |point| Pen::new(3.5, color(point)).dashed(11.0));

        let Some(frame) = &what_if.old_frame else { continue };
        let moved = |old: &&_| view.frame.body(trails.agent) != Some(*old);
        if let Some(body) = frame.body(trails.agent).filter(moved) {
            let DrawnAgent { appearance, pos, .. } = DrawnAgent::new(frame, body, blend);
            batch.disc(pos, appearance.radius, theme::color(appearance.color).gamma_multiply(0.35));
            batch.ring(pos, appearance.radius, Pen::new(1.5, theme::TEXT).dashed(6.0));
        }
    }
    if let Some(difference) = what_if.difference {
        let (projection, lift) = (batch.projection, 38.0);
        let top = difference.pos - glam::Vec2::Y * projection.tiles(lift);
        batch.line(difference.pos, top, Pen::new(1.5, theme::WHAT_IF));
        batch.disc(difference.pos, projection.tiles(4.5), theme::WHAT_IF);
        let at = projection.to_screen(difference.pos) - vec2(0.0, lift);
        Caption::new(painter, at, Align2::CENTER_BOTTOM, "first difference".to_owned(), theme::WHAT_IF).paint(painter);
    }
}

fn trail(batch: &mut ShapeBatch, points: &[TrailPoint], pen_at: impl Fn(&TrailPoint) -> Pen) {
    let mut travelled = 0.0;
    for [from, to] in points.array_windows() {
        let step = from.pos.distance(to.pos);
        if step > 0.0 && step < MAX_STEP.max(0.2 * (to.tick - from.tick) as f32) {
            batch.piece(from.pos, to.pos, pen_at(to), travelled);
            travelled += step;
        }
    }
}
