//! Shots, strikes, hits, deaths and noises. They age by ticks, so they pause and rewind with the scene.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Painter, Pos2, vec2};
use glam::Vec2;

use super::batch::{Cone, Pen, ShapeBatch};
use crate::nav::{Grid, raycast};
use crate::session::EffectKind;
use crate::sim::{DT, HitShape};
use crate::studio::View;
use crate::window::theme;

/// Ticks of flight that a shot's streak is long.
const STREAK: f32 = 4.0;
/// Lobbed shots whose way ahead is drawn, and for how many ticks.
const MAX_ARCS: usize = 40;
const ARC_TICKS: u16 = 150;
const MAX_NUMBERS: usize = 24;
/// Points. Damage numbers closer than this are added up.
const NUMBER_SPACING: f32 = 24.0;

struct DamageNumber {
    at: Pos2,
    amount: f32,
    /// The share of its time that is left.
    left: f32,
}

pub(super) fn draw(batch: &mut ShapeBatch, painter: &Painter, view: &View, blend: f32) {
    let projection = batch.projection;
    for shot in view.frame.shots.iter().filter(|shot| shot.gravity > 0.0).take(MAX_ARCS) {
        let (step, gain) = (shot.pos - shot.previous_pos, Vec2::Y * shot.gravity * DT * DT);
        let after = |ticks: f32| shot.pos + step * ticks + gain * ticks * (ticks + 1.0) / 2.0;
        draw_arc(batch, &view.frame.grid, after, theme::legible(theme::color(shot.color)));
    }
    for shot in &view.frame.shots {
        let (pos, color) = (shot.previous_pos.lerp(shot.pos, blend), theme::color(shot.color));
        let radius = shot.radius.max(projection.tiles(1.5));
        let tail = pos - ((shot.pos - shot.previous_pos) * STREAK).clamp_length_max(1.2);
        batch.streak(tail, pos, Pen::new(radius * projection.zoom * 1.5, color.gamma_multiply(0.55)));
        batch.glow(pos, radius * 1.5, radius * 1.5, color.gamma_multiply(0.4));
        batch.disc(pos, radius, color.lerp_to_gamma(Color32::WHITE, 0.35));
    }

    let mut numbers: Vec<DamageNumber> = Vec::new();
    for effect in &view.effects {
        let age = view.frame.tick.saturating_sub(effect.tick) as f32 + blend;
        // How far it has spread, fast at first, and how much of it is left, for an effect that lasts so many ticks.
        let life = |ticks: f32| (age < ticks).then(|| (1.0 - (1.0 - age / ticks).powi(3), 1.0 - age / ticks));
        let pos = effect.pos;
        match effect.kind {
            EffectKind::Hit { amount, radius } => {
                if let Some((spread, left)) = life(14.0) {
                    batch.glow(pos, radius, radius * 0.3, Color32::WHITE.gamma_multiply(0.7 * left * left));
                    batch.ring(pos, radius + 0.35 * spread, Pen::new(2.0, theme::BAD.gamma_multiply(left)));
                }
                if let Some((spread, left)) = life(44.0).filter(|_| projection.shows(pos, 1.0)) {
                    let at = projection.to_screen(pos) - vec2(0.0, radius * projection.zoom + 4.0 + 16.0 * spread);
                    match numbers.iter().position(|other| other.at.distance(at) < NUMBER_SPACING) {
                        Some(near) => numbers[near].amount += amount,
                        None if numbers.len() < MAX_NUMBERS => numbers.push(DamageNumber { at, amount, left }),
                        None => {}
                    }
                }
            }
            EffectKind::Death { radius, color } => {
                if let Some((spread, left)) = life(36.0) {
                    let color = theme::legible(theme::color(color)).gamma_multiply(left);
                    batch.glow(pos, radius + 0.5 * spread, 0.4, color.gamma_multiply(0.5 * left));
                    batch.ring(pos, radius + 0.7 * spread, Pen::new(2.0, color.gamma_multiply(left)));
                    sparks(batch, pos, 10, radius + 1.1 * spread, 0.35 * left, Pen::new(2.5, color));
                }
            }
            EffectKind::Revival { radius, color } => {
                if let Some((spread, left)) = life(36.0) {
                    let color = theme::legible(theme::color(color)).gamma_multiply(left.sqrt());
                    batch.glow(pos, radius + 0.2, 0.4, Color32::WHITE.gamma_multiply(0.5 * left));
                    batch.ring(pos, radius + 1.2 * (1.0 - spread), Pen::new(2.0, color));
                    sparks(batch, pos, 8, radius + 1.2 * (1.0 - spread), -0.4 * left, Pen::new(2.0, color));
                }
            }
            EffectKind::Blocked { direction, radius } => {
                if let Some((spread, left)) = life(24.0) {
                    let (color, reach) = (theme::INFO.lerp_to_gamma(Color32::WHITE, 0.5), radius + 0.12 + 0.1 * spread);
                    let shield = fan(-direction, 120.0).map(|way| pos + way * reach);
                    batch.path(shield, Pen::new(4.0, color.gamma_multiply(left.sqrt())));
                    for way in [-0.7, 0.0, 0.7].map(|turn| Vec2::from_angle(turn).rotate(-direction)) {
                        let head = pos + way * (reach + 0.15 + 0.45 * spread);
                        batch.streak(head - way * 0.25, head, Pen::new(2.0, color.gamma_multiply(left)));
                    }
                }
            }
            EffectKind::Strike { facing, shape, color } => {
                if let Some((_, left)) = life(20.0) {
                    let color = theme::color(color).lerp_to_gamma(Color32::WHITE, 0.45).gamma_multiply(left.sqrt());
                    draw_hitbox(batch, &view.frame.grid, pos, facing, shape, color);
                }
            }
            EffectKind::Splash { radius, color } => {
                if let Some((spread, left)) = life(26.0) {
                    let color = theme::legible(theme::color(color)).gamma_multiply(left);
                    batch.glow(pos, radius * spread * 0.6, radius * 0.3, color.gamma_multiply(0.5 * left));
                    draw_hitbox(
                        batch,
                        &view.frame.grid,
                        pos,
                        Vec2::X,
                        HitShape::Cone { range: radius, arc: 360.0 },
                        color,
                    );
                }
            }
            EffectKind::Noise { radius } => {
                if let Some((spread, left)) = life(44.0) {
                    batch.ring(pos, radius * spread, Pen::new(2.0, theme::INFO.gamma_multiply(0.8 * left)));
                    batch.ring(
                        pos,
                        radius * spread * spread * 0.8,
                        Pen::new(1.0, theme::INFO.gamma_multiply(0.5 * left)),
                    );
                }
            }
            EffectKind::Impact { color } => {
                if let Some((spread, left)) = life(12.0) {
                    sparks(batch, pos, 5, 0.3 * spread, 0.14, Pen::new(1.5, theme::color(color).gamma_multiply(left)));
                }
            }
        }
    }
    for DamageNumber { at, amount, left } in numbers {
        let color = theme::legible(theme::BAD).gamma_multiply((left * 3.0).min(1.0));
        let text = format!("−{}", (amount * 10.0).round() / 10.0);
        painter.text(at, Align2::CENTER_BOTTOM, text, theme::strong(13.0), color);
    }
}

