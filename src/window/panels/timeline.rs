//! The strip that shows the run's time, the selected agent's states along it, and the shown tick.

use egui::{Align2, Color32, Painter, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::widgets::clock;
use crate::session::StateBand;
use crate::sim::TICKS_PER_SECOND;
use crate::studio::{Action, View};
use crate::window::theme;
use crate::window::ui_state::UiState;

const SECOND: f32 = TICKS_PER_SECOND as f32;
/// Ticks. Unless zoomed, the strip shows the whole run, within these bounds.
const USUAL_SPAN: Rangef = Rangef { min: 10.0 * SECOND, max: 60.0 * SECOND };
/// Points of scrolling that zoom by a factor of e.
const SCROLL_PER_ZOOM: f32 = 200.0;

#[derive(Default)]
pub(super) struct State {
    /// Ticks across the strip, once the user has zoomed.
    span: Option<f32>,
    /// The tick at its left end.
    start: f32,
}

/// Converts between ticks and places along the strip.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub track: Rect,
    start: f32,
    span: f32,
}

impl Scale {
    pub fn x(self, tick: u32) -> f32 {
        self.track.left() + (tick as f32 - self.start) / self.span * self.track.width()
    }

    pub fn tick(self, x: f32) -> f32 {
        self.start + (x - self.track.left()) / self.track.width() * self.span
    }

    fn stretch(self, first: u32, last: u32, rows: Rangef) -> Rect {
        Rect::from_x_y_ranges(self.x(first)..=self.x(last), rows).intersect(self.track)
    }
}

pub(super) fn show(ui: &mut Ui, view: &View, state: &mut State, ui_state: &mut UiState) -> Scale {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    let track = Rect::from_min_max(rect.min + vec2(6.0, 15.0), rect.max - vec2(6.0, 1.0));
    let (cursor, last) = (view.cursor as f32, view.last as f32);
    let mut span = state.span.unwrap_or(USUAL_SPAN.clamp(last));
    let scroll = if response.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
    if scroll != 0.0 {
        let zoomed = (span * (-scroll / SCROLL_PER_ZOOM).exp()).clamp(SECOND, last.max(USUAL_SPAN.min));
        state.start = cursor - (cursor - state.start) * zoomed / span;
        (span, state.span) = (zoomed, Some(zoomed));
    }
    state.start = state.start.clamp(cursor - span, cursor).min(last - span).max(0.0);
    let scale = Scale { track, start: state.start, span };

    let painter = ui.painter_at(rect.expand(2.0));
    ruler(&painter, scale);
    states(&painter, scale, view);
    markers(&painter, scale, view);

    if let Some(pointer) = response.interact_pointer_pos() {
        // Past either end the strip scrolls, and a little is enough.
        let tick = (scale.tick(track.x_range().expand(12.0).clamp(pointer.x)).round() as u32).min(view.last);
        if tick != view.cursor || view.playing {
            ui_state.act(Action::Seek(tick));
        }
    } else if let Some(pointer) = response.hover_pos() {
        let tick = (scale.tick(pointer.x).round() as u32).min(view.last);
        let band = view.bands.iter().find(|band| (band.first..=band.last).contains(&tick));
        let state = band.and_then(|band| band.state.as_deref()).unwrap_or("");
        painter.vline(scale.x(tick), track.y_range(), Stroke::new(1.0, theme::MUTED));
        response.on_hover_text_at_pointer(format!("{}  {state}", clock(tick)).trim_end());
    }
    scale
}

