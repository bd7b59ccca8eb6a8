//! The only `unsafe` code: native functions that read Luau's stack directly, at a fraction of the cost of mlua's
//! callbacks, and the VM hooks that mlua does not offer.
//!
//! Three rules keep it sound. A native function never runs Lua code, so only one holds the [`Scope`] at a time. The
//! stack only grows during a call, apart from [`Stack::scratch`], so every [`Val`] read from it lives until the call
//! returns. Luau raises errors as C++ exceptions, which unwind through `C-unwind` functions and run their destructors.

#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::{mem, ptr, slice};

use glam::Vec2;
use mlua::{IntoLuaMulti, Lua, ffi};
use rustc_hash::FxHashMap;

use super::handle;
use super::host::{Cx, Scope};
use crate::sim::AgentId;

/// Marks the userdata that stands for an agent.
const AGENT_TAG: c_int = 77;
/// Bytes of stack that the VM may need: deeply nested source or calls overflow a small thread's.
const STACK_NEEDED: usize = 6 << 20;

thread_local! {
    static SCOPE: Cell<*mut Scope<'static>> = const { Cell::new(ptr::null_mut()) };
    static TABLE_SITES: RefCell<TableSites> = RefCell::default();
}

/// A native function. It returns how many values it pushed, or the message of an error to raise.
pub(super) type Native = for<'a> fn(&mut Cx<'a>) -> Result<usize, String>;

/// Where the `{` of each table made while loading stands, by the table's address.
pub(super) type TableSites = FxHashMap<usize, Frame>;

#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub file: String,
    pub line: u32,
    pub function: Option<String>,
}

