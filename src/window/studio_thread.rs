//! The thread that runs the studio, and the window's end of it.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use crate::diagnostic::Diagnostic;
use crate::project::Folder;
use crate::session::{Options, STACK_BYTES, Take};
use crate::studio::{Action, RecoveryFiles, RecoveryWriter, Studio, View};

const FAILED: &str = "the simulation stopped because of a bug in foesmith; the message above says where";

pub(super) struct StudioThread {
    pub view: Arc<View>,
    /// When the view was made.
    pub made_at: Instant,
    actions: Sender<Action>,
    mailbox: Arc<Mailbox>,
    thread: JoinHandle<()>,
}

/// Holds only the newest view, so that a slow window skips some.
#[derive(Default)]
struct Mailbox {
    view: Mutex<Option<(View, Instant)>>,
    wake: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Mailbox {
    fn swap(&self, view: Option<(View, Instant)>) -> Option<(View, Instant)> {
        std::mem::replace(&mut self.view.lock().unwrap_or_else(PoisonError::into_inner), view)
    }
}

impl StudioThread {
    /// Starts the studio and waits for its first view.
    pub fn start(
        folder: Folder,
        options: Options,
        take: Option<Take>,
        recovery: Option<RecoveryFiles>,
    ) -> Result<Self, String> {
        Self::start_with(
            move || Studio::new(folder, options, take),
            move |studio, inbox, outbox| serve(studio, recovery.map(RecoveryWriter::new), inbox, outbox),
        )
    }

    fn start_with(
        build: impl FnOnce() -> Studio + Send + 'static,
        serve: impl FnOnce(Studio, &Receiver<Action>, &Mailbox) + Send + 'static,
    ) -> Result<Self, String> {
        let (actions, inbox) = mpsc::channel();
        let (first_view, started) = mpsc::channel();
        let mailbox = Arc::new(Mailbox::default());
        let outbox = mailbox.clone();
        let thread = thread::Builder::new().name("studio".to_owned()).stack_size(STACK_BYTES).spawn(move || {
            let mut studio = build();
            // The window takes a moment to open, and the scene should not start without it.
            if first_view.send(studio.view()).is_ok()
                && let Ok(action) = inbox.recv()
            {
                studio.act(action);
                serve(studio, &inbox, &outbox);
            }
        });
        let thread = thread.map_err(|error| format!("cannot start the simulation: {error}"))?;
        let view = started.recv().map_err(|_| FAILED)?;
        Ok(Self { view: Arc::new(view), made_at: Instant::now(), actions, mailbox, thread })
    }

    /// The studio's thread calls `wake` whenever there is a new view.
    pub fn on_new_view(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.mailbox.wake.get_or_init(|| Box::new(wake));
    }

    /// The first action also starts the scene.
    pub fn send(&self, action: Action) {
        // If the thread is gone, the next `refresh` says so.
        self.actions.send(action).ok();
    }

    /// Takes the newest view, and says whether there was one. Fails once the studio's thread has panicked.
    pub fn refresh(&mut self) -> Result<bool, String> {
        match self.mailbox.swap(None) {
            Some((view, made_at)) => {
                (self.view, self.made_at) = (Arc::new(view), made_at);
                Ok(true)
            }
            None if self.thread.is_finished() => Err(FAILED.to_owned()),
            None => Ok(false),
        }
    }
}

/// Runs until the window drops its end.
fn serve(mut studio: Studio, mut recovery: Option<RecoveryWriter>, inbox: &Receiver<Action>, outbox: &Mailbox) {
    let (mut last, mut printed) = (Instant::now(), Vec::new());
    loop {
        let now = Instant::now();
        let rest = studio.work(now - last);
        last = now;
        recovery.iter_mut().for_each(|recovery| recovery.update(&mut studio, now));
        if studio.has_changed() {
            let view = studio.view();
            print_new_problems(&view, &mut printed);
            if outbox.swap(Some((view, Instant::now()))).is_none()
                && let Some(wake) = outbox.wake.get()
            {
                wake();
            }
        }
        match inbox.recv_timeout(rest.saturating_sub(now.elapsed())) {
            Ok(first) => [first].into_iter().chain(inbox.try_iter()).for_each(|action| studio.act(action)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

/// An editor may cover the window, and its terminal makes a link of `file:line`.
fn print_new_problems(view: &View, printed: &mut Vec<Diagnostic>) {
    let problems = || view.problems.iter().map(|problem| &problem.diagnostic);
    if !problems().eq(printed.iter()) {
        for problem in problems().filter(|problem| !printed.contains(problem)) {
            writeln!(io::stderr(), "{}", problem.for_terminal()).ok();
        }
        *printed = problems().cloned().collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_while_starting_is_an_error() {
        assert_eq!(StudioThread::start_with(|| panic!("on purpose"), |_, _, _| ()).err().as_deref(), Some(FAILED));
    }

    #[test]
    fn a_panic_while_running_is_an_error() {
        let build = || Studio::new(Folder::open(None).unwrap(), Options::default(), None);
        let mut studio = StudioThread::start_with(build, |_, _, _| panic!("on purpose")).unwrap();
        assert_eq!(studio.refresh(), Ok(false));
        studio.send(Action::ReleaseKeys);
        while !studio.thread.is_finished() {
            thread::yield_now();
        }
        assert_eq!(studio.refresh(), Err(FAILED.to_owned()));
    }
}
