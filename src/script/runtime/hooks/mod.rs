//! Hooks: the Rust functions that the engine's Lua calls, as `host.NAME`. Scripts cannot reach them, except `assert`.
//!
//! To add one, write a function of a `Cx` and the types in `signature.rs`, and list it here.

mod hits;
mod minds;
mod pairs;
mod sandbox;
mod signature;

use mlua::{Lua, Table};

use self::signature::Hook;
use super::scenario;
use crate::script::api::strict;
use crate::script::host::{Cx, Host, Native, catch};
use crate::script::inspect::{entries, explain};
use crate::script::vm::failure::REPORT_BUG;
use crate::script::vm::raw::{self};
use crate::sim::TICKS_PER_SECOND;

macro_rules! hooks {
    ($($name:ident = $function:path,)*) => {
        &[$((stringify!($name), |cx| $function.call_hook(cx, stringify!($name)))),*]
    };
}

const HOOKS: &[(&str, Native)] = hooks! {
    attach = minds::attach,
    is_stopped = minds::is_stopped,
    publish_state = minds::publish_state,
    state_changed = minds::state_changed,
    endless_chain = minds::endless_chain,
    keep_request = minds::keep_request,
    random = minds::random,
    not_a_number = minds::not_a_number,

    event_fields = hits::event_fields,
    next_hit = hits::next_hit,
    open_hit = hits::open_hit,
    set_hit_amount = hits::set_hit_amount,

    bill_memory_to = sandbox::bill_memory_to,
    charge = sandbox::charge,
    note_requirement = sandbox::note_requirement,
    upvalues = sandbox::upvalues,
    order_keys = pairs::order_keys,
    unknown_global = strict::unknown_global,
    new_global = strict::new_global,

    caught = catch::caught,
    ran_out_of_memory = catch::ran_out_of_memory,

    test_body = scenario::body,
    test_passed = scenario::passed,

    explain_begin = explain::begin,
    explain_transition = explain::transition,
    explain_wait = explain::wait,
    explain_event = explain::event,
    explain_outcome = explain::outcome,
    explain_entry = entries::entry,
    explain_verdict = entries::verdict,
    explain_ending = entries::ending,
    record_events = explain::record_events,
    record_scores = explain::record_scores,
};

/// The table that the engine's Lua knows as `host`.
pub(super) fn host_table(lua: &Lua) -> mlua::Result<Table> {
    let host = super::bindings::natives(lua, HOOKS)?;
    host.raw_set("begin_turn", raw::turn_starter::<Host>(lua)?)?;
    host.raw_set("assert", raw::function::<Host>(lua, catch::assert)?)?;
    host.raw_set("compile", lua.create_function(sandbox::compile)?)?;
    host.raw_set("xpcall", raw::xpcall(lua)?)?;
    host.raw_set("TICKS_PER_SECOND", TICKS_PER_SECOND)?;
    Ok(host)
}

/// Every turn calls this hook, so it is bound directly and not through [`HOOKS`].
#[inline]
pub(crate) fn begin_turn(cx: &mut Cx<'_>) -> Result<usize, String> {
    minds::begin_turn.call_hook(cx, "begin_turn")
}
