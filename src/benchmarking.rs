//! What the crowd benchmark compares with: `scripts/zombie.lua` and `scripts/autopilot.lua` as a Rust `Brain`, which
//! makes the same moves to the bit. It is no part of the library's API.

use std::path::Path;
use std::sync::Arc;

use crate::nav::{Cell, cell_of, center_of};
use crate::project::GameConfig;
use crate::sim::{
    self, AgentId, Brain, Commands, Intent, Level, Navigator, Progress, Sight, Sim, Spawn, Stats, Target, World,
};
use crate::{Session, Vec2};

const PLAYER: Target = Target::Agent(AgentId::PLAYER);

#[derive(Clone, Copy, PartialEq)]
enum State {
    Patrol,
    Chase,
    Attack,
}

struct Horde {
    /// Each zombie's state, and the tick on which it may bite again.
    zombies: Vec<(State, u32)>,
    tour: Vec<Vec2>,
    waypoint: usize,
    chase_speed: f32,
    lose: f32,
    reach: f32,
    damage: f32,
    attack_ticks: u32,
}

impl Brain for Horde {
    fn think(&mut self, world: &World, navigator: &mut Navigator, commands: &mut Commands) {
        let player = world.agent(AgentId::PLAYER).unwrap();
        if world.tick() == 0 {
            commands.set_stats(player.id, Arc::new(Stats { solid: false, ..Stats::clone(&player.stats) }));
        }
        let target = Target::Point(self.tour[self.waypoint]);
        commands.heal(player.id, player.stats.max_hp);
        commands.intend(player.id, Intent::MoveTo { target, speed: player.stats.speed });
        if navigator.progress(world, player, target) == Progress::Arrived {
            self.waypoint = (self.waypoint + 1) % self.tour.len();
        }

        for (zombie, (state, next_bite)) in world.agents().skip(2).zip(&mut self.zombies) {
            let distance = || zombie.pos.distance(player.pos);
            *state = match *state {
                State::Patrol if matches!(world.sight(zombie, PLAYER), Sight::Seen) => State::Chase,
                State::Chase if distance() <= self.reach => State::Attack,
                State::Chase if distance() > self.lose => State::Patrol,
                State::Attack if distance() > self.reach => State::Chase,
                same => same,
            };
            match state {
                State::Patrol => commands.intend(zombie.id, Intent::Patrol { speed: zombie.stats.speed }),
                State::Chase => {
                    commands.intend(zombie.id, Intent::MoveTo { target: PLAYER, speed: self.chase_speed });
                    navigator.progress(world, zombie, PLAYER);
                }
                State::Attack => {
                    commands.face(zombie.id, PLAYER);
                    if world.tick() >= *next_bite {
                        *next_bite = world.tick() + self.attack_ticks;
                        commands.damage(player.id, self.damage, Some(zombie.id));
                    }
                }
            }
        }
    }
}

/// The map `horde` with no Lua.
pub struct RustHorde {
    sim: Sim,
    brain: Horde,
    nodes_per_tick: usize,
}

impl RustHorde {
    /// Copies a scene that has not started.
    pub fn of(session: &Session, project: &Path) -> Self {
        let read = |path: &str| std::fs::read_to_string(project.join(path)).unwrap().parse::<toml::Table>().unwrap();
        let (game, kinds, map) = (read("config/game.toml"), read("config/enemies.toml"), read("maps/horde.toml"));
        let number =
            |value: &toml::Value| value.as_float().or(value.as_integer().map(|whole| whole as f64)).unwrap() as f32;
        let zombie = |key: &str| number(&kinds["zombie"][key]);

        let (grid, player) = (session.grid(), session.agents().next().unwrap());
        let mut level =
            Level { player_start: cell_of(player.pos), ..Level::new(grid.width(), grid.height(), Vec::new()) };
        level.symbols =
            level.cells().map(|cell| if grid.is_walkable(cell) { Level::FLOOR } else { Level::WALL }).collect();
        let mut sim = Sim::new(level);
        let stats = [
            Stats { speed: number(&game["player"]["speed"]), respawn: Some(2.0), ..Stats::default() },
            Stats { radius: number(&kinds["autopilot"]["radius"]), solid: false, hittable: false, ..Stats::default() },
            Stats { speed: zombie("speed"), sight: zombie("sight"), ..Stats::default() },
        ]
        .map(Arc::new);
        for (index, agent) in session.agents().enumerate() {
            let stats = stats[index.min(2)].clone();
            sim.spawn(Spawn {
                kind: agent.kind.into(),
                name: None,
                pos: agent.pos,
                facing: agent.facing,
                route: None,
                stats,
            });
        }

        let waypoint = |pair: &toml::Value| center_of(Cell::new(number(&pair[0]) as i32, number(&pair[1]) as i32));
        let brain = Horde {
            zombies: vec![(State::Patrol, 0); session.agents().count() - 2],
            tour: map["routes"]["tour"].as_array().unwrap().iter().map(waypoint).collect(),
            waypoint: 0,
            chase_speed: zombie("chase_speed"),
            lose: zombie("lose"),
            reach: zombie("reach"),
            damage: zombie("damage"),
            attack_ticks: sim::ticks(zombie("attack_interval").into()),
        };
        Self { sim, brain, nodes_per_tick: GameConfig::default().nav.nodes_per_tick }
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        self.sim.think(&mut self.brain);
        self.sim.navigate(self.nodes_per_tick);
        self.sim.advance();
    }

    /// In order of id.
    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        self.sim.world().agents().map(|agent| agent.pos)
    }
}
