//! The keys that a behaviour's tables may have. The checks at load and the editor definitions both come from here.

use crate::script::api::{Class, Param};

macro_rules! keys {
    ($($name:literal: $lua_type:literal, $doc:literal;)*) => {
        &[$(Param { name: $name, lua_type: || $lua_type.to_owned(), doc: $doc }),*]
    };
}

pub(in crate::script) const STATE: Class = Class {
    name: "State",
    keys: keys! {
        "enter": "fun(self: Agent, event: Event)?", "Runs on entering, with the event of an `on` transition";
        "update": "fun(self: Agent, dt: number)?", "Runs on every tick";
        "exit": "fun(self: Agent)?", "Runs on leaving, at death and at despawn";
        "run": "fun(self: Agent, event: Event)?", "A sequence that may wait. When it returns, this state gets `done`";
        "on": "table<string, fun(self: Agent, event: Event)>?", "Handlers, by the name of their event";
        "transitions": "Transition[]?", "In order of priority";
        "min_time": "(number|string)?", "Seconds, or a setting's name. Delays transitions without `on` that would leave";
        "color": "string?", "The colour of an agent in this state";
        "states": "table<string, State>?", "The states within it";
        "initial": "string?", "Which of those it starts in";
    },
};

/// A behaviour has a state's keys too.
pub(in crate::script) const BEHAVIOUR: Class = Class {
    name: "Behaviour",
    keys: keys! {
        "defaults": "table<string, any>?", "Its settings and their values, read as `self.cfg.NAME`";
        "memory": "table?", "Fields of `self`; each agent gets its own deep copy";
    },
};

pub(in crate::script) const TRANSITION: Class = Class {
    name: "Transition",
    keys: keys! {
        "to": "string", "The state to go to";
        "on": "string?", "The event that must have come";
        "after": "(number|string)?", "Seconds, or a setting's name, since the state that declares it was entered";
        "when": "(fun(self: Agent, event: Event): any)?", "Must return true";
        "reenter": "boolean?", "Take it even if its target is active";
    },
};
