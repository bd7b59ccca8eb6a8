//! An image in memory: decoded within limits, and halved for mipmaps.

use std::io::Cursor;

use glam::{UVec2, Vec2};
use image::{ImageError, ImageReader};

use crate::project::text::excerpt;
use crate::sim::Color;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bitmap {
    /// At least one pixel each way.
    pub size: UVec2,
    /// Row by row: red, green and blue, each premultiplied, and alpha.
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    pub(super) fn filled(size: UVec2, color: Color) -> Self {
        Self { size, pixels: vec![premultiplied(color.0); size.element_product() as usize] }
    }

    /// Reads a PNG or JPEG. One over `max_side` is refused by its header.
    pub(super) fn decode(bytes: &[u8], max_side: u32, transparent: Option<Color>) -> Result<Self, String> {
        let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|why| why.to_string())?;
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(max_side), Some(max_side));
        reader.limits(limits);
        let image = reader.decode().map_err(|error| match error {
            ImageError::Limits(_) => format!("the image is over the limit of {max_side} pixels a side"),
            ImageError::Unsupported(_) => "the image is not a PNG or JPEG".to_owned(),
            other => format!("the image cannot be read: {}", excerpt(&other.to_string())),
        });
        let image = image?.into_rgba8();
        let convert = |&pixel: &[u8; 4]| if transparent == Some(Color(pixel)) { [0; 4] } else { premultiplied(pixel) };
        let bitmap =
            Self { size: image.dimensions().into(), pixels: image.as_chunks().0.iter().map(convert).collect() };
        if bitmap.pixels.is_empty() { Err("the image is empty".to_owned()) } else { Ok(bitmap) }
    }

    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// Its corner and size, as a part of itself.
    pub(super) fn whole(&self) -> (Vec2, Vec2) {
        (Vec2::ZERO, self.size.as_vec2())
    }

    /// Half as wide and high, each pixel the mean of four.
    pub(super) fn halved(&self) -> Self {
        let [width, height] = self.size.to_array().map(|side| side as usize);
        let size = (self.size + 1) / 2;
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for y in (0..height).step_by(2) {
            let (upper, lower) = (&self.pixels[y * width..], &self.pixels[(y + 1).min(height - 1) * width..]);
            for x in (0..width).step_by(2) {
                let right = (x + 1).min(width - 1);
                let (a, b, c, d) = (upper[x], upper[right], lower[x], lower[right]);
                let mean = |at: usize| ((a[at] as u16 + b[at] as u16 + c[at] as u16 + d[at] as u16 + 2) / 4) as u8;
                pixels.push([mean(0), mean(1), mean(2), mean(3)]);
            }
        }
        Self { size, pixels }
    }
}

/// The product of two bytes that each stand for 0 to 1.
#[inline]
pub(super) fn multiply(a: u8, b: u8) -> u8 {
    ((a as u16 * b as u16 + 127) / 255) as u8
}

pub(super) fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    [multiply(red, alpha), multiply(green, alpha), multiply(blue, alpha), alpha]
}
