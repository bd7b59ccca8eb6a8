//! One agent moving to a target.

use super::*;

const BENDS: &str = "
    ....#.......
    .##.#.#####.
    .#..#.#...#.
    .#.##.#.#.#.
    .#......#...";

#[test]
fn a_clear_way_is_straight_and_needs_no_search() {
    let mut stage = Stage::new(open(20, 9));
    let foe = stage.add(at(1, 1), Stats::default());
    let trail = stage.walk(foe, Target::Point(vec2(17.2, 6.9)), 3.0);
    assert!((length_of(&trail) - at(1, 1).distance(vec2(17.2, 6.9))).abs() < 0.01);
    assert_eq!(stage.nodes_spent, 0);
}

#[test]
fn a_way_round_a_wall_is_pulled_straight_at_full_speed() {
    let mut stage = Stage::new(level_of(31, 12, |x, y| if x == 15 && y < 7 { '#' } else { '.' }));
    let foe = stage.add(at(1, 1), Stats::default());
    let trail = stage.walk(foe, Target::Point(at(29, 1)), 3.0);
    let by_the_corners = 2.0 * at(1, 1).distance(vec2(15.0, 7.375)) + 1.0;
    assert!(length_of(&trail) < by_the_corners * 1.02, "{} against {by_the_corners}", length_of(&trail));
    assert!(trail.len() as f32 <= length_of(&trail) / 3.0 * 60.0 + 4.0);
}

#[test]
fn every_size_and_speed_arrives_and_stays_still() {
    for radius in [0.01, 0.375, 0.49, 0.5] {
        for (speed, acceleration) in [(3.0, None), (100.0, None), (1000.0, None), (6.0, Some(4.0)), (30.0, Some(90.0))]
        {
            for diagonal in [true, false] {
                let mut stage = Stage::new(drawn(BENDS));
                let foe = stage.add(at(0, 4), Stats { radius, acceleration, diagonal, ..Stats::default() });
                stage.walk(foe, Target::Point(at(11, 2)), speed);
                for pos in stage.trail(foe, go(at(11, 2), speed), 30) {
                    assert_near(pos, at(11, 2), if acceleration.is_some() { 0.05 } else { 0.005 });
                }
            }
        }
    }
}

#[test]
fn limited_acceleration_does_not_overshoot() {
    let mut stage = Stage::new(open(40, 3));
    let foe = stage.add(at(1, 1), Stats { acceleration: Some(5.0), ..Stats::default() });
    let trail = stage.trail(foe, go(at(30, 1), 100.0), 330);
    assert!(trail.iter().all(|pos| pos.x < 30.505));
    assert_near(trail[329], at(30, 1), 0.005);
}

#[test]
fn a_wide_body_takes_the_wide_door() {
    let mut stage = Stage::new(level_of(11, 14, |x, y| if x == 5 && ![2, 11, 12].contains(&y) { '#' } else { '.' }));
    let foe = stage.add(at(2, 2), Stats { radius: 0.9, ..Stats::default() });
    let trail = stage.walk(foe, Target::Point(at(8, 2)), 3.0);
    assert!(trail.iter().any(|pos| pos.y > 11.5));
}

#[test]
fn slow_ground_is_walked_round_only_when_that_is_quicker() {
    for (width, is_crossed) in [(3, false), (15, true)] {
        let is_mud = |x: i32, y: i32| x / 2 == 3 && (y - 8).abs() <= width / 2;
        let mut stage = Stage::new(level_of(14, 17, |x, y| if is_mud(x, y) { '~' } else { '.' }));
        let foe = stage.add(at(1, 8), Stats::default());
        let trail = stage.walk(foe, Target::Point(at(12, 8)), 3.0);
        let ticks_in_mud = trail.iter().filter(|pos| is_mud(pos.x as i32, pos.y as i32)).count();
        assert_eq!(ticks_in_mud > 6, is_crossed, "{ticks_in_mud} ticks in mud {width} wide");
    }
}

#[test]
fn a_road_is_worth_a_detour() {
    let mut stage = Stage::new(level_of(30, 4, |_, y| if y == 3 { '-' } else { '.' }));
    let foe = stage.add(at(1, 1), Stats::default());
    assert!(stage.walk(foe, Target::Point(at(28, 1)), 3.0).len() < 27 * 20 * 2 / 3);
}

