//! The report's charts, as SVG: a curve with intervals for one setting, and a heat map for two.

use std::error::Error;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Axis, Choice};
use crate::report::Mean;
use crate::report::drawing::printable;

/// Pixels.
const SIZE: (u32, u32) = (480, 300);
const INK: RGBColor = RGBColor(0xc5, 0xca, 0xd6);
const DARK_INK: RGBColor = RGBColor(0x14, 0x16, 0x1c);
const RULE: RGBColor = RGBColor(0x33, 0x3b, 0x4a);
const CURVE: RGBColor = RGBColor(0x56, 0xc8, 0xd8);
const MAX_LABELS: usize = 8;
const MAX_LABEL_LENGTH: usize = 12;
/// With more points than this, a curve is only its line and band.
const MAX_MARKED_POINTS: usize = 40;
/// With more columns or rows than this, a heat map's cells have no room for numbers.
const MAX_NUMBERED_CELLS: usize = 10;

type Drawn = Result<(), Box<dyn Error>>;

/// An axis with its labels at given places.
struct Scale {
    span: Range<f64>,
    labelled: Vec<f64>,
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (f64::from(to - from) * (value - self.span.start) / (self.span.end - self.span.start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.labelled.clone()
    }

    fn range(&self) -> Range<f64> {
        self.span.clone()
    }
}

/// Where an axis's values stand.
struct Places<'a> {
    choices: &'a [Choice],
    at: Vec<f64>,
    are_numbers: bool,
}

impl<'a> Places<'a> {
    fn in_turn(axis: &'a Axis) -> Self {
        Self {
            choices: &axis.choices,
            at: (0..axis.choices.len()).map(|index| index as f64).collect(),
            are_numbers: false,
        }
    }

    fn by_value(axis: &'a Axis) -> Self {
        let numbers = axis.choices.iter().map(|choice| choice.number().filter(|number| number.abs() <= 1e15));
        match numbers.collect() {
            Some(at) => Self { choices: &axis.choices, at, are_numbers: true },
            None => Self::in_turn(axis),
        }
    }

    /// Labels the values that have room.
    fn scale(&self) -> Scale {
        let span = if self.are_numbers { padded(self.at.iter().copied()) } else { -0.5..self.at.len() as f64 - 0.5 };
        let (room, mut labelled) = ((span.end - span.start) / (MAX_LABELS + 1) as f64, self.at.clone());
        labelled.sort_by(f64::total_cmp);
        labelled.dedup_by(|next, kept| *next - *kept < room);
        Scale { span, labelled }
    }

    fn label(&self, place: &f64) -> String {
        let text = self.at.iter().position(|at| at == place).map_or("", |index| &self.choices[index].text);
        printable(text).chars().take(MAX_LABEL_LENGTH).collect()
    }
}

fn bounds(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    numbers.map(|number| (number, number)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// A span that holds the numbers with some room, and is never empty.
fn padded(numbers: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) = bounds(numbers);
    let room = ((high - low) * 0.05).max(low.abs().max(high.abs()) * 1e-3);
    let room = if room > 1e-12 { room } else { 1.0 };
    low - room..high + room
}

fn font(color: &RGBColor) -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(color)
}

