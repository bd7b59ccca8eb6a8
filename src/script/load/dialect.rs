//! Compiles a file, and tells people who write another Lua what Luau wants instead.

use mlua::chunk::Compiler;

use crate::diagnostic::Diagnostic;

/// Globals whose fields change, and so must not be cached when a file loads.
const LIVE_GLOBALS: [&str; 4] = ["player", "world", "input", "grid"];

/// What a line contains, and what to write in its place. The first match wins.
const HABITS: [(&[&str], &str); 10] = [
    (&["goto ", "::"], "Luau has no `goto`; write `continue`, `break` or an early `return`"),
    (&["<const>", "<close>"], "Luau has no `<const>` or `<close>`; write a plain `local`"),
    (&["!="], "write `~=` for not equal"),
    (&["&&"], "write `and` in place of `&&`"),
    (&["||"], "write `or` in place of `||`"),
    (&["&", "|", "<<", ">>", " ~ "], "Luau has no bitwise operators; write bit32.band, bor, bxor, lshift or rshift"),
    (&["!"], "write `not` in place of `!`"),
    (&["++"], "write `x = x + 1`"),
    (&["“", "”", "‘", "’"], "replace the curly quotes with straight ones"),
    (&["\u{a0}"], "replace the no-break spaces on this line with plain ones"),
];

/// What Luau's message contains, and the likely cause.
const SLIPS: [(&str, &str); 8] = [
    ("Expected ',' after table constructor element", "a comma is missing, here or at the end of the line before"),
    ("if statement, got '='", "write `==` to compare"),
    ("parsing expression, got ','", "look for a missing `end` above this line, or a comma too many"),
    ("parsing expression, got '}'", "look for a missing `end` above this line"),
    ("Expected 'end'", "every `function`, `if` and loop needs an `end`, and `else if` is written `elseif`"),
    ("Expected ')'", "a `)` is missing, or a comma between two arguments"),
    ("Incomplete statement", "a value cannot stand alone; write `return` before it, or `=` to assign"),
    ("got 'end'", "look for an `end` too many, or something unfinished before it"),
];

pub(crate) fn compile(path: &str, text: &str) -> Result<Vec<u8>, Diagnostic> {
    // Level 2 keeps the names of local variables, by which a reload finds a class's new version.
    let compiler = Compiler::new()
        .set_debug_level(2)
        .set_mutable_globals(LIVE_GLOBALS)
        .set_vector_ctor("vec")
        .set_disabled_builtins(["math.atan"]);
    compiler.compile(text).map_err(|error| {
        let report = match error {
            mlua::Error::SyntaxError { message, .. } => message,
            other => other.to_string(),
        };
        let split =
            report.trim_start_matches(':').split_once(": ").and_then(|(line, rest)| Some((line.parse().ok()?, rest)));
        let Some((line, message)) = split else { return Diagnostic::error(path, None, report) };
        let source = text.lines().nth(line as usize - 1).unwrap_or_default();
        let slip = || SLIPS.iter().find(|(words, _)| message.contains(words)).map(|(_, advice)| *advice);
        let hint = habit_in(source).or_else(slip).map(str::to_owned);
        // Luau's own guess would say the same again.
        let message = message.split_once("; did you mean").filter(|_| hint.is_some()).map_or(message, |(fact, _)| fact);
        Diagnostic { hint, ..Diagnostic::error(path, Some(line), message) }
    })
}

fn habit_in(line: &str) -> Option<&'static str> {
    if line.trim_start().starts_with("//") || line.trim_start().starts_with('#') {
        return Some("a comment starts with `--`");
    }
    let outside_strings: String = line.split(['"', '\'']).step_by(2).collect();
    let code = outside_strings.split("--").next()?;
    HABITS.iter().find(|(signs, _)| signs.iter().any(|sign| code.contains(sign))).map(|(_, advice)| *advice)
}
