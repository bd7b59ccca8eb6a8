//! The selected agent's settings: where each value came from, and a control that changes it for its whole kind.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use egui::{Align, DragValue, Label, Layout, ScrollArea, Slider, SliderClamping, TextEdit, Ui, vec2};

use super::links::link;
use super::widgets::{Icon, code, from_right, heading, icon_button, note, primary, row, short_place, switch};
use crate::project::{Entry, Layer, Override, Value, is_whole, range_of};
use crate::session::Edit;
use crate::studio::{Action, InspectorView, View};
use crate::window::theme;
use crate::window::ui_state::UiState;

/// A slider reaches at least this many times the value that it started from.
const REACH: f64 = 3.0;
/// Seconds for which a control shows what it was set to, while the studio catches up.
const PENDING_SECONDS: f64 = 0.5;
/// Where the slider of a setting with no limit starts.
const FIRST_LIMIT: f64 = 20.0;

#[derive(Default)]
pub(super) struct State {
    /// Each kind's entries as they were before any slider, so that dragging moves neither the range nor the row.
    before: BTreeMap<(String, String), Entry>,
    /// The last change, and when it was made on egui's clock.
    pending: Option<(Override, f64)>,
    /// The key whose field is being typed in, and the text so far.
    typing: Option<(String, String)>,
}

pub(super) fn show(ui: &mut Ui, inspected: &InspectorView, view: &View, state: &mut State, ui_state: &mut UiState) {
    let kind = &*inspected.kind;
    let changed = view.tunings.iter().filter(|tuning| tuning.kind == kind).count();
    row(
        ui,
        |ui| _ = ui.label(note(format!("Changes reach every {kind} at once."))),
        |ui| {
            let title = if changed == 0 { "Save".to_owned() } else { format!("Save {changed}") };
            let save = if changed == 0 { egui::Button::new(title) } else { primary(title, theme::ACCENT) };
            let save = ui.add_enabled(changed > 0, save).on_disabled_hover_text("Nothing has changed");
            if save.on_hover_text("Write the changed values to the TOML file").clicked() {
                ui_state.act(Action::SaveSettings { kind: kind.to_owned() });
            }
        },
    );

    let now = ui.input(|input| input.time);
    state.pending.take_if(|(_, at)| now - *at > PENDING_SECONDS && view.task.is_none());
    let mut entries = Vec::new();
    for entry in &inspected.inspection.settings {
        let before = state.before.entry((kind.to_owned(), entry.key.clone())).or_insert_with(|| entry.clone());
        if entry.layer != Layer::Override {
            before.clone_from(entry);
        }
        entries.push((entry, before.clone()));
    }
    let (untouched, chosen): (Vec<_>, Vec<_>) = entries.iter().partition(|(_, before)| before.layer == Layer::BuiltIn);

    ScrollArea::vertical().id_salt("settings").auto_shrink(false).show(ui, |ui| {
        for (index, (entry, before)) in chosen.iter().chain(&untouched).enumerate() {
            if index == chosen.len() {
                heading(ui, "Left at the built-in value");
            }
            ui.push_id(&entry.key, |ui| setting(ui, kind, entry, &before.value, view, state, ui_state));
        }
    });
}

