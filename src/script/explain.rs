//! Records why each of the watched agent's transitions was or was not taken, while they are really being tested.
//!
//! The state machine's calls to this module refund their step, so that watching cannot change a run.

use glam::Vec2;

use super::api::Function;
use super::host::Cx;
use super::raw::Val;
use super::spy;
use super::value::{describe, describe_flat, describe_key, number_text};
use crate::sim::{self, AgentId};

/// Values shown for one transition.
const MOST_READS: usize = 24;

#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub rule: usize,
    pub outcome: Outcome,
    /// What it read, in order, such as `cfg.lose = 9`.
    pub reads: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Taken,
    False,
    /// It holds, but a `min_time` delays it.
    Held {
        seconds_left: f32,
    },
    /// An earlier transition of its list holds and is already active.
    Blocked,
    /// It holds, and its target is active.
    AlreadyActive,
    NotReached,
}

#[derive(Default)]
pub(super) struct Watch {
    pub agent: Option<AgentId>,
    /// Of the last tick, if the agent had a turn in it.
    pub reasons: Option<Vec<Reason>>,
    /// Of its last `grid.best`.
    pub scores: Vec<(Vec2, f32)>,
    /// The reason being filled in.
    open: Option<usize>,
    seconds_left: f32,
    /// A function's note on the result that it is about to return.
    pub remark: Option<String>,
}

impl Watch {
    #[inline]
    pub fn is_recording(&self) -> bool {
        self.open.is_some()
    }

    pub fn stop_recording(&mut self) {
        self.open = None;
    }

    fn reason(&mut self) -> Option<&mut Reason> {
        self.reasons.as_mut()?.get_mut(self.open?)
    }

    pub fn note(&mut self, read: String) {
        if let Some(reason) =
            self.reason().filter(|reason| reason.reads.len() < MOST_READS && !reason.reads.contains(&read))
        {
            reason.reads.push(read);
        }
    }
}

/// How a script would name something of `owner`'s: with no prefix if that is the watched agent.
fn prefix(cx: &Cx<'_>, owner: Val<'_>, separator: char) -> String {
    match owner {
        Val::Agent(id, _) if Some(id) == cx.host.watch.agent => String::new(),
        _ => format!("{}{separator}", describe_flat(cx, owner)),
    }
}

/// Notes the field of an agent that is on top of the stack, and leaves on top what the script should get.
#[cold]
pub(super) fn note_field(cx: &mut Cx<'_>) {
    let (stack, value) = (cx.stack, cx.stack.get(cx.stack.len()));
    let name = prefix(cx, stack.get(1), '.') + &describe_key(cx, stack.get(2));
    match value {
        Val::Table(cfg) if stack.get(2).as_str() == Some("cfg") => spy::intercept(cx, &name, cfg),
        _ => note_value(cx, &name, value),
    }
}

/// Notes a value, and leaves it on top of the stack.
pub(super) fn note_value(cx: &mut Cx<'_>, name: &str, value: Val<'_>) {
    let read = format!("{name} = {}", describe(cx, value));
    cx.host.watch.note(read);
    cx.stack.push(value);
}

/// Notes a call of the API, whose `results` are on top of the stack and are left there.
#[cold]
pub(super) fn note_call(cx: &mut Cx<'_>, function: &Function, arguments: usize, results: usize) {
    let remark = cx.host.watch.remark.take().map(|remark| format!(": {remark}")).unwrap_or_default();
    if results == 0 || !function.is_worth_noting() {
        return;
    }
    let (stack, first) = (cx.stack, cx.stack.len() + 1 - results);
    let list = |cx: &Cx<'_>, from: usize, to: usize| {
        (from..to).map(|at| describe(cx, stack.get(at))).collect::<Vec<_>>().join(", ")
    };
    let call = match function.is_method() {
        true => format!("{}{}({})", prefix(cx, stack.get(1), ':'), function.short_name(), list(cx, 2, arguments + 1)),
        false => format!("{}({})", function.name, list(cx, 1, arguments + 1)),
    };
    let read = format!("{call} = {}{remark}", list(cx, first, first + 1));
    cx.host.watch.note(read);
    (first..first + results).for_each(|position| stack.push(stack.get(position)));
}

fn refunded(cx: &mut Cx<'_>) -> Result<usize, String> {
    cx.host.guard.refund();
    Ok(0)
}

