//! The edge of the library: failures and panics become a status and a message.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::arena::c_string;

/// What a function returns: `FOESMITH_OK`, or else why it did nothing. `foesmith_error` then has a message.
pub type Status = i32;

pub const OK: Status = 0;
/// A null, NaN, text that is not UTF-8, or a kind, setting or symbol that the project does not have.
pub const BAD_ARGUMENT: Status = 1;
/// The agent has left the world, or never was in it.
pub const NO_SUCH_AGENT: Status = 2;
/// A session stays on the thread that opened it.
pub const WRONG_THREAD: Status = 3;
pub const FILE_ERROR: Status = 4;
/// A bug in foesmith. The session can now only be saved as a take, and closed.
pub const BUG: Status = 5;

pub(crate) struct Failure(pub Status, pub String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl From<engine::Error> for Failure {
    fn from(error: engine::Error) -> Self {
        let status = if matches!(error, engine::Error::NoSuchAgent(_)) { NO_SUCH_AGENT } else { BAD_ARGUMENT };
        Self(status, error.to_string())
    }
}

pub(crate) fn bad_argument(message: impl ToString) -> Failure {
    Failure(BAD_ARGUMENT, message.to_string())
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub(crate) fn guarded(call: impl FnOnce() -> Result) -> Status {
    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| Err(bug(&*panic)));
    let Err(Failure(status, message)) = result else { return OK };
    // The slot is gone only while the thread exits, when nobody is left to read it.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    status
}

fn bug(panic: &(dyn Any + Send)) -> Failure {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Failure(BUG, format!("a bug in foesmith: {}", text.unwrap_or("it panicked")))
}

/// The message of this thread's last failure, until its next. Never null.
#[unsafe(no_mangle)]
pub extern "C" fn foesmith_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
