//! `move_to`, `flee_from` and paths.

use fastrand::Rng;

use super::*;
use crate::nav::side::testing::random_rows;
use crate::nav::{NoPath, PathOptions};

/// The ledge is four tiles above the floor.
const LEDGE: [&str; 7] = [
    "................", //
    "................",
    "................",
    "........#####...",
    "................",
    "................",
    "................",
];

/// The far side is six tiles off, and there is no way up from the pit.
fn chasm() -> Stage {
    Stage::new(&[["................"; 5], ["#####......#####"; 5]].concat())
}

#[test]
fn an_agent_waits_still_beneath_a_ledge_until_it_can_jump_that_high() {
    let mut stage = Stage::new(&LEDGE);
    let id = stage.add((1.5, 6.625), Stats::default());
    let goal = point(10.5, 2.5);
    stage.idle(1);
    stage.move_to(id, goal, 3.0);
    for _ in 0..400 {
        assert_eq!(stage.move_to(id, goal, 3.0), Progress::Unreachable);
        assert!(stage.agent(id).on_ground);
    }
    assert_eq!((stage.agent(id).pos.x, stage.agent(id).vel, stage.agent(id).is_stuck()), (10.5, Vec2::ZERO, false));

    stage.0.set_stats(id, Arc::new(Stats { jump_height: 4.0, ..Stats::default() }));
    assert!(stage.arrives(id, goal, 240));
    assert_eq!(stage.agent(id).pos, Vec2::new(10.5, 2.625));
}

#[test]
fn to_get_near_an_unreachable_target_it_comes_down_to_the_floor_but_not_into_a_pit() {
    let mut stage = chasm();
    let id = stage.add((1.5, 4.5), Stats::default());
    assert!(!stage.arrives(id, point(14.5, 4.5), 400));
    assert!(stage.agent(id).pos.distance(Vec2::new(4.5, 4.625)) < 0.01);

    let mut stage = Stage::new(&LEDGE);
    stage.0.set_tile(Cell::new(0, 1), '#');
    let id = stage.add((0.5, 0.5), Stats::default());
    assert!(!stage.arrives(id, point(12.5, 2.5), 400));
    assert!(stage.agent(id).pos.distance(Vec2::new(12.5, 6.625)) < 0.01);
}

#[test]
fn a_new_tile_opens_a_way_and_a_lost_one_is_not_walked_into() {
    let mut stage = Stage::new(&LEDGE);
    let id = stage.add((1.5, 6.5), Stats::default());
    assert!(!stage.arrives(id, point(10.5, 2.5), 300));
    stage.0.set_tile(Cell::new(6, 5), '-');
    assert!(stage.arrives(id, point(12.5, 2.5), 400));

    assert!(!stage.arrives(id, point(8.5, 2.5), 10));
    stage.0.set_tile(Cell::new(10, 3), '.');
    assert!((0..120).all(|_| stage.intend(id, Intent::MoveTo { target: point(8.5, 2.5), speed: 3.0 }).pos.y <= 2.625));
    assert_eq!(stage.agent(id).pos.x, 8.5);
}

#[test]
fn a_target_in_the_air_means_the_ground_below_it() {
    let mut stage = Stage::new(&LEDGE);
    let id = stage.add((1.5, 6.5), Stats::default());
    assert!(stage.arrives(id, point(5.2, 0.5), 200));
    assert_eq!(stage.agent(id).pos, Vec2::new(5.2, 6.625));

    let bat = Target::Agent(stage.add((14.5, 1.5), Stats { flying: true, ..Stats::default() }));
    assert!(!stage.arrives(id, bat, 300));
    assert_eq!((stage.move_to(id, bat, 3.0), stage.agent(id).pos), (Progress::Unreachable, Vec2::new(14.5, 6.625)));
    for far in [point(9.5, 3.5), point(-1e30, 1e30)] {
        assert_eq!(stage.move_to(id, far, 3.0), Progress::Unreachable);
    }
}

