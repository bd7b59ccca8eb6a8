//! Noticing saves. Editors save in too many ways to tell apart, so an event only means "read it all and compare".

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify_debouncer_full::notify::{self, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};

use super::Folder;
use super::scan::{is_hidden, scan};
use crate::Diagnostic;
use crate::project::Sources;

/// How long the steps of one save get to finish.
const DEBOUNCE: Duration = Duration::from_millis(20);
/// How long an emptied or missing file is taken for a slow save before it is passed on.
const GRACE: Duration = Duration::from_millis(400);
const EXTENSIONS: [&str; 7] = ["lua", "toml", "map", "tmx", "tsx", "tx", "txt"];

enum Signal {
    /// These paths changed.
    Changed(Vec<PathBuf>),
    /// Events were lost.
    Rescan,
    Stop,
}

/// Reads the folder on its own thread whenever it changes, until it is dropped.
pub(crate) struct Watcher {
    latest: Sources,
    snapshots: Receiver<Sources>,
    signals: Sender<Signal>,
}

impl Watcher {
    pub(super) fn start(folder: Folder) -> Result<Self, Diagnostic> {
        let place = folder.root().unwrap_or(Path::new(".")).display().to_string();
        let failure = |error: notify::Error| {
            Diagnostic::error(&place, None, format!("cannot watch for saves: {error}"))
                .with_hint("close other programs that watch files, or raise the system's limit on watches")
        };
        let (signals, inbox) = mpsc::channel();
        let (outbox, snapshots) = mpsc::channel();
        let sender = signals.clone();
        let on_events = move |events: DebounceEventResult| {
            let signal = match events {
                Ok(events) if !events.iter().any(|event| event.need_rescan()) => {
                    Signal::Changed(events.into_iter().flat_map(|event| event.event.paths).collect())
                }
                _ => Signal::Rescan,
            };
            sender.send(signal).ok();
        };
        let debouncer = new_debouncer(DEBOUNCE, None, on_events).map_err(failure)?;
        let mut worker = Worker { folder, debouncer, watched: BTreeSet::new() };
        let (latest, error) = worker.read();
        if let Some(error) = error {
            return Err(failure(error));
        }
        let sent = latest.clone();
        let thread = thread::Builder::new().name("watcher".to_owned());
        thread.spawn(move || worker.run(sent, &inbox, &outbox)).map_err(|error| failure(notify::Error::io(error)))?;
        Ok(Self { latest, snapshots, signals })
    }

    /// The files as they are now, if their contents have changed since the last call. It never blocks.
    pub fn changed(&mut self) -> Option<Sources> {
        self.latest = self.snapshots.try_iter().last().filter(|sources| *sources != self.latest)?;
        Some(self.latest.clone())
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.signals.send(Signal::Stop).ok();
    }
}

struct Worker {
    folder: Folder,
    debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
    /// Each is watched by itself: a recursive watch of the root would take in `target` and `.git`.
    watched: BTreeSet<PathBuf>,
}

impl Worker {
    fn run(mut self, mut sent: Sources, inbox: &Receiver<Signal>, outbox: &Sender<Sources>) {
        let mut grace_ends = None;
        while self.wait(inbox, grace_ends) {
            let mut changes = self.read().0.changes_from(&sent);
            let now = Instant::now();
            let is_holding = grace_ends.is_none_or(|end| now < end) && changes.drop_losses();
            grace_ends = is_holding.then(|| grace_ends.unwrap_or(now + GRACE));
            if !changes.is_empty() {
                sent.apply(&changes);
                outbox.send(sent.clone()).ok();
            }
        }
    }

    /// Waits for a reason to read again, or until `deadline`. False means stop.
    fn wait(&mut self, inbox: &Receiver<Signal>, deadline: Option<Instant>) -> bool {
        let mut deadline = deadline;
        loop {
            let patience =
                deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            let matters = match inbox.recv_timeout(patience) {
                Ok(Signal::Changed(paths)) => paths.iter().filter(|path| self.note(path)).count() > 0,
                Ok(Signal::Rescan) => true,
                Err(RecvTimeoutError::Timeout) => return true,
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return false,
            };
            // What has queued up already is covered by the same reading.
            if matters {
                deadline = Some(Instant::now());
            }
        }
    }

    /// Whether a change to `path` could matter. A folder that was replaced is forgotten, so it is watched anew.
    fn note(&mut self, path: &Path) -> bool {
        let replaced: Vec<_> = self.watched.extract_if(.., |folder| folder.starts_with(path)).collect();
        for folder in &replaced {
            self.debouncer.unwatch(folder).ok();
        }
        let is_source = path.extension().is_some_and(|found| EXTENSIONS.iter().any(|e| found.eq_ignore_ascii_case(e)));
        !replaced.is_empty() || (!is_hidden(path) && (is_source || path.is_dir()))
    }

    /// Reads until no new folder turns up, since a file may arrive in one before its watch begins.
    fn read(&mut self) -> (Sources, Option<notify::Error>) {
        let mut failure = None;
        loop {
            let scan = scan(&self.folder);
            if scan.folders.is_subset(&self.watched) {
                return (scan.sources, failure);
            }
            for folder in scan.folders {
                if self.watched.insert(folder.clone()) {
                    let error = self.debouncer.watch(&folder, RecursiveMode::NonRecursive).err();
                    failure = failure.or(error.filter(|error| matches!(error.kind, notify::ErrorKind::MaxFilesWatch)));
                }
            }
        }
    }
}
