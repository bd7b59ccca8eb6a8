//! Places in the source: the Lua functions being run, and where each table was made.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem;

use mlua::{Lua, ffi};
use rustc_hash::FxHashMap;

use super::native::catch_panic;
use super::stack::{Slot, Stack, Val};

/// The depth at which Luau raises a stack overflow: `LUAI_MAXCALLS`, less the thread's own base frame.
const MAX_CALL_DEPTH: c_int = 20_000 - 1;

thread_local! {
    static TABLE_SITES: RefCell<TableSites> = RefCell::default();
    /// The callback that [`note_table_sites`] stands in for.
    static USUAL_CALLBACK: Cell<Option<OnAllocate>> = const { Cell::new(None) };
}

type OnAllocate = unsafe extern "C-unwind" fn(*mut ffi::lua_State, *mut c_void, usize, usize, u8, c_int, c_int);

/// Where the `{` of each table made while loading stands, by the table's address.
pub(crate) type TableSites = FxHashMap<usize, Frame>;

#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub file: String,
    pub line: u32,
    pub function: Option<String>,
}

impl<'a> Stack<'a> {
    /// The state of `thread` if that is a coroutine, else the running one.
    fn state_of(self, thread: Val<'a>) -> *mut ffi::lua_State {
        let Val::Other(slot) = thread else { return self.state };
        // SAFETY: null for anything but a coroutine, which its slot keeps alive.
        let other = unsafe { ffi::lua_tothread(self.state, slot.index) };
        if other.is_null() { self.state } else { other }
    }

    /// Whether calls are nested as deep as Luau allows: in `thread` if that is a coroutine, else here.
    pub fn has_overflowed(self, thread: Val<'a>) -> bool {
        // SAFETY: the state is alive for the call.
        unsafe { ffi::lua_stackdepth(self.state_of(thread)) >= MAX_CALL_DEPTH }
    }

    /// A new table of a function's upvalues, by name. Those compiled without names are left out.
    pub fn named_upvalues(self, function: Val<'a>) -> Slot<'a> {
        let table = self.new_table(0);
        let Val::Other(function) = function else { return table };
        for number in 1.. {
            self.reserve();
            // SAFETY: there is room. Unless the name is null, a value was pushed, which either branch pops.
            unsafe {
                match ffi::lua_getupvalue(self.state, function.index, number) {
                    name if name.is_null() => break,
                    name if *name == 0 => ffi::lua_pop(self.state, 1),
                    name => ffi::lua_rawsetfield(self.state, table.index, name),
                }
            }
        }
        table
    }

    /// Whether `thread` is a coroutine that ended because an allocation failed.
    pub fn ran_out_of_memory(self, thread: Val<'a>) -> bool {
        // SAFETY: the state is alive for the call.
        unsafe { ffi::lua_status(self.state_of(thread)) == ffi::LUA_ERRMEM }
    }

    /// The Lua functions being run, innermost first: in `thread` if that is a coroutine, else here.
    pub fn frames(self, thread: Val<'a>) -> impl Iterator<Item = Frame> {
        let state = self.state_of(thread);
        // SAFETY: the call or the slot keeps `state` alive for `'a`, which the iterator cannot outlive.
        (0..unsafe { ffi::lua_stackdepth(state) }).filter_map(move |level| unsafe { frame_at(state, level) })
    }
}

/// The Lua function at `level` of the call stack; `None` for a native one, or past the end.
///
/// # Safety
/// `state` must be alive.
unsafe fn frame_at(state: *mut ffi::lua_State, level: c_int) -> Option<Frame> {
    // SAFETY: all zeros is a valid `lua_Debug`, and its strings are null or terminated.
    unsafe {
        let mut info: ffi::lua_Debug = mem::zeroed();
        if ffi::lua_getinfo(state, level, c"sln".as_ptr(), &mut info) == 0 {
            return None;
        }
        let line = u32::try_from(info.currentline).ok()?;
        let text =
            |chars: *const c_char| (!chars.is_null()).then(|| CStr::from_ptr(chars).to_string_lossy().into_owned());
        Some(Frame { file: text(info.short_src)?, line, function: text(info.name) })
    }
}

/// Adds to `sites` the place of every table that `work` makes. Luau keeps lines for functions only.
pub(crate) fn note_table_sites<R>(lua: &Lua, sites: &mut TableSites, work: impl FnOnce() -> R) -> R {
    unsafe extern "C-unwind" fn allocated(
        state: *mut ffi::lua_State,
        block: *mut c_void,
        old_size: usize,
        size: usize,
        category: u8,
        kind: c_int,
        tag: c_int,
    ) {
        if let Some(usual) = USUAL_CALLBACK.get() {
            // SAFETY: it gets what Luau would have given it.
            unsafe { usual(state, block, old_size, size, category, kind, tag) };
        }
        if kind == ffi::LUA_TTABLE {
            catch_panic(|| {
                // SAFETY: Luau passes the running state, and reading a frame allocates nothing in the VM.
                let frame = (0..2).find_map(|level| unsafe { frame_at(state, level) })?;
                TABLE_SITES.with_borrow_mut(|sites| sites.insert(block as usize, frame))
            });
        }
    }
    /// Ends the noting, also after a panic.
    struct Noting<'a>(&'a Lua, &'a mut TableSites);
    impl Drop for Noting<'_> {
        fn drop(&mut self) {
            // SAFETY: the callbacks live as long as the VM.
            unsafe { (*ffi::lua_callbacks(self.0.state())).onallocate = USUAL_CALLBACK.take() };
            *self.1 = TABLE_SITES.take();
        }
    }
    TABLE_SITES.set(mem::take(sites));
    let _noting = Noting(lua, sites);
    // SAFETY: as above.
    USUAL_CALLBACK.set(unsafe { (*ffi::lua_callbacks(lua.state())).onallocate.replace(allocated) });
    work()
}
