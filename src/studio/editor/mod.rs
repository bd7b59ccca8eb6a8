//! The level editor. An edit changes the text of the map's file, and reaches the scene as a reload. So takes,
//! scrubbing and what-ifs cover it as they cover any save.

mod drafts;
mod saving;
mod templates;
mod tools;

use std::sync::Arc;

pub(super) use drafts::Drafts;
pub(crate) use saving::{Answer, Leaving, Question};
pub(crate) use templates::{Template, check_file_name};
pub(crate) use tools::{Drag, Held, PaintMode, Selection, Tool, Tools, facing_handle};

use super::{NoticeKind, Studio};
use crate::nav::{Cell, center_of};
use crate::project::{Map, MapEdit, Refusal, Sources, imported_file};
use crate::session::{Edit, EventKind};
use crate::sim::{AgentId, Color};

#[derive(Default)]
pub(super) struct Editor {
    question: Option<Question>,
    /// Whether this run has edits that no file can hold, as the map is imported.
    has_unsavable_edits: bool,
    has_quit: bool,
    /// The map that was last shown, and the file that its tiles come from.
    import: Option<(Arc<Map>, Option<String>)>,
}

pub(crate) struct EditorView {
    /// As its file has it, with the unsaved edits.
    pub map: Arc<Map>,
    /// If the map is imported, a sentence on where its tiles are edited.
    pub imported: Option<String>,
    /// The `color` of each of the view's kinds.
    pub kind_colors: Vec<Color>,
    /// The most cells along a side.
    pub max_side: i32,
    pub can_undo: bool,
    pub can_redo: bool,
    /// What a save would write, as the user would call it.
    pub unsaved: Vec<String>,
    pub question: Option<Question>,
    /// The window should close.
    pub has_quit: bool,
}

impl Studio {
    fn map_path(&self) -> String {
        self.timeline.latest().map().path.clone()
    }

    pub(super) fn edit_map(&mut self, edit: MapEdit) {
        if let MapEdit::AddSpawn { spawn, .. } = &edit
            && !self.timeline.latest().kinds().contains(&spawn.kind)
        {
            return self.refuse(Refusal::Invalid(format!("there is no kind `{}`", spawn.kind)));
        }
        let (path, before) = (self.map_path(), self.files.sources.clone());
        match self.files.drafts.edit(&mut self.files.sources, &path, &edit) {
            Ok(is_change) => {
                if let MapEdit::Paint { cells, symbol } = &edit {
                    // The file has these already, so the reload leaves them as scripts have made them.
                    let map = self.timeline.latest().map().clone();
                    self.paint_run(cells.iter().copied().filter(|&cell| map.level.symbol(cell) == *symbol), *symbol);
                }
                if is_change {
                    self.reload_after(&edit, &before, 1);
                }
            }
            Err(Refusal::Imported) => self.edit_import(edit, &path),
            Err(refusal) => self.refuse(refusal),
        }
    }

    pub(super) fn undo(&mut self) {
        let (path, before) = (self.map_path(), self.files.sources.clone());
        if let Some(edit) = self.files.drafts.undo(&mut self.files.sources, &path) {
            self.reload_after(&edit, &before, -1);
        }
    }

    pub(super) fn redo(&mut self) {
        let (path, before) = (self.map_path(), self.files.sources.clone());
        match self.files.drafts.redo(&mut self.files.sources, &path) {
            Ok(edit) => edit.into_iter().for_each(|edit| self.reload_after(&edit, &before, 1)),
            Err(refusal) => self.refuse(refusal),
        }
    }

    /// Takes back the unsaved edits that were tried in the what-if. They can be redone.
    pub(super) fn undo_what_if(&mut self) {
        let (path, tried) = (self.map_path(), self.timeline.what_if.as_ref().map_or(0, |what_if| what_if.map_edits));
        for _ in 0..tried.min(self.files.drafts.unsaved_edits(&path)) {
            self.files.drafts.undo(&mut self.files.sources, &path);
        }
    }

