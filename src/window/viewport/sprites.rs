//! Agents' sprites. They are egui's shapes, so they lie over the overlays and under the labels.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Color32, ColorImage, Context, Mesh, Painter, Rect, TextureFilter, TextureHandle, TextureOptions};
use glam::Vec2;

use super::agents::DrawnAgent;
use crate::project::Sprite;
use crate::session::BodyStatus;
use crate::sim::{AgentId, TICKS_PER_SECOND};
use crate::studio::View;
use crate::window::camera::Projection;
use crate::window::theme;

/// A sprite's width in radii, which makes it one tile wide on a body of the usual size.
const WIDTH: f32 = 8.0 / 3.0;
/// Points: the width below which a sprite is only a smudge, and a plain body says more.
const MIN_WIDTH: f32 = 7.0;
/// Points.
const HEALTH_BAR: f32 = 3.0;

#[derive(Default)]
pub(super) struct Sprites {
    textures: BTreeMap<Arc<str>, (Arc<Sprite>, TextureHandle)>,
    /// For each agent on screen, the tag that it plays and the tick in which that began.
    playing: BTreeMap<AgentId, (Option<usize>, u32)>,
}

impl Sprites {
    /// Draws the living agents that have a sprite, and marks them in `drawn`.
    pub fn draw(&mut self, painter: &Painter, projection: Projection, view: &View, drawn: &mut [DrawnAgent]) {
        self.upload(painter.ctx(), view);
        let (tick, played) = (view.frame.tick, std::mem::take(&mut self.playing));
        let mut shown: Vec<_> = drawn.iter_mut().filter(|it| it.appearance.sprite.is_some()).collect();
        shown.retain(|it| {
            it.body.status != BodyStatus::Dead && it.appearance.radius * WIDTH * projection.zoom >= MIN_WIDTH
        });
        shown.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
        for agent in shown {
            let Some(name) = &agent.appearance.sprite else { continue };
            let Some((sprite, texture)) = self.textures.get(name) else { continue };
            let tag = sprite.tag_for(agent.appearance.active_states());
            let since = played.get(&agent.body.id).filter(|&&(old, since)| old == tag && since <= tick);
            let since = since.map_or(tick, |&(_, since)| since);
            self.playing.insert(agent.body.id, (tag, since));
            let frame = sprite.frame(tag, u64::from(tick - since) * 1_000 / u64::from(TICKS_PER_SECOND));

            let (radius, mirror) = (agent.appearance.radius, if agent.body.facing.x < -0.01 { -1.0 } else { 1.0 });
            let scale = radius * WIDTH / frame.full_size.x;
            // From the side it stands on the ground. From above, a square one is centred and a tall one rises.
            let feet = agent.pos + Vec2::Y * if view.frame.level.gravity > 0.0 { radius } else { radius * WIDTH / 2.0 };
            let on_screen = |pixel: Vec2| {
                projection
                    .to_screen(feet + (pixel - frame.full_size * Vec2::new(0.5, 1.0)) * Vec2::new(mirror, 1.0) * scale)
            };
            let in_texture = |pixel: Vec2| (pixel / sprite.bitmap.size.as_vec2()).to_array().into();
            let mut mesh = Mesh::with_texture(texture.id());
            mesh.add_rect_with_uv(
                Rect::from_min_max(on_screen(frame.offset), on_screen(frame.offset + frame.size)),
                Rect::from_min_max(in_texture(frame.corner), in_texture(frame.corner + frame.size)),
                if agent.body.status == BodyStatus::Stopped { Color32::GRAY } else { Color32::WHITE },
            );
            painter.add(mesh);
            let top = Rect::from_two_pos(on_screen(Vec2::ZERO), on_screen(Vec2::X * frame.full_size.x));
            draw_health(painter, top, agent.body.hp / agent.appearance.max_hp);
            agent.has_sprite = true;
        }
    }

    fn upload(&mut self, context: &Context, view: &View) {
        let sprites = &view.art.sprites;
        self.textures.retain(|name, (sprite, _)| sprites.get(name).is_some_and(|newest| Arc::ptr_eq(sprite, newest)));
        let max_side = context.input(|input| input.max_texture_side) as u32;
        for (name, sprite) in sprites.iter().filter(|(_, sprite)| sprite.bitmap.size.max_element() <= max_side) {
            self.textures.entry(name.clone()).or_insert_with(|| {
                let size = sprite.bitmap.size.to_array().map(|side| side as usize);
                let image = ColorImage::from_rgba_premultiplied(size, sprite.bitmap.bytes());
                let options = TextureOptions { minification: TextureFilter::Linear, ..TextureOptions::NEAREST };
                (sprite.clone(), context.load_texture(&**name, image, options))
            });
        }
    }
}

/// A bar along the sprite's `top` edge, since the sprite would hide a ring.
fn draw_health(painter: &Painter, top: Rect, health: f32) {
    if health < 1.0 {
        let bar = top.with_min_y(top.min.y - HEALTH_BAR);
        painter.rect_filled(bar.expand(1.0), 1, theme::BACKDROP);
        painter.rect_filled(bar.with_max_x(bar.min.x + bar.width() * health), 1, theme::health_color(health));
    }
}
