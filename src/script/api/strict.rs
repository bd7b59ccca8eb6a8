//! The errors for names that nothing declares.

use crate::diagnostic::{closest, suggest};
use crate::script::host::Cx;
use crate::script::host::describe::{describe_key, unknown_setting};
use crate::script::vm::raw::Val;
use crate::script::vm::value::{is_in_name, string_keys};

const SELF_AT_LOAD: &str = "`self` is not defined; only a state's functions have it. Name a function without calling it, \
    as in `when = is_hurt`, and a setting in quotes, as in `after = \"patience\"`";

/// A global's name, and the closest among the API's `globals` and those of the file's `environment`.
fn name_and_closest(cx: &Cx<'_>, key: Val<'_>, globals: Val<'_>, environment: Val<'_>) -> (String, Option<String>) {
    let name = describe_key(cx, key);
    let near = closest(&name, [globals, environment].into_iter().flat_map(string_keys));
    (name, near)
}

/// The closest other name that the calling file declares with `local`.
fn closest_local(cx: &Cx<'_>, name: &str) -> Option<String> {
    let text = cx.host.program.modules.texts.get(&cx.caller()?.file)?;
    let declarations =
        text.lines().filter_map(|line| line.trim_start().strip_prefix("local ")?.split(['=', '(']).next());
    let words = declarations.flat_map(|names| names.split(|character| !is_in_name(character)));
    closest(name, words.filter(|word| !["", "function", name].contains(word)))
}

/// Added to an error about a global, in a module or at a file's top level.
fn advice_for_libraries(cx: &Cx<'_>) -> &'static str {
    let may_be_library = cx.acts.is_none() || cx.caller().is_some_and(|frame| frame.file.matches('/').count() > 1);
    if may_be_library { " (if this is someone else's library, move it to scripts/vendor/)" } else { "" }
}

/// A hook: raises the error for reading a global that does not exist.
pub(crate) fn unknown_global(
    cx: &mut Cx<'_>,
    key: Val<'_>,
    globals: Val<'_>,
    environment: Val<'_>,
) -> Result<(), String> {
    let (name, near) = name_and_closest(cx, key, globals, environment);
    let hint = match (name.as_str(), near) {
        ("os", _) => "scripts have no clock or processes, so use `world.time`".into(),
        ("io" | "dofile" | "loadfile" | "load" | "loadstring" | "package", _) => {
            "scripts cannot reach files, so use `require` for code and settings for data".into()
        }
        ("_G" | "_ENV" | "getfenv" | "setfenv", _) => "use `world.shared` to share values between scripts".into(),
        ("self", _) if cx.acts.is_none() => return Err(SELF_AT_LOAD.into()),
        ("self" | "dt" | "event", _) => format!("add `{name}` to this function's parameters"),
        ("test", _) => "tests belong in scripts/tests/".into(),
        ("cfg", _) => "did you mean `self.cfg`?".into(),
        _ if let Some(local) = closest_local(cx, &name) => format!("did you mean `{local}`?"),
        (_, Some(near)) => format!("did you mean `{near}`?"),
        _ => format!("declare it with `local` above this line, or write `self.{name}` for the agent's own"),
    };
    Err(format!("`{name}` is not defined; {hint}{}", advice_for_libraries(cx)))
}

/// A hook: raises the error for making a global anywhere but at a file's top level.
pub(crate) fn new_global(cx: &mut Cx<'_>, key: Val<'_>, globals: Val<'_>, environment: Val<'_>) -> Result<(), String> {
    Err(match name_and_closest(cx, key, globals, environment) {
        (name, Some(near)) if near == name => {
            format!("`{name}` is built in and cannot be assigned; write `local {name}`")
        }
        (name, near) => {
            let guess = near.map(|near| format!("did you mean `{near}`? If not, ")).unwrap_or_default();
            format!(
                "this would make a new global `{name}`; {guess}write `local {name}`, or `self.{name}` to remember it{}",
                advice_for_libraries(cx)
            )
        }
    })
}

/// `__index` of every `cfg`.
pub(crate) fn cfg_index(cx: &mut Cx<'_>) -> Result<usize, String> {
    cx.stack.get(1).as_table().map_or(Ok(0), |cfg| Err(unknown_setting(cx, cfg, cx.stack.get(2))))
}

/// The error for a missing member of a library such as `grid`.
pub(crate) fn unknown_member<'a>(cx: &Cx<'_>, owner: &str, members: impl Iterator<Item = &'a str>) -> String {
    let name = describe_key(cx, cx.stack.get(2));
    format!("{owner} has no `{name}`; {}", suggest(&name, members))
}

/// `__newindex` of vectors.
pub(crate) fn vector_assign(_: &mut Cx<'_>) -> Result<usize, String> {
    Err("a vector cannot be changed; make a new one, as in `v = vec(1, v.y)`".into())
}
