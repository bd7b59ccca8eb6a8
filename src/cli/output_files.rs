//! Checks the files that a command will write before it starts, so that no run and no input is lost to a wrong name.

use std::path::{Path, PathBuf};

use super::failure::{CommandResult, Failure, cannot_write};
use crate::project::{check_writable, real_path};

/// Each of `outputs` is a flag and its file, if it was given. Refuses one that cannot be written, and one that is among
/// the `inputs` or the other outputs under any name.
pub(super) fn check(outputs: &[(&str, Option<&Path>)], inputs: &[PathBuf]) -> CommandResult {
    let mut earlier: Vec<(&str, &Path)> = Vec::new();
    for (flag, path) in outputs.iter().filter_map(|&(flag, path)| Some((flag, path?))) {
        let refuse = |why: &str| Failure::Message(format!("{flag} {} {why}; choose another name", path.display()));
        if inputs.iter().any(|input| is_same_file(path, input)) {
            return Err(refuse("would overwrite a file that this run reads"));
        }
        if let Some((other, _)) = earlier.iter().find(|(_, other)| is_same_file(path, other)) {
            return Err(refuse(&format!("is also the file of {other}")));
        }
        check_writable(path).map_err(cannot_write(path))?;
        earlier.push((flag, path));
    }
    Ok(())
}

/// False for pipes and devices, which may be shared.
fn is_same_file(a: &Path, b: &Path) -> bool {
    if a.exists() || b.exists() {
        a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
    } else {
        real_path(a).is_ok_and(|a| real_path(b).is_ok_and(|b| a == b))
    }
}
