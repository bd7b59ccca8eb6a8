//! A setting's value, and its TOML form.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use toml::de::DeValue;
use toml_edit::{Item, TableLike};

/// Levels of lists and tables in one setting.
pub(super) const MAX_DEPTH: usize = 16;

/// A plain value, as in a setting or in the data of a signal.
// Takes store this, so its serialised form must stay readable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Value {
    /// A finite number.
    Number(f64),
    /// True or false.
    Bool(bool),
    /// A string.
    Text(String),
    /// A position or a direction.
    Vector(Vec2),
    /// A list. An empty Lua table is one.
    List(Vec<Value>),
    /// Values by name.
    Table(BTreeMap<String, Value>),
}

/// Why something cannot be a setting's value.
pub(super) struct Fault {
    /// Follows the setting's name.
    pub what: String,
    pub hint: &'static str,
}

impl Value {
    pub(super) fn from_toml(value: &DeValue) -> Result<Self, Fault> {
        Self::from_toml_at(value, 0)
    }

    fn from_toml_at(value: &DeValue, depth: usize) -> Result<Self, Fault> {
        let fault = |what: &str, hint| Err(Fault { what: what.to_owned(), hint });
        let nested = |item: &toml::Spanned<DeValue>| Self::from_toml_at(item.get_ref(), depth + 1);
        match value {
            _ if depth > MAX_DEPTH => fault(&format!("is nested more than {MAX_DEPTH} deep"), "make it flatter"),
            DeValue::Integer(_) | DeValue::Float(_) => match Self::number_from_toml(value) {
                Some(number) => Ok(Self::Number(number)),
                None => fault("is not a finite number", "write one such as 3.5"),
            },
            DeValue::Boolean(flag) => Ok(Self::Bool(*flag)),
            DeValue::String(text) if text.contains('\u{fffd}') => {
                fault("holds bytes that are not UTF-8", "save the file as UTF-8")
            }
            DeValue::String(text) => Ok(Self::Text(text.to_string())),
            DeValue::Datetime(_) => fault("is a date or a time of day", "write seconds as a number, or text in quotes"),
            DeValue::Array(items) => items.iter().map(nested).collect::<Result<_, _>>().map(Self::List),
            DeValue::Table(table) => {
                let fields = table.iter().map(|(key, item)| Ok((key.get_ref().to_string(), nested(item)?)));
                fields.collect::<Result<_, _>>().map(Self::Table)
            }
        }
    }

    /// Goes through text, so that 0.1 is not widened to 0.10000000149.
    pub(crate) fn from_f32(number: f32) -> Self {
        Self::Number(number.to_string().parse().unwrap_or(number.into()))
    }

    /// An integer or a float, if it is finite.
    pub(super) fn number_from_toml(value: &DeValue) -> Option<f64> {
        match value {
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix()).ok().map(|n| n as f64),
            DeValue::Float(float) => float.as_str().parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }

    pub(super) fn to_toml(&self) -> toml_edit::Value {
        /// Every whole number up to here is exact in an `f64`.
        const EXACT: f64 = (1u64 << 53) as f64;
        match self {
            &Self::Number(number) if number.fract() == 0.0 && number.abs() <= EXACT => (number as i64).into(),
            &Self::Number(number) => number.into(),
            &Self::Bool(flag) => flag.into(),
            Self::Text(text) => text.into(),
            Self::Vector(vector) => vector.to_array().into_iter().map(|part| Self::from_f32(part).to_toml()).collect(),
            Self::List(items) => items.iter().map(Self::to_toml).collect(),
            Self::Table(fields) => fields.iter().map(|(key, value)| (key, value.to_toml())).collect(),
        }
    }

    /// Sets a key of a TOML table, which keeps its place and its comments.
    pub(super) fn write(&self, table: &mut dyn TableLike, key: &str) {
        let Some(item) = table.get_mut(key) else {
            // In an inline table, the space before the brace belongs to the last value.
            let last = table.iter_mut().last().and_then(|(_, item)| item.as_value_mut()).map(|last| last.decor_mut());
            if let Some(last) = last.filter(|last| last.suffix().and_then(|gap| gap.as_str()) == Some(" ")) {
                last.set_suffix("");
            }
            table.insert(key, Item::Value(self.to_toml()));
            return;
        };
        if let (Self::Table(fields), Some(inner)) = (self, item.as_table_like_mut()) {
            return fields.iter().for_each(|(key, field)| field.write(inner, key));
        }
        let mut new = self.to_toml();
        if let Some(old) = item.as_value() {
            *new.decor_mut() = old.decor().clone();
        }
        *item = Item::Value(new);
    }

    pub(crate) fn is_finite(&self) -> bool {
        match self {
            Self::Number(number) => number.is_finite(),
            Self::Vector(vector) => vector.is_finite(),
            Self::List(items) => items.iter().all(Self::is_finite),
            Self::Table(fields) => fields.values().all(Self::is_finite),
            Self::Bool(_) | Self::Text(_) => true,
        }
    }

    /// What a message calls values of this type.
    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Bool(_) => "true or false",
            Self::Text(_) => "text in quotes",
            Self::Vector(_) => "a vector such as [1, 2]",
            Self::List(_) => "a list",
            Self::Table(_) => "a table",
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_toml().fmt(f)
    }
}
