//! Whole ticks, driven by small brains written as closures.

mod crowds;
mod fleeing;
mod patrols;
mod properties;
mod rules;
mod searches;
mod senses;
mod travel;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, vec2};

use super::*;
use crate::nav::{Cell, Terrain, cell_of, center_of};

const PLAYER: AgentId = AgentId::PLAYER;

impl<F: FnMut(&World, &mut Navigator, &mut Commands)> Brain for F {
    fn think(&mut self, world: &World, navigator: &mut Navigator, commands: &mut Commands) {
        self(world, navigator, commands);
    }
}

/// A level from a rule for its symbols: `~` costs 3, `-` costs a half, `=` is glass and `%` is tall grass.
fn level_of(width: i32, height: i32, mut symbol: impl FnMut(i32, i32) -> char) -> Level {
    let mut legend = Level::built_in_legend();
    for (symbol, terrain) in [
        ('~', Terrain { cost: 3.0, ..Terrain::FLOOR }),
        ('-', Terrain { cost: 0.5, ..Terrain::FLOOR }),
        ('=', Terrain { opaque: false, ..Terrain::WALL }),
        ('%', Terrain { opaque: true, ..Terrain::FLOOR }),
    ] {
        legend.insert(symbol, Tile { terrain, color: None });
    }
    let symbols = (0..width * height).map(|index| symbol(index % width, index / width)).collect();
    Level { width, height, symbols, legend, gravity: 0.0, routes: BTreeMap::new(), player_start: Cell::ZERO }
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

fn spawn_of(pos: Vec2, traits: Traits) -> Spawn {
    Spawn { kind: "foe".into(), name: None, pos, facing: Vec2::X, route: None, traits: Arc::new(traits) }
}

fn ghostly() -> Traits {
    Traits { solid: false, ..Traits::default() }
}

fn go(point: Vec2, speed: f32) -> Intent {
    Intent::MoveTo { target: Target::Point(point), speed }
}

fn chase(speed: f32) -> Intent {
    Intent::MoveTo { target: Target::Agent(PLAYER), speed }
}

/// How far the body reaches into the nearest wall, by brute force.
fn depth_in_wall(level: &Level, pos: Vec2, radius: f32) -> f32 {
    let (low, high) = (cell_of(pos - radius), cell_of(pos + radius));
    (low.y..=high.y)
        .flat_map(|y| (low.x..=high.x).map(move |x| Cell::new(x, y)))
        .filter(|&cell| level.tile(cell).terrain.solid)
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
        sim.spawn(spawn_of(at(0, 0), Traits { team: "player".into(), respawn: Some(2.0), ..ghostly() }));
        Self { sim, budget: 10_000, nodes_spent: 0, reversals: 0, last_steps: BTreeMap::new() }
    }

    fn add(&mut self, pos: Vec2, traits: Traits) -> AgentId {
        self.sim.spawn(spawn_of(pos, traits))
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
            let depth = depth_in_wall(self.sim.world().level(), agent.pos, agent.traits.radius);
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
