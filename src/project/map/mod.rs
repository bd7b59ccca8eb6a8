//! Maps: foesmith's own TOML, and the Moving AI and Tiled files that it imports.

mod legend;
mod moving_ai;
mod native;
mod rows;
mod start;
mod tmx;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::sources::resolve;
use super::{Entry, GAME_FILE, Limits, MOST_PROBLEMS, Parsed, Sources, document};
use crate::diagnostic::{Diagnostic, Severity, suggest};
use crate::nav::{Cell, MAX_SIDE};
use crate::sim::Level;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Map {
    pub path: String,
    pub level: Level,
    /// Those of the legend or the imported file first, then each `[[spawn]]`.
    pub spawns: Vec<SpawnEntry>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SpawnEntry {
    pub kind: String,
    /// Without one, the seed picks free cells.
    pub at: Option<Cell>,
    pub name: Option<String>,
    pub count: usize,
    /// Degrees.
    pub facing: Option<f32>,
    pub route: Option<String>,
    pub set: Vec<Entry>,
    pub file: Arc<str>,
    pub line: Option<u32>,
    /// A Tiled object, which is skipped when its class is no kind.
    pub optional: bool,
}

impl SpawnEntry {
    fn new(kind: String, file: Arc<str>, line: u32) -> Self {
        let (line, set) = (Some(line), Vec::new());
        Self { kind, at: None, name: None, count: 1, facing: None, route: None, set, file, line, optional: false }
    }

    pub(super) fn too_many(file: &str, line: Option<u32>, limits: &Limits) -> Diagnostic {
        Diagnostic::error(file, line, format!("the map has more than {} agents", limits.agents))
            .with_hint(format!("raise `agents` under [limits] in {GAME_FILE}"))
    }
}

impl Map {
    /// A walled room that stands in for a map that cannot be loaded.
    pub fn empty_room() -> Self {
        let (width, height) = (20, 15);
        let is_edge = |x, y| x == 0 || y == 0 || x == width - 1 || y == height - 1;
        let symbols = (0..height).flat_map(|y| (0..width).map(move |x| wall_or_floor(is_edge(x, y))));
        let mut level = Draft::new(width, height, symbols.collect()).level;
        level.player_start = Cell::new(width / 2, height / 2);
        Self { path: String::new(), level, spawns: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Native,
    MovingAi,
    Tiled,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "toml" => Some(Self::Native),
            "map" => Some(Self::MovingAi),
            "tmx" => Some(Self::Tiled),
            _ => None,
        }
    }
}

/// Reads a `.toml` map, or a bare `.map` or `.tmx` file.
pub(crate) fn parse_map(sources: &Sources, path: &str, limits: &Limits) -> Parsed<Map> {
    let text = match sources.get(path) {
        Some(Ok(text)) => text,
        Some(Err(problem)) => return Parsed::failed(problem),
        None => return Parsed::failed(Diagnostic::error(path, None, "there is no such file")),
    };
    let bare = match Format::of(path) {
        Some(Format::MovingAi) => moving_ai::read(path, text, limits),
        Some(Format::Tiled) => tmx::read(path, text, tmx::Walls::Bare, sources, limits),
        _ => return document::read(path, text, |top| native::read(top, sources, limits)),
    };
    match bare.map(|draft| draft.finish(path)) {
        Ok((map, problems)) => Parsed { value: Some(map), problems },
        Err(problem) => Parsed::failed(problem),
    }
}

/// The paths of the other files that this one needs.
pub(super) fn links(path: &str, text: &str) -> BTreeSet<String> {
    if Format::of(path) == Some(Format::Tiled) || tmx::is_linkable(path) {
        return tmx::links(path, text);
    }
    if Format::of(path) != Some(Format::Native) || !text.contains("import") {
        return BTreeSet::new();
    }
    let import = document::read(path, text, |top| Some(resolve(path, top.get("import")?.text()?.trim()))).value;
    import.into_iter().filter(|import| matches!(Format::of(import), Some(Format::MovingAi | Format::Tiled))).collect()
}

/// A map that is being put together.
struct Draft {
    level: Level,
    player: Option<Cell>,
    spawns: Vec<SpawnEntry>,
    problems: Vec<Diagnostic>,
}

impl Draft {
    fn new(width: i32, height: i32, symbols: Vec<char>) -> Self {
        let (legend, routes) = (Level::built_in_legend(), BTreeMap::new());
        let level = Level { width, height, symbols, legend, gravity: 0.0, routes, player_start: Cell::ZERO };
        Self { level, player: None, spawns: Vec::new(), problems: Vec::new() }
    }

    /// Reports, and forgets, each spawn's route that the map does not have.
    fn check_routes(&mut self) {
        let routes = &self.level.routes;
        let mut reported = BTreeSet::new();
        for spawn in &mut self.spawns {
            let Some(name) = spawn.route.take_if(|name| !routes.contains_key(name)) else { continue };
            if reported.len() < MOST_PROBLEMS && reported.insert(spawn.line) {
                let problem = Diagnostic::error(&*spawn.file, spawn.line, format!("there is no route `{name}`"));
                // A Tiled object may be meant for another program.
                let severity = if spawn.optional { Severity::Warning } else { Severity::Error };
                self.problems.push(Diagnostic { severity, ..problem.with_hint(suggest(&name, routes.keys())) });
            }
        }
    }

    fn finish(mut self, path: &str) -> (Map, Vec<Diagnostic>) {
        self.check_routes();
        match self.player.or_else(|| start::free_cell(&self.level, &self.spawns)) {
            Some(cell) => self.level.player_start = cell,
            None => {
                let problem = Diagnostic::warning(path, None, "every cell is a wall");
                self.problems.push(problem.with_hint("leave some floor for the player"));
            }
        }
        (Map { path: path.to_owned(), level: self.level, spawns: self.spawns }, self.problems)
    }
}

fn wall_or_floor(is_wall: bool) -> char {
    if is_wall { Level::WALL } else { Level::FLOOR }
}

/// Refuses a size before any memory is spent on it.
fn check_size(file: &str, line: Option<u32>, width: u64, height: u64, limits: &Limits) -> Result<(), Diagnostic> {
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
