//! One value for one setting, as a config file, a map or a script gives it.

use std::sync::Arc;

use super::Value;

pub(crate) const PLAYER_KIND: &str = "player";

/// Where a value came from. Later ones win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    BuiltIn,
    /// The script's `defaults`.
    Defaults,
    /// `enemies.toml`, or `[player]` in `game.toml`.
    Config,
    /// A spawn's `set`.
    Spawn,
    /// `--set` and sliders.
    Override,
    /// `self:set`.
    Own,
}

/// One value for one setting, and where it was written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub key: String,
    pub value: Value,
    pub layer: Layer,
    pub file: Arc<str>,
    pub line: Option<u32>,
}
