//! A map as it was read: its level and its spawns.

use std::sync::Arc;

use super::import::model::ImportedLevel;
use crate::Diagnostic;
use crate::nav::Cell;
use crate::project::{Entry, GAME_FILE, Limits};
use crate::sim::Level;

/// Tiles a second squared, in a side view that foesmith makes or guesses.
pub(in crate::project) const SIDE_VIEW_GRAVITY: f32 = 40.0;
/// This many ignored objects in an imported level are worth a warning.
pub(in crate::project) const MANY_IGNORED: usize = 10;
pub(in crate::project) const IMPORT_HINT: &str = "let `foesmith import FILE` write rules for its walls and enemies";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Map {
    pub path: String,
    pub level: Level,
    /// Those of the legend or the imported file first, then each `[[spawn]]`.
    pub spawns: Vec<SpawnEntry>,
    /// The kinds that `[[convert]]` names, each with its line.
    pub rule_kinds: Vec<(String, u32)>,
    /// What was read from Tiled or LDtk, for drawing.
    pub imported: Option<Arc<ImportedLevel>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SpawnEntry {
    pub kind: String,
    /// Without one, the seed picks free cells.
    pub at: Option<Cell>,
    pub name: Option<String>,
    pub count: usize,
    /// Degrees.
    pub facing: Option<f32>,
    pub route: Option<String>,
    pub set: Vec<Entry>,
    pub file: Arc<str>,
    pub line: Option<u32>,
    /// If so, it is skipped when its class is no kind, and its properties may be another program's.
    pub is_imported: bool,
}

impl SpawnEntry {
    pub(super) fn new(kind: String, file: Arc<str>, line: u32) -> Self {
        let (line, set) = (Some(line), Vec::new());
        Self { kind, at: None, name: None, count: 1, facing: None, route: None, set, file, line, is_imported: false }
    }

    pub(in crate::project) fn too_many(file: &str, line: Option<u32>, limits: &Limits) -> Diagnostic {
        Diagnostic::error(file, line, format!("the map has more than {} agents", limits.agents))
            .with_hint(format!("raise `agents` under [limits] in {GAME_FILE}"))
    }
}
