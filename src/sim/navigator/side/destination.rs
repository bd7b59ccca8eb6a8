//! Where on the ground an agent must stand to have got to a target.

use glam::Vec2;

use crate::nav::side::{Foothold, Footing};
use crate::nav::{Cell, cell_of, center_of};
use crate::sim::navigator::common::{MoveGoal, is_on_point};
use crate::sim::world::{Agent, GoalKey, TOUCHING, Target, World};

#[derive(Clone, Copy, Debug)]
pub(super) struct Destination {
    pub goal: MoveGoal,
    /// None if the target is in a wall, or somewhere too narrow.
    pub foothold: Option<Foothold>,
    /// The foothold's cell, or else the target's own.
    pub cell: Cell,
    /// The target stays up there, so waiting below it will not help.
    hovers: bool,
}

impl Destination {
    /// `None` when the target is gone.
    pub fn of(world: &World, agent: &Agent, target: Target) -> Option<Self> {
        let grid = &**world.grid_of(agent);
        let (goal, other) = MoveGoal::locate(world, agent, target)?;
        let pos = goal.pos;
        // Someone on the very edge of a ledge is on that ledge, though their middle is over the drop.
        let standing =
            other.filter(|it| it.body.pos == it.pos).and_then(|it| it.collider(world.grid_of(it)).locate(&it.body));
        let point = standing.map_or(pos, |hold| {
            let middle = center_of(hold.cell);
            Vec2::new(pos.x.clamp(middle.x - 0.49, middle.x + 0.49), middle.y)
        });
        let foothold = agent.collider(grid).foothold_below(point);
        Some(Self {
            goal,
            foothold,
            cell: foothold.map_or(grid.clamp(cell_of(point)), |foothold| foothold.cell),
            hovers: other.is_some_and(|other| other.stats.flying),
        })
    }

    pub fn key(&self) -> GoalKey {
        self.goal.key(self.cell)
    }

    pub fn is_reached_by(&self, agent: &Agent) -> bool {
        if self.goal.is_point() { self.is_at_foothold(agent) } else { self.goal.is_touched_by(agent) }
    }

    /// Whether the agent stands right below a target that it cannot touch.
    pub fn is_out_of_reach_of(&self, agent: &Agent) -> bool {
        self.foothold.is_none() || self.hovers && self.is_at_foothold(agent)
    }

    fn is_at_foothold(&self, agent: &Agent) -> bool {
        agent.body.footing != Footing::Air && self.foothold.is_some_and(|foothold| is_on_point(agent, foothold.pos))
    }

    /// The x at which to stop, on the way to `end`: short of it if the agent touches the target before then.
    pub fn stopping_x(&self, agent: &Agent, end: Foothold) -> f32 {
        let Some(foothold) = self.foothold.filter(|foothold| foothold.cell == end.cell) else { return end.pos.x };
        let reach = (self.goal.touch + TOUCHING / 2.0).powi(2) - (self.goal.pos.y - foothold.pos.y).powi(2);
        if self.goal.is_point() || reach <= 0.0 || foothold.hanging {
            return foothold.pos.x;
        }
        let short = self.goal.pos.x - reach.sqrt().copysign(self.goal.pos.x - agent.pos.x);
        short.clamp(agent.pos.x.min(foothold.pos.x), agent.pos.x.max(foothold.pos.x))
    }
}
