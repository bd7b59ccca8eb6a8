use std::sync::Arc;

use glam::Vec2;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::spatial::SpatialIndex;
use super::{Agent, AgentId, Color, IdMap, Level, Life, Shot, Target, Traits};
use crate::nav::body::free_place;
use crate::nav::{Cell, Grid};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Happening {
    /// Also the player's return.
    Spawned(AgentId),
    /// `amount` is after `damage_scale`, and above 0.
    Damaged {
        target: AgentId,
        source: Option<AgentId>,
        amount: f32,
    },
    Died {
        id: AgentId,
        source: Option<AgentId>,
    },
    Despawned(AgentId),
    Noise {
        pos: Vec2,
        radius: f32,
    },
    ShotEnded {
        pos: Vec2,
        color: Color,
    },
}

/// Everything that a brain can see.
pub(crate) struct World {
    pub(super) tick: u32,
    pub(super) level: Arc<Level>,
    pub(super) grid: Arc<Grid>,
    pub(super) agents: IdMap<Agent>,
    pub(super) shots: Vec<Shot>,
    pub(super) happenings: Vec<Happening>,
    pub(super) player_invulnerable: bool,
    pub(super) player_unseen: bool,
    pub(super) index: SpatialIndex,
    /// Agents have come, gone or moved since `index` was built.
    pub(super) index_is_stale: bool,
    /// All the cells' hashes in one, kept as they change so that hashing the world need not read the map.
    tiles_hash: u64,
}

impl World {
    pub(super) fn new(level: Level) -> Self {
        Self {
            tick: 0,
            grid: Arc::new(grid_of(&level)),
            tiles_hash: hash_tiles(&level),
            level: Arc::new(level),
            agents: IdMap::default(),
            shots: Vec::new(),
            happenings: Vec::new(),
            player_invulnerable: false,
            player_unseen: false,
            index: SpatialIndex::default(),
            index_is_stale: true,
        }
    }

