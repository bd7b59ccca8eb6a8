//! `maps/NAME.toml`.

use super::legend::Legend;
use super::{Draft, Format, Map, SpawnEntry, moving_ai, rows, tmx};
use crate::diagnostic::{closest, suggest};
use crate::nav::Cell;
use crate::project::document::Node;
use crate::project::sources::resolve;
use crate::project::text::excerpt;
use crate::project::{Layer, Limits, PLAYER_KIND, Sources};
use crate::sim::Level;

pub(super) const TOP_KEYS: [&str; 8] = ["tiles", "import", "walls", "player", "gravity", "legend", "routes", "spawn"];
const SPAWN_KEYS: [&str; 7] = ["kind", "at", "name", "count", "facing", "route", "set"];

pub(super) fn read(top: Node, sources: &Sources, limits: &Limits) -> Option<Map> {
    top.allow("a map", &TOP_KEYS);
    let legend = Legend::read(top.get("legend"));
    let mut draft = match (top.get("tiles"), top.get("import")) {
        (Some(tiles), None) => legend.draw(tiles, &rows::read(tiles, limits)?, limits)?,
        (None, Some(import)) => read_import(import, top.get("walls"), sources, limits)?,
        (Some(_), Some(import)) => return import.fail("a map has `tiles` or `import`, not both", "remove one"),
        (None, None) => return top.fail("the map has no `tiles` or `import`", "write one above the first [header]"),
    };
    if let (Some(walls), Some(_)) = (top.get("walls"), top.get("tiles")) {
        walls.warn("`walls` names a layer of an imported Tiled map", "remove it");
    }
    draft.level.legend = legend.tiles;
    draft.level.gravity = top.get("gravity").and_then(|node| node.number(0.0..=1_000.0)).unwrap_or(0.0) as f32;
    if let Some(node) = top.get("player") {
        if draft.player.is_some() && top.get("tiles").is_some() {
            node.warn("`player` overrides the '@' in `tiles`", "remove one");
        }
        draft.player = open_cell(node, &draft.level, "the player's start").or(draft.player);
    }
    for route in top.get("routes").into_iter().flat_map(Node::fields) {
        let waypoints = read_route(route, &draft.level);
        draft.level.routes.insert(route.key.to_owned(), waypoints);
    }
    for table in top.get("spawn").map(spawn_tables).unwrap_or_default() {
        draft.spawns.extend(read_spawn(table, &draft.level));
    }
    let (map, problems) = draft.finish(top.file());
    problems.into_iter().for_each(|problem| top.report(problem));
    Some(map)
}

