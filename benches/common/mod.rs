//! What several benchmarks use.

#![allow(dead_code, reason = "each benchmark uses only a part")]

use std::fs;
use std::path::Path;

use foesmith::{Options, Session};
use tempfile::TempDir;

/// A project in a temporary folder.
pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn with(self, path: &str, text: &str) -> Self {
        let file = self.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, text)).unwrap();
        self
    }

    /// Panics if the project has a problem.
    pub fn open(&self, map: &str) -> Session {
        let session = Session::open(self.path(), Options::default().map(map)).unwrap();
        assert_eq!(session.problems(), []);
        session
    }
}

/// The text of a file of the shipped examples.
pub fn shipped(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
