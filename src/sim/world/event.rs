//! World events: what happened in a tick, for scripts, the trace and the window.

use std::sync::Arc;

use glam::Vec2;

use super::{AgentId, Color, DataKey, Hit, Hitbox};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WorldEvent {
    /// Also the player's return.
    Spawned(AgentId),
    /// Its `amount` is after `damage_scale`, and above 0.
    Damaged(Hit),
    /// A hit whose amount was brought to 0.
    Blocked {
        target: AgentId,
        direction: Vec2,
    },
    /// The killing blow.
    Died(Hit),
    Revived(AgentId),
    Despawned(AgentId),
    Noise {
        pos: Vec2,
        radius: f32,
    },
    Strike {
        striker: AgentId,
        hitbox: Hitbox,
    },
    Splash {
        pos: Vec2,
        radius: f32,
        color: Color,
    },
    /// Of a shot whose shooter wants to be told, with an event of this name.
    Impact {
        shooter: AgentId,
        name: Arc<str>,
        pos: Vec2,
        target: Option<AgentId>,
        data: Option<DataKey>,
    },
    ShotEnded {
        pos: Vec2,
        color: Color,
    },
}
