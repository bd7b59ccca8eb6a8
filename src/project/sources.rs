//! The text of every file of a project at one moment.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::patch;
use super::paths::{between, resolve};
use super::text::{clean, decode};
use crate::Diagnostic;

/// Shorter texts are stored whole, where a person can read them.
const MIN_PATCHED_BYTES: usize = 1024;

/// Takes store this, so its serialised form must stay readable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Content {
    Text(Arc<str>),
    Unreadable {
        problem: String,
    },
    /// Only between [`Changes::pack`] and [`Changes::unpack`].
    Patch {
        patch: String,
    },
}

/// Every file's text, by its path from the project's root with `/`. A file elsewhere has its whole path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Sources(Arc<BTreeMap<String, Content>>);

/// The files that differ between two [`Sources`]. `None` is a file that went away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Changes(BTreeMap<String, Option<Content>>);

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Replaces each long text with its difference from the one in `older`.
    pub fn pack(&mut self, older: &Sources) {
        for (path, content) in &mut self.0 {
            if let (Some(Content::Text(text)), Some(Content::Text(older))) = (&*content, older.0.get(path))
                && text.len() >= MIN_PATCHED_BYTES
                && let Ok(patch) = patch::make(older, text)
            {
                *content = Some(Content::Patch { patch });
            }
        }
    }

    /// Undoes [`Changes::pack`], using up `bytes_left`. The error is the path of a file that cannot be restored.
    pub fn unpack(&mut self, older: &Sources, bytes_left: &mut u64) -> Result<(), String> {
        for (path, content) in &mut self.0 {
            if let Some(Content::Patch { patch }) = content {
                let text = older.text(path).and_then(|older| patch::apply(older, patch, *bytes_left)).ok_or(path)?;
                *bytes_left -= text.len() as u64;
                *content = Some(Content::Text(text.into()));
            }
        }
        Ok(())
    }

    /// Drops the changes that empty or remove a file, and says whether there were any.
    pub(super) fn drop_losses(&mut self) -> bool {
        let all = self.0.len();
        self.0.retain(|_, content| content.as_ref().is_some_and(|content| *content != Content::Text("".into())));
        self.0.len() < all
    }
}

impl Sources {
    /// `None` if there is no such file; an error if it is too large or cannot be read.
    pub fn get(&self, path: &str) -> Option<Result<&Arc<str>, Diagnostic>> {
        self.0.get(path).map(|content| match content {
            Content::Text(text) => Ok(text),
            Content::Unreadable { problem } => Err(Diagnostic::error(path, None, problem)),
            Content::Patch { .. } => Err(Diagnostic::error(path, None, "this file is damaged in the take")),
        })
    }

    /// `None` if there is no such file, or it cannot be read.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.get(path)?.ok().map(|text| &**text)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn insert(&mut self, path: &str, text: &str) {
        Arc::make_mut(&mut self.0).insert(path.to_owned(), Content::Text(clean(text).into()));
    }

    pub fn remove(&mut self, path: &str) {
        Arc::make_mut(&mut self.0).remove(path);
    }

    /// Adds a file that did not come from the disk, as if it had.
    pub fn insert_file(&mut self, path: &str, bytes: &[u8]) {
        self.insert(&resolve("", path), &decode(bytes));
    }

    pub(super) fn insert_problem(&mut self, path: &str, problem: String) {
        Arc::make_mut(&mut self.0).insert(path.to_owned(), Content::Unreadable { problem });
    }

    pub fn changes_from(&self, older: &Sources) -> Changes {
        let changed = self.0.iter().filter(|&(path, content)| older.0.get(path) != Some(content));
        let removed = older.0.keys().filter(|&path| !self.0.contains_key(path));
        let changed = changed.map(|(path, content)| (path.clone(), Some(content.clone())));
        Changes(changed.chain(removed.map(|path| (path.clone(), None))).collect())
    }

    pub fn apply(&mut self, changes: &Changes) {
        let files = Arc::make_mut(&mut self.0);
        for (path, content) in &changes.0 {
            match content {
                Some(content) => files.insert(path.clone(), content.clone()),
                None => files.remove(path),
            };
        }
    }

    /// The path of a Lua file without `scripts/` and its ending. A `.d.luau` file only declares types for an editor.
    pub fn lua_stem(path: &str) -> Option<&str> {
        between(path, "scripts/", ".lua").or(between(path, "scripts/", ".luau").filter(|stem| !stem.ends_with(".d")))
    }

    /// A script's name as a user may type it, without the folder or the ending that they may have added.
    pub fn script_name(typed: &str) -> &str {
        typed.trim_start_matches("scripts/").trim_end_matches(".luau").trim_end_matches(".lua")
    }

    pub fn is_test(path: &str) -> bool {
        Self::lua_stem(path).is_some_and(|stem| stem.starts_with("tests/"))
    }

    /// The paths of the scenario tests.
    pub fn tests(&self) -> Vec<&str> {
        self.paths().filter(|path| Self::is_test(path)).collect()
    }

    /// One line of a file, counted from 1.
    pub fn line(&self, path: &str, line: u32) -> Option<&str> {
        self.text(path)?.lines().nth(line.checked_sub(1)? as usize)
    }
}
