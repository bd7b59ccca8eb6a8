//! The keys that a behaviour's tables may have. The checks at load and the editor definitions both come from here.

use super::declare::{Class, Param};

macro_rules! keys {
    ($($name:literal: $lua_type:literal, $doc:literal;)*) => {
        &[$(Param { name: $name, lua_type: || $lua_type.to_owned(), doc: $doc }),*]
    };
}

pub(crate) const STATE: Class = Class {
    name: "State",
    keys: keys! {
        "enter": "fun(self: Agent, event: Event)?", "Runs on entering, with the event of an `on` transition";
        "update": "fun(self: Agent, dt: number)?", "Runs on every turn, with the seconds since the last";
        "exit": "fun(self: Agent)?", "Runs on leaving, at death and at despawn";
        "run": "(fun(self: Agent, event: Event): ...)?", "May wait. When it returns, this state gets `done`; false is a failure";
        "before_damage": "(fun(self: Agent, hit: Hit): number?)?", "Runs for each hit before health changes. A number that it returns replaces the amount";
        "on": "table<string, fun(self: Agent, event: Event)>?", "Handlers, by the name of their event";
        "transitions": "Transition[]?", "In order of priority";
        "min_time": "(number|string)?", "Seconds, or a setting's name. Delays transitions without `on` that would leave";
        "color": "string?", "The colour of an agent in this state";
        "states": "table<string, State>?", "The states within it";
        "initial": "string?", "Which of those it starts in";
        "selector": "Entry[]?", "In place of `states`: runs the first entry that is ready, and after a failure the next";
        "sequence": "Entry[]?", "In place of `states`: runs its entries in turn, until one fails";
        "utility": "Entry[]?", "In place of `states`: runs the ready entry with the highest `score`";
        "random": "Entry[]?", "In place of `states`: runs one ready entry, drawn by `weight`";
        "margin": "(number|string)?", "For `utility`: the share by which an entry must outscore the running one; 0.1";
        "no_repeat": "boolean?", "For `random`: never the same entry twice running, while another is ready";
        "interval": "(number|string)?", "Seconds, or a setting's name, between the agent's turns in this state";
    },
};

/// An entry of a list has a state's keys too.
pub(crate) const ENTRY: Class = Class {
    name: "Entry",
    keys: keys! {
        "name": "string", "Its name as a state";
        "when": "(fun(self: Agent): any)?", "It is ready only while this holds, and fails when that stops";
        "cooldown": "(number|string)?", "Seconds, or a setting's name, for which it is not ready after being left";
        "timeout": "(number|string)?", "Seconds, or a setting's name, after which it fails";
        "score": "(fun(self: Agent): ...)?", "In `utility`: its worth, or nil for none. A second result is its `event.target`";
        "weight": "(number|string|fun(self: Agent): number?)?", "In `random`: its share of the draws; 1";
    },
};

/// A behaviour has a state's keys too.
pub(crate) const BEHAVIOUR: Class = Class {
    name: "Behaviour",
    keys: keys! {
        "defaults": "table<string, any>?", "Its settings and their values, read as `self.cfg.NAME`";
        "memory": "table?", "Fields of `self`; each agent gets its own deep copy";
    },
};

pub(crate) const TRANSITION: Class = Class {
    name: "Transition",
    keys: keys! {
        "to": "string", "The state to go to";
        "on": "string?", "The event that must have come";
        "after": "(number|string)?", "Seconds, or a setting's name, since the state that declares it was entered";
        "when": "(fun(self: Agent, event: Event): any)?", "Must return true";
        "reenter": "boolean?", "Take it even if its target is active";
    },
};
