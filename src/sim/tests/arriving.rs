//! Every `move_to` arrives, or says that it cannot.

use fastrand::Rng;

use super::*;
use crate::nav::Grid;
use crate::nav::side::testing::{footholds, random_params, random_rows, reachable_by_any_controls, terrain_of};
use crate::nav::testing::dijkstra;

fn turret() -> Stats {
    Stats { speed: 0.0, ..Stats::default() }
}

fn side_view(rows: &[impl AsRef<str>], gravity: f32) -> Level {
    let symbol = |x: i32, y: i32| char::from(rows[y as usize].as_ref().as_bytes()[x as usize]);
    let mut level = Level { gravity, ..level_of(rows[0].as_ref().len() as i32, rows.len() as i32, symbol) };
    level.legend.extend(['-', 'H'].map(|symbol| (symbol, Tile { terrain: terrain_of(symbol), color: None })));
    level
}

/// The first answer but "moving", if there is one within `ticks`. `meanwhile` plays the rest of the world.
fn outcome(
    stage: &mut Stage,
    id: AgentId,
    target: Target,
    ticks: u32,
    mut meanwhile: impl FnMut(&World, &mut Commands),
) -> Progress {
    let mut progress = Progress::Moving;
    for _ in 0..ticks {
        stage.think(|world, navigator, commands| {
            let agent = world.agent(id).unwrap();
            progress = navigator.progress(world, agent, target);
            commands.intend(id, Intent::MoveTo { target, speed: agent.stats.speed });
            meanwhile(world, commands);
        });
        if progress != Progress::Moving {
            break;
        }
    }
    progress
}

fn pace(world: &World, commands: &mut Commands, speed: f32, ticks: u32) {
    let side = if (world.tick() / ticks).is_multiple_of(2) { 1.0 } else { -1.0 };
    commands.intend(PLAYER, Intent::Velocity(Vec2::X * side * speed));
}

#[test]
fn a_chaser_steps_off_a_ledge_though_its_target_paces_or_far_tiles_keep_changing() {
    let rows = [
        "....................",
        "....................",
        ".......######.......",
        "....................",
        "....................",
        "....................",
    ];
    for (speed, acceleration) in [(1.5, None), (5.0, None), (4.0, Some(12.0))] {
        for (pacing, flickers) in [(4.0, false), (9.0, false), (0.0, true)] {
            let mut stage = Stage::new(side_view(&rows, 40.0));
            stage.sim.teleport(PLAYER, at(8, 5));
            let id = stage.add(at(9, 1), Stats { speed, acceleration, jump_height: 0.0, ..Stats::default() });
            let progress = outcome(&mut stage, id, Target::Agent(PLAYER), 900, |world, commands| {
                pace(world, commands, pacing, 30);
                if flickers {
                    commands.set_tile(Cell::new(19, 0), ['#', '.', '~', '-', 'H'][world.tick() as usize % 5]);
                }
            });
            assert_eq!(progress, Progress::Arrived, "speed {speed}, pacing {pacing}: at {}", stage.pos(id));
        }
    }
}

#[test]
fn a_row_of_turrets_is_gone_round_and_its_middle_one_can_be_reached_from_behind() {
    for stats in
        [Stats::default(), Stats { diagonal: false, ..Stats::default() }, Stats { radius: 0.8, ..Stats::default() }]
    {
        let mut stage = Stage::new(open(14, 11));
        (3..8).for_each(|y| _ = stage.add(at(6, y), turret()));
        let (hidden, id) = (stage.add(at(9, 5), turret()), stage.add(at(1, 5), stats));
        for target in [Target::Point(at(12, 5)), Target::Point(at(1, 5)), Target::Agent(hidden)] {
            assert_eq!(
                outcome(&mut stage, id, target, 900, |_, _| {}),
                Progress::Arrived,
                "{target:?}: {:?}",
                stage.agent(id)
            );
            stage.idle(10);
        }
    }
}

