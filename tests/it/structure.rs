//! Imports point only down the table of modules, and each large dependency has one user.

use std::collections::BTreeSet;
use std::path::Path;

use walkdir::WalkDir;

use crate::project::REPOSITORY;

/// From the top down. A module may import those after it.
const LAYERS: [&str; 9] = ["cli", "window", "session", "script", "project", "sim", "steering", "nav", "diagnostic"];
/// What the crate's root exports, and from where.
const EXPORTS: [(&str, &str); 2] =
    [("Diagnostic Severity", "diagnostic"), ("AgentView Event EventKind Input Options Session", "session")];

/// Each Rust file under `src` that is no test: its path from there, and its code without comments.
fn files() -> Vec<(String, String)> {
    let source = Path::new(REPOSITORY).join("src");
    let read = |file: &Path| {
        let path = file.strip_prefix(&source).ok()?.to_str()?.replace('\\', "/");
        let text = std::fs::read_to_string(file).ok().filter(|_| path.ends_with(".rs") && !path.contains("/tests"))?;
        Some((path, text.lines().map(|line| line.split("//").next().unwrap_or(line)).collect::<Vec<_>>().join("\n")))
    };
    WalkDir::new(&source).into_iter().filter_map(|entry| read(entry.unwrap().path())).collect()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

fn layer(name: &str) -> Option<usize> {
    let module =
        EXPORTS.iter().find(|(names, _)| words(names).any(|export| export == name)).map_or(name, |(_, module)| module);
    LAYERS.iter().position(|layer| *layer == module)
}

/// The first name of each path that starts at the crate's root, from a file that is `depth` modules below it.
fn imports(code: &str, depth: usize) -> Vec<&str> {
    let upwards = "super::".repeat(depth);
    let paths = code.split("crate::").skip(1).chain(code.split(&upwards).skip(1)).collect::<Vec<_>>();
    let heads = paths.into_iter().flat_map(|path| match path.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap_or(group).split(',').collect(),
        None => vec![path],
    });
    heads.filter_map(|path| words(path).next()).collect()
}

#[test]
fn imports_point_only_downwards() {
    let mut edges = BTreeSet::new();
    for (path, code) in files() {
        let module = words(&path).next().unwrap();
        let Some(own) = layer(module) else {
            assert!(["lib", "main", "fuzzing"].contains(&module), "give `{module}` a place in LAYERS");
            continue;
        };
        let depth = path.trim_end_matches("/mod.rs").split('/').count();
        for used in imports(&code, depth).into_iter().filter_map(layer) {
            assert!(used >= own, "{path} imports from {}", LAYERS[used]);
            edges.insert((LAYERS[own], LAYERS[used]));
        }
    }
    assert!(edges.is_superset(&[("cli", "window"), ("session", "script"), ("sim", "nav")].into()), "{edges:?}");
}

#[test]
fn each_dependency_and_unsafe_code_stay_in_their_place() {
    let rows: [(&str, &[&str]); 5] = [
        ("mlua", &["script/"]),
        ("ggez egui egui_wgpu egui_winit winit wgpu", &["window/"]),
        ("unsafe", &["script/raw"]),
        ("fs", &["cli/", "window/", "session/", "project/", "script/api/reference.rs"]),
        ("Instant SystemTime", &["cli/", "window/", "session/", "script/", "project/folder/"]),
    ];
    let files = files();
    for (names, places) in rows {
        let names: Vec<&str> = words(names).collect();
        let users: Vec<_> = files
            .iter()
            .filter(|(_, code)| words(code).any(|word| names.contains(&word)))
            .map(|(path, _)| path)
            .collect();
        let is_in_place = |path: &&String| places.iter().any(|place| path.starts_with(place));
        assert!(!users.is_empty() && users.iter().all(is_in_place), "{names:?} in {users:?}");
    }
}
