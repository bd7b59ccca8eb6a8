//! Safety maps: fields that slope away from a threat, and lead past dead ends.
//!
//! Walking straight down the distance from a threat ends in the nearest corner. So each cell starts with a danger
//! that falls a little faster than that distance grows, and then takes the least danger that walking can get it to.
//! Open ground beyond the threat is then preferred to a dead end behind.

use glam::Vec2;

use super::field::DistanceField;
use super::move_class::MoveClass;
use super::{Cell, Grid};

/// Tiles of walking from the threat beyond which everywhere is equally safe.
pub(crate) const HORIZON: i32 = 20;
/// Tiles that are worth walking to end one tile further from the threat. Above 1; the higher, the bolder.
const FLEE_WEIGHT: f32 = 1.8;
/// Tiles round the threat that cost extra to cross, so that a way past it swings wide.
const THREAT_RADIUS: f32 = 2.5;

/// The safety map round `threat`, which is on the grid, and the nodes that it took.
pub(crate) fn safety_map(grid: &Grid, move_class: MoveClass, threat: Cell) -> (DistanceField, usize) {
    let as_the_crow_flies = |cell: Cell| (cell - threat).as_vec2().length();
    let mut field = DistanceField::around(grid, MoveClass::SOUND, threat, HORIZON);
    let mut nodes = field.complete(grid, |_| 0.0);
    field.reseed(grid, move_class, |field, cell| {
        let distance = field.distance(cell).unwrap_or_else(|| as_the_crow_flies(cell));
        // Over the last two tiles danger falls only as fast as walking costs, so that the step across the horizon,
        // which is longer in some directions, favours none of them.
        let to_go = (HORIZON as f32 - distance).max(0.0);
        grid.fits(cell, move_class.radius).then(|| to_go + (FLEE_WEIGHT - 1.0) * (to_go - 2.0).max(0.0))
    });
    nodes += field.complete(grid, |cell| (THREAT_RADIUS - as_the_crow_flies(cell)).max(0.0));
    (field, nodes)
}

/// The cells that lead from `start` away from `threat`, without `start`: down the safety map as far as it slopes, and
/// then on while a step gains distance and loses no safety.
pub(crate) fn escape<'a>(
    grid: &'a Grid,
    move_class: MoveClass,
    map: Option<&'a DistanceField>,
    start: Cell,
    threat: Vec2,
) -> impl Iterator<Item = Cell> + 'a {
    let danger = move |cell| map.and_then(|map| map.distance(cell)).unwrap_or(0.0);
    let mut descent = map.map(|map| map.descent(grid, start));
    let mut cell = start;
    std::iter::from_fn(move || {
        cell = descent.as_mut().and_then(Iterator::next).or_else(|| {
            descent = None;
            let away = (grid.stand_point(cell, move_class.radius) - threat).normalize_or(Vec2::X);
            let mut best = (0.1, None);
            move_class.each_step(grid, cell, |next, _| {
                let gain = away.dot((next - cell).as_vec2().normalize());
                if gain > best.0 && danger(next) <= danger(cell) {
                    best = (gain, Some(next));
                }
            });
            best.1
        })?;
        Some(cell)
    })
}
