use fastrand::Rng;

use super::*;
use crate::nav::Terrain;
use crate::nav::testing::*;

const EIGHT_WAY: PathOptions = PathOptions { diagonal: true, radius: 0.0, max_nodes: None };
const FOUR_WAY: PathOptions = PathOptions { diagonal: false, ..EIGHT_WAY };

fn find(grid: &Grid, from: (i32, i32), to: (i32, i32), options: PathOptions) -> Result<Path, NoPath> {
    Pathfinder::default().find(grid, from.into(), to.into(), options)
}

fn assert_legal(grid: &Grid, path: &Path, from: Cell, to: Cell, options: PathOptions) {
    assert_eq!((path.cells.first(), path.cells.last()), (Some(&from), Some(&to)));
    let mut cost = 0.0;
    for &[a, b] in path.cells.array_windows() {
        let step = (b - a).abs();
        assert!(step.max_element() == 1 && (options.diagonal || step.min_element() == 0), "a step from {a} to {b}");
        let swept = [b, a.with_x(b.x), a.with_y(b.y)];
        assert!(swept.iter().all(|&cell| has_room(grid, cell, options.radius)), "a wall between {a} and {b}");
        cost += cost_between(grid, a, b);
    }
    assert!((cost - path.cost).abs() <= 1e-9 * cost, "the steps cost {cost}, not {}", path.cost);
}

/// One pathfinder serves every grid, and tiles change between its searches.
fn assert_optimal(seeds: u64, costs: &[f32], diagonal: bool, radii: &[f32]) {
    assert_optimal_on(|rng| random_grid(rng, costs), seeds, costs, diagonal, radii);
}

fn assert_optimal_on(make: impl Fn(&mut Rng) -> Grid, seeds: u64, costs: &[f32], diagonal: bool, radii: &[f32]) {
    let (mut pathfinder, mut found) = (Pathfinder::default(), 0);
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let mut grid = make(rng);
        for _ in 0..3 {
            let options = PathOptions { diagonal, radius: radii[rng.usize(..radii.len())], max_nodes: None };
            let from = random_cell(rng, &grid);
            let from = grid.nearest_walkable(from, options.radius).unwrap_or(from);
            let cheapest = dijkstra(&grid, from, diagonal, options.radius);
            for _ in 0..12 {
                let to = random_cell(rng, &grid);
                let best = cheapest[grid.index(to)];
                if let Ok(path) = pathfinder.find(&grid, from, to, options) {
                    assert_legal(&grid, &path, from, to, options);
                    assert!((path.cost / best - 1.0).abs() < 1e-9 || from == to, "seed {seed}: {path:?}, not {best}");
                    found += 1;
                } else {
                    assert_eq!((best, pathfinder.expanded()), (f64::INFINITY, 0), "seed {seed}: {from} to {to}");
                }
            }
            for _ in 0..rng.u8(..20) {
                grid.set(random_cell(rng, &grid), random_terrain(rng, 0.5, costs));
            }
        }
    }
    assert!(found > seeds * 5, "only {found} paths were checked");
}

#[test]
fn eight_way_paths_are_optimal() {
    assert_optimal(400, &[1.0], true, &[0.0, 0.49, 0.5]);
    assert_optimal(30, &[2.5], true, &[0.0]);
}

#[test]
fn four_way_paths_are_optimal() {
    assert_optimal(100, &[1.0], false, &[0.0]);
}

#[test]
fn paths_over_costs_are_optimal() {
    let mixes: [&[f32]; 4] = [&[1.0, 1.0, 3.0], &[0.1, 0.3, 1.0, 7.7], &[1.0, 1.0001, 1.001], &[1e-6, 1.0, 500.0, 1e6]];
    for costs in mixes {
        assert_optimal(50, costs, true, &[0.0]);
        assert_optimal(25, costs, false, &[0.0]);
    }
}

