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
    pub transitions: Vec<TransitionInfo>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct StateInfo {
    pub name: Arc<str>,
    pub parent: Option<usize>,
    pub initial: Option<usize>,
    pub color: Option<Color>,
    pub file: Arc<str>,
    pub line: Option<u32>,
    /// Its children are the entries of such a list.
    pub list: Option<List>,
    /// An entry's `when`, `score` and `weight`, where those are functions.
    pub excerpts: Vec<Excerpt>,
}

/// The source of a function that decides something.
#[derive(Debug, PartialEq)]
pub(crate) struct Excerpt {
    /// What the script gave it as, such as `when`.
    pub key: &'static str,
    /// `None` if it is written in place.
    pub name: Option<String>,
    /// The first lines of its body.
    pub source: String,
    pub file: Arc<str>,
    pub line: u32,
}

/// The kinds of list that behaviour trees are made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum List {
    Selector,
    Sequence,
    Utility,
    Random,
}

impl List {
    pub const ALL: [Self; 4] = [Self::Selector, Self::Sequence, Self::Utility, Self::Random];

    /// The key that a script writes it under.
    pub fn key(self) -> &'static str {
        match self {
            Self::Selector => "selector",
            Self::Sequence => "sequence",
            Self::Utility => "utility",
            Self::Random => "random",
        }
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct TransitionInfo {
    pub from: usize,
    pub to: usize,
    /// Such as `on noise`, `after 2` or `when`.
    pub label: String,
    pub when: Option<Excerpt>,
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

    /// The states directly within `state`, in written order.
    pub fn children(&self, state: usize) -> impl Iterator<Item = usize> {
        (state + 1..self.states.len()).filter(move |&child| self.states[child].parent == Some(state))
    }

    pub fn has_lists(&self) -> bool {
        self.states.iter().any(|state| state.list.is_some())
    }

    /// The kind of list that `state` is an entry of, if it is one.
    pub fn listed_in(&self, state: usize) -> Option<List> {
        self.states[self.states[state].parent?].list
    }

    /// The colour of `state`, or of the nearest state round it that has one.
    pub fn color(&self, state: usize) -> Option<Color> {
        self.ancestry(state).find_map(|state| self.states[state].color)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.state_names().position(|known| known == name).map(|index| index + 1)
    }

    /// The transition that stands for one of an `older` chart's: the only one between the same states with its label.
    pub fn counterpart(&self, older: &Chart, transition: usize) -> Option<usize> {
        fn outline(chart: &Chart, index: usize) -> [&str; 3] {
            let TransitionInfo { from, to, label, .. } = &chart.transitions[index];
            [&chart.states[*from].name, &chart.states[*to].name, label]
        }
        let mut same = (0..self.transitions.len()).filter(|&index| outline(self, index) == outline(older, transition));
        same.next().filter(|_| same.next().is_none())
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
}
