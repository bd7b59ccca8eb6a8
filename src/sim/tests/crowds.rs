//! Solid agents in each other's way.

use super::*;

/// Two rooms of 20 by 21, with a door one tile wide between them.
fn two_rooms() -> Stage {
    Stage::new(level_of(41, 21, |x, y| if x == 20 && y != 10 { '#' } else { '.' }))
}

fn block(stage: &mut Stage, corner: Vec2, columns: i32, count: i32) -> Vec<AgentId> {
    let place = |index| corner + vec2((index % columns) as f32, (index / columns) as f32);
    (0..count).map(|index| stage.add(place(index), Stats::default())).collect()
}

fn deepest_overlap(stage: &Stage, crowd: &[AgentId]) -> f32 {
    let overlaps =
        |&a: &AgentId| crowd.iter().filter(move |&&b| b > a).map(move |&b| 0.75 - stage.pos(a).distance(stage.pos(b)));
    crowd.iter().flat_map(overlaps).fold(0.0, f32::max)
}

/// Runs until `is_done` holds for all, which must be within `seconds` and without trembling. Then the crowd must come
/// to rest, with nobody inside another.
fn drive(
    stage: &mut Stage,
    crowd: &[AgentId],
    seconds: u32,
    intent: impl Fn(AgentId) -> Intent,
    is_done: impl Fn(&Agent) -> bool,
) {
    let tick = |stage: &mut Stage| stage.tick(|commands| crowd.iter().for_each(|&id| commands.intend(id, intent(id))));
    while let Some(late) = crowd.iter().map(|&id| stage.agent(id)).find(|agent| !is_done(agent)) {
        assert!(stage.world().tick() < seconds * 60, "{} is still at {}", late.id, late.pos);
        tick(stage);
    }
    let reversals_a_second = stage.reversals as f32 / crowd.len() as f32 / (stage.world().tick() as f32 * DT);
    assert!(reversals_a_second < 0.4, "each turns on its heel {reversals_a_second} times a second");

    let deadline = stage.world().tick() + 30 * 60;
    while let Some(restless) = stage.world().agents().find(|agent| agent.pos != agent.previous_pos) {
        assert!(stage.world().tick() < deadline, "{restless:?} never comes to rest");
        tick(stage);
    }
    assert!(deepest_overlap(stage, crowd) < 0.01);
}

#[test]
fn two_hundred_with_one_goal_get_through_a_door() {
    for goal in [at(36, 10), at(27, 10), at(38, 2)] {
        let mut stage = two_rooms();
        let crowd = block(&mut stage, at(3, 3), 14, 200);
        drive(&mut stage, &crowd, 90, |_| go(goal, 3.0), |agent| agent.pos.x > 21.0);
        stage.think(|world, navigator, _| {
            let progress = |&id| navigator.progress(world, world.agent(id).unwrap(), Target::Point(goal));
            assert!(crowd.iter().map(progress).all(|progress| progress == Progress::Arrived));
        });
    }
}

#[test]
fn two_hundred_chase_the_player_through_a_door_without_moving_it() {
    let mut stage = two_rooms();
    stage.sim.set_stats(PLAYER, Arc::new(Stats::default()));
    stage.sim.teleport(PLAYER, at(30, 10));
    let crowd = block(&mut stage, at(3, 3), 14, 200);
    drive(&mut stage, &crowd, 90, |_| chase(3.0), |agent| agent.pos.x > 21.0);
    assert_eq!(stage.pos(PLAYER), at(30, 10));
}

#[test]
fn two_hundred_with_a_goal_each_get_through_a_door() {
    let mut stage = two_rooms();
    let crowd = block(&mut stage, at(3, 3), 14, 200);
    let mut goals: Vec<_> = (0..210).map(|index| at(24 + index % 15, 3 + index / 15)).collect();
    fastrand::Rng::with_seed(4).shuffle(&mut goals);
    let goal_of = |id: AgentId| goals[id.0 as usize];
    drive(&mut stage, &crowd, 120, |id| go(goal_of(id), 3.0), |agent| agent.pos.distance(goal_of(agent.id)) < 1.0);
}

