//! `maps/NAME.toml`.

use super::builder::MapBuilder;
use super::format::Format;
use super::keys::{TOP_KEYS, read_spawn_keys, spawn_kind};
use super::legend::Legend;
use super::model::{Map, SpawnEntry};
use super::places::{open_cell, read_area, read_cell, read_route};
use super::{import, moving_ai, rows};
use crate::diagnostic::{closest, suggest};
use crate::project::document::{MOVE_TO_TOP, Node};
use crate::project::paths::{file_name, resolve};
use crate::project::text::excerpt;
use crate::project::{Layer, Limits, Sources};
use crate::sim::Level;

const SPAWN_KEYS: [&str; 7] = ["kind", "at", "name", "count", "facing", "route", "set"];
const IMPORT_KEYS: [(&str, &str); 3] = [
    ("walls", "names a layer of an imported Tiled map"),
    ("level", "names a level of an LDtk project"),
    ("convert", "is for a level imported from Tiled or LDtk"),
];

pub(super) fn read(top: Node, sources: &Sources, limits: &Limits) -> Option<Map> {
    top.allow("a map", &TOP_KEYS);
    let legend = Legend::read(top.get("legend"));
    let mut builder = match (top.get("tiles"), top.get("import")) {
        (Some(tiles), None) => legend.draw(tiles, &rows::read(tiles, limits)?, limits)?,
        (None, Some(import)) => read_import(top, import, &legend, sources, limits)?,
        (Some(_), Some(import)) => return import.fail("a map has `tiles` or `import`, not both", "remove one"),
        (None, None) => return top.fail("the map has no `tiles` or `import`", "write one above the first [header]"),
    };
    for (key, meaning) in IMPORT_KEYS.iter().filter(|_| builder.imported.is_none()) {
        top.get(key).inspect(|node| node.warn(format!("`{key}` {meaning}"), "remove it"));
    }
    builder.level.legend.extend(legend.tiles);
    if let Some(gravity) = top.get("gravity").and_then(|node| node.number(0.0..=1_000.0)) {
        builder.level.gravity = gravity as f32;
    }
    if let Some(node) = top.get("player") {
        if builder.player.is_some() && top.get("tiles").is_some() {
            node.warn("`player` overrides the '@' in `tiles`", "remove one");
        }
        match node.source() {
            "false" => builder.level.has_player = false,
            _ if node.is_list() => {
                builder.player = open_cell(node, &builder.level, "the player's start").or(builder.player)
            }
            _ => _ = node.expected::<()>("a cell in whole numbers, such as [3, 2], or false"),
        }
    }
    for route in top.get("routes").into_iter().flat_map(Node::fields) {
        let waypoints = read_route(route, &builder.level);
        builder.level.routes.insert(route.key.to_owned(), waypoints);
    }
    for node in top.get("areas").into_iter().flat_map(Node::fields) {
        let area = read_area(node, &builder.level);
        builder.level.areas.extend(area.map(|area| (node.key.to_owned(), area)));
    }
    for table in top.get("spawn").map(|node| node.tables("tables, each under [[spawn]]")).unwrap_or_default() {
        builder.spawns.extend(read_spawn(table, &builder.level));
    }
    let (map, problems) = builder.finish(top.file());
    problems.into_iter().for_each(|problem| top.report(problem));
    Some(map)
}

fn read_import(top: Node, import: Node, legend: &Legend, sources: &Sources, limits: &Limits) -> Option<MapBuilder> {
    let written = import.text()?.trim();
    let path = resolve(import.file(), written);
    let format = Format::of_import(&path).or_else(|| import.expected(import::IMPORTABLE))?;
    let Some(text) = sources.get(&path) else {
        let others = sources.paths().filter(|other| Format::of(other) == Some(format));
        let hint = match closest(file_name(&path), others.map(file_name)) {
            Some(meant) if meant != file_name(&path) => format!("did you mean `{meant}`?"),
            _ => "the path counts from this map's folder".to_owned(),
        };
        return import.fail(format!("there is no file {written}"), hint);
    };
    let text = text.map_err(|problem| top.report(problem)).ok()?;
    if format == Format::Editor {
        return import::read(top, (&path, text), legend, sources, limits);
    }
    moving_ai::read(&path, text, limits).map_err(|problem| top.report(problem)).ok()
}

fn read_spawn(table: Node, level: &Level) -> Option<SpawnEntry> {
    if !table.is_table() {
        return table.expected("a table under [[spawn]]");
    }
    for field in table.fields().filter(|field| !SPAWN_KEYS.contains(&field.key)) {
        let key = excerpt(field.key);
        let hint = match closest(field.key, SPAWN_KEYS) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if TOP_KEYS.contains(&field.key) => MOVE_TO_TOP.to_owned(),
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
