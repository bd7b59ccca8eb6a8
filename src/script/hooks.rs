//! The native functions that the engine's own Lua calls. Scripts cannot reach them, apart from `assert`.

use super::host::{Cx, Note};
use super::mind::Change;
use super::raw::{Native, Val};
use super::{explain, failure, handle, strict};
use crate::diagnostic::Diagnostic;
use crate::sim::AgentId;

pub(super) const HOOKS: [(&str, Native); 22] = [
    ("bill_memory_to", bill_memory_to),
    ("attach", attach),
    ("handle", handle_of),
    ("set_state", set_state),
    ("changed", changed),
    ("endless_chain", endless_chain),
    ("charge", charge),
    ("order_keys", order_keys),
    ("note_requirement", note_requirement),
    ("test_passed", super::scenario::passed),
    ("test_body", super::scenario::body),
    ("caught", failure::caught),
    ("assert", failure::assert),
    ("unknown_global", strict::unknown_global),
    ("new_global", strict::new_global),
    ("explain", explain::open),
    ("consider", explain::consider),
    ("conclude", explain::conclude),
    ("explain_wait", explain::wait),
    ("explain_event", explain::event),
    ("keep_events", explain::keep_events),
    ("keep_scores", explain::keep_scores),
];

type Pushed = Result<usize, String>;

fn index_at(cx: &Cx<'_>, position: usize) -> Option<usize> {
    cx.stack.get(position).as_number().map(|number| number as usize)
}

fn id_at(cx: &Cx<'_>, position: usize) -> Option<AgentId> {
    index_at(cx, position).map(|id| AgentId(id as u32))
}

/// `begin(self, memory_category)`: an agent's turn starts, or with no arguments a test's.
#[inline]
pub(super) fn begin(cx: &mut Cx<'_>) -> Pushed {
    let host = &mut *cx.host;
    host.current = cx.stack.agent(1);
    host.guard.allow(host.limits.steps as u64);
    cx.stack.bill_memory_to(cx.stack.number_or_zero(2) as u8);
    if let Some(stopwatch) = &mut host.stopwatch {
        stopwatch.switch_to(host.current.and_then(|id| Some(&cx.world.agent(id)?.kind)));
    }
    Ok(0)
}

/// `attach(id, memory)` returns the handle.
fn attach(cx: &mut Cx<'_>) -> Pushed {
    let (Some(id), Val::Table(memory)) = (id_at(cx, 1), cx.stack.get(2)) else { return Ok(0) };
    if let Some(mind) = cx.host.minds.get_mut(id) {
        mind.memory = memory.anchor();
    }
    Ok(handle::obtain(cx, id).map_or(0, |_| 1))
}

/// `handle(id)`
fn handle_of(cx: &mut Cx<'_>) -> Pushed {
    id_at(cx, 1).map_or_else(|| cx.stack.push(Val::Nil), |id| cx.push_handle(id));
    Ok(1)
}

/// `set_state(self, state, since)`
fn set_state(cx: &mut Cx<'_>) -> Pushed {
    let (state, since) = (index_at(cx, 2).unwrap_or(0), index_at(cx, 3).map_or(cx.host.now, |tick| tick as u32));
    if let Some(mind) = cx.stack.agent(1).and_then(|id| cx.host.minds.get_mut(id)) {
        (mind.state, mind.since) = (state, since);
        mind.behaviour.reached_states[state].set(true);
    }
    Ok(0)
}

/// `changed(self, from_name, to_state, rule)`
fn changed(cx: &mut Cx<'_>) -> Pushed {
    let (from, to, rule) =
        (cx.stack.get(2).as_str().unwrap_or_default(), index_at(cx, 3).unwrap_or(0), index_at(cx, 4));
    let (id, host) = (cx.stack.agent(1), &mut *cx.host);
    let Some(mind) = id.and_then(|id| host.minds.get_mut(id)) else { return Ok(0) };
    let active = mind.status().name();
    let from = if **active == *from { active.clone() } else { from.into() };
    let to = mind.behaviour.chart.states[to].name.clone();
    if let Some(rule) = rule {
        mind.behaviour.taken_rules[rule].set(true);
    }
    mind.note_change(Change { tick: host.now, from: from.clone(), to: to.clone(), rule });
    host.report.notes.push((id, Note::Transition { from: from.clone(), to: to.clone() }));

    let chart = &mind.behaviour.chart;
    let (first, second) = if from < to { (from, to) } else { (to, from) };
    if mind.flickers() && host.report.flickers.insert((chart.file.clone(), first.clone(), second.clone())) {
        let (file, line) = rule.map_or((&chart.file, chart.states[mind.state].line), |rule| {
            (&chart.rules[rule].file, chart.rules[rule].line)
        });
        let message = format!("`{first}` and `{second}` send an agent back and forth on every tick");
        let hint = "leave a gap between the two conditions, or give one of the states a `min_time`";
        host.report.problem(id, Diagnostic::warning(&**file, line, message).with_hint(hint));
    }
    Ok(0)
}

