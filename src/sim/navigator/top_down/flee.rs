//! Running from a target, down a safety map.

use super::TopDown;
use super::corridor::{Source, cell_to_plan_from, ground_speed};
use super::follow::is_check_due;
use crate::nav::safety::{HORIZON, escape};
use crate::nav::{cell_of, center_of};
use crate::sim::world::{PreferredVelocity, Target, World};

/// Cells from the threat within which an agent reads only `CAUTIOUS_CELLS` ahead, or it would cut across the
/// detour that the map makes round the threat.
const CLOSE: i32 = 5;
const CAUTIOUS_CELLS: usize = 2;
/// Cells from the end of its escape within which an agent that others hold up stays where it is.
const CROWDED_CORNER: usize = 8;

impl TopDown {
    pub(super) fn flee_from(&mut self, world: &World, slot: usize, target: Target, speed: f32) -> PreferredVelocity {
        let agent = &world.agents.values()[slot];
        let grid = &**world.grid_of(agent);
        let Some(threat) = world.position(target) else {
            self.states[slot].corridor.clear();
            return PreferredVelocity::STILL;
        };
        let speed = ground_speed(grid, agent, speed);
        let corridor = &mut self.states[slot].corridor;
        (corridor.wanted, corridor.is_detour) = (grid.clamp(cell_of(threat)), false);

        let has_nowhere_to_go = corridor.source == Source::DistanceField && corridor.next.is_none();
        let is_stale =
            corridor.source == Source::DistanceField && corridor.planned != (corridor.wanted, grid.revision());
        let is_due = is_check_due(world, agent, 0.0) && (is_stale || !has_nowhere_to_go);
        if is_due || (corridor.is_running_out(agent, speed) && !has_nowhere_to_go) {
            self.plan_escape(world, slot);
        }

        let corridor = &mut self.states[slot].corridor;
        let preferred = corridor.follow(grid, agent, speed, f32::INFINITY);
        if corridor.source == Source::None {
            self.enqueue(slot, agent, speed, None);
        }
        preferred
    }

    /// Picks the next stretch to run. Until there is a safety map, that is the one it has, or else straight away.
    pub(super) fn plan_escape(&mut self, world: &World, slot: usize) {
        let agent = &world.agents.values()[slot];
        let grid = &**world.grid_of(agent);
        let (move_class, corridor) = (agent.move_class(), &mut self.states[slot].corridor);
        let threat = corridor.wanted;
        corridor.planned = (threat, grid.revision());
        let Some(own) = move_class.cell_at(grid, agent.pos) else {
            return corridor.head_for(Source::DistanceField, None, 0.0);
        };
        let start = cell_to_plan_from(grid, agent, own);

        let cells_away = (start - threat).abs().max_element();
        let map = self.fields.safety_map(grid, move_class, threat);
        let must_wait = map.is_none() && cells_away <= HORIZON;
        let is_ending_within = |cells| escape(grid, move_class, map, start, center_of(threat)).nth(cells).is_none();
        if !must_wait && agent.contacts.is_touching && agent.stuck.is_pressing() && is_ending_within(CROWDED_CORNER) {
            return corridor.head_for(Source::DistanceField, None, 0.0);
        }
        if !must_wait || corridor.is_running_out(agent, 0.0) {
            let most = if cells_away <= CLOSE { CAUTIOUS_CELLS } else { usize::MAX };
            let mut cells = escape(grid, move_class, map, start, center_of(threat)).take(most).peekable();
            // At the corridor's end it still walks into that cell, rather than stop on its edge.
            let is_short_of_it =
                corridor.next.is_some() && agent.pos.distance(grid.stand_point(start, move_class.radius)) > 0.01;
            let last_step = (cells.peek().is_none() && is_short_of_it).then_some(start);
            corridor.read_ahead(grid, agent, start, cells.chain(last_step));
        }
        if must_wait {
            corridor.source = Source::None;
        }
    }
}
