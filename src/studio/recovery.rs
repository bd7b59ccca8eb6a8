//! Crash recovery: a take of the running session is kept on disk, and removed when the window closes properly.
//!
//! Each session holds a lock file beside its take. The system lets go of that however the process ends, so a take whose
//! lock is free was left behind.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use xxhash_rust::xxh3::xxh3_64;

use super::{NoticeKind, Studio};
use crate::session::Take;

/// The least time between two writes.
const INTERVAL: Duration = Duration::from_secs(2);
/// A long take is written so seldom that writing takes about one part in this many of a core.
const WRITING_SHARE: u32 = 20;
/// Takes left behind by one project that are kept, and for how long any is.
const MAX_LEFT_BEHIND: usize = 5;
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// One session's files. The window closes them, while the studio's thread writes them.
#[derive(Clone)]
pub(crate) struct RecoveryFiles {
    take: PathBuf,
    /// `None` once closed. It is locked during a write.
    lock_file: Arc<Mutex<Option<File>>>,
    /// The takes of this project's sessions that ended badly, newest first.
    left_behind: Vec<PathBuf>,
}

impl RecoveryFiles {
    /// `folder` serves all projects. No `project` is the built-in examples.
    pub fn create(folder: &Path, project: Option<&Path>) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let project = project.map(|root| root.canonicalize().unwrap_or_else(|_| root.to_owned())).unwrap_or_default();
        let prefix = format!("{:016x}-", xxh3_64(project.as_os_str().as_encoded_bytes()));
        let left_behind = find_left_behind(folder, &prefix)?;
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let take = folder.join(format!("{prefix}{started}.take"));
        let lock_file = File::create(take.with_extension("lock"))?;
        lock_file.lock()?;
        Ok(Self { take, lock_file: Arc::new(Mutex::new(Some(lock_file))), left_behind })
    }

    /// The take to offer to the user.
    pub fn offer(&self) -> Option<&Path> {
        self.left_behind.first().map(PathBuf::as_path)
    }

    /// Removes this session's take, and with `offer_was_answered` those left behind too.
    pub fn close(&self, offer_was_answered: bool) {
        drop(self.lock_file().take());
        remove(&self.take);
        self.left_behind.iter().filter(|_| offer_was_answered).for_each(|take| remove(take));
    }

    fn lock_file(&self) -> MutexGuard<'_, Option<File>> {
        self.lock_file.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self, take: &Take) -> io::Result<()> {
        self.lock_file().as_ref().map_or(Ok(()), |_| take.save(&self.take))
    }
}

fn remove(take: &Path) {
    fs::remove_file(take).ok();
    fs::remove_file(take.with_extension("lock")).ok();
}

/// Also clears away what is too old, of any project.
fn find_left_behind(folder: &Path, prefix: &str) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in folder.read_dir()?.flatten() {
        let path = entry.path();
        if File::open(path.with_extension("lock")).is_ok_and(|lock_file| lock_file.try_lock().is_err()) {
            continue;
        }
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        let name = entry.file_name().to_string_lossy().into_owned();
        if age.is_some_and(|age| age > MAX_AGE) {
            fs::remove_file(path).ok();
        } else if name.starts_with(prefix) && name.ends_with(".take") {
            found.push(path);
        }
    }
    found.sort_by(|a, b| b.cmp(a));
    found.drain(found.len().min(MAX_LEFT_BEHIND)..).for_each(|take| remove(&take));
    Ok(found)
}

/// Writes the take on a thread of its own, so that no tick waits for the disk.
pub(crate) struct RecoveryWriter {
    files: RecoveryFiles,
    due: Instant,
    /// The fingerprint of the last take that was written.
    written: Option<u64>,
    /// It gives the time that it took.
    writing: Option<JoinHandle<io::Result<Duration>>>,
    has_failed: bool,
}

impl RecoveryWriter {
    pub fn new(files: RecoveryFiles) -> Self {
        Self { files, due: Instant::now() + INTERVAL, written: None, writing: None, has_failed: false }
    }

    /// Call it often. It never blocks.
    pub fn update(&mut self, studio: &mut Studio, now: Instant) {
        match self.writing.take_if(|thread| thread.is_finished()).and_then(|thread| thread.join().ok()) {
            Some(Ok(took)) => self.due = self.due.max(now + took * WRITING_SHARE),
            Some(Err(error)) => {
                self.written = None;
                if !std::mem::replace(&mut self.has_failed, true) {
                    studio.log.notify(NoticeKind::Failure, format!("Cannot keep a recovery take: {error}"));
                    studio.changed = true;
                }
            }
            None => (),
        }
        let take = studio.timeline.latest().take();
        if now < self.due
            || self.writing.is_some()
            || studio.opening.is_some()
            || self.written == Some(take.fingerprint())
        {
            return;
        }
        (self.due, self.written) = (now + INTERVAL, Some(take.fingerprint()));
        let (files, take, started) = (self.files.clone(), take.clone(), Instant::now());
        let thread = thread::Builder::new().name("recovery".to_owned());
        self.writing = thread.spawn(move || files.write(&take).map(|()| started.elapsed())).ok();
    }
}
