//! Records what the inspected agent's lists make of their entries. These are hooks, and refund their step as those of
//! `explain.rs` do.

use std::sync::Arc;

use crate::script::host::{Cx, Ending, EntryReason, List, Open, SCORE_TICKS, Verdict};
use crate::script::vm::raw::Val;

/// The name of the inspected agent's state at `index`, and whether that is an entry of a `utility` list.
fn identify(cx: &Cx<'_>, index: usize) -> Option<(Arc<str>, bool)> {
    let chart = &cx.host.agents.minds.get(cx.host.probes.explanation.agent?)?.behaviour.chart;
    Some((chart.states.get(index)?.name.clone(), chart.listed_in(index) == Some(List::Utility)))
}

/// An entry's record, without what an earlier tick found.
fn current<'c>(cx: &'c mut Cx<'_>, name: Arc<str>) -> &'c mut EntryReason {
    let (reason, now) = (cx.host.probes.explanation.entries.entry(name).or_default(), cx.host.tick.now);
    if reason.tick != now {
        (reason.tick, reason.verdict, reason.rating) = (now, None, None);
        reason.reads.clear();
    }
    reason
}

/// What is read from now until the next verdict is read for the entry at `index` in the chart.
pub(crate) fn entry(cx: &mut Cx<'_>, index: usize) {
    if let Some((name, _)) = identify(cx, index) {
        current(cx, name.clone());
        cx.host.probes.explanation.open = Some(Open::Entry(name));
    }
    cx.host.budget.guard.refund();
}

/// What came of that. `rating` is its score or weight, if that was asked for.
pub(crate) fn verdict(cx: &mut Cx<'_>, index: usize, verdict: &str, rating: Val<'_>) {
    let seconds_left = cx.host.probes.explanation.seconds_left;
    let verdict = match verdict {
        "picked" => Verdict::Picked,
        "running" => Verdict::Running,
        "ready" => Verdict::Ready,
        "cooling" => Verdict::Cooling { seconds_left },
        "failed" => Verdict::Failed,
        "zero" => Verdict::Zero,
        "margin" => Verdict::WithinMargin,
        "repeat" => Verdict::Repeat,
        "held" => Verdict::Held { seconds_left },
        _ => Verdict::False,
    };
    if let Some((name, is_scored)) = identify(cx, index) {
        let reason = current(cx, name);
        // The running entry's score is asked for after its `when`, which may have been held.
        if !(verdict == Verdict::Running && matches!(reason.verdict, Some(Verdict::Held { .. }))) {
            reason.verdict = Some(verdict);
        }
        reason.rating = rating.as_number().map(|rating| rating as f32).or(reason.rating);
        reason.ending.take_if(|_| verdict == Verdict::Picked);
        if is_scored {
            keep_score(reason);
        }
    }
    cx.host.probes.explanation.stop_recording();
    cx.host.budget.guard.refund();
}

fn keep_score(EntryReason { tick, rating, scores, .. }: &mut EntryReason) {
    scores.pop_back_if(|(last, _)| last == tick);
    scores.push_back((*tick, rating.unwrap_or(0.0)));
    while scores.pop_front_if(|(first, _)| *tick - *first > SCORE_TICKS).is_some() {}
}

/// The entry at `index` ends. Only its first ending in a tick counts: one that has failed is then left like any other.
pub(crate) fn ending(cx: &mut Cx<'_>, index: usize, ending: &str) {
    if let Some((name, _)) = identify(cx, index) {
        let (now, known) = (cx.host.tick.now, &mut cx.host.probes.explanation.entries.entry(name).or_default().ending);
        *known = known.filter(|&(_, tick)| tick == now).or(Ending::named(ending).map(|ending| (ending, now)));
    }
    cx.host.budget.guard.refund();
}
