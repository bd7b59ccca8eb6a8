use fastrand::Rng;

use super::*;
use crate::nav::cell_of;
use crate::nav::testing::*;

const RADII: [f32; 6] = [0.0, 0.5, 0.6, 1.0, 1.3, 2.0];

/// Each grid is checked, changed, and checked again, so that anything stale would show.
fn check_grids(mut check: impl FnMut(&Grid, f32, &mut Rng)) {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let (mut grid, radius) = (random_grid(rng, &[1.0]), RADII[seed as usize % RADII.len()]);
        for _ in 0..3 {
            check(&grid, radius, rng);
            for _ in 0..rng.u8(1..30) {
                grid.set(random_cell(rng, &grid), random_terrain(rng, 0.5, &[1.0]));
            }
        }
    }
}

#[test]
fn a_body_fits_where_its_square_is_clear() {
    check_grids(|grid, radius, _| {
        for cell in cells_of(grid).flat_map(|cell| [cell - 1, cell + 1]) {
            assert_eq!(grid.fits(cell, radius), has_room(grid, cell, radius), "{cell}, radius {radius}");
        }
    });
}

#[test]
fn a_very_wide_body_fits_only_the_middle() {
    let grid = Grid::new(129, 128, |_| Terrain::FLOOR);
    let fitting: Vec<_> = cells_of(&grid).filter(|&cell| grid.fits(cell, 64.0)).collect();
    assert_eq!(fitting, [Cell::new(63, 63), Cell::new(64, 63)]);
}

#[test]
fn a_body_clear_of_walls_fits_its_stand_cell() {
    check_grids(|grid, radius, rng| {
        for _ in 0..50 {
            let (pos, radius) = (random_cell(rng, grid).as_vec2() + Vec2::new(rng.f32(), rng.f32()), radius.max(0.1));
            let (low, high) = (cell_of(pos - radius), cell_of(pos + radius));
            let clear = (low.y..=high.y).all(|y| (low.x..=high.x).all(|x| grid.is_walkable(Cell::new(x, y))));
            assert!(!clear || grid.fits(grid.stand_cell(pos, radius), radius), "{pos}, radius {radius}");
        }
    });
}

#[test]
fn cells_are_connected_when_a_flood_joins_them() {
    check_grids(|grid, radius, rng| {
        let from = random_cell(rng, grid);
        for (cell, cost) in cells_of(grid).zip(dijkstra(grid, from, true, radius)) {
            assert_eq!(grid.connected(from, cell, radius), cost.is_finite(), "{from} to {cell}, radius {radius}");
        }
    });
}

#[test]
fn the_nearest_cells_are_those_of_a_full_scan() {
    check_grids(|grid, radius, rng| {
        let from = random_cell(rng, grid);
        let far = Cell::new(rng.i32(..), rng.i32(..));
        for goal in [random_cell(rng, grid), random_cell(rng, grid) * 3 - 20, far, Cell::MIN, Cell::MAX] {
            let distance = |cell: &Cell| (cell.as_i64vec2() - goal.as_i64vec2()).abs().as_u64vec2().length_squared();
            let nearest = cells_of(grid).filter(|&cell| grid.fits(cell, radius)).min_by_key(distance);
            assert_eq!(grid.nearest_walkable(goal, radius), nearest, "{goal}");
            let nearest = cells_of(grid).filter(|&cell| grid.connected(from, cell, radius)).min_by_key(distance);
            assert_eq!(grid.nearest_connected(from, goal, radius), nearest, "{from} to {goal}");
        }
    });
}

#[test]
fn the_revision_follows_real_changes() {
    let mut grid = drawn(&["..", ".#"]);
    let mut seen = vec![grid.revision()];
    grid.set(Cell::new(1, 1), Terrain::WALL);
    grid.set(Cell::new(2, 0), Terrain::FLOOR);
    assert_eq!(grid.revision(), seen[0]);
    for terrain in [floor(2.0), Terrain::WALL, Terrain { ladder: true, ..Terrain::FLOOR }] {
        grid.set(Cell::ZERO, terrain);
        assert!(!seen.contains(&grid.revision()));
        seen.push(grid.revision());
    }
    grid.set(Cell::ZERO, Terrain::WALL);
    assert_eq!(grid.revision(), drawn(&["#.", ".#"]).revision());
    assert!(!seen.contains(&drawn(&["...#"]).revision()) && !seen.contains(&drawn(&["..", "#."]).revision()));
}

#[test]
fn borders_kept_through_changes_are_those_of_a_new_grid() {
    for seed in 0..40 {
        let (rng, costs) = (&mut Rng::with_seed(seed), [1.0, 1.0, 1.0, 2.0]);
        let mut grid = Grid::new(rng.i32(1..6), rng.i32(1..6), |_| Terrain::FLOOR);
        for _ in 0..30 {
            grid.set(random_cell(rng, &grid), random_terrain(rng, 0.3, &costs));
            let new = Grid::new(grid.width(), grid.height(), |cell| grid.terrain(cell));
            assert_eq!((grid.borders.count, grid.walkable_count), (new.borders.count, new.walkable_count));
            assert!(cells_of(&grid).all(|cell| grid.borders.contains(cell) == new.borders.contains(cell)));
        }
    }
}

#[test]
fn a_copy_does_not_share_changes() {
    let grid = drawn(&["...", "..."]);
    assert!(grid.connected(Cell::ZERO, Cell::X, 0.9));
    let mut copy = grid.clone();
    copy.set(Cell::new(2, 0), Terrain::WALL);
    assert!(grid.connected(Cell::ZERO, Cell::X, 0.9) && !copy.connected(Cell::ZERO, Cell::X, 0.9));
}

#[test]
fn senseless_costs_are_clamped() {
    let costs = [0.0, -3.0, f32::INFINITY, f32::NAN];
    let grid = Grid::new(4, 1, |cell| floor(costs[cell.x as usize]));
    assert_eq!(cells_of(&grid).map(|cell| grid.terrain(cell).cost).collect::<Vec<_>>(), [1e-6, 1e-6, 1e6, 1.0]);
}

#[test]
fn cell_of_rounds_down() {
    for value in [0.0, -0.0, 0.999_999, 1.0, -1e-30, -1.0, -1.5, 4095.9, 3e9, -3e9, f32::MAX, f32::NEG_INFINITY] {
        assert_eq!(cell_of(Vec2::splat(value)), Cell::splat(value.floor() as i32), "{value}");
    }
}
