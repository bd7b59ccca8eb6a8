//! Typed reading of a TOML file. What does not fit is reported with its line and read as `None`.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::text::{Lines, excerpt};
use super::{Entry, Layer, MAX_PROBLEMS, Parsed, Value};
use crate::diagnostic::{Diagnostic, suggest};

/// Characters in the name of a kind, script, agent or route.
pub(super) const MAX_NAME_LENGTH: usize = 100;
/// The hint for a key of the top table that was written under a header.
pub(super) const MOVE_TO_TOP: &str = "move it above the first [header]";
/// Settings in one table.
const MAX_SETTINGS: usize = 1_000;
/// Words, strings, marks and gaps in one file. Each takes about 100 bytes once parsed.
const MAX_TOKENS: usize = 2_000_000;

/// Whether the text is neither empty nor too long for a name.
pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().nth(MAX_NAME_LENGTH).is_none()
}

struct Document<'a> {
    file: Arc<str>,
    text: &'a str,
    lines: Lines,
    problems: RefCell<Vec<Diagnostic>>,
}

/// A value in a file, with the key that it is under.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    document: &'a Document<'a>,
    value: &'a Spanned<DeValue<'a>>,
    pub key: &'a str,
    pub line: u32,
}

/// Parses `text`, and lets `build` make a value from its top table.
pub(super) fn read<T>(file: &str, text: &str, build: impl FnOnce(Node) -> Option<T>) -> Parsed<T> {
    if let Some(token) = toml_parser::Source::new(text).lex().nth(MAX_TOKENS) {
        let line = Lines::new(text).at(token.span().start());
        let problem = Diagnostic::error(file, Some(line), format!("the file has more than {MAX_TOKENS} TOML tokens"));
        return Parsed::failed(problem.with_hint("place crowds with a spawn's `count`, or with the legend"));
    }
    let document = Document { file: file.into(), text, lines: Lines::new(text), problems: RefCell::default() };
    let top = match DeTable::parse(text) {
        Ok(table) => Spanned::new(table.span(), DeValue::Table(table.into_inner())),
        Err(error) => return Parsed::failed(document.syntax_error(&error)),
    };
    let value = build(Node { document: &document, value: &top, key: "", line: 1 });
    let mut problems = document.problems.take();
    problems.sort_by_key(|problem| (problem.file != file, problem.line));
    Parsed { value, problems }
}

impl Document<'_> {
    fn syntax_error(&self, error: &toml::de::Error) -> Diagnostic {
        let span = error.span().unwrap_or_default();
        let line = self.lines.at(span.start.min(self.text.len().saturating_sub(1)));
        let source = self.text.lines().nth(line as usize - 1).unwrap_or_default().trim();
        let message = format!("invalid TOML at `{}`: {}", excerpt(source), error.message());
        let hint = likely_mistake(source).map(str::to_owned);
        Diagnostic { hint, ..Diagnostic::error(&*self.file, Some(line), message) }
    }
}

/// What people most often mean by a line that is not TOML.
fn likely_mistake(line: &str) -> Option<&'static str> {
    let has_decimal_comma = |w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit();
    let key = line.split_once('=').map(|(key, _)| key.trim());
    Some(if line.contains(['\0', '\u{fffd}']) {
        "save the file as UTF-8"
    } else if line.contains(['“', '”', '‘', '’']) {
        "write straight quotes (\") in place of curly ones"
    } else if line.chars().any(|c| c.is_whitespace() && !c.is_ascii()) {
        "the line holds a special space, such as a no-break space: type its spaces again"
    } else if line.starts_with("```") {
        "remove the lines of backticks that came with the pasted text"
    } else if line.starts_with("--") || line.starts_with("//") || line.starts_with(';') {
        "a comment starts with #"
    } else if key.is_some_and(|key| key.chars().count() <= 1 && !key.chars().any(|c| c.is_ascii_alphanumeric())) {
        "put a symbol in quotes, as in \"~\" = { cost = 3 }"
    } else if !line.contains(['[', '{']) && line.as_bytes().windows(3).any(has_decimal_comma) {
        "write a number with a point and no commas, as in 1500.5"
    } else if line.contains('\\') {
        "write / in a path, or put text that holds \\ in 'single quotes'"
    } else if line.split_once('=').is_some_and(|(_, value)| value.trim().starts_with(char::is_alphabetic)) {
        "put text in quotes, and write true and false in small letters"
    } else {
        return None;
    })
}

/// The hint for `text` in quotes that would be `wanted` without them.
pub(super) fn hint_for_quoted(text: &str, wanted: &str) -> Option<String> {
    let fits = match text.trim() {
        "true" | "false" => wanted.starts_with("true"),
        text => wanted.contains("number") && text.parse().is_ok_and(f64::is_finite),
    };
    fits.then(|| "leave out the quotes".to_owned())
}

