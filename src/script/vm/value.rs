//! Lua values as settings, and as text for people.

use std::collections::BTreeMap;

use glam::Vec2;

use super::raw::{Slot, Stack, Val};
use crate::project::Value;

const MAX_SETTING_DEPTH: usize = 8;
/// Values in one setting, counting those in its tables and each byte of its texts and keys.
const LARGEST_SETTING: usize = 10_000;
/// Characters of a string that a description shows.
pub(crate) const SHOWN_CHARACTERS: usize = 60;

impl<'a> Val<'a> {
    pub fn text(text: &'a str) -> Self {
        Self::Text(text.as_bytes())
    }

    pub fn as_str(self) -> Option<&'a str> {
        if let Self::Text(bytes) = self { str::from_utf8(bytes).ok() } else { None }
    }

    pub fn as_number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn as_table(self) -> Option<Slot<'a>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// What it is, for an error message.
    pub fn kind(self) -> String {
        match self {
            Self::Nil => "nil".into(),
            Self::Bool(flag) => flag.to_string(),
            Self::Number(number) => number_text(number),
            Self::Vector(vector) => format!("vec{}", vector_text(vector)),
            Self::Text(bytes) => quoted(bytes),
            Self::Handle(..) => "an agent".into(),
            Self::Table(slot) | Self::Other(slot) => format!("a {}", slot.type_name()),
        }
    }
}

pub(crate) fn to_lua<'a>(stack: Stack<'a>, value: &'a Value) -> Val<'a> {
    let table = |entries: &mut dyn Iterator<Item = (Val<'a>, &'a Value)>| {
        let table = stack.new_table(0);
        for (key, item) in entries {
            stack.scratch((table, key), |stack, (table, key)| table.set(key, to_lua(stack, item)));
        }
        table.set_frozen(true);
        Val::Table(table)
    };
    match value {
        Value::Number(number) => Val::Number(*number),
        Value::Bool(flag) => Val::Bool(*flag),
        Value::Text(text) => Val::text(text),
        Value::Vector(vector) => Val::Vector(*vector),
        Value::List(items) => table(&mut (1..).map(|index| Val::Number(index.into())).zip(items)),
        Value::Table(fields) => table(&mut fields.iter().map(|(key, item)| (Val::text(key), item))),
    }
}

/// The error completes "it must …".
pub(crate) fn from_lua(value: Val<'_>) -> Result<Value, String> {
    convert(value, 0, &mut 0, false)
}

/// As [`from_lua`], but a handle becomes its id. Also gives the size, in values and bytes.
pub(crate) fn from_lua_with_ids(value: Val<'_>) -> Result<(Value, usize), String> {
    let mut size = 0;
    Ok((convert(value, 0, &mut size, true)?, size))
}

fn check_size(depth: usize, size: usize) -> Result<(), String> {
    match depth > MAX_SETTING_DEPTH || size > LARGEST_SETTING {
        true => {
            Err(format!("hold at most {LARGEST_SETTING} values and bytes of text, nested {MAX_SETTING_DEPTH} deep"))
        }
        false => Ok(()),
    }
}

/// Holds a value from outside to the limits of one from a script. The error completes "it must …".
pub(crate) fn check(value: &Value) -> Result<(), String> {
    let (mut unseen, mut size) = (vec![(value, 0, 0)], 0);
    while let Some((value, depth, key_bytes)) = unseen.pop() {
        match value {
            Value::Text(text) => size += text.len(),
            Value::List(items) => unseen.extend(items.iter().map(|item| (item, depth + 1, 0))),
            Value::Table(fields) => unseen.extend(fields.iter().map(|(key, item)| (item, depth + 1, key.len()))),
            _ if !value.is_finite() => return Err("be finite".into()),
            _ => (),
        }
        size += 1 + key_bytes;
        check_size(depth, size)?;
    }
    Ok(())
}

