//! Detours round parked bodies. Their grid closes whole cells, so an agent or its goal may be in a closed cell, and
//! gets between that and an open one in a straight line.

use glam::Vec2;

use super::corridor::along_one_axis;
use super::destination::{Destination, Destinations};
use crate::nav::Cell;
use crate::nav::smooth::LANE_WIDTH;
use crate::sim::world::{Agent, TOUCHING, World};

/// Cells, beyond the bodies' own size, within which a straight line is tried.
const REACH: i32 = 2;

impl Destinations {
    /// `original` takes no account of parked bodies.
    #[cold]
    pub(super) fn detour(&mut self, world: &World, agent: &Agent, original: Destination) -> Destination {
        let (grid, move_class) = (&**world.path_grid(agent, false), agent.move_class());
        let covers_goal =
            |parked: &Agent| parked.pos.distance(original.point) < parked.stats.radius + move_class.radius;
        if original.goal.is_point() && world.any_parked(agent.pos, 1.3 * move_class.radius + TOUCHING, covers_goal) {
            return Destination { point: agent.pos, goes_straight: true, ..original };
        }
        let touch = (original.goal.touch - original.point.distance(original.goal.pos)).max(0.0);
        let point_of = |cell| grid.stand_point(cell, move_class.radius);
        let reach = REACH + (move_class.radius + touch) as i32;
        let is_open = |cell: &Cell| grid.fits(*cell, move_class.radius);
        let gets_there = |from: Vec2| is_open_way(world, agent, from, original.point, touch);

        let start = Some(original.start).filter(is_open).or_else(|| {
            let leads_there = |cell| is_open_way(world, agent, agent.pos, point_of(cell), 0.0);
            move_class.nearest_cell(grid, agent.pos, original.start, reach, &leads_there)
        });
        let region = start.and_then(|start| move_class.region(grid, start));
        let connects = |cell| region.is_some() && move_class.region(grid, cell) == region;
        let cell = Some(original.cell).filter(|&cell| connects(cell)).or_else(|| {
            let leads_on = |cell| connects(cell) && gets_there(point_of(cell));
            move_class.nearest_cell(grid, original.point, original.cell, reach, &leads_on)
        });
        let goes_straight = agent.pos.distance(original.point) <= 1.5 * (reach + 1) as f32 && gets_there(agent.pos);
        match (start.zip(region), cell) {
            (Some((start, _)), Some(cell)) => {
                // One that goes four ways would only keep level with a target that moves, so it keeps to its path.
                let goes_straight = goes_straight && (move_class.diagonal || start == cell || start != original.start);
                Destination { start, cell, goes_straight, ..original }
            }
            _ if goes_straight => Destination { goes_straight, ..original },
            _ if !agent.hindrance.has_given_up() => Destination { ignores_parked: true, ..original },
            (Some((start, region)), _) => {
                let cell = self.nearest(grid, move_class, start, region, original.cell);
                Destination { start, cell, point: point_of(cell), is_reachable: false, ..original }
            }
            (None, _) => Destination { point: agent.pos, is_reachable: false, goes_straight: true, ..original },
        }
    }
}

/// Whether the agent gets from `from` to within `touch` of `to` by heading straight there, or is stopped only by a
/// parked body that stands on `to`.
fn is_open_way(world: &World, agent: &Agent, from: Vec2, to: Vec2, touch: f32) -> bool {
    let move_class = agent.move_class();
    let has_corner = !move_class.diagonal && (to - from).abs().min_element() >= LANE_WIDTH;
    let turn = if has_corner { from + along_one_axis(to - from) } else { from };
    let end = to.move_towards(turn, touch);
    [[from, turn], [turn, end]].into_iter().filter(|[a, b]| a != b).all(|[a, b]| {
        let blocks = |parked: &Agent| {
            let reach = move_class.radius + parked.stats.radius - TOUCHING;
            let share = ((parked.pos - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
            let is_met = share > 0.0 && a.lerp(b, share).distance(parked.pos) < reach;
            let covers_goal = to.distance(parked.pos) < reach - touch.min(reach - TOUCHING);
            is_met && !covers_goal
        };
        move_class.is_nearly_clear(world.grid_of(agent), a, b)
            && !world.any_parked(a.midpoint(b), a.distance(b) / 2.0 + move_class.radius, blocks)
    })
}
