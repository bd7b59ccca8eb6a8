//! Agents' resolved settings, and the `cfg` tables that show them to Lua. Agents with the same settings share them.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::suggest;
use crate::project::{Catalog, Entry, Settings, Value};
use crate::script::vm::raw::{Anchor, Slot, Stack, Val};
use crate::script::vm::value;
use crate::sim::{AgentId, Stats};

pub(crate) struct ResolvedSettings {
    /// Made on first use, then changed in place, since a script may keep it in a local.
    table: OnceCell<Anchor>,
    pub kind: Arc<str>,
    spawn: Vec<Entry>,
    /// What `self:set` has set. Settings that have this belong to one agent.
    own: Option<RefCell<Vec<Entry>>>,
    values: RefCell<Settings>,
}

#[derive(Default)]
pub(crate) struct SettingsCache {
    shared: BTreeMap<(String, String), Rc<ResolvedSettings>>,
    all: Vec<Rc<ResolvedSettings>>,
    /// How many there may be before the unused ones are dropped.
    sweep_at: usize,
    /// The calls of `self:set` in this tick; `None` undoes the key.
    requests: BTreeMap<(AgentId, String), Option<Entry>>,
    /// For each timed call, the tick at whose end it is undone, and the request that undoes it.
    timers: BTreeMap<(AgentId, String), (u32, Option<Entry>)>,
}

impl ResolvedSettings {
    pub fn stats(&self) -> Arc<Stats> {
        self.values.borrow().stats.clone()
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.values.borrow().entries.clone()
    }

    /// Fails with a message for the user if there is no such setting.
    pub fn check_key(&self, key: &str) -> Result<(), String> {
        let values = self.values.borrow();
        if values.entry(key).is_some() {
            return Ok(());
        }
        Err(format!("there is no setting `{key}`; {}", suggest(key, values.entries.iter().map(|entry| &entry.key))))
    }

    /// Pushes the `cfg` table, which gets `metatable` when it is made.
    #[inline]
    pub fn push_table(&self, stack: Stack<'_>, metatable: &Anchor) {
        stack.push_anchored(self.table.get_or_init(|| self.make_table(stack, metatable)));
    }

    #[cold]
    fn make_table(&self, stack: Stack<'_>, metatable: &Anchor) -> Anchor {
        let table = stack.new_table(0);
        if let Val::Table(metatable) = stack.anchored(metatable) {
            table.set_metatable(metatable);
        }
        fill(stack, table, &self.values.borrow().entries);
        table.anchor()
    }

    /// Changes one setting, which is far quicker than resolving them all.
    fn amend(&self, stack: Stack<'_>, catalog: &Catalog, entry: &Entry) {
        let mut values = self.values.borrow_mut();
        catalog.amend(&self.kind, &mut values, entry);
        if let Some(anchor) = self.table.get()
            && let Some(winner) = values.entry(&entry.key)
        {
            stack.scratch((), |stack, ()| {
                if let Val::Table(table) = stack.anchored(anchor) {
                    table.set_frozen(false);
                    table.set(Val::text(&winner.key), value::to_lua(stack, &winner.value));
                    table.set_frozen(true);
                }
            });
        }
    }

    /// Resolves the settings again. A kind that the catalog has lost keeps those it had.
    fn refresh(&self, stack: Stack<'_>, catalog: &Catalog) {
        let own = self.own.as_ref().map(RefCell::borrow);
        let Some(values) = catalog.resolve(&self.kind, &self.spawn, own.as_deref().map_or(&[], |own| own)) else {
            return;
        };
        self.values.replace(values);
        if let Some(anchor) = self.table.get() {
            let entries = &self.values.borrow().entries;
            stack.scratch((), |stack, ()| {
                if let Val::Table(table) = stack.anchored(anchor) {
                    fill(stack, table, entries);
                }
            });
        }
    }
}

fn fill(stack: Stack<'_>, table: Slot<'_>, entries: &[Entry]) {
    table.set_frozen(false);
    table.clear();
    for entry in entries {
        stack.scratch(table, |stack, table| table.set(Val::text(&entry.key), value::to_lua(stack, &entry.value)));
    }
    table.set_frozen(true);
}

impl SettingsCache {
    /// Whether there are requests to apply or unused settings to drop.
    pub fn has_work(&self) -> bool {
        !self.requests.is_empty() || self.all.len() > self.sweep_at
    }

