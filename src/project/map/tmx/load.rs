//! Loading a map through the `tiled` crate.
//!
//! That crate believes what a file claims: it allocates by stated sizes, unpacks without limit, and follows links
//! round in circles. So it is given a checked copy that holds only the walls, the objects and their tiles' classes.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::cells;
use super::xml::Element;
use crate::Diagnostic;
use crate::project::sources::resolve;
use crate::project::text::{MEGABYTE, excerpt};
use crate::project::{Limits, Sources};

/// Tilesets and templates that one map may use.
const MOST_LINKS: usize = 512;
/// Every object gets its own copy of its template.
const MOST_TEMPLATE_BYTES: usize = 32 * MEGABYTE;
const BLANK_TILESET: &str = r#"<tileset firstgid="1" tilecount="0" columns="1" tilewidth="1" tileheight="1"/>"#;

/// The `tiled` crate's view of `map`. Its only tile layer is the `walls`th, and each object's id is its line.
pub(super) fn load(
    file: &str,
    mut map: Element,
    walls: Option<usize>,
    sources: &Sources,
    limits: &Limits,
    problems: &mut Vec<Diagnostic>,
) -> Result<tiled::Map, Diagnostic> {
    let is_infinite = map.get("infinite") == Some("1");
    let (copies, names) = (Vec::new(), BTreeMap::new());
    let mut copier =
        Copier { sources, limits, problems, is_infinite, walls, copies, names, tilesets: 0, template_bytes: 0 };
    // Without a tileset, the crate would read every cell as empty.
    map.children.insert(0, Element::parse(file, BLANK_TILESET)?);
    map.set("version", "1");
    copier.reduce(file, &mut map)?;
    let name = copier.copies.len().to_string();
    let mut copies = copier.copies;
    copies.push(map.to_string());
    let reader = |path: &Path| {
        let copy = path.to_str().and_then(|name| copies.get(name.parse::<usize>().ok()?));
        copy.map(String::as_bytes).ok_or(io::Error::from(io::ErrorKind::NotFound))
    };
    tiled::Loader::with_reader(reader).load_tmx_map(name).map_err(|error| {
        Diagnostic::error(file, None, format!("this is not a valid Tiled map: {}", excerpt(&error.to_string())))
    })
}

/// The tileset or template that an element refers to, as it is written.
pub(super) fn link(element: &Element) -> Option<&str> {
    match element.name.as_str() {
        "tileset" => element.get("source"),
        "object" => element.get("template"),
        _ => None,
    }
}

struct Copier<'a> {
    sources: &'a Sources,
    limits: &'a Limits,
    problems: &'a mut Vec<Diagnostic>,
    is_infinite: bool,
    /// Tile layers still to pass before the one to keep.
    walls: Option<usize>,
    /// The crate knows each by its index.
    copies: Vec<String>,
    /// Indices in `copies`, by path and root element.
    names: BTreeMap<(String, &'static str), usize>,
    tilesets: usize,
    template_bytes: usize,
}

