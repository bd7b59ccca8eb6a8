//! When agents search, and what it costs.

use super::*;

/// Walls across the map with a gap at alternate ends, and a little mud so that no search can skip ahead.
fn switchbacks(side: i32) -> Level {
    level_of(side, side, |x, y| match y % 16 {
        7 if x > 2 => '#',
        15 if x < side - 3 => '#',
        3 if x == 9 => '~',
        _ => '.',
    })
}

fn scatter(stage: &mut Stage, count: usize, rows: std::ops::Range<i32>) -> Vec<AgentId> {
    let mut random = fastrand::Rng::with_seed(3);
    let width = stage.world().level().width;
    (0..count).map(|_| stage.add(at(random.i32(0..width), random.i32(rows.clone())), ghostly())).collect()
}

#[test]
fn it_searches_again_only_when_the_goal_moves_or_the_map_changes() {
    let mut stage = Stage::new(switchbacks(20));
    let foe = stage.add(at(18, 1), Stats::default());
    let mut nodes_over = |ticks, goal, edit: &dyn Fn(&mut Sim)| {
        edit(&mut stage.sim);
        stage.trail(foe, go(goal, 3.0), ticks);
        std::mem::take(&mut stage.nodes_spent)
    };
    assert!(nodes_over(1, at(1, 18), &|_| {}) > 0);
    assert_eq!(nodes_over(400, at(1, 18), &|_| {}), 0);
    assert!(nodes_over(1, at(12, 18), &|_| {}) > 0);
    assert!(nodes_over(40, at(12, 18), &|sim| sim.set_tile(Cell::new(5, 15), '.')) > 0);
    assert_eq!(nodes_over(400, at(12, 18), &|_| {}), 0);
    assert_near(stage.pos(foe), at(12, 18), 0.01);
}

#[test]
fn a_thousand_chasers_cost_one_field_whether_or_not_the_goal_is_walled_in() {
    for is_walled_in in [false, true] {
        let mut stage = Stage::new(switchbacks(48));
        if is_walled_in {
            [(1, 0), (0, 1)].into_iter().for_each(|cell| stage.sim.set_tile(cell.into(), '#'));
        }
        let foes = scatter(&mut stage, 1000, 8..47);
        (0..30).for_each(|_| stage.tick(|commands| foes.iter().for_each(|&foe| commands.intend(foe, chase(3.0)))));
        assert!(foes.iter().all(|&foe| stage.agent(foe).vel != Vec2::ZERO));
        assert_eq!(stage.sim.navigator().fields().len(), 1);
        assert!(stage.nodes_spent < 48 * 48 + 1000 * 12, "{}", stage.nodes_spent);
    }
}

#[test]
fn on_a_small_budget_everyone_arrives_while_the_map_keeps_changing() {
    for has_one_goal in [false, true] {
        let mut stage = Stage::new(switchbacks(24));
        stage.budget = 40;
        let foes = scatter(&mut stage, 24, 16..23);
        let goal_of = |foe: AgentId| if has_one_goal { at(20, 2) } else { at(foe.0 as i32 - 2, 5) };
        for tick in 0..1500 {
            stage.tick(|commands| {
                foes.iter().for_each(|&foe| commands.intend(foe, go(goal_of(foe), 6.0)));
                commands.set_tile(Cell::new(tick / 2 % 10 + 10, 0), if tick % 2 == 0 { '#' } else { '~' });
            });
        }
        foes.iter().for_each(|&foe| assert_near(stage.pos(foe), goal_of(foe), 0.01));
    }
}

#[test]
fn a_crowd_catches_a_target_that_keeps_moving() {
    for diagonal in [true, false] {
        let mut stage = Stage::new(switchbacks(32));
        stage.budget = 100;
        let mut foes = scatter(&mut stage, 60, 16..31);
        foes.iter().for_each(|&foe| stage.sim.set_stats(foe, Arc::new(Stats { diagonal, ..ghostly() })));
        for tick in 0..1800 {
            stage.think(|world, navigator, commands| {
                commands.intend(PLAYER, Intent::Velocity(vec2(if tick / 400 % 2 == 0 { 4.0 } else { -4.0 }, 0.0)));
                foes.retain(|&foe| {
                    commands.intend(foe, chase(7.0));
                    navigator.progress(world, world.agent(foe).unwrap(), Target::Agent(PLAYER)) != Progress::Arrived
                });
            });
        }
        assert_eq!(foes, []);
    }
}

#[test]
fn the_route_shown_is_the_one_walked() {
    let mut stage = Stage::new(switchbacks(20));
    let foe = stage.add(at(18, 1), Stats::default());
    stage.trail(foe, go(at(1, 18), 3.0), 1);
    let route = stage.sim.navigator().route_of(stage.world(), foe);
    assert_eq!((route[0], route[route.len() - 1]), (stage.pos(foe), at(1, 18)));
    assert!(!stage.sim.navigator().last_search().is_empty());
    let walked = length_of(&stage.walk(foe, Target::Point(at(1, 18)), 3.0));
    assert!((0.9..=1.001).contains(&(walked / length_of(&route))));
    assert!(stage.sim.navigator().route_of(stage.world(), foe).is_empty());
}

#[test]
fn one_that_is_teleported_in_every_tick_does_not_keep_others_waiting() {
    let mut stage = Stage::new(switchbacks(32));
    stage.budget = 100;
    let [dragged, foe] = [at(30, 1), at(5, 5)].map(|pos| stage.add(pos, ghostly()));
    for _ in 0..300 {
        stage.sim.teleport(dragged, at(30, 1));
        stage.tick(|commands| {
            commands.intend(dragged, go(at(1, 30), 3.0));
            commands.intend(foe, go(at(5, 9), 3.0));
        });
    }
    assert_near(stage.pos(foe), at(5, 9), 0.01);
}

#[test]
fn a_wide_body_that_stands_by_a_corner_has_a_path() {
    let mut stage = Stage::new(level_of(12, 12, |x, y| if x == 6 && y < 7 { '#' } else { '.' }));
    let foe = stage.add(vec2(5.55, 7.45), Stats { radius: 0.6, ..Stats::default() });
    stage.think(|world, navigator, _| {
        let body = world.agent(foe).unwrap();
        let (path, _) = navigator.path(world, body.pos, at(9, 2), Default::default(), Some(body), &[]);
        assert_near(path.unwrap().0[0], vec2(5.55, 7.45), 0.75);
    });
}
