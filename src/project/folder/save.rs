//! Writing back into a project's file, and leaving the rest of it as its author wrote it.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use toml_edit::{DocumentMut, Key};

use super::{Folder, write_file};
use crate::Diagnostic;
use crate::project::limits::MAX_FILE_MB;
use crate::project::settings::UNLIMITED;
use crate::project::text::{Lines, MEGABYTE, clean, describe, read_bytes};
use crate::project::{ENEMIES_FILE, GAME_FILE, PLAYER_KIND, Value};

/// A line, and what is wrong there.
type Fault = (Option<u32>, String);

impl Folder {
    /// Writes a kind's settings into its config file, keeps all else in that file, and returns the file's name.
    pub fn save_settings(&self, kind: &str, values: &[(String, Value)]) -> Result<String, Diagnostic> {
        let file = if kind == PLAYER_KIND { GAME_FILE } else { ENEMIES_FILE };
        rewrite(file, self.on_disk(file), |text| with_settings(text, kind, values)).map(|()| file.to_owned())
    }

    /// Writes `new` in place of the text `old`, or of no file. It fails if anything else is there.
    pub fn replace_text(&self, path: &str, old: Option<&str>, new: &str) -> Result<(), Diagnostic> {
        // A take can name any path.
        let is_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        if !is_inside && !self.included.iter().any(|included| included == path) {
            return Err(Diagnostic::error(path, None, "nothing was saved: this file is outside the project"));
        }
        rewrite(path, self.on_disk(path), |text| match text == old.unwrap_or_default() {
            true => Ok(new.to_owned()),
            false => Err((None, "another program has just changed the file".to_owned())),
        })
    }
}

/// Replaces the file at `path`, which messages call `file`, with what `edit` makes of its text. A missing file is an
/// empty one. Its byte order mark and line endings stay.
fn rewrite(
    file: &str,
    path: Option<PathBuf>,
    edit: impl FnOnce(&str) -> Result<String, Fault>,
) -> Result<(), Diagnostic> {
    let refuse = |line, reason: String| Diagnostic::error(file, line, format!("nothing was saved: {reason}"));
    let Some(path) = path else {
        let problem = refuse(None, "these are the built-in examples".to_owned());
        return Err(problem.with_hint("get a copy to edit with `foesmith new DIR`"));
    };
    // Read now and not taken from the running scene, so that edits made meanwhile stay.
    let bytes = match read_bytes(&path, MAX_FILE_MB * MEGABYTE) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other.map_err(|error| refuse(None, format!("the file {}", describe(&error))))?,
    };
    let (original, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    if is_damaged {
        return Err(refuse(None, "the file is not UTF-8".to_owned()).with_hint("save it as UTF-8, then try again"));
    }
    let mut text = edit(&clean(&original))
        .map_err(|(line, reason)| refuse(line, reason).with_hint("fix that, then save again"))?;
    if original.contains("\r\n") {
        text = text.replace('\n', "\r\n");
    }
    if encoding_rs::Encoding::for_bom(&bytes).is_some() {
        text.insert(0, '\u{feff}');
    }
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write_file(&path, text));
    written.map_err(|error| refuse(None, error.to_string()))
}

fn with_settings(text: &str, kind: &str, values: &[(String, Value)]) -> Result<String, Fault> {
    let parse = |text: &str| {
        text.parse::<DocumentMut>().map_err(|error| {
            let line = error.span().map(|span| Lines::new(text).at(span.start));
            (line, format!("the file is not valid TOML ({})", error.message()))
        })
    };
    let mut document = parse(text)?;
    if !document.contains_key(kind) {
        // Added as text, so that comments at the end of the file stay above the new table.
        let gap = if text.trim().is_empty() { "" } else { "\n\n" };
        document = parse(&format!("{}{gap}[{}]\n", text.trim_end(), Key::new(kind)))?;
    }
    let table = document[kind].as_table_like_mut().ok_or_else(|| (None, format!("`{kind}` is not a table")))?;
    for (key, value) in values {
        match value {
            Value::Number(f64::INFINITY) => Value::Text(UNLIMITED.to_owned()).write(table, key),
            _ => value.write(table, key),
        }
    }
    Ok(document.to_string())
}
