//! An agent as Lua sees it: a handle whose engine fields are read straight from the world, whose methods are the
//! API's, and whose other fields are its memory.
//!
//! When an agent leaves the world its engine fields are copied into its memory, and that table moves to a metatable of
//! the handle's own. It then lives exactly as long as some script keeps the handle.

use super::api::{self, AGENT_FIELDS};
use super::explain;
use super::host::Cx;
use super::raw::{Slot, Val};
use super::value::describe_flat;
use crate::diagnostic::closest;
use crate::sim::AgentId;

const REMAINS: Val<'static> = Val::Text(b"remains");

/// The names of the engine fields, then those of the methods.
pub(super) fn member_names() -> impl Iterator<Item = &'static str> {
    AGENT_FIELDS.iter().map(|field| field.name).chain(api::methods().map(|method| method.short_name()))
}

pub(super) fn member_named(name: &[u8]) -> Option<usize> {
    member_names().position(|member| member.as_bytes() == name)
}

/// Why a script cannot keep something of its own under a member's name.
pub(super) fn refusal(member: usize) -> String {
    let name = member_names().nth(member).unwrap_or_default();
    let instead = match name {
        "pos" => "use `self:teleport(pos)` or `self:move_to(pos)`",
        "vel" => "use `self:move(velocity)`",
        "facing" => "use `self:face(target)`",
        "hp" => "use `self:damage(n)` or `self:heal(n)`",
        "max_hp" => "use `self:set(\"hp\", n)`",
        "team" => "use `self:set(\"team\", name)`",
        "alive" => "use `self:damage(n)` or `self:despawn()`",
        "state" => "use `self:change_state(name)`",
        "cfg" => "use `self:set(key, value)`",
        _ => "give your own field another name",
    };
    let what = if member < AGENT_FIELDS.len() { "an engine field" } else { "a method" };
    format!("`{name}` is {what} and cannot be assigned; {instead}")
}

/// Pushes the one handle that stands for an agent, making it if need be.
pub(super) fn obtain<'a>(cx: &Cx<'a>, id: AgentId) -> Option<Val<'a>> {
    let (handles, key) = (cx.stack.anchored(cx.host.anchors.handles).as_table()?, Val::Number(id.0.into()));
    if let Val::Nil = handles.get(key) {
        let handle = cx.stack.new_handle(id);
        handle.set_metatable(cx.stack.anchored(cx.host.anchors.handle_metatable).as_table()?);
        handles.set(key, Val::Agent(id, handle));
    }
    Some(handles.get(key))
}

/// The fields and memory of an agent that has left the world.
pub(super) fn remains(handle: Slot<'_>) -> Option<Slot<'_>> {
    handle.metatable()?.get(REMAINS).as_table()
}

pub(super) fn name_of(cx: &Cx<'_>, id: AgentId, handle: Slot<'_>) -> String {
    let remembered = || Some(remains(handle)?.get(Val::text("name")).as_str()?.to_owned());
    cx.agent(id).map(|agent| agent.name.to_string()).or_else(remembered).unwrap_or_else(|| "player".into())
}

fn memory<'a>(cx: &Cx<'a>, id: AgentId) -> Result<Slot<'a>, String> {
    match (cx.host.minds.get(id), cx.stack.get(1)) {
        (Some(mind), _) => cx.stack.anchored(mind.memory).as_table(),
        (None, Val::Agent(_, handle)) => remains(handle),
        _ => None,
    }
    .ok_or_else(|| "the player is not there while files first load; use it in a state's function".into())
}

pub(super) fn index(cx: &mut Cx<'_>) -> Result<usize, String> {
    let Some(id) = cx.stack.agent(1) else { return Ok(0) };
    let member = cx.stack.member(2);
    if let Some(method) = member.and_then(|member| member.checked_sub(AGENT_FIELDS.len())) {
        cx.stack.push_anchored(cx.host.anchors.methods[method]);
        return Ok(1);
    }
    match member.and_then(|field| Some((&AGENT_FIELDS[field], cx.agent(id)?, cx.host.minds.get(id)?))) {
        Some((field, agent, mind)) => (field.push)(cx, agent, mind),
        None => drop(memory(cx, id)?.get(cx.stack.get(2))),
    }
    if cx.host.watch.is_recording() {
        explain::note_field(cx);
    }
    Ok(1)
}

/// For `agent:name(…)`, with the name on top of the stack: pushes a method that is finished in Lua, or a function that
/// the agent keeps in its memory.
pub(super) fn find_method(cx: &mut Cx<'_>) -> Result<usize, String> {
    let (id, position) = (cx.stack.agent(1).ok_or("expected an agent")?, cx.stack.len());
    let key = cx.stack.get(position);
    let name = key.as_str().unwrap_or_default();
    match cx.stack.member(position).map(|member| member.checked_sub(AGENT_FIELDS.len())) {
        Some(Some(method)) => cx.stack.push_anchored(cx.host.anchors.methods[method]),
        Some(None) => return Err(format!("`{name}` is a field and not a method; write `self.{name}`")),
        None if matches!(memory(cx, id)?.get(key), Val::Nil) => {
            let near = closest(name, api::methods().map(|method| method.short_name()));
            let hint = near.map_or("docs/api.md lists the methods".into(), |near| format!("did you mean `{near}`?"));
            return Err(format!("an agent has no method `{name}`; {hint}"));
        }
        None => (),
    }
    Ok(1)
}

pub(super) fn assign(cx: &mut Cx<'_>) -> Result<usize, String> {
    let Some(id) = cx.stack.agent(1) else { return Ok(0) };
    if let Some(member) = cx.stack.member(2) {
        return Err(refusal(member));
    }
    memory(cx, id)?.set(cx.stack.get(2), cx.stack.get(3));
    Ok(0)
}

/// `__tostring` and `__concat`, for agents and vectors alike.
pub(super) fn to_text(cx: &mut Cx<'_>) -> Result<usize, String> {
    let mut text = Vec::new();
    // A script can call this itself, with any number of long strings, and no limit covers `text`.
    for position in 1..=cx.stack.len().min(2) {
        match cx.stack.get(position) {
            Val::Text(bytes) => text.extend(bytes),
            Val::Number(number) => text.extend(number.to_string().bytes()),
            value @ (Val::Agent(..) | Val::Vector(_)) => text.extend(describe_flat(cx, value).bytes()),
            other => return Err(format!("cannot join {} to a string; use tostring", other.kind())),
        }
    }
    cx.stack.push(Val::Text(&text));
    Ok(1)
}

/// Makes an agent's handle independent of the world, which is about to drop the agent.
pub(super) fn embalm(cx: &Cx<'_>, id: AgentId) -> Option<()> {
    let (agent, mind) = (cx.world.agent(id)?, cx.host.minds.get(id)?);
    let Val::Agent(_, handle) = obtain(cx, id)? else { return None };
    let memory = cx.stack.anchored(mind.memory).as_table()?;
    for field in AGENT_FIELDS {
        (field.push)(cx, agent, mind);
        memory.set(Val::text(field.name), cx.stack.get(cx.stack.len()));
    }
    let metatable = cx.stack.new_table(0);
    handle.metatable()?.for_each(|key, value| metatable.set(key, value));
    metatable.set(REMAINS, Val::Table(memory));
    handle.set_metatable(metatable);
    cx.stack.release(mind.memory);
    Some(())
}
