//! Vision cones, cut off by the same walls that stop `can_see`.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::agents::DrawnAgent;
use super::batch::{Cone, ShapeBatch};
use crate::nav::{Grid, sight_blocker};
use crate::session::BodyStatus;
use crate::sim::AgentId;
use crate::studio::View;
use crate::window::theme;

/// With more agents than this on screen, only the selected one shows what it sees.
const MAX_CONES: usize = 40;
/// Tiles. All-round sight that reaches further than this is fainter, or it would tint the whole map.
const USUAL_SIGHT: f32 = 7.0;
/// Radians between the rays that are always cast.
const RAY_STEP: f32 = TAU / 72.0;
/// How many times the gap between two rays may be halved to find the corner of a wall.
const REFINEMENTS: u32 = 6;

pub(super) fn draw(batch: &mut ShapeBatch, view: &View, drawn: &[DrawnAgent], everyone: bool) {
    let everyone = everyone && drawn.len() <= MAX_CONES;
    for DrawnAgent { body, appearance, pos, .. } in drawn {
        let selected = view.selected == Some(body.id);
        let wanted = selected || everyone && body.id != AgentId::PLAYER;
        if !wanted || body.status == BodyStatus::Dead || appearance.sight <= 0.0 || appearance.fov <= 0.0 {
            continue;
        }
        let thinning = (USUAL_SIGHT / appearance.sight).min(1.0);
        let (strength, rim) = match (appearance.fov < 360.0, selected) {
            (true, true) => (0.42, 0.8),
            (true, false) => (0.3, 0.8),
            (false, true) => (0.3 * thinning.max(0.4), 0.8),
            (false, false) => ((0.09 * thinning * thinning).max(0.015), 0.0),
        };
        let color = theme::legible(theme::color(appearance.color)).gamma_multiply(strength);
        let range = appearance.sight.min((view.frame.level.width + view.frame.level.height) as f32);
        let cone = Cone {
            origin: *pos,
            facing: body.facing,
            range,
            half_angle: (appearance.fov.to_radians() / 2.0).min(PI),
            rim,
        };
        for pair in outline(&view.frame.grid, cone).windows(2) {
            batch.wedge(cone, pair[0], pair[1], color);
        }
    }
}

/// The far edge of what can be seen, in order of angle.
fn outline(grid: &Grid, cone: Cone) -> Vec<Vec2> {
    let cast = |angle: f32| {
        // A little beyond the range, so that the chords between rays do not cut into the arc.
        let end = cone.origin + Vec2::from_angle(angle).rotate(cone.facing) * cone.range * 1.002;
        (angle, sight_blocker(grid, cone.origin, end).map_or(end, |hit| hit.point))
    };
    let steps = (2.0 * cone.half_angle / RAY_STEP).ceil().max(1.0);
    let mut last = cast(-cone.half_angle);
    let mut points = vec![last.1];
    for step in 1..=steps as u32 {
        let next = cast(cone.half_angle * (2.0 * step as f32 / steps - 1.0));
        refine(last, next, REFINEMENTS, &cast, &mut points);
        last = next;
    }
    points
}

/// Adds the points after `a` up to `b`, with more wherever the edge between them is not straight.
fn refine(a: (f32, Vec2), b: (f32, Vec2), depth: u32, cast: &impl Fn(f32) -> (f32, Vec2), points: &mut Vec<Vec2>) {
    if depth > 0 {
        let middle = cast((a.0 + b.0) / 2.0);
        let chord = b.1 - a.1;
        let is_straight = chord.normalize_or_zero().perp_dot(middle.1 - a.1).abs() < 0.012;
        // A ray that lands beside one end of a long chord is on a wall's corner, though in line with the chord.
        let is_central = middle.1.distance(a.1.midpoint(b.1)) <= 0.25 * chord.length() + 0.01;
        if !(is_straight && is_central) {
            refine(a, middle, depth - 1, cast, points);
            return refine(middle, b, depth - 1, cast, points);
        }
    }
    points.push(b.1);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nav::{Cell, Terrain};

    #[test]
    fn a_pillar_casts_a_shadow_of_the_right_area() {
        let grid = Grid::new(30, 30, |cell| if cell == Cell::new(17, 15) { Terrain::WALL } else { Terrain::FLOOR });
        let cone = Cone { origin: Vec2::new(15.0, 15.5), facing: Vec2::X, range: 8.0, half_angle: PI / 4.0, rim: 0.0 };
        let points = outline(&grid, cone);
        let area: f32 =
            points.windows(2).map(|pair| (pair[0] - cone.origin).perp_dot(pair[1] - cone.origin) / 2.0).sum();
        // The pillar's near face is 1 wide and 2 away: it hides a sector, less the triangle in front of it.
        let hidden = 64.0 * 0.25_f32.atan() - 1.0;
        assert!((area - (64.0 * PI / 4.0 - hidden)).abs() < 0.25, "{area}");
    }
}
