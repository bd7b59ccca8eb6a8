//! A whole run as one file: its sources, inputs and edits by tick, and hashes to check a replay against.

use std::hash::BuildHasher;
use std::io;
use std::path::Path;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{Edit, Input, Options};
use crate::diagnostic::Diagnostic;
use crate::project::{Changes, Sources, excerpt, read_text, write_file};
use crate::script::StoredInput;
use crate::sim::TICKS_PER_SECOND;

const FORMAT: &str = "foesmith take";
const VERSION: u32 = 1;
const RELEASE: &str = env!("CARGO_PKG_VERSION");
const MAX_BYTES: usize = 512 << 20;
/// Of all saved versions of files together, once their patches are applied.
const MAX_UNPACKED_BYTES: u64 = 4 << 30;

#[derive(Clone, Debug)]
pub(crate) struct Take {
    /// The release that recorded it.
    release: String,
    pub(super) sources: Sources,
    pub(super) options: Options,
    ticks: u32,
    /// Each input that differs from the one before, with the tick that it was for.
    pub(super) inputs: Vec<(u32, Input)>,
    /// Each with the number of ticks that had finished.
    pub(super) edits: Vec<(u32, Edit)>,
    /// The low bits of the hash at the end of a tick.
    pub(super) hashes: Vec<(u32, u32)>,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

/// Version 1 of the file. Every later release must read it.
#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    /// The release that recorded it.
    foesmith: String,
    options: Options,
    ticks: u32,
    sources: Sources,
    inputs: Vec<(u32, StoredInput)>,
    edits: Vec<(u32, Edit)>,
    hashes: Vec<(u32, u32)>,
}

impl Take {
    /// A day.
    pub const MAX_TICKS: u32 = 24 * 60 * 60 * TICKS_PER_SECOND;

