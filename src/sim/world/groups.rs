//! Groups: the agents of one kind and team. A query tests each group once, and not each agent.

use std::sync::Arc;

use super::{Agent, Life};

/// The living and the dead of a group have a bit each in a [`GroupSet`].
pub(super) const BITS: usize = 128;
/// The group of all agents whose kind and team came after the others were taken.
const MIXED: usize = BITS / 2 - 1;

/// Each group's kind and team. A group keeps its number for the whole run.
#[derive(Default)]
pub(super) struct Groups(Vec<(Arc<str>, Arc<str>)>);

#[derive(Clone, Copy)]
pub(crate) struct GroupSet {
    bits: u128,
    /// Otherwise it also holds agents of other kinds and teams than were asked for.
    pub is_exact: bool,
    /// It leaves out no kind or team.
    pub(super) is_all: bool,
}

impl Groups {
    pub fn number_for(&mut self, agent: &Agent) -> u8 {
        let known = self.0.iter().position(|(kind, team)| *kind == agent.kind && *team == agent.stats.team);
        let number = known.unwrap_or(self.0.len());
        if number == self.0.len() && number < MIXED {
            self.0.push((agent.kind.clone(), agent.stats.team.clone()));
        }
        number as u8
    }

    #[inline]
    pub fn select(&self, alive: bool, accepts: impl Fn(&str, &str) -> bool) -> GroupSet {
        let is_exact = self.0.len() < MIXED;
        let mut groups = u128::from(!is_exact) << (2 * MIXED);
        let mut is_all = true;
        for (number, (kind, team)) in self.0.iter().enumerate() {
            if accepts(kind, team) {
                groups |= 1 << (2 * number);
            } else {
                is_all = false;
            }
        }
        GroupSet { bits: groups << u8::from(!alive), is_exact, is_all: is_all && alive }
    }
}

impl GroupSet {
    #[inline]
    pub(super) fn contains(&self, bit: u8) -> bool {
        [self.bits as u64, (self.bits >> 64) as u64][usize::from(bit >= 64)] >> (bit % 64) & 1 == 1
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = usize> + use<> {
        let rest = std::iter::successors(Some(self.bits), |bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }
}

impl Agent {
    /// Its bit in a [`GroupSet`].
    #[inline]
    pub(super) fn group_bit(&self) -> u8 {
        2 * self.group + u8::from(self.life != Life::Alive)
    }
}
