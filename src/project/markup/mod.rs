//! XML and JSON as one small tree whose elements know their lines, read within limits.

mod json;
mod xml;

use std::collections::BTreeMap;
use std::str::FromStr;

pub(super) use json::json_problem;

/// Levels of elements.
const MAX_DEPTH: usize = 32;
/// Elements in one file, not counting a layer's cells.
const MAX_ELEMENTS: usize = 200_000;

/// An XML element, or a JSON object under the name of its key.
#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    /// In JSON, the values that are not objects. A list of them is joined with commas.
    pub attributes: BTreeMap<String, String>,
    pub text: String,
    /// In written order.
    pub children: Vec<Element>,
    /// In JSON, whether it is an item of a list.
    pub is_listed: bool,
    pub line: u32,
}

impl Element {
    pub fn new(name: &str, line: u32) -> Self {
        Self { name: name.to_owned(), line, ..Self::default() }
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    /// `None` if it is missing or is something else.
    pub fn parsed<T: FromStr>(&self, attribute: &str) -> Option<T> {
        self.get(attribute)?.trim().parse().ok()
    }

    pub fn set(&mut self, attribute: &str, value: impl Into<String>) {
        self.attributes.insert(attribute.to_owned(), value.into());
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// This element and all inside it, in written order.
    pub fn descendants(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::descendants)).collect()
    }
}
