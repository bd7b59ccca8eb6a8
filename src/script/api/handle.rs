//! An agent as Lua sees it: a handle whose engine fields are read straight from the world, whose methods are the
//! API's, and whose other fields are its memory.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{AGENT_FIELDS, Function, methods};
use crate::diagnostic::closest;
use crate::reserved;
use crate::script::host::Cx;
use crate::script::host::describe::describe_flat;
use crate::script::host::handles::{DETACHED, detached_fields, obtain};
use crate::script::host::hits::copy_of;
use crate::script::inspect::read_tracer;
use crate::script::vm::raw::{Slot, Val};
use crate::sim::AgentId;

/// The names of the engine fields, then those of the methods.
fn member_names() -> impl Iterator<Item = &'static str> {
    AGENT_FIELDS.iter().map(|field| field.name).chain(methods().map(|method| method.short_name()))
}

/// The members whose names a script cannot use for its own, with their numbers.
pub(crate) fn reserved_members() -> impl Iterator<Item = (usize, &'static str)> {
    member_names().enumerate().filter(|(member, name)| *member < AGENT_FIELDS.len() || reserved::METHODS.contains(name))
}

/// The number of a reserved member. A later method has none, so scripts read and assign its name as memory.
pub(crate) fn member_named(name: &[u8]) -> Option<usize> {
    static NUMBERS: LazyLock<FxHashMap<&[u8], usize>> =
        LazyLock::new(|| reserved_members().map(|(member, name)| (name.as_bytes(), member)).collect());
    NUMBERS.get(name).copied()
}

/// A method's place in the order of declarations.
fn method_named(name: &str) -> Option<usize> {
    static PLACES: LazyLock<FxHashMap<&str, usize>> =
        LazyLock::new(|| methods().map(Function::short_name).zip(0..).collect());
    PLACES.get(name).copied()
}

fn is_callable(value: Val<'_>) -> bool {
    match value {
        Val::Table(slot) | Val::Other(slot) => {
            let has_call = |metatable: Slot<'_>| !matches!(metatable.get(Val::text("__call")), Val::Nil);
            slot.type_name() == "function" || slot.metatable().is_some_and(has_call)
        }
        _ => false,
    }
}

/// Why a script cannot keep something of its own under a member's name.
pub(crate) fn refusal(member: usize) -> String {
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

fn memory<'a>(cx: &Cx<'a>, id: AgentId) -> Result<Slot<'a>, String> {
    match (cx.host.agents.minds.get(id), cx.stack.get(1)) {
        (Some(mind), _) => cx.stack.anchored(&mind.memory).as_table(),
        (None, Val::Handle(_, handle)) => detached_fields(handle),
        _ => None,
    }
    .ok_or_else(|| "the player is not there while files first load; use it in a state's function".into())
}

pub(crate) fn index(cx: &mut Cx<'_>) -> Result<usize, String> {
    cx.stack.agent(1).map_or(Ok(0), |id| read(cx, id, cx.stack.member(2)))
}

/// As [`index`], for one who knows which agent and member the two values on the stack are.
#[inline]
pub(crate) fn read(cx: &mut Cx<'_>, id: AgentId, member: Option<usize>) -> Result<usize, String> {
    if let Some(method) = member.and_then(|member| member.checked_sub(AGENT_FIELDS.len())) {
        cx.stack.push_anchored(&cx.host.anchors.methods[method]);
        return Ok(1);
    }
    match member.and_then(|field| Some((&AGENT_FIELDS[field], cx.agent(id)?, cx.host.agents.minds.get(id)?))) {
        Some((field, agent, mind)) => (field.push)(cx, agent, mind),
        None => drop(memory(cx, id)?.get(cx.stack.get(2))),
    }
    if cx.host.probes.explanation.is_recording() {
        read_tracer::note_field(cx);
    }
    Ok(1)
}

