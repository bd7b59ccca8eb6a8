//! The window's size: within its monitor, and within what a texture can hold.

use ggez::graphics::GraphicsContext;
use ggez::winit::dpi::{PhysicalPosition, PhysicalSize};
use ggez::winit::window::Window;
use glam::Vec2;

/// Points. In a smaller window the panels are drawn smaller.
const MIN_SIZE: Vec2 = Vec2::new(800.0, 500.0);
/// Points. At any usual scale this is within the limit on textures, which is not known until there is a window.
const MAX_FIRST_SIZE: Vec2 = Vec2::splat(2_000.0);
/// The share of a monitor that a window takes if it would not fit. The rest is for the title bar and the desktop's.
const MONITOR_SHARE: f32 = 0.9;
const MIN_ZOOM: f32 = 0.4;

/// The size in points to open with, before [`fit`].
pub(super) fn first(wanted: Vec2) -> Vec2 {
    wanted.clamp(MIN_SIZE, MAX_FIRST_SIZE)
}

/// Gives a new window as much of the `wanted` points as its monitor has room for, and its limits.
pub(super) fn fit(gfx: &GraphicsContext, wanted: Vec2) {
    let (window, limit) = (gfx.window(), limit(gfx));
    let scale = window.scale_factor() as f32;
    let monitor = window.current_monitor().filter(|monitor| monitor.size().width > 0);
    let room = monitor.as_ref().map_or(limit, |monitor| vector(monitor.size()));
    let size = wanted.max(MIN_SIZE) * scale;
    let size = Vec2::select(size.cmpgt(room), room * MONITOR_SHARE, size).min(limit);
    window.set_min_inner_size(Some(pixels((MIN_SIZE * scale).min(size))));
    window.set_max_inner_size(Some(pixels(limit)));
    if size != first(wanted) * scale {
        let _ = window.request_inner_size(pixels(size));
        if let Some(PhysicalPosition { x, y }) = monitor.map(|monitor| monitor.position()) {
            let margin = ((room - size) / 2.0).as_ivec2();
            window.set_outer_position(PhysicalPosition::new(x + margin.x, y + margin.y));
        }
    }
}

/// Asks for a smaller size if a window manager has ignored the limit. Until then nothing can be drawn.
pub(super) fn shrink_if_too_large(gfx: &GraphicsContext) -> bool {
    let size = vector(gfx.window().inner_size());
    let is_too_large = size.cmpgt(limit(gfx)).any();
    if is_too_large {
        let _ = gfx.window().request_inner_size(pixels(size.min(limit(gfx))));
    }
    is_too_large
}

/// What the panels are scaled by, so that they fit: 1 unless the window is too small for them.
pub(super) fn zoom(window: &Window) -> f32 {
    (vector(window.inner_size()) / (MIN_SIZE * window.scale_factor() as f32)).min_element().clamp(MIN_ZOOM, 1.0)
}

fn limit(gfx: &GraphicsContext) -> Vec2 {
    Vec2::splat(gfx.wgpu().device.limits().max_texture_dimension_2d as f32)
}

fn vector(size: PhysicalSize<u32>) -> Vec2 {
    Vec2::new(size.width as f32, size.height as f32)
}

fn pixels(size: Vec2) -> PhysicalSize<u32> {
    PhysicalSize::new(size.x.round() as u32, size.y.round() as u32)
}
