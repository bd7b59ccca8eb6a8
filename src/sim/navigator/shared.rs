//! The fields that agents share: distances to the goals of crowds, and safety maps round threats.

use super::FieldView;
use super::travel::DRIFT;
use super::way::Way;
use crate::nav::field::Field;
use crate::nav::safety::safety_map;
use crate::nav::walker::Walker;
use crate::nav::{Cell, Grid};
use crate::sim::Agent;

/// Ticks for which a field that nobody reads is kept.
const KEPT_TICKS: u32 = 40;
const MOST_GOAL_FIELDS: usize = 16;
/// Cells in all goal fields together, at 4 bytes each. It allows fewer of them on a very large map.
const MOST_GOAL_CELLS: usize = 1 << 24;
const MOST_SAFETY_MAPS: usize = 32;

struct Shared {
    field: Field,
    /// Of the grid when the field was begun.
    revision: u64,
    serial: u32,
    last_read: u32,
    last_grown: u32,
    /// Nodes that it may still take in this tick.
    allowance: usize,
}

/// A field serves every goal that is near its source, compared with how far the agent has to go. So a crowd after a
/// moving target has small new fields near it, and goes on reading a large old one further out.
#[derive(Default)]
pub(super) struct SharedFields {
    /// The oldest first.
    goals: Vec<Shared>,
    threats: Vec<Shared>,
    serial: u32,
    tick: u32,
    /// Half the tick's nodes, so that one large field does not hold up every other search.
    allowance: usize,
}

/// How far a field has come towards an agent that waits for it.
pub(super) enum Growth {
    Covered,
    NotYet,
    /// The field is gone, or was begun on a map where the agent was cut off.
    Never,
}

impl SharedFields {
    pub fn start_tick(&mut self, tick: u32, node_budget: usize) {
        (self.tick, self.allowance) = (tick, node_budget.div_ceil(2));
        for fields in [&mut self.goals, &mut self.threats] {
            fields.retain(|shared| tick - shared.last_read <= KEPT_TICKS);
            fields.iter_mut().for_each(|shared| shared.allowance = self.allowance);
        }
    }

    pub fn clear(&mut self) {
        self.goals.clear();
        self.threats.clear();
    }

    pub fn get(&self, serial: u32) -> Option<&Field> {
        self.goals.iter().find(|shared| shared.serial == serial).map(|shared| &shared.field)
    }

    /// An up-to-date field that leads from `start` to `goal`, or near enough.
    pub fn leading_to(&self, grid: &Grid, walker: Walker, start: Cell, goal: Cell) -> Option<u32> {
        let leads = |field: &Field| Some(field.distance(start)? * DRIFT >= field.distance(goal)?);
        let is_fit = |shared: &&Shared| shared.revision == grid.revision() && shared.field.walker().is_like(walker);
        let found = self.goals.iter().rev().filter(is_fit).find(|shared| leads(&shared.field) == Some(true));
        found.map(|shared| shared.serial)
    }

    /// A field that will lead from `start` to `goal` once it has grown that far.
    pub fn growing_from(&self, grid: &Grid, walker: Walker, start: Cell, goal: Cell) -> Option<u32> {
        let least_distance = (start - goal).as_vec2().length() * grid.lowest_cost();
        let found = self.goals.iter().rev().find(|shared| {
            // On a map that changes in every tick, starting afresh each time would get nobody anywhere.
            (shared.revision == grid.revision() || self.tick - shared.last_grown <= 1)
                && shared.field.walker().is_like(walker)
                && shared.field.distance(goal).is_some_and(|drift| drift <= least_distance * DRIFT)
        });
        found.map(|shared| shared.serial)
    }

