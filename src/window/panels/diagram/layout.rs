//! Where the diagram's parts go. States stand in a column, nested ones inside their parent, and a list's entries hang
//! below it. Each transition has a line of its own beside its state, and all that lead to one state share a lane.

use egui::{Rangef, Rect};

use crate::session::Chart;
use crate::window::panels::tree;

/// Points between a parent's edge and its children.
pub(super) const INSET: f32 = 6.0;
/// Points between the rows of a tree.
const TREE_GAP: f32 = 2.0;

/// In points.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    /// The least height of a state.
    row: f32,
    /// From one transition of a state to its next.
    pub line: f32,
    gap: f32,
    pub lane: f32,
}

impl Spacing {
    /// From 0, as tight as can be read, to 1.
    pub fn new(spread: f32) -> Self {
        let between = |tight: f32, wide: f32| (tight + (wide - tight) * spread.clamp(0.0, 1.0)).floor();
        Self { row: between(22.0, 30.0), line: between(14.0, 20.0), gap: between(3.0, 9.0), lane: between(8.0, 14.0) }
    }
}

pub(super) struct Layout {
    pub spacing: Spacing,
    /// By state, with its children unless those are entries. The behaviour itself may have none.
    pub boxes: Vec<Rect>,
    /// By state, the part with its name and the ends of its arrows.
    pub titles: Vec<Rect>,
    /// By transition.
    pub arrows: Vec<Arrow>,
    pub lanes: usize,
    pub bottom: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Arrow {
    /// The heights at which it leaves its state, and meets its target.
    pub from: f32,
    pub to: f32,
    /// Counted outwards from the column.
    pub lane: usize,
}

struct Placer<'a> {
    chart: &'a Chart,
    spacing: Spacing,
    /// By state: how many transitions leave it, and whether any leads to it.
    outgoing: Vec<usize>,
    is_target: Vec<bool>,
    boxes: Vec<Rect>,
    titles: Vec<Rect>,
}

impl Layout {
    pub fn new(chart: &Chart, column: Rangef, top: f32, spacing: Spacing) -> Self {
        let count = chart.states.len();
        let (mut outgoing, mut is_target, nowhere) = (vec![0; count], vec![false; count], vec![Rect::NOTHING; count]);
        for transition in &chart.transitions {
            outgoing[transition.from] += 1;
            is_target[transition.to] = true;
        }
        let mut placer = Placer { chart, spacing, outgoing, is_target, boxes: nowhere.clone(), titles: nowhere };
        let bottom = match (chart.states[0].list, placer.outgoing[0]) {
            (Some(_), _) => placer.hang(0, column, top),
            (None, 0) => placer.stack(0, column, top - spacing.gap),
            (None, _) => {
                let below = placer.place_title(0, column, top, spacing.row);
                placer.stack(0, column, below)
            }
        };
        let mut arrows = placer.arrows();
        let lanes = assign_lanes(chart, &mut arrows);
        Self { spacing, boxes: placer.boxes, titles: placer.titles, arrows, lanes, bottom }
    }
}

impl Placer<'_> {
    /// Points from the arrow that meets a state to the first that leaves it.
    fn lead(&self, state: usize) -> f32 {
        if self.is_target[state] && self.outgoing[state] > 0 { (self.spacing.line * 0.7).round() } else { 0.0 }
    }

    /// Points from the first end of an arrow on a state to the last.
    fn span(&self, state: usize) -> f32 {
        self.lead(state) + self.outgoing[state].saturating_sub(1) as f32 * self.spacing.line
    }

    /// Returns where it ends.
    fn place_title(&mut self, state: usize, column: Rangef, top: f32, least: f32) -> f32 {
        let bottom = top + least.max(self.span(state) + self.spacing.line);
        self.titles[state] = Rect::from_x_y_ranges(column, top..=bottom);
        self.boxes[state] = self.titles[state];
        bottom
    }

    /// Lays out the children of `parent` below `top`, and returns where they end.
    fn stack(&mut self, parent: usize, column: Rangef, top: f32) -> f32 {
        let chart = self.chart;
        if chart.states[parent].list.is_some() {
            return chart
                .children(parent)
                .fold(top, |above, entry| self.hang(entry, indented(column), above + TREE_GAP));
        }
        chart.children(parent).fold(top, |above, child| {
            let top = above + if parent != 0 && above == top { 0.0 } else { self.spacing.gap };
            let below = self.place_title(child, column, top, self.spacing.row);
            let inner = self.stack(child, column.shrink(INSET.min(column.span() / 8.0)), below);
            self.boxes[child].max.y = if inner > below { inner + INSET.min(self.spacing.gap + 1.0) } else { below };
            self.boxes[child].bottom()
        })
    }

    /// Lays out a row of a tree at `top` and what hangs below it, and returns where that ends.
    fn hang(&mut self, state: usize, column: Rangef, top: f32) -> f32 {
        let below = self.place_title(state, column, top, self.spacing.row - 2.0);
        match self.chart.states[state].initial {
            None => self.stack(state, column, below),
            Some(_) => self.stack(state, indented(column), below + TREE_GAP) + TREE_GAP,
        }
    }

    fn arrows(&self) -> Vec<Arrow> {
        let first_end = |state: usize| (self.titles[state].center().y - self.span(state) / 2.0).round();
        let mut placed = vec![0_usize; self.outgoing.len()];
        let arrows = self.chart.transitions.iter().map(|transition| {
            let below = self.lead(transition.from) + placed[transition.from] as f32 * self.spacing.line;
            placed[transition.from] += 1;
            Arrow { from: first_end(transition.from) + below, to: first_end(transition.to), lane: 0 }
        });
        arrows.collect()
    }
}

