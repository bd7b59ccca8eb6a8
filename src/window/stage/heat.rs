//! The search overlay: distance fields and the cells that the last search visited, as one texel a cell.

use egui::Color32;
use glam::IVec2;

use crate::nav::Cell;
use crate::session::studio::View;
use crate::sim::FieldView;
use crate::window::theme;

/// Tiles of distance between one contour and the next.
const CONTOUR: f32 = 4.0;
/// More fields than this on top of each other could not be read.
const MOST_FIELDS: usize = 4;
const FAR: Color32 = Color32::from_rgb(0x4a, 0x4f, 0xd0);

/// RGBA texels for the cells from `min` up to `max`.
pub(super) fn texels(view: &View, min: Cell, max: Cell) -> Vec<u8> {
    let size = max - min;
    let mut texels = vec![[0; 4]; size.element_product() as usize];
    let mut paint = |cell: Cell, color: Color32, alpha: u8| {
        if cell.cmpge(min).all() && cell.cmplt(max).all() {
            texels[((cell.y - min.y) * size.x + cell.x - min.x) as usize] = [color.r(), color.g(), color.b(), alpha];
        }
    };
    let mut fields: Vec<_> = view.fields.iter().collect();
    fields.sort_by_key(|field| -field.size.element_product());
    for field in fields.into_iter().take(MOST_FIELDS) {
        paint_field(field, min, max, &mut paint);
    }
    for &cell in &view.searched {
        paint(cell, theme::ACCENT, 26);
    }
    texels.into_flattened()
}

/// Bright where the field leads: to its goal, or for a safety map to safety.
fn paint_field(field: &FieldView, min: Cell, max: Cell, paint: &mut impl FnMut(Cell, Color32, u8)) {
    let finite = field.distances.iter().filter(|distance| distance.is_finite());
    let (least, most) = finite.fold((f32::MAX, f32::MIN), |(least, most), &it| (least.min(it), most.max(it)));
    let (near, far) = if field.safety { (theme::GOOD, theme::BAD) } else { (theme::INFO, FAR) };
    let (first, end) = ((min - field.origin).max(IVec2::ZERO), (max - field.origin).min(field.size));
    for y in first.y..end.y {
        for x in first.x..end.x {
            let distance = field.distances[(y * field.size.x + x) as usize] - least;
            if distance.is_finite() {
                let color = near.lerp_to_gamma(far, (distance / (most - least).max(1.0)).sqrt());
                paint(field.origin + IVec2::new(x, y), color, (84.0 - 44.0 * (distance / CONTOUR).fract()) as u8);
            }
        }
    }
}
