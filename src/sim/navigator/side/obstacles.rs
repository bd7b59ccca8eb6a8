//! The parked bodies that an agent with gravity has failed to get past. Its plans keep clear of those, and of no
//! others, since most can be jumped over.

use glam::Vec2;

use crate::nav::side::Obstacle;
use crate::sim::world::{Agent, AgentId, DT, GoalKey, PreferredVelocity, TOUCHING, World};

/// Ticks of being held up by one body after which the agent plans round it, and after which it gives up.
const AVOID_AFTER: u16 = 90;
const GIVE_UP_AFTER: u16 = 270;

/// A parked body that has held the agent up.
struct Blocker {
    id: AgentId,
    pos: Vec2,
    radius: f32,
    /// The side of it on which the agent last stood.
    side: f32,
    /// For how long it has held the agent up.
    ticks: u16,
}

#[derive(Default)]
pub(super) struct Obstacles(Vec<Blocker>);

impl Obstacles {
    /// Notes what holds the agent up in this tick. True if its plans must keep clear of other bodies than before.
    pub fn update(&mut self, world: &World, agent: &Agent, preferred: &PreferredVelocity) -> bool {
        let before = self.avoided(agent).count();
        self.0.retain(|known| {
            let is_passed = known.ticks < AVOID_AFTER
                && agent.on_ground
                && (agent.pos.x - known.pos.x) * known.side < -agent.stats.radius - known.radius;
            !is_passed && world.agent(known.id).is_some_and(|it| it.is_parked() && it.pos == known.pos)
        });
        let has_forgotten = self.avoided(agent).count() != before;

        let (step, walk) = (agent.pos.x - agent.previous_pos.x, preferred.velocity.x);
        let is_stalled = agent.stuck.is_pressing() && agent.stuck.stalled > 0 && walk == 0.0;
        if agent.stats.solid && (is_stalled || step * walk < walk * walk * DT / 2.0) {
            world.each_parked(agent.pos, agent.stats.radius + 4.0 * TOUCHING, |other| {
                let side = (agent.pos.x - other.pos.x).signum();
                if other.id != agent.id && side * walk <= 0.0 && preferred.goal != Some(GoalKey::Agent(other.id)) {
                    match self.0.iter_mut().find(|known| known.id == other.id) {
                        Some(known) => known.ticks = known.ticks.saturating_add(1),
                        None => self.0.push(Blocker {
                            id: other.id,
                            pos: other.pos,
                            radius: other.stats.radius,
                            side,
                            ticks: 1,
                        }),
                    }
                }
            });
        }
        has_forgotten || self.avoided(agent).count() != before
    }

    pub fn avoided(&self, agent: &Agent) -> impl Iterator<Item = Obstacle> {
        let avoided = self.0.iter().filter(|known| known.ticks >= AVOID_AFTER);
        avoided.map(|known| Obstacle { pos: known.pos, reach: known.radius + agent.stats.radius - TOUCHING })
    }

    /// A body that it planned round still holds it up, as when it stands where a run-up must start.
    pub fn has_given_up(&self) -> bool {
        self.0.iter().any(|known| known.ticks >= GIVE_UP_AFTER)
    }

    /// Lets the agent try again, for another goal.
    pub fn renew(&mut self) {
        self.0.iter_mut().for_each(|known| known.ticks = known.ticks.min(AVOID_AFTER));
    }
}
