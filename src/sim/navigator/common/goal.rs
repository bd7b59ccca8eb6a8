//! The move goal, and the rules for arriving at it.

use glam::Vec2;

use crate::nav::Cell;
use crate::sim::world::{Agent, GoalKey, ON_POINT, TOUCHING, Target, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Arrived,
    Moving,
    Unreachable,
}

/// A target as it is in this tick. Each view's `Destination` adds where the agent can stand to reach it.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim::navigator) struct MoveGoal {
    pub target: Target,
    /// Where the target is.
    pub pos: Vec2,
    /// The distance to `pos` at which the agent touches the target; 0 for a point.
    pub touch: f32,
}

/// What a view knows about an agent and its goal.
pub(in crate::sim::navigator) struct GoalStatus {
    pub is_reached: bool,
    pub is_unreachable: bool,
    /// It has stopped because other agents fill the place.
    pub is_crowded_out: bool,
}

impl MoveGoal {
    /// The goal, and the target if that is an agent. `None` when the target is gone.
    #[inline]
    pub fn locate<'w>(world: &'w World, agent: &Agent, target: Target) -> Option<(Self, Option<&'w Agent>)> {
        let (pos, other) = world.locate(target)?;
        let touch = other.map_or(0.0, |other| other.stats.radius + agent.stats.radius);
        Some((Self { target, pos, touch }, other))
    }

    /// `cell` is where the agent will stand.
    #[inline]
    pub fn key(&self, cell: Cell) -> GoalKey {
        match self.target {
            Target::Agent(id) => GoalKey::Agent(id),
            Target::Point(_) => GoalKey::cell(cell),
        }
    }

    #[inline]
    pub fn is_point(&self) -> bool {
        matches!(self.target, Target::Point(_))
    }

    /// Whether the two are for the same agent, or for points so near that one path will do for a tick or two.
    pub fn is_like(&self, other: &Self) -> bool {
        self.target == other.target || self.is_point() && other.is_point() && self.pos.distance(other.pos) < 0.5
    }

    /// Never true of a point.
    #[inline]
    pub fn is_touched_by(&self, agent: &Agent) -> bool {
        !self.is_point() && agent.pos.distance_squared(self.pos) <= (self.touch + TOUCHING).powi(2)
    }

    /// A crowded point counts as reached, but an agent is reached only by touching it.
    #[inline]
    pub fn progress(&self, status: GoalStatus) -> Progress {
        match status {
            GoalStatus { is_reached: true, .. } => Progress::Arrived,
            GoalStatus { is_unreachable: true, .. } => Progress::Unreachable,
            GoalStatus { is_crowded_out: true, .. } if self.is_point() => Progress::Arrived,
            _ => Progress::Moving,
        }
    }
}

#[inline]
pub(in crate::sim::navigator) fn is_on_point(agent: &Agent, point: Vec2) -> bool {
    agent.pos.distance_squared(point) <= ON_POINT * ON_POINT
}
