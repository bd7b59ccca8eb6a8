use super::*;

#[test]
fn sight_names_the_first_reason_against_it() {
    let mut stage = Stage::new(drawn("..=...%..... ............"));
    let viewer = stage.add(at(1, 0), Stats { sight: 8.0, fov: 90.0, ..Stats::default() });
    let sight = |stage: &Stage, target| stage.world().sight(stage.agent(viewer), target);
    assert_eq!(sight(&stage, Target::Point(at(5, 0))), Sight::Seen);
    assert_eq!(sight(&stage, Target::Point(at(1, 0) + 0.4)), Sight::Seen);
    assert_eq!(sight(&stage, Target::Point(at(8, 0))), Sight::Blocked(Cell::new(6, 0)));
    assert_eq!(sight(&stage, Target::Point(at(11, 0))), Sight::TooFar { distance: 10.0 });
    assert_eq!(sight(&stage, Target::Point(at(1, 1))), Sight::OutsideCone { degrees: 90.0 });
    stage.sim.teleport(PLAYER, at(4, 0));
    assert_eq!(sight(&stage, Target::Agent(PLAYER)), Sight::Seen);
    stage.sim.set_player_unseen(true);
    assert_eq!(sight(&stage, Target::Agent(PLAYER)), Sight::Unseen);
}

#[test]
fn noise_goes_round_walls() {
    let mut stage = Stage::new(drawn("..#..#. ..#..#. ..#..#. .....#."));
    let [round_the_wall, sealed_off] = [3, 6].map(|x| stage.add(at(x, 0), Stats::default()));
    // Down 3, across 2 and up 3.
    assert_eq!(stage.world().hearers(at(1, 0), 7.9), [PLAYER]);
    assert_eq!(stage.world().hearers(at(1, 0), 8.1), [PLAYER, round_the_wall]);
    assert_eq!(stage.world().hearers(at(1, 0), 1e6), [PLAYER, round_the_wall]);
    assert_eq!(stage.world().hearers(vec2(5.99, 0.5), 3.0), [sealed_off]);
    assert_eq!(stage.world().hearers(vec2(5.0, 0.5), 3.0), [round_the_wall]);
}

#[test]
fn reachable_cells_connect_and_lie_within_the_radius() {
    let stage = Stage::new(drawn(".#. ..# #.."));
    let cells = |radius| stage.world().reachable(at(1, 1), radius, None).iter().map(Cell::to_array).collect::<Vec<_>>();
    assert_eq!(cells(1.0), [[0, 1], [1, 1], [1, 2]]);
    assert_eq!(cells(1e6), [[0, 0], [0, 1], [1, 1], [1, 2], [2, 2]]);
}

#[test]
fn the_index_finds_what_looking_at_everyone_finds() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut stage = Stage::new(open(300, 200));
    for _ in 0..400 {
        stage.add(vec2(random.f32() * 300.0, random.f32() * 200.0), ghostly());
    }
    stage.idle(1);
    for _ in 0..300 {
        let pos = vec2(random.f32(), random.f32()) * 400.0 - 50.0;
        let radius = [0.0, 5.0, 30.0, 100.0, 1e6][random.usize(..5)];
        let mut found = Vec::new();
        stage.world().each_within(pos, radius, |agent| found.push(agent.id));
        found.sort();
        let near = stage.world().agents().filter(|agent| agent.pos.distance(pos) <= radius);
        assert_eq!(found, near.map(|agent| agent.id).collect::<Vec<_>>());
    }
}
