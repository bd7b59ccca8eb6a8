//! Whole ticks, driven by small brains written as closures.

mod arriving;
mod avoidance;
mod combat;
mod crowds;
mod fleeing;
mod patrols;
mod properties;
mod queries;
mod rules;
mod searches;
mod senses;
mod side;
mod terrain;
mod travel;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, vec2};

use super::*;
use crate::nav::{Cell, Terrain, cell_of, cells_between, center_of};

const PLAYER: AgentId = AgentId::PLAYER;

impl<F: FnMut(&World, &mut Navigator, &mut Commands)> Brain for F {
    fn think(&mut self, world: &World, navigator: &mut Navigator, commands: &mut Commands) {
        self(world, navigator, commands);
    }
}

/// A level from a rule for its symbols: `~` costs 3, `-` costs a half, `=` is glass, `%` is tall grass, `o`
/// is a pit and `f` is fire, which costs 30 but slows nobody.
fn level_of(width: i32, height: i32, mut symbol: impl FnMut(i32, i32) -> char) -> Level {
    let mut legend = Level::built_in_legend();
    for (symbol, terrain) in [
        ('~', Terrain { cost: 3.0, ..Terrain::FLOOR }),
        ('-', Terrain { cost: 0.5, ..Terrain::FLOOR }),
        ('=', Terrain { opaque: false, ..Terrain::WALL }),
        ('o', Terrain { pit: true, ..Terrain::FLOOR }),
        ('f', Terrain { cost: 30.0, speed: Some(1.0), ..Terrain::FLOOR }),
        ('%', Terrain { opaque: true, ..Terrain::FLOOR }),
    ] {
        legend.insert(symbol, Tile { terrain, color: None });
    }
    let symbols = (0..width * height).map(|index| symbol(index % width, index / width)).collect();
    Level { legend, ..Level::new(width, height, symbols) }
}

fn drawn(rows: &str) -> Level {
    let rows: Vec<_> = rows.split_whitespace().map(str::as_bytes).collect();
    level_of(rows[0].len() as i32, rows.len() as i32, |x, y| rows[y as usize][x as usize].into())
}

fn open(width: i32, height: i32) -> Level {
    level_of(width, height, |_, _| '.')
}

fn at(x: i32, y: i32) -> Vec2 {
    center_of(Cell::new(x, y))
}

fn spawn_of(pos: Vec2, stats: Stats) -> Spawn {
    Spawn { kind: "foe".into(), name: None, pos, facing: Vec2::X, route: None, stats: Arc::new(stats) }
}

fn shot(pos: Vec2, vel: Vec2) -> Shot {
    let (team, color, extras) = ("player".into(), Color::WHITE, ShotExtras::default());
    Shot { owner: PLAYER, team, pos, previous_pos: pos, vel, damage: 10.0, range: 100.0, radius: 0.1, color, extras }
}

fn ghostly() -> Stats {
    Stats { solid: false, ..Stats::default() }
}

fn go(point: Vec2, speed: f32) -> Intent {
    Intent::MoveTo { target: Target::Point(point), speed }
}

fn chase(speed: f32) -> Intent {
    Intent::MoveTo { target: Target::Agent(PLAYER), speed }
}

/// How far the body reaches into the nearest wall, by brute force.
fn depth_in_wall(level: &Level, agent: &Agent) -> f32 {
    let (pos, radius) = (agent.pos, agent.stats.radius);
    let terrain = |cell| agent.stats.terrain_of(level.symbol(cell), level.tile(cell).terrain);
    cells_between(cell_of(pos - radius), cell_of(pos + radius))
        .filter(|&cell| level.index(cell).is_none() || !terrain(cell).is_walkable())
        .map(|cell| radius - pos.distance(pos.clamp(cell.as_vec2(), cell.as_vec2() + 1.0)))
        .fold(0.0, f32::max)
}

/// A world with a player who is in nobody's way. Every tick checks that nobody is in a wall.
struct Stage {
    sim: Sim,
    budget: usize,
    /// By all ticks so far.
    nodes_spent: usize,
    /// How often an agent's step has undone the one before it.
    reversals: usize,
    last_steps: BTreeMap<AgentId, Vec2>,
}

impl Stage {
    fn new(level: Level) -> Self {
        let mut sim = Sim::new(level);
        sim.spawn(spawn_of(at(0, 0), Stats { team: "player".into(), respawn: Some(2.0), ..ghostly() }));
        Self { sim, budget: 10_000, nodes_spent: 0, reversals: 0, last_steps: BTreeMap::new() }
    }

    fn add(&mut self, pos: Vec2, stats: Stats) -> AgentId {
        self.sim.spawn(spawn_of(pos, stats))
    }

    fn world(&self) -> &World {
        self.sim.world()
    }

    fn agent(&self, id: AgentId) -> &Agent {
        self.world().agent(id).unwrap()
    }

    fn pos(&self, id: AgentId) -> Vec2 {
        self.agent(id).pos
    }

    fn think(&mut self, mut brain: impl FnMut(&World, &mut Navigator, &mut Commands)) {
        self.sim.think(&mut brain);
        self.nodes_spent += self.sim.navigate(self.budget);
        self.sim.advance();
        for agent in self.sim.world().agents() {
            assert!(agent.pos.is_finite() && agent.vel.is_finite() && agent.facing.is_normalized(), "{agent:?}");
            let depth = depth_in_wall(self.sim.world().level(), agent);
            assert!(depth < 0.002, "{depth} into a wall: {agent:?}");
            let step = agent.pos - agent.previous_pos;
            let last = self.last_steps.insert(agent.id, step).unwrap_or_default();
            let is_visible = step.length().min(last.length()) > 0.01;
            self.reversals += usize::from(is_visible && step.normalize().dot(last.normalize()) < -0.5);
        }
    }

    fn tick(&mut self, mut orders: impl FnMut(&mut Commands)) {
        self.think(|_, _, commands| orders(commands));
    }

    fn idle(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick(|_| {}));
    }

    /// Keeps to one intent, and returns where the agent was after each tick.
    fn trail(&mut self, id: AgentId, intent: Intent, ticks: u32) -> Vec<Vec2> {
        let step = |_| {
            self.tick(|commands| commands.intend(id, intent));
            self.pos(id)
        };
        (0..ticks).map(step).collect()
    }

    /// Moves to `target` until it has arrived, and returns where the agent was at first and after each tick.
    fn walk(&mut self, id: AgentId, target: Target, speed: f32) -> Vec<Vec2> {
        let mut trail = Vec::new();
        let mut progress = Progress::Moving;
        while progress != Progress::Arrived {
            assert!(trail.len() < 6000, "{progress:?} at {}, on the way to {target:?}", self.pos(id));
            trail.push(self.pos(id));
            self.think(|world, navigator, commands| {
                progress = navigator.progress(world, world.agent(id).unwrap(), target);
                commands.intend(id, Intent::MoveTo { target, speed });
            });
        }
        trail
    }

    fn progress(&mut self, id: AgentId, target: Target) -> Progress {
        let mut progress = Progress::Moving;
        self.think(|world, navigator, _| progress = navigator.progress(world, world.agent(id).unwrap(), target));
        progress
    }
}

fn length_of(trail: &[Vec2]) -> f32 {
    trail.windows(2).map(|step| step[0].distance(step[1])).sum()
}

#[track_caller]
fn assert_near(actual: Vec2, expected: Vec2, within: f32) {
    assert!(actual.distance(expected) <= within, "{actual} is not within {within} of {expected}");
}
