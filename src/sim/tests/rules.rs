//! The rules of a tick.

use super::*;

#[test]
fn the_last_request_wins_and_no_request_stops() {
    let mut stage = Stage::new(open(9, 9));
    let foe = stage.add(at(4, 4), Stats::default());
    stage.tick(|commands| {
        commands.intend(foe, Intent::Velocity(vec2(6.0, 0.0)));
        commands.intend(PLAYER, Intent::Velocity(Vec2::ZERO));
        commands.intend(foe, Intent::Velocity(vec2(0.0, 6.0)));
    });
    assert_near(stage.pos(foe), vec2(4.5, 4.6), 1e-5);
    assert_eq!((stage.agent(foe).vel, stage.agent(foe).facing), (vec2(0.0, 6.0), Vec2::Y));
    stage.idle(1);
    assert_eq!((stage.agent(foe).vel, stage.agent(foe).facing), (Vec2::ZERO, Vec2::Y));
}

#[test]
fn facing_a_target_beats_facing_the_way_it_moves() {
    let mut stage = Stage::new(open(9, 9));
    let foe = stage.add(at(4, 4), Stats::default());
    stage.tick(|commands| {
        commands.face(foe, Target::Point(vec2(4.5, 0.0)));
        commands.intend(foe, Intent::Velocity(Vec2::Y));
    });
    assert_eq!(stage.agent(foe).facing, Vec2::NEG_Y);
}

#[test]
fn acceleration_limits_starting_and_stopping() {
    let mut stage = Stage::new(open(20, 3));
    let foe = stage.add(at(1, 1), Stats { acceleration: Some(6.0), ..Stats::default() });
    stage.trail(foe, Intent::Velocity(vec2(9.0, 0.0)), 30);
    assert_near(stage.agent(foe).vel, vec2(3.0, 0.0), 1e-4);
    stage.idle(15);
    assert_near(stage.agent(foe).vel, vec2(1.5, 0.0), 1e-4);
}

#[test]
fn slow_ground_slows_and_walls_are_slid_along() {
    let mut stage = Stage::new(drawn("~~~~~~ ...... ......"));
    let wader = stage.add(at(1, 0), Stats::default());
    assert_near(stage.trail(wader, Intent::Velocity(vec2(3.0, 0.0)), 60)[59], at(2, 0), 1e-3);
    let slider = stage.add(at(1, 2), Stats::default());
    assert_near(stage.trail(slider, Intent::Velocity(vec2(3.0, 3.0)), 60)[59], vec2(4.5, 2.625), 1e-3);
}

#[test]
fn a_push_replaces_its_own_movement_for_its_ticks() {
    let mut stage = Stage::new(open(20, 9));
    let foe = stage.add(at(4, 4), Stats::default());
    stage.tick(|commands| commands.push(foe, vec2(6.0, 0.0), 10));
    let trail = stage.trail(foe, Intent::Velocity(vec2(0.0, 6.0)), 19);
    assert_near(trail[8], at(5, 4), 1e-4);
    assert_near(trail[18], at(5, 5), 1e-4);
}

#[test]
fn nothing_shoves_an_agent_of_speed_zero() {
    let mut stage = Stage::new(open(9, 9));
    let turret = stage.add(at(4, 4), Stats { speed: 0.0, ..Stats::default() });
    let ram = stage.add(at(2, 4), Stats::default());
    stage.tick(|commands| commands.push(turret, Vec2::Y, 60));
    let trail = stage.trail(ram, Intent::Velocity(vec2(6.0, 0.0)), 60);
    assert_eq!(stage.pos(turret), at(4, 4));
    assert_near(trail[59], vec2(3.75, 4.5), 0.01);
}

#[test]
fn two_agents_on_one_point_part() {
    let mut stage = Stage::new(open(9, 9));
    let [a, b] = [(); 2].map(|()| stage.add(at(4, 4), Stats::default()));
    stage.idle(10);
    assert!((stage.pos(a).distance(stage.pos(b)) - 0.75).abs() < 0.01);
}

