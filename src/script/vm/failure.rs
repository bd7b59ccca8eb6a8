//! A Lua error with the calls that led to it, and the diagnostic that tells it in the user's terms.

use super::guard::Trip;
use super::raw::Frame;
use crate::diagnostic::Diagnostic;
use crate::project::Limits;

/// How the chunks of the engine's own Lua are named.
pub(crate) const ENGINE_PREFIX: &str = "foesmith/";
/// How the built-in behaviours are named. Unlike the engine's Lua, they appear in tracebacks.
const BUILT_IN_PREFIX: &str = "built-in/";
/// The hint for an error that no script can have caused.
pub(crate) const REPORT_BUG: &str = "this is a bug in foesmith and not in your files, so please report it";

/// Whether a chunk's name is that of Lua which is part of the program, and so has no file.
pub(crate) fn is_built_in(name: &str) -> bool {
    name.starts_with(BUILT_IN_PREFIX) || name.starts_with(ENGINE_PREFIX)
}

#[derive(Debug)]
pub(crate) struct Failure {
    pub cause: Cause,
    pub message: String,
    /// Those in users' files, innermost first.
    pub frames: Vec<Frame>,
}

/// Known from the guard and the state of the VM, and never from the message: a script can raise any text.
#[derive(Debug, PartialEq)]
pub(crate) enum Cause {
    /// An ordinary error. Whatever a script catches and raises again is one too.
    Error,
    StackOverflow,
    OutOfMemory,
    Limit(Trip),
}

impl Frame {
    pub fn is_users(&self) -> bool {
        !self.file.starts_with(ENGINE_PREFIX)
    }
}

impl Failure {
    pub fn new(cause: Cause, message: String) -> Self {
        Self { cause, message, frames: Vec::new() }
    }

    pub fn out_of_memory() -> Self {
        Self::new(Cause::OutOfMemory, String::new())
    }

    /// `file` and `line` stand in when no user's code was running. `context` heads the traceback.
    pub fn diagnostic(&self, limits: &Limits, file: &str, line: Option<u32>, context: Option<String>) -> Diagnostic {
        let (stated, text) = split_place(&self.message);
        let (file, line) = match (stated.filter(|(file, _)| !file.starts_with(ENGINE_PREFIX)), self.frames.first()) {
            (Some((file, line)), _) => (file, Some(line)),
            (None, Some(frame)) => (frame.file.as_str(), Some(frame.line)),
            (None, None) => (file, line),
        };
        let (message, hint) = self.explain(text, limits);
        let calls = self.frames.iter().map(|frame| match &frame.function {
            Some(function) => format!("{}:{} in {function}", frame.file, frame.line),
            None => format!("{}:{}", frame.file, frame.line),
        });
        let lines: Vec<String> = context.into_iter().chain(calls).collect();
        let traceback = (lines.len() > 1).then(|| lines.join("\n"));
        Diagnostic { hint, traceback, ..Diagnostic::error(file, line, message) }
    }

    fn explain(&self, text: &str, limits: &Limits) -> (String, Option<String>) {
        let limit = |message: String, cause: &str, key: &str| {
            (message, Some(format!("look for {cause}, or raise `{key}` under [limits] in config/game.toml")))
        };
        match &self.cause {
            Cause::Limit(Trip::Steps) => limit(
                format!("the script took over {} steps without a pause", limits.steps),
                "an endless loop",
                "steps",
            ),
            Cause::Limit(Trip::Time) => limit(
                format!("scripts ran for over {} s in one tick", limits.tick_seconds),
                "slow work in a loop",
                "tick_seconds",
            ),
            Cause::Limit(Trip::Count(message, key)) => {
                limit(message.clone(), "a loop or a call that repeats every tick", key)
            }
            Cause::OutOfMemory => limit(
                format!("scripts hold over {} MB of memory", limits.memory_mb),
                "a table or string that keeps growing",
                "memory_mb",
            ),
            Cause::Error | Cause::StackOverflow => match text.split_once("; ") {
                Some((message, hint)) => (message.to_owned(), Some(hint.to_owned())),
                None => (text.to_owned(), hint_for(text)),
            },
        }
    }
}

/// An error that is raised again, as by `coroutine.wrap`, gains another place in front each time. This drops those.
pub(crate) fn innermost(mut message: &str) -> &str {
    while let (Some(_), rest) = split_place(message)
        && split_place(rest).0.is_some()
    {
        message = rest;
    }
    message
}

/// Splits `file.lua:12: text`.
pub(crate) fn split_place(message: &str) -> (Option<(&str, u32)>, &str) {
    let split = || {
        let end =
            [".lua:", ".luau:"].iter().filter_map(|ending| Some(message.find(ending)? + ending.len() - 1)).min()?;
        let (file, rest) = message.split_at(end);
        let (line, text) = rest[1..].split_once(": ")?;
        Some((Some((file, line.parse().ok()?)), text))
    };
    let starts_with_file = message.starts_with("scripts/") || is_built_in(message);
    starts_with_file.then(split).flatten().unwrap_or((None, message))
}

/// What to try, for the errors that Luau raises itself.
fn hint_for(text: &str) -> Option<String> {
    let hint = if text.contains("readonly table") {
        "change a setting with `self:set(key, value)`, and keep your own values in `self` or `world.shared`"
    } else if text.ends_with("stack overflow") {
        "look for a function that calls itself without end"
    } else if text.starts_with("attempt to perform arithmetic")
        && (text.contains("vector") || text.contains("agent"))
        && !text.contains("nil")
    {
        "vectors add to vectors and multiply by numbers, and an agent's position is `agent.pos`"
    } else if text.starts_with("attempt to yield") {
        "wait in the `run` itself, and not in a function given to `table.sort` or a metamethod"
    } else if text == "attempt to call a nil value" {
        "check the function's spelling, and that it has been defined by now"
    } else if text.starts_with("attempt to") && text.contains("nil") {
        "check the spelling: a setting is `self.cfg.NAME`, and a field of `self` needs a first value under `memory`"
    } else if text.starts_with("attempt to concatenate") || text.contains("'format' (string expected") {
        "put `tostring(…)` round the value"
    } else if text.starts_with("attempt to") && text.contains("vector") {
        "a vector's numbers are `v.x`, `v.y` and `v:length()`"
    } else {
        return None;
    };
    Some(hint.into())
}
