use std::sync::Arc;

use fastrand::Rng;
use glam::Vec2;

use super::testing::{find_all_links, footholds, grid_of, random_params, random_rows};
use super::*;
use crate::nav::{Cell, Grid, Terrain};

const PLAIN: MovementParams = MovementParams {
    radius: 0.375,
    speed: 4.0,
    acceleration: f32::INFINITY,
    jump_height: 3.0,
    gravity: 30.0,
    grid: crate::nav::GridId::MAP,
};
const JUMP: Controls = Controls { velocity: Vec2::ZERO, jump: true, stop_jump: false };

fn standing(grid: &Grid, params: MovementParams, x: i32, y: i32) -> Body {
    params.collider(grid).foothold(Cell::new(x, y)).unwrap().body()
}

fn run(grid: &Grid, body: &mut Body, velocity: Vec2, ticks: u32) {
    (0..ticks).for_each(|_| body.step(grid, PLAIN, Controls::moving(velocity)));
}

/// Plans between two cells and, if there is a way, makes sure that the body gets there by following it.
fn gets_there(grid: &Grid, params: MovementParams, from: (i32, i32), to: (i32, i32)) -> bool {
    let [from, to] = [from, to].map(|cell| params.collider(grid).foothold(cell.into()).unwrap());
    let mut search = Search::new(params, from, SearchGoal::Reach(to.cell));
    let plan = search.resume(grid, &mut LinkCache::default(), usize::MAX, &mut 0).unwrap();
    let complete = plan.complete;
    let (mut follower, mut body) = (PathFollower::new(Arc::new(plan)), from.body());
    for _ in 0..if complete { 3000 } else { 0 } {
        let controls = follower.controls(grid, &body, params.speed, to.pos.x).expect("the plan works");
        body.step(grid, params, controls);
    }
    assert_eq!(body.pos.distance(to.pos) < 0.01, complete, "{params:?} {body:?}");
    complete
}

#[test]
fn a_jump_peaks_at_jump_height_and_letting_go_makes_it_lower() {
    let grid = grid_of(&["."; 120]);
    for (jump_height, gravity) in [(3.0, 30.0), (0.5, 9.0), (100.0, 50.0), (4.25, 900.0)] {
        let params = MovementParams { jump_height, gravity, ..PLAIN };
        let peak = |let_go| {
            let mut body = standing(&grid, params, 0, 119);
            let floor = body.pos.y;
            let heights = (0..600).map(|tick| {
                body.step(&grid, params, Controls { jump: tick == 0, stop_jump: tick >= let_go, ..JUMP });
                floor - body.pos.y
            });
            heights.fold(0.0, f32::max)
        };
        assert!((peak(600) - jump_height).abs() < 0.005, "{} for {jump_height}", peak(600));
        assert!(peak(1) < jump_height * 0.6);
    }
}

#[test]
fn a_jump_works_just_after_leaving_a_ledge_and_just_before_landing() {
    let grid = grid_of(&["......", "......", "#.....", "#.....", "#.....", "#....."]);
    for (wait, works) in [(0, true), (4, true), (8, false)] {
        let mut body = standing(&grid, PLAIN, 0, 1);
        while body.footing == Footing::Ground {
            run(&grid, &mut body, Vec2::X, 1);
        }
        run(&grid, &mut body, Vec2::ZERO, wait);
        body.step(&grid, PLAIN, JUMP);
        assert_eq!(body.vel.y < 0.0, works, "{wait} ticks after the ledge");
    }
    // A fall of 3.75 tiles takes half a second.
    for (press, works) in [(27, true), (15, false)] {
        let mut body = Body::at(PLAIN.collider(&grid), Vec2::new(3.5, 6.0 - 0.375 - 3.75));
        run(&grid, &mut body, Vec2::ZERO, press);
        body.step(&grid, PLAIN, JUMP);
        run(&grid, &mut body, Vec2::ZERO, 35 - press);
        assert_eq!(body.vel.y < 0.0, works, "pressed in tick {press}");
    }
}

#[test]
fn platforms_are_passed_from_below_and_on_request_and_ladders_end_at_their_top() {
    let grid = grid_of(&["...", "...", "-.H", "..H"]);
    let mut body = standing(&grid, PLAIN, 0, 3);
    body.step(&grid, PLAIN, JUMP);
    run(&grid, &mut body, Vec2::ZERO, 90);
    assert_eq!((body.pos.y, body.footing), (1.625, Footing::Ground));
    run(&grid, &mut body, Vec2::Y, 1);
    run(&grid, &mut body, Vec2::ZERO, 60);
    assert_eq!(body.pos.y, 3.625);

    let mut body = standing(&grid, PLAIN, 2, 3);
    run(&grid, &mut body, -Vec2::Y, 30);
    run(&grid, &mut body, Vec2::ZERO, 60);
    assert!((body.pos.y - 3.125).abs() < 0.001 && body.footing == Footing::Ladder, "it hangs on: {body:?}");
    run(&grid, &mut body, -Vec2::Y * 7.0, 60);
    assert_eq!((body.pos.y, body.footing), (1.625, Footing::Ground));
}

