//! Plain values, as trees that C can build and walk.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::ptr;

use crate::arena::Arena;
use crate::arguments::{Vec2, array, optional_text, text};
use crate::boundary::{Result, bad_argument};

pub const NIL: u32 = 0;
pub const NUMBER: u32 = 1;
pub const BOOL: u32 = 2;
pub const TEXT: u32 = 3;
pub const VECTOR: u32 = 4;
pub const LIST: u32 = 5;
pub const TABLE: u32 = 6;

/// Values read from one argument, and their levels. Both are past what the engine takes, and end any circle.
const MAX_VALUES: usize = 100_000;
const MAX_DEPTH: usize = 32;

/// A setting, a value in memory, or an event's data. All zeros is nil, and so is a null pointer to one.
#[repr(C)]
pub struct Value {
    /// `FOESMITH_NUMBER` and so on. It says which of the fields below counts.
    pub r#type: u32,
    /// Its name, if it is an item of a table.
    pub key: *const c_char,
    /// Also a bool, as 0 or 1.
    pub number: f64,
    pub text: *const c_char,
    pub vector: Vec2,
    /// Of a list or a table.
    pub items: *const Value,
    pub count: usize,
}

impl Value {
    const EMPTY: Self = Self {
        r#type: NIL,
        key: ptr::null(),
        number: 0.0,
        text: ptr::null(),
        vector: Vec2 { x: 0.0, y: 0.0 },
        items: ptr::null(),
        count: 0,
    };

    pub(crate) fn new(arena: &mut Arena, value: Option<&engine::Value>) -> Self {
        match value {
            Some(engine::Value::Number(number)) => Self { r#type: NUMBER, number: *number, ..Self::EMPTY },
            Some(engine::Value::Bool(flag)) => Self { r#type: BOOL, number: f64::from(*flag), ..Self::EMPTY },
            Some(engine::Value::Text(text)) => Self { r#type: TEXT, text: arena.text(text), ..Self::EMPTY },
            Some(engine::Value::Vector(vector)) => Self { r#type: VECTOR, vector: (*vector).into(), ..Self::EMPTY },
            Some(engine::Value::List(items)) => {
                let items = items.iter().map(|item| Self::new(arena, Some(item))).collect();
                let (items, count) = arena.array(items);
                Self { r#type: LIST, items, count, ..Self::EMPTY }
            }
            Some(engine::Value::Table(fields)) => Self::table(arena, fields.iter().map(|(key, it)| (key, Some(it)))),
            _ => Self::EMPTY,
        }
    }

    pub(crate) fn table<'a>(
        arena: &mut Arena,
        fields: impl Iterator<Item = (&'a String, Option<&'a engine::Value>)>,
    ) -> Self {
        let items = fields.map(|(key, item)| Self { key: arena.text(key), ..Self::new(arena, item) }).collect();
        let (items, count) = arena.array(items);
        Self { r#type: TABLE, items, count, ..Self::EMPTY }
    }

    unsafe fn read(&self, depth: usize, seen: &mut usize) -> Result<Option<engine::Value>> {
        *seen += 1;
        if depth > MAX_DEPTH || *seen > MAX_VALUES {
            return Err(bad_argument("a value is too large, or holds itself"));
        }
        let items = || unsafe { array("items", self.items, self.count) };
        Ok(Some(match self.r#type {
            NIL => return Ok(None),
            NUMBER => engine::Value::Number(self.number),
            BOOL => engine::Value::Bool(self.number != 0.0),
            TEXT => engine::Value::Text(unsafe { text("text", self.text) }?.to_owned()),
            VECTOR => engine::Value::Vector(self.vector.into()),
            LIST => {
                let read = |item: &Self| unsafe { item.read(depth + 1, seen) }?.ok_or(bad_argument("a list holds nil"));
                engine::Value::List(items()?.iter().map(read).collect::<Result<_>>()?)
            }
            TABLE => {
                let mut fields = BTreeMap::new();
                for item in items()? {
                    let (key, value) = unsafe { (text("key", item.key)?, item.read(depth + 1, seen)?) };
                    fields.extend(value.map(|value| (key.to_owned(), value)));
                }
                engine::Value::Table(fields)
            }
            other => return Err(bad_argument(format!("{other} is no type of value"))),
        }))
    }
}

pub(crate) unsafe fn optional_value(value: *const Value) -> Result<Option<engine::Value>> {
    unsafe { value.as_ref().map_or(Ok(None), |value| value.read(0, &mut 0)) }
}

/// Nil is an empty table.
pub(crate) unsafe fn table(name: &str, value: *const Value) -> Result<BTreeMap<String, engine::Value>> {
    match unsafe { optional_value(value) }? {
        None => Ok(BTreeMap::new()),
        Some(engine::Value::Table(fields)) => Ok(fields),
        Some(_) => Err(bad_argument(format!("`{name}` must be a table"))),
    }
}

/// The item of `table` with this key. If there is none, or either argument is null, it is a nil value and never null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_get(table: *const Value, key: *const c_char) -> *const Value {
    let find = || unsafe {
        let (table, key) = (table.as_ref().filter(|table| table.r#type == TABLE)?, optional_text("", key).ok()??);
        let items = array("", table.items, table.count).ok()?;
        items.iter().find(|item| optional_text("", item.key).is_ok_and(|own| own == Some(key)))
    };
    find().unwrap_or(&Value::EMPTY)
}
