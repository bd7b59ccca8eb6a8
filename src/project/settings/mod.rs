//! How the layers of settings resolve for one agent.

mod built_in;
mod catalog;
mod conform;
mod kind;
mod terrain;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(super) use built_in::UNLIMITED;
pub(crate) use built_in::{check_default, is_whole, range_of};
pub(crate) use catalog::Catalog;

use super::{Entry, Layer, PLAYER_KIND, Value, value};
use crate::sim::Stats;

/// What [`Declared`] calls the player's built-in behaviour.
pub(crate) const PLAYER_SCRIPT: &str = "(player)";

/// Each script's `defaults`, by its name. `None` is a script that has never loaded, so any key may be right.
pub(crate) type Declared = BTreeMap<String, Option<Vec<Entry>>>;

/// One agent's settings, resolved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub stats: Arc<Stats>,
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

impl Override {
    /// Sets `KEY`, or with `KEY.FIELD` one field of a table.
    pub fn new(kind: &str, key_path: &str, value: Value) -> Self {
        let mut names = key_path.splitn(value::MAX_DEPTH - 1, '.').map(|name| name.trim().to_owned());
        let (key, fields) = (names.next().unwrap_or_default(), names.collect::<Vec<_>>());
        let value = fields.into_iter().rfold(value, |value, field| Value::Table([(field, value)].into()));
        Self { kind: kind.trim().to_owned(), key, value }
    }
}

impl fmt::Display for Override {
    /// As `--set` takes it, with no quotes round text that needs none.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = |value: &dyn fmt::Display| format!("{}.{}={value}", self.kind, self.key);
        match &self.value {
            Value::Text(text) if written(text).parse().as_ref() == Ok(self) => f.write_str(&written(text)),
            value => f.write_str(&written(value)),
        }
    }
}

impl FromStr for Override {
    type Err = String;

    /// Reads `KIND.KEY=VALUE`. The value is TOML, or else text. `KIND.KEY.FIELD` is one field of a table.
    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || "write KIND.KEY=VALUE, as in guard.speed=4".to_owned();
        let (path, typed) = text.split_once('=').ok_or_else(malformed)?;
        let (names, typed) = (path.splitn(value::MAX_DEPTH, '.').map(str::trim).collect::<Vec<_>>(), typed.trim());
        let (Some((kind, key_path)), [_, key, ..]) = (path.split_once('.'), names.as_slice()) else {
            return Err(malformed());
        };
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
        Ok(Self::new(kind, key_path, value))
    }
}
