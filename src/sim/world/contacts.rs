//! Contacts: what local avoidance tells navigation about the agents that one touches.

/// What an agent touched in the last tick.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct ContactFlags {
    pub is_touching: bool,
    /// It touches one that has settled nearer to their common goal.
    pub is_behind_settled: bool,
    /// It touches one that stands on its goal for reasons of its own.
    pub is_goal_taken: bool,
    /// It waits to let another by, which is not being stuck.
    pub is_standing_aside: bool,
    /// It is part way through squeezing past another.
    pub is_mid_squeeze: bool,
}