#[test]
fn a_chaser_touches_one_who_stands_on_the_very_edge_of_a_ledge() {
    for speed in [3.0, 100.0] {
        let mut stage = Stage::new(&LEDGE);
        let prey = stage.add((13.3, 2.6), Stats::default());
        let id = stage.add((1.5, 6.5), Stats { jump_height: 4.5, speed, ..Stats::default() });
        assert!(stage.arrives(id, Target::Agent(prey), 600));
        stage.idle(30);
        assert_eq!((stage.agent(prey).pos, stage.agent(id).pos.y), (Vec2::new(13.3, 2.625), 2.625));
    }
}

#[test]
fn a_chaser_catches_a_target_that_keeps_moving_and_jumping() {
    let mut stage = Stage::new(&LEDGE);
    let prey = stage.add((10.5, 2.6), Stats::default());
    let id = stage.add((1.5, 6.5), Stats { jump_height: 4.5, ..Stats::default() });
    let caught = (0..600).any(|_| {
        let mut progress = Progress::Moving;
        stage.tick(|world, navigator, commands| {
            commands.intend(prey, Intent::Patrol { speed: 2.0 });
            commands.jump(prey);
            commands.stop_jump(prey);
            commands.intend(id, Intent::MoveTo { target: Target::Agent(prey), speed: 3.0 });
            progress = navigator.progress(world, world.agent(id).unwrap(), Target::Agent(prey));
        });
        progress == Progress::Arrived
    });
    assert!(caught);
}

#[test]
fn the_speed_asked_for_decides_how_far_a_jump_goes_even_if_it_keeps_changing() {
    let goal = point(14.5, 4.5);
    let crosses = |speed: &dyn Fn(u32) -> f32| {
        let mut stage = chasm();
        let id = stage.add((1.5, 4.5), Stats::default());
        (0..600).any(|tick| stage.move_to(id, goal, speed(tick)) == Progress::Arrived)
    };
    assert!(!crosses(&|_| 3.0));
    assert!(crosses(&|_| 5.6));
    assert!(crosses(&|tick| 8.0 + (tick as f32).sin()));
    assert!(crosses(&|tick| if tick < 200 { 3.0 } else { 5.6 }));
    assert!(!crosses(&|_| 0.0));
}

#[test]
fn an_agent_arrives_across_a_large_level_while_a_tile_changes_in_every_tick() {
    let mut rows = random_rows(&mut Rng::with_seed(5), 400, 200);
    rows[190..].fill(".".repeat(400));
    (10..400).step_by(10).for_each(|x| rows[199].replace_range(x..=x, "#"));
    let mut stage = Stage::new(&rows);
    let id = stage.add((1.5, 199.5), Stats::default());
    let arrived = (0..6000).any(|tick| {
        stage.0.set_tile(Cell::new(5 + tick % 300, 191), if tick % 600 < 300 { '~' } else { '.' });
        stage.move_to(id, point(395.5, 199.5), 8.0) == Progress::Arrived
    });
    assert!(arrived);
}

#[test]
fn fleeing_keeps_to_the_ground_and_leaves_a_dead_end() {
    // The way that leads away is up two steps.
    let mut stage = Stage::new(&[
        "....................",
        "....................",
        "....................",
        "###.................",
        "###.................",
        "######..............",
        "######..............",
    ]);
    let id = stage.add((8.5, 6.5), Stats::default());
    let flee = |x| Intent::FleeFrom { target: point(x, 6.5), speed: 4.0 };
    (0..300).for_each(|_| _ = stage.intend(id, flee(17.5)));
    assert!(stage.agent(id).pos.distance(Vec2::new(0.5, 2.625)) < 0.01 && stage.agent(id).vel == Vec2::ZERO);

    let mut stage = Stage::new(&[".............................."; 6]);
    let id = stage.add((0.5, 5.5), Stats::default());
    let threat = stage.add((2.0, 5.5), Stats::default());
    (0..600).for_each(|_| _ = stage.intend(id, Intent::FleeFrom { target: Target::Agent(threat), speed: 4.0 }));
    assert!(stage.agent(id).pos.x > 25.0 && stage.agent(threat).pos.x < 4.0, "{}", stage.agent(id).pos);
}