fn indented(column: Rangef) -> Rangef {
    Rangef::new(column.min + tree::INDENT.min(column.span() / 12.0), column.max)
}

/// Greedy interval colouring. The arrows to one state cover a stretch of heights: short stretches get the inner lanes,
/// and two share one only if they do not overlap. Returns how many lanes there are.
fn assign_lanes(chart: &Chart, arrows: &mut [Arrow]) -> usize {
    let mut stretches = vec![Rangef::NOTHING; chart.states.len()];
    for (transition, arrow) in chart.transitions.iter().zip(&*arrows) {
        let stretch = &mut stretches[transition.to];
        *stretch = Rangef::new(stretch.min.min(arrow.from).min(arrow.to), stretch.max.max(arrow.from).max(arrow.to));
    }
    let mut targets: Vec<usize> = (0..stretches.len()).filter(|&state| stretches[state].span() >= 0.0).collect();
    targets.sort_by_key(|&state| stretches[state].span() as u32);
    let (mut lanes, mut lane_of) = (Vec::<Vec<Rangef>>::new(), vec![0; stretches.len()]);
    for target in targets {
        let is_free = |lane: &Vec<Rangef>| lane.iter().all(|taken| !taken.intersects(stretches[target]));
        lane_of[target] = lanes.iter().position(is_free).unwrap_or(lanes.len());
        lanes.resize(lanes.len().max(lane_of[target] + 1), Vec::new());
        lanes[lane_of[target]].push(stretches[target]);
    }
    chart.transitions.iter().zip(arrows).for_each(|(transition, arrow)| arrow.lane = lane_of[transition.to]);
    lanes.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Folder;
    use crate::session::{Options, Scene};

    #[test]
    fn in_every_example_no_labels_meet_and_a_lane_leads_to_one_state_at_a_time() {
        let scene = Scene::start(Folder::default().read(), Options::default());
        for chart in scene.coverage().map(|coverage| coverage.chart) {
            let spacing = Spacing::new(0.0);
            let layout = Layout::new(&chart, Rangef::new(0.0, 150.0), 0.0, spacing);
            // The height that the large diagram has in a window of the usual size.
            assert!(layout.bottom < 600.0, "{} takes {}", chart.script, layout.bottom);
            let arrows = || chart.transitions.iter().zip(&layout.arrows).enumerate();
            for (index, (transition, arrow)) in arrows() {
                assert!(layout.titles[transition.from].y_range().contains(arrow.from), "{}", chart.script);
                assert!(layout.titles[transition.to].y_range().contains(arrow.to), "{}", chart.script);
                let stretch = |arrow: &Arrow| Rangef::new(arrow.from, arrow.to).as_positive();
                for (_, (other, its)) in arrows().skip(index + 1) {
                    assert!((arrow.from - its.from).abs() >= spacing.line, "{}", chart.script);
                    let are_merged = arrow.lane == its.lane && stretch(arrow).intersects(stretch(its));
                    assert!(!are_merged || transition.to == other.to, "{}", chart.script);
                }
            }
        }
    }
}
