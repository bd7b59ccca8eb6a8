//! What every map reader fills in, and the checks that they share.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::import::model::ImportedLevel;
use super::model::{IMPORT_HINT, Map, SpawnEntry};
use super::start;
use crate::diagnostic::{Diagnostic, Severity, suggest};
use crate::nav::{Cell, MAX_SIDE};
use crate::project::{GAME_FILE, Limits, MAX_PROBLEMS};
use crate::sim::Level;

/// A map that is being put together.
pub(super) struct MapBuilder {
    pub level: Level,
    pub player: Option<Cell>,
    pub spawns: Vec<SpawnEntry>,
    pub rule_kinds: Vec<(String, u32)>,
    pub imported: Option<Arc<ImportedLevel>>,
    pub problems: Vec<Diagnostic>,
}

impl MapBuilder {
    pub fn new(width: i32, height: i32, symbols: Vec<char>) -> Self {
        let (player, spawns, rule_kinds, imported, problems) = Default::default();
        Self { level: Level::new(width, height, symbols), player, spawns, rule_kinds, imported, problems }
    }

    /// Reports, and forgets, each spawn's route that the map does not have.
    fn check_routes(&mut self) {
        let routes = &self.level.routes;
        let mut reported = BTreeSet::new();
        for spawn in &mut self.spawns {
            let Some(name) = spawn.route.take_if(|name| !routes.contains_key(name)) else { continue };
            if reported.len() < MAX_PROBLEMS && reported.insert(spawn.line) {
                let problem = Diagnostic::error(&*spawn.file, spawn.line, format!("there is no route `{name}`"));
                // A Tiled object may be meant for another program.
                let severity = if spawn.is_imported { Severity::Warning } else { Severity::Error };
                self.problems.push(Diagnostic { severity, ..problem.with_hint(suggest(&name, routes.keys())) });
            }
        }
    }

    pub fn has_floor(&self) -> bool {
        self.level.symbols.iter().any(|&symbol| symbol != Level::WALL)
    }

    pub fn finish(mut self, path: &str) -> (Map, Vec<Diagnostic>) {
        self.check_routes();
        let start = self.player.or_else(|| start::free_cell(&self.level, &self.spawns));
        self.level.player_start = start.unwrap_or(Cell::ZERO);
        if start.is_none() || self.imported.is_some() && !self.has_floor() {
            let hint = if self.imported.is_some() { IMPORT_HINT } else { "leave some floor for the player" };
            self.problems.push(Diagnostic::warning(path, None, "every cell is a wall").with_hint(hint));
        }
        let Self { level, spawns, rule_kinds, imported, problems, .. } = self;
        (Map { path: path.to_owned(), level, spawns, rule_kinds, imported }, problems)
    }
}

pub(super) fn wall_or_floor(is_wall: bool) -> char {
    if is_wall { Level::WALL } else { Level::FLOOR }
}

/// Refuses a size before any memory is spent on it.
pub(super) fn check_size(
    file: &str,
    line: Option<u32>,
    width: u64,
    height: u64,
    limits: &Limits,
) -> Result<(), Diagnostic> {
    let size = format!("the map is {width} × {height} cells");
    if width == 0 || height == 0 {
        Err(Diagnostic::error(file, line, size).with_hint("it needs at least one"))
    } else if width.max(height) > limits.map_side as u64 {
        let problem = Diagnostic::error(file, line, format!("{size}, and the limit is {} a side", limits.map_side));
        Err(problem.with_hint(format!("`map_side` under [limits] in {GAME_FILE} goes up to {MAX_SIDE}")))
    } else {
        Ok(())
    }
}

impl Map {
    /// A walled room that stands in for a map that cannot be loaded.
    pub fn empty_room() -> Self {
        let (width, height) = (20, 15);
        let is_edge = |x, y| x == 0 || y == 0 || x == width - 1 || y == height - 1;
        let symbols = (0..height).flat_map(|y| (0..width).map(move |x| wall_or_floor(is_edge(x, y))));
        let player = Some(Cell::new(width / 2, height / 2));
        MapBuilder { player, ..MapBuilder::new(width, height, symbols.collect()) }.finish("").0
    }
}
