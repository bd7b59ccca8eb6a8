//! The kinds of file that hold a map.

use crate::project::paths::has_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::project) enum Format {
    Native,
    MovingAi,
    /// Tiled's or LDtk's.
    Editor,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "toml" => Some(Self::Native),
            "map" => Some(Self::MovingAi),
            "tmx" | "tmj" | "json" | "ldtk" => Some(Self::Editor),
            _ => None,
        }
    }

    /// As [`Format::of`], for the files of other programs.
    pub fn of_import(path: &str) -> Option<Self> {
        Self::of(path).filter(|&format| format != Self::Native)
    }

    /// Whether a file under `maps/` is a map just by being there. JSON may be anything, and is read only when named.
    pub fn is_always_a_map(path: &str) -> bool {
        has_extension(path, &["toml", "map", "tmx"])
    }
}
