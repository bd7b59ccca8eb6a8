//! The path request queue: agents that need a search are served in the order that they asked.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::sim::world::AgentId;

/// Agents for whom an empty queue keeps its memory. A whole crowd may wait at once, but seldom does.
pub(in crate::sim::navigator) const KEPT_CAPACITY: usize = 1024;

/// An agent has at most one request, which is pending from `push` until `finish`.
#[derive(Default)]
pub(in crate::sim::navigator) struct PathQueue {
    waiting: VecDeque<AgentId>,
    /// Those who wait, and those who were popped and are not finished.
    pending: FxHashSet<AgentId>,
}

impl PathQueue {
    /// An agent whose request is pending keeps its place.
    #[inline]
    pub fn push(&mut self, id: AgentId) {
        if self.pending.insert(id) {
            self.waiting.push_back(id);
        }
    }

    #[inline]
    pub fn is_pending(&self, id: AgentId) -> bool {
        self.pending.contains(&id)
    }

    /// How many wait.
    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn front(&self) -> Option<AgentId> {
        self.waiting.front().copied()
    }

    pub fn send_front_to_back(&mut self) {
        self.waiting.rotate_left(1);
    }

    pub fn pop(&mut self) -> Option<AgentId> {
        self.waiting.pop_front()
    }

    /// Ends a request that was popped, so that the agent may ask again.
    pub fn finish(&mut self, id: AgentId) {
        self.pending.remove(&id);
        if self.pending.is_empty() {
            self.waiting.shrink_to(KEPT_CAPACITY);
            self.pending.shrink_to(KEPT_CAPACITY);
        }
    }

    /// Cancels the requests of all other agents.
    pub fn retain(&mut self, keep: impl Fn(AgentId) -> bool) {
        self.waiting.retain(|&id| keep(id));
        self.pending.retain(|&id| keep(id));
    }
}