fn read_import(import: Node, walls: Option<Node>, sources: &Sources, limits: &Limits) -> Option<Draft> {
    let path = resolve(import.file(), import.text()?.trim());
    let format = Format::of(&path).filter(|&format| format != Format::Native);
    let format = format.or_else(|| import.expected("a Moving AI .map file or a Tiled .tmx file"))?;
    let Some(text) = sources.get(&path) else {
        let others = sources.paths().filter(|other| Format::of(other) == Some(format));
        let hint = match closest(file_name(&path), others.map(file_name)) {
            Some(meant) if meant != file_name(&path) => format!("did you mean `{meant}`?"),
            _ => "the path counts from this map's folder".to_owned(),
        };
        return import.fail(format!("there is no file {path}"), hint);
    };
    if let Some(walls) = walls.filter(|_| format != Format::Tiled) {
        walls.warn("`walls` names a layer of an imported Tiled map", "remove it");
    }
    let name = match walls {
        Some(walls) => Some(walls.text()?),
        None => None,
    };
    let walls = tmx::Walls::Imported { name, file: import.file(), line: walls.unwrap_or(import).line };
    let draft = text.and_then(|text| match format {
        Format::Tiled => tmx::read(&path, text, walls, sources, limits),
        _ => moving_ai::read(&path, text, limits),
    });
    draft.map_err(|problem| import.report(problem)).ok()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn read_cell(node: Node, level: &Level) -> Option<Cell> {
    const WANTED: &str = "a cell in whole numbers, such as [3, 2]";
    let parts: Option<Vec<_>> = node.items(WANTED)?.into_iter().map(Node::as_whole).collect();
    let Some(&[x, y]) = parts.as_deref() else { return node.expected(WANTED) };
    if !(0..level.width.into()).contains(&x) || !(0..level.height.into()).contains(&y) {
        let hint = format!("cells go from [0, 0] to [{}, {}]", level.width - 1, level.height - 1);
        return node.fail(format!("[{x}, {y}] is off the map"), hint);
    }
    Some(Cell::new(x as i32, y as i32))
}

/// A wall here is only a warning, so that drawing one over a marked cell does not stop the map from reloading.
fn open_cell(node: Node, level: &Level, what: &str) -> Option<Cell> {
    let cell = read_cell(node, level)?;
    if level.tile(cell).terrain.solid {
        node.warn(format!("{what} [{}, {}] is in a wall", cell.x, cell.y), "cells count from 0, x first");
    }
    Some(cell)
}

fn read_route(route: Node, level: &Level) -> Vec<Cell> {
    const WANTED: &str = "a list of cells, such as [[1, 1], [8, 1]]";
    let points = if TOP_KEYS.contains(&route.key) && !route.is_list() {
        route.fail(format!("`{}` is inside [routes]", route.key), "move it above the first [header]")
    } else {
        let is_cells = |points: &Vec<Node>| !points.is_empty() && points.iter().all(|point| point.is_list());
        route.items(WANTED).and_then(|points| Some(points).filter(is_cells).or_else(|| route.expected(WANTED)))
    };
    points.into_iter().flatten().filter_map(|point| open_cell(point, level, "the waypoint")).collect()
}

/// A lone `[spawn]` can only mean one `[[spawn]]`.
fn spawn_tables(node: Node<'_>) -> Vec<Node<'_>> {
    if node.is_table() { vec![node] } else { node.items("tables, each under [[spawn]]").unwrap_or_default() }
}

fn read_spawn(table: Node, level: &Level) -> Option<SpawnEntry> {
    if !table.is_table() {
        return table.expected("a table under [[spawn]]");
    }
    for field in table.fields().filter(|field| !SPAWN_KEYS.contains(&field.key)) {
        let key = excerpt(field.key);
        let hint = match closest(field.key, SPAWN_KEYS) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if TOP_KEYS.contains(&field.key) => "move it above the first [header]".to_owned(),
            None => format!("its keys are {}; a setting goes in set = {{ {key} = … }}", SPAWN_KEYS.join(", ")),
        };
        field.warn(format!("a spawn has no key `{key}`"), hint);
    }
    let kind =
        table.get("kind").or_else(|| table.fail("this spawn has no `kind`", "add one, as in kind = \"guard\""))?;
    let mut spawn = SpawnEntry::new(spawn_kind(kind)?, table.file().clone(), kind.line);
    if let Some(at) = table.get("at") {
        spawn.at = Some(read_cell(at, level)?);
    }
    spawn.name = table.get("name").and_then(Node::name);
    spawn.count = table.get("count").map_or(Some(1), |count| count.whole(0..=1_000_000))?;
    spawn.set = table.get("set").map(|set| set.entries(Layer::Spawn)).unwrap_or_default();
    read_spawn_keys(table, &mut spawn);
    if let Some(route) = table.get("route")
        && let Some(name) = spawn.route.take_if(|name| !level.routes.contains_key(name))
    {
        let hint = if route.has_many_problems() { String::new() } else { suggest(&name, level.routes.keys()) };
        route.reject(format!("there is no route `{name}`"), hint);
    }
    Some(spawn)
}

pub(super) fn spawn_kind(node: Node) -> Option<String> {
    match node.name()? {
        kind if kind == PLAYER_KIND => node.fail("the player is not spawned", "place it with '@' or player = [x, y]"),
        kind => Some(kind),
    }
}

/// The keys that a `[[spawn]]` and a legend entry share.
pub(super) fn read_spawn_keys(table: Node, spawn: &mut SpawnEntry) {
    spawn.facing = table.get("facing").and_then(|node| node.number(-360.0..=360.0)).map(|degrees| degrees as f32);
    spawn.route = table.get("route").and_then(Node::name);
}
