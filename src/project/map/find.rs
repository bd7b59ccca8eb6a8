//! Which of a project's files are maps, and which one a user means.

use super::format::Format;
use super::read::links;
use crate::diagnostic::{Diagnostic, suggest};
use crate::project::Sources;
use crate::project::paths::{between, resolve};

impl Sources {
    /// The names of the files `maps/NAME.toml`.
    pub fn maps(&self) -> Vec<&str> {
        self.paths().filter_map(|path| between(path, "maps/", ".toml")).collect()
    }

    /// The paths of all that can be played in `maps/`: its files, but for those that another imports.
    pub fn playable_maps(&self) -> Vec<&str> {
        let maps = || self.paths().filter(|path| path.starts_with("maps/") && Format::is_always_a_map(path));
        let imports = |path| Some(links(path, self.text(path)?));
        let imported: Vec<String> = maps().filter_map(imports).flatten().collect();
        maps().filter(|path| !imported.iter().any(|import| import == path)).collect()
    }

    /// The path of the map that a user means. The error has no line: a caller that knows one sets the place.
    pub fn find_map(&self, name_or_path: &str) -> Result<String, Diagnostic> {
        let typed = resolve("", name_or_path);
        let in_maps = ["", ".toml", ".tmx", ".map"].map(|extension| format!("maps/{typed}{extension}"));
        let mut candidates = [typed.clone(), format!("{typed}.toml")].into_iter().chain(in_maps);
        candidates.find(|path| Format::of(path).is_some() && self.get(path).is_some()).ok_or_else(|| {
            let files = self.paths().filter(|path| Format::is_always_a_map(path));
            let names: Vec<_> = files.filter_map(|path| path.strip_prefix("maps/")).map(without_extension).collect();
            let hint = match names.is_empty() {
                true => "add a file maps/NAME.toml, or give the path of a map's file".to_owned(),
                false => suggest(without_extension(typed.strip_prefix("maps/").unwrap_or(&typed)), names),
            };
            Diagnostic::error("maps", None, format!("there is no map `{name_or_path}`")).with_hint(hint)
        })
    }
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}
