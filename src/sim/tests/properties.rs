//! What holds on any map, whatever agents ask for.

use fastrand::Rng;

use super::*;

fn pick<T: Copy, const N: usize>(random: &mut Rng, choices: [T; N]) -> T {
    choices[random.usize(..N)]
}

/// Rubble, with one corner kept clear so that the widest body fits somewhere.
fn rubble(random: &mut Rng, side: i32) -> Level {
    let walls = random.f32() * 0.3;
    let ground = pick(random, [['.'; 4], ['.', '.', '.', '~'], ['.', '.', '~', '-']]);
    level_of(side, side, |x, y| if x.max(y) >= 4 && random.f32() < walls { '#' } else { pick(random, ground) })
}

fn any_stats(random: &mut Rng) -> Stats {
    Stats {
        radius: pick(random, [0.01, 0.2, 0.375, 0.375, 0.49, 0.5, 0.7, 0.9, 1.3]),
        acceleration: pick(random, [None, None, Some(10.0), Some(1e6)]),
        diagonal: random.u8(..4) > 0,
        ..Stats::default()
    }
}

fn any_point(random: &mut Rng, side: f32) -> Vec2 {
    let point = vec2(random.f32(), random.f32());
    if random.u8(..10) == 0 { (point - 0.5) * 2e6 } else { point * side }
}

/// One tick of everything that a script can ask, at random.
fn riot(random: &mut Rng, intents: &mut BTreeMap<AgentId, Intent>, world: &World, commands: &mut Commands) {
    let side = world.level().width as f32;
    for agent in world.agents() {
        let (point, speed) = (any_point(random, side), pick(random, [0.0, 3.0, 3.0, 8.0, 100.0, 1000.0]));
        let other = AgentId(random.u32(1..30));
        let target = pick(random, [Target::Point(point), Target::Agent(other), Target::Agent(PLAYER)]);
        match random.u16(..600) {
            0..8 => drop(intents.insert(agent.id, Intent::MoveTo { target, speed })),
            8..11 => drop(intents.insert(agent.id, Intent::FleeFrom { target, speed })),
            11..14 => drop(intents.insert(agent.id, Intent::Patrol { speed })),
            14..17 => drop(intents.insert(agent.id, Intent::Velocity(point - side / 2.0))),
            17 => commands.push(agent.id, point - side / 2.0, random.u32(..20)),
            18 => commands.teleport(agent.id, point),
            19 => commands.set_stats(agent.id, Arc::new(any_stats(random))),
            20 => commands.damage(agent.id, pick(random, [40.0, 1e6]), Some(other)),
            21 => drop(commands.spawn(spawn_of(point, any_stats(random)))),
            22..25 if point.max_element() >= 4.0 => {
                commands.set_tile(cell_of(point), pick(random, ['#', '.', '~', '?']))
            }
            25 => commands.face(agent.id, target),
            26 => commands.shoot(Shot {
                owner: agent.id,
                team: "nobody".into(),
                pos: agent.pos,
                previous_pos: agent.pos,
                vel: point.normalize_or_zero() * speed,
                damage: 10.0,
                range: pick(random, [0.0, 5.0, 1e6]),
                radius: pick(random, [0.0, 0.1, 1e6]),
                color: Color::WHITE,
                extras: ShotExtras {
                    gravity: pick(random, [0.0, 1e-40, 1000.0]),
                    homing: Some((other, pick(random, [0.0, 90.0, 1e6]))),
                    pierce: pick(random, [0, 2, usize::MAX]),
                    splash: pick(random, [0.0, 1.0, 1e6]),
                    ..ShotExtras::default()
                },
            }),
            27 => assert!(world.hearers(point, pick(random, [0.0, 5.0, 1e6])).is_sorted()),
            _ => {}
        }
        intents.get(&agent.id).into_iter().for_each(|&intent| commands.intend(agent.id, intent));
    }
}

fn hashes_of_a_riot(seed: u64) -> Vec<u64> {
    let (mut random, mut intents) = (Rng::with_seed(seed), BTreeMap::new());
    let mut stage = Stage::new(rubble(&mut random, 24));
    stage.budget = pick(&mut random, [1, 100, 10_000]);
    for _ in 0..24 {
        stage.add(any_point(&mut random, 24.0), any_stats(&mut random));
    }
    let tick = |tick| {
        if tick % 150 == 149 {
            let side = random.i32(5..40);
            stage.sim.replace_level(rubble(&mut random, side));
        }
        stage.think(|world, _, commands| riot(&mut random, &mut intents, world, commands));
        stage.world().hash()
    };
    (0..400).map(tick).collect()
}

#[test]
fn in_a_riot_nobody_is_ever_in_a_wall_and_a_seed_repeats() {
    let runs: Vec<_> = (0..30).map(hashes_of_a_riot).collect();
    assert_eq!(hashes_of_a_riot(7), runs[7]);
    assert_ne!(runs[7].last(), runs[8].last());
}

#[test]
fn bodies_that_fit_nowhere_and_maps_with_no_floor_stay_finite_and_on_the_map() {
    for rows in ["#", "### ###", ".", "#.# ... #.#"] {
        let (mut random, mut intents) = (Rng::with_seed(5), BTreeMap::new());
        let mut sim = Sim::new(drawn(rows));
        for radius in [0.375, 0.01, 0.7, 8.0, 8.0] {
            sim.spawn(spawn_of(at(0, 0), Stats { radius, respawn: Some(0.0), ..Stats::default() }));
        }
        for _ in 0..1500 {
            sim.think(&mut |world: &World, _: &mut Navigator, commands: &mut Commands| {
                riot(&mut random, &mut intents, world, commands);
            });
            sim.navigate(1000);
            sim.advance();
            let grid = sim.world().grid();
            for agent in sim.world().agents() {
                assert!(agent.vel.is_finite() && grid.contains(cell_of(agent.pos)), "{agent:?}");
                assert!(grid.is_walkable(cell_of(agent.pos)) || agent.pos == agent.previous_pos, "{agent:?}");
            }
        }
    }
}

#[test]
fn whoever_has_a_path_arrives_in_about_the_time_that_it_costs() {
    let mut arrivals = 0;
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let mut stage = Stage::new(rubble(&mut random, 20));
        let stats = any_stats(&mut random);
        let goal = at(random.i32(0..20), random.i32(0..20));
        let foe = stage.add(any_point(&mut random, 20.0), stats.clone());
        let mut cost = None;
        stage.think(|world, navigator, _| {
            let body = world.agent(foe).unwrap();
            let (path, _) = navigator.path(world, body.pos, goal, Default::default(), Some(body), &[]);
            cost = path.ok().map(|(_, cost)| cost as f32);
        });
        let Some(cost) = cost else { continue };
        let seconds = stage.walk(foe, Target::Point(goal), 4.0).len() as f32 * DT;
        let slack = if stats.acceleration == Some(10.0) { 3.0 } else { 1.15 };
        assert!(seconds <= (cost + 3.0) / 4.0 * slack, "seed {seed}: {seconds} s for a cost of {cost}");
        arrivals += 1;
    }
    assert!(arrivals > 150);
}
