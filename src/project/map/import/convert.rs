//! Applies rules to an imported level: which cells get which symbol, and which objects are agents or areas.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::model::{ImportedLevel, Object};
use super::outline::Outline;
use super::placing::{OtherObjects, Placer, Role, assign_roles};
use super::rule::{Makes, Rule};
use crate::Diagnostic;
use crate::nav::Cell;
use crate::project::map::builder::{MapBuilder, check_size};
use crate::project::map::model::SpawnEntry;
use crate::project::{Limits, PLAYER_KIND};
use crate::sim::Level;

/// How often the rules may, in all, go over a map of the largest size.
const MAX_PASSES: usize = 128;

pub(super) struct Converted {
    pub builder: MapBuilder,
    /// The editor's cell that is (0, 0) in the map.
    origin: Cell,
    /// By layer, then by object.
    roles: Vec<Vec<Role>>,
}

impl Converted {
    pub fn has_walls(&self) -> bool {
        self.builder.level.symbols.contains(&Level::WALL)
    }

    pub fn ignored_objects<'a>(&self, level: &'a ImportedLevel) -> impl Iterator<Item = &'a Object> {
        level.objects().zip(self.roles.iter().flatten()).filter(|(_, role)| role.is_ignored()).map(|(object, _)| object)
    }

    /// Gives the map its level to draw, with the objects hidden that have become agents.
    pub fn keep_for_drawing(self, mut level: ImportedLevel) -> MapBuilder {
        let objects = level.layers.iter_mut().flat_map(|layer| &mut layer.objects);
        for (object, role) in objects.zip(self.roles.iter().flatten()) {
            // Whether a class is a kind is known only when the level is painted.
            object.is_hidden |= role.kind.as_ref().is_some_and(|kind| !role.is_by_class || kind == PLAYER_KIND);
        }
        level.origin = self.origin;
        MapBuilder { imported: Some(Arc::new(level)), ..self.builder }
    }
}

pub(super) fn convert(
    level: &ImportedLevel,
    rules: &[Rule],
    others: OtherObjects,
    limits: &Limits,
) -> Result<Converted, Diagnostic> {
    let mut budget = Budget { file: &level.file, steps_left: MAX_PASSES * limits.map_side.max(512).pow(2) };
    for rule in rules {
        budget.charge(rule.selector.layers(level).map(|(_, layer)| layer.item_count()).sum())?;
    }
    let roles = assign_roles(level, rules, others);
    let (origin, last) = extent(level, rules, &roles);
    let size = (last.as_i64vec2() - origin.as_i64vec2() + 1).as_u64vec2();
    check_size(&level.file, None, size.x, size.y, limits)?;
    let mut builder = MapBuilder::new(size.x as i32, size.y as i32, vec![Level::FLOOR; (size.x * size.y) as usize]);
    builder.problems.clone_from(&level.warnings);

    // By row and column, as a legend's enemies are.
    let mut tile_kinds = BTreeMap::new();
    for rule in rules.iter().filter(|rule| rule.makes != Makes::Area) {
        visit_cells(level, rule, (origin, last), &mut budget, |cell| {
            match (&rule.makes, builder.level.index(cell.saturating_sub(origin))) {
                (&Makes::Symbol(symbol), Some(index)) => builder.level.symbols[index] = symbol,
                (Makes::Kind(kind), Some(_)) if tile_kinds.len() <= limits.agents => {
                    tile_kinds.insert((cell.y, cell.x), kind);
                }
                _ => {}
            }
        })?;
    }
    if tile_kinds.len() > limits.agents {
        return Err(SpawnEntry::too_many(&level.file, None, limits));
    }

    let mut placer = Placer::new(level, &mut builder, origin, others);
    tile_kinds.into_iter().for_each(|((y, x), kind)| placer.place_tile(Cell::new(x, y), kind));
    placer.place_objects(&roles);
    Ok(Converted { builder, origin, roles })
}

/// The work that one level's rules may still do.
struct Budget<'a> {
    file: &'a str,
    steps_left: usize,
}

impl Budget<'_> {
    fn charge(&mut self, steps: usize) -> Result<(), Diagnostic> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or_else(|| {
            let problem = Diagnostic::error(self.file, None, "the rules go over too many cells");
            problem.with_hint("give each rule a `layer`, or raise `map_side` under [limits]")
        })?;
        Ok(())
    }
}

/// Visits the cell of each tile that the rule selects. One that makes a symbol also gets the cells that objects cover.
fn visit_cells(
    level: &ImportedLevel,
    Rule { selector, makes }: &Rule,
    extent: (Cell, Cell),
    budget: &mut Budget,
    mut visit: impl FnMut(Cell),
) -> Result<(), Diagnostic> {
    let makes_symbol = matches!(makes, Makes::Symbol(_));
    let mut cover = |outline: Outline, visit: &mut dyn FnMut(Cell)| {
        budget.charge(outline.cost(extent)).map(|()| outline.cover(extent, visit))
    };
    for (_, layer) in selector.layers(level) {
        for corner in selector.cells(level, layer) {
            if makes_symbol && layer.cell_size != level.cell_size {
                cover(Outline::of_rectangle(corner, layer.cell_size, level.cell_size), &mut visit)?;
            } else {
                visit(level.cell_at(corner + layer.cell_size / 2.0));
            }
        }
        for object in layer.objects.iter().filter(|it| makes_symbol && selector.selects_object(level, layer, it)) {
            cover(Outline::of(object, level.cell_size), &mut visit)?;
        }
    }
    Ok(())
}

/// The first and last cell. An infinite map runs from the editor's origin, so that cells keep their numbers unless
/// something lies left of it or above it.
fn extent(level: &ImportedLevel, rules: &[Rule], roles: &[Vec<Role>]) -> (Cell, Cell) {
    if let Some(size) = level.size {
        return (Cell::ZERO, size - 1);
    }
    let (mut first, mut last) = (Cell::ZERO, Cell::ZERO);
    let mut reach = |cell: Cell| (first, last) = (first.min(cell), last.max(cell));
    // With no written rules, only the layer of walls counts.
    let walls = rules.first().and_then(|rule| rule.selector.layer_index);
    for (index, layer) in level.layers.iter().enumerate() {
        let tiles = level.tiles(layer).filter(|_| walls.is_none_or(|walls| walls == index));
        tiles.for_each(|tile| reach(level.cell_at(tile.pos + layer.cell_size / 2.0)));
        for (object, role) in layer.objects.iter().zip(&roles[index]) {
            if role.is_terrain || role.is_area {
                <[Cell; 2]>::from(Outline::of(object, level.cell_size).bounds()).into_iter().for_each(&mut reach);
            }
            let points = object.points().filter(|_| role.is_route).into_iter().flatten();
            points.chain(role.kind.as_ref().map(|_| object.agent_pos())).for_each(|pos| reach(level.cell_at(pos)));
        }
    }
    (first, last)
}
