//! The side panel for the selected agent.

use egui::{Button, CollapsingHeader, Label, ScrollArea, Stroke, Ui};

use super::widgets::{Icon, chip, clock, code, dot, heading, icon_button, meter, note, place, row, strong, toggle};
use super::{diagram, settings, why};
use crate::session::studio::{Action, Condition, Focus, View};
use crate::session::{Inspection, Node};
use crate::sim::AgentId;
use crate::window::desk::Desk;
use crate::window::stage::health_color;
use crate::window::theme;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tab {
    #[default]
    Why,
    Settings,
    Memory,
    History,
}

const TABS: [(Tab, &str); 4] =
    [(Tab::Why, "Why"), (Tab::Settings, "Settings"), (Tab::Memory, "Memory"), (Tab::History, "History")];

pub(super) fn show(ui: &mut Ui, id: AgentId, view: &View, desk: &mut Desk) {
    header(ui, id, view, desk);
    let Some(focus) = &view.focus else {
        ui.label(note(match (view.frame.body(id), view.task) {
            (None, _) => "It is not in the scene at this moment. The timeline shows when it was.",
            (Some(_), Some(_)) => "Simulating up to this tick…",
            (Some(_), None) => "There is nothing to show for this tick.",
        }));
        return;
    };
    if focus.inspection.chart.states.len() > 1 {
        let area = ScrollArea::vertical().id_salt("diagram").max_height(ui.available_height() * 0.46);
        area.show(ui, |ui| diagram::show(ui, focus, view, desk));
    }
    ui.add_space(2.0);
    ui.columns(TABS.len(), |columns| {
        for (ui, (tab, name)) in columns.iter_mut().zip(TABS) {
            if ui.vertical_centered_justified(|ui| toggle(ui, desk.panels.tab == tab, name)).inner.clicked() {
                desk.panels.tab = tab;
            }
        }
    });
    if desk.panels.tab == Tab::Settings {
        return settings::show(ui, focus, view, desk);
    }
    if focus.tick != view.cursor && !view.playing {
        ui.multiply_opacity(0.5);
    }
    ScrollArea::vertical().id_salt(desk.panels.tab as u8).auto_shrink(false).show(ui, |ui| match desk.panels.tab {
        Tab::Memory => memory(ui, &focus.inspection),
        Tab::History => history(ui, focus, desk),
        Tab::Why | Tab::Settings => why::show(ui, focus, view.task.is_some()),
    });
}

fn header(ui: &mut Ui, id: AgentId, view: &View, desk: &mut Desk) {
    let body = view.frame.body(id).map(|body| (body, view.frame.look(body)));
    let name = view.focus.as_ref().map_or_else(|| format!("Agent #{}", id.0), |focus| focus.name.to_string());
    let title = |ui: &mut Ui| {
        dot(ui, body.map_or(theme::LINE, |(_, look)| theme::color(look.color)));
        ui.heading(name);
    };
    row(ui, title, |ui| {
        if icon_button(ui, Icon::Close, 22.0, theme::MUTED).on_hover_text("Select nothing (Esc)").clicked() {
            desk.act(Action::Select(None));
        }
        match body.map(|(body, _)| body.condition) {
            Some(Condition::Stuck) => {
                chip(ui, "stuck", theme::ACCENT).on_hover_text("It has asked to move for two seconds and got nowhere");
            }
            Some(Condition::Stopped) => _ = chip(ui, "stopped by an error", theme::BAD),
            Some(Condition::Dead) => _ = chip(ui, "dead", theme::MUTED),
            Some(Condition::Well) | None => {}
        }
    });
    let Some((body, look)) = body else { return };
    let file = view.focus.as_ref().map_or("", |focus| &focus.inspection.chart.file);
    row(
        ui,
        |ui| _ = ui.label(note(file)),
        |ui| {
            let health = body.hp / look.max_hp;
            ui.label(code(format!("{:>4.0}/{:.0} hp", body.hp.ceil(), look.max_hp.ceil()), theme::MUTED));
            meter(ui, 84.0, health, health_color(health));
        },
    );
}

fn memory(ui: &mut Ui, inspection: &Inspection) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 18.0;
    if inspection.memory.is_empty() {
        ui.label(note("It remembers nothing. Fields that its script sets on self appear here."));
    }
    tree(ui, &inspection.memory);
    heading(ui, "Latest events");
    if inspection.events.is_empty() {
        ui.label(note("None has reached it."));
    }
    for (tick, event) in inspection.events.iter().rev() {
        ui.horizontal(|ui| {
            ui.label(code(clock(*tick), theme::FAINT));
            ui.add(Label::new(code(event, theme::TEXT)).truncate());
        });
    }
}

fn tree(ui: &mut Ui, nodes: &[Node]) {
    for (index, Node { key, value, children }) in nodes.iter().enumerate() {
        if children.is_empty() {
            ui.horizontal(|ui| {
                ui.label(code(key, theme::MUTED));
                ui.add(Label::new(code(value, theme::INFO)).truncate());
            });
        } else {
            let twins = nodes[..index].iter().filter(|node| node.key == *key).count();
            let header = CollapsingHeader::new(code(format!("{key} {value}"), theme::MUTED)).id_salt((key, twins));
            header.show(ui, |ui| tree(ui, children));
        }
    }
}

fn history(ui: &mut Ui, focus: &Focus, desk: &mut Desk) {
    let Inspection { chart, history, .. } = &focus.inspection;
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.label(note(if history.is_empty() {
        "It has not changed state."
    } else {
        "Click a change to see why it happened."
    }));
    for change in history.iter().rev() {
        let color = chart.find(&change.to).and_then(|state| chart.color(state)).map_or(theme::TEXT, theme::color);
        let rule = change.rule.and_then(|rule| chart.rules.get(rule));
        let text = (
            code(clock(change.tick), theme::FAINT),
            note(format!(" {} →", change.from)).size(12.5).color(theme::MUTED),
            strong(&*change.to, theme::legible(color)),
        );
        let cause = note(rule.map_or_else(String::new, |rule| place(&rule.file, rule.line)));
        let button = Button::new(text).right_text(cause).fill(theme::CARD).stroke(Stroke::NONE).truncate();
        if ui.add_sized([ui.available_width(), 24.0], button).clicked() {
            desk.act(Action::Seek(change.tick));
            desk.panels.tab = Tab::Why;
        }
    }
}
