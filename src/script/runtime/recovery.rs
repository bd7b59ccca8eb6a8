//! Error recovery: a failure stops one agent or one script, the others go on, and the next good save restarts them.
//!
//! Only this file changes a mind's `stopped`. The engine's Lua keeps no copy, and asks through a hook.

use std::time::Instant;

use super::engine::Vm;
use super::{Scripts, memory};
use crate::diagnostic::{Diagnostic, Severity};
use crate::script::host::{Behaviour, Chart, Scope};
use crate::script::vm::failure::{Cause, Failure};
use crate::script::vm::guard::Trip;
use crate::sim::{AgentId, World};

/// A function of the bridge that loops over agents. Called again after a failure, it goes on with the next one.
type AgentLoop = fn(&Vm, &mut Scope<'_>, Instant) -> Result<(), Failure>;

/// Runs a loop to its end, and deals with each failure on the way. Returns the scripts that ran out of memory.
pub(super) fn run_to_the_end(vm: &Vm, scope: &mut Scope<'_>, agent_loop: AgentLoop) -> Vec<String> {
    let (mut deadline, mut out_of_memory) = (scope.host.budget.deadline(), Vec::new());
    while let Err(failure) = agent_loop(vm, scope, deadline) {
        if failure.cause == Cause::Limit(Trip::Time) {
            deadline = scope.host.budget.deadline();
        }
        finish_last_spawn(vm, scope);
        let agents = &mut scope.host.agents;
        let Some((id, mind)) = agents.current.take().and_then(|id| Some((id, agents.minds.get(id)?))) else {
            // It was no agent's turn, so it was the test's, which comes last.
            let (file, line) = &scope.host.probes.scenarios.running;
            let problem = failure.diagnostic(&scope.host.budget.limits, file, *line, None);
            scope.host.report.problem(None, problem);
            break;
        };
        if failure.cause == Cause::OutOfMemory {
            let script = mind.behaviour.chart.script.clone();
            out_of_memory.push(blame_for_memory(vm, scope, id, script, &failure));
        } else {
            report_and_stop(vm, scope, id, &failure);
        }
    }
    scope.host.agents.current = None;
    stop_heavy_users(vm, scope);
    out_of_memory
}

/// A limit can strike between the native `world.spawn` and the rest of its wrapper, and leave a mind half made.
pub(super) fn finish_last_spawn(vm: &Vm, scope: &mut Scope<'_>) {
    let last = scope.host.agents.minds.iter().next_back().map(|(id, mind)| (id, mind.behaviour.chart.clone()));
    if let Some((id, chart)) = last {
        vm.ensure_mind_added(scope, id, &chart.script);
    }
}

/// Memory ran out in the turn of `id`, an agent of `script`. Stops the script that is to blame, and returns its name.
fn blame_for_memory(vm: &Vm, scope: &mut Scope<'_>, id: AgentId, script: String, failure: &Failure) -> String {
    let blamed = match memory::largest_allocator(vm, scope).filter(|largest| largest.chart.script != script) {
        Some(largest) => {
            // This agent only took the last bytes. Its turn was cut short, so it enters its states again.
            stop_for_memory(vm, scope, &largest);
            vm.restart_minds(scope, &[id]);
            largest.chart.script.clone()
        }
        None => {
            report_and_stop(vm, scope, id, failure);
            script
        }
    };
    // What that script holds in locals is reclaimed only after the tick. Till then the others need room.
    vm.allow_more_memory(&scope.host.budget.limits);
    blamed
}

/// Reports an agent's failure. An error stops that agent; anything else stops all agents of its script, because each
/// would cost as much to fail.
fn report_and_stop(vm: &Vm, scope: &mut Scope<'_>, id: AgentId, failure: &Failure) {
    let Some(mind) = scope.host.agents.minds.get(id) else { return };
    let chart = mind.behaviour.chart.clone();
    let state = &chart.states[mind.state()];
    let name = scope.world.agent(id).map_or("an agent", |agent| &agent.name);
    let context = format!("{name} in state `{}`", state.name);
    let mut problem = failure.diagnostic(&scope.host.budget.limits, &chart.file, state.line, Some(context));

    if failure.cause != Cause::Error {
        scope.host.budget.reset_counts();
        if matches!(failure.cause, Cause::Limit(Trip::Count(_, "shapes"))) {
            scope.host.tick.drawing.shapes.clear();
        }
        stop_script(vm, scope, &chart.script, failure.cause == Cause::OutOfMemory);
    } else if let Some(again) = vm.retry_after_reload(scope, id) {
        let hint = format!("`{again}` is entered again, since its new `enter` may set what is missing");
        problem = Diagnostic { severity: Severity::Warning, ..problem.with_hint(hint) };
    } else {
        stop(vm, scope, &[id], false);
    }
    scope.host.report.problem(Some(id), problem);
}

fn stop_script(vm: &Vm, scope: &mut Scope<'_>, script: &str, clear_memory: bool) {
    let minds = scope.host.agents.minds.iter().filter(|(_, mind)| mind.behaviour.chart.script == script);
    let ids: Vec<AgentId> = minds.map(|(id, _)| id).collect();
    stop(vm, scope, &ids, clear_memory);
}

fn stop(vm: &Vm, scope: &mut Scope<'_>, ids: &[AgentId], clear_memory: bool) {
    for &id in ids {
        scope.host.agents.minds.get_mut(id).into_iter().for_each(|mind| mind.stopped = true);
    }
    vm.stop_minds(scope, ids, clear_memory);
}

fn stop_outside_its_turn(vm: &Vm, scope: &mut Scope<'_>, chart: &Chart, failure: &Failure) {
    let (agent, line) = scope.host.agents.place_of(chart);
    let problem = failure.diagnostic(&scope.host.budget.limits, &chart.file, line, None);
    scope.host.report.problem(agent, problem);
    stop_script(vm, scope, &chart.script, failure.cause == Cause::OutOfMemory);
}

fn stop_for_memory(vm: &Vm, scope: &mut Scope<'_>, Behaviour { chart, .. }: &Behaviour) {
    scope.host.report.out_of_memory.insert(chart.script.clone());
    stop_outside_its_turn(vm, scope, chart, &Failure::out_of_memory());
}

fn stop_heavy_users(vm: &Vm, scope: &mut Scope<'_>) {
    for (script, trip) in std::mem::take(&mut scope.host.budget.heavy_users) {
        let running =
            scope.host.agents.minds.iter().find(|(_, mind)| !mind.stopped && mind.behaviour.chart.script == script);
        if let Some(chart) = running.map(|(_, mind)| mind.behaviour.chart.clone()) {
            stop_outside_its_turn(vm, scope, &chart, &Failure::new(Cause::Limit(trip), String::new()));
        }
    }
}

impl Scripts {
    /// Stops a script that holds too much memory, and reclaims it. Call between ticks.
    pub fn check_memory(&mut self, world: &World) {
        let mut out_of_memory = std::mem::take(&mut self.out_of_memory);
        let scope = &mut self.host.between_ticks(world);
        if out_of_memory.is_empty()
            && let Some(largest) = self.memory_monitor.check(&self.vm, scope)
        {
            stop_for_memory(&self.vm, scope, &largest);
            out_of_memory.push(largest.chart.script.clone());
        }
        if !out_of_memory.is_empty() {
            let files = out_of_memory
                .iter()
                .filter_map(|script| Some(self.host.program.behaviours.get(script)?.chart.file.to_string()));
            self.reclaim(world, files.collect());
        }
    }

    /// Restarts the agents that errors stopped, and forgets those errors.
    pub fn restart_stopped(&mut self, world: &World) {
        self.host.report.clear_problems();
        let mut ids = Vec::new();
        for (id, mind) in self.host.agents.minds.iter_mut() {
            if mind.stopped && !mind.behaviour.missing {
                mind.stopped = false;
                ids.push(id);
            }
        }
        self.vm.restart_minds(&mut self.host.between_ticks(world), &ids);
        self.fill_memories(world);
    }
}
