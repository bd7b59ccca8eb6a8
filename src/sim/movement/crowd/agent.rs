//! The crowd agent: what local avoidance knows of one agent, and which of two has priority.

use glam::Vec2;

use crate::nav::GridId;
use crate::sim::world::{Agent, AgentId, GoalKey, MoveMode, PreferredVelocity, World};

/// A copy, so that neighbours on the map are neighbours in memory.
pub(super) struct CrowdAgent {
    pub id: AgentId,
    pub grid: GridId,
    pub pos: Vec2,
    pub radius: f32,
    /// Its last step.
    pub moved: Vec2,
    pub preferred: PreferredVelocity,
    /// The direction of its preferred velocity, or zero.
    pub heading: Vec2,
    /// Its speed is 0.
    pub is_fixed: bool,
    pub has_gravity: bool,
    pub can_sidestep: bool,
    pub is_pressing: bool,
    is_squeezing: bool,
}

impl CrowdAgent {
    #[inline]
    pub fn of(world: &World, agent: &Agent, preferred: &PreferredVelocity) -> Self {
        let has_gravity = world.has_gravity(agent);
        Self {
            id: agent.id,
            grid: agent.grid,
            pos: agent.pos,
            radius: agent.stats.radius,
            moved: agent.pos - agent.previous_pos,
            preferred: *preferred,
            heading: preferred.velocity.normalize_or_zero(),
            is_fixed: agent.stats.speed == 0.0,
            has_gravity,
            can_sidestep: agent.stats.diagonal && !has_gravity,
            is_pressing: agent.stuck.is_pressing(),
            is_squeezing: agent.stuck.is_squeezing(),
        }
    }

    /// Whether the navigator steers it, unlike the player or an agent that asks for nothing.
    #[inline]
    pub fn navigates(&self) -> bool {
        matches!(self.preferred.mode, MoveMode::Steered | MoveMode::Resting)
    }

    /// Whether it is on its way to a goal that it has not yet been at.
    #[inline]
    pub fn is_travelling(&self) -> bool {
        self.preferred.mode == MoveMode::Steered && !self.preferred.has_settled
    }

    #[inline]
    pub fn chases(&self, other: &Self) -> bool {
        self.preferred.goal == Some(GoalKey::Agent(other.id))
    }

    #[inline]
    pub fn shares_goal_with(&self, other: &Self) -> bool {
        self.preferred.goal.is_some() && self.preferred.goal == other.preferred.goal
    }

    #[inline]
    pub fn queues_with(&self, other: &Self) -> bool {
        let is_same_way = self.preferred.mode == MoveMode::Steered
            && other.preferred.mode == MoveMode::Steered
            && self.heading.dot(other.heading) > 0.0;
        self.preferred.has_settled == other.preferred.has_settled && (is_same_way || self.shares_goal_with(other))
    }

    /// In a queue, whether the other comes first. Of any two, exactly one does.
    #[inline]
    pub fn is_behind(&self, other: &Self) -> bool {
        let lead = if self.shares_goal_with(other) {
            self.preferred.remaining - other.preferred.remaining
        } else {
            (self.heading + other.heading).dot(other.pos - self.pos)
        };
        lead > 0.0 || (lead == 0.0 || lead.is_nan()) && other.id < self.id
    }

    #[inline]
    pub fn squeezes_past(&self, other: &Self) -> bool {
        (self.is_squeezing || other.is_squeezing)
            && [self, other].iter().all(|agent| agent.navigates() && !agent.is_fixed)
            && !self.shares_goal_with(other)
            && !self.queues_with(other)
    }

    /// A leap that is jostled misses, so agents that navigate let each other's leaps through.
    #[inline]
    fn slips_past(&self, other: &Self) -> bool {
        (self.preferred.slips_through || other.preferred.slips_through)
            && [self, other].iter().all(|agent| agent.preferred.slips_through || agent.navigates())
    }

    /// The share of their overlap by which this one moves. `None`: they do not push each other.
    #[inline]
    pub fn share_of_overlap(&self, other: &Self) -> Option<f32> {
        if self.is_fixed || other.is_fixed {
            return (self.is_fixed != other.is_fixed).then_some(f32::from(other.is_fixed));
        }
        if self.squeezes_past(other) || self.slips_past(other) {
            return None;
        }
        let (mine, theirs) = (self.weight_against(other), other.weight_against(self));
        Some(theirs / (mine + theirs))
    }

    #[inline]
    fn weight_against(&self, other: &Self) -> f32 {
        if other.chases(self) && self.heading.dot(other.pos - self.pos) <= 0.0 {
            // Its chasers stop at touching it, and only those behind them would carry it off.
            1e9
        } else if !self.is_travelling() {
            1.0
        } else if other.preferred.has_settled {
            9.0
        } else if self.queues_with(other) && other.is_behind(self) {
            4.0
        } else {
            1.0
        }
    }
}
