//! Finding agents by kind, team and distance, in a time that follows the size of the answer and not of the world.

use std::collections::BinaryHeap;

use glam::Vec2;

use super::{Agent, AgentId, GroupSet, Life, World};

/// Up to this many agents in reach of a query, the spatial hash is quicker than the groups' k-d trees.
const MAX_SCANNED: usize = 128;

/// A search for the agents near a point.
#[derive(Clone, Copy)]
pub(crate) struct Near {
    pub pos: Vec2,
    pub radius: f32,
    pub groups: GroupSet,
    /// The one who asks, who is never found.
    pub except: AgentId,
    /// It finds at most this many: the nearest, and of two as near the one with the lower id.
    pub limit: usize,
    /// Whether they must come nearest first.
    pub sorted: bool,
}

/// An agent that was found. These sort by distance and then by id.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Found(u64);

impl Found {
    #[inline]
    fn new(distance_squared: f32, slot: u32) -> Self {
        // Floats that are not negative sort as their bits do.
        Self(u64::from(distance_squared.to_bits()) << 32 | u64::from(slot))
    }

    fn distance_squared(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline]
    pub fn agent(self, world: &World) -> &Agent {
        &world.agents.values()[self.0 as u32 as usize]
    }
}

impl World {
    /// Visits the agents and corpses whose centres are within `radius` of `pos`, in an order that repeats.
    pub fn each_within<'w>(&'w self, pos: Vec2, radius: f32, mut visit: impl FnMut(&'w Agent)) {
        if radius < 0.0 {
            return;
        }
        let is_near = |other: Vec2| other.distance_squared(pos) <= radius * radius;
        if self.index_is_stale {
            return self.agents().filter(|agent| agent.life != Life::Gone && is_near(agent.pos)).for_each(visit);
        }
        for (run, _) in self.index.runs(pos - radius, pos + radius) {
            for entry in self.index.entries()[run].iter().filter(|entry| is_near(entry.pos)) {
                visit(&self.agents.values()[entry.slot as usize]);
            }
        }
    }

    /// The living agents, or else the corpses, of each kind and team that `accepts` takes.
    #[inline]
    pub fn groups(&self, alive: bool, accepts: impl Fn(&str, &str) -> bool) -> GroupSet {
        self.groups.select(alive, accepts)
    }

    /// The first `limit` members that `accepts` takes, in id order, and how many were looked at.
    pub fn members(
        &self,
        groups: GroupSet,
        limit: usize,
        accepts: Option<impl Fn(&Agent) -> bool>,
    ) -> (Vec<&Agent>, usize) {
        let mut looked_at = 0;
        let mut accepts = |agent: &&Agent| {
            looked_at += 1;
            accepts.as_ref().is_none_or(|accepts| accepts(agent))
        };
        let mut members = Vec::new();
        if self.index_is_stale {
            members.extend(self.agents().filter(|agent| is_in(groups, agent)).filter(accepts).take(limit));
        } else {
            for bit in groups.iter() {
                let points = self.index.tree(bit).points().iter();
                let agents = points.map(|&(_, slot)| &self.agents.values()[slot as usize]);
                members.extend(agents.filter(&mut accepts).take(limit));
            }
            members.sort_by_key(|agent| agent.id);
            members.truncate(limit);
        }
        (members, looked_at)
    }

    /// The agents that meet the query and that `accepts` takes, in an order that repeats, and how many were looked at.
    #[inline]
    pub fn near(&self, query: Near, accepts: Option<impl Fn(&Agent) -> bool>) -> (Vec<Found>, usize) {
        let wants_everyone = query.groups.is_all && query.limit >= self.agents.len();
        let Some(mut found) = self.scan(query, if wants_everyone { usize::MAX } else { MAX_SCANNED }) else {
            return self
                .search_trees(query, |it| it.id != query.except && accepts.as_ref().is_none_or(|accepts| accepts(it)));
        };
        let looked_at = found.len();
        if let Some(accepts) = accepts {
            found.retain(|found| accepts(found.agent(self)));
        }
        if query.limit == 1 {
            let nearest = found.iter().copied().min();
            found.clear();
            found.extend(nearest);
        } else if query.sorted || found.len() > query.limit {
            found.sort_unstable();
            found.truncate(query.limit);
        }
        (found, looked_at)
    }

    /// All the members within the radius, or `None` if that means looking at more than `most` agents.
    fn scan(&self, Near { pos, radius, groups, except, .. }: Near, most: usize) -> Option<Vec<Found>> {
        if self.index_is_stale {
            let members = self.agents().zip(0..).filter(|(agent, _)| is_in(groups, agent) && agent.id != except);
            let found = members.map(|(agent, slot)| Found::new(agent.pos.distance_squared(pos), slot));
            return Some(found.filter(|found| found.distance_squared() <= radius * radius).collect());
        }
        let except = self.agents.slot(except).map_or(u32::MAX, |slot| slot as u32);
        let (mut found, mut count, mut scanned) = (Vec::with_capacity(MAX_SCANNED / 2), 0, 0);
        for (run, _) in self.index.runs(pos - radius, pos + radius) {
            scanned += run.len();
            if scanned > most {
                return None;
            }
            if found.len() < count + run.len() {
                found.resize((count + run.len()).max(MAX_SCANNED / 2), Found::default());
            }
            // No branch depends on the distance, which a processor could not predict.
            for entry in &self.index.entries()[run] {
                let distance_squared = entry.pos.distance_squared(pos);
                found[count] = Found::new(distance_squared, entry.slot);
                let is_wanted = groups.contains(entry.group_bit) & (entry.slot != except);
                count += usize::from((distance_squared <= radius * radius) & is_wanted);
            }
        }
        found.truncate(count);
        Some(found)
    }

    fn search_trees(&self, query: Near, accepts: impl Fn(&Agent) -> bool) -> (Vec<Found>, usize) {
        let (mut nearest, mut bound) = (BinaryHeap::new(), query.radius * query.radius);
        let mut visit = |distance_squared, slot, bound: &mut f32| {
            let found = Found::new(distance_squared, slot);
            if accepts(found.agent(self)) {
                nearest.push(found);
                if nearest.len() > query.limit {
                    nearest.pop();
                }
                if nearest.len() == query.limit {
                    *bound = nearest.peek().map_or(-1.0, |farthest| farthest.distance_squared());
                }
            }
        };
        let trees = query.groups.iter().map(|bit| self.index.tree(bit));
        let looked_at = trees.map(|tree| tree.search(query.pos, &mut bound, &mut visit)).sum();
        (nearest.into_sorted_vec(), looked_at)
    }
}

fn is_in(groups: GroupSet, agent: &Agent) -> bool {
    agent.life != Life::Gone && groups.contains(agent.group_bit())
}
