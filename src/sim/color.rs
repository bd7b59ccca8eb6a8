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
        Self(csscolorparser::Color::from_hsla(hue as f32, 0.62, 0.6, 1.0).to_rgba8())
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")?;
        if alpha < u8::MAX { write!(f, "{alpha:02x}") } else { Ok(()) }
    }
}
