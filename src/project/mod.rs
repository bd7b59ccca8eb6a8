//! A user's folder: reading, watching, parsing config and maps, and resolving settings. It knows no Lua.
//!
//! Only `folder` and `text` touch the disk. All else reads [`Sources`], so a take holds whatever a run needs.

mod art;
mod config;
mod document;
mod entry;
mod folder;
mod limits;
mod map;
mod map_edit;
mod markup;
mod parsed;
mod patch;
mod paths;
mod scenario;
mod settings;
mod sources;
#[cfg(test)]
mod tests;
mod text;
mod value;

pub(crate) use art::{LevelPicture, ReadFile, Sprite};
pub(crate) use config::{ENEMIES_FILE, EnemiesConfig, GAME_FILE, GameConfig, parse_enemies, parse_game};
pub(crate) use entry::{Entry, Layer, PLAYER_KIND};
pub(crate) use folder::{Folder, Stamps, Watcher, check_writable, create_file, real_path, write_file, write_file_with};
pub(crate) use limits::Limits;
pub(crate) use map::{ImportedLevel, Map, Proposal, Source, SpawnEntry, parse_map};
pub(crate) use map_edit::{MapEdit, Refusal, SpawnChange, SpawnKey, imported_file, new_map_text};
use parsed::MAX_PROBLEMS;
pub(crate) use parsed::Parsed;
pub(crate) use scenario::parse_scenarios;
pub(crate) use settings::{Catalog, Declared, Override, PLAYER_SCRIPT, Settings, check_default, is_whole, range_of};
pub(crate) use sources::{Changes, Sources};
pub(crate) use text::{excerpt, read_text};
pub use value::Value;
