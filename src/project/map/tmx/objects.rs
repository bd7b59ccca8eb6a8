//! Tiled's objects as spawns, routes and the player's start.

use std::sync::Arc;

use glam::Vec2;
use tiled::{Layer, LayerType, Object, ObjectAlignment, ObjectShape, PropertyValue};

use crate::Diagnostic;
use crate::nav::{Cell, cell_of};
use crate::project::document::LONGEST_NAME;
use crate::project::map::{Draft, SpawnEntry};
use crate::project::{self, Entry, MOST_PROBLEMS, PLAYER_KIND, Value};
use crate::sim::Color;

/// An object that may mean something, with its places in Tiled's own cells.
pub(super) struct Placed<'a> {
    object: Object<'a>,
    /// `None` for a route.
    class: Option<String>,
    pub cells: Vec<Cell>,
}

/// Adds the objects of `layer`, whose groups shift it by `offset` pixels.
pub(super) fn collect<'a>(layer: Layer<'a>, offset: Vec2, placed: &mut Vec<Placed<'a>>) {
    let offset = offset + Vec2::new(layer.offset_x, layer.offset_y);
    match layer.layer_type() {
        LayerType::Group(group) => group.layers().for_each(|inner| collect(inner, offset, placed)),
        LayerType::Objects(objects) => placed.extend(objects.objects().filter_map(|object| place(object, offset))),
        LayerType::Tiles(_) | LayerType::Image(_) => {}
    }
}

fn place(object: Object<'_>, offset: Vec2) -> Option<Placed<'_>> {
    let tile_size = Vec2::new(object.map().tile_width as f32, object.map().tile_height as f32);
    let (origin, turn) = (offset + Vec2::new(object.x, object.y), Vec2::from_angle(object.rotation.to_radians()));
    // The nudge keeps a point that is on a cell's edge there after turning.
    let cell = |local: Vec2| cell_of((origin + turn.rotate(local)) / tile_size + 1e-4);
    let is_name = |name: &str| (1..=LONGEST_NAME).contains(&name.chars().take(LONGEST_NAME + 1).count());
    let size = match &object.shape {
        ObjectShape::Polyline { points } | ObjectShape::Polygon { points } => {
            let cells = points.iter().map(|&point| cell(point.into())).collect();
            return is_name(&object.name).then_some(Placed { object, class: None, cells });
        }
        &ObjectShape::Rect { width, height } => Vec2::new(width, height),
        _ => Vec2::ZERO,
    };
    let tile = object.get_tile().and_then(|tile| tile.get_tile());
    let classes = [Some(&object.user_type), tile.as_ref().map(|tile| &tile.user_type)];
    let class = classes.into_iter().flatten().find(|class| is_name(class))?.trim().to_owned();
    Some(Placed { object, class: Some(class), cells: vec![cell((0.5 - anchor(object)) * size)] })
}

/// The point of an object that its position gives, from (0, 0) at its top left to (1, 1).
fn anchor(object: Object) -> Vec2 {
    use ObjectAlignment::*;
    Vec2::from(match object.get_tile().map_or(TopLeft, |tile| tile.get_tileset().object_alignment) {
        TopLeft => [0.0, 0.0],
        Top => [0.5, 0.0],
        TopRight => [1.0, 0.0],
        Left => [0.0, 0.5],
        Center => [0.5, 0.5],
        Right => [1.0, 0.5],
        BottomLeft | Unspecified => [0.0, 1.0],
        Bottom => [0.5, 1.0],
        BottomRight => [1.0, 1.0],
    })
}

impl Placed<'_> {
    /// `origin` is the cell of Tiled's that is (0, 0) in `draft`. What is off the map moves to its edge.
    pub fn add_to(self, draft: &mut Draft, file: &Arc<str>, origin: Cell) {
        let last = Cell::new(draft.level.width - 1, draft.level.height - 1);
        let mut cells: Vec<_> =
            self.cells.iter().map(|cell| cell.saturating_sub(origin).clamp(Cell::ZERO, last)).collect();
        cells.dedup();
        let (name, line) = (&self.object.name, self.object.id());
        let mut warn = |message: String| {
            if draft.problems.len() < MOST_PROBLEMS {
                let problem = Diagnostic::warning(&**file, Some(line), message);
                draft.problems.push(problem.with_hint("the first one counts"));
            }
        };
        match self.class {
            None if draft.level.routes.contains_key(name) => warn(format!("a second route is named `{name}`")),
            None => drop(draft.level.routes.insert(name.clone(), cells)),
            Some(class) if class != PLAYER_KIND => {
                let mut spawn = SpawnEntry::new(class, file.clone(), line);
                (spawn.at, spawn.optional) = (cells.first().copied(), true);
                spawn.name = Some(name.chars().take(LONGEST_NAME).collect()).filter(|_| !name.is_empty());
                read_properties(self.object, &mut spawn);
                draft.spawns.push(spawn);
            }
            Some(_) if draft.player.is_some() => warn("a second object has the class `player`".to_owned()),
            Some(_) => draft.player = cells.first().copied(),
        }
    }
}

fn read_properties(object: Object, spawn: &mut SpawnEntry) {
    let mut properties: Vec<_> = object.properties.iter().collect();
    properties.sort_by_key(|&(key, _)| key);
    for (key, property) in properties {
        let value = match property {
            &PropertyValue::BoolValue(flag) => Value::Bool(flag),
            &PropertyValue::IntValue(number) => Value::Number(number.into()),
            &PropertyValue::FloatValue(number) => Value::from_f32(number),
            PropertyValue::StringValue(text) => Value::Text(text.clone()),
            PropertyValue::ColorValue(c) => Value::Text(Color([c.red, c.green, c.blue, c.alpha]).to_string()),
            _ => continue,
        };
        // A new property is a string unless its author picks a type.
        let number = match &value {
            Value::Number(number) => Some(*number),
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        match (key.as_str(), value, number) {
            ("route", Value::Text(route), _) => spawn.route = Some(route),
            ("facing", _, Some(degrees)) if degrees.is_finite() => spawn.facing = Some((degrees % 360.0) as f32),
            ("count", _, Some(count)) if count >= 0.0 && count.fract() == 0.0 => spawn.count = count as usize,
            (_, value, _) => {
                let (key, file, layer) = (key.clone(), spawn.file.clone(), project::Layer::Spawn);
                spawn.set.push(Entry { key, value, layer, file, line: spawn.line });
            }
        }
    }
}