fn convert(value: Val<'_>, depth: usize, size: &mut usize, allows_handles: bool) -> Result<Value, String> {
    *size += if let Val::Text(bytes) = value { 1 + bytes.len() } else { 1 };
    check_size(depth, *size)?;
    match value {
        Val::Bool(flag) => Ok(Value::Bool(flag)),
        Val::Handle(id, _) if allows_handles => Ok(Value::Number(id.into())),
        Val::Number(number) if number.is_finite() => Ok(Value::Number(number)),
        Val::Vector(vector) if vector.is_finite() => Ok(Value::Vector(vector)),
        Val::Number(_) | Val::Vector(_) => Err(format!("be finite, not {}", value.kind())),
        Val::Text(bytes) => Ok(Value::Text(String::from_utf8_lossy(bytes).into_owned())),
        Val::Table(table) => {
            let (mut items, mut fields) = (BTreeMap::new(), BTreeMap::new());
            table.each(|key, item| {
                *size += key.as_str().map_or(0, str::len);
                let item = convert(item, depth + 1, size, allows_handles)?;
                match (key.as_str(), key.as_number()) {
                    (Some(name), _) => fields.insert(name.to_owned(), item),
                    (_, Some(index)) if index.fract() == 0.0 => items.insert(index as i64, item),
                    _ => return Err(format!("have names or 1, 2, 3… as keys, not {}", key.kind())),
                };
                Ok(())
            })?;
            match (fields.is_empty(), items.is_empty()) {
                (true, _) if items.keys().copied().eq(1..=items.len() as i64) => {
                    Ok(Value::List(items.into_values().collect()))
                }
                (false, true) => Ok(Value::Table(fields)),
                _ => Err("be a list with no gaps, or have only names as keys".into()),
            }
        }
        _ => Err(format!("be a number, a string, true or false, a vector or a table of those, not {}", value.kind())),
    }
}

pub(crate) fn number_text(number: f64) -> String {
    match number.abs() {
        size if size.is_nan() => "nan".into(),
        size if size >= 1e9 || (size > 0.0 && size < 0.005) => format!("{number:.1e}"),
        _ => ((number * 100.0).round() / 100.0 + 0.0).to_string(),
    }
}

pub(crate) fn vector_text(vector: Vec2) -> String {
    let part = |number: f32| number_text(if number.abs() < 0.005 { 0.0 } else { number.into() });
    format!("({}, {})", part(vector.x), part(vector.y))
}

/// A Lua string literal.
pub(crate) fn lua_string(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_ascii_control() => format!("\\{:03}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// A short, plain value as Lua that gives it exactly.
pub(crate) fn literal(value: Val<'_>) -> Option<String> {
    const MAX_BYTES: usize = 200;
    match value {
        Val::Bool(flag) => Some(flag.to_string()),
        Val::Number(number) if number.is_finite() => Some(number.to_string()),
        Val::Number(number) if number.is_infinite() => {
            Some(format!("{}math.huge", if number < 0.0 { "-" } else { "" }))
        }
        Val::Vector(vector) if vector.is_finite() => Some(format!("vec({}, {})", vector.x, vector.y)),
        Val::Text(bytes) if bytes.len() <= MAX_BYTES => value.as_str().map(lua_string),
        _ => None,
    }
}

/// Whether a Lua name can have this character.
pub(crate) fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// What follows a table in Lua to read this key: `.name` or `[1]`.
pub(crate) fn accessor(key: Val<'_>) -> Option<String> {
    const KEYWORDS: &str =
        "and break do else elseif end false for function if in local nil not or repeat return then true until while";
    let is_name = |name: &&str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(is_in_name)
            && KEYWORDS.split(' ').all(|keyword| keyword != *name)
    };
    let literal = literal(key)?;
    Some(key.as_str().filter(is_name).map_or_else(|| format!("[{literal}]"), |name| format!(".{name}")))
}

fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", lossy(bytes, SHOWN_CHARACTERS))
}

/// At most `most` characters of a Lua string, whatever its size and encoding.
pub(crate) fn lossy(bytes: &[u8], most: usize) -> String {
    shortened(&String::from_utf8_lossy(&bytes[..bytes.len().min(4 * most + 4)]), most)
}

pub(crate) fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The string keys of a table.
pub(crate) fn string_keys(table: Val<'_>) -> Vec<String> {
    const MOST: usize = 2000;
    let mut names = Vec::new();
    let _cut_short = table.as_table().map(|table| {
        table.each(|key, _| {
            names.extend(key.as_str().map(str::to_owned));
            if names.len() < MOST { Ok(()) } else { Err(()) }
        })
    });
    names
}
