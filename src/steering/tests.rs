use fastrand::Rng;

use super::*;
use crate::nav::testing::drawn;
use crate::nav::{Terrain, cell_of};

const DT: f32 = 1.0 / 60.0;

fn random_vector(rng: &mut Rng, size: f32) -> Vec2 {
    (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * size
}

#[test]
fn every_velocity_is_finite_and_within_its_speed() {
    let numbers = [0.0, 1e-40, 1e-20, 0.5, 1.0, -1.0, 3.0, 1e20, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];
    let (mut rng, grid) = (Rng::with_seed(1), drawn(&["....", ".#..", "....", "...."]));
    for _ in 0..20_000 {
        let mut number = || numbers[rng.usize(..numbers.len())];
        let [a, b, c] = [(); 3].map(|()| Vec2::new(number(), number()));
        let [speed, size, mut heading] = [(); 3].map(|()| number());
        let velocities = [
            seek(a, b, speed),
            flee(a, b, speed),
            arrive(a, b, speed, size),
            pursue(a, b, c, speed),
            evade(a, b, c, speed),
            wander(&mut heading, a.x, size, speed),
            avoid_walls(&grid, a, b, size, speed),
            separate(a, size, [b, c], speed),
            cohere(a, [b, c], speed),
            align([b, c], speed),
        ];
        for velocity in velocities {
            let too_fast = velocity.as_dvec2().length() > f64::from(speed.abs()) * 1.001;
            assert!(velocity.is_finite() && !too_fast, "{velocities:?} from {a} {b} {c} {speed} {size}");
        }
        assert!(heading.is_finite());
    }
}

#[test]
fn on_the_spot_seekers_rest_and_fleers_run() {
    let pos = Vec2::new(2.0, 3.0);
    for velocity in [seek(pos, pos, 3.0), arrive(pos, pos, 3.0, 0.0), pursue(pos, pos, Vec2::X, 3.0)] {
        assert_eq!(velocity, Vec2::ZERO);
    }
    assert_eq!([flee(pos, pos, 3.0).length(), evade(pos, pos, Vec2::ZERO, 3.0).length()], [3.0; 2]);
    assert_eq!([separate(pos, 1.0, [], 3.0), cohere(pos, [], 3.0), align([], 3.0)], [Vec2::ZERO; 3]);
}

#[test]
fn arriving_settles_without_passing_the_target() {
    let (mut pos, target) = (Vec2::ZERO, Vec2::new(6.0, 0.0));
    for _ in 0..600 {
        pos += arrive(pos, target, 4.0, 2.0) * DT;
        assert!(pos.x <= target.x);
    }
    assert!(pos.distance(target) < 1e-3);
}

#[test]
fn pursuing_catches_sooner_than_seeking() {
    let (rng, mut totals) = (&mut Rng::with_seed(1), [0; 2]);
    for _ in 0..100 {
        let (start, vel) = (random_vector(rng, 8.0), random_vector(rng, 2.0));
        let [pursuing, seeking] = [vel, Vec2::ZERO].map(|expected| {
            let mut gap = start;
            let caught = (0..3000).position(|_| {
                gap += (vel - pursue(Vec2::ZERO, gap, expected, 3.5)) * DT;
                gap.length() < 0.1
            });
            caught.expect("the faster one catches up")
        });
        assert!(pursuing <= seeking + 1, "{start} {vel}");
        totals = [totals[0] + pursuing, totals[1] + seeking];
    }
    assert!(totals[0] < totals[1], "{totals:?}");
}

#[test]
fn evading_never_runs_at_the_threat() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..2000 {
        let (threat, vel) = (random_vector(rng, 5.0), random_vector(rng, 30.0));
        assert!(evade(Vec2::ZERO, threat, vel, 2.0).dot(threat) < 0.0, "{threat} {vel}");
    }
}

#[test]
fn wandering_drifts_as_much_at_any_time_step() {
    let rng = &mut Rng::with_seed(1);
    for steps in [10, 60, 240] {
        let mut turn_in_a_second = || {
            let mut heading = 0.0;
            (0..steps).for_each(|_| _ = wander(&mut heading, rng.f32() * 2.0 - 1.0, 1.0 / steps as f32, 1.0));
            heading
        };
        let spread = ((0..500).map(|_| turn_in_a_second().powi(2)).sum::<f32>() / 500.0).sqrt();
        assert!((spread - WANDER_DRIFT).abs() < 0.15, "{spread} in {steps} steps");
    }
}

#[test]
fn avoiding_walls_keeps_a_moving_body_off_them() {
    let grid = Grid::new(16, 12, |cell| if cell / 2 == (4, 3).into() { Terrain::WALL } else { Terrain::FLOOR });
    for degrees in (0..360).step_by(3) {
        let (mut pos, mut vel) = (Vec2::new(4.0, 7.0), Vec2::from_angle((degrees as f32).to_radians()) * 3.0);
        for _ in 0..1200 {
            vel = (vel + avoid_walls(&grid, pos, vel, 0.375, 3.0) * 0.3).normalize() * 3.0;
            pos += vel * DT;
            assert!(grid.is_walkable(cell_of(pos)), "from {degrees} degrees it reached {pos}");
        }
    }
}

#[test]
fn the_nearer_neighbour_decides_which_way_to_separate() {
    let away = separate(Vec2::ZERO, 2.0, [Vec2::new(0.5, 0.0), Vec2::new(-1.5, 0.0), Vec2::ZERO], 4.0);
    assert_eq!(away, Vec2::new(-2.0, 0.0));
}
