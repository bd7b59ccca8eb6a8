//! By kind: the time that agents spent in each state, and where they died.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::nav::cell_of;
use crate::session::{Scene, state_color};
use crate::sim::{Agent, Color, World, WorldEvent};

#[derive(Default)]
pub(crate) struct Census {
    pub(super) kinds: BTreeMap<Arc<str>, KindCensus>,
}

#[derive(Default)]
pub(super) struct KindCensus {
    /// By innermost state.
    pub states: BTreeMap<Arc<str>, StateTime>,
    /// By cell.
    pub deaths: BTreeMap<[i32; 2], u64>,
}

#[derive(Clone, Copy)]
pub(super) struct StateTime {
    pub color: Color,
    /// Summed over the living agents.
    pub ticks: u64,
}

/// The agents that died in the last tick.
pub(super) fn deaths(world: &World) -> impl Iterator<Item = &Agent> {
    world.events().iter().filter_map(|event| match event {
        WorldEvent::Died(hit) => world.agent(hit.target),
        _ => None,
    })
}

impl Census {
    /// Call after every tick.
    pub(super) fn observe(&mut self, scene: &Scene) {
        let world = scene.world();
        for agent in world.agents().filter(|agent| agent.alive()) {
            let Some(status) = scene.status(agent.id) else { continue };
            let first = || StateTime { color: state_color(status.chart, status.state, agent.stats.color), ticks: 0 };
            let states = &mut self.kinds.entry(agent.kind.clone()).or_default().states;
            states.entry(status.name().clone()).or_insert_with(first).ticks += 1;
        }
        for agent in deaths(world) {
            let deaths = &mut self.kinds.entry(agent.kind.clone()).or_default().deaths;
            *deaths.entry(cell_of(agent.pos).into()).or_default() += 1;
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        for (kind, theirs) in &other.kinds {
            let ours = self.kinds.entry(kind.clone()).or_default();
            for (state, time) in &theirs.states {
                ours.states.entry(state.clone()).or_insert(StateTime { ticks: 0, ..*time }).ticks += time.ticks;
            }
            theirs.deaths.iter().for_each(|(cell, count)| *ours.deaths.entry(*cell).or_default() += count);
        }
    }
}

impl KindCensus {
    pub fn ticks(&self) -> u64 {
        self.states.values().map(|time| time.ticks).sum()
    }

    pub fn died(&self) -> u64 {
        self.deaths.values().sum()
    }

    /// The states, longest first.
    pub fn by_time(&self) -> Vec<(&Arc<str>, StateTime)> {
        let mut states: Vec<_> = self.states.iter().map(|(state, time)| (state, *time)).collect();
        states.sort_by_key(|(_, time)| std::cmp::Reverse(time.ticks));
        states
    }
}
