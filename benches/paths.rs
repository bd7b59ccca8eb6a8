//! Path search against the `pathfinding` crate's `astar`, side by side, with every length checked.
//!
//! `cargo bench --bench paths -- FOLDER`, or set `FOESMITH_MOVINGAI`, where the folder holds the Moving AI maps named
//! in `MAPS` and their `.map.scen` files (N. R. Sturtevant, <https://movingai.com/benchmarks/grids.html>). With no
//! folder it runs on generated maps.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use foesmith::nav::{Cell, Grid, PathOptions, Pathfinder, Terrain};

const MAPS: [&str; 6] = ["den312d", "brc202d", "Aftershock", "maze512-8-0", "32room_000", "random512-10-0"];
/// Queries on each map.
const QUERIES: usize = 200;
/// Each query is timed this many times for each side, in turns, and its best time counts.
const ROUNDS: usize = 3;

struct Map {
    name: String,
    grid: Grid,
    /// Start, goal, and the published length if there is one.
    queries: Vec<(Cell, Cell, Option<f64>)>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().skip(1).find(|arg| !arg.starts_with('-')).or(env::var("FOESMITH_MOVINGAI").ok());
    let maps = match folder {
        Some(folder) => MAPS.iter().map(|name| read_map(Path::new(&folder), name)).collect::<Result<_, _>>()?,
        None => {
            println!("No Moving AI folder was given, as an argument or in FOESMITH_MOVINGAI: using generated maps.");
            generated_maps()
        }
    };
    compare::<false>("Uniform ground, eight ways", &maps);
    compare::<true>("With patches of cost 2, 3 and 5, eight ways", &maps.iter().map(with_costs).collect::<Vec<_>>());
    time_changes(&maps);
    Ok(())
}

/// A pathfinder remembers its scans until the grid changes. So each round starts with none, and the columns headed
/// "afresh" drop them before every query, as a wall that changed each time would.
fn compare<const COSTS: bool>(title: &str, maps: &[Map]) {
    println!("\n{title}: mean µs a query");
    println!("{:<16}{:>12}{:>12}{:>9}{:>12}{:>9}", "map", "pathfinding", "foesmith", "ratio", "afresh", "ratio");
    let (mut pathfinder, other_grid) = (Pathfinder::default(), Grid::new(1, 1, |_| Terrain::FLOOR));
    let mut products = [1.0; 2];
    for map in maps {
        let rival = Rival::new(&map.grid);
        let [mut theirs, mut ours, mut afresh] = [(); 3].map(|()| vec![Timed::default(); map.queries.len()]);
        for _ in 0..ROUNDS {
            for (&(from, to, _), timed) in map.queries.iter().zip(&mut theirs) {
                timed.run(|| rival.find::<COSTS>(from, to));
            }
            for (results, always_forget) in [(&mut ours, false), (&mut afresh, true)] {
                for (index, (&(from, to, _), timed)) in map.queries.iter().zip(results).enumerate() {
                    if always_forget || index == 0 {
                        cost_of(&mut pathfinder, &other_grid, Cell::ZERO, Cell::ZERO);
                    }
                    timed.run(|| cost_of(&mut pathfinder, &map.grid, from, to));
                }
            }
        }
        for (index, &(from, to, published)) in map.queries.iter().enumerate() {
            let costs = [&theirs, &ours, &afresh].map(|results| results[index].cost);
            let expected = published.unwrap_or(costs[0]);
            let agree = costs.iter().all(|cost| (cost - expected).abs() < 0.01);
            assert!(agree, "{}: {from} to {to} costs {costs:?}, not {expected}", map.name);
        }
        let [theirs, ours, afresh] = [theirs, ours, afresh].map(|results| mean_micros(&results));
        let ratios = [theirs / ours, theirs / afresh];
        println!("{:<16}{theirs:>12.1}{ours:>12.1}{:>8.1}x{afresh:>12.1}{:>8.1}x", map.name, ratios[0], ratios[1]);
        products = [products[0] * ratios[0], products[1] * ratios[1]];
    }
    let [ours, afresh] = products.map(|product| product.powf(1.0 / maps.len() as f64));
    println!("{:<40}{ours:>8.1}x{afresh:>20.1}x", "geometric mean");
}

fn cost_of(pathfinder: &mut Pathfinder, grid: &Grid, from: Cell, to: Cell) -> f64 {
    black_box(pathfinder.find(grid, from, to, PathOptions::default())).expect("every query has a path").cost
}

/// One query's answer, and its best time.
#[derive(Clone, Default)]
struct Timed {
    cost: f64,
    best: Option<Duration>,
}

impl Timed {
    fn run(&mut self, find: impl FnOnce() -> f64) {
        let start = Instant::now();
        self.cost = find();
        let time = start.elapsed();
        self.best = Some(self.best.map_or(time, |best| best.min(time)));
    }
}

fn mean_micros(results: &[Timed]) -> f64 {
    results.iter().filter_map(|timed| timed.best).sum::<Duration>().as_secs_f64() * 1e6 / results.len() as f64
}

/// All that a changed wall costs: the change, and the relabelling of regions that the next search does first.
fn time_changes(maps: &[Map]) {
    println!("\nChanging one wall, then a search of no length: best µs");
    let mut pathfinder = Pathfinder::default();
    for map in maps {
        let (mut grid, (from, to, _)) = (map.grid.clone(), map.queries[map.queries.len() - 1]);
        let mut timed = Timed::default();
        for terrain in [Terrain::WALL, Terrain::FLOOR].repeat(20) {
            timed.run(|| {
                grid.set(to, terrain);
                cost_of(&mut pathfinder, &grid, from, from)
            });
        }
        println!("{:<16}{:>12.1}", map.name, mean_micros(&[timed]));
    }
}

