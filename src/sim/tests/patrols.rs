use super::*;

const PATROL: Intent = Intent::Patrol { speed: 3.0 };

fn guard_on(route: &[(i32, i32)], start: Vec2) -> (Stage, AgentId) {
    let mut level = level_of(12, 12, |x, y| if x == 6 && y < 4 { '#' } else { '.' });
    level.routes.insert("round".to_owned(), route.iter().map(|&cell| Cell::from(cell).into()).collect());
    let mut stage = Stage::new(level);
    let guard = stage.sim.spawn(Spawn { route: Some("round".into()), ..spawn_of(start, Stats::default()) });
    (stage, guard)
}

#[test]
fn a_route_is_walked_round_from_the_nearest_waypoint() {
    let route = [(1, 1), (10, 1), (10, 10), (1, 10)];
    let (mut stage, guard) = guard_on(&route, at(9, 8));
    let trail = stage.trail(guard, PATROL, 1100);
    let waypoint_at = |pos: &Vec2| route.iter().position(|&(x, y)| pos.distance(at(x, y)) < 0.01);
    assert_eq!(trail.iter().filter_map(waypoint_at).collect::<Vec<_>>(), [2, 3, 0, 1, 2, 3]);
}

#[test]
fn a_pause_does_not_send_it_back_to_the_last_waypoint() {
    let (mut stage, guard) = guard_on(&[(1, 8), (10, 8)], at(1, 8));
    stage.trail(guard, PATROL, 20);
    stage.idle(20);
    assert_near(stage.trail(guard, PATROL, 20)[19], at(3, 8), 0.01);
}

#[test]
fn without_a_route_it_paces_from_wall_to_wall_along_its_facing() {
    for acceleration in [None, Some(8.0)] {
        let mut stage = Stage::new(open(5, 8));
        let stats = Stats { acceleration, ..Stats::default() };
        let sentry = stage.sim.spawn(Spawn { facing: Vec2::Y, ..spawn_of(at(2, 3), stats) });
        let trail = stage.trail(sentry, PATROL, 600);
        assert!(trail.iter().all(|pos| pos.x == 2.5));
        let is_at = |y: f32| trail.iter().any(|pos| (pos.y - y).abs() < 0.01);
        assert!(is_at(0.375) && is_at(7.625) && length_of(&trail) > 24.0);
    }
}

#[test]
fn two_patrollers_pass_each_other_however_narrow_the_way() {
    for (height, row, least_distance) in [(5, 2, 0.7), (3, 0, 0.7), (2, 0, 0.7), (1, 0, 0.0)] {
        for speed in [3.0, 1.0] {
            let mut stage = Stage::new(open(30, height));
            let east = stage.add(at(13, row), Stats::default());
            let west = stage.sim.spawn(Spawn { facing: Vec2::NEG_X, ..spawn_of(at(17, row), Stats::default()) });
            for _ in 0..240 {
                stage.tick(|commands| {
                    commands.intend(east, PATROL);
                    commands.intend(west, Intent::Patrol { speed });
                });
                assert!(stage.pos(east).distance(stage.pos(west)) >= least_distance);
            }
            assert!(stage.pos(east).x > stage.pos(west).x + 4.0, "stuck in a way {height} wide");
            assert!((stage.pos(east).y - at(0, row).y).abs() < 0.05, "it left its line");
        }
    }
}

#[test]
fn facing_a_corridors_side_it_paces_the_corridors_length() {
    for facing in [vec2(1.0, 0.4), Vec2::Y] {
        let mut stage = Stage::new(open(9, 1));
        let sentry = stage.sim.spawn(Spawn { facing, ..spawn_of(at(4, 0), Stats::default()) });
        let trail = stage.trail(sentry, PATROL, 400);
        assert!(trail.iter().any(|pos| pos.x < 0.4) && trail.iter().any(|pos| pos.x > 8.6));
    }
}

#[test]
fn guards_on_one_route_either_way_round_keep_going() {
    let (mut stage, first) = guard_on(&[(1, 1), (10, 1)], at(1, 1));
    let mut guards = vec![first];
    for pos in [at(10, 1), at(9, 2), at(2, 2), at(2, 1), at(10, 3)] {
        guards.push(stage.sim.spawn(Spawn { route: Some("round".into()), ..spawn_of(pos, Stats::default()) }));
    }
    let mut crossings = vec![0; guards.len()];
    for _ in 0..3600 {
        stage.tick(|commands| guards.iter().for_each(|&guard| commands.intend(guard, PATROL)));
        for (count, guard) in crossings.iter_mut().zip(guards.iter().map(|&id| stage.agent(id))) {
            *count += usize::from((guard.pos.x < 6.5) != (guard.previous_pos.x < 6.5));
            assert!(!guard.is_stuck());
        }
    }
    // Alone, each would cross 15 times.
    assert!(crossings.iter().all(|&count| count >= 11), "{crossings:?}");
}

#[test]
fn after_any_number_of_teleports_it_starts_from_the_waypoint_nearest_the_last() {
    for count in [1, 256] {
        let (mut stage, guard) = guard_on(&[(1, 8), (10, 8)], at(1, 8));
        stage.trail(guard, PATROL, 20);
        stage.tick(|commands| {
            (1..count).for_each(|_| commands.teleport(guard, at(9, 10)));
            commands.teleport(guard, at(4, 8));
        });
        assert_near(stage.trail(guard, PATROL, 20)[19], at(3, 8), 0.01);
    }
}
