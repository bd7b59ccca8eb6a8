use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::{Outcome, cannot_write, counted};
use crate::project::Folder;

/// What lets an editor complete and check scripts.
const EDITOR_FILES: [(&str, &str); 2] = [
    (".luarc.json", include_str!("../../.luarc.json")),
    ("types/foesmith.lua", include_str!("../../types/foesmith.lua")),
];

#[derive(Args)]
pub(super) struct New {
    /// Where to write it. Files that are there already are left alone
    dir: PathBuf,
}

impl New {
    pub fn run(self) -> Outcome {
        let (written, kept) = Folder::write_examples(&self.dir, &EDITOR_FILES).map_err(cannot_write(&self.dir))?;
        let mut out = io::stdout();
        kept.iter().try_for_each(|path| writeln!(out, "kept {path}, which was there already"))?;
        writeln!(out, "Wrote {} to {}.", counted(written.len(), "file"), self.dir.display())?;
        Ok(writeln!(out, "Run `foesmith` in that folder, then edit scripts/sentry.lua and save.")?)
    }
}
