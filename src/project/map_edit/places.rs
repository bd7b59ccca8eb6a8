//! Edits of `[routes]` and `[areas]`.

use toml_edit::{Array, InlineTable, Item, Key, RawString};

use super::{MapFile, Outcome, Refusal, cell_value, invalid, missing, whole_numbers};
use crate::nav::Cell;
use crate::project::Value;
use crate::project::document::{MAX_NAME_LENGTH, is_name};
use crate::sim::{Area, Waypoint};

impl MapFile<'_> {
    /// Whether the map has this route or area, in its TOML or from its import.
    fn has(&self, table: &str, name: &str) -> bool {
        let level = &self.map.level;
        if table == "routes" { level.routes.contains_key(name) } else { level.areas.contains_key(name) }
    }

    /// Fails unless this route or area is in the TOML.
    fn check_own(&self, table: &str, name: &str) -> Outcome {
        let what = || format!("{} `{name}`", table.trim_end_matches('s'));
        let item = self.document.get(table).and_then(|table| table.get(name));
        item.map(drop).ok_or_else(|| missing(self.has(table, name), what()))
    }

    fn route(&mut self, name: &str) -> Outcome<&mut Array> {
        self.check_own("routes", name)?;
        let route = self.table("routes").get_mut(name).ok_or(Refusal::Broken)?;
        route.make_value();
        route.as_array_mut().ok_or(Refusal::Broken)
    }

    fn route_with(&mut self, name: &str, index: usize) -> Outcome<&mut Array> {
        let route = self.route(name)?;
        if index < route.len() {
            Ok(route)
        } else {
            invalid(format!("the route `{name}` has no waypoint {}", index + 1))
        }
    }

    pub(super) fn add_waypoint(&mut self, name: &str, index: usize, cell: Cell) -> Outcome {
        if !self.has("routes", name) {
            Value::List(Vec::new()).write(self.table("routes"), name);
        }
        let route = self.route(name)?;
        insert_into(route, index.min(route.len()), cell_value(cell).to_toml());
        Ok(())
    }

    pub(super) fn set_waypoint(&mut self, name: &str, index: usize, waypoint: Waypoint) -> Outcome {
        let at = cell_value(waypoint.cell).to_toml();
        let keys = [("wait", Some(waypoint.wait).filter(|&wait| wait > 0.0)), ("face", waypoint.face)];
        let keys = keys.into_iter().filter_map(|(key, number)| Some((key, Value::from_f32(number?).to_toml())));
        let table: InlineTable = [("at", at.clone())].into_iter().chain(keys).collect();
        self.route_with(name, index)?.replace(index, if table.len() == 1 { at } else { table.into() });
        Ok(())
    }

    pub(super) fn remove_waypoint(&mut self, name: &str, index: usize) -> Outcome {
        let route = self.route_with(name, index)?;
        remove_from(route, index);
        if route.is_empty() { self.remove_route(name) } else { Ok(()) }
    }

    pub(super) fn rename_route(&mut self, from: &str, to: &str) -> Outcome {
        self.reroute(from, Some(to));
        self.rename("routes", from, to)
    }

    pub(super) fn remove_route(&mut self, name: &str) -> Outcome {
        self.reroute(name, None);
        self.remove("routes", name)
    }

    /// Gives each waypoint the cell that `moved` says, or removes it.
    pub(super) fn move_waypoints(&mut self, moved: impl Fn(Cell) -> Option<Cell>) -> Outcome {
        for (name, route) in &self.map.level.routes {
            for (index, &waypoint) in route.iter().enumerate().rev() {
                match moved(waypoint.cell) {
                    Some(cell) if cell == waypoint.cell => (),
                    Some(cell) => self.set_waypoint(name, index, Waypoint { cell, ..waypoint })?,
                    None => self.remove_waypoint(name, index)?,
                }
            }
        }
        Ok(())
    }

    pub(super) fn set_area(&mut self, name: &str, Area { corner, size }: Area) -> Outcome {
        if self.has("areas", name) {
            self.check_own("areas", name)?;
        }
        whole_numbers([corner.x, corner.y, size.x, size.y]).write(self.table("areas"), name);
        Ok(())
    }

    /// Moves each area by `offset`, and cuts it to a map of this size.
    pub(super) fn move_areas(&mut self, offset: Cell, map: Cell) -> Outcome {
        for (name, &old) in &self.map.level.areas {
            let corner = (old.corner + offset).max(Cell::ZERO);
            match (Area { corner, size: (old.corner + offset + old.size).min(map) - corner }) {
                new if new == old => (),
                new if new.size.min_element() > 0 => self.set_area(name, new)?,
                _ => self.remove("areas", name)?,
            }
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, table: &str, name: &str) -> Outcome {
        self.check_own(table, name)?;
        self.table(table).remove(name);
        Ok(())
    }

    /// The entry keeps its place and its comments.
    pub(super) fn rename(&mut self, table: &str, from: &str, to: &str) -> Outcome {
        self.check_own(table, from)?;
        if self.has(table, to) {
            return invalid(format!("the name `{to}` is taken"));
        } else if !is_name(to) {
            return invalid(format!("a name has 1 to {MAX_NAME_LENGTH} characters"));
        }
        let table = self.table(table);
        let entries = table.iter().filter_map(|(name, _)| table.get_key_value(name));
        let entries: Vec<(Key, Item)> = entries.map(|(key, item)| (key.clone(), item.clone())).collect();
        table.clear();
        for (key, item) in entries {
            let key = if key.get() == from { Key::new(to).with_leaf_decor(key.leaf_decor().clone()) } else { key };
            table.entry_format(&key).or_insert(item);
        }
        Ok(())
    }
}

fn as_text(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().to_owned()
}

/// The white space and comments before an item of a list, or before its closing bracket.
fn gap(list: &Array, index: usize) -> String {
    as_text(list.get(index).map_or(Some(list.trailing()), |item| item.decor().prefix()))
}

fn set_gap(list: &mut Array, index: usize, gap: String) {
    match list.get_mut(index) {
        Some(item) => item.decor_mut().set_prefix(gap),
        None => list.set_trailing(gap),
    }
}

/// In a list of many lines, the item gets a line of its own, and comments stay beside their items.
fn insert_into(list: &mut Array, index: usize, item: toml_edit::Value) {
    let last = list.len().saturating_sub(1);
    if let Some(last) = list.get_mut(last).map(toml_edit::Value::decor_mut) {
        let end = as_text(last.suffix());
        last.set_suffix("");
        list.set_trailing(end + &as_text(Some(list.trailing())));
    }
    let (old, indent) = (gap(list, index), gap(list, last).rsplit('\n').next().unwrap_or_default().to_owned());
    let (before, after) = match old.split_once('\n') {
        Some((comment, rest)) => (format!("{comment}\n{indent}"), format!("\n{rest}")),
        None if index > 0 => (" ".to_owned(), old),
        None => (old, if list.is_empty() { "" } else { " " }.to_owned()),
    };
    set_gap(list, index, after);
    list.insert_formatted(index, item.decorated(before, ""));
}

/// Comments above the item, or beside the one before it, stay.
pub(super) fn remove_from(list: &mut Array, index: usize) {
    let (before, after) = (gap(list, index), gap(list, index + 1));
    list.remove(index);
    if before.contains('#') {
        set_gap(list, index, format!("{}\n{}", before.trim_end(), after.split_once('\n').map_or(&*after, |it| it.1)));
    } else if index < list.len() {
        set_gap(list, index, before);
    }
}
