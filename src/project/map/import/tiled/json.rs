//! Tiled's JSON in the shape of its XML, so that one reader serves both and a map may link to files of either.

use std::collections::BTreeMap;

use crate::project::markup::Element;

/// `element` as the XML element `name` would be.
pub(super) fn as_xml(mut element: Element, name: &str) -> Element {
    let mut properties = Element::new("properties", element.line);
    let mut points = None::<(Element, String)>;
    // Before Tiled 1.2, tiles were tables by id, with their properties in a table of their own.
    let mut old_tiles = BTreeMap::<String, Element>::new();
    for mut child in std::mem::take(&mut element.children) {
        let key = std::mem::take(&mut child.name);
        let renamed = match (key.as_str(), child.is_listed) {
            ("properties", true) => {
                properties.children.push(Element { name: "property".to_owned(), ..child });
                continue;
            }
            ("properties", false) => {
                properties.children.extend(untyped_properties(&child));
                continue;
            }
            ("polygon" | "polyline", _) => {
                let (_, text) = points.get_or_insert_with(|| (Element::new(&key, child.line), String::new()));
                text.extend([child.get("x").unwrap_or("0"), ",", child.get("y").unwrap_or("0"), " "]);
                continue;
            }
            ("tiles" | "tileproperties", false) => {
                for part in child.children {
                    add_old_tile(&mut old_tiles, &key, part);
                }
                continue;
            }
            ("layers", _) => {
                // Any other is read as tiles, and so is refused rather than lost if it has none.
                let is_named_alike = |kind: &String| ["objectgroup", "imagelayer", "group"].contains(&kind.as_str());
                child.attributes.remove("type").filter(is_named_alike).unwrap_or_else(|| "layer".to_owned())
            }
            ("objects" | "tilesets" | "tiles" | "chunks", _) => key.trim_end_matches('s').to_owned(),
            _ => key,
        };
        element.children.push(as_xml(child, &renamed));
    }
    element.children.extend(old_tiles.into_values());
    element.children.extend(Some(properties).filter(|properties| !properties.children.is_empty()));
    if let Some((mut shape, text)) = points {
        shape.set("points", text);
        element.children.push(shape);
    }
    name.clone_into(&mut element.name);
    attributes_as_children(&mut element);
    element
}

fn attributes_as_children(element: &mut Element) {
    for shape in ["ellipse", "point"] {
        if element.get(shape) == Some("true") {
            element.children.push(Element::new(shape, element.line));
        }
    }
    if element.get("image").is_some() {
        let names =
            [("image", "source"), ("imagewidth", "width"), ("imageheight", "height"), ("transparentcolor", "trans")];
        let image = gather(element, "image", &names);
        element.children.push(image);
    }
    element.text = element.attributes.remove("data").unwrap_or_default();
    if element.name == "layer" {
        let mut data = gather(element, "data", &[("encoding", "encoding"), ("compression", "compression")]);
        data.text = std::mem::take(&mut element.text);
        data.children = element.children.extract_if(.., |child| child.name == "chunk").collect();
        element.children.push(data);
    }
}

/// A new element, made of attributes of `from` under new names.
fn gather(from: &mut Element, name: &str, attributes: &[(&str, &str)]) -> Element {
    let moved = attributes.iter().filter_map(|&(old, new)| Some((new.to_owned(), from.attributes.remove(old)?)));
    Element { attributes: moved.collect(), ..Element::new(name, from.line) }
}

fn untyped_properties(table: &Element) -> impl Iterator<Item = Element> {
    table.attributes.iter().map(|(name, value)| {
        let kind = match value.as_str() {
            "true" | "false" => "bool",
            text if text.parse().is_ok_and(f32::is_finite) => "float",
            _ => "string",
        };
        let attributes = [("name", name.as_str()), ("type", kind), ("value", value)];
        let attributes = attributes.map(|(key, text)| (key.to_owned(), text.to_owned())).into();
        Element { attributes, ..Element::new("property", table.line) }
    })
}

fn add_old_tile(tiles: &mut BTreeMap<String, Element>, table: &str, part: Element) {
    let tile = tiles.entry(part.name.clone()).or_insert_with(|| Element::new("tile", part.line));
    tile.set("id", &part.name);
    if table == "tileproperties" {
        tile.children
            .push(Element { children: untyped_properties(&part).collect(), ..Element::new("properties", part.line) });
    } else {
        let part = as_xml(part, "tile");
        tile.attributes.extend(part.attributes);
        tile.children.extend(part.children);
    }
}
