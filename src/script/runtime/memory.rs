//! Finds the script that holds too much memory, and reclaims the memory.
//!
//! Luau bills every allocation to a category, and a table's growth to the category that it was made under. Each file
//! has one, for its top level and its agents' turns, and `world.shared` has another.

use std::rc::Rc;

use super::Scripts;
use super::bindings::new_shared;
use super::engine::{MEGABYTE, Vm};
use crate::diagnostic::Diagnostic;
use crate::script::host::{Behaviour, Cx, SHARED_CATEGORY, Scope};
use crate::sim::{TICKS_PER_SECOND, World};

/// The share of the limit past which scripts are warned.
const WARNING_SHARE: f64 = 0.8;
/// While the heap with its garbage is over the limit, it is collected at least this often.
const MAX_TICKS_BETWEEN_COLLECTIONS: u32 = 10 * TICKS_PER_SECOND;

/// Bytes in a behaviour's file, the modules that it requires, and `world.shared` if it has used that.
fn held_by(cx: &Cx<'_>, behaviour: &Behaviour) -> usize {
    let modules = &cx.host.program.modules;
    let files = modules.required_by([behaviour.chart.file.to_string()]);
    let categories = files.iter().filter_map(|file| modules.memory_categories.get(file).copied());
    let shared = behaviour.uses_shared.get().then_some(SHARED_CATEGORY);
    categories.chain(shared).map(|category| cx.stack.memory_billed_to(category)).sum()
}

/// If scripts hold more than their limit, the one that holds the most, unless it has been stopped for that already.
pub(super) fn largest_allocator(vm: &Vm, scope: &mut Scope<'_>) -> Option<Rc<Behaviour>> {
    vm.is_over_memory(&scope.host.budget.limits).then(|| largest_holder(vm, scope)).flatten()
}

fn largest_holder(vm: &Vm, scope: &mut Scope<'_>) -> Option<Rc<Behaviour>> {
    let largest =
        vm.with_stack(scope, |cx| cx.host.program.behaviours.values().max_by_key(|known| held_by(cx, known)).cloned());
    largest.flatten().filter(|largest| !scope.host.report.out_of_memory.contains(&largest.chart.script))
}

/// The check between ticks. Only a full collection tells live data from garbage, and near the limit a little garbage
/// would call for one every few ticks. So after one, the next waits for half the limit's worth of growth.
#[derive(Default)]
pub(super) struct MemoryMonitor {
    /// Bytes that were live at the last collection, and its tick.
    live: usize,
    collected_at: u32,
    collections: usize,
}

impl MemoryMonitor {
    /// The script to stop, if any.
    pub fn check(&mut self, vm: &Vm, scope: &mut Scope<'_>) -> Option<Rc<Behaviour>> {
        let (megabytes, used, now) = (scope.host.budget.limits.memory_mb, vm.lua.used_memory(), scope.world.tick());
        let limit = megabytes * MEGABYTE;
        self.live = self.live.min(used);
        let is_due = self.live > limit
            || used > self.live + limit / 2
            || now.saturating_sub(self.collected_at) >= MAX_TICKS_BETWEEN_COLLECTIONS;
        if used <= limit || !is_due {
            return None;
        }
        vm.lua.gc_collect().ok();
        *self = Self { live: vm.lua.used_memory(), collected_at: now, collections: self.collections + 1 };
        if self.live > limit {
            return largest_holder(vm, scope);
        }
        if self.live as f64 > limit as f64 * WARNING_SHARE
            && !std::mem::replace(&mut scope.host.report.is_near_memory_limit, true)
        {
            let chart = &largest_holder(vm, scope)?.chart.clone();
            let (agent, line) = scope.host.agents.place_of(chart);
            let message = format!("scripts hold nearly all of their {megabytes} MB of memory, and this one the most");
            let hint = "let go of what is not needed, or raise `memory_mb` under [limits] in config/game.toml";
            scope.host.report.problem(agent, Diagnostic::warning(&*chart.file, line, message).with_hint(hint));
        }
        None
    }
}

impl Scripts {
    /// Starts these files and their modules over, which lets go of their locals. If that is not enough, all files
    /// start over with a new `world.shared`: emptying a table does not make it smaller.
    pub(super) fn reclaim(&mut self, world: &World, files: Vec<String>) {
        let limits = self.host.budget.limits;
        self.vm.limit_memory(None);
        files.into_iter().for_each(|file| self.start_over(world, vec![file]));
        if self.vm.is_over_memory(&limits) {
            self.vm.with_stack(&mut self.host.between_ticks(world), |cx| {
                cx.stack.release(std::mem::take(&mut cx.host.anchors.shared));
                cx.host.anchors.shared = new_shared(cx);
            });
            self.start_over(
                world,
                self.host.program.behaviours.values().map(|known| known.chart.file.to_string()).collect(),
            );
            self.vm.lua.gc_collect().ok();
        }
        self.vm.limit_memory(Some(&limits));
    }

    fn start_over(&mut self, world: &World, files: Vec<String>) {
        self.library.start_over(&self.vm, &mut self.host.between_ticks(world), files);
        self.migrate(world);
    }

    #[cfg(test)]
    pub fn full_collections(&self) -> usize {
        self.memory_monitor.collections
    }

    /// Bytes that the VM holds, garbage left out.
    #[cfg(test)]
    pub fn memory_held(&mut self, world: &World) -> usize {
        self.vm.lua.gc_collect().ok();
        let scope = &mut self.host.between_ticks(world);
        self.vm.with_stack(scope, |cx| (0..=u8::MAX).map(|category| cx.stack.memory_billed_to(category)).sum()).unwrap()
    }
}
