//! Keeps the newest bytecode of each file, because sweeps, tests and rewinds start many scenes from the same texts.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// A text and its bytecode.
type Entry = (Box<str>, Rc<[u8]>);

thread_local! {
    /// By path.
    static NEWEST: RefCell<FxHashMap<Box<str>, Entry>> = RefCell::default();
}

/// `compile` must depend on nothing but `path` and `text`.
pub(super) fn compiled<E>(path: &str, text: &str, compile: impl FnOnce() -> Result<Vec<u8>, E>) -> Result<Rc<[u8]>, E> {
    NEWEST.with_borrow_mut(|newest| match newest.get(path) {
        Some((known, bytecode)) if **known == *text => Ok(bytecode.clone()),
        _ => {
            let bytecode: Rc<[u8]> = compile()?.into();
            newest.insert(path.into(), (text.into(), bytecode.clone()));
            Ok(bytecode)
        }
    })
}
