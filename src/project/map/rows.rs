//! From the text of `tiles` to a rectangle of symbols.
//!
//! A space is floor, so white space at an edge could be layout or map. What all rows share is layout. What only
//! some have is map, and then the rows must line up exactly: a slip is never padded into a hole in a wall.

use std::collections::BTreeMap;

use super::builder::check_size;
use crate::Diagnostic;
use crate::project::Limits;
use crate::project::document::Node;

#[derive(Clone, Copy)]
pub(in crate::project) struct Row<'a> {
    pub line: u32,
    pub text: &'a str,
}

/// Rows of one length, at least one of them.
pub(in crate::project) fn read<'a>(tiles: Node<'a>, limits: &Limits) -> Option<Vec<Row<'a>>> {
    rectangle(tiles.file(), tiles.line, written_rows(tiles)?, limits).map_err(|problem| tiles.report(problem)).ok()
}

fn written_rows(tiles: Node<'_>) -> Option<Vec<Row<'_>>> {
    if !tiles.is_text() {
        let items = tiles.items("rows of symbols between ''' and '''")?;
        return items.into_iter().map(|item| Some(Row { line: item.line, text: item.text()? })).collect();
    }
    // TOML drops a newline that follows the opening quotes. Rows split by `\n` escapes share a line.
    let source = tiles.source();
    let first = tiles.line + u32::from(source.get(3..4) == Some("\n"));
    let last = tiles.line + source.matches('\n').count() as u32;
    Some((first..).zip(tiles.text()?.lines()).map(|(line, text)| Row { line: line.min(last), text }).collect())
}

fn rectangle<'a>(file: &str, line: u32, mut rows: Vec<Row<'a>>, limits: &Limits) -> Result<Vec<Row<'a>>, Diagnostic> {
    let error = |line, message: String| Diagnostic::error(file, Some(line), message);
    let drawn: Vec<Row> = rows.iter().copied().filter(|row| !row.text.trim().is_empty()).collect();
    let Some(first) = drawn.first() else {
        return Err(error(line, "`tiles` has no rows".to_owned()).with_hint("draw walls with # and floor with ."));
    };
    // Where every row is padded to one length, a line of that many spaces is a row too.
    let padded = Some(length(first.text)).filter(|&all| drawn.iter().all(|row| length(row.text) == all));
    let is_row = |row: &Row| !row.text.trim().is_empty() || Some(length(row.text)) == padded;
    rows.truncate(rows.iter().rposition(is_row).map_or(0, |last| last + 1));
    rows.drain(..rows.iter().position(is_row).unwrap_or(0));
    if let Some(blank) = rows.iter().find(|row| !is_row(row)) {
        let problem = error(blank.line, "there is a blank line between the map's rows".to_owned());
        return Err(problem.with_hint("remove it, or write a row of floor with ."));
    }

    let indent = drawn.iter().map(|row| length(row.text) - length(row.text.trim_start())).min().unwrap_or(0);
    let margin = |text: &'a str| text.chars().take(indent);
    if let Some(odd) = drawn.iter().find(|row| !margin(row.text).eq(margin(first.text))) {
        let problem = error(odd.line, format!("this row is indented differently from line {}", first.line));
        return Err(problem.with_hint("use the same tabs or spaces before every row"));
    }
    let width_of = |row: &Row| length(row.text.trim_end()) - indent;
    let width = drawn.iter().map(width_of).max().unwrap_or(0);
    if padded.is_none() {
        let mut votes = BTreeMap::<usize, usize>::new();
        drawn.iter().for_each(|row| *votes.entry(width_of(row)).or_default() += 1);
        let usual = votes.into_iter().max_by_key(|&(_, rows)| rows).map_or(0, |(width, _)| width);
        if let Some(odd) = drawn.iter().find(|row| width_of(row) != usual) {
            let problem = error(odd.line, format!("this row has {} cells, but others have {usual}", width_of(odd)));
            return Err(problem.with_hint("indent all rows alike, and write floor at an edge with . and not a space"));
        }
    }
    check_size(file, Some(line), width as u64, rows.len() as u64, limits)?;
    let offset = |text: &str, chars| text.char_indices().nth(chars).map_or(text.len(), |(offset, _)| offset);
    let cut =
        |Row { line, text }: Row<'a>| Row { line, text: &text[offset(text, indent)..offset(text, indent + width)] };
    Ok(rows.into_iter().map(cut).collect())
}

fn length(text: &str) -> usize {
    text.chars().count()
}
