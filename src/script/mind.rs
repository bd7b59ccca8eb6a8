//! The part of an agent's mind that native functions use. Its state machine is in `lua/machine.lua`.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use fastrand::Rng;
use glam::Vec2;

use super::behaviour::Behaviour;
use super::chart::Status;
use super::profile::Profile;
use super::raw::Anchor;
use crate::sim::AgentId;

/// Changes of state, and events, that the inspector can show for each agent.
const HISTORY: usize = 16;
/// Agents whose last sighting is remembered; past that, the oldest is forgotten.
const MOST_SIGHTINGS: usize = 1024;
const MOST_COOLDOWNS: usize = 1024;

pub(super) struct Mind {
    pub profile: Rc<Profile>,
    pub behaviour: Rc<Behaviour>,
    pub memory: Anchor,
    /// The innermost active state, and the tick on which it was entered.
    pub state: usize,
    pub since: u32,
    pub stopped: bool,
    pub rng: Rng,
    pub wander_heading: Option<f32>,
    /// In id order.
    sightings: Vec<Sighting>,
    cooldowns: Vec<Cooldown>,
    pub history: VecDeque<Change>,
    pub events: VecDeque<(u32, String)>,
}

#[derive(Clone, Copy)]
pub(super) struct Sighting {
    of: AgentId,
    pub pos: Vec2,
    pub tick: u32,
}

struct Cooldown {
    name: Box<str>,
    started: u32,
    length: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub tick: u32,
    pub from: Arc<str>,
    pub to: Arc<str>,
    /// The transition that was taken, if it was one and the script has not changed since.
    pub rule: Option<usize>,
}

impl Mind {
    pub fn new(id: AgentId, seed: u64, behaviour: Rc<Behaviour>, profile: Rc<Profile>) -> Self {
        Self {
            stopped: behaviour.missing,
            profile,
            behaviour,
            memory: Anchor::default(),
            state: 0,
            since: 0,
            rng: Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(&id.0.to_le_bytes(), seed)),
            wander_heading: None,
            sightings: Vec::new(),
            cooldowns: Vec::new(),
            history: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    pub fn status(&self) -> Status<'_> {
        Status { chart: &self.behaviour.chart, state: self.state, stopped: self.stopped }
    }

    pub fn sighting(&self, of: AgentId) -> Option<Sighting> {
        self.sightings.binary_search_by_key(&of, |seen| seen.of).ok().map(|index| self.sightings[index])
    }

    pub fn note_sighting(&mut self, of: AgentId, pos: Vec2, tick: u32) {
        match self.sightings.binary_search_by_key(&of, |seen| seen.of) {
            Ok(index) => self.sightings[index] = Sighting { of, pos, tick },
            Err(index) => self.sightings.insert(index, Sighting { of, pos, tick }),
        }
        if self.sightings.len() > MOST_SIGHTINGS {
            let oldest = (0..self.sightings.len()).min_by_key(|&index| self.sightings[index].tick);
            self.sightings.remove(oldest.unwrap_or(0));
        }
    }

    /// Whether `length` ticks have passed since this last returned true for `name`.
    pub fn cool_down(&mut self, name: &str, length: u32, now: u32) -> Result<bool, String> {
        if let Some(known) = self.cooldowns.iter_mut().find(|known| *known.name == *name) {
            let ready = now - known.started >= length;
            known.length = length;
            if ready {
                known.started = now;
            }
            return Ok(ready);
        }
        if self.cooldowns.len() >= MOST_COOLDOWNS {
            self.cooldowns.retain(|known| now - known.started < known.length);
        }
        if self.cooldowns.len() >= MOST_COOLDOWNS {
            return Err(format!("an agent can have {MOST_COOLDOWNS} cooldowns running; use the same name each time"));
        }
        self.cooldowns.push(Cooldown { name: name.into(), started: now, length });
        Ok(true)
    }

    pub fn note_change(&mut self, change: Change) {
        push_capped(&mut self.history, change);
    }

    pub fn note_event(&mut self, tick: u32, text: String) {
        push_capped(&mut self.events, (tick, text));
    }

    /// Whether the whole history is two states swapping on every tick.
    pub fn flickers(&self) -> bool {
        let mut pairs = self.history.iter().zip(self.history.iter().skip(1)).rev();
        self.history.len() == HISTORY
            && pairs.all(|(earlier, later)| {
                later.tick - earlier.tick <= 1 && later.to == earlier.from && later.to != later.from
            })
            && self.history[0].tick != self.history[HISTORY - 1].tick
    }
}

fn push_capped<T>(list: &mut VecDeque<T>, item: T) {
    if list.len() == HISTORY {
        list.pop_front();
    }
    list.push_back(item);
}
