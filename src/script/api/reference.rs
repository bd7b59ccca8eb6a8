//! Writes `docs/api.md` and `types/foesmith.lua` from the declarations. The tests below fail when those are stale;
//! `UPDATE_REFERENCE=1 cargo test reference` writes them again.

use std::fmt::Write;

use super::combat::{ShotOptions, StrikeOptions};
use super::declare::Param;
use super::fields::LIBRARY_FIELDS;
use super::filter::Filter;
use super::grid::PathOptions;
use super::schema::{BEHAVIOUR, ENTRY, STATE, TRANSITION};
use super::world::{SpawnOptions, TestOptions};
use super::{AGENT_FIELDS, Class, Function, GROUPS};
use crate::project::{Catalog, PLAYER_KIND, Value};
use crate::script::host::KEYS;

const OPTIONS: [Class; 6] = [
    Filter::CLASS,
    StrikeOptions::CLASS,
    ShotOptions::CLASS,
    PathOptions::CLASS,
    SpawnOptions::CLASS,
    TestOptions::CLASS,
];
const NOTICE: &str = "Generated from the declarations in src/script/api. Edit those, not this.";

const HIT_FIELDS: [(&str, &str, &str); 4] = [
    ("amount", "number", "In `before_damage` it is before `damage_scale`, and in an event after it"),
    ("source", "Agent", "Who made it; nil if nobody did"),
    ("pos", "Vec", "Where the shot was; for any other hit, where its victim was"),
    ("direction", "Vec", "The way it travelled, a unit vector"),
];

const EVENT_FIELDS: [(&str, &str, &str); 6] = [
    ("name", "string", "What happened"),
    ("source", "Agent", "Who sent it, hurt the agent or made the noise; nil if nobody did"),
    ("amount", "number", "For `damaged` and `died`, which have all the fields of their hit"),
    ("pos", "Vec", "For `noise`, a hit and a shot's `event`"),
    ("ok", "boolean", "For `done`: false after a failure"),
    ("target", "any", "In an entry of a `utility` list: the second result of its `score`"),
];

fn text(lines: &[&str]) -> Vec<String> {
    lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line).to_owned()).collect()
}

/// The Lua between a function's code fences.
pub(crate) fn example(function: &Function) -> String {
    let lines = text(function.doc).into_iter().skip_while(|line| line != "```lua").skip(1);
    lines.take_while(|line| line != "```").collect::<Vec<_>>().join("\n")
}

/// Its parameters' names and types as a script sees them: without what stands before the colon.
fn parameters(function: &Function) -> Vec<(&'static str, String)> {
    let parameter = |Param { name, lua_type, .. }: &Param| match (*name, lua_type()) {
        (_, lua_type) if lua_type == "..." => ("...", "any".to_owned()),
        ("me", lua_type) => ("agent", lua_type),
        (name, lua_type) => (name, lua_type),
    };
    function.params.iter().skip(usize::from(function.name.contains(':'))).map(parameter).collect()
}

fn names(function: &Function) -> String {
    parameters(function).iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

fn table(out: &mut String, heading: &str, rows: impl Iterator<Item = (&'static str, String, &'static str)>) {
    *out += &format!("| {heading} | Type | |\n|---|---|---|\n");
    rows.for_each(|(name, lua_type, doc)| {
        *out += &format!("| `{name}` | `{}` | {} |\n", lua_type.replace('|', "\\|"), doc.trim())
    });
    out.push('\n');
}

fn markdown() -> String {
    let mut out = format!("<!-- {NOTICE} -->\n\n# The Lua API\n\n");
    out += "Distances are tiles, angles are degrees, and times are seconds. A type that ends in `?` may be nil or left out.\n";
    out += "A wrong argument is an error that names the function, the argument and your line.\n\n";
    let titles = ["Agents"].into_iter().chain(GROUPS.iter().map(|group| group.title)).chain(["Tables"]);
    out += &titles.map(|title| format!("[{title}](#{})", title.to_lowercase())).collect::<Vec<_>>().join(" · ");
    out += "\n\n## Agents\n\nThese fields are the engine's, and cannot be assigned. They hold their values from the tick's start, but `state`\nand `time_in_state` are live. Any other field is the agent's memory. A dead agent stays readable, and its\nmemory writable.\n\n";
    table(&mut out, "Field", AGENT_FIELDS.iter().map(|field| (field.name, field.lua_type.to_owned(), field.doc)));
    for group in &GROUPS {
        out += &format!("## {}\n\n", group.title);
        if !group.intro.is_empty() {
            out += &format!("{}\n\n", text(group.intro).join("\n"));
        }
        let mut fields =
            LIBRARY_FIELDS.iter().filter(|field| field.name.split('.').next() == Some(group.title)).peekable();
        if fields.peek().is_some() {
            table(&mut out, "Field", fields.map(|field| (field.name, field.lua_type.to_owned(), field.doc)));
        }
        for function in group.functions {
            let mut types: Vec<String> =
                parameters(function).iter().map(|(name, lua_type)| format!("`{name}: {lua_type}`")).collect();
            types.extend(
                Some((function.returns)())
                    .filter(|results| !results.is_empty())
                    .map(|results| format!("returns `{results}`")),
            );
            let types = if types.is_empty() { String::new() } else { types.join(", ") + "\n\n" };
            out +=
                &format!("### {}({})\n\n{types}{}\n\n", function.name, names(function), text(function.doc).join("\n"));
        }
    }
    out += "## Tables\n\nAny other key in one of these is an error. A `Behaviour` and an `Entry` are also a `State`; see\n[Behaviours](behaviours.md) and [Trees](trees.md).\n\n";
    for class in [BEHAVIOUR, STATE, ENTRY, TRANSITION].iter().chain(&OPTIONS) {
        out += &format!("### {}\n\n", class.name);
        table(&mut out, "Key", class.keys.iter().map(|key| (key.name, (key.lua_type)(), key.doc)));
    }
    out += "### Hit\n\nA hit also has the fields of its `data`.\n\n";
    table(&mut out, "Key", HIT_FIELDS.into_iter().map(|(name, lua_type, doc)| (name, lua_type.to_owned(), doc)));
    out += "### Event\n\nAn event also has the fields that its sender gave it.\n\n";
    table(&mut out, "Key", EVENT_FIELDS.into_iter().map(|(name, lua_type, doc)| (name, lua_type.to_owned(), doc)));
    out.trim_end().to_owned() + "\n"
}

fn class<'a>(out: &mut String, header: &str, fields: impl IntoIterator<Item = (&'a str, String, &'a str)>) {
    *out += &format!("\n---@class {header}\n");
    for (name, lua_type, doc) in fields {
        // A field that may be left out has its mark on the name.
        let (mark, lua_type) = lua_type.strip_suffix('?').map_or(("", &*lua_type), |required| ("?", required));
        *out += format!("---@field {name}{mark} {lua_type} {}", doc.trim()).trim_end();
        out.push('\n');
    }
}

