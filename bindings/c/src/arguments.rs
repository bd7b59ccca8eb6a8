//! Reads what C passes in, and writes what it asks for.

use std::ffi::{CStr, c_char};

use engine::AgentId;

use crate::boundary::{Failure, Result, bad_argument};

/// The player's id.
pub const PLAYER: u32 = 1;
/// In place of an id: no agent.
pub const NOBODY: u32 = 0;

const _: () = assert!(PLAYER == AgentId::PLAYER.0);

/// A position in tiles, with y downwards; or a velocity or a direction.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

impl From<Vec2> for engine::Vec2 {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

impl From<engine::Vec2> for Vec2 {
    fn from(engine::Vec2 { x, y }: engine::Vec2) -> Self {
        Self { x, y }
    }
}

pub(crate) fn optional_id(id: u32) -> Option<AgentId> {
    (id != NOBODY).then_some(AgentId(id))
}

pub(crate) fn null(name: &str) -> Failure {
    bad_argument(format!("`{name}` is null"))
}

pub(crate) unsafe fn optional_text<'a>(name: &str, text: *const c_char) -> Result<Option<&'a str>> {
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|_| bad_argument(format!("`{name}` is not UTF-8")))
}

pub(crate) unsafe fn text<'a>(name: &str, text: *const c_char) -> Result<&'a str> {
    unsafe { optional_text(name, text) }?.ok_or_else(|| null(name))
}

pub(crate) unsafe fn array<'a, T>(name: &str, items: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if items.is_null() => Err(null(name)),
        _ => Ok(unsafe { std::slice::from_raw_parts(items, count) }),
    }
}

/// Where a result goes. Make it first, so that a null is refused before anything is done.
pub(crate) struct Out<T>(*mut T);

impl<T> Out<T> {
    pub unsafe fn new(name: &str, place: *mut T) -> Result<Self> {
        if place.is_null() { Err(null(name)) } else { Ok(Self(place)) }
    }

    pub fn set(self, value: T) -> Result {
        // `new` was promised that it can be written.
        unsafe { self.0.write(value) };
        Ok(())
    }
}

pub(crate) struct OutArray<T>(Out<*const T>, Out<usize>);

impl<T> OutArray<T> {
    pub unsafe fn new(name: &str, items: *mut *const T, count: *mut usize) -> Result<Self> {
        unsafe { Ok(Self(Out::new(name, items)?, Out::new("count", count)?)) }
    }

    pub fn set(self, (items, count): (*const T, usize)) -> Result {
        self.0.set(items).and(self.1.set(count))
    }
}
