//! Edits of spawns, whether each is a `[[spawn]]` or a symbol of the legend.

use toml_edit::{ArrayOfTables, Item, Table, TableLike};

use super::places::remove_from;
use super::{MapFile, Outcome, Refusal, cell_value, missing, read_cell, write_or_remove};
use crate::nav::Cell;
use crate::project::{Map, SpawnEntry, Value};
use crate::sim::Level;

/// Names a spawn: the last one of this kind in this cell.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SpawnKey {
    pub kind: String,
    pub at: Cell,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SpawnChange {
    Move(Cell),
    /// Degrees.
    Turn(f32),
    Route(Option<String>),
    Count(usize),
}

impl SpawnKey {
    /// `None` for a spawn that the seed places.
    pub fn of(spawn: &SpawnEntry) -> Option<Self> {
        Some(Self { kind: spawn.kind.clone(), at: spawn.at? })
    }

    pub fn find<'a>(&self, map: &'a Map) -> Option<&'a SpawnEntry> {
        map.spawns.iter().rfind(|spawn| spawn.at == Some(self.at) && spawn.kind == self.kind)
    }
}

impl MapFile<'_> {
    pub(super) fn add_spawn(&mut self, spawn: &SpawnKey, facing: f32, route: Option<String>) {
        let mut table = if self.document.contains_key("spawn") { Table::new() } else { self.last_table() };
        Value::Text(spawn.kind.clone()).write(&mut table, "kind");
        cell_value(spawn.at).write(&mut table, "at");
        write_or_remove(&mut table, "facing", (facing != 0.0).then(|| Value::from_f32(facing)));
        write_or_remove(&mut table, "route", route.map(Value::Text));
        match self.spawn_list() {
            Item::ArrayOfTables(tables) => tables.push(table),
            other => other.as_array_mut().into_iter().for_each(|list| list.push(table.clone().into_inline_table())),
        }
    }

    pub(super) fn change_spawn(&mut self, spawn: &SpawnKey, change: &SpawnChange) -> Outcome {
        if self.position_of(spawn).is_none()
            && let Some(symbol) = self.symbol_of(spawn)
        {
            if let SpawnChange::Move(to) = *change
                && self.is_bare_floor(to)
            {
                self.put(spawn.at, Level::FLOOR);
                self.put(to, symbol);
                return Ok(());
            }
            self.take_out_of_legend(spawn.at);
        }
        let index = self.position_of(spawn).ok_or_else(|| self.no_spawn(spawn))?;
        let (key, value) = match change {
            SpawnChange::Move(to) => ("at", Some(cell_value(*to))),
            SpawnChange::Turn(degrees) => ("facing", (*degrees != 0.0).then(|| Value::from_f32(*degrees))),
            SpawnChange::Route(route) => ("route", route.clone().map(Value::Text)),
            SpawnChange::Count(count) => ("count", (*count != 1).then_some(Value::Number(*count as f64))),
        };
        write_or_remove(self.spawn_tables().swap_remove(index), key, value);
        Ok(())
    }

    pub(super) fn remove_spawn(&mut self, spawn: &SpawnKey) -> Outcome {
        match self.position_of(spawn) {
            Some(index) => self.remove_table(index),
            None if self.symbol_of(spawn).is_some() => self.put(spawn.at, Level::FLOOR),
            None => return Err(self.no_spawn(spawn)),
        }
        Ok(())
    }

    /// Gives each `[[spawn]]` the cell that `moved` says, or removes it.
    pub(super) fn move_spawns(&mut self, moved: impl Fn(Cell) -> Option<Cell>) {
        let mut lost = Vec::new();
        for (index, table) in self.spawn_tables().into_iter().enumerate() {
            match read_cell(table.get("at")).map(|at| (at, moved(at))) {
                Some((old, Some(new))) if old != new => cell_value(new).write(table, "at"),
                Some((_, None)) => lost.push(index),
                _ => (),
            }
        }
        lost.into_iter().rev().for_each(|index| self.remove_table(index));
    }

    /// Gives another route, or none, to every spawn and symbol that has the route `from`.
    pub(super) fn reroute(&mut self, from: &str, to: Option<&str>) {
        let reroute = |table: &mut dyn TableLike| {
            if text(table, "route") == Some(from) {
                write_or_remove(table, "route", to.map(|to| Value::Text(to.to_owned())));
            }
        };
        self.spawn_tables().into_iter().for_each(reroute);
        if let Some(legend) = self.document.get_mut("legend").and_then(Item::as_table_like_mut) {
            legend.iter_mut().filter_map(|(_, entry)| entry.as_table_like_mut()).for_each(reroute);
        }
    }

    /// Turns the legend's enemy in this cell into a `[[spawn]]`, so that it can differ from the others.
    pub(super) fn take_out_of_legend(&mut self, cell: Cell) {
        let spawn = self.map.spawns.iter().find(|spawn| spawn.at == Some(cell));
        if let Some(spawn) = spawn.filter(|_| self.legend_kind(cell).is_some()) {
            self.put(cell, Level::FLOOR);
            let key = SpawnKey { kind: spawn.kind.clone(), at: cell };
            self.add_spawn(&key, spawn.facing.unwrap_or(0.0), spawn.route.clone());
        }
    }

    /// The kind that the symbol in this cell places.
    fn legend_kind(&self, cell: Cell) -> Option<&str> {
        let entry = self.document.get("legend")?.get(self.written(cell)?.to_string())?;
        entry.as_str().map(str::trim).or_else(|| text(entry.as_table_like()?, "kind"))
    }

    fn symbol_of(&self, spawn: &SpawnKey) -> Option<char> {
        self.written(spawn.at).filter(|_| self.legend_kind(spawn.at) == Some(&spawn.kind))
    }

    fn position_of(&mut self, spawn: &SpawnKey) -> Option<usize> {
        let is_it = |table: &dyn TableLike| {
            text(table, "kind") == Some(&spawn.kind) && read_cell(table.get("at")) == Some(spawn.at)
        };
        self.spawn_tables().iter().rposition(|table| is_it(&**table))
    }

    fn no_spawn(&self, spawn: &SpawnKey) -> Refusal {
        missing(spawn.find(self.map).is_some(), format!("{} at {}", spawn.kind, spawn.at))
    }

    fn spawn_tables(&mut self) -> Vec<&mut dyn TableLike> {
        match self.document.get_mut("spawn") {
            Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as &mut dyn TableLike).collect(),
            Some(Item::Value(toml_edit::Value::Array(list))) => {
                list.iter_mut().filter_map(|entry| Some(entry.as_inline_table_mut()? as &mut dyn TableLike)).collect()
            }
            other => other.and_then(Item::as_table_like_mut).into_iter().collect(),
        }
    }

    fn remove_table(&mut self, index: usize) {
        match self.spawn_list() {
            Item::ArrayOfTables(tables) => drop(tables.remove(index)),
            other => other.as_array_mut().into_iter().for_each(|list| remove_from(list, index)),
        }
    }

    /// The key `spawn` as a list of either form. A lone table becomes a list of one.
    fn spawn_list(&mut self) -> &mut Item {
        let item = self.document.entry("spawn").or_insert_with(|| Item::ArrayOfTables(ArrayOfTables::new()));
        *item = match std::mem::take(item) {
            Item::Table(mut lone) => {
                lone.set_dotted(false);
                Item::ArrayOfTables([lone].into_iter().collect())
            }
            Item::Value(toml_edit::Value::InlineTable(mut lone)) => {
                let decor = std::mem::take(lone.decor_mut());
                let mut list: toml_edit::Value = [lone].into_iter().collect();
                *list.decor_mut() = decor;
                Item::Value(list)
            }
            list => list,
        };
        item
    }
}

fn text<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str().map(str::trim)
}
