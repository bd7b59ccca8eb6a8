//! Imports point only down the table of modules, no two folders import each other, and each large dependency has one
//! user.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use walkdir::WalkDir;

use crate::project::REPOSITORY;

/// From the top down. A module may import those after it.
const LAYERS: &str = "cli window studio report session script project sim steering nav trig diagnostic reserved";
/// The folders of `script/`, likewise.
const SCRIPT_LAYERS: &str = "runtime load api inspect host vm";
/// The files and folders of `window/`, likewise.
const WINDOW_LAYERS: &str = "app panels viewport keyboard ui_state camera studio_thread graphics visibility compositor size screen_text \
    text_editor theme";
/// The crate's roots, and entry points for tools. They may import anything.
const ROOTS: [&str; 4] = ["lib", "main", "fuzzing", "benchmarking"];

/// The names from the crate's root down to a module or an item.
type Name = Vec<String>;

/// Each Rust file under `src` that is no test: its path from there, and its code without comments or inline tests.
fn files() -> Vec<(String, String)> {
    let source = Path::new(REPOSITORY).join("src");
    let read = |file: &Path| {
        let path = file.strip_prefix(&source).ok()?.to_str()?.replace('\\', "/");
        let text = std::fs::read_to_string(file).ok().filter(|_| path.ends_with(".rs") && !path.contains("/tests"))?;
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        Some((path, lines.map(|line| line.split("//").next().unwrap_or(line)).collect::<Vec<_>>().join("\n")))
    };
    WalkDir::new(&source).into_iter().filter_map(|entry| read(entry.unwrap().path())).collect()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character| !is_in_word(character)).filter(|word| !word.is_empty())
}

/// Reads a path such as `a::{b, c::d}` from the start of `code`, and returns the rest.
fn read_path<'a>(code: &'a str, mut prefix: Name, found: &mut Vec<Name>) -> &'a str {
    if let Some(mut rest) = code.strip_prefix('{') {
        loop {
            rest = read_path(rest.trim_start(), prefix.clone(), found);
            let end = rest.find([',', '}']).expect("the braces match");
            if rest[end..].starts_with('}') {
                return &rest[end + 1..];
            }
            rest = &rest[end + 1..];
        }
    }
    let (word, rest) = code.split_at(code.find(|character| !is_in_word(character)).unwrap_or(code.len()));
    match word {
        "crate" => prefix.clear(),
        "super" => drop(prefix.pop()),
        "self" | "" => (),
        _ => prefix.push(word.to_owned()),
    }
    match rest.strip_prefix("::") {
        Some(rest) => read_path(rest, prefix, found),
        None => {
            found.push(prefix);
            rest
        }
    }
}

/// Every path with `::` in a module's code. One into another crate comes out as a child that the module lacks.
fn paths(module: &Name, mut code: &str) -> Vec<Name> {
    let mut found = Vec::new();
    while let Some(colons) = code.find("::") {
        let start = code[..colons].trim_end_matches(is_in_word).len();
        code = read_path(&code[start..], module.clone(), &mut found);
    }
    found
}

/// The module that defines `name`, following re-exports.
fn home(name: &Name, modules: &BTreeMap<Name, Vec<Name>>) -> Name {
    let length = (0..=name.len()).rfind(|&length| modules.contains_key(&name[..length])).unwrap();
    let (module, item) = (&name[..length], name.get(length));
    let is_in_child = |path: &&Name| path.starts_with(module) && path.len() > length + 1;
    let mut exports = modules[module].iter().filter(is_in_child).filter(|path| modules.contains_key(&path[..=length]));
    exports.find(|path| path.last() == item).map_or_else(|| module.to_vec(), |path| home(path, modules))
}

/// By folder, which of its files and folders imports which, with a file that does so.
fn imports(files: &[(String, String)]) -> BTreeMap<String, BTreeMap<(String, String), String>> {
    let module_of = |path: &str| -> Name {
        let names = path.trim_end_matches(".rs").split('/').filter(|name| !["mod", "lib"].contains(name));
        names.map(str::to_owned).collect()
    };
    let modules = files.iter().map(|(path, code)| (module_of(path), paths(&module_of(path), code))).collect();
    let mut imports = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (path, _) in files {
        let (module, modules): (_, &BTreeMap<Name, Vec<Name>>) = (module_of(path), &modules);
        for used in modules[&module].iter().map(|name| home(name, modules)) {
            let shared = module.iter().zip(&used).take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (module.get(shared), used.get(shared)) {
                imports.entry(module[..shared].join("/")).or_default().insert((from.clone(), to.clone()), path.clone());
            }
        }
    }
    imports
}