/// A value on the stack, or one to be put there.
#[derive(Clone, Copy)]
pub(super) enum Val<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    Vector(Vec2),
    Text(&'a [u8]),
    Agent(AgentId, Slot<'a>),
    Table(Slot<'a>),
    Other(Slot<'a>),
}

/// A place on the stack that holds a value.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    stack: Stack<'a>,
    index: c_int,
}

/// Keeps a value alive outside any call, until it is released.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Anchor(c_int);

#[derive(Clone, Copy)]
pub(super) struct Stack<'a> {
    state: *mut ffi::lua_State,
    call: PhantomData<&'a ()>,
}

impl<'a> Stack<'a> {
    #[inline]
    pub fn len(self) -> usize {
        // SAFETY: a `Stack` exists only during a call on its state.
        unsafe { ffi::lua_gettop(self.state) as usize }
    }

    /// The value at `position`, counted from 1; nil past the end.
    #[inline]
    pub fn get(self, position: usize) -> Val<'a> {
        let (state, index) = (self.state, position as c_int);
        let slot = Slot { stack: self, index };
        // SAFETY: Luau accepts any positive index, and each accessor matches the type just read.
        unsafe {
            match ffi::lua_type(state, index) {
                ffi::LUA_TNONE | ffi::LUA_TNIL => Val::Nil,
                ffi::LUA_TBOOLEAN => Val::Bool(ffi::lua_toboolean(state, index) != 0),
                ffi::LUA_TNUMBER => Val::Number(ffi::lua_tonumber(state, index)),
                ffi::LUA_TVECTOR => Val::Vector(Vec2::from_array(*ffi::lua_tovector(state, index).cast())),
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let bytes = ffi::lua_tolstring(state, index, &mut length);
                    Val::Text(slice::from_raw_parts(bytes.cast(), length))
                }
                ffi::LUA_TTABLE => Val::Table(slot),
                _ => self.agent(position).map_or(Val::Other(slot), |id| Val::Agent(id, slot)),
            }
        }
    }

    #[inline]
    pub fn agent(self, position: usize) -> Option<AgentId> {
        // SAFETY: the pointer is null unless the userdata has our tag, which only `new_handle` gives.
        unsafe {
            ffi::lua_touserdatatagged(self.state, position as c_int, AGENT_TAG).cast::<AgentId>().as_ref().copied()
        }
    }

    /// Adds nils up to `length`, so that what is pushed later cannot be taken for an argument that was left out.
    #[inline]
    pub fn pad(self, length: usize) {
        (self.len()..length).for_each(|_| self.push(Val::Nil));
    }

    #[inline]
    pub fn number_or_zero(self, position: usize) -> f64 {
        // SAFETY: Luau accepts any positive index.
        unsafe { ffi::lua_tonumber(self.state, position as c_int) }
    }

    /// Which of [`handle::member_named`]'s members the string at `position` names. Luau caches the answer.
    #[inline]
    pub fn member(self, position: usize) -> Option<usize> {
        let mut atom = -1;
        // SAFETY: for anything but a string it returns null and leaves `atom` alone.
        unsafe { ffi::lua_tostringatom(self.state, position as c_int, &mut atom) };
        usize::try_from(atom).ok()
    }

    /// Makes room for what any one method here pushes.
    #[inline]
    fn reserve(self) {
        // SAFETY: raises a Lua error if the stack cannot grow.
        unsafe { ffi::lua_rawcheckstack(self.state, 3) }
    }

    fn top(self) -> Slot<'a> {
        Slot { stack: self, index: self.len() as c_int }
    }

    #[inline]
    pub fn push(self, value: Val<'_>) {
        let state = self.state;
        self.reserve();
        // SAFETY: there is room, and a slot stays valid for its whole call.
        unsafe {
            match value {
                Val::Nil => ffi::lua_pushnil(state),
                Val::Bool(flag) => ffi::lua_pushboolean(state, flag.into()),
                Val::Number(number) => ffi::lua_pushnumber(state, number),
                Val::Vector(vector) => ffi::lua_pushvector(state, vector.x, vector.y, 0.0),
                Val::Text(bytes) => ffi::lua_pushlstring_(state, bytes.as_ptr().cast(), bytes.len()),
                Val::Agent(_, slot) | Val::Table(slot) | Val::Other(slot) => ffi::lua_pushvalue(state, slot.index),
            }
        }
    }

    #[inline]
    pub fn push_anchored(self, anchor: Anchor) {
        self.reserve();
        // SAFETY: there is room, and the registry is a table, so any key can be read.
        unsafe { ffi::lua_rawgeti_(self.state, ffi::LUA_REGISTRYINDEX, anchor.0) };
    }

    pub fn anchored(self, anchor: Anchor) -> Val<'a> {
        self.push_anchored(anchor);
        self.get(self.len())
    }

    pub fn release(self, anchor: Anchor) {
        // SAFETY: each anchor's owner releases it once.
        unsafe { ffi::lua_unref(self.state, anchor.0) };
    }

    pub fn new_table(self, items: usize) -> Slot<'a> {
        self.reserve();
        // SAFETY: there is room.
        unsafe { ffi::lua_createtable(self.state, items.try_into().unwrap_or(0), 0) };
        self.top()
    }

    pub fn new_handle(self, id: AgentId) -> Slot<'a> {
        self.reserve();
        // SAFETY: the block is as large as an id, and aligned for anything.
        unsafe { ffi::lua_newuserdatatagged(self.state, size_of::<AgentId>(), AGENT_TAG).cast::<AgentId>().write(id) };
        self.top()
    }

    /// Runs `work`, then forgets what it pushed. No [`Val`] or [`Slot`] that it pushes may outlive it. The fresh
    /// lifetime ensures that only for those from the inner stack, not for those from an outer `Cx` or `Slot`.
    pub fn scratch<R>(self, work: impl for<'b> FnOnce(Stack<'b>) -> R) -> R {
        let height = self.len() as c_int;
        let result = work(Stack { state: self.state, call: PhantomData });
        // SAFETY: the stack is at least this high, and no caller keeps a value from above that.
        unsafe { ffi::lua_settop(self.state, height) };
        result
    }

    /// Counts further allocations towards `category`.
    #[inline]
    pub fn bill_memory_to(self, category: u8) {
        // SAFETY: Luau has a category for every `u8`.
        unsafe { ffi::lua_setmemcat(self.state, category.into()) }
    }

    pub fn memory_billed_to(self, category: u8) -> usize {
        // SAFETY: as above.
        unsafe { ffi::lua_totalbytes(self.state, category.into()) }
    }

    /// The Lua functions being run, innermost first: in `thread` if that is a coroutine, else here.
    pub fn frames(self, thread: Val<'a>) -> impl Iterator<Item = Frame> {
        // SAFETY: null for anything but a coroutine, which its slot keeps alive.
        let other = if let Val::Other(slot) = thread {
            unsafe { ffi::lua_tothread(self.state, slot.index) }
        } else {
            ptr::null_mut()
        };
        let state = if other.is_null() { self.state } else { other };
        // SAFETY: `state` is alive for the call, and every level is within its depth.
        (0..unsafe { ffi::lua_stackdepth(state) }).filter_map(move |level| unsafe { frame_at(state, level) })
    }
}