#[test]
fn damage_is_scaled_and_healing_in_the_same_tick_can_save() {
    let mut stage = Stage::new(open(9, 9));
    let foe = stage.add(at(4, 4), Stats { damage_scale: 2.0, ..Stats::default() });
    stage.tick(|commands| {
        commands.heal(foe, 30.0);
        commands.damage(foe, 55.0, Some(PLAYER));
    });
    assert_eq!(stage.agent(foe).hp, 20.0);
    let [WorldEvent::Damaged(hit)] = stage.world().events() else { panic!("{:?}", stage.world().events()) };
    assert_eq!((hit.target, hit.source, hit.amount), (foe, Some(PLAYER), 110.0));
    stage.sim.set_stats(foe, Arc::new(Stats { max_hp: 300.0, ..Stats::default() }));
    assert_eq!(stage.agent(foe).hp, 60.0);
    stage.tick(|commands| commands.heal(foe, 1e6));
    assert_eq!(stage.agent(foe).hp, 300.0);
}

#[test]
fn a_corpse_stays_its_time_and_is_gone_for_one_think() {
    let mut stage = Stage::new(open(9, 9));
    let foe = stage.add(at(4, 4), Stats { corpse: 0.5, ..Stats::default() });
    stage.tick(|commands| (0..3).for_each(|_| commands.damage(foe, 60.0, Some(PLAYER))));
    let blow =
        |event: &WorldEvent| if let WorldEvent::Died(hit) = event { Some((hit.target, hit.source)) } else { None };
    assert_eq!(Vec::from_iter(stage.world().events().iter().filter_map(blow)), [(foe, Some(PLAYER))]);
    assert_eq!(stage.trail(foe, Intent::Velocity(Vec2::X), 29)[28], at(4, 4));
    assert!(matches!(stage.agent(foe).life, Life::Corpse { .. }));
    stage.idle(1);
    assert_eq!(stage.agent(foe).life, Life::Gone);
    stage.world().each_within(at(4, 4), 1.0, |agent| panic!("found {agent:?}"));
    stage.idle(1);
    assert!(stage.world().agent(foe).is_none());
    assert_eq!(stage.add(at(4, 4), Stats::default()), AgentId(foe.0 + 1));
}

#[test]
fn each_corpse_goes_at_its_own_time() {
    let mut stage = Stage::new(open(9, 9));
    let foes = [0.5, 0.1, 1.0].map(|corpse| stage.add(at(4, 4), Stats { corpse, ..Stats::default() }));
    stage.tick(|commands| foes.iter().for_each(|&foe| commands.damage(foe, 500.0, None)));
    for tick in 1..70 {
        stage.idle(1);
        let stays = foes.map(|foe| stage.world().agent(foe).is_some_and(|agent| agent.life != Life::Gone));
        assert_eq!(stays, [30, 6, 60].map(|ticks| tick < ticks), "tick {tick}");
    }
}

#[test]
fn the_player_comes_back_at_its_start() {
    let mut stage = Stage::new(open(9, 9));
    stage.sim.teleport(PLAYER, at(5, 5));
    stage.sim.set_player_invulnerable(true);
    stage.tick(|commands| commands.damage(PLAYER, 500.0, None));
    assert_eq!(stage.agent(PLAYER).hp, 100.0);
    stage.sim.set_player_invulnerable(false);
    stage.tick(|commands| {
        commands.damage(PLAYER, 500.0, None);
        commands.despawn(PLAYER);
    });
    stage.idle(119);
    assert!(!stage.agent(PLAYER).alive());
    stage.idle(1);
    assert_eq!((stage.agent(PLAYER).hp, stage.pos(PLAYER)), (100.0, at(0, 0)));
    assert_eq!(stage.world().events(), [WorldEvent::Spawned(PLAYER)]);
}

#[test]
fn a_fast_shot_hits_the_first_hittable_foe_and_stops_at_glass() {
    let mut stage = Stage::new(drawn("..........=..."));
    let ally = stage.add(at(2, 0), Stats { team: "player".into(), ..Stats::default() });
    let phantom = stage.add(at(3, 0), Stats { hittable: false, ..Stats::default() });
    let [second, first, sheltered] = [7, 5, 12].map(|x| stage.add(at(x, 0), Stats::default()));
    stage.tick(|commands| {
        commands.shoot(shot(at(0, 0), vec2(1000.0, 0.0)));
        commands.shoot(shot(at(9, 0), vec2(1000.0, 0.0)));
    });
    assert_eq!([ally, phantom, first, second, sheltered].map(|id| stage.agent(id).hp), [100., 100., 90., 100., 100.]);
    assert!(stage.world().shots().is_empty());
}