#[test]
fn the_drawn_route_is_the_arc_that_the_agent_then_flies() {
    let mut stage = chasm();
    let id = stage.add((1.5, 4.625), Stats::default());
    let intent = Intent::MoveTo { target: point(14.5, 4.5), speed: 7.0 };
    stage.idle(1);
    stage.intend(id, intent);
    let route = stage.0.navigator().route_of(stage.0.world(), id);
    let trail: Vec<Vec2> = (0..200).map(|_| stage.intend(id, intent).pos).collect();
    assert!(route.iter().filter(|point| point.y < 4.0).count() > 8, "{route:?}");
    assert!(route.iter().all(|point| trail.iter().any(|pos| pos.distance(*point) < 0.25)));
}

#[test]
fn a_path_for_a_body_is_one_that_it_can_take_or_says_why_not() {
    let mut stage = Stage::new(&LEDGE);
    let ids = [3.0, 4.0].map(|jump_height| stage.add((1.5, 6.5), Stats { jump_height, ..Stats::default() }));
    stage.tick(|world, navigator, _| {
        let mut path = |id: AgentId, from: (f32, f32), to: (f32, f32), max_nodes| {
            let options = PathOptions { max_nodes, ..PathOptions::default() };
            navigator.path(world, from.into(), to.into(), options, world.agent(id), &[]).0.map(|(points, _)| points)
        };
        let (floor, ledge, wall) = ((1.5, 0.5), (10.5, 0.5), (10.5, 3.5));
        let points = path(ids[1], floor, ledge, None).unwrap();
        assert_eq!((points[0], points[points.len() - 1]), (Vec2::new(1.5, 6.625), Vec2::new(10.5, 2.625)));
        assert_eq!(path(ids[0], floor, ledge, None), Err(NoPath::Unreachable));
        assert_eq!(path(ids[1], floor, ledge, Some(3)), Err(NoPath::NodeLimit));
        assert_eq!(path(ids[1], wall, ledge, None), Err(NoPath::StartBlocked));
        assert_eq!(path(ids[1], floor, wall, None), Err(NoPath::GoalBlocked));
    });
}

#[test]
fn requests_that_were_withdrawn_keep_nobody_waiting() {
    let mut stage = Stage::new(&["............", "############"]);
    let stats = Stats { solid: false, ..Stats::default() };
    let ids: Vec<_> = (0..50).map(|_| stage.add((1.5, 0.5), stats.clone())).collect();
    for tick in 0..900 {
        // All but one ask in every other tick, more than the budget can serve. Then that one asks alone.
        let asking = if tick < 600 { &ids[1..1 + tick % 2 * 49] } else { &ids[..1] };
        let intent = Intent::MoveTo { target: point(10.5, 0.5), speed: 3.0 };
        stage.0.think(&mut |_: &World, _: &mut Navigator, commands: &mut Commands| {
            asking.iter().for_each(|&id| commands.intend(id, intent));
        });
        stage.0.navigate(40);
        stage.0.advance();
    }
    assert!((stage.agent(ids[0]).pos.x - 10.5).abs() < 0.01, "{}", stage.agent(ids[0]).pos);
}

#[test]
fn a_blocker_of_any_size_is_jumped_over() {
    for radius in [0.4, 1.5, 2.0, 2.5] {
        let mut stage = Stage::new(&vec![".".repeat(30); 14]);
        stage.add((15.0, 14.0 - radius), Stats { radius, speed: 0.0, ..Stats::default() });
        let id = stage.add((10.5, 13.5), Stats { speed: 6.0, jump_height: 8.0, ..Stats::default() });
        assert!(stage.arrives(id, point(27.5, 13.5), 300), "radius {radius}: at {}", stage.agent(id).pos);
    }
}
