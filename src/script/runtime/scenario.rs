//! Runs scenario tests, and tells which states and transitions they reached.

use std::sync::Arc;

use super::Scripts;
use crate::diagnostic::Diagnostic;
use crate::script::host::{Chart, Cx, Scenario, Scenarios};
use crate::script::vm::raw::Val;
use crate::sim::World;

/// A hook: the running test's body has returned.
pub(super) fn passed(cx: &mut Cx<'_>) {
    cx.host.probes.scenarios.passed = true;
}

/// A hook: the function that a test was declared with.
pub(super) fn body<'a>(cx: &mut Cx<'a>, index: usize) -> Option<Val<'a>> {
    cx.host.probes.scenarios.declared.get(index).map(|(_, body)| cx.stack.anchored(body))
}

/// Which of a behaviour's states and transitions have been reached, in its chart's order.
pub(crate) struct Coverage {
    pub chart: Arc<Chart>,
    pub states: Vec<bool>,
    pub transitions: Vec<bool>,
}

impl Scripts {
    /// Runs a file of tests, and returns what it declares.
    pub fn read_tests(&mut self, world: &World, path: &str, text: &Arc<str>) -> Result<Vec<Scenario>, Vec<Diagnostic>> {
        self.host.probes.scenarios = Scenarios::default();
        self.library.run_tests_file(&self.vm, &mut self.host.between_ticks(world), path, text)?;
        Ok(self.host.probes.scenarios.declared.iter().map(|(scenario, _)| scenario.clone()).collect())
    }

    /// Starts one of the tests that `read_tests` last found in `path`.
    pub fn start_test(&mut self, world: &World, path: &str, index: usize) {
        let Some((scenario, _)) = self.host.probes.scenarios.declared.get(index) else { return };
        self.host.probes.scenarios.running = (path.to_owned(), scenario.line);
        self.vm.start_test(&mut self.host.between_ticks(world), index);
    }

    /// The line that the running test waits on.
    pub fn test_line(&mut self, world: &World) -> Option<u32> {
        let file = self.host.probes.scenarios.running.0.clone();
        self.vm.test_line(&mut self.host.between_ticks(world), &file)
    }

    pub fn test_has_passed(&self) -> bool {
        self.host.probes.scenarios.passed
    }

    pub fn coverage(&self) -> impl Iterator<Item = Coverage> {
        let flags = |cells: &[std::cell::Cell<bool>]| cells.iter().map(|cell| cell.get()).collect();
        self.host.program.behaviours.values().map(move |behaviour| Coverage {
            chart: behaviour.chart.clone(),
            states: flags(&behaviour.reached_states),
            transitions: flags(&behaviour.taken_transitions),
        })
    }
}