    /// With `until`, the end of that tick brings back what the agent had before any timed call.
    pub fn request(
        &mut self,
        agent: AgentId,
        of: &ResolvedSettings,
        key: &str,
        entry: Option<Entry>,
        until: Option<u32>,
    ) {
        let place = (agent, key.to_owned());
        let timer = self.timers.remove(&place);
        if let Some(until) = until {
            let own = || of.own.as_ref()?.borrow().iter().find(|known| known.key == key).cloned();
            let before = timer.map(|(_, before)| before).or_else(|| self.requests.get(&place).cloned());
            self.timers.insert(place.clone(), (until, before.unwrap_or_else(own)));
        }
        self.requests.insert(place, entry);
    }

    /// Makes the requests that undo the timed calls whose last tick is `now`.
    pub fn expire(&mut self, now: u32) {
        let over = self.timers.extract_if(.., |_, (until, _)| *until <= now);
        self.requests.extend(over.map(|(place, (_, before))| (place, before)));
    }

    /// The settings for a spawn, if there is such a kind.
    pub fn shared(&mut self, catalog: &Catalog, kind: &str, spawn: &[Entry]) -> Option<Rc<ResolvedSettings>> {
        let key = (kind.to_owned(), spawn.iter().map(|entry| format!("{entry:?}")).collect());
        if let Some(known) = self.shared.get(&key) {
            return Some(known.clone());
        }
        let values = catalog.resolve(kind, spawn, &[])?.into();
        let settings = Rc::new(ResolvedSettings {
            table: OnceCell::new(),
            kind: kind.into(),
            spawn: spawn.to_vec(),
            own: None,
            values,
        });
        self.all.push(settings.clone());
        self.shared.insert(key, settings.clone());
        Some(settings)
    }

    pub fn take_requests(&mut self) -> BTreeMap<(AgentId, String), Option<Entry>> {
        std::mem::take(&mut self.requests)
    }

    /// Brings all settings in line with the catalog.
    pub fn refresh_all(&mut self, stack: Stack<'_>, catalog: &Catalog) {
        self.sweep(stack);
        self.all.iter().for_each(|settings| settings.refresh(stack, catalog));
    }

    /// `old` with another spawn's settings in place of its spawn's. What `self:set` has set stays.
    pub fn with_spawn(
        &mut self,
        stack: Stack<'_>,
        catalog: &Catalog,
        old: &ResolvedSettings,
        spawn: &[Entry],
    ) -> Option<Rc<ResolvedSettings>> {
        let settings = match &old.own {
            None => self.shared(catalog, &old.kind, spawn)?,
            Some(own) => self.make_private(old, spawn, own.borrow().clone()),
        };
        settings.refresh(stack, catalog);
        Some(settings)
    }

    /// An agent's settings after one call of `self:set`, or `None` if the call changes nothing.
    pub fn with_own(
        &mut self,
        stack: Stack<'_>,
        catalog: &Catalog,
        old: &Rc<ResolvedSettings>,
        key: &str,
        entry: Option<Entry>,
    ) -> Option<Rc<ResolvedSettings>> {
        let needs_copy = old.own.is_none() && entry.is_some();
        let settings = if needs_copy { self.make_private(old, &old.spawn, Vec::new()) } else { old.clone() };
        let own = settings.own.as_ref()?;
        if own.borrow().iter().find(|known| known.key == key) == entry.as_ref() {
            return None;
        }
        own.borrow_mut().retain(|known| known.key != key);
        match entry {
            // A table is merged with what lies under it, which must not be the agent's own earlier one.
            Some(entry) if !matches!(entry.value, Value::Table(_) | Value::List(_)) => {
                settings.amend(stack, catalog, &entry);
                own.borrow_mut().push(entry);
            }
            _ => {
                own.borrow_mut().extend(entry);
                settings.refresh(stack, catalog);
            }
        }
        Some(settings)
    }

    fn make_private(&mut self, like: &ResolvedSettings, spawn: &[Entry], own: Vec<Entry>) -> Rc<ResolvedSettings> {
        let (kind, values) = (like.kind.clone(), like.values.clone());
        let settings = Rc::new(ResolvedSettings {
            table: OnceCell::new(),
            kind,
            spawn: spawn.to_vec(),
            own: Some(own.into()),
            values,
        });
        self.all.push(settings.clone());
        settings
    }

    pub fn sweep_if_due(&mut self, stack: Stack<'_>) {
        if self.all.len() > self.sweep_at {
            self.sweep(stack);
        }
    }

    /// Drops the settings that no agent has.
    fn sweep(&mut self, stack: Stack<'_>) {
        // One count is this map's and one is `all`'s.
        self.shared.retain(|_, settings| Rc::strong_count(settings) > 2);
        for unused in self.all.extract_if(.., |settings| Rc::strong_count(settings) == 1) {
            if let Some(table) = Rc::into_inner(unused).and_then(|unused| unused.table.into_inner()) {
                stack.release(table);
            }
        }
        self.sweep_at = 2 * self.all.len() + 64;
    }
}
