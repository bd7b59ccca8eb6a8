//! How a new future differs from the old one.

use std::collections::BTreeMap;

use glam::Vec2;

use super::history::History;
use crate::session::{Body, Frame};
use crate::sim::{AgentId, Color};

/// More pairs of trails than this hide the map.
const MAX_TRAILS: usize = 24;
/// Longer trails are sampled more thinly.
const MAX_POINTS: usize = 1_200;

/// The first moment at which an agent's place, health or state is not what it was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Difference {
    pub tick: u32,
    pub agent: AgentId,
    pub pos: Vec2,
}

/// Where one agent went in each future, from the tick at which they diverge.
pub(crate) struct Trails {
    pub agent: AgentId,
    pub old: Vec<TrailPoint>,
    pub new: Vec<TrailPoint>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TrailPoint {
    pub tick: u32,
    pub pos: Vec2,
    /// The colour of the agent's state.
    pub color: Color,
}

/// Compares the two futures tick by tick, and notes when each agent first differs.
#[derive(Default)]
pub(super) struct Comparison {
    pub first: Option<Difference>,
    /// The first agents to differ, and when.
    diverged: BTreeMap<AgentId, u32>,
}

impl Comparison {
    pub fn compare(&mut self, old: &Frame, new: &Frame, selected: Option<AgentId>) {
        let differs = |id: AgentId| match (old.body(id), new.body(id)) {
            (Some(was), Some(is)) => {
                was.pos != is.pos || was.hp != is.hp || old.appearance(was).state != new.appearance(is).state
            }
            (was, is) => was.is_some() != is.is_some(),
        };
        for &Body { id, pos, .. } in new.bodies.iter().chain(&old.bodies) {
            if (self.diverged.len() < MAX_TRAILS || Some(id) == selected) && differs(id) {
                self.diverged.entry(id).or_insert(new.tick);
                self.first.get_or_insert(Difference { tick: new.tick, agent: id, pos });
            }
        }
    }

    pub fn trails(&self, old: &History, new: &History) -> Vec<Trails> {
        let (first, last) = new.ticks().into_inner();
        let trails = self.diverged.iter().map(|(&agent, &diverged)| {
            let ticks = diverged.saturating_sub(1).max(first)..=last;
            let stride = ticks.clone().count().div_ceil(MAX_POINTS).max(2);
            let trail = |history: &History| {
                let frames = ticks.clone().step_by(stride).chain([last]).filter_map(|tick| history.get(tick));
                frames.filter_map(|frame| point_of(frame, agent)).collect()
            };
            Trails { agent, old: trail(old), new: trail(new) }
        });
        trails.collect()
    }
}

fn point_of(frame: &Frame, agent: AgentId) -> Option<TrailPoint> {
    frame.body(agent).map(|body| TrailPoint {
        tick: frame.tick,
        pos: body.pos,
        color: frame.appearance(body).state_color,
    })
}
