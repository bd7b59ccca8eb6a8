//! The settings that every agent has: their names, types and ranges, and the [`Traits`] field behind each.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::conform::{conform, mismatch};
use super::{Entry, Layer, PLAYER_KIND, Value};
use crate::Diagnostic;
use crate::project::text::excerpt;
use crate::sim::{Color, Traits};

/// What a file writes for an `acceleration` without limit.
pub(in crate::project) const UNLIMITED: &str = "unlimited";
const PLAYER_COLOR: Color = Color([0xd8, 0xec, 0xff, 0xff]);
/// Seconds.
const PLAYER_RESPAWN: f32 = 2.0;
/// Seconds.
const DAY: f64 = 86_400.0;

enum Field {
    Number(RangeInclusive<f64>, fn(&mut Traits) -> &mut f32),
    Flag(fn(&mut Traits) -> &mut bool),
    Acceleration,
    Team,
    Color,
}

const ACCELERATION: RangeInclusive<f64> = 0.001..=1e6;

/// In the order that the inspector shows. The last is the player's alone, so an enemy's script may use its name.
static FIELDS: [(&str, Field); 16] = [
    ("hp", Field::Number(0.001..=1e9, |traits| &mut traits.max_hp)),
    ("damage_scale", Field::Number(0.0..=1e6, |traits| &mut traits.damage_scale)),
    ("radius", Field::Number(0.01..=8.0, |traits| &mut traits.radius)),
    ("speed", Field::Number(0.0..=1e3, |traits| &mut traits.speed)),
    ("acceleration", Field::Acceleration),
    ("sight", Field::Number(0.0..=1e6, |traits| &mut traits.sight)),
    ("fov", Field::Number(0.0..=360.0, |traits| &mut traits.fov)),
    ("team", Field::Team),
    ("color", Field::Color),
    ("solid", Field::Flag(|traits| &mut traits.solid)),
    ("hittable", Field::Flag(|traits| &mut traits.hittable)),
    ("corpse", Field::Number(0.0..=DAY, |traits| &mut traits.corpse)),
    ("diagonal", Field::Flag(|traits| &mut traits.diagonal)),
    ("jump_height", Field::Number(0.0..=100.0, |traits| &mut traits.jump_height)),
    ("flying", Field::Flag(|traits| &mut traits.flying)),
    ("respawn", Field::Number(0.0..=DAY, |traits| traits.respawn.get_or_insert(PLAYER_RESPAWN))),
];

fn fields(is_player: bool) -> &'static [(&'static str, Field)] {
    if is_player { &FIELDS } else { &FIELDS[..FIELDS.len() - 1] }
}

fn field(key: &str, is_player: bool) -> Option<&'static Field> {
    fields(is_player).iter().find(|(name, _)| *name == key).map(|(_, field)| field)
}

/// The values that a built-in number may have.
pub(crate) fn range_of(key: &str) -> Option<RangeInclusive<f64>> {
    match field(key, true)? {
        Field::Number(range, _) => Some(range.clone()),
        Field::Acceleration => Some(ACCELERATION),
        _ => None,
    }
}

/// Checks one of a script's `defaults`: it is finite, and for a built-in setting has the right type and range.
pub(crate) fn check_default(entry: &Entry) -> Result<(), Diagnostic> {
    apply(&mut Traits::default(), entry).unwrap_or_else(|| conform(entry, None)).map(drop)
}

/// A kind's traits and entries before any file has spoken.
pub(super) fn defaults(kind: &str) -> (Traits, Vec<Entry>) {
    let is_player = kind == PLAYER_KIND;
    let mut traits = Traits { color: Color::from_name(kind), ..Traits::default() };
    if is_player {
        traits = Traits { team: kind.into(), color: PLAYER_COLOR, respawn: Some(PLAYER_RESPAWN), ..traits };
    }
    let file: Arc<str> = "built in".into();
    let entries = fields(is_player).iter().map(|(key, field)| {
        let value = match field {
            Field::Number(_, place) => Value::Number((*place(&mut traits)).into()),
            Field::Flag(place) => Value::Bool(*place(&mut traits)),
            Field::Acceleration => Value::Number(traits.acceleration.map_or(f64::INFINITY, f64::from)),
            Field::Team => Value::Text(traits.team.to_string()),
            Field::Color => Value::Text(traits.color.to_string()),
        };
        Entry { key: (*key).to_owned(), value, layer: Layer::BuiltIn, file: file.clone(), line: None }
    });
    let entries = entries.collect();
    (traits, entries)
}

/// If `entry` is for a built-in setting, checks it, sets it, and gives the value that scripts read.
pub(super) fn apply(traits: &mut Traits, entry: &Entry) -> Option<Result<Value, Diagnostic>> {
    field(&entry.key, traits.respawn.is_some()).map(|field| set(field, traits, entry))
}

fn set(field: &Field, traits: &mut Traits, entry: &Entry) -> Result<Value, Diagnostic> {
    let wrong = |wanted: &str| mismatch(entry, &entry.key, &entry.value, wanted);
    let number = |range: &RangeInclusive<f64>, or: &str| match entry.value {
        // Compared as the world stores it, so that a bound that has been through an `f32` is still inside.
        Value::Number(n) if (*range.start() as f32..=*range.end() as f32).contains(&(n as f32)) => Ok(n as f32),
        _ => Err(wrong(&format!("a number from {} to {}{or}", range.start(), range.end()))),
    };
    match (field, &entry.value) {
        (Field::Number(range, place), _) => *place(traits) = number(range, "")?,
        (Field::Flag(place), &Value::Bool(flag)) => *place(traits) = flag,
        (Field::Flag(_), _) => return Err(wrong("true or false")),
        (Field::Acceleration, Value::Text(text)) if text == UNLIMITED => {
            traits.acceleration = None;
            return Ok(Value::Number(f64::INFINITY));
        }
        (Field::Acceleration, _) => traits.acceleration = Some(number(&ACCELERATION, ", or \"unlimited\"")?),
        (Field::Team, Value::Text(team)) => traits.team = team.as_str().into(),
        (Field::Color, Value::Text(text)) => {
            let unknown =
                || Diagnostic::error(&*entry.file, entry.line, format!("`{}` is not a colour", excerpt(text)));
            traits.color = Color::parse(text).map_err(|hint| unknown().with_hint(hint))?;
        }
        (Field::Team | Field::Color, _) => return Err(wrong("text in quotes")),
    }
    Ok(entry.value.clone())
}