impl<'a> Node<'a> {
    pub fn file(self) -> &'a Arc<str> {
        &self.document.file
    }

    pub fn report(self, problem: Diagnostic) {
        let mut problems = self.document.problems.borrow_mut();
        // However many warnings came first, an error must not be lost.
        if problems.len() < MAX_PROBLEMS {
            problems.push(problem);
        } else if problem.is_error() && !problems[MAX_PROBLEMS - 1].is_error() {
            problems[MAX_PROBLEMS - 1] = problem;
        }
    }

    pub fn has_many_problems(self) -> bool {
        self.document.problems.borrow().len() >= MAX_PROBLEMS
    }

    /// As [`Node::reject`], for a reader that gives up.
    pub fn fail<T>(self, message: impl Into<String>, hint: impl Into<String>) -> Option<T> {
        self.reject(message, hint);
        None
    }

    /// Reports an error on this node's line.
    pub fn reject(self, message: impl Into<String>, hint: impl Into<String>) {
        self.report(Diagnostic::error(&**self.file(), Some(self.line), message).with_hint(hint));
    }

    /// Reports a key of the top table that was written under `header`.
    pub fn misplaced<T>(self, header: &str) -> Option<T> {
        self.fail(format!("`{}` is inside {header}", self.key), MOVE_TO_TOP)
    }

    pub fn warn(self, message: impl Into<String>, hint: impl Into<String>) {
        self.report(Diagnostic::warning(&**self.file(), Some(self.line), message).with_hint(hint));
    }

    /// Reports that this is not `wanted`.
    pub fn expected<T>(self, wanted: &str) -> Option<T> {
        let found = if self.is_table() { "a table".to_owned() } else { excerpt(self.source()) };
        let message = format!("`{}` must be {wanted}, not {found}", excerpt(self.key));
        let hint = self.value.get_ref().as_str().and_then(|text| hint_for_quoted(text, wanted));
        self.report(Diagnostic { hint, ..Diagnostic::error(&**self.file(), Some(self.line), message) });
        None
    }

    /// The value as it is written.
    pub fn source(self) -> &'a str {
        self.document.text.get(self.value.span()).unwrap_or_default()
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn is_text(self) -> bool {
        self.value.get_ref().is_str()
    }

    pub fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    fn child(self, key: &'a Spanned<toml::de::DeString<'a>>, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { value, key: key.get_ref(), line: self.document.lines.at(key.span().start), ..self }
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.value.get_ref().as_table()?.get_key_value(key).map(|(key, value)| self.child(key, value))
    }

    /// Reads a key that may be missing. The outer `None` means that it is there and wrong.
    pub fn optional<T>(self, key: &str, read: impl FnOnce(Self) -> Option<T>) -> Option<Option<T>> {
        self.get(key).map_or(Some(None), |node| read(node).map(Some))
    }

    /// A table's values, in written order.
    pub fn fields(self) -> impl Iterator<Item = Self> {
        let table = self.value.get_ref().as_table().or_else(|| self.expected("a table"));
        table.into_iter().flatten().map(move |(key, value)| self.child(key, value))
    }

    /// Warns of each key of this table that is not `known`. `place` is what a message calls the table.
    pub fn allow(self, place: &str, known: &[&str]) {
        for field in self.fields().filter(|field| !known.contains(&field.key)) {
            field.warn(format!("{place} has no key `{}`", excerpt(field.key)), suggest(field.key, known));
        }
    }

    pub fn items(self, wanted: &str) -> Option<Vec<Self>> {
        let items = self.value.get_ref().as_array().or_else(|| self.expected(wanted))?;
        Some(
            items
                .iter()
                .map(|value| Self { value, line: self.document.lines.at(value.span().start), ..self })
                .collect(),
        )
    }

    /// The tables of a `[[list]]`. A lone `[list]` can only mean one of them.
    pub fn tables(self, wanted: &str) -> Vec<Self> {
        if self.is_table() { vec![self] } else { self.items(wanted).unwrap_or_default() }
    }

    pub fn text(self) -> Option<&'a str> {
        let text = self.value.get_ref().as_str().or_else(|| self.expected("text in quotes"))?;
        if text.contains('\u{fffd}') {
            return self
                .fail(format!("`{}` holds bytes that are not UTF-8", excerpt(self.key)), "save the file as UTF-8");
        }
        Some(text)
    }

    pub fn name(self) -> Option<String> {
        let name = self.text()?.trim();
        if !is_name(name) {
            return self.expected(&format!("a name of 1 to {MAX_NAME_LENGTH} characters"));
        }
        Some(name.to_owned())
    }

    pub fn flag(self) -> Option<bool> {
        self.value.get_ref().as_bool().or_else(|| self.expected("true or false"))
    }

    pub fn number(self, range: RangeInclusive<f64>) -> Option<f64> {
        let number = Value::number_from_toml(self.value.get_ref()).filter(|number| range.contains(number));
        number.or_else(|| self.expected(&format!("a number from {} to {}", range.start(), range.end())))
    }

    /// The value if it is a whole number, written `9` or `9.0`. It reports nothing.
    pub fn as_whole(self) -> Option<i128> {
        match self.value.get_ref() {
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix()).ok(),
            other => Value::number_from_toml(other).filter(|number| number.fract() == 0.0).map(|number| number as i128),
        }
    }

    pub fn whole<T: TryFrom<i128> + PartialOrd + std::fmt::Display>(self, range: RangeInclusive<T>) -> Option<T> {
        let number =
            self.as_whole().and_then(|number| T::try_from(number).ok()).filter(|number| range.contains(number));
        number.or_else(|| self.expected(&format!("a whole number from {} to {}", range.start(), range.end())))
    }

    /// This table's values as settings.
    pub fn entries(self, layer: Layer) -> Vec<Entry> {
        let mut entries = Vec::new();
        for field in self.fields() {
            if entries.len() == MAX_SETTINGS {
                field.reject(format!("a table holds at most {MAX_SETTINGS} settings"), "move data into a Lua module");
                break;
            }
            match Value::from_toml(field.value.get_ref()) {
                Ok(value) => {
                    let (key, file) = (field.key.to_owned(), self.file().clone());
                    entries.push(Entry { key, value, layer, file, line: Some(field.line) });
                }
                Err(fault) => field.reject(format!("`{}` {}", excerpt(field.key), fault.what), fault.hint),
            }
        }
        entries
    }
}
