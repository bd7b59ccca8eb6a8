//! What agents can see, hear and reach.

use glam::Vec2;

use super::{Agent, AgentId, Target, World};
use crate::nav::body::POINT_RADIUS;
use crate::nav::field::Field;
use crate::nav::side::has_floor;
use crate::nav::walker::Walker;
use crate::nav::{Cell, cell_of, center_of, raycast, sight_blocker};

/// Whether a target is seen, or else the first reason why not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sight {
    Seen,
    /// It is gone, or it is the player and the sandbox hides it.
    Unseen,
    TooFar {
        distance: f32,
    },
    /// It is this far from straight ahead.
    OutsideCone {
        degrees: f32,
    },
    Blocked(Cell),
}

impl World {
    /// Tests range, then cone, then walls. Corpses can be seen.
    #[inline]
    pub fn sight(&self, viewer: &Agent, target: Target) -> Sight {
        if self.player_unseen && matches!(target, Target::Agent(AgentId::PLAYER)) {
            return Sight::Unseen;
        }
        let Some((point, _)) = self.locate(target) else { return Sight::Unseen };
        let offset = point - viewer.pos;
        let distance = offset.length();
        if distance > viewer.traits.sight {
            return Sight::TooFar { distance };
        }
        if viewer.traits.fov < 360.0 && distance > 0.0 {
            let degrees = viewer.facing.perp_dot(offset).atan2(viewer.facing.dot(offset)).abs().to_degrees();
            // The slack keeps a target exactly on the cone's edge inside it, whatever the rounding.
            if degrees > viewer.traits.fov / 2.0 + 1e-3 {
                return Sight::OutsideCone { degrees };
            }
        }
        sight_blocker(&self.grid, viewer.pos, point).map_or(Sight::Seen, |hit| Sight::Blocked(hit.cell))
    }

    /// The living agents within `radius` of `pos` by the shortest way round solid cells, in id order.
    pub fn hearers(&self, pos: Vec2, radius: f32) -> Vec<AgentId> {
        let Some(cell) = self.floor_near(pos) else { return Vec::new() };
        // A noise in a wall, as of a shot that ends there, comes from the floor beside it.
        let source = if cell == cell_of(pos) { pos } else { pos.clamp(center_of(cell) - 0.49, center_of(cell) + 0.49) };
        let radius = radius - source.distance(pos);

        let mut hearers = Vec::new();
        let mut field = None;
        self.each_within(source, radius, |agent| {
            let here = cell_of(agent.pos);
            if !agent.alive() || !self.grid.connected(cell, here, POINT_RADIUS) {
                return;
            }
            let hears = raycast(&self.grid, source, agent.pos).is_none() || {
                let field =
                    field.get_or_insert_with(|| Field::around(&self.grid, Walker::SOUND, cell, radius as i32 + 1));
                field.grow_to(&self.grid, here, radius, &mut { usize::MAX }).is_some()
            };
            if hears {
                hearers.push(agent.id);
            }
        });
        hearers.sort_unstable();
        hearers
    }

    /// The cells that connect to `pos` and whose centres are within `radius` of it, row by row. In a side view, only
    /// those with a floor.
    pub fn reachable(&self, pos: Vec2, radius: f32) -> Vec<Cell> {
        let Some(start) = self.floor_near(pos) else { return Vec::new() };
        let [low, high] = [pos - radius, pos + radius].map(|corner| self.grid.clamp(cell_of(corner)));
        (low.y..=high.y)
            .flat_map(|y| (low.x..=high.x).map(move |x| Cell::new(x, y)))
            .filter(|&cell| center_of(cell).distance_squared(pos) <= radius * radius)
            .filter(|&cell| self.grid.connected(start, cell, POINT_RADIUS))
            .filter(|&cell| self.level.gravity == 0.0 || has_floor(&self.grid, cell))
            .collect()
    }

    /// The cell of `pos`, or the floor that `pos` is nearest to.
    fn floor_near(&self, pos: Vec2) -> Option<Cell> {
        // A point on a wall's face may round into the wall, from where both sides of a thin one are equally near.
        [Vec2::ZERO, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X, Vec2::Y]
            .into_iter()
            .map(|side| cell_of(pos + side * 0.49))
            .find(|&cell| self.grid.is_walkable(cell))
            .or_else(|| self.grid.nearest_walkable(cell_of(pos), POINT_RADIUS))
    }
}
