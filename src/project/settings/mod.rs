//! Settings: their values, the layers that they come from, and how the layers resolve for one agent.

mod built_in;
mod catalog;
mod conform;
mod kind;
mod value;

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(super) use built_in::UNLIMITED;
pub(crate) use built_in::{check_default, range_of};
pub(crate) use catalog::Catalog;
pub(crate) use value::Value;

use crate::sim::Traits;

pub(crate) const PLAYER_KIND: &str = "player";
/// What [`Declared`] calls the player's built-in behaviour.
pub(crate) const PLAYER_SCRIPT: &str = "(player)";

/// Each script's `defaults`, by its name. `None` is a script that has never loaded, so any key may be right.
pub(crate) type Declared = BTreeMap<String, Option<Vec<Entry>>>;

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

/// One agent's settings, resolved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub traits: Arc<Traits>,
    /// The winner for each key: the built-in ones, then the script's. Unlimited acceleration is infinite here.
    pub entries: Vec<Entry>,
}

impl Settings {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }
}

/// A value for every agent of a kind, from outside the files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Override {
    pub kind: String,
    pub key: String,
    pub value: Value,
}

impl FromStr for Override {
    type Err = String;

    /// Reads `KIND.KEY=VALUE`. The value is TOML, or else text. `KIND.KEY.FIELD` is one field of a table.
    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || "write KIND.KEY=VALUE, as in guard.speed=4".to_owned();
        let (path, typed) = text.split_once('=').ok_or_else(malformed)?;
        let (names, typed) = (path.splitn(value::DEEPEST, '.').map(str::trim).collect::<Vec<_>>(), typed.trim());
        let [kind, key, fields @ ..] = names.as_slice() else { return Err(malformed()) };
        if names.contains(&"") || typed.is_empty() {
            return Err(malformed());
        }
        let value = match (typed.parse::<f64>(), toml::de::DeValue::parse(typed)) {
            (Ok(number), _) if number.is_finite() => Value::Number(number),
            (_, Ok(parsed)) if !parsed.get_ref().is_datetime() => {
                Value::from_toml(parsed.get_ref()).map_err(|fault| format!("`{key}` {}; {}", fault.what, fault.hint))?
            }
            (_, Err(error)) if typed.starts_with(['[', '{', '"']) => {
                return Err(format!("the value is not valid TOML: {}", error.message()));
            }
            _ => Value::Text(typed.to_owned()),
        };
        let value = fields.iter().rfold(value, |value, &field| Value::Table([(field.to_owned(), value)].into()));
        Ok(Self { kind: (*kind).to_owned(), key: (*key).to_owned(), value })
    }
}
