//! foesmith's `Session` for C, and for whatever can call C.
//!
//! Every function is `unsafe` for one reason, which `docs/c.md` gives as the caller's rule: each pointer is null, or
//! points to what its type says for the whole call. Each `unsafe` block here relies on that rule and nothing else.

#![allow(clippy::missing_safety_doc)]

mod act;
mod arena;
mod arguments;
mod boundary;
mod read;
mod session;
mod value;
