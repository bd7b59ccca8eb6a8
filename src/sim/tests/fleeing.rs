use super::*;

const FLEE: Intent = Intent::FleeFrom { target: Target::Agent(PLAYER), speed: 4.0 };

fn flight(level: Level, threat: Vec2, start: Vec2, ticks: u32) -> (Vec<Vec2>, Stage) {
    let mut stage = Stage::new(level);
    stage.sim.teleport(PLAYER, threat);
    let foe = stage.add(start, Stats::default());
    (stage.trail(foe, FLEE, ticks), stage)
}

#[test]
fn in_the_open_it_runs_straight_away_and_keeps_running() {
    for degrees in (0..360).step_by(25) {
        let away = Vec2::from_angle((degrees as f32).to_radians());
        let (trail, stage) = flight(open(91, 91), at(45, 45), at(45, 45) + away * 3.0, 480);
        let gone = trail[479] - at(45, 45);
        assert!(gone.length() > 33.0 && gone.normalize().dot(away) > 0.9, "{gone} at {degrees} degrees");
        assert_eq!(stage.reversals, 0);
    }
}

#[test]
fn with_a_wall_behind_it_runs_along_the_wall() {
    let (trail, _) = flight(open(41, 12), at(20, 3), at(20, 0), 180);
    assert!(trail[179].distance(at(20, 3)) > 11.0);
    assert!(trail.iter().all(|pos| pos.distance(at(20, 3)) > 2.0));
}

#[test]
fn it_runs_past_the_threat_rather_than_into_a_dead_end() {
    let level = level_of(40, 21, |x, y| if x < 8 && !(8..13).contains(&y) { '#' } else { '.' });
    let (trail, _) = flight(level, at(6, 10), at(3, 10), 360);
    assert!(trail[359].x > 18.0, "{}", trail[359]);
    assert!(trail.iter().all(|pos| pos.distance(at(6, 10)) > 1.0));
}

#[test]
fn at_a_fork_it_takes_the_way_that_leads_on() {
    let level = drawn(
        "#####.#################
         ........###############
         #####.#################
         #####..................",
    );
    let (trail, _) = flight(level, at(1, 1), at(4, 1), 240);
    assert!(trail[239].x > 15.0, "{}", trail[239]);
}

#[test]
fn cornered_it_stands_still_and_on_the_threat_it_still_leaves() {
    let (trail, stage) = flight(drawn("......"), at(1, 0), at(1, 0), 300);
    assert!(trail[100..].iter().all(|pos| pos.distance(at(5, 0)) < 0.02), "{}", trail[299]);
    assert!(!stage.agent(AgentId(2)).is_stuck());
}

#[test]
fn it_outruns_a_slower_chaser_round_a_block() {
    let mut stage =
        Stage::new(level_of(20, 15, |x, y| if (4..16).contains(&x) && (4..11).contains(&y) { '#' } else { '.' }));
    let foe = stage.add(at(4, 1), Stats::default());
    for _ in 0..1800 {
        stage.tick(|commands| {
            commands.intend(foe, FLEE);
            commands.intend(PLAYER, Intent::MoveTo { target: Target::Agent(foe), speed: 3.0 });
        });
        assert!(stage.pos(foe).distance(stage.pos(PLAYER)) > 2.0);
    }
}

#[test]
fn a_crowd_that_flees_into_one_corner_comes_to_rest() {
    let mut stage = Stage::new(open(12, 9));
    let crowd: Vec<_> = (0..20).map(|index| stage.add(at(3 + index % 5, 2 + index / 5), Stats::default())).collect();
    (0..600).for_each(|_| stage.tick(|commands| crowd.iter().for_each(|&id| commands.intend(id, FLEE))));
    for agent in crowd.iter().map(|&id| stage.agent(id)) {
        assert!(agent.pos.length() > 9.0 && agent.pos == agent.previous_pos, "{agent:?}");
    }
}

#[test]
fn it_does_not_falter_in_the_tick_in_which_the_threat_goes() {
    let mut stage = Stage::new(open(30, 9));
    let (threat, foe) = (stage.add(at(2, 4), Stats::default()), stage.add(at(5, 4), Stats::default()));
    let flee = Intent::FleeFrom { target: Target::Agent(threat), speed: 4.0 };
    stage.trail(foe, flee, 20);
    stage.sim.despawn(threat);
    stage.trail(foe, flee, 1);
    assert!(stage.agent(foe).vel.length() > 3.9);
}
