//! Moving AI scenario files: path queries with their optimal lengths.

use super::text::excerpt;
use crate::Diagnostic;
use crate::nav::Cell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scenario {
    pub line: u32,
    pub from: Cell,
    pub to: Cell,
    /// `None` if there is no path.
    pub length: Option<f64>,
}

const COLUMNS: &str = "a row is: bucket, map, width, height, start x, start y, goal x, goal y, length";

pub(crate) fn parse_scenarios(file: &str, text: &str) -> Result<Vec<Scenario>, Diagnostic> {
    let mut rows = (1..).zip(text.lines()).filter(|(_, row)| !row.trim().is_empty()).peekable();
    if let Some((line, header)) = rows.next_if(|(_, row)| row.trim().to_lowercase().starts_with("version"))
        && header.split_whitespace().nth(1).and_then(|version| version.parse().ok()) != Some(1.0)
    {
        let message = format!("`{}` is not a known scenario format", excerpt(header.trim()));
        return Err(Diagnostic::error(file, Some(line), message).with_hint("only `version 1` is read"));
    }
    if rows.peek().is_none() {
        return Err(Diagnostic::error(file, None, "there are no scenarios in this file").with_hint(COLUMNS));
    }
    rows.map(|(line, row)| {
        parse_row(line, row).map_err(|message| Diagnostic::error(file, Some(line), message).with_hint(COLUMNS))
    })
    .collect()
}

fn parse_row(line: u32, row: &str) -> Result<Scenario, String> {
    // The map's path may hold spaces, and is often wrong anyway, so columns count from the right.
    let columns: Vec<_> = row.split_whitespace().collect();
    let miscounted = || format!("this row has {} of 9 columns", columns.len());
    let &[_, .., path_end, width, height, from_x, from_y, to_x, to_y, length] = columns.as_slice() else {
        return Err(miscounted());
    };
    if columns.len() > 9 && path_end.parse::<f64>().is_ok() {
        return Err(miscounted());
    }
    let whole = |name: &str, text: &str| {
        let number = text.parse::<f64>().ok().filter(|n| n.fract() == 0.0 && (0.0..=f64::from(i32::MAX)).contains(n));
        number.map(|n| n as i32).ok_or_else(|| format!("{name} must be a whole number from 0, not `{}`", excerpt(text)))
    };
    whole("width", width)?;
    whole("height", height)?;
    let from = Cell::new(whole("start x", from_x)?, whole("start y", from_y)?);
    let to = Cell::new(whole("goal x", to_x)?, whole("goal y", to_y)?);
    let length = (length.parse::<f64>().ok().filter(|length| length.is_finite() && *length >= 0.0))
        .ok_or_else(|| format!("length must be a number such as 12.5, not `{}`", excerpt(length)))?;
    // The benchmark writes 0 for a goal that cannot be reached.
    Ok(Scenario { line, from, to, length: (length > 0.0 || from == to).then_some(length) })
}