impl<'a> Slot<'a> {
    pub fn type_name(self) -> &'static str {
        let state = self.stack.state;
        // SAFETY: the names of types are static C strings.
        unsafe { CStr::from_ptr(ffi::lua_typename(state, ffi::lua_type(state, self.index))) }
            .to_str()
            .unwrap_or("value")
    }

    pub fn anchor(self) -> Anchor {
        // SAFETY: the slot is valid.
        Anchor(unsafe { ffi::lua_ref(self.stack.state, self.index) })
    }

    /// The state and index, once it is sure that the slot holds a table: Luau does not check.
    #[inline]
    fn table(self) -> (*mut ffi::lua_State, c_int) {
        self.stack.reserve();
        // SAFETY: the slot is valid.
        assert_eq!(unsafe { ffi::lua_type(self.stack.state, self.index) }, ffi::LUA_TTABLE);
        (self.stack.state, self.index)
    }

    /// Reads a table's field, without metamethods, and leaves it on top of the stack.
    #[inline]
    pub fn get(self, key: Val<'_>) -> Val<'a> {
        let (state, index) = self.table();
        self.stack.push(key);
        // SAFETY: it is a table, and the key on top is replaced by its value.
        unsafe { ffi::lua_rawget(state, index) };
        self.stack.get(self.stack.len())
    }

    pub fn set(self, key: Val<'_>, value: Val<'_>) {
        let (state, index) = self.table();
        self.stack.push(key);
        self.stack.push(value);
        // SAFETY: it is a table; this pops the two values just pushed, or raises for a nil key or a frozen table.
        unsafe { ffi::lua_rawset(state, index) };
    }

    /// Shows each key and value of a table to `visit`, until that fails.
    pub fn each<E>(self, mut visit: impl for<'b> FnMut(Val<'b>, Val<'b>) -> Result<(), E>) -> Result<(), E> {
        let (state, index) = self.table();
        let mut cursor = 0;
        while cursor >= 0 {
            self.stack.scratch(|stack| {
                // SAFETY: it is a table, there is room, and the cursor is the one that Luau last gave.
                cursor = unsafe { ffi::lua_rawiter(state, index, cursor) };
                if cursor < 0 { Ok(()) } else { visit(stack.get(stack.len() - 1), stack.get(stack.len())) }
            })?;
        }
        Ok(())
    }

    pub fn is_frozen(self) -> bool {
        let (state, index) = self.table();
        // SAFETY: it is a table.
        unsafe { ffi::lua_getreadonly(state, index) != 0 }
    }

    pub fn set_frozen(self, frozen: bool) {
        let (state, index) = self.table();
        // SAFETY: it is a table.
        unsafe { ffi::lua_setreadonly(state, index, frozen.into()) }
    }

    pub fn clear(self) {
        let (state, index) = self.table();
        // SAFETY: it is a table; a frozen one raises.
        unsafe { ffi::lua_cleartable(state, index) }
    }

    pub fn metatable(self) -> Option<Slot<'a>> {
        self.stack.reserve();
        // SAFETY: the slot is valid, and there is room.
        (unsafe { ffi::lua_getmetatable(self.stack.state, self.index) } != 0).then(|| self.stack.top())
    }

    pub fn set_metatable(self, metatable: Slot<'_>) {
        let (state, index) = metatable.table();
        // SAFETY: the metatable is a table, and is popped again.
        unsafe {
            ffi::lua_pushvalue(state, index);
            ffi::lua_setmetatable(state, self.index);
        }
    }
}