    /// Gives the scene the map as `edit` has left it. `steps` is 1, or -1 if the edit was undone.
    fn reload_after(&mut self, edit: &MapEdit, before: &Sources, steps: isize) {
        let old_start = self.timeline.latest().map().level.player_start;
        self.timeline.edit(Edit::Reload(self.files.sources.changes_from(before)));
        // The user sees the edit, and needs no notice of the reload.
        let events = self.timeline.present.scene.drain_events().into_iter();
        events
            .filter(|event| !matches!(event.kind, EventKind::Reload { .. }))
            .for_each(|event| self.log.record(&event));
        self.rewind_cancelled = false;

        if let Some(what_if) = &mut self.timeline.what_if {
            what_if.map_edits = what_if.map_edits.saturating_add_signed(steps);
            let from = what_if.from;
            return self.timeline.seek(from);
        }
        let start = self.timeline.present.scene.map().level.player_start;
        if start != old_start && matches!(edit, MapEdit::SetStart(_) | MapEdit::Resize { .. }) {
            self.edit(Edit::Drag { id: AgentId::PLAYER, pos: center_of(start) });
        }
    }

    /// What is imported cannot be changed, but tiles can be painted and enemies dropped for the length of the run.
    fn edit_import(&mut self, edit: MapEdit, path: &str) {
        let file = imported_file(&self.files.sources, path).unwrap_or_default();
        match edit {
            MapEdit::Paint { cells, symbol } => self.paint_run(cells.into_iter(), symbol),
            MapEdit::AddSpawn { spawn, .. } => self.edit(Edit::Drop { kind: spawn.kind, pos: center_of(spawn.at) }),
            _ if file == path => return self.log.notify(NoticeKind::Failure, import_first(&file)),
            _ => return self.log.notify(NoticeKind::Failure, format!("That belongs to {}", where_to_edit(&file))),
        }
        self.editor.has_unsavable_edits = true;
        self.log.notify(NoticeKind::Info, format!("For this run only: that belongs to {}", where_to_edit(&file)));
    }

    /// Changes tiles of the run, and not of the map's file.
    fn paint_run(&mut self, cells: impl Iterator<Item = Cell>, symbol: char) {
        let Some(level) = self.timeline.frame(self.timeline.cursor()).map(|frame| frame.level.clone()) else { return };
        let differing = cells.filter(|&cell| level.index(cell).is_some() && level.symbol(cell) != symbol);
        let mut edits = differing.map(|cell| Edit::Paint { cell, symbol }).peekable();
        while let Some(edit) = edits.next() {
            match self.timeline.is_live() && edits.peek().is_some() {
                // With no new frame, for which the level would be copied.
                true => self.timeline.present.scene.edit(edit),
                false => self.edit(edit),
            }
        }
    }

    fn refuse(&mut self, refusal: Refusal) {
        self.log.refuse(match &refusal {
            Refusal::Invalid(reason) => reason,
            _ => "the map's file has an error to fix first",
        });
    }

    pub(super) fn editor_view(&mut self) -> EditorView {
        let latest = self.timeline.latest();
        let map = latest.map().clone();
        self.editor.import.take_if(|(shown, _)| !Arc::ptr_eq(shown, &map));
        let (_, import) =
            self.editor.import.get_or_insert_with(|| (map.clone(), imported_file(latest.sources(), &map.path)));
        let imported = import.as_ref().map(|file| match *file == map.path {
            true => import_first(file),
            false => format!("The tiles belong to {}. What you add over them is saved.", where_to_edit(file)),
        });
        let color = |kind: &String| latest.catalog().resolve(kind, &[], &[]).map_or(Color::WHITE, |it| it.stats.color);
        let (done, undone) = self.files.drafts.history(&map.path);
        EditorView {
            imported,
            kind_colors: latest.kinds().iter().map(color).collect(),
            max_side: latest.config().limits.map_side as i32,
            can_undo: done > 0,
            can_redo: undone > 0,
            unsaved: self.unsaved(),
            question: self.editor.question.clone(),
            has_quit: self.editor.has_quit,
            map,
        }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn where_to_edit(path: &str) -> String {
    let program = match path.rsplit('.').next().map(str::to_ascii_lowercase).as_deref() {
        Some("ldtk") => "LDtk",
        Some("map") => "a text editor",
        _ => "Tiled",
    };
    format!("{}, which is edited in {program}", file_name(path))
}

fn import_first(path: &str) -> String {
    format!("Edits to {} cannot be saved; `foesmith import` makes a map that holds them.", file_name(path))
}
