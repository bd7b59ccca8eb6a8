//! The scripts' part of a tick: one call into Lua for all agents, and one more after each error.

use std::time::{Duration, Instant};

use super::Scripts;
use super::failure::Failure;
use super::guard::Trip;
use super::host::{Acts, Counts, Scope};
use super::raw::Val;
use super::vm::Vm;
use super::{handle, memory, profile};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sim::{AgentId, Brain, Commands, Happening, Life, Navigator, TICKS_PER_SECOND, World};

/// Up to this many agents, the inspector keeps the latest events of all; past it, only the watched one's.
const MOST_AGENTS_WITH_EVENTS: usize = 200;

impl Brain for Scripts {
    fn think(&mut self, world: &World, navigator: &mut Navigator, commands: &mut Commands) {
        let (vm, host) = (&self.vm, &mut self.host);
        host.now = world.tick() + 1;
        host.counts = Counts::default();
        host.drawing.shapes.clear();
        host.drawing.hud.clear();
        host.watch.reasons = None;
        host.stopwatch.iter_mut().for_each(|stopwatch| stopwatch.totals.clear());
        let opening = (host.now, host.watch.agent.map(|id| id.0), host.minds.len() <= MOST_AGENTS_WITH_EVENTS);

        let scope = &mut Scope { host, world, acts: Some(Acts { navigator, commands }) };
        deliver_happenings(vm, scope, &mut self.dying);
        vm.call::<()>(scope, &vm.minds, "open_tick", opening);
        self.hoarders.extend(run_to_the_end(vm, scope, "take_turns"));
        scope.host.stopwatch.iter_mut().for_each(|stopwatch| stopwatch.switch_to(None));
        if scope.host.profiles.has_work() {
            vm.with_stack(scope, profile::apply_requests);
        }
        bury(vm, scope, &mut self.dying, &mut self.graves);
    }
}

fn deliver_happenings(vm: &Vm, scope: &mut Scope<'_>, dying: &mut Vec<AgentId>) {
    let number = |id: Option<AgentId>| id.map(|id| id.0);
    for happening in scope.world.happenings() {
        match *happening {
            Happening::Damaged { target, source, amount } => {
                vm.call(scope, &vm.minds, "damaged", (target.0, amount, number(source)))
            }
            Happening::Died { id, source } => vm.call(scope, &vm.minds, "ended", (id.0, "died", number(source))),
            Happening::Despawned(id) => vm.call(scope, &vm.minds, "ended", (id.0, "despawned")),
            Happening::Spawned(AgentId::PLAYER) => vm.call(scope, &vm.minds, "returned", AgentId::PLAYER.0),
            _ => (),
        }
        if let Happening::Died { id, .. } | Happening::Despawned(id) = *happening {
            dying.extend((id != AgentId::PLAYER).then_some(id));
        }
    }
}

/// Calls a function of `lua/minds.lua` that goes agent by agent, until it has been through them all. Returns the
/// scripts that ran out of memory on the way.
pub(super) fn run_to_the_end(vm: &Vm, scope: &mut Scope<'_>, function: &str) -> Vec<String> {
    let allowed = Duration::from_secs_f64(scope.host.limits.tick_seconds);
    let (mut deadline, mut hoarders) = (Instant::now() + allowed, Vec::new());
    while let Err(failure) = vm.run(scope, deadline, &vm.minds, function, ()) {
        if failure.trip == Some(Trip::Time) {
            deadline = Instant::now() + allowed;
        }
        admit_last_spawn(vm, scope);
        let Some((id, mind)) = scope.host.current.take().and_then(|id| Some((id, scope.host.minds.get(id)?))) else {
            let (file, line) = &scope.host.scenarios.running;
            let problem = failure.diagnostic(&scope.host.limits, file, *line, None);
            scope.host.report.problem(None, problem);
            break;
        };
        let script = mind.behaviour.chart.script.clone();
        if !failure.is_out_of_memory() {
            stop_after(vm, scope, id, &failure);
            continue;
        }
        if let Some(hoarder) = memory::find_hoarder(vm, scope).filter(|hoarder| hoarder.chart.script != script) {
            // This agent only took the last bytes. It cannot go on from there, so it enters its states again.
            memory::stop_hoarder(vm, scope, &hoarder);
            vm.call::<()>(scope, &vm.minds, "restart", [id.0]);
            hoarders.push(hoarder.chart.script.clone());
        } else {
            stop_after(vm, scope, id, &failure);
            hoarders.push(script);
        }
        // What the hoarder holds in locals is won back only after the tick. Till then the others need room.
        vm.allow_more_memory(&scope.host.limits);
    }
    scope.host.current = None;
    hoarders
}

