//! Saving all that is unsaved, and asking before any of it would be lost.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::check_file_name;
use crate::nav::Cell;
use crate::project::new_map_text;
use crate::session::Edit;
use crate::studio::{NoticeKind, Studio};

/// What the user has asked for that ends the run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Leaving {
    Quit,
    Restart,
    OpenMap(String),
    OpenTake(PathBuf),
    NewMap { name: String, size: Cell, side_view: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    /// Leaving would lose these. They cannot be saved if they only lie over an import.
    Unsaved { leaving: Leaving, losses: Vec<String>, can_save: bool },
    /// The built-in examples have no folder to save in. `failure` is why the last answer did not do.
    Project { leaving: Option<Leaving>, failure: Option<String> },
}

pub(crate) enum Answer {
    Save,
    Discard,
    Cancel,
    /// Makes a project of the examples in this folder, and saves there. It may start with `~`.
    Folder(String),
}

impl Studio {
    pub(super) fn unsaved(&self) -> Vec<String> {
        let sliders = self.tuned_kinds().into_iter().map(|kind| format!("{kind}'s settings"));
        self.files.drafts.unsaved().map(str::to_owned).chain(sliders).collect()
    }

    fn tuned_kinds(&self) -> BTreeSet<String> {
        self.timeline.tunings().iter().map(|tuning| tuning.kind.clone()).collect()
    }

    /// Asks first, if anything would be lost. Drafts outlast a restart, and sliders a change of map too.
    pub(in crate::studio) fn leave(&mut self, leaving: Leaving) {
        let path = self.map_path();
        let mut losses = match &leaving {
            // Its sliders are the take's own, and no answer would be heard until it is open.
            Leaving::Quit if self.opening.is_some() => Vec::new(),
            Leaving::Quit | Leaving::OpenTake(_) => self.unsaved(),
            Leaving::Restart => Vec::new(),
            Leaving::OpenMap(name) if name == self.timeline.latest().map_name() => Vec::new(),
            _ => self.files.drafts.unsaved().filter(|&unsaved| unsaved == path).map(str::to_owned).collect(),
        };
        let can_save = !losses.is_empty();
        losses
            .extend(self.editor.has_unsavable_edits.then(|| "changes to the import, which cannot be saved".to_owned()));
        match losses.is_empty() {
            true => self.go(leaving),
            false => self.editor.question = Some(Question::Unsaved { leaving, losses, can_save }),
        }
    }

    fn go(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::Quit => self.editor.has_quit = true,
            Leaving::Restart => self.restart(),
            Leaving::OpenMap(name) => self.open_map(name),
            Leaving::OpenTake(path) => return self.open_take(path),
            Leaving::NewMap { name, size, side_view } => {
                if let Err(reason) = check_file_name(&name, self.files.sources.maps()) {
                    return self.log.notify(NoticeKind::Failure, reason);
                }
                let side = self.timeline.latest().config().limits.map_side as i32;
                let text = new_map_text(size.min(Cell::splat(side)), side_view);
                self.files.drafts.create(&mut self.files.sources, &format!("maps/{name}.toml"), &text);
                self.open_map(name);
            }
        }
        self.editor.has_unsavable_edits = false;
    }

    pub(in crate::studio) fn answer(&mut self, answer: Answer) {
        match (self.editor.question.take(), answer) {
            (Some(Question::Unsaved { leaving, .. }), Answer::Save) => self.save_all(Some(leaving)),
            (Some(Question::Unsaved { leaving, can_save, .. }), Answer::Discard) => {
                let path = self.map_path();
                // A take replaces all drafts once it has loaded. If it does not load, they stay.
                if can_save && !matches!(leaving, Leaving::OpenTake(_)) {
                    self.files.drafts.discard(&mut self.files.sources, &path);
                }
                self.go(leaving);
            }
            (Some(Question::Project { leaving, .. }), Answer::Folder(folder)) => {
                match self.files.make_project(&typed_path(&folder), &mut self.log) {
                    Ok(()) => self.save_all(leaving),
                    Err(error) => {
                        let failure = Some(format!("Cannot make a project there: {error}"));
                        self.editor.question = Some(Question::Project { leaving, failure });
                    }
                }
            }
            _ => (),
        }
    }

    /// Writes every draft and every slider. It leaves only if that has worked.
    pub(in crate::studio) fn save_all(&mut self, leaving: Option<Leaving>) {
        let (paths, kinds) = (self.files.drafts.unsaved().map(str::to_owned).collect::<Vec<_>>(), self.tuned_kinds());
        // A map that was named by its path has a place even without a project.
        let has_place = kinds.is_empty() && !paths.is_empty() && paths.iter().all(|path| self.files.has_place(path));
        if self.files.are_built_in() && !has_place {
            return self.offer_project(leaving);
        }
        if paths.is_empty() && kinds.is_empty() && leaving.is_none() {
            return self.log.notify(NoticeKind::Info, "There is nothing to save");
        }
        self.save_drafts(&paths);
        kinds.iter().for_each(|kind| self.save_settings(kind));
        if let Some(leaving) = leaving.filter(|_| self.unsaved().is_empty()) {
            self.go(leaving);
        }
    }

    pub(in crate::studio) fn offer_project(&mut self, leaving: Option<Leaving>) {
        self.editor.question = Some(Question::Project { leaving, failure: None });
    }

    pub(super) fn save_drafts(&mut self, paths: &[String]) {
        let changes = self.files.save_drafts(paths, &mut self.log);
        if !changes.is_empty() {
            self.edit(Edit::Reload(changes));
        }
    }
}

fn typed_path(typed: &str) -> PathBuf {
    let path = PathBuf::from(typed.trim());
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    in_home.unwrap_or(path)
}