#[test]
fn two_groups_of_twenty_swap_ends_of_a_corridor() {
    for has_one_goal in [true, false] {
        let mut stage = Stage::new(open(40, 3));
        let crowd = [at(0, 0), at(33, 0)].map(|corner| block(&mut stage, corner, 7, 20)).concat();
        let goals: BTreeMap<_, _> = (crowd.iter().map(|&id| (id, stage.pos(id))))
            .map(|(id, home)| match (has_one_goal, home.x < 20.0) {
                (true, is_west) => (id, at(if is_west { 38 } else { 1 }, 1)),
                (false, _) => (id, home.with_x(40.0 - home.x)),
            })
            .collect();
        let is_across = |agent: &Agent| (agent.pos.x - goals[&agent.id].x).abs() < 7.0;
        drive(&mut stage, &crowd, 30, |id| go(goals[&id], 3.0), is_across);
    }
}

#[test]
fn two_groups_swap_rooms_through_one_door() {
    let mut stage = two_rooms();
    let crowd = [at(10, 8), at(26, 8)].map(|corner| block(&mut stage, corner, 5, 20)).concat();
    let goal_of = |id: AgentId| if id.0 < 22 { at(35, 10) } else { at(5, 10) };
    drive(&mut stage, &crowd, 60, |id| go(goal_of(id), 3.0), |agent| agent.pos.distance(goal_of(agent.id)) < 5.0);
}

#[test]
fn a_heap_on_one_point_spreads_out() {
    let mut stage = Stage::new(open(40, 40));
    let crowd: Vec<_> = (0..300).map(|_| stage.add(at(20, 20), Stats::default())).collect();
    stage.idle(300);
    assert!(deepest_overlap(&stage, &crowd) < 0.05);
}

#[test]
fn a_pack_follows_a_slow_player_without_trembling() {
    let mut stage = Stage::new(open(60, 15));
    stage.sim.set_stats(PLAYER, Arc::new(Stats::default()));
    stage.sim.teleport(PLAYER, at(10, 7));
    let pack = block(&mut stage, at(2, 5), 4, 16);
    for _ in 0..1200 {
        stage.tick(|commands| {
            commands.intend(PLAYER, Intent::Velocity(Vec2::X));
            pack.iter().for_each(|&id| commands.intend(id, chase(3.0)));
        });
    }
    assert!(pack.iter().all(|&id| stage.pos(id).distance(stage.pos(PLAYER)) < 5.0));
    assert!(stage.reversals < 16 * 20 / 2, "{}", stage.reversals);
    assert_near(stage.pos(PLAYER), at(30, 7), 0.5);
}

#[test]
fn a_file_of_chasers_surrounds_the_player_and_fills_the_gaps_that_open() {
    let mut stage = Stage::new(open(24, 9));
    stage.sim.set_stats(PLAYER, Arc::new(Stats::default()));
    stage.sim.teleport(PLAYER, at(18, 4));
    let mut pack = block(&mut stage, at(1, 4), 8, 8);
    for least in [5, 3] {
        (0..600).for_each(|_| stage.tick(|commands| pack.iter().for_each(|&id| commands.intend(id, chase(3.0)))));
        let touching: Vec<_> = pack.extract_if(.., |&mut id| stage.pos(id).distance(at(18, 4)) < 0.8).collect();
        assert!(touching.len() >= least, "only {touching:?} touch it");
        touching[..3].iter().for_each(|&id| stage.sim.despawn(id));
        pack.extend(&touching[3..]);
    }
}

#[test]
fn chasers_queue_in_a_narrow_corridor_and_in_a_corner_without_crushing_or_trembling() {
    for height in [1, 6] {
        let mut stage = Stage::new(open(30, height));
        stage.sim.set_stats(PLAYER, Arc::new(Stats::default()));
        stage.sim.teleport(PLAYER, at(29, 0));
        let pack = block(&mut stage, at(1, 0), 12, 12);
        for _ in 0..1500 {
            stage.tick(|commands| pack.iter().for_each(|&id| commands.intend(id, chase(3.0))));
            let overlap = deepest_overlap(&stage, &pack);
            assert!(overlap < 0.25, "{overlap} in a way {height} wide");
        }
        assert!(stage.reversals < 40, "{}", stage.reversals);
        assert!(pack.iter().all(|&id| !stage.agent(id).is_stuck()));
    }
}
