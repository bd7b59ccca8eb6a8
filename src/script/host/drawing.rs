//! What scripts drew in one tick, as plain shapes that any renderer can show.

use glam::Vec2;

use crate::sim::Color;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Drawing {
    pub shapes: Vec<Shape>,
    pub hud: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Line {
        a: Vec2,
        b: Vec2,
        color: Color,
    },
    Circle {
        pos: Vec2,
        radius: f32,
        color: Color,
    },
    /// `pos` is its top left corner.
    Rect {
        pos: Vec2,
        size: Vec2,
        color: Color,
    },
    Path {
        points: Vec<Vec2>,
        color: Color,
    },
    Text {
        pos: Vec2,
        text: String,
        color: Color,
    },
}
