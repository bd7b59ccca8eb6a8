//! Edits of `tiles` and `[legend]`, and of the player's start.

use toml_edit::{InlineTable, Item};

use super::{MapFile, Outcome, Refusal, cell_value, invalid, read_cell, write_or_remove};
use crate::nav::Cell;
use crate::project::map::{SIDE_VIEW_GRAVITY, START};
use crate::project::{Limits, Value};
use crate::sim::Level;

/// A walled room with the player in it. It is at least 3 × 3 cells.
pub(crate) fn new_map_text(size: Cell, side_view: bool) -> String {
    let size = size.max(Cell::splat(3));
    let start = Cell::new(2.min(size.x - 2), if side_view { size.y - 2 } else { size.y / 2 });
    let symbol = |cell: Cell| match cell {
        _ if cell == start => START,
        _ if cell.min_element() == 0 || (size - cell).min_element() == 1 => Level::WALL,
        _ => Level::FLOOR,
    };
    let rows: String =
        (0..size.y).flat_map(|y| (0..size.x).map(move |x| symbol(Cell::new(x, y))).chain(['\n'])).collect();
    let tiles = format!("tiles = '''\n{rows}'''\n");
    let legend = "[legend]\n\"-\" = { platform = true }\nH = { ladder = true }\n";
    if side_view { format!("gravity = {SIDE_VIEW_GRAVITY}\n{tiles}\n{legend}") } else { tiles }
}

