//! The limits that all scripts share. When one is passed, the script that has used the most of it is stopped, and not
//! whichever happened to ask for the last one.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::catch::interrupted;
use super::chart::Chart;
use super::context::Cx;
use crate::diagnostic::Diagnostic;
use crate::script::vm::guard::Trip;
use crate::sim::AgentId;

/// What is limited in each tick.
#[derive(Clone, Copy)]
pub(crate) enum PerTick {
    Events,
    Shapes,
    LogLines,
}

/// How much of one thing has been used in this tick, and in whose turns.
#[derive(Default)]
pub(crate) struct Tally {
    total: usize,
    turns: Vec<(Option<AgentId>, usize)>,
}

impl Tally {
    #[inline]
    fn add(&mut self, user: Option<AgentId>, amount: usize) -> usize {
        match self.turns.last_mut() {
            Some((last, used)) if *last == user => *used += amount,
            _ => self.turns.push((user, amount)),
        }
        self.total += amount;
        self.total
    }
}

/// A script, or `None` for a test, a file's top level or an agent that has gone.
type User<'a> = Option<&'a Arc<Chart>>;

fn name(user: User<'_>) -> Option<&str> {
    user.map(|chart| &*chart.script)
}

fn too_many(limit: usize, key: &'static str, what: &str) -> Trip {
    Trip::Count(format!("more than {limit} {what}"), key)
}

