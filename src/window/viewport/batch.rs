//! Collects the map's shapes for one instanced draw. Places and sizes are in tiles, and line widths in points.

use std::f32::consts::TAU;

use egui::Color32;
use ggez::graphics::{Color, DrawParam, InstanceArray};
use glam::{Mat4, Vec2};

use crate::window::camera::Projection;

/// The kinds of shape, as `shapes.wgsl` numbers them.
#[derive(Clone, Copy)]
enum Kind {
    Disc,
    Ring,
    Line,
    Box,
    Wedge,
    Body,
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    width: f32,
    color: Color32,
    /// Points from one dash to the next, or 0.
    dash: f32,
}

impl Pen {
    pub fn new(width: f32, color: Color32) -> Self {
        Self { width, color, dash: 0.0 }
    }

    /// For [`ShapeBatch::rect`], which fills with a pen of no width.
    pub fn fill(color: Color32) -> Self {
        Self::new(0.0, color)
    }

    pub fn dashed(self, period: f32) -> Self {
        Self { dash: period, ..self }
    }
}

/// What an agent can see, without the walls.
#[derive(Clone, Copy)]
pub(super) struct Cone {
    pub origin: Vec2,
    pub facing: Vec2,
    pub range: f32,
    /// Radians to either side.
    pub half_angle: f32,
    /// The opacity of the line that marks its range.
    pub rim: f32,
}

pub(super) struct ShapeBatch<'a> {
    pub projection: Projection,
    /// Translucent shapes are drawn twice as dense, to stand out from a level's art.
    pub is_over_art: bool,
    instances: &'a mut InstanceArray,
    pixels_per_point: f32,
    /// The corners of what is on screen.
    visible: (Vec2, Vec2),
}

impl<'a> ShapeBatch<'a> {
    pub fn new(instances: &'a mut InstanceArray, projection: Projection, pixels_per_point: f32) -> Self {
        instances.clear();
        Self { projection, is_over_art: false, instances, pixels_per_point, visible: projection.corners() }
    }

    /// A disc whose edge is blurred over `blur` tiles to either side.
    pub fn glow(&mut self, pos: Vec2, radius: f32, blur: f32, color: Color32) {
        if self.shows(pos, pos, radius + blur) {
            let form = [self.length(radius), self.length(blur), 0.0];
            self.push(Kind::Disc, [self.pixel(pos), Vec2::ZERO], color, form, [0.0; 4]);
        }
    }

    pub fn disc(&mut self, pos: Vec2, radius: f32, color: Color32) {
        self.glow(pos, radius, 0.0, color);
    }

    pub fn ring(&mut self, pos: Vec2, radius: f32, pen: Pen) {
        self.arc(pos, radius, 1.0, pen);
    }

    /// A share of a ring, clockwise from the top.
    pub fn arc(&mut self, pos: Vec2, radius: f32, share: f32, pen: Pen) {
        if self.shows(pos, pos, radius) {
            let (round, period) = (self.length(radius) * TAU, pen.dash * self.pixels_per_point);
            let period = if period > 0.0 { round / (round / period).ceil().max(1.0) } else { 0.0 };
            let form = [self.length(radius), self.half_width(pen), share];
            self.push(Kind::Ring, [self.pixel(pos), Vec2::ZERO], pen.color, form, [period, 0.0, 0.0, 0.0]);
        }
    }

    /// A line with round ends.
    pub fn line(&mut self, a: Vec2, b: Vec2, pen: Pen) {
        self.segment(a, b, pen, [1.0, 1.0], 0.0);
    }

    /// A line that fades to nothing at its tail.
    pub fn streak(&mut self, tail: Vec2, head: Vec2, pen: Pen) {
        self.segment(tail, head, pen, [1.0, 0.0], 0.0);
    }

    /// One piece of a longer line, `travelled` tiles from its start. Its ends are square, so pieces do not overlap.
    pub fn piece(&mut self, a: Vec2, b: Vec2, pen: Pen, travelled: f32) {
        self.segment(a, b, pen, [0.0, 1.0], travelled);
    }

