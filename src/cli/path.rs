use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use super::failure::{CommandResult, Failure, find_map, passes_if};
use super::terminal::{pluralize, warn};
use crate::diagnostic::Diagnostic;
use crate::nav::{Cell, Grid, PathOptions, Pathfinder};
use crate::project::{Folder, parse_game, parse_map, parse_scenarios, read_text};

/// Scenario files round their lengths.
const TOLERANCE: f64 = 0.01;
const MAX_MISMATCHES_SHOWN: usize = 20;

#[derive(Args)]
pub(super) struct FindPath {
    /// A map's name, or the path of a .toml, Tiled, LDtk or Moving AI file
    map: String,
    /// The cell to start from
    #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true, required_unless_present = "scen", requires = "to")]
    from: Option<Cell>,
    /// The cell to reach
    #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true, requires = "from")]
    to: Option<Cell>,
    /// Take no diagonal steps
    #[arg(long)]
    four_way: bool,
    /// Check every row of a Moving AI scenario file, and time it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "four_way"])]
    scen: Option<PathBuf>,
}

fn cell(text: &str) -> Result<Cell, &'static str> {
    let parts = text.split_once(',').and_then(|(x, y)| Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    parts.ok_or("write two whole numbers with a comma between them, as in 3,7")
}

impl FindPath {
    pub fn run(self, mut folder: Folder) -> CommandResult {
        let map = folder.include_map(&self.map);
        let sources = folder.read();
        let limits = parse_game(&sources).value.unwrap_or_default().limits;
        let parsed = parse_map(&sources, &find_map(&folder, &sources, &map)?, &limits);
        parsed.problems.iter().for_each(|problem| warn(&problem.for_terminal()));
        let level = &parsed.value.as_ref().filter(|_| parsed.is_good()).ok_or(Failure::Reported)?.level;
        let grid = Grid::new(level.width, level.height, |cell| level.tile(cell).terrain);
        if let Some(file) = &self.scen {
            return check_scenarios(&grid, file, limits.file_bytes());
        }

        let (from, to) = self.from.zip(self.to).unwrap_or_default();
        let found = Pathfinder::default().find(
            &grid,
            from,
            to,
            PathOptions { diagonal: !self.four_way, ..PathOptions::default() },
        );
        let path = found.map_err(|why| {
            Failure::Message(format!("no path from {},{} to {},{}: {why}", from.x, from.y, to.x, to.y))
        })?;
        let cells: Vec<String> = path.cells.iter().map(|cell| format!("[{}, {}]", cell.x, cell.y)).collect();
        Ok(writeln!(io::stdout(), "{{\"cost\": {}, \"cells\": [{}]}}", path.cost, cells.join(", "))?)
    }
}

fn check_scenarios(grid: &Grid, file: &Path, max_bytes: usize) -> CommandResult {
    let name = file.display().to_string();
    let rows = parse_scenarios(&name, &read_text(file, max_bytes)?)?;
    let (mut finder, started) = (Pathfinder::default(), Instant::now());
    let lengths: Vec<_> = rows
        .iter()
        .map(|row| finder.find(grid, row.from, row.to, PathOptions::default()).ok().map(|path| path.cost))
        .collect();
    let elapsed = started.elapsed().as_secs_f64();

    let agrees = |found: Option<f64>, expected: Option<f64>| {
        found.zip(expected).map_or(found == expected, |(a, b)| (a - b).abs() <= TOLERANCE)
    };
    let wrong: Vec<_> = rows.iter().zip(lengths).filter(|(row, found)| !agrees(*found, row.length)).collect();
    let text = |length: Option<f64>| length.map_or("no path".to_owned(), |length| format!("{length:.3}"));
    for (row, found) in wrong.iter().take(MAX_MISMATCHES_SHOWN) {
        let problem = Diagnostic::error(
            &name,
            Some(row.line),
            format!("the row says {}, but the search gives {}", text(row.length), text(*found)),
        );
        warn(&problem.with_hint("check that the file is for this map").for_terminal());
    }
    let each = elapsed * 1e6 / rows.len().max(1) as f64;
    writeln!(
        io::stdout(),
        "{} of {} match, in {:.1} ms: {each:.1} µs a row",
        rows.len() - wrong.len(),
        pluralize(rows.len(), "row"),
        elapsed * 1e3
    )?;
    passes_if(wrong.is_empty())
}
