//! The hooks through which the engine's Lua tells Rust about minds and their states, and asks about them.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::script::host::describe::describe;
use crate::script::host::{Cause, Change, Cx, Ending, Note, handles};
use crate::script::vm::raw::{Slot, Val};
use crate::sim::AgentId;

/// An agent's turn starts, or with no arguments a test's.
#[inline]
pub(super) fn begin_turn(cx: &mut Cx<'_>, agent: Option<AgentId>, memory_category: u8) {
    let host = &mut *cx.host;
    host.agents.current = agent;
    host.budget.begin_turn();
    cx.stack.bill_memory_to(memory_category);
    if let Some(stopwatch) = &mut host.probes.stopwatch {
        stopwatch.switch_to(agent.and_then(|id| Some(&cx.world.agent(id)?.kind)));
    }
}

/// Makes `memory` the table that holds an agent's own fields, and returns its handle.
pub(super) fn attach<'a>(cx: &mut Cx<'a>, agent: AgentId, memory: Slot<'a>) -> Option<Val<'a>> {
    if let Some(mind) = cx.host.agents.minds.get_mut(agent) {
        mind.memory = memory.anchor();
    }
    handles::obtain(cx, agent)
}

pub(super) fn is_stopped(cx: &mut Cx<'_>, agent: AgentId) -> bool {
    cx.host.agents.minds.get(agent).is_some_and(|mind| mind.stopped)
}

/// An agent's innermost active state is now `state`, which it entered on the tick `since`.
pub(super) fn publish_state(cx: &mut Cx<'_>, agent: AgentId, state: usize, since: u32) {
    if let Some(mind) = cx.host.agents.minds.get_mut(agent) {
        mind.publish_state(state, since);
    }
}

/// Records a change of state. `from` is a name, because after a reload the chart may no longer have that state.
pub(super) fn state_changed(cx: &mut Cx<'_>, agent: AgentId, from: &str, to: usize, cause: Val<'_>) {
    let transition = cause.as_number().map(|index| index as usize);
    let by_list = || cause.as_str().map(|word| Ending::named(word).map_or(Cause::Picked, Cause::Ended));
    let cause = transition.map(Cause::Transition).or_else(by_list);
    let host = &mut *cx.host;
    let Some(mind) = host.agents.minds.get_mut(agent) else { return };
    let active = mind.status().name();
    let from: Arc<str> = if **active == *from { active.clone() } else { from.into() };
    let to = mind.behaviour.chart.states[to].name.clone();
    if let Some(transition) = transition {
        mind.behaviour.taken_transitions[transition].set(true);
    }
    mind.note_change(Change { tick: host.tick.now, from: from.clone(), to: to.clone(), cause });
    host.report.notes.push((Some(agent), Note::Transition { from: from.clone(), to: to.clone() }));

    let chart = &mind.behaviour.chart;
    let (first, second) = if from < to { (from, to) } else { (to, from) };
    if mind.flickers() && host.report.flickers.insert((chart.file.clone(), first.clone(), second.clone())) {
        let (file, line) = match transition.map(|index| &chart.transitions[index]) {
            Some(transition) => (&transition.file, transition.line),
            None => (&chart.file, chart.states[mind.state()].line),
        };
        let message = format!("`{first}` and `{second}` send an agent back and forth on every tick");
        let hint = "leave a gap between the two conditions, or give one of the states a `min_time`";
        host.report.problem(Some(agent), Diagnostic::warning(&**file, line, message).with_hint(hint));
    }
}

/// Whether the movement that an agent asked for in its last turn stands until its next.
pub(super) fn keep_request(cx: &mut Cx<'_>, agent: AgentId, stands: Val<'_>) {
    let stands = matches!(stands, Val::Bool(true));
    cx.host.agents.kept_requests.push((agent, stands));
    if cx.host.probes.explanation.agent == Some(agent) {
        cx.host.probes.explanation.is_resting = stands;
    }
}

/// A number from 0 up to 1, from the running agent's random stream.
pub(super) fn random<'a>(cx: &mut Cx<'a>) -> Val<'a> {
    Val::Number(cx.host.agents.rng().f64())
}

/// Raises the error for what the `score` or `weight` of the running agent's `entry` returned.
pub(super) fn not_a_number(cx: &mut Cx<'_>, entry: usize, key: &str, value: Val<'_>) -> Result<(), String> {
    let Some(mind) = cx.host.agents.current.and_then(|id| cx.host.agents.minds.get(id)) else { return Ok(()) };
    let entry = &mind.behaviour.chart.states[entry];
    let place = entry.line.map(|line| format!("{}:{line}: ", entry.file)).unwrap_or_default();
    let value = describe(cx, value);
    Err(format!("{place}the `{key}` of `{}` returned {value}; return a number, or nil to rule it out", entry.name))
}

/// Raises an error that shows the cycle at the end of `chain`, a list of states' names.
pub(super) fn endless_chain(_: &mut Cx<'_>, chain: Slot<'_>) -> Result<(), String> {
    let names: Vec<&str> = (1..).map_while(|index| chain.get(Val::Number(f64::from(index))).as_str()).collect();
    let start = names.split_last().and_then(|(last, earlier)| earlier.iter().rposition(|name| name == last));
    let cycle = names[start.unwrap_or(0)..].join(" -> ");
    Err(format!(
        "the state changed over {} times in one tick: {cycle}; make one of these changes a transition",
        names.len().saturating_sub(1)
    ))
}
