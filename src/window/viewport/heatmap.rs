//! The search overlay: a heat map of the distance fields and of the cells that the last search visited. Each cell is
//! tinted, and when it is large enough also marked.

use egui::Color32;
use glam::{IVec2, Vec2};

use super::batch::{Pen, ShapeBatch};
use crate::nav::{Cell, cells_between, center_of};
use crate::sim::FieldView;
use crate::studio::View;
use crate::window::camera::Projection;
use crate::window::theme;

/// Tiles of distance between one contour and the next.
const CONTOUR: f32 = 4.0;
/// Points.
const MIN_MARKED_TILE: f32 = 11.0;
const FAR: Color32 = Color32::from_rgb(0x8a, 0x63, 0xf0);

/// The cells on screen: from the first up to, but without, the second.
pub(super) fn visible_cells(projection: Projection, view: &View) -> (Cell, Cell) {
    let ((min, max), level) = (projection.corners(), &view.frame.level);
    (min.floor().as_ivec2().max(IVec2::ZERO), max.ceil().as_ivec2().min(level.size()))
}

/// RGBA texels for the visible cells.
pub(super) fn texels(projection: Projection, view: &View) -> Vec<u8> {
    let (min, max) = visible_cells(projection, view);
    let (size, strength) = (max - min, if projection.zoom >= MIN_MARKED_TILE { 30.0 } else { 110.0 });
    let mut texels = vec![[0; 4]; size.element_product() as usize];
    let mut paint = |cell: Cell, color: Color32, share: f32| {
        if cell.cmpge(min).all() && cell.cmplt(max).all() {
            let index = (cell.y - min.y) * size.x + cell.x - min.x;
            texels[index as usize] = [color.r(), color.g(), color.b(), (strength * share) as u8];
        }
    };
    each_field_cell(view, (min, max), |cell, _, distance, color| {
        paint(cell, color, 1.0 - 0.6 * (distance / CONTOUR).rem_euclid(1.0));
    });
    for &cell in &view.searched {
        paint(cell, theme::ACCENT, 1.0);
    }
    texels.into_flattened()
}

/// A streak down each field's slope, and a dot on each cell that was searched.
pub(super) fn mark(batch: &mut ShapeBatch, view: &View) {
    if batch.projection.zoom < MIN_MARKED_TILE {
        return;
    }
    each_field_cell(view, visible_cells(batch.projection, view), |cell, field, distance, color| {
        let drop = |step: IVec2| distance_in(field, cell + step).map_or(0.0, |next| (distance - next).max(0.0));
        let slope = Vec2::new(drop(IVec2::X) - drop(IVec2::NEG_X), drop(IVec2::Y) - drop(IVec2::NEG_Y));
        let (center, way) = (center_of(cell), slope.normalize_or_zero() * 0.24);
        batch.streak(center - way, center + way, Pen::new(2.2, color.gamma_multiply(0.85)));
    });
    for &cell in &view.searched {
        batch.disc(center_of(cell), 0.08, theme::ACCENT.gamma_multiply(0.8));
    }
}

fn distance_in(field: &FieldView, cell: Cell) -> Option<f32> {
    let local = cell - field.origin;
    let inside = local.cmpge(IVec2::ZERO).all() && local.cmplt(field.size).all();
    inside.then(|| field.distances[(local.y * field.size.x + local.x) as usize]).filter(|it| it.is_finite())
}

/// Visits each cell that a field reaches with the latest such field, its distance there, and a colour for that.
fn each_field_cell(view: &View, (min, max): (Cell, Cell), mut visit: impl FnMut(Cell, &FieldView, f32, Color32)) {
    let with_range = |field| (field, range_of(field));
    let fields: Vec<_> = view.fields.iter().rev().map(with_range).collect();
    if fields.is_empty() {
        return;
    }
    for cell in cells_between(min, max - 1) {
        let found = fields.iter().find_map(|&(field, range)| Some((field, range, distance_in(field, cell)?)));
        if let Some((field, (low, high), distance)) = found {
            let (near, far) = if field.safety { (theme::GOOD, theme::BAD) } else { (theme::INFO, FAR) };
            visit(cell, field, distance, near.lerp_to_gamma(far, (distance - low) / (high - low).max(1.0)));
        }
    }
}

fn range_of(field: &FieldView) -> (f32, f32) {
    let finite = field.distances.iter().filter(|distance| distance.is_finite());
    finite.fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it)))
}
