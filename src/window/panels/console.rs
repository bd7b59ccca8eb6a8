//! The console below the map: what has been run, and the line that is being typed, with history and completion.

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Id, Key, Label, Modifiers, Panel, ScrollArea, TextEdit, Ui, vec2};

use super::prose::Prose;
use super::widgets::{close_button, code, note, row};
use crate::studio::{Action, ConsoleEntry, Origin, View, complete};
use crate::window::theme;
use crate::window::ui_state::UiState;

const MAX_HISTORY: usize = 200;
/// More could not fit on their line.
const MAX_CHOICES: usize = 16;

#[derive(Default)]
pub(super) struct State {
    line: String,
    /// The lines that were entered, oldest first.
    history: Vec<String>,
    /// While going through those: the index of the one shown, and what had been typed before.
    recalled: Option<(usize, String)>,
    /// While Tab goes through choices.
    cycling: Option<Completion>,
    /// Whether it was open in the last frame. Opening it gives it the keyboard.
    pub was_open: bool,
}

#[derive(Clone)]
struct Completion {
    /// The offset in the line from which a choice replaces it.
    start: usize,
    choices: Vec<String>,
    /// The index of the one that Tab has put there.
    chosen: Option<usize>,
}

impl Completion {
    fn new(line: &str, view: &View) -> Self {
        let (start, choices) = complete(line, &view.api_names, view.inspected.as_deref());
        Self { start, choices, chosen: None }
    }
}

pub(super) fn show(ui: &mut Ui, view: &View, state: &mut State, ui_state: &mut UiState) {
    Panel::bottom("prompt").frame(egui::Frame::NONE).show_separator_line(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        prompt(ui, view, state, ui_state);
    });
    ScrollArea::vertical().id_salt("console").stick_to_bottom(true).auto_shrink(false).min_scrolled_height(0.0).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            if view.console.is_empty() {
                let help =
                    "Lua, with the selected agent as `self`. Try `self.pos`, `self.hp = 10` or `self:damage(5)`.";
                ui.add(Prose::note(help, theme::MUTED));
            }
            view.console.iter().for_each(|entry| show_entry(ui, entry));
        },
    );
}

fn show_entry(ui: &mut Ui, entry: &ConsoleEntry) {
    ui.add_space(3.0);
    ui.add(Label::new(code(format!("> {}", entry.code), theme::MUTED)).wrap());
    let Some(evaluation) = &entry.evaluation else { return drop(ui.label(note("Simulating up to this tick…"))) };
    evaluation.printed.iter().for_each(|text| _ = ui.add(Label::new(code(text, theme::TEXT)).wrap().selectable(true)));
    match &evaluation.result {
        Ok(text) if text.is_empty() => (),
        Ok(text) => _ = ui.add(Label::new(code(text, theme::INFO)).wrap().selectable(true)),
        Err(message) => _ = ui.add(Prose::body(message, theme::BAD)),
    }
}

fn prompt(ui: &mut Ui, view: &View, state: &mut State, ui_state: &mut UiState) {
    let id = Id::new("console line");
    let (has_focus, before) = (ui.memory(|memory| memory.has_focus(id)), state.line.clone());
    let pressed = |modifiers, key| has_focus && ui.input_mut(|input| input.consume_key(modifiers, key));
    let mut is_watch = pressed(Modifiers::SHIFT, Key::Enter);
    let [is_entered, is_tab, is_up, is_down] =
        [Key::Enter, Key::Tab, Key::ArrowUp, Key::ArrowDown].map(|key| pressed(Modifiers::NONE, key));

    let mut is_rewritten = choices(ui, view, state, has_focus);
    let (mut field, mut is_closed) = (None, false);
    let hint =
        view.inspected.as_ref().map_or("Lua".to_owned(), |inspected| format!("Lua, with {} as self", inspected.name));
    let line = |ui: &mut Ui| {
        let line = TextEdit::singleline(&mut state.line).id(id).font(theme::code()).hint_text(hint).lock_focus(true);
        field = Some(ui.add(line.margin(vec2(8.0, 5.0)).desired_width(ui.available_width())));
    };
    row(ui, line, |ui| {
        is_closed = close_button(ui, "Close the console (`)");
        is_watch |= ui.button("Watch").on_hover_text("Show this expression on every tick (Shift+Enter)").clicked();
    });
    if state.line != before && !is_rewritten {
        (state.recalled, state.cycling) = (None, None);
    }
    // These come after the field, which has taken whatever was typed ahead of them in the same frame.
    if is_closed || before.is_empty() && state.line == "`" {
        state.line = before;
        ui_state.console = false;
    } else if is_entered || is_watch {
        let entered = state.enter();
        ui_state.actions.extend(
            entered.map(|code| if is_watch { Action::Watch(code) } else { Action::Console(code, Origin::Typed) }),
        );
    } else if is_tab {
        state.complete(view);
    } else if is_up || is_down {
        state.recall(is_up);
    }
    is_rewritten |= is_entered || is_watch || is_tab || is_up || is_down;
    if is_rewritten || !std::mem::replace(&mut state.was_open, true) {
        field.iter().for_each(egui::Response::request_focus);
        let mut text_state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        text_state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(state.line.chars().count()))));
        text_state.store(ui.ctx(), id);
        ui.ctx().request_repaint();
    }
}

