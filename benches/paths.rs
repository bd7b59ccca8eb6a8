//! Path search against the `pathfinding` crate's `astar`, side by side, with every length checked.
//!
//! `cargo bench --bench paths -- FOLDER`, or set `FOESMITH_MOVINGAI`, where the folder holds the Moving AI maps named
//! in `MAPS` and their `.map.scen` files (N. R. Sturtevant, <https://movingai.com/benchmarks/grids.html>). With no
//! folder it runs on generated maps.

use std::error::Error;
use std::f64::consts::SQRT_2;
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
    compare_uniform(&maps);
    compare_with_costs(&maps);
    compare_one_tile(&maps);
    time_changes(&maps);
    Ok(())
}

/// A pathfinder remembers its scans until the grid changes. So each round starts with none, and the column headed
/// "afresh" drops them before every query, as a wall that changed each time would.
fn compare_uniform(maps: &[Map]) {
    let mut table = Table::new("Uniform ground: times as fast as `pathfinding`", ["its µs", "foesmith", "afresh"]);
    for map in maps {
        let (baseline, mut pathfinder) = (Baseline::new(&map.grid), Pathfinder::default());
        let [mut theirs, mut ours, mut afresh] = [(); 3].map(|()| Times::new(map));
        for _ in 0..ROUNDS {
            theirs.run(map, |from, to| baseline.find::<false>(from, to));
            forget_scans(&mut pathfinder);
            ours.run(map, |from, to| cost_of(&mut pathfinder, &map.grid, from, to));
            for (&(from, to, _), timed) in map.queries.iter().zip(&mut afresh.0) {
                forget_scans(&mut pathfinder);
                timed.run(|| cost_of(&mut pathfinder, &map.grid, from, to));
            }
        }
        let published = map.queries.iter().zip(theirs.costs()).map(|(query, found)| query.2.unwrap_or(found));
        [&theirs, &ours, &afresh].iter().for_each(|times| times.check(map, published.clone(), 0.0));
        table.row(map, theirs.mean(), [ours, afresh].map(|times| theirs.mean() / times.mean()));
    }
    table.finish();
}

/// Each round starts with a new grid and a new pathfinder, and the time to make them and their landmarks is counted.
/// "prepared" is the same queries once more, and "afresh" has no landmarks, as on a map that keeps changing.
fn compare_with_costs(maps: &[Map]) {
    let title = "With patches of cost 2, 3 and 5: times as fast as `pathfinding`";
    let mut table = Table::new(title, ["its µs", "foesmith", "prepared", "afresh"]);
    for map in maps.iter().map(with_costs) {
        let (baseline, mut building) = (Baseline::new(&map.grid), Timed::default());
        let [mut theirs, mut ours, mut prepared, mut afresh] = [(); 4].map(|()| Times::new(&map));
        for _ in 0..ROUNDS {
            theirs.run(&map, |from, to| baseline.find::<true>(from, to));
            let (mut grid, mut pathfinder) = (Grid::new(0, 0, |_| Terrain::FLOOR), Pathfinder::default());
            building.run(|| {
                grid = Grid::new(map.grid.width(), map.grid.height(), |cell| map.grid.terrain(cell));
                0.0
            });
            ours.run(&map, |from, to| cost_of(&mut pathfinder, &grid, from, to));
            prepared.run(&map, |from, to| cost_of(&mut pathfinder, &grid, from, to));
            // A change to a wall's cost gives the grid a new revision and leaves every path as it was.
            let mut wall = Terrain::WALL;
            let first_wall =
                (0..).map(|it| Cell::new(it % grid.width(), it / grid.width())).find(|&it| !grid.is_walkable(it));
            afresh.run(&map, |from, to| {
                wall.cost += 1.0;
                grid.set(first_wall.unwrap_or_default(), wall);
                cost_of(&mut pathfinder, &grid, from, to)
            });
        }
        [&ours, &prepared, &afresh].iter().for_each(|times| times.check(&map, theirs.costs(), 0.0));
        let means = [ours.mean() + building.micros() / QUERIES as f64, prepared.mean(), afresh.mean()];
        table.row(&map, theirs.mean(), means.map(|mean| theirs.mean() / mean));
    }
    table.finish();
}

