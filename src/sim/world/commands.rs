//! The command buffer: what a brain asks for during a tick, to be applied at the tick's end.

use std::sync::Arc;

use glam::Vec2;

use super::agent::Push;
use super::id_map::make_room;
use super::standing::StandingRequests;
use super::{Agent, AgentId, Hit, Hitbox, IdMap, MAX_SPEED, Shot, Spawn, Stats, WorldEvent};
use crate::nav::Cell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Agent(AgentId),
    Point(Vec2),
}

/// How an agent asks to move in one tick. Speeds are in tiles a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Intent {
    Velocity(Vec2),
    MoveTo { target: Target, speed: f32 },
    FleeFrom { target: Target, speed: f32 },
    Patrol { speed: f32 },
}

/// All that one agent asked of its own body in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Request {
    pub intent: Option<Intent>,
    pub face: Option<Target>,
    pub jump: bool,
    pub stop_jump: bool,
}

/// What a brain wants done at the tick's end. An id that is unknown, dead or just spawned is harmless everywhere.
#[derive(Default)]
pub(crate) struct Commands {
    pub(in crate::sim) intents: Vec<(AgentId, Intent)>,
    pub(in crate::sim) faces: Vec<(AgentId, Target)>,
    pub(in crate::sim) jumps: Vec<AgentId>,
    pub(in crate::sim) stopped_jumps: Vec<AgentId>,
    pub(in crate::sim) pushes: Vec<(AgentId, Push)>,
    teleports: Vec<(AgentId, Vec2)>,
    pub(in crate::sim) stats: Vec<(AgentId, Arc<Stats>)>,
    pub(in crate::sim) shots: Vec<Shot>,
    pub(in crate::sim) hits: Vec<Hit>,
    pub(in crate::sim) revivals: Vec<(AgentId, f32)>,
    pub(in crate::sim) heals: Vec<(AgentId, f32)>,
    /// Only from the console, between ticks.
    pub(in crate::sim) healths: Vec<(AgentId, f32)>,
    pub(in crate::sim) despawns: Vec<AgentId>,
    /// Noises and strikes, which change nothing but are shown.
    pub(in crate::sim) events: Vec<WorldEvent>,
    pub(in crate::sim) tiles: Vec<(Cell, char)>,
    /// Their ids are consecutive, and end at `last_id`.
    pub(in crate::sim) spawns: Vec<Agent>,
    last_id: u32,
    standing: StandingRequests,
}

impl Commands {
    /// An agent's last intent in a tick wins, and one with none stops.
    #[inline]
    pub fn intend(&mut self, id: AgentId, intent: Intent) {
        self.intents.push((id, intent));
    }

    /// Ends the agent's standing request. If `stands`, how it asks to move and face in this tick takes its place.
    pub fn keep_request(&mut self, id: AgentId, stands: bool) {
        self.standing.renewals.push((id, stands));
    }

    /// Turns to `target`, in place of facing the way it moves.
    pub fn face(&mut self, id: AgentId, target: Target) {
        self.faces.push((id, target));
    }

    /// What an agent was last told to face in this tick.
    pub fn faced_by(&self, id: AgentId) -> Option<Target> {
        self.faces.iter().rev().find(|(facer, _)| *facer == id).map(|&(_, target)| target)
    }

    pub fn jump(&mut self, id: AgentId) {
        self.jumps.push(id);
    }

    pub fn stop_jump(&mut self, id: AgentId) {
        self.stopped_jumps.push(id);
    }

    /// Replaces the agent's own movement for `ticks`, starting with this one.
    pub fn push(&mut self, id: AgentId, velocity: Vec2, ticks: u32) {
        let push = Push { velocity: velocity.clamp_length_max(MAX_SPEED), ticks_left: ticks };
        match self.spawning_mut(id) {
            Some(agent) => agent.push = push,
            None => self.pushes.push((id, push)),
        }
    }

    /// A place in a wall means the nearest free one.
    pub fn teleport(&mut self, id: AgentId, pos: Vec2) {
        match self.spawning_mut(id) {
            Some(agent) => agent.place(pos),
            None => self.teleports.push((id, pos)),
        }
    }

    pub fn hit(&mut self, hit: Hit) {
        self.hits.push(hit);
    }