fn definitions() -> String {
    let mut out =
        format!("---@meta\n-- {NOTICE}\n\n---@alias Key {}\n", KEYS.map(|key| format!("\"{key}\"")).join("|"));
    let open = || [("[string]", "any".to_owned(), "")];
    class(&mut out, "Vec", ["x", "y"].map(|name| (name, "number".to_owned(), "")));
    for operator in [
        "add(Vec): Vec",
        "sub(Vec): Vec",
        "mul(number|Vec): Vec",
        "div(number|Vec): Vec",
        "unm: Vec",
        "concat(string): string",
    ] {
        writeln!(out, "---@operator {operator}").ok();
    }
    out += "local Vec = {}\n";
    let settings =
        Catalog::default().resolve(PLAYER_KIND, &[], &[]).map(|settings| settings.entries).unwrap_or_default();
    let type_of = |value: &Value| match value {
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Table(_) => "table",
        _ => "string",
    };
    class(
        &mut out,
        "Settings",
        settings.iter().map(|entry| (&*entry.key, type_of(&entry.value).to_owned(), "")).chain(open()),
    );
    class(
        &mut out,
        "Agent",
        AGENT_FIELDS.iter().map(|field| (field.name, field.lua_type.to_owned(), field.doc)).chain(open()),
    );
    out += "local Agent = {}\n";
    for (name, fields) in [("Hit", &HIT_FIELDS[..]), ("Event", &EVENT_FIELDS[..])] {
        let fields = fields.iter().map(|&(name, lua_type, doc)| (name, lua_type.to_owned(), doc));
        class(&mut out, name, fields.chain(open()));
    }
    for declared in [BEHAVIOUR, STATE, ENTRY, TRANSITION].iter().chain(&OPTIONS) {
        let parent = if [BEHAVIOUR.name, ENTRY.name].contains(&declared.name) { ": State" } else { "" };
        class(
            &mut out,
            &format!("{}{parent}", declared.name),
            declared.keys.iter().map(|key| (key.name, (key.lua_type)(), key.doc)),
        );
    }
    out += "\n---@type Agent\nplayer = nil\n";
    for library in ["steer", "grid", "world", "input", "draw"] {
        let own = LIBRARY_FIELDS.iter().filter_map(|field| {
            Some((field.name.strip_prefix(library)?.strip_prefix('.')?, field.lua_type.to_owned(), field.doc))
        });
        class(&mut out, &format!("foesmith.{library}"), own);
        writeln!(out, "{library} = {{}}").ok();
    }
    // Editors know the functions that plain Lua has too.
    let functions = GROUPS.iter().flat_map(|group| group.functions);
    for function in functions.filter(|function| function.owner() != Some("math") && function.name != "print") {
        out.push('\n');
        text(function.doc).iter().for_each(|line| out += &format!("--- {line}\n"));
        parameters(function).iter().for_each(|(name, lua_type)| out += &format!("---@param {name} {lua_type}\n"));
        (function.returns)()
            .split(", ")
            .filter(|result| !result.is_empty())
            .for_each(|result| out += &format!("---@return {result}\n"));
        let name = match function.owner() {
            _ if function.is_method() => format!("Agent:{}", function.short_name()),
            Some("vector") => format!("Vec:{}", function.short_name()),
            _ => function.name.to_owned(),
        };
        writeln!(out, "function {name}({}) end", names(function)).ok();
    }
    out
}

#[test]
fn the_reference_and_the_editor_definitions_are_current() {
    for (file, fresh) in [("docs/api.md", markdown()), ("types/foesmith.lua", definitions())] {
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        if std::env::var_os("UPDATE_REFERENCE").is_some() {
            std::fs::write(&path, &fresh).unwrap();
        }
        let stored = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(stored == fresh, "{file} is stale; run `UPDATE_REFERENCE=1 cargo test reference`");
    }
}
