//! The Lua API. Each file declares one group of functions.

mod actions;
mod args;
mod basics;
mod combat;
mod declare;
mod draw;
mod fields;
mod filter;
mod grid;
pub(super) mod handle;
mod movement;
#[cfg(test)]
pub(super) mod reference;
mod results;
pub(super) mod schema;
mod senses;
mod steer;
pub(super) mod strict;
#[cfg(test)]
mod tests;
mod vectors;
mod world;

pub(super) use declare::{Class, Function, Group};
pub(super) use fields::{AGENT_FIELDS, library_index};

pub(super) const GROUPS: [Group; 12] = [
    basics::BASICS,
    vectors::VECTORS,
    senses::SENSES,
    movement::MOVEMENT,
    steer::STEERING,
    actions::ACTIONS,
    combat::COMBAT,
    grid::GRID,
    world::WORLD,
    basics::INPUT,
    draw::DRAW,
    world::TESTS,
];

pub(super) fn functions() -> impl Iterator<Item = &'static Function> {
    let functions = GROUPS.iter().flat_map(|group| group.functions);
    #[cfg(test)]
    let functions = functions.chain(tests::LATER_FUNCTIONS);
    functions
}

/// The functions that are called on an agent.
pub(super) fn methods() -> impl Iterator<Item = &'static Function> {
    functions().filter(|function| function.is_method())
}

/// The names of the functions and fields, with `agent` for whatever has an agent's: `agent:move_to`, `agent.pos`.
pub(super) fn names() -> impl Iterator<Item = String> {
    let functions = functions().map(|function| function.name.replace("self:", "agent:")).filter(|name| name != "test");
    let of_libraries = fields::LIBRARY_FIELDS.iter().map(|field| field.name.to_owned());
    functions.chain(of_libraries).chain(AGENT_FIELDS.iter().map(|field| format!("agent.{}", field.name)))
}

/// What every file of declarations uses.
mod prelude {
    pub(super) use glam::Vec2;

    pub(super) use super::args::*;
    pub(super) use super::declare::{Class, Function, Group, Param, api, options, type_of};
    pub(super) use super::results::Give;
    pub(super) use crate::diagnostic::suggest;
    pub(super) use crate::script::host::Cx;
    pub(super) use crate::script::vm::raw::{Slot, Val};
    pub(super) use crate::sim::{AgentId, Color, Target};
}