#[test]
fn slow_ground_slows_what_wades_in_it_or_stands_on_it() {
    let mut on_top = grid_of(&["....", "####"]);
    (0..4).for_each(|x| on_top.set(Cell::new(x, 1), Terrain { cost: 3.0, ..Terrain::WALL }));
    for grid in [grid_of(&["~~~~", "####"]), on_top] {
        let mut body = standing(&grid, PLAIN, 0, 0);
        run(&grid, &mut body, Vec2::X * 3.0, 60);
        assert!((body.pos.x - 1.5).abs() < 0.001);
    }
}

#[test]
fn no_controls_put_a_body_in_a_wall() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let grid = grid_of(&random_rows(&mut rng, 30, 16));
        let params = random_params(&mut rng);
        let mut body = footholds(&grid, params)[0].body();
        for _ in 0..100 {
            let velocity = Vec2::new(rng.f32() - 0.5, rng.i8(-1..2).into()) * [5.0, 20.0, 2000.0][rng.usize(..3)];
            let controls = Controls { velocity, jump: rng.bool(), stop_jump: rng.bool() };
            for _ in 0..rng.u8(1..20) {
                body.step(&grid, params, controls);
                let reach = params.radius - 0.002;
                let [low, high] = [-reach, reach].map(|reach| (body.pos + reach).floor().as_ivec2());
                assert!((low.y..=high.y).all(|y| (low.x..=high.x).all(|x| grid.is_walkable(Cell::new(x, y)))));
            }
        }
    }
}

#[test]
fn a_ledge_is_in_reach_exactly_up_to_jump_height() {
    // The low ledge is near the origin and the high one far from it, where rounding is coarse.
    for (height, floor) in [(3, 10), (4, 10), (3, 1000), (4, 1000)] {
        let wall = |cell: Cell| cell.x >= 6 && cell.y > floor - height;
        let grid = Grid::new(12, floor + 1, |cell| if wall(cell) { Terrain::WALL } else { Terrain::FLOOR });
        for radius in [0.1, 0.375, 0.5, 0.9, 1.4] {
            for (speed, acceleration) in [(0.5, f32::INFINITY), (4.0, 5.0), (9.0, 40.0), (100.0, f32::INFINITY)] {
                let params = MovementParams { radius, speed, acceleration, ..PLAIN };
                assert_eq!(gets_there(&grid, params, (2, floor), (9, floor - height)), height == 3, "{params:?}");
            }
        }
    }
}

#[test]
fn a_body_takes_a_run_at_a_gap_that_it_cannot_clear_from_rest() {
    let mut rows = vec!["...................."; 5];
    rows.extend(["#######......#######"; 6]);
    // At 8 tiles/s², the 0.9 s of a jump from rest cover 3.2 tiles.
    assert!(gets_there(&grid_of(&rows), MovementParams { speed: 7.0, acceleration: 8.0, ..PLAIN }, (6, 4), (18, 4)));
    assert!(!gets_there(&grid_of(&rows), MovementParams { speed: 3.0, ..PLAIN }, (6, 4), (18, 4)));
}

#[test]
fn plans_go_round_overhangs_up_ladders_and_through_hatches_that_fit() {
    let overhang = grid_of(&["......", "......", "####..", "......", "......"]);
    assert!(gets_there(&overhang, PLAIN, (0, 4), (0, 1)));
    let hatch = grid_of(&[".....", ".....", "##H##", "..H..", "..H..", "..H..", "..H.."]);
    assert!(gets_there(&hatch, MovementParams { jump_height: 0.0, radius: 0.5, ..PLAIN }, (0, 6), (4, 1)));
    assert!(gets_there(&hatch, MovementParams { jump_height: 0.0, ..PLAIN }, (4, 1), (0, 6)));
    assert!(!gets_there(&hatch, MovementParams { radius: 0.6, ..PLAIN }, (0, 6), (4, 1)));
}

#[test]
fn a_changed_tile_renews_the_links_near_it_and_no_others() {
    let mut rng = Rng::with_seed(7);
    let mut grid = grid_of(&random_rows(&mut rng, 200, 24));
    let mut link_cache = LinkCache::default();
    let (_, at_first) = find_all_links(&grid, PLAIN, &mut link_cache);
    assert_eq!(find_all_links(&grid, PLAIN, &mut link_cache).1, 0, "nothing is found twice");
    for _ in 0..8 {
        let cell = Cell::new(rng.i32(0..200), rng.i32(0..24));
        grid.set(cell, if grid.is_walkable(cell) { Terrain::WALL } else { Terrain::FLOOR });
        assert!(find_all_links(&grid, PLAIN, &mut link_cache).1 < at_first / 2);
        for hold in footholds(&grid, PLAIN) {
            assert_eq!(link_cache.links(&grid, PLAIN, hold, &mut 0), links::find_links(&grid, PLAIN, hold).links);
        }
    }
}

#[test]
fn a_search_spread_over_many_calls_finds_the_same_plan() {
    let grid = grid_of(&random_rows(&mut Rng::with_seed(3), 60, 20));
    let holds = footholds(&grid, PLAIN);
    let plan = |budget: usize| {
        let (mut search, mut link_cache) =
            (Search::new(PLAIN, holds[0], SearchGoal::Reach(holds[holds.len() - 1].cell)), LinkCache::default());
        let (calls, plan) =
            (1..).find_map(|calls| Some((calls, search.resume(&grid, &mut link_cache, budget, &mut 0)?))).unwrap();
        (calls, plan.footholds().collect::<Vec<_>>())
    };
    assert!(plan(10).0 > 10);
    assert_eq!(plan(10).1, plan(usize::MAX).1);
}
