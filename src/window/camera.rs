//! The camera: which part of the map is on screen.

use egui::{Pos2, Rect};
use glam::Vec2;

/// Points for each tile: a map that would be smaller than this on screen is followed instead of fitted.
const MIN_FIT: f32 = 13.0;
const MAX_FIT: f32 = 64.0;
const FOLLOWING_ZOOM: f32 = 18.0;
const MAX_ZOOM: f32 = 200.0;
/// Points kept clear around a fitted map.
const MARGIN: f32 = 14.0;
/// Seconds in which the camera closes most of the gap to where it should be.
const EASING: f32 = 0.12;
/// Points a second.
const KEY_PAN_SPEED: f32 = 700.0;

/// Fits a small map and follows the player on a large one, until the user zooms or pans.
#[derive(Default)]
pub(super) struct Camera {
    manual_zoom: Option<f32>,
    manual_center: Option<Vec2>,
    /// Its smoothed position while it follows the player.
    following: Option<Vec2>,
    /// It follows the selected agent in place of the player.
    pub follows_selection: bool,
    /// The movement keys that are down, by their names in scripts. They pan a map that has no player.
    held: Vec<&'static str>,
}

/// Converts between tiles and points for one frame.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    /// The part of the window that shows the map.
    pub rect: Rect,
    /// Points for each tile.
    pub zoom: f32,
    /// Where the map's top left corner is.
    origin: Vec2,
}

impl Camera {
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    pub fn update(&mut self, rect: Rect, map: Vec2, player: Vec2, seconds: f32, pixels_per_point: f32) -> Projection {
        let fit = fitting_zoom(rect, map);
        // A whole number of pixels keeps every tile the same size.
        let fit = (fit.min(MAX_FIT) * pixels_per_point).floor() / pixels_per_point;
        let zoom = self.manual_zoom.unwrap_or(if fit >= MIN_FIT { fit } else { FOLLOWING_ZOOM });

        let reach = ((map - (size_of_rect(rect) - 2.0 * MARGIN) / zoom) / 2.0).max(Vec2::ZERO);
        let (min, max) = (map / 2.0 - reach, map / 2.0 + reach);
        let eased = self.following.map_or(player, |center| center.lerp(player, 1.0 - (-seconds / EASING).exp()));
        self.following = Some(eased).filter(|_| reach != Vec2::ZERO);
        let center = self.manual_center.unwrap_or(eased.clamp(min, max));

        let origin = Vec2::new(rect.center().x, rect.center().y) - center * zoom;
        Projection { rect, zoom, origin: (origin * pixels_per_point).round() / pixels_per_point }
    }

    /// Whether it has yet to reach the player.
    pub fn is_moving(&self, player: Vec2) -> bool {
        self.manual_center.is_none() && self.following.is_some_and(|center| center.distance(player) > 0.01)
    }

    pub fn look_at(&mut self, pos: Vec2) {
        self.manual_center = Some(pos);
    }

    pub fn pan(&mut self, projection: Projection, map: Vec2, by: egui::Vec2) {
        let center = self.manual_center.unwrap_or(projection.to_map(projection.rect.center()));
        self.manual_center = Some((center - Vec2::new(by.x, by.y) / projection.zoom).clamp(Vec2::ZERO, map));
    }

    pub fn set_key(&mut self, name: &'static str, down: bool) {
        self.held.retain(|&held| held != name);
        self.held.extend(down.then_some(name));
    }

    pub fn release_keys(&mut self) {
        self.held.clear();
    }

    /// Pans as the movement keys say. True if it did.
    pub fn pan_by_keys(&mut self, projection: Projection, map: Vec2, seconds: f32) -> bool {
        let held = |keys: [&str; 2]| f32::from(self.held.iter().any(|held| keys.contains(held)));
        let way = egui::vec2(held(["left", "a"]) - held(["right", "d"]), held(["up", "w"]) - held(["down", "s"]));
        if way != egui::Vec2::ZERO {
            self.pan(projection, map, way * KEY_PAN_SPEED * seconds);
        }
        way != egui::Vec2::ZERO
    }

    /// Zooms about the pointer, or about the player while following it.
    pub fn zoom(&mut self, projection: Projection, map: Vec2, factor: f32, pointer: Pos2) {
        let zoom = (projection.zoom * factor).min(MAX_ZOOM).max(fitting_zoom(projection.rect, map).min(MIN_FIT) * 0.8);
        self.manual_zoom = Some(zoom);
        if self.manual_center.is_some() || fitting_zoom(projection.rect, map) >= MIN_FIT {
            let offset = pointer - projection.rect.center();
            self.manual_center =
                Some((projection.to_map(pointer) - Vec2::new(offset.x, offset.y) / zoom).clamp(Vec2::ZERO, map));
        }
    }
}

fn size_of_rect(rect: Rect) -> Vec2 {
    Vec2::new(rect.width(), rect.height())
}

fn fitting_zoom(rect: Rect, map: Vec2) -> f32 {
    ((size_of_rect(rect) - 2.0 * MARGIN).max(Vec2::ONE) / map).min_element()
}

impl Projection {
    pub fn to_screen(self, pos: Vec2) -> Pos2 {
        (self.origin + pos * self.zoom).to_array().into()
    }

    pub fn to_map(self, point: Pos2) -> Vec2 {
        (Vec2::new(point.x, point.y) - self.origin) / self.zoom
    }

    /// The top left and bottom right corners of what is on screen, in tiles.
    pub fn corners(self) -> (Vec2, Vec2) {
        (self.to_map(self.rect.min), self.to_map(self.rect.max))
    }

    /// Whether any of a circle, in tiles, could be on screen.
    pub fn shows(self, pos: Vec2, radius: f32) -> bool {
        self.rect.expand(radius * self.zoom).contains(self.to_screen(pos))
    }

    /// The tiles that so many points cover.
    pub fn tiles(self, points: f32) -> f32 {
        points / self.zoom
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Rect = Rect::from_min_max(Pos2::new(0.0, 40.0), Pos2::new(900.0, 700.0));

    #[test]
    fn a_small_map_is_fitted_and_a_large_one_followed() {
        let small = Camera::default().update(WINDOW, Vec2::new(20.0, 15.0), Vec2::ONE, 0.0, 1.0);
        let map = Rect::from_min_max(small.to_screen(Vec2::ZERO), small.to_screen(Vec2::new(20.0, 15.0)));
        assert!(WINDOW.contains_rect(map) && map.height() > 0.9 * WINDOW.height());

        let player = Vec2::new(100.0, 180.0);
        let large = Camera::default().update(WINDOW, Vec2::splat(256.0), player, 0.0, 1.0);
        assert!(large.to_screen(player).distance(WINDOW.center()) < 1.0);
    }

    #[test]
    fn zooming_keeps_what_is_under_the_pointer() {
        let (mut camera, map, pointer) = (Camera::default(), Vec2::new(20.0, 15.0), Pos2::new(200.0, 150.0));
        let before = camera.update(WINDOW, map, Vec2::ONE, 0.0, 1.0);
        camera.zoom(before, map, 2.0, pointer);
        let after = camera.update(WINDOW, map, Vec2::ONE, 0.0, 1.0);
        assert_eq!(after.zoom, before.zoom * 2.0);
        assert!(after.to_screen(before.to_map(pointer)).distance(pointer) < 1.0);
    }
}
