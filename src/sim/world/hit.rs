//! A hit: damage on its way to one agent, and who may be hit.

use std::sync::Arc;

use glam::Vec2;

use super::{Agent, AgentId};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hit {
    pub target: AgentId,
    pub amount: f32,
    pub source: Option<AgentId>,
    /// Where the shot was that made it; else where its target was.
    pub pos: Vec2,
    /// The way that it travelled: a unit vector.
    pub direction: Vec2,
    pub data: Option<DataKey>,
}

/// Stands for data that a brain keeps. It is counted, so the brain can tell when the world is done with it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DataKey(pub Arc<u64>);

impl Hit {
    /// A hit that has come from `origin`, in a straight line.
    pub fn new(target: &Agent, amount: f32, source: Option<AgentId>, origin: Vec2) -> Self {
        // One that has come no way counts as from behind, so that no shield stops poison.
        let direction = (target.pos - origin).normalize_or(target.facing);
        Self { target: target.id, amount, source, pos: target.pos, direction, data: None }
    }
}

impl Agent {
    /// Whether the shots and strikes of an attacker of `team` hit it.
    #[inline]
    pub(super) fn can_be_hit_by(&self, attacker: AgentId, team: &Arc<str>) -> bool {
        self.alive() && self.stats.hittable && self.id != attacker && self.stats.team != *team
    }
}