    /// Begins a field from `goal`, unless there are too many in use.
    pub fn begin(&mut self, grid: &Grid, walker: Walker, goal: Cell) -> Option<u32> {
        let cells = (grid.width() * grid.height()) as usize;
        if self.goals.len() >= (MOST_GOAL_CELLS / cells).clamp(2, MOST_GOAL_FIELDS) {
            let idlest = idlest(&self.goals).filter(|&index| self.tick - self.goals[index].last_read > 8)?;
            self.goals.remove(idlest);
        }
        let shared = self.share(grid, Field::around(grid, walker, goal, i32::MAX));
        self.goals.push(shared);
        Some(self.serial)
    }

    pub fn grow(&mut self, grid: &Grid, serial: u32, cell: Cell, nodes: &mut usize) -> Growth {
        let Some(shared) = self.goals.iter_mut().find(|shared| shared.serial == serial) else { return Growth::Never };
        let granted = shared.allowance.min(*nodes);
        let mut left = granted;
        let distance = shared.field.grow_to(grid, cell, f32::INFINITY, &mut left);
        shared.allowance -= granted - left;
        *nodes -= granted - left;
        shared.last_read = self.tick;
        if left < granted {
            shared.last_grown = self.tick;
        }
        match distance {
            Some(_) => Growth::Covered,
            None if shared.field.is_complete() => Growth::Never,
            None => Growth::NotYet,
        }
    }

    /// Gives `way` the next stretch of its field, if that leads on from `start`.
    pub fn lead(&mut self, grid: &Grid, agent: &Agent, start: Cell, way: &mut Way) -> bool {
        let Some(shared) = self.goals.iter_mut().find(|shared| Some(shared.serial) == way.field) else { return false };
        let field = &shared.field;
        if field.distance(start).is_none() {
            return false;
        }
        shared.last_read = self.tick;
        // At the source there is no way down, but one that goes four ways may still have to step onto it.
        let descent = field.descent(grid, start).chain((start == field.source()).then_some(start));
        let reached = way.read_ahead(grid, agent, start, descent);
        way.set_beyond(reached.and_then(|cell| field.distance(cell)).unwrap_or(0.0) / grid.lowest_cost());
        reached.is_some()
    }

    /// The safety map round `threat`, if there is an up-to-date one.
    pub fn safety_map(&mut self, grid: &Grid, walker: Walker, threat: Cell) -> Option<&Field> {
        let shared = self.threats.iter_mut().rev().find(|shared| {
            shared.field.source() == threat
                && shared.revision == grid.revision()
                && shared.field.walker().is_like(walker)
        })?;
        shared.last_read = self.tick;
        Some(&shared.field)
    }

    /// Makes sure that there is one. It is small, and so is made at one go.
    pub fn make_safety_map(&mut self, grid: &Grid, walker: Walker, threat: Cell, nodes: &mut usize) {
        if self.safety_map(grid, walker, threat).is_some() {
            return;
        }
        if let Some(idlest) = idlest(&self.threats).filter(|_| self.threats.len() >= MOST_SAFETY_MAPS) {
            self.threats.remove(idlest);
        }
        let (field, spent) = safety_map(grid, walker, threat);
        *nodes = nodes.saturating_sub(spent);
        let shared = self.share(grid, field);
        self.threats.push(shared);
    }

    pub fn views(&self) -> Vec<FieldView> {
        let view = |Shared { field, .. }: &Shared, safety| FieldView {
            origin: field.origin(),
            size: field.size(),
            distances: field.cells().map(|cell| field.distance(cell).unwrap_or(f32::INFINITY)).collect(),
            safety,
        };
        let goals = self.goals.iter().map(|shared| view(shared, false));
        goals.chain(self.threats.iter().map(|shared| view(shared, true))).collect()
    }

    fn share(&mut self, grid: &Grid, field: Field) -> Shared {
        self.serial = self.serial.wrapping_add(1);
        let Self { serial, tick, allowance, .. } = *self;
        Shared { field, revision: grid.revision(), serial, last_read: tick, last_grown: tick, allowance }
    }
}

fn idlest(fields: &[Shared]) -> Option<usize> {
    (0..fields.len()).min_by_key(|&index| fields[index].last_read)
}
