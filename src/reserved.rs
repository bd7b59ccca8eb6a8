//! The reserved names: those that release 0.1 built in. These lists never grow.
//!
//! Any other built-in name came later, when users' files may already have used it, so it gives way to theirs. A new
//! method, setting or command needs no marking: it gives way because it is not listed here.
//!
//! - A later method's name can be assigned, and reads as nil until then. `self:name()` calls the user's function if
//!   there is one, else the built-in. See `script/api/handle.rs`.
//! - A later setting is the script's own if the built-in would refuse its default. See `project/settings/built_in.rs`.
//! - A later command gives way to a map of its name. See `cli/map_or_command.rs`.
//!
//! Globals, agents' fields and the events that the engine sends unasked cannot give way, so tests refuse new ones.

#[rustfmt::skip]
pub(crate) const METHODS: [&str; 25] = [
    "broadcast", "can_see", "change_state", "cooldown", "damage", "despawn", "distance_to", "face", "flee_from", "heal",
    "in_state", "jump", "last_seen", "move", "move_to", "nearby", "patrol", "push", "send", "set", "shoot", "stop_jump",
    "teleport", "time_since_seen", "walk_to",
];

#[rustfmt::skip]
pub(crate) const SETTINGS: [&str; 16] = [
    "acceleration", "color", "corpse", "damage_scale", "diagonal", "flying", "fov", "hittable", "hp", "jump_height",
    "radius", "respawn", "sight", "solid", "speed", "team",
];

pub(crate) const COMMANDS: [&str; 8] = ["check", "completions", "new", "path", "play", "replay", "sim", "test"];

/// The events that the engine sends unasked. Any other has the name that a script chose for it.
pub(crate) const EVENTS: [&str; 4] = ["damaged", "noise", "died", "done"];