impl Cx<'_> {
    /// Counts `amount` for the running script. It fails if that passes the limit and no other has used more.
    #[inline]
    pub fn count(&mut self, thing: PerTick, amount: usize) -> Result<(), String> {
        let (budget, current) = (&mut self.host.budget, self.host.agents.current);
        let (limit, key, what) = match thing {
            PerTick::Events => (budget.limits.events, "events", "events were sent in one tick"),
            PerTick::Shapes => (budget.limits.shapes, "shapes", "shapes were drawn in one tick"),
            PerTick::LogLines => (budget.limits.log_lines, "log_lines", "lines were printed in one tick"),
        };
        if budget.counts.per_tick[thing as usize].add(current, amount) <= limit {
            return Ok(());
        }
        self.make_room(thing, limit, too_many(limit, key, what))
    }

    #[cold]
    fn make_room(&mut self, thing: PerTick, limit: usize, trip: Trip) -> Result<(), String> {
        let Tally { mut total, mut turns } = std::mem::take(&mut self.host.budget.counts.per_tick[thing as usize]);
        while total > limit {
            let uses = turns.iter().map(|&(id, used)| (self.script_of(id), used));
            let Some(Some(heavy)) = self.heavier_user(uses) else { return Err(self.stop_running_script(trip)) };
            turns.retain(|&(id, _)| name(self.script_of(id)) != Some(&*heavy.script));
            total = turns.iter().map(|(_, used)| used).sum();
            self.stop_later(heavy, trip.clone());
        }
        self.host.budget.counts.per_tick[thing as usize] = Tally { total, turns };
        Ok(())
    }

    /// Whether one more shot may be fired. While those of a stopped script fly on, others are dropped.
    pub fn count_shot(&mut self) -> Result<bool, String> {
        let limit = self.host.budget.limits.shots;
        let in_flight = self.world.shots().len() + self.commands()?.shot_count();
        self.host.budget.counts.shots.add(self.host.agents.current, 1);
        if in_flight < limit || std::mem::replace(&mut self.host.report.has_run_out_of_shots, true) {
            return Ok(in_flight < limit);
        }
        let trip = too_many(limit, "shots", "shots are in flight");
        let older = self.world.shots().iter().map(|shot| (Some(shot.owner), 1));
        let uses = older.chain(self.host.budget.counts.shots.turns.iter().copied());
        match self.heavier_user(uses.map(|(id, used)| (self.script_of(id), used))) {
            None => return Err(self.stop_running_script(trip)),
            Some(Some(heavy)) => self.stop_later(heavy, trip),
            Some(None) => {
                let (file, line) = self.caller().map(|frame| (frame.file, Some(frame.line))).unwrap_or_default();
                let message =
                    format!("this shot was dropped, since {limit} are in flight, most from agents that have gone");
                let hint = "raise `shots` under [limits] in config/game.toml";
                self.host
                    .report
                    .problem(self.host.agents.current, Diagnostic::warning(file, line, message).with_hint(hint));
            }
        }
        Ok(false)
    }

    /// Makes sure that there is room for one more agent, at the cost of one that a heavier user spawned.
    pub fn count_spawn(&mut self) -> Result<(), String> {
        let limit = self.host.budget.limits.agents;
        if self.world.agents().len() + self.commands()?.spawn_count() < limit + self.host.budget.counts.evictions {
            return Ok(());
        }
        let trip = too_many(limit, "agents", "agents would be in the world");
        self.host.budget.charge(self.host.agents.minds.len() / 16);
        let spawned = || self.host.agents.minds.iter().filter_map(|(id, mind)| Some((id, mind.spawner.as_ref()?)));
        let heavy = self.heavier_user(spawned().map(|(_, spawner)| (Some(spawner), 1))).flatten();
        let newest = heavy.and_then(|heavy| Some((spawned().rfind(|(_, it)| it.script == heavy.script)?.0, heavy)));
        let Some((newest, heavy)) = newest else {
            self.undo_spawns_of_this_turn();
            return Err(self.stop_running_script(trip));
        };
        self.host.agents.minds.get_mut(newest).into_iter().for_each(|mind| mind.spawner = None);
        self.host.budget.counts.evictions += 1;
        self.commands()?.despawn(newest);
        self.stop_later(heavy, trip);
        Ok(())
    }

    /// Call once the running script has given a new agent its mind.
    pub fn note_spawn(&mut self, id: AgentId) {
        let current = self.host.agents.current;
        let spawner = self.script_of(current).filter(|_| self.host.agents.console.is_none()).cloned();
        self.host.budget.counts.spawns.push((current, id));
        if let Some(mind) = self.host.agents.minds.get_mut(id) {
            mind.spawner = spawner;
        }
    }

    /// Otherwise the agents that a runaway loop spawned would keep the world full and slow until a restart.
    fn undo_spawns_of_this_turn(&mut self) {
        let (host, Some(acts)) = (&*self.host, &mut self.acts) else { return };
        let own = host.budget.counts.spawns.iter().filter(|(spawner, _)| *spawner == host.agents.current);
        own.for_each(|(_, id)| acts.commands.despawn(*id));
    }

    fn script_of(&self, id: Option<AgentId>) -> User<'_> {
        Some(&self.host.agents.minds.get(id?)?.behaviour.chart)
    }

    /// The user of the most, if that is more than the running script has used. No script gives way to the console.
    fn heavier_user<'u>(&self, uses: impl Iterator<Item = (User<'u>, usize)>) -> Option<Option<Arc<Chart>>> {
        if self.host.agents.console.is_some() {
            return None;
        }
        let mut totals = BTreeMap::new();
        uses.for_each(|(user, used)| totals.entry(name(user)).or_insert((user, 0)).1 += used);
        let running = name(self.script_of(self.host.agents.current));
        let own = totals.values().find(|(user, _)| name(*user) == running).map_or(0, |(_, used)| *used);
        let (heaviest, most) = totals.into_values().max_by_key(|(_, used)| *used)?;
        (most > own).then(|| heaviest.cloned())
    }

    /// Returns the error to raise.
    fn stop_running_script(&mut self, trip: Trip) -> String {
        self.host.budget.guard.trip(trip);
        interrupted(self)
    }

    /// A native function cannot stop another script, so that is done when the turns are over.
    fn stop_later(&mut self, script: Arc<Chart>, trip: Trip) {
        self.host.budget.heavy_users.insert(script.script.clone(), trip);
    }
}
