//! Noticing saves. Editors save in too many ways to tell apart, so an event only means "read it all and compare".
//!
//! Events make it quick, and a slow poll makes it sure: some file systems send none, and watches get lost.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify_debouncer_full::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{Config, DebounceEventResult, Debouncer, NoCache, new_debouncer_opt};

use super::Folder;
use super::scan::{is_hidden, scan};
use super::stamps::Stamps;
use crate::Diagnostic;
use crate::project::Sources;

/// How long the steps of one save get to finish.
const DEBOUNCE: Duration = Duration::from_millis(20);
/// How long an emptied or missing file is taken for a slow save before it is passed on.
const GRACE: Duration = Duration::from_millis(400);
const POLL: Duration = Duration::from_millis(700);
/// Polls after a change that read the files whatever their stamps say: some file systems' clocks count two seconds.
const UNSURE_POLLS: u32 = 3;
/// Whether the system watches a whole tree as cheaply as one folder. Linux does not.
const WATCHES_TREES: bool = cfg!(any(target_os = "macos", windows));
/// On macOS, notify allows 21 at the usual limit on open files.
const MAX_TREE_WATCHES: usize = 16;
const EXTENSIONS: &[&str] =
    &["lua", "luau", "toml", "map", "tmx", "tsx", "tx", "tmj", "tsj", "tj", "json", "ldtk", "ldtkl", "txt"];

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
        // Past the system's limit on watchers, the poll does it all.
        let debouncer = new_debouncer_opt(Config::default().with_timeout(DEBOUNCE), on_events, NoCache).ok();
        let mut worker = Worker {
            folder,
            debouncer,
            watched: BTreeSet::new(),
            paths: Vec::new(),
            stamps: Stamps::default(),
            unsure_polls: UNSURE_POLLS,
        };
        let latest = worker.read();
        let sent = latest.clone();
        let thread = thread::Builder::new().name("watcher".to_owned()).spawn(move || worker.run(sent, &inbox, &outbox));
        thread.map_err(|error| Diagnostic::error(place, None, format!("cannot watch for saves: {error}")))?;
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

/// Why the worker reads the folder.
#[derive(PartialEq)]
enum Wake {
    Event,
    Poll,
}

struct Worker {
    folder: Folder,
    debouncer: Option<Debouncer<RecommendedWatcher, NoCache>>,
    watched: BTreeSet<PathBuf>,
    /// The files and folders of the last reading, and their stamps from before it.
    paths: Vec<PathBuf>,
    stamps: Stamps,
    unsure_polls: u32,
}

impl Worker {
    fn run(mut self, mut sent: Sources, inbox: &Receiver<Signal>, outbox: &Sender<Sources>) {
        let mut grace_ends = None;
        while let Some(wake) = self.wait(inbox, grace_ends) {
            let mut changes = self.read().changes_from(&sent);
            if wake == Wake::Poll && !changes.is_empty() {
                // No event told of it, so the watches may be on folders that have since been replaced.
                self.unwatch(|_| true);
                thread::sleep(DEBOUNCE);
                changes = self.read().changes_from(&sent);
            }
            let now = Instant::now();
            let is_holding = grace_ends.is_none_or(|end| now < end) && changes.drop_losses();
            grace_ends = is_holding.then(|| grace_ends.unwrap_or(now + GRACE));
            if !changes.is_empty() {
                sent.apply(&changes);
                outbox.send(sent.clone()).ok();
            }
        }
    }

