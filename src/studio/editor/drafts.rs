//! Drafts: the files that the editor has changed or made, with their undo history, until they are saved.
//!
//! A draft's text lies over its file in the project's [`Sources`], so a scene takes it as it would a save.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Diagnostic;
use crate::project::{Folder, Limits, MapEdit, Refusal, Sources, parse_game, parse_map};

/// Each file's draft, by its path.
#[derive(Default)]
pub(in crate::studio) struct Drafts(BTreeMap<String, Draft>);

struct Draft {
    /// The text of the file that the edits were made on, if there is such a file.
    on_disk: Option<Arc<str>>,
    text: Arc<str>,
    /// Each edit, with the text before it.
    done: Vec<(MapEdit, Arc<str>)>,
    undone: Vec<MapEdit>,
    /// How many of `done` the file holds.
    saved: usize,
    /// The file has been saved with an error. It runs in place of `text`, and the edits wait for it to be mended.
    is_waiting: bool,
}

impl Drafts {
    /// Begins a file that is not on disk.
    pub fn create(&mut self, sources: &mut Sources, path: &str, text: &str) {
        sources.insert(path, text);
        self.0.insert(path.to_owned(), Draft::new(None, text.into()));
    }

    /// False if the edit changes nothing.
    pub fn edit(&mut self, sources: &mut Sources, path: &str, edit: &MapEdit) -> Result<bool, Refusal> {
        let text = edit.apply(sources, path, &limits(sources))?;
        let before = text_of(sources, path).ok_or(Refusal::Broken)?;
        if *text == *before {
            return Ok(false);
        }
        let draft = self.0.entry(path.to_owned()).or_insert_with(|| Draft::new(Some(before.clone()), before));
        draft.undone.clear();
        draft.push(sources, path, edit.clone(), &text);
        Ok(true)
    }

    /// Returns the edit that it took back.
    pub fn undo(&mut self, sources: &mut Sources, path: &str) -> Option<MapEdit> {
        let draft = self.0.get_mut(path).filter(|draft| !draft.is_waiting)?;
        let (edit, before) = draft.done.pop()?;
        sources.insert(path, &before);
        (draft.text, draft.saved) = (before, draft.saved.min(draft.done.len()));
        draft.undone.push(edit.clone());
        Some(edit)
    }

    /// Returns the edit that it made again.
    pub fn redo(&mut self, sources: &mut Sources, path: &str) -> Result<Option<MapEdit>, Refusal> {
        let Some(draft) = self.0.get_mut(path).filter(|draft| !draft.is_waiting) else { return Ok(None) };
        let Some(edit) = draft.undone.pop() else { return Ok(None) };
        let text = edit.apply(sources, path, &limits(sources))?;
        draft.push(sources, path, edit.clone(), &text);
        Ok(Some(edit))
    }

    /// How many edits can be undone, and how many redone.
    pub fn history(&self, path: &str) -> (usize, usize) {
        self.0
            .get(path)
            .filter(|draft| !draft.is_waiting)
            .map_or((0, 0), |draft| (draft.done.len(), draft.undone.len()))
    }

    /// How many of the latest edits the file lacks.
    pub fn unsaved_edits(&self, path: &str) -> usize {
        self.0.get(path).map_or(0, |draft| draft.done.len() - draft.saved)
    }

