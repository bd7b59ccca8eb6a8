//! The keys that several parts of a map's TOML need to know.

use super::model::SpawnEntry;
use crate::project::PLAYER_KIND;
use crate::project::document::Node;

pub(super) const TOP_KEYS: [&str; 11] =
    ["tiles", "import", "level", "walls", "convert", "player", "gravity", "legend", "routes", "areas", "spawn"];

pub(super) fn spawn_kind(node: Node) -> Option<String> {
    match node.name()? {
        kind if kind == PLAYER_KIND => node.fail("the player is not spawned", "place it with '@' or player = [x, y]"),
        kind => Some(kind),
    }
}

pub(super) fn read_degrees(node: Node) -> Option<f32> {
    node.number(-360.0..=360.0).map(|degrees| degrees as f32)
}

/// The keys that a `[[spawn]]` and a legend entry share.
pub(super) fn read_spawn_keys(table: Node, spawn: &mut SpawnEntry) {
    spawn.facing = table.get("facing").and_then(read_degrees);
    spawn.route = table.get("route").and_then(Node::name);
}