#[test]
fn a_crowd_takes_the_further_door_or_says_that_both_are_shut_until_one_opens() {
    let mut stage = Stage::new(level_of(13, 10, |x, y| if x == 6 && y != 1 && y != 8 { '#' } else { '.' }));
    let far = [1, 8].map(|y| stage.add(at(6, y), turret()))[1];
    let ids: Vec<_> = (0..12).map(|it| stage.add(at(it % 4, it / 4), Stats::default())).collect();
    let run = |stage: &mut Stage, wanted: Progress| {
        let target = Target::Point(at(10, 1));
        let is_done = (0..1500).any(|_| {
            let mut all = true;
            stage.think(|world, navigator, commands| {
                for &id in &ids {
                    all &= navigator.progress(world, world.agent(id).unwrap(), target) == wanted;
                    commands.intend(id, Intent::MoveTo { target, speed: 3.0 });
                }
            });
            all
        });
        assert!(is_done, "not all are {wanted:?}");
    };
    run(&mut stage, Progress::Unreachable);
    stage.sim.despawn(far);
    run(&mut stage, Progress::Arrived);
    assert!(ids.iter().all(|&id| stage.pos(id).x > 7.0));
}

#[test]
fn in_a_side_view_a_turret_that_cannot_be_jumped_is_gone_round_or_is_the_end() {
    for (ladder, wanted) in [("..H#####H..", Progress::Arrived), ("###########", Progress::Unreachable)] {
        let mut stage = Stage::new(side_view(&["...........", ladder, &ladder.replace('#', ".")], 30.0));
        stage.add(at(5, 2), turret());
        let id = stage.add(at(0, 2), Stats::default());
        assert_eq!(outcome(&mut stage, id, Target::Point(at(10, 2)), 900, |_, _| {}), wanted, "at {}", stage.pos(id));
    }
}

#[test]
fn one_slow_tile_does_not_delay_a_crowd_with_goals_of_its_own() {
    let nodes_to_set_off = |corner: char| {
        let is_wall = |x: i32, y: i32| (x % 16 == 15 && y % 16 != 3) || (y % 16 == 15 && x % 16 != 9);
        let mut stage = Stage::new(level_of(95, 95, |x, y| {
            if is_wall(x, y) {
                '#'
            } else if (x, y) == (40, 40) {
                corner
            } else {
                '.'
            }
        }));
        let mut random = Rng::with_seed(1);
        let mut place = || at(random.i32(0..6) * 16 + 7, random.i32(0..6) * 16 + random.i32(0..14));
        let trips: Vec<_> = (0..100).map(|_| (stage.add(place(), ghostly()), place())).collect();
        (0..3).for_each(|_| {
            stage.tick(|commands| trips.iter().for_each(|&(id, goal)| commands.intend(id, go(goal, 3.0))))
        });
        assert!(
            trips.iter().all(|&(id, goal)| stage.agent(id).vel != Vec2::ZERO || stage.pos(id).distance(goal) < 0.1)
        );
        stage.nodes_spent
    };
    assert!(nodes_to_set_off('~') < nodes_to_set_off('.') * 5 / 4);
}

/// Turrets anywhere, tiles that change for as long as it lasts, and a target that may pace more slowly than its chaser.
fn random_trip(seed: u64, has_gravity: bool) -> Progress {
    let random = &mut Rng::with_seed(seed);
    let params = random_params(random);
    let level = match (has_gravity, random.f32() * 0.2) {
        (true, _) => side_view(&random_rows(random, 24, 14), params.gravity),
        (false, walls) => {
            level_of(24, 14, |_, _| if random.f32() < walls { '#' } else { ['.', '.', '.', '~'][random.usize(..4)] })
        }
    };
    let mut stage = Stage::new(level);
    let floors = footholds(stage.world().grid(), params);
    let place = |random: &mut Rng| match has_gravity {
        true => floors[random.usize(..floors.len())].pos,
        false => vec2(random.f32() * 24.0, random.f32() * 14.0),
    };
    for _ in 0..random.u8(..if has_gravity { 4 } else { 10 }) {
        let (first, step) =
            (place(random), [Vec2::X, Vec2::Y, Vec2::splat(0.6)][random.usize(..if has_gravity { 1 } else { 3 })]);
        let radius = [0.2, 0.375, 0.375, 0.7][random.usize(..4)];
        (0..random.u8(1..5)).for_each(|it| _ = stage.add(first + step * f32::from(it), Stats { radius, ..turret() }));
    }
    let stats = Stats {
        radius: params.radius,
        speed: params.speed.max(3.0),
        acceleration: Some(params.acceleration).filter(|it| it.is_finite()),
        jump_height: params.jump_height,
        diagonal: random.u8(..5) > 0,
        ..Stats::default()
    };
    let (pacing, period) = (stats.speed * random.f32() * 0.6, random.u32(10..120));
    let (id, goal) = (stage.add(place(random), stats), place(random));
    stage.sim.teleport(PLAYER, goal);
    stage.idle(if has_gravity { 60 } else { 1 });
    let target = if random.bool() { Target::Agent(PLAYER) } else { Target::Point(goal) };
    let (flickering, changes_until) = (Cell::new(random.i32(0..24), 0), random.u32(..600));
    let progress = outcome(&mut stage, id, target, 3600, |world, commands| {
        pace(world, commands, pacing, period);
        commands.set_tile(flickering, ['~', '%', '.'][world.tick() as usize / 5 % 3]);
        if world.tick() < changes_until && random.u8(..20) == 0 {
            commands.set_tile(Cell::new(random.i32(0..24), random.i32(0..14)), ['#', '.', '.'][random.usize(..3)]);
        }
    });
    if progress == Progress::Unreachable && target == Target::Point(goal) && stage.world().tick() > changes_until + 15 {
        assert!(!has_clear_way(&stage, id, goal), "seed {seed}: gave up at {}", stage.pos(id));
    }
    progress
}