    /// The paths of the drafts that differ from their files.
    pub fn unsaved(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, draft)| draft.is_unsaved()).map(|(path, _)| path.as_str())
    }

    pub fn discard(&mut self, sources: &mut Sources, path: &str) {
        match self.0.remove(path).filter(|draft| !draft.is_waiting).map(|draft| draft.on_disk) {
            Some(Some(text)) => sources.insert(path, &text),
            Some(None) => sources.remove(path),
            None => (),
        }
    }

    /// Makes the unsaved edits of the files in `paths` again, on those files as they are on `disk`.
    /// Returns a message for each edit that no longer fits.
    pub fn rebase(&mut self, sources: &mut Sources, disk: &Sources, paths: &[&str]) -> Vec<String> {
        let mut dropped = Vec::new();
        self.0.retain(|path, draft| {
            if !draft.is_waiting && !paths.contains(&path.as_str()) {
                return true;
            }
            let is_kept = draft.is_unsaved() || text_of(disk, path) == draft.on_disk;
            if is_kept {
                let reasons = draft.rebase(sources, disk, path).into_iter();
                dropped.extend(reasons.map(|reason| format!("{path} was saved, and an edit no longer fits: {reason}")));
            }
            is_kept
        });
        dropped
    }

    pub fn save(&mut self, folder: &Folder, path: &str) -> Result<(), Diagnostic> {
        let Some(draft) = self.0.get_mut(path) else { return Ok(()) };
        if draft.is_waiting {
            let problem = Diagnostic::error(path, None, "nothing was saved: the file has an error");
            return Err(problem.with_hint("fix that, then save again"));
        }
        folder.replace_text(path, draft.on_disk.as_deref(), &draft.text)?;
        (draft.on_disk, draft.saved) = (Some(draft.text.clone()), draft.done.len());
        Ok(())
    }
}

impl Draft {
    fn new(on_disk: Option<Arc<str>>, text: Arc<str>) -> Self {
        Self { on_disk, text, done: Vec::new(), undone: Vec::new(), saved: 0, is_waiting: false }
    }

    fn is_unsaved(&self) -> bool {
        self.on_disk.as_deref().is_none_or(|saved| *saved != *self.text)
    }

    fn push(&mut self, sources: &mut Sources, path: &str, edit: MapEdit, text: &str) {
        sources.insert(path, text);
        // The same allocation as the take's.
        let text = text_of(sources, path).unwrap_or_else(|| text.into());
        self.done.push((edit, std::mem::replace(&mut self.text, text)));
    }

    fn rebase(&mut self, sources: &mut Sources, disk: &Sources, path: &str) -> Vec<String> {
        let (theirs, mut dropped) = (text_of(disk, path), Vec::new());
        if disk.get(path).is_none() || theirs.is_some() && theirs == self.on_disk {
            sources.insert(path, &self.text);
            (self.on_disk, self.is_waiting) = (theirs, false);
            return dropped;
        }
        theirs.iter().for_each(|theirs| sources.insert(path, theirs));
        let is_usable = |_: &Arc<str>| self.done.is_empty() && self.on_disk.is_none() || loads(sources, path);
        let Some(theirs) = theirs.filter(is_usable) else {
            self.is_waiting = true;
            return dropped;
        };

        // An undo that went back past a save is no edit that could be made again, so it is merged line by line.
        let start = self.done.get(self.saved).map_or(&self.text, |(_, before)| before);
        if let Some(old) = self.on_disk.as_ref().filter(|&old| old != start) {
            sources.insert(path, &diffy::merge(old, start, &theirs).unwrap_or_default());
            if !loads(sources, path) {
                sources.insert(path, &theirs);
                dropped.push("it undid lines that have changed since".to_owned());
            }
        }
        let unsaved = self.done.split_off(self.saved);
        let start = text_of(sources, path).unwrap_or_else(|| theirs.clone());
        *self = Self { undone: std::mem::take(&mut self.undone), ..Self::new(Some(theirs), start) };
        let limits = limits(sources);
        for (edit, _) in unsaved {
            match edit.apply(sources, path, &limits) {
                Ok(text) => self.push(sources, path, edit, &text),
                Err(Refusal::Invalid(reason)) => dropped.push(reason),
                Err(_) => dropped.push("what it changed is now imported".to_owned()),
            }
        }
        dropped
    }
}

fn text_of(sources: &Sources, path: &str) -> Option<Arc<str>> {
    sources.get(path)?.ok().cloned()
}

fn limits(sources: &Sources) -> Limits {
    parse_game(sources).value.unwrap_or_default().limits
}

fn loads(sources: &Sources, path: &str) -> bool {
    parse_map(sources, path, &limits(sources)).is_good()
}
