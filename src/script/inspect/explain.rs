//! Records why each of the inspected agent's transitions was or was not taken, while they are really being tested.
//!
//! These are hooks of the engine's Lua. Those that it calls only for the inspector refund their step, so that inspecting
//! cannot change a run.

use crate::script::host::describe::{describe_flat, describe_key};
use crate::script::host::{Cx, Open, Outcome, Read, Reason};
use crate::script::vm::raw::{Slot, Val};
use crate::sim::{self, AgentId};

/// The transitions of an agent's active states are about to be tested.
pub(crate) fn begin(cx: &mut Cx<'_>, agent: AgentId) {
    cx.host.probes.explanation.turn = cx.host.tick.now;
    cx.host.probes.explanation.reasons = cx.host.agents.minds.get(agent).map(|mind| {
        let chart = &mind.behaviour.chart;
        let transitions_of =
            |state| (0..chart.transitions.len()).filter(move |&transition| chart.transitions[transition].from == state);
        let unreached = |transition| Reason { transition, outcome: Outcome::NotReached, reads: Vec::new() };
        chart.path(mind.state()).into_iter().flat_map(transitions_of).map(unreached).collect()
    });
    cx.host.budget.guard.refund();
}

/// The transition at `index` in the chart is tested next.
pub(crate) fn transition(cx: &mut Cx<'_>, index: usize) {
    let explanation = &mut cx.host.probes.explanation;
    explanation.open =
        explanation.reasons.iter().flatten().position(|reason| reason.transition == index).map(Open::Transition);
    cx.host.budget.guard.refund();
}

/// How that test ended. `awaited` is the transition's `on`.
pub(crate) fn outcome(cx: &mut Cx<'_>, outcome: &str, awaited: Val<'_>) {
    let seconds_left = cx.host.probes.explanation.seconds_left;
    if let Some(reason) = cx.host.probes.explanation.reason() {
        reason.outcome = match outcome {
            "taken" => Outcome::Taken,
            "held" => Outcome::Held { seconds_left },
            "blocked" => Outcome::Blocked,
            "active" => Outcome::AlreadyActive,
            _ => Outcome::False,
        };
        if let Some(awaited) = awaited.as_str().filter(|_| reason.reads.is_empty()) {
            reason.reads.push(Read::NoEvent(awaited.to_owned()));
        }
    }
    cx.host.probes.explanation.stop_recording();
    cx.host.budget.guard.refund();
}

/// `ticks` have passed of the `needed` seconds that `state`'s `key`, such as `after`, asks for.
pub(crate) fn wait(cx: &mut Cx<'_>, key: &str, state: &str, ticks: u32, needed: Val<'_>) {
    // A setting that is no number fails in the state machine, with the same error whether it is inspected or not.
    let (passed, needed) = (sim::seconds(ticks), needed.as_number().unwrap_or_default());
    cx.host.probes.explanation.seconds_left = (needed - passed) as f32;
    cx.host.probes.explanation.note(Read::Wait { key: key.to_owned(), state: state.to_owned(), passed, needed });
    cx.host.budget.guard.refund();
}

fn event_text(cx: &Cx<'_>, event: Val<'_>) -> String {
    const MAX_FIELDS: usize = 6;
    let (mut name, mut source, mut fields) = (String::new(), String::new(), Vec::new());
    let _cut_short = event.as_table().map(|event| {
        event.each_with(cx, |cx, key, value| {
            match key.as_str() {
                Some("name") => name = describe_key(cx, value),
                Some("source") => source = format!(" from {}", describe_flat(cx, value)),
                _ if fields.len() == MAX_FIELDS => return Err(()),
                _ => fields.push(format!(", {} = {}", describe_key(cx, key), describe_flat(cx, value))),
            }
            Ok(())
        })
    });
    fields.sort();
    name + &source + &fields.concat()
}

/// The event that the transition waits for has come.
pub(crate) fn event(cx: &mut Cx<'_>, event: Val<'_>) {
    let read = Read::Event(event_text(cx, event));
    cx.host.probes.explanation.note(read);
    cx.host.budget.guard.refund();
}

/// Keeps the running agent's events of this tick, for the inspector.
pub(crate) fn record_events(cx: &mut Cx<'_>, events: Slot<'_>) {
    const MAX_PER_TICK: u8 = 4;
    if let Some(id) = cx.host.agents.current {
        let events = (1..=MAX_PER_TICK).map_while(|index| events.get(Val::Number(index.into())).as_table());
        for event in events {
            let (text, now) = (event_text(cx, Val::Table(event)), cx.host.tick.now);
            cx.host.agents.minds.get_mut(id).into_iter().for_each(|mind| mind.note_event(now, text.clone()));
        }
    }
    cx.host.budget.guard.refund();
}

/// Keeps what `grid.best` found, if the running agent is the inspected one.
pub(crate) fn record_scores(cx: &mut Cx<'_>, places: Slot<'_>, scores: Slot<'_>) {
    let is_inspected = cx.host.agents.current.is_some() && cx.host.agents.current == cx.host.probes.explanation.agent;
    if is_inspected {
        let kept = &mut cx.host.probes.explanation.scores;
        kept.clear();
        places.for_each_with(scores, |scores, index, place| {
            if let (Val::Vector(place), Val::Number(score)) = (place, scores.get(index)) {
                kept.extend((score as f32).is_finite().then_some((place, score as f32)));
            }
        });
    }
}