impl MapFile<'_> {
    /// The symbol that is written in a cell, if the map has `tiles` and that cell.
    pub(super) fn written(&self, cell: Cell) -> Option<char> {
        self.rows.get(usize::try_from(cell.y).ok()?)?.get(usize::try_from(cell.x).ok()?).copied()
    }

    pub(super) fn put(&mut self, cell: Cell, symbol: char) {
        self.rows[cell.y as usize][cell.x as usize] = symbol;
    }

    pub(super) fn is_bare_floor(&self, cell: Cell) -> bool {
        matches!(self.written(cell), Some(Level::FLOOR | ' '))
    }

    fn check_own_tiles(&self) -> Outcome {
        if self.rows.is_empty() { Err(Refusal::Imported) } else { Ok(()) }
    }

    /// The start and the legend's enemies stay: where they are painted over, they get keys of their own.
    pub(super) fn paint(&mut self, cells: &[Cell], symbol: char) -> Outcome {
        self.check_own_tiles()?;
        let level = &self.map.level;
        for &cell in cells.iter().filter(|&&cell| level.symbol(cell) != symbol) {
            let Some(written) = self.written(cell) else { continue };
            if written == START && !self.document.contains_key("player") {
                cell_value(cell).write(self.document.as_table_mut(), "player");
            } else if !level.legend.contains_key(&written) {
                self.take_out_of_legend(cell);
            }
            self.put(cell, symbol);
        }
        Ok(())
    }

    pub(super) fn set_start(&mut self, cell: Option<Cell>) {
        self.rows.iter_mut().flatten().filter(|symbol| **symbol == START).for_each(|symbol| *symbol = Level::FLOOR);
        match cell {
            Some(cell) if self.is_bare_floor(cell) && !self.document.contains_key("player") => self.put(cell, START),
            _ => cell.map_or(Value::Bool(false), cell_value).write(self.document.as_table_mut(), "player"),
        }
    }

    pub(super) fn add_symbol(&mut self, symbol: char, keys: &[(&str, Value)]) -> Outcome {
        let key = symbol.to_string();
        if symbol.is_whitespace() || symbol.is_control() {
            return invalid("a symbol must be a character that can be seen".to_owned());
        }
        if symbol == START || self.map.level.legend.contains_key(&symbol) || self.table("legend").contains_key(&key) {
            return invalid(format!("{symbol:?} already stands for something; choose another symbol"));
        }
        let entry: InlineTable = keys.iter().map(|(key, value)| (*key, value.to_toml())).collect();
        self.table("legend").insert(&key, Item::Value(entry.into()));
        Ok(())
    }

    /// A side that is wall all along stays so: that wall moves with the edge.
    pub(super) fn resize(&mut self, size: Cell, offset: Cell, limits: &Limits) -> Outcome {
        self.check_own_tiles()?;
        if size.min_element() < 1 || size.max_element() as usize > limits.map_side {
            return invalid(format!("a map has 1 to {} cells a side", limits.map_side));
        }
        let level = &self.map.level;
        let old_size = level.size();
        let sides = |cell: Cell, size: Cell| [cell.x == 0, cell.y == 0, cell.x == size.x - 1, cell.y == size.y - 1];
        let mut walled = [true; 4];
        for open in level.cells().filter(|&cell| !level.tile(cell).terrain.solid) {
            walled.iter_mut().zip(sides(open, old_size)).for_each(|(walled, is_there)| *walled &= !is_there);
        }
        let is_border =
            |cell, size| sides(cell, size).into_iter().zip(walled).any(|(is_there, walled)| is_there && walled);
        let symbol = |cell: Cell| {
            let was_border = level.index(cell - offset).is_some() && is_border(cell - offset, old_size);
            match (was_border, is_border(cell, size)) {
                (false, true) => Level::WALL,
                (true, false) => Level::FLOOR,
                // Spaces at a new edge would be read as indentation.
                _ => self.written(cell - offset).filter(|&symbol| symbol != ' ').unwrap_or(Level::FLOOR),
            }
        };
        self.rows = (0..size.y).map(|y| (0..size.x).map(|x| symbol(Cell::new(x, y))).collect()).collect();

        let moved = |old: Cell| {
            let is_walled_in = is_border(old + offset, size) && !is_border(old, old_size);
            Some(old + offset).filter(|new| new.cmpge(Cell::ZERO).all() && new.cmplt(size).all() && !is_walled_in)
        };
        if let Some(start) = read_cell(self.document.get("player")) {
            write_or_remove(self.document.as_table_mut(), "player", moved(start).map(cell_value));
        }
        self.move_spawns(moved);
        self.move_waypoints(moved)?;
        self.move_areas(offset, size)
    }

    /// Writes `tiles` in the form, and with the indentation, that it had when it held `old`.
    pub(super) fn write_rows(&mut self, old: &[Vec<char>]) {
        let Some(tiles) = self.document.get_mut("tiles").and_then(Item::as_value_mut) else { return };
        let lines = self.rows.iter().map(String::from_iter);
        if let Some(list) = tiles.as_array_mut() {
            let decors: Vec<_> = list.iter().map(|row| row.decor().clone()).collect();
            list.clear();
            for (index, line) in lines.enumerate() {
                let mut row = toml_edit::Value::from(line);
                *row.decor_mut() = decors.get(index).or(decors.last()).cloned().unwrap_or_default();
                list.push_formatted(row);
            }
            return;
        }
        let text = tiles.as_str().unwrap_or_default();
        let blanks = |row: &Vec<char>| row.iter().position(|symbol| !symbol.is_whitespace());
        let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let mut indent: Vec<char> = first.chars().take_while(|symbol| symbol.is_whitespace()).collect();
        indent.truncate(indent.len().saturating_sub(old.iter().find_map(blanks).unwrap_or(0)));
        let indent = String::from_iter(indent);
        let before_quotes = text.rsplit('\n').next().filter(|last| indent.starts_with(last)).unwrap_or_default();
        let body = lines.map(|line| format!("{indent}{line}\n")).collect::<String>() + before_quotes;

        let quotes = if tiles.to_string().trim_start().starts_with('"') { "\"\"\"" } else { "'''" };
        let as_before = format!("{quotes}\n{body}{quotes}").parse::<toml_edit::Value>().ok();
        let mut new = as_before.filter(|value| value.as_str() == Some(&body)).unwrap_or_else(|| body.into());
        *new.decor_mut() = tiles.decor().clone();
        *tiles = new;
    }
}
