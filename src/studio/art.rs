//! Loads art on a thread of its own, and again when its files are saved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use crate::Diagnostic;
use crate::nav::Cell;
use crate::project::{Folder, ImportedLevel, LevelPicture, ReadFile, Sprite, Stamps};
use crate::session::{Frame, Scene};

/// How often the files in use are looked at. They are few, and a look costs less than a watch on each one's folder.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Pixels in all sprites.
const MAX_SPRITE_PIXELS: usize = 64 << 20;

/// What has been loaded.
#[derive(Default)]
pub(crate) struct Art {
    /// With the path of the map that it is for.
    pub level: Option<(String, Arc<LevelPicture>)>,
    /// By the value of the setting `sprite`.
    pub sprites: BTreeMap<Arc<str>, Arc<Sprite>>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq)]
struct WantedLevel {
    map: String,
    level: Shared,
    cells: Cell,
    kinds: Vec<String>,
}

/// Equal only to itself, which is quick to tell in every frame.
#[derive(Clone)]
struct Shared(Arc<ImportedLevel>);

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Default, PartialEq)]
struct Wanted {
    level: Option<WantedLevel>,
    sprites: BTreeSet<Arc<str>>,
}

/// The thread ends when this is dropped.
pub(super) struct ArtLoader {
    pub art: Arc<Art>,
    wanted: Wanted,
    requests: Sender<Wanted>,
    results: Receiver<Art>,
}

impl ArtLoader {
    pub fn start(folder: Folder) -> Self {
        let ((requests, inbox), (outbox, results)) = (mpsc::channel(), mpsc::channel());
        let worker = Worker { folder, wanted: Wanted::default(), level: None, sprites: BTreeMap::new() };
        // With no thread there is no art, and all else works.
        thread::Builder::new().name("art".to_owned()).spawn(move || worker.run(&inbox, &outbox)).ok();
        Self { art: Arc::default(), wanted: Wanted::default(), requests, results }
    }

    /// Asks for the art of the scene's map and of the agents in `frame`.
    pub fn want(&mut self, scene: &Scene, frame: &Frame) {
        let map = scene.map();
        let level = map.imported.clone().map(|level| WantedLevel {
            map: map.path.clone(),
            level: Shared(level),
            cells: map.level.size(),
            kinds: scene.kinds(),
        });
        let wanted = Wanted { level, sprites: frame.sprites().cloned().collect() };
        if wanted != self.wanted {
            self.requests.send(wanted.clone()).ok();
            self.wanted = wanted;
        }
    }

    /// Takes what has been loaded since the last call, and says whether there was any.
    pub fn receive(&mut self) -> bool {
        self.results.try_iter().last().map(|art| self.art = Arc::new(art)).is_some()
    }
}

/// What came of reading some files, and how they were then.
struct Loaded<T> {
    result: Result<T, Diagnostic>,
    files: Vec<(String, Stamps)>,
}

impl<T> Loaded<T> {
    fn new(folder: &Folder, load: impl FnOnce(ReadFile) -> Result<T, Diagnostic>) -> Self {
        let mut files = Vec::new();
        let result = load(&mut |path| {
            // Stamped first, so that a save during the reading is noticed.
            files.push((path.to_owned(), folder.stamp(path)));
            folder.read_art(path)
        });
        Self { result, files }
    }

    fn is_current(&self, folder: &Folder) -> bool {
        self.files.iter().all(|(path, stamp)| folder.stamp(path) == *stamp)
    }
}

struct Worker {
    folder: Folder,
    wanted: Wanted,
    level: Option<Loaded<Option<Arc<LevelPicture>>>>,
    /// With some that are no longer wanted, since agents of a kind come and go.
    sprites: BTreeMap<Arc<str>, Loaded<Arc<Sprite>>>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Wanted>, outbox: &Sender<Art>) {
        loop {
            let is_asked = match inbox.recv_timeout(POLL_INTERVAL) {
                Ok(first) => {
                    self.set_wanted(inbox.try_iter().last().unwrap_or(first));
                    true
                }
                Err(RecvTimeoutError::Timeout) => false,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            if self.load_level() | self.load_sprites() | is_asked {
                outbox.send(self.art()).ok();
            }
        }
    }

    fn set_wanted(&mut self, wanted: Wanted) {
        // An edit to the map's own file reads the level anew, and seldom changes it.
        let is_same = wanted.level.as_ref().zip(self.wanted.level.as_ref());
        if !is_same.is_some_and(|(a, b)| (a.cells, &a.kinds, &a.level.0) == (b.cells, &b.kinds, &b.level.0)) {
            self.level = None;
        }
        self.wanted = wanted;
    }

    /// True if it loaded anything.
    fn load_level(&mut self) -> bool {
        self.level.take_if(|loaded| !loaded.is_current(&self.folder));
        let Some(wanted) = self.wanted.level.as_ref().filter(|_| self.level.is_none()) else { return false };
        self.level = Some(Loaded::new(&self.folder, |read| {
            Ok(LevelPicture::paint(&wanted.level.0, wanted.cells, &wanted.kinds, read)?.map(Arc::new))
        }));
        true
    }

    /// True if it loaded anything.
    fn load_sprites(&mut self) -> bool {
        let is_roomy = self.sprite_pixels() < MAX_SPRITE_PIXELS / 2;
        self.sprites.retain(|name, loaded| {
            (self.wanted.sprites.contains(name) || is_roomy && loaded.result.is_ok()) && loaded.is_current(&self.folder)
        });
        let missing: Vec<_> =
            self.wanted.sprites.iter().filter(|name| !self.sprites.contains_key(*name)).cloned().collect();
        for name in &missing {
            let is_full = self.sprite_pixels() >= MAX_SPRITE_PIXELS;
            let loaded = Loaded::new(&self.folder, |read| match is_full {
                true => {
                    Err(Diagnostic::warning("art", None, format!("the sprites have over {MAX_SPRITE_PIXELS} pixels")))
                }
                false => Sprite::load(name, read).map(Arc::new),
            });
            self.sprites.insert(name.clone(), loaded);
        }
        !missing.is_empty()
    }

    fn sprite_pixels(&self) -> usize {
        self.sprites.values().flat_map(|loaded| &loaded.result).map(|sprite| sprite.bitmap.pixels.len()).sum()
    }

    fn art(&self) -> Art {
        let picture = self.level.as_ref().and_then(|loaded| loaded.result.clone().ok()?);
        let sprites = self.sprites.iter().filter_map(|(name, it)| Some((name.clone(), it.result.clone().ok()?)));
        let of_level = self.level.iter().filter_map(|loaded| loaded.result.as_ref().err());
        let mut warnings: Vec<Diagnostic> =
            of_level.chain(self.sprites.values().filter_map(|loaded| loaded.result.as_ref().err())).cloned().collect();
        warnings.dedup();
        Art {
            level: self.wanted.level.as_ref().map(|it| it.map.clone()).zip(picture),
            sprites: sprites.collect(),
            warnings,
        }
    }
}
