//! Standing requests: what an agent that rests between turns goes on asking of its body.

use super::{Agent, AgentId, IdMap, Request};

#[derive(Default)]
pub(super) struct StandingRequests {
    /// By slot, as far as the last agent that has ever had one.
    slots: Vec<(AgentId, Option<Request>)>,
    /// The agents whose standing request ends in this tick, and whether their new one stands in its place.
    pub renewals: Vec<(AgentId, bool)>,
}

impl StandingRequests {
    /// Puts the requests that go on standing into `requests`, which is by slot.
    pub fn apply(&mut self, agents: &IdMap<Agent>, requests: &mut [Request]) {
        if self.slots.last().is_some_and(|&(id, _)| agents.slot(id) != Some(self.slots.len() - 1)) {
            self.slots.retain(|&(id, _)| agents.slot(id).is_some());
        }
        for &(id, _) in &self.renewals {
            if let Some((_, standing)) = agents.slot(id).and_then(|slot| self.slots.get_mut(slot)) {
                *standing = None;
            }
        }
        for (((_, standing), agent), request) in self.slots.iter().zip(agents.values()).zip(requests) {
            if let Some(standing) = standing.filter(|_| agent.alive()) {
                *request = standing;
            }
        }
    }

    /// Keeps those of this tick's `requests` that are to stand. A jump happens once.
    pub fn renew(&mut self, agents: &IdMap<Agent>, requests: &[Request]) {
        for (id, stands) in self.renewals.drain(..) {
            let Some(slot) = agents.slot(id) else { continue };
            let missing = agents.values().get(self.slots.len()..=slot).unwrap_or_default();
            self.slots.extend(missing.iter().map(|agent| (agent.id, None)));
            self.slots[slot].1 = stands.then_some(Request { jump: false, stop_jump: false, ..requests[slot] });
        }
    }
}