/// Uniform ground with a few patches of other costs.
fn patchy_grid(rng: &mut Rng, costs: &[f32]) -> Grid {
    let walls = rng.f32() * 0.2;
    let mut grid = Grid::new(rng.i32(40..70), 40, |_| random_terrain(rng, walls, &[1.0]));
    for _ in 0..3 {
        let (middle, reach, terrain) = (random_cell(rng, &grid), rng.i32(0..6), floor(costs[rng.usize(..costs.len())]));
        cells_of(&grid)
            .filter(|cell| (cell - middle).abs().max_element() <= reach)
            .for_each(|cell| grid.set(cell, terrain));
    }
    grid
}

#[test]
fn paths_that_jump_between_patches_are_optimal() {
    let costs = [0.3, 1.0, 1.1, 3.0, 30.0];
    let make = |rng: &mut Rng| patchy_grid(rng, &costs);
    let jumps =
        |&seed: &u64| Algorithm::choose(&make(&mut Rng::with_seed(seed)), EIGHT_WAY) == Algorithm::WeightedJumpPoint;
    assert!((0..20).filter(jumps).count() > 15);
    assert_optimal_on(make, 60, &costs, true, &[0.0, 0.0, 0.9]);
}

#[test]
fn landmarks_save_work_and_change_no_path() {
    let mixes: [&[f32]; 3] = [&[1.0, 1.0, 2.0, 5.0], &[0.1, 0.3, 7.7], &[1.0, 1.001, 900.0]];
    for seed in 0..9 {
        let rng = &mut Rng::with_seed(seed);
        let grid = Grid::new(40, 30, |_| random_terrain(rng, 0.08, mixes[seed as usize % 3]));
        let options = [EIGHT_WAY, FOUR_WAY, PathOptions { radius: 0.9, ..EIGHT_WAY }][seed as usize / 3];
        let (mut used, mut work) = (Pathfinder::default(), [0, 0]);
        for _ in 0..60 {
            let (from, to, mut fresh) = (random_cell(rng, &grid), random_cell(rng, &grid), Pathfinder::default());
            used.begin(&grid, from, to, options);
            let in_slices = std::iter::repeat_with(|| used.resume(&grid, &mut 50)).find_map(|result| result);
            assert_eq!(in_slices, Some(fresh.find(&grid, from, to, options)), "seed {seed}: {from} to {to}");
            work = [work[0] + used.expanded(), work[1] + fresh.expanded()];
        }
        assert!(work[0] < work[1], "seed {seed}: {work:?}");
    }
}

#[test]
fn landmarks_in_one_region_do_not_slow_searches_in_another() {
    let rng = &mut Rng::with_seed(1);
    let grid =
        Grid::new(61, 30, |cell| if cell.x == 30 { Terrain::WALL } else { random_terrain(rng, 0.0, &[1.0, 2.0]) });
    let mut used = Pathfinder::default();
    for _ in 0..30 {
        used.find(&grid, Cell::new(0, 0), Cell::new(29, 29), EIGHT_WAY).unwrap();
    }
    assert!(used.algorithm == Algorithm::Alt);
    let (from, to, mut fresh) = (Cell::new(40, 15), Cell::new(50, 15), Pathfinder::default());
    assert_eq!(used.find(&grid, from, to, EIGHT_WAY), fresh.find(&grid, from, to, EIGHT_WAY));
    assert_eq!(used.expanded(), fresh.expanded());
}

#[test]
fn wide_paths_are_optimal() {
    let radii = [0.51, 0.9, 1.0, 1.4, 2.0, 2.5];
    assert_optimal(150, &[1.0], true, &radii);
    assert_optimal(50, &[0.5, 2.0], true, &radii);
    assert_optimal(50, &[1.0], false, &radii);
}

