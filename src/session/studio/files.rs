//! The studio's dealings with the user's folder: noticing saves, and writing settings and takes.

use std::path::Path;
use std::{fs, io};

use super::journal::{Journal, Tone};
use crate::project::{Changes, Folder, Sources, Value, Watcher};
use crate::session::Scene;

pub(super) struct Files {
    folder: Folder,
    watcher: Option<Watcher>,
    on_disk: Sources,
    /// What a new scene starts from: the same as `on_disk`, unless a take brought its own files.
    pub sources: Sources,
}

impl Files {
    pub fn open(folder: Folder, journal: &mut Journal) -> Self {
        let watcher = folder.watch().inspect_err(|problem| journal.tell(Tone::Bad, problem.to_string())).ok();
        let on_disk = folder.read();
        Self { folder, watcher, sources: on_disk.clone(), on_disk }
    }

    pub fn are_built_in(&self) -> bool {
        self.folder.root().is_none()
    }

    /// What has been saved since the last call.
    pub fn saved(&mut self) -> Option<Changes> {
        let now = self.watcher.as_mut()?.changed()?;
        Some(self.accept(now)).filter(|changes| !changes.is_empty())
    }

    fn accept(&mut self, now: Sources) -> Changes {
        let changes = now.changes_from(&self.on_disk);
        self.sources.apply(&changes);
        self.on_disk = now;
        changes
    }

    /// Writes the values and returns what that changed, or else tells why it could not.
    pub fn save_settings(&mut self, kind: &str, values: &[(String, Value)], journal: &mut Journal) -> Option<Changes> {
        match self.folder.save_settings(kind, values) {
            Ok(file) => {
                journal.tell(Tone::Good, format!("Saved {kind}'s settings to {file}"));
                Some(self.accept(self.folder.read()))
            }
            Err(problem) => {
                journal.tell(Tone::Bad, problem.to_string());
                None
            }
        }
    }

    pub fn save_take(&self, scene: &Scene, journal: &mut Journal) {
        match self.write_take(scene) {
            Ok(file) => journal.tell(Tone::Good, format!("Saved {file}")),
            Err(error) => journal.tell(Tone::Bad, format!("Cannot save the take in takes/: {error}")),
        }
    }

    /// Uses the first free name such as `takes/lab-1.take`.
    fn write_take(&self, scene: &Scene) -> io::Result<String> {
        let root = self.folder.root().unwrap_or(Path::new("."));
        fs::create_dir_all(root.join("takes"))?;
        let map = Path::new(scene.map_name()).file_stem().unwrap_or_default().to_string_lossy();
        let mut names = (1..).map(|number| format!("takes/{map}-{number}.take"));
        let file = names.find(|file| !root.join(file).exists()).unwrap_or_default();
        scene.take().save(&root.join(&file))?;
        Ok(file)
    }
}
