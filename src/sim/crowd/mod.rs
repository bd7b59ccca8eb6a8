//! Solid agents among each other.
//!
//! Pushing bodies apart is not enough for a crowd: those behind crush those in front, and doors jam. So an agent that
//! is on its way somewhere first gives way ([`manners`]), and pushing apart only clears up what overlap is left.

mod contacts;
mod headway;
mod limits;
mod manners;
mod member;

use glam::Vec2;

use self::contacts::Contacts;
pub(super) use self::headway::Headway;
pub(super) use self::manners::Company;
use self::member::Member;
use super::id_map::make_room;
use super::wish::Wish;
use super::{Agent, AgentId, World};

/// Rounds of pushing apart in a tick. More make a crush stiffer.
const ROUNDS: usize = 2;
/// Tiles of overlap that are let be, so that a crowd comes to rest.
const SLACK: f32 = 0.001;

#[derive(Default)]
pub(super) struct Crowd {
    contacts: Contacts,
    /// The agents that have neighbours, as `contacts` numbers them.
    members: Vec<Member>,
    /// By slot: what is left of each wish, and who is the cause.
    outcomes: Vec<(Vec2, Company)>,
    /// By member: where pushing apart has put it so far.
    positions: Vec<Vec2>,
}

impl Crowd {
    /// Finds who is near whom, and by slot, what each can have of its wish.
    pub fn give_way(&mut self, world: &World, wishes: &[Wish]) -> &[(Vec2, Company)] {
        let Self { contacts, members, outcomes, .. } = self;
        contacts.find(&world.index, world.tick);
        members.clear();
        make_room(members, contacts.slots().len());
        members.extend(contacts.slots().map(|slot| Member::of(world, &world.agents.values()[slot], &wishes[slot])));

        outcomes.clear();
        outcomes.extend(wishes.iter().map(|wish| (wish.velocity, Company::default())));
        for (number, slot) in contacts.slots().enumerate() {
            let neighbours = contacts.of(number).map(|other| &members[other]);
            outcomes[slot] = manners::give_way(&world.grid, &members[number], neighbours);
        }
        outcomes
    }

    /// Now that all have walked, has `shove` move the agents that overlap others.
    pub fn push_apart(&mut self, agents: &mut [Agent], mut shove: impl FnMut(&mut Agent, Vec2)) {
        let Self { contacts, members, positions, .. } = self;
        positions.clear();
        positions.extend(contacts.slots().map(|slot| agents[slot].pos));
        for _ in 0..ROUNDS {
            for (a, b) in contacts.pairs() {
                let (offset, first, second) = (positions[b] - positions[a], &members[a], &members[b]);
                let reach = first.radius + second.radius;
                if offset.length_squared() < (reach - SLACK).powi(2)
                    && let Some(share) = first.share_of_overlap(second)
                {
                    let direction = if first.is_grounded || second.is_grounded {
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
        for (slot, &position) in contacts.slots().zip(&*positions) {
            let agent = &mut agents[slot];
            if position != agent.pos {
                // A heap spreads out rather than bursts, but nobody outruns the push of what it walks into.
                let most = agent.traits.radius / 2.0 + agent.pos.distance(agent.previous_pos);
                shove(agent, (position - agent.pos).clamp_length_max(most));
            }
        }
    }
}

/// For two agents on the very same point: differs from pair to pair, and repeats from run to run.
fn parting_direction(a: AgentId, b: AgentId) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    Vec2::from_angle((a.0.wrapping_mul(7).wrapping_add(b.0) % 1024) as f32 * GOLDEN_ANGLE)
}
