//! Falling, pushes, crowds, and patrols.

use super::*;

const SHELF: [&str; 6] = [
    "............", //
    "............",
    "............",
    "...######...",
    "............",
    "............",
];

#[test]
fn agents_and_corpses_fall_but_the_living_flyer_does_not() {
    let mut stage = Stage::new(&SHELF);
    let walker = stage.add((4.5, 0.5), Stats::default());
    let bat = stage.add((1.5, 0.5), Stats { flying: true, corpse: 5.0, ..Stats::default() });
    stage.idle(60);
    assert_eq!((stage.agent(walker).pos.y, stage.agent(walker).on_ground), (2.625, true));
    assert_eq!((stage.agent(bat).pos.y, stage.agent(bat).on_ground), (0.5, false));

    assert!(stage.arrives(bat, point(6.5, 4.5), 300), "it flies round the shelf, and stops in the air");
    assert!(stage.agent(bat).pos.distance(Vec2::new(6.5, 4.5)) < 0.01);
    stage.tick(|_, _, commands| commands.damage(bat, 1000.0, None));
    stage.idle(60);
    assert_eq!(stage.agent(bat).pos.y, 5.625);
}

#[test]
fn a_push_throws_a_body_in_an_arc_and_it_plans_again_from_where_it_lands() {
    let mut stage = Stage::new(&SHELF);
    let id = stage.add((4.5, 2.6), Stats::default());
    let goal = point(8.5, 2.5);
    assert!(!stage.arrives(id, goal, 10));
    stage.tick(|_, _, commands| commands.push(id, Vec2::new(-8.0, -6.0), 30));
    let heights: Vec<f32> =
        (0..50).map(|_| stage.intend(id, Intent::MoveTo { target: goal, speed: 3.0 }).pos.y).collect();
    let peak = 2.625 - heights.iter().copied().fold(f32::MAX, f32::min);
    assert!((peak - 6.0 * 6.0 / 60.0).abs() < 0.01, "{peak}");
    assert_eq!(heights[49], 5.625);
    assert!(stage.arrives(id, goal, 300));
}

#[test]
fn solid_agents_part_sideways_even_when_one_lands_on_the_other() {
    let mut stage = Stage::new(&SHELF);
    let ids = [(5.6, 0.375), (5.6, 0.375), (4.5, 0.2)]
        .map(|(y, radius)| stage.add((5.5, y), Stats { radius, ..Stats::default() }));
    stage.idle(120);
    let agents = ids.map(|id| stage.agent(id));
    for (a, b) in [(0, 1), (0, 2), (1, 2)].map(|(a, b)| (agents[a], agents[b])) {
        assert!(a.on_ground && b.on_ground && a.pos.distance(b.pos) > a.stats.radius + b.stats.radius - 0.02);
    }
}

#[test]
fn a_crowd_all_gets_up_a_stair_of_narrow_ledges() {
    let mut rows = vec![".".repeat(50); 12];
    rows[3].replace_range(30.., &"#".repeat(20));
    rows[6].replace_range(27..28, "#");
    rows[9].replace_range(24..25, "#");
    let mut stage = Stage::new(&rows);
    let ids: Vec<_> = (0..20).map(|x| stage.add((x as f32 + 0.5, 11.5), Stats::default())).collect();
    let (target, mut arrived) = (point(49.5, 2.5), 0);
    for _ in 0..60 * 60 {
        stage.tick(|world, navigator, commands| {
            ids.iter().for_each(|&id| commands.intend(id, Intent::MoveTo { target, speed: 4.0 }));
            arrived = world.agents().filter(|it| navigator.progress(world, it, target) == Progress::Arrived).count();
        });
    }
    assert_eq!(arrived, 20, "{:?}", stage.0.world().agents().map(|agent| agent.pos).collect::<Vec<_>>());
    assert!(stage.0.world().agents().all(|agent| agent.pos.y == 2.625 && agent.pos == agent.previous_pos));
}

