//! Grids for tests, and slow, plain answers to check against.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use super::{Cell, Grid, Terrain, cells_between};

/// `#` is wall, `=` glass, `"` tall grass, a digit floor of that cost, and anything else floor.
pub(crate) fn drawn(rows: &[&str]) -> Grid {
    Grid::new(rows[0].len() as i32, rows.len() as i32, |cell| match rows[cell.y as usize].as_bytes()[cell.x as usize] {
        b'#' => Terrain::WALL,
        b'=' => Terrain { opaque: false, ..Terrain::WALL },
        b'"' => Terrain { opaque: true, ..Terrain::FLOOR },
        digit @ b'1'..=b'9' => floor(f32::from(digit - b'0')),
        _ => Terrain::FLOOR,
    })
}

pub(crate) fn floor(cost: f32) -> Terrain {
    Terrain { cost, ..Terrain::FLOOR }
}

/// Scattered walls and a few blocks, from nearly empty to barely passable. Some sides straddle a word of bits.
pub(crate) fn random_grid(rng: &mut Rng, costs: &[f32]) -> Grid {
    let mut side = || if rng.u8(..5) == 0 { [56, 57, 63, 64, 65, 128, 130][rng.usize(..7)] } else { rng.i32(1..30) };
    let (width, height) = (side(), side());
    let density = [0.0, 0.003, 0.02, 0.1, 0.2, 0.35][rng.usize(..6)];
    let mut grid = Grid::new(width, height, |_| random_terrain(rng, density, costs));
    for _ in 0..rng.u8(..8) {
        let (corner, size) = (random_cell(rng, &grid), Cell::new(rng.i32(1..=width), rng.i32(1..=height)));
        let size = [size.with_x(1), size.with_y(1), size / 4][rng.usize(..3)];
        let terrain = random_terrain(rng, 0.7, costs);
        rectangle(size).for_each(|offset| grid.set(corner + offset, terrain));
    }
    grid
}

pub(crate) fn random_terrain(rng: &mut Rng, wall_chance: f32, costs: &[f32]) -> Terrain {
    if rng.f32() < wall_chance { Terrain::WALL } else { floor(costs[rng.usize(..costs.len())]) }
}

pub(crate) fn random_cell(rng: &mut Rng, grid: &Grid) -> Cell {
    Cell::new(rng.i32(0..grid.width()), rng.i32(0..grid.height()))
}

pub(crate) fn cells_of(grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    rectangle(grid.size())
}

fn rectangle(size: Cell) -> impl Iterator<Item = Cell> {
    cells_between(Cell::ZERO, size - 1)
}

/// Whether the body's square, at the cell's stand point, overlaps no solid cell.
pub(crate) fn has_room(grid: &Grid, cell: Cell, radius: f32) -> bool {
    let (middle, radius) = (grid.stand_point(cell, radius), radius.max(0.1));
    let (low, high) = ((middle - radius).floor().as_ivec2(), (middle + radius).ceil().as_ivec2());
    rectangle(high - low).all(|offset| grid.terrain(low + offset).is_walkable())
}

/// The cost of a step between neighbours, worked out apart from [`Grid::leg_cost`].
pub(crate) fn cost_between(grid: &Grid, a: Cell, b: Cell) -> f64 {
    (b - a).as_dvec2().length() * (f64::from(grid.terrain(a).cost) + f64::from(grid.terrain(b).cost)) / 2.0
}

/// The cost from one cell to every cell, in row order; infinite where there is no way.
pub(crate) fn dijkstra(grid: &Grid, from: Cell, diagonal: bool, radius: f32) -> Vec<f64> {
    let room: Vec<bool> = cells_of(grid).map(|cell| has_room(grid, cell, radius)).collect();
    let fits = |cell| grid.contains(cell) && room[grid.index(cell)];
    let mut costs = vec![f64::INFINITY; room.len()];
    let mut open = BinaryHeap::from_iter(fits(from).then_some(Reverse((0, from.to_array()))));
    while let Some(Reverse((bits, cell))) = open.pop() {
        let (cost, cell) = (f64::from_bits(bits), Cell::from(cell));
        if costs[grid.index(cell)].is_finite() {
            continue;
        }
        costs[grid.index(cell)] = cost;
        for next in rectangle(Cell::splat(3)).map(|offset| cell + offset - 1) {
            let allowed = diagonal || next.x == cell.x || next.y == cell.y;
            let clear = fits(next) && fits(next.with_x(cell.x)) && fits(next.with_y(cell.y));
            if allowed && clear && costs[grid.index(next)].is_infinite() {
                open.push(Reverse(((cost + cost_between(grid, cell, next)).to_bits(), next.to_array())));
            }
        }
    }
    costs
}
