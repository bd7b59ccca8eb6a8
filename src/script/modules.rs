//! Which Lua files require which.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(super) struct Modules {
    /// Whether each file that `require` could name has a version that works, by path.
    pub usable: BTreeMap<String, bool>,
    /// The files that each file has required.
    pub needs: BTreeMap<String, BTreeSet<String>>,
}

impl Modules {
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
