//! Reads the tables that a script wrote, without running its metamethods.

use mlua::{Table, Value};

use crate::script::vm::value::{self, lossy};

const MAX_NAME_LENGTH: usize = 200;

pub(super) fn field(table: &Table, key: &str) -> Value {
    table.raw_get(key).unwrap_or(Value::Nil)
}

pub(super) fn has_any(table: &Table, keys: &[&str]) -> bool {
    keys.iter().any(|key| !field(table, key).is_nil())
}

pub(super) fn text(value: &Value) -> Option<String> {
    value.as_string().map(|text| lossy(&text.as_bytes(), MAX_NAME_LENGTH))
}

pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_number().or(value.as_integer().map(|whole| whole as f64))
}

/// What a value is, for an error message.
pub(super) fn kind(value: &Value) -> String {
    match (text(value), number(value)) {
        (Some(text), _) => format!("\"{text}\""),
        (_, Some(number)) => value::number_text(number),
        _ if value.is_nil() => "nil".into(),
        _ => format!("a {}", value.type_name()),
    }
}
