//! Perception: what agents can see, hear and reach.

use glam::Vec2;

use super::{Agent, AgentId, Target, World};
use crate::nav::body::POINT_RADIUS;
use crate::nav::field::DistanceField;
use crate::nav::move_class::MoveClass;
use crate::nav::side::has_floor;
use crate::nav::{Cell, Grid, cell_of, cells_between, center_of, raycast, sight_blocker};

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
        if distance > viewer.stats.sight {
            return Sight::TooFar { distance };
        }
        if viewer.stats.fov < 360.0 && distance > 0.0 {
            let degrees = libm::atan2f(viewer.facing.perp_dot(offset), viewer.facing.dot(offset)).abs().to_degrees();
            // The slack keeps a target exactly on the cone's edge inside it, whatever the rounding.
            if degrees > viewer.stats.fov / 2.0 + 1e-3 {
                return Sight::OutsideCone { degrees };
            }
        }
        sight_blocker(self.grid(), viewer.pos, point).map_or(Sight::Seen, |hit| Sight::Blocked(hit.cell))
    }

    /// The living agents within `radius` of `pos` by the shortest way round solid cells, in id order.
    pub fn hearers(&self, pos: Vec2, radius: f32) -> Vec<AgentId> {
        let grid = &*self.grids[self.grids.air];
        let Some(cell) = floor_near(grid, pos) else { return Vec::new() };
        // A noise in a wall, as of a shot that ends there, comes from the floor beside it.
        let source = if cell == cell_of(pos) { pos } else { pos.clamp(center_of(cell) - 0.49, center_of(cell) + 0.49) };
        let radius = radius - source.distance(pos);

        let mut hearers = Vec::new();
        let mut field = None;
        self.each_within(source, radius, |agent| {
            let here = cell_of(agent.pos);
            if !agent.alive() || !grid.connected(cell, here, POINT_RADIUS) {
                return;
            }
            let hears = raycast(grid, source, agent.pos).is_none() || {
                let field =
                    field.get_or_insert_with(|| DistanceField::around(grid, MoveClass::SOUND, cell, radius as i32 + 1));
                field.grow_to(grid, here, radius, &mut { usize::MAX }).is_some()
            };
            if hears {
                hearers.push(agent.id);
            }
        });
        hearers.sort_unstable();
        hearers
    }

    /// The cells that connect to `pos` and whose centres are within `radius` of it, row by row, on `agent`'s terrain
    /// if there is one. In a side view, only those with a floor.
    pub fn reachable(&self, pos: Vec2, radius: f32, agent: Option<&Agent>) -> Vec<Cell> {
        let grid = &**agent.map_or(self.grid(), |agent| self.grid_of(agent));
        let Some(start) = floor_near(grid, pos) else { return Vec::new() };
        let [low, high] = [pos - radius, pos + radius].map(|corner| grid.clamp(cell_of(corner)));
        cells_between(low, high)
            .filter(|&cell| center_of(cell).distance_squared(pos) <= radius * radius)
            .filter(|&cell| grid.connected(start, cell, POINT_RADIUS))
            .filter(|&cell| self.level.gravity == 0.0 || has_floor(grid, cell))
            .collect()
    }
}

/// The cell of `pos`, or the floor that `pos` is nearest to.
fn floor_near(grid: &Grid, pos: Vec2) -> Option<Cell> {
    // A point on a wall's face may round into the wall, from where both sides of a thin one are equally near.
    [Vec2::ZERO, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X, Vec2::Y]
        .into_iter()
        .map(|side| cell_of(pos + side * 0.49))
        .find(|&cell| grid.is_walkable(cell))
        .or_else(|| grid.nearest_walkable(cell_of(pos), POINT_RADIUS))
}