/// `explain(self)`: the transitions of the active states are about to be scanned.
pub(super) fn open(cx: &mut Cx<'_>) -> Result<usize, String> {
    cx.host.watch.reasons = cx.stack.agent(1).and_then(|id| cx.host.minds.get(id)).map(|mind| {
        let chart = &mind.behaviour.chart;
        let rules_of = |state| (0..chart.rules.len()).filter(move |&rule| chart.rules[rule].from == state);
        let unreached = |rule| Reason { rule, outcome: Outcome::NotReached, reads: Vec::new() };
        chart.path(mind.state).into_iter().flat_map(rules_of).map(unreached).collect()
    });
    refunded(cx)
}

/// `consider(rule)`
pub(super) fn consider(cx: &mut Cx<'_>) -> Result<usize, String> {
    let (rule, watch) = (cx.stack.get(1).as_number(), &mut cx.host.watch);
    watch.open = watch.reasons.iter().flatten().position(|reason| Some(reason.rule as f64) == rule);
    refunded(cx)
}

/// `conclude(outcome, event_name)`
pub(super) fn conclude(cx: &mut Cx<'_>) -> Result<usize, String> {
    let seconds_left = cx.host.watch.seconds_left;
    if let Some(reason) = cx.host.watch.reason() {
        reason.outcome = match cx.stack.get(1).as_str() {
            Some("taken") => Outcome::Taken,
            Some("held") => Outcome::Held { seconds_left },
            Some("blocked") => Outcome::Blocked,
            Some("active") => Outcome::AlreadyActive,
            _ => Outcome::False,
        };
        if let Some(awaited) = cx.stack.get(2).as_str().filter(|_| reason.reads.is_empty()) {
            reason.reads.push(format!("no `{awaited}` event"));
        }
    }
    cx.host.watch.stop_recording();
    refunded(cx)
}

/// `explain_wait(key, state, ticks_so_far, seconds_needed)`, for `after` and `min_time`.
pub(super) fn wait(cx: &mut Cx<'_>) -> Result<usize, String> {
    let [key, state] = [1, 2].map(|position| cx.stack.get(position).as_str().unwrap_or_default());
    let [ticks, needed] = [3, 4].map(|position| cx.stack.get(position).as_number().unwrap_or_default());
    let passed = sim::seconds(ticks as u32);
    cx.host.watch.seconds_left = (needed - passed) as f32;
    cx.host.watch.note(format!("{key}: {} of {} s in {state}", number_text(passed), number_text(needed)));
    refunded(cx)
}

fn event_text(cx: &Cx<'_>, event: Val<'_>) -> String {
    const MOST_FIELDS: usize = 6;
    let (mut name, mut source, mut fields) = (String::new(), String::new(), Vec::new());
    let _cut_short = event.as_table().map(|event| {
        event.each(|key, value| {
            match key.as_str() {
                Some("name") => name = describe_key(cx, value),
                Some("source") => source = format!(" from {}", describe_flat(cx, value)),
                _ if fields.len() == MOST_FIELDS => return Err(()),
                _ => fields.push(format!(", {} = {}", describe_key(cx, key), describe_flat(cx, value))),
            }
            Ok(())
        })
    });
    name + &source + &fields.concat()
}

/// `explain_event(event)`: the event that a transition waits for has come.
pub(super) fn event(cx: &mut Cx<'_>) -> Result<usize, String> {
    let read = format!("event {}", event_text(cx, cx.stack.get(1)));
    cx.host.watch.note(read);
    refunded(cx)
}

/// `keep_events(events)`: the running agent's events of this tick, for the inspector.
pub(super) fn keep_events(cx: &mut Cx<'_>) -> Result<usize, String> {
    const MOST_A_TICK: u8 = 4;
    if let (Some(id), Some(events)) = (cx.host.current, cx.stack.get(1).as_table()) {
        let events = (1..=MOST_A_TICK).map_while(|index| events.get(Val::Number(index.into())).as_table());
        for event in events {
            let (text, now) = (event_text(cx, Val::Table(event)), cx.host.now);
            cx.host.minds.get_mut(id).into_iter().for_each(|mind| mind.note_event(now, text.clone()));
        }
    }
    refunded(cx)
}

/// `keep_scores(places, scores)`: what `grid.best` found.
pub(super) fn keep_scores(cx: &mut Cx<'_>) -> Result<usize, String> {
    let is_watched = cx.host.current.is_some() && cx.host.current == cx.host.watch.agent;
    if let (true, Val::Table(places), Val::Table(scores)) = (is_watched, cx.stack.get(1), cx.stack.get(2)) {
        let kept = &mut cx.host.watch.scores;
        kept.clear();
        places.for_each(|index, place| {
            if let (Val::Vector(place), Val::Number(score)) = (place, scores.get(index)) {
                kept.extend((score as f32).is_finite().then_some((place, score as f32)));
            }
        });
    }
    Ok(0)
}
