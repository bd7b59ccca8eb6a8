//! Gives agents new settings: after a save, from a changed spawn, and from `self:set`.

use std::sync::Arc;

use crate::project::Entry;
use crate::script::host::{Cx, Program};
use crate::sim::{AgentId, Stats};

/// Brings every agent's settings in line with the catalog.
pub(super) fn refresh_all(cx: &mut Cx<'_>) {
    let Program { settings, catalog, .. } = &mut cx.host.program;
    settings.refresh_all(cx.stack, catalog);
}

/// Gives an agent another spawn's settings, and returns its new stats.
pub(super) fn set_spawn_settings(cx: &mut Cx<'_>, id: AgentId, spawn: &[Entry]) -> Option<Arc<Stats>> {
    let (Program { settings, catalog, .. }, mind) = (&mut cx.host.program, cx.host.agents.minds.get_mut(id)?);
    mind.settings = settings.with_spawn(cx.stack, catalog, &mind.settings, spawn)?;
    Some(mind.settings.stats())
}

/// Applies the tick's calls of `self:set`.
pub(super) fn apply_requests(cx: &mut Cx<'_>) {
    let Program { settings, catalog, .. } = &mut cx.host.program;
    for ((id, key), entry) in settings.take_requests() {
        if let Some(mind) = cx.host.agents.minds.get_mut(id)
            && let Some(changed) = settings.with_own(cx.stack, catalog, &mind.settings, &key, entry)
            && let Some(acts) = &mut cx.acts
        {
            acts.commands.set_stats(id, changed.stats());
            mind.settings = changed;
        }
    }
    settings.sweep_if_due(cx.stack);
}
