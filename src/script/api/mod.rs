//! The Lua API. Each file declares one group of functions.

mod actions;
mod args;
mod basics;
mod declare;
mod draw;
mod fields;
mod filter;
mod grid;
mod movement;
#[cfg(test)]
pub(super) mod reference;
mod results;
mod senses;
mod steer;
#[cfg(test)]
mod tests;
mod vectors;
mod world;

pub(super) use args::LARGEST;
pub(super) use declare::{Class, Function, Group, Param};
pub(super) use fields::{AGENT_FIELDS, library_index};

pub(super) const GROUPS: [Group; 11] = [
    basics::BASICS,
    vectors::VECTORS,
    senses::SENSES,
    movement::MOVEMENT,
    steer::STEERING,
    actions::ACTIONS,
    grid::GRID,
    world::WORLD,
    basics::INPUT,
    draw::DRAW,
    world::TESTS,
];

pub(super) fn functions() -> impl Iterator<Item = &'static Function> {
    GROUPS.iter().flat_map(|group| group.functions)
}

/// The functions that are called on an agent.
pub(super) fn methods() -> impl Iterator<Item = &'static Function> {
    functions().filter(|function| function.is_method())
}

/// What every file of declarations uses.
mod prelude {
    pub(super) use glam::Vec2;

    pub(super) use super::args::*;
    pub(super) use super::declare::{Class, Function, Group, Param, api, options, type_of};
    pub(super) use super::results::Give;
    pub(super) use crate::diagnostic::suggest;
    pub(super) use crate::script::host::Cx;
    pub(super) use crate::script::raw::{Slot, Val};
    pub(super) use crate::sim::{AgentId, Color, Target};
}
