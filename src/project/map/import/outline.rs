//! Rasterising an object: which cells it covers, by scanline fill and, if it is thin, by its outline too.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use glam::{DVec2, Vec2};

use super::model::{Object, Shape};
use crate::nav::Cell;
use crate::trig;

const ELLIPSE_CORNERS: u8 = 48;
/// Cells. An edge this near to a line of the grid is on it.
const TOLERANCE: f64 = 1e-3;

/// A shape in units of cells.
pub(super) struct Outline {
    points: Vec<DVec2>,
    is_closed: bool,
}

impl Outline {
    pub fn of(object: &Object, cell_size: Vec2) -> Self {
        let within = |share: Vec2| object.to_level(object.corner + share * object.size);
        let round = |step: u8| 0.5 + trig::direction(TAU * f32::from(step) / f32::from(ELLIPSE_CORNERS)) / 2.0;
        let points: Vec<Vec2> = match object.points() {
            Some(points) => points.collect(),
            None if object.shape == Shape::Ellipse => (0..ELLIPSE_CORNERS).map(round).map(within).collect(),
            None => [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(within).into(),
        };
        let points = points.into_iter().map(|point| point.as_dvec2() / cell_size.as_dvec2()).collect();
        Self { points, is_closed: !matches!(object.shape, Shape::Polyline(_)) }
    }

    /// `corner` and `size` are in pixels.
    pub fn of_rectangle(corner: Vec2, size: Vec2, cell_size: Vec2) -> Self {
        Self::of(&Object { pos: corner, size, rotation: Vec2::X, ..Object::default() }, cell_size)
    }

    /// The first and last cell of the rectangle round it.
    pub fn bounds(&self) -> (Cell, Cell) {
        let (low, high) = self.points.iter().fold((DVec2::MAX, DVec2::MIN), |(a, b), &it| (a.min(it), b.max(it)));
        let first = (low + TOLERANCE).floor().as_ivec2();
        (first, ((high - TOLERANCE).ceil() - 1.0).as_ivec2().max(first))
    }

    /// An upper bound on the steps that [`Self::cover`] takes.
    pub fn cost(&self, (first, last): (Cell, Cell)) -> usize {
        let (low, high) = self.bounds();
        let size = (high.clamp(first, last) - low.clamp(first, last) + 1).as_usizevec2();
        size.x * size.y + (size.x + size.y) * self.points.len()
    }

    /// Visits each covered cell from `first` to `last`, some more than once.
    pub fn cover(&self, (first, last): (Cell, Cell), mut visit: impl FnMut(Cell)) {
        let clip = |range: RangeInclusive<i32>, low: i32, high: i32| low.max(*range.start())..=high.min(*range.end());
        let mut fill = |y: i32, columns| clip(columns, first.x, last.x).for_each(|x| visit(Cell::new(x, y)));
        let (low, high) = self.bounds();
        let mut crossings = Vec::new();
        for y in clip(low.y..=high.y, first.y, last.y).filter(|_| self.is_closed) {
            let middle = f64::from(y) + 0.5;
            let crossing = self.edges().filter(|(a, b)| (a.y <= middle) != (b.y <= middle));
            crossings.clear();
            crossings.extend(crossing.map(|(a, b)| x_at(a, b, middle)));
            crossings.sort_by(f64::total_cmp);
            for pair in crossings.chunks_exact(2) {
                fill(y, (pair[0] - 0.5).ceil() as i32..=(pair[1] - 1.5).ceil() as i32);
            }
        }

        let thickness = self.thickness();
        // A line that lies along the grid is in no cell, and must still be a wall.
        let span = |a: f64, b: f64| {
            let (from, to) = ((a.min(b) + TOLERANCE).floor() as i32, ((a.max(b) - TOLERANCE).ceil() - 1.0) as i32);
            from..=if thickness < 4.0 * TOLERANCE { to.max(from) } else { to }
        };
        for (a, b) in self.edges().filter(|_| thickness < 1.0 - TOLERANCE) {
            for y in clip(span(a.y, b.y), first.y, last.y) {
                let [top, bottom] = [0.0, 1.0].map(|down| (f64::from(y) + down).max(a.y.min(b.y)).min(a.y.max(b.y)));
                let is_horizontal = (a.y - b.y).abs() < TOLERANCE;
                fill(y, if is_horizontal { span(a.x, b.x) } else { span(x_at(a, b, top), x_at(a, b, bottom)) });
            }
        }
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let last = self.points[self.points.len() - 1];
        let closing = (last, if self.is_closed { self.points[0] } else { last });
        let closing = Some(closing).filter(|_| self.is_closed || self.points.len() == 1);
        self.points.windows(2).map(|pair| (pair[0], pair[1])).chain(closing)
    }

    /// The shorter side of the rectangle with the same area and perimeter, which also suits a bent strip.
    fn thickness(&self) -> f64 {
        if !self.is_closed {
            return 0.0;
        }
        let area = self.edges().map(|(a, b)| a.perp_dot(b)).sum::<f64>().abs() / 2.0;
        let quarter = self.edges().map(|(a, b)| a.distance(b)).sum::<f64>() / 4.0;
        if quarter * quarter > area { quarter - (quarter * quarter - area).sqrt() } else { area.sqrt() }
    }
}

fn x_at(a: DVec2, b: DVec2, y: f64) -> f64 {
    a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)
}
