//! Agents on the map: their bodies, health and labels.

use egui::{Align2, Color32, Painter, Rect};
use glam::Vec2;

use super::batch::{Batch, Pen};
use super::camera::Lens;
use super::caption::Caption;
use crate::session::studio::{Body, Condition, Frame, Look, View};
use crate::sim::{AgentId, TICKS_PER_SECOND};
use crate::window::theme;

/// With more agents than this on screen, or tiles smaller than this many points, labels are dropped.
const MOST_LABELS: usize = 60;
const SMALLEST_LABELLED_TILE: f32 = 13.0;
/// Points: the radius below which a body is only a dot.
const SMALLEST_DETAILED: f32 = 3.5;
/// Ticks for which the player is pointed out.
const INTRODUCTION: u32 = 3 * TICKS_PER_SECOND;
/// Tiles from the screen within which an agent's cone may still matter.
const CONE_REACH: f32 = 2.0;

/// A body at the place where it is drawn.
pub(super) struct Placed<'a> {
    pub body: &'a Body,
    pub look: &'a Look,
    pub pos: Vec2,
}

impl<'a> Placed<'a> {
    pub fn new(frame: &'a Frame, body: &'a Body, blend: f32) -> Self {
        Self { body, look: frame.look(body), pos: body.previous_pos.lerp(body.pos, blend) }
    }
}

/// The agents that are on screen or close to it, and the selected one.
pub(super) fn place<'a>(view: &'a View, blend: f32, lens: Lens) -> Vec<Placed<'a>> {
    let placed = view.frame.bodies.iter().map(|body| Placed::new(&view.frame, body, blend));
    placed.filter(|it| lens.shows(it.pos, it.look.radius + CONE_REACH) || view.selected == Some(it.body.id)).collect()
}

/// The agent under a point, allowing for a small one being hard to hit.
pub(super) fn at<'a, 'b>(placed: &'a [Placed<'b>], pos: Vec2, lens: Lens) -> Option<&'a Placed<'b>> {
    let gaps = placed.iter().map(|it| (it, it.pos.distance(pos) - it.look.radius));
    gaps.filter(|(_, gap)| *gap < lens.tiles(8.0)).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(it, _)| it)
}

pub(super) fn draw(batch: &mut Batch, view: &View, placed: &[Placed], hovered: Option<AgentId>) {
    for dead in placed.iter().filter(|it| it.body.condition == Condition::Dead) {
        draw_corpse(batch, dead);
    }
    // Backwards, so that the player is on top.
    for living in placed.iter().rev().filter(|it| it.body.condition != Condition::Dead) {
        draw_living(batch, view, living);
    }
    for Placed { body, look, pos } in placed {
        let radius = look.radius + batch.lens.tiles(7.0);
        if view.selected == Some(body.id) {
            batch.ring(*pos, radius, Pen::new(2.0, theme::ACCENT));
        } else if hovered == Some(body.id) {
            batch.ring(*pos, radius, Pen::new(1.5, theme::TEXT.gamma_multiply(0.5)));
        }
    }
}

fn draw_living(batch: &mut Batch, view: &View, &Placed { body, look, pos }: &Placed) {
    let (lens, is_player) = (batch.lens, body.id == AgentId::PLAYER);
    let mut color = if body.condition == Condition::Stopped { theme::LINE } else { theme::color(look.color) };
    if is_player {
        batch.glow(pos, look.radius + lens.tiles(4.0), lens.tiles(10.0), color.gamma_multiply(0.3));
        color = color.gamma_multiply(if view.unseen { 0.4 } else { 1.0 });
    }
    let radius = if is_player { look.radius.max(lens.tiles(SMALLEST_DETAILED + 0.5)) } else { look.radius };
    batch.body(pos, radius, if look.is_prop { Vec2::ZERO } else { body.facing }, color, is_player);
    if radius * lens.zoom < SMALLEST_DETAILED {
        return;
    }
    let around = radius + lens.tiles(3.0);
    let health = body.hp / look.max_hp;
    match body.condition {
        Condition::Stopped => batch.ring(pos, around, Pen::new(2.0, theme::BAD).dashed(7.0)),
        Condition::Stuck => batch.ring(pos, around + lens.tiles(3.0), Pen::new(1.5, theme::ACCENT).dashed(7.0)),
        _ if is_player && view.invulnerable => batch.ring(pos, around + lens.tiles(3.0), Pen::new(1.5, theme::INFO)),
        _ => {}
    }
    if health < 1.0 && body.condition != Condition::Stopped {
        batch.ring(pos, around, Pen::new(2.5, Color32::from_white_alpha(26)));
        batch.arc(pos, around, health, Pen::new(2.5, health_color(health)));
    }
}

