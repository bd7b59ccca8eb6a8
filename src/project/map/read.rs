//! Hands a map's file to the reader of its format.

use std::collections::BTreeSet;

use super::format::Format;
use super::model::Map;
use super::{import, moving_ai, native};
use crate::Diagnostic;
use crate::project::paths::resolve;
use crate::project::{Limits, Parsed, Sources, document};

/// Reads a `.toml` map, or a file of another program as it is.
pub(crate) fn parse_map(sources: &Sources, path: &str, limits: &Limits) -> Parsed<Map> {
    let text = match sources.get(path) {
        Some(Ok(text)) => text,
        Some(Err(problem)) => return Parsed::failed(problem),
        None => return Parsed::failed(Diagnostic::error(path, None, "there is no such file")),
    };
    let built = match Format::of(path) {
        Some(Format::MovingAi) => moving_ai::read(path, text, limits),
        Some(Format::Editor) => import::read_alone(path, text, sources, limits),
        _ => return document::read(path, text, |top| native::read(top, sources, limits)),
    };
    match built.map(|builder| builder.finish(path)) {
        Ok((map, problems)) => Parsed { value: Some(map), problems },
        Err(problem) => Parsed::failed(problem),
    }
}

/// The paths of the other files that this one needs.
pub(in crate::project) fn links(path: &str, text: &str) -> BTreeSet<String> {
    if Format::of(path) != Some(Format::Native) {
        return import::links(path, text);
    }
    if !text.contains("import") {
        return BTreeSet::new();
    }
    let import = document::read(path, text, |top| Some(resolve(path, top.get("import")?.text()?.trim()))).value;
    import.into_iter().filter(|import| Format::of_import(import).is_some()).collect()
}