/// For `agent:name(…)`, with the name on top of the stack: pushes a reserved method, else a function that the agent
/// keeps in its memory, else a later method.
pub(crate) fn find_method(cx: &mut Cx<'_>) -> Result<usize, String> {
    let (id, position) = (cx.stack.agent(1).ok_or("expected an agent")?, cx.stack.len());
    let key = cx.stack.get(position);
    let name = key.as_str().unwrap_or_default();
    match cx.stack.member(position).map(|member| member.checked_sub(AGENT_FIELDS.len())) {
        Some(Some(method)) => cx.stack.push_anchored(&cx.host.anchors.methods[method]),
        Some(None) => return Err(format!("`{name}` is a field and not a method; write `self.{name}`")),
        None => match (memory(cx, id)?.get(key), method_named(name)) {
            (own, Some(method)) if !is_callable(own) => cx.stack.push_anchored(&cx.host.anchors.methods[method]),
            (Val::Nil, None) => {
                let near = closest(name, methods().map(|method| method.short_name()));
                let hint =
                    near.map_or("docs/api.md lists the methods".into(), |near| format!("did you mean `{near}`?"));
                return Err(format!("an agent has no method `{name}`; {hint}"));
            }
            (own, _) => cx.stack.push(own),
        },
    }
    Ok(1)
}

pub(crate) fn assign(cx: &mut Cx<'_>) -> Result<usize, String> {
    let Some(id) = cx.stack.agent(1) else { return Ok(0) };
    let (key, value) = (cx.stack.get(2), cx.stack.get(3));
    match cx.stack.member(2) {
        None => memory(cx, id)?.set(key, value),
        Some(_) if cx.host.agents.console.is_some() && key.as_str() == Some("hp") => set_health(cx, id, value)?,
        Some(member) => return Err(refusal(member)),
    }
    Ok(0)
}

/// Only the console can do this: it gets round `before_damage`, and sends no event.
fn set_health(cx: &mut Cx<'_>, id: AgentId, hp: Val<'_>) -> Result<(), String> {
    match hp.as_number().map(|hp| hp as f32) {
        _ if !cx.agent(id).is_some_and(|agent| agent.alive()) => Err("it is dead; use `self:revive(hp)`".into()),
        Some(hp) if hp > 0.0 => cx.commands().map(|commands| commands.set_health(id, hp)),
        _ => Err(format!("`hp` must be a number above 0, not {}; `self:damage(self.hp)` kills", hp.kind())),
    }
}

/// `__tostring` and `__concat`, for agents and vectors alike.
pub(crate) fn to_text(cx: &mut Cx<'_>) -> Result<usize, String> {
    let mut text = Vec::new();
    // A script can call this itself, with any number of long strings, and no limit covers `text`.
    for position in 1..=cx.stack.len().min(2) {
        match cx.stack.get(position) {
            Val::Text(bytes) => text.extend(bytes),
            Val::Number(number) => text.extend(number.to_string().bytes()),
            value @ (Val::Handle(..) | Val::Vector(_)) => text.extend(describe_flat(cx, value).bytes()),
            other => return Err(format!("cannot join {} to a string; use tostring", other.kind())),
        }
    }
    cx.stack.push(Val::Text(&text));
    Ok(1)
}

/// Makes an agent's handle independent of the world, which is about to drop the agent.
pub(crate) fn detach(cx: &mut Cx<'_>, id: AgentId) {
    let moved = cx.stack.scratch(&*cx, |_, cx| move_into_handle(cx, id));
    if let Some(mind) = moved.and(cx.host.agents.minds.get_mut(id)) {
        cx.stack.release(std::mem::take(&mut mind.memory));
    }
}

fn move_into_handle(cx: &Cx<'_>, id: AgentId) -> Option<()> {
    let (agent, mind) = (cx.world.agent(id)?, cx.host.agents.minds.get(id)?);
    let Val::Handle(_, handle) = obtain(cx, id)? else { return None };
    let memory = cx.stack.anchored(&mind.memory).as_table()?;
    for field in AGENT_FIELDS {
        (field.push)(cx, agent, mind);
        memory.set(Val::text(field.name), cx.stack.get(cx.stack.len()));
    }
    let metatable = copy_of(cx.stack, Some(handle.metatable()?));
    metatable.set(DETACHED, Val::Table(memory));
    handle.set_metatable(metatable);
    Some(())
}
