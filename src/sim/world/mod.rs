//! The state of the world: tiles, agents and shots, what can be asked of them, and the rules of combat.

mod agent;
mod color;
mod commands;
mod contacts;
mod event;
mod grids;
mod groups;
mod hash;
mod health;
mod hit;
mod hitbox;
mod id_map;
mod kd_tree;
mod level;
mod parked;
mod preferred_velocity;
mod queries;
mod senses;
mod shots;
mod spatial;
mod standing;
mod stats;
mod stuck;
mod units;

use std::sync::Arc;

use glam::Vec2;

pub(crate) use self::agent::{Agent, Life, Spawn};
pub(crate) use self::color::Color;
pub(super) use self::commands::Request;
pub(crate) use self::commands::{Commands, Intent, Target};
pub(super) use self::contacts::ContactFlags;
pub(crate) use self::event::WorldEvent;
use self::grids::Grids;
pub(crate) use self::grids::TerrainOverride;
pub(crate) use self::groups::GroupSet;
use self::groups::Groups;
use self::hash::{hash_tile, hash_tiles};
pub(crate) use self::hit::{DataKey, Hit};
pub(crate) use self::hitbox::{HitShape, Hitbox};
pub use self::id_map::AgentId;
pub(crate) use self::id_map::IdMap;
pub(super) use self::id_map::{make_room, remove_slots};
pub(crate) use self::level::{Area, Level, Tile, Waypoint};
pub(super) use self::preferred_velocity::{GoalKey, MoveMode, PreferredVelocity};
pub(crate) use self::queries::Near;
pub(crate) use self::senses::Sight;
pub(crate) use self::shots::{Shot, ShotExtras};
pub(super) use self::spatial::SpatialIndex;
pub(crate) use self::stats::Stats;
pub(crate) use self::units::{DT, TICKS_PER_SECOND, seconds, ticks};
pub(super) use self::units::{MAX_SPEED, ON_POINT, TOUCHING};
use crate::nav::body::free_place;
use crate::nav::{Cell, Grid, GridId};

/// Everything that a brain can see.
pub(crate) struct World {
    pub(super) tick: u32,
    pub(super) level: Arc<Level>,
    pub(super) grids: Grids,
    pub(super) agents: IdMap<Agent>,
    pub(super) shots: Vec<Shot>,
    pub(super) events: Vec<WorldEvent>,
    pub(super) player_invulnerable: bool,
    pub(super) player_unseen: bool,
    groups: Groups,
    pub(super) index: SpatialIndex,
    /// Agents have come, gone or moved since `index` was built.
    pub(super) index_is_stale: bool,
    /// The radius of the widest parked body at the last check, if there was one.
    widest_parked: Option<f32>,
    /// No corpse's time is over before this tick.
    next_expiry: u32,
    /// All the cells' hashes in one, kept as they change so that hashing the world need not read the map.
    tiles_hash: u64,
}

impl World {
    pub(super) fn new(level: Level) -> Self {
        Self {
            tick: 0,
            grids: Grids::new(&level),
            tiles_hash: hash_tiles(&level),
            level: Arc::new(level),
            agents: IdMap::default(),
            shots: Vec::new(),
            events: Vec::new(),
            player_invulnerable: false,
            player_unseen: false,
            groups: Groups::default(),
            index: SpatialIndex::default(),
            index_is_stale: true,
            widest_parked: None,
            next_expiry: u32::MAX,
        }
    }

    /// How many ticks have finished.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The terrain as the map gives it, which is what sight and shots meet.
    #[inline]
    pub fn grid(&self) -> &Arc<Grid> {
        &self.grids[GridId::MAP]
    }

    /// The terrain as this agent's body and paths meet it.
    #[inline]
    pub fn grid_of(&self, agent: &Agent) -> &Arc<Grid> {
        &self.grids[agent.grid]
    }

    /// The terrain that this agent plans its way to a goal on.
    #[inline]
    pub(super) fn path_grid(&self, agent: &Agent, ignores_parked: bool) -> &Arc<Grid> {
        if agent.hindrance.wants_detour() && !ignores_parked {
            self.grids.detour(agent.grid)
        } else {
            self.grid_of(agent)
        }
    }

