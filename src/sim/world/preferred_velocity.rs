//! The preferred velocity and move mode, which navigation hands to local avoidance.

use glam::Vec2;

use super::{AgentId, MAX_SPEED};
use crate::nav::Cell;

/// How an agent would move in this tick if nobody were in its way: what navigation hands to movement.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct PreferredVelocity {
    /// Tiles a second, with slow ground counted.
    pub velocity: Vec2,
    pub mode: MoveMode,
    /// Agents with the same goal queue for it, the nearest first.
    pub goal: Option<GoalKey>,
    /// Tiles to the goal.
    pub remaining: f32,
    /// From the agent to where it will stand.
    pub towards_goal: Vec2,
    /// It is heading for a turn in its path, such as a door, which others may be heading for too.
    pub is_bound_for_corner: bool,
    /// It has been at its goal, or as near as the crowd allowed, and now gives way to those who have not.
    pub has_settled: bool,
    /// It goes round those who have settled at its goal, and does not press in among them.
    pub circles: bool,
    /// In a side view, what its plan does with the jump button.
    pub jump: bool,
    pub stop_jump: bool,
    /// It is on a planned leap, or held up on its way to one.
    pub slips_through: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum MoveMode {
    /// It asked for nothing, or cannot do what it asked.
    Still,
    /// It moves at this very velocity, with no local avoidance.
    Direct,
    /// It is on its way somewhere, and may wait for others or step round them.
    Steered,
    /// It is where it asked to be.
    Resting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::sim) enum GoalKey {
    Agent(AgentId),
    Cell(u16, u16),
}

impl GoalKey {
    /// `cell` is on the grid.
    pub fn cell(cell: Cell) -> Self {
        Self::Cell(cell.x as u16, cell.y as u16)
    }
}

impl PreferredVelocity {
    pub const STILL: Self = Self {
        velocity: Vec2::ZERO,
        mode: MoveMode::Still,
        goal: None,
        remaining: 0.0,
        towards_goal: Vec2::ZERO,
        is_bound_for_corner: false,
        has_settled: false,
        circles: false,
        jump: false,
        stop_jump: false,
        slips_through: false,
    };
    /// It has no path to follow yet.
    pub const WAITING: Self = Self { remaining: f32::INFINITY, ..Self::STILL };

    pub fn direct(velocity: Vec2) -> Self {
        Self { velocity: velocity.clamp_length_max(MAX_SPEED), mode: MoveMode::Direct, ..Self::STILL }
    }
}