fn ruler(painter: &Painter, scale: Scale) {
    let roomy = |seconds: &u32| *seconds as f32 * SECOND / scale.span * scale.track.width() >= 64.0;
    let step = [1, 2, 5, 10, 30, 60, 120, 300, 600].into_iter().find(roomy).unwrap_or(3_600) * TICKS_PER_SECOND;
    for tick in ((scale.start as u32).next_multiple_of(step)..(scale.start + scale.span) as u32).step_by(step as usize)
    {
        let (x, top, second) = (scale.x(tick), scale.track.top(), tick / TICKS_PER_SECOND);
        painter.vline(x, top - 11.0..=top - 2.0, Stroke::new(1.0, theme::LINE));
        let text = format!("{}:{:02}", second / 60, second % 60);
        painter.text(pos2(x + 4.0, top - 2.0), Align2::LEFT_BOTTOM, text, theme::regular(10.0), theme::FAINT);
    }
}

fn states(painter: &Painter, scale: Scale, view: &View) {
    let rows = scale.track.y_range();
    painter.rect_filled(scale.track, 4, theme::BACKDROP);
    painter.rect_filled(scale.stretch(0, view.last, rows), 4, theme::CARD);
    painter.rect_filled(scale.stretch(view.first_stored, view.last, rows), 4, theme::RAISED);
    let Some(what_if) = &view.what_if else { return bands(painter, scale, &view.bands, rows) };
    painter.rect_filled(scale.stretch(what_if.from, view.last, rows), 4, theme::WHAT_IF.gamma_multiply(0.22));
    if view.selected.is_none() {
        return;
    }
    let halves = [Rangef::new(rows.min, rows.center() - 0.5), Rangef::new(rows.center() + 0.5, rows.max)];
    for ((name, states), rows) in [("new", &view.bands), ("old", &what_if.old_bands)].into_iter().zip(halves) {
        bands(painter, scale, states, rows);
        let tag = Rect::from_x_y_ranges(scale.track.right() - 30.0..=scale.track.right(), rows);
        painter.rect_filled(tag, 3, theme::BACKDROP);
        painter.text(tag.center(), Align2::CENTER_CENTER, name, theme::strong(10.0), theme::WHAT_IF);
    }
}

fn bands(painter: &Painter, scale: Scale, bands: &[StateBand], rows: Rangef) {
    let mut painted_to = f32::MIN;
    for band in bands {
        let rect = scale.stretch(band.first.saturating_sub(1), band.last, rows);
        // An agent that flickers between states has more bands than the strip has points.
        if rect.width() <= 0.0 || rect.right() < painted_to + 1.0 {
            continue;
        }
        painted_to = rect.right();
        let fill = theme::PANEL.lerp_to_gamma(theme::color(band.color).to_opaque(), 0.85);
        painter.rect_filled(rect.with_max_x((rect.right() - 1.0).max(rect.left() + 1.0)), 3, fill);
        let Some(state) = band.state.as_deref().filter(|_| rect.width() > 24.0) else { continue };
        let galley = painter.layout_no_wrap(state.to_owned(), theme::strong(10.5), theme::ink_on(fill));
        if galley.size().x + 10.0 < rect.width() {
            painter.galley(rect.left_center() + vec2(5.0, -galley.size().y / 2.0), galley, Color32::WHITE);
        }
    }
}

fn markers(painter: &Painter, scale: Scale, view: &View) {
    let (top, bottom) = (scale.track.top(), scale.track.bottom());
    for &tick in &view.reloads {
        let color = if view.failed_saves.contains(&tick) { theme::BAD } else { theme::GOOD };
        painter.circle_filled(pos2(scale.x(tick), top - 3.0), 2.5, color);
    }
    let flag = |tick, color| {
        let x = scale.x(tick).round();
        painter.vline(x, top - 3.0..=bottom + 1.0, Stroke::new(2.0, color));
        let head = vec![pos2(x - 5.0, top - 8.0), pos2(x + 5.0, top - 8.0), pos2(x, top - 1.0)];
        painter.add(Shape::convex_polygon(head, color, Stroke::NONE));
    };
    if let Some(difference) = view.what_if.as_ref().and_then(|what_if| what_if.difference) {
        flag(difference.tick, theme::WHAT_IF);
    }
    flag(view.cursor, if view.live { theme::TEXT } else { theme::ACCENT });
}
