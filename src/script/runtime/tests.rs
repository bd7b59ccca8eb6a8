//! The two sides of the bridge agree, and a failure in the engine's Lua is reported.

use std::collections::BTreeSet;

use mlua::{Lua, Value};

use super::engine::{CONSOLE, MODULES, SANDBOX};
use super::hooks;
use crate::script::vm::value::is_in_name;
use crate::session::tests::rig::*;
use crate::sim::AgentId;

#[test]
fn the_engines_lua_uses_every_hook_and_no_other() {
    let sources = MODULES.into_iter().chain([SANDBOX]).chain(CONSOLE).map(|(_, source)| source);
    let name = |rest: &str| rest.chars().take_while(|&next| is_in_name(next)).collect::<String>();
    let used: BTreeSet<String> = sources.flat_map(|source| source.split("host.").skip(1)).map(name).collect();

    let lua = Lua::new();
    let declared = hooks::host_table(&lua).unwrap().pairs::<String, Value>().map(|pair| pair.unwrap().0).collect();
    assert_eq!(used, declared);
}

#[test]
fn a_failure_of_the_engines_lua_is_reported() {
    let mut rig = Rig::new(&updating("print('ran')"));
    let (scripts, world) = rig.scripts();
    scripts.vm.stop_minds(&mut scripts.host.between_ticks(world), &[AgentId(99)], false);
    rig.error("foesmith/minds.lua", &["nil", "bug in foesmith"]);
    assert_eq!(rig.run(1).printed(), ["ran"]);
}
