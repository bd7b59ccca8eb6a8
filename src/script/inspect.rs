//! All that the inspector shows of one agent, as plain data.

use std::sync::Arc;

use glam::Vec2;

use super::Scripts;
use super::chart::Chart;
use super::explain::Reason;
use super::host::Cx;
use super::mind::Change;
use super::raw::Slot;
use super::value::{describe, describe_key};
use crate::project::Entry;
use crate::sim::{AgentId, World};

/// The memory tree shows this many levels, entries of a table, and entries in all.
const DEEPEST: usize = 5;
const WIDEST: usize = 100;
const MOST_NODES: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Inspection {
    pub chart: Arc<Chart>,
    /// Outermost first.
    pub active: Vec<usize>,
    pub stopped: bool,
    /// Oldest first, as are `events`.
    pub history: Vec<Change>,
    /// `None` unless it was watched in the last tick.
    pub reasons: Option<Vec<Reason>>,
    pub memory: Vec<Node>,
    pub events: Vec<(u32, String)>,
    pub settings: Vec<Entry>,
    /// Its last `grid.best` while it was watched.
    pub scores: Vec<(Vec2, f32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    pub key: String,
    pub value: String,
    pub children: Vec<Node>,
}

fn nodes(cx: &Cx<'_>, table: Slot<'_>, depth: usize, room: &mut usize) -> Vec<Node> {
    let mut found = Vec::new();
    let complete = table.each(|key, value| {
        *room = room.checked_sub(1).filter(|_| found.len() < WIDEST).ok_or(())?;
        let children = value.as_table().filter(|_| depth < DEEPEST).map(|table| nodes(cx, table, depth + 1, room));
        let node =
            Node { key: describe_key(cx, key), value: describe(cx, value), children: children.unwrap_or_default() };
        found.push((key.as_number().unwrap_or(f64::INFINITY), node));
        Ok::<_, ()>(())
    });
    found.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.key.cmp(&b.1.key)));
    let more = complete.is_err().then(|| Node { key: "…".into(), value: "and more".into(), children: Vec::new() });
    found.into_iter().map(|(_, node)| node).chain(more).collect()
}

impl Scripts {
    /// Records this agent's reasons from the next tick on.
    pub fn watch(&mut self, agent: Option<AgentId>) {
        if self.host.watch.agent != agent {
            self.host.watch = Default::default();
            self.host.watch.agent = agent;
        }
    }

    pub fn inspect(&mut self, world: &World, id: AgentId) -> Option<Inspection> {
        let anchor = self.host.minds.get(id)?.memory;
        let memory = self.vm.with_stack(&mut self.host.between_ticks(world), |cx| {
            Some(nodes(cx, cx.stack.anchored(anchor).as_table()?, 1, &mut MOST_NODES.clone()))
        });
        let (mind, watch) = (self.host.minds.get(id)?, Some(&self.host.watch).filter(|watch| watch.agent == Some(id)));
        Some(Inspection {
            chart: mind.behaviour.chart.clone(),
            active: mind.behaviour.chart.path(mind.state),
            stopped: mind.stopped,
            history: mind.history.iter().cloned().collect(),
            reasons: watch.and_then(|watch| watch.reasons.clone()),
            memory: memory.flatten().unwrap_or_default(),
            events: mind.events.iter().cloned().collect(),
            settings: mind.profile.settings.borrow().entries.clone(),
            scores: watch.map(|watch| watch.scores.clone()).unwrap_or_default(),
        })
    }
}
