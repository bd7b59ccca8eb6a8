//! Side views in a whole `Sim`, with Rust closures for brains.

mod bodies;
mod goals;
mod properties;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

use crate::nav::Cell;
use crate::nav::side::testing::terrain_of;
use crate::sim::{
    Agent, AgentId, Commands, Intent, Level, Navigator, Progress, Sim, Spawn, Stats, Target, Tile, World,
};

const BUDGET: usize = 20_000;

struct Stage(Sim);

impl Stage {
    fn new(rows: &[impl AsRef<str>]) -> Self {
        Self::with_gravity(rows, 30.0)
    }

    fn with_gravity(rows: &[impl AsRef<str>], gravity: f32) -> Self {
        let mut legend = Level::built_in_legend();
        legend.extend(['-', 'H', '~'].map(|symbol| (symbol, Tile { terrain: terrain_of(symbol), color: None })));
        let symbols = rows.iter().flat_map(|row| row.as_ref().chars()).collect();
        Self(Sim::new(Level {
            legend,
            gravity,
            routes: BTreeMap::from([("round".into(), vec![Cell::new(1, 0).into(), Cell::new(10, 0).into()])]),
            ..Level::new(rows[0].as_ref().len() as i32, rows.len() as i32, symbols)
        }))
    }

    fn add(&mut self, pos: impl Into<Vec2>, stats: Stats) -> AgentId {
        let (pos, stats) = (pos.into(), Arc::new(stats));
        self.0.spawn(Spawn { kind: "walker".into(), name: None, pos, facing: Vec2::X, route: None, stats })
    }

    fn agent(&self, id: AgentId) -> &Agent {
        self.0.world().agent(id).unwrap()
    }

    fn tick(&mut self, mut think: impl FnMut(&World, &mut Navigator, &mut Commands)) {
        self.0.think(&mut think);
        self.0.navigate(BUDGET);
        self.0.advance();
    }

    fn idle(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick(|_, _, _| {}));
    }

    fn intend(&mut self, id: AgentId, intent: Intent) -> &Agent {
        self.tick(|_, _, commands| commands.intend(id, intent));
        self.agent(id)
    }

    /// One tick of `move_to`, and what it answered.
    fn move_to(&mut self, id: AgentId, target: Target, speed: f32) -> Progress {
        let mut progress = Progress::Moving;
        self.tick(|world, navigator, commands| {
            progress = navigator.progress(world, world.agent(id).unwrap(), target);
            commands.intend(id, Intent::MoveTo { target, speed });
        });
        progress
    }

    /// Whether `move_to`, at the agent's own speed, says that it has arrived within `ticks`.
    fn arrives(&mut self, id: AgentId, target: Target, ticks: u32) -> bool {
        let speed = self.agent(id).stats.speed;
        (0..ticks).any(|_| self.move_to(id, target, speed) == Progress::Arrived)
    }
}

fn point(x: f32, y: f32) -> Target {
    Target::Point(Vec2::new(x, y))
}
