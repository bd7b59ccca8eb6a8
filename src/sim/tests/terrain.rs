//! Each agent's own terrain.

use fastrand::Rng;

use super::*;
use crate::nav::testing::{dijkstra, floor};
use crate::nav::{Grid, PathOptions};

fn with_terrain<const N: usize>(terrain: [(char, TerrainOverride); N]) -> Stats {
    Stats { terrain: terrain.into(), ..ghostly() }
}

const PLAIN: TerrainOverride = TerrainOverride { solid: None, cost: None, speed: None };
const OPEN: TerrainOverride = TerrainOverride { solid: Some(false), ..PLAIN };
const SHUT: TerrainOverride = TerrainOverride { solid: Some(true), ..PLAIN };
const SWIMMING: TerrainOverride = TerrainOverride { cost: Some(0.4), speed: Some(1.5), ..PLAIN };

#[test]
fn each_kinds_paths_are_as_cheap_as_dijkstras_while_tiles_change() {
    const SYMBOLS: [char; 10] = ['.', '.', '.', '.', '.', '#', '~', '=', 'o', 'f'];
    // What each of `~=of` costs that kind, with 0 for a wall.
    let kinds = [
        (ghostly(), [3.0, 0.0, 0.0, 30.0]),
        (Stats { flying: true, ..ghostly() }, [3.0, 0.0, 1.0, 30.0]),
        (with_terrain([('~', SWIMMING), ('f', SHUT)]), [0.4, 0.0, 0.0, 0.0]),
        (with_terrain([('=', OPEN), ('o', OPEN), ('?', SHUT)]), [3.0, 1.0, 1.0, 30.0]),
    ];
    let mut found = 0;
    for seed in 0..12 {
        let mut random = Rng::with_seed(seed);
        let mut stage = Stage::new(level_of(16, 16, |x, _| if x == 0 { '.' } else { SYMBOLS[random.usize(..10)] }));
        let ids = kinds.each_ref().map(|(stats, _)| stage.add(at(0, 8), stats.clone()));
        for _ in 0..4 {
            stage.think(|world, navigator, commands| {
                for (id, (_, costs)) in ids.iter().zip(&kinds) {
                    let grid = Grid::new(16, 16, |cell| match world.level().symbol(cell) {
                        '.' => Terrain::FLOOR,
                        symbol => {
                            "~=of".find(symbol).map(|it| costs[it]).filter(|&it| it > 0.0).map_or(Terrain::WALL, floor)
                        }
                    });
                    let cheapest = dijkstra(&grid, Cell::new(0, 8), true, 0.0);
                    for _ in 0..10 {
                        let (x, y, options) = (random.i32(0..16), random.i32(0..16), PathOptions::default());
                        let (path, _) = navigator.path(world, at(0, 8), at(x, y), options, world.agent(*id), &[]);
                        let (cost, best) = (path.map_or(f64::INFINITY, |it| it.1), cheapest[(y * 16 + x) as usize]);
                        assert!(cost == best || (cost - best).abs() < 1e-6, "seed {seed}, {id}: {cost}, not {best}");
                        found += usize::from(cost.is_finite());
                    }
                }
                for _ in 0..12 {
                    commands.set_tile(Cell::new(random.i32(1..16), random.i32(0..16)), SYMBOLS[random.usize(..10)]);
                }
            });
        }
    }
    assert!(found > 800, "only {found} paths were checked");
}

#[test]
fn fire_is_avoided_but_slows_nobody_and_a_swimmer_is_fast_in_water() {
    let mut stage = Stage::new(drawn("..fff.. ......."));
    let walker = stage.add(at(0, 0), ghostly());
    assert!(
        stage
            .walk(walker, Target::Point(at(6, 0)), 3.0)
            .iter()
            .all(|&pos| stage.world().level().symbol(cell_of(pos)) == '.')
    );

    for (row, stats, speed) in
        [("ffff", ghostly(), 3.0), ("~~~~", ghostly(), 1.0), ("~~~~", with_terrain([('~', SWIMMING)]), 4.5)]
    {
        let mut stage = Stage::new(drawn(row));
        let id = stage.add(at(0, 0), stats);
        for intent in [go(at(3, 0), 3.0), Intent::Velocity(Vec2::X * 3.0)] {
            stage.trail(id, intent, 2);
            assert_near(stage.agent(id).vel, Vec2::X * speed, 1e-3);
        }
    }
}

