//! What the inspector shows of the selected agent.

use std::sync::Arc;

use glam::Vec2;

use crate::nav::center_of;
use crate::session::{Inspection, Scene, state_color};
use crate::sim::{AgentId, Color};

pub(crate) struct InspectorView {
    /// The tick that this describes, which lags behind the cursor while that is simulated again.
    pub tick: u32,
    pub id: AgentId,
    pub name: Arc<str>,
    pub kind: Arc<str>,
    /// Its `color` setting.
    color: Color,
    pub inspection: Inspection,
    pub path: Vec<Vec2>,
    /// The waypoints of its patrol route.
    pub route: Vec<Vec2>,
}

impl InspectorView {
    /// `None` if the agent is not in the scene.
    pub(super) fn new(scene: &mut Scene, id: AgentId) -> Option<Self> {
        let inspection = scene.inspect(id)?;
        let world = scene.world();
        let agent = world.agent(id)?;
        let route = agent.route.as_ref().and_then(|name| world.level().routes.get(&**name));
        Some(Self {
            tick: scene.tick(),
            id,
            name: agent.name.clone(),
            kind: agent.kind.clone(),
            color: agent.stats.color,
            inspection,
            path: scene.navigator().route_of(world, id),
            route: route.into_iter().flatten().map(|waypoint| center_of(waypoint.cell)).collect(),
        })
    }

    pub fn state_color(&self, state: usize) -> Color {
        state_color(&self.inspection.chart, state, self.color)
    }
}
