//! Time-sliced search: serves the path request queue within each tick's budget of nodes, a few searches at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::follow::PathState;
use super::query::{Key, PathQuery};
use crate::nav::Grid;
use crate::nav::side::{Foothold, LinkCache, MovementParams, Plan, Search, SearchGoal};
use crate::sim::navigator::common::PathQueue;
use crate::sim::world::{AgentId, World};

/// Searches under way at once. With more than one, a search of a whole huge map does not hold up everybody.
const MAX_JOBS: usize = 4;
/// Nodes that a search gets before the next one's turn.
const SLICE: usize = 512;
/// What it costs, in nodes, to take up a request.
const NODES_PER_REQUEST: usize = 4;
/// The most nodes that a search made at once may take, which is about a fifth of a second.
const MAX_NODES_AT_ONCE: usize = 1_000_000;
/// Past this many moves, the plan cache is emptied.
const MAX_CACHED_MOVES: usize = 1 << 17;

struct Job {
    id: AgentId,
    query: PathQuery,
    /// What its plan is to be cached by.
    key: Option<Key>,
    search: Search,
}

#[derive(Default)]
pub(super) struct Searches {
    pub link_cache: LinkCache,
    pub queue: PathQueue,
    jobs: VecDeque<Job>,
    /// A crowd makes the same query from the same few cells.
    plan_cache: FxHashMap<Key, Arc<Plan>>,
    cached_moves: usize,
    pub last_search: Option<Search>,
}

impl Searches {
    /// Cancels the requests of those who no longer ask. One that asks on and off would otherwise fill the queue.
    pub fn cancel_withdrawn(&mut self, states: &FxHashMap<AgentId, PathState>) {
        self.queue.retain(|id| states.contains_key(&id));
        self.jobs.retain(|job| states.contains_key(&job.id));
    }

    pub fn serve(&mut self, world: &World, states: &mut FxHashMap<AgentId, PathState>, mut budget: usize) {
        while budget > 0 {
            if self.jobs.len() < MAX_JOBS
                && let Some(id) = self.queue.pop()
            {
                budget = budget.saturating_sub(NODES_PER_REQUEST);
                if let Some(state) = states.get_mut(&id) {
                    self.start_search(world, id, state);
                }
            }
            let Some(mut job) = self.jobs.pop_front() else {
                if self.queue.is_empty() {
                    break;
                }
                continue;
            };
            let grid = &**world.agent(job.id).map_or(world.grid(), |agent| world.grid_of(agent));
            let mut used = 0;
            let plan = job.search.resume(grid, &mut self.link_cache, SLICE.min(budget.max(1)), &mut used);
            budget = budget.saturating_sub(used);
            let Some(plan) = plan.map(Arc::new) else {
                self.jobs.push_back(job);
                continue;
            };
            if let Some(key) = job.key.filter(|_| job.query.revision == grid.revision()) {
                self.cache(key, &plan);
            }
            self.queue.finish(job.id);
            if let Some(state) = states.get_mut(&job.id) {
                state.receive(job.query, plan, world.tick());
            }
            self.last_search = Some(job.search);
        }
    }

    /// Answers from the cache, or starts a search, for what the agent wants now and from where it is now.
    fn start_search(&mut self, world: &World, id: AgentId, state: &mut PathState) {
        let agent = world.agent(id);
        let from = agent.and_then(|agent| agent.collider(world.grid_of(agent)).locate(&agent.body));
        let (Some(agent), Some(from), Some(query)) = (agent, from, state.query) else {
            self.queue.finish(id);
            return;
        };
        let obstacles: Vec<_> = state.obstacles.avoided(agent).collect();
        let key = query.key(from.cell).filter(|_| obstacles.is_empty());
        match key.and_then(|key| self.plan_cache.get(&key)) {
            Some(plan) => {
                state.receive(query, Arc::clone(plan), world.tick());
                self.queue.finish(id);
            }
            None => {
                let search = Search::new(query.params, from, query.goal).avoiding(obstacles);
                self.jobs.push_front(Job { id, query, key, search });
            }
        }
    }

    fn cache(&mut self, key: Key, plan: &Arc<Plan>) {
        self.cached_moves += plan.footholds().count() + 2;
        if self.cached_moves > MAX_CACHED_MOVES {
            self.plan_cache.clear();
            self.cached_moves = 0;
        }
        self.plan_cache.insert(key, Arc::clone(plan));
    }

    /// Searches at once, and gives the nodes used too. There is no plan if it comes to a limit.
    pub fn find(
        &mut self,
        grid: &Grid,
        params: MovementParams,
        [from, to]: [Foothold; 2],
        max_footholds: Option<usize>,
    ) -> (Option<Plan>, usize) {
        let (mut search, mut used) = (Search::new(params, from, SearchGoal::Reach(to.cell)), 0);
        let most = MAX_NODES_AT_ONCE;
        // One foothold a call, so that the caller's limit does not depend on which links are known already.
        let plan = (0..max_footholds.unwrap_or(most).min(most))
            .map_while(|_| (used < most).then(|| search.resume(grid, &mut self.link_cache, used + 1, &mut used)))
            .find_map(|plan| plan);
        self.last_search = Some(search);
        (plan, used)
    }
}
