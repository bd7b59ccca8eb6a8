//! Finds the line of a key in a behaviour's table, for messages and for the inspector.

use mlua::Table;

use crate::script::vm::raw::TableSites;
use crate::script::vm::value::is_in_name;

pub(crate) struct Places<'a> {
    /// The behaviour's own file.
    pub file: &'a str,
    pub sites: &'a TableSites,
    /// The text of a file that has been run.
    pub text_of: &'a dyn Fn(&str) -> Option<&'a str>,
}

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub file: String,
    pub line: Option<u32>,
}

impl Places<'_> {
    /// Where the table's `{` is.
    pub(super) fn of_table(&self, table: &Table) -> Place {
        match self.sites.get(&(table.to_pointer() as usize)).filter(|site| site.is_users()) {
            Some(site) => Place { file: site.file.clone(), line: Some(site.line) },
            None => Place { file: self.file.to_owned(), line: None },
        }
    }

    /// Luau keeps no lines for keys, so this looks for `key =` from the table's `{` on, and takes the least nested.
    pub(super) fn of_key(&self, table: &Table, key: &str) -> Place {
        const MAX_LINES: usize = 2000;
        let Place { file, line } = self.of_table(table);
        let Some((first, text)) = line.zip((self.text_of)(&file)) else { return Place { file, line } };
        let (mut depth, mut best) = (0_i64, None);
        for (number, code) in code_lines(text).skip(first as usize - 1).take(MAX_LINES) {
            if let Some(at) = assignment(code, key) {
                let found = (depth + nesting(&code[..at]), number);
                best = Some(best.map_or(found, |best: (i64, u32)| best.min(found)));
            }
            depth += nesting(code);
            if depth <= 0 && (best.is_some() || number > first) {
                break;
            }
        }
        Place { file, line: best.map(|(_, number)| number).or(line) }
    }
}

fn nesting(code: &str) -> i64 {
    code.matches('{').count() as i64 - code.matches('}').count() as i64
}

/// Where `key =` starts in a line.
fn assignment(code: &str, key: &str) -> Option<usize> {
    code.match_indices(key).map(|(at, _)| at).find(|&at| {
        let after = code[at + key.len()..].trim_start();
        let is_whole = !code[..at].ends_with(|before| is_in_name(before) || before == '.');
        is_whole && after.starts_with('=') && !after.starts_with("==")
    })
}

/// The lines of a text, numbered from 1 and without their comments.
pub(super) fn code_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines().map(|line| line.split("--").next().unwrap_or(line)))
}
