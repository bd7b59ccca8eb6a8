//! Queries by kind, team and distance, against a look at every agent.

use super::*;

/// Agents of `kinds` kinds and two teams, many on the very same points, and some dead or despawned.
fn mixed_crowd(count: usize, kinds: u32, rng: &mut fastrand::Rng) -> Stage {
    let mut stage = Stage::new(open(60, 60));
    let ids: Vec<_> = (0..count)
        .map(|_| {
            let stats = Stats { team: ["red", "blue"][rng.usize(..2)].into(), corpse: 9.0, ..ghostly() };
            let spawn = spawn_of(at(rng.i32(0..60), rng.i32(0..20)), stats);
            stage.sim.spawn(Spawn { kind: rng.u32(..kinds).to_string().into(), ..spawn })
        })
        .collect();
    stage.tick(|commands| {
        for ids in ids.chunks_exact(9) {
            commands.damage(ids[0], 1000.0, None);
            commands.despawn(ids[1]);
            commands.set_stats(ids[2], Arc::new(Stats { team: "green".into(), ..ghostly() }));
        }
    });
    stage
}

#[test]
fn queries_find_what_a_look_at_every_agent_finds() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (count, kinds, is_between_ticks) in [(50, 3, false), (900, 3, false), (900, 99, false), (200, 3, true)] {
        let mut stage = mixed_crowd(count, kinds, &mut rng);
        if is_between_ticks {
            stage.sim.teleport(PLAYER, at(9, 9));
        }
        let world = stage.world();
        for _ in 0..150 {
            let (alive, kind, team) = (rng.u8(..4) > 0, rng.choice(["", "0", "2"]), rng.choice(["", "red", "green"]));
            let has_names = |its_kind: &str, its_team: &str| {
                [(kind, its_kind), (team, its_team)]
                    .iter()
                    .all(|&(wanted, its)| wanted == Some("") || wanted == Some(its))
            };
            let groups = world.groups(alive, has_names);
            let is_named = |agent: &Agent| has_names(&agent.kind, &agent.stats.team);
            let accepts = |agent: &Agent| !agent.id.0.is_multiple_of(5) && (groups.is_exact || is_named(agent));
            let mut all: Vec<_> = (world.agents())
                .filter(|agent| agent.life != Life::Gone && agent.alive() == alive)
                .filter(|agent| !agent.id.0.is_multiple_of(5) && is_named(agent))
                .collect();
            let limit = rng.choice([0, 1, 7, usize::MAX]).unwrap();
            let ids = |agents: &[&Agent]| agents.iter().take(limit).map(|agent| agent.id).collect::<Vec<_>>();
            let (members, _) = world.members(groups, limit, Some(accepts));
            assert!(members.len() <= limit && ids(&members) == ids(&all));

            let (pos, radius) = (at(rng.i32(0..60), rng.i32(0..60)), rng.choice([3.0, 20.0, f32::INFINITY]).unwrap());
            let except = all.first().map_or(PLAYER, |agent| agent.id);
            all.retain(|agent| agent.pos.distance(pos) <= radius && agent.id != except);
            all.sort_by(|a, b| a.pos.distance_squared(pos).total_cmp(&b.pos.distance_squared(pos)));
            let (found, _) = world.near(Near { pos, radius, groups, except, limit, sorted: true }, Some(accepts));
            assert_eq!(found.iter().map(|found| found.agent(world).id).collect::<Vec<_>>(), ids(&all));
        }
    }
}

#[test]
fn the_nearest_of_a_far_army_is_found_without_a_look_at_all_of_it() {
    let mut stage = Stage::new(open(200, 50));
    for (left, team) in [(0, "red"), (150, "blue")] {
        for index in 0..2000 {
            stage.add(at(left + index % 50, index / 50), Stats { team: team.into(), ..ghostly() });
        }
    }
    stage.idle(1);
    let (world, pos) = (stage.world(), at(20, 20));
    let groups = world.groups(true, |_, team| team == "blue");
    let query = Near { pos, radius: f32::INFINITY, groups, except: PLAYER, limit: 1, sorted: true };
    let (found, looked_at) = world.near(query, None::<fn(&Agent) -> bool>);
    assert!(found[0].agent(world).pos == at(150, 20) && looked_at < 100, "{looked_at}");
}