/// The crate at its best: a node is one integer into a flat array with a border of walls, costs are integers, the
/// heuristic is octile, and listing successors allocates nothing.
struct Rival {
    /// 0 for a wall.
    costs: Vec<u8>,
    width: i32,
}

impl Rival {
    /// Half of a straight and of a diagonal step. Their ratio is √2 to eight digits.
    const HALF_STEPS: (u32, u32) = (5_741, 8_119);

    fn new(grid: &Grid) -> Self {
        let cells = (-1..=grid.height()).flat_map(|y| (-1..=grid.width()).map(move |x| Cell::new(x, y)));
        let costs = cells.map(|cell| if grid.is_walkable(cell) { grid.terrain(cell).cost as u8 } else { 0 }).collect();
        Self { costs, width: grid.width() + 2 }
    }

    fn find<const COSTS: bool>(&self, from: Cell, to: Cell) -> f64 {
        let (width, (straight, diagonal)) = (self.width, Self::HALF_STEPS);
        let node = |cell: Cell| (cell.y + 1) * width + cell.x + 1;
        let cost = |node: i32| u32::from(self.costs[node as usize]);
        let successors = |&here: &i32| {
            let (mut found, mut count) = ([(0, 0); 8], 0);
            let mut step = |there: i32, half: u32| {
                let open = cost(there) != 0;
                if open {
                    found[count] = (there, half * if COSTS { cost(here) + cost(there) } else { 2 });
                    count += 1;
                }
                open
            };
            let [up, down, left, right] = [-width, width, -1, 1].map(|by| (by, step(here + by, straight)));
            for (vertical, horizontal) in [(up, left), (up, right), (down, left), (down, right)] {
                if vertical.1 && horizontal.1 {
                    step(here + vertical.0 + horizontal.0, diagonal);
                }
            }
            found.into_iter().take(count)
        };
        let heuristic = |&here: &i32| {
            let (x, y) = ((here % width).abs_diff(to.x + 1), (here / width).abs_diff(to.y + 1));
            2 * (x.max(y) * straight + x.min(y) * (diagonal - straight))
        };
        let found = pathfinding::prelude::astar(&node(from), successors, heuristic, |&here| here == node(to));
        f64::from(black_box(found).expect("a path").1) / f64::from(2 * straight)
    }
}

fn read_map(folder: &Path, name: &str) -> Result<Map, Box<dyn Error>> {
    let read = |file: String| {
        let path = folder.join(file);
        fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))
    };
    let text = read(format!("{name}.map"))?;
    let rows: Vec<&[u8]> = text.lines().skip(4).map(str::as_bytes).collect();
    let grid = Grid::new(rows[0].len() as i32, rows.len() as i32, |cell| {
        if b".GS".contains(&rows[cell.y as usize][cell.x as usize]) { Terrain::FLOOR } else { Terrain::WALL }
    });
    let mut all = Vec::new();
    for line in read(format!("{name}.map.scen"))?.lines() {
        if let [_, _, _, _, x0, y0, x1, y1, length] = line.split_whitespace().collect::<Vec<_>>()[..] {
            let (from, to) = (Cell::new(x0.parse()?, y0.parse()?), Cell::new(x1.parse()?, y1.parse()?));
            all.push((from, to, Some(length.parse()?)));
        }
    }
    Ok(Map { name: name.into(), grid, queries: (0..QUERIES).map(|row| all[row * all.len() / QUERIES]).collect() })
}

fn generated_maps() -> Vec<Map> {
    const SIDE: i32 = 256;
    let generate = |name: &str, is_wall: fn(Cell) -> bool| {
        let grid = Grid::new(SIDE, SIDE, |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::FLOOR });
        let (mut rng, mut pathfinder) = (fastrand::Rng::with_seed(1), Pathfinder::default());
        let mut cell = || Cell::new(rng.i32(0..SIDE), rng.i32(0..SIDE));
        let queries = std::iter::repeat_with(|| (cell(), cell(), None))
            .filter(|&(from, to, _)| pathfinder.find(&grid, from, to, PathOptions::default()).is_ok())
            .take(QUERIES)
            .collect();
        Map { name: name.into(), grid, queries }
    };
    vec![
        generate("rooms", |cell| {
            (cell % 16).min_element() == 0 && (cell % 16).max_element() != 1 + roll(cell / 16, 15)
        }),
        generate("blocks", |cell| roll(cell / 8, 4) == 0),
        generate("scattered", |cell| roll(cell, 10) == 0),
    ]
}

/// The same walls and queries, with three in eight of the 8 × 8 squares slow.
fn with_costs(map: &Map) -> Map {
    let grid = Grid::new(map.grid.width(), map.grid.height(), |cell| {
        let mut terrain = map.grid.terrain(cell);
        terrain.cost = [1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 3.0, 5.0][roll(cell / 8 + 1000, 8) as usize];
        terrain
    });
    Map { name: map.name.clone(), grid, queries: map.queries.iter().map(|&(from, to, _)| (from, to, None)).collect() }
}

/// A number below `sides` that depends only on the cell.
fn roll(cell: Cell, sides: i32) -> i32 {
    fastrand::Rng::with_seed((cell.x as u64) << 32 | cell.y as u64).i32(0..sides)
}
