//! What is planned can be done, and nearly all that can be done is planned.

use fastrand::Rng;

use super::*;
use crate::nav::side::MovementParams;
use crate::nav::side::testing::{footholds, random_params, random_rows, reachable_by_any_controls};
use crate::nav::{PathOptions, center_of};
use crate::sim::DT;

/// A random level with one random agent standing somewhere in it.
fn random_stage(rng: &mut Rng, width: usize, height: usize) -> (Stage, AgentId, MovementParams) {
    let params = random_params(rng);
    let MovementParams { radius, speed, acceleration, jump_height, gravity, .. } = params;
    let mut stage = Stage::with_gravity(&random_rows(rng, width, height), gravity);
    let floors: Vec<_> = footholds(stage.0.world().grid(), params).into_iter().filter(|hold| !hold.hanging).collect();
    let acceleration = acceleration.is_finite().then_some(acceleration);
    let stats = Stats { radius, speed, acceleration, jump_height, ..Stats::default() };
    let id = stage.add(floors[rng.usize(..floors.len())].pos, stats);
    stage.idle(1);
    (stage, id, params)
}

/// What `grid.path` gives for this agent: the last place, and the cost.
fn path_to(stage: &mut Stage, id: AgentId, to: Vec2) -> Option<(Vec2, f64)> {
    let mut found = None;
    stage.tick(|world, navigator, _| {
        let agent = world.agent(id).unwrap();
        found = navigator.path(world, agent.pos, to, PathOptions::default(), Some(agent), &[]).0.ok();
    });
    found.map(|(points, cost)| (points[points.len() - 1], cost))
}

#[test]
fn on_200_random_levels_every_agent_that_was_given_a_path_arrives() {
    let (mut trips, mut with_leaps) = (0, 0);
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let (mut stage, id, params) = random_stage(&mut rng, 36, 18);
        for _ in 0..8 {
            let goal = Vec2::new(rng.f32() * 36.0, rng.f32() * 18.0);
            let Some((end, cost)) = path_to(&mut stage, id, goal) else { continue };
            // The cost leaves out speeding up and slowing down.
            let limit = (1.5 * cost as f32 / params.speed / DT) as u32 + 240;
            let mut leapt = false;
            let arrived = (0..limit).any(|_| {
                let progress = stage.move_to(id, Target::Point(goal), params.speed);
                let agent = stage.agent(id);
                assert_ne!(progress, Progress::Unreachable, "seed {seed}, to {goal}: {agent:?}");
                assert!((agent.pos.x - agent.previous_pos.x).abs() <= params.speed * DT + 0.002, "seed {seed}");
                leapt |= !agent.on_ground;
                progress == Progress::Arrived
            });
            assert!(arrived, "seed {seed}, to {goal}: {:?}", stage.agent(id));
            let off = (stage.agent(id).pos - end).abs();
            assert!(off.x <= 0.62 && off.y < 0.01, "seed {seed}: {off}");
            (trips, with_leaps) = (trips + 1, with_leaps + u32::from(leapt));
            stage.idle(60);
        }
    }
    println!("{trips} trips, {with_leaps} of them leaving the ground");
    assert!(with_leaps > 400, "too few to mean much");
}

#[test]
fn the_planner_misses_under_2_percent_of_what_any_controls_can_reach() {
    let (mut reachable, mut missed) = (0, 0);
    for seed in 0..80 {
        let (mut stage, id, params) = random_stage(&mut Rng::with_seed(seed), 20, 12);
        let grid = Arc::clone(stage.0.world().grid());
        for cell in reachable_by_any_controls(&grid, params, stage.agent(id).pos) {
            // A point on a cell with no floor of its own, where a wide body overhangs, means the ground below.
            if crate::nav::side::has_floor(&grid, cell) {
                reachable += 1;
                missed += u32::from(path_to(&mut stage, id, center_of(cell)).is_none());
            }
        }
    }
    let percent = 100.0 * f64::from(missed) / f64::from(reachable);
    println!("the planner missed {missed} of {reachable} places: {percent:.2}%");
    assert!(reachable > 1500 && percent < 2.0);
}

#[test]
fn agents_that_are_pushed_about_in_a_crowd_still_arrive() {
    let mut trips = 0;
    for seed in 1000..1150 {
        let mut rng = Rng::with_seed(seed);
        let (mut stage, first, params) = random_stage(&mut rng, 36, 18);
        let Agent { pos, stats, .. } = stage.agent(first).clone();
        let mut travelling: Vec<_> = (0..3).map(|_| stage.add(pos, Stats::clone(&stats))).chain([first]).collect();
        let goal = Vec2::new(rng.f32() * 36.0, rng.f32() * 18.0);
        for tick in 0..120 * 60 {
            stage.tick(|world, navigator, commands| {
                travelling.retain(|&id| {
                    let (agent, target) = (world.agent(id).unwrap(), Target::Point(goal));
                    let progress = navigator.progress(world, agent, target);
                    commands.intend(id, Intent::MoveTo { target, speed: params.speed });
                    if tick < 300 && rng.u8(..60) == 0 {
                        commands.push(id, Vec2::new(rng.f32() - 0.5, rng.f32() - 0.7) * 20.0, rng.u32(1..20));
                    }
                    // Whoever has arrived, or has been knocked to where there is no way on, makes room.
                    let is_over = tick > 400 && progress != Progress::Moving;
                    trips += u32::from(is_over && progress == Progress::Arrived);
                    if is_over {
                        commands.teleport(id, Vec2::ZERO);
                        commands.set_stats(id, Arc::new(Stats { solid: false, ..Stats::default() }));
                    }
                    !is_over
                });
            });
            if travelling.is_empty() {
                break;
            }
        }
        assert!(travelling.is_empty(), "seed {seed}: {:?}", stage.agent(travelling[0]));
    }
    assert!(trips > 60, "too few to mean much: {trips}");
}

#[test]
fn the_ends_of_every_range_leave_bodies_finite_and_out_of_walls() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut pick = |choices: &[f32]| choices[rng.usize(..choices.len())];
        let stats = Stats {
            radius: pick(&[0.01, 0.5, 1.0, 8.0]),
            speed: pick(&[0.0, 1e-30, 3.0, 1000.0]),
            acceleration: Some(pick(&[1e-40, 0.01, 1e30, 0.0])).filter(|&limit| limit > 0.0),
            jump_height: pick(&[0.0, 1e-30, 3.0, 100.0]),
            ..Stats::default()
        };
        let (gravity, speed) = (pick(&[1e-40, 1e-20, 0.01, 30.0, 1000.0]), stats.speed);
        let mut stage = Stage::with_gravity(&random_rows(&mut rng, 24, 14), gravity);
        let id = stage.add((rng.f32() * 24.0, 14.0), stats);
        let target = point(rng.f32() * 24.0, rng.f32() * 14.0);
        for intent in [Intent::MoveTo { target, speed }, Intent::Patrol { speed }, Intent::FleeFrom { target, speed }] {
            for _ in 0..20 {
                let Agent { pos, vel, .. } = *stage.intend(id, intent);
                let is_free = stage.0.world().grid().is_walkable(crate::nav::cell_of(pos));
                assert!(pos.is_finite() && vel.is_finite() && is_free, "seed {seed}: {:?}", stage.agent(id));
            }
        }
    }
}