    /// Waits for a reason to read again, or until `deadline`. `None` means stop.
    fn wait(&mut self, inbox: &Receiver<Signal>, mut deadline: Option<Instant>) -> Option<Wake> {
        let mut next_poll = Instant::now() + POLL;
        loop {
            if Instant::now() >= next_poll {
                next_poll = Instant::now() + POLL;
                if self.unsure_polls > 0 || Stamps::of(&self.paths) != self.stamps {
                    self.unsure_polls = self.unsure_polls.saturating_sub(1);
                    return Some(Wake::Poll);
                }
            }
            let matters =
                match inbox.recv_timeout(deadline.unwrap_or(next_poll).saturating_duration_since(Instant::now())) {
                    Ok(Signal::Changed(paths)) => paths.iter().filter(|path| self.note_change(path)).count() > 0,
                    Ok(Signal::Rescan) => true,
                    Err(RecvTimeoutError::Timeout) if deadline.is_some() => return Some(Wake::Event),
                    Err(RecvTimeoutError::Timeout) => false,
                    Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
                };
            // What has queued up already is covered by the same reading.
            if matters {
                deadline = Some(Instant::now());
            }
        }
    }

    /// Whether a change to `path` could matter. A folder that was replaced is forgotten, so it is watched anew.
    fn note_change(&mut self, path: &Path) -> bool {
        let is_source = path.extension().is_some_and(|found| EXTENSIONS.iter().any(|e| found.eq_ignore_ascii_case(e)));
        self.unwatch(|folder| folder.starts_with(path)) || (!is_hidden(path) && (is_source || path.is_dir()))
    }

    /// Returns whether there were any such folders.
    fn unwatch(&mut self, which: impl Fn(&Path) -> bool) -> bool {
        let folders: Vec<_> = self.watched.extract_if(.., |folder| which(folder)).collect();
        if let Some(debouncer) = &mut self.debouncer {
            folders.iter().for_each(|folder| drop(debouncer.unwatch(folder)));
        }
        !folders.is_empty()
    }

    /// Reads until no new folder turns up, since a file may arrive in one before its watch begins.
    fn read(&mut self) -> Sources {
        loop {
            let stamps = Stamps::of(&self.paths);
            if stamps != self.stamps {
                (self.stamps, self.unsure_polls) = (stamps, UNSURE_POLLS);
            }
            let scan = scan(&self.folder);
            self.paths = self.folder.files(&scan.sources).into_iter().chain(scan.folders.iter().cloned()).collect();
            let mut new = watches(self.folder.root(), &scan.folders, WATCHES_TREES);
            new.retain(|(folder, _)| self.watched.insert(folder.clone()));
            match &mut self.debouncer {
                Some(debouncer) if !new.is_empty() => {
                    new.into_iter().for_each(|(folder, mode)| drop(debouncer.watch(folder, mode)));
                }
                _ => return scan.sources,
            }
        }
    }
}

/// The watches for these folders. The root's is never recursive, since that would take in `target` and `.git`.
fn watches(root: Option<&Path>, folders: &BTreeSet<PathBuf>, use_trees: bool) -> Vec<(PathBuf, RecursiveMode)> {
    let alone = |folder: &PathBuf| (folder.clone(), RecursiveMode::NonRecursive);
    let Some(root) = root.filter(|_| use_trees) else { return folders.iter().map(alone).collect() };
    let trees = ["config", "scripts", "maps"].map(|top| root.join(top));
    let others = folders.iter().filter(|folder| !trees.iter().any(|tree| folder.starts_with(tree)));
    let present = trees.iter().filter(|tree| folders.contains(*tree));
    present
        .map(|tree| (tree.clone(), RecursiveMode::Recursive))
        .chain(others.map(alone))
        .take(MAX_TREE_WATCHES)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_folders_take_a_few_watches_where_trees_can_be_watched() {
        let root = Path::new("/game");
        let mut folders: BTreeSet<_> = (0..100).map(|number| root.join(format!("scripts/lib/{number}"))).collect();
        folders.extend([root.to_owned(), root.join("scripts"), root.join("maps"), root.join("art")]);
        let expected = [
            (root.join("scripts"), RecursiveMode::Recursive),
            (root.join("maps"), RecursiveMode::Recursive),
            (root.to_owned(), RecursiveMode::NonRecursive),
            (root.join("art"), RecursiveMode::NonRecursive),
        ];
        assert_eq!(watches(Some(root), &folders, true), expected);
        folders.extend((0..100).map(|number| root.join(format!("art/{number}"))));
        assert!(watches(Some(root), &folders, true).len() <= 21);
    }
}
