//! Cuts the body of a condition out of its file, for the inspector. Luau keeps only a function's first line.

use mlua::Function;

use super::place::Places;
use crate::script::host::Excerpt;
use crate::script::vm::value::is_in_name;

/// Bytes that are searched for a function's end.
const MAX_SCANNED: usize = 2_000;
const MAX_LINES: usize = 6;

/// The function that a table has under `key`. `None` if it is native, or its line has several that it could be.
pub(super) fn of(function: &Function, key: &'static str, places: &Places<'_>) -> Option<Excerpt> {
    let info = function.info();
    let (file, line) = (info.short_src?, info.line_defined?);
    let text = (places.text_of)(&file)?;
    let start: usize = text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
    let text = &text[start..];
    let source = body(&text[..text.floor_char_boundary(MAX_SCANNED)], info.name.as_deref())?;
    Some(Excerpt { key, name: info.name.filter(|name| name != key), source, file: file.into(), line: line as u32 })
}

/// Words, strings and single symbols, each with its offset. Comments are left out.
fn tokens(text: &str) -> Vec<(usize, &str)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = match first {
            '-' if rest.starts_with("--") => {
                at += long_bracket(&rest[2..]).map(|length| 2 + length).or(rest.find('\n')).unwrap_or(rest.len());
                continue;
            }
            '"' | '\'' | '`' => {
                let mut is_escaped = false;
                let is_end = |next| {
                    let was_escaped = std::mem::replace(&mut is_escaped, false);
                    is_escaped = next == '\\' && !was_escaped;
                    next == first && !was_escaped
                };
                rest[1..].find(is_end).map_or(rest.len(), |end| end + 2)
            }
            _ if is_in_name(first) => rest.find(|next| !is_in_name(next)).unwrap_or(rest.len()),
            _ => long_bracket(rest).unwrap_or(first.len_utf8()),
        };
        found.extend((!first.is_whitespace()).then_some((at, &rest[..length])));
        at += length;
    }
    found
}

/// The length of the `[[…]]` or `[==[…]==]` that `text` starts with.
fn long_bracket(text: &str) -> Option<usize> {
    let level = text.strip_prefix('[')?.split_once('[').filter(|(level, _)| level.chars().all(|it| it == '='))?.0;
    let closer = format!("]{level}]");
    Some(text.find(&closer).map_or(text.len(), |end| end + closer.len()))
}

fn may_precede_statement(token: &str) -> bool {
    let is_operator = ["return", "and", "or", "not", "in", "if", "elseif", "while", "until"].contains(&token);
    !is_operator && token.ends_with(|last| is_in_name(last) || ")]};?\"'`".contains(last))
}

/// The offset of the `end` that closes a body. An `if` that stands for a value has none, and always has an `else`.
fn closing_end(body: &[(usize, &str)]) -> Option<usize> {
    let (mut depth, mut if_expressions, mut expects_value) = (1, 0, false);
    for &(offset, token) in body {
        match token {
            "if" if expects_value => if_expressions += 1,
            "function" | "do" | "repeat" | "if" => depth += 1,
            "end" | "until" if depth == 1 => return Some(offset),
            "end" | "until" => depth -= 1,
            _ => (),
        }
        expects_value = !may_precede_statement(token) || (if_expressions > 0 && matches!(token, "then" | "else"));
        if token == "else" && if_expressions > 0 {
            if_expressions -= 1;
        }
    }
    None
}

/// The body of the function that starts on the first line of `text`, and that Luau calls `name`.
fn body(text: &str, name: Option<&str>) -> Option<String> {
    let (tokens, line_end) = (tokens(text), text.find('\n').unwrap_or(text.len()));
    let word = |index: usize| tokens.get(index).map(|&(_, word)| word);
    let next = |wanted: &str, from: usize| (from..tokens.len()).find(|&index| word(index) == Some(wanted));
    let mut starts: Vec<usize> =
        (0..tokens.len()).filter(|&index| tokens[index].1 == "function" && tokens[index].0 < line_end).collect();
    if starts.len() > 1 {
        let declared = |start| next("(", start).and_then(|open| word(open - 1));
        starts
            .retain(|&start| name.is_some() && [start.checked_sub(2).and_then(word), declared(start)].contains(&name));
    }
    let [start] = starts[..] else { return None };
    let mut first = next(")", start)? + 1;
    if word(first) == Some(":") {
        // A type such as `: boolean`, `: Agent?` or `: (number, Agent)`.
        first = if word(first + 1) == Some("(") { next(")", first)? + 1 } else { first + 2 };
        first += usize::from(word(first) == Some("?"));
    }
    let (offset, last) = *tokens.get(first - 1)?;
    let end = closing_end(&tokens[first..]);
    Some(tidied(&text[offset + last.len()..end.unwrap_or(text.len())], end.is_none()))
}

/// Without the common indent, and without `return` if that is all there is.
fn tidied(body: &str, is_cut: bool) -> String {
    let lines: Vec<&str> = body.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().map(indent).min().unwrap_or(0);
    let more = (is_cut || lines.len() > MAX_LINES).then_some("…");
    let text = lines.iter().take(MAX_LINES).map(|line| &line[common..]).chain(more).collect::<Vec<_>>().join("\n");
    text.strip_prefix("return ").map_or_else(|| text.clone(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_ends_at_its_own_end() {
        let rows = [
            ("{ to = 'a', when = function(self) return self.hp < 5 end },", Some("self.hp < 5")),
            ("{ run = function() go() end, when = function() return a end }", Some("a")),
            ("{ when = function() return a end }, { when = function() return b end }", None),
            (
                "when = function() return x == 'the end' or y == \"\\\" end\" end",
                Some("x == 'the end' or y == \"\\\" end\""),
            ),
            ("when = function() return if a then b else c end, x = function() end", Some("if a then b else c")),
            ("when = function(self: Agent): Agent? return [[end]] --[[ end ]] end", Some("[[end]] --[[ end ]]")),
            (
                "local function when(self)\n  for _, a in ipairs(x) do -- end\n    if a then return é end\n  end\nend\nrest()",
                Some("for _, a in ipairs(x) do -- end\n  if a then return é end\nend"),
            ),
            (
                "when = function() return if a then if b then 1 else 2 else if c then 3 else 4 end }",
                Some("if a then if b then 1 else 2 else if c then 3 else 4"),
            ),
            (
                "when = function() local a: Agent? if b then a = if c then d else e else if f then end end end }",
                Some("local a: Agent? if b then a = if c then d else e else if f then end end"),
            ),
            ("when = function(self): (number, Agent?) return 1, player end", Some("1, player")),
            ("when = function()\n  return a\n", Some("a\n…")),
            ("when = 'no function", None),
        ];
        for (text, expected) in rows {
            assert_eq!(body(text, Some("when")).as_deref(), expected, "{text}");
        }
    }
}
