//! Behaviours, reloads and takes, tested through a scene whose files are in memory.

mod actions;
mod events;
mod guards;
mod inspector;
mod memory;
mod mistakes;
mod moving;
mod reloading;
mod reloading_data;
pub(crate) mod rig;
mod sandbox;
mod senses;
mod sequences;
mod settings;
mod soak;
mod states;
mod takes;
mod transitions;
