//! Which Lua files require which.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::memory::FIRST_FILE_CATEGORY;

#[derive(Default)]
pub(super) struct Modules {
    /// Whether each file that `require` could name has a version that works, by path.
    pub usable: BTreeMap<String, bool>,
    /// The files that each file has required.
    pub needs: BTreeMap<String, BTreeSet<String>>,
    /// The text that each file runs.
    pub texts: BTreeMap<String, Arc<str>>,
    pub memory_categories: BTreeMap<String, u8>,
}

impl Modules {
    /// What a file's memory is counted under. Files share categories only when there are too few.
    pub fn memory_category(&mut self, file: &str) -> u8 {
        let next = self.memory_categories.len() % usize::from(u8::MAX - FIRST_FILE_CATEGORY);
        *self.memory_categories.entry(file.to_owned()).or_insert(FIRST_FILE_CATEGORY + next as u8)
    }

    /// The `files` and all that they require, at any depth.
    pub fn required_by(&self, files: impl IntoIterator<Item = String>) -> BTreeSet<String> {
        reachable(files, |file| self.needs.get(file).into_iter().flatten().cloned().collect())
    }

    /// The `files` and all that require them, at any depth.
    pub fn users_of(&self, files: impl IntoIterator<Item = String>) -> BTreeSet<String> {
        reachable(files, |file| {
            self.needs.iter().filter(|(_, needs)| needs.contains(file)).map(|(user, _)| user.clone()).collect()
        })
    }
}

/// The `starts` and every file that `neighbours` leads to from them.
fn reachable(starts: impl IntoIterator<Item = String>, neighbours: impl Fn(&str) -> Vec<String>) -> BTreeSet<String> {
    let (mut found, mut open) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(file) = open.pop() {
        if !found.contains(&file) {
            open.extend(neighbours(&file));
            found.insert(file);
        }
    }
    found
}
