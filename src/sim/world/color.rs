//! Colours of agents, tiles and shots.

use std::fmt;

use crate::diagnostic::closest;

/// Red, green, blue and alpha, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Color(pub [u8; 4]);

impl Color {
    pub const WHITE: Self = Self([255; 4]);

    /// Reads a CSS colour. The error is a hint at what to write instead.
    pub fn parse(text: &str) -> Result<Self, String> {
        csscolorparser::parse(text).map(|color| Self(color.to_rgba8())).map_err(|_| {
            match closest(text, csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str())) {
                Some(name) => format!("did you mean `{name}`?"),
                None => "write a name such as \"orange\", or \"#rrggbb\"".to_owned(),
            }
        })
    }

    /// A bright colour that is always the same for the same name.
    pub fn from_name(name: &str) -> Self {
        let hue = xxhash_rust::xxh3::xxh3_64(name.as_bytes()) % 360;
        Self::bright(hue as f32)
    }

    /// The `index`th of a series of bright colours that starts with this one. Steps of the golden angle keep them apart.
    pub fn contrasting(self, index: usize) -> Self {
        if index == 0 && self.0[3] > 0 { self } else { Self::bright(self.to_hsla()[0] + 137.5 * index as f32) }
    }

    /// The `index`th of a series of colours that are like this one, and starts with it.
    pub fn shade(self, index: usize) -> Self {
        let [hue, saturation, lightness, _] = self.to_hsla();
        let step = index.div_ceil(2) as f32 * if index.is_multiple_of(2) { -1.0 } else { 1.0 };
        // The lightness wraps, so that it stays readable however many there are.
        let lightness = 0.35 + (lightness.clamp(0.35, 0.85) - 0.35 + 0.14 * step).rem_euclid(0.51);
        if index == 0 { self } else { Self::from_hsl(hue + 14.0 * step, saturation, lightness) }
    }

    fn bright(hue: f32) -> Self {
        Self::from_hsl(hue, 0.62, 0.6)
    }

    fn from_hsl(hue: f32, saturation: f32, lightness: f32) -> Self {
        Self(csscolorparser::Color::from_hsla(hue, saturation, lightness, 1.0).to_rgba8())
    }

    fn to_hsla(self) -> [f32; 4] {
        csscolorparser::Color::from(self.0).to_hsla()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")?;
        if alpha < u8::MAX { write!(f, "{alpha:02x}") } else { Ok(()) }
    }
}