/// The Lua function at `level` of the call stack; `None` for a native one.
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

/// Lends `scope` to the native functions that `work` causes to be called.
pub(super) fn lend<R>(scope: &mut Scope<'_>, work: impl FnOnce() -> R) -> R {
    struct Restore(*mut Scope<'static>);
    impl Drop for Restore {
        fn drop(&mut self) {
            SCOPE.set(self.0);
        }
    }
    let _restore = Restore(SCOPE.replace(ptr::from_mut(scope).cast()));
    on_deep_stack(work)
}

pub(super) fn on_deep_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(STACK_NEEDED, 2 * STACK_NEEDED, work)
}

/// Gives Rust code the view that a native function called with `arguments` has.
pub(super) fn with_stack<R>(
    lua: &Lua,
    scope: &mut Scope<'_>,
    arguments: impl IntoLuaMulti,
    work: impl FnOnce(&mut Cx<'_>) -> R,
) -> mlua::Result<R> {
    let mut result = None;
    // SAFETY: mlua runs the closure as a protected call, and we leave its stack empty.
    unsafe {
        lua.exec_raw::<()>(arguments, |state| {
            result = Some(work(&mut scope.with(Stack { state, call: PhantomData })));
            ffi::lua_settop(state, 0);
        })?;
    }
    result.ok_or_else(|| mlua::Error::runtime("the call did not finish"))
}

pub(super) fn function(lua: &Lua, native: Native) -> mlua::Result<mlua::Function> {
    // SAFETY: leaves one closure on the stack, whose upvalue `call_native` expects.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_pushlightuserdata(state, native as *mut c_void);
            ffi::lua_pushcclosure(state, call_native, 1);
        })
    }
}

unsafe extern "C-unwind" fn call_native(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `function` stored a `Native` in the upvalue.
    let native =
        unsafe { mem::transmute::<*mut c_void, Native>(ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1))) };
    // SAFETY: Luau is calling us on `state`.
    unsafe { run(state, native) }
}

/// The hook that starts every turn, with no lookup on the way to it.
pub(super) fn begin_hook(lua: &Lua) -> mlua::Result<mlua::Function> {
    unsafe extern "C-unwind" fn begin(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Luau is calling us on `state`.
        unsafe { run(state, super::hooks::begin) }
    }
    // SAFETY: it follows the rules for a native function.
    unsafe { lua.create_c_function(begin) }
}

