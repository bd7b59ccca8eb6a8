//! Where Luau calls the host most often: at every step, every turn and every method call. These are compiled for the
//! host's type, so nothing is looked up on the way.

use std::ffi::{c_char, c_int, c_void};
use std::{ptr, slice};

use mlua::{Lua, Table, ffi};

use super::native::{Context, Native, catch_panic, raise_if_unusable, run, with_scope};
use super::stack::HANDLE_TAG;

/// Bytes. Going through a smaller string or table takes too little time to matter.
const LARGE_BLOCK: usize = 1 << 20;

pub(crate) trait Callbacks: Context {
    /// Called at every call, return and turn of a loop. Returns whether the script may go on.
    fn step(scope: &mut Self::Scope<'_>) -> bool;

    /// Luau has allocated a block of at least [`LARGE_BLOCK`].
    fn allocated_large_block(_scope: &mut Self::Scope<'_>, _bytes: usize) {}

    /// The error for a script that may not go on.
    fn interrupted(cx: &mut Self::Cx<'_>) -> String;

    /// The native function behind [`turn_starter`].
    fn start_turn(cx: &mut Self::Cx<'_>) -> Result<usize, String>;

    /// Numbers the names of handles' members. Luau asks once for each string.
    fn member_named(name: &[u8]) -> Option<usize>;

    /// Pushes a member of the handle with this id. The stack holds the handle and the member's name.
    fn read_member(cx: &mut Self::Cx<'_>, id: u32, member: usize) -> Result<usize, String>;

    /// The function of a member that is a wholly native method.
    fn native_method(scope: &Self::Scope<'_>, member: usize) -> Option<Native<Self>>;

    /// Pushes the function for any other method. Its name is on top of the stack, after the arguments.
    fn find_method(cx: &mut Self::Cx<'_>) -> Result<usize, String>;
}

/// Has Luau call [`Callbacks::step`], [`Callbacks::allocated_large_block`] and [`Callbacks::member_named`].
pub(crate) fn install_callbacks<C: Callbacks>(lua: &Lua) {
    unsafe extern "C-unwind" fn interrupt<C: Callbacks>(state: *mut ffi::lua_State, collector_phase: c_int) {
        // The collector also interrupts, even within a native function, and cannot survive an error.
        if collector_phase >= 0 {
            return;
        }
        match with_scope::<C, _>(C::step) {
            Some(true) => (),
            // SAFETY: Luau is calling us on `state`, and allows an error here.
            Some(false) => unsafe { stop::<C>(state) },
            // SAFETY: as above.
            None => unsafe { raise_if_unusable(state) },
        }
    }
    /// This runs on the interrupted function's own stack, which it spoils, so it must end in an error.
    #[cold]
    unsafe fn stop<C: Callbacks>(state: *mut ffi::lua_State) {
        // SAFETY: as in `interrupt`, and the stack is given the slots that a call has.
        unsafe {
            ffi::lua_rawcheckstack(state, (ffi::LUA_MINSTACK - ffi::lua_gettop(state)).max(0));
            run::<C>(state, |cx| Err(C::interrupted(cx)));
        }
    }
    unsafe extern "C-unwind" fn atom<C: Callbacks>(_: *mut ffi::lua_State, name: *const c_char, length: usize) -> i16 {
        // SAFETY: Luau passes a string's bytes and their number.
        let name = unsafe { slice::from_raw_parts(name.cast(), length) };
        catch_panic(|| C::member_named(name)?.try_into().ok()).flatten().unwrap_or(-1)
    }
    extern "C-unwind" fn allocated<C: Callbacks>(
        _: *mut ffi::lua_State,
        _: *mut c_void,
        _: usize,
        size: usize,
        _: u8,
        _: c_int,
        _: c_int,
    ) {
        if size >= LARGE_BLOCK {
            with_scope::<C, _>(|scope| C::allocated_large_block(scope, size));
        }
    }
    // SAFETY: the callbacks live as long as the VM, and mlua sets these only when asked to.
    unsafe {
        let callbacks = ffi::lua_callbacks(lua.state());
        (*callbacks).interrupt = Some(interrupt::<C>);
        (*callbacks).onallocate = Some(allocated::<C>);
        (*callbacks).useratom = Some(atom::<C>);
    }
}

/// [`Callbacks::start_turn`] as a Lua function.
pub(crate) fn turn_starter<C: Callbacks>(lua: &Lua) -> mlua::Result<mlua::Function> {
    unsafe extern "C-unwind" fn call<C: Callbacks>(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Luau is calling us on `state`.
        unsafe { run::<C>(state, C::start_turn) }
    }
    // SAFETY: it follows the rules for a C function.
    unsafe { lua.create_c_function(call::<C>) }
}

/// `__namecall` of handles, which spares `self:move_to()` a call of `__index`.
pub(crate) fn method_caller<C: Callbacks>(lua: &Lua) -> mlua::Result<mlua::Function> {
    unsafe extern "C-unwind" fn return_all(state: *mut ffi::lua_State, _status: c_int) -> c_int {
        // SAFETY: Luau is calling us on `state`.
        unsafe { ffi::lua_gettop(state) }
    }
    // SAFETY: leaves one closure on the stack.
    unsafe {
        lua.exec_raw((), |state| ffi::lua_pushcclosurek(state, call_method::<C>, ptr::null(), 0, Some(return_all)))
    }
}

unsafe extern "C-unwind" fn call_method<C: Callbacks>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Luau is calling us on `state`, with room on the stack, and a name that is null or terminated. The
    // stack is rearranged only once `run` has returned, and then holds at least the arguments and one more value.
    unsafe {
        let mut member = -1;
        let name = ffi::lua_namecallatom(state, &mut member);
        let native = with_scope::<C, _>(|scope| C::native_method(scope, member.try_into().ok()?));
        if let Some(native) = native.flatten() {
            return run::<C>(state, native);
        }
        let arguments = ffi::lua_gettop(state);
        ffi::lua_pushstring_(state, name);
        run::<C>(state, C::find_method);
        ffi::lua_insert(state, 1);
        ffi::lua_settop(state, arguments + 1);
        ffi::lua_callyieldable(state, arguments, ffi::LUA_MULTRET)
    }
}

/// Has Luau go straight to a handle's members, past `metatable`'s `__index` and `__namecall`, which must do the same.
pub(crate) fn install_direct_access<C: Callbacks>(lua: &Lua, metatable: &Table) -> mlua::Result<()> {
    type Direct<R> = unsafe extern "C-unwind" fn(*mut ffi::lua_State, *mut c_void, c_int, *mut u16, c_int) -> R;
    unsafe extern "C-unwind" {
        fn lua_registeruserdatadirectaccess(
            state: *mut ffi::lua_State,
            tag: c_int,
            get: Direct<()>,
            set: Option<Direct<()>>,
            namecall: Direct<c_int>,
        ) -> c_int;
    }
    unsafe extern "C-unwind" fn get<C: Callbacks>(
        state: *mut ffi::lua_State,
        data: *mut c_void,
        member: c_int,
        _: *mut u16,
        _: c_int,
    ) {
        // SAFETY: Luau has set up a call on `state`, and a userdata with our tag holds an id. It takes the top value.
        unsafe {
            let id = data.cast::<u32>().read();
            run::<C>(state, |cx| C::read_member(cx, id, member as usize));
        }
    }
    unsafe extern "C-unwind" fn namecall<C: Callbacks>(
        state: *mut ffi::lua_State,
        _: *mut c_void,
        member: c_int,
        _: *mut u16,
        _: c_int,
    ) -> c_int {
        // Luau does not interrupt before a direct call, so its step is counted here.
        let found = with_scope::<C, _>(|scope| (C::step(scope), C::native_method(scope, member as usize)));
        // SAFETY: Luau has set up a call of `__namecall` on `state`, and allows an error or a yield.
        unsafe {
            match found {
                Some((true, Some(native))) => run::<C>(state, native),
                Some((false, _)) => run::<C>(state, |cx| Err(C::interrupted(cx))),
                _ => call_method::<C>(state),
            }
        }
    }
    // SAFETY: the metatable is on top, and is popped. The callbacks have the types that `lua.h` declares.
    unsafe {
        lua.exec_raw(metatable, |state| {
            ffi::lua_setuserdatametatable(state, HANDLE_TAG);
            lua_registeruserdatadirectaccess(state, HANDLE_TAG, get::<C>, None, namecall::<C>);
        })
    }
}
