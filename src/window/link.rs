//! The thread that runs the studio, and the window's end of it.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use super::Launch;
use crate::session::studio::{Action, Studio, View};

/// Bytes. Deeply nested Lua needs more than a thread's usual stack.
const STACK: usize = 16 << 20;
const FAILED: &str = "the simulation stopped because of a bug in foesmith; the message above says where";

pub(super) struct Link {
    pub view: Arc<View>,
    /// When the view was made.
    pub made: Instant,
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

impl Link {
    /// Starts the studio and waits for its first view.
    pub fn start(Launch { folder, options, take }: Launch) -> Result<Self, String> {
        Self::start_with(move || Studio::new(folder, options, take), serve)
    }

    fn start_with(
        build: impl FnOnce() -> Studio + Send + 'static,
        serve: fn(Studio, &Receiver<Action>, &Mailbox),
    ) -> Result<Self, String> {
        let (actions, inbox) = mpsc::channel();
        let (first_view, started) = mpsc::channel();
        let mailbox = Arc::new(Mailbox::default());
        let outbox = mailbox.clone();
        let thread = thread::Builder::new().name("studio".to_owned()).stack_size(STACK).spawn(move || {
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
        Ok(Self { view: Arc::new(view), made: Instant::now(), actions, mailbox, thread })
    }

    /// Has `wake` called, from the studio's thread, whenever there is a new view.
    pub fn on_news(&self, wake: impl Fn() + Send + Sync + 'static) {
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
            Some((view, made)) => {
                (self.view, self.made) = (Arc::new(view), made);
                Ok(true)
            }
            None if self.thread.is_finished() => Err(FAILED.to_owned()),
            None => Ok(false),
        }
    }
}

/// Runs until the window drops its end.
fn serve(mut studio: Studio, inbox: &Receiver<Action>, outbox: &Mailbox) {
    let mut last = Instant::now();
    loop {
        let now = Instant::now();
        let rest = studio.work(now - last);
        last = now;
        if studio.has_changed()
            && outbox.swap(Some((studio.view(), Instant::now()))).is_none()
            && let Some(wake) = outbox.wake.get()
        {
            wake();
        }
        match inbox.recv_timeout(rest.saturating_sub(now.elapsed())) {
            Ok(first) => [first].into_iter().chain(inbox.try_iter()).for_each(|action| studio.act(action)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Folder;
    use crate::session::Options;

    #[test]
    fn a_panic_while_starting_is_an_error() {
        assert_eq!(Link::start_with(|| panic!("on purpose"), serve).err().as_deref(), Some(FAILED));
    }

    #[test]
    fn a_panic_while_running_is_an_error() {
        let build = || Studio::new(Folder::open(None).unwrap(), Options::default(), None);
        let mut link = Link::start_with(build, |_, _, _| panic!("on purpose")).unwrap();
        assert_eq!(link.refresh(), Ok(false));
        link.send(Action::ReleaseKeys);
        while !link.thread.is_finished() {
            thread::yield_now();
        }
        assert_eq!(link.refresh(), Err(FAILED.to_owned()));
    }
}
