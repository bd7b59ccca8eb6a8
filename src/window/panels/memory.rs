//! The selected agent's own fields, of which plain values can be changed, and the latest events that reached it.

use egui::{CollapsingHeader, Label, Ui};

use super::prose::Prose;
use super::widgets::{clock, code, editable, heading, note};
use crate::session::{Inspection, Node};
use crate::studio::{Action, Origin};
use crate::window::theme;
use crate::window::ui_state::UiState;

pub(super) fn show(ui: &mut Ui, inspection: &Inspection, ui_state: &mut UiState) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 18.0;
    let hint = match inspection.memory.is_empty() {
        true => "It remembers nothing. Fields that its script sets on `self` appear here.",
        false => "Click a value to change it. Right-click a name to watch it.",
    };
    ui.add(Prose::note(hint, theme::FAINT));
    tree(ui, &inspection.memory, Some("self"), ui_state);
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

/// `table` is the Lua that gives the table of these nodes, if their keys allow any.
fn tree(ui: &mut Ui, nodes: &[Node], table: Option<&str>, ui_state: &mut UiState) {
    for (index, Node { key, value, accessor, literal, children }) in nodes.iter().enumerate() {
        let path = table.zip(accessor.as_ref()).map(|(table, accessor)| format!("{table}{accessor}"));
        let name = if children.is_empty() {
            let line = |ui: &mut Ui| {
                let name = ui.add(Label::new(code(key, theme::MUTED)).sense(egui::Sense::click()));
                match (&path, literal) {
                    (Some(path), Some(literal)) => {
                        let typed = editable(ui, path, code(value, theme::INFO), literal);
                        ui_state
                            .actions
                            .extend(typed.map(|typed| Action::Console(format!("{path} = {typed}"), Origin::Inspector)));
                    }
                    _ => _ = ui.add(Label::new(code(value, theme::INFO)).truncate()),
                }
                name
            };
            ui.horizontal(line).inner
        } else {
            let duplicates = nodes[..index].iter().filter(|node| node.key == *key).count();
            let header = CollapsingHeader::new(code(format!("{key} {value}"), theme::MUTED)).id_salt((key, duplicates));
            header.show(ui, |ui| tree(ui, children, path.as_deref(), ui_state)).header_response
        };
        if let Some(path) = path {
            name.context_menu(|ui| {
                ui_state.actions.extend(ui.button("Watch").clicked().then_some(Action::Watch(path)))
            });
        }
    }
}
