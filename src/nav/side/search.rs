//! A* over walks, climbs and leaps, which can be spread over ticks.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::body::MovementParams;
use super::foothold::Foothold;
use super::leap::ActiveLeap;
use super::link_cache::LinkCache;
use super::plan::{Move, Plan};
use crate::nav::{Cell, Grid};

/// Footholds that one search may hold, at about 150 bytes each. Past this it settles for the best so far.
const MAX_FOOTHOLDS: usize = 100_000;
/// Footholds after which a search gives up finding the quickest way, and becomes weighted A*.
const GREEDY_AFTER: usize = 4000;
/// Tiles of walking that it then expects for each tile of distance.
const GREEDY_WEIGHT: f32 = 3.0;
/// Failing to reach its goal, a body takes a one-way drop only into an area this many times as large as its own.
const ONE_WAY_AREA_RATIO: usize = 2;
/// Tiles of walking that a fleeing body looks ahead.
const FLEE_HORIZON: f32 = 64.0;
/// Tiles of walking that a fleeing body will spend to end one tile further from the threat.
const FLEE_EFFORT: f32 = 4.0;
/// Tiles of walking that it costs a fleeing body to come one tile nearer to the threat on the way.
const THREAT_PENALTY: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SearchGoal {
    /// To this cell's foothold, or else as near as can be.
    Reach(Cell),
    /// Away from a point, and past it if it is close and there is nowhere else to go.
    Escape(Vec2),
}

/// A round body that a plan keeps clear of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub pos: Vec2,
    /// The distance between the two bodies' centres at which they touch.
    pub reach: f32,
}

pub(crate) struct Search {
    params: MovementParams,
    goal: SearchGoal,
    obstacles: Vec<Obstacle>,
    /// The first is the start.
    nodes: Vec<Node>,
    by_cell: FxHashMap<Cell, usize>,
    /// Estimates, as bits, which sort as positive floats do; and indices into `nodes`.
    open: BinaryHeap<Reverse<(u32, usize)>>,
    /// Every move that was seen, as indices into `nodes`.
    moves: Vec<[u32; 2]>,
    /// The best place to end so far, and by how much it falls short.
    best: (usize, f32),
}

struct Node {
    step: Move,
    parent: usize,
    closed: bool,
}

impl Search {
    pub fn new(params: MovementParams, from: Foothold, goal: SearchGoal) -> Self {
        Self {
            params,
            goal,
            obstacles: Vec::new(),
            nodes: vec![Node { step: Move { leap: None, to: from, cost: 0.0 }, parent: 0, closed: false }],
            by_cell: [(from.cell, 0)].into_iter().collect(),
            open: [Reverse((0, 0))].into(),
            moves: Vec::new(),
            best: (0, f32::INFINITY),
        }
    }

    pub fn avoiding(self, obstacles: Vec<Obstacle>) -> Self {
        Self { obstacles, ..self }
    }

    /// The cells that it has looked at.
    pub fn visited(&self) -> impl Iterator<Item = Cell> {
        self.nodes.iter().filter(|node| node.closed).map(|node| node.step.to.cell)
    }

    /// Searches on, adding its work to `used`, in nodes. `None` if that comes to `budget` first.
    pub fn resume(&mut self, grid: &Grid, link_cache: &mut LinkCache, budget: usize, used: &mut usize) -> Option<Plan> {
        let collider = self.params.collider(grid);
        while *used < budget {
            let Some(Reverse((_, index))) = self.open.pop() else { return Some(self.plan(self.safest_near())) };
            let Node { step: Move { to: here, cost, .. }, closed, .. } = self.nodes[index];
            if closed {
                continue;
            }
            self.nodes[index].closed = true;
            if self.goal == SearchGoal::Reach(here.cell) {
                return Some(self.plan(index));
            }
            let shortfall = self.shortfall(here, cost);
            if shortfall < self.best.1 {
                self.best = (index, shortfall);
            }
            if self.nodes.len() > MAX_FOOTHOLDS || matches!(self.goal, SearchGoal::Escape(_)) && cost > FLEE_HORIZON {
                return Some(self.plan(self.best.0));
            }

            for to in collider.steps(here) {
                let effort = here.pos.distance(to.pos)
                    * (collider.ground_at(here.pos).cost + collider.ground_at(to.pos).cost)
                    / 2.0;
                self.relax(grid, index, Move { leap: None, to, cost: cost + effort });
            }
            *used += 2;
            for link in link_cache.links(grid, self.params, here, used) {
                // Testing a leap against obstacles means simulating it.
                *used += if self.obstacles.is_empty() { 0 } else { 2 };
                self.relax(grid, index, Move { leap: Some(link.leap), to: link.to, cost: cost + link.cost });
            }
        }
        None
    }

