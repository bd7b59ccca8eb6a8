//! Makes a hook of a plain Rust function: its parameters are read from Luau's stack, and its result is pushed there.
//!
//! Only the engine's Lua calls hooks, so a wrong type is a bug. Scripts' arguments get `api/args.rs`'s checks instead.

use crate::script::host::Cx;
use crate::script::vm::raw::{Slot, Stack, Val};
use crate::sim::AgentId;

pub(super) trait Parameter<'a>: Sized {
    /// `None` if the value has another type.
    fn read(stack: Stack<'a>, position: usize) -> Option<Self>;
}

macro_rules! parameter {
    ($($type:ty = |$value:ident| $read:expr;)*) => {$(
        impl<'a> Parameter<'a> for $type {
            #[inline]
            fn read(stack: Stack<'a>, position: usize) -> Option<Self> {
                let $value = stack.get(position);
                $read
            }
        }
    )*};
}

parameter! {
    Val<'a> = |value| Some(value);
    Slot<'a> = |value| value.as_table();
    &'a str = |value| value.as_str();
    u32 = |value| value.as_number().map(|number| number as u32);
    usize = |value| value.as_number().map(|number| number as usize);
}

/// A memory category. Every turn reads one, so its type is not checked. Left out, it is 0, the engine's own.
impl<'a> Parameter<'a> for u8 {
    #[inline]
    fn read(stack: Stack<'a>, position: usize) -> Option<Self> {
        Some(stack.number_or_zero(position) as u8)
    }
}

/// A handle, or an id.
impl<'a> Parameter<'a> for AgentId {
    #[inline]
    fn read(stack: Stack<'a>, position: usize) -> Option<Self> {
        stack.agent(position).or_else(|| u32::read(stack, position).map(AgentId))
    }
}

/// The engine's Lua writes nil or false for none.
impl<'a, T: Parameter<'a>> Parameter<'a> for Option<T> {
    #[inline]
    fn read(stack: Stack<'a>, position: usize) -> Option<Self> {
        match T::read(stack, position) {
            None => matches!(stack.get(position), Val::Nil | Val::Bool(false)).then_some(None),
            value => Some(value),
        }
    }
}

pub(super) trait Returned {
    /// Returns how many values it pushed, or the error to raise.
    fn push(self, stack: Stack<'_>) -> Result<usize, String>;
}

impl Returned for () {
    #[inline]
    fn push(self, _: Stack<'_>) -> Result<usize, String> {
        Ok(0)
    }
}

impl Returned for Val<'_> {
    fn push(self, stack: Stack<'_>) -> Result<usize, String> {
        stack.push(self);
        Ok(1)
    }
}

impl Returned for bool {
    fn push(self, stack: Stack<'_>) -> Result<usize, String> {
        Val::Bool(self).push(stack)
    }
}

impl Returned for Option<Val<'_>> {
    fn push(self, stack: Stack<'_>) -> Result<usize, String> {
        self.unwrap_or(Val::Nil).push(stack)
    }
}

impl<T: Returned> Returned for Result<T, String> {
    fn push(self, stack: Stack<'_>) -> Result<usize, String> {
        self?.push(stack)
    }
}

/// A function of a [`Cx`] and up to four [`Parameter`]s.
pub(super) trait Hook<'a, Parameters> {
    fn call_hook(self, cx: &mut Cx<'a>, name: &str) -> Result<usize, String>;
}

macro_rules! hook {
    ($($type:ident $position:literal),*) => {
        impl<'a, F, R: Returned, $($type: Parameter<'a>),*> Hook<'a, ($($type,)*)> for F
        where
            F: FnOnce(&mut Cx<'a>, $($type),*) -> R,
        {
            #[inline(always)]
            fn call_hook(self, cx: &mut Cx<'a>, _name: &str) -> Result<usize, String> {
                let stack = cx.stack;
                self(cx, $($type::read(stack, $position).ok_or_else(|| wrong_type(stack, _name, $position))?),*).push(stack)
            }
        }
    };
}

hook!();
hook!(A 1);
hook!(A 1, B 2);
hook!(A 1, B 2, C 3);
hook!(A 1, B 2, C 3, D 4);

#[cold]
fn wrong_type(stack: Stack<'_>, hook: &str, position: usize) -> String {
    format!("argument {position} of the hook `{hook}` cannot be {}; {}", stack.get(position).kind(), super::REPORT_BUG)
}
