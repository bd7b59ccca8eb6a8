//! The cache of flow fields: distance fields to the goals of crowds, and safety maps round threats.

use glam::IVec2;

use super::corridor::{DRIFT, PathCorridor};
use crate::nav::field::DistanceField;
use crate::nav::move_class::MoveClass;
use crate::nav::safety::safety_map;
use crate::nav::{Cell, Grid};
use crate::sim::world::Agent;

/// Ticks for which a field that nobody reads is kept.
const KEPT_TICKS: u32 = 40;
const MAX_GOAL_FIELDS: usize = 16;
/// Cells in all goal fields together, at 4 bytes each. It allows fewer of them on a very large map.
const MAX_GOAL_CELLS: usize = 1 << 24;
const MAX_SAFETY_MAPS: usize = 32;

/// A copy of a distance field, to draw.
#[derive(Clone, Debug)]
pub(crate) struct FieldView {
    pub origin: Cell,
    pub size: IVec2,
    /// Row by row; infinite where there is none. Agents walk towards the lower ones.
    pub distances: Vec<f32>,
    pub safety: bool,
}

struct CachedField {
    field: DistanceField,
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
pub(super) struct FieldCache {
    /// The oldest first.
    goals: Vec<CachedField>,
    threats: Vec<CachedField>,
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

impl FieldCache {
    pub fn start_tick(&mut self, tick: u32, node_budget: usize) {
        (self.tick, self.allowance) = (tick, node_budget.div_ceil(2));
        for fields in [&mut self.goals, &mut self.threats] {
            fields.retain(|cached| tick - cached.last_read <= KEPT_TICKS);
            fields.iter_mut().for_each(|cached| cached.allowance = self.allowance);
        }
    }

    pub fn clear(&mut self) {
        self.goals.clear();
        self.threats.clear();
    }

    pub fn get(&self, serial: u32) -> Option<&DistanceField> {
        self.goals.iter().find(|cached| cached.serial == serial).map(|cached| &cached.field)
    }

    /// An up-to-date field that leads from `start` to `goal`, or near enough.
    pub fn leading_to(&self, grid: &Grid, move_class: MoveClass, start: Cell, goal: Cell) -> Option<u32> {
        let leads = |field: &DistanceField| Some(field.distance(start)? * DRIFT >= field.distance(goal)?);
        let is_fit =
            |cached: &&CachedField| cached.revision == grid.revision() && cached.field.move_class().is_like(move_class);
        let found = self.goals.iter().rev().filter(is_fit).find(|cached| leads(&cached.field) == Some(true));
        found.map(|cached| cached.serial)
    }

    /// A field that will lead from `start` to `goal` once it has grown that far.
    pub fn growing_from(&self, grid: &Grid, move_class: MoveClass, start: Cell, goal: Cell) -> Option<u32> {
        let least_distance = (start - goal).as_vec2().length() * grid.lowest_cost();
        let found = self.goals.iter().rev().find(|cached| {
            // On a map that changes in every tick, starting afresh each time would get nobody anywhere.
            (cached.revision == grid.revision() || self.tick - cached.last_grown <= 1)
                && cached.field.move_class().is_like(move_class)
                && cached.field.distance(goal).is_some_and(|drift| drift <= least_distance * DRIFT)
        });
        found.map(|cached| cached.serial)
    }

    /// Begins a field from `goal`, unless there are too many in use.
    pub fn begin(&mut self, grid: &Grid, move_class: MoveClass, goal: Cell) -> Option<u32> {
        let cells = (grid.width() * grid.height()) as usize;
        if self.goals.len() >= (MAX_GOAL_CELLS / cells).clamp(2, MAX_GOAL_FIELDS) {
            let unused =
                least_recently_read(&self.goals).filter(|&index| self.tick - self.goals[index].last_read > 8)?;
            self.goals.remove(unused);
        }
        let cached = self.new_entry(grid, DistanceField::around(grid, move_class, goal, i32::MAX));
        self.goals.push(cached);
        Some(self.serial)
    }

    pub fn grow(&mut self, grid: &Grid, serial: u32, cell: Cell, nodes: &mut usize) -> Growth {
        let Some(cached) = self.goals.iter_mut().find(|cached| cached.serial == serial) else { return Growth::Never };
        let granted = cached.allowance.min(*nodes);
        let mut left = granted;
        let distance = cached.field.grow_to(grid, cell, f32::INFINITY, &mut left);
        cached.allowance -= granted - left;
        *nodes -= granted - left;
        cached.last_read = self.tick;
        if left < granted {
            cached.last_grown = self.tick;
        }
        match distance {
            Some(_) => Growth::Covered,
            None if cached.field.is_complete() => Growth::Never,
            None => Growth::NotYet,
        }
    }

    /// Gives `corridor` the next stretch of its field, if that leads on from `start`.
    pub fn extend_corridor(&mut self, grid: &Grid, agent: &Agent, start: Cell, corridor: &mut PathCorridor) -> bool {
        let Some(cached) = self.goals.iter_mut().find(|cached| Some(cached.serial) == corridor.field) else {
            return false;
        };
        let field = &cached.field;
        if field.distance(start).is_none() {
            return false;
        }
        cached.last_read = self.tick;
        // At the source there is no way down, but one that goes four ways may still have to step onto it.
        let descent = field.descent(grid, start).chain((start == field.source()).then_some(start));
        let reached = corridor.read_ahead(grid, agent, start, descent);
        corridor.beyond = reached.and_then(|cell| field.distance(cell)).unwrap_or(0.0) / grid.lowest_cost();
        reached.is_some()
    }

    /// The safety map round `threat`, if there is an up-to-date one.
    pub fn safety_map(&mut self, grid: &Grid, move_class: MoveClass, threat: Cell) -> Option<&DistanceField> {
        let cached = self.threats.iter_mut().rev().find(|cached| {
            cached.field.source() == threat
                && cached.revision == grid.revision()
                && cached.field.move_class().is_like(move_class)
        })?;
        cached.last_read = self.tick;
        Some(&cached.field)
    }

    /// Makes sure that there is one. It is small, and so is made at one go.
    pub fn make_safety_map(&mut self, grid: &Grid, move_class: MoveClass, threat: Cell, nodes: &mut usize) {
        if self.safety_map(grid, move_class, threat).is_some() {
            return;
        }
        if self.threats.len() >= MAX_SAFETY_MAPS
            && let Some(oldest) = least_recently_read(&self.threats)
        {
            self.threats.remove(oldest);
        }
        let (field, spent) = safety_map(grid, move_class, threat);
        *nodes = nodes.saturating_sub(spent);
        let cached = self.new_entry(grid, field);
        self.threats.push(cached);
    }

    pub fn views(&self) -> Vec<FieldView> {
        let view = |CachedField { field, .. }: &CachedField, safety| FieldView {
            origin: field.origin(),
            size: field.size(),
            distances: field.cells().map(|cell| field.distance(cell).unwrap_or(f32::INFINITY)).collect(),
            safety,
        };
        let goals = self.goals.iter().map(|cached| view(cached, false));
        goals.chain(self.threats.iter().map(|cached| view(cached, true))).collect()
    }

    fn new_entry(&mut self, grid: &Grid, field: DistanceField) -> CachedField {
        self.serial = self.serial.wrapping_add(1);
        let Self { serial, tick, allowance, .. } = *self;
        CachedField { field, revision: grid.revision(), serial, last_read: tick, last_grown: tick, allowance }
    }
}

fn least_recently_read(fields: &[CachedField]) -> Option<usize> {
    (0..fields.len()).min_by_key(|&index| fields[index].last_read)
}