    /// How bad a place this is to end at.
    fn shortfall(&self, hold: Foothold, cost: f32) -> f32 {
        match self.goal {
            // Height counts for less, so that a body waits under a ledge rather than on a step some way off.
            SearchGoal::Reach(cell) => ((cell - hold.cell).as_vec2() * Vec2::new(1.0, 0.5)).length(),
            SearchGoal::Escape(threat) => cost / FLEE_EFFORT - hold.pos.distance(threat),
        }
    }

    fn relax(&mut self, grid: &Grid, parent: usize, mut step: Move) {
        if !self.obstacles.is_empty() && self.is_obstructed(grid, self.nodes[parent].step.to, step) {
            return;
        }
        let from = &self.nodes[parent];
        let mut to_go = 0.0;
        match self.goal {
            SearchGoal::Reach(cell) => {
                let gap = (cell - step.to.cell).abs();
                to_go = match self.nodes.len() {
                    ..GREEDY_AFTER => (gap.x - 1).max(0) as f32 * grid.lowest_cost().min(1.0),
                    _ => GREEDY_WEIGHT * gap.element_sum() as f32,
                };
            }
            SearchGoal::Escape(threat) => {
                let (a, b) = (from.step.to.pos, step.to.pos);
                let share = ((threat - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
                step.cost += THREAT_PENALTY * (a.distance(threat) - a.lerp(b, share).distance(threat)).max(0.0);
            }
        }
        let node = Node { step, parent, closed: false };
        let index = *self.by_cell.entry(step.to.cell).or_insert(self.nodes.len());
        self.moves.push([parent as u32, index as u32]);
        match self.nodes.get_mut(index) {
            Some(known) if known.closed || known.step.cost <= step.cost => return,
            Some(known) => *known = node,
            None => self.nodes.push(node),
        }
        self.open.push(Reverse(((step.cost + to_go).to_bits(), index)));
    }

    /// Whether a move goes into an obstacle, or further into one. The goal's own cell may be walked into all the same.
    fn is_obstructed(&self, grid: &Grid, from: Foothold, step: Move) -> bool {
        let mut points = Vec::new();
        if let Some(leap) = step.leap {
            let body = from.body_at(leap.start);
            ActiveLeap::new(leap, self.params, &body).simulate(grid, body, f32::INFINITY, |pos| points.push(pos));
        } else {
            let quarters = if self.goal == SearchGoal::Reach(step.to.cell) { 1 } else { 4 };
            points.extend((1..=quarters).map(|quarter| from.pos.lerp(step.to.pos, quarter as f32 / 4.0)));
        }
        self.obstacles.iter().any(|obstacle| {
            let nearest_allowed = obstacle.reach.min(from.pos.distance(obstacle.pos));
            points.iter().any(|point| point.distance(obstacle.pos) < nearest_allowed)
        })
    }

    /// Where to end when everything has been searched: at the best place, unless that is down a pit with no way back.
    fn safest_near(&self) -> usize {
        let way_back = self.spread(0, |[from, to]| [to, from]);
        let count = |places: &[bool]| places.iter().filter(|&&is_in| is_in).count();
        if way_back[self.best.0]
            || count(&self.spread(self.best.0, |ends| ends)) >= ONE_WAY_AREA_RATIO * count(&way_back)
        {
            return self.best.0;
        }
        let rank = |&index: &usize| {
            let Move { to, cost, .. } = self.nodes[index].step;
            (self.shortfall(to, cost), cost)
        };
        let safe = (0..self.nodes.len()).filter(|&index| way_back[index]);
        safe.min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal)).unwrap_or(0)
    }

    /// Which nodes the moves lead to from one of them, each move taken the way round that `direct` gives.
    fn spread(&self, from: usize, direct: impl Fn([u32; 2]) -> [u32; 2]) -> Vec<bool> {
        let mut moves: Vec<[u32; 2]> = self.moves.iter().copied().map(direct).collect();
        moves.sort_unstable();
        let mut reached = vec![false; self.nodes.len()];
        let mut pending = vec![from as u32];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node as usize], true) {
                let first = moves.partition_point(|ends| ends[0] < node);
                pending.extend(moves[first..].iter().take_while(|ends| ends[0] == node).map(|ends| ends[1]));
            }
        }
        reached
    }

    fn plan(&self, end: usize) -> Plan {
        let trail = std::iter::successors(Some(end), |&index| Some(self.nodes[index].parent));
        let mut moves: Vec<Move> = trail.take_while(|&index| index != 0).map(|index| self.nodes[index].step).collect();
        moves.reverse();
        let Move { to, cost, .. } = self.nodes[end].step;
        let complete = self.goal == SearchGoal::Reach(to.cell);
        Plan { params: self.params, start: self.nodes[0].step.to, moves, complete, cost }
    }
}
