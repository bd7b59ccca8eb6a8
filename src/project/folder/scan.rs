//! Reading a whole project into [`Sources`], within limits.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Folder, examples};
use crate::project::map::{Format, links};
use crate::project::paths::resolve;
use crate::project::text::{MEGABYTE, decode, describe, read_bytes};
use crate::project::{GAME_FILE, Limits, Sources, parse_game};

/// Files read from one project.
const MAX_FILES: usize = 4_096;
/// Files and folders of any sort looked at under one of `config`, `scripts` and `maps`.
const MAX_ENTRIES: usize = 50_000;
/// Levels of folders under one of them.
const MAX_DEPTH: usize = 16;
/// All files together may be this many times `file_mb`.
const TOTAL_SIZE_FACTOR: usize = 16;

pub(super) struct Scan<'a> {
    pub sources: Sources,
    /// Every folder in which a change could alter `sources`.
    pub folders: BTreeSet<PathBuf>,
    folder: &'a Folder,
    file_bytes: usize,
    total_bytes: usize,
    files: usize,
    /// Files whose imports are still to be read.
    unfollowed: Vec<String>,
}

pub(super) fn scan(folder: &Folder) -> Scan<'_> {
    let mut scan = Scan {
        sources: Sources::default(),
        folders: folder.root.iter().cloned().collect(),
        folder,
        file_bytes: Limits::default().file_bytes(),
        total_bytes: 0,
        files: 0,
        unfollowed: Vec::new(),
    };
    if let Some(root) = folder.root() {
        scan.read(GAME_FILE);
        scan.file_bytes = parse_game(&scan.sources).value.unwrap_or_default().limits.file_bytes();
        for top in ["config", "scripts", "maps"] {
            scan.walk(root, top);
        }
    } else {
        for (path, bytes) in examples::files() {
            scan.sources.insert(&path, &decode(bytes));
        }
    }
    for path in &folder.included {
        scan.read(path);
    }
    while let Some(path) = scan.unfollowed.pop() {
        let links = links(&path, scan.sources.text(&path).unwrap_or_default());
        for link in links.iter().take(MAX_FILES) {
            scan.read(link);
        }
    }
    scan
}

/// Editors' swap, backup and lock files, and hidden folders.
pub(super) fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#', '~']) || name.ends_with('~')
}

fn is_wanted(path: &str) -> bool {
    // Notepad likes to add `.txt`. Such a file is listed so that it can be warned of.
    let meant = path.strip_suffix(".txt").unwrap_or(path);
    match path.split('/').next() {
        Some("config") => meant.ends_with(".toml"),
        Some("scripts") => Sources::lua_stem(meant).is_some(),
        _ => Format::is_always_a_map(meant),
    }
}

impl Scan<'_> {
    fn walk(&mut self, root: &Path, top: &str) {
        let walk = WalkDir::new(root.join(top)).follow_links(true).max_depth(MAX_DEPTH).into_iter();
        let mut files = BTreeSet::new();
        for (count, entry) in walk.filter_entry(|entry| !is_hidden(entry.path())).enumerate() {
            if count == MAX_ENTRIES {
                let problem = format!("holds more than {MAX_ENTRIES} files and folders; move the others elsewhere");
                return self.sources.insert_problem(&format!("{top}/"), problem);
            }
            let Some(file) = entry.as_ref().map_or_else(|error| error.path(), |entry| Some(entry.path())) else {
                continue;
            };
            let path = resolve("", &file.strip_prefix(root).unwrap_or(file).to_string_lossy());
            match &entry {
                Ok(entry) if entry.file_type().is_dir() && entry.depth() == MAX_DEPTH => {
                    let problem = format!("is not read, since folders nest at most {MAX_DEPTH} deep");
                    self.sources.insert_problem(&format!("{path}/"), problem);
                }
                Ok(entry) if entry.file_type().is_dir() => drop(self.folders.insert(file.to_owned())),
                // A link back to a folder above adds nothing that has not been seen.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) if file.is_dir() => self.sources.insert_problem(&format!("{path}/"), error.to_string()),
                _ if is_wanted(&path) && !is_hidden(file) => drop(files.insert(path)),
                _ => {}
            }
        }
        for path in files {
            self.read(&path);
        }
    }

    fn read(&mut self, path: &str) {
        let Some(file) = self.folder.on_disk(path).filter(|_| self.sources.get(path).is_none()) else { return };
        self.files += 1;
        if self.files > MAX_FILES {
            let problem = format!("the project has more than {MAX_FILES} files; move some elsewhere");
            return self.sources.insert_problem("./", problem);
        }
        // Saving through a link changes the folder of its target. A missing file may come with its folder.
        let target = file.is_symlink().then(|| file.canonicalize().ok()).flatten();
        for file in target.iter().chain([&file]) {
            self.folders.extend(file.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned));
        }
        let raise = format!("raise `file_mb` under [limits] in {GAME_FILE}");
        let most_bytes = self.file_bytes.saturating_mul(TOTAL_SIZE_FACTOR);
        if self.total_bytes > most_bytes {
            let problem = format!("is not read, since the project is over {} MB; {raise}", most_bytes / MEGABYTE);
            return self.sources.insert_problem(path, problem);
        }
        match read_bytes(&file, self.file_bytes) {
            Ok(bytes) => {
                self.total_bytes += bytes.len();
                self.sources.insert(path, &decode(&bytes));
                self.unfollowed.push(path.to_owned());
            }
            Err(error) if error.kind() == ErrorKind::NotFound && !file.is_symlink() => {}
            Err(error) if error.kind() == ErrorKind::FileTooLarge && path != GAME_FILE => {
                self.sources.insert_problem(path, format!("{}; {raise}", describe(&error)));
            }
            Err(error) => self.sources.insert_problem(path, describe(&error)),
        }
    }
}
