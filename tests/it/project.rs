//! A user's folder on disk, and the real program run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
pub const FOE: &str = "scripts/foe.lua";
pub const MAP: &str = "maps/lab.toml";
/// The player stands at (0.5, 0.5) and agent 2, a `foe`, at (4.5, 0.5).
pub const CORRIDOR: &str = "tiles = '@...f...'\nlegend = { f = 'foe' }\n";

pub struct Project {
    parent: TempDir,
}

#[derive(Debug)]
pub struct Output {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Project {
    /// Its folder has spaces and accents in its name.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self { parent: TempDir::new().unwrap() };
        fs::create_dir(project.path("")).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// One foe with this behaviour, in [`CORRIDOR`].
    pub fn new(foe: &str) -> Self {
        Self::with(&[(MAP, CORRIDOR), (FOE, foe)])
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.parent.path().join("Zoë's jeu vidéo").join(file)
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Runs the program in this folder, with arguments separated by spaces.
    pub fn run(&self, arguments: &str) -> Output {
        finish(program(&self.path(""), arguments))
    }
}

/// A folder of the public test files, which are not part of the repository.
pub fn public_data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("FOESMITH_DATA").expect("FOESMITH_DATA is set")).join(name)
}

pub fn program(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_foesmith"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

pub fn finish(mut command: Command) -> Output {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

impl Output {
    /// Checks the exit status, and that each of `words` was written to either stream.
    #[track_caller]
    pub fn expect(self, status: i32, words: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        for word in words {
            assert!(self.out.contains(word) || self.err.contains(word), "no `{word}` in:\n{}{}", self.out, self.err);
        }
        self
    }

    /// Standard output as JSON Lines.
    #[track_caller]
    pub fn trace(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }
}

#[cfg(unix)]
pub fn send_signal(child: &std::process::Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}
