//! Solid agents among each other.
//!
//! Pushing bodies apart is not enough for a crowd: those behind crush those in front, and doors jam. So an agent that
//! is on its way somewhere first gives way ([`manners`]), and pushing apart only clears up what overlap is left.

mod contacts;
mod headway;
mod manners;

use glam::Vec2;

use self::contacts::Contacts;
pub(super) use self::headway::Headway;
pub(super) use self::manners::Company;
use self::manners::Meeting;
use super::wish::Wish;
use super::{Agent, World};

/// Rounds of pushing apart in a tick. More make a crush stiffer.
const ROUNDS: usize = 2;
/// Tiles of overlap that are let be, so that a crowd comes to rest.
const SLACK: f32 = 0.001;

#[derive(Default)]
pub(super) struct Crowd {
    contacts: Contacts,
    /// By slot: what is left of each wish.
    velocities: Vec<Vec2>,
    /// The pairs of slots that push each other, and the share of their overlap by which the first one moves.
    pushing: Vec<(u32, u32, f32)>,
    /// By slot.
    shoves: Vec<Vec2>,
}

impl Crowd {
    /// Finds who is near whom, and what each can have of its wish.
    pub fn give_way(&mut self, world: &mut World, wishes: &[Wish]) {
        world.refresh_index();
        self.contacts.find(&world.index, wishes.len(), world.tick);
        self.velocities.clear();
        for (slot, wish) in wishes.iter().enumerate() {
            let mut neighbours = self.contacts.of(slot).peekable();
            let (velocity, company) = match neighbours.peek() {
                Some(_) => manners::give_way(world, wishes, slot, neighbours),
                None => (wish.velocity, Company::default()),
            };
            self.velocities.push(velocity);
            world.agents.values_mut()[slot].company = company;
        }

        let agents = world.agents.values();
        self.pushing.clear();
        self.pushing.extend(self.contacts.pairs().filter_map(|(a, b)| {
            let share = Meeting::of(agents, wishes, a as usize, b as usize).share_of_overlap()?;
            Some((a, b, share))
        }));
    }

    #[inline]
    pub fn velocity(&self, slot: usize) -> Vec2 {
        self.velocities[slot]
    }

    /// How far each slot must move, now that all have walked, to overlap the others less. One that `falls` can part
    /// from another only sideways.
    pub fn push_apart<F: Fn(&Agent) -> bool>(
        &mut self,
        agents: &[Agent],
        falls: F,
    ) -> impl Iterator<Item = (usize, Vec2)> + use<'_, F> {
        self.shoves.clear();
        self.shoves.resize(agents.len(), Vec2::ZERO);
        for _ in 0..ROUNDS {
            for &(a, b, share) in &self.pushing {
                let (a, b) = (a as usize, b as usize);
                let offset = (agents[b].pos - agents[a].pos) + (self.shoves[b] - self.shoves[a]);
                let reach = agents[a].traits.radius + agents[b].traits.radius;
                if offset.length_squared() < (reach - SLACK).powi(2) {
                    let direction = offset.try_normalize().unwrap_or_else(|| parting_direction(&agents[a], &agents[b]));
                    let is_sideways = falls(&agents[a]) || falls(&agents[b]);
                    let direction = if is_sideways { Vec2::X * direction.x.signum() } else { direction };
                    let overlap = direction * (reach - offset.length());
                    self.shoves[a] -= overlap * share;
                    self.shoves[b] += overlap * (1.0 - share);
                }
            }
        }
        for (shove, agent) in self.shoves.iter_mut().zip(agents).filter(|(shove, _)| **shove != Vec2::ZERO) {
            // A heap spreads out rather than bursts, but nobody outruns the push of what it walks into.
            *shove = shove.clamp_length_max(agent.traits.radius / 2.0 + agent.pos.distance(agent.previous_pos));
        }
        self.shoves.iter().copied().enumerate().filter(|&(_, shove)| shove != Vec2::ZERO)
    }
}

/// For two agents on the very same point: differs from pair to pair, and repeats from run to run.
fn parting_direction(a: &Agent, b: &Agent) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    Vec2::from_angle((a.id.0.wrapping_mul(7).wrapping_add(b.id.0) % 1024) as f32 * GOLDEN_ANGLE)
}
