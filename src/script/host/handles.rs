//! The userdata that stands for an agent in Lua. Each agent has one, so handles can be compared and used as keys.
//!
//! When an agent leaves the world its handle is detached: its last fields and its memory move to a table in the
//! handle's own metatable, and live as long as some script keeps the handle.

use super::context::Cx;
use crate::script::vm::raw::{Slot, Val};
use crate::sim::AgentId;

/// The key of that table in a detached handle's metatable.
pub(crate) const DETACHED: Val<'static> = Val::Text(b"detached");

/// Pushes the one handle that stands for an agent, making it if need be.
pub(crate) fn obtain<'a>(cx: &Cx<'a>, id: AgentId) -> Option<Val<'a>> {
    let (handles, key) = (cx.stack.anchored(&cx.host.anchors.handles).as_table()?, Val::Number(id.0.into()));
    if let Val::Nil = handles.get(key) {
        let handle = cx.stack.new_handle(id.0);
        handle.set_metatable(cx.stack.anchored(&cx.host.anchors.handle_metatable).as_table()?);
        handles.set(key, Val::Handle(id.0, handle));
    }
    Some(handles.get(key))
}

/// The fields and memory of an agent that has left the world.
pub(crate) fn detached_fields(handle: Slot<'_>) -> Option<Slot<'_>> {
    handle.metatable()?.get(DETACHED).as_table()
}

pub(crate) fn name_of(cx: &Cx<'_>, id: AgentId, handle: Slot<'_>) -> String {
    let remembered = || Some(detached_fields(handle)?.get(Val::text("name")).as_str()?.to_owned());
    cx.agent(id).map(|agent| agent.name.to_string()).or_else(remembered).unwrap_or_else(|| "player".into())
}
