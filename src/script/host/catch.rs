//! Catches a script's error where it is raised, while the calls that led to it are still on the stack.

use super::context::Cx;
use super::describe::describe;
use crate::script::vm::failure::{Cause, Failure, innermost, split_place};
use crate::script::vm::raw::{Frame, Val};
use crate::script::vm::value::{lossy, shortened};

const MAX_FRAMES: usize = 12;
const MAX_MESSAGE_LENGTH: usize = 1000;

fn capture<'a>(cx: &mut Cx<'a>, cause: Cause, message: String, thread: Val<'a>) {
    let frames = cx.stack.frames(thread).filter(Frame::is_users).take(MAX_FRAMES).collect();
    cx.host.report.failure = Some(Failure { cause, message, frames });
}

fn has_caught_a_limit(cx: &Cx<'_>) -> bool {
    matches!(cx.host.report.failure, Some(Failure { cause: Cause::Limit(_), .. }))
}

/// A hook: the error handler, which returns `error`. `thread` is the coroutine that the error ended, if it was one.
/// An error that is passed outwards keeps the place and the cause that it began with.
pub(crate) fn caught<'a>(cx: &mut Cx<'a>, error: Val<'a>, thread: Val<'a>) -> Val<'a> {
    let message = match error {
        Val::Text(bytes) => shortened(innermost(&String::from_utf8_lossy(bytes)), MAX_MESSAGE_LENGTH),
        _ => describe(cx, error),
    };
    let is_known = cx.host.report.failure.as_ref().is_some_and(|known| known.message == message);
    if !is_known && !has_caught_a_limit(cx) {
        let cause = if cx.stack.ran_out_of_memory(thread) {
            Cause::OutOfMemory
        } else if cx.stack.has_overflowed(thread) {
            Cause::StackOverflow
        } else {
            Cause::Error
        };
        capture(cx, cause, message, thread);
    }
    error
}

/// A hook: the error just caught was a failed allocation, which a handler has no way to see.
pub(crate) fn ran_out_of_memory(cx: &mut Cx<'_>) {
    cx.host.report.failure.get_or_insert_with(Failure::out_of_memory).cause = Cause::OutOfMemory;
}

/// The scripts' `assert`. Luau's own adds a place even to a message that has one, and cuts off the end to make room.
pub(crate) fn assert(cx: &mut Cx<'_>) -> Result<usize, String> {
    let message = match (cx.stack.get(1), cx.stack.get(2)) {
        (Val::Nil | Val::Bool(false), Val::Nil) => "assertion failed!".to_owned(),
        (Val::Nil | Val::Bool(false), Val::Text(bytes)) => lossy(bytes, MAX_MESSAGE_LENGTH),
        (Val::Nil | Val::Bool(false), other) => describe(cx, other),
        _ => return Ok(cx.stack.len()),
    };
    Err(match cx.caller().filter(|_| split_place(&message).0.is_none()) {
        Some(Frame { file, line, .. }) => format!("{file}:{line}: {message}"),
        None => message,
    })
}

/// The error that is raised at every step once the guard has tripped.
pub(crate) fn interrupted(cx: &mut Cx<'_>) -> String {
    const MESSAGE: &str = "a limit was passed";
    if !has_caught_a_limit(cx)
        && let Some(trip) = cx.host.budget.guard.tripped().cloned()
    {
        capture(cx, Cause::Limit(trip), MESSAGE.into(), Val::Nil);
    }
    MESSAGE.into()
}
