//! From JSON to elements.

use std::cell::Cell;
use std::fmt;
use std::io::{self, Read};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Element, MAX_DEPTH, MAX_ELEMENTS};
use crate::Diagnostic;
use crate::project::text::excerpt;

/// Keys in one file.
const MAX_KEYS: usize = 10 * MAX_ELEMENTS;

impl Element {
    /// The outermost object.
    pub fn from_json(file: &str, text: &str) -> Result<Self, Diagnostic> {
        let progress = Progress { line: Cell::new(1), ..Progress::default() };
        let mut parser = serde_json::Deserializer::from_reader(LineCounter(text.as_bytes(), &progress.line));
        let value = Builder { progress: &progress, depth: 0 }.deserialize(&mut parser);
        match value.and_then(|value| parser.end().map(|()| value)).map_err(|error| json_problem(file, &error))? {
            Json::Object(root) => Ok(root),
            _ => Err(Diagnostic::error(file, Some(1), "this JSON is not an object in { }")),
        }
    }
}

pub(in crate::project) fn json_problem(file: &str, error: &serde_json::Error) -> Diagnostic {
    let (line, text) = (Some(error.line().max(1) as u32), error.to_string());
    let why = excerpt(text.rsplit_once(" at line ").map_or(&text, |(why, _)| why));
    match error.classify() {
        serde_json::error::Category::Eof => {
            Diagnostic::error(file, line, "the JSON ends too soon").with_hint("is it cut off?")
        }
        serde_json::error::Category::Data => Diagnostic::error(file, line, why),
        _ => Diagnostic::error(file, line, format!("invalid JSON: {why}")).with_hint("save it again from its editor"),
    }
}

#[derive(Default)]
struct Progress {
    line: Cell<u32>,
    elements: Cell<usize>,
    keys: Cell<usize>,
}

/// serde_json tells no visitor where it is, but reads a stream no further than it must.
struct LineCounter<'a>(&'a [u8], &'a Cell<u32>);

impl Read for LineCounter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.update(|line| line + buffer[..length].iter().filter(|&&byte| byte == b'\n').count() as u32);
        Ok(length)
    }
}

enum Json {
    Null,
    Plain(String),
    Object(Element),
    /// Its plain values, each followed by a comma, and its objects.
    List(String, Vec<Element>),
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    progress: &'a Progress,
    depth: usize,
}

impl Builder<'_> {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        // An element inside another takes a list and an object.
        if self.depth == 2 * MAX_DEPTH {
            return Err(E::custom(format!("values nest more than {} deep", 2 * MAX_DEPTH)));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

fn count<E: de::Error>(counter: &Cell<usize>, most: usize, what: &str) -> Result<(), E> {
    counter.update(|count| count + 1);
    if counter.get() > most { Err(E::custom(format!("there are more than {most} {what}"))) } else { Ok(()) }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Json;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Json, D::Error> {
        parser.deserialize_any(self)
    }
}

macro_rules! plain {
    ($($visit:ident: $type:ty),*) => {
        $(fn $visit<E>(self, value: $type) -> Result<Json, E> {
            Ok(Json::Plain(value.to_string()))
        })*
    };
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    plain!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        let (inner, mut plain, mut objects) = (self.deeper()?, String::new(), Vec::new());
        while let Some(item) = items.next_element_seed(inner)? {
            match item {
                Json::Plain(text) => plain.extend([&text, ","]),
                Json::Object(object) => objects.push(Element { is_listed: true, ..object }),
                Json::Null | Json::List(..) => {}
            }
        }
        Ok(Json::List(plain, objects))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Json, A::Error> {
        count(&self.progress.elements, MAX_ELEMENTS, "objects")?;
        let (inner, mut element) = (self.deeper()?, Element::new("", self.progress.line.get()));
        while let Some(key) = fields.next_key::<String>()? {
            count(&self.progress.keys, MAX_KEYS, "keys")?;
            match fields.next_value_seed(inner)? {
                Json::Null => {}
                Json::Plain(text) => element.set(&key, text),
                Json::Object(child) => element.children.push(Element { name: key, ..child }),
                Json::List(plain, objects) => {
                    element.set(&key, plain);
                    // Each item gets a copy of the name, and no name that matters is long.
                    let name = excerpt(&key);
                    element.children.extend(objects.into_iter().map(|item| Element { name: name.clone(), ..item }));
                }
            }
        }
        Ok(Json::Object(element))
    }
}