/// Whether there is a way to `goal` that keeps well clear of every turret: by Dijkstra, or in a side view by trying
/// every control.
fn has_clear_way(stage: &Stage, id: AgentId, goal: Vec2) -> bool {
    let (world, agent) = (stage.world(), stage.agent(id));
    let turrets = || world.agents().filter(|it| it.is_parked());
    if world.has_gravity(agent) {
        let params = agent.params(world.level().gravity, agent.stats.speed);
        let below = agent.collider(world.grid()).foothold_below(goal);
        return turrets().count() == 0
            && below.is_some_and(|it| reachable_by_any_controls(world.grid(), params, agent.pos).contains(&it.cell));
    }
    let is_near = |cell| turrets().any(|it| it.pos.distance(center_of(cell)) < it.stats.radius + 0.75);
    let grid = Grid::new(24, 14, |cell| if is_near(cell) { Terrain::WALL } else { world.grid().terrain(cell) });
    let [from, to] = [agent.pos, goal].map(|pos| grid.stand_cell(pos, agent.stats.radius));
    grid.contains(to) && dijkstra(&grid, from, true, agent.stats.radius)[(to.y * 24 + to.x) as usize].is_finite()
}

#[test]
fn among_turrets_and_changing_tiles_every_trip_ends_within_a_minute_in_both_views() {
    for has_gravity in [false, true] {
        let outcomes: Vec<_> = (0..60).map(|seed| random_trip(seed, has_gravity)).collect();
        assert_eq!(outcomes.iter().position(|&it| it == Progress::Moving), None, "gravity: {has_gravity}");
        assert!(outcomes.iter().filter(|&&it| it == Progress::Arrived).count() >= 15, "too few to mean much");
    }
}

/// Whether the agent has looked for a detour, and has not given up for want of one.
fn presses_on(agent: &Agent) -> bool {
    agent.hindrance.wants_detour() && !agent.hindrance.has_given_up()
}

#[test]
fn with_no_detour_the_mud_under_a_turret_still_slows_an_agent() {
    let mut stage = Stage::new(level_of(40, 1, |x, _| if x == 6 { '~' } else { '.' }));
    stage.add(vec2(6.95, 0.5), turret());
    let (id, mut fastest) = (stage.add(at(5, 0), Stats::default()), 0.0);
    for _ in 0..300 {
        stage.tick(|commands| commands.intend(id, go(at(39, 0), 3.0)));
        if presses_on(stage.agent(id)) {
            fastest = stage.sim.navigator().preferred_velocities()[2].velocity.length().max(fastest);
        }
    }
    assert!((fastest - 1.0).abs() < 0.01, "{fastest}");
}

#[test]
fn with_no_detour_a_crowds_routes_still_lead_to_its_goal() {
    let mut stage = Stage::new(level_of(24, 10, |x, y| if x == 6 && y != 1 { '#' } else { '.' }));
    stage.add(at(6, 1), turret());
    let ids: Vec<_> = (0..24).map(|it| stage.add(at(it % 4, it / 4), Stats::default())).collect();
    let mut ends = Vec::new();
    for _ in 0..300 {
        stage.tick(|commands| ids.iter().for_each(|&id| commands.intend(id, go(at(20, 8), 3.0))));
        let pressing = ids.iter().filter(|&&id| presses_on(stage.agent(id)));
        ends.extend(pressing.filter_map(|&id| stage.sim.navigator().route_of(stage.world(), id).pop()));
    }
    ends.dedup();
    assert_eq!(ends, [at(20, 8)]);
}
