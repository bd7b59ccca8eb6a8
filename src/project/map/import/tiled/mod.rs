//! Tiled's maps, in XML (`.tmx`) or JSON (`.tmj`).

mod attributes;
mod cells;
mod files;
mod json;
mod linked;

use glam::{Vec2, Vec4};

use self::attributes::{add_properties, class, color, flag, image, number, pair, points, whole};
use self::cells::CellReader;
pub(in crate::project::map) use self::files::{is_linkable, links};
use self::linked::Linked;
use super::model::{ImportedLevel, Layer, Object, Picture, Properties, Property, Shape, Tile};
use crate::nav::Cell;
use crate::project::map::builder::check_size;
use crate::project::markup::Element;
use crate::project::text::{MEGABYTE, excerpt};
use crate::project::{Limits, Sources, Value};
use crate::{Diagnostic, trig};

/// Every object gets its own copy of what it inherits from its template and its tile.
const MAX_INHERITED_BYTES: usize = 64 * MEGABYTE;
const MAX_LAYERS: usize = 4_096;

pub(super) fn read(file: &str, text: &str, sources: &Sources, limits: &Limits) -> Result<ImportedLevel, Diagnostic> {
    let root = files::parse(file, text, "map")?;
    let (size, cell_size) = read_header(file, &root, limits)?;
    let mut linked = Linked::new(sources);
    let first_ids = linked.first_ids(file, &root)?;
    for &(first, index) in &first_ids {
        linked.tilesets[index].first_id = first;
    }
    let cells = CellReader::new(file, limits, size.is_none());
    let mut reader = LayerReader { file, linked, first_ids, cells, layers: Vec::new(), inherited_bytes: 0 };
    reader.read_group(&root, &Layer::new("", cell_size))?;
    Ok(ImportedLevel {
        file: file.into(),
        size,
        cell_size,
        background: root.get("backgroundcolor").and_then(color),
        layers: reader.layers,
        tilesets: reader.linked.tilesets,
        first_ids: reader.first_ids,
        warnings: reader.linked.warnings,
        ..ImportedLevel::default()
    })
}

/// The map's size in cells, unless it is infinite, and a cell's size.
fn read_header(file: &str, root: &Element, limits: &Limits) -> Result<(Option<Cell>, Vec2), Diagnostic> {
    let error = |message: String| Diagnostic::error(file, Some(root.line), message);
    if root.name != "map" {
        return Err(error(format!("this holds a {}, not a Tiled map", excerpt(&root.name))));
    }
    if root.get("tilewidth").is_none() {
        return Err(error("this is not a Tiled map: it has no `tilewidth`".to_owned()));
    }
    if let Some(orientation) = root.get("orientation").filter(|&orientation| orientation != "orthogonal") {
        let problem = error(format!("this map is {}, and only orthogonal maps can be imported", excerpt(orientation)));
        return Err(problem.with_hint("in Tiled, set Orientation under Map Properties"));
    }
    let cell_size = pair(file, root, ["tilewidth", "tileheight"], Vec2::ZERO)?;
    if cell_size.min_element() < 1.0 {
        return Err(error("a tile must be at least one pixel wide and high".to_owned()));
    }
    if flag(root, "infinite") == Some(true) {
        return Ok((None, cell_size));
    }
    let [width, height] = [whole(file, root, "width")?, whole(file, root, "height")?].map(i64::unsigned_abs);
    check_size(file, Some(root.line), width, height, limits)?;
    Ok((Some(Cell::new(width as i32, height as i32)), cell_size))
}

struct LayerReader<'a> {
    file: &'a str,
    linked: Linked<'a>,
    first_ids: Vec<(u32, usize)>,
    cells: CellReader<'a>,
    layers: Vec<Layer>,
    inherited_bytes: usize,
}

