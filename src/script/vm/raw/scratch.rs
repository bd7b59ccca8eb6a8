//! Scratch space: work whose pushes are popped afterwards, so that a long loop does not grow the stack.
//!
//! Nothing that such work pushes may outlive it. So it only ever sees the stack with a fresh lifetime, which its
//! result cannot have. It cannot capture the outer [`Stack`], nor anything that holds it, because it must be `Send` and
//! they are not. What it needs from outside is passed in, and arrives with the fresh lifetime too.

use std::convert::Infallible;
use std::ffi::c_int;

use mlua::ffi;

use super::stack::{Slot, Stack, Val};

/// One type for each lifetime. Being `'static`, it can put no other lifetime into them.
pub(crate) trait Family: 'static {
    type At<'b>;
}

/// What can be passed into scratch work. Implement `shorten` as `self`: that it compiles proves that nothing from
/// inside can be stored through it.
pub(crate) trait Shorten<'a>: Copy {
    type Family: Family;

    fn shorten<'b>(self) -> <Self::Family as Family>::At<'b>
    where
        'a: 'b;
}

/// `T` as scratch work sees it.
type Inner<'a, 'b, T> = <<T as Shorten<'a>>::Family as Family>::At<'b>;

impl<'a> Stack<'a> {
    /// Runs `work`, then pops what it pushed. If the compiler says that `work` "cannot be sent between threads", it
    /// captures a context, slot or value: pass that as `outer`, or several as a pair.
    #[inline]
    pub fn scratch<T: Shorten<'a>, R>(
        self,
        outer: T,
        work: impl for<'b> FnOnce(Stack<'b>, Inner<'a, 'b, T>) -> R + Send,
    ) -> R {
        let height = self.len() as c_int;
        let result = work(self, outer.shorten());
        // SAFETY: the stack is at least this high, and all that `work` pushed had a lifetime that has ended.
        unsafe { ffi::lua_settop(self.state, height) };
        result
    }
}

impl<'a> Slot<'a> {
    /// Shows each key and value of a table to `visit`, until that fails.
    pub fn each<E>(self, mut visit: impl for<'b> FnMut(Val<'b>, Val<'b>) -> Result<(), E> + Send) -> Result<(), E> {
        self.each_with((), |(), key, value| visit(key, value))
    }

    /// [`Slot::each`] for a `visit` that needs a context or a slot. Each visit is [scratch](Stack::scratch) work.
    pub fn each_with<T: Shorten<'a>, E>(
        self,
        outer: T,
        mut visit: impl for<'b> FnMut(Inner<'a, 'b, T>, Val<'b>, Val<'b>) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let ((state, index), stack) = (self.table(), self.stack);
        let (height, mut cursor) = (stack.len(), 0);
        loop {
            stack.reserve();
            // SAFETY: it is a table, there is room, and Luau checks the cursor against the table's present size.
            cursor = unsafe { ffi::lua_rawiter(state, index, cursor) };
            if cursor < 0 {
                return Ok(());
            }
            let visited = visit(outer.shorten(), stack.get(height + 1), stack.get(height + 2));
            // SAFETY: as in `scratch`.
            unsafe { ffi::lua_settop(state, height as c_int) };
            visited?;
        }
    }

    pub fn for_each(self, mut visit: impl for<'b> FnMut(Val<'b>, Val<'b>) + Send) {
        self.for_each_with((), |(), key, value| visit(key, value));
    }

    pub fn for_each_with<T: Shorten<'a>>(
        self,
        outer: T,
        mut visit: impl for<'b> FnMut(Inner<'a, 'b, T>, Val<'b>, Val<'b>) + Send,
    ) {
        let Ok(()) = self.each_with(outer, |outer, key, value| {
            visit(outer, key, value);
            Ok::<_, Infallible>(())
        });
    }
}

impl Family for () {
    type At<'b> = ();
}

impl<'a> Shorten<'a> for () {
    type Family = ();

    fn shorten<'b>(self)
    where
        'a: 'b,
    {
    }
}

impl Family for Slot<'static> {
    type At<'b> = Slot<'b>;
}

impl<'a> Shorten<'a> for Slot<'a> {
    type Family = Slot<'static>;

    fn shorten<'b>(self) -> Slot<'b>
    where
        'a: 'b,
    {
        self
    }
}

impl Family for Val<'static> {
    type At<'b> = Val<'b>;
}

impl<'a> Shorten<'a> for Val<'a> {
    type Family = Val<'static>;

    fn shorten<'b>(self) -> Val<'b>
    where
        'a: 'b,
    {
        self
    }
}

impl<A: Family, B: Family> Family for (A, B) {
    type At<'b> = (A::At<'b>, B::At<'b>);
}

impl<'a, A: Shorten<'a>, B: Shorten<'a>> Shorten<'a> for (A, B) {
    type Family = (A::Family, B::Family);

    fn shorten<'b>(self) -> (Inner<'a, 'b, A>, Inner<'a, 'b, B>)
    where
        'a: 'b,
    {
        (self.0.shorten(), self.1.shorten())
    }
}
