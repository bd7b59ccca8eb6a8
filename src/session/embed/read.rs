//! What a host reads from a session. None of it changes the run.

use std::sync::Arc;

use glam::Vec2;

use super::Session;
use crate::diagnostic::Diagnostic;
use crate::nav::{Grid, PathOptions, line_of_sight};
use crate::project::Value;
use crate::session::host_edit::check_vector;
use crate::session::{Error, Scene, Shape};
use crate::sim::{Agent, AgentId, Life, Navigator};

/// One agent of a [`Session`], as it is between two ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentView<'a> {
    /// Never used for another agent.
    pub id: AgentId,
    /// From its spawn, else its kind and id.
    pub name: &'a str,
    /// Its table in `enemies.toml`, or its script's name.
    pub kind: &'a str,
    /// Its `team` setting.
    pub team: &'a str,
    /// Its innermost state.
    pub state: &'a str,
    /// Its centre, in tiles.
    pub pos: Vec2,
    /// Where it was a tick ago. See [`Session::fraction`].
    pub previous_pos: Vec2,
    /// Tiles a second.
    pub vel: Vec2,
    /// For a driven body, the velocity that it asked for in the last tick; for any other, `vel`.
    pub desired_vel: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    /// Tiles.
    pub radius: f32,
    /// Its health.
    pub hp: f32,
    /// Its `hp` setting.
    pub max_hp: f32,
    /// False for a corpse, and for the player until it comes back.
    pub alive: bool,
    /// In a side view, whether it stands on something.
    pub on_ground: bool,
    /// Whether an error has stopped its script.
    pub stopped: bool,
}

/// A shot in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotView {
    /// Who fired it. That agent may have left the world.
    pub owner: AgentId,
    /// Its centre, in tiles.
    pub pos: Vec2,
    /// Tiles a second.
    pub vel: Vec2,
    /// Tiles.
    pub radius: f32,
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
}

/// What a script drew in the last tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeView<'a> {
    /// The function of `draw` that made it: `"line"`, `"circle"`, `"rect"`, `"path"` or `"text"`.
    pub kind: &'static str,
    /// A line's ends, a circle's centre, a rectangle's first and last corner, a path's points, or a text's place.
    pub points: Vec<Vec2>,
    /// A circle's; else 0.
    pub radius: f32,
    /// A text's; else empty.
    pub text: &'a str,
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
}

impl<'a> ShapeView<'a> {
    fn of(shape: &'a Shape) -> Self {
        let (kind, points, radius, text, color) = match *shape {
            Shape::Line { a, b, color } => ("line", vec![a, b], 0.0, "", color),
            Shape::Circle { pos, radius, color } => ("circle", vec![pos], radius, "", color),
            Shape::Rect { pos, size, color } => ("rect", vec![pos, pos + size], 0.0, "", color),
            Shape::Path { ref points, color } => ("path", points.clone(), 0.0, "", color),
            Shape::Text { pos, ref text, color } => ("text", vec![pos], 0.0, text.as_str(), color),
        };
        Self { kind, points, radius, text, color: color.0 }
    }
}

impl Session {
    /// The agents and corpses in id order. The player is first, if the map has one.
    pub fn agents(&self) -> impl Iterator<Item = AgentView<'_>> {
        self.scene.agents()
    }

    /// One agent or corpse.
    pub fn agent(&self, id: AgentId) -> Result<AgentView<'_>, Error> {
        Ok(self.scene.view_of(self.scene.present_agent(id)?))
    }

    /// The shots in flight.
    pub fn shots(&self) -> impl Iterator<Item = ShotView> {
        let shots = self.scene.world().shots().iter();
        shots.map(|it| ShotView { owner: it.owner, pos: it.pos, vel: it.vel, radius: it.radius, color: it.color.0 })
    }

    /// What scripts drew in the last tick.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeView<'_>> {
        self.scene.drawing().shapes.iter().map(ShapeView::of)
    }

    /// The lines of the last tick's `draw.hud`.
    pub fn hud(&self) -> impl Iterator<Item = &str> {
        self.scene.drawing().hud.iter().map(String::as_str)
    }

    /// What the agent's script reads as `self.KEY`, if that is a plain value or nil. An agent is given as its id.
    pub fn memory(&mut self, id: AgentId, key: &str) -> Result<Option<Value>, Error> {
        self.scene.present_agent(id)?;
        let read = self.scene.scripts.memory(self.scene.sim.world(), id, key);
        read.map_err(|why| Error::BadArgument(format!("to be read, `{key}` must {why}")))
    }

    /// The cheapest path, as `grid.path` gives it. With an `agent`, it suits that one's size, terrain and jumps.
    pub fn path(&mut self, from: Vec2, to: Vec2, agent: Option<AgentId>) -> Result<Option<Vec<Vec2>>, Error> {
        check_vector("from", from).and(check_vector("to", to))?;
        let (world, body) = (self.scene.world(), agent.map(|id| self.scene.present_agent(id)).transpose()?);
        self.navigator.take_if(|(level, _)| !Arc::ptr_eq(level, world.level()));
        let (_, navigator) = self.navigator.get_or_insert_with(|| (world.level().clone(), Navigator::default()));
        let options = body.map_or_else(PathOptions::default, |body| PathOptions {
            diagonal: body.stats.diagonal,
            radius: body.stats.radius,
            max_nodes: None,
        });
        Ok(navigator.path(world, from, to, options, body, &[]).0.ok().map(|(points, _)| points))
    }

    /// Whether no opaque tile is between two points.
    pub fn line_of_sight(&self, a: Vec2, b: Vec2) -> Result<bool, Error> {
        check_vector("a", a).and(check_vector("b", b)).map(|()| line_of_sight(self.grid(), a, b))
    }

    /// The map's terrain, with what scripts have changed.
    pub fn grid(&self) -> &Grid {
        self.scene.world().grid()
    }

    /// The map's rows of symbols, with what has changed. A symbol that only places an agent has left `.`.
    pub fn tiles(&self) -> impl Iterator<Item = String> {
        let level = self.scene.world().level();
        level.symbols.chunks(level.width as usize).map(String::from_iter)
    }

    /// The current errors and warnings.
    pub fn problems(&self) -> Vec<Diagnostic> {
        self.scene.problems()
    }

    /// How many ticks have been run.
    pub fn tick(&self) -> u32 {
        self.scene.tick()
    }

    /// A hash of the state of the run. On one release, the same files, seed, inputs and calls give the same hash.
    pub fn hash(&self) -> u64 {
        self.scene.hash()
    }
}

impl Scene {
    pub(crate) fn agents(&self) -> impl Iterator<Item = AgentView<'_>> {
        self.world().agents().filter(|agent| agent.life != Life::Gone).map(|agent| self.view_of(agent))
    }

    fn view_of<'a>(&'a self, agent: &'a Agent) -> AgentView<'a> {
        let status = self.status(agent.id);
        AgentView {
            id: agent.id,
            name: &agent.name,
            kind: &agent.kind,
            team: &agent.stats.team,
            state: status.map_or("", |status| status.name()),
            pos: agent.pos,
            previous_pos: agent.previous_pos,
            vel: agent.vel,
            desired_vel: self.sim.desired_vel(agent.id).unwrap_or(agent.vel),
            facing: agent.facing,
            radius: agent.stats.radius,
            hp: agent.hp,
            max_hp: agent.stats.max_hp,
            alive: agent.alive(),
            on_ground: agent.on_ground,
            stopped: status.is_some_and(|status| status.stopped),
        }
    }
}