#[test]
fn a_long_detour_is_optimal() {
    // Its runs are longer than the queue's ring of buckets.
    let grid = Grid::new(1500, 3, |cell| if cell.y == 1 && cell.x < 1499 { Terrain::WALL } else { Terrain::FLOOR });
    for options in [EIGHT_WAY, FOUR_WAY] {
        assert_eq!(find(&grid, (0, 0), (0, 2), options).unwrap().cost, 3000.0);
    }
}

#[test]
fn a_road_is_worth_a_detour_and_mud_is_not_crossed() {
    let mut grid = drawn(&[".......", "...9...", "......."]);
    assert!(!find(&grid, (0, 1), (6, 1), FOUR_WAY).unwrap().cells.contains(&Cell::new(3, 1)));
    (0..7).for_each(|x| grid.set(Cell::new(x, 2), floor(0.25)));
    assert_eq!(find(&grid, (0, 0), (6, 0), FOUR_WAY).unwrap().cost, 1.0 + 0.625 + 1.5 + 0.625 + 1.0);
}

#[test]
fn no_path_passes_between_walls_that_touch_at_a_corner() {
    assert_eq!(find(&drawn(&[".#", "#."]), (0, 0), (1, 1), EIGHT_WAY), Err(NoPath::Unreachable));
    assert_eq!(find(&drawn(&[".#", ".."]), (0, 0), (1, 1), EIGHT_WAY).unwrap().cost, 2.0);
}

#[test]
fn blocked_ends_are_named() {
    let grid = drawn(&[".#."]);
    for blocked in [(1, 0), (-1, 0), (0, 1), (i32::MAX, i32::MIN)] {
        assert_eq!(find(&grid, blocked, (0, 0), EIGHT_WAY), Err(NoPath::StartBlocked));
        assert_eq!(find(&grid, (0, 0), blocked, EIGHT_WAY), Err(NoPath::GoalBlocked));
    }
    for radius in [0.6, 64.0, 1e9, f32::INFINITY] {
        assert_eq!(find(&grid, (0, 0), (0, 0), PathOptions { radius, ..EIGHT_WAY }), Err(NoPath::StartBlocked));
    }
    assert_eq!(find(&Grid::new(0, 0, |_| Terrain::FLOOR), (0, 0), (0, 0), EIGHT_WAY), Err(NoPath::StartBlocked));
}

#[test]
fn a_path_to_its_own_start_is_one_cell() {
    let options = PathOptions { max_nodes: Some(0), ..EIGHT_WAY };
    for grid in [drawn(&["..."]), drawn(&[".5."])] {
        assert_eq!(find(&grid, (1, 0), (1, 0), options), Ok(Path { cells: vec![Cell::new(1, 0)], cost: 0.0 }));
    }
}

#[test]
fn a_wide_body_takes_the_wide_door() {
    let grid = drawn(&["...#...", ".......", "...#...", "...#...", ".......", ".......", "...#..."]);
    let door = |radius| {
        let path = find(&grid, (0, 1), (5, 1), PathOptions { radius, ..EIGHT_WAY })?;
        Ok(grid.stand_point(*path.cells.iter().find(|cell| cell.x == 3).unwrap(), radius).y)
    };
    assert_eq!((door(0.49), door(0.9)), (Ok::<_, NoPath>(1.5), Ok(5.0)));
    assert_eq!(find(&grid, (1, 1), (5, 1), PathOptions { radius: 1.1, ..EIGHT_WAY }), Err(NoPath::Unreachable));
}

#[test]
fn a_node_cap_is_kept_exactly() {
    let mut pathfinder = Pathfinder::default();
    for (grid, from, to, options) in solvable_cases() {
        let path = pathfinder.find(&grid, from, to, PathOptions { max_nodes: Some(usize::MAX), ..options });
        let needed = pathfinder.expanded();
        assert_eq!(pathfinder.find(&grid, from, to, PathOptions { max_nodes: Some(needed), ..options }), path);
        let too_few = PathOptions { max_nodes: Some(needed - 1), ..options };
        assert_eq!(pathfinder.find(&grid, from, to, too_few), Err(NoPath::NodeLimit));
        assert_eq!(pathfinder.expanded(), needed - 1);
    }
}

