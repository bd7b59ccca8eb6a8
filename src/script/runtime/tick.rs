//! The scripts' part of a tick: one call into Lua for all agents, and one more after each error.

use super::engine::Vm;
use super::{Scripts, recovery, settings};
use crate::script::api::handle;
use crate::script::host::{Acts, Mind, Scope};
use crate::script::vm::raw::Val;
use crate::sim::{AgentId, Brain, Commands, Hit, Life, Navigator, TICKS_PER_SECOND, World, WorldEvent};

/// Up to this many agents, the inspector keeps the latest events of all; past it, only the inspected one's.
const MAX_AGENTS_WITH_EVENTS: usize = 200;

impl Brain for Scripts {
    fn think(&mut self, world: &World, navigator: &mut Navigator, commands: &mut Commands) {
        let (vm, host) = (&self.vm, &mut self.host);
        let (now, inspected) = (world.tick() + 1, host.probes.explanation.agent);
        let record_all_events = host.agents.minds.len() <= MAX_AGENTS_WITH_EVENTS;
        host.begin_tick(now);

        let scope = &mut Scope { host, world, acts: Some(Acts { navigator, commands }) };
        deliver_world_events(vm, scope, &mut self.dying);
        vm.begin_tick(scope, now, inspected, record_all_events);
        self.out_of_memory.extend(recovery::run_to_the_end(vm, scope, Vm::take_turns));
        scope.host.program.settings.expire(now);
        end_turns(vm, scope);
        if scope.host.hits.keeps_data() {
            vm.with_stack(scope, |cx| cx.host.hits.release_unused(cx.stack));
        }
        remove_gone(vm, scope, &mut self.dying, &mut self.stale_handles);
        self.host.agents.kept_requests.drain(..).for_each(|(id, stands)| commands.keep_request(id, stands));
    }

    fn wants_to_see(&self, hits: &[Hit]) -> bool {
        let minds = &self.host.agents.minds;
        hits.iter().any(|hit| minds.get(hit.target).is_some_and(Mind::sees_hits))
    }

    fn before_damage(
        &mut self,
        world: &World,
        navigator: &mut Navigator,
        commands: &mut Commands,
        hits: &mut Vec<Hit>,
    ) {
        let (vm, host) = (&self.vm, &mut self.host);
        (host.hits.incoming, host.hits.seen) = (std::mem::take(hits), 0);
        let scope = &mut Scope { host, world, acts: Some(Acts { navigator, commands }) };
        self.out_of_memory.extend(recovery::run_to_the_end(vm, scope, Vm::run_before_damage));
        end_turns(vm, scope);
        *hits = std::mem::take(&mut scope.host.hits.incoming);
    }
}

pub(super) fn end_turns(vm: &Vm, scope: &mut Scope<'_>) {
    scope.host.probes.stopwatch.iter_mut().for_each(|stopwatch| stopwatch.switch_to(None));
    if scope.host.program.settings.has_work() {
        vm.with_stack(scope, settings::apply_requests);
    }
}

/// Tells minds what happened to their agents in the last tick.
fn deliver_world_events(vm: &Vm, scope: &mut Scope<'_>, dying: &mut Vec<AgentId>) {
    for (index, world_event) in scope.world.events().iter().enumerate() {
        match *world_event {
            WorldEvent::Damaged(Hit { target, .. }) => vm.damaged(scope, target, index),
            WorldEvent::Impact { shooter, ref name, .. } => vm.impact(scope, shooter, index, name),
            WorldEvent::Died(Hit { target, .. }) => vm.died(scope, target, index),
            WorldEvent::Revived(id) => {
                dying.retain(|&other| other != id);
                vm.revived(scope, id);
            }
            WorldEvent::Despawned(id) => vm.despawned(scope, id),
            WorldEvent::Spawned(AgentId::PLAYER) => vm.respawned(scope, AgentId::PLAYER),
            _ => (),
        }
        if let WorldEvent::Died(Hit { target: id, .. }) | WorldEvent::Despawned(id) = *world_event {
            dying.extend((id != AgentId::PLAYER).then_some(id));
        }
    }
}

/// Lets go of the agents that the world is about to drop.
fn remove_gone(vm: &Vm, scope: &mut Scope<'_>, dying: &mut Vec<AgentId>, stale_handles: &mut Vec<AgentId>) {
    let world = scope.world;
    let mut gone: Vec<AgentId> =
        dying.extract_if(.., |id| world.agent(*id).is_none_or(|agent| agent.life == Life::Gone)).collect();
    gone.sort_unstable();
    gone.dedup();
    if !gone.is_empty() {
        vm.with_stack(scope, |cx| gone.iter().for_each(|&id| handle::detach(cx, id)));
        vm.remove_minds(scope, &gone);
        scope.host.agents.minds.retain(|id, _| gone.binary_search(&id).is_err());
    }
    // A handle is kept while it may yet be the `source` of an event: for a second, or while its shots fly.
    if world.tick().is_multiple_of(TICKS_PER_SECOND) && !stale_handles.is_empty() {
        let mut shooters: Vec<AgentId> = world.shots().iter().map(|shot| shot.owner).collect();
        shooters.sort_unstable();
        let forgotten = stale_handles.extract_if(.., |id| shooters.binary_search(id).is_err());
        vm.with_stack(scope, |cx| {
            let handles = cx.stack.anchored(&cx.host.anchors.handles).as_table();
            handles.map(|handles| forgotten.for_each(|id| handles.set(Val::Number(id.0.into()), Val::Nil)))
        });
    }
    stale_handles.extend(gone);
}
