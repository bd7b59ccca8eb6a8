//! Rust's calls into the engine's Lua, each declared once with its types. The calls the other way are in `hooks/`.

use std::collections::BTreeMap;
use std::time::Instant;

use mlua::{Function, IntoLua, Lua, Table, Value};

use super::engine::{LuaFunction, Vm};
use super::outside::Plain;
use crate::script::host::Scope;
use crate::script::vm::failure::Failure;
use crate::sim::AgentId;

/// Makes a method of [`Vm`] for each `fn method = module.function(…)`, and looks all the functions up when the VM starts.
macro_rules! bridge {
    (
        unguarded { $($(#[$doc:meta])* fn $name:ident = $module:ident.$function:ident($($param:ident: $type:ty),*) $(-> $result:ty)?;)* }
        guarded { $($(#[$g_doc:meta])* fn $g_name:ident = $g_module:ident.$g_function:ident($($g_param:ident: $g_type:ty),*) -> $g_result:ty;)* }
    ) => {
        pub(super) struct Bridge {
            $($name: LuaFunction,)*
            $($g_name: LuaFunction,)*
        }

        impl Bridge {
            /// `modules` holds what each file in `lua/` returned.
            pub fn resolve(modules: &Table) -> mlua::Result<Self> {
                Ok(Self {
                    $($name: LuaFunction::find(modules, stringify!($module), stringify!($function))?,)*
                    $($g_name: LuaFunction::find(modules, stringify!($g_module), stringify!($g_function))?,)*
                })
            }
        }

        impl Vm {
            $(
                $(#[$doc])*
                pub fn $name(&self, scope: &mut Scope<'_> $(, $param: $type)*) $(-> $result)? {
                    self.call(scope, &self.bridge.$name, ($($param,)*))
                }
            )*
            $(
                $(#[$g_doc])*
                pub fn $g_name(&self, scope: &mut Scope<'_>, deadline: Instant $(, $g_param: $g_type)*) -> Result<$g_result, Failure> {
                    self.call_guarded(scope, deadline, &self.bridge.$g_name, ($($g_param,)*))
                }
            )*
        }
    };
}

bridge! {
    // These run no user's code, so they have no limits and only a bug can make them fail.
    unguarded {
        /// `root` is the behaviour's outermost state.
        fn define_behaviour = minds.define(script: &str, root: Table);
        /// Follow it with [`Vm::fill_memories`], as also `restart_minds` and `migrate_minds`.
        fn add_minds = minds.add_all(ids: &[AgentId], script: &str);
        fn ensure_mind_added = minds.ensure_added(id: AgentId, script: &str);
        fn remove_minds = minds.remove(ids: &[AgentId]);
        fn stop_minds = minds.stop(ids: &[AgentId], clear_memory: bool);
        fn restart_minds = minds.restart(ids: &[AgentId]);
        /// `index` is that of the world's event, as also in `impact` and `died`.
        fn damaged = hits.damaged(id: AgentId, index: usize);
        fn impact = hits.impact(id: AgentId, index: usize, name: &str);
        fn died = minds.died(id: AgentId, index: usize);
        fn revived = minds.revived(id: AgentId);
        fn send = minds.send(ids: &[AgentId], name: &str, source: Option<AgentId>, data: Plain<'_>);
        fn set_memory = minds.set_memory(id: AgentId, key: &str, value: Option<Plain<'_>>);
        fn despawned = minds.despawned(id: AgentId);
        fn respawned = minds.respawned(id: AgentId);

        /// Moves agents to the newest version of `script`.
        fn migrate_minds = reload.migrate(ids: &[AgentId], script: &str);
        /// After an error: the state that a reloaded agent will enter again, if one is left to try.
        fn retry_after_reload = reload.retry(id: AgentId) -> Option<String>;

        fn begin_tick = scheduler.begin_tick(tick: u32, inspected: Option<AgentId>, record_all_events: bool);
        fn start_test = test_runner.start(index: usize);
        fn test_line = test_runner.waiting_line(file: &str) -> Option<u32>;

        /// The globals for one file, with `extra` ones if given.
        fn new_environment = sandbox.environment(path: &str, extra: Option<BTreeMap<&str, &Function>>, is_vendored: bool) -> Option<Table>;
        /// Begins a reload of these files, by path. It ends in `commit_files` or `abandon_files`.
        fn stage_files = sandbox.stage(chunks: BTreeMap<&str, Function>);
        fn commit_files = sandbox.commit(may_have_classes: bool);
        fn abandon_files = sandbox.abandon();
        fn unload_file = sandbox.unload(path: &str);

        fn clear_console = console.clear();
        /// Follows each `evaluate_watch`.
        fn release_watch = watch.release();
    }

    // These run users' code, or copy users' tables.
    guarded {
        /// Runs a staged file's top level, and gives what it returns.
        fn instantiate = sandbox.instantiate(path: &str) -> Value;
        /// After a failure, call again to go on with the next agent.
        fn take_turns = scheduler.take_turns() -> ();
        /// After a failure, call again to go on with the next hit.
        fn run_before_damage = hits.run_before_damage() -> ();
        /// After a failure, call again to go on with the next agent.
        fn fill_memories = memory.fill_queued() -> ();

        /// Gives the line's results, packed. Follow it with `change_state_now`.
        fn run_line = console.run(source: &str, id: Option<AgentId>) -> Table;
        fn change_state_now = console.change_state() -> ();
        fn evaluate_watch = watch.evaluate(source: &str, id: Option<AgentId>) -> Table;
    }
}

impl IntoLua for AgentId {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        self.0.into_lua(lua)
    }
}
