//! The `.map` files of the Moving AI benchmarks.

use super::builder::{MapBuilder, check_size, wall_or_floor};
use crate::Diagnostic;
use crate::project::Limits;
use crate::project::text::excerpt;

const HEADER: &str = "a Moving AI map starts with the lines `type octile`, `height N`, `width N` and `map`";
const PASSABLE: &str = ".GS";
const BLOCKED: &str = "@OTW";

pub(super) fn read(file: &str, text: &str, limits: &Limits) -> Result<MapBuilder, Diagnostic> {
    let error = |line, message: String| Diagnostic::error(file, line, message);
    // No symbol is a space, so indentation and blank lines mean nothing.
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let (mut width, mut height) = (None, None);
    let mut last_line = None;
    for (line, text) in lines.by_ref() {
        last_line = Some(line);
        let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        match (key.to_lowercase().as_str(), value.trim().parse::<u64>()) {
            ("type", _) => {}
            ("width", Ok(cells)) => width = Some(cells),
            ("height", Ok(cells)) => height = Some(cells),
            ("map", _) => break,
            _ => return Err(error(last_line, format!("cannot read `{}`", excerpt(text))).with_hint(HEADER)),
        }
    }
    let (Some(width), Some(height)) = (width, height) else {
        return Err(error(last_line, "the map's size is missing".to_owned()).with_hint(HEADER));
    };
    check_size(file, last_line, width, height, limits)?;

    let mut symbols = Vec::new();
    let mut rows = 0;
    for (line, row) in lines {
        (rows, last_line) = (rows + 1, Some(line));
        if rows > height {
            return Err(error(last_line, format!("there are more rows than the header's height of {height}")));
        }
        if let Some(symbol) = row.chars().find(|&symbol| !PASSABLE.contains(symbol) && !BLOCKED.contains(symbol)) {
            let problem = error(last_line, format!("{symbol:?} is not a Moving AI symbol"));
            return Err(problem.with_hint(format!("floor is one of `{PASSABLE}`, and a wall one of `{BLOCKED}`")));
        }
        if row.len() as u64 != width {
            return Err(error(
                last_line,
                format!("this row has {} cells, but the header's width is {width}", row.len()),
            ));
        }
        symbols.extend(row.chars().map(|symbol| wall_or_floor(BLOCKED.contains(symbol))));
    }
    if rows < height {
        return Err(
            error(last_line, format!("the file ends after {rows} of {height} rows")).with_hint("is it cut off?")
        );
    }
    Ok(MapBuilder::new(width as i32, height as i32, symbols))
}
