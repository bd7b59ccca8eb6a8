//! All that the inspector shows of one agent, as plain data.

use std::sync::Arc;

use glam::Vec2;

use crate::project::Entry;
use crate::script::host::describe::{describe, describe_key};
use crate::script::host::{Change, Chart, Cx, Ending, EntryReason, Reason, Verdict};
use crate::script::vm::raw::Slot;
use crate::script::vm::value::{accessor, literal};
use crate::sim::AgentId;

/// The memory tree shows this many levels, entries of a table, and entries in all.
const MAX_DEPTH: usize = 5;
const WIDEST: usize = 100;
const MAX_NODES: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Inspection {
    pub chart: Arc<Chart>,
    /// Outermost first.
    pub active: Vec<usize>,
    pub stopped: bool,
    /// Oldest first, as are `events`.
    pub history: Vec<Change>,
    /// `None` unless it was inspected in its last turn.
    pub reasons: Option<Vec<Reason>>,
    /// The tick of that turn.
    pub turn: u32,
    /// It rests for an `interval` after that turn.
    pub is_resting: bool,
    /// By state: what is known of those that are entries, since it has been inspected.
    pub entries: Vec<Option<EntryReason>>,
    pub memory: Vec<Node>,
    pub events: Vec<(u32, String)>,
    pub settings: Vec<Entry>,
    /// Its last `grid.best` while it was inspected.
    pub scores: Vec<(Vec2, f32)>,
}

/// How an entry of a list stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EntryStatus {
    Running,
    Ended(Ending),
    /// Why its list did not pick it, or why it is held.
    Judged(Verdict),
}

impl Inspection {
    /// The latest that is known of an entry, and how many ticks before the agent's last turn that was found.
    pub fn entry_status(&self, state: usize) -> Option<(EntryStatus, u32)> {
        self.chart.listed_in(state)?;
        let reason = self.entries[state].as_ref();
        if self.active.contains(&state) {
            let verdict = reason.filter(|reason| reason.tick == self.turn).and_then(|reason| reason.verdict);
            let held = verdict.filter(|verdict| matches!(verdict, Verdict::Held { .. }));
            return Some((held.map_or(EntryStatus::Running, EntryStatus::Judged), 0));
        }
        let EntryReason { tick, verdict, ending, .. } = *reason?;
        let (status, tick) = match (ending, verdict) {
            (Some((ending, ended)), _) if ended >= tick => (EntryStatus::Ended(ending), ended),
            (_, verdict) => (EntryStatus::Judged(verdict?), tick),
        };
        Some((status, self.turn.saturating_sub(tick)))
    }

    /// The entries that explain the last turn, in written order: those that it looked at or ended, and those that the
    /// active lists passed over when they picked.
    pub fn explained_entries(&self) -> Vec<usize> {
        let explains = |&entry: &usize| {
            let (Some((status, age)), Some(reason)) = (self.entry_status(entry), &self.entries[entry]) else {
                return false;
            };
            let is_in_active_list = self.chart.states[entry].parent.is_some_and(|list| self.active.contains(&list));
            match status {
                EntryStatus::Running => !reason.reads.is_empty() || reason.rating.is_some(),
                EntryStatus::Ended(_) => age == 0,
                EntryStatus::Judged(_) => age == 0 || is_in_active_list,
            }
        };
        (1..self.entries.len()).filter(explains).collect()
    }
}

/// A field of an agent's memory, or of a table in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Node {
    pub key: String,
    pub value: String,
    /// The key and the value as Lua, if they are plain: `.name` or `[1]`, and `vec(1, 2)`.
    pub accessor: Option<String>,
    pub literal: Option<String>,
    pub children: Vec<Node>,
}

fn nodes(cx: &Cx<'_>, table: Slot<'_>, depth: usize, room: &mut usize) -> Vec<Node> {
    let mut found = Vec::new();
    let complete = table.each_with(cx, |cx, key, value| {
        *room = room.checked_sub(1).filter(|_| found.len() < WIDEST).ok_or(())?;
        let children = value.as_table().filter(|_| depth < MAX_DEPTH).map(|table| nodes(cx, table, depth + 1, room));
        let node = Node {
            key: describe_key(cx, key),
            value: describe(cx, value),
            accessor: accessor(key),
            literal: literal(value),
            children: children.unwrap_or_default(),
        };
        found.push((key.as_number().unwrap_or(f64::INFINITY), node));
        Ok::<_, ()>(())
    });
    found.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.key.cmp(&b.1.key)));
    let more = complete.is_err().then(|| Node { key: "…".into(), value: "and more".into(), ..Node::default() });
    found.into_iter().map(|(_, node)| node).chain(more).collect()
}

/// `None` for an agent that has no mind.
pub(crate) fn inspect(cx: &Cx<'_>, id: AgentId) -> Option<Inspection> {
    let (mind, explanation) = (
        cx.host.agents.minds.get(id)?,
        Some(&cx.host.probes.explanation).filter(|explanation| explanation.agent == Some(id)),
    );
    let memory = cx.stack.anchored(&mind.memory).as_table().map(|memory| nodes(cx, memory, 1, &mut MAX_NODES.clone()));
    Some(Inspection {
        chart: mind.behaviour.chart.clone(),
        active: mind.behaviour.chart.path(mind.state()),
        stopped: mind.stopped,
        history: mind.history.iter().cloned().collect(),
        reasons: explanation.and_then(|explanation| explanation.reasons.clone()),
        is_resting: explanation.is_some_and(|explanation| explanation.is_resting),
        turn: explanation.map_or(0, |explanation| explanation.turn),
        entries: mind
            .behaviour
            .chart
            .states
            .iter()
            .map(|state| explanation?.entries.get(&state.name).cloned())
            .collect(),
        memory: memory.unwrap_or_default(),
        events: mind.events.iter().cloned().collect(),
        settings: mind.settings.entries(),
        scores: explanation.map(|explanation| explanation.scores.clone()).unwrap_or_default(),
    })
}
