//! What another program uses to run a project's behaviours.

use std::path::Path;

use glam::Vec2;

use super::{Event, Input, Options, Scene};
use crate::diagnostic::Diagnostic;
use crate::nav::Grid;
use crate::project::{Folder, Watcher};
use crate::sim::{self, AgentId, Life};

/// A project's map and scripts, running with no window.
///
/// It stays on the thread that opened it.
///
/// ```
/// use foesmith::{Options, Session};
///
/// let mut session = Session::open(".", Options::default().map("lab"))?;
/// session.input().press("right");
/// for _ in 0..Session::TICKS_PER_SECOND {
///     session.step();
/// }
/// assert!(session.agents().any(|agent| agent.kind == "sentry"));
/// # Ok::<(), foesmith::Diagnostic>(())
/// ```
pub struct Session {
    scene: Scene,
    folder: Folder,
    watcher: Option<Watcher>,
    input: Input,
}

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
    /// Tiles a second.
    pub vel: Vec2,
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
    /// Whether an error has stopped its script.
    pub stopped: bool,
}

impl Session {
    /// How many calls of [`Session::step`] make a second of game time.
    pub const TICKS_PER_SECOND: u32 = sim::TICKS_PER_SECOND;

    /// Starts the project in `folder`. It fails only if the folder cannot be read: mistakes in its files are listed by
    /// [`Session::problems`], and a [`Session::reload`] can mend them.
    pub fn open(folder: impl AsRef<Path>, mut options: Options) -> Result<Self, Diagnostic> {
        let mut folder = Folder::open(Some(folder.as_ref()))?;
        options.map = options.map.map(|map| folder.include_map(&map));
        Ok(Self { scene: Scene::start(folder.read(), options), folder, watcher: None, input: Input::default() })
    }

    /// The keys and pointer that scripts will see in the next tick.
    pub fn input(&mut self) -> &mut Input {
        &mut self.input
    }

    /// Runs one tick, and returns all that has happened since the last one.
    pub fn step(&mut self) -> Vec<Event> {
        if let Some(sources) = self.watcher.as_mut().and_then(Watcher::changed) {
            self.scene.reload(&sources);
        }
        self.scene.step(&self.input);
        self.input.end_tick();
        self.scene.drain_events()
    }

    /// Reads the folder again and applies what has changed. A file with an error keeps its last good version.
    pub fn reload(&mut self) {
        self.scene.reload(&self.folder.read());
    }

    /// From now on, each [`Session::step`] first applies the files that have been saved.
    pub fn watch(&mut self) -> Result<(), Diagnostic> {
        self.watcher = Some(self.folder.watch()?);
        self.reload();
        Ok(())
    }

    /// The agents and corpses in id order. The player is first.
    pub fn agents(&self) -> impl Iterator<Item = AgentView<'_>> {
        self.scene.agents()
    }

    /// The map's terrain, with what scripts have changed.
    pub fn grid(&self) -> &Grid {
        self.scene.world().grid()
    }

    /// The errors and warnings that stand now.
    pub fn problems(&self) -> Vec<Diagnostic> {
        self.scene.problems()
    }

    /// How many ticks have been run.
    pub fn tick(&self) -> u32 {
        self.scene.tick()
    }

    /// Sums up the state of the run. On one release and platform, the same files, seed and inputs give the same hash.
    pub fn hash(&self) -> u64 {
        self.scene.hash()
    }
}

impl Scene {
    pub(crate) fn agents(&self) -> impl Iterator<Item = AgentView<'_>> {
        self.world().agents().filter(|agent| agent.life != Life::Gone).map(|agent| {
            let status = self.status(agent.id);
            AgentView {
                id: agent.id,
                name: &agent.name,
                kind: &agent.kind,
                team: &agent.traits.team,
                state: status.map_or("", |status| status.name()),
                pos: agent.pos,
                vel: agent.vel,
                facing: agent.facing,
                radius: agent.traits.radius,
                hp: agent.hp,
                max_hp: agent.traits.max_hp,
                alive: agent.alive(),
                stopped: status.is_some_and(|status| status.stopped),
            }
        })
    }
}
