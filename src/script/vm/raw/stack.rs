//! Luau's stack as one call sees it, and the values on it.

use std::ffi::{CStr, c_int};
use std::marker::PhantomData;
use std::slice;

use glam::Vec2;
use mlua::ffi;

/// Marks the userdata that [`Stack::new_handle`] makes.
pub(super) const HANDLE_TAG: c_int = 77;

/// A value on the stack, or one to be put there.
#[derive(Clone, Copy)]
pub(crate) enum Val<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    Vector(Vec2),
    Text(&'a [u8]),
    /// A userdata that stands for something of the host's, by its id.
    Handle(u32, Slot<'a>),
    Table(Slot<'a>),
    Other(Slot<'a>),
}

/// A place on the stack that holds one value for all of `'a`.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a> {
    pub(super) stack: Stack<'a>,
    pub(super) index: c_int,
}

/// What is read or made through a `Stack<'a>` stays on the stack for all of `'a`.
#[derive(Clone, Copy)]
pub(crate) struct Stack<'a> {
    /// Being a raw pointer, it also keeps `Stack` from being `Send` or `Sync`, which [`Stack::scratch`] relies on.
    pub(super) state: *mut ffi::lua_State,
    call: PhantomData<&'a ()>,
}

impl<'a> Stack<'a> {
    /// # Safety
    /// For all of `'a`, `state` must be in one protected call that has `LUA_MINSTACK` slots, and nothing else may
    /// shrink its stack.
    #[inline]
    pub(super) unsafe fn new(state: *mut ffi::lua_State) -> Self {
        Self { state, call: PhantomData }
    }

    #[inline]
    pub fn len(self) -> usize {
        // SAFETY: a `Stack` exists only during a call on its state.
        unsafe { ffi::lua_gettop(self.state) as usize }
    }

    /// `position` as an index that Luau accepts. It does not check, and takes 0 for the place above the top. A call's
    /// first slots read as nil while they are empty, which spares nearly every read a look at the stack's height.
    #[inline]
    fn index(self, position: usize) -> Option<c_int> {
        let is_within = |length: usize| (1..=length).contains(&position);
        (is_within(ffi::LUA_MINSTACK as usize) || is_within(self.len())).then_some(position as c_int)
    }

    /// The value at `position`, counted from 1; nil outside the stack.
    #[inline]
    pub fn get(self, position: usize) -> Val<'a> {
        // SAFETY: Luau accepts the index, and the type is that of its value.
        self.index(position).map_or(Val::Nil, |index| unsafe { self.read(index, ffi::lua_type(self.state, index)) })
    }

    /// # Safety
    /// `index` must be positive and one that Luau accepts, and `lua_type` the type of the value there.
    #[inline]
    pub(super) unsafe fn read(self, index: c_int, lua_type: c_int) -> Val<'a> {
        let (state, slot) = (self.state, Slot { stack: self, index });
        // SAFETY: each accessor matches the type, and the slot keeps a string's bytes in place for `'a`.
        unsafe {
            match lua_type {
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
                _ => self.handle(index as usize).map_or(Val::Other(slot), |id| Val::Handle(id, slot)),
            }
        }
    }

    /// The id of the handle at `position`, if that is one.
    #[inline]
    pub fn handle(self, position: usize) -> Option<u32> {
        let index = self.index(position)?;
        // SAFETY: the pointer is null unless the userdata has our tag, which only `new_handle` gives.
        unsafe { ffi::lua_touserdatatagged(self.state, index, HANDLE_TAG).cast::<u32>().as_ref().copied() }
    }

    #[inline]
    pub fn number_or_zero(self, position: usize) -> f64 {
        // SAFETY: Luau accepts the index.
        self.index(position).map_or(0.0, |index| unsafe { ffi::lua_tonumber(self.state, index) })
    }

    /// Which of the handles' members the string at `position` names. Luau keeps the answer with the string.
    #[inline]
    pub fn member(self, position: usize) -> Option<usize> {
        let (index, mut atom) = (self.index(position)?, -1);
        // SAFETY: for anything but a string it returns null and leaves `atom` alone.
        unsafe { ffi::lua_tostringatom(self.state, index, &mut atom) };
        usize::try_from(atom).ok()
    }

    /// Adds nils up to `length`, so that what is pushed later cannot be taken for an argument that was left out.
    #[inline]
    pub fn pad(self, length: usize) {
        (self.len()..length).for_each(|_| self.push(Val::Nil));
    }

    /// Makes room for what any one method pushes.
    #[inline]
    pub(super) fn reserve(self) {
        // SAFETY: raises a Lua error if the stack cannot grow.
        unsafe { ffi::lua_rawcheckstack(self.state, 3) }
    }

    /// Call it only after a push.
    #[inline]
    fn top(self) -> Slot<'a> {
        Slot { stack: self, index: self.len() as c_int }
    }

    #[inline]
    pub fn push(self, value: Val<'_>) {
        let state = self.state;
        self.reserve();
        // SAFETY: there is room, and a slot is of this call, as no other has a stack.
        unsafe {
            match value {
                Val::Nil => ffi::lua_pushnil(state),
                Val::Bool(flag) => ffi::lua_pushboolean(state, flag.into()),
                Val::Number(number) => ffi::lua_pushnumber(state, number),
                Val::Vector(vector) => ffi::lua_pushvector(state, vector.x, vector.y, 0.0),
                Val::Text(bytes) => ffi::lua_pushlstring_(state, bytes.as_ptr().cast(), bytes.len()),
                Val::Handle(_, slot) | Val::Table(slot) | Val::Other(slot) => ffi::lua_pushvalue(state, slot.index),
            }
        }
    }

    pub fn new_table(self, items: usize) -> Slot<'a> {
        self.reserve();
        // SAFETY: there is room.
        unsafe { ffi::lua_createtable(self.state, items.try_into().unwrap_or(0), 0) };
        self.top()
    }

    pub fn new_handle(self, id: u32) -> Slot<'a> {
        self.reserve();
        // SAFETY: there is room, and the block is as large as an id and aligned for one.
        unsafe { ffi::lua_newuserdatatagged(self.state, size_of::<u32>(), HANDLE_TAG).cast::<u32>().write(id) };
        self.top()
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
}