    pub(super) fn new(sources: Sources, options: Options) -> Self {
        let release = RELEASE.to_owned();
        Self { release, sources, options, ticks: 0, inputs: Vec::new(), edits: Vec::new(), hashes: Vec::new() }
    }

    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Differs between two states of one run, and nearly always between runs.
    pub fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((self.ticks, self.edits.len(), self.hashes.last()))
    }

    /// The likely reason why a replay is not as recorded.
    pub(super) fn why_it_differs(&self) -> String {
        if self.release == RELEASE {
            return "a run repeats if its scripts do; `foesmith test` finds those that do not".to_owned();
        }
        let recorded = excerpt(&self.release);
        format!("foesmith {recorded} recorded it and this is {RELEASE}, in which agents may take other steps")
    }

    pub(super) fn add_tick(&mut self, input: &Input) {
        self.ticks += 1;
        if self.inputs.last().map_or(&Input::default(), |(_, last)| last) != input {
            self.inputs.push((self.ticks, input.clone()));
        }
    }

    pub(super) fn add_edit(&mut self, edit: Edit) {
        self.edits.push((self.ticks, edit));
    }

    /// Leaves a take that only counts ticks.
    pub(super) fn forget_history(&mut self) {
        self.inputs.clear();
        self.edits.clear();
        self.hashes.clear();
    }

    pub(super) fn add_hash(&mut self, hash: u64) {
        self.hashes.push((self.ticks, hash as u32));
    }

    /// The same inputs, with `edits` made after `tick` ticks. Later saves and sliders that would undo them are dropped.
    pub fn branch(&self, tick: u32, edits: Vec<Edit>) -> Self {
        fn setting(edit: &Edit) -> Option<(&str, &str)> {
            match edit {
                Edit::Tune(tuning) => Some((&tuning.kind, &tuning.key)),
                Edit::Untune { kind, key } => Some((kind, key)),
                _ => None,
            }
        }
        let undoes = |later: &Edit, new: &Edit| {
            matches!((later, new), (Edit::Reload(_), Edit::Reload(_)))
                || (setting(later).is_some() && setting(later) == setting(new))
        };
        let (before, after) = self.edits.split_at(self.edits.partition_point(|(made, _)| *made <= tick));
        let kept = after.iter().filter(|(_, later)| !edits.iter().any(|new| undoes(later, new))).cloned();
        let mut branch = self.clone();
        branch.edits =
            before.iter().cloned().chain(edits.iter().map(|edit| (tick, edit.clone()))).chain(kept).collect();
        branch.hashes.retain(|(hashed, _)| *hashed <= tick);
        branch
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        if self.ticks > Self::MAX_TICKS {
            return Err(io::Error::other("a take can be at most a day long"));
        }
        write_file(path, self.to_json())
    }

    pub(super) fn to_json(&self) -> String {
        let (mut edits, mut sources) = (self.edits.clone(), self.sources.clone());
        for changes in saves(&mut edits) {
            let older = sources.clone();
            sources.apply(changes);
            changes.pack(&older);
        }
        let stored = Stored {
            format: FORMAT.into(),
            version: VERSION,
            foesmith: self.release.clone(),
            options: self.options.clone(),
            ticks: self.ticks,
            sources: self.sources.clone(),
            inputs: self.inputs.iter().map(|(tick, input)| (*tick, input.into())).collect(),
            edits,
            hashes: self.hashes.clone(),
        };
        serde_json::to_string(&stored).expect("a take has only string keys") + "\n"
    }

    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&path.display().to_string(), &read_text(path, MAX_BYTES)?)
    }

    pub fn parse(file: &str, text: &str) -> Result<Self, Diagnostic> {
        let refuse = |message: String, hint: &str| Diagnostic::error(file, None, message).with_hint(hint);
        let damaged = |why: String| refuse(format!("this take is damaged: {why}"), "copy or record it again");
        let foreign = || {
            refuse("this is not a foesmith take".into(), "make one with `foesmith sim --record FILE`, or in the window")
        };
        let looks_like_one = text.split(',').next().is_some_and(|start| start.contains(FORMAT));
        match serde_json::from_str::<Header>(text) {
            Err(error) if looks_like_one && (error.is_eof() || !text.trim_end().ends_with('}')) => {
                return Err(refuse("this take is cut off".into(), "copy or record it again"));
            }
            Err(error) if looks_like_one => return Err(damaged(error.to_string())),
            Ok(header) if header.format == FORMAT && header.version == VERSION => (),
            Ok(header) if header.format == FORMAT => {
                return Err(refuse(
                    format!("this take has format version {}, and this release reads {VERSION}", header.version),
                    "update foesmith",
                ));
            }
            _ => return Err(foreign()),
        }
        let Stored { foesmith: release, options, ticks, sources, inputs, mut edits, hashes, .. } =
            serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
        if ticks > Self::MAX_TICKS {
            return Err(damaged(format!("it claims {ticks} ticks, and a take can be at most a day long")));
        } else if !(is_in_order(&inputs, ticks) && is_in_order(&edits, ticks) && is_in_order(&hashes, ticks)) {
            return Err(damaged("its ticks are out of order".into()));
        }
        let (mut older, mut bytes_left) = (sources.clone(), MAX_UNPACKED_BYTES);
        for changes in saves(&mut edits) {
            let unpacked = changes.unpack(&older, &mut bytes_left);
            unpacked.map_err(|path| damaged(format!("a save of {} cannot be restored", excerpt(&path))))?;
            older.apply(changes);
        }
        let inputs = inputs.into_iter().map(|(tick, input)| (tick, input.into())).collect();
        Ok(Self { release, sources, options, ticks, inputs, edits, hashes })
    }
}

fn saves(edits: &mut [(u32, Edit)]) -> impl Iterator<Item = &mut Changes> {
    edits.iter_mut().filter_map(|(_, edit)| if let Edit::Reload(changes) = edit { Some(changes) } else { None })
}

fn is_in_order<T>(by_tick: &[(u32, T)], last: u32) -> bool {
    by_tick.iter().map(|(tick, _)| *tick).chain([last]).is_sorted()
}
