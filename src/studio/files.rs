//! Watches the project's folder for saves, and writes drafts, settings and takes to it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io};

use super::art::ArtLoader;
use super::editor::Drafts;
use super::log::{MessageLog, NoticeKind, list_files};
use crate::project::{Changes, Folder, Sources, Value, Watcher};
use crate::session::Scene;

/// The newest so many are listed.
const MAX_TAKES: usize = 100;

pub(super) struct ProjectFiles {
    folder: Folder,
    watcher: Option<Watcher>,
    /// Whether the watcher may still deliver a snapshot from before our own last write.
    watcher_lags: bool,
    pub on_disk: Sources,
    /// What a new scene starts from: `on_disk` with the drafts over it, unless a take brought its own files.
    pub sources: Sources,
    pub drafts: Drafts,
    pub art: ArtLoader,
    /// As [`Self::list_takes`] last found them.
    pub takes: Arc<[PathBuf]>,
    /// The names of the scripts, from the one saved last.
    saved_scripts: Vec<String>,
    script_saves: u64,
}

impl ProjectFiles {
    pub fn open(folder: Folder, log: &mut MessageLog) -> Self {
        let watcher = folder.watch().inspect_err(|problem| log.notify(NoticeKind::Failure, problem.to_string())).ok();
        let (on_disk, art) = (folder.read(), ArtLoader::start(folder.clone()));
        let mut scripts: Vec<&str> = on_disk.paths().filter(|path| Sources::lua_stem(path).is_some()).collect();
        scripts.sort_by_cached_key(|path| Reverse(folder.root().and_then(|root| modified(&root.join(path)))));
        let saved_scripts = scripts.into_iter().filter_map(Sources::lua_stem).map(str::to_owned).collect();
        let (sources, drafts, takes) = (on_disk.clone(), Drafts::default(), Arc::default());
        Self {
            folder,
            art,
            watcher,
            watcher_lags: false,
            sources,
            on_disk,
            drafts,
            takes,
            saved_scripts,
            script_saves: 0,
        }
    }

