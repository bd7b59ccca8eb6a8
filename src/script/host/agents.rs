//! Every agent's mind, and whose turn it is.

use std::rc::Rc;

use fastrand::Rng;

use super::behaviour::Behaviour;
use super::chart::Chart;
use super::mind::Mind;
use super::settings::ResolvedSettings;
use crate::sim::{AgentId, IdMap};

/// What Lua that was typed in the window may do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// It is a watch, and must leave no trace in the run.
    Read,
    Write,
}

pub(crate) struct Agents {
    pub minds: IdMap<Mind>,
    /// Whose turn it is. Nobody's while files load and while a test runs.
    pub current: Option<AgentId>,
    /// Set while that turn is typed Lua, and not a script.
    pub console: Option<Access>,
    /// For [`Commands::keep_request`](crate::sim::Commands::keep_request), which is out of reach between ticks.
    pub kept_requests: Vec<(AgentId, bool)>,
    seed: u64,
    /// The random stream for when it is nobody's turn.
    rng: Rng,
}

impl Agents {
    pub fn new(seed: u64) -> Self {
        Self {
            minds: IdMap::default(),
            current: None,
            console: None,
            kept_requests: Vec::new(),
            seed,
            rng: Rng::with_seed(seed),
        }
    }

    /// Gives a new agent its mind, with a random stream of its own.
    pub fn add(&mut self, id: AgentId, behaviour: Rc<Behaviour>, settings: Rc<ResolvedSettings>) {
        self.minds.push(id, Mind::new(id, self.seed, behaviour, settings));
    }

    /// One of a script's agents, and the line of its state. It stands in when no line of the script is running.
    pub fn place_of(&self, chart: &Chart) -> (Option<AgentId>, Option<u32>) {
        let agent = self.minds.iter().find(|(_, mind)| mind.behaviour.chart.script == chart.script);
        agent.map_or((None, chart.states[0].line), |(id, mind)| {
            (Some(id), mind.behaviour.chart.states[mind.state()].line)
        })
    }

    #[inline]
    pub fn is_in_watch(&self) -> bool {
        self.console == Some(Access::Read)
    }

    /// The random stream of whoever is running.
    pub fn rng(&mut self) -> &mut Rng {
        match self.current.and_then(|id| self.minds.get_mut(id)) {
            Some(mind) => &mut mind.rng,
            None => &mut self.rng,
        }
    }
}