/// `endless_chain(self, names)` raises an error that names the cycle at the end of `names`.
fn endless_chain(cx: &mut Cx<'_>) -> Pushed {
    let chain = cx.stack.get(2).as_table();
    let names: Vec<&str> = (1..).map_while(|index| chain?.get(Val::Number(f64::from(index))).as_str()).collect();
    let start = names.split_last().and_then(|(last, earlier)| earlier.iter().rposition(|name| name == last));
    let cycle = names[start.unwrap_or(0)..].join(" -> ");
    Err(format!(
        "the state changed over {} times in one tick: {cycle}; make one of these changes a transition",
        names.len().saturating_sub(1)
    ))
}

/// `bill_memory_to(file)`: its top level is about to run, or with no argument the engine.
fn bill_memory_to(cx: &mut Cx<'_>) -> Pushed {
    let category = cx.stack.get(1).as_str().map(|file| cx.host.modules.memory_category(file));
    cx.stack.bill_memory_to(category.unwrap_or(super::memory::ENGINE_CATEGORY));
    Ok(0)
}

/// `charge(steps)`
fn charge(cx: &mut Cx<'_>) -> Pushed {
    cx.host.guard.charge(index_at(cx, 1).unwrap_or(0));
    Ok(0)
}

/// Where a key comes in a table that has agents as keys. Their addresses move the other keys about too.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Number(f64),
    Text(Vec<u8>),
    Bool(bool),
    Vector([f32; 2]),
    Other,
    Agent(AgentId),
}

impl Rank {
    fn of(key: Val<'_>) -> Self {
        match key {
            Val::Number(number) => Self::Number(number),
            Val::Text(bytes) => Self::Text(bytes.to_vec()),
            Val::Bool(flag) => Self::Bool(flag),
            Val::Vector(vector) => Self::Vector(vector.to_array()),
            Val::Agent(id, _) => Self::Agent(id),
            Val::Nil | Val::Table(_) | Val::Other(_) => Self::Other,
        }
    }
}

/// `order_keys(table)` returns the table and, if some of its keys are agents, all of them in a repeatable order.
fn order_keys(cx: &mut Cx<'_>) -> Pushed {
    let stack = cx.stack;
    let Val::Table(table) = stack.get(1) else {
        return Err(format!("pairs: its argument must be a table, not {}", stack.get(1).kind()));
    };
    let (mut count, mut has_agents) = (0, false);
    table.for_each(|key, _| {
        count += 1;
        has_agents |= matches!(key, Val::Agent(..));
    });
    cx.host.guard.charge(count / 8);
    stack.push(Val::Table(table));
    if !has_agents {
        return Ok(1);
    }
    let mut ranked = Vec::with_capacity(count);
    table.for_each(|key, _| ranked.push((Rank::of(key), ranked.len())));
    ranked.sort_unstable_by(|a, b| a.partial_cmp(b).expect("no key is NaN"));
    let mut places = vec![0; count];
    (1_u32..).zip(ranked).for_each(|(place, (_, visit))| places[visit] = place);

    let (keys, mut places) = (stack.new_table(count), places.into_iter());
    table.for_each(|key, _| keys.set(Val::Number(places.next().unwrap_or(0).into()), key));
    Ok(2)
}

/// `note_requirement(file, module)`
fn note_requirement(cx: &mut Cx<'_>) -> Pushed {
    if let (Some(file), Some(module)) = (cx.stack.get(1).as_str(), cx.stack.get(2).as_str()) {
        cx.host.modules.needs.entry(file.to_owned()).or_default().insert(module.to_owned());
    }
    Ok(0)
}
