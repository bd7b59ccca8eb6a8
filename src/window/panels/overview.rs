//! The side panel while nothing is selected: who is in the scene, the player's switches, costs and output.

use egui::{Align2, Frame, Label, Rect, ScrollArea, Sense, Ui, pos2, vec2};

use super::widgets::{clock, code, heading, meter, note, row, strong, switch};
use crate::session::Edit;
use crate::session::studio::{Action, Condition, Frame as Moment, View};
use crate::sim::{AgentId, Color, DT};
use crate::window::desk::Desk;
use crate::window::theme;

/// Up to this many agents are listed one by one, if they have states. More are counted by kind and state.
const MOST_LISTED: usize = 12;
const MOST_GROUPS: usize = 40;

/// Agents that share a row.
struct Group<'a> {
    first: AgentId,
    kind: &'a str,
    state: &'a str,
    color: Color,
    count: usize,
}

pub(super) fn show(ui: &mut Ui, view: &View, desk: &mut Desk) {
    ScrollArea::vertical().id_salt("overview").auto_shrink(false).show(ui, |ui| {
        if view.built_in {
            Frame::new().fill(theme::INFO.gamma_multiply(0.1)).corner_radius(8).inner_margin(10).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.label(
                    note("These are the built-in examples. For a copy that you can edit, run").color(theme::MUTED),
                );
                ui.label(code("foesmith new DIR", theme::INFO));
            });
        }
        roster(ui, view, desk);
        player(ui, view, desk);
        costs(ui, view, desk);
        output(ui, view);
    });
}

fn roster(ui: &mut Ui, view: &View, desk: &mut Desk) {
    let title = |ui: &mut Ui| {
        ui.heading("Agents");
        ui.label(note(view.frame.bodies.len().to_string()).size(13.0));
    };
    row(ui, title, |ui| _ = ui.label(note("Click one to see why it acts")));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for group in groups(&view.frame) {
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::click());
            let (painter, color) = (ui.painter(), theme::color(group.color));
            painter.rect_filled(rect, 6, if response.hovered() { theme::RAISED } else { theme::CARD });
            painter.circle_filled(rect.left_center() + vec2(14.0, 0.0), 5.0, color);
            let (kind, state) = rect.shrink2(vec2(10.0, 0.0)).split_left_right_at_fraction(0.5);
            let write = |within: Rect, indent, text: &str, font, color| {
                let at = pos2(within.left() + indent, within.center().y);
                painter.with_clip_rect(within).text(at, Align2::LEFT_CENTER, text, font, color);
            };
            write(kind, 18.0, group.kind, theme::regular(13.0), theme::TEXT);
            write(state, 4.0, group.state, theme::strong(11.5), theme::legible(color));
            let count = if group.count > 1 { format!("×{}", group.count) } else { format!("#{}", group.first.0) };
            painter.text(state.right_center(), Align2::RIGHT_CENTER, count, theme::code(), theme::FAINT);
            if response.clicked() {
                desk.act(Action::Select(Some(group.first)));
            }
        }
    });
}

fn groups(frame: &Moment) -> Vec<Group<'_>> {
    let one_by_one = frame.bodies.len() <= MOST_LISTED;
    let mut groups: Vec<Group> = Vec::new();
    for body in &frame.bodies {
        let look = frame.look(body);
        let (kind, state) = match body.condition {
            Condition::Well => (&*look.kind, look.state.as_deref().unwrap_or("")),
            Condition::Stuck => (&*look.kind, "stuck"),
            Condition::Stopped => (&*look.kind, "error"),
            Condition::Dead => (&*look.kind, "dead"),
        };
        match groups
            .iter()
            .position(|group| (!one_by_one || state.is_empty()) && group.state == state && group.kind == kind)
        {
            Some(index) => groups[index].count += 1,
            None if groups.len() == MOST_GROUPS => {}
            None => groups.push(Group { first: body.id, kind, state, color: look.color, count: 1 }),
        }
    }
    if !one_by_one {
        groups.sort_by_key(|group| (group.first != AgentId::PLAYER, group.kind, group.state));
    }
    groups
}

fn player(ui: &mut Ui, view: &View, desk: &mut Desk) {
    heading(ui, "Player");
    ui.horizontal(|ui| {
        let (mut invulnerable, mut unseen) = (view.invulnerable, view.unseen);
        if switch(ui, &mut invulnerable, "Invulnerable").on_hover_text("Takes no damage (I)").clicked() {
            desk.edit(Edit::Invulnerable(invulnerable));
        }
        ui.add_space(8.0);
        if switch(ui, &mut unseen, "Unseen").on_hover_text("can_see never finds the player (U)").clicked() {
            desk.edit(Edit::Unseen(unseen));
        }
    });
}

fn costs(ui: &mut Ui, view: &View, desk: &mut Desk) {
    let costs = &view.costs;
    let total = costs.scripts + costs.navigation + costs.movement;
    ui.add_space(6.0);
    let summary = format!("Performance: {total:.2} of {:.1} ms a tick", DT * 1e3);
    egui::CollapsingHeader::new(note(summary).color(theme::MUTED)).id_salt("costs").show_unindented(ui, |ui| {
        desk.panels.shows_costs = true;
        ui.spacing_mut().item_spacing.y = 0.0;
        let line = |ui: &mut Ui, name: &str, milliseconds: f32, color| {
            row(
                ui,
                |ui| _ = ui.label(note(name).color(theme::MUTED)),
                |ui| {
                    ui.label(code(format!("{milliseconds:8.3} ms"), theme::TEXT));
                    meter(ui, 110.0, milliseconds / total.max(f32::EPSILON), color);
                },
            );
        };
        line(ui, "Scripts", costs.scripts, theme::ACCENT);
        for (kind, &milliseconds) in &costs.kinds {
            line(ui, &format!("     {kind}"), milliseconds, theme::ACCENT.gamma_multiply(0.6));
        }
        if costs.kinds.is_empty() {
            ui.label(note("     by kind, from the next tick on"));
        }
        line(ui, "Navigation", costs.navigation, theme::INFO);
        line(ui, "Movement", costs.movement, theme::GOOD);
        let (used, cap) = (view.memory.0 as f32 / (1 << 20) as f32, view.memory.1 >> 20);
        ui.add_space(4.0);
        ui.label(note(format!("Preparing a frame takes {:.2} ms.", desk.frame_ms)));
        ui.label(note(format!("The timeline holds {used:.1} of {cap} MB.")));
    });
}

fn output(ui: &mut Ui, view: &View) {
    heading(ui, "Output");
    if view.journal.output.is_empty() {
        ui.label(note("What scripts print appears here."));
    }
    let lines = &view.journal.output;
    let area = ScrollArea::vertical().id_salt("output").stick_to_bottom(true).auto_shrink([false, true]);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = 17.0;
    area.max_height(ui.available_height().max(120.0)).show_rows(ui, 17.0, lines.len(), |ui, rows| {
        for line in lines.range(rows) {
            ui.horizontal(|ui| {
                ui.label(code(clock(line.tick), theme::FAINT));
                if let Some(speaker) = &line.speaker {
                    ui.label(strong(&**speaker, theme::MUTED).size(11.0));
                }
                let color = if line.is_warning { theme::ACCENT } else { theme::TEXT };
                ui.add(Label::new(code(&line.text, color)).truncate());
            });
        }
    });
}
