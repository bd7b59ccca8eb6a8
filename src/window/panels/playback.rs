//! The bar along the bottom: the playback controls, the timeline, and a line that says what can be done next.

use std::time::Duration;

use egui::{Align, Button, ComboBox, Label, Layout, RichText, Ui, vec2};

use super::widgets::{Icon, chip, clock, from_right, icon_button, key_cap, meter, note, primary};
use super::{timeline, watches};
use crate::studio::{Action, Task, View, WhatIfView};
use crate::window::theme;
use crate::window::ui_state::{SPEEDS, UiState};

/// Seconds. The progress of a shorter task would only flicker.
const PROGRESS_DELAY: f64 = 0.25;
/// Points. A narrower line leaves out what matters least.
const WIDE: f32 = 900.0;

#[derive(Default)]
pub(super) struct State {
    timeline: timeline::State,
    /// When the studio began its current task, on egui's clock.
    busy_since: Option<f64>,
}

pub(super) fn show(ui: &mut Ui, view: &View, state: &mut State, ui_state: &mut UiState) {
    let line = |ui: &mut Ui, height, add: &mut dyn FnMut(&mut Ui)| {
        ui.allocate_ui_with_layout(vec2(ui.available_width(), height), Layout::left_to_right(Align::Center), add);
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, lanes) = ui.allocate_space(vec2(ui.available_width(), watches::height(view)));
    ui.spacing_mut().item_spacing.y = 3.0;
    line(ui, 46.0, &mut |ui| {
        buttons(ui, view, ui_state);
        let scale = timeline::show(ui, view, &mut state.timeline, ui_state);
        watches::show(ui, lanes, scale, view, ui_state);
    });
    let now = ui.input(|input| input.time);
    state.busy_since = view.task.map(|_| state.busy_since.unwrap_or(now));
    let slow_task = view.task.filter(|_| state.busy_since.is_some_and(|since| now - since > PROGRESS_DELAY));
    if view.task.is_some() {
        ui.ctx().request_repaint_after(Duration::from_secs_f64(PROGRESS_DELAY));
    }
    line(ui, 24.0, &mut |ui| match (slow_task, &view.what_if) {
        (Some((task, done)), _) => progress(ui, task, done, ui_state),
        (None, Some(what_if)) => what_if_bar(ui, what_if, ui_state),
        (None, None) if !view.live => past_bar(ui, ui_state),
        (None, None) => controls(ui, view),
    });
}

fn buttons(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let (icon, hint) = if view.playing { (Icon::Pause, "Pause (P)") } else { (Icon::Play, "Play (P)") };
    let buttons = [
        (Icon::StepBack, 26.0, theme::MUTED, "One tick back (,)", Action::StepBack),
        (icon, 32.0, if view.playing { theme::TEXT } else { theme::ACCENT }, hint, Action::TogglePause),
        (Icon::Step, 26.0, theme::MUTED, "One tick on (.)", Action::Step),
    ];
    for (icon, size, color, hint, action) in buttons {
        if icon_button(ui, icon, size, color).on_hover_text(hint).clicked() {
            ui_state.act(action);
        }
    }
    ui.add_space(6.0);
    let menu = ComboBox::from_id_salt("speed").selected_text(format!("{}×", view.speed)).width(66.0).height(300.0);
    let menu = menu.show_ui(ui, |ui| {
        for (index, speed) in SPEEDS.into_iter().enumerate() {
            if ui.selectable_label(speed == view.speed, format!("{speed}×")).clicked() {
                ui_state.set_speed(index);
            }
        }
    });
    menu.response.on_hover_text("Speed (- and =)");
    let time = Label::new(RichText::new(clock(view.cursor)).monospace().size(13.0));
    ui.add_sized([78.0, 20.0], time).on_hover_text(format!("tick {}", view.cursor));
}

fn controls(ui: &mut Ui, view: &View) {
    let second = if view.frame.level.gravity > 0.0 { ("Space", "jump") } else { ("N", "noise") };
    let of_player = [("WASD", "move"), second, ("Right click", "shoot"), ("H", "hit")];
    let first: &[_] = match view.frame.level.has_player {
        _ if view.reduced_speed.is_some() && ui.available_width() < WIDE => &[],
        true => &of_player,
        false => &[("WASD", "pan")],
    };
    for &(key, does) in
        first.iter().chain(&[("P", "pause"), ("R", "restart"), ("M", "next map"), ("F1", "all controls")])
    {
        key_cap(ui, key);
        ui.label(note(does));
        ui.add_space(6.0);
    }
    if let Some(speed) = view.reduced_speed {
        from_right(ui, |ui| {
            chip(ui, format!("Too heavy for real time: {speed:.2}×"), theme::ACCENT).on_hover_text(
                "Every tick still runs, so the scene slows down. The side panel shows where the time goes.",
            );
        });
    }
}

fn past_bar(ui: &mut Ui, ui_state: &mut UiState) {
    chip(ui, "The past", theme::INFO);
    ui.label(note("Save a file, move a slider or make any edit to try it from here.").color(theme::MUTED));
    from_right(ui, |ui| {
        if ui.button("Back to the present").on_hover_text("End").clicked() {
            ui_state.act(Action::Seek(u32::MAX));
        }
        resume(ui, ui_state);
    });
}

fn resume(ui: &mut Ui, ui_state: &mut UiState) {
    if ui
        .button("Resume from here")
        .on_hover_text("Play on from this tick, and forget what came after (Enter)")
        .clicked()
    {
        ui_state.act(Action::Resume);
    }
}

fn what_if_bar(ui: &mut Ui, what_if: &WhatIfView, ui_state: &mut UiState) {
    chip(ui, format!("What if, from {}", clock(what_if.from)), theme::WHAT_IF);
    match what_if.difference {
        Some(difference) => {
            let text = note(format!("First differs at {}", clock(difference.tick))).color(theme::TEXT);
            if ui.add(Button::new(text).frame_when_inactive(false)).on_hover_text("Go there").clicked() {
                ui_state.act(Action::Seek(difference.tick));
                ui_state.act(Action::Select(Some(difference.agent)));
            }
            if ui.max_rect().width() >= WIDE {
                ui.label(note("Solid trails are new, dashed ones old."));
            }
        }
        None if what_if.settled => {
            ui.label(note("No agent does anything different.").color(theme::MUTED));
        }
        None => {}
    }
    from_right(ui, |ui| {
        if ui.add(primary("Keep the new future", theme::WHAT_IF)).clicked() {
            ui_state.act(Action::KeepWhatIf);
        }
        if ui.button("Return to the old").clicked() {
            ui_state.act(Action::DiscardWhatIf);
        }
    });
}

fn progress(ui: &mut Ui, task: Task, done: f32, ui_state: &mut UiState) {
    let (title, color) = match task {
        Task::OpeningTake => ("Opening the take", theme::INFO),
        Task::WhatIf => ("Trying the edit", theme::WHAT_IF),
        Task::Rewinding => ("Simulating up to this tick", theme::INFO),
    };
    chip(ui, title, color);
    meter(ui, 220.0, done, color);
    if ui.button("Cancel").clicked() {
        ui_state.act(Action::Cancel);
    }
}
