//! Crowd simulation: local avoidance, and then separation of the bodies that still overlap.
//!
//! Pushing bodies apart is not enough for a crowd: those behind crush those in front, and doors jam. So an agent that
//! is on its way somewhere turns aside for those ahead ([`orca`]), and gives way to those that it meets all the same
//! ([`avoidance`]). Pushing apart only clears up what overlap is left.

mod agent;
mod avoidance;
mod constraints;
mod neighbours;
mod orca;

use glam::Vec2;

use self::agent::CrowdAgent;
use self::neighbours::Neighbours;
use super::Cores;
use crate::sim::world::{Agent, AgentId, ContactFlags, PreferredVelocity, World, remove_slots};
use crate::trig;

/// Rounds of pushing apart in a tick. More make a crush stiffer.
const ROUNDS: usize = 2;
/// Tiles of overlap that are ignored, so that a crowd comes to rest.
const SLACK: f32 = 0.001;

#[derive(Default)]
pub(in crate::sim) struct Crowd {
    neighbours: Neighbours,
    /// By slot, the last tick's.
    earlier_preferred: Vec<PreferredVelocity>,
    /// The slots of those who have looked ahead in this tick, and their new deflections.
    deflections: Vec<(usize, Vec2)>,
    /// The agents that have neighbours, as `neighbours` numbers them.
    crowd_agents: Vec<CrowdAgent>,
    /// By crowd agent: the allowed velocity, and the contacts.
    outcomes: Vec<(Vec2, ContactFlags)>,
    /// By crowd agent: where pushing apart has put it so far.
    positions: Vec<Vec2>,
}

impl Crowd {
    /// Finds the neighbours, and lets those whose turn it is look ahead. This needs nothing that is decided in this
    /// tick, so it can be done while the agents think.
    pub fn prepare(&mut self, world: &World) {
        self.neighbours.find(world);
        self.earlier_preferred.resize(world.agents.len(), PreferredVelocity::STILL);
        self.deflections.clear();
        self.deflections.extend(orca::deflections(world, &self.earlier_preferred));
    }

    /// Drops the state of the agents that are about to leave their slots.
    pub fn forget(&mut self, leaving: &[usize]) {
        remove_slots(&mut self.earlier_preferred, leaving);
    }

    /// Works out what [`Self::outcome`] answers.
    pub(super) fn avoid(&mut self, world: &mut World, preferred_velocities: &[PreferredVelocity], cores: Cores) {
        let Self { neighbours, earlier_preferred, deflections, crowd_agents, outcomes, .. } = self;
        earlier_preferred.copy_from_slice(preferred_velocities);
        for &(slot, deflection) in &*deflections {
            world.agents.values_mut()[slot].deflection = deflection;
        }
        cores.fill(crowd_agents, neighbours.count(), |number| {
            let slot = neighbours.slot_of(number);
            let (agent, preferred) = (&world.agents.values()[slot], &preferred_velocities[slot]);
            CrowdAgent::of(
                world,
                agent,
                &PreferredVelocity { velocity: orca::deflected(agent, preferred), ..*preferred },
            )
        });
        cores.fill(outcomes, crowd_agents.len(), |number| {
            let (me, near) = (&crowd_agents[number], neighbours.of(number).map(|other| &crowd_agents[other]));
            avoidance::avoid(&world.grids[me.grid], me, near)
        });
    }

    /// The velocity that the others allow an agent, and its contacts with them.
    #[inline]
    pub(super) fn outcome(&self, slot: usize, agent: &Agent, preferred: &PreferredVelocity) -> (Vec2, ContactFlags) {
        match self.neighbours.number_of(slot) {
            Some(number) => self.outcomes[number],
            None => (orca::deflected(agent, preferred), ContactFlags::default()),
        }
    }

    /// After all have moved, works out what [`Self::shove`] answers.
    pub(super) fn push_apart(&mut self, agents: &[Agent], cores: Cores) {
        let Self { neighbours, crowd_agents, positions, .. } = self;
        cores.fill(positions, crowd_agents.len(), |number| agents[neighbours.slot_of(number)].pos);
        for _ in 0..ROUNDS {
            for (a, b) in neighbours.pairs() {
                let (offset, first, second) = (positions[b] - positions[a], &crowd_agents[a], &crowd_agents[b]);
                let reach = first.radius + second.radius;
                if offset.length_squared() < (reach - SLACK).powi(2)
                    && let Some(share) = first.share_of_overlap(second)
                {
                    let direction = if first.has_gravity || second.has_gravity {
                        Vec2::X * offset.x.signum()
                    } else {
                        offset.try_normalize().unwrap_or_else(|| parting_direction(first.id, second.id))
                    };
                    let overlap = direction * (reach - offset.length());
                    positions[a] -= overlap * share;
                    positions[b] += overlap * (1.0 - share);
                }
            }
        }
    }

    /// The displacement that separates an agent from those that it overlaps, if there is one.
    #[inline]
    pub(super) fn shove(&self, slot: usize, agent: &Agent) -> Option<Vec2> {
        let position = self.positions[self.neighbours.number_of(slot)?];
        (position != agent.pos).then(|| {
            // A heap spreads out rather than bursts, but nobody outruns the push of what it walks into.
            let most = agent.stats.radius / 2.0 + agent.pos.distance(agent.previous_pos);
            (position - agent.pos).clamp_length_max(most)
        })
    }
}

/// For two agents on the very same point: differs from pair to pair, and repeats from run to run.
fn parting_direction(a: AgentId, b: AgentId) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    trig::direction((a.0.wrapping_mul(7).wrapping_add(b.0) % 1024) as f32 * GOLDEN_ANGLE)
}
