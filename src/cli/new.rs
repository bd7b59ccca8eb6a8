use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::failure::{CommandResult, cannot_write};
use super::terminal::pluralize;
use crate::project::Folder;

#[derive(Args)]
pub(super) struct New {
    /// Where to write it. Files that are there already are left alone
    dir: PathBuf,
}

impl New {
    pub fn run(self) -> CommandResult {
        let (written, kept) =
            Folder::write_examples(&self.dir, &Folder::EDITOR_FILES).map_err(cannot_write(&self.dir))?;
        let mut out = io::stdout();
        kept.iter().try_for_each(|path| writeln!(out, "kept {path}, which was there already"))?;
        writeln!(out, "Wrote {} to {}.", pluralize(written.len(), "file"), self.dir.display())?;
        Ok(writeln!(out, "Run `foesmith` in that folder, then edit scripts/sentry.lua and save.")?)
    }
}
