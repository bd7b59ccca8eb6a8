//! The world and its rules: agents, movement, combat and world events. It knows no Lua, files or clocks.
//!
//! `tick` runs `navigator` and then `movement`. Both import `world`, and neither imports the other.

mod driven;
mod movement;
mod navigator;
#[cfg(test)]
mod tests;
mod tick;
mod world;

pub(crate) use navigator::{FieldView, Navigator, Progress};
pub(crate) use tick::{Brain, Sim};
pub use world::AgentId;
pub(crate) use world::{
    Agent, Area, Color, Commands, DT, DataKey, GroupSet, Hit, HitShape, Hitbox, IdMap, Intent, Level, Life, Near, Shot,
    ShotExtras, Sight, Spawn, Stats, TICKS_PER_SECOND, Target, TerrainOverride, Tile, Waypoint, World, WorldEvent,
    seconds, ticks,
};
