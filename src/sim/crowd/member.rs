//! What a crowd needs to know of one agent, and how two of them stand to each other.

use glam::Vec2;

use crate::sim::wish::{Goal, Manner, Wish};
use crate::sim::{Agent, AgentId, World};

/// A copy, so that neighbours on the map are neighbours in memory.
pub(super) struct Member {
    pub id: AgentId,
    pub pos: Vec2,
    pub radius: f32,
    /// Its last step.
    pub moved: Vec2,
    pub wish: Wish,
    /// The direction of its wish, or zero.
    pub heading: Vec2,
    /// Its speed is 0.
    pub is_fixed: bool,
    pub is_grounded: bool,
    pub can_sidestep: bool,
    pub is_pressing: bool,
    is_squeezing: bool,
}

impl Member {
    #[inline]
    pub fn of(world: &World, agent: &Agent, wish: &Wish) -> Self {
        let is_grounded = world.is_grounded(agent);
        Self {
            id: agent.id,
            pos: agent.pos,
            radius: agent.traits.radius,
            moved: agent.pos - agent.previous_pos,
            wish: *wish,
            heading: wish.velocity.normalize_or_zero(),
            is_fixed: agent.traits.speed == 0.0,
            is_grounded,
            can_sidestep: agent.traits.diagonal && !is_grounded,
            is_pressing: agent.headway.is_pressing(),
            is_squeezing: agent.headway.is_squeezing(),
        }
    }

    /// Whether it finds its own way, unlike the player or an agent that asks for nothing.
    #[inline]
    pub fn navigates(&self) -> bool {
        matches!(self.wish.manner, Manner::Steered | Manner::Resting)
    }

    /// Whether it is on its way to a goal that it has not yet been at.
    #[inline]
    pub fn is_travelling(&self) -> bool {
        self.wish.manner == Manner::Steered && !self.wish.has_settled
    }

    #[inline]
    pub fn chases(&self, other: &Self) -> bool {
        self.wish.goal == Some(Goal::Agent(other.id))
    }

    #[inline]
    pub fn shares_goal_with(&self, other: &Self) -> bool {
        self.wish.goal.is_some() && self.wish.goal == other.wish.goal
    }

    #[inline]
    pub fn queues_with(&self, other: &Self) -> bool {
        let is_same_way = self.wish.manner == Manner::Steered
            && other.wish.manner == Manner::Steered
            && self.heading.dot(other.heading) > 0.0;
        self.wish.has_settled == other.wish.has_settled && (is_same_way || self.shares_goal_with(other))
    }

    /// In a queue, whether the other comes first. Of any two, exactly one does.
    #[inline]
    pub fn is_behind(&self, other: &Self) -> bool {
        let lead = if self.shares_goal_with(other) {
            self.wish.remaining - other.wish.remaining
        } else {
            (self.heading + other.heading).dot(other.pos - self.pos)
        };
        lead > 0.0 || (lead == 0.0 || lead.is_nan()) && other.id < self.id
    }

    #[inline]
    pub fn squeezes_past(&self, other: &Self) -> bool {
        (self.is_squeezing || other.is_squeezing)
            && [self, other].iter().all(|member| member.navigates() && !member.is_fixed)
            && !self.shares_goal_with(other)
            && !self.queues_with(other)
    }

    /// A leap that is jostled misses, so agents that find their own way let each other's leaps through.
    #[inline]
    fn slips_past(&self, other: &Self) -> bool {
        (self.wish.slips_through || other.wish.slips_through)
            && [self, other].iter().all(|member| member.wish.slips_through || member.navigates())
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
        } else if other.wish.has_settled {
            9.0
        } else if self.queues_with(other) && other.is_behind(self) {
            4.0
        } else {
            1.0
        }
    }
}
