//! Agents on the map: their bodies, health and labels.

use egui::{Align2, Color32, Painter, Rect};
use glam::Vec2;

use super::batch::{Pen, ShapeBatch};
use super::caption::Caption;
use crate::session::{Appearance, Body, BodyStatus, Frame};
use crate::sim::{AgentId, TICKS_PER_SECOND};
use crate::studio::View;
use crate::window::camera::Projection;
use crate::window::theme;

/// With more agents than this on screen, or tiles smaller than this many points, labels are dropped.
const MAX_LABELS: usize = 60;
const MIN_LABELLED_TILE: f32 = 13.0;
/// Points from a label within which others that would say the same are left out.
const SHARED_LABEL_REACH: f32 = 70.0;
/// Points: the radius below which a body is only a dot.
const MIN_DETAILED_RADIUS: f32 = 3.5;
/// Ticks for which the player is pointed out.
const PLAYER_LABEL_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// Tiles from the screen within which an agent's cone may still matter.
const CONE_REACH: f32 = 2.0;

/// A body at the place where it is drawn.
pub(super) struct DrawnAgent<'a> {
    pub body: &'a Body,
    pub appearance: &'a Appearance,
    pub pos: Vec2,
    /// Its sprite has been drawn, and stands for its body.
    pub has_sprite: bool,
}

impl<'a> DrawnAgent<'a> {
    pub fn new(frame: &'a Frame, body: &'a Body, blend: f32) -> Self {
        Self {
            body,
            appearance: frame.appearance(body),
            pos: body.previous_pos.lerp(body.pos, blend),
            has_sprite: false,
        }
    }
}

/// The agents that are on screen or close to it, and the selected one.
pub(super) fn visible<'a>(view: &'a View, blend: f32, projection: Projection) -> Vec<DrawnAgent<'a>> {
    let drawn = view.frame.bodies.iter().map(|body| DrawnAgent::new(&view.frame, body, blend));
    drawn
        .filter(|it| projection.shows(it.pos, it.appearance.radius + CONE_REACH) || view.selected == Some(it.body.id))
        .collect()
}

/// The agent under a point, allowing for a small one being hard to hit.
pub(super) fn at<'a, 'b>(drawn: &'a [DrawnAgent<'b>], pos: Vec2, projection: Projection) -> Option<&'a DrawnAgent<'b>> {
    let gaps = drawn.iter().map(|it| (it, it.pos.distance(pos) - it.appearance.radius));
    gaps.filter(|(_, gap)| *gap < projection.tiles(8.0)).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(it, _)| it)
}

pub(super) fn draw(batch: &mut ShapeBatch, view: &View, drawn: &[DrawnAgent], hovered: Option<AgentId>) {
    for dead in drawn.iter().filter(|it| it.body.status == BodyStatus::Dead) {
        draw_corpse(batch, dead);
    }
    // Backwards, so that the player is on top.
    for living in drawn.iter().rev().filter(|it| it.body.status != BodyStatus::Dead) {
        draw_living(batch, view, living);
    }
    for DrawnAgent { body, appearance, pos, .. } in drawn {
        let radius = appearance.radius + batch.projection.tiles(7.0);
        if view.selected == Some(body.id) {
            batch.ring(*pos, radius, Pen::new(2.0, theme::ACCENT));
        } else if hovered == Some(body.id) {
            batch.ring(*pos, radius, Pen::new(1.5, theme::TEXT.gamma_multiply(0.5)));
        }
    }
}

fn draw_living(batch: &mut ShapeBatch, view: &View, &DrawnAgent { body, appearance, pos, has_sprite }: &DrawnAgent) {
    let (projection, is_player) = (batch.projection, body.id == AgentId::PLAYER);
    let mut color = if body.status == BodyStatus::Stopped { theme::LINE } else { theme::color(appearance.color) };
    if is_player {
        batch.glow(pos, appearance.radius + projection.tiles(4.0), projection.tiles(10.0), color.gamma_multiply(0.3));
        color = color.gamma_multiply(if view.unseen { 0.4 } else { 1.0 });
    }
    let radius =
        if is_player { appearance.radius.max(projection.tiles(MIN_DETAILED_RADIUS + 0.5)) } else { appearance.radius };
    if has_sprite {
        batch.glow(pos + Vec2::Y * radius * 0.6, radius * 0.8, radius * 0.4, Color32::from_black_alpha(90));
    } else {
        batch.body(pos, radius, if appearance.is_prop { Vec2::ZERO } else { body.facing }, color, is_player);
    }
    if radius * projection.zoom < MIN_DETAILED_RADIUS {
        return;
    }
    let around = radius + projection.tiles(3.0);
    let health = body.hp / appearance.max_hp;
    match body.status {
        BodyStatus::Stopped => batch.ring(pos, around, Pen::new(2.0, theme::BAD).dashed(7.0)),
        BodyStatus::Stuck => batch.ring(pos, around + projection.tiles(3.0), Pen::new(1.5, theme::ACCENT).dashed(7.0)),
        _ if is_player && view.invulnerable => {
            batch.ring(pos, around + projection.tiles(3.0), Pen::new(1.5, theme::INFO))
        }
        _ => {}
    }
    if health < 1.0 && !has_sprite && body.status != BodyStatus::Stopped {
        batch.ring(pos, around, Pen::new(2.5, Color32::from_white_alpha(26)));
        batch.arc(pos, around, health, Pen::new(2.5, theme::health_color(health)));
    }
}

