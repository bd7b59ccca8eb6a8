//! LDtk's projects (`.ldtk`), and the levels that they keep in files of their own (`.ldtkl`).

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec4};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::model::{self, Block, Flips, ImageFile, ImportedLevel, IntGrid, Layer, Object, Picture, Property};
use crate::diagnostic::{Diagnostic, suggest};
use crate::nav::Cell;
use crate::project::map::builder::check_size;
use crate::project::markup::json_problem;
use crate::project::paths::{has_extension, resolve};
use crate::project::text::{Lines, excerpt};
use crate::project::{Limits, Sources, Value};
use crate::sim::Color;

const MAX_LAYERS: usize = 256;
/// Bytes kept of the name of a tag or an IntGrid value, of which many tiles or layers get a copy.
const MAX_COPIED_NAME: usize = 200;
/// A key that each entity has, and nothing else.
const ENTITY_KEY: &str = "\"__grid\"";

/// The name of a level, and where it was asked for.
#[derive(Clone, Copy)]
pub(super) struct LevelName<'a> {
    pub name: &'a str,
    pub file: &'a str,
    pub line: Option<u32>,
}

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    #[serde(default)]
    levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct World {
    levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    tilesets: Vec<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LayerDefinition {
    uid: i64,
    int_grid_values: Vec<IntGridValue>,
    parallax_factor_x: f32,
}

#[derive(Deserialize)]
struct IntGridValue {
    value: u32,
    identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tileset {
    uid: i64,
    rel_path: Option<String>,
    tile_grid_size: u16,
    spacing: u16,
    padding: u16,
    #[serde(rename = "__cWid")]
    columns: Option<u32>,
    enum_tags: Vec<Tag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tag {
    enum_value_id: String,
    tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    px_wid: u32,
    px_hei: u32,
    #[serde(rename = "__bgColor")]
    background: Option<String>,
    bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    background_place: Option<BackgroundPlace>,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<LayerInstance>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BackgroundPlace {
    top_left_px: Vec2,
    scale: Vec2,
    crop_rect: [f32; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerInstance {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__cWid")]
    width: u16,
    #[serde(rename = "__cHei")]
    height: u16,
    #[serde(rename = "__gridSize")]
    grid: std::num::NonZeroU16,
    #[serde(rename = "__opacity")]
    opacity: Option<f32>,
    #[serde(default, rename = "__pxTotalOffsetX")]
    offset_x: i32,
    #[serde(default, rename = "__pxTotalOffsetY")]
    offset_y: i32,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<i64>,
    layer_def_uid: Option<i64>,
    visible: Option<bool>,
    #[serde(default)]
    int_grid_csv: Vec<u32>,
    #[serde(default)]
    auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    grid_tiles: Vec<Tile>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct Tile {
    px: Cell,
    #[serde(rename = "t")]
    index: u32,
    #[serde(default, rename = "f")]
    flips: u8,
    #[serde(rename = "a")]
    opacity: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entity {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(default, rename = "__pivot")]
    pivot: Vec2,
    px: Cell,
    #[serde(default)]
    width: u32,
    #[serde(default)]
    height: u32,
    #[serde(default)]
    field_instances: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(default, rename = "__value")]
    value: Json,
}

/// Whether the file is an LDtk project, which may also be saved as `.json`.
pub(super) fn is_project(path: &str, text: &str) -> bool {
    has_extension(path, &["ldtk"]) || has_extension(path, &["json"]) && text.contains("\"jsonVersion\"")
}

fn parse<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Diagnostic> {
    serde_json::from_str(text).map_err(|error| {
        let problem = json_problem(file, &error);
        if error.is_data() { problem.with_hint("save it again from LDtk 1.0 or later") } else { problem }
    })
}

impl Project {
    fn into_parts(self) -> (Definitions, Vec<Level>) {
        (self.defs, self.levels.into_iter().chain(self.worlds.into_iter().flat_map(|world| world.levels)).collect())
    }
}

/// The files that hold the project's levels.
pub(super) fn links(path: &str, text: &str) -> BTreeSet<String> {
    let levels = text.contains(".ldtkl").then(|| parse::<Project>(path, text).ok()).flatten().map(Project::into_parts);
    levels.into_iter().flat_map(|(_, levels)| levels).filter_map(|level| external_file(path, &level)).collect()
}

fn external_file(project: &str, level: &Level) -> Option<String> {
    Some(resolve(project, level.external_rel_path.as_ref()?)).filter(|path| has_extension(path, &["ldtkl"]))
}

/// Reads the level that is `wanted`, else the first.
pub(super) fn read(
    file: &str,
    text: &str,
    wanted: Option<LevelName>,
    sources: &Sources,
    limits: &Limits,
) -> Result<ImportedLevel, Diagnostic> {
    let error = |message: String| Diagnostic::error(file, None, message);
    let (definitions, mut levels) = parse::<Project>(file, text)?.into_parts();
    let level_names: Vec<String> = levels.iter().map(|level| level.identifier.clone()).collect();
    let Some(index) = level_names.iter().position(|name| wanted.is_none_or(|wanted| wanted.name == name)) else {
        let LevelName { name, file: from, line } =
            wanted.ok_or_else(|| error("the project has no level".to_owned()))?;
        let problem = Diagnostic::error(from, line, format!("{file} has no level `{}`", excerpt(name)));
        return Err(problem.with_hint(suggest(name, &level_names)));
    };
    let earlier_layers = levels[..index].iter().flat_map(|level| level.layer_instances.iter().flatten());
    let earlier_entities = earlier_layers.map(|layer| layer.entity_instances.len()).sum();
    let (mut level, level_file, mut entity_lines) = match external_file(file, &levels[index]) {
        Some(path) => {
            let missing = || error(format!("the level's file {} is missing", excerpt(&path)));
            let text = sources.get(&path).ok_or_else(missing)??;
            (parse(&path, text)?, path, entity_lines(text, 0))
        }
        None => (levels.swap_remove(index), file.to_owned(), entity_lines(text, earlier_entities)),
    };

    let instances = level.layer_instances.take().unwrap_or_default();
    if instances.len() > MAX_LAYERS {
        return Err(error(format!("the level has more than {MAX_LAYERS} layers")));
    }
    // The finest IntGrid is the one whose walls must come through unchanged.
    let grid = instances.iter().map(|layer| (layer.int_grid_csv.is_empty(), layer.grid.get())).min();
    let grid = u32::from(grid.ok_or_else(|| error("the level has no layers".to_owned()))?.1);
    let [width, height] = [level.px_wid, level.px_hei].map(|pixels| pixels.div_ceil(grid));
    check_size(file, None, width.into(), height.into(), limits)?;

    let layers = instances.into_iter().map(|layer| read_layer(&level_file, layer, &definitions, &mut entity_lines));
    let mut layers: Vec<Layer> = layers.collect::<Result<_, _>>()?;
    layers.extend(background_layer(file, &level));
    layers.reverse();
    Ok(ImportedLevel {
        file: level_file.into(),
        size: Some(Cell::new(width as i32, height as i32)),
        cell_size: Vec2::splat(grid as f32),
        background: level.background.and_then(|text| Color::parse(&text).ok()),
        layers,
        tilesets: definitions.tilesets.iter().map(|tileset| read_tileset(file, tileset)).collect(),
        level_names,
        ..ImportedLevel::default()
    })
}

/// The lines of a file's entities, less the first `skipped`. serde gives no places, so they are found by their key.
fn entity_lines(text: &str, skipped: usize) -> impl Iterator<Item = u32> {
    let lines = Lines::new(text);
    text.match_indices(ENTITY_KEY).skip(skipped).map(move |(offset, _)| lines.at(offset))
}

fn background_layer(file: &str, level: &Level) -> Option<Layer> {
    let image = ImageFile { path: resolve(file, level.bg_rel_path.as_ref()?), transparent: None };
    let &BackgroundPlace { top_left_px, scale, crop_rect: [x, y, width, height] } = level.background_place.as_ref()?;
    let picture = Picture { image, crop: Some((Vec2::new(x, y), Vec2::new(width, height))), scale };
    Some(Layer { offset: top_left_px, picture: Some(picture), ..Layer::new("", Vec2::ONE) })
}

/// A tile's enum tags are its properties, each of them true.
fn read_tileset(file: &str, tileset: &Tileset) -> model::Tileset {
    let mut tiles = BTreeMap::<u32, model::TileInfo>::new();
    for tag in tileset.enum_tags.iter().filter(|tag| tag.enum_value_id.len() <= MAX_COPIED_NAME) {
        for &id in &tag.tile_ids {
            let properties = &mut tiles.entry(id).or_default().properties;
            properties.insert(tag.enum_value_id.clone(), Property::Value(Value::Bool(true)));
        }
    }
    model::Tileset {
        image: tileset.rel_path.as_ref().map(|path| ImageFile { path: resolve(file, path), transparent: None }),
        tile_size: Vec2::splat(tileset.tile_grid_size.into()),
        margin: tileset.padding.into(),
        spacing: tileset.spacing.into(),
        columns: tileset.columns,
        tiles,
        ..model::Tileset::default()
    }
}

fn read_layer(
    file: &str,
    instance: LayerInstance,
    definitions: &Definitions,
    entity_lines: &mut impl Iterator<Item = u32>,
) -> Result<Layer, Diagnostic> {
    let definition = definitions.layers.iter().find(|definition| Some(definition.uid) == instance.layer_def_uid);
    let opacity = if instance.visible == Some(false) { 0.0 } else { instance.opacity.unwrap_or(1.0).clamp(0.0, 1.0) };
    let mut layer = Layer {
        offset: Cell::new(instance.offset_x, instance.offset_y).as_vec2(),
        tint: Vec4::ONE.with_w(opacity),
        has_parallax: definition.is_some_and(|definition| definition.parallax_factor_x != 0.0),
        ..Layer::new(&instance.name, Vec2::splat(instance.grid.get().into()))
    };
    let (numbers, width) = (instance.int_grid_csv, usize::from(instance.width));
    if !numbers.is_empty() {
        let (found, cells) = (numbers.len(), width * usize::from(instance.height));
        if found != cells {
            let message = format!("the layer `{}` has {found} values for its {cells} cells", excerpt(&layer.name));
            return Err(Diagnostic::error(file, None, message).with_hint("save it again from LDtk"));
        }
        let (values, mut names) = (Block { corner: Cell::ZERO, width, numbers }, BTreeMap::new());
        let used: BTreeSet<u32> = values.filled().map(|(_, value)| value).collect();
        for known in definition.iter().flat_map(|it| &it.int_grid_values).filter(|it| used.contains(&it.value)) {
            let name = known.identifier.as_ref().filter(|name| name.len() <= MAX_COPIED_NAME);
            names.extend(name.map(|name| (known.value, name.clone())));
        }
        layer.int_grid = Some(IntGrid { values, names });
    }
    if let Some(tileset) = definitions.tilesets.iter().position(|tileset| Some(tileset.uid) == instance.tileset) {
        let tiles = instance.auto_layer_tiles.iter().chain(&instance.grid_tiles).map(|tile| {
            let flips = Flips { horizontal: tile.flips & 1 != 0, vertical: tile.flips & 2 != 0, diagonal: false };
            let (pos, opacity) = (layer.offset + tile.px.as_vec2(), tile.opacity.unwrap_or(1.0).clamp(0.0, 1.0));
            model::PlacedTile { tile: model::Tile { tileset, index: tile.index, flips }, pos, opacity }
        });
        layer.loose_tiles = tiles.collect();
    }
    layer.objects =
        instance.entity_instances.into_iter().map(|it| read_entity(it, &layer, entity_lines.next())).collect();
    Ok(layer)
}

fn read_entity(entity: Entity, layer: &Layer, line: Option<u32>) -> Object {
    let size = Vec2::new(entity.width as f32, entity.height as f32);
    let (pos, corner) = (layer.offset + entity.px.as_vec2(), -entity.pivot.clamp(Vec2::ZERO, Vec2::ONE) * size);
    let mut object = Object { line, class: entity.name, pos, rotation: Vec2::X, corner, size, ..Object::default() };
    let point = |value: &Json| {
        let [x, y] = ["cx", "cy"].map(|key| i32::try_from(value.get(key)?.as_i64()?).ok());
        Some(layer.corner_of(Cell::new(x?, y?)) + layer.cell_size / 2.0)
    };
    for field in entity.field_instances {
        let value = match field.value {
            Json::Bool(flag) => Some(Value::Bool(flag)),
            Json::Number(number) => number.as_f64().map(Value::Number),
            Json::String(text) => Some(Value::Text(text)),
            Json::Array(items) if object.waypoints.is_empty() => {
                object.waypoints = items.iter().filter_map(point).collect();
                None
            }
            _ => None,
        };
        object.properties.extend(value.map(|value| (field.name, Property::Value(value))));
    }
    object
}
