//! Finds the script that holds too much memory, stops it, and wins the memory back.
//!
//! Luau bills every allocation to a category, and a table's growth to the category that it was made under. Each file
//! has one, for its top level and its agents' turns, and `world.shared` has another.

use std::rc::Rc;

use super::Scripts;
use super::behaviour::Behaviour;
use super::failure::Failure;
use super::host::{Cx, Scope};
use super::raw::Anchor;
use super::tick::stop_script;
use super::vm::Vm;
use crate::sim::World;

pub(super) const ENGINE_CATEGORY: u8 = 0;
const SHARED_CATEGORY: u8 = 1;
pub(super) const FIRST_FILE_CATEGORY: u8 = 2;

/// An empty `world.shared`.
pub(super) fn new_shared(cx: &mut Cx<'_>) -> Anchor {
    cx.stack.bill_memory_to(SHARED_CATEGORY);
    let shared = cx.stack.new_table(0).anchor();
    cx.stack.bill_memory_to(ENGINE_CATEGORY);
    shared
}

/// Bytes in a behaviour's file, the modules that it requires, and `world.shared` if it has used that.
fn held_by(cx: &Cx<'_>, behaviour: &Behaviour) -> usize {
    let modules = &cx.host.modules;
    let files = modules.required_by([behaviour.chart.file.to_string()]);
    let categories = files.iter().filter_map(|file| modules.memory_categories.get(file).copied());
    let shared = behaviour.uses_shared.get().then_some(SHARED_CATEGORY);
    categories.chain(shared).map(|category| cx.stack.memory_billed_to(category)).sum()
}

/// If scripts hold more than their limit, the one that holds the most, unless it has been stopped for that already.
pub(super) fn find_hoarder(vm: &Vm, scope: &mut Scope<'_>) -> Option<Rc<Behaviour>> {
    if !vm.is_over_memory(&scope.host.limits) {
        return None;
    }
    let largest =
        vm.with_stack(scope, |cx| cx.host.behaviours.values().max_by_key(|known| held_by(cx, known)).cloned());
    largest.flatten().filter(|hoarder| !scope.host.report.hoarders.contains(&hoarder.chart.script))
}

/// Stops a script that was not caught in the act, and reports it at the state that one of its agents is in.
pub(super) fn stop_hoarder(vm: &Vm, scope: &mut Scope<'_>, Behaviour { chart, .. }: &Behaviour) {
    let host = &mut *scope.host;
    let agent = host.minds.iter().find(|(_, mind)| mind.behaviour.chart.script == chart.script);
    let line = agent.map_or(chart.states[0].line, |(_, mind)| mind.behaviour.chart.states[mind.state].line);
    let problem = Failure::out_of_memory().diagnostic(&host.limits, &chart.file, line, None);
    host.report.problem(agent.map(|(id, _)| id), problem);
    host.report.hoarders.insert(chart.script.clone());
    stop_script(vm, scope, &chart.script, true);
}

impl Scripts {
    /// Call between ticks.
    pub fn check_memory(&mut self, world: &World) {
        let mut hoarders = std::mem::take(&mut self.hoarders);
        let scope = &mut self.host.between_ticks(world);
        if hoarders.is_empty()
            && let Some(hoarder) = find_hoarder(&self.vm, scope)
        {
            stop_hoarder(&self.vm, scope, &hoarder);
            hoarders.push(hoarder.chart.script.clone());
        }
        if !hoarders.is_empty() {
            let files =
                hoarders.iter().filter_map(|script| Some(self.host.behaviours.get(script)?.chart.file.to_string()));
            self.win_back(world, files.collect());
        }
    }

    /// Starts these files and their modules over, which lets go of their locals. If that is not enough, all files
    /// start over with a new `world.shared`: emptying a table does not make it smaller.
    pub(super) fn win_back(&mut self, world: &World, files: Vec<String>) {
        let limits = self.host.limits;
        self.vm.limit_memory(None);
        files.into_iter().for_each(|file| self.start_over(world, vec![file]));
        if self.vm.is_over_memory(&limits) {
            self.vm.with_stack(&mut self.host.between_ticks(world), |cx| {
                cx.stack.release(cx.host.anchors.shared);
                cx.host.anchors.shared = new_shared(cx);
            });
            self.start_over(world, self.host.behaviours.values().map(|known| known.chart.file.to_string()).collect());
            self.vm.lua.gc_collect().ok();
        }
        self.vm.limit_memory(Some(&limits));
    }

    fn start_over(&mut self, world: &World, files: Vec<String>) {
        self.library.start_over(&self.vm, &mut self.host.between_ticks(world), files);
        self.rebind(world);
    }

    /// Bytes that the VM holds, garbage left out.
    #[cfg(test)]
    pub fn memory_held(&mut self, world: &World) -> usize {
        self.vm.lua.gc_collect().ok();
        let scope = &mut self.host.between_ticks(world);
        self.vm.with_stack(scope, |cx| (0..=u8::MAX).map(|category| cx.stack.memory_billed_to(category)).sum()).unwrap()
    }
}
