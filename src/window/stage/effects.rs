//! Shots, hits, deaths and noises. They age by ticks, so they pause and rewind with the scene.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Painter, Pos2, vec2};
use glam::Vec2;

use super::batch::{Batch, Pen};
use crate::session::studio::{EffectKind, View};
use crate::window::theme;

/// Ticks of flight that a shot's streak is long.
const STREAK: f32 = 4.0;
const MOST_NUMBERS: usize = 24;
/// Points. Damage numbers closer than this are added up.
const NUMBER_SPACING: f32 = 24.0;

pub(super) fn draw(batch: &mut Batch, painter: &Painter, view: &View, blend: f32) {
    let lens = batch.lens;
    for shot in &view.frame.shots {
        let (pos, color) = (shot.previous_pos.lerp(shot.pos, blend), theme::color(shot.color));
        let radius = shot.radius.max(lens.tiles(1.5));
        let tail = pos - ((shot.pos - shot.previous_pos) * STREAK).clamp_length_max(1.2);
        batch.streak(tail, pos, Pen::new(radius * lens.zoom * 1.5, color.gamma_multiply(0.55)));
        batch.glow(pos, radius * 1.5, radius * 1.5, color.gamma_multiply(0.4));
        batch.disc(pos, radius, color.lerp_to_gamma(Color32::WHITE, 0.35));
    }

    // Each one's place, damage, and how much of its time is left.
    let mut numbers: Vec<(Pos2, f32, f32)> = Vec::new();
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
                if let Some((spread, left)) = life(44.0).filter(|_| lens.shows(pos, 1.0)) {
                    let at = lens.to_screen(pos) - vec2(0.0, radius * lens.zoom + 4.0 + 16.0 * spread);
                    match numbers.iter().position(|(other, ..)| other.distance(at) < NUMBER_SPACING) {
                        Some(near) => numbers[near].1 += amount,
                        None if numbers.len() < MOST_NUMBERS => numbers.push((at, amount, left)),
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
    for (at, amount, left) in numbers {
        let color = theme::legible(theme::BAD).gamma_multiply((left * 3.0).min(1.0));
        let text = format!("−{}", (amount * 10.0).round() / 10.0);
        painter.text(at, Align2::CENTER_BOTTOM, text, theme::strong(13.0), color);
    }
}

fn sparks(batch: &mut Batch, pos: Vec2, count: u8, reach: f32, length: f32, pen: Pen) {
    for spark in 0..count {
        // Turned by where it is, so that bursts do not all look alike.
        let way = Vec2::from_angle(TAU * f32::from(spark) / f32::from(count) + pos.element_sum() * 7.0);
        batch.streak(pos + way * (reach - length), pos + way * reach, pen);
    }
}
