//! Values that Rust keeps between calls: references into Luau's registry.

use std::ffi::c_int;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};

use mlua::ffi;

use super::stack::{Slot, Stack, Val};

/// Keeps a value alive until it is released or the VM ends. The default one stands for nil.
///
/// It must not be `Clone`: releasing a reference twice ties Luau's list of free references into a loop.
#[derive(Debug, Default)]
pub(crate) struct Anchor {
    reference: c_int,
    /// The [`Stack::vm_number`] of its VM, or 0 for the default one.
    vm: usize,
}

impl Slot<'_> {
    pub fn anchor(self) -> Anchor {
        // SAFETY: the slot is on the stack.
        Anchor { reference: unsafe { ffi::lua_ref(self.stack.state, self.index) }, vm: self.stack.vm_number() }
    }
}

impl<'a> Stack<'a> {
    /// Returns the type of what it pushed.
    #[inline]
    fn push_reference(self, reference: c_int) -> c_int {
        self.reserve();
        // SAFETY: there is room, and the registry is a table, so any key can be read.
        unsafe { ffi::lua_rawgeti_(self.state, ffi::LUA_REGISTRYINDEX, reference) }
    }

    #[inline]
    pub fn push_anchored(self, anchor: &Anchor) {
        self.push_reference(anchor.reference);
    }

    /// Leaves the value on top of the stack.
    #[inline]
    pub fn anchored(self, anchor: &Anchor) -> Val<'a> {
        let lua_type = self.push_reference(anchor.reference);
        // SAFETY: a value of that type is on top.
        unsafe { self.read(self.len() as c_int, lua_type) }
    }

    pub fn release(self, anchor: Anchor) {
        if anchor.vm != 0 {
            assert!(anchor.vm == self.vm_number(), "an anchor was released in another VM");
            // SAFETY: the reference is this VM's, and its only owner gives it up.
            unsafe { ffi::lua_unref(self.state, anchor.reference) };
        }
    }

    /// Tells this VM from every other. Its address would not, as a later one may be given the same.
    fn vm_number(self) -> usize {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        // SAFETY: the main thread lives as long as the VM, and neither Luau nor mlua uses its data pointer.
        unsafe {
            let main = ffi::lua_mainthread(self.state);
            if ffi::lua_getthreaddata(main).is_null() {
                ffi::lua_setthreaddata(main, ptr::without_provenance_mut(NEXT.fetch_add(1, Ordering::Relaxed)));
            }
            ffi::lua_getthreaddata(main).addr()
        }
    }
}
