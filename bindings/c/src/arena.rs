//! Owns what one reading function hands out, until its next call.

use std::any::Any;
use std::ffi::{CString, c_char};

/// Bytes in a block of texts.
const BLOCK: usize = 64 << 10;

#[derive(Default)]
pub(crate) struct Arena {
    /// No block grows past its capacity, so no text moves.
    texts: Vec<Vec<u8>>,
    arrays: Vec<Box<dyn Any>>,
}

impl Arena {
    pub fn clear(&mut self) -> &mut Self {
        self.texts.truncate(1);
        self.texts.iter_mut().for_each(Vec::clear);
        self.arrays.clear();
        self
    }

    /// C sees a text that holds a NUL as ending there.
    pub fn text(&mut self, text: &str) -> *const c_char {
        if self.texts.last().is_none_or(|block| block.capacity() - block.len() <= text.len()) {
            self.texts.push(Vec::with_capacity(BLOCK.max(text.len() + 1)));
        }
        let block = self.texts.last_mut().expect("there is a block with room");
        let start = block.len();
        block.extend_from_slice(text.as_bytes());
        block.push(0);
        block.as_ptr().wrapping_add(start).cast()
    }

    pub fn array<T: 'static>(&mut self, items: Vec<T>) -> (*const T, usize) {
        let array = (items.as_ptr(), items.len());
        self.arrays.push(Box::new(items));
        array
    }
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).expect("it holds no NUL")
}