    pub fn path(&mut self, points: impl IntoIterator<Item = Vec2>, pen: Pen) {
        let mut points = points.into_iter();
        let (Some(mut from), mut travelled) = (points.next(), 0.0) else { return };
        for to in points {
            self.piece(from, to, pen, travelled);
            travelled += from.distance(to);
            from = to;
        }
    }

    fn segment(&mut self, a: Vec2, b: Vec2, pen: Pen, [round, tail_opacity]: [f32; 2], travelled: f32) {
        if self.shows(a.min(b), a.max(b), 0.0) {
            let more = [pen.dash * self.pixels_per_point, self.length(travelled), 0.0, 0.0];
            let form = [self.half_width(pen), round, tail_opacity];
            self.push(Kind::Line, [self.pixel(a), self.pixel(b)], pen.color, form, more);
        }
    }

    /// A rectangle's outline, or with [`Pen::fill`] all of it.
    pub fn rect(&mut self, a: Vec2, b: Vec2, pen: Pen) {
        let (min, max) = (a.min(b), a.max(b));
        if self.shows(min, max, 0.0) {
            let corner = (self.length((max - min).min_element()) / 2.0).min(2.0 * self.pixels_per_point);
            let form = [corner, pen.width * self.pixels_per_point, 0.0];
            self.push(Kind::Box, [self.pixel(min), self.pixel(max)], pen.color, form, [0.0; 4]);
        }
    }

    /// The slice of a cone between its origin, `a` and `b`.
    pub fn wedge(&mut self, cone: Cone, a: Vec2, b: Vec2, color: Color32) {
        let (b, form) = (self.pixel(b), [self.length(cone.range), cone.half_angle, cone.rim]);
        let points = [self.pixel(cone.origin), self.pixel(a)];
        self.push(Kind::Wedge, points, color, form, [b.x, b.y, cone.facing.x, cone.facing.y]);
    }

    /// An agent, never smaller than a pixel, and with no chevron if `facing` is zero. The caller culls these.
    pub fn body(&mut self, pos: Vec2, radius: f32, facing: Vec2, color: Color32, is_player: bool) {
        let form = [self.length(radius).max(self.pixels_per_point), f32::from(is_player), 0.0];
        self.push(Kind::Body, [self.pixel(pos), facing], color, form, [0.0; 4]);
    }

    fn shows(&self, min: Vec2, max: Vec2, radius: f32) -> bool {
        let margin = radius + self.projection.tiles(8.0);
        (max + margin).cmpge(self.visible.0).all() && (min - margin).cmple(self.visible.1).all()
    }

    fn pixel(&self, pos: Vec2) -> Vec2 {
        let point = self.projection.to_screen(pos);
        Vec2::new(point.x, point.y) * self.pixels_per_point
    }

    fn length(&self, tiles: f32) -> f32 {
        tiles * self.projection.zoom * self.pixels_per_point
    }

    fn half_width(&self, pen: Pen) -> f32 {
        pen.width * self.pixels_per_point / 2.0
    }

    fn push(&mut self, kind: Kind, [a, b]: [Vec2; 2], color: Color32, form: [f32; 3], more: [f32; 4]) {
        let [red, green, blue, alpha] = color.to_array().map(f32::from);
        let opacity = if self.is_over_art { 1.0 - (1.0 - alpha / 255.0).powi(2) } else { alpha / 255.0 };
        let color = [red / alpha.max(1.0), green / alpha.max(1.0), blue / alpha.max(1.0), opacity];
        let form = [f32::from(kind as u8), form[0], form[1], form[2]];
        let numbers = Mat4::from_cols_array_2d(&[[a.x, a.y, b.x, b.y], color, form, more]);
        // The shader ignores this colour, and black is the one that ggez converts fastest.
        self.instances.push(DrawParam::new().color(Color::BLACK).transform(numbers));
    }
}
