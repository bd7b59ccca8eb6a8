//! Each transition of the active states: what came of it this tick, and the values that it read.

use egui::text::LayoutJob;
use egui::{Color32, Frame, Label, Margin, Stroke, TextFormat, Ui};

use super::widgets::{chip, code, note, place, row, strong};
use crate::session::studio::Focus;
use crate::session::{Outcome, Reason};
use crate::window::theme;

pub(super) fn show(ui: &mut Ui, focus: &Focus, is_busy: bool) {
    match &focus.inspection.reasons {
        _ if focus.inspection.stopped => _ = ui.label(note("An error stopped it. Fix the script and save.")),
        None if is_busy => _ = ui.label(note("Simulating up to this tick to find its reasons…")),
        None => _ = ui.label(note("Its reasons appear with its next tick. Press . to run one.")),
        Some(reasons) if reasons.is_empty() => _ = ui.label(note("Its active states have no transitions.")),
        Some(reasons) => reasons.iter().for_each(|reason| card(ui, focus, reason)),
    }
}

fn card(ui: &mut Ui, focus: &Focus, reason: &Reason) {
    let chart = &focus.inspection.chart;
    let Some(rule) = chart.rules.get(reason.rule) else { return };
    let (verdict, tint, meaning) = describe(&reason.outcome);
    let outline =
        if matches!(reason.outcome, Outcome::Taken) { tint.gamma_multiply(0.6) } else { Color32::TRANSPARENT };
    let frame = Frame::new().fill(theme::CARD).stroke(Stroke::new(1.0, outline)).corner_radius(8);
    frame.inner_margin(Margin::symmetric(10, 7)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 18.0;
        let title = |ui: &mut Ui| {
            let from = if rule.from == 0 { "any" } else { &chart.states[rule.from].name };
            let color = chart.color(rule.to).map_or(theme::TEXT, |color| theme::legible(theme::color(color)));
            ui.label(note(format!("{from} →")).size(12.5).color(theme::MUTED));
            ui.label(strong(&*chart.states[rule.to].name, color));
        };
        row(ui, title, |ui| _ = chip(ui, verdict, tint).on_hover_text(meaning));
        row(
            ui,
            |ui| _ = ui.label(note(&rule.label)),
            |ui| {
                let place = ui.label(note(place(&rule.file, rule.line)));
                if let Some(Some(source)) = focus.rule_sources.get(reason.rule) {
                    place.on_hover_text(code(source, theme::TEXT));
                }
            },
        );
        for read in &reason.reads {
            ui.add(Label::new(highlight(read)).wrap());
        }
    });
}

fn describe(outcome: &Outcome) -> (String, Color32, &'static str) {
    let (verdict, tint, meaning) = match outcome {
        Outcome::Held { seconds_left } => {
            let verdict = format!("held by min_time, {seconds_left:.2} s");
            return (verdict, theme::ACCENT, "The state's min_time has not passed yet");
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
fn highlight(read: &str) -> LayoutJob {
    let (name, value) = read.split_at(read.find(" = ").map_or(read.len(), |at| at + " = ".len()));
    let mut job = LayoutJob::default();
    job.append(name, 0.0, TextFormat::simple(theme::code(), theme::MUTED));
    job.append(value, 0.0, TextFormat::simple(theme::code(), theme::INFO));
    job
}
