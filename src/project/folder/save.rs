//! Writing settings back into a config file, and leaving the rest of it as its author wrote it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use toml_edit::{DocumentMut, Item, Key, TableLike};

use crate::Diagnostic;
use crate::project::limits::MOST_FILE_MB;
use crate::project::settings::UNLIMITED;
use crate::project::text::{Lines, MEGABYTE, clean, describe, read_bytes};
use crate::project::{ENEMIES_FILE, GAME_FILE, PLAYER_KIND, Value};

pub(super) fn save_settings(root: Option<&Path>, kind: &str, values: &[(String, Value)]) -> Result<String, Diagnostic> {
    let file = if kind == PLAYER_KIND { GAME_FILE } else { ENEMIES_FILE };
    let refuse = |line, reason: String| Diagnostic::error(file, line, format!("nothing was saved: {reason}"));
    let Some(root) = root else {
        let problem = refuse(None, "these are the built-in examples".to_owned());
        return Err(problem.with_hint("get a copy to edit with `foesmith new DIR`"));
    };
    // Through a link, so that the link stays one.
    let path = root.join(file).canonicalize().unwrap_or_else(|_| root.join(file));
    // Read now and not taken from the running scene, so that edits made meanwhile stay.
    let bytes = match read_bytes(&path, MOST_FILE_MB * MEGABYTE) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other.map_err(|error| refuse(None, format!("the file {}", describe(&error))))?,
    };
    let (original, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    if is_damaged {
        return Err(refuse(None, "the file is not UTF-8".to_owned()).with_hint("save it as UTF-8, then try again"));
    }
    let mut text = edit(&clean(&original), kind, values)
        .map_err(|(line, reason)| refuse(line, reason).with_hint("fix that, then save again"))?;
    if original.contains("\r\n") {
        text = text.replace('\n', "\r\n");
    }
    if encoding_rs::Encoding::for_bom(&bytes).is_some() {
        text.insert(0, '\u{feff}');
    }
    replace(&path, &text).map_err(|error| refuse(None, error.to_string()))?;
    Ok(file.to_owned())
}

/// The error is a line and a reason.
fn edit(text: &str, kind: &str, values: &[(String, Value)]) -> Result<String, (Option<u32>, String)> {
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
            Value::Number(f64::INFINITY) => set(table, key, &Value::Text(UNLIMITED.to_owned())),
            _ => set(table, key, value),
        }
    }
    Ok(document.to_string())
}

fn set(table: &mut dyn TableLike, key: &str, value: &Value) {
    let Some(item) = table.get_mut(key) else {
        table.insert(key, Item::Value(value.to_toml()));
        return;
    };
    if let (Value::Table(fields), Some(inner)) = (value, item.as_table_like_mut()) {
        return fields.iter().for_each(|(key, field)| set(inner, key, field));
    }
    let mut new = value.to_toml();
    if let Some(old) = item.as_value() {
        *new.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(new);
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Renaming over a file would ignore its being read-only.
    if fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only"));
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(text.as_bytes())?;
    file.commit()
}
