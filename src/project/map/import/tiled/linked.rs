//! Tilesets and templates: what a map's tiles and objects inherit from. Each file is read once.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec2;

use super::attributes::{add_properties, class, image, number, pair};
use super::files::{is_linkable, parse};
use crate::Diagnostic;
use crate::project::map::import::model::{Picture, Tile, TileInfo, Tileset};
use crate::project::markup::Element;
use crate::project::paths::resolve;
use crate::project::text::excerpt;
use crate::project::{MAX_PROBLEMS, Sources};

/// Tilesets, and also templates, that one map may use.
const MAX_LINKS: usize = 1_024;

pub(super) struct Template {
    pub file: String,
    pub object: Element,
    pub tile: Option<Tile>,
    /// About what each object's copy of it takes.
    pub bytes: usize,
}

pub(super) struct Linked<'a> {
    sources: &'a Sources,
    /// The first stands in for tiles that no tileset has.
    pub tilesets: Vec<Tileset>,
    tileset_files: BTreeMap<String, usize>,
    templates: BTreeMap<String, Rc<Template>>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Linked<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let (tileset_files, templates, warnings) = Default::default();
        Self { sources, tilesets: vec![Tileset { first_id: 1, ..blank_tileset() }], tileset_files, templates, warnings }
    }

    /// Reads the tilesets of a map or a template, and gives each one's first global id there with its index.
    pub fn first_ids(&mut self, file: &str, parent: &Element) -> Result<Vec<(u32, usize)>, Diagnostic> {
        let mut first_ids = vec![(1, 0)];
        for tileset in parent.all("tileset") {
            first_ids.push((tileset.parsed("firstgid").unwrap_or(1), self.tileset(file, tileset)?));
        }
        first_ids.sort_by_key(|&(first, _)| first);
        Ok(first_ids)
    }

    fn tileset(&mut self, file: &str, element: &Element) -> Result<usize, Diagnostic> {
        let path = element.get("source").map(|link| resolve(file, link));
        if let Some(&index) = path.as_ref().and_then(|path| self.tileset_files.get(path)) {
            return Ok(index);
        }
        check_count(file, element, self.tilesets.len(), "tilesets")?;
        let tileset = match &path {
            Some(path) => self.open(file, element, path, "tileset").and_then(|root| read_tileset(path, &root)),
            None => read_tileset(file, element),
        };
        self.tilesets.push(tileset.unwrap_or_else(|problem| {
            // Walls need no tileset, so the map is still of use.
            let problem = Diagnostic::warning(problem.file, problem.line, problem.message);
            let problem = problem.with_hint("its tiles have no class, properties or images");
            self.warnings.extend((self.warnings.len() < MAX_PROBLEMS).then_some(problem));
            blank_tileset()
        }));
        self.tileset_files.extend(path.map(|path| (path, self.tilesets.len() - 1)));
        Ok(self.tilesets.len() - 1)
    }

    /// A template's own `template` is not followed, so there can be no circle.
    pub fn template(&mut self, file: &str, object: &Element) -> Result<Option<Rc<Template>>, Diagnostic> {
        let Some(path) = object.get("template").map(|link| resolve(file, link)) else { return Ok(None) };
        if !self.templates.contains_key(&path) {
            check_count(file, object, self.templates.len(), "templates")?;
            let root = self.open(file, object, &path, "template")?;
            let first_ids = self.first_ids(&path, &root)?;
            let object = root.children.into_iter().find(|child| child.name == "object").unwrap_or_default();
            let tile = object.parsed("gid").and_then(|id| Tile::from_global_id(&first_ids, id));
            let size =
                |it: &Element| it.text.len() + it.attributes.iter().map(|(a, b)| a.len() + b.len()).sum::<usize>();
            let bytes = object.descendants().into_iter().map(|part| size(part) + part.name.len()).sum();
            self.templates.insert(path.clone(), Rc::new(Template { file: path.clone(), object, tile, bytes }));
        }
        Ok(self.templates.get(&path).cloned())
    }

    /// The file at `path`, which `from` links to and whose root element must be `root`.
    fn open(&self, file: &str, from: &Element, path: &str, root: &str) -> Result<Element, Diagnostic> {
        let unusable = |why| Diagnostic::error(file, Some(from.line), format!("the {root} {} {why}", excerpt(path)));
        if !is_linkable(path) {
            return Err(unusable("is not saved as XML or JSON"));
        }
        let element = parse(path, self.sources.get(path).ok_or_else(|| unusable("is missing"))??, root)?;
        if element.name == root { Ok(element) } else { Err(unusable("holds something else")) }
    }
}

fn check_count(file: &str, element: &Element, count: usize, what: &str) -> Result<(), Diagnostic> {
    if count <= MAX_LINKS {
        return Ok(());
    }
    Err(Diagnostic::error(file, Some(element.line), format!("the map uses more than {MAX_LINKS} {what}")))
}

/// No rule's `tile` reaches it until the map gives it a first id.
fn blank_tileset() -> Tileset {
    Tileset { first_id: u32::MAX, anchor: Vec2::Y, ..Tileset::default() }
}

fn read_tileset(file: &str, element: &Element) -> Result<Tileset, Diagnostic> {
    let tiles = element.all("tile").map(|tile| Ok((tile.parsed("id").unwrap_or(0), read_tile(file, tile)?)));
    Ok(Tileset {
        image: image(file, element),
        tile_size: pair(file, element, ["tilewidth", "tileheight"], Vec2::ZERO)?,
        margin: number(file, element, "margin", 0.0)?,
        spacing: number(file, element, "spacing", 0.0)?,
        offset: element.child("tileoffset").map_or(Ok(Vec2::ZERO), |it| pair(file, it, ["x", "y"], Vec2::ZERO))?,
        anchor: anchor(element.get("objectalignment").unwrap_or_default()),
        tiles: tiles.collect::<Result<_, Diagnostic>>()?,
        ..blank_tileset()
    })
}

fn read_tile(file: &str, tile: &Element) -> Result<TileInfo, Diagnostic> {
    let whole = tile.child("image").map_or(Ok(Vec2::ZERO), |it| pair(file, it, ["width", "height"], Vec2::ZERO))?;
    let crop = (pair(file, tile, ["x", "y"], Vec2::ZERO)?, pair(file, tile, ["width", "height"], whole)?);
    let crop = Some(crop).filter(|(_, size)| size.min_element() > 0.0);
    let mut info = TileInfo {
        class: class(tile).unwrap_or_default().to_owned(),
        has_collision: tile.child("objectgroup").is_some_and(|shapes| shapes.child("object").is_some()),
        picture: image(file, tile).map(|image| Picture { image, crop, scale: Vec2::ONE }),
        ..TileInfo::default()
    };
    add_properties(file, tile, &mut info.properties)?;
    Ok(info)
}

fn anchor(alignment: &str) -> Vec2 {
    Vec2::from(match alignment {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ => [0.0, 1.0],
    })
}
