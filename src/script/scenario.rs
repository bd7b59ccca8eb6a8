//! Scenario tests, as their files declare them.

use std::sync::Arc;

use super::Scripts;
use super::host::Cx;
use super::raw::{Anchor, Val};
use crate::diagnostic::Diagnostic;
use crate::project::Value;
use crate::sim::World;

/// In one file.
const MOST_TESTS: usize = 10_000;

#[derive(Clone, Debug)]
pub(crate) struct Scenario {
    pub name: String,
    pub line: Option<u32>,
    pub map: Option<String>,
    pub tiles: Option<String>,
    pub legend: Vec<(String, Value)>,
    pub gravity: f32,
    pub seed: Option<u64>,
    pub set: Vec<(String, Value)>,
    /// Ticks.
    pub timeout: u32,
}

#[derive(Default)]
pub(super) struct Scenarios {
    declared: Vec<(Scenario, Anchor)>,
    /// The file and line of the test that runs, for an error that has no place of its own.
    pub running: (String, Option<u32>),
    passed: bool,
}

impl Scenarios {
    pub fn declare(&mut self, scenario: Scenario, body: Anchor) -> Result<(), String> {
        if self.declared.len() == MOST_TESTS {
            return Err(format!("a file can have {MOST_TESTS} tests"));
        }
        self.declared.push((scenario, body));
        Ok(())
    }
}

/// `test_passed()`
pub(super) fn passed(cx: &mut Cx<'_>) -> Result<usize, String> {
    cx.host.scenarios.passed = true;
    Ok(0)
}

/// `test_body(index)`
pub(super) fn body(cx: &mut Cx<'_>) -> Result<usize, String> {
    match cx.stack.get(1).as_number().and_then(|index| cx.host.scenarios.declared.get(index as usize)) {
        Some((_, body)) => cx.stack.push_anchored(*body),
        None => cx.stack.push(Val::Nil),
    }
    Ok(1)
}

/// Which of a behaviour's states and transitions have been reached, in its chart's order.
pub(crate) struct Coverage {
    pub chart: Arc<super::Chart>,
    pub states: Vec<bool>,
    pub rules: Vec<bool>,
}

impl Scripts {
    /// Runs a file of tests, and returns what it declares.
    pub fn read_tests(&mut self, world: &World, path: &str, text: &Arc<str>) -> Result<Vec<Scenario>, Vec<Diagnostic>> {
        self.host.scenarios = Scenarios::default();
        self.library.run_tests_file(&self.vm, &mut self.host.between_ticks(world), path, text)?;
        Ok(self.host.scenarios.declared.iter().map(|(scenario, _)| scenario.clone()).collect())
    }

    /// Starts one of the tests that `read_tests` last found in `path`.
    pub fn start_test(&mut self, world: &World, path: &str, index: usize) {
        let Some((scenario, _)) = self.host.scenarios.declared.get(index) else { return };
        self.host.scenarios.running = (path.to_owned(), scenario.line);
        self.vm.call::<()>(&mut self.host.between_ticks(world), &self.vm.minds, "direct", index);
    }

    /// The line that the running test waits on.
    pub fn test_line(&mut self, world: &World) -> Option<u32> {
        let file = self.host.scenarios.running.0.clone();
        self.vm.call(&mut self.host.between_ticks(world), &self.vm.minds, "director_line", file)
    }

    pub fn test_has_passed(&self) -> bool {
        self.host.scenarios.passed
    }

    pub fn coverage(&self) -> impl Iterator<Item = Coverage> {
        let flags = |cells: &[std::cell::Cell<bool>]| cells.iter().map(|cell| cell.get()).collect();
        self.host.behaviours.values().map(move |behaviour| Coverage {
            chart: behaviour.chart.clone(),
            states: flags(&behaviour.reached_states),
            rules: flags(&behaviour.taken_rules),
        })
    }
}
