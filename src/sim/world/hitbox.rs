//! Hitboxes: the cones, boxes and circles of melee strikes and splash damage.

use std::sync::Arc;

use glam::Vec2;

use super::{Agent, AgentId, World};
use crate::nav::raycast;
use crate::trig;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hitbox {
    pub origin: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    pub shape: HitShape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HitShape {
    /// `arc` is in degrees, and 360 makes a circle.
    Cone { range: f32, arc: f32 },
    /// `size.x` tiles forwards from the origin, and `size.y` across.
    Box { size: Vec2 },
}

impl Hitbox {
    pub fn circle(origin: Vec2, radius: f32) -> Self {
        Self { origin, facing: Vec2::X, shape: HitShape::Cone { range: radius, arc: 360.0 } }
    }

    /// How far its farthest point is from its origin.
    fn reach(&self) -> f32 {
        match self.shape {
            HitShape::Cone { range, .. } => range,
            HitShape::Box { size } => size.with_y(size.y / 2.0).length(),
        }
    }

    /// How far a point is outside it.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        let offset = point - self.origin;
        // Both shapes are symmetric, so the point is mirrored to one side.
        let local = Vec2::new(self.facing.dot(offset), self.facing.perp_dot(offset).abs());
        match self.shape {
            HitShape::Box { size } => local.distance(local.clamp(Vec2::ZERO, size.with_y(size.y / 2.0))),
            HitShape::Cone { range, arc } => {
                let edge = trig::direction(arc.to_radians() / 2.0);
                if arc >= 360.0 || local.x >= edge.x * local.length() {
                    (local.length() - range).max(0.0)
                } else {
                    local.distance(edge * edge.dot(local).clamp(0.0, range))
                }
            }
        }
    }
}

impl World {
    /// The attacker's enemies whose bodies touch the hitbox, with no wall between its origin and their centres. They
    /// come nearest first, with the number of agents that were looked at.
    pub fn victims(&self, hitbox: &Hitbox, attacker: AgentId, team: &Arc<str>) -> (Vec<&Agent>, usize) {
        let (mut victims, mut looked_at) = (Vec::new(), 0);
        self.each_within(hitbox.origin, hitbox.reach() + self.index.largest_radius(), |agent| {
            looked_at += 1;
            if agent.can_be_hit_by(attacker, team)
                && hitbox.distance_to(agent.pos) <= agent.stats.radius
                && raycast(self.grid(), hitbox.origin, agent.pos).is_none()
            {
                victims.push(agent);
            }
        });
        let distance = |agent: &Agent| agent.pos.distance_squared(hitbox.origin);
        victims.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.id.cmp(&b.id)));
        (victims, looked_at)
    }
}
