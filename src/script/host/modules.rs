//! Which Lua files require which.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Luau counts memory by category: the engine's, `world.shared`'s, and then one for each file.
pub(crate) const ENGINE_CATEGORY: u8 = 0;
pub(crate) const SHARED_CATEGORY: u8 = 1;
const FIRST_FILE_CATEGORY: u8 = 2;

/// Where other people's libraries are, which are plain Lua 5.1 and load only when required.
const VENDOR: &str = "scripts/vendor/";

#[derive(Default)]
pub(crate) struct Modules {
    /// Each file that `require` could name, by path, with the error if it has no version that works.
    pub usable: BTreeMap<String, Result<(), String>>,
    /// The files that each file has required.
    pub needs: BTreeMap<String, BTreeSet<String>>,
    /// The text that each file runs.
    pub texts: BTreeMap<String, Arc<str>>,
    pub memory_categories: BTreeMap<String, u8>,
}

impl Modules {
    pub fn is_vendored(path: &str) -> bool {
        path.starts_with(VENDOR)
    }

    /// The file that `require(name)` means. Libraries name each other without `vendor.`, so that is tried last.
    pub fn find(&self, name: &str) -> Option<(&String, &Result<(), String>)> {
        let stem = name.replace('.', "/");
        let in_folder = |folder| {
            let endings = [".lua", ".luau", "/init.lua", "/init.luau"];
            endings.iter().find_map(|ending| self.usable.get_key_value(&format!("{folder}{stem}{ending}")))
        };
        in_folder("scripts/").or_else(|| in_folder(VENDOR))
    }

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
