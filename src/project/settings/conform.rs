//! Fitting a value to the type of the default that a script declared.

use glam::Vec2;

use super::{Entry, Value};
use crate::diagnostic::{Diagnostic, closest};
use crate::project::document::hint_for_quoted;
use crate::project::text::excerpt;

/// `entry`'s value in the type of `default`.
pub(super) fn conform(entry: &Entry, default: Option<&Value>) -> Result<Value, Diagnostic> {
    if !entry.value.is_finite() {
        return Err(mismatch(entry, &entry.key, &entry.value, "finite"));
    }
    fit(entry, &entry.key, &entry.value, default)
}

fn fit(entry: &Entry, name: &str, value: &Value, default: Option<&Value>) -> Result<Value, Diagnostic> {
    let Some(default) = default else { return Ok(value.clone()) };
    let wrong = || mismatch(entry, name, value, default.type_name());
    match (default, value) {
        (Value::Vector(_), _) => as_vector(value).map(Value::Vector).ok_or_else(wrong),
        // An empty Lua table is as much a list as a table.
        (Value::List(_) | Value::Table(_), Value::List(_) | Value::Table(_)) if is_empty(default) => Ok(value.clone()),
        (Value::List(_), Value::Table(_)) if is_empty(value) => Ok(Value::List(Vec::new())),
        (Value::Table(_), Value::List(_)) if is_empty(value) => Ok(Value::Table([].into())),
        (Value::List(models), Value::List(items)) => {
            let model =
                models.first().filter(|first| models.iter().all(|other| other.type_name() == first.type_name()));
            let fitted =
                items.iter().zip(1..).map(|(item, index)| fit(entry, &format!("{name}[{index}]"), item, model));
            fitted.collect::<Result<_, _>>().map(Value::List)
        }
        (Value::Table(models), Value::Table(fields)) => {
            let fitted = fields.iter().map(|(key, field)| {
                // A table may be open-ended, like a loot table, so only a near miss of a field left unset is suspect.
                let unset = models.keys().filter(|model| !fields.contains_key(*model));
                if let Some(meant) = (!models.contains_key(key)).then(|| closest(key, unset)).flatten() {
                    let problem =
                        Diagnostic::warning(&*entry.file, entry.line, format!("`{name}` has no field `{key}`"));
                    return Err(problem.with_hint(format!("did you mean `{meant}`?")));
                }
                Ok((key.clone(), fit(entry, &format!("{name}.{key}"), field, models.get(key))?))
            });
            fitted.collect::<Result<_, _>>().map(Value::Table)
        }
        _ if default.type_name() == value.type_name() => Ok(value.clone()),
        _ => Err(wrong()),
    }
}

fn is_empty(value: &Value) -> bool {
    matches!(value, Value::List(items) if items.is_empty())
        || matches!(value, Value::Table(fields) if fields.is_empty())
}

fn as_vector(value: &Value) -> Option<Vec2> {
    let parts = match value {
        Value::Vector(vector) => return Some(*vector),
        Value::List(items) if items.len() == 2 => (&items[0], &items[1]),
        Value::Table(fields) if fields.len() == 2 => (fields.get("x")?, fields.get("y")?),
        _ => return None,
    };
    let (&Value::Number(x), &Value::Number(y)) = parts else { return None };
    Some(Vec2::new(x as f32, y as f32)).filter(|vector| vector.is_finite())
}

/// Lays `value` over `under`. A table keeps the fields that `value` does not give.
pub(super) fn overlay(under: &mut Value, value: Value) {
    match (under, value) {
        (Value::Table(under), Value::Table(fields)) => {
            for (key, field) in fields {
                overlay(under.entry(key).or_insert(Value::Bool(false)), field);
            }
        }
        (under, value) => *under = value,
    }
}

pub(super) fn mismatch(entry: &Entry, name: &str, value: &Value, wanted: &str) -> Diagnostic {
    let message = format!("`{}` must be {wanted}, not {}", excerpt(name), excerpt(&value.to_string()));
    let hint = if let Value::Text(text) = value { hint_for_quoted(text, wanted) } else { None };
    Diagnostic { hint, ..Diagnostic::error(&*entry.file, entry.line, message) }
}
