//! An imported level's own picture, in place of the plain tiles.

use std::sync::Arc;

use egui::Color32;
use ggez::graphics::{BlendMode, Canvas, Color, DrawParam, GraphicsContext, Image, ImageFormat, Sampler};
use glam::Vec2;

use super::batch::{Pen, ShapeBatch};
use super::heatmap::visible_cells;
use super::tilemap::tile_color;
use crate::nav::cells_between;
use crate::project::LevelPicture;
use crate::studio::View;

/// The mean luma that a picture is dimmed to: overlays are made for a dark ground.
const MAX_BRIGHTNESS: f32 = 0.3;

pub(super) fn picture(view: &View) -> Option<&Arc<LevelPicture>> {
    view.art.level.as_ref().filter(|(map, _)| *map == view.editor.map.path).map(|(_, picture)| picture)
}

/// The picture knows nothing of tiles that have changed in play, so those are marked over it.
pub(super) fn mark_changes(batch: &mut ShapeBatch, view: &View) {
    let (now, saved) = (&view.frame.level, &view.editor.map.level);
    if !batch.is_over_art || now.symbols == saved.symbols {
        return;
    }
    let (min, max) = visible_cells(batch.projection, view);
    for cell in cells_between(min, max - 1) {
        if now.symbol(cell) != saved.symbol(cell) {
            let (low, high) = (cell.as_vec2(), cell.as_vec2() + 1.0);
            batch.rect(low, high, Pen::fill(tile_color(now.tile(cell))));
            batch.rect(low, high, Pen::new(1.0, Color32::from_white_alpha(40)));
        }
    }
}

/// Keeps the texture of the mipmap that was drawn last.
#[derive(Default)]
pub(super) struct LevelTexture(Option<(Arc<LevelPicture>, usize, Image)>);

impl LevelTexture {
    /// `corner` and `size` are the map's, in the window's pixels.
    pub fn draw(
        &mut self,
        gfx: &GraphicsContext,
        canvas: &mut Canvas,
        picture: &Arc<LevelPicture>,
        corner: DrawParam,
        size: Vec2,
    ) {
        let max_side = gfx.wgpu().device.limits().max_texture_dimension_2d;
        let mut mipmaps = picture.mipmaps.iter();
        let index = mipmaps.position(|it| it.size.max_element() <= max_side && (it.size.x as f32) < 2.0 * size.x);
        let index = index.unwrap_or(picture.mipmaps.len() - 1);
        let bitmap = &picture.mipmaps[index];
        self.0.take_if(|(drawn, mipmap, _)| !Arc::ptr_eq(drawn, picture) || *mipmap != index);
        let upload = || Image::from_pixels(gfx, bitmap.bytes(), ImageFormat::Rgba8Unorm, bitmap.size.x, bitmap.size.y);
        let (_, _, image) = self.0.get_or_insert_with(|| (picture.clone(), index, upload()));

        let scale = size / bitmap.size.as_vec2();
        // ggez takes a colour to be sRGB and makes it linear, so undo that beforehand.
        let light = egui::ecolor::gamma_from_linear((MAX_BRIGHTNESS / picture.brightness()).min(1.0));
        let place = corner.scale(scale.to_array());
        canvas.set_default_shader();
        canvas.set_blend_mode(BlendMode::PREMULTIPLIED);
        canvas.set_sampler(if scale.x < 1.0 { Sampler::linear_clamp() } else { Sampler::nearest_clamp() });
        canvas.draw(image, place.color(Color::new(light, light, light, 1.0)));
        canvas.set_blend_mode(BlendMode::ALPHA);
        canvas.set_sampler(Sampler::nearest_clamp());
    }
}
