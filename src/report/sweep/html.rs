//! A sweep's report: one HTML file, with no script and nothing to fetch.

use svg::Document;
use svg::node::element::{Circle, Title, Use};

use super::summary::Example;
use super::{Axis, Summary, charts};
use crate::report::census::KindCensus;
use crate::report::drawing::{DEATH, printable, tiles, visible};
use crate::report::run::Counts;
use crate::sim::seconds;

/// Later results are only in the table.
const MAX_CHARTS: usize = 24;

/// A user's text, as HTML.
fn text(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(printable).collect();
    quick_xml::escape::escape(&lines.join("\n")).into_owned()
}

/// Nothing, if there is no `content`.
fn section(heading: &str, note: &str, class: &str, content: String) -> String {
    if content.is_empty() {
        return content;
    }
    format!("<h2>{heading}</h2>\n<p>{note}</p>\n<div class=\"{class}\">\n{content}</div>\n")
}

fn figure(name: &str, note: &str, content: &str) -> String {
    format!("<figure><figcaption>{} <small>{note}</small></figcaption>\n{content}</figure>\n", text(name))
}

impl Summary<'_> {
    pub fn to_html(&self) -> String {
        let settings = self.sweep.experiment.options.overrides.iter();
        let settings: String =
            settings.map(|setting| format!(" <code>--set {}</code>", text(&setting.to_string()))).collect();
        let sections = [self.charts(), self.table(), self.states(), self.deaths(), self.runs_to_watch()].concat();
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>Sweep of {map}</title>\n<style>\n{style}</style>\n</head>\n<body>\n\
             <h1>Sweep of {map}</h1>\n<p>{headline}.{settings}</p>\n{sections}</body>\n</html>\n",
            map = text(&self.sweep.map),
            style = include_str!("report.css"),
            headline = self.headline(),
        )
    }

    fn charts(&self) -> String {
        let axes: Vec<&Axis> = self.sweep.axes.iter().filter(|axis| axis.choices.len() > 1).collect();
        let chart = |name: &str| {
            let means: Vec<_> = (0..self.counts.len()).map(|combination| self.mean(combination, name)).collect();
            match axes[..] {
                [only] => Some(figure(name, "", &charts::curve(only, &means))),
                [across, down] => Some(figure(name, "", &charts::heat_map(across, down, &means))),
                _ => None,
            }
        };
        let note =
            if axes.len() == 1 { "Means, with 95% intervals." } else { "Means. The table below has their intervals." };
        section("Results", note, "cards", self.shown_names().into_iter().take(MAX_CHARTS).filter_map(chart).collect())
    }

    fn table(&self) -> String {
        let names = self.shown_names();
        let headings = self.sweep.axes.iter().map(|axis| axis.name.as_str()).chain(["runs", "unfinished", "failed"]);
        let headings: String =
            headings.chain(names.iter().copied()).map(|name| format!("<th>{}</th>", text(name))).collect();
        let row = |(combination, Counts { runs, unfinished, failed }): (usize, &Counts)| {
            let values: String =
                self.sweep.choices(combination).map(|choice| format!("<th>{}</th>", text(&choice.text))).collect();
            let means = names.iter().map(|name| match self.mean(combination, name) {
                Some(mean) => format!("<td>{}<small>{}</small></td>", mean.rounded(mean.value), mean.interval_text()),
                None => "<td>–</td>".to_owned(),
            });
            let (means, class) = (means.collect::<String>(), if *failed > 0 { " class=\"bad\"" } else { "" });
            format!("<tr>{values}<td>{runs}</td><td>{unfinished}</td><td{class}>{failed}</td>{means}</tr>\n")
        };
        let rows: String = self.counts.iter().enumerate().map(row).collect();
        let note = "Means and 95% intervals. Runs that failed are left out, and a script's results are of those that finished.";
        section(
            "Every combination",
            note,
            "card",
            format!("<table><thead><tr>{headings}</tr></thead><tbody>\n{rows}</tbody></table>\n"),
        )
    }

    fn states(&self) -> String {
        let card = |kind: &str, census: &KindCensus| {
            let rows = census.by_time().into_iter().map(|(state, time)| {
                let (share, color) = (100.0 * time.ticks as f64 / census.ticks() as f64, visible(time.color));
                let bar = format!("<div style=\"width: {share:.1}%; background: {color}\"></div>");
                format!("<tr><td>{}</td><td>{bar}</td><td>{share:.1}%</td></tr>\n", text(state))
            });
            figure(kind, "", &format!("<table class=\"states\">\n{}</table>", rows.collect::<String>()))
        };
        let keeps_to_one =
            |census: &KindCensus| census.states.values().any(|time| time.ticks as f64 > 0.999 * census.ticks() as f64);
        let kinds = self.census.kinds.iter().filter(|(_, census)| census.ticks() > 0 && !keeps_to_one(census));
        let note = "The share of each kind's living time, over all runs. Kinds that kept to one state are left out.";
        section("Time in each state", note, "cards", kinds.map(|(kind, census)| card(kind, census)).collect())
    }

    fn deaths(&self) -> String {
        let level = &self.sweep.level;
        let kinds = self.census.kinds.iter().filter(|(_, census)| !census.deaths.is_empty());
        let cards = kinds.enumerate().map(|(index, (kind, census))| {
            let map = Document::new().set("viewBox", (0, 0, level.width, level.height));
            // The tiles are drawn once, and the other maps refer to them.
            let map = if index == 0 {
                map.add(tiles(level).set("id", "tiles"))
            } else {
                map.add(Use::new().set("href", "#tiles"))
            };
            let most = census.deaths.values().max().map_or(1.0, |&most| most as f32);
            let largest = (level.width.max(level.height) as f32 / 45.0).max(0.5);
            let discs = census.deaths.iter().map(|(&[x, y], &count)| {
                let disc = Circle::new().set("cx", x as f32 + 0.5).set("cy", y as f32 + 0.5);
                let disc = disc.set("r", format!("{:.2}", largest * (count as f32 / most).sqrt().max(0.2)));
                disc.set("fill", DEATH).set("opacity", 0.8).add(Title::new(format!("{count} at ({x}, {y})")))
            });
            figure(kind, &format!("{} died", census.died()), &discs.fold(map, Document::add).to_string())
        });
        section(
            "Where agents died",
            "Over all runs. A disc's area goes with the deaths in its cell.",
            "cards",
            cards.collect(),
        )
    }

    fn runs_to_watch(&self) -> String {
        let card = |title: &str, example: Example, more: String| {
            let settings: String =
                self.sweep.assignments(example.trial.combination).map(|it| format!(", {it}")).collect();
            let about = format!("{:.1} s, seed {}{settings}", seconds(example.ticks), example.trial.seed);
            let command = text(&self.play_command(example));
            format!(
                "<div class=\"card run\">{title} {}{more}<code class=\"command\">{command}</code></div>\n",
                text(&about)
            )
        };
        let extremes = [("<b>Shortest</b>", self.shortest), ("<b>Longest</b>", self.longest)];
        let extremes = extremes.into_iter().filter_map(|(title, example)| {
            Some(card(title, example?, if example?.finished { "" } else { ", unfinished" }.to_owned()))
        });
        let failures = self.failures.iter().map(|(example, error)| {
            card("<b class=\"bad\">Failed</b>", *example, format!("<br><code>{}</code>", text(&error.to_string())))
        });
        let unnamed = self.total.failed - self.failures.len() as u64;
        let rest =
            (unnamed > 0).then(|| format!("<p>{unnamed} more failed. <code>--csv</code> lists every run.</p>\n"));
        let note = "Each command opens that very run in the window, as long as the project's files are unchanged.";
        section("Runs to watch", note, "runs", extremes.chain(failures).chain(rest).collect())
    }
}
