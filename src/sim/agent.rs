use std::sync::Arc;

use glam::Vec2;

use super::crowd::{Company, Headway};
use super::{AgentId, Traits};
use crate::nav::side::Body;
use crate::nav::walker::Walker;
use crate::nav::{Cell, center_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Life {
    Alive,
    /// The body lies there until this many ticks have finished.
    Corpse {
        until: u32,
    },
    /// Despawned, or its time as a corpse is over. No query shows it, but it stays in the world through the next
    /// think, so that its brain can take leave of it. The player is never gone.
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
    pub traits: Arc<Traits>,
}

#[derive(Clone, Debug)]
pub(crate) struct Agent {
    pub id: AgentId,
    pub name: Arc<str>,
    pub kind: Arc<str>,
    pub traits: Arc<Traits>,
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
    /// Its state under gravity. Out of date while its `pos` is not the agent's.
    pub(super) body: Body,
    pub(super) push: Push,
    pub(super) headway: Headway,
    pub(super) company: Company,
    /// Counts its teleports, so that a plan made before one can tell.
    pub(super) teleports: u8,
}

/// A velocity forced on an agent, in place of its own movement.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Push {
    pub velocity: Vec2,
    pub ticks_left: u32,
}

impl Agent {
    pub(super) fn new(id: AgentId, spawn: Spawn) -> Self {
        let Spawn { kind, name, pos, facing, route, traits } = spawn;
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
            hp: traits.max_hp,
            life: Life::Alive,
            home: pos,
            route,
            on_ground: false,
            body: Body::default(),
            push: Push::default(),
            headway: Headway::default(),
            company: Company::default(),
            teleports: 0,
            traits,
        }
    }

    pub fn alive(&self) -> bool {
        self.life == Life::Alive
    }

    /// It has asked to move for two seconds and got nowhere.
    pub fn is_stuck(&self) -> bool {
        self.alive() && self.headway.is_stuck()
    }

    pub(super) fn is_pushed(&self) -> bool {
        self.push.ticks_left > 0 && self.traits.speed > 0.0
    }

    #[inline]
    pub(super) fn walker(&self) -> Walker {
        Walker { radius: self.traits.radius, diagonal: self.traits.diagonal, pays_costs: true }
    }

    /// Takes new settings, keeping its fraction of health.
    pub(super) fn set_traits(&mut self, traits: Arc<Traits>) {
        if traits.max_hp != self.traits.max_hp && self.alive() {
            let fraction = f64::from(self.hp) / f64::from(self.traits.max_hp);
            self.hp = ((fraction * f64::from(traits.max_hp)) as f32).max(f32::MIN_POSITIVE);
        }
        self.traits = traits;
    }

    /// Appears at `pos`, at rest.
    pub(super) fn place(&mut self, pos: Vec2) {
        (self.pos, self.previous_pos, self.vel) = (pos, pos, Vec2::ZERO);
        (self.on_ground, self.body) = Default::default();
        (self.headway, self.company) = Default::default();
        self.teleports = self.teleports.wrapping_add(1);
    }

    /// The index of the waypoint that it is nearest to. `route` is not empty.
    pub(super) fn nearest_waypoint(&self, route: &[Cell]) -> usize {
        let distance_to = |index: usize| center_of(route[index]).distance(self.pos);
        (0..route.len()).min_by(|&a, &b| distance_to(a).total_cmp(&distance_to(b))).unwrap_or(0)
    }

    pub(super) fn look_at(&mut self, point: Vec2) {
        self.facing = (point - self.pos).normalize_or(self.facing);
    }
}
