//! Tiled's files, in XML or JSON, and the links between them.

use std::collections::BTreeSet;

use super::json;
use crate::Diagnostic;
use crate::project::markup::Element;
use crate::project::paths::{has_extension, resolve};

/// The root element, named as in XML. JSON that does not say what it holds is taken to hold `expected`.
pub(super) fn parse(file: &str, text: &str, expected: &str) -> Result<Element, Diagnostic> {
    if has_extension(file, &["tmx", "tsx", "tx"]) {
        return Element::from_xml(file, text);
    }
    let root = Element::from_json(file, text)?;
    let name = root.get("type").unwrap_or(expected).to_owned();
    Ok(json::as_xml(root, &name))
}

/// Whether this can be a tileset or a template. Nothing else that a map names is read, or ends up in a take.
pub(in crate::project::map) fn is_linkable(path: &str) -> bool {
    has_extension(path, &["tsx", "tx", "tsj", "tj", "json"])
}

/// The tilesets and templates that a map or a template refers to.
pub(in crate::project::map) fn links(path: &str, text: &str) -> BTreeSet<String> {
    let root = parse(path, text, "map").unwrap_or_default();
    let links = root.descendants().into_iter().filter_map(|element| match element.name.as_str() {
        "tileset" => element.get("source"),
        "object" => element.get("template"),
        _ => None,
    });
    links.map(|link| resolve(path, link)).filter(|link| is_linkable(link)).collect()
}
