//! How long it takes to find every jump and drop of a crowded 200 x 60 side-view level, and to renew them after one
//! tile changes. A game finds them only as searches need them, so it never pays more than this.
//!
//! `cargo bench --bench links`

// The side-view planner is not part of the library's interface, so its source is compiled in.
#[allow(dead_code, unused_imports)]
#[path = "../src/nav/mod.rs"]
mod nav;

use std::time::Instant;

use nav::side::testing::{find_all_links, footholds, grid_of, random_rows};
use nav::side::{LinkCache, MovementParams};
use nav::{Cell, GridId, Terrain};

/// The best of this many runs counts.
const ROUNDS: usize = 7;

fn main() {
    let plain = MovementParams {
        radius: 0.375,
        speed: 3.0,
        acceleration: f32::INFINITY,
        jump_height: 3.0,
        gravity: 30.0,
        grid: GridId::MAP,
    };
    let bodies = [
        ("the defaults", plain),
        ("speed 10, jump 5", MovementParams { speed: 10.0, jump_height: 5.0, ..plain }),
        ("speed 6, jump 4, radius 0.9", MovementParams { speed: 6.0, jump_height: 4.0, radius: 0.9, ..plain }),
        (
            "speed 6, jump 4, acceleration 30",
            MovementParams { speed: 6.0, jump_height: 4.0, acceleration: 30.0, ..plain },
        ),
    ];
    let level = grid_of(&random_rows(&mut fastrand::Rng::with_seed(1), 200, 60));
    let mut changed = level.clone();
    let middle = Cell::new(100, 30);
    changed.set(middle, if level.is_walkable(middle) { Terrain::WALL } else { Terrain::FLOOR });

    println!("{:34}{:>10}{:>8}{:>10}{:>16}", "body", "footholds", "links", "all, ms", "one tile, ms");
    for (name, params) in bodies {
        let (mut links, mut best) = (0, [f64::INFINITY; 2]);
        for _ in 0..ROUNDS {
            let mut link_cache = LinkCache::default();
            for (grid, best) in [&level, &changed].into_iter().zip(&mut best) {
                let start = Instant::now();
                links = find_all_links(grid, params, &mut link_cache).0;
                *best = best.min(start.elapsed().as_secs_f64() * 1000.0);
            }
        }
        println!("{name:34}{:>10}{links:>8}{:>10.1}{:>16.1}", footholds(&level, params).len(), best[0], best[1]);
    }
}
