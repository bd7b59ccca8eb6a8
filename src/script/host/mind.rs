//! The part of an agent's mind that native functions use. Its state machine is in `runtime/lua/machine.lua`.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use fastrand::Rng;
use glam::Vec2;

use super::behaviour::Behaviour;
use super::chart::{Chart, Status};
use super::explanation::Ending;
use super::settings::ResolvedSettings;
use crate::script::vm::raw::Anchor;
use crate::sim::AgentId;

/// Changes of state, and events, that the inspector can show for each agent.
const HISTORY: usize = 16;
/// Agents whose last sighting is remembered; past that, the oldest is forgotten.
const MAX_SIGHTINGS: usize = 1024;
const MAX_COOLDOWNS: usize = 1024;

pub(crate) struct Mind {
    pub settings: Rc<ResolvedSettings>,
    pub behaviour: Rc<Behaviour>,
    pub memory: Anchor,
    /// Read-only copies of what the state machine owns. See [`Mind::publish_state`].
    state: usize,
    since: u32,
    /// An error has stopped it, or its script has never loaded.
    pub stopped: bool,
    /// The script that spawned it, if one did.
    pub spawner: Option<Arc<Chart>>,
    pub rng: Rng,
    pub wander_heading: Option<f32>,
    /// In id order.
    sightings: Vec<Sighting>,
    cooldowns: Vec<Cooldown>,
    pub history: VecDeque<Change>,
    pub events: VecDeque<(u32, String)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Sighting {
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
    /// `None` for `change_state` and for a reload.
    pub cause: Option<Cause>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    Transition(usize),
    /// One that the script no longer has.
    ChangedTransition,
    /// A list started, and picked its first entry.
    Picked,
    /// An entry ended.
    Ended(Ending),
}

impl Change {
    pub fn transition(&self) -> Option<usize> {
        if let Some(Cause::Transition(index)) = self.cause { Some(index) } else { None }
    }

    /// Whether a list went on by itself, as it may do on every tick.
    fn is_progress(&self) -> bool {
        matches!(self.cause, Some(Cause::Picked | Cause::Ended(Ending::Succeeded | Ending::Failed | Ending::TimedOut)))
    }
}

impl Mind {
    pub fn new(id: AgentId, seed: u64, behaviour: Rc<Behaviour>, settings: Rc<ResolvedSettings>) -> Self {
        Self {
            stopped: behaviour.missing,
            settings,
            behaviour,
            memory: Anchor::default(),
            state: 0,
            since: 0,
            rng: Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(&id.0.to_le_bytes(), seed)),
            spawner: None,
            wander_heading: None,
            sightings: Vec::new(),
            cooldowns: Vec::new(),
            history: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    /// The innermost active state.
    #[inline]
    pub fn state(&self) -> usize {
        self.state
    }

    /// The tick on which that state was entered.
    #[inline]
    pub fn since(&self) -> u32 {
        self.since
    }

    /// Takes the copy that the state machine sends with every change of state, since native functions cannot ask Lua.
    pub fn publish_state(&mut self, state: usize, since: u32) {
        (self.state, self.since) = (state, since);
        self.behaviour.reached_states[state].set(true);
    }

    /// Drops every index into the old chart. The state machine must then publish a state of the new one.
    pub fn set_behaviour(&mut self, behaviour: Rc<Behaviour>) {
        for change in &mut self.history {
            if let Some(index) = change.transition() {
                let same = behaviour.chart.counterpart(&self.behaviour.chart, index);
                change.cause = Some(same.map_or(Cause::ChangedTransition, Cause::Transition));
            }
        }
        (self.behaviour, self.state) = (behaviour, 0);
    }

    pub fn status(&self) -> Status<'_> {
        Status { chart: &self.behaviour.chart, state: self.state, stopped: self.stopped }
    }

    /// Whether a `before_damage` may want to see a hit on it.
    pub fn sees_hits(&self) -> bool {
        self.behaviour.has_before_damage && !self.stopped
    }

    pub fn sighting(&self, of: AgentId) -> Option<Sighting> {
        self.sightings.binary_search_by_key(&of, |seen| seen.of).ok().map(|index| self.sightings[index])
    }

    pub fn note_sighting(&mut self, of: AgentId, pos: Vec2, tick: u32) {
        match self.sightings.binary_search_by_key(&of, |seen| seen.of) {
            Ok(index) => self.sightings[index] = Sighting { of, pos, tick },
            Err(index) => self.sightings.insert(index, Sighting { of, pos, tick }),
        }
        if self.sightings.len() > MAX_SIGHTINGS {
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
        if self.cooldowns.len() >= MAX_COOLDOWNS {
            self.cooldowns.retain(|known| now - known.started < known.length);
        }
        if self.cooldowns.len() >= MAX_COOLDOWNS {
            return Err(format!("an agent can have {MAX_COOLDOWNS} cooldowns running; use the same name each time"));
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
                later.tick - earlier.tick <= 1
                    && later.to == earlier.from
                    && later.to != later.from
                    && !later.is_progress()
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