fn setting(
    ui: &mut Ui,
    kind: &str,
    entry: &Entry,
    before: &Value,
    view: &View,
    state: &mut State,
    ui_state: &mut UiState,
) {
    let is_this = |tuning: &&Override| tuning.kind == kind && tuning.key == entry.key;
    let tuning = view.tunings.iter().find(is_this);
    let pending = state.pending.as_ref().map(|(pending, _)| pending).filter(is_this);
    let is_own = entry.layer == Layer::Own;
    let mut value = pending.or(tuning).filter(|_| !is_own).map_or(&entry.value, |tuning| &tuning.value).clone();
    let shown = value.clone();

    ui.allocate_ui_with_layout(vec2(ui.available_width(), 30.0), Layout::left_to_right(Align::Center), |ui| {
        ui.allocate_ui_with_layout(vec2(112.0, 30.0), Layout::top_down(Align::Min), |ui| {
            ui.set_width(112.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add(Label::new(code(&entry.key, theme::TEXT)).truncate());
            match entry.layer {
                _ if tuning.is_some() && !is_own => _ = ui.label(note("not saved").color(theme::ACCENT).size(10.5)),
                Layer::BuiltIn | Layer::Override => _ = ui.label(note(origin(entry)).size(10.5)),
                _ => link(ui, note(origin(entry)).size(10.5), &entry.file, entry.line),
            }
        });
        from_right(ui, |ui| {
            // Always there, so that the slider neither moves nor changes its id when a drag begins.
            let undo = ui.scope(|ui| {
                if tuning.is_none() {
                    ui.set_invisible();
                }
                icon_button(ui, Icon::Close, 18.0, theme::MUTED)
            });
            if undo.inner.on_hover_text("Undo the change").clicked() {
                state.pending = None;
                ui_state.edit(Edit::Untune { kind: kind.to_owned(), key: entry.key.clone() });
            }
            ui.add_enabled_ui(!is_own, |ui| match &mut value {
                Value::Number(number) => slider(ui, &entry.key, number, before),
                Value::Bool(on) => _ = switch(ui, on, ""),
                other => field(ui, &entry.key, other, &mut state.typing),
            });
        });
    });
    if value != shown {
        let tuning = Override { kind: kind.to_owned(), key: entry.key.clone(), value };
        state.pending = Some((tuning.clone(), ui.input(|input| input.time)));
        ui_state.edit(Edit::Tune(tuning));
    }
}

fn origin(entry: &Entry) -> String {
    match entry.layer {
        Layer::BuiltIn => "built in".to_owned(),
        Layer::Override => Override::FLAG.to_owned(),
        Layer::Own => "self:set".to_owned(),
        Layer::Defaults | Layer::Config | Layer::Spawn => short_place(&entry.file, entry.line),
    }
}

fn slider(ui: &mut Ui, key: &str, number: &mut f64, before: &Value) {
    if !number.is_finite() {
        if ui.button("unlimited").on_hover_text("Click to set a limit").clicked() {
            *number = FIRST_LIMIT;
        }
        return;
    }
    let allowed = range_of(key).unwrap_or(f64::MIN..=f64::MAX);
    let range = match *before {
        Value::Number(before) if before.is_finite() => slider_range(before, &allowed),
        _ => slider_range(FIRST_LIMIT, &allowed),
    };
    let (step, shown) = ((range.end() - range.start()) / 200.0, *number);
    let typed = DragValue::new(number).range(allowed.clone()).clamp_existing_to_range(false).speed(step);
    let field = ui
        .add_sized([58.0, 22.0], typed.update_while_editing(false).custom_formatter(|number, _| format_short(number)));
    ui.spacing_mut().slider_width = ui.available_width();
    ui.spacing_mut().interact_size.y = 14.0;
    ui.visuals_mut().selection.bg_fill = theme::ACCENT.gamma_multiply(0.7);
    let is_slid = ui.add(Slider::new(number, range).show_value(false).clamping(SliderClamping::Never)).changed();
    // A fraction can still be typed.
    if is_whole(key, before) && *number != shown && (is_slid || field.dragged()) {
        *number = number.round().max(allowed.start().ceil());
    }
}

/// Short enough for the field.
fn format_short(number: f64) -> String {
    match number.abs() {
        0.0 | 0.001..1e6 => ((number * 1e4).round() / 1e4).to_string(),
        _ => format!("{number:.1e}"),
    }
}

fn slider_range(around: f64, allowed: &RangeInclusive<f64>) -> RangeInclusive<f64> {
    let wanted = if around == 0.0 { 10.0 } else { around.abs() * REACH };
    let decade = 10_f64.powf(wanted.log10().floor());
    let reach =
        [1.0, 2.0, 5.0].map(|round| round * decade).into_iter().find(|&it| it >= wanted).unwrap_or(10.0 * decade);
    let min = if around < 0.0 { -reach } else { 0.0 };
    min.max(*allowed.start())..=reach.min(*allowed.end())
}

/// Text, or a list or table written as TOML. It applies when the typing ends.
fn field(ui: &mut Ui, key: &str, value: &mut Value, typing: &mut Option<(String, String)>) {
    let mut text = match (&*typing, &*value) {
        (Some((typed_key, text)), _) if typed_key == key => text.clone(),
        (_, Value::Text(text)) => text.clone(),
        (_, other) => other.to_string(),
    };
    let response = ui.add(TextEdit::singleline(&mut text).font(theme::code()).desired_width(ui.available_width()));
    if response.changed() {
        *typing = Some((key.to_owned(), text.clone()));
    }
    let is_given_up = ui.input(|input| input.key_pressed(egui::Key::Escape));
    if response.lost_focus() && typing.take_if(|(typed_key, _)| typed_key == key).is_some() && !is_given_up {
        let parsed = format!("kind.key={text}").parse::<Override>().ok().filter(|_| !matches!(value, Value::Text(_)));
        *value = parsed.map_or(Value::Text(text), |parsed| parsed.value);
    }
}
