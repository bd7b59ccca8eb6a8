use glam::Vec2;

use super::{AgentId, MAX_SPEED};
use crate::nav::Cell;

/// How an agent would move in this tick if nobody were in its way: what navigation hands to movement.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wish {
    /// Tiles a second, with slow ground counted.
    pub velocity: Vec2,
    pub manner: Manner,
    /// Agents with the same one queue for it, the nearest first.
    pub goal: Option<Goal>,
    /// Tiles to the goal.
    pub remaining: f32,
    /// From the agent to where it will stand.
    pub towards_goal: Vec2,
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
pub(super) enum Manner {
    /// It asked for nothing, or cannot do what it asked.
    Still,
    /// It asked for this very velocity.
    Driven,
    /// It is on its way somewhere, and may wait for others or step round them.
    Steered,
    /// It is where it asked to be.
    Resting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Goal {
    Agent(AgentId),
    Cell(u16, u16),
}

impl Goal {
    /// `cell` is on the grid.
    pub fn cell(cell: Cell) -> Self {
        Self::Cell(cell.x as u16, cell.y as u16)
    }
}

impl Wish {
    pub const STILL: Self = Self {
        velocity: Vec2::ZERO,
        manner: Manner::Still,
        goal: None,
        remaining: 0.0,
        towards_goal: Vec2::ZERO,
        has_settled: false,
        circles: false,
        jump: false,
        stop_jump: false,
        slips_through: false,
    };
    /// It has no way to follow yet.
    pub const WAITING: Self = Self { remaining: f32::INFINITY, ..Self::STILL };

    pub fn driven(velocity: Vec2) -> Self {
        Self { velocity: velocity.clamp_length_max(MAX_SPEED), manner: Manner::Driven, ..Self::STILL }
    }
}
