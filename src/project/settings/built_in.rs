//! The settings that every agent has: their names, types and ranges, and the [`Stats`] field behind each.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::conform::{conform, mismatch};
use super::terrain::set_terrain;
use super::{Entry, Layer, PLAYER_KIND, Value};
use crate::Diagnostic;
use crate::project::paths::has_extension;
use crate::project::text::excerpt;
use crate::reserved;
use crate::sim::{Color, Stats};

/// What a file writes for an `acceleration` without limit.
pub(in crate::project) const UNLIMITED: &str = "unlimited";
const PLAYER_COLOR: Color = Color([0xd8, 0xec, 0xff, 0xff]);
/// Seconds.
const PLAYER_RESPAWN: f32 = 2.0;
/// Seconds.
const DAY: f64 = 86_400.0;

enum Field {
    Number(RangeInclusive<f64>, fn(&mut Stats) -> &mut f32),
    Flag(fn(&mut Stats) -> &mut bool),
    Acceleration,
    Team,
    Color,
    Sprite,
    Terrain,
}

const ACCELERATION: RangeInclusive<f64> = 0.001..=1e6;

/// In the order that the inspector shows. The last is the player's alone, so an enemy's script may use its name.
static FIELDS: &[(&str, Field)] = &[
    ("hp", Field::Number(0.001..=1e9, |stats| &mut stats.max_hp)),
    ("damage_scale", Field::Number(0.0..=1e6, |stats| &mut stats.damage_scale)),
    ("radius", Field::Number(0.01..=8.0, |stats| &mut stats.radius)),
    ("speed", Field::Number(0.0..=1e3, |stats| &mut stats.speed)),
    ("acceleration", Field::Acceleration),
    ("sight", Field::Number(0.0..=1e6, |stats| &mut stats.sight)),
    ("fov", Field::Number(0.0..=360.0, |stats| &mut stats.fov)),
    ("team", Field::Team),
    ("color", Field::Color),
    ("sprite", Field::Sprite),
    ("solid", Field::Flag(|stats| &mut stats.solid)),
    ("hittable", Field::Flag(|stats| &mut stats.hittable)),
    ("corpse", Field::Number(0.0..=DAY, |stats| &mut stats.corpse)),
    ("diagonal", Field::Flag(|stats| &mut stats.diagonal)),
    ("jump_height", Field::Number(0.0..=100.0, |stats| &mut stats.jump_height)),
    ("flying", Field::Flag(|stats| &mut stats.flying)),
    ("terrain", Field::Terrain),
    ("respawn", Field::Number(0.0..=DAY, |stats| stats.respawn.get_or_insert(PLAYER_RESPAWN))),
];

fn fields(is_player: bool) -> &'static [(&'static str, Field)] {
    if is_player { FIELDS } else { &FIELDS[..FIELDS.len() - 1] }
}

fn field(key: &str, is_player: bool) -> Option<&'static Field> {
    #[cfg(test)]
    if key == "later_setting" {
        static LATER: Field = Field::Number(0.0..=10.0, |stats| &mut stats.corpse);
        return Some(&LATER);
    }
    fields(is_player).iter().find(|(name, _)| *name == key).map(|(_, field)| field)
}

/// Whether a script's default makes its key the script's own, although a later release has built that name in. It
/// does if the built-in setting would refuse the value.
pub(super) fn gives_way_to(default: &Entry) -> bool {
    !reserved::SETTINGS.contains(&default.key.as_str()) && matches!(apply(&mut Stats::default(), default), Some(Err(_)))
}

/// The values that a reserved number may have. A later setting has no range here, since it may be a script's own.
pub(crate) fn range_of(key: &str) -> Option<RangeInclusive<f64>> {
    match field(key, true).filter(|_| reserved::SETTINGS.contains(&key))? {
        Field::Number(range, _) => Some(range.clone()),
        Field::Acceleration => Some(ACCELERATION),
        _ => None,
    }
}

/// Whether a setting that the files give this value is a whole number. Of the built-in ones only health is taken to
/// be: a speed of 3 is as well 3.2.
pub(crate) fn is_whole(key: &str, value: &Value) -> bool {
    matches!(value, Value::Number(number) if number.fract() == 0.0) && (key == "hp" || range_of(key).is_none())
}

