//! Converts a level for which no rules are written: a Tiled map by its layer of walls, an LDtk level by a guess.

use super::convert::{self, Converted};
use super::guess::Guess;
use super::model::ImportedLevel;
use super::placing::OtherObjects;
use super::rule::{Makes, Rule};
use super::selector::Selector;
use crate::diagnostic::{Diagnostic, suggest};
use crate::project::map::legend::Legend;
use crate::project::map::model::{IMPORT_HINT, MANY_IGNORED, SIDE_VIEW_GRAVITY};
use crate::project::paths::has_extension;
use crate::project::text::excerpt;
use crate::project::{Limits, document};
use crate::sim::Level;

/// The `walls` of the map that imports a level. Without a `name`, `line` is that of its `import`.
#[derive(Clone, Copy)]
pub(super) struct WallsKey<'a> {
    pub name: Option<&'a str>,
    pub file: &'a str,
    pub line: u32,
}

/// `walls` is `None` for a file that is played by its path.
pub(super) fn convert(
    level: &ImportedLevel,
    walls: Option<WallsKey>,
    limits: &Limits,
) -> Result<Converted, Diagnostic> {
    if level.is_ldtk() {
        return Ok(with_warnings(by_guess(level, limits)?, level, None));
    }
    let (layer_index, layer_warning) = choose_layer(level, walls)?;
    let selector = Selector { layer_index, ..Selector::default() };
    let rule = layer_index.map(|_| Rule { selector, makes: Makes::Symbol(Level::WALL) });
    let converted = convert::convert(level, rule.as_slice(), OtherObjects::SpawnByClass, limits)?;
    // Release 0.1 played a `.tmx` file, so that must read as it did.
    if !converted.builder.has_floor()
        && walls.is_none()
        && !has_extension(&level.file, &["tmx"])
        && let Some(mut guessed) = by_guess(level, limits).ok().filter(|it| it.builder.has_floor() && it.has_walls())
    {
        guessed.builder.problems.push(warning(level, "its first layer leaves no floor, so its walls are a guess"));
        return Ok(guessed);
    }
    Ok(with_warnings(converted, level, layer_warning))
}

fn by_guess(level: &ImportedLevel, limits: &Limits) -> Result<Converted, Diagnostic> {
    let guess = Guess::of(level, &[]);
    let mut converted = convert::convert(level, &guess.rules, OtherObjects::SpawnByClass, limits)?;
    let legend = document::read(&level.file, &guess.legend(), |top| Some(Legend::read(top.get("legend")).tiles));
    converted.builder.level.legend.extend(legend.value.into_iter().flatten());
    converted.builder.level.gravity = if guess.side_view.is_some() { SIDE_VIEW_GRAVITY } else { 0.0 };
    Ok(converted)
}

fn warning(level: &ImportedLevel, message: &str) -> Diagnostic {
    Diagnostic::warning(&*level.file, None, message).with_hint(IMPORT_HINT)
}

/// Points to `foesmith import` if little came of the level. One with no floor is warned of as any map is.
fn with_warnings(mut converted: Converted, level: &ImportedLevel, layer_warning: Option<Diagnostic>) -> Converted {
    if !converted.builder.has_floor() {
        return converted;
    }
    let could_have_walls = converted.ignored_objects(level).any(|object| object.size.min_element() > 0.0)
        || level.layers.iter().any(|layer| layer.int_grid.is_some() || level.has_tiles(layer));
    if could_have_walls && !converted.has_walls() {
        converted.builder.problems.push(warning(level, "no cell is a wall"));
        return converted;
    }
    // A tile object with no name is scenery.
    let ignored = converted.ignored_objects(level).filter(|it| it.tile.is_none() || !it.name.is_empty()).count();
    if ignored >= MANY_IGNORED {
        converted.builder.problems.push(warning(level, &format!("{ignored} objects have no class, and are ignored")));
    }
    converted.builder.problems.extend(layer_warning);
    converted
}

/// The index of the layer of walls, and a warning if that is in doubt. A map of objects alone has none.
fn choose_layer(
    level: &ImportedLevel,
    walls: Option<WallsKey>,
) -> Result<(Option<usize>, Option<Diagnostic>), Diagnostic> {
    let (indices, names): (Vec<usize>, Vec<&str>) =
        level.layers.iter().enumerate().filter(|(_, it)| it.ids.is_some()).map(|(at, it)| (at, &*it.name)).unzip();
    let file = &level.file;
    if let Some(WallsKey { name: Some(name), file: from, line }) = walls {
        let error = |what| Diagnostic::error(from, Some(line), format!("{file} has {what} named `{}`", excerpt(name)));
        return match (0..names.len()).filter(|&at| names[at] == name).collect::<Vec<_>>()[..] {
            [] => Err(error("no tile layer").with_hint(suggest(name, &names))),
            [only] => Ok((Some(indices[only]), None)),
            _ => Err(error("several tile layers").with_hint("rename the others in Tiled")),
        };
    }
    let obvious = names.iter().position(|name| name.eq_ignore_ascii_case("walls"));
    let chosen = indices.get(obvious.unwrap_or(0)).copied();
    match walls {
        _ if obvious.is_some() || names.len() < 2 => Ok((chosen, None)),
        Some(WallsKey { file: from, line, .. }) => {
            let problem = Diagnostic::error(from, Some(line), format!("{file} has {} tile layers", names.len()));
            let choices = suggest("", &names);
            Err(problem.with_hint(format!("say which is solid with walls = \"NAME\": {choices}; or {IMPORT_HINT}")))
        }
        None => {
            let message =
                format!("of {} tile layers, the first (`{}`) is taken as the walls", names.len(), excerpt(names[0]));
            let problem = Diagnostic::warning(&**file, level.layers[indices[0]].line, message);
            Ok((chosen, Some(problem.with_hint(format!("name one `walls`, or {IMPORT_HINT}")))))
        }
    }
}
