//! Native functions, and how they reach the host's state: it is lent to the thread for as long as Lua runs.
//!
//! A panic in one becomes a Lua error that is raised again at every step, so `pcall` cannot swallow it. Once Luau has
//! returned, [`lend`] resumes the panic.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::{mem, ptr};

use mlua::{IntoLuaMulti, Lua, ffi};

use super::stack::{Stack, Val};
use super::unwind::{self, Unwind};

/// Bytes of stack that the VM may need: deeply nested source or calls overflow a small thread's.
const STACK_NEEDED: usize = 6 << 20;

/// Names the host's types, which this module knows nothing else about.
pub(crate) trait Context: 'static {
    /// What is lent.
    type Scope<'s>;
    /// What one call of a native function gets.
    type Cx<'a>;

    fn cx<'a>(scope: &'a mut Self::Scope<'_>, stack: Stack<'a>) -> Self::Cx<'a>;
}

/// A native function. It returns how many values it pushed, or the message of an error to raise.
pub(crate) type Native<C> = for<'a> fn(&mut <C as Context>::Cx<'a>) -> Result<usize, String>;

#[derive(Clone, Copy, PartialEq)]
enum Loan {
    Nothing,
    /// The scope may be borrowed.
    Free,
    /// Some call has a scope or a [`Stack`].
    InUse,
    /// `PANIC` waits to be resumed.
    Panicked,
}

struct Lent {
    loan: Cell<Loan>,
    /// A [`Context`], and its scope.
    scope: Cell<(TypeId, *mut ())>,
}

/// This thread's. Every step reads it, and `LocalKey`'s other methods are not inlined, so a callback fetches it once.
#[inline(always)]
fn lent() -> &'static Lent {
    thread_local! {
        static LENT: Lent = const {
            Lent { loan: Cell::new(Loan::Nothing), scope: Cell::new((TypeId::of::<()>(), ptr::null_mut())) }
        };
    }
    // SAFETY: with no destructor it lasts as long as the thread, and a reference to cells cannot leave the thread.
    unsafe { &*LENT.try_with(ptr::from_ref).unwrap_unchecked() }
}

thread_local! {
    static PANIC: Cell<Option<Box<dyn Any + Send>>> = const { Cell::new(None) };
}

/// Puts the earlier loan back when it is dropped.
struct EarlierLoan(Loan, (TypeId, *mut ()));

impl EarlierLoan {
    fn replace_with(loan: Loan) -> Self {
        resume_panic();
        // The `Stack` of the outer call would push onto the inner call's stack, and its values would end with that.
        assert!(lent().loan.get() != Loan::InUse, "a native function cannot call into Lua");
        Self(lent().loan.replace(loan), lent().scope.get())
    }
}

impl Drop for EarlierLoan {
    fn drop(&mut self) {
        lent().loan.set(self.0);
        lent().scope.set(self.1);
        PANIC.take();
    }
}

#[cold]
fn keep_panic(panic: Box<dyn Any + Send>) {
    PANIC.set(Some(panic));
    // A call that has the scope goes on to its end.
    if lent().loan.get() == Loan::Free {
        lent().loan.set(Loan::Panicked);
    }
}

fn resume_panic() {
    if let Some(panic) = PANIC.take() {
        resume_unwind(panic);
    }
}

/// For a callback of Luau's that raises no Lua error.
#[inline]
pub(super) fn catch_panic<R>(work: impl FnOnce() -> R) -> Option<R> {
    catch_unwind(AssertUnwindSafe(work)).map_err(keep_panic).ok()
}

/// Lends `scope` to the native functions that `work` causes to be called.
pub(crate) fn lend<C: Context, R>(scope: &mut C::Scope<'_>, work: impl FnOnce() -> R) -> R {
    let _earlier = EarlierLoan::replace_with(Loan::Free);
    lent().scope.set((TypeId::of::<C>(), ptr::from_mut(scope).cast()));
    let result = on_deep_stack(work);
    resume_panic();
    result
}

pub(crate) fn on_deep_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(STACK_NEEDED, 2 * STACK_NEEDED, work)
}

/// Gives Rust code the view that a native function called with `arguments` has.
pub(crate) fn with_stack<C: Context, R>(
    lua: &Lua,
    scope: &mut C::Scope<'_>,
    arguments: impl IntoLuaMulti,
    work: impl FnOnce(&mut C::Cx<'_>) -> R,
) -> mlua::Result<R> {
    let _earlier = EarlierLoan::replace_with(Loan::InUse);
    let mut result = None;
    // SAFETY: mlua runs the closure as a protected call, no other call has a stack, and we leave this one empty.
    let outcome = unsafe {
        lua.exec_raw::<()>(arguments, |state| {
            match unwind::catch(|| work(&mut C::cx(scope, Stack::new(state)))) {
                Ok(value) => result = Some(value),
                Err(Unwind::Error(error)) => error.rethrow(),
                Err(Unwind::Panic(panic)) => keep_panic(panic),
            }
            ffi::lua_settop(state, 0);
        })
    };
    resume_panic();
    outcome?;
    result.ok_or_else(|| mlua::Error::runtime("the call did not finish"))
}

/// Makes `native` a Lua function. Called outside [`lend`], it does nothing.
pub(crate) fn function<C: Context>(lua: &Lua, native: Native<C>) -> mlua::Result<mlua::Function> {
    unsafe extern "C-unwind" fn call<C: Context>(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Luau is calling us on `state`, and the upvalue is the `Native<C>` that is stored below.
        unsafe {
            let native = ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1));
            run::<C>(state, mem::transmute::<*mut c_void, Native<C>>(native))
        }
    }
    // SAFETY: leaves one closure on the stack.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_pushlightuserdata(state, native as *mut c_void);
            ffi::lua_pushcclosure(state, call::<C>, 1);
        })
    }
}