impl Copier<'_> {
    fn reduce(&mut self, file: &str, element: &mut Element) -> Result<(), Diagnostic> {
        let parent = element.name.clone();
        for mut child in std::mem::take(&mut element.children) {
            if self.keeps(&parent, &child) {
                if parent == "template" {
                    child.attributes.remove("template");
                }
                self.reduce(file, &mut child)?;
                element.children.push(child);
            }
        }
        if let Some(class) = element.attributes.remove("class") {
            element.set("type", class);
        }
        match parent.as_str() {
            "layer" => cells::check(file, element, self.is_infinite, self.limits)?,
            "tileset" => self.reduce_tileset(file, element)?,
            "object" => self.reduce_object(file, element)?,
            _ => {}
        }
        Ok(())
    }

    fn keeps(&mut self, parent: &str, child: &Element) -> bool {
        match (parent, child.name.as_str()) {
            ("map" | "group", "layer") => {
                let is_walls = self.walls == Some(0);
                self.walls = self.walls.and_then(|before| before.checked_sub(1));
                is_walls
            }
            ("properties", "property") => {
                ["string", "int", "float", "bool", "color"].contains(&child.get("type").unwrap_or("string"))
                    && child.get("value").is_some_and(|value| !value.is_empty())
            }
            ("map" | "group", "group" | "objectgroup")
            | ("map" | "template", "tileset")
            | ("objectgroup" | "template", "object")
            | ("object", "properties" | "polyline" | "polygon" | "point")
            | ("tileset", "tile")
            | ("layer", "data")
            | ("data", "chunk") => true,
            _ => false,
        }
    }

    fn reduce_tileset(&mut self, file: &str, tileset: &mut Element) -> Result<(), Diagnostic> {
        self.tilesets += 1;
        if self.tilesets + self.copies.len() > 2 * MOST_LINKS {
            return Err(too_many_links(file, tileset));
        }
        tileset.attributes.retain(|name, _| ["firstgid", "source", "objectalignment"].contains(&name.as_str()));
        if let Some(link) = tileset.attributes.remove("source") {
            let index = self.copy(file, tileset, &link, "tileset").unwrap_or_else(|problem| {
                // Walls need no tileset, so the map is still of use.
                let problem = Diagnostic::warning(problem.file, problem.line, problem.message);
                self.problems.push(problem.with_hint("objects get no class from this tileset's tiles"));
                self.names.insert((resolve(file, &link), "tileset"), self.copies.len());
                self.copies.push(BLANK_TILESET.to_owned());
                self.copies.len() - 1
            });
            tileset.children.clear();
            tileset.text.clear();
            tileset.set("source", index);
        } else {
            for (name, value) in [("tilecount", 0), ("columns", 1), ("tilewidth", 1), ("tileheight", 1)] {
                tileset.set(name, value);
            }
        }
        Ok(())
    }

    fn reduce_object(&mut self, file: &str, object: &mut Element) -> Result<(), Diagnostic> {
        object.set("id", object.line);
        if let Some(link) = object.attributes.remove("template") {
            let index = self.copy(file, object, &link, "template")?;
            object.set("template", index);
            self.template_bytes += self.copies[index].len();
            if self.template_bytes > MOST_TEMPLATE_BYTES {
                let message = format!("the objects' templates come to over {} MB", MOST_TEMPLATE_BYTES / MEGABYTE);
                return Err(Diagnostic::error(file, Some(object.line), message));
            }
        }
        Ok(())
    }

    /// Makes the copy of a linked file, whose root element must be `root`.
    fn copy(&mut self, file: &str, from: &Element, link: &str, root: &'static str) -> Result<usize, Diagnostic> {
        let name = (resolve(file, link), root);
        if let Some(&index) = self.names.get(&name) {
            return Ok(index);
        }
        if self.copies.len() >= MOST_LINKS {
            return Err(too_many_links(file, from));
        }
        let path = name.0.as_str();
        let unusable = |why| Diagnostic::error(file, Some(from.line), format!("the {root} {} {why}", excerpt(path)));
        if !super::is_linkable(path) {
            return Err(unusable("is not saved as XML (.tsx or .tx)"));
        }
        let mut element = Element::parse(path, self.sources.get(path).ok_or_else(|| unusable("is missing"))??)?;
        if element.name != root {
            return Err(unusable("holds something else"));
        }
        element.attributes.remove("source");
        self.reduce(path, &mut element)?;
        self.copies.push(element.to_string());
        self.names.insert(name, self.copies.len() - 1);
        Ok(self.copies.len() - 1)
    }
}

fn too_many_links(file: &str, element: &Element) -> Diagnostic {
    Diagnostic::error(file, Some(element.line), format!("the map uses more than {MOST_LINKS} tilesets and templates"))
}
