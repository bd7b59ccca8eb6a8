//! A user's folder: reading, watching, parsing config and maps, and resolving settings. It knows no Lua.
//!
//! Only `folder` and `text` touch the disk. All else reads [`Sources`], so a take holds whatever a run needs.

mod config;
mod document;
mod folder;
mod limits;
mod map;
mod scenario;
mod settings;
mod sources;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use config::{ENEMIES_FILE, EnemiesConfig, GAME_FILE, GameConfig, parse_enemies, parse_game};
pub(crate) use folder::{Folder, Watcher};
pub(crate) use limits::Limits;
pub(crate) use map::{Map, SpawnEntry, parse_map};
pub(crate) use scenario::parse_scenarios;
pub(crate) use settings::{
    Catalog, Declared, Entry, Layer, Override, PLAYER_KIND, PLAYER_SCRIPT, Settings, Value, check_default, range_of,
};
pub(crate) use sources::{Changes, Sources};
pub(crate) use text::read_text;

use crate::Diagnostic;

/// Reporting stops here, for one file: more would bury the first, and each suggestion takes time.
const MOST_PROBLEMS: usize = 100;

/// What came of reading one file.
#[derive(Clone, Debug)]
pub(crate) struct Parsed<T> {
    /// The best that could be made of it.
    pub value: Option<T>,
    pub problems: Vec<Diagnostic>,
}

impl<T> Parsed<T> {
    fn failed(problem: Diagnostic) -> Self {
        Self { value: None, problems: vec![problem] }
    }

    /// Whether there is a value and no error. There may be warnings.
    pub fn is_good(&self) -> bool {
        self.value.is_some() && !self.problems.iter().any(Diagnostic::is_error)
    }
}