#[test]
fn four_ways_keeps_to_the_lanes_after_a_restless_target() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut stage = Stage::new(level_of(13, 13, |x, y| if x % 3 == 1 && y % 3 == 1 { '#' } else { '.' }));
    let ghost = stage.add(at(6, 6), Stats { diagonal: false, ..ghostly() });
    let mut trail = vec![stage.pos(ghost)];
    for _ in 0..100 {
        let target = vec2(random.f32(), random.f32()) * 15.0 - 1.0;
        trail.extend(stage.trail(ghost, go(target, 4.3), random.u32(1..60)));
    }
    for step in trail.windows(2) {
        assert!((step[1] - step[0]).abs().min_element() < 1e-4, "{step:?} is a diagonal");
        assert!((step[1].fract() - 0.5).abs().min_element() < 1e-3, "{} is off the lanes", step[1]);
    }
    assert!(length_of(&trail) > 0.85 * 4.3 * DT * trail.len() as f32);
}

#[test]
fn a_chaser_never_turns_back_and_ends_up_touching() {
    for diagonal in [true, false] {
        let mut stage = Stage::new(level_of(40, 9, |x, y| if x == 8 && y < 7 { '#' } else { '.' }));
        stage.sim.teleport(PLAYER, at(11, 1));
        let foe = stage.add(at(1, 1), Stats { diagonal, ..Stats::default() });
        let mut farthest = 0.0;
        for tick in 0..900 {
            stage.tick(|commands| {
                commands.intend(PLAYER, Intent::Velocity(if tick < 500 { vec2(2.0, 0.1) } else { Vec2::ZERO }));
                commands.intend(foe, chase(3.0));
            });
            assert!(stage.pos(foe).x >= farthest - 1e-3, "it turned back at tick {tick}");
            farthest = stage.pos(foe).x;
        }
        assert!((stage.pos(foe).distance(stage.pos(PLAYER)) - 0.77).abs() < 0.03);
        assert_eq!(stage.progress(foe, Target::Agent(PLAYER)), Progress::Arrived);
    }
}

#[test]
fn an_unreachable_goal_is_got_as_near_to_as_can_be() {
    let rows = "......# ..###.# ..#.#.# ..####.";
    for (goal, nearest) in
        [(at(3, 2), at(3, 0)), (at(6, 3), at(5, 2)), (at(6, 1), at(5, 1)), (vec2(-1e6, 2.5), at(0, 2))]
    {
        let mut stage = Stage::new(drawn(rows));
        let foe = stage.add(at(1, 3), Stats::default());
        assert_eq!(stage.progress(foe, Target::Point(goal)), Progress::Unreachable);
        assert_near(stage.trail(foe, go(goal, 5.0), 300)[299], nearest, 0.01);
        assert!(!stage.agent(foe).is_stuck());
        assert_eq!(stage.progress(foe, Target::Point(goal)), Progress::Unreachable);
    }
}

#[test]
fn a_point_against_a_wall_and_its_own_position_are_arrived_at() {
    let mut stage = Stage::new(open(5, 5));
    let foe = stage.add(at(2, 2), Stats::default());
    assert_eq!(stage.progress(foe, Target::Agent(foe)), Progress::Arrived);
    stage.walk(foe, Target::Point(vec2(4.99, 0.01)), 3.0);
    assert_near(stage.pos(foe), vec2(4.625, 0.375), 0.01);
}

#[test]
fn a_turret_in_the_way_is_walked_round_and_one_on_the_goal_is_walked_up_to() {
    let mut stage = Stage::new(open(12, 3));
    let turret = Stats { speed: 0.0, ..Stats::default() };
    stage.add(at(4, 0), turret.clone());
    stage.add(at(10, 0), turret);
    let foe = stage.add(at(1, 0), Stats::default());
    assert!(stage.walk(foe, Target::Point(at(10, 0)), 3.0).len() < 220);
    assert_near(stage.pos(foe), at(10, 0), 0.85);
}

#[test]
fn an_agent_is_stuck_after_two_seconds_of_getting_nowhere() {
    let mut stage = Stage::new(open(5, 5));
    let foe = stage.add(vec2(4.625, 2.0), Stats::default());
    stage.trail(foe, Intent::Velocity(Vec2::X), 115);
    assert!(!stage.agent(foe).is_stuck());
    stage.trail(foe, Intent::Velocity(Vec2::X), 10);
    assert!(stage.agent(foe).is_stuck());
    stage.trail(foe, Intent::Velocity(vec2(-0.02, 0.0)), 200);
    assert!(!stage.agent(foe).is_stuck());
}
