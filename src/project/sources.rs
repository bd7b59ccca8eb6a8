//! The text of every file of a project at one moment.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::map::{Format, links};
use super::text::clean;
use crate::diagnostic::{Diagnostic, suggest};

/// Takes store this, so its serialised form must stay readable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Source {
    Text(Arc<str>),
    Unreadable { problem: String },
}

/// Every file's text, by its path from the project's root with `/`. A file elsewhere has its whole path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Sources(Arc<BTreeMap<String, Source>>);

/// The files that differ between two [`Sources`]. `None` is a file that went away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Changes(BTreeMap<String, Option<Source>>);

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Drops the changes that empty or remove a file, and says whether there were any.
    pub(super) fn drop_losses(&mut self) -> bool {
        let all = self.0.len();
        self.0.retain(|_, source| source.as_ref().is_some_and(|source| *source != Source::Text("".into())));
        self.0.len() < all
    }
}

impl Sources {
    /// `None` if there is no such file; an error if it is too large or cannot be read.
    pub fn get(&self, path: &str) -> Option<Result<&Arc<str>, Diagnostic>> {
        self.0.get(path).map(|source| match source {
            Source::Text(text) => Ok(text),
            Source::Unreadable { problem } => Err(Diagnostic::error(path, None, problem)),
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn insert(&mut self, path: &str, text: &str) {
        Arc::make_mut(&mut self.0).insert(path.to_owned(), Source::Text(clean(text).into()));
    }

    pub(super) fn insert_problem(&mut self, path: &str, problem: String) {
        Arc::make_mut(&mut self.0).insert(path.to_owned(), Source::Unreadable { problem });
    }

    pub fn changes_from(&self, older: &Sources) -> Changes {
        let changed = self.0.iter().filter(|&(path, source)| older.0.get(path) != Some(source));
        let removed = older.0.keys().filter(|&path| !self.0.contains_key(path));
        let changed = changed.map(|(path, source)| (path.clone(), Some(source.clone())));
        Changes(changed.chain(removed.map(|path| (path.clone(), None))).collect())
    }

    pub fn apply(&mut self, changes: &Changes) {
        let files = Arc::make_mut(&mut self.0);
        for (path, source) in &changes.0 {
            match source {
                Some(source) => files.insert(path.clone(), source.clone()),
                None => files.remove(path),
            };
        }
    }

    /// The paths of the scenario tests.
    pub fn tests(&self) -> Vec<&str> {
        self.paths().filter(|path| between(path, "scripts/tests/", ".lua").is_some()).collect()
    }

    /// The names of the files `maps/NAME.toml`.
    pub fn maps(&self) -> Vec<&str> {
        self.paths().filter_map(|path| between(path, "maps/", ".toml")).collect()
    }

    /// The paths of all that can be played in `maps/`: its files, but for those that another imports.
    pub fn playable_maps(&self) -> Vec<&str> {
        let maps = || self.paths().filter(|path| path.starts_with("maps/") && Format::of(path).is_some());
        let imports = |path| Some(links(path, self.get(path)?.ok()?));
        let imported: Vec<String> = maps().filter_map(imports).flatten().collect();
        maps().filter(|path| !imported.iter().any(|import| import == path)).collect()
    }

    /// The path of the map that a user means. The error has no line: a caller that knows one sets the place.
    pub fn find_map(&self, name_or_path: &str) -> Result<String, Diagnostic> {
        let typed = resolve("", name_or_path);
        let in_maps = ["", ".toml", ".tmx", ".map"].map(|extension| format!("maps/{typed}{extension}"));
        let mut candidates = [typed.clone(), format!("{typed}.toml")].into_iter().chain(in_maps);
        candidates.find(|path| Format::of(path).is_some() && self.0.contains_key(path)).ok_or_else(|| {
            let files = self.paths().filter(|path| Format::of(path).is_some());
            let names: Vec<_> = files.filter_map(|path| path.strip_prefix("maps/")).map(without_extension).collect();
            let hint = match names.is_empty() {
                true => "add a file maps/NAME.toml, or give the path of a .toml, .map or .tmx file".to_owned(),
                false => suggest(without_extension(typed.strip_prefix("maps/").unwrap_or(&typed)), names),
            };
            Diagnostic::error("maps", None, format!("there is no map `{name_or_path}`")).with_hint(hint)
        })
    }

    /// One line of a file, counted from 1.
    pub fn line(&self, path: &str, line: u32) -> Option<&str> {
        self.get(path)?.ok()?.lines().nth(line.checked_sub(1)? as usize)
    }
}

fn between<'a>(path: &'a str, prefix: &str, suffix: &str) -> Option<&'a str> {
    path.strip_prefix(prefix)?.strip_suffix(suffix)
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

/// The path of the file that `from` calls `link`. It asks no file system, so a take resolves it the same way anywhere.
pub(super) fn resolve(from: &str, link: &str) -> String {
    let link = link.replace('\\', "/");
    let is_absolute = link.starts_with('/') || link.get(1..3) == Some(":/");
    let joined = match from.rsplit_once('/') {
        Some((folder, _)) if !is_absolute => format!("{folder}/{link}"),
        _ => link,
    };
    let relative = joined.trim_start_matches('/');
    let mut parts = Vec::new();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    joined[..joined.len() - relative.len()].to_owned() + &parts.join("/")
}