fn draw_corpse(batch: &mut ShapeBatch, &DrawnAgent { appearance, pos, .. }: &DrawnAgent) {
    let color = theme::color(appearance.color).lerp_to_gamma(theme::FAINT, 0.6);
    batch.disc(pos, appearance.radius, color.gamma_multiply(0.35));
    for arm in [Vec2::ONE, Vec2::new(1.0, -1.0)].map(|arm| arm * appearance.radius * 0.35) {
        batch.line(pos - arm, pos + arm, Pen::new(2.0, color));
    }
}

pub(super) fn label(
    painter: &Painter,
    projection: Projection,
    view: &View,
    drawn: &[DrawnAgent],
    hovered: Option<AgentId>,
    all: bool,
) {
    let all = all && drawn.len() <= MAX_LABELS && projection.zoom >= MIN_LABELLED_TILE;
    let is_highlighted = |it: &&DrawnAgent| hovered == Some(it.body.id) || view.selected == Some(it.body.id);
    // From the side, what is below an agent is the ground.
    let (away, align, opposite) = match view.frame.level.gravity > 0.0 {
        true => (-egui::Vec2::Y, Align2::CENTER_BOTTOM, Align2::CENTER_TOP),
        false => (egui::Vec2::Y, Align2::CENTER_TOP, Align2::CENTER_BOTTOM),
    };
    let square =
        |it: &DrawnAgent| Rect::from_pos(projection.to_screen(it.pos)).expand(it.appearance.radius * projection.zoom);
    let is_faint = |it: &&DrawnAgent| it.body.status == BodyStatus::Dead || it.appearance.color.0[3] == 0;
    let is_kept_clear = |it: &&DrawnAgent| it.body.id == AgentId::PLAYER || (all && !is_faint(it));
    let bodies: Vec<Rect> = drawn.iter().filter(is_kept_clear).map(square).collect();
    let mut labels: Vec<(Rect, String, Color32)> = Vec::new();
    for agent in drawn.iter().filter(is_highlighted).chain(drawn.iter().filter(|it| all && !is_highlighted(it))) {
        let Some((text, color)) = label_text(agent, is_highlighted(&agent), view.frame.tick) else { continue };
        let center = projection.to_screen(agent.pos);
        let gap = away * (agent.appearance.radius * projection.zoom + if is_highlighted(&agent) { 10.0 } else { 6.0 });
        // One label speaks for a bunch that are all doing the same.
        let is_said = labels.iter().any(|(place, words, tint)| {
            *words == text && *tint == color && place.center().distance(center) < SHARED_LABEL_REACH
        });
        if is_said && !is_highlighted(&agent) {
            continue;
        }
        let mut caption = Caption::new(painter, center + gap, align, text.clone(), color);
        // A label that would cover another, or a body, tries the other side and then a line further out.
        let (usual, size) = (caption.rect, caption.rect.size());
        let places = [usual, opposite.anchor_size(center - gap, size), usual.translate(away * (size.y + 1.0))];
        let taken = || bodies.iter().chain(labels.iter().map(|(place, ..)| place));
        let free = places.into_iter().find(|place| !taken().any(|other| other.intersects(*place)));
        if let Some(free) = free.or(is_highlighted(&agent).then_some(usual)) {
            caption.rect = free;
            caption.paint(painter);
            labels.push((free, text, color));
        }
        if hovered == Some(agent.body.id) {
            let about = format!("{} · {:.0} hp", agent.appearance.kind, agent.body.hp.ceil());
            let beside = center + egui::Vec2::X * gap.length();
            Caption::new(painter, beside, Align2::LEFT_CENTER, about, theme::TEXT).paint(painter);
        }
    }
}

fn label_text(
    DrawnAgent { body, appearance, .. }: &DrawnAgent,
    highlighted: bool,
    tick: u32,
) -> Option<(String, Color32)> {
    let own = theme::legible(theme::color(appearance.state_color));
    let state = appearance.state.as_deref().unwrap_or(&appearance.kind);
    match body.status {
        BodyStatus::Dead => highlighted.then(|| ("dead".to_owned(), theme::MUTED)),
        BodyStatus::Stopped => Some((format!("{state} · error"), theme::BAD)),
        BodyStatus::Stuck => Some((format!("{state} · stuck"), theme::ACCENT)),
        BodyStatus::Normal if appearance.color.0[3] == 0 && !highlighted => None,
        BodyStatus::Normal if appearance.state.is_some() => Some((state.to_owned(), own)),
        BodyStatus::Normal if body.id == AgentId::PLAYER => {
            (highlighted || tick < PLAYER_LABEL_TICKS).then(|| ("you".to_owned(), own))
        }
        BodyStatus::Normal => highlighted.then(|| (state.to_owned(), own)),
    }
}
