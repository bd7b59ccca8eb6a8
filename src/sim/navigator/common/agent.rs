//! The nav agent: what navigation remembers about an agent between ticks, whichever way it finds its paths.

use super::PatrolState;
use crate::nav::GridId;
use crate::sim::world::{Agent, Intent, Target};

#[derive(Default)]
pub(in crate::sim::navigator) struct NavAgent {
    pub patrol: PatrolState,
    task: Task,
    /// The agent's count of teleports at the last update.
    teleports: u8,
    has_gravity: bool,
    /// Its grid, and whether it plans round parked bodies.
    terrain: (GridId, bool),
    /// That of its last intent, if that was to move to one.
    pub target: Option<Target>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Task {
    #[default]
    None,
    MoveTo,
    Flee,
    Patrol,
}

/// What may have made an agent's path useless since the last tick.
#[derive(Clone, Copy)]
pub(in crate::sim::navigator) struct Changes {
    pub has_new_task: bool,
    pub has_new_terrain: bool,
    /// It was teleported, or is being pushed.
    pub is_displaced: bool,
}

impl NavAgent {
    /// Takes in this tick's intent. Call it once a tick.
    #[inline]
    pub fn update(&mut self, agent: &Agent, intent: Option<Intent>, has_gravity: bool) -> Changes {
        let task = match intent {
            None | Some(Intent::Velocity(_)) => Task::None,
            Some(Intent::MoveTo { .. }) => Task::MoveTo,
            Some(Intent::FleeFrom { .. }) => Task::Flee,
            Some(Intent::Patrol { .. }) => Task::Patrol,
        };
        let has_new_task = std::mem::replace(&mut self.task, task) != task;
        let is_teleported = std::mem::replace(&mut self.teleports, agent.teleports) != agent.teleports;
        let has_changed_view = std::mem::replace(&mut self.has_gravity, has_gravity) != has_gravity;
        // A guard that only stops to look round goes on with its route, and does not turn back to the nearest point.
        let is_paused = intent.is_none() && self.patrol.is_on_route();
        if is_teleported || has_changed_view || (task != Task::Patrol && !is_paused) {
            self.patrol = PatrolState::None;
        }
        self.target = if let Some(Intent::MoveTo { target, .. }) = intent { Some(target) } else { None };
        let terrain = (agent.grid, agent.hindrance.wants_detour());
        let has_new_terrain = std::mem::replace(&mut self.terrain, terrain) != terrain;
        Changes { has_new_task, has_new_terrain, is_displaced: is_teleported || agent.is_pushed() }
    }

    /// Whether it is moving to a target, fleeing or patrolling, or has only paused on its route.
    pub fn is_navigating(&self) -> bool {
        self.task != Task::None || self.patrol.is_on_route()
    }
}