    /// How many different terrains this level may have at once, if agents have asked for more.
    pub fn exceeded_terrain_limit(&self) -> Option<usize> {
        self.grids.has_overflowed.then(|| Grids::limit(&self.level))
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

    /// `None` for the player of a level that has none. An agent that has only just gone is still where it was.
    #[inline]
    pub fn position(&self, target: Target) -> Option<Vec2> {
        match target {
            Target::Agent(id) => self.agent(id).filter(|it| it.life != Life::Gone || it.is_leaving()).map(|it| it.pos),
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
    pub(super) fn waypoints(&self, agent: &Agent) -> Option<&[Waypoint]> {
        self.level.routes.get(agent.route.as_deref()?).map(Vec::as_slice).filter(|route| !route.is_empty())
    }

    /// What happened since the last think, in order, with the edits made between ticks.
    pub fn events(&self) -> &[WorldEvent] {
        &self.events
    }

    pub fn player_invulnerable(&self) -> bool {
        self.player_invulnerable
    }

    pub fn player_unseen(&self) -> bool {
        self.player_unseen
    }

    /// Whether gravity holds this agent: it is in a side view, and does not fly.
    #[inline]
    pub fn has_gravity(&self, agent: &Agent) -> bool {
        self.level.gravity > 0.0 && !agent.stats.flying
    }

    /// The slots of the agents that are about to leave them. Nobody may have gone since the index was built.
    pub(super) fn leaving_slots(&self) -> Vec<usize> {
        if self.index.entries().len() == self.agents.len() {
            return Vec::new();
        }
        self.agents().zip(0..).filter(|(agent, _)| agent.is_leaving()).map(|(_, slot)| slot).collect()
    }

    pub(super) fn refresh_index(&mut self) {
        if std::mem::take(&mut self.index_is_stale) {
            self.index.rebuild(self.agents.values());
        }
    }

    pub(super) fn add(&mut self, mut agent: Agent) {
        agent.grid = self.grids.id_for(&self.level, &agent.stats, self.agents.values(), self.tick);
        agent.group = self.groups.number_for(&agent);
        agent.home = free_place(self.grid_of(&agent), agent.pos, agent.stats.radius);
        agent.place(agent.home);
        let id = agent.id;
        self.agents.push(id, agent);
        self.index_is_stale = true;
        if id == AgentId::PLAYER && !self.level.has_player {
            self.update_player_presence();
        } else {
            self.events.push(WorldEvent::Spawned(id));
        }
    }

    /// Takes the player out of a level that has none, or brings it back to one that has.
    fn update_player_presence(&mut self) {
        let (id, has_player) = (AgentId::PLAYER, self.level.has_player);
        let Some(player) = self.agents.get_mut(id).filter(|it| (it.life != Life::Gone) != has_player) else { return };
        if has_player {
            self.bring_player_back();
        } else {
            (player.life, player.hp, player.vel) = (Life::Gone, 0.0, Vec2::ZERO);
            self.events.push(WorldEvent::Despawned(id));
        }
    }

    pub(super) fn despawn(&mut self, id: AgentId) {
        if let Some(agent) = self.agents.get_mut(id).filter(|agent| id != AgentId::PLAYER && agent.life != Life::Gone) {
            (agent.life, agent.vel) = (Life::Gone, Vec2::ZERO);
            self.events.push(WorldEvent::Despawned(id));
            self.index_is_stale = true;
        }
    }

    pub(super) fn teleport(&mut self, id: AgentId, pos: Vec2) {
        if let Some(agent) = self.agents.get_mut(id) {
            agent.place(free_place(&self.grids[agent.grid], pos, agent.stats.radius));
            self.index_is_stale = true;
        }
    }

    pub(super) fn set_stats(&mut self, id: AgentId, stats: Arc<Stats>) {
        let Some(slot) = self.agents.slot(id) else { return };
        let old = &self.agents.values()[slot].stats;
        let (is_resized, has_new_team) = (stats.radius != old.radius, stats.team != old.team);
        let grid = (stats.flying != old.flying || stats.terrain != old.terrain)
            .then(|| self.grids.id_for(&self.level, &stats, self.agents.values(), self.tick));
        let agent = &mut self.agents.values_mut()[slot];
        agent.set_stats(stats);
        agent.grid = grid.unwrap_or(agent.grid);
        if has_new_team {
            agent.group = self.groups.number_for(agent);
        }
        if is_resized || grid.is_some() {
            free_from_walls(&self.grids[agent.grid], agent);
        }
        self.index_is_stale = true;
    }

    pub(super) fn set_tiles(&mut self, changes: impl IntoIterator<Item = (Cell, char)>) {
        let mut walled = None::<(Cell, Cell)>;
        for (cell, symbol) in changes {
            let Some(index) = self.level.index(cell).filter(|_| self.level.legend.contains_key(&symbol)) else {
                continue;
            };
            if self.level.symbols[index] == symbol {
                continue;
            }
            self.tiles_hash ^= hash_tile(index, self.level.symbols[index]) ^ hash_tile(index, symbol);
            Arc::make_mut(&mut self.level).symbols[index] = symbol;
            if self.grids.update(&self.level, cell) {
                walled = Some(walled.map_or((cell, cell), |(low, high)| (low.min(cell), high.max(cell))));
            }
        }
        if let Some((low, high)) = walled {
            self.free_agents(low.as_vec2(), high.as_vec2() + 1.0);
        }
    }

    pub(super) fn replace_level(&mut self, level: Level) {
        self.grids = Grids::new(&level);
        self.agents.values_mut().iter_mut().for_each(|agent| agent.grid = GridId::MAP);
        for slot in 0..self.agents.len() {
            let agents = self.agents.values();
            self.agents.values_mut()[slot].grid = self.grids.id_for(&level, &agents[slot].stats, agents, self.tick);
        }
        self.tiles_hash = hash_tiles(&level);
        self.level = Arc::new(level);
        self.update_player_presence();
        self.free_agents(Vec2::NEG_INFINITY, Vec2::INFINITY);
    }

    /// Moves the agents that reach into the box from `low` to `high` out of any wall.
    fn free_agents(&mut self, low: Vec2, high: Vec2) {
        for agent in self.agents.values_mut() {
            if (agent.pos - agent.pos.clamp(low, high)).abs().max_element() <= agent.stats.radius {
                free_from_walls(&self.grids[agent.grid], agent);
            }
        }
        self.index_is_stale = true;
    }
}

fn free_from_walls(grid: &Grid, agent: &mut Agent) {
    let free = free_place(grid, agent.pos, agent.stats.radius);
    if free != agent.pos {
        agent.place(free);
    }
}
