//! Changes to a map's TOML, from text to text. Comments, order and all that an edit does not touch stay as written.
//!
//! An edit names what it changes by cell or by name, so it can be made again on a file that has changed meanwhile.

mod places;
mod spawns;
#[cfg(test)]
mod tests;
mod tiles;

use toml_edit::{DocumentMut, Item, Table, TableLike};

pub(crate) use spawns::{SpawnChange, SpawnKey};
pub(crate) use tiles::new_map_text;

use super::map::{Format, links, read_rows};
use super::{Limits, Map, Parsed, Sources, Value, document, parse_map};
use crate::nav::Cell;
use crate::sim::{Area, Waypoint};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MapEdit {
    Paint {
        cells: Vec<Cell>,
        symbol: char,
    },
    /// Everything moves by `offset`, and what is then off the map is removed.
    Resize {
        size: Cell,
        offset: Cell,
    },
    /// Adds an entry with these keys to the legend.
    AddSymbol {
        symbol: char,
        keys: Vec<(&'static str, Value)>,
    },
    /// With no cell, nobody plays.
    SetStart(Option<Cell>),
    AddSpawn {
        spawn: SpawnKey,
        facing: f32,
    },
    ChangeSpawn(SpawnKey, SpawnChange),
    RemoveSpawn(SpawnKey),
    /// Begins the route if there is none of that name, and gives it to `walker`. A large `index` means the end.
    AddWaypoint {
        route: String,
        index: usize,
        cell: Cell,
        walker: Option<SpawnKey>,
    },
    SetWaypoint {
        route: String,
        index: usize,
        waypoint: Waypoint,
    },
    /// The route goes with its last waypoint.
    RemoveWaypoint {
        route: String,
        index: usize,
    },
    RenameRoute {
        from: String,
        to: String,
    },
    RemoveRoute(String),
    SetArea(String, Area),
    RenameArea {
        from: String,
        to: String,
    },
    RemoveArea(String),
}

/// Why an edit was not made.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Refusal {
    /// What it would change is in the [`imported_file`].
    Imported,
    /// The map has an error.
    Broken,
    /// The reason, for the user.
    Invalid(String),
}

type Outcome<T = ()> = Result<T, Refusal>;

/// A map's file while one edit is made.
struct MapFile<'a> {
    document: DocumentMut,
    /// As it was before the edit.
    map: &'a Map,
    /// The symbols as they are written, with `@` and the legend's enemies. Empty if the map is imported.
    rows: Vec<Vec<char>>,
}

impl MapEdit {
    /// The text of the map at `path` after this edit. It is always a map that loads.
    pub fn apply(&self, sources: &Sources, path: &str, limits: &Limits) -> Outcome<String> {
        if Format::of_import(path).is_some() {
            return Err(Refusal::Imported);
        }
        let map = good(parse_map(sources, path, limits)).map_err(|_| Refusal::Broken)?;
        let text = sources.text(path).ok_or(Refusal::Broken)?;
        let rows = document::read(path, text, |top| {
            Some(read_rows(top.get("tiles")?, limits)?.iter().map(|row| row.text.chars().collect()).collect())
        });
        let rows: Vec<Vec<char>> = rows.value.unwrap_or_default();
        let mut file = MapFile { document: text.parse().map_err(|_| Refusal::Broken)?, map: &map, rows: rows.clone() };
        file.apply(self, limits)?;
        if file.rows != rows {
            file.write_rows(&rows);
        }

        let (text, mut edited) = (file.document.to_string(), sources.clone());
        if text.len() > limits.file_bytes() {
            return invalid(format!("the map's file would be larger than the limit of {} MB", limits.file_mb));
        }
        edited.insert(path, &text);
        good(parse_map(&edited, path, limits)).map(|_| text).map_err(Refusal::Invalid)
    }
}

/// The path of the other program's file that a map's tiles come from, if they do.
pub(crate) fn imported_file(sources: &Sources, path: &str) -> Option<String> {
    match Format::of(path)? {
        Format::Native => links(path, sources.text(path)?).pop_first(),
        _ => Some(path.to_owned()),
    }
}

