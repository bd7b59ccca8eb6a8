//! Maps: foesmith's own TOML, and the Tiled, LDtk and Moving AI files that it imports.

mod builder;
mod find;
mod format;
mod import;
mod keys;
mod legend;
mod model;
mod moving_ai;
mod native;
mod places;
mod read;
mod rows;
mod start;

pub(super) use format::Format;
pub(super) use import::model as imported;
pub(crate) use import::model::ImportedLevel;
pub(crate) use import::{Proposal, Source};
pub(super) use legend::START;
pub(super) use model::{IMPORT_HINT, MANY_IGNORED, SIDE_VIEW_GRAVITY};
pub(crate) use model::{Map, SpawnEntry};
pub(super) use read::links;
pub(crate) use read::parse_map;
pub(super) use rows::read as read_rows;
