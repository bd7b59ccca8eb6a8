//! Running from a target, down a safety map.

use super::Navigator;
use super::travel::is_review_due;
use super::way::{Source, cell_to_plan_from, ground_speed};
use crate::nav::safety::{HORIZON, escape};
use crate::nav::{cell_of, center_of};
use crate::sim::wish::Wish;
use crate::sim::{Target, World};

/// Cells from the threat within which an agent reads only `CAUTIOUS_CELLS` ahead, or it would cut across the wide
/// berth that the map gives.
const CLOSE: i32 = 5;
const CAUTIOUS_CELLS: usize = 2;
/// Cells from the end of its flight within which an agent that others hold up stays where it is.
const CROWDED_CORNER: usize = 8;

impl Navigator {
    pub(super) fn flee_from(&mut self, world: &World, slot: usize, target: Target, speed: f32) -> Wish {
        let (grid, agent) = (&**world.grid(), &world.agents.values()[slot]);
        let Some(threat) = world.position(target) else { return Wish::STILL };
        let speed = ground_speed(grid, agent, speed);
        let way = &mut self.plans[slot].way;
        way.wanted = grid.clamp(cell_of(threat));

        let has_nowhere_to_go = way.source == Source::Field && way.next.is_none();
        let is_stale = way.source == Source::Field && way.planned != (way.wanted, grid.revision());
        let is_due = is_review_due(world, agent, 0.0) && (is_stale || !has_nowhere_to_go);
        if is_due || (way.is_running_out(agent, speed) && !has_nowhere_to_go) {
            self.plan_escape(world, slot);
        }

        let way = &mut self.plans[slot].way;
        let wish = way.follow(grid, agent, speed, f32::INFINITY);
        if way.source == Source::None {
            self.enqueue(slot, agent, speed, None);
        }
        wish
    }

    /// Picks the next stretch to run. Until there is a safety map, that is the one it has, or else straight away.
    pub(super) fn plan_escape(&mut self, world: &World, slot: usize) {
        let (grid, agent) = (&**world.grid(), &world.agents.values()[slot]);
        let (walker, way) = (agent.walker(), &mut self.plans[slot].way);
        let threat = way.wanted;
        way.planned = (threat, grid.revision());
        let Some(own) = walker.cell_at(grid, agent.pos) else { return way.head_for(Source::Field, None, 0.0) };
        let start = cell_to_plan_from(grid, agent, own);

        let cells_away = (start - threat).abs().max_element();
        let map = self.shared.safety_map(grid, walker, threat);
        let must_wait = map.is_none() && cells_away <= HORIZON;
        let is_ending_within = |cells| escape(grid, walker, map, start, center_of(threat)).nth(cells).is_none();
        if !must_wait && agent.company.is_touching && agent.headway.is_pressing() && is_ending_within(CROWDED_CORNER) {
            return way.head_for(Source::Field, None, 0.0);
        }
        if !must_wait || way.is_running_out(agent, 0.0) {
            let most = if cells_away <= CLOSE { CAUTIOUS_CELLS } else { usize::MAX };
            let mut cells = escape(grid, walker, map, start, center_of(threat)).take(most).peekable();
            // At the way's end it still walks into that cell, rather than stop on its edge.
            let is_short_of_it =
                way.next.is_some() && agent.pos.distance(grid.stand_point(start, walker.radius)) > 0.01;
            let last_step = (cells.peek().is_none() && is_short_of_it).then_some(start);
            way.read_ahead(grid, agent, start, cells.chain(last_step));
        }
        if must_wait {
            way.source = Source::None;
        }
    }
}
