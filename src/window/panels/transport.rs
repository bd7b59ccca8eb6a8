//! The bar along the bottom: playing, the timeline, and a line that says what can be done next.

use std::time::Duration;

use egui::{Align, Button, ComboBox, Label, Layout, RichText, Ui, vec2};

use super::timeline;
use super::widgets::{Icon, chip, clock, from_right, icon_button, key_cap, meter, note, primary};
use crate::session::studio::{Action, Task, View, WhatIfView};
use crate::window::desk::{Desk, SPEEDS};
use crate::window::theme;

/// Seconds. The progress of a shorter task would only flicker.
const NOTICEABLE: f64 = 0.25;

pub(super) fn show(ui: &mut Ui, view: &View, desk: &mut Desk) {
    let line = |ui: &mut Ui, height, add: &mut dyn FnMut(&mut Ui)| {
        ui.allocate_ui_with_layout(vec2(ui.available_width(), height), Layout::left_to_right(Align::Center), add);
    };
    line(ui, 38.0, &mut |ui| {
        buttons(ui, view, desk);
        timeline::show(ui, view, desk);
    });
    let now = ui.input(|input| input.time);
    desk.panels.busy_since = view.task.map(|_| desk.panels.busy_since.unwrap_or(now));
    let slow_task = view.task.filter(|_| desk.panels.busy_since.is_some_and(|since| now - since > NOTICEABLE));
    if view.task.is_some() {
        ui.ctx().request_repaint_after(Duration::from_secs_f64(NOTICEABLE));
    }
    line(ui, 24.0, &mut |ui| match (slow_task, &view.what_if) {
        (Some((task, done)), _) => progress(ui, task, done, desk),
        (None, Some(what_if)) => verdict(ui, what_if, desk),
        (None, None) if !view.live => past(ui, desk),
        (None, None) => controls(ui, view),
    });
}

fn buttons(ui: &mut Ui, view: &View, desk: &mut Desk) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let (icon, hint) = if view.playing { (Icon::Pause, "Pause (P)") } else { (Icon::Play, "Play (P)") };
    let buttons = [
        (Icon::StepBack, 26.0, theme::MUTED, "One tick back (,)", Action::StepBack),
        (icon, 32.0, if view.playing { theme::TEXT } else { theme::ACCENT }, hint, Action::TogglePause),
        (Icon::Step, 26.0, theme::MUTED, "One tick on (.)", Action::Step),
    ];
    for (icon, size, color, hint, action) in buttons {
        if icon_button(ui, icon, size, color).on_hover_text(hint).clicked() {
            desk.act(action);
        }
    }
    ui.add_space(6.0);
    let menu = ComboBox::from_id_salt("speed").selected_text(format!("{}×", view.speed)).width(66.0).height(300.0);
    let menu = menu.show_ui(ui, |ui| {
        for (index, speed) in SPEEDS.into_iter().enumerate() {
            if ui.selectable_label(speed == view.speed, format!("{speed}×")).clicked() {
                desk.set_speed(index);
            }
        }
    });
    menu.response.on_hover_text("Speed (- and =)");
    let time = Label::new(RichText::new(clock(view.cursor)).monospace().size(13.0));
    ui.add_sized([78.0, 20.0], time).on_hover_text(format!("tick {}", view.cursor));
}

fn controls(ui: &mut Ui, view: &View) {
    let second = if view.frame.level.gravity > 0.0 { ("Space", "jump") } else { ("N", "noise") };
    let keys = [("WASD", "move"), second, ("Right click", "shoot"), ("H", "hit"), ("P", "pause"), ("R", "restart")];
    for (key, does) in keys.into_iter().chain([("M", "next map"), ("F1", "all controls")]) {
        key_cap(ui, key);
        ui.label(note(does));
        ui.add_space(6.0);
    }
    if let Some(speed) = view.shortfall {
        from_right(ui, |ui| {
            chip(ui, format!("Too heavy for real time: {speed:.2}×"), theme::ACCENT).on_hover_text(
                "Every tick still runs, so the scene slows down. The side panel shows where the time goes.",
            );
        });
    }
}

fn past(ui: &mut Ui, desk: &mut Desk) {
    chip(ui, "The past", theme::INFO);
    ui.label(note("Save a file or move a slider to try it from this moment.").color(theme::MUTED));
    from_right(ui, |ui| {
        if ui.button("Back to the present").on_hover_text("End").clicked() {
            desk.act(Action::Seek(u32::MAX));
        }
        resume(ui, desk);
    });
}

fn resume(ui: &mut Ui, desk: &mut Desk) {
    if ui
        .button("Resume from here")
        .on_hover_text("Play on from this tick, and forget what came after (Enter)")
        .clicked()
    {
        desk.act(Action::Resume);
    }
}

fn verdict(ui: &mut Ui, what_if: &WhatIfView, desk: &mut Desk) {
    chip(ui, format!("What if, from {}", clock(what_if.from)), theme::WHAT_IF);
    match what_if.difference {
        Some(difference) => {
            let text = note(format!("First differs at {}", clock(difference.tick))).color(theme::TEXT);
            if ui.add(Button::new(text).frame_when_inactive(false)).on_hover_text("Go there").clicked() {
                desk.act(Action::Seek(difference.tick));
                desk.act(Action::Select(Some(difference.agent)));
            }
            ui.label(note("Solid trails are new, dashed ones old."));
        }
        None if what_if.settled => {
            ui.label(note("No agent does anything different.").color(theme::MUTED));
        }
        None => {}
    }
    from_right(ui, |ui| {
        if ui.add(primary("Keep the new future", theme::WHAT_IF)).clicked() {
            desk.act(Action::KeepWhatIf);
        }
        if ui.button("Return to the old").clicked() {
            desk.act(Action::DiscardWhatIf);
        }
    });
}

fn progress(ui: &mut Ui, task: Task, done: f32, desk: &mut Desk) {
    let (title, color) = match task {
        Task::OpeningTake => ("Opening the take", theme::INFO),
        Task::WhatIf => ("Trying the edit", theme::WHAT_IF),
        Task::Rewinding => ("Simulating up to this tick", theme::INFO),
    };
    chip(ui, title, color);
    meter(ui, 220.0, done, color);
    if ui.button("Cancel").clicked() {
        desk.act(Action::Cancel);
    }
}
