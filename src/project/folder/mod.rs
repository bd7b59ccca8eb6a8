//! Where a project's files are: a folder on disk, or the examples built into the program.

mod examples;
mod save;
mod scan;
mod watcher;

use std::io;
use std::path::{self, Path, PathBuf};

pub(crate) use watcher::Watcher;

use super::map::Format;
use super::sources::resolve;
use super::{ENEMIES_FILE, GAME_FILE, Sources, Value};
use crate::Diagnostic;

#[derive(Clone, Debug)]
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
            return Ok(Self {
                root: std::env::current_dir().ok().filter(|here| is_project(here)),
                included: Vec::new(),
            });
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

    /// If a user's MAP argument is a file, anywhere, reads and watches it too. Returns what to give
    /// [`Sources::find_map`].
    pub fn include_map(&mut self, name_or_path: &str) -> String {
        let places = path::absolute(name_or_path).ok().into_iter().chain(self.on_disk(name_or_path));
        let Some(file) = places.filter(|_| Format::of(name_or_path).is_some()).find(|file| file.exists()) else {
            return name_or_path.to_owned();
        };
        let whole = resolve("", &file.to_string_lossy());
        let root = self.root().map(|root| resolve("", &root.to_string_lossy()) + "/");
        let path = root.and_then(|root| whole.strip_prefix(&root)).unwrap_or(&whole).to_owned();
        self.included.push(path.clone());
        path
    }

    /// The config, scripts and maps, and whatever the maps import.
    pub fn read(&self) -> Sources {
        scan::scan(self).sources
    }

    /// Starts watching for changes from now on. Call it before [`Folder::read`], and no save falls between the two.
    pub fn watch(&self) -> Result<Watcher, Diagnostic> {
        Watcher::start(self.clone())
    }

    /// Writes a kind's settings into its config file, keeps all else in that file, and returns the file's name.
    pub fn save_settings(&self, kind: &str, values: &[(String, Value)]) -> Result<String, Diagnostic> {
        save::save_settings(self.root(), kind, values)
    }

    /// Writes the examples and the `extra` (path, text) pairs under `to`, and never over a file.
    /// Returns the paths written and those left alone.
    pub fn write_examples(to: &Path, extra: &[(&str, &str)]) -> io::Result<(Vec<String>, Vec<String>)> {
        examples::write(to, extra)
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
        || holds("maps", "toml")
}
