//! Writes the text on screen to the file that `FOESMITH_SCREEN_TEXT` names, for programs that drive the window.

use std::fmt::Write;
use std::io::{self, Write as _};
use std::path::PathBuf;
use std::{env, fs};

use egui::{FullOutput, Rect, Shape};

pub(super) struct ScreenText {
    file: Option<PathBuf>,
    written: String,
}

impl ScreenText {
    pub fn from_environment() -> Self {
        Self { file: env::var_os("FOESMITH_SCREEN_TEXT").map(PathBuf::from), written: String::new() }
    }

    /// One line for each visible text: the x and y of its centre in pixels, and the text, with tabs between.
    pub fn read(&self, output: &FullOutput) -> String {
        let mut lines = String::new();
        if self.file.is_some() {
            for clipped in &output.shapes {
                describe(&clipped.shape, clipped.clip_rect, output.pixels_per_point, &mut lines);
            }
        }
        lines
    }

    pub fn write(&mut self, lines: String) {
        let Some(file) = self.file.as_ref().filter(|_| lines != self.written) else { return };
        // Renamed into place, so that a reader never sees half of it.
        let draft = file.with_added_extension("new");
        if let Err(error) = fs::write(&draft, &lines).and_then(|()| fs::rename(&draft, file)) {
            writeln!(io::stderr(), "FOESMITH_SCREEN_TEXT: cannot write {}: {error}", file.display()).ok();
            self.file = None;
        }
        self.written = lines;
    }
}

fn describe(shape: &Shape, clip: Rect, scale: f32, lines: &mut String) {
    match shape {
        Shape::Vec(shapes) => shapes.iter().for_each(|shape| describe(shape, clip, scale, lines)),
        Shape::Text(text) if clip.contains(text.visual_bounding_rect().center()) => {
            let centre = text.visual_bounding_rect().center() * scale;
            let _ = writeln!(lines, "{:.0}\t{:.0}\t{}", centre.x, centre.y, text.galley.text().replace('\n', " "));
        }
        _ => {}
    }
}
