//! Shows a message: what it has in backticks in code type, and each `file:line` in it as a link.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Color32, CursorIcon, FontId, Label, Response, Sense, TextFormat, Ui, Widget};

use super::links;
use crate::window::theme;

const FOLDERS: [&str; 3] = ["scripts/", "config/", "maps/"];
const EXTENSIONS: [&str; 9] = ["lua", "luau", "toml", "tmx", "tsx", "tx", "tmj", "json", "ldtk"];

#[derive(Debug, PartialEq)]
enum Span<'a> {
    Plain(&'a str),
    Code(&'a str),
    /// Its text, its file and its line.
    Link(&'a str, &'a str, Option<u32>),
}

pub(super) struct Prose<'a> {
    job: LayoutJob,
    /// Each with its characters in the job.
    links: Vec<(Range<usize>, &'a str, Option<u32>)>,
    is_one_line: bool,
}

impl<'a> Prose<'a> {
    pub fn new(text: &'a str, font: FontId, color: Color32) -> Self {
        let (mut job, mut links) = (LayoutJob::default(), Vec::new());
        let plain = TextFormat { valign: egui::Align::Center, ..TextFormat::simple(font, color) };
        let code = TextFormat { font_id: theme::code(), background: Color32::from_white_alpha(14), ..plain.clone() };
        for span in spans(text) {
            match span {
                Span::Plain(text) => job.append(text, 0.0, plain.clone()),
                Span::Code(text) => job.append(text, 0.0, code.clone()),
                Span::Link(text, file, line) => {
                    let start = job.text.chars().count();
                    links.push((start..start + text.chars().count(), file, line));
                    job.append(text, 0.0, TextFormat { color: theme::LINK, ..plain.clone() });
                }
            }
        }
        Self { job, links, is_one_line: false }
    }

    pub fn body(text: &'a str, color: Color32) -> Self {
        Self::new(text, theme::regular(12.5), color)
    }

    /// In the size of [`note`](super::widgets::note).
    pub fn note(text: &'a str, color: Color32) -> Self {
        Self::new(text, theme::regular(11.5), color)
    }

    pub fn truncate(self) -> Self {
        Self { is_one_line: true, ..self }
    }

    /// For a tooltip, which cannot be clicked, or to measure it.
    pub fn into_job(self) -> LayoutJob {
        self.job
    }
}

impl Widget for Prose<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let label = Label::new(self.job).sense(if self.links.is_empty() { Sense::hover() } else { Sense::click() });
        let (at, galley, response) = if self.is_one_line { label.truncate() } else { label.wrap() }.layout_in_ui(ui);
        let pointed = response.hover_pos().map(|pointer| galley.cursor_from_pos(pointer - at).index.0);
        if let Some((_, file, line)) =
            self.links.iter().find(|(range, ..)| pointed.is_some_and(|it| range.contains(&it)))
        {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
            links::make_link(&response, file, *line);
        }
        ui.painter().galley(at, galley.clone(), theme::TEXT);
        if galley.elided { response.on_hover_text(galley.text()) } else { response }
    }
}

fn spans(mut text: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    while !text.is_empty() {
        let quoted = text.split_once('`').and_then(|(before, rest)| Some((before, rest.split_once('`')?)));
        let (mut plain, code, rest) =
            quoted.map_or((text, None, ""), |(before, (code, rest))| (before, Some(code), rest));
        while let Some((start, link @ Span::Link(shown, ..))) = first_link(plain) {
            spans.extend([Span::Plain(&plain[..start]), link]);
            plain = &plain[start + shown.len()..];
        }
        spans.extend([Span::Plain(plain)].into_iter().chain(code.map(Span::Code)));
        text = rest;
    }
    spans.retain(|span| *span != Span::Plain(""));
    spans
}

/// The first path of a project's file, with its offset. A path may have spaces, but ends with its extension.
fn first_link(text: &str) -> Option<(usize, Span<'_>)> {
    let is_in_word = |character: char| character.is_alphanumeric() || "_/-".contains(character);
    let starts = FOLDERS.iter().flat_map(|folder| text.match_indices(folder)).map(|(start, _)| start);
    let link_at = |start: usize| {
        let rest = &text[start..];
        let name = rest.split([':', ';', ',', '\n']).next()?;
        let end = name.match_indices('.').find_map(|(dot, _)| {
            let extension = name[dot + 1..].split(|next| !is_in_word(next)).next()?;
            EXTENSIONS.contains(&extension).then_some(dot + 1 + extension.len())
        })?;
        let digits =
            rest[end..].strip_prefix(':').and_then(|after| after.split(|next: char| !next.is_ascii_digit()).next());
        let line = digits.and_then(|digits| digits.parse().ok());
        let length = end + digits.filter(|_| line.is_some()).map_or(0, |digits| 1 + digits.len());
        // Words after a folder's name are a sentence. So are any words, as a rule, unless a line follows.
        let file = &rest[..end];
        let is_sentence = file.contains("/ ") || line.is_none() && file.contains(' ');
        (!is_sentence).then_some((start, Span::Link(&rest[..length], file, line)))
    };
    starts.filter(|&start| !text[..start].ends_with(is_in_word)).filter_map(link_at).min_by_key(|(start, _)| *start)
}

#[cfg(test)]
mod tests {
    use super::Span::*;
    use super::*;

    #[test]
    fn backticks_become_code_and_places_become_links() {
        let rows: [(&str, &[Span]); 7] = [
            ("no `sped`; try `speed`", &[Plain("no "), Code("sped"), Plain("; try "), Code("speed")]),
            ("a lone ` stays", &[Plain("a lone ` stays")]),
            (
                "scripts/my wolf.lua:12: see config/game.toml.",
                &[
                    Link("scripts/my wolf.lua:12", "scripts/my wolf.lua", Some(12)),
                    Plain(": see "),
                    Link("config/game.toml", "config/game.toml", None),
                    Plain("."),
                ],
            ),
            ("move it to scripts/vendor/ beside a.lua", &[Plain("move it to scripts/vendor/ beside a.lua")]),
            (
                "not in scripts/ but maps/a.toml:2",
                &[Plain("not in scripts/ but "), Link("maps/a.toml:2", "maps/a.toml", Some(2))],
            ),
            ("my_scripts/a.lua:1", &[Plain("my_scripts/a.lua:1")]),
            ("scripts/é.luau:3 in f", &[Link("scripts/é.luau:3", "scripts/é.luau", Some(3)), Plain(" in f")]),
        ];
        for (text, expected) in rows {
            assert_eq!(spans(text), expected);
        }
    }
}