pub(in crate::window) fn health_color(share: f32) -> Color32 {
    match share {
        ..=0.3 => theme::BAD,
        ..=0.6 => theme::ACCENT,
        _ => theme::GOOD,
    }
}

fn draw_corpse(batch: &mut Batch, &Placed { look, pos, .. }: &Placed) {
    let color = theme::color(look.color).lerp_to_gamma(theme::FAINT, 0.6);
    batch.disc(pos, look.radius, color.gamma_multiply(0.35));
    for arm in [Vec2::ONE, Vec2::new(1.0, -1.0)].map(|arm| arm * look.radius * 0.35) {
        batch.line(pos - arm, pos + arm, Pen::new(2.0, color));
    }
}

pub(super) fn label(
    painter: &Painter,
    lens: Lens,
    view: &View,
    placed: &[Placed],
    hovered: Option<AgentId>,
    all: bool,
) {
    let all = all && placed.len() <= MOST_LABELS && lens.zoom >= SMALLEST_LABELLED_TILE;
    let is_singled_out = |it: &&Placed| hovered == Some(it.body.id) || view.selected == Some(it.body.id);
    // From the side, what is below an agent is the ground.
    let (away, align, opposite) = match view.frame.level.gravity > 0.0 {
        true => (-egui::Vec2::Y, Align2::CENTER_BOTTOM, Align2::CENTER_TOP),
        false => (egui::Vec2::Y, Align2::CENTER_TOP, Align2::CENTER_BOTTOM),
    };
    let player = placed.first().filter(|it| it.body.id == AgentId::PLAYER);
    let square = |it: &Placed| Rect::from_pos(lens.to_screen(it.pos)).expand(it.look.radius * lens.zoom);
    let mut taken: Vec<Rect> = player.map(square).into_iter().collect();
    for agent in placed.iter().filter(is_singled_out).chain(placed.iter().filter(|it| all && !is_singled_out(it))) {
        let Some((text, color)) = words_for(agent, is_singled_out(&agent), view.frame.tick) else { continue };
        let center = lens.to_screen(agent.pos);
        let gap = away * (agent.look.radius * lens.zoom + if is_singled_out(&agent) { 10.0 } else { 6.0 });
        let mut caption = Caption::new(painter, center + gap, align, text, color);
        // A label that would cover another, or the player, tries the other side and then a line further out.
        let (usual, size) = (caption.rect, caption.rect.size());
        let places = [usual, opposite.anchor_size(center - gap, size), usual.translate(away * (size.y + 1.0))];
        if let Some(free) = places.into_iter().find(|place| !taken.iter().any(|other| other.intersects(*place))) {
            caption.rect = free;
            caption.paint(painter);
            taken.push(free);
        }
        if hovered == Some(agent.body.id) {
            let about = format!("{} · {:.0} hp", agent.look.kind, agent.body.hp.ceil());
            let beside = center + egui::Vec2::X * gap.length();
            Caption::new(painter, beside, Align2::LEFT_CENTER, about, theme::TEXT).paint(painter);
        }
    }
}

fn words_for(Placed { body, look, .. }: &Placed, singled_out: bool, tick: u32) -> Option<(String, Color32)> {
    let own = theme::legible(theme::color(look.color));
    let state = look.state.as_deref().unwrap_or(&look.kind);
    match body.condition {
        Condition::Dead => singled_out.then(|| ("dead".to_owned(), theme::MUTED)),
        Condition::Stopped => Some((format!("{state} · error"), theme::BAD)),
        Condition::Stuck => Some((format!("{state} · stuck"), theme::ACCENT)),
        Condition::Well if look.color.0[3] == 0 && !singled_out => None,
        Condition::Well if look.state.is_some() => Some((state.to_owned(), own)),
        Condition::Well if body.id == AgentId::PLAYER => {
            (singled_out || tick < INTRODUCTION).then(|| ("you".to_owned(), own))
        }
        Condition::Well => singled_out.then(|| (state.to_owned(), own)),
    }
}
