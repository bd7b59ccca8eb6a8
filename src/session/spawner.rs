//! Spawns a map's agents, and applies what has changed when the map is saved.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use fastrand::Rng;
use glam::Vec2;

use crate::nav::{Cell, center_of};
use crate::project::{Entry, Map, PLAYER_KIND, SpawnEntry};
use crate::script::Scripts;
use crate::sim::{AgentId, Level, Sim, Spawn};
use crate::trig;

/// Tiles round the player's start that spawns with no `at` keep out of, if there is room elsewhere.
const PLAYER_CLEARANCE: f32 = 3.0;

/// The agents that each of the map's spawns has made, dead or alive.
pub(super) struct Spawner {
    groups: Vec<(SpawnEntry, Vec<AgentId>)>,
    rng: Rng,
}

/// Where and how one agent starts.
pub(super) struct SpawnPoint {
    pub name: Option<Arc<str>>,
    pub pos: Vec2,
    pub facing: Vec2,
    pub route: Option<Arc<str>>,
}

impl SpawnPoint {
    pub fn at(pos: Vec2) -> Self {
        Self { name: None, pos, facing: Vec2::X, route: None }
    }
}

/// Spawns agents of one kind between ticks. An unknown kind makes none.
pub(super) fn spawn(
    sim: &mut Sim,
    scripts: &mut Scripts,
    kind: &str,
    set: &[Entry],
    starts: Vec<SpawnPoint>,
) -> Vec<AgentId> {
    let Some(stats) = scripts.stats_for(kind, set) else { return Vec::new() };
    let shared_kind: Arc<str> = kind.into();
    let as_spawn = |SpawnPoint { name, pos, facing, route }| Spawn {
        kind: shared_kind.clone(),
        name,
        pos,
        facing,
        route,
        stats: stats.clone(),
    };
    let ids: Vec<AgentId> = starts.into_iter().map(|start| sim.spawn(as_spawn(start))).collect();
    scripts.adopt(sim.world(), &ids, kind, set);
    ids
}

/// Identifies a spawn across reloads. A change to any other field updates its agents in place.
fn identity(entry: &SpawnEntry) -> impl Ord + use<> {
    (entry.kind.clone(), entry.at.map(<[i32; 2]>::from), entry.name.clone(), entry.facing.map(f32::to_bits))
}

impl Spawner {
    pub fn new(sim: &mut Sim, scripts: &mut Scripts, seed: u64) -> Self {
        spawn(sim, scripts, PLAYER_KIND, &[], vec![SpawnPoint::at(center_of(sim.world().level().player_start))]);
        Self { groups: Vec::new(), rng: Rng::with_seed(seed) }
    }

    /// Changes the tiles that differ between two versions of a map, and leaves the rest as the game has made them.
    /// A different map replaces the level and all its agents.
    pub fn change_map(&mut self, sim: &mut Sim, old: &Map, new: &Map) {
        if old.path == new.path {
            return sim.replace_level(merged(sim.world().level(), &old.level, &new.level));
        }
        let everyone: Vec<AgentId> = sim.world().agents().map(|agent| agent.id).collect();
        everyone.into_iter().for_each(|id| sim.despawn(id));
        self.groups.clear();
        sim.replace_level(new.level.clone());
        sim.teleport(AgentId::PLAYER, center_of(new.level.player_start));
    }

    /// Makes the agents that `spawns` has gained, and removes those that it has lost.
    pub fn update(&mut self, sim: &mut Sim, scripts: &mut Scripts, spawns: &[SpawnEntry], max_agents: usize) {
        let mut old = BTreeMap::<_, VecDeque<_>>::new();
        for group in self.groups.drain(..) {
            old.entry(identity(&group.0)).or_default().push_back(group);
        }
        for entry in spawns.iter().filter(|entry| entry.kind != PLAYER_KIND) {
            let kept = old.get_mut(&identity(entry)).and_then(VecDeque::pop_front);
            let ids = kept.map(|(before, ids)| update_spawned(sim, scripts, &before, entry, ids));
            self.groups.push((entry.clone(), ids.unwrap_or_default()));
        }
        old.into_values().flatten().flat_map(|(_, ids)| ids).for_each(|id| sim.despawn(id));

        let mut free_cells = Vec::new();
        let mut room = max_agents.saturating_sub(sim.world().agents().filter(|agent| agent.alive()).count());
        for (entry, ids) in self.groups.iter_mut().filter(|(entry, ids)| ids.len() < entry.count) {
            let route: Option<Arc<str>> = entry.route.as_deref().map(Into::into);
            let starts = (ids.len()..entry.count).take(room).map(|index| SpawnPoint {
                name: entry.name.as_ref().map(|name| {
                    if entry.count == 1 { name.as_str().into() } else { format!("{name}#{}", index + 1).into() }
                }),
                pos: center_of(
                    entry.at.unwrap_or_else(|| random_free_cell(&mut free_cells, sim.world().level(), &mut self.rng)),
                ),
                facing: trig::direction(entry.facing.unwrap_or(0.0).to_radians()),
                route: route.clone(),
            });
            if scripts.catalog().script_of(&entry.kind).is_some() {
                let starts: Vec<SpawnPoint> = starts.collect();
                room -= starts.len();
                ids.extend(spawn(sim, scripts, &entry.kind, &entry.set, starts));
            }
        }
    }
}

/// Applies a changed count, route or `set` to the agents of a spawn.
fn update_spawned(
    sim: &mut Sim,
    scripts: &mut Scripts,
    before: &SpawnEntry,
    entry: &SpawnEntry,
    mut ids: Vec<AgentId>,
) -> Vec<AgentId> {
    ids.drain(entry.count.min(ids.len())..).for_each(|id| sim.despawn(id));
    for &id in &ids {
        if before.route != entry.route {
            sim.set_route(id, entry.route.as_deref().map(Into::into));
        }
        if before.set != entry.set
            && let Some(stats) = scripts.set_spawn_settings(sim.world(), id, &entry.set)
        {
            sim.set_stats(id, stats);
        }
    }
    ids
}

/// No cell is chosen twice until all have been.
fn random_free_cell(left: &mut Vec<Cell>, level: &Level, rng: &mut Rng) -> Cell {
    if left.is_empty() {
        let free = || level.cells().filter(|&cell| level.tile(cell).terrain.is_walkable());
        let is_clear = |&cell: &Cell| (cell - level.player_start).as_vec2().length() > PLAYER_CLEARANCE;
        left.extend(free().filter(|cell| !level.has_player || is_clear(cell)));
        if left.is_empty() {
            left.extend(free().chain([level.player_start]));
        }
    }
    left.swap_remove(rng.usize(..left.len()))
}

fn merged(live: &Level, old: &Level, new: &Level) -> Level {
    let symbol = |cell| {
        let is_untouched = old.index(cell).is_some() && old.symbol(cell) == new.symbol(cell);
        Some(live.symbol(cell)).filter(|live| is_untouched && new.legend.contains_key(live)).unwrap_or(new.symbol(cell))
    };
    Level { symbols: new.cells().map(symbol).collect(), ..new.clone() }
}
