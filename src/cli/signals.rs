//! Ctrl-C, SIGTERM and SIGHUP end a run properly, so that its files are whole.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// A signal this long after the first ends the program at once. One that comes sooner is the same request, sent both
/// to the process and to its group.
const GRACE_PERIOD: Duration = Duration::from_secs(2);
/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED_STATUS: i32 = 130;

static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();

/// From now on a signal only makes [`is_interrupted`] true.
pub(super) fn catch() {
    keeping_nohup(|| {
        ctrlc::set_handler(|| {
            if FIRST_SIGNAL.get_or_init(Instant::now).elapsed() > GRACE_PERIOD {
                std::process::exit(INTERRUPTED_STATUS);
            }
        })
        .ok();
    });
}

pub(super) fn is_interrupted() -> bool {
    FIRST_SIGNAL.get().is_some()
}

/// Under `nohup`, SIGHUP is ignored from the start and must stay so.
#[cfg(unix)]
#[allow(unsafe_code)]
fn keeping_nohup(install_handlers: impl FnOnce()) {
    // SAFETY: ignoring a signal installs no code of ours.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    install_handlers();
    if was_ignored {
        ignore();
    }
}

#[cfg(not(unix))]
fn keeping_nohup(install_handlers: impl FnOnce()) {
    install_handlers();
}