/// The tile is halfway along the path of the middle query, so that it is in the way.
fn compare_one_tile(maps: &[Map]) {
    let mut table =
        Table::new("With one tile of another cost: times as long as with none", ["none, µs", "cost 3", "cost 0.5"]);
    for map in maps {
        let ((from, to, _), mut pathfinder) = (map.queries[QUERIES / 2], Pathfinder::default());
        let cells = pathfinder.find(&map.grid, from, to, PathOptions::default()).expect("a path").cells;
        let mut times = [(); 3].map(|()| Times::new(map));
        for _ in 0..ROUNDS {
            for (times, cost) in times.iter_mut().zip([1.0, 3.0, 0.5]) {
                let (mut grid, mut terrain) = (map.grid.clone(), Terrain::FLOOR);
                terrain.cost = cost;
                grid.set(cells[cells.len() / 2], terrain);
                forget_scans(&mut pathfinder);
                times.run(map, |from, to| cost_of(&mut pathfinder, &grid, from, to));
            }
        }
        let [none, slow, fast] = times;
        [&slow, &fast].iter().for_each(|times| times.check(map, none.costs(), 2.0 * SQRT_2));
        table.row(map, none.mean(), [slow, fast].map(|times| times.mean() / none.mean()));
    }
    table.finish();
}

fn forget_scans(pathfinder: &mut Pathfinder) {
    cost_of(pathfinder, &Grid::new(1, 1, |_| Terrain::FLOOR), Cell::ZERO, Cell::ZERO);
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

    fn micros(&self) -> f64 {
        self.best.unwrap_or_default().as_secs_f64() * 1e6
    }
}

/// One for each query of a map.
struct Times(Vec<Timed>);

impl Times {
    fn new(map: &Map) -> Self {
        Self(vec![Timed::default(); map.queries.len()])
    }

    fn run(&mut self, map: &Map, mut find: impl FnMut(Cell, Cell) -> f64) {
        map.queries.iter().zip(&mut self.0).for_each(|(&(from, to, _), timed)| timed.run(|| find(from, to)));
    }

    fn costs(&self) -> impl Iterator<Item = f64> + Clone {
        self.0.iter().map(|timed| timed.cost)
    }

    fn check(&self, map: &Map, expected: impl Iterator<Item = f64>, tolerance: f64) {
        for ((cost, expected), (from, to, _)) in self.costs().zip(expected).zip(&map.queries) {
            assert!(
                (cost - expected).abs() < tolerance + 0.01,
                "{}: {from} to {to} costs {cost}, not {expected}",
                map.name
            );
        }
    }

    /// Microseconds.
    fn mean(&self) -> f64 {
        self.0.iter().map(Timed::micros).sum::<f64>() / self.0.len() as f64
    }
}

/// Prints a time and some ratios for each map, and keeps the ratios for their geometric means.
struct Table(Vec<Vec<f64>>);

impl Table {
    fn new<const N: usize>(title: &str, columns: [&str; N]) -> Self {
        println!("\n{title}\n{:<16}{}", "map", columns.map(|column| format!("{column:>12}")).concat());
        Self(vec![Vec::new(); N - 1])
    }

    fn row<const N: usize>(&mut self, map: &Map, micros: f64, ratios: [f64; N]) {
        println!("{:<16}{micros:>12.1}{}", map.name, ratios.map(|ratio| format!("{ratio:>11.2}x")).concat());
        self.0.iter_mut().zip(ratios).for_each(|(column, ratio)| column.push(ratio));
    }

    fn finish(self) {
        let means = self.0.iter().map(|column| libm::pow(column.iter().product(), 1.0 / column.len() as f64));
        println!("{:<28}{}", "geometric mean", means.map(|mean| format!("{mean:>11.2}x")).collect::<String>());
    }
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
        println!("{:<16}{:>12.1}", map.name, timed.micros());
    }
}

/// The `pathfinding` crate at its best: a node is one integer into a flat array with a border of walls, costs are
/// integers, the heuristic is octile, and listing successors allocates nothing.
struct Baseline {
    /// 0 for a wall.
    costs: Vec<u8>,
    width: i32,
}

impl Baseline {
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
