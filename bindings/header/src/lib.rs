//! The header, and its copy in the LÖVE file, are current. `UPDATE_REFERENCE=1 cargo test` writes them again.

#![cfg(test)]

use std::fs;
use std::path::Path;

const CRATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../c");

fn header() -> String {
    let config = cbindgen::Config::from_root_or_default(CRATE);
    let builder = cbindgen::Builder::new().with_config(config).with_src(Path::new(CRATE).join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    String::from_utf8(header).unwrap()
}

fn assert_current(file: &Path, text: &str) {
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        fs::write(file, text).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == text, "{} is stale; set UPDATE_REFERENCE=1", file.display());
}

#[test]
fn the_header_is_current() {
    assert_current(&Path::new(CRATE).join("include/foesmith.h"), &header());
}

#[test]
fn the_love_file_declares_what_the_header_does() {
    // LuaJIT has no preprocessor.
    let declare = |line: &str| match line.strip_prefix("#define ").and_then(|rest| rest.split_once(' ')) {
        Some((name, value)) => Some(format!("static const int {name} = {value};\n")),
        None if line.is_empty() || line.contains("extern") || line.trim().starts_with(['#', '/']) => None,
        None => Some(format!("{line}\n")),
    };
    let declarations: String = header().lines().filter_map(declare).collect();
    let file = Path::new(CRATE).join("../love/foesmith.lua");
    let lua = fs::read_to_string(&file).unwrap();
    let (before, rest) = lua.split_once("ffi.cdef([[\n").unwrap();
    let (_, after) = rest.split_once("]])").unwrap();
    assert_current(&file, &format!("{before}ffi.cdef([[\n{declarations}]]){after}"));
}
