//! Tiled's ways of writing numbers, flags, colours, images and properties.

use glam::Vec2;

use crate::Diagnostic;
use crate::project::Value;
use crate::project::map::import::model::{ImageFile, Properties, Property};
use crate::project::markup::Element;
use crate::project::paths::resolve;
use crate::project::text::excerpt;
use crate::sim::Color;

/// Pixels. No real place or size comes near, and sums of them stay finite.
const LARGEST: f32 = 1e9;

fn needs(file: &str, element: &Element, wanted: &str, attribute: &str) -> Diagnostic {
    let message = format!("the {} needs {wanted} for `{}`", excerpt(&element.name), excerpt(attribute));
    Diagnostic::error(file, Some(element.line), message).with_hint("save the file again from Tiled")
}

pub(super) fn whole(file: &str, element: &Element, attribute: &str) -> Result<i64, Diagnostic> {
    element.parsed(attribute).ok_or_else(|| needs(file, element, "a whole number", attribute))
}

fn parse_number(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.abs() <= LARGEST)
}

pub(super) fn number(file: &str, element: &Element, attribute: &str, default: f32) -> Result<f32, Diagnostic> {
    element
        .get(attribute)
        .map_or(Some(default), parse_number)
        .ok_or_else(|| needs(file, element, "a number", attribute))
}

pub(super) fn pair(file: &str, element: &Element, [x, y]: [&str; 2], default: Vec2) -> Result<Vec2, Diagnostic> {
    Ok(Vec2::new(number(file, element, x, default.x)?, number(file, element, y, default.y)?))
}

/// A polygon's or polyline's. There is at least one.
pub(super) fn points(file: &str, shape: &Element) -> Result<Vec<Vec2>, Diagnostic> {
    let point =
        |text: &str| text.split_once(',').and_then(|(x, y)| Some(Vec2::new(parse_number(x)?, parse_number(y)?)));
    let points: Option<Vec<_>> = shape.get("points").unwrap_or_default().split_whitespace().map(point).collect();
    points.filter(|points| !points.is_empty()).ok_or_else(|| needs(file, shape, "pairs of numbers", "points"))
}

pub(super) fn flag(element: &Element, attribute: &str) -> Option<bool> {
    element.get(attribute).map(|text| ["1", "true"].contains(&text))
}

/// `#RRGGBB` or `#AARRGGBB`.
pub(super) fn color(text: &str) -> Option<Color> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(Color([red, green, blue, if digits.len() > 6 { alpha } else { u8::MAX }]))
}

/// Tiled 1.9 wrote `class` where other releases write `type`.
pub(super) fn class(element: &Element) -> Option<&str> {
    ["class", "type"].into_iter().filter_map(|name| element.get(name)).map(str::trim).find(|class| !class.is_empty())
}

pub(super) fn image(file: &str, parent: &Element) -> Option<ImageFile> {
    let image = parent.child("image")?;
    let path = resolve(file, image.get("source").filter(|source| !source.is_empty())?);
    Some(ImageFile { path, transparent: image.get("trans").and_then(color) })
}

/// Lays the properties of `element` over those that it inherits.
pub(super) fn add_properties(file: &str, element: &Element, properties: &mut Properties) -> Result<(), Diagnostic> {
    for property in element.all("properties").flat_map(|list| list.all("property")) {
        let name = property.get("name").unwrap_or_default();
        // Text of several lines is the element's own.
        let text = property.get("value").unwrap_or(&property.text);
        let value = match property.get("type").unwrap_or("string") {
            // Empty text is how a new property starts, so it counts only where it replaces something.
            "string" if !text.is_empty() || properties.contains_key(name) => Some(Value::Text(text.to_owned())),
            _ if text.is_empty() => {
                properties.remove(name);
                continue;
            }
            "bool" => text.parse().ok().map(Value::Bool),
            "int" => text.parse::<i64>().ok().map(|number| Value::Number(number as f64)),
            "float" => text.parse().ok().map(Value::from_f32),
            "color" => color(text).map(|color| Value::Text(color.to_string())),
            "object" => {
                properties.insert(name.to_owned(), Property::Object(text.parse().unwrap_or(0)));
                continue;
            }
            _ => continue,
        };
        let value = value.ok_or_else(|| needs(file, property, "a value of its type", name))?;
        properties.insert(name.to_owned(), Property::Value(value));
    }
    Ok(())
}