impl<'a> Slot<'a> {
    #[inline]
    fn lua_type(self) -> c_int {
        // SAFETY: the slot is on the stack.
        unsafe { ffi::lua_type(self.stack.state, self.index) }
    }

    pub fn type_name(self) -> &'static str {
        // SAFETY: the names of types are static C strings.
        unsafe { CStr::from_ptr(ffi::lua_typename(self.stack.state, self.lua_type())) }.to_str().unwrap_or("value")
    }

    /// The state and index, once it is sure that the slot holds a table: Luau does not check.
    #[inline]
    pub(super) fn table(self) -> (*mut ffi::lua_State, c_int) {
        assert!(self.lua_type() == ffi::LUA_TTABLE, "expected a table, not a {}", self.type_name());
        (self.stack.state, self.index)
    }

    /// Reads a table's field, without metamethods, and leaves it on top of the stack.
    #[inline]
    pub fn get(self, key: Val<'_>) -> Val<'a> {
        let (state, index) = self.table();
        self.stack.push(key);
        // SAFETY: it is a table. The key on top is replaced by its value, whose type is returned.
        unsafe { self.stack.read(self.stack.top().index, ffi::lua_rawget(state, index)) }
    }

    /// A table's keys and values. Each stays on the stack, so this is for small tables; [`Slot::each`] is for any.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Val<'a>, Val<'a>)> {
        let ((state, index), stack, mut cursor) = (self.table(), self.stack, 0);
        let next = move || {
            stack.reserve();
            // SAFETY: it is a table, there is room, and Luau checks the cursor against the table's present size.
            cursor = unsafe { ffi::lua_rawiter(state, index, cursor) };
            (cursor >= 0).then(|| stack.len()).map(|top| (stack.get(top - 1), stack.get(top)))
        };
        std::iter::from_fn(next).fuse()
    }

    pub fn set(self, key: Val<'_>, value: Val<'_>) {
        let (state, index) = self.table();
        self.stack.push(key);
        self.stack.push(value);
        // SAFETY: it is a table; this pops the two values just pushed, or raises for a nil key or a frozen table.
        unsafe { ffi::lua_rawset(state, index) };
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

    /// mlua tells the Rust type in one of its userdata by the metatable, so those must be neither copied nor replaced.
    fn is_table_or_handle(self) -> bool {
        self.lua_type() == ffi::LUA_TTABLE || self.stack.handle(self.index as usize).is_some()
    }

    /// The metatable of a table or a handle.
    pub fn metatable(self) -> Option<Slot<'a>> {
        self.stack.reserve();
        // SAFETY: the slot is on the stack, and there is room.
        (self.is_table_or_handle() && unsafe { ffi::lua_getmetatable(self.stack.state, self.index) } != 0)
            .then(|| self.stack.top())
    }

    pub fn set_metatable(self, metatable: Slot<'_>) {
        assert!(self.is_table_or_handle(), "expected a table or a handle, not a {}", self.type_name());
        let (state, _) = metatable.table();
        self.stack.push(Val::Table(metatable));
        // SAFETY: the value on top is a table, and is popped again; a frozen table raises.
        unsafe { ffi::lua_setmetatable(state, self.index) };
    }
}
