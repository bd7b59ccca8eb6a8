//! A built-in name that release 0.1 lacked gives way to a user's own, and no name that cannot give way is added.

use std::collections::BTreeSet;

use crate::project::{Catalog, PLAYER_KIND};
use crate::reserved;
use crate::script::api::fields::LIBRARY_FIELDS;
use crate::script::api::prelude::*;
use crate::script::api::{AGENT_FIELDS, functions, methods};
use crate::session::tests::rig::*;

api! {
    LATER = "Only in tests";

    /// Stands for any method that is added later.
    /// ```lua
    /// self:later_method(1)
    /// ```
    "self:later_method" => fn later_method(cx, me: AgentId, number: f32) -> f32 {
        Ok(number + 100.0)
    }
}

fn set(names: &str) -> BTreeSet<&str> {
    names.split_whitespace().collect()
}

#[test]
fn a_later_method_can_be_called_but_reads_as_nil() {
    passes(ROOM, "assert(self:later_method(1) == 101 and player:later_method(2) == 102 and self.later_method == nil)");
}

#[test]
fn a_users_function_wins_over_a_later_method_for_that_agent_until_it_is_removed() {
    passes(
        ROOM,
        "function self:later_method(n) wait(0) return n, self end
        local n, me = self:later_method(1)
        assert(n == 1 and me == self and player:later_method(1) == 101)
        self.later_method = setmetatable({}, { __call = function(_, _, n) return -n end })
        assert(self:later_method(1) == -1)
        self.later_method = nil
        assert(self:later_method(1) == 101)",
    );
}

#[test]
fn a_users_value_is_read_back_and_leaves_the_later_method_callable() {
    each_row(["false", "3", "'text'", "{}", "player", "vec(1, 2)"], |value| {
        let check = "self.later_method = value assert(self.later_method == value and self:later_method(1) == 101)";
        passes(ROOM, &format!("local value = {value} {check}"));
    });
}

#[test]
fn memory_may_declare_the_name_of_a_later_method() {
    let foe = sequence(
        "assert(self:later_method() == 'own')
        local other = world.spawn('other', self.pos, { memory = { later_method = 7 } })
        wait(0) other:despawn() wait(0.1)
        assert(other.later_method == 7)",
    );
    let foe = foe.replacen("return { run", "return { memory = { later_method = function() return 'own' end }, run", 1);
    Rig::with(&[(FOE, &foe), (OTHER, "return {}")]).finish();
}

#[test]
fn a_reserved_method_cannot_be_assigned() {
    each_row(reserved::METHODS, |name| {
        Rig::new(&updating(&format!("self.{name} = 1 --!"))).run(1).error(FOE, &["is a method and cannot be assigned"]);
    });
}

/// `later_setting` is a built-in number from 0 to 10 that only tests have. It sets `corpse`.
#[test]
fn a_default_that_a_later_setting_would_refuse_stays_the_scripts_own() {
    let corpse = |rig: &Rig| rig.scene.world().agent(AgentId(2)).unwrap().stats.corpse;
    let unset = corpse(&Rig::new("return {}"));
    for (default, config, read, expected) in [
        ("3", "later_setting = 7", "own == 7", 7.0),
        ("500", "later_setting = 7", "own == 7", unset),
        ("500", "", "own == 500", unset),
        ("'mud'", "later_setting = 'sand'", "own == 'sand'", unset),
        ("{ a = 1, b = 2 }", "later_setting.b = 5", "own.a == 1 and own.b == 5", unset),
    ] {
        let foe = sequence(&format!("local own = self.cfg.later_setting assert({read})"));
        let foe =
            foe.replacen("return { run", &format!("return {{ defaults = {{ later_setting = {default} }}, run"), 1);
        let mut rig = Rig::with(&[(FOE, &foe), (ENEMIES, &format!("[foe]\n{config}"))]);
        assert_eq!(corpse(rig.finish()), expected, "{default}, {config}");
    }
}

#[test]
fn a_bad_value_is_still_an_error_where_the_setting_is_the_built_in() {
    Rig::with(&[(FOE, "return {}"), (ENEMIES, "[foe]\nlater_setting = 500 #!")]).error(ENEMIES, &["from 0 to 10"]);
    Rig::new("return { defaults = { speed = 'fast' } }").error(FOE, &["`speed` must be a number"]);
}

#[test]
fn the_reserved_names_are_those_of_the_first_release_and_are_still_built_in() {
    let old_methods = set(
        "can_see last_seen time_since_seen distance_to in_state nearby move move_to walk_to flee_from patrol face jump
        stop_jump teleport push change_state damage heal despawn shoot cooldown set send broadcast",
    );
    assert_eq!(BTreeSet::from(reserved::METHODS), old_methods);
    assert!(old_methods.is_subset(&methods().map(Function::short_name).collect()));

    let old_settings = set(
        "hp damage_scale radius speed acceleration sight fov team color solid hittable corpse diagonal jump_height flying
        respawn",
    );
    assert_eq!(BTreeSet::from(reserved::SETTINGS), old_settings);
    let player = Catalog::default().resolve(PLAYER_KIND, &[], &[]).unwrap();
    assert!(old_settings.iter().all(|key| player.get(key).is_some()));
}

#[test]
fn no_agent_field_or_global_is_added() {
    let old = set("id name kind team pos vel facing hp max_hp alive state time_in_state cfg home route on_ground");
    assert_eq!(BTreeSet::from_iter(AGENT_FIELDS.iter().map(|field| field.name)), old, "add a method instead");

    let names = functions().map(|function| function.name).chain(LIBRARY_FIELDS.iter().map(|field| field.name));
    let owners: BTreeSet<&str> = names.filter_map(|name| name.split(['.', ':']).next()).collect();
    let old = set("agent self vector draw grid input math print require steer test vec wait wait_until world");
    assert_eq!(owners, old, "add to `world`, `grid` or another table instead");
}

#[test]
fn the_engine_names_no_new_event() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/script/runtime/lua");
    let read = |file: std::io::Result<std::fs::DirEntry>| std::fs::read_to_string(file.unwrap().path()).unwrap();
    let code: String = std::fs::read_dir(folder).unwrap().map(read).collect();
    let literals =
        [" name = \"", ".name = \"", "deliver(ids, \""].into_iter().flat_map(|start| code.split(start).skip(1));
    let sent: BTreeSet<&str> = literals.filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(sent, set("damaged noise died done"), "let the script choose a new event's name");
    assert_eq!(sent, reserved::EVENTS.into());
}
