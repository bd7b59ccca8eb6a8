//! The repository's own `config`, `scripts` and `maps`, built into the program.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use include_dir::{Dir, include_dir};

use super::scan::is_hidden;
use crate::project::sources::resolve;

static FOLDERS: [(&str, Dir); 3] = [
    ("config", include_dir!("$CARGO_MANIFEST_DIR/config")),
    ("maps", include_dir!("$CARGO_MANIFEST_DIR/maps")),
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
];

/// Every file's path and bytes, in order of path.
pub(super) fn files() -> Vec<(String, &'static [u8])> {
    let mut files = Vec::new();
    for (name, top) in &FOLDERS {
        let mut folders = vec![top];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files().filter(|file| !is_hidden(file.path())) {
                files.push((resolve("", &format!("{name}/{}", file.path().display())), file.contents()));
            }
        }
    }
    files.sort();
    files
}

pub(super) fn write(to: &Path, extra: &[(&str, &str)]) -> io::Result<(Vec<String>, Vec<String>)> {
    let (mut written, mut left_alone) = (Vec::new(), Vec::new());
    let extra = extra.iter().map(|&(path, text)| (path.to_owned(), text.as_bytes()));
    for (path, bytes) in files().into_iter().map(|(path, bytes)| (path, bytes as &[u8])).chain(extra) {
        let file = to.join(&path);
        fs::create_dir_all(file.parent().unwrap_or(to))?;
        match File::create_new(&file) {
            Ok(mut file) => {
                file.write_all(bytes)?;
                written.push(path);
            }
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => left_alone.push(path),
            Err(error) => return Err(error),
        }
    }
    Ok((written, left_alone))
}
