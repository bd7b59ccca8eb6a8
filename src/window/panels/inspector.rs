//! The side panel for the selected agent.

use egui::{CursorIcon, Frame, Label, Margin, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};

use super::links::{link, place_link};
use super::widgets::{chip, clock, close_button, code, dot, editable, meter, muted, note, row, strong, tabs};
use super::{diagram, memory, settings, tree, why};
use crate::session::{BodyStatus, Cause, Inspection};
use crate::sim::AgentId;
use crate::studio::{Action, InspectorView, Origin, View};
use crate::window::theme;
use crate::window::ui_state::UiState;

/// The most of the panel that the diagram takes until its edge is dragged.
const DIAGRAM_SHARE: f32 = 0.68;
/// Points that dragging that edge leaves to the diagram, and to what is below it.
const MIN_HEIGHTS: (f32, f32) = (40.0, 70.0);

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Why,
    Settings,
    Memory,
    History,
}

const TABS: [(Tab, &str); 4] =
    [(Tab::Why, "Why"), (Tab::Settings, "Settings"), (Tab::Memory, "Memory"), (Tab::History, "History")];

#[derive(Default)]
pub(super) struct State {
    tab: Tab,
    diagram: diagram::State,
    /// Points, once the user has dragged its edge.
    diagram_height: Option<f32>,
    is_diagram_large: bool,
    settings: settings::State,
}

impl State {
    pub fn begin_frame(&mut self, ui: &Ui) {
        self.diagram.highlight.begin_frame(ui);
    }

    /// The agent whose diagram has a panel of its own, if any.
    pub fn large_diagram<'v>(&self, view: &'v View) -> Option<&'v InspectorView> {
        view.inspected.as_deref().filter(|inspected| self.is_diagram_large && has_diagram(inspected))
    }
}

fn has_diagram(inspected: &InspectorView) -> bool {
    inspected.inspection.chart.states.len() > 1
}

pub(super) fn show(ui: &mut Ui, id: AgentId, view: &View, state: &mut State, ui_state: &mut UiState) {
    header(ui, id, view, state, ui_state);
    let Some(inspected) = &view.inspected else {
        ui.label(note(match (view.frame.body(id), view.task) {
            (None, _) => "It is not in the scene at this moment. The timeline shows when it was.",
            (Some(_), Some(_)) => "Simulating up to this tick…",
            (Some(_), None) => "There is nothing to show for this tick.",
        }));
        return;
    };
    if has_diagram(inspected) && !state.is_diagram_large {
        small_diagram(ui, inspected, view, state, ui_state);
    }
    tabs(ui, &TABS, &mut state.tab);
    if state.tab == Tab::Settings {
        return settings::show(ui, inspected, view, &mut state.settings, ui_state);
    }
    if inspected.tick != view.cursor && !view.playing {
        ui.multiply_opacity(0.5);
    }
    ScrollArea::vertical().id_salt(state.tab as u8).auto_shrink(false).show(ui, |ui| match state.tab {
        Tab::Memory => memory::show(ui, &inspected.inspection, ui_state),
        Tab::History => history(ui, inspected, &mut state.tab, ui_state),
        Tab::Why | Tab::Settings => why::show(ui, inspected, view.task.is_some(), &mut state.diagram.highlight),
    });
}

/// With an edge below it that can be dragged.
fn small_diagram(ui: &mut Ui, inspected: &InspectorView, view: &View, state: &mut State, ui_state: &mut UiState) {
    let (room, (least, below)) = (ui.available_height(), MIN_HEIGHTS);
    let height = state.diagram_height.unwrap_or(room * DIAGRAM_SHARE).min(room - below).max(least);
    let area = ScrollArea::vertical().id_salt("diagram").max_height(height).min_scrolled_height(least);
    let spread = state.diagram_height.map_or(height * 0.4, |_| height);
    let shown = area.show(ui, |ui| diagram::show(ui, inspected, view, spread, &mut state.diagram, ui_state)).inner_rect;

    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 1.0), Sense::hover());
    let edge = ui.interact(rect.expand2(vec2(0.0, 5.0)), ui.id().with("edge"), Sense::drag());
    let color = if edge.hovered() || edge.dragged() { theme::MUTED } else { theme::LINE };
    ui.painter().rect_filled(Rect::from_center_size(rect.center(), vec2(36.0, 3.0)), 2, color);
    if let Some(pointer) = edge.on_hover_cursor(CursorIcon::ResizeVertical).interact_pointer_pos() {
        state.diagram_height = Some(pointer.y - shown.top() - ui.spacing().item_spacing.y);
    }
}

pub(super) fn show_large_diagram(
    ui: &mut Ui,
    inspected: &InspectorView,
    view: &View,
    state: &mut State,
    ui_state: &mut UiState,
) {
    row(
        ui,
        |ui| _ = ui.heading(&inspected.inspection.chart.script),
        |ui| {
            state.is_diagram_large &= !close_button(ui, "Put it back");
            ui.label(note("Point at a part for its reasons"));
        },
    );
    let height = ui.available_height();
    let area = ScrollArea::vertical().id_salt("large diagram").auto_shrink(false);
    area.show(ui, |ui| diagram::show(ui, inspected, view, height, &mut state.diagram, ui_state));
}

