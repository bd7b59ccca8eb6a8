//! A setting's value, and its TOML form.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use toml::de::DeValue;

/// Levels of lists and tables in one setting.
pub(super) const DEEPEST: usize = 16;

/// Takes store this, so its serialised form must stay readable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Value {
    Number(f64),
    Bool(bool),
    Text(String),
    Vector(Vec2),
    List(Vec<Value>),
    Table(BTreeMap<String, Value>),
}

/// Why something cannot be a setting's value.
pub(in crate::project) struct Fault {
    /// Follows the setting's name.
    pub what: String,
    pub hint: &'static str,
}

impl Value {
    pub(in crate::project) fn from_toml(value: &DeValue) -> Result<Self, Fault> {
        Self::from_toml_at(value, 0)
    }

    fn from_toml_at(value: &DeValue, depth: usize) -> Result<Self, Fault> {
        let fault = |what: &str, hint| Err(Fault { what: what.to_owned(), hint });
        let nested = |item: &toml::Spanned<DeValue>| Self::from_toml_at(item.get_ref(), depth + 1);
        match value {
            _ if depth > DEEPEST => fault(&format!("is nested more than {DEEPEST} deep"), "make it flatter"),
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
    pub(in crate::project) fn from_f32(number: f32) -> Self {
        Self::Number(number.to_string().parse().unwrap_or(number.into()))
    }

    /// An integer or a float, if it is finite.
    pub(in crate::project) fn number_from_toml(value: &DeValue) -> Option<f64> {
        match value {
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix()).ok().map(|n| n as f64),
            DeValue::Float(float) => float.as_str().parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }

    pub(in crate::project) fn to_toml(&self) -> toml_edit::Value {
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

    pub(super) fn is_finite(&self) -> bool {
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
