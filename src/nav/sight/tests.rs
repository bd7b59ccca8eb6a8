use fastrand::Rng;

use super::*;
use crate::nav::center_of;
use crate::nav::testing::*;

/// Anywhere on or near the grid, and often just on a corner, an edge or a centre.
fn random_point(rng: &mut Rng, grid: &Grid, near: Cell) -> Vec2 {
    let cell = (near + Cell::new(rng.i32(-8..=8), rng.i32(-8..=8))).clamp(Cell::NEG_ONE, grid.size());
    let mut fraction = || [0.0, 0.5, 0.5, 0.25, rng.f32()][rng.usize(..5)];
    cell.as_vec2() + Vec2::new(fraction(), fraction())
}

fn check_segments(mut check: impl FnMut(&Grid, Vec2, Vec2)) {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let grid = random_grid(rng, &[1.0]);
        for _ in 0..300 {
            let near = random_cell(rng, &grid);
            check(&grid, random_point(rng, &grid, near), random_point(rng, &grid, near));
        }
    }
}

/// How far along the segment it first meets a wall, with every wall grown by `margin` on each side.
fn first_wall(grid: &Grid, a: Vec2, b: Vec2, margin: f64) -> Option<f64> {
    let (low, high) = (cell_of(a.min(b)) - 1, cell_of(a.max(b)) + 1);
    let cells = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Cell::new(x, y)));
    let (a, ray) = (a.as_dvec2(), b.as_dvec2() - a.as_dvec2());
    let entry = |cell: Cell| {
        let (one, other) = ((cell.as_dvec2() - margin - a) / ray, (cell.as_dvec2() + 1.0 + margin - a) / ray);
        let (enter, leave) = (one.min(other).max_element().max(0.0), one.max(other).min_element().min(1.0));
        (enter <= leave).then_some(enter)
    };
    cells.filter(|&cell| grid.terrain(cell).solid).filter_map(entry).min_by(f64::total_cmp)
}

#[test]
fn sight_is_symmetric_and_agrees_with_its_blocker() {
    check_segments(|grid, a, b| {
        let seen = line_of_sight(grid, a, b);
        assert_eq!(seen, line_of_sight(grid, b, a), "{a} and {b}");
        assert_eq!(seen, sight_blocker(grid, a, b).is_none(), "{a} to {b}");
    });
}

#[test]
fn rays_stop_where_the_segment_meets_a_wall() {
    // A segment that only touches a wall may go either way, so the answer lies between those for two margins.
    let mut counts = [0; 2];
    check_segments(|grid, a, b| {
        let (earliest, latest) = (first_wall(grid, a, b, 1e-6), first_wall(grid, a, b, -1e-6));
        let hit = raycast(grid, a, b);
        assert_eq!(hit.is_none(), line_of_sight(grid, a, b), "{a} to {b}");
        counts[usize::from(hit.is_some())] += 1;
        let Some(hit) = hit else { return assert_eq!(latest, None, "{a} to {b}") };
        let [earliest, latest] = [earliest.expect("a wall"), latest.unwrap_or(1.0)].map(|t| t as f32 * a.distance(b));
        assert!((earliest - 1e-3..=latest + 1e-3).contains(&a.distance(hit.point)), "{a} to {b}: {hit:?}");
        assert!(grid.terrain(hit.cell).solid && (hit.point - center_of(hit.cell)).abs().max_element() <= 0.5);
        assert!((hit.point - a).perp_dot(b - a).abs() < 1e-3, "{a} to {b}: {hit:?}");
    });
    assert!(counts[0] > 5000 && counts[1] > 5000, "{counts:?}");
}

#[test]
fn nothing_is_seen_across_a_diagonal_wall() {
    for rising in [false, true] {
        let side = |cell: Cell| (cell.x - if rising { 4 - cell.y } else { cell.y }).signum();
        let grid = Grid::new(5, 5, |cell| if side(cell) == 0 { Terrain::WALL } else { Terrain::FLOOR });
        let points = || (0..400).map(|index| Cell::new(index % 20, index / 20).as_vec2() / 4.0);
        for a in points().filter(|&a| side(cell_of(a)) < 0) {
            for b in points().filter(|&b| side(cell_of(b)) > 0) {
                assert!(!line_of_sight(&grid, a, b) && raycast(&grid, b, a).is_some(), "{a} and {b}");
            }
        }
    }
}

#[test]
fn glass_stops_rays_and_grass_stops_sight() {
    let grid = drawn(&[".=.\"."]);
    let at = |x| Vec2::new(x, 0.5);
    assert!(line_of_sight(&grid, at(0.5), at(2.5)));
    assert_eq!(raycast(&grid, at(0.5), at(2.5)), Some(Hit { point: at(1.0), cell: Cell::new(1, 0) }));
    assert_eq!(raycast(&grid, at(4.5), at(2.5)), None);
    assert_eq!(sight_blocker(&grid, at(4.5), at(2.5)), Some(Hit { point: at(4.0), cell: Cell::new(3, 0) }));
    assert!(!line_of_sight(&grid, at(2.5), at(3.5)) && !line_of_sight(&grid, at(3.5), at(2.5)));
    assert!(line_of_sight(&grid, at(3.1), at(3.9)) && sight_blocker(&grid, at(3.1), at(3.9)).is_none());
}

#[test]
fn points_far_off_the_map_are_behind_its_edge() {
    let grid = Grid::new(4096, 10, |_| Terrain::FLOOR);
    let inside = Vec2::new(4090.0, 5.0);
    for far in [1e4, 1e9, 1e30, f32::MAX, f32::INFINITY] {
        assert_eq!(raycast(&grid, inside, Vec2::new(-far, 5.0)).unwrap().point, Vec2::new(0.0, 5.0));
        let hit = raycast(&grid, inside, inside + far).unwrap();
        assert!(hit.point.abs_diff_eq(inside + 5.0, 1e-2), "{hit:?}");
        for outside in [Vec2::splat(far), Vec2::new(5.0, -far), Vec2::NAN] {
            assert!(!line_of_sight(&grid, inside, outside) && !line_of_sight(&grid, outside, outside));
            assert!(sight_blocker(&grid, inside, outside).is_some() && raycast(&grid, outside, inside).is_some());
        }
    }
}