/// The imports between sibling folders that are part of a cycle.
fn cycles(files: &[(String, String)]) -> Vec<String> {
    let mut found = Vec::new();
    for (parent, mut edges) in imports(files) {
        let is_folder = |name: &str| {
            let start = format!("{parent}/{name}/");
            files.iter().any(|(path, _)| path.starts_with(start.trim_start_matches('/')))
        };
        edges.retain(|(from, to), _| is_folder(from) && is_folder(to));
        for _ in 0..edges.len() {
            let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = edges.keys().cloned().unzip();
            edges.retain(|(from, to), _| imported.contains(from) && importers.contains(to));
        }
        found.extend(edges.iter().map(|((_, to), file)| format!("{file} imports {to}")));
    }
    found
}

#[test]
fn imports_point_only_downwards() {
    let imports = imports(&files());
    for (folder, layers) in [("", LAYERS), ("script", SCRIPT_LAYERS), ("window", WINDOW_LAYERS)] {
        let depth = |name: &str| {
            words(layers)
                .position(|layer| layer == name)
                .unwrap_or_else(|| panic!("give `{name}` a place in: {layers}"))
        };
        let edges = imports[folder].iter().filter(|((from, _), _)| !ROOTS.contains(&from.as_str()));
        let upwards: Vec<_> = edges.filter(|((from, to), _)| depth(to) < depth(from)).collect();
        assert!(upwards.is_empty(), "{upwards:#?}");
    }
}

#[test]
fn no_two_folders_import_each_other() {
    assert_eq!(cycles(&files()), [""; 0]);
}

#[test]
fn a_cycle_is_found_however_its_imports_are_written() {
    for back in [
        "use crate::top::a::Thing;",
        "use super::super::a;",
        "use crate::{other::{self, X as Y},\n top::{a::Thing, b},\n};",
        "use crate::Thing;",
        "fn f() { crate::top::Thing::new::<u8>() }",
    ] {
        let files = |back: &str| {
            [
                ("lib.rs", "pub use top::Thing;"),
                ("top/mod.rs", "pub use self::a::Thing;"),
                ("top/a/mod.rs", "use super::b::file::f;"),
                ("top/b/mod.rs", "use std::fmt;"),
                ("top/b/file.rs", back),
            ]
            .map(|(path, code)| (path.to_owned(), code.to_owned()))
        };
        assert_eq!(cycles(&files(back)), ["top/a/mod.rs imports b", "top/b/file.rs imports a"], "{back}");
        assert_eq!(cycles(&files("use super::Own;")), [""; 0]);
    }
}

#[test]
fn each_dependency_and_unsafe_code_stay_in_their_place() {
    let rows: [(&str, &[&str]); 5] = [
        ("mlua", &["script/"]),
        ("ggez egui egui_wgpu egui_winit winit wgpu", &["window/"]),
        ("unsafe", &["script/vm/raw", "cli/signals.rs", "window/visibility.rs"]),
        ("fs", &["cli/", "window/", "studio/", "session/", "project/", "script/api/reference.rs", "benchmarking.rs"]),
        ("Instant SystemTime", &["cli/", "window/", "studio/", "session/", "script/", "project/folder/"]),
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

#[test]
fn no_run_depends_on_the_platforms_maths() {
    let inexact = "sin cos tan sin_cos asin acos atan atan2 sinh cosh tanh exp exp2 exp_m1 ln ln_1p log2 log10 powf cbrt \
        hypot from_angle to_angle angle_to angle_between rotate_towards";
    let only_shows = ["cli/", "window/", "studio/", "report/", "benchmarking.rs"];
    for (path, code) in files().iter().filter(|(path, _)| !only_shows.iter().any(|start| path.starts_with(start))) {
        for name in words(inexact) {
            let uses = [format!(".{name}("), format!("32::{name}"), format!("64::{name}"), format!("Vec2::{name}")];
            let is_used = uses.iter().any(|text| code.contains(text));
            assert!(!is_used, "`{name}` in {path} differs between platforms; use `trig` or `libm`");
        }
    }
}