#[test]
fn agents_get_past_each_other_and_over_what_stands_still() {
    let mut stage = Stage::new(&["...................."; 6]);
    let [left, right] = [1.5, 18.5].map(|x| stage.add((x, 5.6), Stats::default()));
    let turret = stage.add((5.5, 5.6), Stats { speed: 0.0, ..Stats::default() });
    for _ in 0..12 * 60 {
        stage.tick(|_, _, commands| {
            commands.intend(left, Intent::MoveTo { target: point(18.5, 5.5), speed: 3.0 });
            commands.intend(right, Intent::MoveTo { target: point(1.5, 5.5), speed: 3.0 });
        });
    }
    assert_eq!([left, right, turret].map(|id| stage.agent(id).pos.x), [18.5, 1.5, 5.5]);
}

#[test]
fn a_patrol_turns_at_ledges_and_walls() {
    for (speed, acceleration, radius) in
        [(2.0, None, 0.375), (100.0, None, 0.375), (6.0, Some(8.0), 0.375), (3.0, None, 0.9)]
    {
        for (y, ends) in [(2.0, [3.5, 8.5]), (5.0, [radius, 12.0 - radius])] {
            let mut stage = Stage::new(&SHELF);
            let id = stage.add((5.5, y), Stats { acceleration, radius, ..Stats::default() });
            stage.idle(30);
            let trail: Vec<Vec2> = (0..1200).map(|_| stage.intend(id, Intent::Patrol { speed }).pos).collect();
            assert!(trail.iter().all(|pos| pos.y == trail[0].y));
            for end in ends {
                assert!(trail[300..].iter().any(|pos| (pos.x - end).abs() < 0.01), "{end} at speed {speed}");
            }
            assert!(trail.iter().all(|pos| pos.x > ends[0] - 0.01 && pos.x < ends[1] + 0.01));
        }
    }
}

#[test]
fn two_patrols_that_meet_both_turn() {
    let mut stage = Stage::new(&SHELF);
    let ids = [3.5, 7.5].map(|x| stage.add((x, 2.6), Stats::default()));
    for _ in 0..900 {
        stage.tick(|_, _, commands| ids.iter().for_each(|&id| commands.intend(id, Intent::Patrol { speed: 2.0 })));
        let [left, right] = ids.map(|id| stage.agent(id));
        assert!(left.pos.x < right.pos.x && left.pos.y < 3.0 && right.pos.y < 3.0 && left.stuck.stalled < 30);
    }
}

#[test]
fn a_route_is_walked_on_the_ground_below_its_waypoints() {
    let mut stage = Stage::new(&["............", "............", "............", ".....##.....", ".....##....."]);
    let id = stage.add((3.5, 4.5), Stats::default());
    stage.0.set_route(id, Some("round".into()));
    let mut visits = Vec::new();
    for _ in 0..1500 {
        // With so few nodes, every search takes many ticks.
        stage.0.think(&mut |_: &World, _: &mut Navigator, commands: &mut Commands| {
            commands.intend(id, Intent::Patrol { speed: 4.0 });
        });
        stage.0.navigate(1);
        stage.0.advance();
        let pos = stage.agent(id).pos;
        visits.extend([1.5, 10.5].into_iter().filter(|&x| pos.distance(Vec2::new(x, 4.625)) < 0.01));
    }
    visits.dedup();
    assert_eq!(visits[..4], [1.5, 10.5, 1.5, 10.5]);
}

#[test]
fn only_cells_with_a_floor_are_reachable() {
    let stage = Stage::new(&["....", ".-H.", "..H."]);
    let cells = [(1, 0), (2, 0), (0, 2), (1, 2), (2, 2), (3, 2)].map(Cell::from);
    assert_eq!(stage.0.world().reachable(Vec2::new(0.5, 2.5), 9.0, None), cells);
}