#[test]
fn a_fast_agent_cannot_slip_through_a_shot_and_shots_end_at_their_range() {
    let mut stage = Stage::new(open(20, 3));
    let foe = stage.add(at(15, 1), Stats::default());
    stage.tick(|commands| {
        commands.shoot(shot(at(10, 1), Vec2::X));
        commands.shoot(Shot { range: 2.0, ..shot(at(0, 2), vec2(50.0, 0.0)) });
        commands.intend(foe, Intent::Velocity(vec2(-600.0, 0.0)));
    });
    assert_eq!(stage.agent(foe).hp, 90.0);
    stage.idle(2);
    let [WorldEvent::ShotEnded { pos, .. }] = *stage.world().events() else { panic!("the shot flies on") };
    assert_near(pos, at(2, 2), 1e-4);
}

#[test]
fn a_spawn_enters_at_the_ticks_end_with_what_was_asked_of_it() {
    let mut stage = Stage::new(open(9, 9));
    let child = AgentId(2);
    stage.think(|world, _, commands| {
        assert_eq!(commands.spawn(spawn_of(at(4, 4), Stats::default())), child);
        assert!(world.agent(child).is_none());
        assert_eq!(&*commands.spawning(child).unwrap().name, "foe#2");
        commands.push(child, vec2(60.0, 0.0), 1);
        commands.damage(child, 40.0, None);
        commands.damage(AgentId(99), 40.0, None);
    });
    assert_eq!(stage.pos(child), at(4, 4));
    stage.idle(2);
    assert_near(stage.pos(child), at(5, 4), 1e-4);
    assert_eq!(stage.agent(child).hp, 60.0);
}

#[test]
fn new_walls_and_teleports_leave_agents_on_the_nearest_floor() {
    let mut stage = Stage::new(drawn("....##"));
    let foe = stage.add(at(1, 0), Stats::default());
    stage.tick(|commands| commands.teleport(foe, vec2(1e6, -1e6)));
    assert_eq!((stage.pos(foe), stage.agent(foe).previous_pos), (at(3, 0), at(3, 0)));
    let before = (stage.world().hash(), Arc::clone(stage.world().level()));
    stage.sim.set_tile(Cell::new(1, 0), '%');
    assert_ne!(stage.world().hash(), before.0);
    assert_eq!(before.1.symbol(Cell::new(1, 0)), '.');
    stage.tick(|commands| commands.set_tile(Cell::new(3, 0), '#'));
    assert_eq!(stage.pos(foe), at(2, 0));
    stage.sim.replace_level(drawn("#. ##"));
    assert_near(stage.pos(foe), at(1, 0), 0.125);
}

#[test]
fn shots_from_a_heap_spare_it_and_hit_the_first_of_any_other_team() {
    let mut stage = Stage::new(open(12, 12));
    let of_team = |team: &str| Stats { team: team.into(), ..ghostly() };
    let heap: Vec<_> = (0..300).map(|_| stage.add(at(5, 5), of_team("m"))).collect();
    let others = [(at(6, 5), "a"), (at(7, 5), "z"), (at(4, 5), "z"), (at(3, 5), "a")];
    let others = others.map(|(pos, team)| stage.add(pos, of_team(team)));
    stage.tick(|commands| {
        for vel in [vec2(300.0, 0.0), vec2(-300.0, 0.0)] {
            commands.shoot(Shot { owner: heap[0], team: "m".into(), range: 9.0, ..shot(at(5, 5), vel) });
        }
    });
    assert_eq!(others.map(|id| stage.agent(id).hp), [90.0, 100.0, 90.0, 100.0]);
    assert!(heap.iter().all(|&id| stage.agent(id).hp == 100.0));
}
