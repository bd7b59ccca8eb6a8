//! From a file's bytes to clean text, and from a place in that text to its line.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::Diagnostic;

pub(super) const MEGABYTE: usize = 1 << 20;

/// A file's text, with no byte order mark and with `\n` line endings.
pub(crate) fn read_text(path: &Path, max_bytes: usize) -> Result<String, Diagnostic> {
    read_bytes(path, max_bytes)
        .map(|bytes| decode(&bytes))
        .map_err(|error| Diagnostic::error(path.display().to_string(), None, describe(&error)))
}

pub(super) fn read_bytes(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    // Asked before opening, since opening a pipe waits for a writer.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is a folder, pipe or device, not a file"));
    }
    let most = max_bytes as u64;
    let mut bytes = Vec::new();
    if metadata.len() <= most {
        File::open(path)?.take(most.saturating_add(1)).read_to_end(&mut bytes)?;
    }
    if metadata.len() > most || bytes.len() > max_bytes {
        let message = format!("it is larger than the limit of {} MB", max_bytes.div_ceil(MEGABYTE));
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

pub(super) fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => format!("cannot be read: {error}"),
    }
}

pub(super) fn decode(bytes: &[u8]) -> String {
    clean(&encoding_rs::UTF_8.decode(bytes).0)
}

pub(super) fn clean(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// A user's text as a message can quote it: on one line, and short.
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    let shown: String = text.chars().take(MAX_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(MAX_CHARS).is_some() { shown + "…" } else { shown }
}

/// Where each line of a text ends.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    /// The line, from 1, that holds this byte.
    pub fn at(&self, offset: usize) -> u32 {
        self.0.partition_point(|&end| end < offset) as u32 + 1
    }
}