    /// How many ticks have finished.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    pub fn grid(&self) -> &Arc<Grid> {
        &self.grid
    }

    #[inline]
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        self.agents.get(id)
    }

    /// In id order, with those that have just gone.
    pub fn agents(&self) -> std::slice::Iter<'_, Agent> {
        self.agents.values().iter()
    }

    pub fn shots(&self) -> &[Shot] {
        &self.shots
    }

    #[inline]
    pub fn position(&self, target: Target) -> Option<Vec2> {
        match target {
            Target::Agent(id) => self.agent(id).map(|agent| agent.pos),
            Target::Point(point) => Some(point),
        }
    }

    /// Where a target is, with the agent if it is one. `None` if it is gone.
    #[inline]
    pub(super) fn locate(&self, target: Target) -> Option<(Vec2, Option<&Agent>)> {
        match target {
            Target::Agent(id) => self.agent(id).filter(|it| it.life != Life::Gone).map(|it| (it.pos, Some(it))),
            Target::Point(point) => Some((point, None)),
        }
    }

    /// The waypoints of an agent's route, if it has any.
    pub(super) fn waypoints(&self, agent: &Agent) -> Option<&[Cell]> {
        self.level.routes.get(agent.route.as_deref()?).map(Vec::as_slice).filter(|route| !route.is_empty())
    }

    /// What happened since the last think, in order, with the edits made between ticks.
    pub fn happenings(&self) -> &[Happening] {
        &self.happenings
    }

    pub fn player_invulnerable(&self) -> bool {
        self.player_invulnerable
    }

    pub fn player_unseen(&self) -> bool {
        self.player_unseen
    }

    /// Whether gravity holds this agent: it is in a side view, and does not fly.
    #[inline]
    pub fn is_grounded(&self, agent: &Agent) -> bool {
        self.level.gravity > 0.0 && !agent.traits.flying
    }

    /// Visits the agents and corpses whose centres are within `radius` of `pos`, in an order that repeats.
    pub fn each_within<'w>(&'w self, pos: Vec2, radius: f32, mut visit: impl FnMut(&'w Agent)) {
        if radius < 0.0 {
            return;
        }
        let is_near = |other: Vec2| other.distance_squared(pos) <= radius * radius;
        if self.index_is_stale {
            return self.agents().filter(|agent| agent.life != Life::Gone && is_near(agent.pos)).for_each(visit);
        }
        for (run, _) in self.index.runs(pos - radius, pos + radius) {
            for entry in self.index.entries()[run].iter().filter(|entry| is_near(entry.pos)) {
                visit(&self.agents.values()[entry.slot as usize]);
            }
        }
    }

    /// Equal for two worlds whose tiles, agents and shots are the same to the bit.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        hasher.update(&self.tiles_hash.to_le_bytes());
        let mut feed = |whole: [u32; 2], fractional: &[f32]| {
            hasher.update(whole.map(u32::to_le_bytes).as_flattened());
            fractional.iter().for_each(|number| hasher.update(&number.to_le_bytes()));
        };
        feed([self.tick, self.agents.len() as u32], &[]);
        for Agent { id, life, pos, vel, facing, hp, .. } in self.agents() {
            let life = match life {
                Life::Alive => 0,
                Life::Corpse { until } => *until,
                Life::Gone => u32::MAX,
            };
            feed([id.0, life], &[pos.x, pos.y, vel.x, vel.y, facing.x, facing.y, *hp]);
        }
        for Shot { owner, pos, vel, damage, range, .. } in &self.shots {
            feed([owner.0, 0], &[pos.x, pos.y, vel.x, vel.y, *damage, *range]);
        }
        hasher.digest()
    }

    pub(super) fn refresh_index(&mut self) {
        if std::mem::take(&mut self.index_is_stale) {
            self.index.rebuild(self.agents.values());
        }
    }

    pub(super) fn add(&mut self, mut agent: Agent) {
        agent.home = free_place(&self.grid, agent.pos, agent.traits.radius);
        agent.place(agent.home);
        self.happenings.push(Happening::Spawned(agent.id));
        self.agents.push(agent.id, agent);
        self.index_is_stale = true;
    }

    pub(super) fn despawn(&mut self, id: AgentId) {
        if let Some(agent) = self.agents.get_mut(id).filter(|agent| id != AgentId::PLAYER && agent.life != Life::Gone) {
            (agent.life, agent.vel) = (Life::Gone, Vec2::ZERO);
            self.happenings.push(Happening::Despawned(id));
            self.index_is_stale = true;
        }
    }

    pub(super) fn teleport(&mut self, id: AgentId, pos: Vec2) {
        if let Some(agent) = self.agents.get_mut(id) {
            agent.place(free_place(&self.grid, pos, agent.traits.radius));
            self.index_is_stale = true;
        }
    }

    pub(super) fn set_traits(&mut self, id: AgentId, traits: Arc<Traits>) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        let is_resized = traits.radius != agent.traits.radius;
        agent.set_traits(traits);
        if is_resized {
            free_from_walls(&self.grid, agent);
        }
        self.index_is_stale = true;
    }

    pub(super) fn set_tiles(&mut self, changes: impl IntoIterator<Item = (Cell, char)>) {
        let mut walled = None::<(Cell, Cell)>;
        for (cell, symbol) in changes {
            let (Some(index), Some(&tile)) = (self.level.index(cell), self.level.legend.get(&symbol)) else { continue };
            if self.level.symbols[index] == symbol {
                continue;
            }
            self.tiles_hash ^= hash_tile(index, self.level.symbols[index]) ^ hash_tile(index, symbol);
            Arc::make_mut(&mut self.level).symbols[index] = symbol;
            if self.grid.terrain(cell) != tile.terrain {
                Arc::make_mut(&mut self.grid).set(cell, tile.terrain);
            }
            if tile.terrain.solid {
                walled = Some(walled.map_or((cell, cell), |(low, high)| (low.min(cell), high.max(cell))));
            }
        }
        if let Some((low, high)) = walled {
            self.free_agents(low.as_vec2(), high.as_vec2() + 1.0);
        }
    }

    pub(super) fn replace_level(&mut self, level: Level) {
        self.grid = Arc::new(grid_of(&level));
        self.tiles_hash = hash_tiles(&level);
        self.level = Arc::new(level);
        self.free_agents(Vec2::NEG_INFINITY, Vec2::INFINITY);
    }

    /// Moves the agents that reach into the box from `low` to `high` out of any wall.
    fn free_agents(&mut self, low: Vec2, high: Vec2) {
        for agent in self.agents.values_mut() {
            if (agent.pos - agent.pos.clamp(low, high)).abs().max_element() <= agent.traits.radius {
                free_from_walls(&self.grid, agent);
            }
        }
        self.index_is_stale = true;
    }
}

fn free_from_walls(grid: &Grid, agent: &mut Agent) {
    let free = free_place(grid, agent.pos, agent.traits.radius);
    if free != agent.pos {
        agent.place(free);
    }
}

fn grid_of(level: &Level) -> Grid {
    Grid::new(level.width, level.height, |cell| level.tile(cell).terrain)
}

fn hash_tiles(level: &Level) -> u64 {
    level.symbols.iter().enumerate().fold(0, |hash, (index, &symbol)| hash ^ hash_tile(index, symbol))
}

fn hash_tile(index: usize, symbol: char) -> u64 {
    xxh3_64(&((index as u64) << 32 | u64::from(symbol)).to_le_bytes())
}
