//! Agent ids, and a dense map from them to values.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names an agent for a whole run. Ids count from 1 in the order of spawning, and are never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId(pub u32);

impl AgentId {
    /// The player, who is spawned first.
    pub const PLAYER: Self = Self(1);
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One value for each agent, packed in id order. A value's place in that order is its slot.
#[derive(Clone, Debug)]
pub(crate) struct IdMap<T> {
    ids: Vec<AgentId>,
    values: Vec<T>,
    /// The slot to try first for an id, by its low bits. Its length is 0 or a power of two.
    guesses: Vec<u32>,
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self { ids: Vec::new(), values: Vec::new(), guesses: Vec::new() }
    }
}

impl<T> IdMap<T> {
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub fn slot(&self, id: AgentId) -> Option<usize> {
        let guess = *self.guesses.get(self.place_of(id))? as usize;
        if self.ids.get(guess) == Some(&id) { Some(guess) } else { self.search(id) }
    }

    #[cold]
    fn search(&self, id: AgentId) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    #[inline]
    fn place_of(&self, id: AgentId) -> usize {
        id.0 as usize & self.guesses.len().wrapping_sub(1)
    }

    /// Of two ids with the same low bits, the older gets the guess: it may be the player's.
    fn renew_guesses(&mut self) {
        self.guesses.resize(self.guesses.len().max((2 * self.ids.len()).next_power_of_two()), 0);
        for slot in (0..self.ids.len()).rev() {
            let place = self.place_of(self.ids[slot]);
            self.guesses[place] = slot as u32;
        }
    }

    #[inline]
    pub fn get(&self, id: AgentId) -> Option<&T> {
        self.slot(id).map(|slot| &self.values[slot])
    }

    #[inline]
    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut T> {
        self.slot(id).map(|slot| &mut self.values[slot])
    }

    /// `id` must be above every id in the map.
    pub fn push(&mut self, id: AgentId, value: T) {
        debug_assert!(self.ids.last().is_none_or(|&last| last < id));
        self.ids.push(id);
        let place = self.place_of(id);
        if 2 * self.ids.len() > self.guesses.len() {
            self.renew_guesses();
        } else if self.ids.get(self.guesses[place] as usize).is_none_or(|&older| self.place_of(older) != place) {
            self.guesses[place] = self.ids.len() as u32 - 1;
        }
        make_room(&mut self.values, self.ids.len());
        self.values.push(value);
    }

    pub fn retain(&mut self, mut keep: impl FnMut(AgentId, &mut T) -> bool) {
        let (mut seen, mut kept) = (0, 0);
        self.values.retain_mut(|value| {
            let id = self.ids[seen];
            let stays = keep(id, value);
            self.ids[kept] = id;
            seen += 1;
            kept += usize::from(stays);
            stays
        });
        self.ids.truncate(kept);
        self.renew_guesses();
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (AgentId, &T)> {
        self.ids.iter().copied().zip(&self.values)
    }

    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (AgentId, &mut T)> {
        self.ids.iter().copied().zip(&mut self.values)
    }

    /// By slot.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}

/// Lets a list with an entry for each agent hold `len` of them. It grows by an eighth, since doubling would leave
/// nearly half of a horde's memory unused.
pub(in crate::sim) fn make_room<T>(list: &mut Vec<T>, len: usize) {
    if len > list.capacity() {
        list.reserve_exact(len.max(list.capacity() + list.capacity() / 8 + 8) - list.len());
    }
}

/// Takes `slots`, which are in order, out of a list with an entry for each agent.
pub(in crate::sim) fn remove_slots<T>(list: &mut Vec<T>, slots: &[usize]) {
    let (mut slots, mut indices) = (slots.iter().copied().peekable(), 0..);
    list.retain(|_| slots.next_if_eq(&indices.next().unwrap_or_default()).is_none());
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn it_agrees_with_a_plain_map_through_any_churn() {
        let (mut map, mut plain, mut rng) = (IdMap::default(), BTreeMap::new(), fastrand::Rng::with_seed(1));
        for last in 1..600 {
            map.push(AgentId(last), last);
            plain.insert(last, last);
            if rng.u8(..4) == 0 {
                // Some stay for good, and so come to share their low bits with newcomers.
                plain.retain(|id, _| id % 32 == 1 || rng.bool());
                map.retain(|id, _| plain.contains_key(&id.0));
            }
            assert!((0..last + 9).all(|id| map.get(AgentId(id)) == plain.get(&id)));
        }
    }
}