/// The line of completions. True if one was clicked.
fn choices(ui: &mut Ui, view: &View, state: &mut State, has_focus: bool) -> bool {
    let Completion { start, choices, chosen } =
        state.cycling.clone().unwrap_or_else(|| Completion::new(&state.line, view));
    let first = chosen.unwrap_or(0).saturating_sub(2);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), egui::Sense::hover());
    let ui = &mut ui
        .new_child(egui::UiBuilder::new().max_rect(rect).layout(egui::Layout::left_to_right(egui::Align::Center)));
    ui.set_clip_rect(rect);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().button_padding = vec2(5.0, 1.0);
    ui.spacing_mut().item_spacing.x = 3.0;
    if choices.is_empty() && has_focus {
        ui.label(note("Enter runs, Shift+Enter watches, Tab completes, ↑ recalls, Esc leaves"));
    }
    let mut is_clicked = false;
    for (index, choice) in choices.iter().enumerate().skip(first).take(MAX_CHOICES) {
        let color = if Some(index) == chosen { theme::ACCENT } else { theme::MUTED };
        if ui.add(Button::new(code(choice, color)).fill(theme::CARD)).clicked() {
            state.line.replace_range(start.., choice);
            (state.cycling, is_clicked) = (None, true);
        }
    }
    is_clicked
}

impl State {
    fn enter(&mut self) -> Option<String> {
        let code = Some(std::mem::take(&mut self.line).trim().to_owned()).filter(|code| !code.is_empty())?;
        self.history.retain(|older| *older != code);
        self.history.push(code.clone());
        self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY));
        (self.recalled, self.cycling) = (None, None);
        Some(code)
    }

    /// Takes the first choice, and each further time the next.
    fn complete(&mut self, view: &View) {
        let completion = self.cycling.take().unwrap_or_else(|| Completion::new(&self.line, view));
        let index = completion.chosen.map_or(0, |index| (index + 1) % completion.choices.len());
        if let Some(choice) = completion.choices.get(index) {
            self.line.replace_range(completion.start.., choice);
            self.cycling = Some(Completion { chosen: Some(index), ..completion });
        }
    }

    fn recall(&mut self, older: bool) {
        let (index, typed) = self.recalled.take().unwrap_or_else(|| (self.history.len(), self.line.clone()));
        let index = if older { index.saturating_sub(1) } else { index + 1 };
        self.line = self.history.get(index).unwrap_or(&typed).clone();
        (self.recalled, self.cycling) = ((index < self.history.len()).then_some((index, typed)), None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Folder;
    use crate::session::Options;
    use crate::studio::Studio;

    #[test]
    fn tab_goes_round_the_choices() {
        let view = Studio::new(Folder::default(), Options::default(), None).view();
        for (typed, expected) in [("'é'..wai", ["'é'..wait", "'é'..wait_until", "'é'..wait"]), ("zzz", ["zzz"; 3])]
        {
            let mut state = State { line: typed.to_owned(), ..State::default() };
            for line in expected {
                state.complete(&view);
                assert_eq!(state.line, line);
            }
        }
    }
}
