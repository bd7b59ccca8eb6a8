//! A behaviour's states and transitions, without their code.

use std::sync::Arc;

use crate::sim::Color;

#[derive(Debug, PartialEq)]
pub(crate) struct Chart {
    pub script: String,
    pub file: Arc<str>,
    /// Parents come before their children; the first is the behaviour itself.
    pub states: Vec<StateInfo>,
    /// Each state's transitions stand together, in written order.
    pub rules: Vec<RuleInfo>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct StateInfo {
    pub name: Arc<str>,
    pub parent: Option<usize>,
    pub initial: Option<usize>,
    pub color: Option<Color>,
    pub line: Option<u32>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct RuleInfo {
    pub from: usize,
    pub to: usize,
    /// Such as `on noise`, `after 2` or `when`.
    pub label: String,
    pub file: Arc<str>,
    pub line: Option<u32>,
}

impl Chart {
    /// `state` and the states round it, innermost first.
    pub fn ancestry(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| self.states[state].parent)
    }

    /// The states that are active when `state` is, outermost first.
    pub fn path(&self, state: usize) -> Vec<usize> {
        let mut path: Vec<usize> = self.ancestry(state).collect();
        path.reverse();
        path
    }

    /// The colour of `state`, or of the nearest state round it that has one.
    pub fn color(&self, state: usize) -> Option<Color> {
        self.ancestry(state).find_map(|state| self.states[state].color)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.state_names().position(|known| known == name).map(|index| index + 1)
    }

    pub fn state_names(&self) -> impl Iterator<Item = &str> {
        self.states[1..].iter().map(|state| &*state.name)
    }
}

/// Where an agent is in its behaviour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Status<'a> {
    pub chart: &'a Arc<Chart>,
    /// The innermost active state.
    pub state: usize,
    /// An error has stopped it.
    pub stopped: bool,
}

impl<'a> Status<'a> {
    pub fn name(&self) -> &'a Arc<str> {
        &self.chart.states[self.state].name
    }

    pub fn color(&self) -> Option<Color> {
        self.chart.color(self.state)
    }
}
