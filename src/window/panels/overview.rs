//! The side panel while nothing is selected: who is in the scene, the player's switches, the profiler and output.

use egui::{Align2, Rect, ScrollArea, Sense, Ui, pos2, vec2};

use super::prose::Prose;
use super::widgets::{card, clock, code, heading, meter, note, row, strong, switch};
use crate::session::{BodyStatus, Edit, Frame};
use crate::sim::{AgentId, Color, DT};
use crate::studio::{Action, View};
use crate::window::theme;
use crate::window::ui_state::UiState;

/// Up to this many agents are listed one by one, if they have states. More are counted by kind and state.
const MAX_LISTED: usize = 12;
const MAX_GROUPS: usize = 40;

/// Agents that share a row.
struct Group<'a> {
    first: AgentId,
    kind: &'a str,
    state: &'a str,
    color: Color,
    count: usize,
}

pub(super) fn show(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
    ScrollArea::vertical().id_salt("overview").auto_shrink(false).show(ui, |ui| {
        if view.root.is_none() {
            let text = "These are the built-in examples. Ctrl+S makes a project of them, which you can edit.";
            card(ui, theme::INFO.gamma_multiply(0.1), |ui| ui.label(note(text).color(theme::MUTED)));
        }
        agent_list(ui, view, ui_state);
        if view.frame.level.has_player {
            player(ui, view, ui_state);
        }
        performance(ui, view, ui_state);
        output(ui, view);
    });
}

fn agent_list(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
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
                ui_state.act(Action::Select(Some(group.first)));
            }
        }
    });
}

fn groups(frame: &Frame) -> Vec<Group<'_>> {
    let one_by_one = frame.bodies.len() <= MAX_LISTED;
    let mut groups: Vec<Group> = Vec::new();
    for body in &frame.bodies {
        let appearance = frame.appearance(body);
        let (kind, state) = match body.status {
            BodyStatus::Normal => (&*appearance.kind, appearance.state.as_deref().unwrap_or("")),
            BodyStatus::Stuck => (&*appearance.kind, "stuck"),
            BodyStatus::Stopped => (&*appearance.kind, "error"),
            BodyStatus::Dead => (&*appearance.kind, "dead"),
        };
        match groups
            .iter()
            .position(|group| (!one_by_one || state.is_empty()) && group.state == state && group.kind == kind)
        {
            Some(index) => groups[index].count += 1,
            None if groups.len() == MAX_GROUPS => {}
            None => groups.push(Group { first: body.id, kind, state, color: appearance.state_color, count: 1 }),
        }
    }
    if !one_by_one {
        groups.sort_by_key(|group| (group.first != AgentId::PLAYER, group.kind, group.state));
    }
    groups
}

fn player(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
    heading(ui, "Player");
    ui.horizontal(|ui| {
        let (mut invulnerable, mut unseen) = (view.invulnerable, view.unseen);
        if switch(ui, &mut invulnerable, "Invulnerable").on_hover_text("Takes no damage (I)").clicked() {
            ui_state.edit(Edit::Invulnerable(invulnerable));
        }
        ui.add_space(8.0);
        if switch(ui, &mut unseen, "Unseen")
            .on_hover_text(Prose::body("`can_see` never finds the player (U)", theme::TEXT).into_job())
            .clicked()
        {
            ui_state.edit(Edit::Unseen(unseen));
        }
    });
}

fn performance(ui: &mut Ui, view: &View, ui_state: &mut UiState) {
    let profiler = &view.profiler;
    let total = profiler.scripts + profiler.navigation + profiler.movement;
    ui.add_space(6.0);
    let summary = format!("Performance: {total:.2} of {:.1} ms a tick", DT * 1e3);
    egui::CollapsingHeader::new(note(summary).color(theme::MUTED)).id_salt("costs").show_unindented(ui, |ui| {
        ui_state.profiling = true;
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
        line(ui, "Scripts", profiler.scripts, theme::ACCENT);
        for (kind, &milliseconds) in &profiler.kinds {
            line(ui, &format!("     {kind}"), milliseconds, theme::ACCENT.gamma_multiply(0.6));
        }
        if profiler.kinds.is_empty() {
            ui.label(note("     by kind, from the next tick on"));
        }
        line(ui, "Navigation", profiler.navigation, theme::INFO);
        line(ui, "Movement", profiler.movement, theme::GOOD);
        let (used, cap) = (view.memory.0 as f32 / (1 << 20) as f32, view.memory.1 >> 20);
        ui.add_space(4.0);
        ui.label(note(format!("Preparing a frame takes {:.2} ms.", ui_state.frame_ms)));
        ui.label(note(format!("The timeline holds {used:.1} of {cap} MB.")));
    });
}

fn output(ui: &mut Ui, view: &View) {
    heading(ui, "Output");
    if view.log.output.is_empty() {
        ui.label(note("What scripts print appears here."));
    }
    let lines = &view.log.output;
    let area = ScrollArea::vertical().id_salt("output").stick_to_bottom(true).auto_shrink([false, true]);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = 17.0;
    area.max_height(ui.available_height().max(120.0)).show_rows(ui, 17.0, lines.len(), |ui, rows| {
        for line in lines.range(rows) {
            ui.horizontal(|ui| {
                ui.label(code(clock(line.tick), theme::FAINT));
                if let Some(agent_name) = &line.agent_name {
                    ui.label(strong(&**agent_name, theme::MUTED).size(11.0));
                }
                let color = if line.is_warning { theme::ACCENT } else { theme::TEXT };
                ui.add(Prose::new(&line.text, theme::code(), color).truncate());
            });
        }
    });
}
