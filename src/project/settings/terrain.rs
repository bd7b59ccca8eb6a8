//! The setting `terrain`: what symbols of the map are to one agent, in place of what the legend says.

use std::collections::BTreeMap;

use super::conform::mismatch;
use super::{Entry, Value};
use crate::diagnostic::{Diagnostic, suggest};
use crate::project::text::excerpt;
use crate::sim::{TerrainOverride, Tile};

const KEYS: [&str; 3] = ["solid", "cost", "speed"];

/// Lays `entry` over the earlier layers, key by key, and gives its value.
pub(super) fn set_terrain(overrides: &mut BTreeMap<char, TerrainOverride>, entry: &Entry) -> Result<Value, Diagnostic> {
    let error = |message: String, hint: String| Diagnostic::error(&*entry.file, entry.line, message).with_hint(hint);
    let mut value = BTreeMap::new();
    for (text, tile) in table(entry, &entry.key, &entry.value, r#"{ "~" = { cost = 0.5 } }"#)? {
        let Ok(symbol) = text.parse::<char>() else {
            let message = format!("`{}` in `{}` is not one character", excerpt(&text), entry.key);
            return Err(error(message, r#"use a symbol of the map, as in { "~" = { cost = 0.5 } }"#.to_owned()));
        };
        let name = format!("{}.{}", entry.key, toml_edit::Key::new(symbol));
        let (own, fields) = (overrides.entry(symbol).or_default(), table(entry, &name, &tile, "{ solid = false }")?);
        for (key, field) in &fields {
            let wrong = |wanted: &str| mismatch(entry, &format!("{name}.{key}"), field, wanted);
            let number = || match *field {
                Value::Number(number) if Tile::RANGE.contains(&number) => Ok(Some(number as f32)),
                _ => Err(wrong(&format!("a number from {} to {}", Tile::RANGE.start(), Tile::RANGE.end()))),
            };
            match (key.as_str(), field) {
                ("solid", &Value::Bool(solid)) => own.solid = Some(solid),
                ("solid", _) => return Err(wrong("true or false")),
                ("cost", _) => own.cost = number()?,
                ("speed", _) => own.speed = number()?,
                _ => return Err(error(format!("`{name}` has no key `{}`", excerpt(key)), suggest(key, KEYS))),
            }
        }
        value.insert(text, Value::Table(fields));
    }
    Ok(Value::Table(value))
}

fn table(entry: &Entry, name: &str, value: &Value, example: &str) -> Result<BTreeMap<String, Value>, Diagnostic> {
    match value {
        Value::Table(fields) => Ok(fields.clone()),
        // An empty Lua table is as much a list as a table.
        Value::List(items) if items.is_empty() => Ok(BTreeMap::new()),
        _ => Err(mismatch(entry, name, value, &format!("a table such as {example}"))),
    }
}
