//! Paints an imported level's layers into one picture, as its editor shows them.

use std::collections::HashMap;

use glam::{Affine2, Mat2, Vec2, Vec4};

use super::bitmap::{Bitmap, multiply, premultiplied};
use super::{ReadFile, warning};
use crate::Diagnostic;
use crate::nav::Cell;
use crate::project::map::imported::{Flips, ImageFile, ImportedLevel, Layer, Object, Tile};
use crate::sim::Color;

/// Pixels along a side of an image that is read, or of the picture.
const MAX_SIDE: u32 = 8_192;
/// Pixels in the picture. A larger level is painted at a half or a quarter of its size, and so on.
const MAX_PIXELS: f32 = 4_096.0 * 4_096.0;
/// Pixels in all of a level's images.
const MAX_IMAGE_PIXELS: usize = 2 * (MAX_SIDE * MAX_SIDE) as usize;
/// Pixels painted, with those painted over.
const MAX_WORK: usize = 32 * MAX_PIXELS as usize;

pub(crate) struct LevelPicture {
    /// The whole map, and then each half as large as the last, down to one pixel.
    pub mipmaps: Vec<Bitmap>,
}

impl LevelPicture {
    /// `None` if the level uses no image. `cells` is the map's size. An object of one of the `kinds` is left out,
    /// since an agent has taken its place.
    pub fn paint(
        level: &ImportedLevel,
        cells: Cell,
        kinds: &[String],
        read: ReadFile,
    ) -> Result<Option<Self>, Diagnostic> {
        let (size, mut scale) = (cells.as_vec2() * level.cell_size, 1.0);
        while (size * scale).max_element() > MAX_SIDE as f32 || (size * scale).element_product() > MAX_PIXELS {
            scale /= 2.0;
        }
        let pixels = (size * scale).round().max(Vec2::ONE);
        let corner = level.origin.as_vec2() * level.cell_size;
        let mut painter = Painter {
            level,
            read,
            images: HashMap::new(),
            canvas: Bitmap::filled(pixels.as_uvec2(), level.background.unwrap_or(Color([0; 4]))),
            to_canvas: Affine2::from_scale(pixels / size) * Affine2::from_translation(-corner),
            work: 0,
        };
        level.layers.iter().filter(|layer| layer.tint.w > 0.0).try_for_each(|layer| painter.layer(layer, kinds))?;
        let halve = |last: &Bitmap| (last.pixels.len() > 1).then(|| last.halved());
        let is_painted = !painter.images.is_empty();
        Ok(is_painted.then(|| Self { mipmaps: std::iter::successors(Some(painter.canvas), halve).collect() }))
    }

    /// Its mean luma, from 0 to 1.
    pub fn brightness(&self) -> f32 {
        let [red, green, blue, _] = self.mipmaps[self.mipmaps.len() - 1].pixels[0].map(f32::from);
        (0.3 * red + 0.59 * green + 0.11 * blue) / 255.0
    }
}

/// A rectangle of an image.
#[derive(Clone, Copy)]
struct Cutout<'a> {
    image: &'a ImageFile,
    corner: Vec2,
    size: Vec2,
    flips: Flips,
}

struct Painter<'a, 'r> {
    level: &'a ImportedLevel,
    read: ReadFile<'r>,
    images: HashMap<&'a ImageFile, Bitmap>,
    canvas: Bitmap,
    /// From the level's pixels.
    to_canvas: Affine2,
    work: usize,
}

