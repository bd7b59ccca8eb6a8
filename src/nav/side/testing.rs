//! Levels for tests and benchmarks, and an exhaustive search to hold the planner against.

use std::collections::VecDeque;

use fastrand::Rng;
use glam::Vec2;
use rustc_hash::FxHashSet;

use super::{Body, Controls, Foothold, Footing, LinkCache, MovementParams, STEP};
use crate::nav::{Cell, Grid, GridId, Terrain};

/// `#` is a wall, `-` a platform, `H` a ladder and `~` slow ground.
pub fn terrain_of(symbol: char) -> Terrain {
    match symbol {
        '#' => Terrain::WALL,
        '-' => Terrain { platform: true, ..Terrain::FLOOR },
        'H' => Terrain { ladder: true, ..Terrain::FLOOR },
        '~' => Terrain { cost: 3.0, ..Terrain::FLOOR },
        _ => Terrain::FLOOR,
    }
}

pub fn grid_of(rows: &[impl AsRef<str>]) -> Grid {
    let symbol = |cell: Cell| char::from(rows[cell.y as usize].as_ref().as_bytes()[cell.x as usize]);
    Grid::new(rows[0].as_ref().len() as i32, rows.len() as i32, |cell| terrain_of(symbol(cell)))
}

/// Ledges, platforms, pillars, ladders and mud, thrown down anywhere: one for every 22 cells.
pub fn random_rows(rng: &mut Rng, width: usize, height: usize) -> Vec<String> {
    let mut rows = vec![vec!['.'; width]; height];
    for _ in 0..width * height / 22 {
        let (symbol, across, down) = match rng.u8(..12) {
            0..5 => ('#', rng.usize(1..8), 1),
            5..8 => ('-', rng.usize(2..7), 1),
            8..10 => ('#', rng.usize(1..3), rng.usize(1..5)),
            10 => ('H', 1, rng.usize(2..8)),
            _ => ('~', rng.usize(2..6), 2),
        };
        let (left, top) = (rng.usize(..width), rng.usize(..height));
        for row in rows.iter_mut().skip(top).take(down) {
            row.iter_mut().skip(left).take(across).for_each(|cell| *cell = symbol);
        }
    }
    rows.into_iter().map(String::from_iter).collect()
}

/// One in four is wider and taller than a cell, and one in three has limited acceleration.
pub fn random_params(rng: &mut Rng) -> MovementParams {
    let mut between = |low: f32, high: f32| low + (high - low) * rng.f32();
    MovementParams {
        radius: if between(0.0, 4.0) < 1.0 { between(0.5, 1.2) } else { between(0.1, 0.5) },
        speed: between(1.5, 10.0),
        acceleration: if between(0.0, 3.0) < 1.0 { between(10.0, 80.0) } else { f32::INFINITY },
        jump_height: between(0.5, 5.0),
        gravity: between(20.0, 60.0),
        grid: GridId::MAP,
    }
}

pub fn footholds(grid: &Grid, params: MovementParams) -> Vec<Foothold> {
    let cells = (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| Cell::new(x, y)));
    cells.filter_map(|cell| params.collider(grid).foothold(cell)).collect()
}

/// Finds every link of a level at once, which a game never needs to. Gives how many, and the work in nodes.
pub fn find_all_links(grid: &Grid, params: MovementParams, link_cache: &mut LinkCache) -> (usize, usize) {
    let mut nodes = 0;
    let links = footholds(grid, params).into_iter().map(|hold| link_cache.links(grid, params, hold, &mut nodes).len());
    (links.sum(), nodes)
}

/// Every cell in which some sequence of controls brings a body to rest on a floor. It knows nothing of links: it
/// tries every control in every state, three ticks at a time, and merges only states that are nearly the same.
pub fn reachable_by_any_controls(grid: &Grid, params: MovementParams, from: Vec2) -> FxHashSet<Cell> {
    let collider = params.collider(grid);
    let key = |body: &Body| {
        let momentum = if params.acceleration.is_finite() { body.vel.x / params.speed * 3.0 } else { 0.0 };
        let grain = 1.0 / (params.speed / 30.0).min(0.2);
        let rounded =
            [body.pos.x * grain, body.pos.y * 8.0, momentum, body.vel.y / 1.5].map(|value| value.round() as i16);
        (rounded, body.footing, body.coyote_ticks)
    };
    let mut queue = VecDeque::from([Body::at(collider, from)]);
    let (mut seen, mut reached) = (FxHashSet::default(), FxHashSet::default());
    while let Some(body) = queue.pop_front() {
        if body.footing == Footing::Ground && body.vel.x.abs() <= params.acceleration * STEP {
            reached.extend(collider.locate(&body).map(|hold| hold.cell));
        }
        let verticals =
            [(0.0, false, false), (-1.0, false, false), (1.0, false, false), (0.0, true, false), (0.0, false, true)];
        for (climb, jump, stop_jump) in verticals {
            if jump && body.coyote_ticks == 0 || stop_jump && body.vel.y >= 0.0 {
                continue;
            }
            for walk in [-1.0, 0.0, 1.0] {
                let mut next = body;
                for tick in 0..3 {
                    let velocity = Vec2::new(walk, climb) * params.speed;
                    next.step(grid, params, Controls { velocity, jump: jump && tick == 0, stop_jump });
                }
                if seen.insert(key(&next)) {
                    queue.push_back(next);
                }
            }
        }
    }
    reached
}
