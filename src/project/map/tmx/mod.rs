//! Tiled's `.tmx` maps: one tile layer gives the walls, and objects give spawns and routes.

mod cells;
mod load;
mod objects;
mod xml;

use std::collections::BTreeSet;

use glam::Vec2;
use tiled::{ChunkData, Layer, LayerType, TileLayer};

use self::xml::Element;
use super::{Draft, check_size, wall_or_floor};
use crate::diagnostic::{Diagnostic, suggest};
use crate::nav::Cell;
use crate::project::sources::resolve;
use crate::project::text::excerpt;
use crate::project::{Limits, Sources};

/// How a map picks its layer of walls.
#[derive(Clone, Copy)]
pub(super) enum Walls<'a> {
    /// The file is played as it is, so nothing can name one.
    Bare,
    /// By `walls = "NAME"`, or for want of it by `import`, on this line of this file.
    Imported { name: Option<&'a str>, file: &'a str, line: u32 },
}

pub(super) fn read(
    file: &str,
    text: &str,
    walls: Walls,
    sources: &Sources,
    limits: &Limits,
) -> Result<Draft, Diagnostic> {
    let root = Element::parse(file, text)?;
    check_header(file, &root, limits)?;
    let mut problems = Vec::new();
    let chosen = choose_layer(file, &root, walls, &mut problems)?;
    let map = load::load(file, root, chosen, sources, limits, &mut problems)?;

    let filled: Vec<Cell> = map.layers().flat_map(filled_cells).collect();
    let mut placed = Vec::new();
    map.layers().for_each(|layer| objects::collect(layer, Vec2::ZERO, &mut placed));
    let (mut origin, mut last) = (Cell::ZERO, Cell::ZERO);
    if map.infinite() {
        // From Tiled's origin, so that cells keep their numbers unless something is drawn left of it or above it.
        for &cell in filled.iter().chain(placed.iter().flat_map(|placed| &placed.cells)) {
            (origin, last) = (origin.min(cell), last.max(cell));
        }
    } else {
        last = Cell::new(map.width as i32, map.height as i32) - 1;
    }
    let size = (last.as_i64vec2() - origin.as_i64vec2() + 1).as_u64vec2();
    check_size(file, None, size.x, size.y, limits)?;

    let mut draft = Draft::new(size.x as i32, size.y as i32, vec![wall_or_floor(false); (size.x * size.y) as usize]);
    draft.problems = problems;
    for cell in filled {
        if let Some(index) = draft.level.index(cell - origin) {
            draft.level.symbols[index] = wall_or_floor(true);
        }
    }
    let file = file.into();
    placed.into_iter().for_each(|placed| placed.add_to(&mut draft, &file, origin));
    Ok(draft)
}

/// The tilesets and templates that a map or a template refers to.
pub(super) fn links(path: &str, text: &str) -> BTreeSet<String> {
    let root = Element::parse(path, text).unwrap_or_default();
    let links = root.descendants().into_iter().filter_map(load::link).map(|link| resolve(path, link));
    links.filter(|link| is_linkable(link)).collect()
}

/// Whether this can be a tileset or a template. Nothing else that a map names is read, or ends up in a take.
pub(super) fn is_linkable(path: &str) -> bool {
    [".tsx", ".tx"].iter().any(|extension| path.to_ascii_lowercase().ends_with(extension))
}

fn check_header(file: &str, root: &Element, limits: &Limits) -> Result<(), Diagnostic> {
    let error = |message: String| Diagnostic::error(file, Some(root.line), message);
    if root.name != "map" {
        return Err(error(format!("a Tiled map starts with <map>, not <{}>", excerpt(&root.name))));
    }
    if let Some(orientation) = root.get("orientation").filter(|&orientation| orientation != "orthogonal") {
        let problem = error(format!("this map is {}, and only orthogonal maps can be imported", excerpt(orientation)));
        return Err(problem.with_hint("in Tiled, set Orientation under Map Properties"));
    }
    let number = |attribute| cells::number(file, root, attribute);
    if number("tilewidth")?.min(number("tileheight")?) <= 0 {
        return Err(error("a tile must be at least one pixel wide and high".to_owned()));
    }
    match root.get("infinite") {
        Some("1") => Ok(()),
        _ => {
            check_size(file, Some(root.line), number("width")?.unsigned_abs(), number("height")?.unsigned_abs(), limits)
        }
    }
}

fn tile_layers(parent: &Element) -> Vec<&Element> {
    let layers = parent.children.iter().flat_map(|child| match child.name.as_str() {
        "layer" => vec![child],
        "group" => tile_layers(child),
        _ => Vec::new(),
    });
    layers.collect()
}

/// The index of the walls among the tile layers. A map of objects alone has none.
fn choose_layer(
    file: &str,
    root: &Element,
    walls: Walls,
    problems: &mut Vec<Diagnostic>,
) -> Result<Option<usize>, Diagnostic> {
    let layers = tile_layers(root);
    let names: Vec<_> = layers.iter().map(|layer| layer.get("name").unwrap_or_default()).collect();
    if let Walls::Imported { name: Some(name), file: from, line } = walls {
        let error = |what| Diagnostic::error(from, Some(line), format!("{file} has {what} named `{}`", excerpt(name)));
        return match (0..names.len()).filter(|&index| names[index] == name).collect::<Vec<_>>()[..] {
            [] => Err(error("no tile layer").with_hint(suggest(name, &names))),
            [only] => Ok(Some(only)),
            _ => Err(error("several tile layers").with_hint("rename the others in Tiled")),
        };
    }
    let obvious = names.iter().position(|name| name.eq_ignore_ascii_case("walls"));
    if obvious.is_some() || names.len() < 2 {
        return Ok(obvious.or(names.first().map(|_| 0)));
    }
    match walls {
        Walls::Imported { file: from, line, .. } => {
            let problem = Diagnostic::error(from, Some(line), format!("{file} has {} tile layers", names.len()));
            Err(problem.with_hint(format!("say which is solid with walls = \"NAME\": {}", suggest("", &names))))
        }
        Walls::Bare => {
            let message =
                format!("of {} tile layers, the first (`{}`) is taken as the walls", names.len(), excerpt(names[0]));
            let problem = Diagnostic::warning(file, Some(layers[0].line), message);
            problems.push(problem.with_hint("name one `walls`, or import the file and set `walls`"));
            Ok(Some(0))
        }
    }
}

fn filled_cells(layer: Layer) -> Vec<Cell> {
    let rectangle =
        |width: u32, height: u32| (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| Cell::new(x, y)));
    match layer.layer_type() {
        LayerType::Group(group) => group.layers().flat_map(filled_cells).collect(),
        LayerType::Tiles(TileLayer::Finite(tiles)) => {
            rectangle(tiles.width(), tiles.height()).filter(|cell| tiles.get_tile(cell.x, cell.y).is_some()).collect()
        }
        LayerType::Tiles(TileLayer::Infinite(tiles)) => {
            let cells = tiles.chunks().flat_map(|((x, y), chunk)| {
                let corner = Cell::new(x * ChunkData::WIDTH as i32, y * ChunkData::HEIGHT as i32);
                let cells = rectangle(ChunkData::WIDTH, ChunkData::HEIGHT);
                cells.filter(move |cell| chunk.get_tile(cell.x, cell.y).is_some()).map(move |cell| corner + cell)
            });
            cells.collect()
        }
        LayerType::Objects(_) | LayerType::Image(_) => Vec::new(),
    }
}
