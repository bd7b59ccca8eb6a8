//! A* over walks, climbs and leaps, which can be spread over ticks.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::atlas::Atlas;
use super::body::Physique;
use super::foothold::Foothold;
use super::plan::{Move, Plan};
use crate::nav::{Cell, Grid};

/// Footholds that one search may hold, at about 150 bytes each. Past this it settles for the best so far.
const MOST_FOOTHOLDS: usize = 100_000;
/// Footholds after which a search gives up finding the quickest way, and heads for its goal.
const HURRY_AFTER: usize = 4000;
/// Tiles of walking that it then expects for each tile of distance.
const HURRY: f32 = 3.0;
/// A body that cannot reach its goal takes a drop with no way back only to where there is this many times the room.
const ROOMIER: usize = 2;
/// Tiles of walking that a flight looks ahead.
const FLIGHT_HORIZON: f32 = 64.0;
/// Tiles of walking that a fleeing body will spend to end one tile further from the threat.
const FLIGHT_EFFORT: f32 = 4.0;
/// Tiles of walking that it costs a fleeing body to come one tile nearer to the threat on the way.
const DREAD: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    /// To this cell's foothold, or else as near as can be.
    Reach(Cell),
    /// Away from a point, and past it if it is close and there is nowhere else to go.
    Escape(Vec2),
}

pub(crate) struct Search {
    physique: Physique,
    aim: Aim,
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
    pub fn new(physique: Physique, from: Foothold, aim: Aim) -> Self {
        Self {
            physique,
            aim,
            nodes: vec![Node { step: Move { leap: None, to: from, cost: 0.0 }, parent: 0, closed: false }],
            by_cell: [(from.cell, 0)].into_iter().collect(),
            open: [Reverse((0, 0))].into(),
            moves: Vec::new(),
            best: (0, f32::INFINITY),
        }
    }

    /// The cells that it has looked at.
    pub fn visited(&self) -> impl Iterator<Item = Cell> {
        self.nodes.iter().filter(|node| node.closed).map(|node| node.step.to.cell)
    }

    /// Searches on, adding its work to `used`, in nodes. `None` if that comes to `budget` first.
    pub fn resume(&mut self, grid: &Grid, atlas: &mut Atlas, budget: usize, used: &mut usize) -> Option<Plan> {
        let space = self.physique.space(grid);
        while *used < budget {
            let Some(Reverse((_, index))) = self.open.pop() else { return Some(self.plan(self.safest_near())) };
            let Node { step: Move { to: here, cost, .. }, closed, .. } = self.nodes[index];
            if closed {
                continue;
            }
            self.nodes[index].closed = true;
            if self.aim == Aim::Reach(here.cell) {
                return Some(self.plan(index));
            }
            let shortfall = self.shortfall(here, cost);
            if shortfall < self.best.1 {
                self.best = (index, shortfall);
            }
            if self.nodes.len() > MOST_FOOTHOLDS || matches!(self.aim, Aim::Escape(_)) && cost > FLIGHT_HORIZON {
                return Some(self.plan(self.best.0));
            }

            let steps = [space.beside(here, -1), space.beside(here, 1), space.rung(here, -1), space.rung(here, 1)];
            for to in steps.into_iter().flatten() {
                let effort = here.pos.distance(to.pos) * (space.cost_at(here.pos) + space.cost_at(to.pos)) / 2.0;
                self.offer(grid, index, Move { leap: None, to, cost: cost + effort });
            }
            *used += 2;
            for link in atlas.links(grid, self.physique, here, used) {
                self.offer(grid, index, Move { leap: Some(link.leap), to: link.to, cost: cost + link.cost });
            }
        }
        None
    }

    /// How bad a place this is to end at.
    fn shortfall(&self, hold: Foothold, cost: f32) -> f32 {
        match self.aim {
            // Height counts for less, so that a body waits under a ledge rather than on a step some way off.
            Aim::Reach(cell) => ((cell - hold.cell).as_vec2() * Vec2::new(1.0, 0.5)).length(),
            Aim::Escape(threat) => cost / FLIGHT_EFFORT - hold.pos.distance(threat),
        }
    }

    fn offer(&mut self, grid: &Grid, parent: usize, mut step: Move) {
        let from = &self.nodes[parent];
        let mut to_go = 0.0;
        match self.aim {
            Aim::Reach(cell) => {
                let gap = (cell - step.to.cell).abs();
                to_go = match self.nodes.len() {
                    ..HURRY_AFTER => (gap.x - 1).max(0) as f32 * grid.lowest_cost().min(1.0),
                    _ => HURRY * gap.element_sum() as f32,
                };
            }
            Aim::Escape(threat) => {
                let (a, b) = (from.step.to.pos, step.to.pos);
                let share = ((threat - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
                step.cost += DREAD * (a.distance(threat) - a.lerp(b, share).distance(threat)).max(0.0);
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

    /// Where to end when everything has been searched: at the best place, unless that is down a pit with no way back.
    fn safest_near(&self) -> usize {
        let way_back = self.spread(0, |[from, to]| [to, from]);
        let count = |places: &[bool]| places.iter().filter(|&&is_in| is_in).count();
        if way_back[self.best.0] || count(&self.spread(self.best.0, |ends| ends)) >= ROOMIER * count(&way_back) {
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
        let complete = self.aim == Aim::Reach(to.cell);
        Plan { physique: self.physique, start: self.nodes[0].step.to, moves, complete, cost }
    }
}
