//! Agents' resolved settings, and the `cfg` tables that show them to Lua. Like agents share one.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::host::Cx;
use super::raw::{Anchor, Slot, Val};
use super::value;
use crate::project::{Catalog, Entry, Settings};
use crate::sim::{AgentId, Traits};

pub(super) struct Profile {
    /// Made on first use, then changed in place, since a script may keep it in a local.
    table: Cell<Option<Anchor>>,
    pub kind: Arc<str>,
    spawn: Vec<Entry>,
    /// What `self:set` has set. A profile that has this belongs to one agent.
    own: Option<RefCell<Vec<Entry>>>,
    pub settings: RefCell<Settings>,
}

#[derive(Default)]
pub(super) struct Profiles {
    shared: BTreeMap<(String, String), Rc<Profile>>,
    all: Vec<Rc<Profile>>,
    /// How many there may be before the unused ones are dropped.
    sweep_at: usize,
    /// The calls of `self:set` in this tick; no entry undoes the key.
    requests: BTreeMap<(AgentId, String), Option<Entry>>,
}

impl Profile {
    pub fn traits(&self) -> Arc<Traits> {
        self.settings.borrow().traits.clone()
    }

    #[inline]
    pub fn push_table(&self, cx: &Cx<'_>) {
        cx.stack.push_anchored(self.table.get().unwrap_or_else(|| self.make_table(cx)));
    }

    #[cold]
    fn make_table(&self, cx: &Cx<'_>) -> Anchor {
        let table = cx.stack.new_table(0);
        if let Val::Table(metatable) = cx.stack.anchored(cx.host.anchors.cfg_metatable) {
            table.set_metatable(metatable);
        }
        self.fill(cx, table);
        let anchor = table.anchor();
        self.table.set(Some(anchor));
        anchor
    }

    fn fill(&self, cx: &Cx<'_>, table: Slot<'_>) {
        table.set_frozen(false);
        table.clear();
        for entry in &self.settings.borrow().entries {
            cx.stack.scratch(|stack| table.set(Val::Text(entry.key.as_bytes()), value::to_lua(stack, &entry.value)));
        }
        table.set_frozen(true);
    }

    /// Resolves the settings again. A kind that the catalog has lost keeps those it had.
    fn refresh(&self, cx: &Cx<'_>) {
        let own = self.own.as_ref().map(RefCell::borrow);
        let Some(settings) = cx.host.catalog.resolve(&self.kind, &self.spawn, own.as_deref().map_or(&[], |own| own))
        else {
            return;
        };
        self.settings.replace(settings);
        if let Some(anchor) = self.table.get() {
            cx.stack.scratch(|stack| {
                if let Val::Table(table) = stack.anchored(anchor) {
                    self.fill(cx, table);
                }
            });
        }
    }
}

impl Profiles {
    /// Whether [`apply_requests`] has anything to do.
    pub fn has_work(&self) -> bool {
        !self.requests.is_empty() || self.all.len() > self.sweep_at
    }

    pub fn request(&mut self, agent: AgentId, key: &str, entry: Option<Entry>) {
        self.requests.insert((agent, key.to_owned()), entry);
    }

    /// The profile for a spawn, if `kind` is one.
    pub fn shared(&mut self, catalog: &Catalog, kind: &str, spawn: &[Entry]) -> Option<Rc<Profile>> {
        let key = (kind.to_owned(), spawn.iter().map(|entry| format!("{entry:?}")).collect());
        if let Some(known) = self.shared.get(&key) {
            return Some(known.clone());
        }
        let settings = catalog.resolve(kind, spawn, &[])?.into();
        let profile =
            Rc::new(Profile { table: Cell::new(None), kind: kind.into(), spawn: spawn.to_vec(), own: None, settings });
        self.all.push(profile.clone());
        self.shared.insert(key, profile.clone());
        Some(profile)
    }
}

/// Brings every profile in line with the catalog.
pub(super) fn refresh_all(cx: &mut Cx<'_>) {
    sweep(cx);
    for profile in &cx.host.profiles.all {
        profile.refresh(cx);
    }
}

/// Gives an agent another spawn's settings, keeping its own.
pub(super) fn respawn_with(cx: &mut Cx<'_>, id: AgentId, spawn: &[Entry]) -> Option<Arc<Traits>> {
    let old = cx.host.minds.get(id)?.profile.clone();
    let profile = match &old.own {
        None => cx.host.profiles.shared(&cx.host.catalog, &old.kind, spawn)?,
        Some(own) => make_private(cx, &old, spawn, own.borrow().clone()),
    };
    profile.refresh(cx);
    cx.host.minds.get_mut(id)?.profile = profile.clone();
    Some(profile.traits())
}

fn make_private(cx: &mut Cx<'_>, like: &Profile, spawn: &[Entry], own: Vec<Entry>) -> Rc<Profile> {
    let (kind, settings) = (like.kind.clone(), like.settings.clone());
    let profile =
        Rc::new(Profile { table: Cell::new(None), kind, spawn: spawn.to_vec(), own: Some(own.into()), settings });
    cx.host.profiles.all.push(profile.clone());
    profile
}

/// Applies the tick's calls of `self:set`.
pub(super) fn apply_requests(cx: &mut Cx<'_>) {
    for ((id, key), entry) in std::mem::take(&mut cx.host.profiles.requests) {
        let Some(mut profile) = cx.host.minds.get(id).map(|mind| mind.profile.clone()) else { continue };
        if profile.own.is_none() && entry.is_some() {
            profile = make_private(cx, &profile, &profile.spawn, Vec::new());
        }
        let Some(own) = &profile.own else { continue };
        if own.borrow().iter().find(|old| old.key == key) == entry.as_ref() {
            continue;
        }
        own.borrow_mut().retain(|old| old.key != key);
        own.borrow_mut().extend(entry);
        profile.refresh(cx);
        if let (Some(acts), Some(mind)) = (&mut cx.acts, cx.host.minds.get_mut(id)) {
            acts.commands.set_traits(id, profile.traits());
            mind.profile = profile;
        }
    }
    if cx.host.profiles.all.len() > cx.host.profiles.sweep_at {
        sweep(cx);
    }
}

/// Drops the profiles that no agent has.
fn sweep(cx: &mut Cx<'_>) {
    let profiles = &mut cx.host.profiles;
    // One count is this map's and one is `all`'s.
    profiles.shared.retain(|_, profile| Rc::strong_count(profile) > 2);
    for unused in profiles.all.extract_if(.., |profile| Rc::strong_count(profile) == 1) {
        if let Some(table) = unused.table.get() {
            cx.stack.release(table);
        }
    }
    profiles.sweep_at = 2 * profiles.all.len() + 64;
}
