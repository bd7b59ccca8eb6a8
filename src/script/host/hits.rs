//! Hits as Lua sees them, and the tables that scripts send along with them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::context::Cx;
use crate::script::vm::raw::{Anchor, Slot, Stack, Val};
use crate::sim::{AgentId, DataKey, Hit};

#[derive(Default)]
pub(crate) struct Hits {
    /// While `before_damage` runs: the tick's hits, and how many of them it has been through.
    pub incoming: Vec<Hit>,
    pub seen: usize,
    data: BTreeMap<u64, (DataKey, Anchor)>,
    last_key: u64,
}

impl Hits {
    /// Keeps a table for as long as the world has its key.
    pub fn keep(&mut self, table: Slot<'_>) -> DataKey {
        self.last_key += 1;
        let key = DataKey(Arc::new(self.last_key));
        self.data.insert(self.last_key, (key.clone(), table.anchor()));
        key
    }

    pub fn keeps_data(&self) -> bool {
        !self.data.is_empty()
    }

    pub fn release_unused(&mut self, stack: Stack<'_>) {
        let unused = self.data.extract_if(.., |_, (key, _)| Arc::strong_count(&key.0) == 1);
        unused.for_each(|(_, (_, table))| stack.release(table));
    }
}

/// A new table with the fields of `from`, if there is one.
pub(crate) fn copy_of<'a>(stack: Stack<'a>, from: Option<Slot<'a>>) -> Slot<'a> {
    let copy = stack.new_table(0);
    if let Some(from) = from {
        from.for_each_with(copy, |copy, key, value| copy.set(key, value));
    }
    copy
}

/// An agent's handle, or nil.
pub(crate) fn handle_of<'a>(cx: &Cx<'a>, agent: Option<AgentId>) -> Val<'a> {
    agent.map_or(Val::Nil, |id| {
        cx.push_handle(id);
        cx.stack.get(cx.stack.len())
    })
}

/// A new table with the fields of some kept data. Such data has its own `source`, which outlasts a despawn.
pub(crate) fn data_table<'a>(cx: &Cx<'a>, data: Option<&DataKey>, source: Option<AgentId>) -> Slot<'a> {
    let kept = data.and_then(|key| cx.stack.anchored(&cx.host.hits.data.get(&*key.0)?.1).as_table());
    let table = copy_of(cx.stack, kept);
    if kept.is_none() {
        table.set(Val::text("source"), handle_of(cx, source));
    }
    table
}

pub(crate) fn hit_table<'a>(cx: &Cx<'a>, hit: &Hit) -> Slot<'a> {
    let table = data_table(cx, hit.data.as_ref(), hit.source);
    table.set(Val::text("amount"), Val::Number(hit.amount.into()));
    table.set(Val::text("pos"), Val::Vector(hit.pos));
    table.set(Val::text("direction"), Val::Vector(hit.direction));
    table
}
