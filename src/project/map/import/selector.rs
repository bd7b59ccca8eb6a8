//! The first half of a rule: which cells and objects of an imported level it selects.

use std::collections::BTreeSet;

use glam::Vec2;

use super::model::{ImportedLevel, IntGrid, Layer, Object, Properties, Property, Tile};
use crate::project::Value;

/// All that it gives must match.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Selector {
    /// The name of a layer, or of a group that it is in.
    pub layer: Option<String>,
    /// In place of a name, which need not be unique.
    pub layer_index: Option<usize>,
    pub property: Option<String>,
    pub tiles: Option<BTreeSet<u32>>,
    /// That of `property` if there is one, else an IntGrid value's name or number.
    pub value: Option<String>,
    pub object: Option<String>,
    pub collision: bool,
}

impl Selector {
    pub fn by_layer(name: &str) -> Self {
        Self { layer: Some(name.to_owned()), ..Self::default() }
    }

    pub fn by_object(label: &str) -> Self {
        Self { object: Some(label.to_owned()), ..Self::default() }
    }

    /// The layers that it selects from, each with its index.
    pub fn layers<'a>(&self, level: &'a ImportedLevel) -> impl Iterator<Item = (usize, &'a Layer)> {
        level.layers.iter().enumerate().filter(move |&(index, layer)| self.selects_layer(index, layer))
    }

    /// The top left corners of the layer's cells whose value or tile it selects.
    pub fn cells(&self, level: &ImportedLevel, layer: &Layer) -> impl Iterator<Item = Vec2> {
        let values = layer.int_grid.iter().flat_map(move |grid| {
            let selected = grid.values.filled().filter(move |&(_, value)| self.selects_value(grid, value));
            selected.map(move |(cell, _)| layer.corner_of(cell))
        });
        values.chain(level.tiles(layer).filter(move |it| self.selects_tile(level, layer, it.tile)).map(|it| it.pos))
    }

    pub fn selects_any(&self, level: &ImportedLevel) -> bool {
        self.layers(level).any(|(_, layer)| self.cells(level, layer).next().is_some()) || self.selects_any_object(level)
    }

    pub fn selects_any_object(&self, level: &ImportedLevel) -> bool {
        self.layers(level).any(|(_, layer)| layer.objects.iter().any(|it| self.selects_object(level, layer, it)))
    }

    pub fn selects_layer(&self, index: usize, layer: &Layer) -> bool {
        let is_named = |name: &String| layer.name == *name || layer.groups.iter().any(|group| **group == **name);
        self.layer_index.is_none_or(|only| only == index) && self.layer.as_ref().is_none_or(is_named)
    }

    fn asks_about_tiles(&self) -> bool {
        self.property.is_some() || self.tiles.is_some() || self.object.is_some() || self.collision
    }

    fn asks_for_int_grid(&self) -> bool {
        self.value.is_some() && self.property.is_none()
    }

    fn selects_value(&self, grid: &IntGrid, value: u32) -> bool {
        let is_named = |wanted: &String| grid.names.get(&value).is_some_and(|name| name.eq_ignore_ascii_case(wanted));
        !self.asks_about_tiles() && self.value.as_ref().is_none_or(|it| it.parse() == Ok(value) || is_named(it))
    }

    /// An IntGrid's own tiles only draw its values, so the layer's name alone does not select them.
    fn selects_tile(&self, level: &ImportedLevel, layer: &Layer, tile: Tile) -> bool {
        let info = level.info(tile);
        (self.asks_about_tiles() || layer.int_grid.is_none())
            && self.matches(level, layer, Some(tile), info.map(|info| &info.properties))
            && self.is_called(&[info.map_or("", |info| &info.class)])
    }

    pub fn selects_object(&self, level: &ImportedLevel, layer: &Layer, object: &Object) -> bool {
        self.matches(level, layer, object.tile, Some(&object.properties))
            && self.is_called(&[&object.class, &object.name])
    }

    fn is_called(&self, names: &[&str]) -> bool {
        self.object.as_ref().is_none_or(|wanted| names.iter().any(|name| name.trim().eq_ignore_ascii_case(wanted)))
    }

    fn matches(&self, level: &ImportedLevel, layer: &Layer, tile: Option<Tile>, own: Option<&Properties>) -> bool {
        let has_property = |name: &String| {
            let property = own.and_then(|own| own.get(name)).or(layer.properties.get(name));
            matches!(property, Some(Property::Value(value)) if holds(value, self.value.as_deref()))
        };
        let id = tile.map(|tile| level.tilesets[tile.tileset].first_id.saturating_add(tile.index));
        !self.asks_for_int_grid()
            && self.property.as_ref().is_none_or(has_property)
            && self.tiles.as_ref().is_none_or(|ids| id.is_some_and(|id| ids.contains(&id)))
            && (!self.collision || tile.and_then(|tile| level.info(tile)).is_some_and(|info| info.has_collision))
    }
}

/// Whether a property is `wanted`, or else true. A new property is text unless its author picks a type.
fn holds(value: &Value, wanted: Option<&str>) -> bool {
    match (value, wanted) {
        (Value::Text(text), Some(wanted)) => text.trim().eq_ignore_ascii_case(wanted),
        (Value::Text(text), None) => ["true", "yes", "1"].iter().any(|word| text.trim().eq_ignore_ascii_case(word)),
        (&Value::Number(number), _) => wanted.map_or(number != 0.0, |wanted| wanted.parse() == Ok(number)),
        (&Value::Bool(flag), _) => wanted.map_or(flag, |wanted| wanted.parse() == Ok(flag)),
        _ => false,
    }
}
