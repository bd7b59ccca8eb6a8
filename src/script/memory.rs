//! Finds the script that holds too much memory, stops it, and wins the memory back.

use super::Scripts;
use super::failure::Failure;
use super::host::Scope;
use super::tick::stop_script;
use crate::sim::World;

impl Scripts {
    /// Call between ticks.
    pub fn check_memory(&mut self, world: &World) {
        let (vm, limits) = (&self.vm, self.host.limits);
        let mut hoarders = std::mem::take(&mut self.hoarders);
        let scope = &mut Scope { host: &mut self.host, world, acts: None };
        if hoarders.is_empty() && vm.is_over_memory(&limits) {
            hoarders.extend(
                vm.with_stack(scope, |cx| {
                    let largest = cx
                        .host
                        .behaviours
                        .values()
                        .max_by_key(|known| cx.stack.memory_billed_to(known.memory_category))?;
                    let is_running =
                        |mind: &super::mind::Mind| !mind.stopped && mind.behaviour.chart.script == largest.chart.script;
                    let (id, mind) = cx.host.minds.iter().find(|(_, mind)| is_running(mind))?;
                    let chart = largest.chart.clone();
                    let problem =
                        Failure::out_of_memory().diagnostic(&limits, &chart.file, chart.states[mind.state].line, None);
                    cx.host.report.problem(Some(id), problem);
                    Some(chart.script.clone())
                })
                .flatten(),
            );
        }
        if hoarders.is_empty() {
            return;
        }
        vm.limit_memory(None);
        for script in hoarders {
            stop_script(vm, scope, &script, true);
            if let Some(file) = scope.host.behaviours.get(&script).map(|known| known.chart.file.clone()) {
                self.library.start_over(vm, scope, &file);
            }
        }
        self.rebind(world);
        if self.vm.is_over_memory(&limits) {
            self.vm.shared.clear().ok();
            self.vm.lua.gc_collect().ok();
        }
        self.vm.limit_memory(Some(&limits));
    }
}