    /// `None` for the built-in examples.
    pub fn root(&self) -> Option<&Path> {
        self.folder.root()
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Reads the disk without waiting for the watcher, and returns what has changed.
    pub fn read_again(&mut self, log: &mut MessageLog) -> Changes {
        self.watcher_lags = true;
        self.accept(self.folder.read(), log)
    }

    pub fn are_built_in(&self) -> bool {
        self.folder.root().is_none()
    }

    pub fn has_place(&self, path: &str) -> bool {
        self.folder.has_place(path)
    }

    /// Copies the built-in examples to a folder, which is the project from then on.
    pub fn make_project(&mut self, to: &Path, log: &mut MessageLog) -> io::Result<()> {
        let project = Self::open(self.folder.make_project(to)?, log);
        let old = std::mem::replace(self, project);
        (self.sources, self.drafts) = (old.sources, old.drafts);
        log.notify(NoticeKind::Success, format!("Made a project in {}", to.display()));
        Ok(())
    }

    /// What has been saved since the last call.
    pub fn saved(&mut self, log: &mut MessageLog) -> Option<Changes> {
        let mut now = self.watcher.as_mut()?.changed()?;
        if self.watcher_lags {
            let snapshot = std::mem::replace(&mut now, self.folder.read());
            self.watcher_lags = snapshot != now;
        }
        Some(self.accept(now, log)).filter(|changes| !changes.is_empty())
    }

    fn accept(&mut self, now: Sources, log: &mut MessageLog) -> Changes {
        let (before, changes) = (self.sources.clone(), now.changes_from(&self.on_disk));
        self.sources.apply(&changes);
        self.on_disk = now;
        let scripts = changes.paths().filter_map(Sources::lua_stem).filter(|script| !script.contains('/'));
        for script in scripts {
            self.saved_scripts.retain(|name| name != script);
            self.saved_scripts.insert(0, script.to_owned());
            self.script_saves += 1;
        }
        self.rebase_drafts(&changes.paths().collect::<Vec<_>>(), log);
        self.sources.changes_from(&before)
    }

    fn rebase_drafts(&mut self, paths: &[&str], log: &mut MessageLog) {
        let dropped = self.drafts.rebase(&mut self.sources, &self.on_disk, paths);
        dropped.into_iter().for_each(|message| log.notify(NoticeKind::Failure, message));
    }

    /// Writes these drafts over their files as those are now. Returns what others had changed meanwhile.
    pub fn save_drafts(&mut self, paths: &[String], log: &mut MessageLog) -> Changes {
        let (before, mut paths) = (self.sources.clone(), paths.iter().map(String::as_str).collect::<Vec<_>>());
        self.accept(self.folder.read(), log);
        // A take's files differ from the folder's although nothing has been saved.
        self.rebase_drafts(&paths, log);
        paths.retain(|path| {
            let saved = self.drafts.save(&self.folder, path);
            saved.inspect_err(|problem| log.notify(NoticeKind::Failure, problem.to_string())).is_ok()
        });
        if !paths.is_empty() {
            log.notify(NoticeKind::Success, format!("Saved {}", list_files(&paths)));
        }
        self.read_again(log);
        self.sources.changes_from(&before)
    }

    /// Writes the values and returns what that changed, or logs why it could not.
    pub fn save_settings(&mut self, kind: &str, values: &[(String, Value)], log: &mut MessageLog) -> Option<Changes> {
        match self.folder.save_settings(kind, values) {
            Ok(file) => {
                log.notify(NoticeKind::Success, format!("Saved {kind}'s settings to {file}"));
                Some(self.read_again(log))
            }
            Err(problem) => {
                log.notify(NoticeKind::Failure, problem.to_string());
                None
            }
        }
    }

    /// The kind that runs the script that was saved last, and a number that changes with each such save.
    pub fn last_saved_kind(&self, scene: &Scene) -> Option<(String, u64)> {
        let kinds = scene.kinds();
        let kind_of = |script: &String| {
            let running = kinds.iter().filter(|kind| scene.catalog().script_of(kind) == Some(script));
            running.min_by_key(|kind| *kind != script)
        };
        self.saved_scripts.iter().find_map(kind_of).map(|kind| (kind.clone(), self.script_saves))
    }

    /// With the built-in examples, takes are kept in the current folder.
    fn takes_root(&self) -> &Path {
        self.folder.root().unwrap_or(Path::new("."))
    }

    pub fn list_takes(&mut self) {
        let files =
            self.takes_root().join("takes").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut takes: Vec<PathBuf> = files.filter(|file| file.extension().is_some_and(|it| it == "take")).collect();
        takes.sort_by_cached_key(|file| Reverse((modified(file), file.clone())));
        self.takes = takes.into_iter().take(MAX_TAKES).collect();
    }

    pub fn save_take(&self, scene: &Scene, log: &mut MessageLog) {
        match self.write_take(scene) {
            Ok(file) => log.notify(NoticeKind::Success, format!("Saved {file}")),
            Err(error) => log.notify(NoticeKind::Failure, format!("Cannot save the take in takes/: {error}")),
        }
    }

    /// Uses the first free name such as `takes/lab-1.take`.
    pub fn write_take(&self, scene: &Scene) -> io::Result<String> {
        let root = self.takes_root();
        fs::create_dir_all(root.join("takes"))?;
        let map = Path::new(scene.map_name()).file_stem().unwrap_or_default().to_string_lossy();
        // A host's own level is `(tiles)`, which a shell would need quoted.
        let map = map.trim_matches(['(', ')']);
        let mut names = (1..).map(|number| format!("takes/{map}-{number}.take"));
        let file = names.find(|file| !root.join(file).exists()).unwrap_or_default();
        scene.take().save(&root.join(&file))?;
        Ok(file)
    }
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}
