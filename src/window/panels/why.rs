//! Each transition of the active states and each entry of their lists: what came of it, and the values that it read.

use egui::text::LayoutJob;
use egui::{Color32, Frame, Label, Margin, Response, Stroke, TextFormat, Ui};

use super::highlight::{Highlight, Hovered};
use super::links::place_link;
use super::prose::Prose;
use super::widgets::{chip, clock, code, muted, note, row, strong};
use super::{scores, tree};
use crate::session::{EntryStatus, Excerpt, List, Outcome, Read, Reason};
use crate::sim::seconds;
use crate::studio::InspectorView;
use crate::window::theme;

/// Points.
const TOOLTIP_WIDTH: f32 = 330.0;

pub(super) fn show(ui: &mut Ui, inspected: &InspectorView, is_busy: bool, highlight: &mut Highlight) {
    match &inspected.inspection.reasons {
        _ if inspected.inspection.stopped => _ = ui.label(note("An error stopped it. Fix the script and save.")),
        None if is_busy => _ = ui.label(note("Simulating up to this tick to find its reasons…")),
        None => _ = ui.label(note("Its reasons appear with its next turn. Press . to run a tick.")),
        Some(reasons) => last_turn(ui, inspected, reasons, highlight),
    }
}

fn last_turn(ui: &mut Ui, inspected: &InspectorView, reasons: &[Reason], highlight: &mut Highlight) {
    let inspection = &inspected.inspection;
    if inspection.is_resting {
        ui.label(note(format!("It rests between turns. Its last was at {}.", clock(inspection.turn))));
    }
    for &list in inspection.active.iter().filter(|&&state| inspection.chart.states[state].list == Some(List::Utility)) {
        scores::graph(ui, inspected, list);
    }
    let entries = inspection.explained_entries();
    entries.iter().for_each(|&entry| entry_card(ui, inspected, entry));
    for reason in reasons {
        let card = transition_card(ui, inspected, reason.transition, Some(reason), highlight.is(reason.transition));
        if card.contains_pointer() {
            highlight.hover(Hovered::Card(reason.transition));
        } else if highlight.is_new(Hovered::Arrow(reason.transition)) {
            card.scroll_to_me(None);
        }
    }
    if reasons.is_empty() && entries.is_empty() {
        ui.label(note("Its active states have no transitions."));
    }
}

fn card(ui: &mut Ui, outline: Color32, reads: &[Read], head: impl FnOnce(&mut Ui)) -> Response {
    let frame = Frame::new().fill(theme::CARD).stroke(Stroke::new(1.0, outline)).corner_radius(8);
    let card = frame.inner_margin(Margin::symmetric(10, 7)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 18.0;
        head(ui);
        list_reads(ui, reads);
    });
    card.response
}

/// A condition's source. One that is written elsewhere has its name and a link too.
fn source(ui: &mut Ui, excerpt: &Excerpt, shows_key: bool) {
    let key = if shows_key { format!("{} ", excerpt.key) } else { String::new() };
    if let Some(name) = &excerpt.name {
        let target = |ui: &mut Ui| place_link(ui, &excerpt.file, Some(excerpt.line));
        row(ui, |ui| _ = ui.label(code(format!("{key}{name}"), theme::MUTED)), target);
    }
    Frame::new().fill(theme::BACKDROP).corner_radius(5).inner_margin(Margin::symmetric(6, 3)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut key = if excerpt.name.is_none() { key.as_str() } else { "" };
        for line in excerpt.source.lines() {
            let mut job = LayoutJob::default();
            job.append(std::mem::take(&mut key), 0.0, TextFormat::simple(theme::code(), theme::FAINT));
            job.append(line, 0.0, TextFormat::simple(theme::code(), theme::TEXT));
            // Wrapped, a body of several lines would push its values out of sight.
            ui.add(if excerpt.source.contains('\n') { Label::new(job).truncate() } else { Label::new(job).wrap() });
        }
    });
}

fn list_reads(ui: &mut Ui, reads: &[Read]) {
    for read in reads {
        ui.add(Label::new(name_and_value(read)).wrap());
    }
}

/// With no `reason`, its state was not active in the last turn.
fn transition_card(
    ui: &mut Ui,
    inspected: &InspectorView,
    index: usize,
    reason: Option<&Reason>,
    is_lit: bool,
) -> Response {
    let chart = &inspected.inspection.chart;
    let Some(transition) = chart.transitions.get(index) else { return ui.response() };
    let untested = ("not tested".to_owned(), theme::FAINT, "Its state was not active");
    let (verdict, tint, meaning) = reason.map_or(untested, |reason| describe(&reason.outcome));
    let outline = match reason.map(|reason| reason.outcome) {
        _ if is_lit => theme::MUTED,
        Some(Outcome::Taken) => tint.gamma_multiply(0.6),
        _ => Color32::TRANSPARENT,
    };
    card(ui, outline, reason.map_or(&[], |reason| &reason.reads), |ui| {
        let title = |ui: &mut Ui| {
            let from = if transition.from == 0 { "any" } else { &chart.states[transition.from].name };
            let color = theme::legible(tree::color(inspected, transition.to));
            ui.label(muted(format!("{from} →")));
            ui.label(strong(&*chart.states[transition.to].name, color));
        };
        row(ui, title, |ui| _ = chip(ui, verdict, tint).on_hover_text(tooltip(meaning)));
        let target = |ui: &mut Ui| place_link(ui, &transition.file, transition.line);
        row(ui, |ui| _ = ui.label(note(&transition.label)), target);
        transition.when.iter().for_each(|when| source(ui, when, false));
    })
}

