//! Pausing when an agent enters a state.

use std::sync::Arc;

use super::{Action, NoticeKind, Studio};
use crate::session::{Body, Chart, Event, EventKind, Frame, Scene};
use crate::sim::AgentId;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Breakpoint {
    pub scope: BreakpointScope,
    pub state: Arc<str>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BreakpointScope {
    Agent(AgentId),
    Kind(Arc<str>),
}

impl Breakpoint {
    pub fn covers(&self, id: AgentId, kind: &str) -> bool {
        match &self.scope {
            BreakpointScope::Agent(agent) => *agent == id,
            BreakpointScope::Kind(covered) => **covered == *kind,
        }
    }

    /// The agent that this event brings into the state, directly or through one of the state's children.
    fn hit_by(&self, event: &Event, scene: &Scene) -> Option<AgentId> {
        let (EventKind::Transition { from, to }, Some((id, _))) = (&event.kind, &event.agent) else {
            return None;
        };
        if !self.covers(*id, &scene.world().agent(*id)?.kind) {
            return None;
        }
        let chart = scene.status(*id)?.chart;
        // A list that ends makes its state the innermost, but does not enter it.
        let entered = **to == *self.state && from == to
            || is_within(chart, to, &self.state) && !is_within(chart, from, &self.state);
        entered.then_some(*id)
    }

    /// The agents that are in the state in a recorded frame, and were not in the one before.
    fn hits_between<'a>(&'a self, before: &'a Frame, now: &'a Frame) -> impl Iterator<Item = AgentId> + 'a {
        let is_in = |frame: &Frame, body| frame.appearance(body).active_states().any(|state| *state == self.state);
        let covered = now.bodies.iter().filter(|body| self.covers(body.id, &now.appearance(body).kind));
        let entered =
            move |body: &&'a Body| is_in(now, body) && before.body(body.id).is_some_and(|it| !is_in(before, it));
        covered.filter(entered).map(|body| body.id)
    }
}

impl Studio {
    /// Call with the events of each new tick.
    pub(super) fn pause_for_breakpoints(&mut self, events: &[Event]) {
        let scene = &self.timeline.present.scene;
        let hits = events.iter().flat_map(|event| {
            self.breakpoints.iter().filter_map(|it| Some((it.hit_by(event, scene)?, it.state.clone())))
        });
        self.pause_for_one_of(hits.collect());
    }

    /// Call when a recording has played on to the cursor.
    pub(super) fn pause_for_recorded_breakpoints(&mut self) {
        let tick = self.timeline.cursor();
        let Some((before, now)) = self.timeline.frame(tick.saturating_sub(1)).zip(self.timeline.frame(tick)) else {
            return;
        };
        let hits = self.breakpoints.iter().flat_map(|it| it.hits_between(before, now).map(|id| (id, it.state.clone())));
        self.pause_for_one_of(hits.collect());
    }

    /// The selected agent's hit comes first.
    fn pause_for_one_of(&mut self, hits: Vec<(AgentId, Arc<str>)>) {
        let Some((id, state)) = hits.into_iter().min_by_key(|(id, _)| Some(*id) != self.timeline.selected()) else {
            return;
        };
        self.set_playing(false);
        self.act(Action::Select(Some(id)));
        let name = self.selected_agent().map_or_else(|| "an agent".into(), |(_, name)| name);
        self.log.notify(NoticeKind::Info, format!("Paused: {name} entered {state}"));
    }
}

fn is_within(chart: &Chart, inner: &str, outer: &str) -> bool {
    chart.find(inner).is_some_and(|inner| chart.ancestry(inner).any(|state| Some(state) == chart.find(outer)))
}