/// `__namecall` of agents, which spares `self:move_to()` a call of `__index`.
pub(super) fn method_caller(lua: &Lua) -> mlua::Result<mlua::Function> {
    unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Luau is calling us on `state`, with room on the stack, and a name that is null or terminated. The
        // scope is borrowed only between calls, so the Lua function that is called at the end may use it.
        unsafe {
            let mut member = -1;
            let name = ffi::lua_namecallatom(state, &mut member);
            let natives = SCOPE.get().as_ref().map_or(&[][..], |scope| &scope.host.anchors.native_members);
            if let Some(&Some(native)) = natives.get(member as usize) {
                return run(state, native);
            }
            let arguments = ffi::lua_gettop(state);
            ffi::lua_pushstring_(state, name);
            run(state, handle::find_method);
            ffi::lua_insert(state, 1);
            ffi::lua_settop(state, arguments + 1);
            ffi::lua_callyieldable(state, arguments, ffi::LUA_MULTRET)
        }
    }
    unsafe extern "C-unwind" fn return_all(state: *mut ffi::lua_State, _status: c_int) -> c_int {
        // SAFETY: Luau is calling us on `state`.
        unsafe { ffi::lua_gettop(state) }
    }
    // SAFETY: leaves one closure on the stack.
    unsafe { lua.exec_raw((), |state| ffi::lua_pushcclosurek(state, call, ptr::null(), 0, Some(return_all))) }
}

/// # Safety
/// Luau must have called us on `state`.
#[inline(always)]
unsafe fn run(state: *mut ffi::lua_State, native: Native) -> c_int {
    let stack = Stack { state, call: PhantomData };
    // SAFETY: the pointer is null outside `lend`, and within it no other native function is running.
    let Some(scope) = (unsafe { SCOPE.get().as_mut() }) else { return 0 };
    match native(&mut scope.with(stack)) {
        Ok(0) => 0,
        Ok(results) => results.min(stack.len()) as c_int,
        Err(message) => {
            stack.push(Val::Text(message.as_bytes()));
            drop(message);
            // SAFETY: the error value is on top.
            unsafe { ffi::lua_error(state) }
        }
    }
}

/// Has Luau report every call, return and turn of a loop to the guard, and number the names of agents' members.
pub(super) fn install_hooks(lua: &Lua) {
    unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collector_phase: c_int) {
        // The collector also interrupts, even within a native function, and cannot survive an error.
        // SAFETY: otherwise Lua code is running, so no native function holds the scope.
        if collector_phase < 0 && unsafe { SCOPE.get().as_mut() }.is_some_and(|scope| !scope.host.guard.step()) {
            // SAFETY: Luau is calling us on `state`, and allows an error here.
            unsafe { run(state, super::failure::interrupted) };
        }
    }
    unsafe extern "C-unwind" fn number_name(_: *mut ffi::lua_State, name: *const c_char, length: usize) -> i16 {
        // SAFETY: Luau passes a string's bytes and their number.
        handle::member_named(unsafe { slice::from_raw_parts(name.cast(), length) }).map_or(-1, |member| member as i16)
    }
    // SAFETY: the callbacks live as long as the VM, and mlua sets these two only when asked to.
    let callbacks = unsafe { &mut *ffi::lua_callbacks(lua.state()) };
    callbacks.interrupt = Some(interrupt);
    callbacks.useratom = Some(number_name);
}

/// Adds to `sites` the place of every table that `work` makes. Luau keeps lines for functions only.
pub(super) fn note_table_sites<R>(lua: &Lua, sites: &mut TableSites, work: impl FnOnce() -> R) -> R {
    unsafe extern "C-unwind" fn allocated(
        state: *mut ffi::lua_State,
        block: *mut c_void,
        _: usize,
        _: usize,
        _: u8,
        kind: c_int,
        _: c_int,
    ) {
        if kind == ffi::LUA_TTABLE {
            // SAFETY: Luau passes the running state, and reading a frame allocates nothing in the VM.
            if let Some(frame) = (0..2).find_map(|level| unsafe { frame_at(state, level) }) {
                TABLE_SITES.with_borrow_mut(|sites| sites.insert(block as usize, frame));
            }
        }
    }
    // SAFETY: the callbacks live as long as the VM.
    let hook = |on: bool| unsafe { (*ffi::lua_callbacks(lua.state())).onallocate = on.then_some(allocated as _) };
    TABLE_SITES.set(mem::take(sites));
    hook(true);
    let result = work();
    hook(false);
    *sites = TABLE_SITES.take();
    result
}