/// The map, or its first error.
fn good(parsed: Parsed<Map>) -> Result<Map, String> {
    match parsed.problems.iter().find(|problem| problem.is_error()) {
        Some(error) => Err(error.text()),
        None => parsed.value.ok_or_else(String::new),
    }
}

impl MapFile<'_> {
    fn apply(&mut self, edit: &MapEdit, limits: &Limits) -> Outcome {
        match edit {
            MapEdit::Paint { cells, symbol } => self.paint(cells, *symbol),
            MapEdit::Resize { size, offset } => self.resize(*size, *offset, limits),
            MapEdit::AddSymbol { symbol, keys } => self.add_symbol(*symbol, keys),
            MapEdit::SetStart(cell) => {
                self.set_start(*cell);
                Ok(())
            }
            MapEdit::AddSpawn { spawn, facing } => {
                self.add_spawn(spawn, *facing, None);
                Ok(())
            }
            MapEdit::ChangeSpawn(spawn, change) => self.change_spawn(spawn, change),
            MapEdit::RemoveSpawn(spawn) => self.remove_spawn(spawn),
            MapEdit::AddWaypoint { route, index, cell, walker } => {
                self.add_waypoint(route, *index, *cell)?;
                walker.iter().try_for_each(|spawn| self.change_spawn(spawn, &SpawnChange::Route(Some(route.clone()))))
            }
            MapEdit::SetWaypoint { route, index, waypoint } => self.set_waypoint(route, *index, *waypoint),
            MapEdit::RemoveWaypoint { route, index } => self.remove_waypoint(route, *index),
            MapEdit::RenameRoute { from, to } => self.rename_route(from, to),
            MapEdit::RemoveRoute(name) => self.remove_route(name),
            MapEdit::SetArea(name, area) => self.set_area(name, *area),
            MapEdit::RenameArea { from, to } => self.rename("areas", from, to),
            MapEdit::RemoveArea(name) => self.remove("areas", name),
        }
    }

    /// `[legend]`, `[routes]` or `[areas]`. A new one goes above the spawns, which are apt to be many.
    fn table(&mut self, name: &str) -> &mut dyn TableLike {
        if !self.document.get(name).is_some_and(Item::is_table_like) {
            let spawns = self.document.get("spawn").and_then(Item::as_array_of_tables);
            let table = match spawns.and_then(|spawns| spawns.get(0)?.position()) {
                Some(first) => {
                    let mut table = Table::new();
                    table.set_position(Some(first - 1));
                    table
                }
                None => self.last_table(),
            };
            self.document.insert(name, Item::Table(table));
        }
        self.document[name].as_table_like_mut().expect("it has just been made a table")
    }

    /// A new table for the end of the file, below any comments there.
    fn last_table(&mut self) -> Table {
        let comments = self.document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
        self.document.set_trailing("");
        let mut table = Table::new();
        table.set_position(Some(isize::MAX));
        table.decor_mut().set_prefix(if comments.is_empty() { "\n".to_owned() } else { comments + "\n\n" });
        table
    }
}

/// The refusal for something that the map has and its TOML does not, or else that it no longer has.
fn missing(is_in_map: bool, what: String) -> Refusal {
    if is_in_map { Refusal::Imported } else { Refusal::Invalid(format!("the map has no {what}")) }
}

fn invalid<T>(reason: String) -> Outcome<T> {
    Err(Refusal::Invalid(reason))
}

fn whole_numbers(numbers: impl IntoIterator<Item = i32>) -> Value {
    Value::List(numbers.into_iter().map(|number| Value::Number(number.into())).collect())
}

fn cell_value(cell: Cell) -> Value {
    whole_numbers(cell.to_array())
}

/// The map has loaded, so its cells are whole numbers, though they may be written as `3.0`.
fn read_cell(item: Option<&Item>) -> Option<Cell> {
    let part = |index| {
        let number = item?.as_array()?.get(index)?;
        number.as_integer().map(|whole| whole as i32).or(number.as_float().map(|float| float as i32))
    };
    Some(Cell::new(part(0)?, part(1)?))
}

/// Writes a key, or with no value removes it.
fn write_or_remove(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match value {
        Some(value) => value.write(table, key),
        None => drop(table.remove(key)),
    }
}
