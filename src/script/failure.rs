//! Catches a Lua error with the calls that led to it, and turns it into a diagnostic in the user's terms.

use super::guard::Trip;
use super::host::Cx;
use super::library::PLAYER_PATH;
use super::raw::{Frame, Val};
use super::value::{describe, lossy, shortened};
use crate::diagnostic::Diagnostic;
use crate::project::Limits;

/// How the chunks of the engine's own Lua are named.
pub(super) const ENGINE_PREFIX: &str = "foesmith/";
const MOST_FRAMES: usize = 12;
const LONGEST_MESSAGE: usize = 1000;
/// Luau's own words.
const OUT_OF_MEMORY: &str = "not enough memory";
const LIMIT_MESSAGE: &str = "a limit was passed";

#[derive(Debug, Default)]
pub(super) struct Failure {
    pub message: String,
    /// Those in users' files, innermost first.
    frames: Vec<Frame>,
    pub trip: Option<Trip>,
}

impl Frame {
    pub fn is_users(&self) -> bool {
        !self.file.starts_with(ENGINE_PREFIX)
    }
}

fn capture(cx: &mut Cx<'_>, message: String, thread: Val<'_>) {
    let frames = cx.stack.frames(thread).filter(Frame::is_users).take(MOST_FRAMES).collect();
    cx.host.failure = Some(Failure { message, frames, trip: None });
}

/// `caught(error, thread)`: the error handler. An error that is passed outwards keeps the place where it began.
pub(super) fn caught(cx: &mut Cx<'_>) -> Result<usize, String> {
    let error = cx.stack.get(1);
    let message = match error {
        Val::Text(bytes) => shortened(innermost(&String::from_utf8_lossy(bytes)), LONGEST_MESSAGE),
        _ => describe(cx, error),
    };
    if cx.host.failure.as_ref().is_none_or(|known| known.message != message && known.message != LIMIT_MESSAGE) {
        capture(cx, message, cx.stack.get(2));
    }
    cx.stack.push(error);
    Ok(1)
}

/// The scripts' `assert`. Luau's own adds a place even to a message that has one, and cuts off the end to make room.
pub(super) fn assert(cx: &mut Cx<'_>) -> Result<usize, String> {
    let message = match (cx.stack.get(1), cx.stack.get(2)) {
        (Val::Nil | Val::Bool(false), Val::Nil) => "assertion failed!".to_owned(),
        (Val::Nil | Val::Bool(false), Val::Text(bytes)) => lossy(bytes, LONGEST_MESSAGE),
        (Val::Nil | Val::Bool(false), other) => describe(cx, other),
        _ => return Ok(cx.stack.len()),
    };
    Err(match cx.caller().filter(|_| split_place(&message).0.is_none()) {
        Some(Frame { file, line, .. }) => format!("{file}:{line}: {message}"),
        None => message,
    })
}

/// Raised at every step once the guard has tripped.
pub(super) fn interrupted(cx: &mut Cx<'_>) -> Result<usize, String> {
    if cx.host.failure.as_ref().is_none_or(|known| known.message != LIMIT_MESSAGE) {
        capture(cx, LIMIT_MESSAGE.into(), Val::Nil);
    }
    Err(LIMIT_MESSAGE.into())
}

impl Failure {
    pub fn from_message(message: String) -> Self {
        Self { message, ..Self::default() }
    }

    pub fn because(self, trip: Option<Trip>) -> Self {
        Self { trip, ..self }
    }

    pub fn out_of_memory() -> Self {
        Self::from_message(OUT_OF_MEMORY.into())
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.message.ends_with(OUT_OF_MEMORY)
    }

    /// Whether every agent of the script must stop, because each would cost as much to fail.
    pub fn is_over_a_limit(&self) -> bool {
        self.trip.is_some() || self.is_out_of_memory() || self.message.ends_with("stack overflow")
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
        match &self.trip {
            Some(Trip::Steps) => limit(
                format!("the script took over {} steps without a pause", limits.steps),
                "an endless loop",
                "steps",
            ),
            Some(Trip::Time) => limit(
                format!("scripts ran for over {} s in one tick", limits.tick_seconds),
                "slow work in a loop",
                "tick_seconds",
            ),
            Some(Trip::Count(message, key)) => limit(message.clone(), "a loop or a call that repeats every tick", key),
            None if self.is_out_of_memory() => limit(
                format!("scripts hold over {} MB of memory", limits.memory_mb),
                "a table or string that keeps growing",
                "memory_mb",
            ),
            None => match text.split_once("; ") {
                Some((message, hint)) => (message.to_owned(), Some(hint.to_owned())),
                None => (text.to_owned(), hint_for(text)),
            },
        }
    }
}

/// An error that is raised again, as by `coroutine.wrap`, gains another place in front each time. This drops those.
fn innermost(mut message: &str) -> &str {
    while let (Some(_), rest) = split_place(message)
        && split_place(rest).0.is_some()
    {
        message = rest;
    }
    message
}

/// Splits `file.lua:12: text`.
fn split_place(message: &str) -> (Option<(&str, u32)>, &str) {
    let split = || {
        let (file, rest) = message.split_at(message.find(".lua:")? + ".lua".len());
        let (line, text) = rest[1..].split_once(": ")?;
        Some((Some((file, line.parse().ok()?)), text))
    };
    let starts_with_file = ["scripts/", PLAYER_PATH, ENGINE_PREFIX].iter().any(|start| message.starts_with(start));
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