impl<'a> Painter<'a, '_> {
    fn layer(&mut self, layer: &'a Layer, kinds: &[String]) -> Result<(), Diagnostic> {
        let level = self.level;
        if let Some(picture) = &layer.picture {
            let cutout = self.cutout(&picture.image, picture.crop)?;
            self.draw(cutout, rectangle(layer.offset, cutout.size * picture.scale), layer.tint)?;
        }
        for placed in level.tiles(layer) {
            let Some(cutout) = self.tile(placed.tile)? else { continue };
            // A tile larger than its cell stands on the cell's bottom left corner.
            let size = if cutout.flips.diagonal { Vec2::new(cutout.size.y, cutout.size.x) } else { cutout.size };
            let corner =
                placed.pos + level.tilesets[placed.tile.tileset].offset + Vec2::Y * (layer.cell_size.y - size.y);
            self.draw(cutout, rectangle(corner, size), layer.tint * Vec4::ONE.with_w(placed.opacity))?;
        }
        let mut objects: Vec<&Object> =
            layer.objects.iter().filter(|it| !it.is_hidden && !kinds.contains(&it.class)).collect();
        if layer.sorts_objects {
            objects.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
        }
        for (object, tile) in objects.into_iter().filter_map(|object| Some((object, object.tile?))) {
            let Some(cutout) = self.tile(tile)? else { continue };
            let corner = object.corner + level.tilesets[tile.tileset].offset * object.size / cutout.size;
            let frame =
                Affine2::from_mat2_translation(Mat2::from_cols(object.rotation, object.rotation.perp()), object.pos);
            self.draw(cutout, frame * rectangle(corner, object.size), layer.tint)?;
        }
        Ok(())
    }

    /// `None` if its tileset has no image for it.
    fn tile(&mut self, tile: Tile) -> Result<Option<Cutout<'a>>, Diagnostic> {
        let (level, flips) = (self.level, tile.flips);
        if let Some(picture) = level.info(tile).and_then(|info| info.picture.as_ref()) {
            return Ok(Some(Cutout { flips, ..self.cutout(&picture.image, picture.crop)? }));
        }
        let tileset = &level.tilesets[tile.tileset];
        let Some(image) = &tileset.image else { return Ok(None) };
        let (sheet, step) = (self.cutout(image, None)?, tileset.tile_size + tileset.spacing);
        let fitting = ((sheet.size.x - tileset.margin + tileset.spacing) / step.x) as u32;
        let columns = tileset.columns.unwrap_or(fitting).max(1);
        let corner = tileset.margin + Vec2::new((tile.index % columns) as f32, (tile.index / columns) as f32) * step;
        Ok(Some(Cutout { image, corner, size: tileset.tile_size, flips }))
    }

    /// Reads the image if it is new.
    fn cutout(&mut self, image: &'a ImageFile, crop: Option<(Vec2, Vec2)>) -> Result<Cutout<'a>, Diagnostic> {
        if !self.images.contains_key(image) {
            let bitmap = (self.read)(&image.path).and_then(|bytes| Bitmap::decode(&bytes, MAX_SIDE, image.transparent));
            self.images.insert(image, bitmap.map_err(|why| warning(&image.path, why))?);
            if self.images.values().map(|bitmap| bitmap.pixels.len()).sum::<usize>() > MAX_IMAGE_PIXELS {
                return Err(warning(
                    &self.level.file,
                    format!("its images have over {MAX_IMAGE_PIXELS} pixels in all"),
                ));
            }
        }
        let (corner, size) = crop.unwrap_or(self.images[image].whole());
        Ok(Cutout { image, corner, size, flips: Flips::default() })
    }

    /// `place` takes the unit square to the level. Each pixel takes the nearest of the image.
    fn draw(&mut self, cutout: Cutout, place: Affine2, tint: Vec4) -> Result<(), Diagnostic> {
        let place = self.to_canvas * place;
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| place.transform_point2(corner));
        let bound = |pick: fn(Vec2, Vec2) -> Vec2| corners.into_iter().fold(corners[0], pick).round().as_uvec2();
        let (low, high) = (bound(Vec2::min).min(self.canvas.size), bound(Vec2::max).min(self.canvas.size));
        self.work += 1 + high.saturating_sub(low).element_product() as usize;
        if self.work > MAX_WORK {
            return Err(warning(&self.level.file, "its layers are too many and too large to draw".to_owned()));
        }

        let (image, canvas_width) = (&self.images[cutout.image], self.canvas.size.x as usize);
        let to_image = rectangle(cutout.corner, cutout.size) * unflip(cutout.flips) * place.inverse();
        let [left, top] = cutout.corner.max(Vec2::ZERO).to_array();
        let [right, bottom] = (cutout.corner + cutout.size).min(image.size.as_vec2()).to_array();
        let tint = premultiplied(tint.to_array().map(|part| (part * 255.0).round() as u8));
        let (step, image_width, is_tinted) = (to_image.matrix2.x_axis, image.size.x as usize, tint != [u8::MAX; 4]);
        for y in low.y..high.y {
            let start = to_image.transform_point2(Vec2::new(low.x as f32, y as f32) + 0.5);
            let row = &mut self.canvas.pixels[y as usize * canvas_width..][..high.x as usize];
            for (x, under) in row.iter_mut().skip(low.x as usize).enumerate() {
                let (u, v) = (start.x + step.x * x as f32, start.y + step.y * x as f32);
                if u >= left && u < right && v >= top && v < bottom {
                    let over = image.pixels[v as usize * image_width + u as usize];
                    blend(under, if is_tinted { [0, 1, 2, 3].map(|at| multiply(over[at], tint[at])) } else { over });
                }
            }
        }
        Ok(())
    }
}

/// From the unit square.
fn rectangle(corner: Vec2, size: Vec2) -> Affine2 {
    Affine2::from_mat2_translation(Mat2::from_diagonal(size), corner)
}

/// Within the unit square, from where a flipped tile shows a point to where its image has it.
fn unflip(flips: Flips) -> Affine2 {
    let mirrored = Vec2::new(flips.horizontal.into(), flips.vertical.into());
    let swap = if flips.diagonal { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
    Affine2::from_mat2(swap) * rectangle(mirrored, 1.0 - 2.0 * mirrored)
}

#[inline]
fn blend(under: &mut [u8; 4], over: [u8; 4]) {
    match over[3] {
        0 => {}
        u8::MAX => *under = over,
        alpha => *under = [0, 1, 2, 3].map(|at| over[at].saturating_add(multiply(under[at], u8::MAX - alpha))),
    }
}
