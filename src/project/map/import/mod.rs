//! Levels from Tiled and LDtk. A reader for each fills one model, and rules turn that into cells, agents and areas.

mod convert;
mod guess;
mod ldtk;
pub(in crate::project) mod model;
mod no_rules;
mod outline;
mod placing;
mod proposal;
mod rule;
mod selector;
mod tiled;

use std::collections::BTreeSet;

use self::convert::{Converted, convert};
use self::ldtk::LevelName;
use self::model::ImportedLevel;
use self::no_rules::WallsKey;
use self::placing::OtherObjects;
pub(crate) use self::proposal::{Proposal, Source};
use self::rule::{Makes, Rule, read_rules, warn_of_no_match};
use super::builder::MapBuilder;
use super::format::Format;
use super::legend::Legend;
use crate::Diagnostic;
use crate::project::document::Node;
use crate::project::{Limits, PLAYER_KIND, Sources};

pub(super) const IMPORTABLE: &str = "a Tiled (.tmx, .tmj, .json), LDtk (.ldtk) or Moving AI (.map) file";

/// The tilesets, templates and levels that a file of either editor needs.
pub(super) fn links(path: &str, text: &str) -> BTreeSet<String> {
    if ldtk::is_project(path, text) {
        ldtk::links(path, text)
    } else if Format::of(path) == Some(Format::Editor) || tiled::is_linkable(path) {
        tiled::links(path, text)
    } else {
        BTreeSet::new()
    }
}

fn read_level(
    path: &str,
    text: &str,
    level: Option<LevelName>,
    sources: &Sources,
    limits: &Limits,
) -> Result<ImportedLevel, Diagnostic> {
    if ldtk::is_project(path, text) {
        ldtk::read(path, text, level, sources, limits)
    } else {
        tiled::read(path, text, sources, limits)
    }
}

/// Reads a file that is played by its path, with no map's TOML.
pub(super) fn read_alone(path: &str, text: &str, sources: &Sources, limits: &Limits) -> Result<MapBuilder, Diagnostic> {
    let level = read_level(path, text, None, sources, limits)?;
    Ok(no_rules::convert(&level, None, limits)?.keep_for_drawing(level))
}

/// Reads the file that a map imports, as the map's `level`, `walls` and `[[convert]]` say.
pub(super) fn read(
    top: Node,
    (path, text): (&str, &str),
    legend: &Legend,
    sources: &Sources,
    limits: &Limits,
) -> Option<MapBuilder> {
    let (import, walls, wanted) = (top.get("import")?, top.get("walls"), top.get("level"));
    let name = top.optional("level", Node::text)?;
    let name = name.map(|name| LevelName { name, file: top.file(), line: wanted.map(|node| node.line) });
    let level = read_level(path, text, name, sources, limits).map_err(|problem| top.report(problem)).ok()?;
    if let Some(wanted) = wanted.filter(|_| !level.is_ldtk()) {
        wanted.warn("`level` names a level of an LDtk project", "remove it");
    }
    if let Some(walls) = walls.filter(|_| level.is_ldtk() || top.get("convert").is_some()) {
        walls.warn("`walls` is for a Tiled map with no [[convert]]", "write a rule with `layer` and symbol = \"#\"");
    }
    let converted = match top.get("convert") {
        Some(rules) => apply_rules(&level, read_rules(rules, legend), limits),
        None => {
            let (name, line) = (top.optional("walls", Node::text)?, walls.unwrap_or(import).line);
            no_rules::convert(&level, Some(WallsKey { name, file: top.file(), line }), limits)
        }
    };
    Some(converted.map_err(|problem| top.report(problem)).ok()?.keep_for_drawing(level))
}

fn apply_rules(level: &ImportedLevel, rules: Vec<(Rule, Node)>, limits: &Limits) -> Result<Converted, Diagnostic> {
    let (rules, tables): (Vec<Rule>, Vec<Node>) = rules.into_iter().unzip();
    let mut converted = convert(level, &rules, OtherObjects::Ignored, limits)?;
    for (rule, table) in rules.iter().zip(tables) {
        if !rule.makes_anything(level) {
            warn_of_no_match(level, &rule.selector, table);
        }
        if let (Makes::Kind(kind), Some(node)) = (&rule.makes, table.get("kind"))
            && kind != PLAYER_KIND
        {
            converted.builder.rule_kinds.push((kind.clone(), node.line));
        }
    }
    Ok(converted)
}
