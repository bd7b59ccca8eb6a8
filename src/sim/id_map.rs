use std::fmt;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Names an agent for a whole run. Ids count from 1 in the order of spawning, and are never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId(pub(crate) u32);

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
    slots: FxHashMap<AgentId, u32>,
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self { ids: Vec::new(), values: Vec::new(), slots: FxHashMap::default() }
    }
}

impl<T> IdMap<T> {
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub fn slot(&self, id: AgentId) -> Option<usize> {
        // Right until an older agent is removed, and so always right for the player.
        let guess = (id.0 as usize).wrapping_sub(1);
        if self.ids.get(guess) == Some(&id) { Some(guess) } else { self.slots.get(&id).map(|&slot| slot as usize) }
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
        self.slots.insert(id, self.ids.len() as u32);
        self.ids.push(id);
        make_room(&mut self.values, self.ids.len());
        self.values.push(value);
    }

    pub fn retain(&mut self, mut keep: impl FnMut(AgentId, &mut T) -> bool) {
        let (mut seen, mut kept) = (0, 0);
        self.values.retain_mut(|value| {
            let id = self.ids[seen];
            let stays = keep(id, value);
            if !stays {
                self.slots.remove(&id);
            } else if kept != seen {
                self.ids[kept] = id;
                self.slots.insert(id, kept as u32);
            }
            seen += 1;
            kept += usize::from(stays);
            stays
        });
        self.ids.truncate(kept);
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
pub(super) fn make_room<T>(list: &mut Vec<T>, len: usize) {
    if len > list.capacity() {
        list.reserve_exact(len.max(list.capacity() + list.capacity() / 8 + 8) - list.len());
    }
}