/// `xpcall(f, handler, ...)`, for code that does not yield. It returns whether `f` succeeded, its first result or its
/// error, and whether an allocation failed, which Lua's own `xpcall` tells only through the text of the error.
pub(crate) fn xpcall(lua: &Lua) -> mlua::Result<mlua::Function> {
    unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Luau is calling us on `state`, with room on the stack, and the checks ensure two arguments. No scope
        // is borrowed here, so the function that is called may use it.
        unsafe {
            ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
            ffi::luaL_checktype(state, 2, ffi::LUA_TFUNCTION);
            // The handler goes below the function.
            ffi::lua_pushvalue(state, 2);
            ffi::lua_insert(state, 1);
            ffi::lua_remove(state, 3);
            let status = ffi::lua_pcall(state, ffi::lua_gettop(state) - 2, 1, 1);
            ffi::lua_pushboolean(state, (status == ffi::LUA_OK).into());
            ffi::lua_replace(state, 1);
            ffi::lua_pushboolean(state, (status == ffi::LUA_ERRMEM).into());
            3
        }
    }
    // SAFETY: it follows the rules for a C function.
    unsafe { lua.create_c_function(call) }
}

/// Takes the lent scope, if it is `C`'s and free. The pointer may be used until the loan is made free again.
#[inline(always)]
fn borrow<'s, C: Context>(lent: &Lent) -> Option<*mut C::Scope<'s>> {
    let (context, scope) = lent.scope.get();
    (lent.loan.get() == Loan::Free && context == TypeId::of::<C>()).then(|| {
        lent.loan.set(Loan::InUse);
        scope.cast()
    })
}

/// Shows the lent scope to `look`, which gets no stack and so raises no Lua error. `None` if it is not to be had.
#[inline(always)]
pub(super) fn with_scope<C: Context, R>(look: impl FnOnce(&mut C::Scope<'_>) -> R) -> Option<R> {
    let lent = lent();
    let scope = borrow::<C>(lent)?;
    // SAFETY: `lend` has the scope borrowed, and nobody else uses it while the loan is in use.
    let outcome = catch_unwind(AssertUnwindSafe(|| look(unsafe { &mut *scope })));
    lent.loan.set(Loan::Free);
    outcome.map_err(keep_panic).ok()
}

/// Runs a native function. Returns how many results it left on top of the stack, or raises its error.
///
/// # Safety
/// Luau must have called us on `state`, with `LUA_MINSTACK` slots, and allow an error.
#[inline(always)]
pub(super) unsafe fn run<C: Context>(
    state: *mut ffi::lua_State,
    native: impl FnOnce(&mut C::Cx<'_>) -> Result<usize, String>,
) -> c_int {
    const RAISE: c_int = -1;
    let lent = lent();
    if let Some(scope) = borrow::<C>(lent) {
        let outcome = unwind::catch(move || {
            // SAFETY: while the loan is in use, no other call has the scope or a stack.
            let (scope, stack) = unsafe { (&mut *scope, Stack::new(state)) };
            match native(&mut C::cx(scope, stack)) {
                Ok(0) => 0,
                Ok(results) => results.min(stack.len()) as c_int,
                Err(message) => {
                    stack.push(Val::Text(message.as_bytes()));
                    RAISE
                }
            }
        });
        lent.loan.set(Loan::Free);
        match outcome {
            // SAFETY: the message is on top.
            Ok(RAISE) => unsafe { ffi::lua_error(state) },
            Ok(results) => return results,
            // SAFETY: it was caught just now, within Luau's call of us.
            Err(Unwind::Error(error)) => unsafe { error.rethrow() },
            Err(Unwind::Panic(panic)) => keep_panic(panic),
        }
    }
    // SAFETY: the caller allows an error.
    unsafe { raise_if_unusable(state) };
    0
}

/// Raises an error if the scope is lent but cannot be had.
///
/// # Safety
/// Luau must have called us on `state`, and allow an error.
#[cold]
pub(super) unsafe fn raise_if_unusable(state: *mut ffi::lua_State) {
    let message = match lent().loan.get() {
        Loan::Nothing | Loan::Free => return,
        Loan::InUse => c"a native function cannot call into Lua",
        Loan::Panicked => c"a native function panicked",
    };
    // SAFETY: there is room for the message, which is on top when it is raised.
    unsafe {
        ffi::lua_rawcheckstack(state, 1);
        ffi::lua_pushstring_(state, message.as_ptr());
        ffi::lua_error(state)
    }
}