fn to_svg(draw: impl FnOnce(&DrawingArea<SVGBackend<'_>, Shift>) -> Drawn) -> String {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    draw(&area).and_then(|()| Ok(area.present()?)).expect("drawing into a string cannot fail");
    drop(area);
    svg
}

/// `means` has one for each of the axis's values.
pub(super) fn curve(axis: &Axis, means: &[Option<Mean>]) -> String {
    let places = Places::by_value(axis);
    let mut points: Vec<(f64, Mean)> =
        places.at.iter().zip(means).filter_map(|(x, mean)| Some((*x, (*mean)?))).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let intervals: Vec<(f64, f64)> =
        points.iter().map(|(_, mean)| mean.interval().unwrap_or((mean.value, mean.value))).collect();
    let shares = points.iter().all(|(_, mean)| mean.is_of_booleans()).then_some((0.0, 1.0));
    let heights = padded(intervals.iter().chain(&shares).flat_map(|&(low, high)| [low, high]));
    to_svg(|area| {
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .x_label_area_size(44)
            .y_label_area_size(52)
            .build_cartesian_2d(places.scale(), heights)?;
        (chart.configure_mesh().disable_x_mesh().y_labels(6).y_max_light_lines(0))
            .x_desc(printable(&axis.name))
            .x_label_formatter(&|place| places.label(place))
            .y_label_formatter(&|height| plotters::data::float::pretty_print_float(*height, true))
            .label_style(font(&INK))
            .axis_style(RULE)
            .bold_line_style(RULE)
            .draw()?;
        let spans = || points.iter().zip(&intervals).map(|((x, mean), (low, high))| (*x, *low, mean.value, *high));
        if places.are_numbers {
            let band = spans().map(|(x, low, ..)| (x, low)).chain(spans().rev().map(|(x, .., high)| (x, high)));
            chart.draw_series([Polygon::new(band.collect::<Vec<_>>(), CURVE.mix(0.16))])?;
            chart.draw_series(LineSeries::new(spans().map(|(x, _, mean, _)| (x, mean)), CURVE.stroke_width(2)))?;
        }
        if !places.are_numbers || points.len() <= MAX_MARKED_POINTS {
            chart.draw_series(
                spans().map(|(x, low, mean, high)| ErrorBar::new_vertical(x, low, mean, high, CURVE.filled(), 7)),
            )?;
        }
        Ok(())
    })
}

/// `means` has one for each pair of values, with those of `down` changing fastest.
pub(super) fn heat_map(across: &Axis, down: &Axis, means: &[Option<Mean>]) -> String {
    let (columns, rows) = (Places::in_turn(across), Places::in_turn(down));
    let (lowest, highest) = bounds(means.iter().flatten().map(|mean| mean.value));
    let heat = |value: f64| if highest > lowest { (value - lowest) / (highest - lowest) } else { 0.5 };
    let color = |heat: f64| ViridisRGB::get_color(heat.clamp(0.0, 1.0));
    let cells = means
        .iter()
        .enumerate()
        .filter_map(|(index, mean)| Some(((index / rows.at.len()) as f64, (index % rows.at.len()) as f64, (*mean)?)));
    to_svg(|area| {
        let (plot, key) = area.split_horizontally(SIZE.0 - 62);
        let mut chart = ChartBuilder::on(&plot)
            .margin(10)
            .x_label_area_size(44)
            .y_label_area_size(72)
            .build_cartesian_2d(columns.scale(), rows.scale())?;
        (chart.configure_mesh().disable_mesh())
            .x_desc(printable(&across.name))
            .y_desc(printable(&down.name))
            .x_label_formatter(&|place| columns.label(place))
            .y_label_formatter(&|place| rows.label(place))
            .label_style(font(&INK))
            .axis_style(RULE)
            .draw()?;
        chart.draw_series(cells.clone().map(|(x, y, mean)| {
            Rectangle::new([(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)], color(heat(mean.value)).filled())
        }))?;
        let centred = |ink: &RGBColor| font(ink).pos(Pos::new(HPos::Center, VPos::Center));
        if columns.at.len().max(rows.at.len()) <= MAX_NUMBERED_CELLS {
            chart.draw_series(cells.clone().map(|(x, y, mean)| {
                let ink = if heat(mean.value) > 0.55 { &DARK_INK } else { &WHITE };
                Text::new(mean.rounded(mean.value), (x, y), centred(ink))
            }))?;
        }

        let (top, steps, step) = (32, 32, 6);
        for index in 0..steps {
            let corners = [(22, top + index * step), (36, top + (index + 1) * step + 1)];
            key.draw(&Rectangle::new(corners, color(1.0 - f64::from(index) / f64::from(steps - 1)).filled()))?;
        }
        for (value, y) in [(highest, top - 12), (lowest, top + steps * step + 14)] {
            let mean = means.iter().flatten().find(|mean| mean.value == value);
            key.draw(&Text::new(mean.map_or_else(String::new, |mean| mean.rounded(value)), (29, y), centred(&INK)))?;
        }
        Ok(())
    })
}
