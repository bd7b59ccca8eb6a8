//! A* over walks, climbs and leaps, which can be spread over ticks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::atlas::Atlas;
use super::body::Physique;
use super::foothold::Foothold;
use super::plan::{Move, Plan};
use crate::nav::{Cell, Grid};

/// Footholds that one search may hold, at about 100 bytes each. Past this it settles for the best so far.
const MOST_FOOTHOLDS: usize = 200_000;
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
            let Some(Reverse((_, index))) = self.open.pop() else { return Some(self.plan(self.best.0)) };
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
                let columns = ((cell.x - step.to.cell.x).abs() - 1).max(0);
                to_go = columns as f32 * grid.lowest_cost().min(1.0);
            }
            Aim::Escape(threat) => {
                let (a, b) = (from.step.to.pos, step.to.pos);
                let share = ((threat - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
                step.cost += DREAD * (a.distance(threat) - a.lerp(b, share).distance(threat)).max(0.0);
            }
        }
        let node = Node { step, parent, closed: false };
        let index = *self.by_cell.entry(step.to.cell).or_insert(self.nodes.len());
        match self.nodes.get_mut(index) {
            Some(known) if known.closed || known.step.cost <= step.cost => return,
            Some(known) => *known = node,
            None => self.nodes.push(node),
        }
        self.open.push(Reverse(((step.cost + to_go).to_bits(), index)));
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
