//! Catches both things that can unwind out of a native function: a Luau error and a Rust panic.
//!
//! Luau does not catch a panic, and would be left in the middle of a call. `catch_unwind` alone cannot stop it first,
//! because that aborts on meeting a C++ exception, which any push may throw. So a C++ `try` stands inside it. This is
//! far cheaper than a protected call around each push, which is what mlua does.

#[cfg(not(panic = "unwind"))]
compile_error!("foesmith needs `panic = \"unwind\"`: with \"abort\", an error in a script would end the program");

use std::any::Any;
use std::ffi::c_void;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::panic::{AssertUnwindSafe, catch_unwind};

unsafe extern "C-unwind" {
    fn foesmith_try(work: unsafe extern "C-unwind" fn(*mut c_void), data: *mut c_void) -> bool;
    fn foesmith_rethrow() -> !;
}

pub(super) enum Unwind {
    Error(LuauError),
    Panic(Box<dyn Any + Send>),
}

/// Stands for the exception that was last caught on this thread.
pub(super) struct LuauError(());

impl LuauError {
    /// # Safety
    /// Nothing else may have been caught since, and the protected call that it was thrown in must still be running.
    pub unsafe fn rethrow(self) -> ! {
        // SAFETY: the exception is still kept, and Luau is there to catch it.
        unsafe { foesmith_rethrow() }
    }
}

#[inline(always)]
pub(super) fn catch<F: FnOnce() -> R, R>(work: F) -> Result<R, Unwind> {
    struct Call<F, R> {
        work: ManuallyDrop<F>,
        result: MaybeUninit<R>,
    }
    unsafe extern "C-unwind" fn run<F: FnOnce() -> R, R>(call: *mut c_void) {
        // SAFETY: `foesmith_try` calls this once, with the `Call` below.
        unsafe {
            let call = &mut *call.cast::<Call<F, R>>();
            call.result.write(ManuallyDrop::take(&mut call.work)());
        }
    }
    let mut call = Call { work: ManuallyDrop::new(work), result: MaybeUninit::uninit() };
    // SAFETY: the data is what `run` expects.
    match catch_unwind(AssertUnwindSafe(|| unsafe { foesmith_try(run::<F, R>, (&raw mut call).cast()) })) {
        // SAFETY: `run` returned, so it wrote the result.
        Ok(false) => Ok(unsafe { call.result.assume_init() }),
        Ok(true) => Err(Unwind::Error(LuauError(()))),
        Err(panic) => Err(Unwind::Panic(panic)),
    }
}