/// A limit can strike between the native half of `world.spawn` and the Lua half, and leave an agent with half a mind.
fn admit_last_spawn(vm: &Vm, scope: &mut Scope<'_>) {
    let last = scope.host.minds.iter().next_back().map(|(id, mind)| (id.0, mind.behaviour.chart.script.clone()));
    last.into_iter().for_each(|spawn| vm.call(scope, &vm.minds, "ensure_admitted", spawn));
}

/// Reports an agent's error, and stops that agent or, past a limit, all of its script's.
fn stop_after(vm: &Vm, scope: &mut Scope<'_>, id: AgentId, failure: &Failure) {
    let Some(mind) = scope.host.minds.get(id) else { return };
    let (chart, state) = (mind.behaviour.chart.clone(), mind.state);
    let name = scope.world.agent(id).map_or("an agent", |agent| &agent.name);
    let context = format!("{name} in state `{}`", chart.states[state].name);
    let problem = failure.diagnostic(&scope.host.limits, &chart.file, chart.states[state].line, Some(context));

    if failure.is_over_a_limit() {
        scope.host.counts = Counts::default();
        if matches!(failure.trip, Some(Trip::Count(_, "shapes"))) {
            scope.host.drawing.shapes.clear();
        }
        stop_script(vm, scope, &chart.script, failure.is_out_of_memory());
    } else if let Some(again) = vm.call::<Option<String>>(scope, &vm.minds, "retry", id.0) {
        let hint = format!("`{again}` is entered again, since its new `enter` may set what is missing");
        return scope
            .host
            .report
            .problem(Some(id), Diagnostic { severity: Severity::Warning, ..problem.with_hint(hint) });
    } else {
        stop(vm, scope, vec![id], false);
    }
    scope.host.report.problem(Some(id), problem);
}

pub(super) fn stop_script(vm: &Vm, scope: &mut Scope<'_>, script: &str, forget: bool) {
    let ids =
        scope.host.minds.iter().filter(|(_, mind)| mind.behaviour.chart.script == script).map(|(id, _)| id).collect();
    stop(vm, scope, ids, forget);
}

fn stop(vm: &Vm, scope: &mut Scope<'_>, ids: Vec<AgentId>, forget: bool) {
    for &id in &ids {
        scope.host.minds.get_mut(id).into_iter().for_each(|mind| mind.stopped = true);
    }
    vm.call(scope, &vm.minds, "stop", (numbers(&ids), forget))
}

pub(super) fn numbers(ids: &[AgentId]) -> Vec<u32> {
    ids.iter().map(|id| id.0).collect()
}

/// Lets go of the agents that the world is about to drop.
fn bury(vm: &Vm, scope: &mut Scope<'_>, dying: &mut Vec<AgentId>, graves: &mut Vec<AgentId>) {
    let world = scope.world;
    let mut gone: Vec<AgentId> =
        dying.extract_if(.., |id| world.agent(*id).is_none_or(|agent| agent.life == Life::Gone)).collect();
    gone.sort_unstable();
    gone.dedup();
    if !gone.is_empty() {
        vm.with_stack(scope, |cx| gone.iter().filter_map(|&id| cx.stack.scratch(|_| handle::embalm(cx, id))).count());
        vm.call::<()>(scope, &vm.minds, "forget", numbers(&gone));
        scope.host.minds.retain(|id, _| gone.binary_search(&id).is_err());
    }
    // A handle is kept while it may yet be the `source` of an event: for a second, or while its shots fly.
    if world.tick().is_multiple_of(TICKS_PER_SECOND) && !graves.is_empty() {
        let mut shooters: Vec<AgentId> = world.shots().iter().map(|shot| shot.owner).collect();
        shooters.sort_unstable();
        let forgotten = graves.extract_if(.., |id| shooters.binary_search(id).is_err());
        vm.with_stack(scope, |cx| {
            let handles = cx.stack.anchored(cx.host.anchors.handles).as_table();
            handles.map(|handles| forgotten.for_each(|id| handles.set(Val::Number(id.0.into()), Val::Nil)))
        });
    }
    graves.extend(gone);
}
