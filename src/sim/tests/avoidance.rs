//! Agents that cross in the open turn aside in time.

use std::f32::consts::TAU;

use super::*;

/// What became of agents that each walked to a goal of their own.
struct Crossing {
    /// As multiples of a straight walk, the earliest first.
    arrivals: Vec<f32>,
    /// As a share of a body's width.
    deepest_overlap: f32,
}

fn cross(stage: &mut Stage, journeys: &[(Vec2, Vec2)]) -> Crossing {
    let walkers: Vec<_> = journeys.iter().map(|&(from, to)| (stage.add(from, Stats::default()), from, to)).collect();
    let (mut on_their_way, mut arrivals, mut nearest) = (walkers.clone(), Vec::new(), 0.75_f32);
    while !on_their_way.is_empty() {
        assert!(stage.world().tick() < 6000, "{} never arrive", on_their_way.len());
        stage.sim.think(&mut |world: &World, navigator: &mut Navigator, commands: &mut Commands| {
            walkers.iter().for_each(|&(id, _, to)| commands.intend(id, go(to, 3.0)));
            let arrived = on_their_way.extract_if(.., |&mut (id, _, to)| {
                navigator.progress(world, world.agent(id).unwrap(), Target::Point(to)) == Progress::Arrived
            });
            arrivals.extend(arrived.map(|(_, from, to)| 3.0 * DT * world.tick() as f32 / from.distance(to)));
        });
        stage.sim.navigate(stage.budget);
        stage.sim.advance();

        let mut places: Vec<_> = stage.world().agents().skip(1).map(|agent| agent.pos).collect();
        places.sort_by(|a, b| a.x.total_cmp(&b.x));
        for (index, a) in places.iter().enumerate() {
            let beside = places[index + 1..].iter().take_while(|b| b.x - a.x < 0.75);
            nearest = beside.map(|b| a.distance(*b)).fold(nearest, f32::min);
        }
    }
    arrivals.sort_by(f32::total_cmp);
    Crossing { arrivals, deepest_overlap: 1.0 - nearest / 0.75 }
}

fn circle(count: usize, radius: f32) -> Crossing {
    let middle = Vec2::splat(radius + 10.0);
    let journey = |index| {
        let offset = radius * crate::trig::direction(TAU * index as f32 / count as f32);
        (middle + offset, middle - offset)
    };
    let side = 2 * middle.x as i32;
    cross(&mut Stage::new(open(side, side)), &(0..count).map(journey).collect::<Vec<_>>())
}

#[test]
fn a_circle_of_250_crosses_as_well_as_with_rvo2() {
    let Crossing { arrivals, deepest_overlap } = circle(250, 50.0);
    assert!(arrivals[125] <= 1.35 && arrivals[249] <= 1.6, "{} and {}", arrivals[125], arrivals[249]);
    assert!(deepest_overlap < 0.1, "{deepest_overlap}");
}

#[test]
fn a_few_cross_at_any_angle_without_touching() {
    for count in [2, 3, 4, 6] {
        let Crossing { arrivals, deepest_overlap } = circle(count, 6.0);
        assert!(arrivals[count - 1] < 1.2 && deepest_overlap < 0.01, "{count}: {arrivals:?}, {deepest_overlap}");
    }
}

#[test]
fn two_that_meet_head_on_each_turn_right_while_still_apart() {
    let mut stage = Stage::new(open(20, 9));
    let [east, west] = [at(2, 4), at(17, 4)].map(|pos| stage.add(pos, Stats::default()));
    while stage.pos(east).distance(stage.pos(west)) > 1.5 {
        stage.tick(|commands| {
            commands.intend(east, go(at(17, 4), 3.0));
            commands.intend(west, go(at(2, 4), 3.0));
        });
    }
    assert!(stage.pos(east).y > 4.6 && stage.pos(west).y < 4.4, "{} and {}", stage.pos(east), stage.pos(west));
}

#[test]
fn one_that_stands_is_passed_without_being_touched() {
    let mut stage = Stage::new(open(20, 9));
    let [walker, stander] = [at(2, 4), at(10, 4)].map(|pos| stage.add(pos, Stats::default()));
    let trail = stage.walk(walker, Target::Point(at(17, 4)), 3.0);
    assert!(trail.iter().all(|pos| pos.distance(at(10, 4)) > 0.76) && length_of(&trail) < 15.3);
    assert_eq!(stage.pos(stander), at(10, 4));
}

#[test]
fn nobody_turns_aside_for_one_behind_a_wall_or_off_its_line() {
    let trail = |stats| {
        let mut stage = Stage::new(level_of(20, 9, |x, y| if x == 14 && y > 0 { '#' } else { '.' }));
        for pos in [at(15, 4), at(8, 5)] {
            stage.add(pos, Stats::default());
        }
        let walker = stage.add(at(2, 4), stats);
        stage.trail(walker, Intent::Patrol { speed: 3.0 }, 400)
    };
    assert_eq!(trail(Stats::default()), trail(ghostly()));
}

#[test]
fn streams_pass_in_a_corridor_and_a_door_no_slower_than_by_contact_alone() {
    // The last number is the mean arrival when nobody looks ahead.
    for (height, door, count, by_contact) in [(3, 3, 20, 1.35), (21, 1, 15, 2.44)] {
        let mut mean = 0.0;
        for seed in 0..6 {
            let is_wall = |x, y| x == 20 && door < height && y != height / 2;
            let mut stage = Stage::new(level_of(41, height, |x, y| if is_wall(x, y) { '#' } else { '.' }));
            let mut rng = fastrand::Rng::with_seed(seed);
            let [a, b, c, d] = [1, 28, 28, 1].map(|left| {
                let mut places: Vec<_> = (0..12 * height).map(|index| at(left + index % 12, index / 12)).collect();
                rng.shuffle(&mut places);
                places
            });
            let journeys: Vec<_> = (0..count).flat_map(|index| [(a[index], b[index]), (c[index], d[index])]).collect();
            mean += cross(&mut stage, &journeys).arrivals.iter().sum::<f32>() / (12 * count) as f32;
        }
        assert!(mean <= by_contact, "{mean} through a way {door} wide");
    }
}

#[test]
fn a_large_crowd_moves_the_same_on_any_number_of_cores() {
    let run = || {
        let (mut stage, mut rng) = (Stage::new(open(80, 80)), fastrand::Rng::with_seed(1));
        let mut place = || 1.0 + 78.0 * vec2(rng.f32(), rng.f32());
        let crowd: Vec<_> = (0..5000).map(|_| (stage.add(place(), Stats::default()), place())).collect();
        for _ in 0..10 {
            stage.sim.think(&mut |_: &World, _: &mut Navigator, commands: &mut Commands| {
                crowd.iter().for_each(|&(id, goal)| commands.intend(id, go(goal, 3.0)));
            });
            stage.sim.navigate(stage.budget);
            stage.sim.advance();
        }
        stage.world().hash()
    };
    let inside_a_pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run);
    assert_eq!([inside_a_pool(1), inside_a_pool(5)], [run(); 2]);
}