#[test]
fn a_pit_stops_walkers_but_not_fliers_sight_or_sound() {
    let mut stage = Stage::new(drawn("..o.. ..o.."));
    let [walker, flier] = [false, true].map(|flying| stage.add(at(4, 0), Stats { flying, ..ghostly() }));
    assert_eq!(stage.progress(walker, Target::Point(at(0, 1))), Progress::Unreachable);
    assert_near(stage.trail(walker, Intent::Velocity(Vec2::NEG_X * 9.0), 30)[29], vec2(3.375, 0.5), 0.01);
    assert_eq!(stage.world().sight(stage.agent(walker), Target::Agent(PLAYER)), Sight::Seen);
    assert!(stage.world().hearers(at(0, 0), 9.0).contains(&walker));
    stage.walk(flier, Target::Point(at(2, 1)), 3.0);

    stage.sim.set_stats(flier, Arc::new(ghostly()));
    assert_ne!(cell_of(stage.pos(flier)).x, 2, "one that stops flying is put on the ground");
}

#[test]
fn crowds_of_two_kinds_keep_to_their_own_ways_to_one_goal() {
    let mut stage = Stage::new(level_of(15, 12, |x, y| match (x, y) {
        (7, 1) => '=',
        (7, ..10) => '#',
        _ => '.',
    }));
    let guard = with_terrain([('=', OPEN)]);
    let ids: Vec<_> =
        (0..32).map(|it| stage.add(at(2, 4), if it % 2 == 0 { guard.clone() } else { ghostly() })).collect();
    let mut lowest = [0.0_f32; 2];
    for _ in 0..240 {
        stage.tick(|commands| ids.iter().for_each(|&id| commands.intend(id, go(at(12, 4), 6.0))));
        (0..32).for_each(|it| lowest[it % 2] = lowest[it % 2].max(stage.pos(ids[it]).y));
        assert!(stage.sim.navigator().fields().len() <= 2, "equal terrain shares a field");
    }
    ids.iter().for_each(|&id| assert_near(stage.pos(id), at(12, 4), 0.1));
    assert!(lowest[0] < 5.0 && lowest[1] > 10.0, "{lowest:?}");
}

#[test]
fn a_target_in_what_is_a_wall_to_its_chaser_is_unreachable() {
    let mut stage = Stage::new(drawn("....===.. ....===.."));
    let (guard, chaser) = (stage.add(at(5, 0), with_terrain([('=', OPEN)])), stage.add(at(0, 1), ghostly()));
    assert_eq!(stage.pos(guard), at(5, 0));
    assert_eq!(stage.progress(chaser, Target::Agent(guard)), Progress::Unreachable);
}

#[test]
fn grids_that_nobody_uses_make_room_and_too_many_at_once_are_reported() {
    let costing = |cost: u16| with_terrain([('~', TerrainOverride { cost: Some(cost.into()), ..PLAIN })]);
    let mut stage = Stage::new(drawn("..~.."));
    let id = stage.add(at(0, 0), ghostly());
    for cost in 1..200 {
        stage.tick(|commands| commands.set_stats(id, Arc::new(costing(cost))));
        assert_eq!(stage.world().grid_of(stage.agent(id)).terrain(Cell::new(2, 0)).cost, f32::from(cost));
    }
    assert_eq!(stage.world().exceeded_terrain_limit(), None);
    (1..200).for_each(|cost| _ = stage.add(at(0, 0), costing(cost)));
    assert_eq!(stage.world().exceeded_terrain_limit(), Some(64));
}
