//! A behaviour as a diagram: its states in a column, and beside them an arrow and a label for each transition.

mod arrows;
mod layout;

use std::sync::Arc;

use egui::{Align2, Painter, Rangef, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use self::layout::{INSET, Layout, Spacing};
use super::highlight::Highlight;
use super::widgets::{note, short_place};
use super::{links, tree, why};
use crate::session::{Chart, lua_string};
use crate::sim::{AgentId, seconds};
use crate::studio::{Action, Breakpoint, BreakpointScope, InspectorView, Origin, View};
use crate::window::theme;
use crate::window::ui_state::UiState;

/// Points of a state that are not its name: its dot and padding, and where there is room its time.
const AROUND_NAME: f32 = 30.0;
const TIME_WIDTH: f32 = 50.0;
/// Points that arrows and their labels need to be read in full, as a rule.
const WIDTH_OF_LABELS: f32 = 300.0;
/// Points that a tree's rows need for their statuses and scores.
const WIDTH_OF_TREE: f32 = 300.0;

#[derive(Default)]
pub(super) struct State {
    /// The agent and the state that the diagram last scrolled to.
    scrolled_to: Option<(AgentId, usize)>,
    pub highlight: Highlight,
}

/// It spreads out to fill `height`, if it can do with less.
pub(super) fn show(
    ui: &mut Ui,
    inspected: &InspectorView,
    view: &View,
    height: f32,
    state: &mut State,
    ui_state: &mut UiState,
) {
    let (inspection, chart) = (&inspected.inspection, &*inspected.inspection.chart);
    let area = ui.available_rect_before_wrap().shrink2(vec2(0.0, 2.0));
    let column = Rangef::new(area.left(), area.left() + column_width(ui, chart, area.width()));
    let [least, most] = [0.0, 1.0].map(|spread| Layout::new(chart, column, 4.0, Spacing::new(spread)).bottom);
    let spacing = Spacing::new((height - least) / (most - least).max(1.0));
    let layout = Layout::new(chart, column, area.top(), spacing);
    ui.allocate_rect(area.with_max_y(layout.bottom + 2.0), Sense::hover());

    if let Some(&innermost) = inspection.active.last().filter(|&&state| state != 0)
        && state.scrolled_to.replace((inspected.id, innermost)) != Some((inspected.id, innermost))
    {
        ui.scroll_to_rect(layout.boxes[innermost].expand(24.0), None);
    }
    let root = layout.titles[0];
    if chart.states[0].list.is_some() {
        tree::row(ui.painter(), root, root.right(), inspected, 0, false);
    } else if root.is_positive() {
        ui.painter().rect_stroke(root, 11, Stroke::new(1.0, theme::LINE), StrokeKind::Inside);
        ui.painter().text(root.center(), Align2::CENTER_CENTER, "any state", theme::regular(11.5), theme::MUTED);
    }
    (1..chart.states.len()).for_each(|index| state_box(ui, index, &layout, inspected, view, ui_state));
    // The active branches come last, to lie on top.
    let states = (0..chart.states.len()).chain(inspection.active.iter().copied());
    for entry in states.filter(|&state| chart.listed_in(state).is_some()) {
        let list = chart.states[entry].parent.unwrap_or_default();
        tree::branch(ui.painter(), layout.titles[list], layout.titles[entry], inspection.active.contains(&entry));
    }
    arrows::show(ui, &layout, Rangef::new(column.max, area.right()), inspected, &mut state.highlight);
}

fn column_width(ui: &Ui, chart: &Chart, width: f32) -> f32 {
    if chart.transitions.is_empty() {
        return width;
    } else if chart.has_lists() {
        return (width - WIDTH_OF_LABELS).max(WIDTH_OF_TREE.min(width * 0.62)).floor();
    }
    let needed = |state: usize| {
        let name = ui.painter().layout_no_wrap(chart.states[state].name.to_string(), theme::strong(12.5), theme::TEXT);
        name.size().x + AROUND_NAME + 2.0 * INSET * (chart.ancestry(state).count() - 2) as f32
    };
    let widest = (1..chart.states.len()).map(needed).fold(80.0, f32::max);
    let has_room_for_time = width - widest - TIME_WIDTH >= WIDTH_OF_LABELS;
    (widest + if has_room_for_time { TIME_WIDTH } else { 0.0 }).min(width * 0.45).floor()
}

/// Draws a state that is no entry. The right end of its title stays free from `right` on.
fn paint_state(
    painter: &Painter,
    index: usize,
    layout: &Layout,
    right: f32,
    inspected: &InspectorView,
    view: &View,
    is_hovered: bool,
) {
    let (chart, rect, title) = (&inspected.inspection.chart, layout.boxes[index], layout.titles[index]);
    let (is_active, is_parent) = (inspected.inspection.active.contains(&index), rect.height() > title.height() + 1.0);
    let color = if is_parent && chart.color(index).is_none() { theme::MUTED } else { tree::color(inspected, index) };
    let resting = if is_hovered { theme::RAISED } else { theme::CARD };
    let (fill, outline, ink) = match (is_active, is_parent) {
        (true, false) => (color, color, theme::ink_on(color)),
        (true, true) if chart.states[index].list.is_some() => (theme::PANEL, color, theme::legible(color)),
        (true, true) => (theme::PANEL.lerp_to_gamma(color, 0.12), color, theme::legible(color)),
        (false, false) => (resting, theme::RAISED, theme::MUTED),
        (false, true) => (theme::PANEL, theme::LINE, theme::MUTED),
    };
    painter.rect(rect, 7, fill, Stroke::new(1.0, outline), StrokeKind::Inside);
    painter.circle_filled(title.left_center() + vec2(11.0, 0.0), 3.5, if is_active { ink } else { color });
    let name_end = tree::title(painter, title.with_min_x(title.left() + 20.0), inspected, index, ink);
    if is_active && !is_parent {
        let since = inspected.inspection.history.last().map(|change| change.tick);
        let since = since.or(view.bands.first().map(|band| band.first)).unwrap_or(0);
        let time = format!("{:.1} s", seconds(inspected.tick.saturating_sub(since)));
        let time = painter.layout_no_wrap(time, theme::code(), ink.gamma_multiply(0.8));
        if right - time.size().x >= name_end {
            painter.galley(pos2(right, title.center().y) - time.size() * vec2(1.0, 0.5), time, ink);
        }
    }
}

fn state_box(ui: &Ui, index: usize, layout: &Layout, inspected: &InspectorView, view: &View, ui_state: &mut UiState) {
    let (chart, painter, title) = (&inspected.inspection.chart, ui.painter(), layout.titles[index]);
    let info = &chart.states[index];
    let response = ui.interact(title, ui.id().with(index), Sense::click());
    let is_here = |it: &&Breakpoint| it.state == info.name && it.covers(inspected.id, &inspected.kind);
    let breakpoint = view.breakpoints.iter().find(is_here);
    let dots = breakpoint.map_or(0, |it| if matches!(it.scope, BreakpointScope::Kind(_)) { 2_u8 } else { 1 });
    let right = title.right() - 8.0 - if dots > 0 { 6.0 + 7.0 * f32::from(dots) } else { 0.0 };
    let is_entry = chart.listed_in(index).is_some();
    if is_entry {
        tree::row(painter, title, right, inspected, index, response.hovered());
    } else {
        paint_state(painter, index, layout, right, inspected, view, response.hovered());
    }
    for dot in 0..dots {
        let center = title.right_center() - vec2(12.0 + 7.0 * f32::from(dot), 0.0);
        painter.circle(center, 4.5, theme::BAD, Stroke::new(1.5, theme::BACKDROP));
    }

    response.context_menu(|ui| {
        if ui
            .add_enabled(!inspected.inspection.active.contains(&index), egui::Button::new("Go to this state"))
            .clicked()
        {
            ui_state.act(Action::Console(format!("self:change_state({})", lua_string(&info.name)), Origin::Inspector));
        }
        if links::is_file(&info.file) && ui.button(format!("Open {}", short_place(&info.file, info.line))).clicked() {
            links::open(ui.ctx(), &info.file, info.line);
        }
    });
    let (next, hint) = match breakpoint.map(|breakpoint| &breakpoint.scope) {
        None => {
            (Some(BreakpointScope::Agent(inspected.id)), format!("Click to pause when {} enters it", inspected.name))
        }
        Some(BreakpointScope::Agent(_)) => {
            (Some(BreakpointScope::Kind(inspected.kind.clone())), format!("Click to pause for any {}", inspected.kind))
        }
        Some(BreakpointScope::Kind(_)) => (None, "Click to remove the breakpoint".to_owned()),
    };
    let tooltip = |ui: &mut Ui| {
        if is_entry {
            why::entry_tooltip(ui, inspected, index);
        }
        ui.label(hint);
        ui.label(note("Right-click to go to this state, or to its code"));
    };
    if response.on_hover_ui(tooltip).clicked() {
        let others = view.breakpoints.iter().filter(|other| !is_here(other)).cloned();
        let new = next.map(|scope| Breakpoint { scope, state: Arc::clone(&info.name) });
        ui_state.act(Action::SetBreakpoints(others.chain(new).collect()));
    }
}
