//! Lua values as settings, and as text for people.

use std::collections::BTreeMap;
use std::convert::Infallible;

use glam::Vec2;

use super::handle;
use super::host::Cx;
use super::raw::{Slot, Stack, Val};
use crate::project::Value;

const DEEPEST_SETTING: usize = 8;
/// Values in one setting, counting those in its tables and each byte of its texts and keys.
const LARGEST_SETTING: usize = 10_000;
/// Characters of a string, and entries of a table, that a description shows.
const SHOWN_CHARACTERS: usize = 60;
const SHOWN_ENTRIES: usize = 6;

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
            Self::Agent(..) => "an agent".into(),
            Self::Table(slot) | Self::Other(slot) => format!("a {}", slot.type_name()),
        }
    }
}

impl Slot<'_> {
    pub fn for_each(self, mut visit: impl for<'b> FnMut(Val<'b>, Val<'b>)) {
        let Ok(()) = self.each(|key, value| {
            visit(key, value);
            Ok::<_, Infallible>(())
        });
    }
}

pub(super) fn to_lua<'a>(stack: Stack<'a>, value: &'a Value) -> Val<'a> {
    let table = |entries: &mut dyn Iterator<Item = (Val<'a>, &'a Value)>| {
        let table = stack.new_table(0);
        for (key, item) in entries {
            stack.scratch(|stack| table.set(key, to_lua(stack, item)));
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
pub(super) fn from_lua(value: Val<'_>) -> Result<Value, String> {
    convert(value, 0, &mut 0)
}

fn convert(value: Val<'_>, depth: usize, size: &mut usize) -> Result<Value, String> {
    *size += if let Val::Text(bytes) = value { 1 + bytes.len() } else { 1 };
    if depth > DEEPEST_SETTING || *size > LARGEST_SETTING {
        return Err(format!("hold at most {LARGEST_SETTING} values and bytes of text, nested {DEEPEST_SETTING} deep"));
    }
    match value {
        Val::Bool(flag) => Ok(Value::Bool(flag)),
        Val::Number(number) if number.is_finite() => Ok(Value::Number(number)),
        Val::Vector(vector) if vector.is_finite() => Ok(Value::Vector(vector)),
        Val::Number(_) | Val::Vector(_) => Err(format!("be finite, not {}", value.kind())),
        Val::Text(bytes) => Ok(Value::Text(String::from_utf8_lossy(bytes).into_owned())),
        Val::Table(table) => {
            let (mut items, mut fields) = (BTreeMap::new(), BTreeMap::new());
            table.each(|key, item| {
                *size += key.as_str().map_or(0, str::len);
                let item = convert(item, depth + 1, size)?;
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

/// A short text for the inspector. Tables show their first few entries.
pub(super) fn describe(cx: &Cx<'_>, value: Val<'_>) -> String {
    let Val::Table(table) = value else { return describe_flat(cx, value) };
    let (mut entries, mut index) = (Vec::new(), 0.0);
    let complete = table.each(|key, item| {
        index += 1.0;
        if entries.len() == SHOWN_ENTRIES {
            return Err(());
        }
        let item = describe_flat(cx, item);
        entries.push(if key.as_number() == Some(index) { item } else { format!("{} = {item}", describe_key(cx, key)) });
        Ok(())
    });
    entries.extend(complete.is_err().then(|| "…".to_owned()));
    if entries.is_empty() { "{}".into() } else { format!("{{ {} }}", entries.join(", ")) }
}

pub(super) fn describe_key(cx: &Cx<'_>, key: Val<'_>) -> String {
    key.as_str().map_or_else(|| format!("[{}]", describe_flat(cx, key)), |name| shortened(name, SHOWN_CHARACTERS))
}

pub(super) fn describe_flat(cx: &Cx<'_>, value: Val<'_>) -> String {
    match value {
        Val::Vector(vector) => vector_text(vector),
        Val::Agent(id, slot) => handle::name_of(cx, id, slot),
        Val::Table(_) => "{…}".into(),
        Val::Other(slot) => slot.type_name().into(),
        _ => value.kind(),
    }
}

pub(super) fn number_text(number: f64) -> String {
    match number.abs() {
        size if size.is_nan() => "nan".into(),
        size if size >= 1e9 || (size > 0.0 && size < 0.005) => format!("{number:.1e}"),
        _ => ((number * 100.0).round() / 100.0 + 0.0).to_string(),
    }
}

pub(super) fn vector_text(vector: Vec2) -> String {
    let part = |number: f32| number_text(if number.abs() < 0.005 { 0.0 } else { number.into() });
    format!("({}, {})", part(vector.x), part(vector.y))
}

fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", lossy(bytes, SHOWN_CHARACTERS))
}

/// At most `most` characters of a Lua string, whatever its size and encoding.
pub(super) fn lossy(bytes: &[u8], most: usize) -> String {
    shortened(&String::from_utf8_lossy(&bytes[..bytes.len().min(4 * most + 4)]), most)
}

pub(super) fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
