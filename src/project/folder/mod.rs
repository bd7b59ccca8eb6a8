//! Where a project's files are: a folder on disk, or the examples built into the program.

mod art_files;
mod examples;
mod save;
mod scan;
mod stamps;
mod watcher;
mod write;

use std::io;
use std::path::{self, Path, PathBuf};

pub(crate) use stamps::Stamps;
pub(crate) use watcher::Watcher;
pub(crate) use write::{check_writable, create_file, real_path, write_file, write_file_with};

use super::map::Format;
use super::paths::resolve;
use super::{ENEMIES_FILE, GAME_FILE, Sources};
use crate::Diagnostic;

/// The default is the built-in examples.
#[derive(Clone, Debug, Default)]
pub(crate) struct Folder {
    /// Absolute. `None` is the built-in examples.
    root: Option<PathBuf>,
    /// Maps that were named by path, as [`Sources`] calls them.
    included: Vec<String>,
}

impl Folder {
    /// Without a `root`: the current folder if it is a project, else the built-in examples.
    pub fn open(root: Option<&Path>) -> Result<Self, Diagnostic> {
        let Some(root) = root else {
            return Ok(Self { root: std::env::current_dir().ok().filter(|here| is_project(here)), ..Self::default() });
        };
        let unusable = |error: io::Error| {
            Diagnostic::error(root.display().to_string(), None, format!("cannot open this folder: {error}"))
                .with_hint("give the folder that holds scripts/ and maps/, or make one with `foesmith new`")
        };
        root.read_dir().map_err(unusable)?;
        Ok(Self { root: Some(path::absolute(root).map_err(unusable)?), included: Vec::new() })
    }

    /// `None` for the built-in examples.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// If a user's MAP argument is a file, anywhere, or the name of a level that is not read otherwise, reads and watches
    /// it too. Returns what to give [`Sources::find_map`].
    pub fn include_map(&mut self, name_or_path: &str) -> String {
        let places = path::absolute(name_or_path).ok().into_iter().chain(self.on_disk(name_or_path));
        let Some(file) = places.filter(|_| Format::of(name_or_path).is_some()).find(|file| file.exists()) else {
            let level = self.level_named(name_or_path);
            self.included.extend(level.clone());
            return level.unwrap_or_else(|| name_or_path.to_owned());
        };
        let whole = resolve("", &file.to_string_lossy());
        let root = self.root().map(|root| resolve("", &root.to_string_lossy()) + "/");
        let path = root.and_then(|root| whole.strip_prefix(&root)).unwrap_or(&whole).to_owned();
        self.included.push(path.clone());
        path
    }

    /// The path of a `.tmj` or `.ldtk` file in `maps/` with this name, unless the name finds another map.
    fn level_named(&self, name: &str) -> Option<String> {
        let mut paths = ["tmj", "ldtk"].into_iter().map(|extension| resolve("", &format!("maps/{name}.{extension}")));
        let path = paths.find(|path| self.on_disk(path).is_some_and(|file| file.is_file()))?;
        self.read().find_map(name).is_err().then_some(path)
    }

    /// The config, scripts and maps, and whatever the maps import.
    pub fn read(&self) -> Sources {
        scan::scan(self).sources
    }

    /// Where the files of `sources` are on disk.
    pub fn files(&self, sources: &Sources) -> Vec<PathBuf> {
        sources.paths().filter_map(|path| self.on_disk(path)).collect()
    }

    /// Starts watching for changes from now on. Call it before [`Folder::read`], and no save falls between the two.
    pub fn watch(&self) -> Result<Watcher, Diagnostic> {
        Watcher::start(self.clone())
    }

    /// Whether there is anywhere to save this file.
    pub fn has_place(&self, path: &str) -> bool {
        self.on_disk(path).is_some()
    }

    /// Where the file that [`Sources`] calls `path` is. `None` if it can only be a built-in one.
    fn on_disk(&self, path: &str) -> Option<PathBuf> {
        match &self.root {
            Some(root) => Some(root.join(path)),
            None => Path::new(path).is_absolute().then(|| path.into()),
        }
    }
}

/// Many folders have a `scripts` or a `config`, so their contents decide.
fn is_project(root: &Path) -> bool {
    let holds = |folder: &str, extension: &str| {
        let mut files = root.join(folder).read_dir().into_iter().flatten().flatten();
        files.any(|file| file.path().extension().is_some_and(|found| found == extension))
    };
    root.join(GAME_FILE).exists()
        || root.join(ENEMIES_FILE).exists()
        || holds("scripts", "lua")
        || holds("scripts", "luau")
        || holds("maps", "toml")
}