fn header(ui: &mut Ui, id: AgentId, view: &View, state: &mut State, ui_state: &mut UiState) {
    let body = view.frame.body(id).map(|body| (body, view.frame.appearance(body)));
    let name =
        view.inspected.as_ref().map_or_else(|| format!("Agent #{}", id.0), |inspected| inspected.name.to_string());
    let title = |ui: &mut Ui| {
        dot(ui, body.map_or(theme::LINE, |(_, appearance)| theme::color(appearance.color)));
        ui.heading(name);
    };
    row(ui, title, |ui| {
        if close_button(ui, "Select nothing (Esc)") {
            ui_state.act(Action::Select(None));
        }
        if view.inspected.as_deref().is_some_and(has_diagram) {
            let text = if state.is_diagram_large { "Shrink" } else { "Enlarge" };
            state.is_diagram_large ^=
                ui.button(text).on_hover_text("The diagram, in a panel of its own or in this one").clicked();
        }
        match body.map(|(body, _)| body.status) {
            Some(BodyStatus::Stuck) => {
                chip(ui, "stuck", theme::ACCENT).on_hover_text("It has asked to move for two seconds and got nowhere");
            }
            Some(BodyStatus::Stopped) => _ = chip(ui, "stopped by an error", theme::BAD),
            Some(BodyStatus::Dead) => _ = chip(ui, "dead", theme::MUTED),
            Some(BodyStatus::Normal) | None => {}
        }
    });
    let Some((body, appearance)) = body else { return };
    let file = view.inspected.as_ref().map_or("", |inspected| &inspected.inspection.chart.file);
    row(
        ui,
        |ui| link(ui, note(file), file, None),
        |ui| {
            let typed = health(ui, id, body.hp, appearance.max_hp);
            ui_state.actions.extend(typed.map(|hp| Action::Console(format!("self.hp = {hp}"), Origin::Inspector)));
        },
    );
}

/// Returns the new health as Lua, once it has been typed or its bar has been let go.
fn health(ui: &mut Ui, id: AgentId, hp: f32, max_hp: f32) -> Option<String> {
    const WIDTH: f32 = 84.0;
    let end = ui.cursor().right();
    let dragged = ui.data_mut(|data| data.remove_temp::<f32>(ui.id().with("hp")));
    let shown = dragged.unwrap_or(hp);
    let text = code(format!("{:>4.0}/{:.0} hp", shown.ceil(), max_hp.ceil()), theme::MUTED);
    let typed = editable(ui, id, text, &hp.to_string());
    ui.add_space((ui.cursor().right() - (end - 90.0)).max(0.0));
    let bar = meter(ui, WIDTH, shown / max_hp, theme::health_color(shown / max_hp));
    let response = ui.interact(bar.expand2(vec2(3.0, 7.0)), ui.id().with("health"), Sense::click_and_drag());
    let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text("Drag to set its health");
    let pointed = response
        .interact_pointer_pos()
        .map(|pointer| ((pointer.x - bar.left()) / WIDTH * max_hp).round().clamp(max_hp.min(1.0), max_hp));
    if response.clicked() || response.drag_stopped() {
        return pointed.or(dragged).map(|hp| hp.to_string());
    }
    pointed.into_iter().for_each(|hp| ui.data_mut(|data| _ = data.insert_temp(ui.id().with("hp"), hp)));
    typed
}

fn history(ui: &mut Ui, inspected: &InspectorView, tab: &mut Tab, ui_state: &mut UiState) {
    let Inspection { chart, history, .. } = &inspected.inspection;
    ui.spacing_mut().item_spacing.y = 2.0;
    let hint = if history.is_empty() { "It has not changed state." } else { "Click a change to see why it happened." };
    row(
        ui,
        |ui| _ = ui.label(note(hint)),
        |ui| {
            let explanation = "Save the run so far as a scenario test, which checks this agent's changes of state";
            if ui.button("Write a test").on_hover_text(explanation).clicked() {
                ui_state.act(Action::WriteTest);
            }
        },
    );
    for change in history.iter().rev() {
        let color = chart.find(&change.to).map_or(theme::TEXT, |state| theme::color(inspected.state_color(state)));
        let title = |ui: &mut Ui| {
            ui.label(code(clock(change.tick), theme::FAINT));
            ui.label(muted(format!("{} →", change.from)));
            ui.add(Label::new(strong(&*change.to, theme::legible(color))).truncate());
        };
        let cause = |ui: &mut Ui| match change.cause {
            Some(Cause::Transition(index)) => {
                let transition = &chart.transitions[index];
                place_link(ui, &transition.file, transition.line);
            }
            Some(Cause::Ended(ending)) => _ = ui.label(note(tree::describe_ending(ending).0)),
            Some(Cause::ChangedTransition) => _ = ui.label(note("a transition, since edited")),
            Some(Cause::Picked) => _ = ui.label(note("picked")),
            None => _ = ui.label(note("change_state or a reload")),
        };
        let line = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
            let fill = if ui.response().hovered() { theme::RAISED } else { theme::CARD };
            Frame::new()
                .fill(fill)
                .corner_radius(6)
                .inner_margin(Margin::symmetric(9, 1))
                .show(ui, |ui| row(ui, title, cause));
        });
        if line.response.clicked() {
            ui_state.act(Action::Seek(change.tick));
            *tab = Tab::Why;
        }
    }
}
