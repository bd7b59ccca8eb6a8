//! `config/game.toml` and `config/enemies.toml`.

use std::collections::BTreeMap;

use super::document::{self, MAX_NAME_LENGTH, Node, is_name};
use super::text::excerpt;
use super::{Entry, Layer, Limits, PLAYER_KIND, Parsed, Sources};
use crate::diagnostic::{Diagnostic, suggest};

pub(crate) const GAME_FILE: &str = "config/game.toml";
pub(crate) const ENEMIES_FILE: &str = "config/enemies.toml";

/// Tables in `enemies.toml`.
const MAX_KINDS: usize = 4_096;
/// Settings in all of them together.
const MAX_SETTINGS: usize = 50_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GameConfig {
    pub map: Option<String>,
    pub map_line: Option<u32>,
    pub seed: u64,
    pub player: KindTable,
    pub nav: NavConfig,
    pub limits: Limits,
    pub window: WindowConfig,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NavConfig {
    /// Nodes that all queued searches together may expand in a tick.
    pub nodes_per_tick: usize,
}

impl Default for NavConfig {
    fn default() -> Self {
        Self { nodes_per_tick: 10_000 }
    }
}

/// The window's first size, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WindowConfig {
    pub width: u32,
    pub height: u32,
}

impl Default for WindowConfig {
    fn default() -> Self {
        Self { width: 1_280, height: 800 }
    }
}

/// One kind's table, before it is checked against what its script declares.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct KindTable {
    pub(super) line: Option<u32>,
    /// `script` is among them.
    pub(super) entries: Vec<Entry>,
}

impl KindTable {
    fn read(table: Node) -> Self {
        Self { line: Some(table.line), entries: table.entries(Layer::Config) }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct EnemiesConfig {
    pub(super) kinds: BTreeMap<String, KindTable>,
}

/// Reads `game.toml`. The problems include those of the folder as a whole, such as a misnamed file.
pub(crate) fn parse_game(sources: &Sources) -> Parsed<GameConfig> {
    let mut parsed = parse_optional(sources, GAME_FILE, read_game);
    parsed.problems.extend(sources.paths().filter_map(|path| stray_file(sources, path)));
    parsed
}

pub(crate) fn parse_enemies(sources: &Sources) -> Parsed<EnemiesConfig> {
    parse_optional(sources, ENEMIES_FILE, read_enemies)
}

fn parse_optional<T: Default>(sources: &Sources, file: &str, read: fn(Node) -> T) -> Parsed<T> {
    match sources.get(file) {
        None => Parsed { value: Some(T::default()), problems: Vec::new() },
        Some(Err(problem)) => Parsed::failed(problem),
        Some(Ok(text)) => document::read(file, text, |top| Some(read(top))),
    }
}

fn read_game(top: Node) -> GameConfig {
    top.allow("game.toml", &["map", "seed", "player", "nav", "limits", "window"]);
    let mut game = GameConfig {
        map: top.get("map").and_then(Node::text).map(|map| map.trim().to_owned()),
        map_line: top.get("map").map(|node| node.line),
        seed: top.get("seed").and_then(|node| node.whole(0..=u64::MAX)).unwrap_or_default(),
        player: top.get("player").map(KindTable::read).unwrap_or_default(),
        limits: top.get("limits").map(Limits::read).unwrap_or_default(),
        ..GameConfig::default()
    };
    if let Some(nav) = top.get("nav") {
        nav.allow("[nav]", &["nodes_per_tick"]);
        let nodes = nav.get("nodes_per_tick").and_then(|node| node.whole(1..=1_000_000_000));
        game.nav.nodes_per_tick = nodes.unwrap_or(game.nav.nodes_per_tick);
    }
    if let Some(window) = top.get("window") {
        window.allow("[window]", &["width", "height"]);
        for (key, pixels) in [("width", &mut game.window.width), ("height", &mut game.window.height)] {
            *pixels = window.get(key).and_then(|node| node.whole(200..=8_192)).unwrap_or(*pixels);
        }
    }
    game
}

fn read_enemies(top: Node) -> EnemiesConfig {
    let mut kinds = BTreeMap::new();
    let mut settings = 0;
    for table in top.fields() {
        let name = excerpt(table.key);
        settings += if table.is_table() { table.fields().count() } else { 0 };
        if kinds.len() == MAX_KINDS || settings > MAX_SETTINGS {
            let message = format!("there are more than {MAX_KINDS} kinds or {MAX_SETTINGS} settings");
            table.reject(message, "move data into a Lua module");
            break;
        } else if table.is_list() && table.source().starts_with("[[") {
            table.reject(format!("`[[{name}]]` is a list of tables"), format!("write `[{name}]`"));
        } else if !table.is_table() {
            table.reject(format!("`{name}` belongs to no kind"), "put it under a header such as `[guard]`");
        } else if table.key == PLAYER_KIND {
            table.warn("`[player]` is not read from this file", format!("move it to {GAME_FILE}"));
        } else if !is_name(table.key) {
            table.reject(format!("`{name}` cannot name a kind"), format!("use 1 to {MAX_NAME_LENGTH} characters"));
        } else {
            kinds.insert(table.key.to_owned(), KindTable::read(table));
        }
    }
    EnemiesConfig { kinds }
}

/// A file that looks meant to be read but is not, or a folder that could not be read whole.
fn stray_file(sources: &Sources, path: &str) -> Option<Diagnostic> {
    let hint = if path.ends_with('/') {
        return sources.get(path)?.err();
    } else if let Some(meant) = path.strip_suffix(".txt") {
        format!("rename it to {meant}")
    } else if path.starts_with("config/") && path.ends_with(".toml") && ![GAME_FILE, ENEMIES_FILE].contains(&path) {
        suggest(&path["config/".len()..], ["game.toml", "enemies.toml"])
    } else {
        return None;
    };
    Some(Diagnostic::warning(path, None, "this file is not read").with_hint(hint))
}
