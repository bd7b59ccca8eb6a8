//! An agent's stats: the built-in settings that the rules read.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Color, TerrainOverride};

/// An agent's built-in settings. Whoever builds one keeps every number finite and in its range.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stats {
    /// Above 0.
    pub max_hp: f32,
    /// Multiplies the damage taken; 0 or more.
    pub damage_scale: f32,
    /// Tiles, from 0.01 to 8.
    pub radius: f32,
    /// Tiles a second, from 0 to 1,000. Nothing shoves an agent of speed 0.
    pub speed: f32,
    /// Tiles a second squared, above 0; `None` is unlimited.
    pub acceleration: Option<f32>,
    /// Tiles; 0 or more.
    pub sight: f32,
    /// Degrees, from 0 to 360.
    pub fov: f32,
    pub team: Arc<str>,
    pub color: Color,
    /// A file under `art/`. Only the window reads it.
    pub sprite: Option<Arc<str>>,
    pub solid: bool,
    pub hittable: bool,
    /// Seconds that the body stays.
    pub corpse: f32,
    pub diagonal: bool,
    /// Tiles, from 0 to 100.
    pub jump_height: f32,
    pub flying: bool,
    /// By symbol.
    pub terrain: BTreeMap<char, TerrainOverride>,
    /// Seconds from death to coming back. Only the player has it.
    pub respawn: Option<f32>,
}

impl Default for Stats {
    fn default() -> Self {
        Self {
            max_hp: 100.0,
            damage_scale: 1.0,
            radius: 0.375,
            speed: 3.0,
            acceleration: None,
            sight: 8.0,
            fov: 360.0,
            team: "enemy".into(),
            color: Color::WHITE,
            sprite: None,
            solid: true,
            hittable: true,
            corpse: 0.0,
            diagonal: true,
            jump_height: 3.0,
            flying: false,
            terrain: BTreeMap::new(),
            respawn: None,
        }
    }
}
