//! A sweep's summary as text for the terminal.

use super::Summary;
use crate::report::drawing::printable;
use crate::report::run::Counts;
use crate::sim::seconds;

/// Characters. Columns that do not fit go into another table below.
const WIDTH: usize = 110;
const GAP: usize = 3;

/// A heading, and a cell for each combination.
struct Column {
    cells: Vec<String>,
    width: usize,
}

impl Summary<'_> {
    /// What was run, in one line.
    pub(super) fn headline(&self) -> String {
        let (sweep, Counts { runs, unfinished, failed }) = (self.sweep, self.total);
        let planned = if runs < sweep.runs() { format!(" of {}", sweep.runs()) } else { String::new() };
        let (plural, limit) = (if sweep.runs() == 1 { "" } else { "s" }, seconds(sweep.experiment.max_ticks));
        format!(
            "{runs}{planned} run{plural} on {}; {unfinished} did not finish in {limit:.1} s, and {failed} failed",
            sweep.seeds
        )
    }

    pub fn to_text(&self) -> String {
        let column = |heading: &str, cell: &dyn Fn(usize) -> String| {
            let cells = [heading.to_owned()].into_iter().chain((0..self.counts.len()).map(cell));
            let cells: Vec<String> = cells.map(|cell| printable(&cell)).collect();
            Column { width: GAP + cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0), cells }
        };
        let settings: Vec<Column> = (self.sweep.axes.iter().enumerate())
            .map(|(index, axis)| {
                column(&axis.name, &|row| {
                    self.sweep.choices(row).nth(index).map_or_else(String::new, |it| it.text.clone())
                })
            })
            .collect();
        let mut results = vec![
            column("runs", &|row| self.counts[row].runs.to_string()),
            column("unfinished", &|row| self.counts[row].unfinished.to_string()),
            column("failed", &|row| self.counts[row].failed.to_string()),
        ];
        results.extend(self.shown_names().into_iter().map(|name| {
            column(name, &|row| self.mean(row, name).map_or_else(|| "-".to_owned(), |mean| mean.to_string()))
        }));

        let mut text = format!("{}: {}\nMeans, with 95% intervals:", printable(&self.sweep.map), self.headline());
        let mut rest = &results[..];
        while !rest.is_empty() {
            let width = |count: usize| settings.iter().chain(&rest[..count]).map(|column| column.width).sum::<usize>();
            let (shown, later) =
                rest.split_at((2..=rest.len()).take_while(|&count| width(count) <= WIDTH).last().unwrap_or(1));
            text.push('\n');
            for row in 0..=self.counts.len() {
                text.push('\n');
                for Column { cells, width } in settings.iter().chain(shown) {
                    text += &" ".repeat(width - cells[row].chars().count());
                    text += &cells[row];
                }
            }
            rest = later;
        }
        text
    }
}
