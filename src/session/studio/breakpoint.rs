//! Pausing when an agent enters a state.

use std::sync::Arc;

use crate::session::{Chart, Event, EventKind, Scene};
use crate::sim::AgentId;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Breakpoint {
    pub who: Who,
    pub state: Arc<str>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Who {
    Agent(AgentId),
    Kind(Arc<str>),
}

impl Breakpoint {
    pub fn covers(&self, id: AgentId, kind: &str) -> bool {
        match &self.who {
            Who::Agent(agent) => *agent == id,
            Who::Kind(covered) => **covered == *kind,
        }
    }

    /// The agent that this event brings into the state, directly or through one of the state's children.
    pub(super) fn hit_by(&self, event: &Event, scene: &Scene) -> Option<AgentId> {
        let (EventKind::Transition { from, to }, Some((id, _))) = (&event.kind, &event.agent) else {
            return None;
        };
        if !self.covers(*id, &scene.world().agent(*id)?.kind) {
            return None;
        }
        let chart = scene.status(*id)?.chart;
        let entered = **to == *self.state || is_within(chart, to, &self.state) && !is_within(chart, from, &self.state);
        entered.then_some(*id)
    }
}

fn is_within(chart: &Chart, inner: &str, outer: &str) -> bool {
    chart.find(inner).is_some_and(|inner| chart.ancestry(inner).any(|state| Some(state) == chart.find(outer)))
}