/// Dots along the way that a lobbed shot has yet to fly, and a mark where it will land. `after` takes ticks.
fn draw_arc(batch: &mut ShapeBatch, grid: &Grid, after: impl Fn(f32) -> Vec2, color: Color32) {
    const TICKS_APART: u16 = 3;
    for ticks in (0..ARC_TICKS).step_by(TICKS_APART.into()) {
        let (from, to) = (after(ticks.into()), after((ticks + TICKS_APART).into()));
        if let Some(wall) = raycast(grid, from, to) {
            return batch.ring(wall.point, batch.projection.tiles(5.0), Pen::new(1.5, color.gamma_multiply(0.7)));
        }
        batch.disc(to, batch.projection.tiles(1.5), color.gamma_multiply(0.55));
    }
}

/// Directions across `degrees` round `facing`, close enough together to draw a curve.
fn fan(facing: Vec2, degrees: f32) -> impl Iterator<Item = Vec2> {
    let steps = (degrees / 10.0).ceil().max(1.0);
    (0..=steps as u8)
        .map(move |step| Vec2::from_angle((f32::from(step) / steps - 0.5) * degrees.to_radians()).rotate(facing))
}

/// What a strike or a splash covered, cut off at the walls.
fn draw_hitbox(batch: &mut ShapeBatch, grid: &Grid, origin: Vec2, facing: Vec2, shape: HitShape, color: Color32) {
    let (rim, is_round): (Vec<Vec2>, _) = match shape {
        HitShape::Cone { range, arc } => (fan(facing, arc).map(|way| way * range).collect(), arc >= 360.0),
        HitShape::Box { size } => {
            let corners = [(0.0, -0.5), (1.0, -0.5), (1.0, 0.5), (0.0, 0.5)]
                .map(|corner| facing.rotate(size * Vec2::from(corner)));
            let side = |ends: &[Vec2]| [0.0, 0.25, 0.5, 0.75].map(|share| ends[0].lerp(ends[1], share));
            (corners.windows(2).flat_map(side).chain([corners[3]]).collect(), false)
        }
    };
    // A burst lies on its wall's face, from where every ray would end at once.
    let nudges = [Vec2::ZERO, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X, Vec2::Y].map(|way| origin + way * 0.01);
    let origin = nudges.into_iter().find(|&point| raycast(grid, point, point).is_none()).unwrap_or(origin);
    let stopped = |offset: Vec2| raycast(grid, origin, origin + offset).map_or(origin + offset, |wall| wall.point);
    let rim: Vec<Vec2> = rim.into_iter().map(stopped).collect();
    // An all-round cone of this range is filled evenly.
    let fill = Cone { origin, facing, range: 1e4, half_angle: TAU, rim: 0.0 };
    rim.windows(2).for_each(|ends| batch.wedge(fill, ends[0], ends[1], color.gamma_multiply(0.25)));
    if !is_round {
        batch.path([rim[0], origin, rim[rim.len() - 1]], Pen::new(1.0, color.gamma_multiply(0.5)));
    }
    batch.path(rim, Pen::new(2.0, color));
}

fn sparks(batch: &mut ShapeBatch, pos: Vec2, count: u8, reach: f32, length: f32, pen: Pen) {
    for spark in 0..count {
        // Turned by where it is, so that bursts do not all look alike.
        let way = Vec2::from_angle(TAU * f32::from(spark) / f32::from(count) + pos.element_sum() * 7.0);
        batch.streak(pos + way * (reach - length), pos + way * reach, pen);
    }
}