/// A transition's card, for its arrow in the diagram.
pub(super) fn transition_tooltip(ui: &mut Ui, inspected: &InspectorView, index: usize) {
    let reason = inspected.inspection.reasons.iter().flatten().find(|reason| reason.transition == index);
    ui.set_width(TOOLTIP_WIDTH);
    transition_card(ui, inspected, index, reason, false);
}

fn tooltip(meaning: &str) -> LayoutJob {
    Prose::body(meaning, theme::TEXT).into_job()
}

/// An entry's score or weight, and how long ago its status was found.
fn entry_details(inspected: &InspectorView, entry: usize) -> String {
    let inspection = &inspected.inspection;
    let rating = inspection.entries[entry].as_ref().and_then(|reason| reason.rating);
    let rating = rating.map(|rating| match inspection.chart.listed_in(entry) {
        Some(List::Random) => format!("weight {rating}"),
        _ => format!("score {}", scores::text(rating)),
    });
    let age = inspection.entry_status(entry).map(|(_, age)| age).filter(|&age| age > 0);
    [rating, age.map(|age| format!("{:.1} s ago", seconds(age)))].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn entry_reads(inspected: &InspectorView, entry: usize) -> &[Read] {
    inspected.inspection.entries[entry].as_ref().map_or(&[], |reason| &reason.reads)
}

fn entry_card(ui: &mut Ui, inspected: &InspectorView, entry: usize) {
    let (inspection, info) = (&inspected.inspection, &inspected.inspection.chart.states[entry]);
    let unseen =
        ("not looked at".to_owned(), theme::FAINT, "Its list has not looked at it since the agent was selected");
    let (status, tint, meaning) = tree::describe(inspected, entry).unwrap_or(unseen);
    let has_just_ended = matches!(inspection.entry_status(entry), Some((EntryStatus::Ended(_), 0)));
    let outline = if has_just_ended { tint.gamma_multiply(0.6) } else { Color32::TRANSPARENT };
    card(ui, outline, entry_reads(inspected, entry), |ui| {
        let title = |ui: &mut Ui| {
            ui.label(strong(&*info.name, theme::legible(tree::color(inspected, entry))));
            place_link(ui, &info.file, info.line);
            ui.label(note(entry_details(inspected, entry)));
        };
        row(ui, title, |ui| _ = chip(ui, status, tint).on_hover_text(tooltip(meaning)));
        info.excerpts.iter().for_each(|excerpt| source(ui, excerpt, true));
    });
}

/// An entry's card and what its status means, for its row in the diagram.
pub(super) fn entry_tooltip(ui: &mut Ui, inspected: &InspectorView, entry: usize) {
    ui.set_width(TOOLTIP_WIDTH);
    entry_card(ui, inspected, entry);
    tree::describe(inspected, entry).into_iter().for_each(|(_, tint, meaning)| _ = ui.add(Prose::body(meaning, tint)));
    ui.separator();
}

fn describe(outcome: &Outcome) -> (String, Color32, &'static str) {
    let (verdict, tint, meaning) = match outcome {
        Outcome::Held { seconds_left } => {
            let verdict = format!("held by min_time, {seconds_left:.2} s");
            return (verdict, theme::ACCENT, "The state's `min_time` has not passed yet");
        }
        Outcome::Taken => ("taken", theme::GOOD, "It held, and the agent changed state this tick"),
        Outcome::False => ("false", theme::MUTED, "Its condition does not hold"),
        Outcome::AlreadyActive => ("already active", theme::INFO, "It holds, but the agent is in that state already"),
        Outcome::Blocked => ("blocked", theme::ACCENT, "An earlier transition in its list holds, and has priority"),
        Outcome::NotReached => ("not reached", theme::FAINT, "An earlier transition was taken"),
    };
    (verdict.to_owned(), tint, meaning)
}

/// `name = value`, with the value standing out.
fn name_and_value(read: &Read) -> LayoutJob {
    let text = if let Read::NoEvent(name) = read { format!("no {name} event") } else { read.to_string() };
    let (name, value) = text.split_at(match read {
        Read::Value { name, .. } => name.len() + " = ".len(),
        _ => text.len(),
    });
    let mut job = LayoutJob::default();
    job.append(name, 0.0, TextFormat::simple(theme::code(), theme::MUTED));
    job.append(value, 0.0, TextFormat::simple(theme::code(), theme::INFO));
    job
}
