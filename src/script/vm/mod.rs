//! Luau itself: its stack, the guard on steps and time, values and errors. It knows no agents.

pub(super) mod failure;
pub(super) mod guard;
pub(super) mod raw;
pub(super) mod value;
