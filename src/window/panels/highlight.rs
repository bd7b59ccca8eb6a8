//! The transition under the pointer, so that its arrow in the diagram and its card light up together.

use egui::Ui;

/// Each has its transition's index.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hovered {
    Arrow(usize),
    Card(usize),
}

/// It runs a frame behind, since an arrow is drawn before its card can say that it is hovered.
#[derive(Default)]
pub(super) struct Highlight {
    shown: Option<Hovered>,
    next: Option<Hovered>,
    has_changed: bool,
}

impl Highlight {
    pub fn begin_frame(&mut self, ui: &Ui) {
        self.has_changed = self.shown != self.next;
        self.shown = self.next.take();
        if self.has_changed {
            ui.ctx().request_repaint();
        }
    }

    pub fn hover(&mut self, hovered: Hovered) {
        self.next = Some(hovered);
    }

    pub fn is(&self, transition: usize) -> bool {
        matches!(self.shown, Some(Hovered::Arrow(shown) | Hovered::Card(shown)) if shown == transition)
    }

    /// Whether the pointer has just come onto it.
    pub fn is_new(&self, hovered: Hovered) -> bool {
        self.has_changed && self.shown == Some(hovered)
    }
}
