//! Files go in as text; levels, settings and messages come out.

mod art;
mod config;
mod folder;
mod importing;
mod ldtk;
mod maps;
mod moving_ai;
mod saving;
mod settings;
mod tmx;
mod watcher;

use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::Diagnostic;

fn sources(files: &[(&str, &str)]) -> Sources {
    let mut sources = Sources::default();
    files.iter().for_each(|(path, text)| sources.insert(path, text));
    sources
}

/// Parses the first file as a map.
fn parse(files: &[(&str, &str)]) -> Parsed<Map> {
    parse_map(&sources(files), files[0].0, &Limits::default())
}

#[track_caller]
fn clean<T>(parsed: Parsed<T>) -> T {
    assert_eq!(messages(&parsed.problems), "");
    parsed.value.unwrap()
}

/// One to a line, and warnings marked.
fn messages(problems: &[Diagnostic]) -> String {
    let line = |problem: &Diagnostic| format!("{}{problem}", if problem.is_error() { "" } else { "warning: " });
    problems.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Asserts that there is exactly one problem, and that it reads like `pattern`, where `…` is any text.
#[track_caller]
fn assert_says(problems: &[Diagnostic], pattern: &str) {
    let said = messages(problems);
    let mut parts = pattern.split('…');
    let rest = said.strip_prefix(parts.next().unwrap());
    let rest = parts.fold(rest, |rest, part| Some(rest?.split_once(part)?.1));
    assert!(problems.len() == 1 && rest.is_some(), "expected: {pattern}\n   found: {said}");
}

fn rows(map: &Map) -> Vec<String> {
    map.level.symbols.chunks(map.level.width as usize).map(String::from_iter).collect()
}

fn write(root: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), bytes).unwrap();
}

fn project(files: &[(&str, &str)]) -> (tempfile::TempDir, Folder) {
    let root = tempfile::Builder::new().prefix("mon jeu à moi ").tempdir().unwrap();
    files.iter().for_each(|(path, text)| write(root.path(), path, text));
    let folder = Folder::open(Some(root.path())).unwrap();
    (root, folder)
}

/// A folder of the public test files, which are not part of the repository.
fn public_data(name: &str) -> PathBuf {
    let folder = PathBuf::from(std::env::var_os("FOESMITH_DATA").expect("FOESMITH_DATA is set")).join(name);
    assert!(folder.is_dir(), "there is no {}", folder.display());
    folder
}

/// Loads a map file from anywhere, as the command line does.
fn parse_file(file: &Path) -> Parsed<Map> {
    let (_root, mut folder) = project(&[]);
    let name = folder.include_map(file.to_str().unwrap());
    let sources = folder.read();
    parse_map(&sources, &sources.find_map(&name).unwrap(), &Limits::default())
}
