use std::sync::Arc;

use glam::Vec2;

use super::agent::Push;
use super::id_map::make_room;
use super::{Agent, AgentId, Happening, IdMap, MAX_SPEED, Shot, Spawn, Traits};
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
pub(super) struct Request {
    pub intent: Option<Intent>,
    pub face: Option<Target>,
    pub jump: bool,
    pub stop_jump: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Harm {
    pub target: AgentId,
    pub amount: f32,
    pub source: Option<AgentId>,
}

/// What a brain wants done at the tick's end. An id that is unknown, dead or just spawned is harmless everywhere.
#[derive(Default)]
pub(crate) struct Commands {
    pub(super) intents: Vec<(AgentId, Intent)>,
    pub(super) faces: Vec<(AgentId, Target)>,
    pub(super) jumps: Vec<AgentId>,
    pub(super) stopped_jumps: Vec<AgentId>,
    pub(super) pushes: Vec<(AgentId, Push)>,
    teleports: Vec<(AgentId, Vec2)>,
    pub(super) traits: Vec<(AgentId, Arc<Traits>)>,
    pub(super) shots: Vec<Shot>,
    pub(super) harms: Vec<Harm>,
    pub(super) heals: Vec<(AgentId, f32)>,
    pub(super) despawns: Vec<AgentId>,
    pub(super) noises: Vec<Happening>,
    pub(super) tiles: Vec<(Cell, char)>,
    /// Their ids are consecutive, and end at `last_id`.
    pub(super) spawns: Vec<Agent>,
    last_id: u32,
}

impl Commands {
    /// An agent's last intent in a tick wins, and one with none stops.
    #[inline]
    pub fn intend(&mut self, id: AgentId, intent: Intent) {
        self.intents.push((id, intent));
    }

    /// Turns to `target`, in place of facing the way it moves.
    pub fn face(&mut self, id: AgentId, target: Target) {
        self.faces.push((id, target));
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

    pub fn damage(&mut self, id: AgentId, amount: f32, source: Option<AgentId>) {
        self.harms.push(Harm { target: id, amount, source });
    }

    pub fn heal(&mut self, id: AgentId, amount: f32) {
        self.heals.push((id, amount));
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
        self.noises.push(Happening::Noise { pos, radius });
    }

    /// A cell off the map, or a symbol that is not in the legend, changes nothing.
    pub fn set_tile(&mut self, cell: Cell, symbol: char) {
        self.tiles.push((cell, symbol));
    }

    pub fn set_traits(&mut self, id: AgentId, traits: Arc<Traits>) {
        match self.spawning_mut(id) {
            Some(agent) => agent.set_traits(traits),
            None => self.traits.push((id, traits)),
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
    pub(super) fn take_teleports(&mut self) -> impl Iterator<Item = (AgentId, Vec2)> {
        self.teleports.reverse();
        self.teleports.sort_by_key(|&(id, _)| id);
        self.teleports.dedup_by_key(|&mut (id, _)| id);
        self.teleports.drain(..)
    }

    /// Moves what agents asked of their own bodies into `requests`, by slot. The dead ask for nothing.
    pub(super) fn take_requests(&mut self, agents: &IdMap<Agent>, requests: &mut Vec<Request>) {
        requests.clear();
        make_room(requests, agents.len());
        requests.resize(agents.len(), Request::default());
        let mut amend = |id, change: &dyn Fn(&mut Request)| {
            if let Some(slot) = agents.slot(id).filter(|&slot| agents.values()[slot].alive()) {
                change(&mut requests[slot]);
            }
        };
        self.intents.drain(..).for_each(|(id, intent)| amend(id, &|request| request.intent = Some(intent)));
        self.faces.drain(..).for_each(|(id, target)| amend(id, &|request| request.face = Some(target)));
        self.jumps.drain(..).for_each(|id| amend(id, &|request| request.jump = true));
        self.stopped_jumps.drain(..).for_each(|id| amend(id, &|request| request.stop_jump = true));
    }
}
