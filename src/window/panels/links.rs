//! Links to a line of a file, which open the user's text editor.

use egui::{Context, CursorIcon, Id, Label, Response, RichText, Sense, Stroke, Ui};

use super::widgets::{note, short_place};
use crate::session::is_built_in;
use crate::studio::{Action, View};
use crate::window::text_editor::{self, Place};
use crate::window::theme;
use crate::window::ui_state::{Dialog, UiState};

/// What a link was last clicked for. Any widget can leave it in egui's memory, and [`follow`] takes it from there.
#[derive(Clone, Default)]
struct Click {
    file: String,
    line: Option<u32>,
    chooses_editor: bool,
}

/// Whether a name is that of a file, and not of something built in or a flag.
pub(super) fn is_file(name: &str) -> bool {
    name.contains(['/', '.']) && !is_built_in(name)
}

pub(super) fn open(context: &Context, file: &str, line: Option<u32>) {
    context.data_mut(|data| data.insert_temp(Id::NULL, Click { file: file.to_owned(), line, chooses_editor: false }));
}

/// A click on the widget opens the place, and a right click first asks with which editor.
pub(super) fn make_link(response: &Response, file: &str, line: Option<u32>) {
    if is_file(file) && (response.clicked() || response.secondary_clicked()) {
        let click = Click { file: file.to_owned(), line, chooses_editor: response.secondary_clicked() };
        response.ctx.data_mut(|data| data.insert_temp(Id::NULL, click));
    }
}

pub(super) fn link(ui: &mut Ui, text: RichText, file: &str, line: Option<u32>) {
    if !is_file(file) {
        ui.add(Label::new(text).truncate());
        return;
    }
    let response =
        ui.add(Label::new(text.color(theme::LINK)).truncate().show_tooltip_when_elided(false).sense(Sense::click()));
    if response.hovered() {
        ui.painter().hline(response.rect.x_range(), response.rect.bottom() - 0.5, Stroke::new(1.0, theme::LINK));
    }
    make_link(&response, file, line);
    let hint = format!("Open {file} in your text editor. Right-click to choose which");
    response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(hint);
}

/// A link that reads like `guard.lua:12`.
pub(super) fn place_link(ui: &mut Ui, file: &str, line: Option<u32>) {
    link(ui, note(short_place(file, line)), file, line);
}

/// Acts on this frame's click, if there was one.
pub(super) fn follow(ui: &Ui, view: &View, ui_state: &mut UiState) {
    let Some(Click { file, line, chooses_editor }) = ui.data_mut(|data| data.remove_temp(Id::NULL)) else { return };
    // With no project, only a map that was named by its path is on disk.
    let place = Place { file: view.root.clone().unwrap_or_default().join(&file), line };
    if place.file.is_relative() {
        return ui_state.act(Action::OfferProject);
    } else if !place.file.is_file() {
        return ui_state.act(Action::Report(format!("The project has no file `{file}`")));
    }
    let command = ui_state.text_editor.command();
    let outcome =
        command.as_ref().filter(|_| !chooses_editor).map(|command| ui_state.text_editor.open(command, &place));
    if outcome != Some(Ok(())) {
        let (command, failure) = (command.unwrap_or_default(), outcome.and_then(Result::err));
        ui_state.dialog = Some(Dialog::TextEditor { command, installed: text_editor::installed(), place, failure });
        ui.ctx().request_repaint();
    }
}
