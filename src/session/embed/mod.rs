//! What a host game uses to run a project's behaviours: opening, stepping, reloading and recording.

mod act;
mod read;

use std::io;
use std::path::Path;
use std::sync::Arc;

pub use self::read::{AgentView, ShapeView, ShotView};
use super::host_edit::check_amount;
use super::{Error, Event, Input, Options, Scene};
use crate::diagnostic::Diagnostic;
use crate::project::{Folder, Sources, Watcher};
use crate::script::on_deep_stack;
use crate::sim::{self, Level, Navigator};

/// Seconds that one call of [`Session::advance`] may run.
const MAX_ADVANCE: f32 = 3600.0;
/// Of a tick. Without it, rounding would lose one from sixty sixtieths of a second.
const ROUNDING: f64 = 1e-4;

/// A project's map and scripts, running inside your own program.
///
/// It stays on the thread that opened it.
///
/// ```
/// use foesmith::{AgentId, Options, Session, Vec2};
///
/// let mut game = Session::open(".", Options::default().map("lab"))?;
/// let brute = game.spawn("brute", Vec2::new(6.5, 7.5))?;
/// game.drive(AgentId::PLAYER, Vec2::new(2.5, 7.5), None, None)?;
/// game.advance(0.25)?;
/// assert_eq!(game.agent(brute)?.state, "chase");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session {
    scene: Scene,
    /// `None` for texts in memory.
    folder: Option<Folder>,
    watcher: Option<Watcher>,
    /// The folder's files as they were last read.
    on_disk: Sources,
    input: Input,
    /// The part of a tick that [`Session::advance`] has not yet run.
    fraction: f64,
    /// For the host's own paths, which must leave the scene's caches alone, and the level that it has seen.
    navigator: Option<(Arc<Level>, Navigator)>,
}

impl Session {
    /// How many calls of [`Session::step`] make a second of game time.
    pub const TICKS_PER_SECOND: u32 = sim::TICKS_PER_SECOND;

    /// Starts the project in `folder`. It fails only if the folder cannot be read: mistakes in its files are listed by
    /// [`Session::problems`], and a [`Session::reload`] can mend them.
    pub fn open(folder: impl AsRef<Path>, mut options: Options) -> Result<Self, Diagnostic> {
        let mut folder = Folder::open(Some(folder.as_ref()))?;
        options.map = options.map.map(|map| folder.include_map(&map));
        let on_disk = folder.read();
        Ok(Self { folder: Some(folder), on_disk: on_disk.clone(), ..Self::start(on_disk, options) })
    }

    /// Starts a project from its files' contents, by paths such as `scripts/wolf.lua`.
    pub fn from_texts(texts: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>, options: Options) -> Self {
        let mut sources = Sources::default();
        texts.into_iter().for_each(|(path, bytes)| sources.insert_file(path.as_ref(), bytes.as_ref()));
        Self::start(sources, options)
    }

    fn start(sources: Sources, options: Options) -> Self {
        let (scene, on_disk, input) = (Scene::start(sources, options), Sources::default(), Input::default());
        Self { scene, folder: None, watcher: None, on_disk, input, fraction: 0.0, navigator: None }
    }

    /// The keys and pointer that scripts will see in the next tick.
    pub fn input(&mut self) -> &mut Input {
        &mut self.input
    }

    /// Runs one tick, and returns all that has happened since the last one.
    pub fn step(&mut self) -> Vec<Event> {
        self.run_ticks(1)
    }

    /// Runs as many ticks as fit in `seconds` and in what was left over before, and returns all that has happened.
    pub fn advance(&mut self, seconds: f64) -> Result<Vec<Event>, Error> {
        check_amount("seconds", seconds as f32, MAX_ADVANCE)?;
        let owed = self.fraction + seconds * f64::from(Self::TICKS_PER_SECOND);
        let ticks = (owed + ROUNDING).floor();
        self.fraction = owed - ticks;
        Ok(self.run_ticks(ticks as u32))
    }

    /// What [`Session::advance`] has left over of a tick, from 0 to 1. For smooth movement, draw an agent this far from
    /// its `previous_pos` to its `pos`.
    pub fn fraction(&self) -> f32 {
        self.fraction.max(0.0) as f32
    }

    fn run_ticks(&mut self, ticks: u32) -> Vec<Event> {
        if let Some(sources) = self.watcher.as_mut().and_then(Watcher::changed) {
            self.apply_saves(sources);
        }
        // On a small stack, this maps a large one once and not for each call into Lua.
        on_deep_stack(|| {
            for _ in 0..ticks {
                self.scene.step(&self.input);
                self.input.end_tick();
            }
        });
        self.forget_unless_recording();
        self.scene.drain_events()
    }

    /// Reads the folder again and applies what has changed. A file with an error keeps its last good version.
    pub fn reload(&mut self) {
        if let Some(sources) = self.folder.as_ref().map(Folder::read) {
            self.apply_saves(sources);
        }
    }

    /// From now on, each step first applies the files that have been saved. Without a folder it does nothing.
    pub fn watch(&mut self) -> Result<(), Diagnostic> {
        self.watcher = self.folder.as_ref().map(Folder::watch).transpose()?;
        self.reload();
        Ok(())
    }

    /// Replaces or adds one file's text, as if it had been saved.
    pub fn set_text(&mut self, path: &str, text: &str) {
        self.change_sources(|sources| sources.insert_file(path, text.as_bytes()));
    }

    /// Only what differs on disk is applied, so that the host's own level and texts stay.
    fn apply_saves(&mut self, on_disk: Sources) {
        let changes = on_disk.changes_from(&self.on_disk);
        self.on_disk = on_disk;
        self.change_sources(|sources| sources.apply(&changes));
    }

    fn change_sources(&mut self, change: impl FnOnce(&mut Sources)) {
        let mut sources = self.scene.sources().clone();
        change(&mut sources);
        self.scene.reload(&sources);
        self.forget_unless_recording();
    }

    /// Writes the run so far, with all that the host did, for `foesmith play --take` and `foesmith replay`.
    pub fn save_take(&self, file: impl AsRef<Path>) -> io::Result<()> {
        match self.scene.options().is_unrecorded {
            true => Err(io::Error::other("this session was opened with recording off, so it has no take")),
            false => self.scene.take().save(file.as_ref()).map_err(|error| {
                io::Error::new(error.kind(), format!("cannot write {}: {error}", file.as_ref().display()))
            }),
        }
    }

    fn forget_unless_recording(&mut self) {
        if self.scene.options().is_unrecorded {
            self.scene.take.forget_history();
        }
    }
}
