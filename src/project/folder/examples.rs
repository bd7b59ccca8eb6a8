//! The repository's own `config`, `scripts`, `maps` and `art`, built into the program, and copies of them.

use std::io;
use std::path::{self, Path};

use include_dir::{Dir, include_dir};

use super::scan::is_hidden;
use super::{Folder, create_file};
use crate::project::paths::resolve;

static FOLDERS: [(&str, Dir); 3] = [
    ("config", include_dir!("$CARGO_MANIFEST_DIR/config")),
    ("maps", include_dir!("$CARGO_MANIFEST_DIR/maps")),
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
];

static ART: Dir = include_dir!("$CARGO_MANIFEST_DIR/art");

pub(super) fn art(path: &str) -> Option<&'static [u8]> {
    Some(ART.get_file(path.strip_prefix("art/")?)?.contents())
}

/// Every source file's path and bytes, in order of path.
pub(super) fn files() -> Vec<(String, &'static [u8])> {
    let mut files = Vec::new();
    for (name, top) in &FOLDERS {
        let mut folders = vec![top];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files().filter(|file| !is_hidden(file.path())) {
                files.push((resolve("", &format!("{name}/{}", file.path().display())), file.contents()));
            }
        }
    }
    files.sort();
    files
}

impl Folder {
    /// What lets a text editor complete and check a project's scripts.
    pub const EDITOR_FILES: [(&str, &str); 3] = [
        (".luarc.json", include_str!("../../../.luarc.json")),
        ("types/foesmith.lua", include_str!("../../../types/foesmith.lua")),
        ("types/luau.lua", include_str!("../../../types/luau.lua")),
    ];

    /// Makes a project of the examples in a new or empty folder. It includes the same maps as this one.
    pub fn make_project(&self, to: &Path) -> io::Result<Self> {
        let root = path::absolute(to)?;
        if root.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(io::Error::other("the folder is not empty"));
        }
        Self::write_examples(&root, &Self::EDITOR_FILES)?;
        Ok(Self { root: Some(root), ..self.clone() })
    }

    /// Writes the examples and the `extra` (path, text) pairs under `to`, and never over a file.
    /// Returns the paths written and those left alone.
    pub fn write_examples(to: &Path, extra: &[(&str, &str)]) -> io::Result<(Vec<String>, Vec<String>)> {
        let (mut written, mut left_alone) = (Vec::new(), Vec::new());
        let extra = extra.iter().map(|&(path, text)| (path.to_owned(), text.as_bytes()));
        let art = ART.files().filter(|file| !is_hidden(file.path()));
        let art = art.map(|file| (format!("art/{}", file.path().display()), file.contents()));
        for (path, bytes) in files().into_iter().chain(art).map(|(path, bytes)| (path, bytes as &[u8])).chain(extra) {
            if create_file(&to.join(&path), bytes)? { written.push(path) } else { left_alone.push(path) }
        }
        Ok((written, left_alone))
    }
}
