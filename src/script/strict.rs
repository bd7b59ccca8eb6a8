//! The errors for names that nothing declares.

use super::host::Cx;
use super::raw::{Slot, Val};
use super::value::describe_key;
use crate::diagnostic::{closest, suggest};

/// The string keys of a table.
pub(super) fn names(table: Val<'_>) -> Vec<String> {
    const MOST: usize = 2000;
    let mut names = Vec::new();
    let _cut_short = table.as_table().map(|table| {
        table.each(|key, _| {
            names.extend(key.as_str().map(str::to_owned));
            if names.len() < MOST { Ok(()) } else { Err(()) }
        })
    });
    names
}

/// The first argument as a name, and the closest key of the tables that follow it.
fn name_and_closest(cx: &Cx<'_>) -> (String, Option<String>) {
    let name = describe_key(cx, cx.stack.get(1));
    let near = closest(&name, [2, 3].into_iter().flat_map(|position| names(cx.stack.get(position))));
    (name, near)
}

/// `unknown_global(name, globals, environment)`
pub(super) fn unknown_global(cx: &mut Cx<'_>) -> Result<usize, String> {
    let (name, near) = name_and_closest(cx);
    let hint = match (name.as_str(), near) {
        ("os", _) => "scripts have no clock or processes, so use `world.time`".into(),
        ("io" | "dofile" | "loadfile" | "load" | "loadstring" | "package", _) => {
            "scripts cannot reach files, so use `require` for code and settings for data".into()
        }
        ("_G" | "_ENV" | "getfenv" | "setfenv", _) => "use `world.shared` to share values between scripts".into(),
        ("self", _) if cx.acts.is_none() => {
            "only a state's functions have it, and `after` and `min_time` take a setting's name in quotes".into()
        }
        ("self" | "dt" | "event", _) => format!("add `{name}` to this function's parameters"),
        ("test", _) => "tests belong in scripts/tests/".into(),
        ("cfg", _) => "did you mean `self.cfg`?".into(),
        (_, Some(near)) => format!("did you mean `{near}`?"),
        _ => format!("declare it with `local` above this line, or write `self.{name}` for the agent's own"),
    };
    Err(format!("`{name}` is not defined; {hint}"))
}

/// `new_global(name, globals, environment)`
pub(super) fn new_global(cx: &mut Cx<'_>) -> Result<usize, String> {
    Err(match name_and_closest(cx) {
        (name, Some(near)) if near == name => {
            format!("`{name}` is built in and cannot be assigned; write `local {name}`")
        }
        (name, near) => {
            let guess = near.map(|near| format!("did you mean `{near}`? If not, ")).unwrap_or_default();
            format!(
                "this would make a new global `{name}`; {guess}write `local {name}`, or `self.{name}` to remember it"
            )
        }
    })
}

pub(super) fn unknown_setting(cx: &Cx<'_>, cfg: Slot<'_>, key: Val<'_>) -> String {
    let name = describe_key(cx, key);
    let hint = closest(&name, names(Val::Table(cfg)))
        .map_or_else(|| "declare it under `defaults`".into(), |near| format!("did you mean `{near}`?"));
    format!("there is no setting `{name}`; {hint}")
}

/// `__index` of every `cfg`.
pub(super) fn cfg_index(cx: &mut Cx<'_>) -> Result<usize, String> {
    cx.stack.get(1).as_table().map_or(Ok(0), |cfg| Err(unknown_setting(cx, cfg, cx.stack.get(2))))
}

/// The error for a missing member of a library such as `grid`.
pub(super) fn unknown_member<'a>(cx: &Cx<'_>, owner: &str, members: impl Iterator<Item = &'a str>) -> String {
    let name = describe_key(cx, cx.stack.get(2));
    format!("{owner} has no `{name}`; {}", suggest(&name, members))
}

/// `__newindex` of vectors.
pub(super) fn vector_assign(_: &mut Cx<'_>) -> Result<usize, String> {
    Err("a vector cannot be changed; make a new one, as in `v = vec(1, v.y)`".into())
}