    /// A hit whose place and direction do not matter.
    #[cfg(any(test, feature = "bench"))]
    pub fn damage(&mut self, target: AgentId, amount: f32, source: Option<AgentId>) {
        self.hit(Hit { target, amount, source, pos: Vec2::ZERO, direction: Vec2::X, data: None });
    }

    /// Only records the strike. Whoever makes it hits its [`World::victims`](super::World::victims).
    pub fn strike(&mut self, hitbox: Hitbox, striker: AgentId) {
        self.events.push(WorldEvent::Strike { striker, hitbox });
    }

    /// A corpse lives again, with at most its `max_hp`.
    pub fn revive(&mut self, id: AgentId, hp: f32) {
        self.revivals.push((id, hp));
    }

    pub fn heal(&mut self, id: AgentId, amount: f32) {
        self.heals.push((id, amount));
    }

    /// Gives a living agent this much health, or else its `max_hp`.
    pub fn set_health(&mut self, id: AgentId, hp: f32) {
        self.healths.push((id, hp));
    }

    /// Removes an agent with no death. The player stays.
    pub fn despawn(&mut self, id: AgentId) {
        self.despawns.push(id);
    }

    pub fn shoot(&mut self, shot: Shot) {
        self.shots.push(shot);
    }

    /// Only records the noise. Whoever makes it tells [`World::hearers`](super::World::hearers).
    pub fn noise(&mut self, pos: Vec2, radius: f32) {
        self.events.push(WorldEvent::Noise { pos, radius });
    }

    /// A cell off the map, or a symbol that is not in the legend, changes nothing.
    pub fn set_tile(&mut self, cell: Cell, symbol: char) {
        self.tiles.push((cell, symbol));
    }

    pub fn set_stats(&mut self, id: AgentId, stats: Arc<Stats>) {
        match self.spawning_mut(id) {
            Some(agent) => agent.set_stats(stats),
            None => self.stats.push((id, stats)),
        }
    }

    /// The agent enters the world at the tick's end.
    pub fn spawn(&mut self, spawn: Spawn) -> AgentId {
        self.last_id += 1;
        let id = AgentId(self.last_id);
        self.spawns.push(Agent::new(id, spawn));
        id
    }

    /// An agent that was spawned in this tick.
    pub fn spawning(&self, id: AgentId) -> Option<&Agent> {
        self.spawn_index(id).map(|index| &self.spawns[index])
    }

    pub fn spawn_count(&self) -> usize {
        self.spawns.len()
    }

    pub fn shot_count(&self) -> usize {
        self.shots.len()
    }

    fn spawning_mut(&mut self, id: AgentId) -> Option<&mut Agent> {
        self.spawn_index(id).map(|index| &mut self.spawns[index])
    }

    fn spawn_index(&self, id: AgentId) -> Option<usize> {
        Some(id.0.checked_sub(self.spawns.first()?.id.0)? as usize).filter(|&index| index < self.spawns.len())
    }

    /// Each agent's last teleport. Finding a free place can be slow, and a script may ask any number of times.
    pub(in crate::sim) fn take_teleports(&mut self) -> impl Iterator<Item = (AgentId, Vec2)> {
        self.teleports.reverse();
        self.teleports.sort_by_key(|&(id, _)| id);
        self.teleports.dedup_by_key(|&mut (id, _)| id);
        self.teleports.drain(..)
    }

    /// Moves what agents asked of their own bodies into `requests`, by slot. The dead ask for nothing.
    pub(in crate::sim) fn take_requests(&mut self, agents: &IdMap<Agent>, requests: &mut Vec<Request>) {
        requests.clear();
        make_room(requests, agents.len());
        requests.resize(agents.len(), Request::default());
        self.standing.apply(agents, requests);
        let mut amend = |id, change: &dyn Fn(&mut Request)| {
            if let Some(slot) = agents.slot(id).filter(|&slot| agents.values()[slot].alive()) {
                change(&mut requests[slot]);
            }
        };
        self.intents.drain(..).for_each(|(id, intent)| amend(id, &|request| request.intent = Some(intent)));
        self.faces.drain(..).for_each(|(id, target)| amend(id, &|request| request.face = Some(target)));
        self.jumps.drain(..).for_each(|id| amend(id, &|request| request.jump = true));
        self.stopped_jumps.drain(..).for_each(|id| amend(id, &|request| request.stop_jump = true));
        self.standing.renew(agents, requests);
    }
}
