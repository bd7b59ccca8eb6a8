//! An agent: its body, its health and its life cycle.

use std::sync::Arc;

use glam::Vec2;

use super::parked::Hindrance;
use super::stuck::StuckDetector;
use super::{AgentId, ContactFlags, Stats};
use crate::nav::move_class::MoveClass;
use crate::nav::side::{Body, Collider, MovementParams};
use crate::nav::{Grid, GridId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Life {
    Alive,
    /// The body lies there until this many ticks have finished.
    Corpse {
        until: u32,
    },
    /// Despawned, or its time as a corpse is over. No query shows it, but it stays in the world through the next
    /// think, so that its brain can clean up after it. The player is gone only in a level that has none,
    /// and stays in the world even so.
    Gone,
}

/// What a new agent starts with.
#[derive(Clone, Debug)]
pub(crate) struct Spawn {
    pub kind: Arc<str>,
    /// Without one, it is `KIND#ID`, or `player`.
    pub name: Option<Arc<str>>,
    pub pos: Vec2,
    pub facing: Vec2,
    pub route: Option<Arc<str>>,
    pub stats: Arc<Stats>,
}

#[derive(Clone, Debug)]
pub(crate) struct Agent {
    pub id: AgentId,
    pub name: Arc<str>,
    pub kind: Arc<str>,
    pub stats: Arc<Stats>,
    pub pos: Vec2,
    /// Where it was a tick ago, or `pos` after a teleport.
    pub previous_pos: Vec2,
    /// Tiles a second: its own movement as far as walls allowed it, without the jostling of others.
    pub vel: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    pub hp: f32,
    pub life: Life,
    pub home: Vec2,
    pub route: Option<Arc<str>>,
    pub on_ground: bool,
    /// The terrain as its stats make it. The world keeps this up to date.
    pub(in crate::sim) grid: GridId,
    /// Its state under gravity. Out of date while its `pos` is not the agent's.
    pub(in crate::sim) body: Body,
    pub(in crate::sim) push: Push,
    pub(in crate::sim) stuck: StuckDetector,
    pub(in crate::sim) hindrance: Hindrance,
    pub(in crate::sim) contacts: ContactFlags,
    /// How it turns aside for those ahead: its preferred velocity is rotated and scaled by this.
    pub(in crate::sim) deflection: Vec2,
    /// The number of its kind and team, which the world gives it.
    pub(super) group: u8,
    /// Counts its teleports, so that a plan made before one can tell.
    pub(in crate::sim) teleports: u8,
}

/// A velocity forced on an agent, in place of its own movement.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Push {
    pub velocity: Vec2,
    pub ticks_left: u32,
}

impl Agent {
    pub(in crate::sim) fn new(id: AgentId, spawn: Spawn) -> Self {
        let Spawn { kind, name, pos, facing, route, stats } = spawn;
        let name =
            name.unwrap_or_else(|| if id == AgentId::PLAYER { "player".into() } else { format!("{kind}#{id}").into() });
        Self {
            id,
            name,
            kind,
            pos,
            previous_pos: pos,
            vel: Vec2::ZERO,
            facing: facing.normalize_or(Vec2::X),
            hp: stats.max_hp,
            life: Life::Alive,
            home: pos,
            route,
            on_ground: false,
            grid: GridId::MAP,
            body: Body::default(),
            push: Push::default(),
            stuck: StuckDetector::default(),
            hindrance: Hindrance::default(),
            contacts: ContactFlags::default(),
            deflection: Vec2::X,
            group: 0,
            teleports: 0,
            stats,
        }
    }

    pub fn alive(&self) -> bool {
        self.life == Life::Alive
    }

    /// It is taken out of the world at the end of this tick.
    pub(in crate::sim) fn is_leaving(&self) -> bool {
        self.life == Life::Gone && self.id != AgentId::PLAYER
    }

    /// It has asked to move for two seconds and got nowhere.
    pub fn is_stuck(&self) -> bool {
        self.alive() && self.stuck.is_stuck()
    }

    pub(in crate::sim) fn is_pushed(&self) -> bool {
        self.push.ticks_left > 0 && self.stats.speed > 0.0
    }

    #[inline]
    pub(in crate::sim) fn move_class(&self) -> MoveClass {
        MoveClass { radius: self.stats.radius, diagonal: self.stats.diagonal, pays_costs: true, grid: self.grid }
    }

    pub(in crate::sim) fn params(&self, gravity: f32, speed: f32) -> MovementParams {
        let acceleration = self.stats.acceleration.unwrap_or(f32::INFINITY);
        let Stats { radius, jump_height, .. } = *self.stats;
        MovementParams { radius, speed, acceleration, jump_height, gravity, grid: self.grid }
    }

    pub(in crate::sim) fn collider<'g>(&self, grid: &'g Grid) -> Collider<'g> {
        Collider { grid, radius: self.stats.radius }
    }

    /// Takes new settings, keeping its fraction of health.
    pub(in crate::sim) fn set_stats(&mut self, stats: Arc<Stats>) {
        if stats.max_hp != self.stats.max_hp && self.alive() {
            let fraction = f64::from(self.hp) / f64::from(self.stats.max_hp);
            self.hp = ((fraction * f64::from(stats.max_hp)) as f32).max(f32::MIN_POSITIVE);
        }
        self.stats = stats;
    }

    /// Appears at `pos`, at rest.
    pub(in crate::sim) fn place(&mut self, pos: Vec2) {
        (self.pos, self.previous_pos, self.vel) = (pos, pos, Vec2::ZERO);
        (self.on_ground, self.body) = Default::default();
        self.deflection = Vec2::X;
        (self.stuck, self.hindrance, self.contacts) = Default::default();
        self.teleports = self.teleports.wrapping_add(1);
    }

    pub(in crate::sim) fn look_at(&mut self, point: Vec2) {
        self.facing = (point - self.pos).normalize_or(self.facing);
    }
}