#[test]
fn earlier_searches_change_neither_the_path_nor_the_work() {
    // Large enough that the remembered scans overflow and are dropped on the way.
    let rng = &mut Rng::with_seed(1);
    let mut grid = Grid::new(300, 300, |_| random_terrain(rng, 0.08, &[1.0]));
    let mut used = Pathfinder::default();
    for query in 0..300 {
        if query % 140 == 0 {
            (0..50).for_each(|_| grid.set(random_cell(rng, &grid), Terrain::WALL));
        }
        let (from, to) = (random_cell(rng, &grid), random_cell(rng, &grid));
        let (options, mut fresh) = (PathOptions { radius: rng.f32() * 0.7, ..EIGHT_WAY }, Pathfinder::default());
        assert_eq!(used.find(&grid, from, to, options), fresh.find(&grid, from, to, options));
        assert_eq!(used.expanded(), fresh.expanded());
    }
}

#[test]
fn a_search_in_slices_gives_the_same_path_for_the_same_work() {
    for (grid, from, to, options) in solvable_cases() {
        let (mut whole, mut sliced) = (Pathfinder::default(), Pathfinder::default());
        sliced.begin(&grid, from, to, options);
        assert_eq!(sliced.resume(&grid, &mut 0), None);
        let mut spent = 0;
        let result = loop {
            let mut nodes = 3;
            let result = sliced.resume(&grid, &mut nodes);
            spent += 3 - nodes;
            match result {
                Some(result) => break result,
                None => assert_eq!(nodes, 0),
            }
        };
        assert_eq!((result, spent), (whole.find(&grid, from, to, options), whole.expanded()));
        assert!(whole.visited().eq(sliced.visited()) && whole.visited().any(|cell| cell == to));
    }
}

#[test]
fn open_ground_is_crossed_without_spreading() {
    let mut grid = Grid::new(200, 200, |_| Terrain::FLOOR);
    let mut pathfinder = Pathfinder::default();
    let mut nodes = |grid: &Grid, options| {
        pathfinder.find(grid, Cell::new(10, 10), Cell::new(190, 100), options).unwrap();
        pathfinder.expanded()
    };
    assert!(nodes(&grid, EIGHT_WAY) < 20);
    assert_eq!(nodes(&grid, FOUR_WAY), 270);
    grid.set(Cell::ZERO, floor(2.0));
    assert!(nodes(&grid, EIGHT_WAY) < 20, "mud that is out of the way changes nothing");
    grid.set(Cell::new(50, 50), floor(2.0));
    assert!(nodes(&grid, EIGHT_WAY) < 60, "nor does much that is in the way");
}

#[test]
fn costs_that_differ_by_a_hair_do_not_multiply_the_work() {
    let rng = &mut Rng::with_seed(1);
    let grid = Grid::new(100, 100, |_| floor(1.0 + rng.f32() * 1e-4));
    let mut pathfinder = Pathfinder::default();
    for options in [EIGHT_WAY, FOUR_WAY] {
        pathfinder.find(&grid, Cell::ZERO, Cell::new(99, 50), options).unwrap();
        assert!(pathfinder.expanded() < 100 * 100, "{} nodes", pathfinder.expanded());
    }
}

fn solvable_cases() -> impl Iterator<Item = (Grid, Cell, Cell, PathOptions)> {
    let case = |seed| {
        let rng = &mut Rng::with_seed(seed);
        let grid = random_grid(rng, if seed % 3 == 0 { &[1.0, 4.0] } else { &[1.0] });
        let (from, to) = (random_cell(rng, &grid), random_cell(rng, &grid));
        let options = if seed % 4 == 0 { FOUR_WAY } else { EIGHT_WAY };
        (from != to && grid.connected(from, to, 0.0)).then_some((grid, from, to, options))
    };
    (0..).filter_map(case).take(80)
}