/// Checks one of a script's `defaults`: it is finite, and for a reserved setting has the right type and range.
pub(crate) fn check_default(entry: &Entry) -> Result<(), Diagnostic> {
    let built_in = apply(&mut Stats::default(), entry).filter(|_| !gives_way_to(entry));
    built_in.unwrap_or_else(|| conform(entry, None)).map(drop)
}

/// A kind's stats and entries before any file has spoken.
pub(super) fn defaults(kind: &str) -> (Stats, Vec<Entry>) {
    let is_player = kind == PLAYER_KIND;
    let mut stats = Stats { color: Color::from_name(kind), ..Stats::default() };
    if is_player {
        stats = Stats { team: kind.into(), color: PLAYER_COLOR, respawn: Some(PLAYER_RESPAWN), ..stats };
    }
    let file: Arc<str> = "built in".into();
    let entries = fields(is_player).iter().map(|(key, field)| {
        let value = match field {
            Field::Number(_, place) => Value::Number((*place(&mut stats)).into()),
            Field::Flag(place) => Value::Bool(*place(&mut stats)),
            Field::Acceleration => Value::Number(stats.acceleration.map_or(f64::INFINITY, f64::from)),
            Field::Team => Value::Text(stats.team.to_string()),
            Field::Color => Value::Text(stats.color.to_string()),
            Field::Sprite => Value::Text(String::new()),
            Field::Terrain => Value::Table([].into()),
        };
        Entry { key: (*key).to_owned(), value, layer: Layer::BuiltIn, file: file.clone(), line: None }
    });
    let entries = entries.collect();
    (stats, entries)
}

/// If `entry` is for a built-in setting, checks it, sets it, and gives the value that scripts read.
pub(super) fn apply(stats: &mut Stats, entry: &Entry) -> Option<Result<Value, Diagnostic>> {
    field(&entry.key, stats.respawn.is_some()).map(|field| set(field, stats, entry))
}

fn set(field: &Field, stats: &mut Stats, entry: &Entry) -> Result<Value, Diagnostic> {
    let wrong = |wanted: &str| mismatch(entry, &entry.key, &entry.value, wanted);
    let number = |range: &RangeInclusive<f64>, or: &str| match entry.value {
        // Compared as the world stores it, so that a bound that has been through an `f32` is still inside.
        Value::Number(n) if (*range.start() as f32..=*range.end() as f32).contains(&(n as f32)) => Ok(n as f32),
        _ => Err(wrong(&format!("a number from {} to {}{or}", range.start(), range.end()))),
    };
    match (field, &entry.value) {
        (Field::Number(range, place), _) => *place(stats) = number(range, "")?,
        (Field::Flag(place), &Value::Bool(flag)) => *place(stats) = flag,
        (Field::Flag(_), _) => return Err(wrong("true or false")),
        (Field::Acceleration, Value::Text(text)) if text == UNLIMITED => {
            stats.acceleration = None;
            return Ok(Value::Number(f64::INFINITY));
        }
        (Field::Acceleration, _) => stats.acceleration = Some(number(&ACCELERATION, ", or \"unlimited\"")?),
        (Field::Team, Value::Text(team)) => stats.team = team.as_str().into(),
        (Field::Color, Value::Text(text)) => {
            let unknown =
                || Diagnostic::error(&*entry.file, entry.line, format!("`{}` is not a colour", excerpt(text)));
            stats.color = Color::parse(text).map_err(|hint| unknown().with_hint(hint))?;
        }
        (Field::Sprite, Value::Text(file)) if file.is_empty() => stats.sprite = None,
        (Field::Sprite, Value::Text(file)) if has_extension(file, &["png", "json"]) => {
            stats.sprite = Some(file.as_str().into())
        }
        (Field::Sprite, _) => return Err(wrong("the name of a .png or .json file under art/, or \"\"")),
        (Field::Terrain, _) => return set_terrain(&mut stats.terrain, entry),
        (Field::Team | Field::Color, _) => return Err(wrong("text in quotes")),
    }
    Ok(entry.value.clone())
}
