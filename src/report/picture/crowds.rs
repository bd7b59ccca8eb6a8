//! The timeline of a whole kind: how many of its agents were in each state, as a stacked area, and when they died.

use std::sync::Arc;

use svg::node::element::{Group, Polygon, Title};

use super::{CHARACTER, MARGIN, NAMES_WIDTH, WIDTH, label, name_label, x_of};
use crate::report::Census;
use crate::report::census::KindCensus;
use crate::report::drawing::{DEATH, FLOOR, MUTED, TEXT, printable, rectangle, visible};
use crate::session::Scene;

/// At this many, every two columns become one.
const MAX_COLUMNS: usize = 400;
/// Pixels.
const AREA_HEIGHT: f32 = 64.0;
const DEATHS_HEIGHT: f32 = 6.0;
pub(super) const HEIGHT: f32 = AREA_HEIGHT + DEATHS_HEIGHT + 34.0;

#[derive(Default)]
pub(super) struct Crowds {
    /// Each with its number of ticks, which is the same for all but the last.
    columns: Vec<(u32, Census)>,
    /// How often that number has doubled.
    doublings: u32,
}

impl Crowds {
    pub fn observe(&mut self, scene: &Scene) {
        if self.columns.last().is_none_or(|(ticks, _)| *ticks == 1 << self.doublings) {
            if self.columns.len() == MAX_COLUMNS {
                self.columns = self.columns.chunks(2).map(merged).collect();
                self.doublings += 1;
            }
            self.columns.push(Default::default());
        }
        if let Some((ticks, census)) = self.columns.last_mut() {
            *ticks += 1;
            census.observe(scene);
        }
    }

    pub fn timeline(&self, kind: &Arc<str>, top: f32) -> Group {
        let ((all_ticks, whole), nobody) = (merged(&self.columns), KindCensus::default());
        let whole = whole.kinds.get(kind).unwrap_or(&nobody);
        let mut tick = 0;
        // Each column's left and right edge, its ticks, and its part of the census.
        let columns: Vec<(f32, f32, f32, &KindCensus)> = (self.columns.iter())
            .map(|(ticks, census)| {
                tick += ticks;
                (
                    x_of(tick - ticks, all_ticks),
                    x_of(tick, all_ticks),
                    *ticks as f32,
                    census.kinds.get(kind).unwrap_or(&nobody),
                )
            })
            .collect();
        let most = columns.iter().map(|(.., ticks, census)| census.ticks() as f32 / ticks).fold(1.0, f32::max);

        let (left, floor) = (MARGIN + NAMES_WIDTH, top + AREA_HEIGHT);
        let mut group = Group::new()
            .add(rectangle(left, top, WIDTH - MARGIN - left, AREA_HEIGHT, FLOOR))
            .add(name_label(kind, top))
            .add(label(&format!("up to {most:.0} alive"), MARGIN, top + 30.0, MUTED));
        let (states, mut heights, mut legend_x) = (whole.by_time(), vec![floor; columns.len()], left);
        for (index, (state, time)) in states.iter().enumerate() {
            let edge = |heights: &[f32]| -> Vec<String> {
                let corners =
                    columns.iter().zip(heights).flat_map(|((left, right, ..), y)| [(*left, *y), (*right, *y)]);
                corners.map(|(x, y)| format!("{x:.1},{y:.1}")).collect()
            };
            let mut outline = edge(&heights);
            for (height, (.., ticks, census)) in heights.iter_mut().zip(&columns) {
                *height -= census.states.get(*state).map_or(0.0, |time| AREA_HEIGHT * time.ticks as f32 / ticks / most);
            }
            outline.extend(edge(&heights).into_iter().rev());
            // States often share a colour, so each further one is fainter.
            let alike = states[..index].iter().filter(|(_, earlier)| earlier.color == time.color).count();
            let (fill, opacity) = (visible(time.color), [1.0, 0.55, 0.3, 0.75][alike % 4]);
            let text = format!("{state} {:.0}%", 100.0 * time.ticks as f64 / whole.ticks() as f64);
            let area = Polygon::new().set("points", outline.join(" ")).set("fill", &*fill).set("opacity", opacity);
            group = group.add(area.add(Title::new(printable(&text))));

            let (y, width) = (floor + DEATHS_HEIGHT + 8.0, 28.0 + CHARACTER * text.chars().count() as f32);
            if legend_x + width <= WIDTH {
                group = group.add(rectangle(legend_x, y, 10.0, 10.0, &fill).set("opacity", opacity));
                group = group.add(label(&text, legend_x + 15.0, y + 9.5, TEXT));
                legend_x += width;
            }
        }

        let worst = columns.iter().map(|(.., census)| census.died()).max().unwrap_or(0);
        for (left, right, _, census) in columns.iter().filter(|(.., census)| census.died() > 0) {
            let mark = rectangle(*left, floor + 2.0, (right - left).max(2.0), DEATHS_HEIGHT - 1.0, DEATH);
            let mark = mark.set("opacity", 0.35 + 0.65 * census.died() as f32 / worst as f32);
            group = group.add(mark.add(Title::new(format!("{} died", census.died()))));
        }
        if worst > 0 {
            group.add(label(&format!("{} died", whole.died()), MARGIN, floor + DEATHS_HEIGHT + 2.0, DEATH))
        } else {
            group
        }
    }
}

fn merged(columns: &[(u32, Census)]) -> (u32, Census) {
    columns.iter().fold((0, Census::default()), |(all_ticks, mut whole), (ticks, census)| {
        whole.add(census);
        (all_ticks + ticks, whole)
    })
}