impl LayerReader<'_> {
    /// `group` has what the layers in `parent` take from it.
    fn read_group(&mut self, parent: &Element, group: &Layer) -> Result<(), Diagnostic> {
        let is_layer = |child: &&Element| ["layer", "objectgroup", "imagelayer", "group"].contains(&&*child.name);
        for element in parent.children.iter().filter(is_layer) {
            let mut layer = self.read_common(element, group)?;
            match element.name.as_str() {
                "layer" => layer.ids = Some(self.cells.read(element)?),
                "objectgroup" => {
                    let objects = element.all("object").map(|object| self.read_object(object, layer.offset));
                    layer.objects = objects.collect::<Result<_, _>>()?;
                    layer.sorts_objects = element.get("draworder") != Some("index");
                }
                "imagelayer" => {
                    layer.picture =
                        image(self.file, element).map(|image| Picture { image, crop: None, scale: Vec2::ONE });
                }
                _ => {
                    layer.groups.push(layer.name.as_str().into());
                    self.read_group(element, &layer)?;
                    continue;
                }
            }
            self.layers.push(layer);
        }
        Ok(())
    }

    fn read_common(&self, element: &Element, group: &Layer) -> Result<Layer, Diagnostic> {
        let file = self.file;
        if self.layers.len() == MAX_LAYERS {
            return Err(Diagnostic::error(
                file,
                Some(element.line),
                format!("there are more than {MAX_LAYERS} layers"),
            ));
        }
        let tint =
            element.get("tintcolor").and_then(color).map_or(Vec4::ONE, |it| Vec4::from(it.0.map(f32::from)) / 255.0);
        let opacity = number(file, element, "opacity", 1.0)?.clamp(0.0, 1.0);
        let opacity = if flag(element, "visible") == Some(false) { 0.0 } else { opacity };
        let mut layer = Layer {
            groups: group.groups.clone(),
            line: Some(element.line),
            offset: group.offset + pair(file, element, ["offsetx", "offsety"], Vec2::ZERO)?,
            tint: group.tint * tint * Vec4::ONE.with_w(opacity),
            has_parallax: group.has_parallax
                || pair(file, element, ["parallaxx", "parallaxy"], Vec2::ONE)? != Vec2::ONE,
            ..Layer::new(element.get("name").unwrap_or_default(), group.cell_size)
        };
        add_properties(file, element, &mut layer.properties)?;
        Ok(layer)
    }

    fn read_object(&mut self, element: &Element, offset: Vec2) -> Result<Object, Diagnostic> {
        let template = self.linked.template(self.file, element)?;
        let own_tile = element.parsed("gid").and_then(|id| Tile::from_global_id(&self.first_ids, id));
        let tile = own_tile.or(template.as_ref().and_then(|template| template.tile));
        let tileset = tile.map(|tile| &self.linked.tilesets[tile.tileset]);
        let info = tile.zip(tileset).and_then(|(tile, tileset)| tileset.tiles.get(&tile.index));

        self.inherited_bytes += template.as_ref().map_or(0, |template| template.bytes)
            + info.map_or(0, |info| info.class.len() + bytes_of(&info.properties));
        if self.inherited_bytes > MAX_INHERITED_BYTES {
            let message = format!("what the objects inherit comes to over {} MB", MAX_INHERITED_BYTES / MEGABYTE);
            return Err(Diagnostic::error(self.file, Some(element.line), message));
        }
        let own_size = info.and_then(|info| info.picture.as_ref()?.crop).map(|(_, size)| size);
        let mut object = Object {
            id: element.parsed("id").unwrap_or(0),
            line: Some(element.line),
            class: info.map(|info| info.class.clone()).unwrap_or_default(),
            properties: info.map(|info| info.properties.clone()).unwrap_or_default(),
            pos: offset + pair(self.file, element, ["x", "y"], Vec2::ZERO)?,
            rotation: Vec2::X,
            size: own_size.or(tileset.map(|tileset| tileset.tile_size)).unwrap_or_default(),
            tile,
            ..Object::default()
        };
        if let Some(template) = &template {
            overlay(&template.file, &template.object, &mut object)?;
        }
        overlay(self.file, element, &mut object)?;
        object.corner = -tileset.map_or(Vec2::ZERO, |tileset| tileset.anchor) * object.size;
        Ok(object)
    }
}

/// Changes what `element` says of an object, and leaves the rest as it was inherited.
fn overlay(file: &str, element: &Element, object: &mut Object) -> Result<(), Diagnostic> {
    if let Some(name) = element.get("name") {
        name.clone_into(&mut object.name);
    }
    if let Some(class) = class(element) {
        class.clone_into(&mut object.class);
    }
    object.size = pair(file, element, ["width", "height"], object.size)?;
    if element.get("rotation").is_some() {
        object.rotation = trig::direction(number(file, element, "rotation", 0.0)?.to_radians());
    }
    object.is_hidden = flag(element, "visible").map_or(object.is_hidden, |is_visible| !is_visible);
    for shape in &element.children {
        match shape.name.as_str() {
            "ellipse" => object.shape = Shape::Ellipse,
            "polygon" => object.shape = Shape::Polygon(points(file, shape)?),
            "polyline" => object.shape = Shape::Polyline(points(file, shape)?),
            "point" => object.size = Vec2::ZERO,
            _ => {}
        }
    }
    add_properties(file, element, &mut object.properties)
}

fn bytes_of(properties: &Properties) -> usize {
    let text = |property: &Property| if let Property::Value(Value::Text(text)) = property { text.len() } else { 0 };
    properties.iter().map(|(name, property)| name.len() + size_of::<Property>() + text(property)).sum()
}
