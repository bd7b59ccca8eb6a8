//! Writes the run so far as a scenario test. That takes a resimulation, so it has a thread of its own.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::{NoticeKind, Studio};
use crate::project::{Folder, write_file};
use crate::report::record_test;
use crate::session::{STACK_BYTES, Take};
use crate::sim::AgentId;

type Failure = Box<dyn Error + Send + Sync>;

/// It ends with the notice to show.
pub(super) type TestWriter = JoinHandle<Result<(NoticeKind, String), Failure>>;

impl Studio {
    pub(super) fn write_test(&mut self) {
        if self.test_writer.is_some() {
            return self.log.notify(NoticeKind::Info, "The last test is still being written");
        }
        match self.start_test_writer() {
            Ok(writer) => self.test_writer = Some(writer),
            Err(why) => self.log.notify(NoticeKind::Failure, format!("No test was written: {why}")),
        }
    }

    fn start_test_writer(&self) -> Result<TestWriter, Failure> {
        let root = self
            .files
            .root()
            .ok_or("no project is open; name one with `--root DIR`, or press Ctrl+S to make one")?
            .to_owned();
        let agent = self.selected_agent().ok_or("select an agent that is in the scene")?;
        let scene = self.timeline.latest();
        let (take, take_file) = (scene.take().clone(), self.files.write_take(scene)?);
        let work =
            move || write(&root, &take, &take_file, agent).inspect_err(|_| _ = fs::remove_file(root.join(&take_file)));
        Ok(thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?)
    }

    /// Tells how it went, once the writer has ended.
    pub(super) fn check_test_writer(&mut self) {
        let Some(writer) = self.test_writer.take_if(|writer| writer.is_finished()) else { return };
        match writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            Ok((kind, notice)) => self.log.notify(kind, notice),
            Err(why) => self.log.notify(NoticeKind::Failure, format!("No test was written: {why}")),
        }
        self.changed = true;
    }
}

fn write(
    root: &Path,
    take: &Take,
    take_file: &str,
    (id, name): (AgentId, Arc<str>),
) -> Result<(NoticeKind, String), Failure> {
    let test = record_test(take, take_file, Folder::open(Some(root))?.read(), (id, &name))?;
    let stem = Path::new(take_file).file_stem().unwrap_or_default().to_string_lossy();
    let endings = [String::new()].into_iter().chain((2..).map(|number| format!("-{number}")));
    let mut files = endings.map(|ending| format!("scripts/tests/{stem}{ending}.lua"));
    let file = files.find(|file| !root.join(file).exists()).unwrap_or_default();
    fs::create_dir_all(root.join("scripts/tests"))?;
    write_file(&root.join(&file), test.lua)?;
    let written = format!("Wrote {file} for {take_file}");
    let differs = "but today's files play that differently, and it checks what they do. To test what you see, \
        save any edits, press R and record again";
    Ok(match test.plays_as_recorded {
        true => (NoticeKind::Success, written),
        false => (NoticeKind::Failure, format!("{written}, {differs}")),
    })
}
