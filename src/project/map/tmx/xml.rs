//! A small XML tree whose elements know their lines.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use quick_xml::Reader;
use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};

use crate::Diagnostic;
use crate::project::text::{Lines, excerpt};

/// Levels of elements.
const DEEPEST: usize = 32;
/// Elements in one file, not counting a layer's cells.
const MOST_ELEMENTS: usize = 200_000;

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
    pub text: String,
    pub children: Vec<Element>,
    pub line: u32,
}

impl Element {
    /// The root element. Cells written as `<tile gid="1"/>` come out as their parent's comma-separated text.
    pub fn parse(file: &str, text: &str) -> Result<Self, Diagnostic> {
        let lines = Lines::new(text);
        let mut reader = Reader::from_str(text);
        reader.expand_empty_elements(true);
        let mut open: Vec<Self> = Vec::new();
        let mut elements = 0;
        loop {
            let event = reader.read_event();
            let line = lines.at(reader.buffer_position().min(text.len()).saturating_sub(1));
            let error = |message: String| Diagnostic::error(file, Some(line), message);
            let invalid = |why: &dyn Display| error(format!("invalid XML: {}", excerpt(&why.to_string())));
            match (event.map_err(|why| invalid(&why))?, open.last_mut()) {
                (Event::Start(tag), _) => open.push(Self::open(&tag, line).map_err(|why| invalid(&why))?),
                (Event::Text(text), Some(parent)) => parent.text += &text.unescape().map_err(|why| invalid(&why))?,
                (Event::CData(text), Some(parent)) => parent.text += &String::from_utf8_lossy(&text),
                (Event::End(_), _) => match (open.pop().unwrap_or_default(), open.last_mut()) {
                    (root, None) => return Ok(root),
                    (cell, Some(parent)) if cell.name == "tile" && ["data", "chunk"].contains(&&*parent.name) => {
                        parent.text += cell.get("gid").unwrap_or("0");
                        parent.text.push(',');
                    }
                    (element, Some(parent)) => {
                        elements += 1;
                        parent.children.push(element);
                    }
                },
                (Event::Eof, Some(parent)) => {
                    let problem = error(format!("the file ends inside <{}>", excerpt(&parent.name)));
                    return Err(problem.with_hint("is it cut off?"));
                }
                (Event::Eof, None) => {
                    return Err(error("this is not XML".to_owned()).with_hint("save it from Tiled as XML"));
                }
                _ => {}
            }
            if open.len() > DEEPEST {
                return Err(error(format!("elements nest more than {DEEPEST} deep")));
            } else if elements > MOST_ELEMENTS {
                return Err(error(format!("there are more than {MOST_ELEMENTS} elements")));
            }
        }
    }

    fn open(tag: &BytesStart, line: u32) -> quick_xml::Result<Self> {
        let name = String::from_utf8_lossy(tag.name().as_ref()).into_owned();
        let mut element = Self { name, line, ..Self::default() };
        // The check for repeated names takes quadratic time. Tiled's own names are plain letters.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            if attribute.key.as_ref().iter().all(u8::is_ascii_lowercase) && !attribute.key.as_ref().is_empty() {
                element.set(&String::from_utf8_lossy(attribute.key.as_ref()), attribute.unescape_value()?);
            }
        }
        Ok(element)
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    pub fn set(&mut self, attribute: &str, value: impl Display) {
        self.attributes.insert(attribute.to_owned(), value.to_string());
    }

    /// This element and all inside it, in written order.
    pub fn descendants(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::descendants)).collect()
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}", self.name)?;
        self.attributes.iter().try_for_each(|(name, value)| write!(f, " {name}=\"{}\"", escape(value)))?;
        // The `tiled` crate takes the end tag of a linked tileset for the end of the map.
        if self.children.is_empty() && self.text.trim().is_empty() {
            return write!(f, "/>");
        }
        write!(f, ">{}", escape(&self.text))?;
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "</{}>", self.name)
    }
}
