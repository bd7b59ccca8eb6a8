//! The only `unsafe` code: native functions that read Luau's stack directly, at a fraction of the cost of mlua's
//! callbacks, and the VM callbacks that mlua does not offer. What it exports is safe to use, by three rules:
//!
//! - Only one call on a thread has a [`Stack`] and the lent scope at a time. `native` holds that, as long as nobody
//!   hands a `Stack` to a callback of mlua's own.
//! - The stack only grows during a call, apart from [`Stack::scratch`], so a [`Val`] lives as long as its lifetime
//!   says. `scratch` holds that.
//! - Luau's errors are C++ exceptions, which unwind through Rust and run its destructors. A panic never unwinds through
//!   Luau. `unwind` holds that.

#![allow(unsafe_code)]

mod anchor;
mod callbacks;
mod frames;
mod math;
#[cfg(doctest)]
mod misuse;
mod native;
mod scratch;
mod stack;
#[cfg(test)]
mod tests;
mod unwind;

pub(crate) use self::anchor::Anchor;
pub(crate) use self::callbacks::{Callbacks, install_callbacks, install_direct_access, method_caller, turn_starter};
pub(crate) use self::frames::{Frame, TableSites, note_table_sites};
pub(crate) use self::math::link_math;
pub(crate) use self::native::{Context, Native, function, lend, on_deep_stack, with_stack, xpcall};
pub(crate) use self::scratch::{Family, Shorten};
pub(crate) use self::stack::{Slot, Stack, Val};
