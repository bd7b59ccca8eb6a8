//! Reading art, which is no part of a project's sources and so is never in a take.

use super::{Folder, Stamps, examples};
use crate::project::text::{MEGABYTE, describe, read_bytes};

const MAX_BYTES: usize = 64 * MEGABYTE;

impl Folder {
    pub fn read_art(&self, path: &str) -> Result<Vec<u8>, String> {
        let read = match self.on_disk(path) {
            Some(file) => read_bytes(&file, MAX_BYTES),
            None => examples::art(path).map(<[u8]>::to_vec).ok_or(std::io::ErrorKind::NotFound.into()),
        };
        read.map_err(|error| describe(&error))
    }

    /// It differs after the file has been saved, made or removed.
    pub fn stamp(&self, path: &str) -> Stamps {
        Stamps::of(self.on_disk(path).as_slice())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_examples_art_is_built_in_and_copied_but_is_no_source() {
        let copy = tempfile::tempdir().unwrap();
        Folder::write_examples(copy.path(), &[]).unwrap();
        for folder in [Folder { root: None, included: Vec::new() }, Folder::open(Some(copy.path())).unwrap()] {
            assert_eq!(folder.read_art("art/keeper.png").unwrap(), include_bytes!("../../../art/keeper.png"));
            assert_eq!(folder.read_art("art/none.png").unwrap_err(), "there is no such file");
            assert!(!folder.read().paths().any(|path| path.starts_with("art/")));
        }
    }
}
