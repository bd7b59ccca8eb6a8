//! From XML to elements.

use std::fmt::Display;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{Element, MAX_DEPTH, MAX_ELEMENTS};
use crate::Diagnostic;
use crate::project::text::{Lines, excerpt};

impl Element {
    /// The root element. Cells written as `<tile gid="1"/>` come out as their parent's comma-separated text.
    pub fn from_xml(file: &str, text: &str) -> Result<Self, Diagnostic> {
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
            if open.len() > MAX_DEPTH {
                return Err(error(format!("elements nest more than {MAX_DEPTH} deep")));
            } else if elements > MAX_ELEMENTS {
                return Err(error(format!("there are more than {MAX_ELEMENTS} elements")));
            }
        }
    }

    fn open(tag: &BytesStart, line: u32) -> quick_xml::Result<Self> {
        let mut element = Self::new(&String::from_utf8_lossy(tag.name().as_ref()), line);
        // The check for repeated names takes quadratic time. Tiled's own names are plain letters.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            if attribute.key.as_ref().iter().all(u8::is_ascii_lowercase) && !attribute.key.as_ref().is_empty() {
                element.set(&String::from_utf8_lossy(attribute.key.as_ref()), attribute.unescape_value()?);
            }
        }
        Ok(element)
    }
}
